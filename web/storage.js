// The game's own files, in local storage, and which of them other tabs are using.

/** Tabs answer a roll call within this many milliseconds. One that is frozen counts as closed. */
const ROLL_CALL = 250;

const tabs = new BroadcastChannel("rebond");
/** @type {Set<string>} */
const ownLocks = new Set();
/** @type {Set<string>} */
const otherLocks = new Set();

/** @param {string} key @returns {string | null} */
export function readStored(key) {
  return localStorage.getItem(key);
}

/** With no text, removes it. @param {string} key @param {string} [text] */
export function writeStored(key, text) {
  text === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, text);
}

/** In the order of their names. @param {string} folder @returns {string[]} */
export function listStored(folder) {
  try {
    // Release 1 kept its copies of unsaved work with the tab.
    for (const key of Object.keys(sessionStorage).filter((key) => key.startsWith("rebond/tab/"))) {
      writeStored(`${folder}/${uniqueName()}.toml`, sessionStorage[key]);
      sessionStorage.removeItem(key);
    }
    return Object.keys(localStorage).filter((key) => key.startsWith(`${folder}/`)).sort();
  } catch {
    return [];
  }
}

/** Later ones sort after earlier ones. @returns {string} */
export function uniqueName() {
  return `${Date.now()}-${Math.random().toString(36).slice(2)}`;
}

/** Web Locks would do this, but a page on plain HTTP has none. @param {string} key @returns {boolean} */
export function lock(key) {
  if (otherLocks.has(key)) return false;
  ownLocks.add(key);
  tabs.postMessage([key]);
  return true;
}

/** @param {string} key */
export function unlock(key) {
  ownLocks.delete(key);
}

/** Finds out what the other tabs have locked. @returns {Promise<void>} */
export function callRoll() {
  tabs.postMessage("roll call");
  return new Promise((resolve) => setTimeout(resolve, ROLL_CALL));
}

tabs.addEventListener("message", ({ data }) => {
  if (Array.isArray(data)) data.forEach((key) => otherLocks.add(key));
  else tabs.postMessage([...ownLocks]);
});
