// The page's own replica of a world: a spectator's, or a player's. It joins again whenever it ends.
import { signal } from "@preact/signals";
import { Client, CloseReason, IsostepError, LoadCause } from "isostep";
import type { ClientEvent, JoinOptions, Server } from "isostep";

import type { Sight } from "../stage/sight";
import { repeat } from "./repeat";

export type Standing =
  { kind: "joining" | "live" | "finished" } | { kind: "reconnecting" | "failed"; failure: Error };

export interface Verdict {
  tick: bigint;
  ownHash: string;
  serverHash: string;
}

/** Poses move for this long after the last event, while corrections fade. */
const settleMs = 600;
/** If the replica cannot keep up. This is enough for some thousands of moving bodies. */
const thinBytesPerS = 4_000_000;

export class Visit {
  /** The last that has joined. It may have ended. */
  readonly client = signal<Client | undefined>(undefined);
  readonly standing = signal<Standing>({ kind: "joining" });
  /** 0 for a spectator. */
  readonly seatId = signal(0);
  readonly wantsSeat = signal(false);
  /** Why the seat was refused or lost. */
  readonly seatFailure = signal<Error | undefined>(undefined);
  readonly isThin = signal(false);
  /** Of the last confirmed tick, and of the last that differed. */
  readonly verdict = signal<Verdict | undefined>(undefined);
  readonly desync = signal<(Verdict & { isHealed: boolean }) | undefined>(undefined);
  readonly agreedTicks = signal(0);
  private attempt = new AbortController();
  private movedAtMs = 0;

  constructor(
    private readonly server: Server,
    private readonly worldId: string,
    stop: AbortSignal,
  ) {
    stop.addEventListener("abort", () => this.attempt.abort());
    addEventListener("pagehide", () => this.client.peek()?.leave(), { signal: stop });
    this.spectate();
  }

  spectate(): void {
    this.keepJoined({ spectator: true });
  }

  takeSeat(playerId: string): void {
    this.seatFailure.value = undefined;
    this.keepJoined({ playerId, prediction: {} });
  }

  /** For each picture. */
  look(): Sight | undefined {
    const client = this.client.peek();
    client?.update();
    const revision = Math.min(performance.now(), this.movedAtMs + settleMs);
    return client && { state: client, revision, lacksShapes: !client.isReplica };
  }

  private keepJoined(options: JoinOptions): void {
    this.attempt.abort();
    const { signal: stop } = (this.attempt = new AbortController());
    this.wantsSeat.value = !options.spectator;
    this.seatId.value = 0;
    const onFailure = (failure: Error): void => {
      if (options.spectator) {
        this.standing.value = { kind: "failed", failure };
      } else {
        this.seatFailure.value = failure;
        this.spectate();
      }
    };
    repeat(stop, 2000, () => this.stay(options, stop), onFailure);
  }

  /** Lasts as long as one session. */
  private async stay(options: JoinOptions, stop: AbortSignal): Promise<void> {
    let onEnd = (): void => undefined;
    const ended = new Promise<void>((resolve) => (onEnd = resolve));
    const onEvent = (event: ClientEvent, client: Client): void => {
      if (event.case === "ended") {
        onEnd();
      } else if (!stop.aborted) {
        this.note(event, client);
      }
    };
    const labels = [
      { name: "app", value: "inspector" },
      {
        name: "browser",
        value: /(Firefox|Edg|Chrome|Version)\/\d+/.exec(navigator.userAgent)?.[0],
      },
    ];
    const all = { worldId: this.worldId, events: { none: true }, labels, ...options };
    const client = await Client.join(
      this.server,
      { ...all, view: { bytesPerS: thinBytesPerS } } as JoinOptions,
      { onEvent, signal: stop },
    );
    const leave = (): void => client.leave();
    stop.addEventListener("abort", leave);
    if (stop.aborted) {
      leave();
    }
    await ended;
    stop.removeEventListener("abort", leave);
    if (client.ending?.failure) {
      throw IsostepError.of(client.ending.failure);
    }
    if (client.ending?.reason === CloseReason.FINISHED) {
      this.standing.value = { kind: "finished" };
      this.seatId.value = 0;
    }
  }

  private note(event: ClientEvent, client: Client): void {
    this.movedAtMs = performance.now();
    if (event.case === "loaded" || event.case === "ticked") {
      const { tick, hash } = event.value;
      this.verdict.value = { tick, ownHash: hash, serverHash: hash };
    }
    if (event.case === "ticked") {
      this.agreedTicks.value += 1;
    } else if (event.case === "loaded") {
      this.noteLoaded(event.value.cause, client);
    } else if (event.case === "desynced") {
      const { tick, clientHash, serverHash } = event.value;
      this.verdict.value = { tick, ownHash: clientHash, serverHash };
      this.desync.value = { tick, ownHash: clientHash, serverHash, isHealed: false };
    } else if (event.case === "reconnecting" && event.value.cause) {
      this.standing.value = { kind: "reconnecting", failure: IsostepError.of(event.value.cause) };
    } else if (event.case === "resumed") {
      this.standing.value = { kind: "live" };
    }
  }

  private noteLoaded(cause: LoadCause, client: Client): void {
    const desync = this.desync.peek();
    if (cause === LoadCause.JOIN) {
      this.agreedTicks.value = 0;
    }
    this.desync.value =
      desync && cause !== LoadCause.JOIN ? { ...desync, isHealed: true } : undefined;
    if (this.standing.peek().kind === "failed") {
      this.seatFailure.value = undefined;
    }
    this.client.value = client;
    this.seatId.value = client.joined.seatId;
    this.isThin.value = !client.isReplica;
    this.standing.value = { kind: "live" };
  }
}
