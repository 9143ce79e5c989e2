// The game's WebAssembly, compressed with xz. It lies either beside the page or in it.

import { XzReadableStream } from "xz-decompress";

import { element, say } from "./cover.js";
import template from "./index.html";
import { standalonePage } from "./template.js";

/** A multiple of three, so that the Base64 of such pieces can be joined. */
const PIECE_BYTES = 3 * 8192;

/** Empty if the pack is in the page. */
export const packAddress = element("pack").dataset.address ?? "";

/** What has been downloaded. It is kept, so that a page can be saved with no network. @type {Uint8Array[]} */
const chunks = [];

/** @returns {Promise<ReadableStream>} */
async function download() {
  const bar = /** @type {HTMLProgressElement} */ (element("progress"));
  const response = await fetch(packAddress);
  if (!response.ok || !response.body) throw new Error(`${packAddress}: HTTP ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, output) {
      bar.value += chunk.length;
      chunks.push(chunk);
      output.enqueue(chunk);
    },
    flush: () => say("starting"),
  });
  return response.body.pipeThrough(counter);
}

/** @returns {ReadableStream} */
function readFromPage() {
  const text = atob(element("pack").textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  element("progress").hidden = true;
  say("starting");
  return new Blob([bytes]).stream();
}

/** It is unpacked and compiled as it arrives. @returns {Promise<WebAssembly.Module>} */
export async function compileGame() {
  const pack = packAddress ? await download() : readFromPage();
  return WebAssembly.compileStreaming(new Response(new XzReadableStream(pack), { headers: { "Content-Type": "application/wasm" } }));
}

/** @param {number} length @returns {string} */
function downloadInBase64(length) {
  const bytes = new Uint8Array(length);
  chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
  let text = "";
  for (let at = 0; at < length; at += PIECE_BYTES) text += btoa(String.fromCharCode(...bytes.subarray(at, at + PIECE_BYTES)));
  return text;
}

/** The text of rebond.html. It is made afresh, since the browser's extensions may have added to the document. @returns {string} */
export function webPage() {
  const icon = /** @type {HTMLLinkElement} */ (document.querySelector("link[rel=icon]")).href;
  const { max: bytes } = /** @type {HTMLProgressElement} */ (element("progress"));
  const pack = packAddress ? downloadInBase64(bytes) : element("pack").textContent;
  return standalonePage(template, { icon, bytes, code: element("code").textContent }, pack);
}
