// The built-in model as the mock hub's `atlas/small`, so that the built-in itself gives the right answer.

import { readFileSync } from "node:fs";

import { ROOT } from "./servers.js";

export const WEIGHTS = readFileSync(`${ROOT}/www/models/builtin/model.safetensors`);

/** One layer's maps, and with `top`, the likeliest word. */
export const compute = (page, source, options, { layer = 2, top = false } = {}) =>
  page.evaluate(
    async ([source, options, layer, top]) => {
      window.reports = [];
      const model = await window.atlas.loadModel(source, {
        ...options,
        onProgress: (report) => window.reports.push(report),
      });
      const run = await model.run({ text: "The cat sat. The cat" });
      const result = { map: [...(await run.attention(layer)).data], top: top && (await run.top(1)) };
      model.dispose();
      return result;
    },
    [source, options, layer, top],
  );

export const refusalOf = (page, source, options) =>
  page.evaluate(
    ([source, options]) =>
      window.refusal(
        window.atlas.loadModel(source, options).then(async (model) => (await model.run({ text: "a b" })).attention(2)),
      ),
    [source, options],
  );

/** Runs a function in every worker that starts from now on, before the worker's own code. */
export async function beforeWorkers(page, change) {
  const script = readFileSync(`${ROOT}/dist/js/worker.js`, "utf8");
  const answer = { contentType: "text/javascript", headers: { "access-control-allow-origin": "*" } };
  // To Chromium, a script that comes this way is from the internet, and so may not reach loopback unasked.
  await page.context().grantPermissions(["local-network-access"]);
  await page.route("**/js/worker.js", (route) => route.fulfill({ ...answer, body: `(${change})();\n${script}` }));
}

/** The weights that an element shows, row by row, with 0 where they are masked. */
export async function shownWeights(element) {
  const text = await element.evaluate(async (element) => (await element.export("csv")).text());
  const [, ...rows] = text.trim().split("\r\n");
  return rows.flatMap((row) => row.replaceAll('"', "").split(",").slice(1).map(Number));
}

/** The same, straight from the built-in model on the CPU. */
export const builtinWeights = (page, text, layer, head) =>
  page.evaluate(
    async ([text, layer, head]) => {
      const model = await window.atlas.loadModel("builtin", { backend: "cpu" });
      const { shape, data } = await (await model.run({ text })).attention(layer);
      return [...data.subarray(head * shape[1] ** 2, (head + 1) * shape[1] ** 2)];
    },
    [text, layer, head],
  );

/** Adds an element to a page that has imported the module. */
export async function addElement(page, tag, attributes) {
  const id = await page.evaluate(
    ([tag, attributes]) => {
      const element = Object.assign(document.createElement(tag), { id: `e${document.body.childElementCount}` });
      for (const pair of Object.entries(attributes)) element.setAttribute(...pair);
      return document.body.appendChild(element).id;
    },
    [tag, attributes],
  );
  return page.locator(`#${id}`);
}

/** Makes new workers reject relaxed SIMD, as Safari does. Their probe for it is the only module that they validate. */
export const withoutRelaxedSimd = (page) => beforeWorkers(page, () => (WebAssembly.validate = () => false));
