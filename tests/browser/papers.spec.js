// Figures for papers: a printed width and font size, parts left out, a panel of heads, and file names.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";

import { expect, test } from "./support/fixtures.js";
import { MAPS, button, expectStatus, giveMaps, restingBox, settled } from "./support/page.js";
import { misplacedWords, toPdf } from "./support/pdf.js";

const COLUMN = { width: "3.25in", fontSize: 8 };
const RECORD = "Recorded maps, layer 0, head 1, query 0, key 1";

const svgOf = (element, options) =>
  element.evaluate(async (element, options) => (await element.export("svg", options)).text(), options);
const asPdf = (svg) => toPdf(svg, test.info().outputPath("figure.pdf"));
const pdfOf = async (element, options) => asPdf(await svgOf(element, options));
const refusalOf = (element, format, options) =>
  element.evaluate(
    (element, [format, options]) => element.export(format, options).catch(({ code, message }) => `${code}: ${message}`),
    [format, options],
  );
const count = (pdf, text) => pdf.words.filter((word) => word.text === text).length;

/** One head that attends evenly, over the tokens `t0`, `t1` and so on. */
const evenMaps = (length) => ({
  tokens: Array.from({ length }, (_, index) => `t${index}`),
  attention: [[Array(length).fill(Array(length).fill(1 / length))]],
});

async function openHeatmap({ page, host }, attributes = "", maps = MAPS) {
  await host.open(`<attn-heatmap ${attributes}></attn-heatmap>`);
  const element = page.locator("attn-heatmap");
  await giveMaps(element, maps);
  await expectStatus(element);
  return element;
}

async function save(page, format) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: new RegExp(`^${format}`) }).click(),
  ]);
  return download;
}

test("the PDF has the width and the font size asked for, in every view @firefox", async ({ page, host }) => {
  const maps = { ...MAPS, tokens: ["<s>", "red", "dog", "ran"] };
  const element = await openHeatmap({ page, host }, 'head="1" query="1" style="scale: 0.7"', maps);
  for (const view of ["heatmap", "arcs", "graph"]) {
    await element.evaluate((element, view) => element.setAttribute("view", view), view);
    for (const { points, ...options } of [
      { width: "3.25in", fontSize: 8, points: 234 },
      { width: "170mm", fontSize: 10, points: (170 / 25.4) * 72 },
    ]) {
      const pdf = await pdfOf(element, options);
      expect(pdf.width).toBeCloseTo(points, 1);
      expect(new Set(pdf.fontSizeOf("<s>")), view).toEqual(new Set([options.fontSize]));
      expect(pdf.text).toContain("In layer 0, head 1, red gives 0.62 of its attention to dog.");
      expect(misplacedWords(pdf), view).toEqual([]);
    }
  }
});

test("a caption's words stay apart in a figure that is exported as it is on screen", async ({ page, host }) => {
  const pdf = await pdfOf(await openHeatmap({ page, host }, 'head="1" query="0" key="1"'));
  expect(pdf.text).toContain("In layer 0, head 1, <s> gives 0.62 of its attention to =1+1.");
  expect(misplacedWords(pdf)).toEqual([]);
});

test("a figure is laid out again for its width, whatever the window's", async ({ page, host }) => {
  const element = await openHeatmap({ page, host }, "", evenMaps(40));
  const labelCount = async (options) => {
    const pdf = await pdfOf(element, { ...options, caption: false, selection: false });
    expect(misplacedWords(pdf)).toEqual([]);
    return pdf.words.filter(({ text }) => /^t\d+$/.test(text)).length;
  };
  expect(await labelCount(COLUMN)).toBe(40);
  expect(await labelCount({ width: "6.75in" })).toBe(80);
  expect(await labelCount({ width: "3.25in", fontSize: 4 })).toBe(80);

  const inWideWindow = await svgOf(element, { width: "6.75in" });
  await page.setViewportSize({ width: 360, height: 640 });
  const inNarrowWindow = await svgOf(element, { width: "6.75in" });
  expect(asPdf(inNarrowWindow).words).toEqual(asPdf(inWideWindow).words);

  // A column of arcs scrolls on screen, and is whole on paper.
  await element.evaluate((element) => element.setAttribute("view", "arcs"));
  expect(await labelCount(COLUMN)).toBe(40);
});

test("outlines on stretched cells, and dashed ones, look in rsvg-convert as they do in the browser", async ({
  page,
  host,
}) => {
  for (const markup of [
    '<attn-lesson name="average" step="heads">',
    '<attn-lesson name="cnn" step="train">',
    '<attn-lesson name="rnn" step="state">',
    '<attn-explorer text="red fox, red" view="sweep">',
  ]) {
    await host.open(markup);
    const svg = await svgOf(page.locator("body > *"), { width: "85mm", fontSize: 10 });
    const converted = execFileSync("rsvg-convert", { input: svg }).toString("base64");
    const largestDifference = await page.evaluate(
      async (urls) => {
        // At 16 × 16, fonts hardly differ, but a stroke as wide as a cell does.
        const shrunk = async (src) => {
          const image = Object.assign(new Image(), { src });
          await image.decode();
          const large = new OffscreenCanvas(512, 512).getContext("2d");
          large.drawImage(image, 0, 0, 512, 512);
          const means = Array(16 * 16).fill(0);
          for (const [index, level] of large.getImageData(0, 0, 512, 512).data.entries()) {
            if (index % 4 < 3) means[(index >> 16) * 16 + ((index >> 7) & 15)] += level / (3 * 32 * 32);
          }
          return means;
        };
        const [a, b] = await Promise.all(urls.map(shrunk));
        return Math.max(...a.map((level, index) => Math.abs(level - b[index])));
      },
      [`data:image/svg+xml,${encodeURIComponent(svg)}`, `data:image/png;base64,${converted}`],
    );
    expect.soft(largestDifference, markup).toBeLessThan(50);
  }
});

test("lessons, graphs and photos fit a column", async ({ page, host, hub }) => {
  for (const [markup, label] of [
    ['<attn-lesson name="cnn" step="sharpen">', "Convolution"],
    // This one's blocks glide to their new places.
    ['<attn-lesson name="rnn" step="brackets">', "Multiplications"],
    ['<attn-lesson name="average" step="it">', "animal"],
    ["<attn-graph>", "label given"],
    [`<attn-explorer model="tiny/vit" hub="${hub.url}">`, "[CLS]"],
    [`<attn-explorer model="tiny/vit" hub="${hub.url}" view="distance">`, "Even attention"],
  ]) {
    await host.open(markup);
    const element = page.locator("body > *");
    await expectStatus(element);
    const pdf = await pdfOf(element, COLUMN);
    expect(pdf.width).toBeCloseTo(234, 1);
    expect(new Set(pdf.fontSizeOf(label)), markup).toEqual(new Set([8]));
    // A graph's weights may lie on one another, on screen too.
    if (markup !== "<attn-graph>") expect(misplacedWords(pdf), markup).toEqual([]);
  }
});

test("the caption, selection and credit line can each be left out, and the record stays", async ({ page, host }) => {
  const element = await openHeatmap({ page, host }, 'head="1" query="0" key="1"');
  for (const size of [{}, COLUMN]) {
    for (const part of ["caption", "selection", "credit"]) {
      const svg = await svgOf(element, { ...size, [part]: false });
      const { text } = asPdf(svg);
      expect({
        caption: text.includes("of its attention"),
        selection: /stroke="#(0b5cad|a84300)"|font-weight="700"/.test(svg),
        credit: text.includes("Recorded maps"),
      }).toEqual({ caption: true, selection: true, credit: true, [part]: false });
      expect(text).toContain("Weight, linear");
      expect(svg).toContain(`<title>${RECORD}</title>`);
    }
  }
});

test("a PNG has the width's pixels, its resolution and the record @firefox", async ({ page, host }) => {
  const element = await openHeatmap({ page, host }, 'head="1" query="0" key="1"');
  const bytes = await element.evaluate(async (element) => {
    const png = await element.export("png", { width: "3.25in", scale: 4, credit: false });
    await createImageBitmap(png);
    return [...new Uint8Array(await png.arrayBuffer())];
  });
  const png = Buffer.from(bytes);
  const chunks = {};
  for (let start = 8; start < png.length; start += png.readUInt32BE(start) + 12) {
    const end = start + 8 + png.readUInt32BE(start);
    expect(png.readUInt32BE(end)).toBe(crc32(png.subarray(start + 4, end)));
    chunks[png.toString("latin1", start + 4, start + 8)] = png.subarray(start + 8, end);
  }
  expect(chunks.IHDR.readUInt32BE(0)).toBe(3.25 * 600);
  expect(chunks.pHYs.readUInt32BE(0) * 0.0254).toBeCloseTo(600, 1);
  expect(chunks.iTXt.toString()).toBe(`Title\0\0\0\0\0${RECORD}`);
});

test("the figure on screen is as before, after several exports at once and an error", async ({ page, host }) => {
  const element = await openHeatmap({ page, host }, 'view="arcs"', evenMaps(60));
  await page.locator(".arcs").evaluate((arcs) => (arcs.scrollTop = 200));
  await button(page, "Heatmap").focus();
  const state = async () => ({
    box: await restingBox(page.locator(".drawing")),
    text: await page.locator(".main").textContent(),
    leftovers: await page.locator("[data-paper], .export-host, .main[style], .drawing[style]").count(),
    scrollTop: await page.locator(".arcs").evaluate((arcs) => arcs.scrollTop),
    svg: await svgOf(element),
  });
  const before = await state();
  const alone = await svgOf(element, COLUMN);
  const together = await element.evaluate((element, column) => {
    const options = [{ width: "7in" }, undefined, { ...column, heads: [[9, 9]] }, { heads: [[0, 0]] }, column];
    const attempt = async (options) => (await element.export("svg", options)).text();
    return Promise.all(options.map((options) => attempt(options).catch(({ code }) => code)));
  }, COLUMN);
  expect(together[1] === before.svg).toBe(true);
  expect(together[2]).toBe("input");
  expect(together[4] === alone).toBe(true);
  expect(await state()).toEqual(before);
  await expect(button(page, "Heatmap")).toBeFocused();
});

test("laying a figure out again needs no inline styles", async ({ page, host }) => {
  const complaints = [];
  page.on("console", (message) => message.text().includes("style-src") && complaints.push(message.text()));
  await host.open("<attn-heatmap></attn-heatmap>", { headers: { "content-security-policy": "style-src 'none'" } });
  const element = page.locator("attn-heatmap");
  await giveMaps(element);
  for (const options of [COLUMN, { ...COLUMN, heads: [[1, 1]] }]) {
    expect(new Set((await pdfOf(element, options)).fontSizeOf("<s>"))).toEqual(new Set([8]));
  }
  expect(complaints).toEqual([]);
});

test("a zoomed heatmap is exported zoomed, and stays so", async ({ page, host }) => {
  const element = await openHeatmap({ page, host }, 'query="0" key="0"', evenMaps(64));
  await button(page, "Zoom in").click();
  const pdf = await pdfOf(element, { width: "6.75in", caption: false });
  expect([count(pdf, "t31"), count(pdf, "t32")]).toEqual([2, 0]);
  await expect(page.locator(".query-labels text")).toHaveCount(32);
});

test("a panel of heads has one colour scale and one colour bar @firefox", async ({ page, host }) => {
  // Each of these maps has one value, so alone it would have the ramp's last colour.
  const attention = [[0.5, 0.25].map((weight) => Array(2).fill([weight, weight]))];
  const ramp = 'style="--attn-ramp-4: #008000; --attn-ramp-2: #000080"';
  const element = await openHeatmap({ page, host }, ramp, { tokens: ["red", "dog"], attention });
  const svg = await svgOf(element, { ...COLUMN, heads: [1, 0].map((head) => [0, head]) });
  const colours = [...svg.matchAll(/<g class="cells".*?fill="#(..)(..)(..)"/g)];
  const strongestChannel = ([, ...channels]) => channels.findIndex((level) => parseInt(level, 16) > 120);
  expect(colours.map(strongestChannel)).toEqual([2, 1]);
  expect(svg.match(/<linearGradient/g).length).toBe(1);
  expect(svg).toContain("<title>Recorded maps, heads 0.1 0.0</title>");

  const pdf = asPdf(svg);
  expect(pdf.text).toMatch(/L0 H1.*L0 H0.*0 0\.25 0\.50/);
  expect(pdf.width).toBeCloseTo(234, 1);
  expect(new Set(pdf.fontSizeOf("dog"))).toEqual(new Set([8]));
  expect(misplacedWords(pdf)).toEqual([]);
});

test("a panel of heads groups its tokens as the screen does", async ({ page, host, hub }) => {
  await host.open(`<attn-explorer model="tiny/bert" hub="${hub.url}" text="the cats sat" layer="1"></attn-explorer>`);
  const element = page.locator("attn-explorer");
  await expectStatus(element);
  const options = { width: "6.75in", heads: [[1, 0]] };
  expect(count(await pdfOf(element, options), "[CLS]")).toBe(2);
  await element.evaluate((element) =>
    ["hide-special", "merge-words"].map((name) => element.setAttribute(name, "true")),
  );
  const pdf = await pdfOf(element, options);
  expect([count(pdf, "[CLS]"), count(pdf, "cats")]).toEqual([0, 2]);
  const cells = (svg) => svg.match(/<g class="cells"[^>]*>(.*?)<\/g>/)[1];
  expect(cells(await svgOf(element, options))).toBe(cells(await svgOf(element)));
});

test("a bad option is refused with its cause", async ({ page, host }) => {
  const attention = [[MAPS.attention[0][0], Array(4).fill(Array(4).fill(-Infinity))]];
  const element = await openHeatmap({ page, host }, "", { ...MAPS, attention });
  for (const [options, message] of [
    [{ width: "300px" }, "a unit (in, mm, cm or pt)"],
    [{ width: 3.25 }, "a unit (in, mm, cm or pt)"],
    [{ width: "1in" }, "from 18 to 300 times the font size"],
    [{ width: "85in" }, "from 18 to 300 times the font size"],
    [{ width: "3in", fontSize: "big" }, "points, from 4 to 72"],
    [{ fontSize: 8 }, "needs a width"],
    [{ credit: "no" }, "“credit” must be true or false"],
    [{ heads: "0.0" }, "list of [layer, head]"],
    [{ heads: [[0, -1]] }, "list of [layer, head]"],
    [{ heads: [[0.5, 0]] }, "list of [layer, head]"],
    [{ heads: [] }, "from 1 to 144 heads"],
    [{ heads: [[1, 0]] }, "no head 0 in layer 1"],
    [{ heads: [[0, 1]] }, "no map for layer 0, head 1"],
  ]) {
    const refusal = await refusalOf(element, "svg", options);
    expect(refusal).toMatch(/^input: /);
    expect(refusal).toContain(message);
  }
  expect(await refusalOf(element, "csv", { heads: [[0, 0]] })).toMatch(/^unsupported: .*only as SVG or PNG/);

  await host.open("<attn-graph></attn-graph>");
  await expectStatus(page.locator("attn-graph"));
  expect(await refusalOf(page.locator("attn-graph"), "svg", { heads: [[0, 0]] })).toMatch(/^unsupported: .*no heads/);
});

test("the dialog exports chosen heads at a chosen size, and remembers the size", async ({ page, explore }) => {
  await explore({ text: "red dog red", layer: 1 });
  await button(page, "Export").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("combobox", { name: "Part" }).selectOption({ label: "A panel of heads" });
  await expect(dialog.locator(".card strong")).toHaveText(["SVG", "PNG"]);
  await button(dialog, "Layer 1, head 1").click();
  await button(dialog, "Layer 0, head 2").click();
  await dialog.getByRole("combobox", { name: "Size" }).selectOption({ label: "Another width" });
  await dialog.getByRole("textbox", { name: "Width" }).fill("wide");
  await dialog.getByRole("button", { name: /^SVG/ }).click();
  await expect(dialog.getByRole("alert")).toContainText("The width must be a positive number");

  await dialog.getByRole("textbox", { name: "Width" }).fill("5in");
  await dialog.getByRole("checkbox", { name: "Credit line" }).uncheck();
  await dialog.getByRole("textbox", { name: "Font size" }).fill("9");
  const download = await save(page, "SVG");
  expect(download.suggestedFilename()).toBe("builtin-heads-0-2-1-0-1-2-1-3-panel.svg");
  const pdf = asPdf(readFileSync(await download.path()));
  expect([pdf.width, ...new Set(pdf.fontSizeOf("dog"))]).toEqual([360, 9]);
  expect(pdf.text).not.toContain("Made with");
  await expect(dialog.getByRole("alert")).toHaveCount(0);

  await button(page, "Close").click();
  await button(page, "Export").click();
  await expect(dialog.getByRole("textbox", { name: "Width" })).toHaveValue("5in");
});

test("a panel of heads whose layer has not been downloaded is refused", async ({ page, explore }) => {
  await explore({ model: "sentence-transformers/all-MiniLM-L6-v2", text: "a b" });
  await button(page, "Export").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("combobox", { name: "Part" }).selectOption({ label: "A panel of heads" });
  await button(dialog, "Layer 4, head 7").click();
  await dialog.getByRole("button", { name: /^SVG/ }).click();
  await expect(dialog.getByRole("alert")).toContainText("Layer 4 has not arrived");
});

test("one tile is given the whole width", async ({ page, explore }) => {
  await explore({ text: "red dog red", layer: 1, weights: "rollout" });
  await button(page, "Export").click();
  await page.getByRole("combobox", { name: "Part" }).selectOption({ label: "Rollout" });
  await page.getByRole("combobox", { name: "Size" }).selectOption({ label: "One column (3.25 in)" });
  const pdf = asPdf(readFileSync(await (await save(page, "SVG")).path()));
  expect([pdf.width, ...new Set(pdf.fontSizeOf("<s>"))]).toEqual([234, 8]);
  expect(pdf.text).not.toContain("Raw");
  expect(Math.min(...pdf.words.filter(({ text }) => text === "Rolled").map(({ left }) => left))).toBeLessThan(8);
});

test("file names tell views apart, however long the record", async ({ page, explore, hub }) => {
  const names = [];
  const saveName = async (part) => {
    await settled(page);
    await button(page, "Export").click();
    if (part) await page.getByRole("combobox", { name: "Part" }).selectOption({ label: part });
    names.push((await save(page, "SVG")).suggestedFilename());
    await button(page, "Close").click();
  };
  for (const settings of [{}, { view: "arcs" }, { view: "graph" }, { direction: "looked-at-by" }, { view: "sweep" }]) {
    await explore({ text: "red dog", ablate: "0.0 0.1 0.2 0.3 2.0 2.1 2.2 2.3", layer: 1, ...settings });
    await saveName();
  }
  await explore({ text: "red dog", weights: "rollout" });
  for (const part of ["The main figure", "Raw", "Rollout"]) await saveName(part);
  for (const view of ["image", "gallery", "distance", "heatmap"]) {
    await explore({ model: "tiny/vit", hub: hub.url, view });
    await saveName();
  }
  expect(new Set(names).size).toBe(names.length);
  expect(names.map((name) => name.match(/(?:head-0|the-heads|switched-off)-([a-z-]+)\.svg$/)?.[1])).toEqual([
    "heatmap",
    "arcs",
    "graph",
    "heatmap-looked-at-by",
    "sweep",
    "heatmap",
    "heatmap-raw",
    "heatmap-rollout",
    "image",
    "gallery",
    "distance",
    "heatmap",
  ]);
});

test("an analysis in one column is its map alone, with named axes and no trace of the selection", async ({
  page,
  visit,
}) => {
  await visit("analyse", { method: "patching", set: "template" });
  await button(page, "Export").click();
  await page.getByLabel("Size", { exact: true }).selectOption({ index: 1 });
  await expect(page.getByLabel("Part", { exact: true }).locator(":checked")).toContainText("Head output");
  await page.getByLabel("Selection box").uncheck();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("SVG", { exact: true }).click()]);
  const found = await page.evaluate(
    (svg) => {
      const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
      const texts = [...root.querySelectorAll("text")];
      const fills = texts.filter((text) => /^\d+$/.test(text.textContent)).map((text) => text.getAttribute("fill"));
      const { width, height } = root.viewBox.baseVal;
      const outlines = root.querySelectorAll("rect[vector-effect], rect[stroke-width='3.5']").length;
      return {
        words: texts.map((text) => text.textContent),
        fills: new Set(fills).size,
        aspect: height / width,
        outlines,
      };
    },
    readFileSync(await download.path(), "utf8"),
  );
  expect(found).toMatchObject({ words: expect.arrayContaining(["layer", "head →"]), fills: 1, outlines: 0 });
  expect(found.aspect).toBeLessThan(1.5);
});
