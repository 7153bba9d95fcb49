import { useSignal } from "@preact/signals";
import type { Server } from "isostep";
import type { RecordingInfo, RecordingPart } from "isostep/v1/audit_service";
import type { ComponentChildren, JSX } from "preact";

import { count } from "../format";
import type { Connection } from "../model/connection";
import { Timeline } from "../model/timeline";
import { useModel } from "../model/use_model";
import { Viewer } from "../model/viewer";
import { BodyCard } from "../parts/body_card";
import { Card, Facts } from "../parts/card";
import { Awaiting, Notice } from "../parts/notice";
import { PastNotices, TimelineBar } from "../parts/timeline_bar";
import { Viewport } from "../parts/viewport";
import { DesyncView } from "./desync";

function Hashes({ timeline }: { timeline: Timeline }): JSX.Element {
  const shown = timeline.shown.value;
  const tone = shown?.hash === shown?.recordedHash ? "agrees" : "differs";
  return (
    <Facts
      rows={[
        ["Recorded", <span class="mono">{shown?.recordedHash}</span>],
        ["Browser", <span class={`mono ${tone}`}>{shown?.hash}</span>],
      ]}
    />
  );
}

function PartView(props: {
  server: Server;
  recording: RecordingInfo;
  part: RecordingPart;
  children: ComponentChildren;
}): JSX.Element {
  const { server, recording, part } = props;
  const { timeline, viewer } = useModel(
    (stop) => {
      const source = { case: "recordingNumber", value: recording.number } as const;
      const made = new Timeline(server, { source, part: part.number }, stop);
      made.span(Number(part.firstTick), Number(part.lastTick));
      made.seek(0);
      return { timeline: made, viewer: new Viewer(() => made.look()) };
    },
    [server],
  );
  return (
    <div class="workbench">
      <Viewport viewer={viewer}>
        <PastNotices timeline={timeline} />
      </Viewport>
      <TimelineBar timeline={timeline} />
      <aside>
        <Card title="Recording" aside={props.children}>
          <Facts
            rows={[
              ["File", recording.name],
              ["World", recording.worldId],
              ["Ticks", `${count(part.firstTick)} to ${count(part.lastTick)}, epoch ${part.epoch}`],
            ]}
          />
          <Hashes timeline={timeline} />
        </Card>
        <BodyCard viewer={viewer} />
      </aside>
    </div>
  );
}

export function RecordingPage(props: { connection: Connection; number: number }): JSX.Element {
  const { connection, number } = props;
  const index = useSignal(0);
  const recordings = connection.recordings.value;
  const recording = recordings?.find((each) => each.number === number);
  const part = recording?.parts[index.value];
  if (!recordings) {
    return <Awaiting connection={connection} />;
  }
  if (!recording || !part) {
    return <Notice kind="error" title="There is no such recording" />;
  }
  if (recording.desync) {
    return (
      <DesyncView connection={connection} desync={recording.desync} recordingNumber={number} />
    );
  }
  return (
    <PartView key={part.number} server={connection.server} recording={recording} part={part}>
      {recording.parts.length > 1 && (
        <select
          aria-label="Part"
          value={index.value}
          onChange={(event) => (index.value = event.currentTarget.selectedIndex)}
        >
          {recording.parts.map((each, place) => (
            <option key={place} value={place}>
              Part {count(each.number)}
            </option>
          ))}
        </select>
      )}
    </PartView>
  );
}
