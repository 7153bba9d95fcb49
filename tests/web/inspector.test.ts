// Playing a match in Chromium.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { fromBinary } from "@bufbuild/protobuf";
import { AuditService, toHex, WorldService } from "isostep";
import { PlayRequestSchema } from "isostep/v1/play_service";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";

import { button, fact, numberIn, openPage, takeSeat, textOf } from "./browser";
import { Program, scratch, serveArena, type Served } from "./programs";

const replica = "This browser's replica";

async function openArena(served: Served, before?: (page: Page) => unknown) {
  const page = await openPage();
  await before?.(page);
  await page.goto(served.url);
  await page.getByRole("link", { name: "arena" }).click();
  await fact(page, replica, "Agreed").waitFor();
  return page;
}

async function positionOf(served: Served, id: number) {
  const request = { worldId: "arena", bodies: { ids: [id] } };
  const { bodies } = await served.server().call(WorldService.method.readWorld, request);
  return bodies?.positions ?? [];
}

async function desyncsOf(served: Served) {
  return (await served.server().call(AuditService.method.listDesyncs, {})).desyncs;
}

async function expectToPlayOn(page: Page) {
  const agreed = () => numberIn(fact(page, replica, "Agreed"));
  await expect.poll(agreed).toBeGreaterThan((await agreed()) + 60);
}

test("driven by the keyboard beside a native client, it agrees on 600 hashes", async () => {
  const served = await serveArena();
  // What the browser computed, as it tells the server on the socket of its seat.
  let reported = new Map<bigint, string>();
  const page = await openArena(served, (opened) =>
    opened.on("websocket", (socket) => {
      const own = socket.url().endsWith("/Play") ? (reported = new Map()) : undefined;
      socket.on("framesent", ({ payload }) => {
        const reports = own ? fromBinary(PlayRequestSchema, payload as Buffer).hashReports : [];
        reports.forEach(({ tick, hash }) => own?.set(tick, toHex(hash)));
      });
    }),
  );
  await takeSeat(page, "ada");
  const [, , startZ = 0] = await positionOf(served, 2);
  await page.keyboard.down("w");
  await expect.poll(async () => (await positionOf(served, 2))[2]).toBeLessThan(startZ - 1);
  await page.keyboard.up("w");

  const bot = new Program("bot", [served.grpc, "arena", "100000"]);
  const firstTick = BigInt(await bot.says(/joined (\d+) seat 2/));
  await page.keyboard.down("d");
  await page.getByLabel("Added lag").fill("150");
  await expect.poll(() => numberIn(fact(page, "Play", "Round trip"))).toBeGreaterThan(140);
  await expect.poll(() => reported.has(firstTick + 620n)).toBe(true);
  expect(await numberIn(fact(page, "Play", "Rollbacks"))).toBeGreaterThan(0);

  const request = { worldId: "arena", firstTick, lastTick: firstTick + 599n };
  const { hashes } = await served.server().call(AuditService.method.listHashes, request);
  expect(hashes).toHaveLength(600);
  expect(hashes.map(({ tick }) => reported.get(tick))).toEqual(hashes.map(({ hash }) => hash));
  const natives = [...bot.out.matchAll(/^tick (\d+) (\w+)$/gm)].slice(0, 5);
  expect(natives).toHaveLength(5);
  natives.forEach(([, tick = "", hash]) => expect(reported.get(BigInt(tick))).toBe(hash));
  expect(await desyncsOf(served)).toEqual([]);
  await textOf(page.getByRole("figure", { name: "Round trip" })).toMatch(/ada\s+\d{3}/);
});

test("a gamepad drives too", async () => {
  const served = await serveArena();
  const page = await openArena(served, (opened) =>
    opened.addInitScript(() => {
      const pad = { connected: true, axes: [0, -1], buttons: [] };
      navigator.getGamepads = () => [null, pad as unknown as Gamepad];
    }),
  );
  await takeSeat(page, "");
  await expect.poll(async () => (await positionOf(served, 2))[2]).toBeLessThan(1);
});

test("a corrupted world's report has the body, the field and the evidence", async () => {
  const served = await serveArena();
  const page = await openArena(served);
  const name = "<img src=x onerror=f()>&amp;";
  await takeSeat(page, name);
  await textOf(fact(page, "Body", "Name")).toBe("red");
  await page.getByLabel("Body id").fill("6");
  await button(page, "Corrupt my world").click();
  // Else Space would press it again.
  expect(await page.locator("button:focus").count()).toBe(0);
  await page.getByRole("link", { name: "Open the report" }).click();

  const cells = page.getByRole("table", { name: "Differences" }).getByRole("cell");
  await textOf(cells.nth(0)).toBe('body 6 "upper crate"');
  await textOf(cells.nth(1)).toBe("position.y");
  // It rests at 1.5 m less a little, and the highest bit of the fraction is worth a half.
  expect(await numberIn(cells.nth(2))).toBeCloseTo(1.5, 1);
  expect(Math.abs((await numberIn(cells.nth(3))) - (await numberIn(cells.nth(2))))).toBe(0.5);
  await page.getByText("Changed between ticks").waitFor();
  await page.getByText("Culprit: #6 upper crate").waitFor();
  await textOf(fact(page, "Cause", "Who")).toBe(`${name} (seat 1)`);
  expect(await page.locator("main img").count()).toBe(0);

  const evidence = scratch("evidence.db");
  const saving = page.waitForEvent("download");
  await button(page, "Download evidence").click();
  await (await saving).saveAs(evidence);
  const [desync] = await desyncsOf(served);
  await page.getByRole("link", { name: "Timeline" }).click();
  await expect.poll(() => numberIn(page.getByLabel("Tick shown"))).toBe(Number(desync?.tick));

  await page.goto(await new Program("isostep", ["view", evidence]).says(/Open (\S+)\n/));
  await page.getByText("Culprit: #6 upper crate").waitFor();
});

test("it loses the server, and is back in its seat when that returns", async () => {
  const served = await serveArena(["--data", scratch()]);
  const page = await openArena(served);
  await takeSeat(page, "ada");
  await expectToPlayOn(page);
  await served.program.stop("SIGKILL");
  await page.getByText("Disconnected").waitFor();
  await page.getByText("Reconnecting.").waitFor();

  const again = await served.again();
  await page.getByText("Connected", { exact: true }).waitFor();
  await page.getByText("Reconnecting.").waitFor({ state: "detached" });
  await expectToPlayOn(page);
  await page.keyboard.down("w");
  await expect.poll(async () => (await positionOf(again, 2))[2]).toBeLessThan(1);
  await button(page, "Leave seat 1").waitFor();
  expect(await desyncsOf(again)).toEqual([]);
});

test("a tab that was frozen catches up", async () => {
  const served = await serveArena();
  const page = await openArena(served);
  await takeSeat(page, "ada");
  const serverTick = async () => {
    const { world } = await served
      .server()
      .call(WorldService.method.getWorld, { worldId: "arena" });
    return Number(world?.tick);
  };
  const tools = await page.context().newCDPSession(page);
  await tools.send("Debugger.enable");
  await tools.send("Debugger.pause");
  const awayUntil = (await serverTick()) + 480;
  await expect.poll(serverTick).toBeGreaterThan(awayUntil);
  await tools.send("Debugger.disable");

  const ownTick = async () =>
    Number((await fact(page, replica, "Agreed").innerText()).replace(/.*up to |,/g, ""));
  await expect.poll(async () => (await serverTick()) - (await ownTick())).toBeLessThan(30);
  await button(page, "Leave seat 1").waitFor();
  expect(await desyncsOf(served)).toEqual([]);
});

test("a page of another origin can neither call it nor load from it", async () => {
  const served = await serveArena();
  const other = createServer((_, response) => response.end("other")).listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await new Promise((done) => other.on("listening", done));
  const page = await openPage();
  const tryToReach = () =>
    page.evaluate(async (http) => {
      const socket = new WebSocket(`ws://${http}/isostep.v1.WorldService/ListWorlds`);
      const opens = new Promise(
        (done) => (socket.onopen = socket.onerror = ({ type }) => done(type)),
      );
      const loads = fetch(`http://${http}/metrics`, { mode: "no-cors" });
      return Promise.all([
        opens,
        loads.then(
          () => "loaded",
          () => "refused",
        ),
      ]);
    }, served.http);
  await page.goto(`http://127.0.0.1:${(other.address() as AddressInfo).port}/`);
  expect(await tryToReach()).toEqual(["error", "refused"]);
  await page.goto(served.url);
  expect(await tryToReach()).toEqual(["open", "loaded"]);
});
