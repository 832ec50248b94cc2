// The home page, and where the navigation leads. The mock hub answers for BERT with the tiny checkpoint.

import { readFileSync, readdirSync } from "node:fs";

import { expectAccessible } from "./support/accessibility.js";
import { test as base, expect } from "./support/fixtures.js";
import { button, parameters, settled } from "./support/page.js";
import { ROOT, serveStatic } from "./support/servers.js";

const BERT = "google-bert/bert-base-uncased";
const SENTENCE = "My grandmother never trusted the weather forecast.";
const WORDS = ["My", "grandmother", "never", "trusted", "the", "weather", "forecast", "."];

const test = base.extend({
  /** Opens a route on a site whose hub is the mock one. */
  open: async ({ page, hub }, use) => {
    const folder = `${ROOT}/tests/reference/tiny/bert`;
    hub.files = Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`)]));
    const host = await serveStatic("/", undefined, { "/site.json": { body: JSON.stringify({ hub: hub.url }) } });
    await use(async (route = "") => {
      await page.goto("about:blank");
      await page.goto(`${host.url}/#/${route}`);
      await settled(page);
    });
    host.close();
  },
});

const field = (page) => page.locator(".own-sentence");
const caption = (page) => page.locator(".live-figure .caption");
const source = (page) => page.locator(".live-figure .provenance");
const keys = (page) => page.locator(".word-row > text:nth-of-type(2)");
const weights = async (page) => (await page.locator(".mixing .amount").allTextContents()).map(Number);
const link = (page, name) => page.getByRole("link", { name });

async function type(page, text) {
  await field(page).fill(text);
  await expect(source(page)).toContainText("Live:");
  await expect(page.locator(".live-figure.stale")).toHaveCount(0);
  await settled(page);
}

/** The explorer's settings, as the navigation would pass them on. */
async function explorerSettings(page) {
  const address = await page.getByRole("link", { name: "Explore", exact: true }).getAttribute("href");
  return Object.fromEntries(new URLSearchParams(address.split("?")[1]));
}

test("it opens on a labelled recording, with no worker and no hub, and one word moves the weight", async ({
  page,
  open,
  hub,
}) => {
  await open();
  await expect(source(page)).toContainText("Recorded: this site’s engine ran BERT base ahead of time.");
  await expect(page.locator(".mixing-columns dt")).toHaveText(["Query (Q)", "Keys (K)", "Weights", "Values (V)"]);
  await expect(caption(page)).toHaveText(
    "it takes the most, 0.28, from animal. Switch to “wide”, and it takes 0.59 from street.",
  );
  await button(page, "wide").click();
  await expect(caption(page)).toContainText("it takes the most, 0.59, from street.");
  await expect(keys(page).nth(11)).toHaveText("wide");
  expect((await weights(page)).reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 1);

  await page.locator(".word-row .area").nth(7).click();
  await expect(caption(page)).toContainText("because takes the most");
  await page.locator(".mixing").press("ArrowUp");
  await expect(caption(page)).toContainText("street takes the most");

  await expect(page.locator(".equivalences .difference")).toHaveText(Array(3).fill(/difference is \d\.\d\s×\s10⁻/));
  expect([page.workers().length, hub.requests.length]).toEqual([0, 0]);
});

test("a sentence runs in whole words on a first layer, and every link takes it to the explorer", async ({
  page,
  open,
  hub,
}) => {
  await open();
  await type(page, SENTENCE);
  await expect(keys(page)).toHaveText(["[CLS]", ...WORDS, "[SEP]"]);
  await expect(source(page)).toContainText(/Live: BERT base, on your device. Layer 0, head \d. We measured/);
  expect(new Set(hub.requests.map(({ id }) => id))).toEqual(new Set([BERT]));
  expect(hub.weightBytes()).toBeLessThan(hub.files["model.safetensors"].length);

  const settings = await explorerSettings(page);
  const [, head] = (await source(page).textContent()).match(/head (\d)/);
  expect(settings).toMatchObject({ model: BERT, text: SENTENCE, layer: "0", head, "merge-words": "true" });
  const addresses = await page.locator('a[href^="#/explore"]').evaluateAll((links) => links.map(({ hash }) => hash));
  expect(addresses).toEqual(Array(3).fill(addresses[0]));

  const [, query, weight, key] = (await caption(page).textContent()).match(/(\S+) takes the most, (\S+), from (\S+)\./);
  await link(page, "Open the explorer").click();
  await expect(page.locator(".main .caption")).toContainText(`head ${head}, ${query} gives ${weight}`);
  await expect(page.locator(".main .caption")).toContainText(`to ${key}`);
  expect(parameters(page).text).toBe(SENTENCE);

  await page.goBack();
  await expect(field(page)).toHaveValue(SENTENCE);
  await button(page, "Back to the example").click();
  await expect(source(page)).toContainText("Recorded");
  await expect(link(page, "Open the explorer")).toHaveAttribute("href", "#/explore");
});

test("Chinese, one word, a very long text and a blank one each get an answer", async ({ page, open, hub }) => {
  await open();
  await type(page, "我不相信天气预报");
  await expect(keys(page)).toHaveText(["[CLS]", ..."我不相信天气预报", "[SEP]"]);
  expect(hub.requests.at(-1).id).toBe("google-bert/bert-base-chinese");

  await type(page, "Hello");
  await expect(source(page)).toContainText("One word has no other to look at.");

  const long = "the <b> cat sat ".repeat(500).trim();
  await type(page, long);
  await expect(source(page)).toContainText("Only the beginning of your text fits here.");
  await expect(keys(page)).toHaveCount(24);
  expect((await explorerSettings(page)).text).toBe(long);

  await field(page).fill("  ");
  await expect(source(page)).toContainText("Recorded");
});

test("the built-in model stands in for a hub that is slow or fails, and says so", async ({ page, open, hub }) => {
  await open();
  const held = [];
  hub.intercept = ({ response }) => held.push(response);
  await type(page, SENTENCE);
  await expect(source(page)).toContainText("BERT base is still on its way, so the built-in model stands in.");
  await expect(keys(page)).toHaveText(["<s>", ...WORDS]);
  await expect(source(page)).toContainText("trained to look just behind each word");

  hub.intercept = ({ response }) => response.writeHead(401).end();
  for (const response of held) response.writeHead(401).end();
  await expect(source(page)).toContainText(/BERT base could not run, so the built-in model stands in\. .*401/);
  expect(await explorerSettings(page)).toMatchObject({ model: "builtin", text: SENTENCE, layer: "0" });

  hub.intercept = () => false;
  await button(page, "Retry").click();
  await expect(source(page)).toContainText("Live: BERT base");
});

test("the switch keeps a sentence from the hub, on a later visit and in the explorer too", async ({
  page,
  open,
  hub,
}) => {
  await open();
  await page.getByLabel("Use only the tiny built-in model").check();
  await open();
  await type(page, "the red fox ran and the red fox");
  await expect(source(page)).toContainText(/Live: Atlas Tiny, on your device. Layer 1, head 0. You repeated/);
  expect(await explorerSettings(page)).toMatchObject({ model: "builtin", layer: "1", "read-rows": "false" });
  expect(hub.requests).toEqual([]);
});

test("the figure exports its words and its weights", async ({ page, open }) => {
  await open();
  await button(page, "Table").click();
  await expect(page.getByRole("dialog").getByRole("row", { name: /^it / })).toContainText("0.28");
  await page.keyboard.press("Escape");
  await button(page, "Export").click();
  const download = page.waitForEvent("download");
  await page.getByRole("dialog").getByRole("button", { name: /^SVG/ }).click();
  const svg = readFileSync(await (await download).path(), "utf8");
  for (const text of ["Values (V)", ">street<", ">0.28<", BERT]) expect(svg).toContain(text);
});

test("the home page and the course lead to the tour, the worksheet and a trained graph", async ({ page, open }) => {
  for (const route of ["", "learn"]) {
    await open(route);
    await expect(page.locator('main a[href="#/model?tour=1"]').first()).toBeVisible();
    await expect(page.locator('main a[href="#/worksheet"]')).toBeVisible();
  }
  const graph = page.getByRole("banner").getByRole("link", { name: "Graph", exact: true });
  await expect(page.locator('main a[href^="#/graph"]')).toHaveAttribute("href", await graph.getAttribute("href"));
  await graph.click();
  const epoch = page.getByRole("slider", { name: "Epoch" });
  await expect(epoch).toHaveValue(await epoch.getAttribute("max"));
  await expect(page.locator("[data-part=accuracy]")).toContainText("Training 100%");

  await open("graph");
  await expect(epoch).toHaveValue("0");
});

for (const [lang, theme] of [
  ["en", "light"],
  ["zh", "dark"],
]) {
  test(`the page passes axe-core and the header fits, in ${lang} and ${theme}`, async ({ page, open }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    const atEachWidth = async (widths, check) => {
      for (const width of widths) {
        await page.setViewportSize({ width, height: 800 });
        await check(`${page.url()} at ${width} px`);
      }
    };
    const expectHeaderFits = async (title) => {
      const misplaced = await page.locator(".site-header :is(a, button):visible").evaluateAll((controls) => {
        const boxes = controls.map((control) => control.getBoundingClientRect());
        const overlaps = (box, before) => before && box.left < before.right - 0.5 && box.top < before.bottom - 0.5;
        return boxes.filter((box, index) => box.right > innerWidth + 0.5 || overlaps(box, boxes[index - 1])).length;
      });
      expect(misplaced, title).toBe(0);
      await expect(page.locator(".site-header nav a:visible")).toHaveCount(6);
    };

    await open(`?lang=${lang}&theme=${theme}`);
    await atEachWidth([1280, 390, 320], (title) => expectAccessible(page, title));
    await atEachWidth([390, 320], expectHeaderFits);
    await field(page).fill(SENTENCE);
    await expect(keys(page)).toHaveCount(10);
    await atEachWidth([1280, 320], (title) => expectAccessible(page, title));

    await open(`heatmap?lang=${lang}&theme=${theme}`);
    await atEachWidth([880, 790, 700, 560, 480, 390, 375, 360, 320], expectHeaderFits);
    await expectAccessible(page, "a page with the figure's buttons");
  });
}

test("the engine is fetched behind the first figure, and Share offers the playlist", async ({ page, open }) => {
  const engine = page.waitForRequest(/worker_relaxed_bg\.wasm$/);
  await open();
  await engine;
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toContainText("in another view");
  await expect(page.getByRole("dialog")).toContainText("Add it to a playlist");
});
