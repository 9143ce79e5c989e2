// The site on loopback, and what all the tests share.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { deflateSync } from "node:zlib";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".json": "application/json", ".png": "image/png" };

export const RED_BALL = "[[ball]]\nposition = [-2, 1]\ncolor = '#ff0000'\n";
export const link = (text) => `#scene=1.${deflateSync(text).toString("base64url")}`;
export const native = (...words) => execFileSync(process.env.REBOND, words, { encoding: "utf8" }).trim();
/** A ball is shaded, so few of its pixels have its very colour. */
export const isRed = ([red, green, blue]) => red > 180 && green < 60 && blue < 60;
export const countReds = (bytes, step) => bytes.filter((_, at) => at % step === 0 && isRed(bytes.slice(at, at + 3))).length;
export const near = (value, expected) => assert.ok(Math.abs(value - expected) < 0.05, `${value} is not near ${expected}`);

/** Writes a file that lasts as long as the test, and gives its path. */
export function temporaryFile(test, name, contents) {
  const folder = mkdtempSync(join(tmpdir(), "rebond-"));
  test.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

/** A test may change `edit`, which each file passes through. A file for which it gives nothing is missing. */
export async function serveSite() {
  const site = { edit: (_name, bytes) => bytes, isDown: false };
  const server = createServer((request, response) => {
    if (site.isDown) return request.destroy();
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    const name = pathname.endsWith("/") ? "index.html" : basename(pathname);
    let body;
    try {
      body = readFileSync(join(process.env.SITE, name));
    } catch {}
    body = site.edit(name, body);
    if (searchParams.has("sandbox")) response.setHeader("Content-Security-Policy", "sandbox allow-scripts");
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => server.close().closeAllConnections();
  return Object.assign(site, { address: `http://127.0.0.1:${server.address().port}/a-folder/`, stop });
}

/** What a video says of its length, in seconds. */
export function duration(test, name, bytes) {
  const options = ["-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0"];
  return Number(execFileSync("ffprobe", [...options, temporaryFile(test, name, bytes)]));
}
