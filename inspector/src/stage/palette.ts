import { BodyType, type Pose } from "isostep";
import type { SeatState } from "isostep/v1/seat";
import { Color } from "three";

import { themeColor } from "../model/preferences";
import { seatColor } from "../model/trends";

const loose = ["#e3b268", "#d99a55", "#e9c98f", "#cf8b52"].map((hex) => new Color(hex));

/** The colours of one theme. A colour is the same object each time, so it compares quickly. */
export class Palette {
  readonly sky = new Color(themeColor("stage-sky"));
  readonly sensor = new Color("#2fb9a3");
  readonly selection = new Color(themeColor("stage-selection"));
  readonly server = new Color(themeColor("side-server"));
  readonly client = new Color(themeColor("side-client"));
  private readonly ground = new Color(themeColor("stage-static"));
  private readonly muted = new Color(themeColor("stage-muted"));
  private readonly kinematic = new Color("#7fa8c9");
  private readonly named = new Map<string, Color>();

  /** With suspects, only they have a colour. */
  painter(seats: SeatState[], dimsSleepers: boolean, suspects?: number[]): (pose?: Pose) => Color {
    const own = new Map(
      suspects?.map((id) => [id, this.server]) ??
        seats.map((seat) => [seat.bodyId, this.ofSeat(seat.id)]),
    );
    return (pose) => {
      if (!pose || pose.type === BodyType.STATIC) {
        return own.get(pose?.id ?? -1) ?? this.ground;
      }
      if (suspects ? !own.has(pose.id) : dimsSleepers && !pose.awake) {
        return this.muted;
      }
      const usual = pose.type === BodyType.KINEMATIC ? this.kinematic : loose[pose.id % 4];
      return own.get(pose.id) ?? usual ?? this.muted;
    };
  }

  private ofSeat(seatId: number): Color {
    const hex = seatColor(seatId);
    const color = this.named.get(hex) ?? new Color(hex);
    this.named.set(hex, color);
    return color;
  }
}
