import { Clock } from "isostep";
import type { Desync } from "isostep/v1/desync";
import { Pause, Play, StepBack, StepForward } from "lucide-preact";
import type { JSX } from "preact";

import { clockTime, count, sentence } from "../format";
import type { LiveWorld } from "../model/live_world";
import type { Timeline } from "../model/timeline";
import { links } from "../route";
import { IconButton } from "./buttons";
import { Banner, Notice } from "./notice";

const maxMarks = 32;

/** In the present they act on the world, for everyone. In the past they move only this page. */
function Transport({ timeline, world }: { timeline: Timeline; world?: LiveWorld }): JSX.Element {
  const live = timeline.target.value === undefined ? world : undefined;
  const isMoving = live ? live.isRunning : timeline.isPlaying.value;
  const [pause, play] = live ? ["Pause the world", "Resume the world"] : ["Pause", "Play"];
  const isStuck = live && (!live.info.value || live.isOver);
  return (
    <span class="row">
      <IconButton icon={StepBack} label="Back one tick" onClick={() => timeline.stepBy(-1)} />
      <IconButton
        icon={isMoving ? Pause : Play}
        label={isMoving ? pause : play}
        disabled={!!isStuck || live?.info.value?.clock === Clock.MANUAL}
        onClick={() => (live ? live.togglePaused() : timeline.togglePlaying())}
      />
      <IconButton
        icon={StepForward}
        label={live ? "Step the world" : "Forward one tick"}
        disabled={isStuck}
        onClick={() => (live ? live.step() : timeline.stepBy(1))}
      />
    </span>
  );
}

export function TimelineBar(props: {
  timeline: Timeline;
  world?: LiveWorld;
  desyncs?: Desync[];
}): JSX.Element {
  const { timeline, world, desyncs = [] } = props;
  const [first, last, target] = [timeline.first.value, timeline.last.value, timeline.target.value];
  const tick = target ?? last;
  const tickRate = world?.info.value?.tickRate ?? timeline.shown.value?.tickRate ?? 60;
  const share = (of: number): string => `${(100 * (of - first)) / Math.max(last - first, 1)}%`;
  const seek = (to: number): void => {
    timeline.isPlaying.value = false;
    timeline.seek(to);
  };
  const marked = desyncs.filter((each) => each.tick >= first && each.tick <= last);
  return (
    <div class="timeline" role="group" aria-label="Timeline">
      <Transport timeline={timeline} world={world} />
      <div class="track">
        <input
          type="range"
          aria-label="Tick"
          min={first}
          max={last}
          value={tick}
          style={{ "--filled": share(tick) }}
          onInput={(event) => seek(event.currentTarget.valueAsNumber)}
        />
        {marked.slice(0, maxMarks).map(({ number, tick: at }) => (
          <a
            key={number}
            class="mark"
            href={links.desync(number)}
            title={`Desync at tick ${count(at)}`}
            style={{ left: share(Number(at)) }}
          />
        ))}
      </div>
      <span class="readout mono">
        <output aria-label="Tick shown" aria-live="off">
          {count(timeline.shown.value?.tick ?? tick)}
        </output>
        <span class="faint">{clockTime(tick, tickRate)}</span>
      </span>
      {world && !world.isOver && (
        <button
          type="button"
          class="live"
          aria-pressed={target === undefined}
          onClick={() => timeline.leave()}
        >
          Live
        </button>
      )}
    </div>
  );
}

/** What lies over the picture while it is of the past. */
export function PastNotices({ timeline }: { timeline: Timeline }): JSX.Element | null {
  const [shown, failure] = [timeline.shown.value, timeline.failure.value];
  if (failure) {
    return (
      <Notice kind="error" title="That tick cannot be shown" detail={sentence(failure)}>
        <button type="button" onClick={() => timeline.stepBy(0)}>
          Try again
        </button>
      </Notice>
    );
  }
  if (!shown) {
    return <Notice kind="loading" title="Loading the tick" />;
  }
  return shown.hash === shown.recordedHash ? null : (
    <Banner tone="bad">
      {`This browser gets the hash ${shown.hash} here, and ${shown.recordedHash ?? "none"} was recorded.`}
    </Banner>
  );
}
