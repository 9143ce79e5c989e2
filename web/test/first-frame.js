// Times a first visit in headless Chromium, up to the first frame of the game. Its arguments are built sites.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { startSite } from "./playwright.js";

const VISITS = 5;
/** In bytes a second, and milliseconds. */
const SCHOOL_LINE = { downloadThroughput: 10e6 / 8, uploadThroughput: -1, latency: 40, offline: false };

/** @param {Awaited<ReturnType<typeof startSite>>} site @param {string} address @param {object} [line] @returns {Promise<string>} */
async function medianSeconds(site, address, line) {
  const times = [];
  for (let visit = 0; visit < VISITS; visit++) {
    const { page } = await site.visitor({ after() {} });
    if (line) await (await page.context().newCDPSession(page)).send("Network.emulateNetworkConditions", line);
    await page.goto(address, { waitUntil: "commit" });
    const shown = await page.waitForFunction(() => document.getElementById("cover")?.hidden && performance.now());
    times.push(await shown.jsonValue());
    await page.context().close();
  }
  return (times.sort((a, b) => a - b)[VISITS >> 1] / 1000).toFixed(1);
}

const site = await startSite();
for (const folder of process.argv.slice(2)) {
  process.env.SITE = folder;
  const file = resolve(folder, "rebond.html");
  console.log(folder, {
    "10 Mbit/s": await medianSeconds(site, site.address, SCHOOL_LINE),
    loopback: await medianSeconds(site, site.address),
    disk: existsSync(file) && (await medianSeconds(site, pathToFileURL(file).href)),
  });
}
await site.stop();
