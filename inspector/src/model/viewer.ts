// What a page's 3D view and its panels share.
import { signal } from "@preact/signals";
import type { WorldReader } from "isostep";

import type { Sight } from "../stage/sight";
import type { Stage } from "../stage/stage";

export class Viewer {
  /** A body's id, or 0. */
  readonly selected = signal(0);
  readonly follows = signal(false);
  readonly cutaway = signal(false);
  /** What was last drawn, set anew some times a second while it changes. */
  readonly drawn = signal<{ state: WorldReader } | undefined>(undefined);
  /** Unset without WebGL. The panels work all the same. */
  stage: Stage | undefined;
  canvas: HTMLCanvasElement | undefined;

  /** `look` is called once for each picture. */
  constructor(readonly look: () => Sight | undefined) {}

  /** Selects the next body in id order, or the one before. */
  selectNext(step: 1 | -1): void {
    const ids =
      this.drawn
        .peek()
        ?.state.poses()
        .map(({ id }) => id) ?? [];
    const now = this.selected.peek();
    const next = step > 0 ? ids.find((id) => id > now) : ids.findLast((id) => id < now);
    this.selected.value = next ?? ids.at(step > 0 ? 0 : -1) ?? 0;
  }

  /** Selects a body, and brings the camera close to it. */
  goTo(bodyId: number): void {
    this.selected.value = bodyId;
    this.stage?.frame("selection");
  }

  /** With nothing selected, it takes the first seat's body. */
  follow(follows: boolean): void {
    const seats = this.drawn.peek()?.state.seats() ?? [];
    const seat = seats.find((each) => each.occupied && each.bodyId) ?? seats[0];
    if (follows && this.selected.peek() === 0) {
      this.selected.value = seat?.bodyId ?? 0;
    }
    if (follows && this.selected.peek() === 0) {
      this.selectNext(-1);
    }
    this.follows.value = follows;
    if (follows) {
      this.stage?.frame("selection");
    }
  }
}
