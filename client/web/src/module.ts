// The loader of the WebAssembly module, and its calling convention. module/instance.hpp is the
// other side.
import { readModule, stockModuleUrl } from "#platform";

import { Code, IsostepError } from "./errors.js";

/** The compiled engine and session. */
export type Engine = WebAssembly.Module;

let stockEngine: Promise<Engine> | undefined;

/** The package's own, or a game's from its bytes, its URL or, under Node, its path. */
export async function loadEngine(source?: string | URL | BufferSource): Promise<Engine> {
  if (source === undefined) {
    stockEngine ??= loadEngine(stockModuleUrl()).catch((error: unknown) => {
      stockEngine = undefined;
      throw error;
    });
    return stockEngine;
  }
  try {
    const isPlace = typeof source === "string" || source instanceof URL;
    return await WebAssembly.compile(isPlace ? await readModule(source) : source);
  } catch (error) {
    throw new IsostepError(Code.Unavailable, `cannot load the engine: ${(error as Error).message}`);
  }
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** All that the C++ library asks of its system. It reads no file and has no environment. */
function systemCalls(memory: () => DataView): WebAssembly.Imports {
  const unsupported = 58;
  const calls: Record<string, (...words: never[]) => number> = {
    clock_time_get(_clock: number, _precision: bigint, result: number) {
      memory().setBigUint64(result, BigInt(Math.round(performance.now() * 1e6)), true);
      return 0;
    },
    environ_sizes_get(count: number, size: number) {
      memory().setUint32(count, 0, true);
      memory().setUint32(size, 0, true);
      return 0;
    },
    environ_get: () => 0,
    proc_exit() {
      throw new Error("the engine aborted");
    },
  };
  const system = new Proxy(calls, { get: (own, name: string) => own[name] ?? (() => unsupported) });
  return {
    env: { emscripten_notify_memory_growth: () => undefined },
    wasi_snapshot_preview1: system,
  };
}

/** One instance. It has its own memory, which is freed with it. */
export class Instance {
  private failure: IsostepError | undefined;

  private constructor(private readonly exports: WebAssembly.Exports) {}

  static async create(engine?: Engine): Promise<Instance> {
    const { exports } = await WebAssembly.instantiate(
      engine ?? (await loadEngine()),
      systemCalls(() => new DataView(instance.memory)),
    );
    const instance: Instance = new Instance(exports);
    instance.number("_initialize");
    return instance;
  }

  /** Calls an export. After a trap the memory may be in any state, so every later call fails. */
  number(name: string, ...words: number[]): number {
    if (!this.failure) {
      try {
        return (this.exports[name] as (...words: number[]) => number)(...words);
      } catch (error) {
        const cause = error instanceof Error ? error.message : "an exception";
        this.failure = new IsostepError(
          Code.Internal,
          `the engine failed in ${name}, perhaps for lack of memory: ${cause}`,
        );
      }
    }
    throw this.failure;
  }

  flag(name: string): boolean {
    return this.number(name) !== 0;
  }

  /** Gives the next export its input. */
  put(input: Uint8Array | string): this {
    const bytes = typeof input === "string" ? encoder.encode(input) : input;
    const start = this.number("input", bytes.length) >>> 0;
    new Uint8Array(this.memory).set(bytes, start);
    return this;
  }

  /** Calls an export that returns a status. */
  run(name: string, ...words: number[]): void {
    const code = this.number(name, ...words);
    if (code !== 0) {
      throw IsostepError.of({ code, message: decoder.decode(this.output()) });
    }
  }

  /** The same, and returns a copy of its output. */
  bytes(name: string, ...words: number[]): Uint8Array<ArrayBuffer> {
    this.run(name, ...words);
    return this.output();
  }

  text(name: string): string {
    return decoder.decode(this.bytes(name));
  }

  private output(): Uint8Array<ArrayBuffer> {
    const start = this.number("output") >>> 0;
    return new Uint8Array(this.memory.slice(start, start + this.number("output_size")));
  }

  private get memory(): ArrayBuffer {
    return (this.exports.memory as WebAssembly.Memory).buffer;
  }
}
