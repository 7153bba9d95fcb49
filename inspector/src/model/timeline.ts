// A place in the past of a world or a recording, which can be moved and played.
import { signal } from "@preact/signals";
import { Playback, type ClipSource, type Server } from "isostep";

import type { Sight } from "../stage/sight";

export class Timeline {
  readonly first = signal(0);
  readonly last = signal(0);
  /** Unset while a live world is shown as it is. */
  readonly target = signal<number | undefined>(undefined);
  /** What the playback has reached. */
  readonly shown = signal<
    { tick: number; hash: string; recordedHash: string | undefined; tickRate: number } | undefined
  >(undefined);
  readonly isPlaying = signal(false);
  readonly failure = signal<Error | undefined>(undefined);
  private playback: Playback | undefined;
  /** Ends with each stay in the past. */
  private stay = new AbortController();
  private isSeeking = false;
  private revision = 0;
  private playedAtMs = 0;

  constructor(
    private readonly server: Server,
    private readonly source: ClipSource,
    stop: AbortSignal,
  ) {
    stop.addEventListener("abort", () => this.leave());
  }

  span(first: number, last: number): void {
    this.first.value = first;
    this.last.value = last;
  }

  seek(tick: number): void {
    this.target.value = Math.min(Math.max(tick, this.first.peek()), this.last.peek());
    void this.catchUp();
  }

  stepBy(ticks: number): void {
    this.isPlaying.value = false;
    this.seek((this.target.peek() ?? this.last.peek()) + ticks);
  }

  togglePlaying(): void {
    this.isPlaying.value = !this.isPlaying.peek();
    this.playedAtMs = performance.now();
    if (this.isPlaying.peek() && this.target.peek() === this.last.peek()) {
      this.seek(this.first.peek());
    }
  }

  /** Back to the present. What it held may be of another epoch by the next seek. */
  leave(): void {
    this.isPlaying.value = false;
    this.target.value = this.shown.value = this.failure.value = undefined;
    this.playback = undefined;
    this.stay.abort();
    this.stay = new AbortController();
    this.isSeeking = false;
  }

  /** For each picture. Nothing until the first seek is done. */
  look(): Sight | undefined {
    const shown = this.shown.peek();
    if (!shown || !this.playback) {
      return undefined;
    }
    if (this.isPlaying.peek() && !this.isSeeking) {
      this.playOn(shown.tick, shown.tickRate);
    }
    return { state: this.playback.world, revision: this.revision };
  }

  // A machine that is too slow plays slowly, and skips no more than a quarter of a second.
  private playOn(tick: number, tickRate: number): void {
    const nowMs = performance.now();
    this.playedAtMs = Math.max(this.playedAtMs, nowMs - Math.max(250, 1000 / tickRate));
    const ticks = Math.floor(((nowMs - this.playedAtMs) * tickRate) / 1000);
    this.playedAtMs += (ticks * 1000) / tickRate;
    this.isPlaying.value = tick + ticks < this.last.peek();
    this.playback?.prefetch(BigInt(this.last.peek()));
    this.seek(tick + ticks);
  }

  // One seek at a time, so that dragging the slider does not flood the server.
  private async catchUp(): Promise<void> {
    if (this.isSeeking) {
      return;
    }
    this.isSeeking = true;
    const stop = this.stay.signal;
    const failure = await this.reachTarget(stop).catch((error: unknown) => error as Error);
    if (!stop.aborted) {
      this.failure.value = failure;
      this.isPlaying.value &&= !failure;
      this.isSeeking = false;
    }
  }

  private async reachTarget(stop: AbortSignal): Promise<undefined> {
    const playback = this.playback ?? (await Playback.open(this.server, this.source, stop));
    let tick = this.target.peek();
    for (; tick !== undefined && tick !== this.shown.peek()?.tick; tick = this.target.peek()) {
      stop.throwIfAborted();
      this.playback = playback;
      await playback.seek(BigInt(tick));
      stop.throwIfAborted();
      const { hash, tickRate } = playback.world;
      this.shown.value = { tick, hash, recordedHash: playback.recordedHash, tickRate };
      ++this.revision;
    }
  }
}
