// What the server says of one world, and the backend's calls that steer it.
import { signal } from "@preact/signals";
import { WorldService, type Server } from "isostep";
import type { SeatInfo } from "isostep/v1/match";
import { WorldState, type WorldInfo } from "isostep/v1/world_service";

import { repeat } from "./repeat";
import { Timeline } from "./timeline";
import { Trends } from "./trends";

/** The page's figures are renewed no more often than this while the clock runs. */
const infoIntervalMs = 100;

export class LiveWorld {
  readonly info = signal<WorldInfo | undefined>(undefined);
  readonly seats = signal<SeatInfo[]>([]);
  /** Of the last pause, resume or step. */
  readonly refusal = signal<Error | undefined>(undefined);
  readonly trends = new Trends();
  readonly timeline: Timeline;
  private toldAtMs = 0;

  constructor(
    private readonly server: Server,
    readonly id: string,
    private openingTick: number | undefined,
    private readonly stop: AbortSignal,
  ) {
    this.timeline = new Timeline(server, { source: { case: "worldId", value: id } }, stop);
    repeat(stop, 2000, () => this.watch());
    repeat(stop, 1000, () => this.poll());
  }

  get isRunning(): boolean {
    return this.info.value?.state === WorldState.RUNNING;
  }

  get isOver(): boolean {
    const state = this.info.value?.state;
    return state === WorldState.FINISHED || state === WorldState.FAILED;
  }

  togglePaused(): void {
    const { pauseWorld, resumeWorld } = WorldService.method;
    const request = { worldId: this.id };
    this.act(
      this.isRunning
        ? this.server.call(pauseWorld, request)
        : this.server.call(resumeWorld, request),
    );
  }

  step(): void {
    const { pauseWorld, stepWorld } = WorldService.method;
    const paused = this.isRunning ? this.server.call(pauseWorld, { worldId: this.id }) : undefined;
    this.act(
      Promise.resolve(paused).then(() =>
        this.server.call(stepWorld, { worldId: this.id, events: { none: true } }),
      ),
    );
  }

  private act(call: Promise<unknown>): void {
    call.then(
      () => (this.refusal.value = undefined),
      (error: unknown) => (this.refusal.value = error as Error),
    );
  }

  private async watch(): Promise<void> {
    const request = { worldId: this.id, includeProfile: true, events: { none: true } };
    const news = this.server.stream(WorldService.method.watchWorld, request, { signal: this.stop });
    for await (const { world, profile } of news) {
      if (profile?.times?.totalNs) {
        this.trends.addTick(profile.times);
      }
      if (world) {
        this.note(world);
      }
    }
  }

  private note(info: WorldInfo): void {
    const before = this.info.peek();
    if (before && (before.epoch !== info.epoch || before.tick > info.tick)) {
      this.timeline.leave();
    }
    const isRoutine =
      info.state === WorldState.RUNNING && before?.state === info.state && before.tick < info.tick;
    if (!isRoutine || performance.now() > this.toldAtMs + infoIntervalMs) {
      this.toldAtMs = performance.now();
      this.info.value = info;
      this.timeline.span(Number(info.firstHeldTick), Number(info.tick));
    }
    // A world that is over sends a spectator no state, so its last tick is shown from its past.
    const wanted = this.openingTick ?? (this.isOver ? Infinity : undefined);
    if (wanted !== undefined && this.timeline.target.peek() === undefined) {
      this.timeline.seek(wanted);
      this.openingTick = undefined;
    }
  }

  private async poll(): Promise<void> {
    const [worldId, options] = [this.id, { signal: this.stop }];
    const { seats } = await this.server.call(WorldService.method.listSeats, { worldId }, options);
    this.seats.value = seats;
    // The watch is silent while the clock stands, though clients come and go.
    if (this.info.peek() && !this.isRunning) {
      const before = this.info.peek();
      const { world } = await this.server.call(WorldService.method.getWorld, { worldId }, options);
      this.info.value = this.info.peek() === before ? world : this.info.peek();
    }
    this.trends.addSeats(this.isOver ? [] : seats);
  }
}
