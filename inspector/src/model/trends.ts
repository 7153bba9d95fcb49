// The last minute of a world's step times and of its seats' links.
import { signal } from "@preact/signals";
import { Presence, type SeatInfo } from "isostep/v1/match";
import type { PhaseTimes } from "isostep/v1/profile";

export const trendSeconds = 60;
const bucketSeconds = 0.5;
/** More lines cannot be told apart. Those with the longest round trips are shown. */
const maxSeatLines = 8;

export interface Line {
  label: string;
  color: string;
  values: (number | null)[];
}

export interface Trend {
  /** Seconds, on the page's clock. */
  times: number[];
  lines: Line[];
}

const phases = [
  ["solverNs", "Solver", "#4f86f7"],
  ["narrowPhaseNs", "Narrow", "#2fb9a3"],
  ["broadPhaseNs", "Broad", "#e8a33d"],
  ["graphNs", "Graph", "#a77bf3"],
  ["continuousNs", "Continuous", "#ec6f9c"],
  ["sensorsNs", "Sensors", "#8bbf4d"],
  ["commandsNs", "Commands", "#8793a8"],
] as const;

const seatColors = ["#4f86f7", "#ec6f9c", "#a77bf3", "#2fb9a3", "#f0803c", "#8bbf4d", "#36b5e0"];

export function seatColor(seatId: number): string {
  return seatColors[(seatId - 1) % seatColors.length] ?? "#8793a8";
}

function keepRecent<Sample extends { time: number }>(samples: Sample[], added: Sample): Sample[] {
  return [...samples.filter((each) => each.time > added.time - trendSeconds), added];
}

export class Trends {
  readonly stepTime = signal<Trend>({ times: [], lines: [] });
  readonly roundTrip = signal<Trend>({ times: [], lines: [] });
  readonly lateInputs = signal<Trend>({ times: [], lines: [] });
  private bucket: PhaseTimes[] = [];
  private steps: { time: number; meansMs: number[] }[] = [];
  private seats: { time: number; byId: Map<number, SeatInfo> }[] = [];

  addTick(times: PhaseTimes): void {
    const time = performance.now() / 1000;
    this.bucket.push(times);
    if (time < (this.steps.at(-1)?.time ?? 0) + bucketSeconds) {
      return;
    }
    const ticks = this.bucket.splice(0);
    const meansMs = phases.map(
      ([field]) => ticks.reduce((sum, each) => sum + Number(each[field]), 0) / ticks.length / 1e6,
    );
    this.steps = keepRecent(this.steps, { time, meansMs });
    this.stepTime.value = {
      times: this.steps.map((each) => each.time),
      lines: phases.map(([, label, color], phase) => ({
        label,
        color,
        values: this.steps.map((each) => each.meansMs[phase] ?? 0),
      })),
    };
  }

  addSeats(seats: SeatInfo[]): void {
    const connected = seats.filter((seat) => seat.presence === Presence.CONNECTED);
    const byId = new Map(connected.map((seat) => [seat.seatId, seat]));
    this.seats = keepRecent(this.seats, { time: performance.now() / 1000, byId });
    const drawn = connected
      .sort((a, b) => b.roundTripUs - a.roundTripUs)
      .slice(0, maxSeatLines)
      .sort((a, b) => a.seatId - b.seatId);
    const trend = (valueAt: (seatId: number, index: number) => number | null): Trend => ({
      times: this.seats.map((each) => each.time),
      lines: drawn.map(({ seatId, playerId }) => ({
        label: playerId || `Seat ${seatId}`,
        color: seatColor(seatId),
        values: this.seats.map((_, index) => valueAt(seatId, index)),
      })),
    });
    this.roundTrip.value = trend((seatId, index) => {
      const microseconds = this.seats[index]?.byId.get(seatId)?.roundTripUs;
      return microseconds ? microseconds / 1000 : null;
    });
    this.lateInputs.value = trend((seatId, index) => this.lateRate(seatId, index));
  }

  private lateRate(seatId: number, index: number): number | null {
    const [before, after] = [this.seats[index - 1], this.seats[index]];
    const [earlier, later] = [before?.byId.get(seatId), after?.byId.get(seatId)];
    if (!before || !after || !earlier || !later) {
      return null;
    }
    const late = Math.max(Number(later.missingInputs - earlier.missingInputs), 0);
    return late / (after.time - before.time);
  }
}
