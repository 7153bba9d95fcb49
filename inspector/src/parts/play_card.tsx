// Taking a seat, and seeing the audit at work.
import { useSignal } from "@preact/signals";
import type { Client } from "isostep";
import type { Desync } from "isostep/v1/desync";
import { Bug, Gamepad2 } from "lucide-preact";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";

import { count, plural, sentence } from "../format";
import { Controls } from "../model/controls";
import { playerName } from "../model/preferences";
import type { Viewer } from "../model/viewer";
import type { Verdict, Visit } from "../model/visit";
import { links } from "../route";
import { Card, Facts } from "./card";

interface Props {
  visit: Visit;
  viewer: Viewer;
  desyncs: Desync[];
}

const maxLagMs = 500;
/** The highest of a double's fraction moves a body by up to half its height above zero. */
const flips = [
  { label: "A high bit", bit: 51 },
  { label: "The lowest bit", bit: 0 },
];

function SeatForm({ visit, hasSeats }: { visit: Visit; hasSeats: boolean }): JSX.Element {
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    visit.takeSeat(playerName.value.trim());
  };
  if (!hasSeats) {
    return <p class="faint">This world has no seats.</p>;
  }
  return (
    <form class="row" onSubmit={onSubmit}>
      <input
        class="grow"
        aria-label="Your name"
        placeholder="Your name"
        maxLength={32}
        value={playerName}
        onInput={(event) => (playerName.value = event.currentTarget.value)}
      />
      <button class="primary" disabled={visit.wantsSeat.value}>
        <Gamepad2 size={16} aria-hidden />
        Take a seat
      </button>
    </form>
  );
}

/** The controls and the camera are the seat's for as long as this is shown. */
function Seated({ client, visit, viewer }: Props & { client: Client }): JSX.Element {
  const lagMs = useSignal(client.addedLagMs);
  const seats = viewer.drawn.value?.state === client ? client.seats() : [];
  const bodyId = seats.find(({ id }) => id === visit.seatId.value)?.bodyId;
  useEffect(() => {
    const life = new AbortController();
    new Controls(client, () => viewer.stage?.rig.yaw ?? 0, life.signal);
    viewer.canvas?.focus();
    return () => life.abort();
  }, [client, viewer]);
  useEffect(() => {
    if (bodyId) {
      viewer.selected.value = bodyId;
      viewer.follow(true);
    }
  }, [bodyId, viewer]);
  const network = client.network();
  return (
    <>
      <p class="faint keys">
        <kbd>W</kbd>
        <kbd>A</kbd>
        <kbd>S</kbd>
        <kbd>D</kbd> move, <kbd>Space</kbd> jumps or brakes. Or use a gamepad.
      </p>
      <label class="slider">
        <span>Added lag</span>
        <input
          type="range"
          max={maxLagMs}
          step={10}
          value={lagMs}
          style={{ "--filled": `${(100 * lagMs.value) / maxLagMs}%` }}
          onInput={(event) => (client.addedLagMs = lagMs.value = event.currentTarget.valueAsNumber)}
        />
        <span class="mono">{lagMs} ms</span>
      </label>
      <Facts
        rows={[
          [
            "Round trip",
            `${network.roundTripMs.toFixed(0)} ms, ${plural(network.leadTicks, "tick")} ahead`,
          ],
          ["Rollbacks", count(network.rollbacks)],
          ["Late inputs", `${count(network.missingInputs)} of ${count(network.sealedInputs)}`],
        ]}
      />
    </>
  );
}

export function PlayCard(props: Props & { hasSeats: boolean }): JSX.Element {
  const { visit } = props;
  const [client, seatId] = [visit.client.value, visit.seatId.value];
  const leave = (
    <button
      type="button"
      onClick={() => {
        visit.spectate();
        props.viewer.canvas?.focus();
      }}
    >
      Leave seat {seatId}
    </button>
  );
  return (
    <Card title="Play" aside={seatId !== 0 && leave}>
      {client && seatId !== 0 ? <Seated {...props} client={client} /> : <SeatForm {...props} />}
      {visit.seatFailure.value && (
        <p class="problem" role="alert">
          {sentence(visit.seatFailure.value)}
        </p>
      )}
    </Card>
  );
}

function Hashes({ visit }: { visit: Visit }): JSX.Element {
  const verdict = visit.verdict.value;
  const agrees = verdict?.ownHash === verdict?.serverHash;
  return (
    <Facts
      rows={[
        ["Server", <span class="mono">{verdict?.serverHash}</span>],
        [
          "Browser",
          <span class={`mono ${agrees ? "agrees" : "differs"}`}>{verdict?.ownHash}</span>,
        ],
        [
          "Agreed",
          `${plural(visit.agreedTicks.value, "tick")}, up to ${count(verdict?.tick ?? 0)}`,
        ],
      ]}
    />
  );
}

function Outcome({ visit, desyncs }: Props): JSX.Element | null {
  const own = visit.desync.value;
  const report = desyncs.find((each) => each.tick === own?.tick && each.clientHash === own.ownHash);
  return own ? (
    <p class="problem" role="status">
      Caught at tick {count(own.tick)}
      {own.isHealed && ", and healed"}.{" "}
      {report ? <a href={links.desync(report.number)}>Open the report</a> : "The audit is at work."}
    </p>
  ) : null;
}

export function ReplicaCard(props: Props): JSX.Element | null {
  const { visit, viewer } = props;
  const flip = useSignal(0);
  const failure = useSignal<unknown>(undefined);
  // Until the next tick, a second flip would undo the first.
  const flippedAt = useSignal<Verdict | undefined>(undefined);
  const isPending = !!flippedAt.value && flippedAt.value === visit.verdict.value;
  const client = visit.client.value;
  if (!client || visit.isThin.value) {
    return null;
  }
  const corrupt = (): void => {
    const poses = client.poses();
    const bodyId = viewer.selected.value || (poses.find(({ awake }) => awake) ?? poses.at(-1))?.id;
    if (!bodyId) {
      failure.value = "this world has no body to corrupt";
      return;
    }
    try {
      client.flipBit(bodyId, "position.y", flips[flip.value]?.bit ?? 0);
      failure.value = undefined;
      flippedAt.value = visit.verdict.value;
    } catch (error) {
      failure.value = error;
    }
  };
  return (
    <Card title="This browser's replica">
      <Hashes visit={visit} />
      <div class="row">
        <select
          class="grow"
          aria-label="The bit to flip"
          onChange={(event) => (flip.value = event.currentTarget.selectedIndex)}
        >
          {flips.map(({ label }) => (
            <option key={label}>{label}</option>
          ))}
        </select>
        <button
          type="button"
          class="danger"
          title="Flips a bit of the selected body's position.y, in this browser only. The next tick shows it."
          disabled={visit.standing.value.kind !== "live" || isPending}
          onClick={corrupt}
        >
          <Bug size={16} aria-hidden />
          Corrupt my world
        </button>
      </div>
      {!!failure.value && <p class="problem">{sentence(failure.value)}</p>}
      {isPending && <p class="faint">Flipped. The next tick catches it.</p>}
      <Outcome {...props} />
    </Card>
  );
}
