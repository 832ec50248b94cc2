// The entry of `index.html` and `embed.html`.

import "../attention-atlas.js";
import { describe } from "./error.js";
import { firstSupported, glue, languageOf } from "./language.js";
import { workOffline } from "./offline.js";
import { declareFonts, loadPage } from "./page.js";
import { showInstead, supportProblem } from "./support.js";

const languageInLink = () => firstSupported([new URLSearchParams(location.hash.split("?")[1]).get("lang")]);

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
/** @type {import("../wasm/page.js").MountedSite | undefined} */
let site;

/**
 * Mounts the site in the current language, in place of any that is there. Each language has its own instance of the
 * module, which finds its state in the address. Reloading the page would lose the files that the reader has opened.
 */
async function mountSite() {
  const wanted = language;
  site?.destroy();
  site = undefined;
  document.body.setAttribute("status", "loading");
  try {
    const [page] = await Promise.all([loadPage(wanted), declareFonts()]);
    if (wanted === language) site ??= page.mountSite(document.body, isFramed);
  } catch (thrown) {
    if (wanted === language) showInstead(glue[wanted].notLoaded(describe(thrown)));
  }
}

function followLanguageInLink() {
  const wanted = languageInLink() ?? language;
  if (wanted === language) return;
  language = wanted;
  document.documentElement.lang = language;
  mountSite();
}

document.documentElement.lang = language;
const problem = supportProblem(language);
if (problem) {
  showInstead(problem);
} else {
  if (!isFramed && top === self) workOffline();
  addEventListener("hashchange", followLanguageInLink);
  mountSite();
}
