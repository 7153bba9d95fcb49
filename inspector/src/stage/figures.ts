// Any number of shapes in at most four draw calls: boxes, spheres, cylinders, and all assets.
import { ShapeKind, type Pose, type Rotation, type Shape, type Vector } from "isostep";
import { BatchedMesh, Box3, Group, InstancedMesh, Matrix4, Quaternion, Vector3 } from "three";
import type { Color, Intersection, Material, Plane, Raycaster } from "three";

import type { Geometries, Primitive } from "./geometries";
import type { MakeMaterial } from "./materials";

/** One instance. A capsule is three. */
interface Piece {
  bodyId: number;
  form: Primitive | { assetId: string };
  withinBody: Matrix4;
}

interface Batch {
  mesh: InstancedMesh | BatchedMesh;
  pieces: Piece[];
  /** What each was last drawn with. */
  drawn: ({ pose: Pose | undefined; color: Color } | undefined)[];
}

const unit = new Vector3(1, 1, 1);
const hidden = new Matrix4().makeScale(0, 0, 0);
const [scratch, scratchPosition, scratchRotation] = [
  new Matrix4(),
  new Vector3(),
  new Quaternion(),
];

export function frameOf(position: Vector, rotation: Rotation, into = new Matrix4()): Matrix4 {
  scratchRotation.set(rotation.x, rotation.y, rotation.z, rotation.w);
  return into.compose(scratchPosition.copy(position), scratchRotation, unit);
}

function piecesOf({ bodyId, kind, assetId, size, position, rotation }: Shape): Piece[] {
  const piece = (form: Piece["form"], scale: Vector, raisedBy = 0): Piece => ({
    bodyId,
    form,
    withinBody: frameOf(position, rotation)
      .multiply(scratch.makeTranslation(0, raisedBy, 0))
      .scale(scratchPosition.copy(scale)),
  });
  if (kind === ShapeKind.CAPSULE) {
    const ball = { ...size, y: size.x };
    return [piece("cylinder", size), piece("sphere", ball, size.y), piece("sphere", ball, -size.y)];
  }
  return [piece(assetId ? { assetId } : kind === ShapeKind.BOX ? "box" : "sphere", size)];
}

function assetOf({ form }: Piece): string | undefined {
  return typeof form === "string" ? undefined : form.assetId;
}

function isSame(a: Pose | undefined, b: Pose | undefined): boolean {
  if (!a || !b) {
    return a === b;
  }
  const [p, q, r, s] = [a.position, b.position, a.rotation, b.rotation];
  return p.x === q.x && p.y === q.y && p.z === q.z && r.x === s.x && r.y === s.y && r.z === s.z;
}

export class Figures extends Group {
  private batches: Batch[] = [];
  private readonly materials: { primitives: Material; assets: Material };
  private readonly origin = new Vector3();

  constructor(
    private readonly geometries: Geometries,
    makeMaterial: MakeMaterial,
    private readonly hasShadows = false,
  ) {
    super();
    this.materials = { primitives: makeMaterial(false), assets: makeMaterial(true) };
  }

  setShapes(shapes: Shape[]): void {
    const all = shapes.flatMap(piecesOf);
    const batches = (["box", "sphere", "cylinder"] as const)
      .map((name) => ({ name, pieces: all.filter(({ form }) => form === name) }))
      .filter(({ pieces }) => pieces.length > 0)
      .map(({ name, pieces }): Batch => {
        const geometry = this.geometries.primitive(name);
        const mesh = new InstancedMesh(geometry, this.materials.primitives, pieces.length);
        return { mesh, pieces, drawn: [] };
      });
    const ofAssets = all.filter(assetOf);
    if (ofAssets.length > 0) {
      batches.push({ mesh: this.meshOfAssets(ofAssets), pieces: ofAssets, drawn: [] });
    }
    for (const { mesh } of this.batches.filter((old) => batches.at(-1)?.mesh !== old.mesh)) {
      mesh.removeFromParent().dispose();
    }
    for (const { mesh } of (this.batches = batches)) {
      mesh.frustumCulled = false;
      mesh.castShadow = mesh.receiveShadow = this.hasShadows;
      this.add(mesh);
    }
  }

  /** A body with no pose is hidden. `origin` is taken off in doubles, so a far world is steady. */
  place(poses: Map<number, Pose>, origin: Vector3, colorOf: (pose?: Pose) => Color): void {
    const hasMoved = !origin.equals(this.origin);
    this.origin.copy(origin);
    for (const { mesh, pieces, drawn } of this.batches) {
      let hasChanged = false as boolean;
      pieces.forEach((piece, index) => {
        const pose = poses.get(piece.bodyId);
        const color = colorOf(pose);
        const before = drawn[index];
        if (hasMoved || before?.color !== color || !isSame(before.pose, pose)) {
          mesh.setMatrixAt(index, pose ? matrixOf(piece, pose, origin) : hidden);
          mesh.setColorAt(index, color);
          drawn[index] = { pose, color };
          hasChanged = true;
        }
      });
      if (hasChanged && mesh instanceof InstancedMesh && mesh.instanceColor) {
        mesh.instanceMatrix.needsUpdate = mesh.instanceColor.needsUpdate = true;
      }
    }
  }

  clip(clippingPlanes: Plane[]): void {
    for (const material of Object.values(this.materials)) {
      Object.assign(material, { clippingPlanes, clipShadows: true });
    }
  }

  /** In the world's own coordinates, around the bodies that were last placed. */
  bounds(): Box3 {
    const [all, one, zero] = [new Box3(), new Box3(), new Vector3()];
    for (const { pieces, drawn } of this.batches) {
      pieces.forEach((piece, index) => {
        const { form } = piece;
        const { boundingBox } =
          typeof form === "string"
            ? this.geometries.primitive(form)
            : this.geometries.asset(form.assetId);
        const pose = drawn[index]?.pose;
        if (pose && boundingBox) {
          all.union(one.copy(boundingBox).applyMatrix4(matrixOf(piece, pose, zero)));
        }
      });
    }
    return all;
  }

  /** Where a ray meets each batch first. */
  pick(raycaster: Raycaster): { bodyId: number; distance: number }[] {
    return this.batches.flatMap(({ mesh, pieces }) => {
      mesh.boundingSphere = null;
      const hit: Intersection | undefined = raycaster.intersectObject(mesh)[0];
      const piece = hit && pieces[hit.instanceId ?? hit.batchId ?? -1];
      return piece ? [{ bodyId: piece.bodyId, distance: hit.distance }] : [];
    });
  }

  /** A level is not sent to the graphics card again because a box was spawned. */
  private meshOfAssets(pieces: Piece[]): BatchedMesh {
    const ids = pieces.map((piece) => assetOf(piece) ?? "");
    const last = this.batches.at(-1);
    if (last?.mesh instanceof BatchedMesh && last.pieces.map(assetOf).join() === ids.join()) {
      return last.mesh;
    }
    const geometries = [...new Set(ids)].map((id) => [id, this.geometries.asset(id)] as const);
    const corners = geometries.reduce((sum, [, it]) => sum + it.getAttribute("position").count, 0);
    const mesh = new BatchedMesh(ids.length, corners, 0, this.materials.assets);
    mesh.perObjectFrustumCulled = mesh.sortObjects = false;
    const places = new Map(geometries.map(([id, geometry]) => [id, mesh.addGeometry(geometry)]));
    ids.forEach((id) => mesh.addInstance(places.get(id) ?? 0));
    return mesh;
  }
}

const offset = new Vector3();

function matrixOf(piece: Piece, pose: Pose, origin: Vector3): Matrix4 {
  const position = offset.copy(pose.position).sub(origin);
  return frameOf(position, pose.rotation, scratch).multiply(piece.withinBody);
}
