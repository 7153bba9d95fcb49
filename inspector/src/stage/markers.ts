// What is drawn that is no shape: contacts, joints and vehicles' wheels.
import type { Contact, JointAnchors, Pose, Vector } from "isostep";
import type { SeatState } from "isostep/v1/seat";
import { BufferAttribute, BufferGeometry, Euler, Group, InstancedMesh } from "three";
import { LineBasicMaterial, LineSegments, Matrix4, Points, PointsMaterial, Vector3 } from "three";

import { frameOf } from "./figures";
import { solid } from "./materials";

/** Dots and lines that show through everything, in two draw calls. */
export class Sketch extends Group {
  private readonly dots;
  private readonly lines;

  constructor(color: string) {
    super();
    const style = { color, depthTest: false, transparent: true };
    const dotStyle = { ...style, size: 5, sizeAttenuation: false };
    this.dots = new Points(new BufferGeometry(), new PointsMaterial(dotStyle));
    this.lines = new LineSegments(new BufferGeometry(), new LineBasicMaterial(style));
    this.add(this.dots, this.lines);
  }

  /** Each two of `ends` make a line. */
  draw(dots: Vector[], ends: Vector[], origin: Vector3): void {
    for (const [object, points] of [[this.dots, dots] as const, [this.lines, ends] as const]) {
      const cells = new Float32Array(3 * points.length);
      points.forEach(({ x, y, z }, i) =>
        cells.set([x - origin.x, y - origin.y, z - origin.z], 3 * i),
      );
      object.geometry.dispose();
      object.geometry = new BufferGeometry().setAttribute(
        "position",
        new BufferAttribute(cells, 3),
      );
      object.frustumCulled = false;
      object.visible = points.length > 0;
    }
  }

  /** A normal grows with the logarithm of its force. */
  drawContacts(contacts: Contact[], origin: Vector3): void {
    const ends = contacts.flatMap(({ point, normal, force }) => [
      point,
      new Vector3()
        .copy(point)
        .addScaledVector(new Vector3().copy(normal), 0.1 + 0.12 * Math.log10(1 + force)),
    ]);
    this.draw(
      contacts.map(({ point }) => point),
      ends,
      origin,
    );
  }

  /** From each moving body to its anchor, and between the anchors. */
  drawJoints(joints: JointAnchors[], poses: Map<number, Pose>, origin: Vector3): void {
    const [dots, ends]: [Vector[], Vector[]] = [[], []];
    const inWorld = (anchor: Vector, { position, rotation }: Pose): Vector =>
      new Vector3().copy(anchor).applyQuaternion(rotation).add(position);
    for (const joint of joints) {
      const [a, b] = [poses.get(joint.bodyA), poses.get(joint.bodyB)];
      if (a && b) {
        const [onA, onB] = [inWorld(joint.anchorA, a), inWorld(joint.anchorB, b)];
        dots.push(onA, onB);
        ends.push(a.position, onA, onA, onB, onB, b.position);
      }
    }
    this.draw(dots, ends, origin);
  }
}

/** A world has at most 1,024 seats, and most vehicles four wheels. */
const maxWheels = 4096;

export class Wheels extends InstancedMesh {
  constructor(cylinder: BufferGeometry) {
    super(cylinder, solid(false), maxWheels);
    (this.material as ReturnType<typeof solid>).color.set("#3a3f4a");
    this.castShadow = true;
    this.frustumCulled = false;
  }

  place(seats: SeatState[], poses: Map<number, Pose>, origin: Vector3): void {
    this.count = 0;
    for (const { bodyId, controllerState } of seats) {
      const pose = poses.get(bodyId);
      const kind = controllerState?.kind;
      if (pose && kind?.case === "vehicle") {
        const body = frameOf(new Vector3().copy(pose.position).sub(origin), pose.rotation);
        for (const wheel of kind.value.wheels.slice(0, maxWheels - this.count)) {
          const turn = new Euler(-wheel.spinAngle, wheel.steerAngle, Math.PI / 2, "YXZ");
          const within = new Matrix4()
            .makeRotationFromEuler(turn)
            .scale(new Vector3(1, 0.4, 1).multiplyScalar(wheel.radius))
            .setPosition(new Vector3().copy(wheel.position ?? new Vector3()));
          this.setMatrixAt(this.count++, within.premultiply(body));
        }
      }
    }
    this.visible = this.count > 0;
    this.instanceMatrix.needsUpdate = true;
  }
}
