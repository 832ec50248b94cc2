// Freezing a figure into a file, which opens with no model and no hub.

import { readFileSync } from "node:fs";

import { expectAccessible } from "./support/accessibility.js";
import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, parameters, settled } from "./support/page.js";
import { ROOT } from "./support/servers.js";
import { record, setAttributes, shownParts } from "./support/teaching.js";

const EXAMPLE = readFileSync(`${ROOT}/www/examples/gpt2-names.json`, "utf8");
const exportCsv = (element) => element.evaluate(async (element) => (await element.export("csv")).text());
/** A table without its first cell, which says where it came from. */
const numbersIn = (csv) => csv.replace(/^[^"]*"[^"]*"/, "");

test("a recording holds only the chosen heads, shows the same numbers with no hub, and runs live", async ({
  page,
  host,
  hub,
}) => {
  await host.open(
    `<attn-explorer model="atlas/small" hub="${hub.url}" text="a <b> cat. a" layer="1" head="2" query="3" view="arcs"
      ablate="0.3">`,
  );
  const element = page.locator("attn-explorer");
  await expect(page.locator(".head-row canvas")).toHaveCount(12);
  const caption = await page.locator(".caption").textContent();
  const numbers = numbersIn(await exportCsv(element));
  const file = await record(page, ["Layer 2, head 1"]);
  expect(Object.keys(JSON.parse(file.body).maps)).toEqual(["1.2", "2.1"]);
  expect(file.body.length).toBeLessThan(4000);

  hub.requests.length = 0;
  host.pages[`/${file.name}`] = { body: file.body };
  await host.open(file.element, { bare: true });
  await expectStatus(element);
  await expect(page.locator(".provenance")).toContainText(/Recorded from atlas\/small.*ablated: 0\.3/);
  await expect(page.locator(".caption")).toHaveText(caption);
  await expect(page.locator(".arcs")).toBeVisible();
  expect(numbersIn(await exportCsv(element))).toBe(numbers);

  await setAttributes(element, { controls: "head" });
  await button(page, "Next head").click();
  await expect(page.locator(".caption")).toContainText("In layer 2, head 1");
  await expect(button(page, "Next head")).toBeDisabled();
  expect([page.workers(), hub.requests]).toEqual([[], []]);

  await button(page, "Run it live").click();
  await expect(page.getByLabel("Type a sentence")).toHaveValue("a <b> cat. a");
  await expect(page.getByLabel("Type a sentence")).toBeFocused();
  await expect(page.locator(".provenance")).toHaveCount(0);
  await expect(page.locator(".caption")).toContainText("In layer 2, head 1");
  expect(await shownParts(element)).toEqual(["head", "layer", "text"]);
  await page.getByLabel("Type a sentence").fill("one two three four");
  await expect(page.locator(".caption")).toContainText("four gives");
});

test("a recording holds the teacher's own photo, and hands it to the live model", async ({
  page,
  host,
  hub,
  explore,
}) => {
  await explore({ model: "tiny/vit", hub: hub.url, head: "mean" });
  const buffer = readFileSync(`${ROOT}/www/samples/photos/rocket.png`);
  await page
    .locator(".photo-input input:not([capture])")
    .setInputFiles({ name: "mine.png", mimeType: "image/png", buffer });
  await expect.poll(() => parameters(page).image).toBe("file:mine.png");
  await settled(page);
  const meanColour = () =>
    page
      .locator(".main canvas.smooth")
      .first()
      .evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const mean = (channel) => data.filter((_, index) => index % 4 === channel).reduce((a, b) => a + b);
        return [canvas.width, ...[0, 1, 2].map((channel) => mean(channel) / (data.length / 4))];
      });
  const original = (await meanColour()).map((value) => expect.closeTo(value, -0.5));
  const caption = await page.locator(".caption").textContent();
  const file = await record(page);

  hub.requests.length = 0;
  host.pages[`/${file.name}`] = { body: file.body };
  const policy = { "content-security-policy": "img-src 'none'; worker-src 'none'" };
  await host.open(`<attn-heatmap src="${file.name}"></attn-heatmap>`, { headers: policy });
  await expectStatus(page.locator("attn-heatmap"));
  await expect(page.locator(".caption")).toHaveText(caption);
  expect(await meanColour()).toEqual(original);
  await expect(page.getByRole("link", { name: "Run it live" })).toHaveAttribute("href", /explore.*model=tiny\/vit/);
  expect(hub.requests).toEqual([]);

  await host.open(file.element, { bare: true });
  await button(page, "Run it live").click();
  await expect(page.locator(".photo-input")).toContainText("mine.png");
  await expectStatus(page.locator("attn-explorer"));
  expect(await meanColour()).toEqual(original);
});

test("a recording opens however it was saved, and when it is dropped on the site", async ({ page, host, visit }) => {
  const indented = JSON.stringify(JSON.parse(EXAMPLE), null, 2).replaceAll("\n", "\r\n");
  for (const body of [EXAMPLE, `\uFEFF${indented}`, Buffer.from(`\uFEFF${indented}`, "utf16le")]) {
    host.pages["/figure.json"] = { body };
    await host.open('<attn-heatmap src="figure.json"></attn-heatmap>');
    await expect(page.locator(".caption")).toHaveText("In layer 4, head 11, to gives 1.00 of its attention to drink.");
  }

  await visit("heatmap");
  await page.locator(".invitation input").setInputFiles(`${ROOT}/www/examples/gpt2-names.json`);
  await expect(page.locator(".recorded-heads button")).toHaveText(["3.0", "4.11", "9.9"]);
  await button(page, "9.9").click();
  await expect(page.locator(".caption")).toContainText(/to gives .* to Mary/);
  // Both would be computed from heads that the file lacks.
  await expect(page.getByLabel("Mean").or(page.getByLabel("Weights"))).toHaveCount(0);
  await expectAccessible(page, "a recording");
});

test("a damaged recording is named, and a head that it lacks gets a message", async ({ page, host }) => {
  const changed = (fields) => JSON.stringify({ ...JSON.parse(EXAMPLE), ...fields });
  for (const [body, message] of [
    [EXAMPLE.slice(0, 2000), "damaged or cut short"],
    [changed({ maps: { 4.11: "AAAA" } }), "damaged or cut short: 4.11"],
    [changed({ maps: { 12.1: "AAAA" } }), "damaged or cut short: maps"],
    [changed({ shape: [12, 12] }), "damaged or cut short: shape"],
    [changed({ shape: [100, 100, 14, 14] }), /4,?096/],
    [changed({ shape: [1, 1, 13e3, 13e3], maps: { "0.0": "" }, queryTokens: null, keyTokens: null }), "short: 0.0"],
    [changed({ attentionAtlasRecording: 2 }), "newer version"],
  ]) {
    host.pages["/figure.json"] = { body };
    await host.open('<attn-explorer src="figure.json"></attn-explorer>');
    await expect(page.getByRole("alert")).toContainText(message);
    await expectStatus(page.locator("attn-explorer"), "error");
  }

  host.pages["/figure.json"] = { body: EXAMPLE };
  await host.open('<attn-explorer src="figure.json" layer="5" head="1"></attn-explorer>');
  await expect(page.locator(".notice")).toContainText("In layer 5, head 1, nothing was recorded");
  await expect(page.locator(".caption")).toContainText("In layer 9, head 9");
});
