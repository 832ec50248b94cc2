// Loads the WebAssembly modules that draw, and the fonts and styles that they draw with.

import { assets, once, readText } from "./assets.js";
import * as client from "./client.js";
import { readerIn } from "./files.js";
import { LANGUAGES } from "./language.js";

/** @import { Language } from "./language.js" */

/**
 * Loads and starts an instance of a module. An instance holds one language's strings. Each other language imports the
 * script with its own URL fragment, which makes the browser create a separate instance with its own memory.
 * @param {"page" | "full" | "viewer" | "heatmap"} name
 * @param {Language} language
 */
async function loadModule(name, language) {
  const [scriptUrl, binaryUrl] = await Promise.all([`wasm/${name}.js`, `wasm/${name}_bg.wasm`].map(assets.locate));
  const isEnglish = language === "en";
  const [module, response, strings] = await Promise.all([
    import(/* @vite-ignore */ /* webpackIgnore: true */ isEnglish ? scriptUrl : `${scriptUrl}#${language}`),
    fetch(binaryUrl),
    // English is built into the module.
    isEnglish ? "" : readText(`locales/${language}/strings.ftl`),
  ]);
  await module.default({ module_or_path: response });
  module.setLanguage(language, strings);
  module.connectAssets(assets);
  module.connectReader(readerIn(language));
  return module;
}

/**
 * Wraps `load` so that it runs once for each language.
 * @template T
 * @param {(language: Language) => Promise<T>} load
 * @returns {(language: Language) => Promise<T>}
 */
function oncePerLanguage(load) {
  const loaders = Object.fromEntries(LANGUAGES.map((language) => [language, once(() => load(language))]));
  return (language) => loaders[language]();
}

/**
 * Makes the loader of a module that draws the site, and sends jobs to the worker.
 * @param {"page" | "full"} name
 */
const siteLoader = (name) =>
  oncePerLanguage(async (language) => {
    /** @type {typeof import("../wasm/page.js")} */
    const page = await loadModule(name, language);
    /** @type {typeof client.start} */
    const start = (job, listener) => client.start(job, listener, language, true);
    page.connectWorker({ start, end: client.end, gpuFault: client.gpuFault });
    return page;
  });

/** Loads the module that the site starts with, which also draws the explorer. */
export const loadPage = siteLoader("page");

/** Loads the module that holds all of that, and every other page too. */
export const loadFull = siteLoader("full");

/**
 * Makes the loaders of a small module, which draws only `<attn-heatmap>`, and of its stylesheet.
 * @param {"viewer" | "heatmap"} name
 */
function viewerLoaders(name) {
  const loadStyles = stylesLoader(`${name}.css`);
  /** @type {(language: Language) => Promise<typeof import("../wasm/viewer.js")>} */
  const load = oncePerLanguage((language) => loadModule(name, language));
  return { loadModule: load, loadStyles: () => Promise.all([loadStyles()]) };
}

/** @param {string} path */
const stylesLoader = (path) => once(async () => new CSSStyleSheet().replace(await readText(path)));
const loadPageStyles = stylesLoader("attention-atlas.css");
/** These follow the page's styles. */
export const loadFullStyles = stylesLoader("full.css");
const heatmapLoaders = viewerLoaders("heatmap");
const textViewLoaders = viewerLoaders("viewer");

/**
 * What loads an element's module, and its stylesheets.
 * @param {string} tag
 * @param {boolean} needsTextView The smallest module has none.
 */
export function loadersOf(tag, needsTextView) {
  if (tag === "attn-heatmap") return needsTextView ? textViewLoaders : heatmapLoaders;
  return tag === "attn-explorer"
    ? { loadModule: loadPage, loadStyles: () => Promise.all([loadPageStyles()]) }
    : { loadModule: loadFull, loadStyles: () => Promise.all([loadPageStyles(), loadFullStyles()]) };
}

/** The characters in the small `-basic` fonts. `tools/samples/make_fonts.py` lists the same ones. */
const BASIC_RANGE = "U+20-7E,U+A0,U+B1,U+B7,U+D7,U+2013,U+2019,U+201C-201D,U+2026,U+2039-203A,U+2192-2193,U+2212";

/**
 * A font declared inside a shadow root has no effect, so these go on the document. Each loads when it is first used,
 * and a later one is tried first.
 */
export const declareFonts = once(async () => {
  for (const [family, file, unicodeRange = "U+0-10FFFF"] of [
    ["Atlas Sans", "inter"],
    ["Atlas Mono", "jetbrains-mono"],
    ["Atlas Math", "stix-two-math"],
    ["Atlas Sans", "inter-basic", BASIC_RANGE],
    ["Atlas Mono", "jetbrains-mono-basic", BASIC_RANGE],
  ]) {
    const source = `url("${await assets.locate(`fonts/${file}.woff2`)}")`;
    document.fonts.add(new FontFace(family, source, { weight: "100 900", display: "swap", unicodeRange }));
  }
});
