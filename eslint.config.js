import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "package", ".cache"] },
  js.configs.recommended,
  { files: ["www/**", "python/**"], languageOptions: { globals: globals.browser } },
  // These give an old browser its message, so it must be able to parse them.
  { files: ["www/js/support.js", "www/js/site-check.js"], languageOptions: { ecmaVersion: 2015 } },
  { files: ["www/js/standalone.js"], languageOptions: { ecmaVersion: 2020 } },
  { files: ["bin/**"], languageOptions: { globals: globals.node } },
  // Tests, benchmarks and the screenshot script run in Node.js, and pass functions to the browser.
  {
    files: ["tests/**", "tools/bench/**", "tools/screenshot/**", "*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  { rules: { eqeqeq: ["error", "smart"], "prefer-const": "error", "no-var": "error" } },
];
