import { computed, useSignal } from "@preact/signals";
import { AuditService, joinPieces, type ClipSource, type Server } from "isostep";
import type { Desync } from "isostep/v1/desync";
import { Download, History } from "lucide-preact";
import type { JSX } from "preact";

import { count, sentence } from "../format";
import type { Connection } from "../model/connection";
import { bodiesOf, clientPoses } from "../model/overlay";
import { Timeline } from "../model/timeline";
import { useModel } from "../model/use_model";
import { Viewer } from "../model/viewer";
import { Choice } from "../parts/buttons";
import { Awaiting, Notice } from "../parts/notice";
import { CauseCard, Differences, FindingsCard, SidesCard } from "../parts/report";
import { PastNotices } from "../parts/timeline_bar";
import { Viewport } from "../parts/viewport";
import { links } from "../route";

/** The server's state comes from the evidence, and the client's is that with the differences. */
function openEvidence(
  server: Server,
  desync: Desync,
  source: ClipSource["source"],
  stop: AbortSignal,
): { timeline: Timeline; viewer: Viewer } {
  const { differences = [], differenceTick = 0n } = desync.diagnosis ?? {};
  const comparedTick = Number(differences.length > 0 ? differenceTick : desync.tick);
  const suspects = bodiesOf(differences);
  const timeline = new Timeline(server, { source }, stop);
  timeline.span(Number(desync.tick) - 1, Number(desync.tick));
  const ghosts = computed(() => {
    const poses = timeline.shown.value?.tick === comparedTick && timeline.look()?.state.poses();
    return poses ? clientPoses(poses, differences) : undefined;
  });
  const viewer = new Viewer(() => {
    const sight = timeline.look();
    return sight && { ...sight, suspects, ghosts: ghosts.peek() };
  });
  viewer.selected.value = suspects[0] ?? 0;
  if (desync.hasEvidence) {
    timeline.seek(comparedTick);
  }
  return { timeline, viewer };
}

async function download(server: Server, desyncNumber: bigint): Promise<void> {
  const pieces = server.stream(AuditService.method.downloadRecording, { desyncNumber });
  const href = URL.createObjectURL(new Blob([await joinPieces(pieces)]));
  const link = document.createElement("a");
  Object.assign(link, { href, download: `desync-${desyncNumber}.db` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function Actions({ server, desync }: { server: Server; desync: Desync }): JSX.Element {
  const failure = useSignal<unknown>(undefined);
  const onDownload = (): void => {
    failure.value = undefined;
    download(server, desync.number).catch((error: unknown) => (failure.value = error));
  };
  return (
    <>
      <div class="row">
        <button type="button" class="primary" disabled={!desync.hasEvidence} onClick={onDownload}>
          <Download size={16} aria-hidden />
          Download evidence
        </button>
        <a class="button" href={links.world(desync.worldId, desync.tick)}>
          <History size={16} aria-hidden />
          Timeline
        </a>
      </div>
      {!!failure.value && <p class="problem">{sentence(failure.value)}</p>}
    </>
  );
}

function TickBar({ timeline, desync }: { timeline: Timeline; desync: Desync }): JSX.Element {
  const tick = Number(desync.tick);
  const isChangedBefore = desync.diagnosis?.differenceTick === desync.tick - 1n;
  const before = isChangedBefore ? "changed after it" : "before";
  return (
    <div class="timeline">
      <Choice
        label="Tick"
        value={timeline.target.value}
        options={[
          [tick - 1, `Tick ${count(tick - 1)}: ${before}`],
          [tick, `Tick ${count(tick)}: first bad hash`],
        ]}
        onChange={(chosen) => timeline.seek(chosen ?? tick)}
      />
      <span class="spacer" />
      <ul class="legend">
        <li>
          <i class="server" /> Server
        </li>
        <li>
          <i class="client" /> Client, at tick {count(desync.diagnosis?.differenceTick ?? tick)}
        </li>
        <li>
          <i class="same" /> The same in both
        </li>
      </ul>
    </div>
  );
}

export function DesyncView(props: {
  connection: Connection;
  desync: Desync;
  /** Of an evidence file that the server shows. */
  recordingNumber?: number;
}): JSX.Element {
  const { connection, recordingNumber } = props;
  const { server } = connection;
  const desync = recordingNumber ? { ...props.desync, hasEvidence: true } : props.desync;
  const source: ClipSource["source"] = recordingNumber
    ? { case: "recordingNumber", value: recordingNumber }
    : { case: "desyncNumber", value: desync.number };
  const { timeline, viewer } = useModel(
    (stop) => openEvidence(server, desync, source, stop),
    [server],
  );
  const absence = desync.open
    ? "The server is still looking into it."
    : "It was not examined, or the server's room for evidence was full.";
  return (
    <div class="workbench">
      <Viewport viewer={viewer} culprit={bodiesOf(desync.diagnosis?.differences ?? [])[0]}>
        {desync.hasEvidence ? (
          <PastNotices timeline={timeline} />
        ) : (
          <Notice kind={desync.open ? "loading" : "empty"} title="No evidence" detail={absence} />
        )}
      </Viewport>
      {desync.hasEvidence && <TickBar timeline={timeline} desync={desync} />}
      <Differences desync={desync} viewer={viewer} />
      <aside>
        <CauseCard desync={desync}>
          {!recordingNumber && <Actions server={server} desync={desync} />}
        </CauseCard>
        <FindingsCard desync={desync} />
        <SidesCard desync={desync} />
      </aside>
    </div>
  );
}

export function DesyncPage(props: { connection: Connection; number: number }): JSX.Element {
  const { connection, number } = props;
  const desyncs = connection.desyncs.value;
  const desync = desyncs?.find((each) => Number(each.number) === number);
  if (!desyncs) {
    return <Awaiting connection={connection} />;
  }
  return desync ? (
    <DesyncView
      key={`${desync.unixTimeMs} ${String(desync.open)}`}
      connection={connection}
      desync={desync}
    />
  ) : (
    <Notice kind="error" title="There is no such desync" detail="The server may have forgotten it.">
      <a href={links.desyncs}>See those that it has</a>
    </Notice>
  );
}
