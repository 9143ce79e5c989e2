// Unpacks the game behind a loading bar, and starts it.

import { element, isEmbedded, say, showFailure, translated } from "./cover.js";
import { deliver } from "./inbox.js";
import { prepareInput } from "./input.js";
import { findAbandoned } from "./locks.js";
import { compileGame, packAddress } from "./pack.js";
import start, { stateHash } from "./rebond.js";
import { listStored } from "./storage.js";

/** A browser may refuse a service worker, as on plain HTTP. The game then needs the network, as any page does. */
async function keepForOffline() {
  const workers = navigator.serviceWorker;
  if (workers.controller) workers.addEventListener("controllerchange", () => deliver("notice", translated("updated")));
  await workers.register("service-worker.js");
}

async function load() {
  if (!document.createElement("canvas").getContext("webgl2")) {
    element("progress").hidden = true;
    return say("unsupported");
  }
  say("loading");
  prepareInput();
  element("game").addEventListener("webglcontextlost", () => showFailure("The WebGL context was lost."));
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && showFailure(String(error)));
  const game = await compileGame();
  if (!isEmbedded) await findAbandoned(listStored("rebond/recovery"));
  await start({ module_or_path: game });
  Object.assign(window, { rebond: { stateHash } });
  if (packAddress && !isEmbedded) keepForOffline().catch((error) => console.info(`Rebond is not kept for offline use. ${error}`));
}

load().catch((error) => showFailure(String(error)));
