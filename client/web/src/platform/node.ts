// The like of browser.ts. Node has a WebSocket of its own only from version 22.
import { readFile } from "node:fs/promises";
import NodeSocket from "ws";

export { randomBytes } from "node:crypto";
export { stockModuleUrl } from "./browser.js";

export function openSocket(url: string, protocols: string[]): WebSocket {
  return new NodeSocket(url, protocols, { maxPayload: 256 << 20 }) as unknown as WebSocket;
}

export async function readModule(place: string | URL): Promise<BufferSource> {
  return new Uint8Array(await readFile(place));
}
