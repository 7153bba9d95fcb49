// The 3D view. It draws only when something has changed.
import type { Vector } from "isostep";
import { DirectionalLight, Fog, HemisphereLight, Raycaster, Scene } from "three";
import { Vector2, Vector3, WebGLRenderer } from "three";

import { Palette } from "./palette";
import { Rig } from "./rig";
import { Scenery, type Look } from "./scenery";
import type { Sight } from "./sight";

export interface Direction extends Look {
  shadows: boolean;
  isDark: boolean;
  /** The camera stays with the selected body. */
  follows: boolean;
  /** What is static is cut off above the middle of the view. */
  cutaway: boolean;
}

/** With more shapes, drawing them twice costs more than shadows are worth. */
const maxShadowedShapes = 20_000;
/** Above the middle of the view, m. */
const cutHeight = 0.4;
const towardSun = new Vector3(-0.45, 1, 0.3).normalize();

export class Stage {
  readonly rig: Rig;
  readonly scenery = new Scenery();
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly sun = new DirectionalLight("#fff6e8", 1.9);
  private palette = new Palette();
  private shown: { sight?: Sight; direction?: Direction; key?: string } = {};
  private isStale = true;
  private framing: "all" | "selection" | undefined = "all";

  /** Throws if the browser has no WebGL 2. `onBlocked` hears that a wall hides what was framed. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly onBlocked: () => void,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = this.renderer.localClippingEnabled = true;
    this.rig = new Rig(canvas, () => (this.isStale = true));
    this.sun.shadow.mapSize.set(2048, 2048);
    this.sun.shadow.radius = 2;
    this.sun.shadow.bias = -0.001;
    this.scene.add(new HemisphereLight("#e8f0ff", "#5a5650", 1.5), this.sun, this.sun.target);
    this.scene.add(this.scenery);
    canvas.addEventListener("webglcontextrestored", () => (this.isStale = true));
  }

  get drawCalls(): number {
    return this.renderer.info.render.calls;
  }

  /** With the next picture. */
  frame(what: "all" | "selection"): void {
    this.framing = what;
  }

  /** Returns whether it drew. */
  draw(sight: Sight | undefined, direction: Direction, seconds: number): boolean {
    if (direction.isDark !== this.shown.direction?.isDark) {
      this.palette = new Palette();
    }
    this.fit();
    this.read(sight, direction);
    this.aim(direction, seconds);
    this.rig.settle(this.canvas.clientWidth / Math.max(this.canvas.clientHeight, 1));
    // The origin may have moved.
    this.read(sight, direction);
    if (!this.isStale) {
      return false;
    }
    this.isStale = false;
    this.light(direction.shadows && this.scenery.shapes.length <= maxShadowedShapes);
    this.scenery.cutAbove(direction.cutaway ? this.rig.target.y + cutHeight : undefined);
    this.renderer.render(this.scene, this.rig.camera);
    return true;
  }

  /** The body at a point of the canvas, in CSS pixels, or 0. */
  pick(x: number, y: number): number {
    const { clientWidth, clientHeight } = this.canvas;
    const raycaster = new Raycaster();
    const point = new Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight);
    raycaster.setFromCamera(point, this.rig.camera);
    return this.scenery.pick(raycaster);
  }

  /** Where a place is on the canvas, if it is in view. */
  project(place: Vector): { x: number; y: number } | undefined {
    const { x, y, z } = new Vector3().copy(place).sub(this.rig.origin).project(this.rig.camera);
    return Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1
      ? undefined
      : { x: ((1 + x) * this.canvas.clientWidth) / 2, y: ((1 - y) * this.canvas.clientHeight) / 2 };
  }

  dispose(): void {
    this.rig.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  private fit(): void {
    const ratio = Math.min(devicePixelRatio, 2);
    const width = Math.floor(this.canvas.clientWidth * ratio);
    const height = Math.floor(this.canvas.clientHeight * ratio);
    if (this.canvas.width !== width || this.canvas.height !== height) {
      this.renderer.setSize(width, height, false);
      this.isStale = true;
    }
  }

  private read(sight: Sight | undefined, direction: Direction): void {
    const key = JSON.stringify([sight?.revision, direction, this.rig.origin]);
    const before = this.shown.sight;
    if (
      key !== this.shown.key ||
      sight?.state !== before?.state ||
      sight?.ghosts !== before?.ghosts
    ) {
      if (sight) {
        this.scenery.update(sight, direction, this.palette, this.rig.origin);
      }
      this.shown = { sight, direction, key };
      this.isStale = true;
    }
  }

  private aim({ follows, selected }: Direction, seconds: number): void {
    const { scenery, rig } = this;
    const pose = scenery.poses.get(selected);
    if (this.framing && scenery.shapes.length > 0) {
      const isClose = this.framing === "selection" && pose;
      rig.frame(
        isClose ? scenery.selectionBounds() : scenery.bounds(),
        isClose ? (follows ? 5 : 3.5) : 1,
      );
      this.framing = undefined;
      if (scenery.hides(rig.target, rig.camera.position, rig.origin)) {
        this.onBlocked();
      }
    }
    if (follows && pose) {
      const seat = scenery.seats.find(({ bodyId }) => bodyId === selected);
      rig.follow(pose, seat?.controller?.kind.case === "vehicle", seconds);
    }
  }

  // The shadows cover what is near the middle of the view.
  private light(hasShadows: boolean): void {
    const { target, distance } = this.rig;
    const reach = 1.3 * distance;
    this.scene.background = this.palette.sky;
    this.scene.fog ??= new Fog(this.palette.sky);
    Object.assign(this.scene.fog, {
      color: this.palette.sky,
      near: 3 * distance,
      far: 30 * distance,
    });
    this.sun.castShadow = hasShadows;
    this.sun.target.position.copy(target);
    this.sun.position.copy(target).addScaledVector(towardSun, 2 * reach);
    const box = { left: -reach, right: reach, bottom: -reach, top: reach, near: 0, far: 4 * reach };
    Object.assign(this.sun.shadow.camera, box).updateProjectionMatrix();
    this.sun.shadow.normalBias = reach / 400;
  }
}
