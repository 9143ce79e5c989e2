// Downloads the game behind a loading bar, and starts it.

import { element, say, showFailure } from "./page.js";
import start from "./rebond.js";

/** @returns {Promise<Response>} */
async function download() {
  const bar = /** @type {HTMLProgressElement} */ (element("progress"));
  // A cached copy from an earlier build would not fit the new scripts.
  const response = await fetch("rebond.pack", { cache: "no-cache" });
  if (!response.ok || !response.body) throw new Error(`rebond.pack: HTTP ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, output) {
      bar.value += chunk.length;
      output.enqueue(chunk);
    },
    flush: () => say("starting"),
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
}

/** A browser keeps sound off until the user acts, and the game makes its context before that. */
function wakeSoundOnInput() {
  window.AudioContext = class extends AudioContext {
    /** @param {AudioContextOptions} [options] */
    constructor(options) {
      super(options);
      for (const event of ["pointerup", "keydown"]) {
        addEventListener(event, () => this.state === "suspended" && this.resume(), true);
      }
    }
  };
}

/** The game takes every key and click from the browser. It has no use for these. */
function leaveBrowserKeys() {
  /** @param {KeyboardEvent} event */
  const isForBrowser = ({ key, ctrlKey, metaKey }) =>
    ["F5", "F11", "F12"].includes(key) || ((ctrlKey || metaKey) && ["r", "l", "+", "=", "-", "0"].includes(key));
  addEventListener("keydown", (event) => isForBrowser(event) && event.stopPropagation(), true);
}

async function load() {
  if (!document.createElement("canvas").getContext("webgl2") || !window.DecompressionStream) {
    element("progress").hidden = true;
    return say("unsupported");
  }
  say("loading");
  wakeSoundOnInput();
  leaveBrowserKeys();
  element("game").addEventListener("webglcontextlost", () => showFailure("The WebGL context was lost."));
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && showFailure(String(error)));
  await start({ module_or_path: await download() });
}

load().catch((error) => showFailure(String(error)));
