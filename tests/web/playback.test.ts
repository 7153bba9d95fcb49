// Clips, of each source, against the hashes of a native run.
import { AuditService, Code, joinPieces, Playback, Server, WorldService } from "isostep";
import { expect, test } from "vitest";

import { nativeHashes, Program, scratch, Served } from "./programs";

// It has a script, which creates and destroys bodies, and a mesh.
const scene = "examples/scenes/playground.json";

async function expectEveryTick(playback: Playback, hashes: string[]) {
  const last = hashes.length - 1;
  const scattered = Array.from({ length: 60 }, (_, i) => (i * i * 131) % last);
  for (const tick of [last, 0, 255, 256, 257, 256, 255, ...scattered]) {
    expect(await playback.seek(BigInt(tick))).toBe(true);
    const { world, recordedHash } = playback;
    expect([world.tick, world.hash, recordedHash]).toEqual([
      BigInt(tick),
      hashes[tick],
      hashes[tick],
    ]);
  }
  await expect(playback.seek(BigInt(last + 1))).rejects.toMatchObject({ code: Code.OutOfRange });
}

test("any tick of a world can be reached, in any order", async () => {
  const served = await Served.start();
  served.create("yard", scene);
  const server = served.server();
  await server.call(WorldService.method.stepWorld, { worldId: "yard", ticks: 700n });
  const playback = await Playback.open(server, { source: { case: "worldId", value: "yard" } });
  const hashes = nativeHashes(scene, 700);
  await expectEveryTick(playback, hashes);

  expect(await Promise.all([playback.seek(3n), playback.seek(600n)])).toEqual([false, true]);
  expect(playback.world.hash).toBe(hashes[600]);
});

test("a world that has forgotten its start is held from first_held_tick", async () => {
  const served = await Served.start(["--max-journal-bytes", "10000"]);
  served.create("yard", scene);
  const server = served.server();
  await server.call(WorldService.method.stepWorld, { worldId: "yard", ticks: 3000n });
  const { world } = await server.call(WorldService.method.getWorld, { worldId: "yard" });
  const first = world?.firstHeldTick ?? 0n;
  const playback = await Playback.open(server, { source: { case: "worldId", value: "yard" } });
  await playback.seek(first);
  expect(playback.world.hash).toBe(await served.hashAt("yard", first));
  await expect(playback.seek(first - 1n)).rejects.toThrow(`tick: must be at least ${first}`);
});

test("any tick of a recording can be reached", async () => {
  const file = scratch("run.db");
  const hashes = nativeHashes(scene, 700, "--record", file);
  const server = new Server(await new Program("isostep", ["view", file]).says(/Open (\S+)#/));
  const { recordings } = await server.call(AuditService.method.listRecordings, {});
  expect(recordings).toMatchObject([
    { name: "run.db", parts: [{ firstTick: 0n, lastTick: 700n }] },
  ]);
  const source = { case: "recordingNumber", value: 1 } as const;
  await expectEveryTick(await Playback.open(server, { source }), hashes);

  const read = (request: object) =>
    joinPieces(server.stream(AuditService.method.readClip, request));
  await expect(read({})).rejects.toThrow(/give world_id/);
  await expect(read({ source, part: 2n })).rejects.toThrow("part: must be at most 1");
  await expect(read({ source: { ...source, value: 2 } })).rejects.toThrow(/names no recording/);
});

test.each([
  ["scene.json", '{"bodies": [\n{"mass": -1}]}', /scene.json:2: bodies\[0\].mass/],
  ["other.db", "SQLite format 3\0" + "x".repeat(200), /other.db: .*no recording/],
])("view refuses %s with the cause", async (name, contents, cause) => {
  const view = new Program("isostep", ["view", scratch(name, contents)]);
  expect(await view.status).toBe(2);
  expect(view.err).toMatch(cause);
});
