// From a figure to the same figure in another page, by link, element and frame.

import { readFileSync } from "node:fs";

import { pickModel } from "./support/explorer.js";
import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, giveMaps, parameters, settled } from "./support/page.js";
import { ROOT } from "./support/servers.js";

const TEXT = `<s> "a" & b's {{ x }}\n=1+1 猫 100%`;

async function snippets(page) {
  await button(page, "Share").click();
  await button(page, "Everything").click();
  const read = (name) => page.getByRole("textbox", { name, exact: true }).inputValue();
  const shared = { link: await read("Link"), element: await read("Element"), iframe: await read("Iframe") };
  await page.keyboard.press("Escape");
  await expect(page.locator(".preview")).toHaveCount(0);
  return shared;
}

/** What a reader can see of a figure's state, at any width. */
const appearance = (root) =>
  root.locator(".shell-content").evaluate((content) => ({
    words: [...content.querySelectorAll(".caption, .prose h2, .standing, .canvas .keys b, .live")].map(
      (it) => it.textContent,
    ),
    fields: [...content.querySelectorAll("textarea, select, input:not([type=file])")].map(
      (it) => `${it.value} ${it.checked}`,
    ),
    pressed: [...content.querySelectorAll(":not(.picker *)[aria-pressed=true]")].map(
      (it) => it.ariaLabel ?? it.textContent,
    ),
  }));

async function expectRestored(page, host) {
  await page.mouse.move(0, 0);
  const before = await appearance(page);
  const { link, element, iframe } = await snippets(page);
  expect(before.words).not.toEqual([]);
  await page.goto("about:blank");
  await page.goto(link);
  await page.mouse.move(0, 0);
  await expect.poll(() => appearance(page)).toEqual(before);
  await host.open(element, { bare: true });
  await expect.poll(() => appearance(page)).toEqual(before);
  await host.open(iframe, { bare: true });
  await expect.poll(() => appearance(page.frameLocator("iframe"))).toEqual(before);
  return { link, element };
}

test("the explorer's text, selection and view are restored three ways @firefox-full", async ({ page, host }) => {
  await host.open('<attn-explorer class="wide" layer="1" merge-words></attn-explorer>');
  await page.getByLabel("Type a sentence").fill(TEXT);
  await button(page, "Arcs").click();
  await page.locator(".chip", { hasText: "猫" }).click();
  await button(page, "Layer 2, head 3").click();
  await expect(page.locator(".caption")).toContainText("In layer 2, head 3, 猫");
  const { element } = await expectRestored(page, host);
  expect(element).not.toMatch(/<s>|{{|class=/);
});

test("a lesson's link names its step by id, and keeps an edited kernel", async ({ page, host, visit }) => {
  await visit("learn/cnn", {
    step: 2,
    kernel: "1_2_3_4_5_6_7_8_-9.5",
    alpha: 2,
    onclick: "alert(1)",
    style: "x",
    "a b": 1,
  });
  const { link, element } = await expectRestored(page, host);
  expect(link).toContain("step=heads");
  expect(element).toContain('<attn-lesson name="cnn" alpha="2" kernel="1_2_3_4_5_6_7_8_-9.5" step="heads">');
});

test("an edited and trained graph is restored, also when the page gave it", async ({ page, host }) => {
  await host.open('<attn-graph epoch="12" mechanism="gatv2"></attn-graph>');
  await page.locator("attn-graph").evaluate((element) => {
    element.data = {
      nodes: ["<b>", "y", "z"],
      edges: [
        [0, 1],
        [1, 2],
      ],
      labels: [0, 0, 1],
    };
  });
  await expect(page.locator(".canvas .keys b")).toHaveText("3 nodes, 2 edges");
  await button(page, "Add a node").click();
  await expect(page.locator(".canvas .keys b")).toHaveText("4 nodes, 3 edges");
  await expectStatus(page.locator("attn-graph"));
  await expectRestored(page, host);
});

test("small maps travel in the link, and large ones say that they cannot", async ({ page, host }) => {
  await host.open('<attn-heatmap layer="1" query="2"></attn-heatmap>');
  await giveMaps(page.locator("attn-heatmap"));
  await expectStatus(page.locator("attn-heatmap"));
  await expectRestored(page, host);

  await host.open("<attn-heatmap></attn-heatmap>");
  await giveMaps(page.locator("attn-heatmap"), { attention: Array(150).fill(Array(150).fill(0)) });
  await button(page, "Share").click();
  await expect(page.getByRole("dialog")).toContainText("too large for a link");
});

test("both photos of a comparison are shared by their whole addresses", async ({ page, host, hub }) => {
  await host.open(
    `<attn-explorer model="tiny/vit" hub="${hub.url}" image="a.png" versus-image="b.png"></attn-explorer>`,
  );
  const shared = new URLSearchParams((await snippets(page)).link.split("?")[1]);
  expect([shared.get("image"), shared.get("versus-image")]).toEqual([`${host.url}/a.png`, `${host.url}/b.png`]);
});

test("Copy fills the clipboard, from the home page's figure too", async ({ page, visit }) => {
  await page.context().grantPermissions(["clipboard-read"]);
  await visit("");
  await button(page, "Share").click();
  await button(page, "Copy: Link").click();
  await expect(page.getByText("Copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /index\.html#\/learn\/average\?v=1&prose=false&query=10&step=it&text=The%20animal/,
  );
});

test("Back and Forward move between graphs and pages, and keep each one's state", async ({ page, visit }) => {
  await visit("graph", { heads: 2 });
  await page.getByRole("combobox", { name: "Graph" }).selectOption("grid");
  await expect.poll(() => parameters(page).graph).toBe("grid");
  await page.getByRole("link", { name: "Explore" }).click();
  await page.getByLabel("Type a sentence").fill("one two");
  await expect.poll(() => parameters(page).text).toBe("one two");
  await page.goBack();
  await expect(page.locator(".canvas .keys b")).toContainText("80 nodes");
  await page.goBack();
  await expect(page.locator(".canvas .keys b")).toContainText("34 nodes");
  await expect(page.getByRole("slider", { name: "Heads" })).toHaveValue("2");
  await page.goForward();
  await page.goForward();
  await settled(page);
  await expect(page.getByLabel("Type a sentence")).toHaveValue("one two");
});

test("a photo's link holds no sentence, and a sentence's link no photo", async ({ page, explore, hub }) => {
  const expectShared = async (present, absent) => {
    await settled(page);
    await expect.poll(() => page.url()).not.toMatch(absent);
    for (const shared of [page.url(), ...Object.values(await snippets(page))]) {
      expect(shared).toMatch(present);
      expect(shared).not.toMatch(absent);
    }
  };
  await explore({ hub: hub.url, text: "secretA", "versus-text": "secretB" });
  await pickModel(page, "tiny/vit");
  await expect(page.locator(".photo-input")).toBeVisible();
  await expectShared(/versus-/, /secret/);

  const photo = {
    name: "holiday.png",
    mimeType: "image/png",
    buffer: readFileSync(`${ROOT}/www/samples/photos/cat.png`),
  };
  await page.locator(".photo-input input[type=file]").first().setInputFiles(photo);
  await expect(page.locator(".photo-input")).toContainText("holiday.png");
  await button(page, "Compare").click();
  await button(page, "Compare").click();
  await expect.poll(() => parameters(page)["versus-image"]).toBe("file:holiday.png");
  await pickModel(page, "tiny/gpt2");
  await expect(page.getByLabel("Type a sentence")).toHaveValue("secretA");
  await expectShared(/secretA.*versus-/, /holiday/);
});

test("a link that holds both a text and a photo opens either model, and keeps its notices", async ({
  page,
  explore,
  hub,
}) => {
  await explore({ text: "my words", image: "file:holiday.png" });
  await expect(page.locator(".chips")).toContainText("words");
  await explore({ model: "tiny/vit", hub: hub.url, text: "my words", image: "coffee", opacity: "thick" });
  await expect(page.locator(".notice")).toContainText("thick");
  expect(parameters(page)).toMatchObject({ text: "my words", opacity: "thick" });
});
