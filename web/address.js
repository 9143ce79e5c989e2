// The link in the address bar, and the scene that a saved page opens with.

import { isEmbedded } from "./cover.js";
import { deliver, isWaiting } from "./inbox.js";

/** Whoever gets a link has a language of their own, so the query is left out. @returns {string | undefined} */
export function ownAddress() {
  return /^https?:$/.test(location.protocol) ? location.origin + location.pathname : undefined;
}

/** An embedded scene's address is its host's to choose. @param {string} address */
function replaceAddress(address) {
  try {
    if (!isEmbedded) history.replaceState(null, "", address);
  } catch {
    // A sandboxed frame may not, as in the preview of a mailed page. A reload then starts afresh.
  }
}

/** Keeps a link in the address, for a reload to open. @param {string} fragment */
export function keepLink(fragment) {
  if (location.hash !== `#${fragment}` && !isWaiting("link")) replaceAddress(`#${fragment}`);
}

/** Takes the fragment off the address, once the scene is no longer the link's. */
export function forgetLink() {
  if (location.hash && !isWaiting("link")) replaceAddress(location.href.split("#")[0]);
}

/** @param {string} address */
function noticeLink(address) {
  const { hash } = new URL(address);
  if (hash) deliver("link", hash.slice(1));
}

const { content: opening } = /** @type {HTMLMetaElement} */ (document.querySelector("meta[name=rebond-opening]"));
noticeLink(location.href);
if (opening && !isWaiting("link")) deliver("opening", opening);
// The event comes late, and by then a frame may have taken the fragment off.
addEventListener("hashchange", ({ newURL }) => noticeLink(newURL));
