// Serves the built site on loopback, and plays it in headless Chromium by way of the game's log.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png" };
/** Only a failing test waits this long, in milliseconds. */
const PATIENCE = 90_000;

export async function startSite() {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://127.0.0.1").pathname;
    const name = path.endsWith("/") ? "index.html" : basename(path);
    const body = await readFile(join(process.env.SITE, name)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
  });
  const address = `http://127.0.0.1:${server.address().port}/a-folder/`;
  return {
    address,
    /** A new user, whose browser closes when the test ends. */
    async visitor(test, options = {}) {
      const context = await browser.newContext({
        viewport: { width: 1000, height: 640 },
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      context.setDefaultTimeout(PATIENCE);
      test.after(() => context.close());
      return new Game(await context.newPage(), address);
    },
    stop: () => browser.close().then(() => server.close()),
  };
}

class Game {
  events = [];
  errors = [];
  /** How many of the events have been waited past. */
  read = 0;

  constructor(page, address) {
    Object.assign(this, { page, address });
    page.on("pageerror", (error) => this.errors.push(String(error)));
    page.on("console", (message) => {
      if (message.type() === "error") this.errors.push(message.text());
      const line = message.text().match(/\.rs:\d+%c\s*(\S+)(.*)/s);
      const fields = [...(line?.[2] ?? "").matchAll(/(\w+) = ([^;]+);/g)].map(([, key, value]) => [key, Number(value)]);
      if (line) this.events.push({ name: line[1], ...Object.fromEntries(fields) });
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

  /** Reads the log up to the next event of this name that `accepts` takes. */
  async next(name, accepts = () => true) {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline && !this.errors.length; await sleep(20)) {
      while (this.read < this.events.length) {
        const event = this.events[this.read++];
        if (event.name === name && accepts(event)) return event;
      }
    }
    throw new Error(`no ${name} after ${JSON.stringify(this.events.slice(-5))} ${this.errors}`);
  }

  has(name) {
    return this.events.some((event) => event.name === name);
  }

  /** The pixel at these shares of a part's width and height. */
  spot(part, across = 0.5, down = 0.5) {
    const { left, top, right, bottom } = this.events.findLast(({ name }) => name === `layout-${part}`);
    return [left + (right - left) * across, top + (bottom - top) * down].map(Math.round);
  }

  /** The pixel that shows this place in a 6 by 4 metre arena. */
  place(x, y) {
    return this.spot("arena", 0.5 + x / 6, 0.5 - y / 4);
  }

  arenaWidth() {
    return this.place(3, 0)[0] - this.place(-3, 0)[0];
  }

  async click(pixel) {
    await this.page.mouse.click(...pixel);
    await this.frames();
  }

  async press(part) {
    await this.frames();
    await this.click(this.spot(part));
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
