import { Clock } from "isostep";
import type { RecordingInfo } from "isostep/v1/audit_service";
import { WorldState, type WorldInfo } from "isostep/v1/world_service";
import type { JSX } from "preact";

import { count, milliseconds, words } from "../format";
import type { Connection } from "../model/connection";
import { Listing, type Column } from "../parts/listing";
import { Awaiting, Notice, StaleBanner } from "../parts/notice";
import { WorldStateLabel } from "../parts/world_state";
import { links } from "../route";

const worldColumns: Column<WorldInfo>[] = [
  { title: "World", cell: (it) => it.worldId },
  { title: "State", cell: (it) => <WorldStateLabel state={it.state} /> },
  { title: "Clock", cell: (it) => `${words(Clock[it.clock])}, ${it.tickRate} Hz` },
  { title: "Tick", isNumber: true, cell: (it) => count(it.tick) },
  { title: "Players", isNumber: true, cell: (it) => `${it.playerCount} of ${it.seatCount}` },
  {
    title: "Awake bodies",
    isNumber: true,
    cell: (it) => `${count(it.awakeBodyCount)} of ${count(it.bodyCount)}`,
  },
  {
    title: "Step time",
    isNumber: true,
    cell: (it) => (it.stepNs ? milliseconds(Number(it.stepNs) / 1e6) : "–"),
  },
  {
    title: "Desyncs",
    isNumber: true,
    cell: (it) => (
      <span class={it.desyncCount ? "badge bad" : "faint"}>{count(it.desyncCount)}</span>
    ),
  },
];

const recordingColumns: Column<RecordingInfo>[] = [
  { title: "File", cell: (it) => it.name },
  { title: "World", cell: (it) => it.worldId },
  { title: "Parts", isNumber: true, cell: (it) => it.parts.length },
  { title: "Last tick", isNumber: true, cell: (it) => count(it.parts.at(-1)?.lastTick ?? 0) },
];

export function WorldsPage({ connection }: { connection: Connection }): JSX.Element {
  const [worlds, recordings = []] = [connection.worlds.value, connection.recordings.value];
  if (!worlds) {
    return <Awaiting connection={connection} />;
  }
  return (
    <div class="sheet">
      <StaleBanner connection={connection} />
      {worlds.length > 0 && (
        <Listing
          title="Worlds"
          rows={worlds}
          columns={worldColumns}
          linkOf={(it) => links.world(it.worldId)}
          textOf={(it) => `${it.worldId} ${WorldState[it.state]}`}
        />
      )}
      {recordings.length > 0 && (
        <Listing
          title="Recordings"
          rows={recordings}
          columns={recordingColumns}
          linkOf={(it) => links.recording(it.number)}
          textOf={(it) => it.name}
        />
      )}
      {worlds.length + recordings.length === 0 && (
        <Notice kind="empty" title="No worlds yet" detail="Each shows here as soon as it is made.">
          <code>isostep worlds create arena scene.json --clock real_time</code>
        </Notice>
      )}
    </div>
  );
}
