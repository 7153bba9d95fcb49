// The native programs, each ended with the test that started it.
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { AuditService, Server } from "isostep";
import { expect, onTestFinished } from "vitest";

const bin = process.env.ISOSTEP_TEST_BIN ?? resolve("build/release/bin");
export const arena = resolve("examples/scenes/arena.json");

export function scratch(name = "", contents?: string) {
  const folder = mkdtempSync(join(tmpdir(), "isostep-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  if (contents !== undefined) {
    writeFileSync(join(folder, name), contents);
  }
  return join(folder, name);
}

/** Returns its standard output, and throws unless it succeeds. */
export function isostep(...words: string[]) {
  const options = { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 } as const;
  return execFileSync(join(bin, "isostep"), words, options);
}

export class Program {
  out = "";
  err = "";
  readonly status: Promise<number | null>;
  private readonly child;

  constructor(name: string, words: string[]) {
    this.child = spawn(join(bin, name), words);
    this.child.stdout.on("data", (bytes: Buffer) => (this.out += bytes.toString()));
    this.child.stderr.on("data", (bytes: Buffer) => (this.err += bytes.toString()));
    this.status = new Promise((done) => this.child.on("close", done));
    onTestFinished(async () => {
      await this.stop("SIGKILL");
    });
  }

  /** The first group of the pattern, once it has been printed. */
  async says(pattern: RegExp) {
    await expect.poll(() => this.out + this.err).toMatch(pattern);
    return pattern.exec(this.out + this.err)?.[1] ?? "";
  }

  stop(signal: NodeJS.Signals = "SIGINT") {
    this.child.kill(signal);
    return this.status;
  }
}

export class Served {
  private constructor(
    readonly program: Program,
    readonly grpc: string,
    readonly http: string,
    private readonly flags: string[],
    private readonly name: string,
  ) {}

  static async start(flags: string[] = [], name = "isostep", at = ["127.0.0.1:0", "127.0.0.1:0"]) {
    const addresses = ["--listen", at[0] ?? "", "--http", at[1] ?? ""];
    const program = new Program(name, ["serve", ...addresses, "--workers", "1", ...flags]);
    const http = await program.says(/^http on (\S+)\n/m);
    return new Served(program, await program.says(/^listening on (\S+)\n/m), http, flags, name);
  }

  /** On the same ports, once it has stopped. */
  again() {
    return Served.start(this.flags, this.name, [this.grpc, this.http]);
  }

  get url() {
    return `http://${this.http}`;
  }

  server(token = "") {
    return new Server(this.url, token);
  }

  create(id: string, scene: string, ...flags: string[]) {
    isostep("worlds", "create", id, scene, "--server", this.grpc, ...flags);
  }

  async hashAt(worldId: string, tick: bigint) {
    return (await this.server().call(AuditService.method.getHash, { worldId, tick })).hash;
  }
}

/** A server with the arena, whose clock is real time unless the flags say otherwise. */
export async function serveArena(flags: string[] = [], clock = "real_time") {
  const served = await Served.start(flags);
  served.create("arena", arena, "--clock", clock);
  return served;
}

/** The hash of each tick from 0, as the native program gets them. */
export function nativeHashes(scene: string, ticks: number, ...flags: string[]) {
  const out = isostep("run", scene, "--ticks", String(ticks), "--hashes", "--json", ...flags);
  return (JSON.parse(out) as { hashes: { hash: string }[] }).hashes.map(({ hash }) => hash);
}
