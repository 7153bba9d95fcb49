// The page is named after the #, so the server needs only one file and links can be shared.
import { signal } from "@preact/signals";

export type Route =
  | { page: "worlds" | "desyncs" | "unknown" }
  | { page: "world"; id: string; tick: number | undefined }
  | { page: "desync" | "recording"; number: number };

function parse(hash: string): Route {
  const [kind = "", id = "", tick] = hash.replace(/^#\/?/, "").split("/");
  const number = /^\d{1,15}$/;
  if (id === "" && ["", "worlds", "desyncs"].includes(kind)) {
    return { page: kind === "desyncs" ? kind : "worlds" };
  }
  if (kind === "worlds" && /^[\w.-]+$/.test(id)) {
    return { page: "world", id, tick: tick && number.test(tick) ? Number(tick) : undefined };
  }
  if ((kind === "desyncs" || kind === "recordings") && number.test(id)) {
    return { page: kind === "desyncs" ? "desync" : "recording", number: Number(id) };
  }
  return { page: "unknown" };
}

export const route = signal(parse(location.hash));
addEventListener("hashchange", () => (route.value = parse(location.hash)));

export const links = {
  worlds: "#/",
  desyncs: "#/desyncs",
  world: (id: string, tick?: bigint): string =>
    `#/worlds/${encodeURIComponent(id)}${tick === undefined ? "" : `/${tick}`}`,
  desync: (number: bigint): string => `#/desyncs/${number}`,
  recording: (number: number): string => `#/recordings/${number}`,
};
