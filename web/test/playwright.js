// Plays the game in headless Chromium, by way of Playwright.

import { readFile } from "node:fs/promises";
import { chromium } from "playwright-core";
import { LoggedGame, PATIENCE } from "./game.js";
import { serveSite } from "./support.js";

export async function startSite() {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  const server = await serveSite();
  const { address } = server;
  return {
    address,
    server,
    /** A new user, whose browser closes when the test ends. */
    async visitor(test, options = {}) {
      const context = await browser.newContext({
        viewport: { width: 1000, height: 640 },
        permissions: ["clipboard-read", "clipboard-write"],
        serviceWorkers: "block",
        ...options,
      });
      context.setDefaultTimeout(PATIENCE);
      test.after(() => context.close());
      return new Game(await context.newPage(), address);
    },
    stop: () => browser.close().then(() => server.stop()),
  };
}

class Game extends LoggedGame {
  constructor(page, address) {
    super();
    Object.assign(this, { page, address });
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => {
      if (message.type() === "error") this.errors.push(message.text());
      this.record(message.text());
    });
  }

  /** `rest` is the rest of the query, and the fragment. */
  async open(rest = "") {
    await this.page.goto(`${this.address}?log${rest}`);
    await this.started();
  }

  async reload() {
    await this.page.reload();
    this.events.length = this.errors.length = this.read = 0;
    await this.started();
  }

  /** The same user's next tab. */
  async newTab() {
    return new Game(await this.page.context().newPage(), this.address);
  }

  async started() {
    await this.page.locator("#cover").waitFor({ state: "hidden" });
    await this.frames();
  }

  frames() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
  }

  async click(pixel) {
    await this.page.mouse.click(...pixel);
    await this.frames();
  }

  async keys(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.frames();
    }
  }

  /** Each step says where the fingers are, and then all lift. */
  async touch(...steps) {
    for (const [step, fingers] of [...steps, []].entries()) {
      await this.fingers(step === 0 ? "touchStart" : fingers.length ? "touchMove" : "touchEnd", fingers);
    }
    await this.frames();
  }

  async fingers(type, fingers = []) {
    this.devtools ??= await this.page.context().newCDPSession(this.page);
    await this.devtools.send("Input.dispatchTouchEvent", { type, touchPoints: fingers.map(([x, y], id) => ({ x, y, id })) });
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  clipboard() {
    return this.page.evaluate(() => (window.trueClipboard ?? navigator.clipboard).readText());
  }

  /** What the user sees at a pixel, as red, green and blue. */
  async color([x, y]) {
    const picture = await this.page.screenshot({ clip: { x, y, width: 1, height: 1 } });
    return this.page.evaluate(async (bytes) => {
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
    }, [...picture]);
  }

  /** Saves a scene that has no file yet, under this name or else the one that is offered. */
  async saveAs(name = "") {
    await this.keys("Control+s");
    await this.next("question");
    await this.frames();
    return this.download(() => this.keys(...name, "Enter"));
  }

  /** Does `action`, and gives the name and bytes of what it downloads. */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }
}
