// Plays the game in the browsers as Debian ships them, by way of WebDriver. Playwright needs builds of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { LoggedGame, PATIENCE } from "./game.js";

const KEYS = { Tab: "\ue004", Enter: "\ue006", Control: "\ue009", Escape: "\ue00c", Space: " " };

/** Each browser's driver, and its capabilities with cookies allowed or blocked. */
export const BROWSERS = {
  Chromium: {
    driver: "chromedriver",
    options: (blocksCookies) => ({
      "goog:chromeOptions": {
        binary: process.env.CHROMIUM,
        args: [
          ...["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"],
          ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
        ],
        prefs: { "profile.default_content_setting_values.cookies": blocksCookies ? 2 : 1 },
      },
    }),
  },
  Firefox: {
    driver: "geckodriver",
    options: (blocksCookies) => ({
      "moz:firefoxOptions": {
        binary: process.env.FIREFOX,
        prefs: { "webgl.force-enabled": true, "network.cookie.cookieBehavior": blocksCookies ? 2 : 5 },
      },
    }),
  },
  WebKit: { driver: "WebKitWebDriver", options: () => ({}) },
};

/** WebDriver shows neither a page's console nor its downloads, so this runs first in the page and keeps both. */
function spy() {
  const kept = (window.kept = { lines: [], errors: [], blobs: new Map(), downloads: [] });
  console.log = (...words) => kept.lines.push(words.join(" "));
  console.error = (...words) => kept.errors.push(words.join(" "));
  addEventListener("error", ({ message }) => kept.errors.push(message));
  const { createObjectURL } = URL;
  URL.createObjectURL = (blob) => {
    const address = createObjectURL(blob);
    kept.blobs.set(address, blob);
    return address;
  };
  HTMLAnchorElement.prototype.click = function () {
    kept.downloads.push({ name: this.download, blob: kept.blobs.get(this.href) });
  };
}

export const withSpy = (page) => page.toString().replace("<head>", `<head><script>(${spy})()</script>`);

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A new user, whose browser closes when the test ends. */
export async function visitor(test, browser, { blocksCookies = false } = {}) {
  const port = await freePort();
  const driver = spawn(BROWSERS[browser].driver, [`--port=${port}`], { stdio: "ignore" });
  await once(driver, "spawn");
  const headers = { "Content-Type": "application/json" };
  const send = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, headers, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  let session;
  test.after(async () => {
    if (session) await send("DELETE", session).catch(() => {});
    driver.kill();
  });
  while (driver.exitCode === null && !(await send("GET", "/status").catch(() => false))) await sleep(50);
  const alwaysMatch = { ...BROWSERS[browser].options(blocksCookies), timeouts: { script: PATIENCE } };
  session = `/session/${(await send("POST", "/session", { capabilities: { alwaysMatch } })).sessionId}`;
  const game = new Game((method, path, body) => send(method, session + path, body));
  await game.send("POST", "/window/rect", { width: 1000, height: 880 });
  return game;
}

class Game extends LoggedGame {
  constructor(send) {
    super();
    this.send = send;
  }

  evaluate(script, ...args) {
    return this.send("POST", "/execute/sync", { script: `return (${script})(...arguments)`, args });
  }

  async until(script) {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(100)) {
      const value = await this.evaluate(script);
      if (value) return value;
    }
    throw new Error(`never ${script}, on a page that says: ${await this.evaluate(() => document.body.innerText)}`);
  }

  async poll() {
    const [lines, errors] = await this.evaluate(() => [kept.lines.splice(0), kept.errors.splice(0)]);
    lines.forEach((line) => this.record(line));
    this.errors.push(...errors);
  }

  async open(url) {
    this.events.length = this.read = 0;
    await this.send("POST", "/url", { url });
    await this.until(() => document.getElementById("cover").hidden);
    await this.frames();
  }

  /** Opens a tab and turns to it. Gives a function that closes the tab before it. */
  async newTab() {
    const first = await this.send("GET", "/window");
    const { handle } = await this.send("POST", "/window/new", { type: "window" });
    await this.send("POST", "/window", { handle });
    return async () => {
      await this.send("POST", "/window", { handle: first });
      await this.send("DELETE", "/window");
      await this.send("POST", "/window", { handle });
    };
  }

  async frames() {
    await this.evaluate(async () => {
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    });
    await this.poll();
  }

  async act(source) {
    await this.send("POST", "/actions", { actions: [source] });
    await this.frames();
  }

  async click([x, y]) {
    const actions = [{ type: "pointerMove", x, y }, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }];
    await this.act({ type: "pointer", id: "mouse", actions });
  }

  /** Each is a chord, such as "Control+s". */
  async keys(...chords) {
    for (const chord of chords) {
      const values = chord.split("+").map((key) => KEYS[key] ?? key);
      const actions = [...values.map((value) => ({ type: "keyDown", value })), ...values.reverse().map((value) => ({ type: "keyUp", value }))];
      await this.act({ type: "key", id: "keyboard", actions });
    }
  }

  /** Sends a command to one of the page's own elements. */
  async onElement(id, command, body = {}) {
    const element = await this.send("POST", "/element", { using: "css selector", value: `#${id}` });
    await this.send("POST", `/element/${Object.values(element)[0]}/${command}`, body);
  }

  /** The name and bytes of the next download. */
  async download() {
    await this.until(() => kept.downloads.length);
    const [name, address] = await this.evaluate(async () => {
      const [{ name, blob }, reader] = [kept.downloads.shift(), new FileReader()];
      await new Promise((resolve) => Object.assign(reader, { onload: resolve }).readAsDataURL(blob));
      return [name, reader.result];
    });
    return { name, bytes: Buffer.from(address.split(";base64,")[1], "base64") };
  }

  async screenshot() {
    return Buffer.from(await this.send("GET", "/screenshot"), "base64");
  }
}
