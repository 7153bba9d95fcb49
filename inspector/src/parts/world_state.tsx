import { WorldState } from "isostep/v1/world_service";
import type { JSX } from "preact";

import { words } from "../format";

const tones: Partial<Record<WorldState, string>> = {
  [WorldState.RUNNING]: "good",
  [WorldState.PAUSED]: "warn",
  [WorldState.WAITING]: "warn",
  [WorldState.FAILED]: "bad",
};

export function WorldStateLabel({ state }: { state: WorldState }): JSX.Element {
  return <span class={`status ${tones[state] ?? "idle"}`}>{words(WorldState[state])}</span>;
}
