// The browser build, as a user meets it in Chromium. Run scripts/test-web.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { startSite } from "./playwright.js";
import { RED_BALL, countReds, duration, isRed, link, native, near, temporaryFile } from "./support.js";

let site;
before(async () => (site = await startSite()));
after(() => site.stop());

test("it draws, a click spawns, and a copied link restores the scene", async (t) => {
  const game = await site.visitor(t);
  await game.open(link(RED_BALL));
  assert.ok(isRed(await game.color(game.place(-2, 1))));
  await game.page.keyboard.press("Space");
  const empty = await game.color(game.place(1.2, -1.2));
  await game.click(game.place(1.2, -1.2));
  near((await game.next("spawn")).x, 1.2);
  await game.press("command-copy-link");
  assert.notDeepEqual(await game.color(game.place(1.2, -1.2)), empty);
  const copied = await game.clipboard();
  assert.ok(copied.startsWith(`${site.address}#scene=1.`), copied);
  const saved = await game.saveAs();
  await game.page.close();

  const friend = await site.visitor(t);
  await friend.open(new URL(copied).hash);
  await friend.next("load", ({ bodies }) => bodies === 2);
  assert.ok(isRed(await friend.color(friend.place(-2, 1))));
  assert.equal(saved.bytes.toString().match(/\[\[ball\]\]/g).length, 2);
  assert.deepEqual([...game.errors, ...friend.errors], []);
});

test("a damaged or oversized link gets a message, and the scene stays", async (t) => {
  const game = await site.visitor(t);
  await game.open(link(RED_BALL));
  for (const bad of [link(RED_BALL).slice(0, -9), link(" ".repeat(3e6)), `#scene=1.${"A".repeat(1e5)}`, "#%ff", link("x = 1")]) {
    await game.page.evaluate((fragment) => (location.hash = fragment), bad);
    assert.equal((await game.next("file-error")).bodies, 1);
  }
});

test("Open uploads, Save downloads, and leaving unsaved work asks first", async (t) => {
  const game = await site.visitor(t);
  await game.open();
  const [chooser] = await Promise.all([game.page.waitForEvent("filechooser"), game.page.keyboard.press("Control+o")]);
  await chooser.setFiles({ name: "мяч.toml", mimeType: "text/plain", buffer: Buffer.from(`\ufeff${RED_BALL}`, "utf16le") });
  await game.next("load", ({ bodies }) => bodies === 1);
  const { name, bytes } = await game.download(() => game.page.keyboard.press("Control+s"));
  assert.equal(name, "мяч.toml");
  assert.match(bytes.toString(), /position = \[-2, 1\]/);

  await game.click(game.place(0, 0));
  const [question] = await Promise.all([game.page.waitForEvent("dialog"), game.page.close({ runBeforeUnload: true })]);
  assert.equal(question.type(), "beforeunload");
  await question.accept();
});

test("a new scene is saved under a name, and never replaces an upload of that name", async (t) => {
  const game = await site.visitor(t);
  await game.open(link(RED_BALL));
  assert.equal((await game.saveAs("red")).name, "red.toml");
  await game.press("menu-file");
  await game.press("command-new");
  await game.click(game.place(0, 0));
  const [chooser] = await Promise.all([game.page.waitForEvent("filechooser"), game.page.keyboard.press("Control+o")]);
  await chooser.setFiles({ name: "my-scene.toml", mimeType: "text/plain", buffer: Buffer.from(RED_BALL.repeat(3)) });
  await game.next("question");
  await game.press("command-save");
  await game.next("layout-file-name");
  const { name, bytes } = await game.download(() => game.keys("Enter"));
  assert.deepEqual([name, bytes.toString().match(/\[\[ball\]\]/g).length], ["my-scene.toml", 1]);
  await game.next("load", ({ bodies }) => bodies === 3);
});

test("unsaved work is offered again after the page has stopped", async (t) => {
  const game = await site.visitor(t);
  await game.open(link(RED_BALL));
  await game.click(game.place(0, 0));
  await game.page.evaluate(() => document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext());
  await game.page.getByText("Rebond has stopped").waitFor();
  await game.reload();
  await game.press("answer-recover");
  await game.next("load", ({ bodies }) => bodies === 2);
});

test("unsaved work outlasts its tab, and is not offered while that is open", async (t) => {
  const first = await site.visitor(t);
  await first.open(link(RED_BALL));
  await first.click(first.place(0, 0));
  const second = await first.newTab();
  await second.open();
  assert.ok(!second.has("layout-answer-recover"));
  await first.page.close();
  await second.reload();
  await second.press("answer-recover");
  await second.next("load", ({ bodies }) => bodies === 2);
});

test("unsaved work that release 1 kept with the tab is offered", async (t) => {
  const game = await site.visitor(t);
  await game.open();
  await game.page.evaluate((text) => (sessionStorage["rebond/tab/unsaved.toml"] = text), RED_BALL.repeat(3));
  await game.reload();
  await game.press("answer-recover");
  await game.next("load", ({ bodies }) => bodies === 3);
});

test("the address holds a link only while that gives the open scene", async (t) => {
  const game = await site.visitor(t);
  await game.open(link(RED_BALL));
  assert.ok(game.page.url().endsWith(link(RED_BALL)));
  await game.click(game.place(0, 0));
  assert.equal(new URL(game.page.url()).hash, "");
  await game.press("command-copy-link");
  assert.match(game.page.url(), /#scene=/);
  await game.click(game.place(1, 0));
  assert.equal(new URL(game.page.url()).hash, "");
});

test("a field takes Ctrl+C, X and V, and Ctrl+S saves what is being typed", async (t) => {
  const game = await site.visitor(t);
  await game.open(link("world.reverse_angle = 3"));
  await game.press("reverse-angle-field");
  await game.keys("Control+c");
  assert.equal(await game.clipboard(), "3");
  await game.keys("2", "Control+a", "Control+x", "4", "5", "Enter");
  await game.press("restitution-field");
  await game.keys("0", ".", "Control+v");
  const { bytes } = await game.saveAs();
  assert.match(bytes.toString(), /restitution = 0.2\nreverse_angle = 45\n/);
});

test("a selection is cut and pasted as text, a part is stored, and one comes from the palette", async (t) => {
  const game = await site.visitor(t);
  await game.open(link("wall = [{ points = [[-1, 0], [1, 0]], hinge = { inertia = 1 } }]"));
  await game.keys("2");
  await game.click(game.place(0.5, 0));
  await game.keys("Control+x");
  await game.next("remove");
  assert.match(await game.clipboard(), /^# Rebond part[^]*hinge = /);
  await game.keys("Control+v");
  await game.next("add-copies");
  await game.press("part-save");
  await game.keys("R", "a", "m", "p", "Enter");
  await game.page.waitForFunction(() => Object.values(localStorage).some((text) => text.includes("Ramp")));

  await game.keys("F4");
  await game.press("part-funnel");
  await game.click(game.place(-1.5, -1));
  await game.next("add-copies");
  assert.deepEqual(game.errors, []);
});

test("a Russian layout leaves the browser its keys", async (t) => {
  const game = await site.visitor(t);
  await game.open();
  const isLeft = (key, code) =>
    game.page.locator("#game").evaluate((canvas, press) => canvas.dispatchEvent(new KeyboardEvent("keydown", press)), {
      key, code, ctrlKey: true, bubbles: true, cancelable: true,
    });
  assert.deepEqual([await isLeft("к", "KeyR"), await isLeft("м", "KeyV"), await isLeft("я", "KeyZ")], [true, true, false]);
});

test("with no Clipboard API, as on plain HTTP, copying and pasting still work", async (t) => {
  const game = await site.visitor(t);
  await game.page.addInitScript(() => {
    window.trueClipboard = navigator.clipboard;
    delete Navigator.prototype.clipboard;
  });
  await game.open(link(RED_BALL));
  await game.press("command-copy-link");
  assert.match(await game.clipboard(), /#scene=/);

  await game.press("menu-file");
  await game.press("command-paste");
  await game.page.locator("#clipboard-text").fill(RED_BALL.repeat(2));
  await game.page.getByRole("button", { name: "OK" }).click();
  await game.next("load", ({ bodies }) => bodies === 2);
});

test("a browser that copies only within a gesture is given one", async (t) => {
  const game = await site.visitor(t);
  await game.page.addInitScript(() => {
    const command = document.execCommand.bind(document);
    document.execCommand = (name) => window.event?.type === "click" && command(name);
    navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"));
  });
  await game.open(link(RED_BALL));
  await game.press("command-copy-link");
  await game.page.getByRole("button", { name: "Copy" }).click();
  await game.page.locator("#clipboard").waitFor({ state: "hidden" });
  assert.match(await game.clipboard(), /#scene=/);
});

test("a language that the user chooses overrules the address", async (t) => {
  const game = await site.visitor(t, { viewport: { width: 1000, height: 1400 } });
  const language = () => game.page.locator("html").getAttribute("lang");
  await game.open("&lang=fr");
  assert.equal(await language(), "fr");
  await game.press("section-preferences");
  await game.frames();
  await game.press("Русский");
  await game.reload();
  assert.equal(await language(), "ru");
});

test("a stored scale does not hide a phone's panel", async (t) => {
  const game = await site.visitor(t, { hasTouch: true, viewport: { width: 390, height: 780 } });
  await game.page.addInitScript(() => (localStorage["rebond/settings.toml"] = "version = 1\nscale = 200\n"));
  await game.open();
  await game.touch([game.spot("restitution", 0.1)]);
  await game.next("settings");
});

test("a cancelled touch ends a pour", async (t) => {
  const game = await site.visitor(t, { hasTouch: true });
  await game.open(link(""));
  await game.fingers("touchStart", [game.place(0, 0)]);
  await game.next("spawn");
  await game.fingers("touchCancel");
  await game.frames();
  const poured = game.events.filter(({ name }) => name === "spawn").length;
  for (let wait = 0; wait < 5; wait++) await game.frames();
  assert.equal(game.events.filter(({ name }) => name === "spawn").length, poured);
});

test("a pinch zooms, and a wheel's step is the same on any screen", async (t) => {
  const steps = [];
  for (const deviceScaleFactor of [1, 2]) {
    const game = await site.visitor(t, { deviceScaleFactor, viewport: { width: 800, height: 480 } });
    await game.open(link(""));
    const zoom = async (pixels) => {
      const before = game.arenaWidth();
      await game.page.locator("#game").evaluate((canvas, wheel) => canvas.dispatchEvent(new WheelEvent("wheel", wheel)), {
        ...pixels, bubbles: true, cancelable: true,
      });
      for (let wait = 0; wait < 8; wait++) await game.frames();
      return game.arenaWidth() / before;
    };
    await game.page.mouse.move(300, 200);
    await game.frames();
    steps.push(await zoom({ deltaY: -100 }));
    near(await zoom({ deltaY: 20, ctrlKey: true }), Math.exp(-0.2));
    await game.page.close();
  }
  assert.ok(steps[0] > 1.1);
  near(steps[1], steps[0]);
});

test("a lost sound device is reported, and a click wakes the sound", async (t) => {
  const game = await site.visitor(t);
  await game.page.addInitScript(() => {
    const { resume } = AudioContext.prototype;
    AudioContext.prototype.resume = function () {
      return resume.call((window.sound = this));
    };
  });
  await game.open();
  await game.click(game.place(0, 0));
  await game.page.waitForFunction(() => window.sound?.currentTime > 0.5);
  assert.ok(!game.has("sound-lost"));
  await game.page.evaluate(() => window.sound.suspend());
  await game.next("sound-lost");
  await game.click(game.place(0, 0));
  await game.page.waitForFunction(() => window.sound.state === "running");
});

test("a screenshot and a GIF download", async (t) => {
  const game = await site.visitor(t);
  await game.open(link(RED_BALL));
  const [still, clip] = [await game.download(() => game.press("command-screenshot")), await game.download(() => game.press("command-clip"))];
  for (const { bytes } of [still, clip]) {
    const pixels = await game.page.evaluate(async (text) => {
      const picture = await createImageBitmap(await (await fetch(`data:;base64,${text}`)).blob());
      const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
      pen.drawImage(picture, 0, 0);
      const topLeft = pen.getImageData(0, 0, picture.width / 3, picture.height / 2);
      return topLeft.data;
    }, bytes.toString("base64"));
    const reds = countReds(pixels, 4);
    assert.ok(reds > 500, `${reds} red pixels`);
  }
  assert.deepEqual([still.name, clip.name], ["my-scene.png", "my-scene.gif"]);
});

test("a melody opens, and a video with sound downloads", async (t) => {
  const game = await site.visitor(t, { viewport: { width: 800, height: 560 } });
  await game.open(link(`${RED_BALL}velocity = [-3, 0]`));
  const [chooser] = await Promise.all([game.page.waitForEvent("filechooser"), game.page.keyboard.press("Control+o")]);
  const tune = Buffer.from("4d546864000000060000000100604d54726b000000080090455000ff2f00", "hex");
  await chooser.setFiles({ name: "tune.mid", mimeType: "audio/midi", buffer: tune });
  await game.next("melody");
  await game.press("command-video");
  await game.press("video-from-start");
  await game.click(game.spot("video-length", 0.02));
  const { name, bytes } = await game.download(() => game.press("video-save"));
  assert.match(name, /^my-scene\.(mp4|webm)$/);
  const decoded = (...options) => execFileSync("ffmpeg", ["-v", "error", "-i", "-", ...options, "-"], { input: bytes, maxBuffer: 1e9 });
  const sound = decoded("-ac", "1", "-f", "s8");
  assert.ok(Math.max(...new Int8Array(sound)) > 5);
  const picture = decoded("-frames:v", "1", "-pix_fmt", "rgb24", "-f", "rawvideo");
  assert.equal(picture.length, 1280 * 720 * 3);
  const moments = new Set(decoded("-an", "-f", "framemd5").toString().match(/\w{32}$/gm));
  assert.ok(moments.size > 1, "the picture stands still");
  assert.ok(countReds(picture, 3) > 500);
  assert.ok(duration(t, name, bytes) > 0.5);
  assert.deepEqual(game.errors, []);
});

test("fingers spawn, throw, set the target and zoom", async (t) => {
  const game = await site.visitor(t, { hasTouch: true });
  await game.open(link(""));
  await game.touch([game.place(1, 1)]);
  near((await game.next("spawn")).x, 1);
  await game.touch([game.place(-1, 0)], [game.place(-0.5, 0)], [game.place(0, 0)]);
  near((await game.next("spawn")).vx, 4);
  await game.touch([game.place(-1, -1), game.place(0, -1)]);
  near((await game.next("seek")).x, -0.5);
  const before = game.arenaWidth();
  await game.touch([game.place(-0.5, 0), game.place(0.5, 0)], [game.place(-1, 0), game.place(1, 0)]);
  near(game.arenaWidth() / before, 2);
  assert.equal(game.events.filter(({ name }) => name === "spawn").length, 2);
});

test("a level is won by touch on a phone, and its stars outlast the page", async (t) => {
  const game = await site.visitor(t, { hasTouch: true, viewport: { width: 390, height: 780 } });
  await game.open("#open=level-bank-1");
  // This arena is twice the usual size.
  await game.touch([game.place(-1.09, 0.38)]);
  assert.ok((await game.next("outcome")).stars > 0);
  await game.page.waitForFunction(() => localStorage.getItem("rebond/progress.toml")?.includes("level-bank-1"));

  // With the first level won, Play opens on the second.
  await game.page.setViewportSize({ width: 1000, height: 640 });
  await game.open();
  await game.touch([game.spot("mode-play")]);
  await game.touch([game.spot("command-copy-link")]);
  assert.equal(new URL(game.page.url()).hash, "#open=level-bank-2");
});

test("a run's link gives the native build's shot, and the run outlasts the page", async (t) => {
  const game = await site.visitor(t, { hasTouch: true, viewport: { width: 390, height: 780 } });
  await game.open("#cascade=7");
  await game.keys("Space", "Space");
  const landed = ({ stage, score }) => stage === 0 && score > 0;
  // A test in src/app/games/cascade pins the same.
  const { score } = await game.next("cascade", landed);
  assert.equal(score, 1090);
  await game.page.waitForFunction(() => localStorage.getItem("rebond/cascade.toml")?.includes("aiming"));
  await game.reload();
  assert.equal((await game.next("cascade", landed)).score, score);
  await game.touch([game.place(-1, 0)], [game.place(1, 0)]);
  await game.next("cascade", ({ stage }) => stage === 1);
  assert.deepEqual(game.errors, []);
});

test("a reload comes back to the game that was being played, and to its run", async (t) => {
  const game = await site.visitor(t);
  const hashMatches = (pattern) => game.page.waitForFunction((it) => new RegExp(it).test(location.hash), pattern);
  await game.open();
  await game.press("mode-play");
  const { seed } = await game.next("cascade");
  await hashMatches(`^#cascade=${seed}$`);
  await game.reload();
  assert.equal((await game.next("cascade")).seed, seed);

  await game.page.evaluate(() => (location.hash = "#open=rally"));
  await game.next("load");
  await game.frames();
  await game.reload();
  await game.frames();
  assert.equal(new URL(game.page.url()).hash, "#open=rally");
  await game.press("mode-sandbox");
  await hashMatches("^$");
  await game.press("mode-play");
  await hashMatches("^#open=rally$");
  assert.deepEqual(game.errors, []);
});

test("on a phone, a swipe across a slider leaves it alone, and a tap on a field asks for its value", async (t) => {
  const game = await site.visitor(t, { hasTouch: true, viewport: { width: 390, height: 780 } });
  await game.open(link(""));
  const [x, y] = game.spot("restitution", 0.2);
  await game.touch([[x, y]], [[x, y - 15]], [[x + 2, y - 30]], [[x + 2, y - 45]]);
  assert.ok(!game.has("settings"));
  await game.touch([game.spot("restitution", 0.2)], [game.spot("restitution", 0.3)], [game.spot("restitution", 0.1)]);
  await game.next("settings");

  game.page.once("dialog", (dialog) => dialog.accept("0,37"));
  await game.touch([game.spot("restitution-field")]);
  await game.next("settings", ({ restitution }) => restitution === 0.37);
});

test("on a phone, a lesson is answered with a fraction, and its results download under the pupil's name", async (t) => {
  const game = await site.visitor(t, { hasTouch: true, viewport: { width: 360, height: 640 } });
  const question = "prediction = [{ question = 'What is $v_x$?', measure = 'vx', seconds = 0.2 }]";
  await game.open(link(`lesson.text = '$√π/2$'\nball = [{ position = [0, 0], velocity = [1.5, 0] }]\n${question}`));
  /** @param {string} part @param {string} [typed] */
  const tap = async (part, typed) => {
    if (!game.has(`layout-${part}`)) await game.next(`layout-${part}`);
    await game.frames();
    if (typed) game.page.once("dialog", (dialog) => dialog.accept(typed));
    await game.touch([game.spot(part)]);
  };
  await tap("lesson-go-on");
  await tap("quiz-field", "3/2");
  await tap("quiz-run");
  await tap("quiz-finish");
  await tap("results-name", "Zoé");
  const { name, bytes } = await game.download(() => tap("command-save"));
  assert.match(name, /-Zoé\.txt$/);
  assert.match(bytes.toString(), /^Name: Zoé\n[^]*Prediction: 1.5 m\/s \(right\)/);
});

test("on a phone, a class races from a paste to the native build's result, and a link replays it", async (t) => {
  const phone = { hasTouch: true, viewport: { width: 390, height: 780 } };
  const tap = async (game, part) => game.touch([game.spot(part)]);
  const raceToTable = async (game) => {
    await tap(game, "race-start");
    await tap(game, "race-skip");
    for (const depth of [0, -20]) await game.next("bounce", ({ y }) => y < depth);
    await game.next("layout-race-csv");
    await game.frames();
    return game.download(() => tap(game, "race-csv"));
  };
  const names = ["<b>Red</b>", "=1+1", "Синий", ...Array.from({ length: 27 }, (_, index) => `Pupil ${index}`)].join("\r\n");
  const game = await site.visitor(t, phone);
  await game.open();
  await tap(game, "mode-race");
  await game.next("layout-race-paste");
  await game.page.evaluate((text) => navigator.clipboard.writeText(text), names);
  await tap(game, "race-paste");
  await tap(game, "race-names");
  await game.page.locator("#clipboard-text").waitFor();
  assert.equal(await game.page.inputValue("#clipboard-text"), names.replaceAll("\r", ""));
  await game.page.click("#clipboard-cancel");
  await tap(game, "race-random");
  await game.next("load");
  await game.frames();
  const table = await raceToTable(game);
  assert.equal(new URL(game.page.url()).hash, "#open=race-random");
  const list = temporaryFile(t, "names.txt", names);
  const seed = table.name.match(/^race-random-(\d+)\.csv$/)[1];
  assert.equal(table.bytes.toString().trim(), native("race", "race-random", "--names", list, "--seed", seed));
  await tap(game, "race-link");
  const { hash } = new URL(await game.clipboard());
  await game.page.close();

  const friend = await site.visitor(t, phone);
  await friend.open(hash);
  await friend.next("layout-race-start");
  await friend.frames();
  assert.deepEqual((await raceToTable(friend)).bytes, table.bytes);
  assert.deepEqual([...game.errors, ...friend.errors], []);
});

test("a failed download is explained, in the user's language", async (t) => {
  const { page } = await site.visitor(t, { locale: "fr-FR" });
  await page.route("**/*.pack", (route) => route.fulfill({ status: 404 }));
  await page.goto(site.address);
  await page.getByText("Rebond s’est arrêté").waitFor();
  assert.match(await page.locator("#cause").textContent(), /404/);

  await page.route("**/*.pack", async (route) => route.fulfill({ body: (await (await route.fetch()).body()).subarray(0, 1e6) }));
  await page.reload();
  await page.getByText("Rebond s’est arrêté").waitFor();
  assert.doesNotMatch(await page.locator("#cause").textContent(), /404/);
});

test("a saved page opens offline from a disk, and work that is recovered there stays", async (t) => {
  const game = await site.visitor(t);
  await game.open(link(RED_BALL));
  await game.press("menu-file");
  const { name, bytes } = await game.download(() => game.press("command-save-page"));
  await game.page.context().setOffline(true);
  game.address = pathToFileURL(temporaryFile(t, name, bytes)).href;
  await game.open();
  assert.ok(isRed(await game.color(game.place(-2, 1))));
  await game.click(game.place(0, 0));
  await game.press("command-copy-link");
  assert.match(await game.clipboard(), /^#scene=/);
  await game.click(game.place(1, 0));
  game.page.on("dialog", (dialog) => dialog.accept());
  await game.reload();
  await game.press("answer-recover");
  await game.next("load", ({ bodies }) => bodies === 3);
  await game.frames();
  assert.deepEqual([game.has("question"), game.errors], [false, []]);
});
