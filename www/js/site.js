// The entry of `index.html` and `embed.html`.

import "../attention-atlas.js";
import { describe } from "./error.js";
import { firstKnown, glue, languageOf } from "./language.js";
import { workOffline } from "./offline.js";
import { declareFonts, loadPage } from "./page.js";
import { showInstead, supportProblem } from "./support.js";

const linked = () => firstKnown([new URLSearchParams(location.hash.split("?")[1]).get("lang")]);

function chosen() {
  try {
    return localStorage.getItem("attention-atlas-language");
  } catch {
    return null;
  }
}

const isFramed = document.body.hasAttribute("data-framed");
let language = languageOf(linked(), chosen());
/** @type {import("../wasm/page.js").MountedSite | undefined} */
let site;

/**
 * A module speaks one language, so another language takes another module. The address holds the state, and the page is
 * not reloaded, since that would forget the files that the reader has opened.
 */
async function show() {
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

function followLanguage() {
  const wanted = linked() ?? language;
  if (wanted === language) return;
  language = wanted;
  document.documentElement.lang = language;
  show();
}

document.documentElement.lang = language;
const problem = supportProblem(language);
if (problem) {
  showInstead(problem);
} else {
  if (!isFramed && top === self) workOffline();
  addEventListener("hashchange", followLanguage);
  show();
}
