// The words and figures of a desync's report.
import type { Build, Desync, Difference, FieldValue } from "isostep/v1/desync";
import type { ComponentChildren, JSX } from "preact";

import { causeOf, count, plural, whoOf, words } from "../format";
import { bodyOf } from "../model/overlay";
import type { Viewer } from "../model/viewer";
import { Card, Facts } from "./card";

/** What is not in the other side's is marked. */
function Marked({ text, other = "" }: { text: string; other?: string }): JSX.Element {
  let same = 0;
  while (same < text.length && text[same] === other[same]) {
    ++same;
  }
  return (
    <>
      {text.slice(0, same)}
      {same < text.length && <mark>{text.slice(same)}</mark>}
    </>
  );
}

function Value(props: { side: string; own?: FieldValue; other?: FieldValue }): JSX.Element {
  const { side, own, other } = props;
  return (
    <td class={`mono ${side}`}>
      {own ? <Marked text={own.text} other={other?.text} /> : <span class="faint">absent</span>}
      {own?.hex && <div class="faint">{own.hex}</div>}
    </td>
  );
}

/** In units of the last place while those can be counted. */
function distance({ first, second, ulps }: Difference): string {
  const gap = Math.abs(Number(first?.text) - Number(second?.text));
  if (ulps === undefined) {
    return "";
  }
  return ulps > 99_999n && gap > 0 ? String(Number(gap.toPrecision(3))) : plural(ulps, "ulp");
}

export function Differences({ desync, viewer }: { desync: Desync; viewer: Viewer }): JSX.Element {
  const { differences = [], moreDifferences } = desync.diagnosis ?? {};
  return (
    <div class="differences" tabIndex={0}>
      <table aria-label="Differences">
        <thead>
          <tr>
            <th scope="col">Entity</th>
            <th scope="col">Field</th>
            <th scope="col">Server</th>
            <th scope="col">Client</th>
            <th scope="col" class="number">
              Apart
            </th>
          </tr>
        </thead>
        <tbody>
          {differences.map((each, index) => {
            const bodyId = bodyOf(each);
            return (
              <tr key={index}>
                <td>
                  {bodyId ? (
                    <button type="button" class="link" onClick={() => viewer.goTo(bodyId)}>
                      {each.entity}
                    </button>
                  ) : (
                    each.entity
                  )}
                </td>
                <td class="mono">{each.field || "all of it"}</td>
                <Value side="server" own={each.first} other={each.second} />
                <Value side="client" own={each.second} other={each.first} />
                <td class="number">{distance(each)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {differences.length === 0 && <p class="faint">The report names no field.</p>}
      {moreDifferences && <p class="faint">More differ. Only these are listed and overlaid.</p>}
    </div>
  );
}

export function CauseCard(props: { desync: Desync; children: ComponentChildren }): JSX.Element {
  const { desync } = props;
  const { title, advice } = causeOf(desync);
  return (
    <Card title="Cause">
      <p class="cause">{title}</p>
      <p>{advice}</p>
      <Facts
        rows={[
          ["Who", whoOf(desync)],
          ["World", desync.worldId],
          ["Tick", `${count(desync.tick)}, agreed up to ${count(desync.lastAgreedTick)}`],
          ["Phase", desync.diagnosis?.phase && words(desync.diagnosis.phase)],
          ["Time", new Date(Number(desync.unixTimeMs)).toLocaleString()],
        ]}
      />
      {props.children}
    </Card>
  );
}

export function FindingsCard({ desync }: { desync: Desync }): JSX.Element | null {
  const findings = desync.diagnosis?.findings ?? [];
  return findings.length === 0 ? null : (
    <Card title="What the experiments showed">
      <ol class="findings">
        {findings.map((finding, index) => (
          <li key={index}>{finding}</li>
        ))}
      </ol>
    </Card>
  );
}

function Side(props: { hash: string; agrees: boolean; build?: Build }): JSX.Element {
  const { hash, agrees, build } = props;
  const parts = build && [build.release, build.compiler, build.system, build.cpu, build.simd];
  return (
    <>
      <span class={`mono ${agrees ? "" : "differs"}`}>{hash || "not told"}</span>
      <div class="faint">{parts?.filter(Boolean).join(", ")}</div>
    </>
  );
}

export function SidesCard({ desync }: { desync: Desync }): JSX.Element {
  const peers = desync.peers.map(({ seatId, playerId, hash }): [string, JSX.Element] => [
    playerId || (seatId ? `Seat ${seatId}` : "Spectator"),
    <Side hash={hash} agrees={!hash || hash === desync.serverHash} />,
  ]);
  return (
    <Card title="Who agrees">
      <Facts
        rows={[
          ["Server", <Side hash={desync.serverHash} agrees build={desync.serverBuild} />],
          ["Client", <Side hash={desync.clientHash} agrees={false} build={desync.clientBuild} />],
          ...desync.labels.map(({ name, value }): [string, string] => [name, value]),
          ...peers,
        ]}
      />
    </Card>
  );
}
