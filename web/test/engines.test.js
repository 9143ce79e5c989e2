// What must hold in each browser engine. Run scripts/test-web.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { RED_BALL, countReds, duration, link, native, near, serveSite, temporaryFile } from "./support.js";
import { BROWSERS, visitor, withSpy } from "./webdriver.js";

const PILE = ["swarm.0.count=4000", "swarm.0.radius=0.05", "world.size=[8,6]", "world.gravity=[0,-10]", "world.restitution=0.2", "world.ball_collisions=true"];
const LESSON = `name = "</script><script>document.title = 'run'</script>"
lesson.text = "<!-- </script>"
ball = [{ position = [0, 0], velocity = [1.5, 0] }]
prediction = [{ question = "How fast?", measure = "vx", seconds = 0.2 }, { question = "Which way?", choices = ["Right", "Left"], answer = 1, seconds = 0.2 }]`;

async function hosted(t) {
  const site = await serveSite();
  site.edit = (name, bytes) => (name.endsWith(".html") ? withSpy(bytes ?? "<head>") : bytes);
  t.after(site.stop);
  return site;
}

for (const browser of Object.keys(BROWSERS)) {
  test(`${browser} draws, spawns at a click, and saves`, async (t) => {
    const [site, game] = [await hosted(t), await visitor(t, browser)];
    await game.open(`${site.address}?log${link(RED_BALL)}`);
    const options = ["-v", "error", "-i", "-", "-pix_fmt", "rgb24", "-f", "rawvideo", "-"];
    assert.ok(countReds(execFileSync("ffmpeg", options, { input: await game.screenshot(), maxBuffer: 1e9 }), 3) > 200);
    await game.click(game.place(1.2, -1.2));
    near((await game.next("spawn")).x, 1.2);
    await game.keys("Control+s");
    await game.next("layout-file-name");
    await game.keys("a", "Enter");
    const { name, bytes } = await game.download();
    assert.deepEqual([name, bytes.toString().match(/\[\[ball\]\]/g).length, game.errors], ["a.toml", 2, []]);
  });

  test(`${browser} ends every built-in scene on the native build's state hash`, async (t) => {
    const [site, game] = [await hosted(t), await visitor(t, browser)];
    await game.open(`${site.address}${link("")}`);
    // With no more frames, the game takes no time from the scenes.
    await game.evaluate(() => void (window.requestAnimationFrame = () => 0));
    const scenes = native("list").split("\n").map((line) => [line.split(" ")[0], 10, []]);
    // No built-in pile is large enough to be solved in single precision.
    const piles = [PILE, [...PILE, "world.friction=0.3", "world.inertia=disc"]].map((settings) => ["swarm", 1.5, settings]);
    const table = ["pool-break", 10, ["world.cloth_friction=0.05", "world.drag=0.1"]];
    for (const [name, seconds, settings] of [...scenes, ...piles, table]) {
      const hash = await game.evaluate((...run) => rebond.stateHash(...run), name, seconds, settings);
      assert.equal(hash, native("run", name, "--seconds", String(seconds), "--hash", ...settings.flatMap((it) => ["--set", it])), name);
    }
  });

  test(`${browser} saves a lesson as a web page, which is worked to its end from a disk by the keyboard`, async (t) => {
    const [site, game] = [await hosted(t), await visitor(t, browser)];
    await game.open(`${site.address}?log${link(LESSON)}`);
    await game.press("menu-file");
    await game.press("command-save-page");
    const { name, bytes } = await game.download();
    const blank = bytes.toString().replace(/(rebond-opening" content=")[\w=.-]+/, "$1");
    assert.ok(blank === readFileSync(`${process.env.SITE}/rebond.html`, "utf8"), "the page is not rebond.html and a scene");
    site.isDown = true;

    await game.open(`${pathToFileURL(temporaryFile(t, name, withSpy(bytes)))}?log`);
    await game.click(game.spot("quiz-field"));
    await game.keys("1", ".", "5", "Tab", "Enter");
    for (const step of ["quiz-next", "choice-1", "quiz-finish"]) {
      await game.next(`layout-${step}`);
      await game.keys("Enter");
    }
    await game.keys("Z", "Tab", "Tab", "Enter");
    const report = (await game.download()).bytes.toString();
    assert.match(report, /^Name: Z\nLesson: <\/script><script>document.*\nRight predictions: 2 of 2/);
    assert.deepEqual([await game.evaluate(() => document.title === "run"), game.errors], [false, []]);
  });

  test(`${browser} plays with its storage denied, says so, and carries progress in a file`, async (t) => {
    const [site, game] = [await hosted(t), await visitor(t, browser, { blocksCookies: true })];
    // WebKit has no setting that denies storage, but a sandbox does.
    await game.open(`${site.address}rebond.html?log${browser === "WebKit" ? "&sandbox" : ""}${link(RED_BALL)}`);
    assert.ok(game.has("layout-dismiss"));
    await game.press("dismiss");
    await game.click(game.place(0, 0));
    await game.next("spawn");
    await game.onElement("chooser", "value", { text: temporaryFile(t, "mine.progress", readFileSync("tests/samples/rebond-1.progress")) });
    await game.next("progress");
    await game.press("section-preferences");
    await game.next("layout-progress-save");
    for (let wait = 0; wait < 3; wait++) await game.frames();
    await game.press("progress-save");
    assert.match((await game.download()).bytes.toString(), /level-bank-1 = 3/);
    assert.deepEqual(game.errors, []);
  });

  test(`${browser} leaves a busy tab its unsaved work, and offers that once the tab is closed`, async (t) => {
    const [site, game] = [await hosted(t), await visitor(t, browser)];
    await game.open(`${site.address}?log${link(RED_BALL)}`);
    await game.click(game.place(0, 0));
    await game.evaluate(() => {
      addEventListener("storage", ({ key }) => {
        for (const end = Date.now() + 10_000; key === "be-busy" && Date.now() < end; );
      });
    });
    const closeFirst = await game.newTab();
    await game.send("POST", "/url", { url: `${site.address}blank.html` });
    await game.evaluate(() => localStorage.setItem("be-busy", "now"));
    await game.open(`${site.address}?log`);
    assert.ok(!game.has("layout-answer-recover"));
    await closeFirst();
    await game.open(`${site.address}?log&again`);
    await game.press("answer-recover");
    await game.next("load", ({ bodies }) => bodies === 2);
  });

  test(`${browser} copies and pastes through a field when the clipboard is refused`, async (t) => {
    const [site, game] = [await hosted(t), await visitor(t, browser)];
    await game.open(`${site.address}?log${link(RED_BALL)}`);
    await game.evaluate(() => {
      const command = document.execCommand.bind(document);
      document.execCommand = (name) => window.event?.type === "click" && command(name);
      navigator.clipboard.writeText = navigator.clipboard.readText = () => Promise.reject(new DOMException("", "NotAllowedError"));
    });
    await game.press("command-copy-link");
    const copied = await game.until(() => document.querySelector("dialog[open] textarea")?.value);
    assert.ok(copied.startsWith(`${site.address}#scene=1.`), copied);
    await game.onElement("clipboard-confirm", "click");
    await game.until(() => !document.querySelector("dialog[open]"));
    await game.press("menu-file");
    await game.press("command-paste");
    await game.until(() => !!document.querySelector("dialog[open]"));
    await game.onElement("clipboard-text", "value", { text: "swarm = [{ count = 3 }]" });
    await game.onElement("clipboard-confirm", "click");
    await game.next("load", ({ bodies }) => bodies === 3);
  });
}

test("Firefox's WebM has a duration", async (t) => {
  // Firefox runs no sound without a device, so it gets a silent one.
  const socket = `${temporaryFile(t, "sound", "")}.socket`;
  const modules = ["module-null-sink", `module-native-protocol-unix auth-anonymous=1 socket=${socket}`];
  const sound = spawn("pulseaudio", ["-n", "--exit-idle-time=-1", "--use-pid-file=no", ...modules.map((it) => `--load=${it}`)], { stdio: "ignore" });
  t.after(() => sound.kill());
  process.env.PULSE_SERVER = `unix:${socket}`;
  const [site, game] = [await hosted(t), await visitor(t, "Firefox")];
  await game.open(`${site.address}?log${link(`${RED_BALL}velocity = [-3, 0]`)}`);
  await game.press("command-video");
  await game.press("video-from-start");
  await game.click(game.spot("video-length", 0.02));
  await game.press("video-save");
  const { name, bytes } = await game.download();
  assert.equal(name, "my-scene.webm");
  assert.ok(duration(t, name, bytes) > 0.5);
  const decoding = spawnSync("ffmpeg", ["-v", "error", "-i", "-", "-f", "null", "-"], { input: bytes });
  assert.deepEqual([decoding.status, decoding.stderr.toString()], [0, ""]);
});
