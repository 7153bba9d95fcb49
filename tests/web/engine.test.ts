// The engine in WebAssembly, with no server.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { BodyType, Code, loadEngine, ShapeKind, World } from "isostep";
import { expect, test } from "vitest";

import { arena, isostep, nativeHashes, scratch } from "./programs";

const floor = {
  type: BodyType.STATIC,
  shapes: [{ geometry: { case: "box", value: { halfExtents: { x: 9, y: 0.5, z: 9 } } } } as const],
};
const ball = {
  name: "ball",
  position: { y: 5 },
  shapes: [{ geometry: { case: "sphere", value: { radius: 0.5 } } } as const],
};

function stepped(world: World, ticks: number) {
  return Array.from({ length: ticks }, () => (world.step(), world.hash));
}

test("the module is under 500 KB compressed", () => {
  expect(gzipSync(readFileSync("client/web/dist/isostep.wasm")).length).toBeLessThan(500_000);
});

test.each([arena, "examples/levels/yard.gltf"])("%s has the native hashes", async (scene) => {
  const snapshot = scratch("start.snapshot");
  isostep("run", scene, "--ticks", "0", "--snapshot", snapshot);
  const world = await World.create();
  world.load(readFileSync(snapshot));
  expect([world.hash, ...stepped(world, 300)]).toEqual(nativeHashes(scene, 300));
});

test("a game's module has its rules, and the plain one does not", async () => {
  const engine = await loadEngine(readFileSync("build/wasm/bin/football.wasm"));
  const world = await World.create({ rules: "football", bodies: [{ ...ball, id: 2 }] }, engine);
  world.step();
  expect(world.body(2)?.position?.y).toBeCloseTo(3, 1);
  await expect(World.create({ rules: "football" })).rejects.toThrow(/football/);
});

test("a step runs the scene's script", async () => {
  const commands = [{ action: { case: "destroyBody", value: { id: 1 } } } as const];
  const world = await World.create({ bodies: [ball], script: [{ tick: 3n, commands }] });
  world.step(2);
  expect(world.poses()).toHaveLength(1);
  world.step();
  expect(world.poses()).toHaveLength(0);
});

test("a ball comes to rest on a floor, and bears on it with its weight", async () => {
  const world = await World.create({ bodies: [floor, ball] });
  stepped(world, 240);
  expect(world.body(2)).toMatchObject({ name: "ball", awake: false });
  expect(world.poses()[1]?.position.y).toBeCloseTo(1, 2);
  expect(world.shapes().map(({ kind }) => kind)).toEqual([ShapeKind.BOX, ShapeKind.SPHERE]);
  const weight = 9.81 * 1000 * (4 / 3) * Math.PI * 0.5 ** 3;
  expect((world.contacts()[0]?.force ?? 0) / weight).toBeCloseTo(1, 1);
});

test("a restore and a snapshot each go on with the same hashes", async () => {
  const world = await World.create({ bodies: [floor, ball] });
  stepped(world, 30);
  world.save(7);
  const copy = await World.create();
  copy.load(world.snapshot());
  const hashes = stepped(world, 60);
  world.restore(7);
  expect(stepped(world, 60)).toEqual(hashes);
  expect(stepped(copy, 60)).toEqual(hashes);
});

test("bad input is an error that names it, and the world goes on", async () => {
  const world = await World.create({ bodies: [floor, ball] });
  const before = world.hash;
  expect(() => world.load(Uint8Array.of(0x2a, 0xff, 0xff))).toThrow(/snapshot/);
  expect(() => world.advance(Uint8Array.of(0x22, 0x7f))).toThrow(/not valid protobuf/);
  expect(() => world.advance({ tick: 9n })).toThrow(/tick/);
  expect(() => world.restore(1)).toThrow(/slot: has no save/);
  expect(() => world.body(-1)).toThrow(/id: must be/);
  expect(() => world.triangles("nothing")).toThrow(/asset_id/);
  expect(world.hash).toBe(before);
  await expect(World.create({ bodies: [{ ...ball, mass: -1 }] })).rejects.toThrow(
    /bodies\[0\].mass/,
  );
  await expect(loadEngine(Uint8Array.of(1))).rejects.toMatchObject({ code: Code.Unavailable });
});
