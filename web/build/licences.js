// Prints the licences of the crates and packages that are built into the game. Its arguments go to `cargo tree`.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{ name: string, version: string, license: string, repository: string | null, manifest_path: string }} Crate */

/** @param {string[]} words @returns {string} */
const cargo = (...words) => execFileSync("cargo", [...words, "--locked"], { encoding: "utf8", maxBuffer: 1e9 });

/** Those of a crate's fonts lie beside the fonts. @param {string} folder @returns {string[]} */
function licenceFiles(folder) {
  const within = (/** @type {string} */ place, /** @type {RegExp} */ pattern) =>
    (existsSync(place) ? readdirSync(place, { withFileTypes: true }) : [])
      .filter((entry) => entry.isFile() && pattern.test(entry.name))
      .map(({ name }) => join(place, name));
  return [...within(folder, /^(un)?licen[cs]e|^copying|^notice/i), ...within(join(folder, "fonts"), /\.txt$/)];
}

const tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none", ...process.argv.slice(2));
const used = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
/** @type {Crate[]} */
const packages = JSON.parse(cargo("metadata", "--format-version", "1", "--all-features")).packages;
const crates = packages.filter(({ name, version }) => name !== "rebond" && used.has(`${name} v${version}`));

/** Many crates have the same text, but for its spacing and its holders. @type {Map<string, { text: string, owners: Set<string> }>} */
const licences = new Map();
/** @param {string} owner @param {string} file */
function add(owner, file) {
  const [whole, holder] = [readFileSync(file, "utf8"), /^ *Copyright (\(c\)|©|\d{4}).*/gm];
  const text = whole.replace(holder, "").trim();
  const key = text.replace(/\s+/g, " ");
  const credit = [owner, ...(whole.match(holder) ?? [])].join(". ");
  licences.set(key, { text, owners: (licences.get(key)?.owners ?? new Set()).add(credit) });
}
add("KaTeX's fonts", "assets/fonts/OFL.txt");
add("Those that are used under Apache-2.0", "LICENSE-APACHE");
console.log("Rebond is built from these crates and npm packages. Their licences follow the list.\n");
/** @type {Record<string, { version: string, license: string, dev?: boolean }>} */
const modules = JSON.parse(readFileSync("web/package-lock.json", "utf8")).packages;
for (const [path, { version, license, dev }] of Object.entries(modules)) {
  const name = path.replace("node_modules/", "");
  if (!name || dev || name.startsWith("@types/")) continue;
  console.log(`${name} ${version} (${license})`);
  licenceFiles(join("web", path)).forEach((file) => add(name, file));
}
for (const { name, version, license, repository, manifest_path: manifest } of crates) {
  console.log([name, version, `(${license})`, repository ?? ""].join(" ").trim());
  // Apache-2.0 names no holder, so one copy serves all.
  const own = licenceFiles(dirname(manifest)).filter((file) => !/apache[^/\\]*$/i.test(file));
  own.forEach((file) => add(name, file));
}
for (const { text, owners } of licences.values()) console.log(`\n${"=".repeat(80)}\n${[...owners].join("\n")}\n\n${text}`);
