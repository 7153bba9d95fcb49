// The long lists that the module gives as rows of doubles. module/drawing_exports.cpp writes them.
import { BodyType } from "./generated/isostep/v1/body_pb.js";
import { ShapeKind } from "./generated/isostep/v1/snapshot_pb.js";

export interface Vector {
  x: number;
  y: number;
  z: number;
}

export interface Rotation extends Vector {
  w: number;
}

export interface Pose {
  id: number;
  type: BodyType;
  awake: boolean;
  position: Vector;
  rotation: Rotation;
}

/** One convex shape or one surface. A compound has one for each child. */
export interface Shape {
  bodyId: number;
  kind: ShapeKind;
  sensor: boolean;
  /** Of a hull or a surface, for `triangles`. */
  assetId: string | undefined;
  /**
   * A box's half extents; a sphere's radius on each axis; a capsule's radius, half height and
   * radius; or the factors on an asset's triangles.
   */
  size: Vector;
  /** Within the body. */
  position: Vector;
  rotation: Rotation;
}

export interface Contact {
  bodyA: number;
  bodyB: number;
  /** The deepest. */
  point: Vector;
  /** From A to B. */
  normal: Vector;
  /** N. */
  force: number;
}

export interface JointAnchors {
  id: number;
  bodyA: number;
  bodyB: number;
  /** Each is within its own body. */
  anchorA: Vector;
  anchorB: Vector;
}

/** Each is at the index of its number. */
const bodyTypes = Object.values(BodyType).filter((value) => typeof value !== "string");
const shapeKinds = Object.values(ShapeKind).filter((value) => typeof value !== "string");

class Cursor {
  private index = 0;

  constructor(private readonly cells: Float64Array) {}

  get isDone(): boolean {
    return this.index >= this.cells.length;
  }

  next(): number {
    return this.cells[this.index++] ?? 0;
  }

  vector(): Vector {
    return { x: this.next(), y: this.next(), z: this.next() };
  }

  rotation(): Rotation {
    return { x: this.next(), y: this.next(), z: this.next(), w: this.next() };
  }
}

function readRows<Row>(bytes: Uint8Array, read: (cursor: Cursor) => Row): Row[] {
  const cursor = new Cursor(new Float64Array(bytes.buffer));
  const rows: Row[] = [];
  while (!cursor.isDone) {
    rows.push(read(cursor));
  }
  return rows;
}

export function readPoses(bytes: Uint8Array): Pose[] {
  return readRows(bytes, (row) => ({
    id: row.next(),
    type: bodyTypes[row.next()] ?? BodyType.UNSPECIFIED,
    awake: row.next() !== 0,
    position: row.vector(),
    rotation: row.rotation(),
  }));
}

export function readShapes(bytes: Uint8Array, assetIds: string[]): Shape[] {
  return readRows(bytes, (row) => ({
    bodyId: row.next(),
    kind: shapeKinds[row.next()] ?? ShapeKind.UNSPECIFIED,
    sensor: row.next() !== 0,
    assetId: assetIds[row.next()],
    size: row.vector(),
    position: row.vector(),
    rotation: row.rotation(),
  }));
}

export function readContacts(bytes: Uint8Array): Contact[] {
  return readRows(bytes, (row) => ({
    bodyA: row.next(),
    bodyB: row.next(),
    point: row.vector(),
    normal: row.vector(),
    force: row.next(),
  }));
}

export function readJoints(bytes: Uint8Array): JointAnchors[] {
  return readRows(bytes, (row) => ({
    id: row.next(),
    bodyA: row.next(),
    bodyB: row.next(),
    anchorA: row.vector(),
    anchorB: row.vector(),
  }));
}
