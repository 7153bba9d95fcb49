// The package under Node, against the native server.
import { axisMax, Client, ClientKind, CloseReason, Code, LoadCause, Server } from "isostep";
import { AuditService, WorldService, type ClientEvent, type JoinOptions } from "isostep";
import { Presence } from "isostep/v1/match";
import { expect, onTestFinished, test } from "vitest";

import { isostep, scratch, serveArena, Served } from "./programs";

async function join(server: Server, options: JoinOptions = {}, locate?: () => string) {
  const events: ClientEvent[] = [];
  const onEvent = (event: ClientEvent) => void events.push(event);
  const all = { worldId: "arena", ...options } as JoinOptions;
  const client = await Client.join(server, all, { onEvent, locate });
  onTestFinished(() => client.leave());
  const of = <Case extends ClientEvent["case"]>(name: Case) =>
    events.filter((each): each is Extract<ClientEvent, { case: Case }> => each.case === name);
  const play = async (ticks: number) => {
    const last = client.tick + BigInt(ticks);
    await expect.poll(() => client.tick).toBeGreaterThan(last);
  };
  return { client, events, of, play };
}

async function seatOf(served: Served, id: number) {
  const { seats } = await served.server().call(WorldService.method.listSeats, { worldId: "arena" });
  return seats[id - 1];
}

test("a predicting replica runs ahead, and a thin client sees what it does", async () => {
  const served = await serveArena();
  const player = await join(served.server(), { prediction: {} });
  const watcher = await join(served.server(), { spectator: true, kind: ClientKind.THIN });
  player.client.addedLagMs = 100;
  player.client.setInput({ moveZ: axisMax });
  player.client.sendMessage("hello");
  await expect.poll(() => watcher.client.body(2)?.position?.z).toBeGreaterThan(4);
  await player.play(120);

  expect(player.events[0]).toMatchObject({ case: "loaded", value: { cause: LoadCause.JOIN } });
  expect(player.of("desynced")).toEqual([]);
  expect(player.of("predicted").some(({ value }) => value.events.length > 0)).toBe(true);
  await expect
    .poll(() => (player.of("predicted").at(-1)?.value.tick ?? 0n) - player.client.tick)
    .toBeGreaterThan(0n);
  const heard = watcher.of("ticked").flatMap(({ value }) => value.messages);
  expect(heard.map(({ data }) => new TextDecoder().decode(data))).toEqual(["hello"]);
  for (const { client } of [player, watcher]) {
    const { tick, hash } = client;
    expect(hash).toBe(await served.hashAt("arena", tick));
  }
  expect(player.client.network().roundTripMs).toBeGreaterThan(90);
  await expect.poll(async () => (await seatOf(served, 1))?.roundTripUs).toBeGreaterThan(90_000);
});

test("it fetches a level's assets, and follows a game whose rules it lacks", async () => {
  const served = await Served.start([], "football");
  served.create("arena", "examples/scenes/playground.json", "--clock", "real_time");
  served.create("pitch", "examples/football/pitch.json", "--clock", "real_time");
  const walker = await join(served.server(), { spectator: true });
  const kicker = await join(served.server(), { worldId: "pitch", prediction: {} });
  await Promise.all([walker.play(90), kicker.play(90)]);
  const assetId = walker.client.shapes().find((shape) => shape.assetId)?.assetId ?? "";
  expect(walker.client.triangles(assetId).length).toBeGreaterThanOrEqual(9);
  expect([...walker.of("desynced"), ...kicker.of("desynced")]).toEqual([]);
});

test("it says when it is ready, changes its view, and renews its token", async () => {
  const key = scratch("token.keys", "k".repeat(40));
  const token = (...words: string[]) => isostep("token", "--key", key, "--role", ...words).trim();
  const served = await Served.start(["--token-keys", key]);
  const backend = served.server(token("backend"));
  const flags = ["--clock", "real_time", "--token-file", scratch("token", backend.token)];
  served.create("arena", "examples/scenes/arena.json", ...flags);
  const seated = (seat: string) => token("player", "--world", "arena", "--seat", seat);
  const options = { kind: ClientKind.THIN, readyWhenLoaded: false };
  const { client, of, play } = await join(served.server(seated("1")), options);
  const isReady = async () =>
    (await backend.call(WorldService.method.listSeats, { worldId: "arena" })).seats[0]?.ready;

  await play(5);
  expect(await isReady()).toBe(false);
  client.setReady();
  await expect.poll(isReady).toBe(true);
  client.setView({ radius: 0.1, center: { x: 2, y: 0.5, z: 2 } });
  await expect.poll(() => client.body(5)).toBeUndefined();
  client.renewToken(seated("1"));
  await play(5);
  client.renewToken(seated("2"));
  await expect.poll(() => of("ended")[0]?.value.failure?.message).toMatch(/token/);
});

test("a flipped bit is caught, explained and healed", async () => {
  const served = await serveArena();
  const { client, of, play } = await join(served.server());
  const tick = client.tick;
  client.flipBit(5, "linear_velocity.z", 3);
  await expect.poll(() => of("auditEnded").length).toBe(1);
  await play(30);
  expect(of("desynced").map(({ value }) => value.tick)).toEqual([tick + 1n]);
  expect(of("loaded").at(-1)?.value.cause).toBe(LoadCause.DESYNC);
  const { desyncs } = await served.server().call(AuditService.method.listDesyncs, {});
  expect(desyncs[0]?.diagnosis?.differences).toMatchObject([{ id: 5, field: "linear_velocity.z" }]);
});

test("leaving frees the seat, also behind added lag", async () => {
  const served = await serveArena();
  const { client, events } = await join(served.server());
  client.addedLagMs = 5000;
  client.leave();
  expect(events.at(-1)?.case).toBe("ended");
  expect(client.ending?.failure).toBeUndefined();
  await expect.poll(async () => (await seatOf(served, 1))?.presence).not.toBe(Presence.CONNECTED);
  expect((await seatOf(served, 1))?.presence).toBe(Presence.EMPTY);
});

test("it is told why the server stops, and comes back to one that restarts", async () => {
  const plain = await serveArena();
  const lost = await join(plain.server());
  expect(await plain.program.stop()).toBe(0);
  await expect.poll(() => lost.client.ending?.reason).toBe(CloseReason.SERVER_STOPPING);

  const stored = await serveArena(["--data", scratch()]);
  const { client, of, play } = await join(stored.server(), { seatId: 2 });
  await play(10);
  await stored.program.stop();
  await stored.again();
  await expect.poll(() => of("resumed").length).toBe(1);
  await play(30);
  expect(client.joined.seatId).toBe(2);
  expect(of("desynced")).toEqual([]);
});

test("it follows a world that moves", async () => {
  const [first, second] = [await serveArena(), await Served.start()];
  const { of, play } = await join(first.server(), {}, () => second.url);
  isostep("worlds", "move", "arena", second.grpc, "--server", first.grpc);
  await expect.poll(() => of("resumed").length).toBe(1);
  await play(30);
  expect(of("desynced")).toEqual([]);
  expect((await join(first.server(), {}, () => second.url)).client.joined.seatId).toBe(2);
});

test("each failure has its code and its cause", async () => {
  const served = await serveArena();
  const server = served.server();
  await expect(join(server, { worldId: "none" })).rejects.toMatchObject({ code: Code.NotFound });
  await expect(join(server, { worldId: "" })).rejects.toThrow("world_id: is required");
  const aborted = Client.join(server, { worldId: "arena" }, { signal: AbortSignal.abort() });
  await expect(aborted).rejects.toMatchObject({ code: Code.Canceled });
  const { client } = await join(server, { seatId: 1 });
  await expect(join(server, { seatId: 1 })).rejects.toMatchObject({ code: Code.AlreadyExists });
  expect(() => client.setInput({ moveX: 40_000 })).toThrow(/input.move_x/);
  expect(() => client.setInput({ moveX: 0.5 })).toThrow(/move_x/);
  expect(() => client.flipBit(99, "position.x", 0)).toThrow(/99|id/);
  expect(() => new Server("127.0.0.1:80")).toThrow(/url: must be like/);
  expect(() => new Server(served.url, "two words")).toThrow(/token/);
  const call = server.call(WorldService.method.stepWorld, { worldId: "arena" });
  await expect(call).rejects.toMatchObject({ code: Code.FailedPrecondition });
  await served.program.stop();
  await expect(join(server)).rejects.toThrow(/cannot connect to 127.0.0.1/);
});
