// What the game asks of its page. src/app/files/host/page.rs declares the same functions.

import { copy, edit, paste } from "./clipboard.js";
import { element, hasFailed, isEmbedded } from "./cover.js";
import { deliver } from "./inbox.js";
import { uniqueName } from "./storage.js";

export { forgetLink, keepLink, ownAddress } from "./address.js";
export { askedLanguage, overruleLanguage, parameter, showFailure, showGame } from "./cover.js";
export { take } from "./inbox.js";
export { mayPlaySound, takePinch } from "./input.js";
export { lock, unlock } from "./locks.js";
export { webPage } from "./pack.js";
export { askToPersist, hasStorage, listStored, readStored, uniqueName, writeStored } from "./storage.js";
export { onWake } from "./wake.js";

/** One byte past the scene reader's limit, so that it is the reader that refuses. */
const LARGEST_UPLOAD = 64 * 1024 * 1024 + 1;

/** iOS ignores a file input that is not in the document. */
const chooser = /** @type {HTMLInputElement} */ (element("chooser"));
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * The scenes that were uploaded or saved on this visit, by path. Each has a folder of its own, since
 * two files of one name are not the same file.
 * @type {Map<string, Uint8Array>}
 */
const files = new Map();
let hasUnsavedWork = false;

/** @param {string} path @returns {Uint8Array | undefined} */
export function readFile(path) {
  return files.get(path);
}

/** @param {string} path @param {Uint8Array} bytes A view of the game's memory, which does not last. */
export function download(path, bytes) {
  const copy = bytes.slice();
  if (path.endsWith(".toml") || files.has(path)) files.set(path, copy);
  offer(path.slice(path.lastIndexOf("/") + 1), new Blob([copy], { type: "application/octet-stream" }));
}

/** @param {string} name @param {Blob} contents */
export function offer(name, contents) {
  const address = URL.createObjectURL(contents);
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @param {File | null | undefined} file */
async function receive(file) {
  if (!file) return;
  const path = `${uniqueName()}/${file.name}`;
  // One that cannot be read, such as a folder, is left for the game to report as missing.
  await file.slice(0, LARGEST_UPLOAD).arrayBuffer().then(
    (bytes) => files.set(path, new Uint8Array(bytes)),
    () => {},
  );
  deliver("upload", path);
}

/** Opens the browser's dialog. The file's path then comes as an "upload". */
export function chooseFile() {
  // The same file must count as a change again.
  chooser.value = "";
  chooser.click();
}

/** Once it is copied, `notice` comes back. @param {string} text @param {string} [notice] */
export function copyText(text, notice) {
  copy(text, () => notice && deliver("notice", notice));
}

/** The text then comes as a "paste". */
export function requestPaste() {
  paste((text) => deliver("paste", text));
}

/** @param {string} name @param {string} text What it holds at first. @returns {string | null} */
export function askForText(name, text) {
  return prompt(name, text);
}

/** The text then comes as a "list". A prompt would join its lines. @param {string} name @param {string} text */
export function askForList(name, text) {
  edit(name, text, (list) => deliver("list", list));
}

/** @returns {boolean} */
export function prefersReducedMotion() {
  return reducedMotion.matches;
}

/** Makes the browser ask before it leaves the page. @param {boolean} isUnsaved */
export function guardWork(isUnsaved) {
  hasUnsavedWork = isUnsaved;
}

chooser.addEventListener("change", () => receive(chooser.files?.item(0)));
addEventListener("beforeunload", (event) => hasUnsavedWork && !hasFailed && !isEmbedded && event.preventDefault());
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (!isEmbedded) receive(event.dataTransfer?.files.item(0));
});
