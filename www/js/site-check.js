// The site's message for an old browser. It runs as a classic script, since such a browser may not parse the modules.

import { showInstead, supportProblem } from "./support.js";

const linked = /[?&]lang=([^&]+)/.exec(location.hash);
const problem = supportProblem(linked ? linked[1] : navigator.language);
if (problem) showInstead(problem);
