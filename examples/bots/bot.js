// A predicting player that steers in circles until the match ends, and prints each tick's hash.
// Usage: node bot.js URL WORLD [MODULE.wasm]
import console from "node:console";
import process from "node:process";

import { axisMax, Client, loadEngine, Server } from "isostep";

const [url, worldId, module] = process.argv.slice(2);

function onEvent({ case: kind, value }, client) {
  if (kind === "ticked" || kind === "desynced") {
    console.log(`tick ${value.tick} ${value.hash ?? value.clientHash}`);
    client.setInput({ moveZ: -axisMax, viewYaw: Number((value.tick * 500n) % 65536n) });
  } else if (kind === "ended" && value.failure) {
    console.error(value.failure.message);
    process.exitCode = 3;
  }
}

const options = { worldId, prediction: {} };
await Client.join(new Server(url), options, { onEvent, engine: await loadEngine(module) });
