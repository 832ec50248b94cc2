// Tells whether this browser can run the figures. Old browsers must be able to parse this file, so it has no new
// syntax, and it holds its own messages. `cargo xtask dist` copies it into the scripts that cannot import it.

/** A WebAssembly module with one function, which holds a SIMD instruction. */
const SIMD_MODULE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11,
];

function hasSimd() {
  return typeof WebAssembly === "object" && WebAssembly.validate(new Uint8Array(SIMD_MODULE));
}

/** These are the newest features that the figures cannot do without. A browser that has them has all the others. */
function missingFeatures() {
  const missing = [];
  if (!hasSimd()) missing.push("WebAssembly SIMD");
  if (!("adoptedStyleSheets" in document)) missing.push("adoptedStyleSheets");
  if (!window.CSS || !CSS.supports("color", "color-mix(in srgb, red, blue)")) missing.push("color-mix()");
  return missing;
}

/**
 * A message for the reader, or "" if the browser has all that is needed.
 * @param {string} language
 */
export function supportProblem(language) {
  const missing = missingFeatures().join(", ");
  if (!missing) return "";
  if (/^zh/i.test(language)) {
    const versions = "Chrome 或 Edge 111、Firefox 114、Safari 16.4 或更新的版本";
    return "此浏览器缺少 " + missing + "，无法运行 Attention Atlas。请使用 " + versions + "。";
  }
  const versions = "Chrome or Edge 111, Firefox 114, Safari 16.4, or a later version";
  return "This browser cannot run Attention Atlas, because it lacks " + missing + ". Use " + versions + ".";
}

/**
 * Replaces everything on the page with a message.
 * @param {string} message
 */
export function showInstead(message) {
  const paragraph = document.createElement("p");
  paragraph.textContent = message;
  paragraph.setAttribute("role", "alert");
  paragraph.style.cssText = "max-width: 36em; margin: 3em auto; padding: 0 1em; font: 17px/1.5 sans-serif";
  document.body.textContent = "";
  document.body.appendChild(paragraph);
  document.body.setAttribute("status", "error");
}
