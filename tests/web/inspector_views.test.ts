// Looking at worlds and recordings in Chromium.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";

import { button, fact, numberIn, openPage, takeSeat, textOf } from "./browser";
import { arena, isostep, nativeHashes, Program, scratch, Served } from "./programs";

async function open(...words: string[]) {
  const program = new Program("isostep", words);
  const page = await openPage();
  await page.addInitScript(countDrawCalls);
  await page.goto(await program.says(/Open (\S+)\n/));
  return { page, program };
}

/** Leaves in the page's `data-draws` the most that WebGL was asked for in one picture. */
function countDrawCalls() {
  let [calls, most] = [0, 0];
  const wrap = (owner: object) => {
    const functions = owner as Record<string, (...words: unknown[]) => unknown>;
    for (const name of Object.keys(owner).filter((key) =>
      /^(multiD|d)raw(Arr|El|Range)/.test(key),
    )) {
      const original = functions[name];
      functions[name] = function (this: unknown, ...words) {
        most = Math.max(most, ++calls);
        document.body.dataset.draws = String(most);
        queueMicrotask(() => (calls = 0));
        return original?.apply(this, words);
      };
    }
  };
  wrap(WebGL2RenderingContext.prototype);
  const multiDraw = new OffscreenCanvas(1, 1)
    .getContext("webgl2")
    ?.getExtension("WEBGL_multi_draw");
  wrap(Object.getPrototypeOf(multiDraw ?? {}) as object);
}

const tickShown = (page: Page) => expect.poll(() => numberIn(page.getByLabel("Tick shown")));

test("a recording can be scrubbed, stepped and played", async () => {
  const [scene, file] = ["examples/scenes/playground.json", scratch("run.db")];
  const hashes = nativeHashes(scene, 900, "--record", file);
  const { page, program } = await open("view", file);
  const expectAt = async (tick: number) => {
    await tickShown(page).toBe(tick);
    await textOf(fact(page, "Recording", "Browser")).toBe(hashes[tick]);
  };
  await expectAt(0);
  const slider = page.getByRole("slider", { name: "Tick" });
  for (const tick of [700, 31, 900, 256]) {
    await slider.fill(String(tick));
    await expectAt(tick);
  }
  await slider.press("ArrowLeft");
  await expectAt(255);
  await button(page, "Forward one tick").click();
  await expectAt(256);
  await slider.fill("740");
  await button(page, "Play").click();
  await expectAt(900);
  expect(await program.stop()).toBe(0);
});

test("a scene opens paused, and can be picked, stepped, run and scrubbed", async () => {
  const ball =
    '{"name": "<b>ball</b>", "position": {"y": 50}, "shapes": [{"sphere": {"radius": 1}}]}';
  const { page } = await open("view", scratch("scene.json", `{"bodies": [${ball}]}`));
  await page.getByText("1 shape ·").waitFor();
  await page.getByRole("application").click();
  await textOf(fact(page, "Body", "Name")).toBe("<b>ball</b>");
  const height = () => numberIn(fact(page, "Body", "Position").locator("span span").nth(1));

  await button(page, "Step the world").click();
  await tickShown(page).toBe(1);
  await button(page, "Resume the world").click();
  await tickShown(page).toBeGreaterThan(70);
  await button(page, "Pause the world").click();
  await button(page, "Resume the world").waitFor();
  await page.getByRole("slider", { name: "Tick" }).fill("60");
  await expect.poll(height).toBeCloseTo(50 - 9.81 / 2, 1);
  await button(page, "Live").click();
  await expect.poll(height).toBeLessThan(44);
  await textOf(page.getByRole("figure", { name: "Step time" })).toContain("Solver");
});

test("10,000 bodies of every kind take a few draw calls", async () => {
  const shapeOf = (i: number) =>
    [
      { box: { half_extents: [0.4, 0.3, 0.2] } },
      { sphere: { radius: 0.3 + i / 1e5 } },
      { capsule: { radius: 0.2, half_height: 0.1 + i / 1e5 } },
      { cone: { radius: 0.3 + i / 1e5, half_height: 0.3, sides: 5 } },
    ][i % 4];
  const bodies = Array.from({ length: 10_000 }, (_, i) => ({
    type: i % 5 === 0 ? "static" : "dynamic",
    position: [i % 100, 0.3, Math.floor(i / 100)],
    shapes: [{ ...shapeOf(i), sensor: i % 15 === 0 }],
  }));
  const { page } = await open("view", scratch("crowd.json", JSON.stringify({ bodies })));
  await page.getByText("10,000 shapes ·").waitFor();
  const draws = async () => Number(await page.locator("body").getAttribute("data-draws"));
  const withoutShadows = await draws();
  await button(page, "Shadows").click();
  await expect.poll(draws).toBeGreaterThan(withoutShadows);
  expect(await draws()).toBeLessThan(36);
});

test("demo --play has bots, and a seat for the browser", async () => {
  const { page, program } = await open("demo", "--play");
  await takeSeat(page, "dana");
  await textOf(fact(page, "World", "Clients")).toMatch(/^4 of 6 seats/);
  await textOf(fact(page, "Body", "Name")).toBe("car 1");
  expect(await program.stop()).toBe(0);
  await page.getByText("Disconnected").waitFor();
});

test("it asks for a token, and says what is empty or missing", async () => {
  const key = scratch("token.keys", "k".repeat(40));
  const token = isostep("token", "--key", key, "--role", "backend");
  const served = await Served.start(["--token-keys", key]);
  const page = await openPage();
  await page.goto(served.url);
  await page.getByLabel("Token", { exact: true }).fill("not.a.token");
  await page.keyboard.press("Enter");
  await textOf(page.getByRole("alert")).toMatch(/^token: /);
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.keyboard.press("Enter");
  await page.getByText("No worlds yet").waitFor();
  await page.getByRole("link", { name: "Desyncs" }).click();
  await page.getByText("No desyncs").waitFor();

  await page.goto(`${served.url}/#/worlds/arena`);
  await page.getByText("There is no such world").waitFor();
  served.create("arena", arena, "--token-file", scratch("token", token));
  await page.getByText("12 shapes ·").waitFor();
  await page.getByText("There is no such world").waitFor({ state: "detached" });
  // The pen's wall is in the way.
  await page.getByRole("button", { name: "Cutaway", pressed: true }).waitFor();

  await page.getByRole("button", { name: "Access token" }).click();
  await page.keyboard.press("Escape");
  await page.getByLabel("Token", { exact: true }).waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Access token" }).click();
  const auditors = isostep("token", "--key", key, "--role", "auditor");
  await page.getByLabel("Token", { exact: true }).fill(auditors);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Take a seat" }).click();
  await page.getByText("The role auditor can only watch.").waitFor();
  await page.getByText("12 shapes ·").waitFor();
  expect(await page.getByText("needs WebGL").count()).toBe(0);
});
