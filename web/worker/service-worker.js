// Keeps one whole version of the game for offline use.
//
// A new version is fetched in the background, and replaces the old one only once all of it has come. An
// open tab needs no more files, so it plays on, and gets the new version when it is next opened.

/** The build fills this in, which also makes the browser see the worker as new. @type {{ version: string, pack: string }} */
const BUILD = JSON.parse("{{build}}");
const FILES = ["./", "manifest.json", "icon-192.png", "icon-512.png"];

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
/** One site may have the game in several folders. */
const CACHE_PREFIX = `rebond ${scope} `;
const CACHE = CACHE_PREFIX + BUILD.version;

async function install() {
  const cache = await caches.open(CACHE);
  // The pack's name has its digest, so the copy that the page has just downloaded will do.
  await cache.addAll([BUILD.pack, ...FILES.map((file) => new Request(file, { cache: "no-cache" }))]);
  const page = await (await cache.match("./"))?.text();
  if (!page?.includes(BUILD.pack)) throw new Error("The server has parts of two versions.");
  await worker.skipWaiting();
}

async function activate() {
  const old = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {string} file @param {Request} request @returns {Promise<Response>} */
async function answer(file, request) {
  return (await caches.match(file, { cacheName: CACHE })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  const file = [BUILD.pack, ...FILES].find((file) => new URL(file, scope).href === address);
  if (file) event.respondWith(answer(file, event.request));
});
