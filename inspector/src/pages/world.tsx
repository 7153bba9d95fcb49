import { Clock, Code, IsostepError } from "isostep";
import { Presence } from "isostep/v1/match";
import { WorldState } from "isostep/v1/world_service";
import type { JSX } from "preact";

import { count, sentence, textOrHex, words } from "../format";
import type { Connection } from "../model/connection";
import { LiveWorld } from "../model/live_world";
import { seatColor } from "../model/trends";
import { useModel } from "../model/use_model";
import { Viewer } from "../model/viewer";
import { Visit } from "../model/visit";
import { BodyCard } from "../parts/body_card";
import { Card, Facts } from "../parts/card";
import { Chart } from "../parts/chart";
import { Banner, Notice } from "../parts/notice";
import { PlayCard, ReplicaCard } from "../parts/play_card";
import { PastNotices, TimelineBar } from "../parts/timeline_bar";
import { Viewport } from "../parts/viewport";
import { WorldStateLabel } from "../parts/world_state";

const maxListedSeats = 64;

function JoinFailure({ failure }: { failure: Error }): JSX.Element {
  const code = failure instanceof IsostepError ? failure.code : Code.Unknown;
  const detail = `${sentence(failure)} This page keeps trying.`;
  if (code === Code.Unavailable) {
    return <Notice kind="offline" title="The server does not answer" detail={detail} />;
  }
  if (code === Code.PermissionDenied) {
    const advice = "If it is a player's for this world, take your seat.";
    return <Notice kind="empty" title="This token cannot watch" detail={advice} />;
  }
  const title = code === Code.NotFound ? "There is no such world" : "The world cannot be shown";
  return <Notice kind="error" title={title} detail={detail} />;
}

function LiveNotices({ visit }: { visit: Visit }): JSX.Element | null {
  const standing = visit.standing.value;
  switch (standing.kind) {
    case "joining":
      return <Notice kind="loading" title="Joining the world" />;
    case "failed":
      return <JoinFailure failure={standing.failure} />;
    case "reconnecting":
      return <Banner tone="warn">{`Reconnecting. ${sentence(standing.failure)}`}</Banner>;
    case "finished":
      return <Banner tone="idle">The match is over.</Banner>;
    case "live":
      return visit.isThin.value ? (
        <Banner tone="warn">
          This browser could not keep its replica, so the server now sends it poses. New bodies,
          contacts and joints do not show.
        </Banner>
      ) : null;
  }
}

function Notices({ world, visit }: { world: LiveWorld; visit: Visit }): JSX.Element {
  const isPast = world.timeline.target.value !== undefined;
  return (
    <>
      {isPast ? <PastNotices timeline={world.timeline} /> : <LiveNotices visit={visit} />}
      {isPast && world.info.value?.state === WorldState.FINISHED && (
        <Banner tone="idle">The match is over.</Banner>
      )}
      {world.refusal.value && <Banner tone="bad">{sentence(world.refusal.value)}</Banner>}
    </>
  );
}

function WorldCard({ world, viewer }: { world: LiveWorld; viewer: Viewer }): JSX.Element | null {
  const info = world.info.value;
  if (!info) {
    return null;
  }
  const seats = world.seats.value.filter(({ presence }) => presence !== Presence.EMPTY);
  return (
    <Card title="World" aside={<WorldStateLabel state={info.state} />}>
      <Facts
        rows={[
          ["Clock", `${words(Clock[info.clock])}, ${info.tickRate} Hz, epoch ${info.epoch}`],
          ["Bodies", `${count(info.bodyCount)}, ${count(info.awakeBodyCount)} awake`],
          [
            "Clients",
            `${info.playerCount} of ${info.seatCount} seats, ${info.spectatorCount} watching`,
          ],
          ["Rules", info.rules && `${info.rules.name}, version ${info.rules.version}`],
          ["Result", textOrHex(info.result)],
          ["Failure", info.failure],
          ["Held", info.hold],
        ]}
      />
      <div class="chips">
        {seats.slice(0, maxListedSeats).map(({ seatId, playerId, bodyId, presence }) => (
          <button
            key={seatId}
            type="button"
            title={`Seat ${seatId}`}
            onClick={() => viewer.goTo(bodyId)}
          >
            <i style={{ background: seatColor(seatId) }} />
            <bdi>{playerId || `Seat ${seatId}`}</bdi>
            {presence === Presence.DROPPED && <span class="faint">dropped</span>}
          </button>
        ))}
      </div>
    </Card>
  );
}

function Charts({ world: { trends } }: { world: LiveWorld }): JSX.Element {
  const nobody = "No player is connected.";
  return (
    <div class="charts">
      <Chart
        title="Step time"
        unit="ms"
        trend={trends.stepTime}
        empty="No tick since this page was opened."
        least={0.01}
        isStacked
      />
      <Chart title="Round trip" unit="ms" trend={trends.roundTrip} empty={nobody} least={10} />
      <Chart
        title="Late inputs"
        unit="per second"
        trend={trends.lateInputs}
        empty={nobody}
        least={4}
      />
    </div>
  );
}

/** Apart from the page, which need not be drawn again with each tick. */
function Panels(props: {
  connection: Connection;
  world: LiveWorld;
  visit: Visit;
  viewer: Viewer;
}): JSX.Element {
  const { connection, world, visit, viewer } = props;
  const info = world.info.value;
  const desyncs = (connection.desyncs.value ?? []).filter(
    ({ worldId, epoch }) => worldId === world.id && epoch === info?.epoch,
  );
  const shared = { visit, viewer, desyncs };
  const isWhole = connection.reach.value !== "limited";
  return (
    <>
      {isWhole && <TimelineBar timeline={world.timeline} world={world} desyncs={desyncs} />}
      {isWhole && <Charts world={world} />}
      <aside>
        {!world.isOver && <PlayCard {...shared} hasSeats={info?.seatCount !== 0} />}
        {!world.isOver && <ReplicaCard {...shared} />}
        <BodyCard viewer={viewer} />
        <WorldCard world={world} viewer={viewer} />
      </aside>
    </>
  );
}

export function WorldPage(props: {
  connection: Connection;
  id: string;
  tick?: number;
}): JSX.Element {
  const { connection, id, tick } = props;
  const models = useModel(
    (stop) => {
      const world = new LiveWorld(connection.server, id, tick, stop);
      const visit = new Visit(connection.server, id, stop);
      return { world, visit, viewer: new Viewer(() => world.timeline.look() ?? visit.look()) };
    },
    [connection, id, tick],
  );
  return (
    <div class="workbench">
      <Viewport viewer={models.viewer}>
        <Notices world={models.world} visit={models.visit} />
      </Viewport>
      <Panels connection={connection} {...models} />
    </div>
  );
}
