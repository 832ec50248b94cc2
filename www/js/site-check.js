// The site's message for an old browser. It runs as a classic script, since such a browser may not parse the modules.

import { showInstead, supportProblem } from "./support.js";

const languageInLink = /[?&]lang=([^&]+)/.exec(location.hash);
const problem = supportProblem(languageInLink ? languageInLink[1] : navigator.language);
if (problem) showInstead(problem);
