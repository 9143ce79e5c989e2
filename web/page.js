// What the game asks of its page. src/app/files/host/page.rs declares the same functions.

import { copy, edit, paste } from "./clipboard.js";
import { hasFailed } from "./cover.js";
import { uniqueName } from "./storage.js";
import { wakeGame } from "./wake.js";

export { askedLanguage, overruleLanguage, parameter, showFailure, showGame } from "./cover.js";
export { mayPlaySound, takePinch } from "./input.js";
export { listStored, lock, readStored, uniqueName, unlock, writeStored } from "./storage.js";
export { onWake } from "./wake.js";

/** One byte past the scene reader's limit, so that it is the reader that refuses. */
const LARGEST_UPLOAD = 64 * 1024 * 1024 + 1;

/** @typedef {"link" | "upload" | "paste" | "list" | "notice"} Kind */

/**
 * The scenes that were uploaded or saved on this visit, by path. Each has a folder of its own, since
 * two files of one name are not the same file.
 * @type {Map<string, Uint8Array>}
 */
const files = new Map();
/** What has arrived and waits for the game. @type {Map<Kind, string>} */
const inbox = new Map();
let hasUnsavedWork = false;

/** @param {Kind} kind @param {string} arrival */
function deliver(kind, arrival) {
  inbox.set(kind, arrival);
  wakeGame();
}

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
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => receive(input.files?.item(0)));
  input.click();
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

/** Puts a link in the address bar, and gives it. @param {string} fragment @returns {string} */
export function showAddress(fragment) {
  history.replaceState(null, "", `#${fragment}`);
  // Whoever gets it has a language of their own, so the query is left out.
  return `${location.origin}${location.pathname}#${fragment}`;
}

/** Keeps a link in the address, for a reload to open. @param {string} fragment */
export function keepLink(fragment) {
  if (location.hash !== `#${fragment}` && !inbox.has("link")) showAddress(fragment);
}

/** Takes the fragment off the address, once the scene is no longer the link's. */
export function forgetLink() {
  if (location.hash && !inbox.has("link")) history.replaceState(null, "", location.pathname + location.search);
}

/** @param {Kind} kind @returns {string | undefined} */
export function take(kind) {
  const arrival = inbox.get(kind);
  inbox.delete(kind);
  return arrival;
}

/** Makes the browser ask before it leaves the page. @param {boolean} isUnsaved */
export function guardWork(isUnsaved) {
  hasUnsavedWork = isUnsaved;
}

/** @param {string} address */
function noticeLink(address) {
  const { hash } = new URL(address);
  if (hash) deliver("link", hash.slice(1));
}

noticeLink(location.href);
// The event comes late, and by then a frame may have taken the fragment off.
addEventListener("hashchange", ({ newURL }) => noticeLink(newURL));
addEventListener("beforeunload", (event) => hasUnsavedWork && !hasFailed && event.preventDefault());
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  receive(event.dataTransfer?.files.item(0));
});
