// The hosted page: offline, updated, installed and embedded. Run scripts/test-web.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { startSite } from "./playwright.js";
import { RED_BALL, link } from "./support.js";

async function visit(t, options) {
  const site = await startSite();
  const game = await site.visitor(t, { serviceWorkers: "allow", ...options });
  t.after(site.stop);
  return { game, server: site.server };
}

const isKept = (game) => game.page.waitForFunction(() => navigator.serviceWorker.controller);

test("after one visit it works offline, where it can still save a page", async (t) => {
  const { game, server } = await visit(t);
  await game.open();
  await isKept(game);
  const devtools = await game.page.context().newCDPSession(game.page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
  await devtools.send("Network.clearBrowserCache");
  server.isDown = true;
  await game.open(`&lang=fr${link(RED_BALL)}`);
  await game.next("load", ({ bodies }) => bodies === 1);
  await game.press("menu-file");
  const { bytes } = await game.download(() => game.press("command-save-page"));
  assert.ok(bytes.length > readFileSync(`${process.env.SITE}/rebond.html`).length);
});

test("a new version comes whole or not at all, and loses no work", async (t) => {
  const { game, server } = await visit(t);
  await game.open(link(RED_BALL));
  await isKept(game);
  await game.click(game.place(0, 0));
  const pack = readdirSync(process.env.SITE).find((name) => name.endsWith(".pack"));
  const update = (hasPack) => {
    server.edit = (name, bytes) => {
      if (name.endsWith(".pack")) return hasPack && name === "new.pack" && readFileSync(`${process.env.SITE}/${pack}`);
      return /\.(html|js)$/.test(name) ? bytes.toString().replace(pack, "new.pack").replace('version\\":\\"', "$&new") : bytes;
    };
    return game.page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      while (!["activated", "redundant"].includes(installing.state)) await new Promise((it) => (installing.onstatechange = it));
      return installing.state;
    });
  };
  assert.deepEqual([await update(false), await update(true)], ["redundant", "activated"]);
  await game.click(game.place(1, 0));
  server.isDown = true;
  game.page.on("dialog", (dialog) => dialog.accept());
  await game.reload();
  assert.equal(await game.page.locator("#pack").getAttribute("data-address"), "new.pack");
  await game.press("answer-recover");
  await game.next("load", ({ bodies }) => bodies === 3);
  assert.equal((await game.page.evaluate(() => caches.keys())).length, 1);
});

test("an embedded scene has K and play, and leaves its host the scroll, the focus and the storage", async (t) => {
  const { game, server } = await visit(t);
  const frame = `<iframe src="./?log&embed${link(RED_BALL)}" width="800" height="450" style="border: 0; display: block"></iframe>`;
  server.edit = (name, bytes) => (name === "course.html" ? `<link rel="icon" href="data:,"><body style="margin: 0; height: 3000px">${frame}<input>` : bytes);
  await game.page.goto(`${server.address}course.html`);
  await game.page.frameLocator("iframe").locator("#cover").waitFor({ state: "hidden" });
  const focused = () => game.page.evaluate(() => document.activeElement.localName);
  assert.equal(await focused(), "body");
  assert.ok(game.has("layout-reverse-angle") && !game.has("layout-menu-file"));
  await game.click(game.spot("restitution", 0.2));
  await game.next("settings", ({ restitution }) => restitution < 0.5);
  await game.click(game.place(0, 0));
  await game.next("spawn");
  await game.keys("Escape", "Tab");
  assert.equal(await focused(), "input");
  await game.page.mouse.wheel(0, 200);
  await game.page.waitForFunction(() => scrollY > 0);
  assert.equal(await game.page.evaluate(() => localStorage.length), 0);
});

test("the system's wish for reduced motion is followed", async (t) => {
  const { game } = await visit(t, { reducedMotion: "reduce" });
  const isSetTo = (value) => game.page.waitForFunction((it) => localStorage["rebond/settings.toml"]?.includes(`\nreduces_motion = ${it}`), value);
  await game.open();
  await isSetTo(true);
  await game.page.emulateMedia({ reducedMotion: "no-preference" });
  await isSetTo(false);
});

test("it does what iOS and Safari need, as far as Chromium can show", async (t) => {
  const { game } = await visit(t, { hasTouch: true, viewport: { width: 390, height: 780 } });
  await game.page.addInitScript(() => {
    navigator.audioSession = { type: "auto" };
    navigator.storage.persist = async () => (window.isPersistent = true);
  });
  await game.open("#open=level-bank-1");
  const sizes = await game.page.locator("input, textarea").evaluateAll((all) => all.map((it) => parseFloat(getComputedStyle(it).fontSize)));
  assert.ok(sizes.length > 1 && Math.min(...sizes) >= 16, String(sizes));
  assert.deepEqual(await game.page.evaluate(() => [navigator.audioSession.type, window.isPersistent]), ["playback", undefined]);
  await game.touch([game.place(-1.09, 0.38)]);
  await game.page.waitForFunction(() => window.isPersistent);
  const [chooser] = await Promise.all([game.page.waitForEvent("filechooser"), game.page.keyboard.press("Control+o")]);
  assert.ok(await chooser.element().evaluate((input) => input.isConnected));
});
