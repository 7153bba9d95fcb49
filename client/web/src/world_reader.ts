import { fromBinary } from "@bufbuild/protobuf";

import { checkedUint32 } from "./errors.js";
import { BodyStateSchema, type BodyState } from "./generated/isostep/v1/body_pb.js";
import type { SeatState } from "./generated/isostep/v1/seat_pb.js";
import { BodyRecordSchema, type BodyRecord } from "./generated/isostep/v1/snapshot_pb.js";
import { SeatsSchema } from "./generated/isostep/web/v1/module_pb.js";
import type { Instance } from "./module.js";
import { readContacts, readJoints, readPoses, readShapes } from "./rows.js";
import type { Contact, JointAnchors, Pose, Shape } from "./rows.js";

/**
 * What can be read of a world or a client. A client's tick and hash are confirmed, and the rest is
 * predicted if it predicts. A thin client has no shapes, contacts, joints or records.
 */
export class WorldReader {
  /** @internal */
  protected readonly instance: Instance;

  /** @internal */
  protected constructor(instance: Instance) {
    this.instance = instance;
  }

  get tick(): bigint {
    return new DataView(this.instance.bytes("tick").buffer).getBigUint64(0, true);
  }

  /** 16 hex digits. */
  get hash(): string {
    return this.instance.text("hash");
  }

  /** Of every enabled body, in id order. A client's lie between ticks, with corrections smoothed. */
  poses(): Pose[] {
    return readPoses(this.instance.bytes("poses"));
  }

  body(id: number): BodyState | undefined {
    const bytes = this.instance.bytes("body", checkedUint32("id", id));
    return bytes.length > 0 ? fromBinary(BodyStateSchema, bytes) : undefined;
  }

  /** All that is hashed of a body, under the names that a desync's report uses. */
  bodyRecord(id: number): BodyRecord | undefined {
    const bytes = this.instance.bytes("record_of_body", checkedUint32("id", id));
    return bytes.length > 0 ? fromBinary(BodyRecordSchema, bytes) : undefined;
  }

  seats(): SeatState[] {
    return fromBinary(SeatsSchema, this.instance.bytes("seats")).seats;
  }

  gameData(): Uint8Array {
    return this.instance.bytes("game_data");
  }

  /** Changes with any shape, so that `shapes` need be read only then. */
  get shapesDigest(): string {
    return this.instance.text("digest_of_shapes");
  }

  /** In the order of the bodies' ids. */
  shapes(): Shape[] {
    const assetIds = this.instance.text("asset_ids").split("\n").slice(0, -1);
    return readShapes(this.instance.bytes("shapes"), assetIds);
  }

  /** Nine numbers for each triangle of a hull, a mesh or a height field. */
  triangles(assetId: string): Float32Array {
    return new Float32Array(this.instance.put(assetId).bytes("triangles").buffer);
  }

  contacts(): Contact[] {
    return readContacts(this.instance.bytes("contacts"));
  }

  jointAnchors(): JointAnchors[] {
    return readJoints(this.instance.bytes("joints"));
  }
}
