// What has arrived for the game, which takes it in its next frame.

import { wakeGame } from "./wake.js";

/** @typedef {"link" | "opening" | "upload" | "paste" | "list" | "notice"} Kind */

/** @type {Map<Kind, string>} */
const inbox = new Map();

/** @param {Kind} kind @param {string} arrival */
export function deliver(kind, arrival) {
  inbox.set(kind, arrival);
  wakeGame();
}

/** @param {Kind} kind @returns {boolean} */
export function isWaiting(kind) {
  return inbox.has(kind);
}

/** @param {Kind} kind @returns {string | undefined} */
export function take(kind) {
  const arrival = inbox.get(kind);
  inbox.delete(kind);
  return arrival;
}
