import { randomBytes } from "#platform";
import { fromBinary, type MessageInitShape } from "@bufbuild/protobuf";

import { Driver, type ClientEvent, type Phase } from "./driver.js";
import { checkedUint32, Code, IsostepError } from "./errors.js";
import { ViewSchema } from "./generated/isostep/v1/play_requests_pb.js";
import { CloseReason, JoinedSchema } from "./generated/isostep/v1/play_responses_pb.js";
import type { Joined } from "./generated/isostep/v1/play_responses_pb.js";
import { InputSchema } from "./generated/isostep/v1/seat_pb.js";
import {
  NetworkFiguresSchema,
  SessionOptionsSchema,
} from "./generated/isostep/web/v1/module_pb.js";
import type { Ended, NetworkFigures } from "./generated/isostep/web/v1/module_pb.js";
import { encode } from "./messages.js";
import { Instance, type Engine } from "./module.js";
import { Server } from "./server.js";
import { WorldReader } from "./world_reader.js";

/** The most that an axis of an input may be, either way. */
export const axisMax = 32767;

const maxRedirects = 8;
const maxAddedLagMs = 10_000;

export type JoinOptions = MessageInitShape<typeof SessionOptionsSchema>;

export interface ConnectionOptions {
  /** Hears every event from the first, which is `loaded`. It may call the client. */
  onEvent?: (event: ClientEvent, client: Client) => void;
  /** A game's own, from `loadEngine`. With the stock one, rules are followed but not predicted. */
  engine?: Engine;
  /** For the first state. It starts again if assets came in it. 30,000 if absent. */
  joinTimeoutMs?: number;
  /** Gives up joining. */
  signal?: AbortSignal;
  /**
   * The URL of the server that a world has moved to, from the `HOST:PORT` of its gRPC. By default
   * it is the same as before but for the host.
   */
  locate?: (address: string) => string | URL;
}

/** A session, connected to a server's web port. It works by itself, also in a hidden tab. */
export class Client extends WorldReader {
  private readonly driver: Driver;
  private onSettled: (() => void) | undefined;

  private constructor(
    instance: Instance,
    server: Server,
    /** Store it, and join with it, to take the seat back after the page is loaded again. */
    readonly resumeToken: Uint8Array,
    connection: ConnectionOptions,
  ) {
    super(instance);
    const locate = (address: string, from: Server): Server =>
      new Server(connection.locate?.(address) ?? withHostOf(address, from.url), from.token);
    this.driver = new Driver(instance, server, locate, (event) => {
      const isRefusal = this.onSettled && event.case === "ended" && event.value.failure;
      if (event.case === "loaded" || event.case === "ended") {
        this.onSettled?.();
      }
      if (!isRefusal) {
        connection.onEvent?.(event, this);
      }
    });
  }

  /** Resolves once the world's state is held, or the match is found to be over. */
  static async join(
    server: Server,
    options: JoinOptions,
    connection: ConnectionOptions = {},
  ): Promise<Client> {
    const resumeToken = options.resumeToken?.length ? options.resumeToken : randomBytes(16);
    const encoded = encode(SessionOptionsSchema, { ...options, resumeToken });
    let next = new Server(server.url, server.token);
    for (let redirects = 0; ; ++redirects) {
      const instance = await Instance.create(connection.engine);
      instance.put(encoded).run("session_create");
      const client = new Client(instance, next, resumeToken, connection);
      await client.awaitState(connection);
      const { ending } = client;
      if (!ending?.failure) {
        return client;
      }
      if (ending.reason !== CloseReason.MOVED || redirects === maxRedirects) {
        throw IsostepError.of(ending.failure);
      }
      next = client.driver.nextServer;
    }
  }

  /** Call it once for each picture, before reading poses. It predicts, with at most one rollback. */
  update(): void {
    this.driver.update();
  }

  /** Sets what the player does from now on. */
  setInput(input: MessageInitShape<typeof InputSchema>): void {
    this.instance.put(encode(InputSchema, input)).run("session_set_input");
  }

  /** A game message enters exactly one frame, in order, unless the session ends first. */
  sendMessage(data: Uint8Array | string): void {
    this.instance.put(data).run("session_send_message");
  }

  setReady(): void {
    this.instance.number("session_set_ready");
  }

  /** What it is sent as a thin client. */
  setView(view: MessageInitShape<typeof ViewSchema>): void {
    this.instance.put(encode(ViewSchema, view)).run("session_set_view");
  }

  /** Replaces its token, before that expires, with one for the same player and world. */
  renewToken(token: string): void {
    this.driver.server.token = token;
    this.instance.put(this.driver.server.token).number("session_renew_token");
  }

  /** Gives up the seat. The last state stays readable. */
  leave(): void {
    this.driver.leave();
  }

  /**
   * Flips one bit of a body in a replica's confirmed world, to try out the audit. `field` is a path
   * in `BodyRecord` such as `position.x`, and bit 0 is the least significant.
   */
  flipBit(bodyId: number, field: string, bit: number): void {
    const words = [checkedUint32("bodyId", bodyId), checkedUint32("bit", bit)];
    this.instance.put(field).run("session_flip_bit", ...words);
  }

  /** Lengthens the round trip, to try a game on a bad network. */
  get addedLagMs(): number {
    return this.driver.addedLagMs;
  }

  set addedLagMs(lagMs: number) {
    if (!(lagMs >= 0 && lagMs <= maxAddedLagMs)) {
      throw new IsostepError(Code.InvalidArgument, `addedLagMs: must be 0 to ${maxAddedLagMs}`);
    }
    this.driver.addedLagMs = lagMs;
  }

  get phase(): Phase {
    return this.driver.phase;
  }

  /** How it ended, once it has. */
  get ending(): Ended | undefined {
    return this.driver.ending;
  }

  /** The server's answer to the join: the seat, the clock and the tick rate. */
  get joined(): Joined {
    return fromBinary(JoinedSchema, this.instance.bytes("session_joined"));
  }

  get isReplica(): boolean {
    return this.instance.flag("session_is_replica");
  }

  network(): NetworkFigures {
    return fromBinary(NetworkFiguresSchema, this.instance.bytes("session_network"));
  }

  private async awaitState({ joinTimeoutMs = 30_000, signal }: ConnectionOptions): Promise<void> {
    let progress = { atMs: performance.now(), assetBytes: 0 };
    const check = (): void => {
      const assetBytes = this.instance.number("session_asset_bytes_received");
      if (assetBytes !== progress.assetBytes) {
        progress = { atMs: performance.now(), assetBytes };
      }
      // A delayed spectator is sent nothing for as long as its delay.
      const { delayTicks, tickRate } = this.joined;
      const delayMs = (1000 * delayTicks) / Math.max(tickRate, 1);
      if (performance.now() > progress.atMs + delayMs + joinTimeoutMs) {
        const host = this.driver.server.url.host;
        this.driver.leave(
          new IsostepError(Code.Unavailable, `${host} sent no world within joinTimeoutMs`),
        );
      }
    };
    if (signal?.aborted) {
      throw cancelled();
    }
    const abort = (): void => this.driver.leave();
    signal?.addEventListener("abort", abort);
    const timer = setInterval(check, 50);
    await new Promise<void>((resolve) => {
      this.onSettled = () => {
        clearInterval(timer);
        signal?.removeEventListener("abort", abort);
        this.onSettled = undefined;
        resolve();
      };
      this.driver.start();
    });
    if (signal?.aborted) {
      abort();
      throw cancelled();
    }
  }
}

function cancelled(): IsostepError {
  return new IsostepError(Code.Canceled, "the join was cancelled");
}

function withHostOf(address: string, url: URL): URL {
  const moved = new URL(url);
  moved.hostname = address.slice(0, address.lastIndexOf(":"));
  return moved;
}
