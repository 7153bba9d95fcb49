// All that is drawn of a state.
import { BodyType, type Pose, type Shape } from "isostep";
import type { SeatState } from "isostep/v1/seat";
import { Group, Plane, Raycaster, Vector3, type Box3 } from "three";

import { Figures } from "./figures";
import { Geometries } from "./geometries";
import { Sketch, Wheels } from "./markers";
import { ghostly, gridded, solid, tint, translucent } from "./materials";
import type { Palette } from "./palette";
import type { Sight } from "./sight";

export interface Look {
  contacts: boolean;
  joints: boolean;
  sensors: boolean;
  sleep: boolean;
  /** A body's id, or 0. */
  selected: number;
}

const byId = (poses: Pose[]): Map<number, Pose> => new Map(poses.map((pose) => [pose.id, pose]));

export class Scenery extends Group {
  /** As of the last update. */
  poses = new Map<number, Pose>();
  seats: SeatState[] = [];
  shapes: Shape[] = [];
  private readonly geometries = new Geometries();
  private readonly fixed = new Figures(this.geometries, gridded, true);
  private readonly moving = new Figures(this.geometries, solid, true);
  private readonly sensors = new Figures(this.geometries, translucent);
  private readonly ghosts = new Figures(this.geometries, ghostly);
  private readonly selection = new Figures(this.geometries, tint);
  private readonly wheels = new Wheels(this.geometries.primitive("cylinder"));
  private readonly contacts = new Sketch("#ff5d5d");
  private readonly joints = new Sketch("#36b5e0");
  private isCut = false;
  private built = { shapes: "", selected: 0, ghosts: "" };

  constructor() {
    super();
    this.add(this.fixed, this.moving, this.wheels, this.sensors, this.ghosts, this.selection);
    this.add(this.contacts, this.joints);
  }

  update(sight: Sight, look: Look, palette: Palette, origin: Vector3): void {
    const { state } = sight;
    this.poses = byId(state.poses());
    this.seats = state.seats();
    const ghosts = byId(sight.ghosts ?? []);
    this.build(sight, look.selected, ghosts);

    const paint = palette.painter(this.seats, look.sleep, sight.suspects);
    this.fixed.place(this.poses, origin, paint);
    this.moving.place(this.poses, origin, paint);
    this.sensors.place(this.poses, origin, () => palette.sensor);
    this.sensors.visible = look.sensors;
    this.selection.place(this.poses, origin, () => palette.selection);
    this.ghosts.place(ghosts, origin, () => palette.client);
    this.wheels.place(this.seats, this.poses, origin);
    this.contacts.drawContacts(look.contacts ? state.contacts() : [], origin);
    this.joints.drawJoints(look.joints ? state.jointAnchors() : [], this.poses, origin);
  }

  /** The nearest solid body, or 0. */
  pick(raycaster: Raycaster): number {
    const hits = this.moving.pick(raycaster);
    if (hits.length === 0 || !this.isCut) {
      hits.push(...this.fixed.pick(raycaster));
    }
    return hits.sort((a, b) => a.distance - b.distance)[0]?.bodyId ?? 0;
  }

  /** Whether something static lies between the eye and a place among the moving bodies. */
  hides(place: Vector3, eye: Vector3, origin: Vector3): boolean {
    const toward = place.clone().sub(eye);
    const ray = new Raycaster(eye, toward.clone().normalize(), 0, toward.length());
    const isAmongThem = this.moving
      .bounds()
      .expandByScalar(1)
      .containsPoint(place.clone().add(origin));
    return isAmongThem && this.fixed.pick(ray).length > 0;
  }

  cutAbove(height: number | undefined): void {
    this.isCut = height !== undefined;
    this.fixed.clip(height === undefined ? [] : [new Plane(new Vector3(0, -1, 0), height)]);
  }

  /** Around the selected body, and the client's own if it has been misplaced. */
  selectionBounds(): Box3 {
    return this.selection.bounds().union(this.ghosts.bounds());
  }

  /** Around what moves, unless that is a speck in its level. A vast floor is no level. */
  bounds(): Box3 {
    const [moving, fixed] = [this.moving.bounds(), this.fixed.bounds()];
    if (moving.isEmpty()) {
      return fixed.isEmpty() ? this.sensors.bounds() : fixed;
    }
    const hasLevel = this.shapes.some(({ assetId }) => assetId) && !fixed.isEmpty();
    const span = (box: Box3): number => box.max.distanceTo(box.min);
    const isSpeck = span(moving) < span(fixed) / 4;
    if (hasLevel && isSpeck) {
      return fixed.union(moving);
    }
    return moving.expandByScalar(isSpeck ? Math.min(span(moving) / 3, 3) : 0);
  }

  private build({ state, lacksShapes }: Sight, selected: number, ghosts: Map<number, Pose>): void {
    const isFixed = (id: number): boolean => this.poses.get(id)?.type === BodyType.STATIC;
    // A body that changes its type changes its layer.
    let fixedSum = 0;
    this.poses.forEach(({ id, type }) => (fixedSum += type === BodyType.STATIC ? id : 0));
    const wanted = {
      shapes: lacksShapes ? this.built.shapes : `${state.shapesDigest} ${fixedSum}`,
      selected,
      ghosts: [...ghosts.keys()].join(),
    };
    const isNew = wanted.shapes !== this.built.shapes;
    if (isNew) {
      this.shapes = state.shapes();
      const assetIds = new Set(this.shapes.flatMap(({ assetId }) => assetId ?? []));
      this.geometries.update(state, assetIds, this.shapes.length);
      this.sensors.setShapes(this.shapes.filter(({ sensor }) => sensor));
      this.fixed.setShapes(this.shapes.filter((it) => !it.sensor && isFixed(it.bodyId)));
      this.moving.setShapes(this.shapes.filter((it) => !it.sensor && !isFixed(it.bodyId)));
    }
    if (isNew || selected !== this.built.selected) {
      this.selection.setShapes(this.shapes.filter(({ bodyId }) => bodyId === selected));
    }
    if (isNew || wanted.ghosts !== this.built.ghosts) {
      this.ghosts.setShapes(this.shapes.filter(({ bodyId }) => ghosts.has(bodyId)));
    }
    this.built = wanted;
  }
}
