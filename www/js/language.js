// Chooses the language of a figure.

import { strings as en } from "../locales/en/glue.js";
import { strings as zh } from "../locales/zh/glue.js";

/** The few messages that JavaScript shows by itself, in each language. */
export const glue = { en, zh };

/** @typedef {keyof typeof glue} Language */

export const LANGUAGES = /** @type {Language[]} */ (Object.keys(glue));

/**
 * The first supported language among these BCP 47 tags, whatever its region.
 * @param {readonly (string | null | undefined)[]} tags
 */
export function firstSupported(tags) {
  const bases = tags.map((tag) => tag?.trim().toLowerCase().split(/[-_]/)[0] ?? "");
  return /** @type {Language | undefined} */ (bases.find((base) => Object.keys(glue).includes(base)));
}

/**
 * The first supported language among these tags, or else among the browser's languages, or else English.
 * @param {(string | null | undefined)[]} tags
 */
export const languageOf = (...tags) => firstSupported([...tags, ...navigator.languages]) ?? "en";
