// Headless Chromium, with a page for each test.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium, type Locator, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";

function findChromium() {
  const found =
    process.env.ISOSTEP_CHROMIUM ??
    (process.env.PATH ?? "")
      .split(delimiter)
      .flatMap((folder) =>
        ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
      )
      .find((path) => existsSync(path));
  if (!found) {
    throw new Error("Put chromium on PATH, or its path in ISOSTEP_CHROMIUM");
  }
  return found;
}

/** The test fails if the page throws, breaks its content policy or asks another host for anything. */
export async function openPage() {
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--enable-unsafe-swiftshader", "--disable-quic"],
  });
  const page = await browser.newPage({ viewport: { width: 920, height: 560 } });
  page.setDefaultTimeout(90_000);
  // They are most of the work of drawing without a graphics card.
  await page.addInitScript(() => localStorage.setItem("isostep.shadows", "false"));
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    faults.push(
      ...(/Content Security Policy|THREE\./.test(message.text()) ? [message.text()] : []),
    );
  });
  page.on("request", (request) => {
    faults.push(
      ...(/^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(request.url()) ? [] : [request.url()]),
    );
  });
  onTestFinished(async () => {
    await browser.close();
    expect(faults).toEqual([]);
  });
  return page;
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

/** The value in a row of a card. */
export function fact(page: Page, card: string, name: string) {
  const rows = page.getByRole("region", { name: card, exact: true }).locator("dl > div");
  return rows.filter({ has: page.locator(`dt:text-is("${name}")`) }).locator("dd");
}

export const textOf = (place: Locator) => expect.poll(() => place.innerText());

/** The first number in its text. */
export async function numberIn(place: Locator) {
  return parseFloat((await place.innerText()).replaceAll(",", ""));
}

export async function takeSeat(page: Page, name: string) {
  await page.getByLabel("Your name").fill(name);
  await button(page, "Take a seat").click();
  await page.getByLabel("Added lag").waitFor();
}
