// Times one pyramid in the WebAssembly module, in Rapier's deterministic build and natively.
// Run it from the root of a built checkout: npx tsx bench/web/pyramid.ts [ROUNDS]
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";

import Rapier from "@dimforge/rapier3d-deterministic-compat";
import { BodyType, World } from "isostep";

/** The scene and the ticks of `isostep bench large_pyramid`. */
const rows = 100;
const ticks = 200;
const gravity = { x: 0, y: -10, z: 0 };
const ground = { position: { x: 0, y: -1, z: 0 }, half: { x: 400, y: 1, z: 400 } };
const cubes = Array.from({ length: rows }, (_, row) =>
  Array.from({ length: rows - row }, (__, k) => ({ x: -49.5 + row / 2 + k, y: row + 0.5, z: 0 })),
).flat();

interface Run {
  msPerTick: number;
  /** The hash, or else how high the top cube has stayed. */
  outcome: string;
}

/** Like the native benchmark, it leaves out the first tick, which finds every pair. */
function time(tick: () => void): number {
  tick();
  const start = performance.now();
  for (let done = 1; done < ticks; ++done) {
    tick();
  }
  return (performance.now() - start) / (ticks - 1);
}

async function runModule(): Promise<Run> {
  const box = (halfExtents: typeof ground.half) =>
    ({ case: "box", value: { halfExtents } }) as const;
  const cube = { geometry: box({ x: 0.5, y: 0.5, z: 0.5 }), density: 100 };
  const world = await World.create({
    settings: { gravity, canSleep: false, contactEvents: false },
    bodies: [
      {
        type: BodyType.STATIC,
        position: ground.position,
        shapes: [{ geometry: box(ground.half) }],
      },
      ...cubes.map((position) => ({ position, shapes: [cube] })),
    ],
  });
  let hash = "";
  const msPerTick = time(() => {
    world.step();
    hash = world.hash;
  });
  return {
    msPerTick,
    outcome: `${hash}, top at ${world.poses().at(-1)?.position.y.toFixed(3) ?? ""} m`,
  };
}

function runRapier(): Run {
  const world = new Rapier.World(gravity);
  const { position, half } = ground;
  world.createCollider(
    Rapier.ColliderDesc.cuboid(half.x, half.y, half.z)
      .setTranslation(position.x, position.y, position.z)
      .setFriction(0.6),
  );
  const bodies = cubes.map(({ x, y, z }) => {
    const described = Rapier.RigidBodyDesc.dynamic().setTranslation(x, y, z).setCanSleep(false);
    const body = world.createRigidBody(described);
    const cube = Rapier.ColliderDesc.cuboid(0.5, 0.5, 0.5).setDensity(100).setFriction(0.6);
    world.createCollider(cube, body);
    return body;
  });
  const msPerTick = time(() => world.step());
  const outcome = `top at ${bodies.at(-1)?.translation().y.toFixed(3) ?? ""} m`;
  world.free();
  return { msPerTick, outcome };
}

function runNative(simd: string): Run {
  const words = ["bench", "large_pyramid", "--simd", simd, "--json"];
  const out = execFileSync("build/release/bin/isostep", words, { encoding: "utf8", stdio: "pipe" });
  const [result] = JSON.parse(out) as [{ total_ms: number; hash: string }];
  return { msPerTick: result.total_ms / (ticks - 1), outcome: result.hash };
}

await Rapier.init();
const runners: [string, () => Run | Promise<Run>][] = [
  ["Native", () => runNative("auto")],
  ["Native, four lanes", () => runNative(process.arch === "arm64" ? "neon" : "sse2")],
  ["WebAssembly", runModule],
  [`Rapier ${Rapier.version()}`, runRapier],
];
const runs = runners.map((): Run[] => []);
for (let round = 0; round < Number(process.argv[2] ?? 5); ++round) {
  for (const [index, [, run]] of runners.entries()) {
    runs[index]?.push(await run());
  }
}
runners.forEach(([name], index) => {
  const sorted = runs[index]?.sort((a, b) => a.msPerTick - b.msPerTick) ?? [];
  const all = sorted.map(({ msPerTick }) => msPerTick.toFixed(2));
  const middle = Math.floor(sorted.length / 2);
  console.log(
    `${name}: ${all[middle] ?? ""} ms a tick (${all.join(" ")}), ${sorted[middle]?.outcome ?? ""}`,
  );
});
const module = readFileSync("client/web/dist/isostep.wasm");
const sizes = [module, gzipSync(module), brotliCompressSync(module)].map(({ length }) => length);
console.log(`The module's bytes, plain, with gzip and with Brotli: ${sizes.join(", ")}`);
