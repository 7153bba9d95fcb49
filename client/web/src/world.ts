import type { MessageInitShape } from "@bufbuild/protobuf";

import { checkedUint32 } from "./errors.js";
import { FrameSchema } from "./generated/isostep/v1/frame_pb.js";
import { SceneSchema } from "./generated/isostep/v1/scene_pb.js";
import { encode } from "./messages.js";
import { Instance, type Engine } from "./module.js";
import { WorldReader } from "./world_reader.js";

/** A world with no server. It has the same bits as one of the native engine. */
export class World extends WorldReader {
  /** At tick 0 of the scene. */
  static async create(
    scene: MessageInitShape<typeof SceneSchema> = {},
    engine?: Engine,
  ): Promise<World> {
    const instance = await Instance.create(engine);
    instance.put(encode(SceneSchema, scene)).run("world_create");
    return new World(instance);
  }

  /** Ticks a second. */
  get tickRate(): number {
    return this.instance.number("tick_rate");
  }

  /** Applies a frame, or its bytes, and steps one tick. */
  advance(frame: MessageInitShape<typeof FrameSchema> | Uint8Array): void {
    const bytes = frame instanceof Uint8Array ? frame : encode(FrameSchema, frame);
    this.instance.put(bytes).run("world_advance");
  }

  /** Steps with nothing in the frames but the scene's script. */
  step(ticks = 1): void {
    for (let left = checkedUint32("ticks", ticks); left > 0; --left) {
      this.instance.run("world_step");
    }
  }

  /** Cooks an encoded `Asset` for snapshots and frames to name, and returns its id. */
  addAsset(bytes: Uint8Array): string {
    return this.instance.put(bytes).text("world_add_asset");
  }

  /** The portable form of the state, with its assets. */
  snapshot(): Uint8Array {
    return this.instance.bytes("world_snapshot");
  }

  load(snapshot: Uint8Array): void {
    this.instance.put(snapshot).run("world_load");
  }

  /** Keeps the state in memory, under any whole number, in place of what was there. */
  save(slot: number): void {
    this.instance.number("world_save", checkedUint32("slot", slot));
  }

  restore(slot: number): void {
    this.instance.run("world_restore", checkedUint32("slot", slot));
  }
}
