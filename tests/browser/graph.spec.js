// The graph page and `<attn-graph>`.

import { expect, test } from "./support/fixtures.js";
import { button, parameters, pointOn, restingBox, settled } from "./support/page.js";

const size = (page) => page.locator(".canvas .keys b");
const column = async (page, index) => page.locator(`.ledger tbody td:nth-of-type(${index})`).allTextContents();
const numbers = async (page, index) => (await column(page, index)).map((text) => Number(text.replace("−", "-")));

const centre = (page, name) => pointOn(page.locator(`.body[data-name="${name}"] .disc`));

for (const backend of ["cpu", "webgpu"]) {
  test(`a node opens into its softmax under each mechanism, on ${backend}`, async ({ page, visit }) => {
    await visit("graph", { backend, epoch: 20 });
    await page.mouse.click(...(await centre(page, 16)));
    await expect(page.locator(".standing")).toContainText("Node 16");
    for (const name of ["GATv2", "Dot product", "GAT"]) {
      await button(page, name).click();
      await settled(page);
      const powers = (await numbers(page, 1)).map(Math.exp);
      const total = powers.reduce((a, b) => a + b);
      expect(await numbers(page, 3)).toEqual(powers.map((power) => expect.closeTo(power / total, 1.9)));
    }
    await button(page, "GCN").click();
    // Node 16 has two friends, each of whom has four.
    await expect.poll(() => column(page, 1)).toEqual(["0.33", "0.26", "0.26"]);
  });
}

test("training plays, pauses and resets, and moves the weights on the edges @both @firefox", async ({
  page,
  visit,
}) => {
  await visit("graph");
  const halves = () => page.locator(".halves path").evaluateAll((paths) => paths.map((path) => path.outerHTML).join());
  const before = await halves();
  await button(page.locator(".training"), "Play").click();
  await expect.poll(() => Number(parameters(page).epoch)).toBeGreaterThan(5);
  await button(page, "Pause").click();
  await page.getByRole("slider", { name: "Epoch" }).fill("200");
  await settled(page);
  await expect(page.locator('[data-part="accuracy"] .keys')).toHaveText(/Training 100%Test (9\d|100)%/);
  expect(await halves()).not.toBe(before);
  await button(page.locator(".training"), "Reset").click();
  await expect.poll(halves).toBe(before);
  await expect(page.locator(".rankings h4")).toHaveText(["GAT: 1 favourite", "GATv2: 8 favourites"]);
});

test("the mouse and the keyboard edit, drag, zoom and pan, and a reload keeps the edits", async ({ page, visit }) => {
  await visit("graph");
  const [x, y] = await centre(page, 16);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 40, y + 30, { steps: 3 });
  await page.mouse.up();
  await expect.poll(() => centre(page, 16)).toEqual([expect.closeTo(x - 40, -0.5), expect.closeTo(y + 30, -0.5)]);

  await button(page, "Edit edges").click();
  await page.mouse.click(...(await centre(page, 33)));
  await expect(size(page)).toHaveText("34 nodes, 79 edges");
  await button(page, "Edit edges").click();
  await button(page, "Add a node").click();
  await expect(size(page)).toHaveText("35 nodes, 80 edges");
  await page.reload();
  await expect(page.locator(".standing")).toContainText("Node 34 has no label");

  const drawing = page.locator(".network [role=application]");
  await drawing.press("Delete");
  await expect(size(page)).toHaveText("34 nodes, 79 edges");
  await button(page, "Clear edits").click();
  await page.mouse.click(...(await centre(page, 2)));
  await page.mouse.move(0, 0);
  await drawing.press("ArrowRight");
  await drawing.press("Enter");
  expect((await centre(page, parameters(page).node))[0]).toBeGreaterThan((await centre(page, 2))[0]);

  const chosen = parameters(page).node;
  const still = await centre(page, 2);
  const anchor = await centre(page, chosen);
  await drawing.press("+");
  expect((await centre(page, 2))[0] - anchor[0]).toBeCloseTo(1.6 * (still[0] - anchor[0]), 0);
  await button(page, "Show all").click();
  const corner = await restingBox(drawing);
  await page.mouse.move(corner.x + 2, corner.y + 2);
  await page.mouse.down();
  await page.mouse.move(corner.x + 32, corner.y + 12);
  await page.mouse.up();
  expect(await centre(page, 2)).toEqual([expect.closeTo(still[0] + 30, 0), expect.closeTo(still[1] + 10, 0)]);

  await page.locator('[data-part="adjacency"] [role=application]').click({ position: { x: 100, y: 247 } });
  await expect(page.locator(".body.query")).toHaveAttribute("data-name", "33");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("taps choose and join nodes, and nothing scrolls sideways", async ({ page, visit }) => {
    await visit("graph");
    await page.touchscreen.tap(...(await centre(page, 16)));
    await button(page, "Edit edges").tap();
    await page.touchscreen.tap(...(await centre(page, 24)));
    await expect(size(page)).toHaveText("34 nodes, 79 edges");
    await expect.poll(() => parameters(page).edits).toBe("l24_16");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});

test("3,000 nodes draw in few elements and train, and past the limit the graph stays", async ({ page, visit }) => {
  await visit("graph", { graph: "communities", nodes: 3000, edges: 11000, epoch: 3 });
  await expect(size(page)).toHaveText("3,000 nodes, 11,000 edges");
  expect(await page.locator(".network *").count()).toBeLessThan(1000);
  await page.locator(".network [role=application]").click();
  await expect.poll(() => parameters(page).node).toBeDefined();

  await page.getByLabel("Nodes", { exact: true }).fill("10001");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("the limit is 10000 nodes and 50000 edges");
  await expect(size(page)).toHaveText("3,000 nodes, 11,000 edges");
});

test("the element takes a page's own graph, by `data` or `src`, and refuses a bad one", async ({ api }) => {
  const graph = {
    nodes: ["<img src=x>", "b", "c"],
    edges: [
      [0, 1],
      [2, 1],
    ],
    directed: true,
  };
  await api.route("**/own.json", (route) => route.fulfill({ body: `\uFEFF${JSON.stringify(graph)}` }));
  await api.evaluate(() => (document.body.innerHTML = '<attn-graph node="1" mechanism="gcn"></attn-graph>'));
  const element = api.locator("attn-graph");
  await expect(size(api)).toHaveText("34 nodes, 78 edges");
  await element.evaluate((element) => element.setAttribute("src", "own.json"));
  await expect(api.locator(".ledger tbody th")).toHaveText(["<img src=x>", "c", "itself"]);
  await expect(api.locator(".training")).toContainText("no labels");

  await element.evaluate((element, graph) => {
    element.addEventListener("attn-error", ({ detail }) => (window.failure = detail.message));
    element.data = { ...graph, edges: [[0, 7]] };
  }, graph);
  await expect(element).toHaveAttribute("status", "error");
  expect(await api.evaluate(() => window.failure)).toContain("node 7");
  await element.evaluate((element, graph) => {
    const features = { shape: [3, 1], data: new Float32Array([1, 0, -1]) };
    element.data = { ...graph, edges: [], features, labels: [0, 1, 1] };
  }, graph);
  await expect(size(api)).toHaveText("3 nodes, 0 edges");
  await expect(element).toHaveAttribute("status", "ready");
});
