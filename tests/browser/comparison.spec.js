// What a comparison and a ranking say about themselves, on screen and in exports.

import { expect, test } from "./support/fixtures.js";
import { button, expectStatus } from "./support/page.js";

const MINILM = "sentence-transformers/all-MiniLM-L6-v2";

const exported = (element, format) =>
  element.evaluate(async (element, format) => (await element.export(format)).text(), format);

test("the difference map prints its negative numbers too", async ({ page, host }) => {
  await host.open('<attn-explorer text="red dog green cat red dog" layer="1" versus-head="1"></attn-explorer>');
  const rows = (await exported(page.locator("attn-explorer"), "csv")).trim().split("\r\n\r\n").at(-1).split("\r\n");
  const cells = rows.slice(1).flatMap((row) => row.replaceAll('"', "").split(",").slice(1).map(Number));
  const expected = cells.filter((value) => Math.abs(value) >= 0.005);
  expect(Math.min(...expected)).toBeLessThan(-0.1);
  const printed = await page.locator("[data-part=difference] .cell-values text").allTextContents();
  expect(printed.map((text) => Number(text.replace("−", "-")))).toEqual(
    expected.map((value) => expect.closeTo(value, 2)),
  );
});

test("a comparison names the heads that are off, and its page says that it holds run A alone", async ({
  page,
  host,
}) => {
  await host.open('<attn-explorer text="red dog red" layer="1" ablate="0.1" versus-head="2"></attn-explorer>');
  const element = page.locator("attn-explorer");
  await expectStatus(element);
  await expect(page.locator("[data-part=first] h4")).toHaveText("A: Atlas Tiny, heads off: 0.1");
  await expect(page.locator("[data-part=second] h4")).toHaveText("B: Atlas Tiny, all heads on");
  const record =
    /A: builtin, with these heads off: 0\.1, layer 1, head 0; and B: builtin, layer 1, head 2, all heads on/;
  for (const format of ["csv", "svg", "html"]) expect(await exported(element, format), format).toMatch(record);
  await button(page, "Export").click();
  await expect(page.getByRole("dialog")).toContainText("holds only run A");
});

test("one model is offered once for both runs, and a ranking of its first layer says that it is partial", async ({
  page,
  explore,
}) => {
  await explore({ model: MINILM, text: "a b", "versus-text": "a c", rank: "previous" });
  await expect(page.locator(".beside .heatmap")).toHaveCount(3);
  await expect(page.locator(".banner.offer")).toHaveCount(1);

  const partial = "Partial ranking: only 1 of 6 layers";
  await expect(page.locator(".ranking")).toContainText(partial);
  await button(page, "Export").click();
  await page.getByRole("dialog").getByLabel("Part").selectOption({ label: "Order of the heads" });
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: /CSV/ }).click(),
  ]);
  expect(Buffer.concat(await (await download.createReadStream()).toArray()).toString()).toContain(partial);
});
