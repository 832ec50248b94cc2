// What sliding windows, revisions and the newer blocks look like on the pages. `models.spec.js` has their numbers.

import { readFileSync } from "node:fs";

import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, parameters, settled } from "./support/page.js";
import { ROOT } from "./support/servers.js";

const TEXT = "a or the cat went to the street.";

test("a window is masked in the map, the cell's arithmetic, the export and the saved run @no-webgpu", async ({
  page,
  host,
  hub,
}) => {
  await host.open(`<attn-explorer model="tiny/gemma3" hub="${hub.url}" text="${TEXT}" query="8" key="1"></attn-explorer>
    <attn-heatmap query="8" key="1"></attn-heatmap>`);
  const explorer = page.locator("attn-explorer");
  const heatmap = page.locator("attn-heatmap");
  await expect(explorer.locator(".main .caption")).toContainText("the mask hides a from");
  await expect(explorer.locator(".inspector")).toContainText("window of 4: hidden, add −∞");
  await expectStatus(explorer);
  const csv = await explorer.evaluate(async (element) => (await element.export("csv")).text());
  const cellsOfLastRow = csv.trim().split("\r\n").at(-1).split(",").slice(1);
  expect(cellsOfLastRow.filter((cell) => /\d/.test(cell))).toHaveLength(4);

  await explorer.evaluate(async (element) => {
    const { readFile } = await import(document.querySelector("script").src);
    document.querySelector("attn-heatmap").data = await readFile(await element.export("safetensors"));
  });
  await heatmap.scrollIntoViewIfNeeded();
  await expect(heatmap.locator(".caption")).toContainText("the mask hides a from");
  // The last layer is global.
  await heatmap.evaluate((element) => element.setAttribute("layer", "2"));
  await expect(heatmap.locator(".caption")).toContainText("of its attention to a");
});

test("a revision is picked, and compared with another @no-webgpu", async ({ page, explore, hub }) => {
  const folder = `${ROOT}/tests/reference/tiny/gpt-neox`;
  const config = JSON.parse(readFileSync(`${folder}/config.json`));
  const other = JSON.stringify({ ...config, rope_parameters: { ...config.rope_parameters, rope_theta: 2 } });
  hub.commit = null;
  hub.intercept = ({ name, response }) =>
    name === "config.json" && hub.requests.at(-1).revision === "step1000" && response.writeHead(200).end(other);

  await explore({ model: "tiny/gpt-neox", hub: hub.url, text: "the the the", "versus-text": "the the the" });
  const differences = page.locator("[data-part=difference] .cell-values text");
  await expect(page.locator(".beside .heatmap")).toHaveCount(3);
  await expect(differences).toHaveCount(0);

  await page.locator(".versus .model-button").click();
  await page.getByRole("dialog").getByLabel("Revision").fill("step1000");
  await page.keyboard.press("Enter");
  await expect(page.locator("[data-part=second] h4")).toContainText("step1000");
  await expect(page.locator("[data-part=first] h4")).not.toContainText("step1000");
  await expect(differences.first()).toBeVisible();
  await expect.poll(() => parameters(page)).toMatchObject({ "versus-revision": "step1000" });

  await page.locator(".versus .model-button").click();
  await expect(page.getByRole("dialog").getByLabel("Revision")).toHaveValue("step1000");
  await page.getByRole("dialog").getByLabel("Revision").clear();
  await page.keyboard.press("Enter");
  await expect(differences).toHaveCount(0);
});

test("the model page draws each family's own block, and opens all its stages @no-webgpu", async ({
  page,
  visit,
  hub,
}) => {
  for (const [model, settings, words] of [
    ["gpt-neox", {}, ["runs beside attention", "first 6 of a head’s 12"]],
    ["qwen3", {}, ["go through an RMSNorm", "YaRN"]],
    ["gemma3", {}, ["the 3 tokens before it", "RMSNorm before it is added", "multiplies each row by"]],
    ["modernbert-classifier", { layer: 1 }, ["the 3 tokens on either side", "mean of all the tokens"]],
    ["idefics3", { image: "cat", chat: "" }, ["takes its vector from the vision encoder"]],
    ["idefics3", { image: "cat", chat: "", kind: "vision" }, ["no class token", "The connector concatenates"]],
  ]) {
    let explained = "";
    for (const stage of ["tokens", "embedding", "qkv", "scores", "weighted-sum", "projection", "mlp", "output"]) {
      const link = { model: `tiny/${model}`, hub: hub.url, text: "a cat", ...settings, stage };
      if (stage === "tokens") await visit("model", link);
      else await page.evaluate((query) => (location.hash = `#/model?${query}`), String(new URLSearchParams(link)));
      await expect(page.locator(`[data-stage=${stage}] .model-detail`)).toBeVisible();
      await settled(page);
      explained += await page.locator(`[data-stage=${stage}] .model-detail`).textContent();
    }
    for (const phrase of words) expect.soft(explained, model).toContain(phrase);
  }
});

test("the analyses run on a family with windows and output norms @no-webgpu", async ({ page, visit, hub }) => {
  const prompt = { text: "a or the", corrupted: "or a the", answer: "the", rival: "a" };
  await visit("analyse", { model: "tiny/gemma3", hub: hub.url, ...prompt });
  for (const method of ["Attribution", "Patching", "Ablation"]) {
    await button(page, method).click();
    await settled(page);
    await expect(page.locator(".analysis-figure .caption").first()).toContainText(/\d\.\d/);
  }
});
