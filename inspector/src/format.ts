// Values in words.
import { Cause, type Desync } from "isostep/v1/desync";

const grouped = new Intl.NumberFormat("en");

export function count(value: number | bigint): string {
  return grouped.format(value);
}

export function plural(value: number | bigint, noun: string, nouns = `${noun}s`): string {
  return `${count(value)} ${Number(value) === 1 ? noun : nouns}`;
}

export function milliseconds(ms: number): string {
  return `${ms.toFixed(ms < 1 ? 3 : ms < 10 ? 2 : 0)} ms`;
}

/** The time that so many ticks take, such as 1:05.2. */
export function clockTime(ticks: number, tickRate: number): string {
  const tenths = Math.floor((10 * ticks) / Math.max(tickRate, 1));
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** From the name of an enum's value: REAL_TIME is "real time". */
export function words(name: string | undefined): string {
  return (name ?? "unknown").toLowerCase().replaceAll("_", " ");
}

/** The start of a game's own bytes. */
export function textOrHex(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  const hex = [...bytes.subarray(0, 64)].map((byte) => byte.toString(16).padStart(2, "0"));
  return /[^\P{Cc}\s]|\uFFFD/u.test(text) ? `0x${hex.join("")}` : text.slice(0, 200);
}

/** The server's messages are phrases. The page made the join, so its field is no help. */
export function sentence(error: unknown): string {
  const said = error instanceof Error ? error.message : String(error);
  const text = said
    .replace(/^join\.spectator: must be true for the role (\w+)/, "the role $1 can only watch")
    .replace(/^join\.world_id: (?=there)/, "");
  const start = /^\w+[:._]/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
  return start.endsWith(".") ? start : `${start}.`;
}

const causes: Partial<Record<Cause, [title: string, advice: string]>> = {
  [Cause.OUTSIDE_CHANGE]: [
    "Changed between ticks",
    "Something wrote to the client's world outside the engine. Look for a wild pointer, a cast or another thread.",
  ],
  [Cause.FRAMES]: [
    "Different frames",
    "The client applied another frame than the one that was sealed. Look at the transport or relay.",
  ],
  [Cause.RULES]: [
    "Rules differ",
    "From the same state and frame, the game's rules did something else. Look for state outside the world.",
  ],
  [Cause.ASSET]: [
    "Asset differs",
    "The cooked form of an asset is not the server's. Look at caches of cooked assets.",
  ],
  [Cause.VERSION]: [
    "Different releases",
    "The step differs every time, and the two engines are of different releases.",
  ],
  [Cause.ARITHMETIC]: [
    "Arithmetic differs",
    "From the same state and frame, the step gives other bits. Look at the client's compiler flags.",
  ],
};

export function causeOf(desync: Desync): { title: string; advice: string } {
  const [title, advice] = desync.open
    ? ["Being examined", "The server and the client are still looking into it."]
    : (causes[desync.diagnosis?.cause ?? Cause.UNDECIDED] ?? [
        "Undecided",
        "The experiments did not decide. The findings say what was ruled out.",
      ]);
  return { title, advice };
}

export function whoOf(desync: Desync): string {
  const place = desync.seatId === 0 ? "a spectator" : `seat ${desync.seatId}`;
  return desync.playerId ? `${desync.playerId} (${place})` : place;
}
