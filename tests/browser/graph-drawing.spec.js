// How a graph is drawn: its labels, its marks, and the room that they keep.

import { readFileSync } from "node:fs";

import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, pointOn, restingBox } from "./support/page.js";
import { ROOT } from "./support/servers.js";

const LES_MISERABLES = readFileSync(`${ROOT}/tests/inputs/les_miserables.edgelist`, "utf8");
const SIGNED = "source,target,weight\nash,elm,0.5\nash,oak,-2\nelm,oak,1\noak,yew,-0.01";
const PHONE = { width: 390, height: 844 };

const node = (page, name) => page.locator(`.body[data-name="${name}"] .disc`);
const names = (page) => page.locator(".node-name").allTextContents();

async function openGraph(page, visit, text) {
  await visit("graph", { backend: "cpu" });
  const file = { name: "graph.txt", mimeType: "text/plain", buffer: Buffer.from(text) };
  await page.getByLabel("Open a file…").setInputFiles(file);
  await expect(page.locator(".recorded .body").first()).toBeVisible();
  await restingBox(page.locator(".network"));
}

/** Describes each element of `marks` that leaves the drawing or overlaps an element of `obstacles`. */
const collisions = (page, marks, obstacles) =>
  page.locator(".network").evaluate(
    (network, [marks, obstacles]) => {
      const frame = network.querySelector(".foreground").getBoundingClientRect();
      const describe = (element) => element.closest(".body")?.dataset.name ?? element.textContent;
      const found = [];
      for (const mark of network.querySelectorAll(marks)) {
        const { left, right, top, bottom } = mark.getBoundingClientRect();
        if (left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom) {
          found.push(`${describe(mark)} is cut off`);
        }
        for (const obstacle of network.querySelectorAll(obstacles)) {
          const other = obstacle.getBoundingClientRect();
          if (
            obstacle !== mark &&
            left < other.right &&
            other.left < right &&
            top < other.bottom &&
            other.top < bottom
          ) {
            found.push(`${describe(mark)} overlaps ${describe(obstacle)}`);
          }
        }
      }
      return found;
    },
    [marks, obstacles],
  );

const labelCollisions = (page) => collisions(page, ".graph-labels text", ".graph-labels text, .disc, .zoom button");

for (const { viewport, least } of [
  { viewport: { width: 1280, height: 800 }, least: 45 },
  { viewport: PHONE, least: 25 },
]) {
  test(`Les Misérables names its main characters and more, at ${viewport.width} px`, async ({ page, visit }) => {
    await page.setViewportSize(viewport);
    await openGraph(page, visit, LES_MISERABLES);
    const atFirst = await names(page);
    expect(atFirst.length).toBeGreaterThanOrEqual(least);
    expect(atFirst).toEqual(expect.arrayContaining(["Napoleon", "Myriel", "Valjean", "Gavroche", "Marius"]));
    expect(await labelCollisions(page)).toEqual([]);

    await page.mouse.click(...(await pointOn(node(page, "Valjean"))));
    await expect(page.locator(".node-name.query")).toHaveText("Valjean");
    for (let step = 0; step < 3; step++) await button(page, "Zoom in").click();
    await expect(button(page, "Show all")).toBeVisible();
    expect((await names(page)).filter((name) => !atFirst.includes(name))).not.toEqual([]);
    expect(await page.locator(".edge-weight").count()).toBeGreaterThan(0);
    expect(await labelCollisions(page)).toEqual([]);
  });
}

test("pointing at a node names it, and moves no other name", async ({ page, visit }) => {
  await openGraph(page, visit, LES_MISERABLES);
  const places = () =>
    page
      .locator(".node-name")
      .evaluateAll((texts) => texts.map((text) => [text.textContent, text.getAttribute("x"), text.getAttribute("y")]));
  const atRest = await places();
  const named = await names(page);
  const everyone = await page.locator(".body").evaluateAll((bodies) => bodies.map((body) => body.dataset.name));
  for (const name of ["Valjean", ...everyone.filter((name) => !named.includes(name)).slice(0, 5)]) {
    await page.mouse.move(...(await pointOn(node(page, name))));
    await expect(page.locator(".body.pointed")).toHaveAttribute("data-name", name);
    expect(await names(page)).toContain(name);
    const kept = (await places()).filter(([name]) => named.includes(name));
    expect(kept.length).toBeGreaterThan(0.8 * atRest.length);
    expect(atRest).toEqual(expect.arrayContaining(kept));
    expect(await collisions(page, ".graph-labels text", ".graph-labels text")).toEqual([]);
  }
});

test("an exported graph has the names that are on screen", async ({ page, host }) => {
  await host.open('<attn-graph backend="cpu"></attn-graph>');
  const element = page.locator("attn-graph");
  host.pages["/graph.txt"] = { body: LES_MISERABLES };
  await element.evaluate((element) => element.setAttribute("src", "/graph.txt"));
  await expect(page.locator(".body")).toHaveCount(77);
  await expectStatus(element);
  const svg = await element.evaluate(async (element) => (await element.export("svg")).text());
  for (const name of ["Valjean", "Gavroche", ...(await names(page))]) expect(svg).toContain(`>${name}</text>`);
});

test("the karate club shows its numbers on a phone, on the page and in the lesson", async ({ page, visit }) => {
  await page.setViewportSize(PHONE);
  for (const route of ["graph", "learn/gat"]) {
    await visit(route, route === "graph" ? { backend: "cpu" } : { step: "train" });
    await expect(page.locator(".body")).toHaveCount(34);
    expect(await page.locator(".body text").count()).toBe(34);
    expect(await labelCollisions(page)).toEqual([]);
  }
});

test("a large graph names a few of its nodes among the dots", async ({ page, visit }) => {
  await visit("graph", { backend: "cpu", graph: "hubs", nodes: 2708, edges: 5278 });
  await expect(page.locator(".network.crowded")).toBeVisible();
  const count = (await names(page)).length;
  expect(count).toBeGreaterThan(3);
  expect(count).toBeLessThanOrEqual(20);
  expect(await labelCollisions(page)).toEqual([]);
  await expect(page.getByText("zoom in to see the shapes")).toBeVisible();
  await expect(page.getByText("label given")).toBeHidden();
});

test("a class has a shape as in the legend, and only the selected node has its loop", async ({ page, visit }) => {
  await visit("graph", { backend: "cpu", epoch: 200 });
  const shapes = (marks) => marks.evaluateAll((discs) => [...new Set(discs.map((disc) => disc.localName))]);
  for (const place of [".network", ".keys .classes"]) {
    expect(await shapes(page.locator(`${place} .class-0 .disc`))).toEqual(["rect"]);
    expect(await shapes(page.locator(`${place} .class-1 .disc`))).toEqual(["polygon"]);
  }
  expect((await page.locator(".body.outlined").allTextContents()).sort()).toEqual(["0", "33"]);
  await expect(page.locator(".network circle.line")).toHaveCount(1);
});

test("a negative weight has its own colour and dashes, wherever it is shown", async ({ page, visit }) => {
  await openGraph(page, visit, SIGNED);
  expect(await page.locator(".edge-weight").allTextContents()).toEqual(["−2.00", "0.50"]);
  await expect(page.locator(".opened .amount")).toHaveText(["−2.000", "0.500"]);
  for (const [negative, positive] of [
    [".arrow.negative .line", ".arrow:not(.negative) .line"],
    [".backdrop .halves.negative path", ".backdrop .halves:not(.negative) path"],
    [".keys .halves.negative", ".keys .halves:not(.negative)"],
    [".negative .bar rect", "li:not(.negative) .bar rect"],
  ]) {
    await expect(page.locator(negative).first()).toHaveCSS("stroke", "rgb(20, 98, 110)");
    await expect(page.locator(negative).first()).not.toHaveCSS("stroke-dasharray", "none");
    await expect(page.locator(positive).first()).toHaveCSS("stroke-dasharray", "none");
  }
  await expect(page.locator(".backdrop .negative.level-1 path")).toHaveCount(1);

  await openGraph(page, visit, SIGNED.replaceAll("-", ""));
  await expect(page.locator(".recorded .keys li")).toHaveText(["weight into the nearer node"]);
});

for (const width of [320, 390, 1280]) {
  test(`no node, ring or loop meets the zoom buttons or the edge, at ${width} px`, async ({ page, visit }) => {
    await page.setViewportSize({ width, height: 844 });
    // The two added nodes lie far beyond the others, in opposite corners. The one by the buttons is selected.
    for (const { route, count, ...parameters } of [
      { route: "graph", count: 36, backend: "cpu", node: 34, edits: "a6000_4000.a-6000_-4000" },
      { route: "learn/gnn", count: 11, step: "depth", node: 9, edits: "a10000_4000.a-10000_-4000" },
    ]) {
      await visit(route, parameters);
      await expect(page.locator(".body")).toHaveCount(count);
      await restingBox(page.locator(".network"));
      expect(await collisions(page, ".disc, .ring, circle.line", ".zoom button")).toEqual([]);
    }
  });
}
