// What the explorer opens on: suggested heads, their recordings, and advanced controls that are folded away.

import { readFileSync } from "node:fs";

import { expectAccessible } from "./support/accessibility.js";
import { pickModel, showAdvanced } from "./support/explorer.js";
import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, giveMaps, parameters, settled } from "./support/page.js";
import { ROOT } from "./support/servers.js";
import { PHONE } from "./support/teaching.js";

const MINILM = "sentence-transformers/all-MiniLM-L6-v2";
const catalogue = JSON.parse(readFileSync(`${ROOT}/www/catalogue.json`));
const label = (page) => page.locator("[part=recording]");
const caption = (page) => page.locator(".main .caption");
const menu = (page, name) => page.getByRole("combobox", { name, exact: true });

function watchRecordings(page) {
  const fetched = [];
  page.on("request", (request) => request.url().includes("/recordings/") && fetched.push(request.url()));
  return fetched;
}

test("a picked model opens on a recording, which the live map then repeats @no-webgpu", async ({ page, explore }) => {
  await explore();
  await pickModel(page, MINILM);
  await expect(page.locator(".banner.offer")).toBeVisible();
  await expect(label(page)).toContainText("what MiniLM computed on this example");
  await expect(page.locator(".suggestions p")).toContainText("“it” looks at “animal”");
  await expect(caption(page)).toContainText(/layer 3, head 1, it gives .* to animal/);
  await expectAccessible(page, "a recorded head");
  const recorded = await page.locator(".links li").allTextContents();
  await page.getByRole("button", { name: "Download" }).click();
  await expect(label(page)).toHaveCount(0);
  await expect(page.locator(".links li")).toHaveText(recorded);
});

test("a reader's own sentence opens live in layer 0, and outlasts a recording", async ({ page, explore }) => {
  const fetched = watchRecordings(page);
  await explore({ text: "My grandmother never trusted the forecast" });
  await pickModel(page, MINILM);
  await expect(caption(page)).toContainText(/layer 0, head 2, forecast gives .* to the/);
  await expect(page.locator(".banner.offer")).toBeVisible();
  expect(fetched).toEqual([]);

  await button(page, "Pronoun").click();
  await expect(label(page)).toContainText("not on your input");
  await expect(caption(page)).toContainText(/it gives .* to animal/);
  await page.locator(".links button").nth(1).click();
  await expect(caption(page)).not.toContainText("animal");
  await expect.poll(() => parameters(page).layer).toBe("3");
  expect(parameters(page).query).toBeUndefined();
  await expect(page.getByLabel("Type a sentence")).toHaveValue("My grandmother never trusted the forecast");
  await button(page, "Show my text in layer 0").click();
  await expect(caption(page)).toContainText("layer 0, head 2, forecast");
});

test("a link that names no head shows layer 0, head 0, and fetches no recording", async ({ page, explore }) => {
  const fetched = watchRecordings(page);
  await explore({ model: MINILM });
  await expect(caption(page)).toContainText("layer 0, head 0");
  await expect(page.locator(".banner.offer")).toBeVisible();
  expect(fetched).toEqual([]);
});

test("with no hub, every suggested head of every model has a labelled recording", async ({ page, explore, hub }) => {
  hub.close();
  await explore({ hub: hub.url });
  for (const { id, name, heads } of catalogue.slice(1).filter(({ heads }) => heads.length > 0)) {
    await pickModel(page, id);
    for (const [index, { layer, head }] of heads.entries()) {
      if (index > 0) await page.locator(".suggestions button").nth(index).click();
      await expect(label(page)).toContainText(`what ${name} computed`);
      const place = head === undefined ? "averaged over heads" : `head ${head},`;
      await expect(caption(page)).toContainText(`layer ${layer}, ${place}`);
    }
    // The model before has left nothing behind.
    await expect(page.locator(".heads")).toHaveCount(0);
  }
  await expect(page.locator(".banner.error")).toBeVisible();
});

test("a recording's export says that it is one, and an ablated model has none", async ({ page, host }) => {
  await host.open(`<attn-explorer model="${MINILM}" layer="3" head="1"></attn-explorer>`);
  const element = page.locator("attn-explorer");
  await expect(label(page)).toBeVisible();
  await expectStatus(element);
  const svg = await element.evaluate(async (element) => (await element.export("svg")).text());
  expect(svg).toMatch(/MiniLM-L6-v2, revision \w+, recorded/);
  expect(svg).toContain("animal");
  await element.evaluate((element) => element.setAttribute("ablate", "0.0"));
  await expect(page.locator(".placeholder")).toHaveText("Layer 3 appears once the model is downloaded.");
});

test("advanced controls are folded away, unless they are in use or named @firefox-full", async ({
  page,
  explore,
  host,
}) => {
  const advanced = [
    menu(page, "Weights"),
    menu(page, "Colour scale"),
    menu(page, "Where it is computed"),
    page.getByLabel("Merge pieces into words"),
    page.getByLabel("Switch this head off"),
    button(page, "Sweep"),
  ];
  const visible = () => Promise.all(advanced.map((control) => control.isVisible()));
  await explore();
  expect(await visible()).toEqual([false, false, false, false, false, false]);
  await showAdvanced(page);
  expect(await visible()).toEqual([true, true, true, true, true, true]);

  await explore({ scale: "log", "merge-words": "true" });
  expect(await visible()).toEqual([false, true, false, true, false, false]);
  // A control does not vanish under the hand that resets it.
  await menu(page, "Colour scale").focus();
  await menu(page, "Colour scale").selectOption("linear");
  await settled(page);
  await expect(menu(page, "Colour scale")).toBeFocused();

  await host.open('<attn-explorer controls="weights ablate"></attn-explorer>');
  await expectStatus(page.locator("attn-explorer"));
  expect(await visible()).toEqual([true, false, false, false, true, true]);
  await expect(page.getByLabel("Advanced")).toBeHidden();
});

test("an explanation shows on hover and on focus, until Escape", async ({ page, explore, host }) => {
  const shown = page.locator(".tip:visible");
  await explore();
  await showAdvanced(page);
  await expect(shown).toHaveCount(0);
  await menu(page, "Weights").hover();
  await expect(shown).toContainText(/Rollout: .*Norms: /s);
  await button(page, "Sweep").hover();
  await expect(shown).toContainText("Switches off each head in turn");
  await page.mouse.move(0, 0);
  await menu(page, "Weights").focus();
  await page.keyboard.press("Tab");
  await expect(shown).toContainText("Clipped: ");
  await expectAccessible(page, "an explanation");
  await page.keyboard.press("Escape");
  await expect(shown).toHaveCount(0);

  await host.open("<attn-heatmap></attn-heatmap>");
  await giveMaps(page.locator("attn-heatmap"));
  await showAdvanced(page);
  await menu(page, "Weights").hover();
  await expect(shown).toContainText("Rollout: ");
});

test.describe("on a touch screen", () => {
  test.use(PHONE);

  test("each explanation stands under its control", async ({ page, explore }) => {
    await explore();
    await showAdvanced(page);
    for (const words of ["Rollout: ", "Norms: ", "Clipped: ", "Switches off each head"]) {
      await expect(page.locator(".tip", { hasText: words })).toBeVisible();
    }
    await expectAccessible(page, "the advanced controls");
  });
});

test("a playlist's slide shows an advanced control that it names", async ({ page, visit }) => {
  await visit("playlist", { slides: "#/explore?controls=scale Scale" });
  await expect(page.locator(".playlist [part~=scale]").first()).toBeVisible();
});

test("a photo's recording stands in only for the query that it is of", async ({ page, explore, hub }) => {
  const { id, heads } = catalogue.find(({ id }) => id === "google/vit-base-patch16-224");
  hub.close();
  const link = { model: id, hub: hub.url, layer: heads[0].layer, head: heads[0].head ?? "mean" };
  await explore(link, "error");
  await expect(label(page)).toBeVisible();
  await explore({ ...link, query: 51 }, "error");
  await expect(page.locator(".placeholder")).toBeVisible();
  await expect(label(page)).toHaveCount(0);
});
