import type { MessageInitShape } from "@bufbuild/protobuf";

import { checkedUint32, Code, IsostepError } from "./errors.js";
import { AuditService, ClipSchema } from "./generated/isostep/v1/audit_service_pb.js";
import type { Clip, ReadClipRequestSchema } from "./generated/isostep/v1/audit_service_pb.js";
import { decode, joinPieces, toHex } from "./messages.js";
import type { Server } from "./server.js";
import { World } from "./world.js";

const clipTicks = 256n;
const ticksPerSave = 16;
/** It lets the page draw so often while it runs frames. */
const sliceMs = 15;

/** A world, a desync's evidence or a part of a recording, as in `ReadClipRequest`. */
export type ClipSource = Pick<MessageInitShape<typeof ReadClipRequestSchema>, "source" | "part">;

/** Goes to any past tick. The server sends a state nearby, and the world here runs on from it. */
export class Playback {
  private held: Clip | undefined;
  private next: { firstTick: bigint; clip: Promise<Clip> } | undefined;
  /** The save in slot `i` is of the held clip's frame `i * ticksPerSave`. */
  private saveCount = 0;
  private readonly assetIds = new Set<string>();
  private seeks = 0;

  private constructor(
    private readonly server: Server,
    private readonly source: ClipSource,
    private readonly signal: AbortSignal | undefined,
    /** Read it once `seek` has resolved. */
    readonly world: World,
  ) {}

  /** The signal ends its calls, and so the server's work for them. */
  static async open(server: Server, source: ClipSource, signal?: AbortSignal): Promise<Playback> {
    return new Playback(server, source, signal, await World.create());
  }

  /** What was sealed or recorded for the world's tick. It is `world.hash` unless they diverge. */
  get recordedHash(): string | undefined {
    const hash = this.held?.hashes[Number(this.world.tick - this.held.firstTick)];
    return hash === undefined ? undefined : toHex(hash);
  }

  /** Resolves to false if a later seek has taken over. */
  async seek(to: bigint | number): Promise<boolean> {
    const tick = typeof to === "bigint" ? to : BigInt(checkedUint32("tick", to));
    const seek = ++this.seeks;
    let held = this.held;
    if (!held || !covers(held, tick)) {
      held = await this.fetch(tick);
      if (seek !== this.seeks) {
        return false;
      }
      this.hold(held);
    }
    const index = Number(tick - held.firstTick);
    const slot = Math.min(Math.floor(index / ticksPerSave), this.saveCount - 1);
    const now = Number(this.world.tick - held.firstTick);
    if (now > index || now < slot * ticksPerSave) {
      this.world.restore(slot);
    }
    while (seek === this.seeks && !this.runSlice(held, index)) {
      await new Promise((resolve) => setTimeout(resolve));
    }
    return seek === this.seeks;
  }

  /** Asks ahead for the clip after the one that is held, so that playing does not halt there. */
  prefetch(lastTick: bigint): void {
    const firstTick = this.world.tick - (this.world.tick % clipTicks) + clipTicks;
    if (this.next?.firstTick !== firstTick && firstTick < lastTick) {
      this.next = { firstTick, clip: this.request(firstTick) };
      // `fetch` asks again.
      this.next.clip.catch(() => undefined);
    }
  }

  private async fetch(tick: bigint): Promise<Clip> {
    const firstTick = tick - (tick % clipTicks);
    const early = this.next?.firstTick === firstTick ? this.next.clip : undefined;
    let clip = await early?.catch(() => undefined);
    // Large frames end a clip early.
    for (const start of [firstTick, tick]) {
      clip = clip && covers(clip, tick) ? clip : await this.request(start);
    }
    if (!clip || !covers(clip, tick)) {
      throw new IsostepError(Code.OutOfRange, `tick: must be at least ${clip?.firstTick ?? 0}`);
    }
    return clip;
  }

  private async request(firstTick: bigint): Promise<Clip> {
    const pieces = this.server.stream(
      AuditService.method.readClip,
      {
        source: this.source.source,
        part: this.source.part,
        firstTick,
        frameCount: Number(clipTicks - (firstTick % clipTicks)),
        knownAssetIds: [...this.assetIds],
      },
      { signal: this.signal },
    );
    return decode(ClipSchema, await joinPieces(pieces));
  }

  private hold(held: Clip): void {
    held.assets.forEach((bytes) => this.assetIds.add(this.world.addAsset(bytes)));
    this.world.load(held.snapshot);
    this.world.save(0);
    this.saveCount = 1;
    this.held = held;
  }

  /** Returns whether it has reached the frame. */
  private runSlice({ firstTick, frames }: Clip, index: number): boolean {
    const deadline = performance.now() + sliceMs;
    let done = Number(this.world.tick - firstTick);
    for (const frame of frames.slice(done, index)) {
      this.world.advance(frame);
      if (++done === this.saveCount * ticksPerSave) {
        this.world.save(this.saveCount++);
      }
      if (performance.now() > deadline) {
        break;
      }
    }
    return done === index;
  }
}

function covers({ firstTick, frames }: Clip, tick: bigint): boolean {
  return tick >= firstTick && tick <= firstTick + BigInt(frames.length);
}
