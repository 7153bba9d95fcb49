// Moves bytes and the time between a session and its sockets, as "Another transport" in
// docs/client.md describes. Every rule of the protocol is the session's.
import { create, fromBinary } from "@bufbuild/protobuf";

import { Code, IsostepError } from "./errors.js";
import { EndedSchema, SessionEventSchema } from "./generated/isostep/web/v1/module_pb.js";
import type { Ended, SessionEvent } from "./generated/isostep/web/v1/module_pb.js";
import { Link } from "./link.js";
import type { Instance } from "./module.js";
import type { Server } from "./server.js";

/** `case` names its kind, and `value` is a message of that name. */
export type ClientEvent = Exclude<SessionEvent["kind"], { case: undefined }>;

/** In the order of the session's own. */
const phases = ["joining", "loading", "playing", "disconnected", "ended"] as const;
export type Phase = (typeof phases)[number];

/** A backlog is worked off in slices of this, between which the page can draw. */
const sliceMs = 10;
/** Silence is counted only while the session is told the time. */
const longestSleepMs = 50;
/** With no picture for so long, as in a hidden tab or a bot, it predicts by itself. */
const picturelessMs = 100;

export class Driver {
  addedLagMs = 0;
  /** Set once it is over. */
  ending: Ended | undefined;
  private link: Link | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly news: ClientEvent[] = [];
  private isTelling = false;
  private pictureMs = -Infinity;
  private movedTo = "";

  constructor(
    private readonly session: Instance,
    public server: Server,
    private readonly locate: (address: string, from: Server) => Server,
    private readonly tell: (event: ClientEvent) => void,
  ) {}

  get phase(): Phase {
    return this.ending ? "ended" : (phases[this.session.number("session_phase")] ?? "ended");
  }

  /** Where a server has sent it, or else where it is. */
  get nextServer(): Server {
    const address = this.session.text("session_moved_to");
    return address === this.movedTo ? this.server : this.locate(address, this.server);
  }

  start(): void {
    this.work(() => this.connect());
  }

  /** Does what is due, and predicts for a picture. */
  update(): void {
    this.pictureMs = performance.now();
    this.work(undefined, true);
  }

  /** The socket closes behind the last request. */
  leave(failure?: IsostepError): void {
    this.work(() => {
      this.session.number("session_leave");
      this.link?.sendLast(this.session.bytes("session_take_request"));
      this.session.put(failure?.message ?? "");
      this.step("session_end", failure?.code ?? 0);
    });
  }

  /** Events are told only afterwards, so a listener may call the client. */
  private work(first?: () => void, forPicture = false): void {
    if (this.ending) {
      return;
    }
    try {
      this.setTime();
      first?.();
      this.receive();
      const isUnwatched = performance.now() - this.pictureMs > picturelessMs;
      if (forPicture || (isUnwatched && this.session.flag("session_prediction_is_due"))) {
        this.step("session_predict");
      }
      this.send();
      this.sleep();
    } catch (error) {
      const failure = error instanceof IsostepError ? error : undefined;
      const code: number = failure?.code ?? Code.Internal;
      const message = (error as Error).message;
      this.note({ case: "ended", value: create(EndedSchema, { failure: { code, message } }) });
    }
    this.tellNews();
  }

  private setTime(): void {
    this.session.number("session_set_time", performance.now());
  }

  private connect(): void {
    this.server = this.nextServer;
    this.movedTo = this.session.text("session_moved_to");
    this.link = new Link(
      this.server,
      () => this.addedLagMs,
      () => this.work(),
    );
    this.link.send(this.session.bytes("session_take_request"));
  }

  private receive(): void {
    if (this.session.flag("session_start_reconnecting")) {
      this.connect();
    }
    const deadline = performance.now() + sliceMs;
    while (this.hasBacklog && performance.now() < deadline) {
      const arrival = this.session.flag("session_can_catch_up") ? undefined : this.link?.take();
      if (!arrival) {
        this.step("session_catch_up");
      } else if (arrival instanceof IsostepError) {
        this.lose(
          arrival,
          arrival.code === Code.Unavailable ? "session_disconnect" : "session_end",
        );
      } else {
        this.session.put(arrival);
        this.step("session_receive");
      }
      this.setTime();
    }
    if (!this.hasBacklog && this.session.flag("session_is_silent")) {
      const silence = `${this.server.url.host} sent nothing for silenceTimeoutMs`;
      this.lose(new IsostepError(Code.Unavailable, silence), "session_disconnect");
    }
  }

  private get hasBacklog(): boolean {
    return !this.ending && (this.session.flag("session_can_catch_up") || !!this.link?.hasArrival);
  }

  // One that is catching up gathers its reports, and sends no input for ticks that are sealed.
  private send(): void {
    this.link?.flush();
    if (
      this.link?.canSend &&
      (!this.hasBacklog || this.session.flag("session_request_is_urgent"))
    ) {
      const request = this.session.bytes("session_take_request");
      if (request.length > 0) {
        this.link.send(request);
      }
    }
  }

  private sleep(): void {
    clearTimeout(this.timer);
    if (!this.ending) {
      const dueMs = Math.min(
        this.hasBacklog ? 0 : this.session.number("session_next_due_ms"),
        this.link?.nextDueMs ?? Infinity,
      );
      const waitMs = Math.min(Math.max(dueMs - performance.now(), 1), longestSleepMs);
      this.timer = setTimeout(() => this.work(), waitMs);
    }
  }

  private lose(failure: IsostepError, how: "session_disconnect" | "session_end"): void {
    this.session.put(failure.message);
    this.step(how, failure.code);
  }

  /** Calls an export that may make an event. */
  private step(name: string, ...words: number[]): void {
    const { kind } = fromBinary(SessionEventSchema, this.session.bytes(name, ...words));
    if (kind.case !== undefined && !this.ending) {
      this.note(kind);
    }
  }

  private note(event: ClientEvent): void {
    this.news.push(event);
    if (event.case === "ended" || event.case === "reconnecting") {
      this.link?.close();
      this.link = undefined;
    }
    if (event.case === "ended") {
      this.ending = event.value;
      clearTimeout(this.timer);
    }
  }

  private tellNews(): void {
    if (this.isTelling) {
      return;
    }
    this.isTelling = true;
    for (let event = this.news.shift(); event; event = this.news.shift()) {
      try {
        this.tell(event);
      } catch (error) {
        // It is the listener's own, and the events after it must still be told.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
    this.isTelling = false;
  }
}
