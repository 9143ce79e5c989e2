// The page's own words, and the cover that shows them before and instead of the game.

import { readStored, writeStored } from "./storage.js";

const WORDS = {
  en: {
    loading: "Loading…",
    starting: "Starting…",
    unsupported: "This browser cannot run Rebond. It needs WebGL2, and a version from mid-2023 or later.",
    failed: "Rebond has stopped. Reload the page to start it again.",
    updated: "A new version of Rebond is ready. It will start on your next visit.",
    copyAsk: "This browser needs one more tap to copy.",
    copy: "Copy",
    pasteAsk: "This browser does not let a page read the clipboard. Paste the scene, the link or the names here.",
    paste: "OK",
    cancel: "Cancel",
  },
  fr: {
    loading: "Chargement…",
    starting: "Démarrage…",
    unsupported: "Ce navigateur ne peut pas lancer Rebond. Il faut WebGL2 et une version de mi-2023 ou plus récente.",
    failed: "Rebond s’est arrêté. Rechargez la page pour le relancer.",
    updated: "Une nouvelle version de Rebond est prête. Elle démarrera à votre prochaine visite.",
    copyAsk: "Ce navigateur demande un appui de plus pour copier.",
    copy: "Copier",
    pasteAsk: "Ce navigateur ne laisse pas une page lire le presse-papiers. Collez ici la scène, le lien ou les noms.",
    paste: "OK",
    cancel: "Annuler",
  },
  ru: {
    loading: "Загрузка…",
    starting: "Запуск…",
    unsupported: "Этот браузер не может запустить Rebond. Нужны WebGL2 и версия не старше середины 2023 года.",
    failed: "Rebond остановился. Обновите страницу, чтобы запустить его снова.",
    updated: "Новая версия Rebond готова. Она запустится при следующем посещении.",
    copyAsk: "Этому браузеру нужно ещё одно нажатие, чтобы скопировать.",
    copy: "Копировать",
    pasteAsk: "Этот браузер не даёт странице читать буфер обмена. Вставьте сюда сцену, ссылку или имена.",
    paste: "Готово",
    cancel: "Отмена",
  },
};

/** The `?lang=` that the user has since chosen another language over. */
const OVERRULED = "rebond/overruled-language";

export let hasFailed = false;
export const isEmbedded = parameter("embed") !== null;

/** @param {string} id @returns {HTMLElement} */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** A value from the address's query. @param {string} name @returns {string | null} */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name);
}

/** A browser may block its storage. @param {string} key @returns {string | null} */
function remembered(key) {
  try {
    return readStored(key);
  } catch {
    return null;
  }
}

/** The language that the address asks for. @returns {string | null} */
export function askedLanguage() {
  return parameter("lang") === remembered(OVERRULED) ? null : parameter("lang");
}

/** The user's own choice now comes first, whenever this address is opened again. */
export function overruleLanguage() {
  try {
    writeStored(OVERRULED, parameter("lang") ?? remembered(OVERRULED) ?? undefined);
  } catch {
    // The choice itself cannot be stored then, which the game says.
  }
}

/** @param {keyof typeof WORDS.en} line @returns {string} */
export function translated(line) {
  const chosen = remembered("rebond/settings.toml")?.match(/^language = "(\w+)"/m)?.[1];
  const codes = [askedLanguage() ?? "", chosen ?? "", ...navigator.languages].map((locale) => locale.split("-")[0]);
  const code = /** @type {keyof typeof WORDS} */ (codes.find((code) => Object.hasOwn(WORDS, code)) ?? "en");
  document.documentElement.lang = code;
  return WORDS[code][line];
}

/** Puts a line on the cover. @param {keyof typeof WORDS.en} line */
export function say(line) {
  element("status").textContent = translated(line);
}

export function showGame() {
  element("cover").hidden = !hasFailed;
  // The focus would scroll a course page to its embedded scene.
  if (!isEmbedded) element("game").focus();
}

/** Only the first cause is shown, since the others follow from it. @param {string} cause */
export function showFailure(cause) {
  console.error(cause);
  if (hasFailed) return;
  hasFailed = true;
  say("failed");
  element("cause").textContent = cause;
  element("progress").hidden = true;
  element("cover").hidden = false;
}
