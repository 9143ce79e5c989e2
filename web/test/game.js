// The game as its log shows it. Each kind of browser adds `frames`, `click` and `keys`.

import { setTimeout as sleep } from "node:timers/promises";

/** Only a failing test waits this long, in milliseconds. */
export const PATIENCE = 90_000;

export class LoggedGame {
  events = [];
  errors = [];
  /** How many of the events have been waited past. */
  read = 0;

  record(text) {
    const line = text.match(/\.rs:\d+%c\s*(\S+)(.*)/s);
    const fields = [...(line?.[2] ?? "").matchAll(/(\w+) = ([^;]+);/g)].map(([, key, value]) => [key, Number(value)]);
    if (line) this.events.push({ name: line[1], ...Object.fromEntries(fields) });
  }

  /** Fetches new lines, where the browser does not send them by itself. */
  async poll() {}

  /** Reads the log up to the next event of this name that `accepts` takes. */
  async next(name, accepts = () => true) {
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline && !this.errors.length; await sleep(20)) {
      await this.poll();
      while (this.read < this.events.length) {
        const event = this.events[this.read++];
        if (event.name === name && accepts(event)) return event;
      }
    }
    throw new Error(`no ${name} after ${JSON.stringify(this.events.slice(-5))} ${this.errors}`);
  }

  has(name) {
    return this.events.some((event) => event.name === name);
  }

  /** The pixel at these shares of a part's width and height. */
  spot(part, across = 0.5, down = 0.5) {
    const { left, top, right, bottom } = this.events.findLast(({ name }) => name === `layout-${part}`);
    return [left + (right - left) * across, top + (bottom - top) * down].map(Math.round);
  }

  /** The pixel that shows this place in a 6 by 4 metre arena. */
  place(x, y) {
    return this.spot("arena", 0.5 + x / 6, 0.5 - y / 4);
  }

  arenaWidth() {
    return this.place(3, 0)[0] - this.place(-3, 0)[0];
  }

  async press(part) {
    await this.frames();
    await this.click(this.spot(part));
  }
}
