// Makes elements with the same `link` attribute share one text and one selection.
//
// Linked elements may run in different WebAssembly instances, so their settings meet here. Which settings are shared is
// decided in `src/app/elements/linked.rs`.

/** @typedef {[name: string, value: string | null | undefined][]} Patch No value means a reset. */

/** @type {Map<Element, (patch: Patch) => void>} Each element, with the function that changes its figure. */
const members = new Map();
/** @type {Map<string, Map<string, string | null | undefined>>} For each link, what has changed so far. */
const changes = new Map();

/** @param {Element} element */
const linkOf = (element) => element.getAttribute("link")?.trim() ?? "";

/**
 * The other elements with the same link, in the order in which they joined the page.
 * @param {Element} element
 */
function partnersOf(element) {
  const link = linkOf(element);
  return [...members.keys()].filter((other) => link && other !== element && linkOf(other) === link);
}

/**
 * @param {Element} element
 * @param {(patch: Patch) => void} follow Applies a partner's changes.
 */
export function join(element, follow) {
  members.set(element, follow);
}

/** @param {Element} element */
export function leave(element) {
  members.delete(element);
  if (partnersOf(element).length === 0) changes.delete(linkOf(element));
}

/**
 * What an element takes over as it is drawn or linked: its partners' attributes where it has none of its own, and then
 * every change so far. A far element is drawn late, and must catch up.
 * @param {Element} element
 * @param {(name: string) => boolean} isShared
 * @returns {Patch}
 */
export function inheritedBy(element, isShared) {
  /** @type {Map<string, string | null>} */
  const inherited = new Map();
  // A file may not hold its partner's head, so it opens on its own.
  /** @param {string} name */
  const isOwn = (name) => element.hasAttribute(name) || (element.hasAttribute("src") && /^(layer|head)$/.test(name));
  for (const { name, value } of partnersOf(element).flatMap((partner) => [...partner.attributes])) {
    if (isShared(name) && !isOwn(name) && !inherited.has(name)) inherited.set(name, value);
  }
  return [...inherited, ...(changes.get(linkOf(element)) ?? [])];
}

/**
 * Passes an element's changes on to its partners.
 * @param {Element} element
 * @param {Patch} patch
 */
export function publish(element, patch) {
  const link = linkOf(element);
  if (!link || patch.length === 0) return;
  changes.set(link, new Map([...(changes.get(link) ?? []), ...patch]));
  for (const partner of partnersOf(element)) members.get(partner)?.(patch);
}
