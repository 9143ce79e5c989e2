// Fills in index.html. The build makes both pages with it, and so does "Save as web page".

/**
 * @typedef {object} Parts
 * @property {string} icon A data URL.
 * @property {string} code The page's scripts, as one.
 * @property {number} bytes The size of the pack, which is the game's compressed WebAssembly.
 */

/** @param {string} template @param {Record<string, string | number>} parts @returns {string} */
function fill(template, parts) {
  return template.replace(/\{\{(\w+)\}\}/g, (_, name) => String(parts[name]));
}

/** @param {string} template @param {Parts} parts @param {string} address The pack's. @returns {string} */
export function hostedPage(template, parts, address) {
  const links = '<link rel="manifest" href="manifest.json">\n<link rel="apple-touch-icon" href="icon-512.png">';
  return fill(template, { ...parts, links, address, pack: "" });
}

/** @param {string} template @param {Parts} parts @param {string} pack In Base64. @returns {string} */
export function standalonePage(template, parts, pack) {
  return fill(template, { ...parts, links: "", address: "", pack });
}
