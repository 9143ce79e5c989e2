// The input that the browser keeps, and the input that reaches the game only through its page.

import { element, isEmbedded } from "./cover.js";
import { wakeGame } from "./wake.js";

/** A pinch comes as a wheel with Ctrl, of this many pixels for a factor of e. */
const PIXELS_PER_PINCH = 100;
/** A true wheel with Ctrl comes in far larger steps than a pinch. */
const LONGEST_STEP = 25;

/** The natural logarithm of the pinch so far. */
let pinch = 0;
/** @type {AudioContext | undefined} */
let sound;

/** @returns {number | undefined} */
export function takePinch() {
  const taken = pinch;
  pinch = 0;
  return taken || undefined;
}

/** Whether the browser has let the sound start. @returns {boolean} */
export function mayPlaySound() {
  return Boolean(sound?.currentTime);
}

/** The game's own, which the user has already let play. @returns {AudioContext} */
export function soundContext() {
  return sound ?? new AudioContext();
}

/** A browser keeps sound off until the user acts, and the game asks for it only once, before that. */
function wakeSoundOnInput() {
  const { resume } = AudioContext.prototype;
  AudioContext.prototype.resume = function () {
    return resume.call((sound = this));
  };
  for (const event of ["pointerup", "keydown"]) {
    addEventListener(event, () => sound && !["running", "closed"].includes(sound.state) && sound.resume(), true);
  }
}

/** The game takes every key from the browser. It has no use for these, and Ctrl+V must paste. */
function leaveBrowserKeys() {
  /** @param {KeyboardEvent} event */
  const isForBrowser = (event) => {
    const { key, code, metaKey } = event;
    const ctrlKey = event.ctrlKey && !event.getModifierState("AltGraph");
    // A Russian letter goes by its place, as does a French digit.
    const name = /^[a-z+=-]$/i.test(key) ? key : code.replace(/^(Key|Digit|Numpad)/, "");
    return ["F5", "F11", "F12"].includes(key) || ((ctrlKey || metaKey) && /^[rlv+=0-]$/i.test(name));
  };
  addEventListener("keydown", (event) => isForBrowser(event) && event.stopPropagation(), true);
}

/** Safari has events of its own for a pinch. On a touch screen the game follows the fingers itself. */
function followPinches() {
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    if (!event.ctrlKey || event.target !== element("game")) return;
    event.preventDefault();
    event.stopPropagation();
    pinch -= Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, event.deltaY)) / PIXELS_PER_PINCH;
    wakeGame();
  };
  addEventListener("wheel", onWheel, { capture: true, passive: false });
  let lastScale = 1;
  for (const type of navigator.maxTouchPoints ? [] : ["gesturestart", "gesturechange"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      const { scale } = /** @type {Event & { scale: number }} */ (event);
      if (type === "gesturechange") pinch += Math.log(scale / lastScale);
      lastScale = scale;
      wakeGame();
    });
  }
}

/** On iOS the silent switch mutes a page's sound, unless that counts as playback. The game has its own mute. */
function playPastSilentSwitch() {
  const { audioSession } = /** @type {Navigator & { audioSession?: { type: string } }} */ (navigator);
  if (audioSession) audioSession.type = "playback";
}

/** An embedded scene must not trap its reader. The wheel scrolls on past it, and Escape lets Tab leave it. */
function leaveWayOut() {
  for (const box of [document.documentElement, document.body]) box.style.overscrollBehavior = "auto";
  addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), true);
  let isLeaving = false;
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (isLeaving && event.key === "Tab") event.stopPropagation();
    if (event.key !== "Shift") isLeaving = event.key === "Escape";
  };
  addEventListener("keydown", onKey, true);
}

/** Comes before the game starts. */
export function prepareInput() {
  if (isEmbedded) leaveWayOut();
  else playPastSilentSwitch();
  wakeSoundOnInput();
  leaveBrowserKeys();
  followPinches();
}
