// Copying and pasting, also where the Clipboard API is missing or refuses.

import { element, translated } from "./cover.js";

/** Plain HTTP has only this older way. @param {string} text @returns {boolean} */
function copyByCommand(text) {
  let isCopied = false;
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    // The game would take it for Ctrl+C, and copy again.
    event.stopPropagation();
    isCopied = true;
  };
  addEventListener("copy", fill, true);
  document.execCommand("copy");
  removeEventListener("copy", fill, true);
  return isCopied;
}

/**
 * Shows a field of the page's own. Its button runs `confirm` within the user's gesture, which
 * the game's buttons cannot, as they act a frame later.
 * @param {"copy" | "paste"} purpose @param {string} text
 * @param {(text: string) => boolean} confirm Says whether it succeeded.
 */
function ask(purpose, text, confirm, question = translated(`${purpose}Ask`)) {
  const dialog = /** @type {HTMLDialogElement} */ (element("clipboard"));
  const field = /** @type {HTMLTextAreaElement} */ (element("clipboard-text"));
  element("clipboard-ask").textContent = question;
  Object.assign(field, { value: text, readOnly: purpose === "copy" });
  Object.assign(element("clipboard-cancel"), { textContent: translated("cancel"), onclick: () => dialog.close() });
  const onclick = () => {
    field.select();
    if (confirm(field.value)) dialog.close();
  };
  Object.assign(element("clipboard-confirm"), { textContent: translated(purpose), onclick });
  dialog.oncopy = dialog.oncut = dialog.onpaste = (event) => event.stopPropagation();
  dialog.onclose = () => element("game").focus();
  if (!dialog.open) dialog.showModal();
  field.select();
}

/** @param {string} text @param {() => void} onCopied */
export async function copy(text, onCopied) {
  const tryCommand = () => {
    const isCopied = copyByCommand(text);
    if (isCopied) onCopied();
    return isCopied;
  };
  try {
    await navigator.clipboard.writeText(text);
    onCopied();
  } catch {
    if (!tryCommand()) ask("copy", text, tryCommand);
  }
}

/** @param {(text: string) => void} onPasted */
export async function paste(onPasted) {
  try {
    onPasted(await navigator.clipboard.readText());
  } catch {
    edit(translated("pasteAsk"), "", onPasted);
  }
}

/** @param {string} question @param {string} text What the field holds at first. @param {(text: string) => void} onDone */
export function edit(question, text, onDone) {
  const confirm = (/** @type {string} */ edited) => {
    onDone(edited);
    return true;
  };
  ask("paste", text, confirm, question);
}
