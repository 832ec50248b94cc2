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

const language = languageOf(linked(), chosen());
document.documentElement.lang = language;
// A module speaks one language, and the address holds the rest of the state.
addEventListener("hashchange", () => (linked() ?? language) === language || location.reload());

async function start() {
  const isFramed = document.body.hasAttribute("data-framed");
  if (!isFramed && top === self) workOffline();
  const [page] = await Promise.all([loadPage(language), declareFonts()]);
  page.mountSite(document.body, isFramed);
}

const problem = supportProblem(language);
if (problem) showInstead(problem);
else start().catch((thrown) => showInstead(glue[language].notLoaded(describe(thrown))));
