// What differs between a browser and Node. package.json chooses one of the two files.

export function openSocket(url: string, protocols: string[]): WebSocket {
  return new WebSocket(url, protocols);
}

export function randomBytes(count: number): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(count));
}

export function stockModuleUrl(): URL {
  return new URL("../isostep.wasm", import.meta.url);
}

export async function readModule(place: string | URL): Promise<BufferSource> {
  const response = await fetch(place);
  if (!response.ok) {
    throw new Error(`${place.toString()} gave status ${response.status}`);
  }
  return response.arrayBuffer();
}
