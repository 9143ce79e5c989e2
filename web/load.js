// Downloads the game behind a loading bar, and starts it.

import { element, say, showFailure } from "./cover.js";
import { prepareInput } from "./input.js";
import start from "./rebond.js";
import { callRoll } from "./storage.js";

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

async function load() {
  if (!document.createElement("canvas").getContext("webgl2") || !window.DecompressionStream) {
    element("progress").hidden = true;
    return say("unsupported");
  }
  say("loading");
  prepareInput();
  element("game").addEventListener("webglcontextlost", () => showFailure("The WebGL context was lost."));
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && showFailure(String(error)));
  const [game] = await Promise.all([download(), callRoll()]);
  await start({ module_or_path: game });
}

load().catch((error) => showFailure(String(error)));
