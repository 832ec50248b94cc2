// Runs inside an exported page, which holds everything that it reads. `src/ui/export/web_page.rs` writes that page.

import { showInstead, supportProblem } from "./support.js";

/** @type {Map<string, string[]>} The text of the page's data elements, by name. Only "layer" has more than one. */
const embedded = new Map();
for (const part of document.querySelectorAll("script[data-name]")) {
  const name = part.getAttribute("data-name") ?? "";
  embedded.set(name, [...(embedded.get(name) ?? []), part.textContent ?? ""]);
}

/** @param {string} name */
const embeddedText = (name) => embedded.get(name)?.join() ?? "";

/** @param {string} path A file that the page lacks gets a URL that cannot be fetched. */
const dataUrl = (path) =>
  `data:${path.endsWith(".js") ? "text/javascript" : "application/octet-stream"};base64,${embedded.get(path)}`;

/** @param {string} base64 */
function decodeBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** @param {string} path */
const readText = (path) => new TextDecoder().decode(decodeBase64(embeddedText(path)));

async function start() {
  const { shape, description, attributes } = JSON.parse(embeddedText("settings"));
  const [layers, heads, queries, keys] = shape;
  const layerSize = heads * queries * keys;
  const data = new Float32Array(layers * layerSize);
  for (const [layer, base64] of (embedded.get("layer") ?? []).entries()) {
    data.set(new Float32Array(decodeBase64(base64).buffer), layer * layerSize);
  }

  document.adoptedStyleSheets = [await new CSSStyleSheet().replace(readText("viewer.css"))];
  document.fonts.add(new FontFace("Atlas Sans", `url(${dataUrl("fonts/inter.woff2")})`, { weight: "100 900" }));
  document.fonts.add(
    new FontFace("Atlas Mono", `url(${dataUrl("fonts/jetbrains-mono.woff2")})`, { weight: "100 900" }),
  );

  /** @type {typeof import("../wasm/viewer.js")} */
  const viewer = await import(dataUrl("wasm/viewer.js"));
  await viewer.default({ module_or_path: decodeBase64(embeddedText("wasm/viewer_bg.wasm")) });
  const { lang } = document.documentElement;
  // An English page holds no strings, since the module has them.
  viewer.setLanguage(lang, readText(`locales/${lang}/strings.ftl`));
  viewer.connectAssets({ locate: async (/** @type {string} */ path) => dataUrl(path) });

  /** @param {string} kind */
  const report = (kind) => {
    if (kind !== "select" && kind !== "change") document.body.setAttribute("status", kind);
  };
  const mounted = viewer.mount(document.body, report);
  mounted.setData({ ...description, shape, data });
  mounted.setAttributes(attributes);
}

const problem = supportProblem(document.documentElement.lang);
if (problem) showInstead(problem);
else start().catch((thrown) => showInstead(String(thrown)));
