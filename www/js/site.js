// The entry of `index.html` and `embed.html`.

import "../attention-atlas.js";
import { describe } from "./error.js";
import { firstSupported, glue, languageOf } from "./language.js";
import { workOffline } from "./offline.js";
import { declareFonts, loadFull, loadFullStyles, loadPage } from "./page.js";
import { moduleOf } from "./routes.js";
import { showInstead, supportProblem } from "./support.js";

const languageInLink = () => firstSupported([new URLSearchParams(location.hash.split("?")[1]).get("lang")]);

const needsFullModule = () => moduleOf(location.hash) === "full";

/** The language that the reader last chose. A browser may refuse access to its storage. */
function storedLanguage() {
  try {
    return localStorage.getItem("attention-atlas-language");
  } catch {
    return null;
  }
}

const isFramed = document.body.hasAttribute("data-framed");
let language = languageOf(languageInLink(), storedLanguage());
// The full module holds every page, so the site never goes back from it.
let loadModule = needsFullModule() ? loadFull : loadPage;
/** @type {import("../wasm/page.js").MountedSite | undefined} */
let site;
/** Counts the calls of `mountSite`, of which only the latest may finish. */
let attempts = 0;
let hasFailed = false;

/**
 * Mounts the site from the current module and in the current language, in place of any that is there. Each instance of
 * a module finds its state in the address. Reloading the page would lose the files that the reader has opened.
 */
async function mountSite() {
  const attempt = ++attempts;
  hasFailed = false;
  document.body.setAttribute("status", "loading");
  try {
    const moreStyles = loadModule === loadFull ? loadFullStyles() : undefined;
    const [page, styles] = await Promise.all([loadModule(language), moreStyles, declareFonts()]);
    if (attempt !== attempts) return;
    unmountSite();
    if (styles && !document.adoptedStyleSheets.includes(styles)) document.adoptedStyleSheets.push(styles);
    document.body.setAttribute("status", "loading");
    site = page.mountSite(document.body, isFramed);
  } catch (thrown) {
    if (attempt !== attempts) return;
    unmountSite();
    showInstead(glue[language].notLoaded(describe(thrown)));
    // Back must still lead to the pages that did load.
    loadModule = loadPage;
    hasFailed = true;
  }
}

function unmountSite() {
  site?.destroy();
  site = undefined;
}

function followLink() {
  const wantedLanguage = languageInLink() ?? language;
  const wantedModule = needsFullModule() ? loadFull : loadModule;
  if (wantedLanguage === language && wantedModule === loadModule && !hasFailed) return;
  // While only the module changes, the old site stays, and says that the page is loading.
  if (wantedLanguage !== language) unmountSite();
  language = wantedLanguage;
  loadModule = wantedModule;
  document.documentElement.lang = language;
  mountSite();
}

document.documentElement.lang = language;
const problem = supportProblem(language);
if (problem) {
  showInstead(problem);
} else {
  if (!isFramed && top === self) workOffline();
  addEventListener("hashchange", followLink);
  mountSite();
}
