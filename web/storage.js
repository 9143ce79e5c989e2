// The game's own files, in local storage.

let hasAskedToPersist = false;

/** A browser that blocks cookies blocks storage too. One that is only full can still be read. @returns {boolean} */
export function hasStorage() {
  try {
    return localStorage !== null;
  } catch {
    return false;
  }
}

/** Without this, a browser may erase the storage, as Safari does after seven days with no visit. */
export function askToPersist() {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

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
