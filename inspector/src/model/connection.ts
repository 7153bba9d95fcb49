// The server that served the page, and what every page shows of it.
import { signal } from "@preact/signals";
import { AuditService, Code, IsostepError, Server, WorldService } from "isostep";
import type { RecordingInfo } from "isostep/v1/audit_service";
import type { Desync } from "isostep/v1/desync";
import type { WorldInfo } from "isostep/v1/world_service";

import { route } from "../route";
import { repeat } from "./repeat";

/** A limited token may join its own world and do no more. */
export type Reach = "connecting" | "online" | "offline" | "needs token" | "limited";

const maxListedWorlds = 10_000;
/** As many as a server keeps by default. */
const maxDesyncs = 4096;

export class Connection {
  readonly server: Server;
  readonly reach = signal<Reach>("connecting");
  /** Why it is not online. */
  readonly failure = signal<Error | undefined>(undefined);
  /** These three are unset until they have loaded. */
  readonly worlds = signal<WorldInfo[] | undefined>(undefined);
  readonly recordings = signal<RecordingInfo[] | undefined>(undefined);
  /** The newest is first. */
  readonly desyncs = signal<Desync[] | undefined>(undefined);

  constructor(
    token: string,
    private readonly stop: AbortSignal,
  ) {
    this.server = new Server(new URL(".", location.href), token);
    repeat(
      stop,
      1000,
      () => this.listWorlds(),
      (error) => this.noteFailure(error),
    );
    repeat(stop, 2000, () => this.followDesyncs());
    // Other pages do not renew the list. The next round tells of a failure.
    const renew = (): void => {
      if (route.peek().page === "worlds" && this.reach.peek() === "online") {
        this.listWorlds().catch(() => undefined);
      }
    };
    stop.addEventListener("abort", route.subscribe(renew));
  }

  // Other pages need only know that the server answers.
  private async listWorlds(): Promise<void> {
    const wantsAll = route.peek().page === "worlds" || !this.worlds.peek();
    const options = { signal: this.stop, timeoutMs: 10_000 };
    const { worlds } = await this.server.call(
      WorldService.method.listWorlds,
      { pageSize: wantsAll ? maxListedWorlds : 1 },
      options,
    );
    if (this.reach.peek() !== "online") {
      const reply = await this.server.call(AuditService.method.listRecordings, {}, options);
      this.recordings.value = reply.recordings;
    }
    this.worlds.value = wantsAll ? worlds : this.worlds.peek();
    this.reach.value = "online";
    this.failure.value = undefined;
  }

  private noteFailure(error: Error): void {
    const reaches: Partial<Record<Code, Reach>> = {
      [Code.Unauthenticated]: "needs token",
      [Code.PermissionDenied]: "limited",
    };
    this.failure.value = error;
    this.reach.value =
      reaches[error instanceof IsostepError ? error.code : Code.Unknown] ?? "offline";
  }

  // The watch and the list have a socket each, so a second list finds what fell between them.
  private async followDesyncs(): Promise<void> {
    const attempt = new AbortController();
    const options = { signal: AbortSignal.any([this.stop, attempt.signal]) };
    const known = new Map<bigint, Desync>();
    let isListed = false;
    const note = (desyncs: Desync[]): void => {
      for (const desync of desyncs.filter((each) => !each.open || !known.has(each.number))) {
        known.set(desync.number, desync);
      }
      const newestFirst = [...known.values()].sort((a, b) => Number(b.number - a.number));
      newestFirst.splice(maxDesyncs).forEach((each) => known.delete(each.number));
      this.desyncs.value = isListed ? newestFirst : this.desyncs.peek();
    };
    const watch = async (): Promise<void> => {
      const reports = this.server.stream(AuditService.method.watchDesyncs, {}, options);
      for await (const { desync } of reports) {
        note(desync ? [desync] : []);
      }
    };
    const list = async (pageToken: string): Promise<void> => {
      const page = await this.server.call(AuditService.method.listDesyncs, { pageToken }, options);
      isListed ||= page.nextPageToken === "";
      note(page.desyncs);
      return page.nextPageToken ? list(page.nextPageToken) : undefined;
    };
    const listTwice = async (): Promise<void> => {
      await list("");
      await new Promise((resolve) => setTimeout(resolve, 2000));
      await list("");
    };
    await Promise.all([watch(), listTwice()]).finally(() => attempt.abort());
  }
}
