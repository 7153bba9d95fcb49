// The camera. It works near an origin that moves with it, since floats are coarse far from zero.
import type { Pose, Vector } from "isostep";
import { Box3, PerspectiveCamera, Sphere, Spherical, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** A multiple of the grid's spacing, so that a move of the origin does not show. */
const originStep = 1000;

export class Rig {
  readonly camera = new PerspectiveCamera(42);
  readonly origin = new Vector3();
  private readonly controls: OrbitControls;
  private isDragged = false;

  constructor(canvas: HTMLCanvasElement, onChange: () => void) {
    this.camera.position.set(0.45, 0.55, 1).setLength(20);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", onChange);
    this.controls.addEventListener("start", () => (this.isDragged = true));
    this.controls.addEventListener("end", () => (this.isDragged = false));
  }

  /** From the origin. */
  get target(): Vector3 {
    return this.controls.target;
  }

  get distance(): number {
    return this.controls.getDistance();
  }

  /** Anticlockwise from -Z, rad. */
  get yaw(): number {
    return this.controls.getAzimuthalAngle();
  }

  /** `room` is how many times its size the view is to be. */
  frame(box: Box3, room: number): void {
    if (!box.isEmpty()) {
      const { center, radius } = box.getBoundingSphere(new Sphere());
      this.moveTo(center, 1);
      this.orbit(0, 0, (2.2 * room * radius) / Math.min(this.camera.aspect, 1) / this.distance);
    }
  }

  /** With `fromBehind`, it also swings round to the body's back. */
  follow(pose: Pose, fromBehind: boolean, seconds: number): void {
    this.moveTo(pose.position, 1 - Math.exp(-12 * seconds));
    const back = new Vector3(0, 0, 1).applyQuaternion(pose.rotation);
    if (fromBehind && !this.isDragged && Math.abs(back.y) < 0.8) {
      const turn = Math.atan2(back.x, back.z) - this.yaw;
      this.orbit(Math.atan2(Math.sin(turn), Math.cos(turn)) * (1 - Math.exp(-3 * seconds)), 0, 1);
    }
  }

  orbit(yawRad: number, tiltRad: number, zoom: number): void {
    const place = new Spherical().setFromVector3(this.camera.position.clone().sub(this.target));
    place.set(place.radius * zoom, place.phi + tiltRad, place.theta + yawRad).makeSafe();
    this.camera.position.setFromSpherical(place).add(this.target);
    this.controls.update();
  }

  /** Before each picture. */
  settle(aspect: number): void {
    if (this.target.length() > 2 * originStep) {
      const shift = this.target.clone().divideScalar(originStep).round().multiplyScalar(originStep);
      this.origin.add(shift);
      this.target.sub(shift);
      this.camera.position.sub(shift);
    }
    Object.assign(this.camera, { aspect, near: this.distance / 100, far: this.distance * 400 });
    this.camera.updateProjectionMatrix();
  }

  dispose(): void {
    this.controls.dispose();
  }

  private moveTo(place: Vector, share: number): void {
    const move = new Vector3().copy(place).sub(this.origin).sub(this.target).multiplyScalar(share);
    this.target.add(move);
    this.camera.position.add(move);
    this.controls.update();
  }
}
