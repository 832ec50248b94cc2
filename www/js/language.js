// Which language a figure speaks.

import { strings as en } from "../locales/en/glue.js";
import { strings as zh } from "../locales/zh/glue.js";

export const glue = { en, zh };

/** @typedef {keyof typeof glue} Language */

export const LANGUAGES = /** @type {Language[]} */ (Object.keys(glue));

/**
 * The first of these tags that names one of ours, whatever its region.
 * @param {readonly (string | null | undefined)[]} tags
 */
export function firstKnown(tags) {
  const bases = tags.map((tag) => tag?.trim().toLowerCase().split(/[-_]/)[0] ?? "");
  return /** @type {Language | undefined} */ (bases.find((base) => Object.keys(glue).includes(base)));
}

/**
 * The same, and then the browser's.
 * @param {(string | null | undefined)[]} tags
 */
export const languageOf = (...tags) => firstKnown([...tags, ...navigator.languages]) ?? "en";
