// Tells which copies of unsaved work belong to tabs that are still open.
//
// A tab locks a copy by keeping a database of that name open, which the browser then lets no other tab
// delete. That holds however busy the tab is, and ends with the tab. Web Locks would do the same, but a
// page on plain HTTP has none.

import { readStored } from "./storage.js";

/** A deletion waits for the tab that has the database open. After this many milliseconds, there is one. */
const LONGEST_WAIT = 3000;

/** @type {Map<string, Promise<IDBDatabase>>} */
const ownLocks = new Map();
/** @type {Set<string>} */
const abandoned = new Set();

/** @param {string} key @returns {Promise<boolean>} */
function isLocked(key) {
  return new Promise((resolve) => {
    const deletion = indexedDB.deleteDatabase(key);
    deletion.onsuccess = deletion.onerror = () => resolve(false);
    deletion.onblocked = () => resolve(true);
    setTimeout(resolve, LONGEST_WAIT, true);
  });
}

/** Comes just before the game starts, which cannot wait for an answer. @param {string[]} keys */
export async function findAbandoned(keys) {
  // Where there are no databases, no tab can have a lock.
  await Promise.all(keys.map(async (key) => (await isLocked(key).catch(() => false)) || abandoned.add(key)));
}

/** @param {string} key @returns {boolean} */
export function lock(key) {
  if (readStored(key) !== null && !abandoned.has(key)) return false;
  /** @type {Promise<IDBDatabase>} */
  const opened = new Promise((resolve, reject) => {
    const request = indexedDB.open(key);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  opened.catch((error) => console.warn(`Another tab may be offered this one's unsaved work. ${error}`));
  ownLocks.set(key, opened);
  return true;
}

/** @param {string} key */
export function unlock(key) {
  const release = (/** @type {IDBDatabase} */ database) => {
    database.close();
    indexedDB.deleteDatabase(key);
  };
  ownLocks.get(key)?.then(release, () => {});
  ownLocks.delete(key);
}
