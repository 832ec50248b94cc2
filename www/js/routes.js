// Which WebAssembly module a page of the site needs. `src/app/site/on_demand.rs` has the other side of this.

/**
 * The module that holds the page at an address.
 * @param {string} hash Such as `#/learn/cnn?step=2`.
 */
export function moduleOf(hash) {
  return /^#?\/*(analy[sz]e|bench|chat|graph|learn|model|playlist|train|worksheet)\b/.test(hash) ? "full" : "page";
}
