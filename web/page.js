// What the game asks of its page. src/files/host/page.rs declares the same functions.

/** One byte past the scene reader's limit, so that it is the reader that refuses. */
const LARGEST_UPLOAD = 64 * 1024 * 1024 + 1;

const WORDS = {
  en: {
    loading: "Loading…",
    starting: "Starting…",
    unsupported: "This browser cannot run Rebond. It needs WebGL2, and a version from mid-2023 or later.",
    failed: "Rebond has stopped. Reload the page to start it again.",
  },
  fr: {
    loading: "Chargement…",
    starting: "Démarrage…",
    unsupported: "Ce navigateur ne peut pas lancer Rebond. Il faut WebGL2 et une version de mi-2023 ou plus récente.",
    failed: "Rebond s’est arrêté. Rechargez la page pour le relancer.",
  },
  ru: {
    loading: "Загрузка…",
    starting: "Запуск…",
    unsupported: "Этот браузер не может запустить Rebond. Нужны WebGL2 и версия не старше середины 2023 года.",
    failed: "Rebond остановился. Обновите страницу, чтобы запустить его снова.",
  },
};

/** The scenes that were uploaded or saved on this visit. @type {Map<string, Uint8Array>} */
const files = new Map();
/** What has arrived and waits for the game. @type {Map<"link" | "upload" | "paste", string>} */
const inbox = new Map();
/** For Paste, where the browser does not let a page read the clipboard. */
let lastCopied = "";
let hasUnsavedWork = false;
let hasFailed = false;

/** @param {string} id @returns {HTMLElement} */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Puts a line on the cover, in the user's language. @param {keyof typeof WORDS.en} line */
export function say(line) {
  const codes = [parameter("lang") ?? "", ...navigator.languages].map((locale) => locale.split("-")[0]);
  const code = /** @type {keyof typeof WORDS} */ (codes.find((code) => Object.hasOwn(WORDS, code)) ?? "en");
  document.documentElement.lang = code;
  element("status").textContent = WORDS[code][line];
}

export function showGame() {
  element("cover").hidden = !hasFailed;
  element("game").focus();
}

/** Only the first cause is shown, since the others follow from it. @param {string} cause */
export function showFailure(cause) {
  console.error(cause);
  if (hasFailed) return;
  [hasFailed, hasUnsavedWork] = [true, false];
  say("failed");
  element("cause").textContent = cause;
  element("progress").hidden = true;
  element("cover").hidden = false;
}

/** A value from the address's query. @param {string} name @returns {string | null} */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name);
}

/** Copies of unsaved work belong to this tab, and outlast a reload of it. @param {string} key */
function storageFor(key) {
  return key.startsWith("rebond/tab/") ? sessionStorage : localStorage;
}

/** @param {string} key @returns {string | null} */
export function readStored(key) {
  return storageFor(key).getItem(key);
}

/** With no text, removes it. @param {string} key @param {string} [text] */
export function writeStored(key, text) {
  text === undefined ? storageFor(key).removeItem(key) : storageFor(key).setItem(key, text);
}

/** @param {string} name @returns {Uint8Array | undefined} */
export function readFile(name) {
  return files.get(name);
}

/** @param {string} name @param {Uint8Array} bytes A view of the game's memory, which does not last. */
export function download(name, bytes) {
  const copy = bytes.slice();
  if (name.endsWith(".toml") || files.has(name)) files.set(name, copy);
  const address = URL.createObjectURL(new Blob([copy], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** @param {File | null | undefined} file */
async function receive(file) {
  if (!file) return;
  // One that cannot be read, such as a folder, is left for the game to report as missing.
  await file.slice(0, LARGEST_UPLOAD).arrayBuffer().then(
    (bytes) => files.set(file.name, new Uint8Array(bytes)),
    () => files.delete(file.name),
  );
  inbox.set("upload", file.name);
}

/** Opens the browser's dialog. The file's name then comes as an "upload". */
export function chooseFile() {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.addEventListener("change", () => receive(input.files?.item(0)));
  input.click();
}

/** @param {string} text */
export function copyText(text) {
  lastCopied = text;
  // A page on plain HTTP, as from a classroom's own server, has only the older way.
  const copyBySelection = () => {
    const field = document.body.appendChild(Object.assign(document.createElement("textarea"), { value: text }));
    field.select();
    document.execCommand("copy");
    field.remove();
    element("game").focus();
  };
  (navigator.clipboard?.writeText(text) ?? Promise.reject()).catch(copyBySelection);
}

/** The text then comes as a "paste". */
export function requestPaste() {
  (navigator.clipboard?.readText() ?? Promise.reject()).catch(() => lastCopied).then((text) => inbox.set("paste", text));
}

/** @param {string} name @param {string} text What it holds at first. @returns {string | null} */
export function askForText(name, text) {
  return prompt(name, text);
}

/** @param {string} fragment */
export function shareLink(fragment) {
  history.replaceState(null, "", `#${fragment}`);
  // Whoever gets it has a language of their own, so the query is left out.
  copyText(`${location.origin}${location.pathname}#${fragment}`);
}

/** Takes the fragment off the address, once another scene is open. */
export function forgetLink() {
  if (location.hash && !inbox.has("link")) history.replaceState(null, "", location.pathname + location.search);
}

/** @param {"link" | "upload" | "paste"} kind @returns {string | undefined} */
export function take(kind) {
  const arrival = inbox.get(kind);
  inbox.delete(kind);
  return arrival;
}

/** Makes the browser ask before it leaves the page. @param {boolean} isUnsaved */
export function guardWork(isUnsaved) {
  hasUnsavedWork = isUnsaved;
}

function noticeLink() {
  if (location.hash) inbox.set("link", location.hash.slice(1));
}

noticeLink();
addEventListener("hashchange", noticeLink);
addEventListener("beforeunload", (event) => hasUnsavedWork && event.preventDefault());
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  receive(event.dataTransfer?.files.item(0));
});
