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
/** Whether the site has changed to the full module. That holds every page, so the site never changes back. */
let isFull = false;
/** @type {import("../wasm/page.js").MountedSite | undefined} */
let site;
/** Counts the calls of `mountSite`, of which only the latest may finish. */
let attempts = 0;

/**
 * Mounts the site from the module that the address needs and in the current language, in place of any that is there.
 * Each instance of a module finds its state in the address. Reloading the page would lose the files that the reader has
 * opened.
 */
async function mountSite() {
  const attempt = ++attempts;
  const wantsFull = isFull || needsFullModule();
  document.body.setAttribute("status", "loading");
  try {
    const loadModule = wantsFull ? loadFull : loadPage;
    const moreStyles = wantsFull ? loadFullStyles() : undefined;
    const [page, styles] = await Promise.all([loadModule(language), moreStyles, declareFonts()]);
    if (attempt !== attempts) return;
    unmountSite();
    if (styles && !document.adoptedStyleSheets.includes(styles)) document.adoptedStyleSheets.push(styles);
    document.body.setAttribute("status", "loading");
    isFull = wantsFull;
    site = page.mountSite(document.body, isFramed);
  } catch (thrown) {
    if (attempt !== attempts) return;
    unmountSite();
    showInstead(glue[language].notLoaded(describe(thrown)));
  }
}

function unmountSite() {
  site?.destroy();
  site = undefined;
}

function followLink() {
  const wantedLanguage = languageInLink() ?? language;
  // While only the module changes, the old site stays, and says that the page is loading.
  if (wantedLanguage !== language) unmountSite();
  language = wantedLanguage;
  document.documentElement.lang = language;
  if (!site || (needsFullModule() && !isFull)) {
    mountSite();
  } else {
    // The reader has come back to a page of the running site, so a load that is under way must not replace that.
    attempts++;
  }
}

document.documentElement.lang = language;
const problem = supportProblem(language);
if (problem) {
  showInstead(problem);
} else {
  if (!isFramed && top === self) workOffline();
  addEventListener("hashchange", followLink);
  // The site has gone to another page by itself, as when a graph's file is dropped on it.
  addEventListener("attn-page", followLink);
  mountSite();
}
