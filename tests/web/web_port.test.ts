// The web port as a stranger's WebSocket and HTTP libraries see it.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get, type IncomingMessage } from "node:http";
import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";

import { AuditService, Client, Code, joinPieces, WorldService } from "isostep";
import { expect, onTestFinished, test } from "vitest";
import Socket from "ws";

import { arena, isostep, Program, scratch, serveArena, Served } from "./programs";

const play = "/isostep.v1.PlayService/Play";
const list = "/isostep.v1.WorldService/ListWorlds";
const nothing = new Uint8Array();

async function fetchFrom(http: string, path: string, headers = {}) {
  const response = await new Promise<IncomingMessage>((done, fail) =>
    get(`http://${http}`, { path, headers }, done).on("error", fail),
  );
  return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
}

/** Sends the messages, and returns how the socket ended: its close code and text, or the error. */
function exchange(
  url: string,
  messages: (Uint8Array | string)[],
  options: Socket.ClientOptions = {},
) {
  return new Promise<string>((done) => {
    const socket = new Socket(url, options);
    let text = "";
    socket.on("open", () => messages.forEach((message) => socket.send(message)));
    socket.on("message", (data: Buffer, isBinary) => (text += isBinary ? "" : data.toString()));
    socket.on("error", (error) => done(error.message));
    socket.on("close", (code) => done(`${code} ${text}`.trim()));
  });
}

function secured() {
  const [key, certificate] = [scratch("tls.key"), scratch("tls.pem")];
  const words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=test";
  const files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate];
  execFileSync("openssl", [...words.split(" "), ...files], { stdio: "ignore" });
  return { flags: ["--tls-certificate", certificate, "--tls-key", key], certificate, key };
}

function keyed() {
  const key = scratch("token.keys", "k".repeat(40));
  const token = (...words: string[]) => isostep("token", "--key", key, "--role", ...words).trim();
  return { flags: ["--token-keys", key], token };
}

test("it serves the inspector from within the program, and nothing else", async () => {
  const { http } = await Served.start();
  const page = await fetchFrom(http, "/?any");
  expect(page.headers["content-security-policy"]).toContain("default-src 'self'");
  const script = /src="\.(\/assets\/[^"]+\.js)"/.exec(page.body.toString())?.[1] ?? "";
  const packed = await fetchFrom(http, script, { "Accept-Encoding": "br, gzip" });
  const plain = await fetchFrom(http, script, { "Accept-Encoding": "gzip;q=0" });
  expect(gunzipSync(packed.body).equals(plain.body)).toBe(true);
  for (const path of ["/../../etc/passwd", "/assets/", list]) {
    expect((await fetchFrom(http, path)).status).toBe(404);
  }
  expect(await exchange(`ws://${http}/grpc.health.v1.Health/Check`, [])).toMatch(/404/);
});

test("only its own origin and those that are listed may call", async () => {
  const { http } = await Served.start([
    "--http-origins",
    "https://Game.test:443/, http://b.test:81",
  ]);
  const from = (origin: string) => exchange(`ws://${http}${list}`, [nothing], { origin });
  for (const origin of [`http://${http}`, "https://game.test", "http://b.test:81"]) {
    expect(await from(origin)).toBe("1000");
  }
  const others = ["http://127.0.0.1", `http://${http}.other.test`, "http://game.test", "null"];
  for (const origin of others) {
    expect(await from(origin)).toMatch(/403/);
  }
  expect((await fetchFrom(http, "/metrics", { Origin: "http://other.test" })).status).toBe(403);
  expect((await fetchFrom(http, "/", { "Sec-Fetch-Site": "cross-site" })).status).toBe(403);
});

test("a name that has been pointed at loopback gets nothing", async () => {
  const { http } = await Served.start(["--http-hosts", "tools.test"]);
  const as = (host: string) =>
    exchange(`ws://${http}${list}`, [nothing], { origin: `http://${host}`, headers: { host } });
  expect(await as("other.test:8080")).toMatch(/403/);
  expect(await as("localhost.other.test")).toMatch(/403/);
  for (const host of ["localhost:1", "[::1]:2", "TOOLS.test"]) {
    expect(await as(host)).toBe("1000");
  }
  for (const path of ["/", "/metrics"]) {
    const { status, body } = await fetchFrom(http, path, { Host: "other.test" });
    expect([status, body.toString()]).toEqual([
      403,
      'The host "other.test" is not in http_hosts.\n',
    ]);
  }
});

test.each([
  ["--http-origins", "*", /only with token_keys/],
  ["--http-origins", "game.test", /must each be like https/],
  ["--http-hosts", "game.test:80", /without a port/],
])("%s %s is refused", async (flag, value, cause) => {
  const server = new Program("isostep", ["serve", "--listen", "127.0.0.1:0", flag, value]);
  expect(await server.status).toBe(2);
  expect(server.err).toMatch(cause);
});

test("a malformed or oversized message closes that socket alone", async () => {
  const served = await serveArena(["--max-join-wait-ms", "1500", "--max-message-bytes", "100000"]);
  const client = await Client.join(served.server(), { worldId: "arena" });
  onTestFinished(() => client.leave());
  const send = (path: string, ...messages: (Uint8Array | string)[]) =>
    exchange(`ws://${served.http}${path}`, messages);
  expect(await send(play, Uint8Array.of(0x0a, 0x7f))).toMatch(/^4003 .*not valid protobuf/);
  expect(await send(play, nothing)).toMatch(/^4003 join: is required/);
  expect(await send(play, "hello")).toBe("4003 a request must be a binary message");
  expect(await send(play, new Uint8Array(65_537))).toBe("1009");
  expect(await send(list, new Uint8Array(100_001))).toBe("1009");
  expect(await send(list, Uint8Array.of(0x12, 0x7f))).toMatch(/^40/);
  expect(await send(list)).toMatch(/^4008 .*max_join_wait_ms/);
  const watch = Uint8Array.of(0x0a, 5, ...Buffer.from("arena"));
  expect(await send("/isostep.v1.WorldService/WatchWorld", watch, watch)).toMatch(
    /^4003 .*last request/,
  );

  const tick = client.tick;
  await expect.poll(() => client.tick).toBeGreaterThan(tick + 10n);
  expect(client.network().reconnects).toBe(0n);
});

test("headers that trickle in, and requests under way, have their limits", async () => {
  const { http } = await Served.start(["--max-network-bytes", "20000000"]);
  const socket = connect(Number(http.split(":")[1]), "127.0.0.1").setNoDelay();
  const answer = once(socket, "data");
  socket.write("GET / HTTP/1.1\r\na");
  for (let sent = 0; sent < 33; ++sent) {
    await new Promise((done) => socket.write(`: ${"x".repeat(1000)}\r\na`, done));
  }
  expect(String(await answer)).toMatch(/^HTTP\/1.1 400/);
  socket.destroy();
  const large = await exchange(`ws://${http}${list}`, [new Uint8Array(21_000_000)]);
  expect(large).toMatch(/^4008 .*max_network_bytes/);
});

test("an upload and a download of many pieces arrive whole", async () => {
  const server = (await Served.start()).server();
  const heights = Array.from({ length: 800 * 800 }, (_, i) => i % 7);
  const geometry = { case: "heightField", value: { columns: 800, rows: 800, heights } } as const;
  const { asset } = await server.call(WorldService.method.uploadAsset, { asset: { geometry } });
  const pieces = server.stream(WorldService.method.downloadAsset, { assetId: asset?.id });
  const bytes = await joinPieces(pieces);
  const halves = [bytes.subarray(0, 1000), bytes.subarray(1000)];
  const requests = halves.map((data, i) => ({ data, sizeBytes: BigInt(i ? 0 : bytes.length) }));
  expect((await server.call(WorldService.method.uploadAsset, requests)).asset).toEqual(asset);
});

test("tokens and roles are those of gRPC", async () => {
  const { flags, token } = keyed();
  const served = await Served.start(flags);
  served.create("arena", arena, "--token-file", scratch("token", token("backend")));
  const player = token("player", "--world", "arena", "--subject", "ada");
  const listWith = (held: string) => served.server(held).call(WorldService.method.listWorlds, {});
  await expect(listWith("")).rejects.toMatchObject({ code: Code.Unauthenticated });
  await expect(listWith(`${player}x`)).rejects.toMatchObject({ code: Code.Unauthenticated });
  await expect(listWith(player)).rejects.toMatchObject({ code: Code.PermissionDenied });
  const auditor = served.server(token("auditor"));
  expect((await auditor.call(AuditService.method.listDesyncs, {})).desyncs).toEqual([]);
  await expect(auditor.call(WorldService.method.stepWorld, { worldId: "arena" })).rejects.toThrow(
    /needs backend/,
  );
  const headers = { authorization: `Bearer ${auditor.token}` };
  expect(await exchange(`ws://${served.http}${list}`, [nothing], { headers })).toBe("1000");

  const joinWith = (held: string) => Client.join(served.server(held), { worldId: "arena" });
  await expect(joinWith("")).rejects.toMatchObject({ code: Code.Unauthenticated });
  const client = await joinWith(player);
  expect(client.joined.seatId).toBe(1);
  client.leave();
});

test("max_connections bounds the sockets", async () => {
  const served = await serveArena(["--max-connections", "1"]);
  const client = await Client.join(served.server(), { worldId: "arena" });
  expect(await exchange(`ws://${served.http}${list}`, [nothing])).toMatch(
    /^4008 .*max_connections/,
  );
  client.leave();
  await expect.poll(() => exchange(`ws://${served.http}${list}`, [nothing])).toBe("1000");
});

test("with client certificates, calls need TLS and one of those, and probes need neither", async () => {
  const [own, visitor] = [secured(), secured()];
  const { http } = await Served.start([
    ...own.flags,
    "--tls-client-authorities",
    visitor.certificate,
  ]);
  const ca = readFileSync(own.certificate);
  const shown = { ca, cert: readFileSync(visitor.certificate), key: readFileSync(visitor.key) };
  expect(await exchange(`wss://${http}${list}`, [nothing], shown)).toBe("1000");
  expect(await exchange(`wss://${http}${list}`, [nothing], { ca })).not.toMatch(/^(1000|40)/);
  expect(await exchange(`ws://${http}${list}`, [nothing])).toMatch(/403/);
  expect((await fetchFrom(http, "/healthz")).status).toBe(200);
});

test("off loopback it takes calls only with TLS and keys", async () => {
  const start = async (flags: string[]) =>
    (await Served.start(flags, "isostep", ["127.0.0.1:0", "0.0.0.0:0"])).http.replace(
      "0.0.0.0",
      "127.0.0.1",
    );
  const [tls, { flags, token }] = [secured(), keyed()];
  const unguarded = await start(flags);
  expect((await fetchFrom(unguarded, "/")).body.toString()).toMatch(/only probes and metrics/);
  expect((await fetchFrom(unguarded, "/metrics", { Host: "pod.test" })).status).toBe(200);

  const guarded = await start([...flags, ...tls.flags]);
  const headers = { authorization: `Bearer ${token("auditor")}` };
  const options = { ca: readFileSync(tls.certificate), headers };
  expect(await exchange(`ws://${guarded}${list}`, [nothing], options)).toMatch(/403/);
  expect(await exchange(`wss://${guarded}${list}`, [nothing], options)).toBe("1000");
});

test("the metrics can have a port of their own", async () => {
  const { http, program } = await Served.start(["--metrics", "127.0.0.1:0"]);
  const metrics = await program.says(/^metrics on (\S+)\n/m);
  expect((await fetchFrom(http, "/metrics")).status).toBe(404);
  expect((await fetchFrom(metrics, "/metrics")).body.toString()).toContain("isostep_build_info");
  expect((await fetchFrom(metrics, "/")).status).toBe(404);
  expect((await fetchFrom(metrics, "/metrics", { Host: "other.test" })).status).toBe(403);
});
