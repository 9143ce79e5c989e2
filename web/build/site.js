// Makes the hosted page and rebond.html. Its arguments are the folder of wasm-bindgen's output, and the site's.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

import { hostedPage, standalonePage } from "../template.js";

const web = fileURLToPath(new URL("..", import.meta.url));
const [bound, site] = process.argv.slice(2).map((folder) => resolve(folder));

/** @param {string | Buffer} contents @returns {string} */
const digest = (contents) => createHash("sha256").update(contents).digest("hex").slice(0, 12);

/** The page's scripts and wasm-bindgen's import each other, as if they lay in one folder. @type {import("esbuild").Plugin} */
const bindings = {
  name: "bindings",
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/rebond\.js$/ }, () => ({ path: join(bound, "rebond.js") }));
    bundler.onResolve({ filter: /^\.\/(page|video)\.js$/ }, ({ path }) => ({ path: join(web, path) }));
  },
};

const bundle = await build({
  entryPoints: [join(web, "load.js")],
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  loader: { ".html": "text" },
  plugins: [bindings],
  // wasm-bindgen names a module once for each function that it imports.
  logOverride: { "duplicate-object-key": "silent" },
  write: false,
});
const code = bundle.outputFiles[0].text;
if (/<\/script|<!--/i.test(code)) throw new Error("The scripts have text that would break their element.");

// The page unpacks it, so the download is small on any server. Gzip, which a browser has built in, leaves 60% more.
const compression = ["--stdout", "--threads=1", "--check=crc32", "--lzma2=preset=9e,dict=32MiB,lc=4,pb=0"];
const pack = execFileSync("xz", [...compression, join(bound, "rebond_bg.wasm")], { maxBuffer: 1e9 });
const packName = `rebond-${digest(pack)}.pack`;
const template = readFileSync(join(web, "index.html"), "utf8");
const icon = `data:image/png;base64,${readFileSync(join(web, "../assets/icon-192.png"), "base64")}`;
const parts = { icon, code, bytes: pack.length };
const page = hostedPage(template, parts, packName);
const copies = ["manifest.json", "../assets/icon-192.png", "../assets/icon-512.png"].map((file) => join(web, file));
const version = digest([page, ...copies.map((file) => readFileSync(file, "base64"))].join());
const worker = readFileSync(join(web, "worker/service-worker.js"), "utf8");

for (const old of readdirSync(site).filter((name) => /^rebond-\w{12}\.pack$/.test(name))) rmSync(join(site, old));
for (const file of copies) copyFileSync(file, join(site, basename(file)));
writeFileSync(join(site, packName), pack);
writeFileSync(join(site, "index.html"), page);
writeFileSync(join(site, "rebond.html"), standalonePage(template, parts, pack.toString("base64")));
writeFileSync(join(site, "service-worker.js"), worker.replace('"{{build}}"', JSON.stringify(JSON.stringify({ version, pack: packName }))));
