// An idle game waits for its canvas's own events, so it must be woken for any others.

let wake = () => {};

/** @param {() => void} listener */
export function onWake(listener) {
  wake = listener;
}

export function wakeGame() {
  wake();
}
