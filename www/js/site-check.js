// The site's first script. It starts the download of the page's WebAssembly, or gives an old browser a message. It runs
// as a classic script, since such a browser may not parse the modules.

import { moduleOf } from "./routes.js";
import { showInstead, supportProblem } from "./support.js";

/** @param {Partial<HTMLLinkElement>} properties */
function addLink(properties) {
  document.head.appendChild(Object.assign(document.createElement("link"), properties));
}

const languageInLink = /[?&]lang=([^&]+)/.exec(location.hash);
const problem = supportProblem(languageInLink ? languageInLink[1] : navigator.language);
if (problem) {
  showInstead(problem);
} else {
  const path = "wasm/" + moduleOf(location.hash);
  addLink({ rel: "modulepreload", href: path + ".js" });
  addLink({ rel: "preload", href: path + "_bg.wasm", as: "fetch", crossOrigin: "anonymous" });
}
