// The places that teachers put a figure: a slide deck, a sandboxed frame, a strict page, and a projector.

import { readFileSync } from "node:fs";

import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, giveMaps, pointOn } from "./support/page.js";
import { ROOT } from "./support/servers.js";

test("a reveal.js deck keeps its keys, and the figure keeps its own", async ({ page, host }) => {
  await host.open(`<link rel="stylesheet" href="/reveal/reveal.css">
    <div class="reveal"><div class="slides">
      <section>Title</section>
      <section><attn-explorer text="a b" style="--attn-height: 600px"></attn-explorer></section>
      <section><attn-lesson name="rnn"></attn-lesson></section>
    </div></div>
    <script src="/reveal/reveal.js"></script>
    <script>
      Reveal.initialize({ width: 1200, height: 820, center: false, viewDistance: 1, transition: "none" })
    </script>`);
  const slide = () => page.evaluate(() => [window.Reveal.getIndices().h, window.Reveal.isPaused()]);
  await expect(page.locator(".reveal.ready")).toBeVisible();
  await page.keyboard.press("ArrowRight");
  await expectStatus(page.locator("attn-explorer"));

  const box = page.locator("attn-explorer textarea");
  await box.fill("");
  await box.pressSequentially("the big pen. not");
  await page.keyboard.press("ArrowLeft");
  await expect(box).toHaveValue("the big pen. not");
  await expect(page.locator("attn-explorer .caption")).toContainText("not gives");
  await page.locator("attn-explorer .drawing").press("ArrowUp");
  await expect(page.locator("attn-explorer .caption")).toContainText(/\. gives/);
  expect(await slide()).toEqual([1, false]);

  await page.keyboard.press("PageDown");
  await expectStatus(page.locator("attn-lesson"));
  await button(page.locator("attn-lesson"), "Present").click();
  await expect.poll(() => page.locator(".presenting").boundingBox()).toEqual({ x: 0, y: 0, ...page.viewportSize() });
  await page.keyboard.press("PageDown");
  await expect(page.locator(".prose h2")).toHaveText("Move the brackets");
  await button(page, "Stop presenting").click();
  await expect(page.locator(".presenting")).toHaveCount(0);
  expect(await slide()).toEqual([2, false]);
  await page.keyboard.press("PageUp");
  await expect(box).toHaveValue("the big pen. not");
  expect(await slide()).toEqual([1, false]);
});

test("embed.html runs in a sandboxed frame, presents within it, and leaves the history alone @both @firefox", async ({
  page,
  host,
  site,
}) => {
  const source = `${site.url}embed.html#/learn/gnn?step=real-head`;
  await host.open(`<iframe sandbox="allow-scripts" width="1200" height="760" src="${source}"></iframe>`, {
    bare: true,
  });
  const frame = page.frameLocator("iframe");
  const entries = await page.evaluate(() => history.length);
  await expect(frame.locator(".verdict strong")).toHaveText("Equal");
  await expect(frame.getByRole("link", { name: "Explore" })).toHaveCount(0);
  await button(frame, "Present").click();
  await expect(frame.locator(".presenting")).toBeVisible();
  await page.keyboard.press("PageDown");
  await expect(frame.locator(".prose h2")).toHaveText("A mask is a choice of edges");
  await page.keyboard.press("Escape");
  await expect(frame.locator(".presenting")).toHaveCount(0);
  expect(await page.evaluate(() => history.length)).toBe(entries);
});

test("every element runs and exports under the documented policy, and says so if its worker is refused", async ({
  page,
  host,
  site,
}) => {
  const [, documented] = readFileSync(`${ROOT}/docs/embedding.md`, "utf8").match(/Content-Security-Policy: ([^`]+)/);
  const policy = documented.replaceAll("https://your.host", site.url).replace(/\s+/g, " ");
  const complaints = [];
  page.on(
    "console",
    (message) =>
      message.type() === "error" && !message.location().url.includes("favicon") && complaints.push(message.text()),
  );
  for (const markup of [
    "<attn-explorer>",
    "<attn-heatmap>",
    "<attn-graph>",
    '<attn-lesson name="cnn" step="sharpen">',
  ]) {
    await host.open(markup, { headers: { "content-security-policy": policy } });
    const element = page.locator("body > *");
    if (markup.includes("heatmap")) await giveMaps(element);
    await expectStatus(element);
    expect(await element.evaluate(async (element) => (await element.export("png")).type)).toBe("image/png");
  }
  expect(complaints).toEqual([]);

  await host.open("<attn-explorer>", {
    headers: { "content-security-policy": policy.replace("worker-src blob:", "worker-src 'none'") },
  });
  await expect(page.getByRole("alert")).toContainText("worker-src blob:");
});

test("presenting fills a projector with large type, and a clicker goes from head to head", async ({
  page,
  explore,
}) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await explore({ text: "a b", head: 3 });
  const caption = page.locator(".caption");
  await page.keyboard.press("PageDown");
  await button(page, "Present").click();
  await expect(page.locator(".presenting:fullscreen")).toBeVisible();
  await expect(caption).toContainText("In layer 0, head 3");
  expect(
    await caption.evaluate((caption) => parseFloat(getComputedStyle(caption).fontSize) * caption.currentCSSZoom),
  ).toBeGreaterThan(26);
  await page.keyboard.press("PageDown");
  await expect(caption).toContainText("In layer 1, head 0");
  await page.keyboard.press("PageUp");
  await expect(caption).toContainText("In layer 0, head 3");

  await page.mouse.move(...(await pointOn(page.locator(".heatmap canvas"), 1 / 2, 2.5 / 3)));
  await expect(caption).toContainText(/b gives .* to a\./);
  await page.evaluate(() => document.exitFullscreen());
  await expect(page.locator(".presenting")).toHaveCount(0);
});
