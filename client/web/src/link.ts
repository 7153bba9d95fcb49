// One play stream, behind a delay that can be changed while it is open.
import { Code, IsostepError } from "./errors.js";
import { PlayService } from "./generated/isostep/v1/play_service_pb.js";
import type { Server } from "./server.js";
import type { Call } from "./socket.js";

/**
 * A browser reads a socket however slow its page is, so the server cannot tell. A page that is this
 * far behind starts again, from a snapshot if the server thinks that quicker.
 */
const maxUnreadMessages = 16_384;

/** The end of the stream is the last thing that arrives. */
export type Arrival = Uint8Array | IsostepError;

class DelayLine<Item> {
  private readonly items: { item: Item; dueMs: number }[] = [];

  get length(): number {
    return this.items.length;
  }

  get nextDueMs(): number {
    return this.items[0]?.dueMs ?? Infinity;
  }

  add(item: Item, delayMs: number): void {
    this.items.push({ item, dueMs: performance.now() + delayMs });
  }

  take(nowMs = performance.now()): Item | undefined {
    return this.nextDueMs <= nowMs ? this.items.shift()?.item : undefined;
  }
}

export class Link {
  private readonly call: Call;
  private incoming = new DelayLine<Arrival>();
  private readonly outgoing = new DelayLine<Uint8Array>();

  constructor(
    server: Server,
    private readonly addedLagMs: () => number,
    onArrival: () => void,
  ) {
    const arrive = (arrival: Arrival): void => {
      if (this.incoming.length >= maxUnreadMessages) {
        this.close();
        this.incoming = new DelayLine();
        arrival = new IsostepError(Code.Unavailable, "the client fell too far behind the server");
      }
      this.incoming.add(arrival, this.addedLagMs() / 2);
      onArrival();
    };
    this.call = server.open(PlayService.method.play, {
      onResponse: arrive,
      onEnd: (failure) =>
        arrive(failure ?? new IsostepError(Code.Unavailable, "the server ended the stream")),
    });
  }

  get canSend(): boolean {
    return this.call.isIdle;
  }

  get hasArrival(): boolean {
    return this.incoming.nextDueMs <= performance.now();
  }

  /** When something that is held back is due. */
  get nextDueMs(): number {
    return Math.min(this.incoming.nextDueMs, this.outgoing.nextDueMs);
  }

  take(): Arrival | undefined {
    return this.incoming.take();
  }

  send(request: Uint8Array): void {
    this.outgoing.add(request, this.addedLagMs() / 2);
    this.flush();
  }

  /** It and all before it leave at once. */
  sendLast(request: Uint8Array): void {
    this.send(request);
    this.flush(Number.MAX_VALUE);
  }

  flush(nowMs = performance.now()): void {
    for (let request = this.outgoing.take(nowMs); request; request = this.outgoing.take(nowMs)) {
      this.call.send(request);
    }
  }

  close(): void {
    this.call.cancel();
  }
}
