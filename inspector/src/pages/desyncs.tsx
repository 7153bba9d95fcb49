import type { Desync } from "isostep/v1/desync";
import type { JSX } from "preact";

import { causeOf, count, whoOf } from "../format";
import type { Connection } from "../model/connection";
import { Listing, type Column } from "../parts/listing";
import { Awaiting, Notice, StaleBanner } from "../parts/notice";
import { links } from "../route";

function firstDifference({ diagnosis }: Desync): string {
  const first = diagnosis?.differences[0];
  return first ? `${first.entity} ${first.field}` : "";
}

const columns: Column<Desync>[] = [
  { title: "Desync", cell: (it) => `Desync ${it.number}` },
  { title: "Time", cell: (it) => new Date(Number(it.unixTimeMs)).toLocaleString() },
  { title: "World", cell: (it) => it.worldId },
  { title: "Tick", isNumber: true, cell: (it) => count(it.tick) },
  { title: "Who", cell: whoOf },
  { title: "Cause", cell: (it) => causeOf(it).title },
  { title: "First difference", cell: (it) => <span class="mono">{firstDifference(it)}</span> },
];

export function DesyncsPage({ connection }: { connection: Connection }): JSX.Element {
  const desyncs = connection.desyncs.value;
  if (!desyncs) {
    return <Awaiting connection={connection} />;
  }
  const textOf = (it: Desync): string =>
    [it.worldId, whoOf(it), causeOf(it).title, firstDifference(it)]
      .concat(it.labels.map(({ value }) => value))
      .join(" ");
  return (
    <div class="sheet">
      <StaleBanner connection={connection} />
      {desyncs.length > 0 ? (
        <Listing
          title="Desyncs"
          rows={desyncs}
          columns={columns}
          linkOf={(it) => links.desync(it.number)}
          textOf={textOf}
        />
      ) : (
        <Notice
          kind="good"
          title="No desyncs"
          detail="Every replica has agreed with the server. To see a report, open a world and choose Corrupt my world."
        />
      )}
    </div>
  );
}
