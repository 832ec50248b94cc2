// Runs inside an exported page, which holds everything that it reads. `src/export/page.rs` writes that page.

import { showInstead, supportProblem } from "./support.js";

/** @type {Map<string, string[]>} */
const held = new Map();
for (const part of document.querySelectorAll("script[data-name]")) {
  const name = part.getAttribute("data-name") ?? "";
  held.set(name, [...(held.get(name) ?? []), part.textContent ?? ""]);
}

/** @param {string} path */
const url = (path) =>
  `data:${path.endsWith(".js") ? "text/javascript" : "application/octet-stream"};base64,${held.get(path)}`;

/** @param {string} packed */
function bytes(packed) {
  const text = atob(packed);
  const unpacked = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) unpacked[index] = text.charCodeAt(index);
  return unpacked;
}

async function start() {
  const { shape, description, attributes } = JSON.parse(String(held.get("settings")));
  const data = new Float32Array(shape[0] * shape[1] * shape[2] * shape[3]);
  held
    .get("layer")
    ?.forEach((layer, index) => data.set(new Float32Array(bytes(layer).buffer), (index * data.length) / shape[0]));

  const styles = new TextDecoder().decode(bytes(String(held.get("viewer.css"))));
  document.adoptedStyleSheets = [await new CSSStyleSheet().replace(styles)];
  document.fonts.add(new FontFace("Atlas Sans", `url(${url("fonts/inter.woff2")})`, { weight: "100 900" }));
  document.fonts.add(new FontFace("Atlas Mono", `url(${url("fonts/jetbrains-mono.woff2")})`, { weight: "100 900" }));

  /** @type {typeof import("../wasm/viewer.js")} */
  const viewer = await import(url("wasm/viewer.js"));
  await viewer.default({ module_or_path: bytes(String(held.get("wasm/viewer_bg.wasm"))) });
  const { lang } = document.documentElement;
  viewer.speak(lang, new TextDecoder().decode(bytes(String(held.get(`locales/${lang}/strings.ftl`) ?? ""))));
  viewer.connectAssets({ locate: async (/** @type {string} */ path) => url(path) });

  /** @param {string} kind */
  const report = (kind) => kind === "select" || document.body.setAttribute("status", kind);
  const mounted = viewer.mount(document.body, report);
  mounted.give({ ...description, shape, data });
  mounted.set(attributes);
}

const problem = supportProblem(document.documentElement.lang);
if (problem) showInstead(problem);
else start().catch((thrown) => showInstead(String(thrown)));
