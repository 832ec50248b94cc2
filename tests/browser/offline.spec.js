// The service worker: one visit is enough, and releases never mix.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

import { LESSONS, chooseStep, hasOwnFigure, stepsOf } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { IS_FULL, dealt } from "./support/full.js";
import { expectStatus, settled } from "./support/page.js";
import { ROOT, serveStatic } from "./support/servers.js";

test.use({ serviceWorkers: "allow" });

const PREFIX = "/course/";
const built = (path) => readFileSync(`${ROOT}/dist/${path}`, "utf8");
const [, RELEASE] = built("index.html").match(/data-release="(\w+)"/);
const integrity = (text) => `sha256-${createHash("sha256").update(text).digest("base64")}`;

const isKept = (page) =>
  expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe("activated");

/** The files by which a release called "next" differs: it marks its page's script and its worker's. */
function nextRelease() {
  const files = Object.fromEntries(
    ["index.html", "embed.html", "service-worker.js"].map((path) => [path, built(path).replace(RELEASE, "next")]),
  );
  for (const path of ["js/site.js", "js/worker.js"]) {
    files[path] = `${built(path)}\nglobalThis.isNext = true;`;
    files["service-worker.js"] = files["service-worker.js"].replace(integrity(built(path)), integrity(files[path]));
  }
  return Object.fromEntries(Object.entries(files).map(([path, body]) => [PREFIX + path, { body }]));
}

/** Whether the page, its script and its worker are each of the next release. */
const parts = async (page) => [
  ...(await page.evaluate(() => [document.body.dataset.release === "next", Boolean(globalThis.isNext)])),
  await page
    .workers()
    .at(-1)
    .evaluate(() => Boolean(globalThis.isNext)),
];

test("after one visit, the site, every lesson and a downloaded model work with no server @firefox", async ({
  page,
  hub,
  browserName,
}) => {
  const host = await serveStatic(PREFIX);
  const link = `explore?model=atlas/small&hub=${hub.url}&text=red dog green cat red dog`;
  await page.goto(`${host.url}${PREFIX}#/${link}`);
  await expect(page.locator(".predictions li").first()).toContainText("green");
  await isKept(page);
  host.close();
  hub.close();

  const open = async (route) => {
    await page.goto("about:blank");
    await page.goto(`${host.url}${PREFIX}#/${route}`);
    await settled(page);
  };
  for (const route of ["", "graph", "analyse?method=patching"]) await open(route);
  for (const [index, name] of dealt(LESSONS, Number(browserName === "firefox"), 2).entries()) {
    await open(`learn/${name}?lang=${index % 2 ? "zh" : "en"}&backend=cpu`);
    // The other steps need no file that these do not.
    const steps = stepsOf(name).filter((step) => hasOwnFigure(step) || step.id === "summary");
    for (const { id } of IS_FULL ? steps : steps.slice(-2)) {
      await chooseStep(page, id);
      await expect(page.locator(".banner, .live.awaited"), `${name} ${id}`).toHaveCount(0);
    }
    await expect(page.locator("button.notebook")).toBeEnabled();
  }
  await open(link.replace(/text=.*/, "text=blue fox old hen blue fox"));
  await expect(page.locator(".predictions li").first()).toContainText("old");
});

test("a new release takes over whole, and only once all of it has come", async ({ page, context }) => {
  const pages = {};
  const host = await serveStatic(PREFIX, undefined, pages);
  const open = async (page) => {
    await page.goto("about:blank");
    await page.goto(`${host.url}${PREFIX}#/explore?text=my+words`);
    await settled(page);
  };
  /** Looks for a release, and gives the state in which its service worker comes to rest. */
  const update = () =>
    page.evaluate(async () => {
      const { installing, waiting } = await (await navigator.serviceWorker.getRegistration()).update();
      if (installing) await new Promise((resume) => (installing.onstatechange = resume));
      return (installing ?? waiting).state;
    });
  await open(page);
  await isKept(page);

  // An upload that is half done.
  Object.assign(pages, nextRelease(), { [`${PREFIX}js/worker.js`]: undefined });
  expect(await update()).toBe("redundant");
  await open(page);
  expect(await parts(page)).toEqual([false, false, false]);

  Object.assign(pages, nextRelease());
  await expect.poll(update).toBe("installed");
  const other = await context.newPage();
  await open(other);
  expect(await parts(other), "while a page of the old one is open").toEqual([false, false, false]);
  await other.close();

  // The browser takes a moment to forget the closed page.
  await expect(async () => {
    await open(page);
    await expect(page.locator("body")).toHaveAttribute("data-release", "next", { timeout: 5000 });
  }).toPass({ timeout: 60_000 });
  await settled(page);
  expect(await parts(page)).toEqual([true, true, true]);
  await expect(page.getByLabel("Type a sentence")).toHaveValue("my words");
  expect(await page.evaluate(() => caches.keys())).toEqual([expect.stringMatching(/next$/)]);
  host.close();
});

test("elements and frames register no service worker", async ({ page, host, site, context }) => {
  const asked = [];
  context.on("request", (request) => request.url().includes("service-worker") && asked.push(request.url()));
  await page.setViewportSize({ width: 1280, height: 2000 });
  const frames = ["embed", "index"].map((name) => `<iframe src="${site.url}${name}.html#/explore"></iframe>`);
  await host.open(`<attn-explorer text="a"></attn-explorer>${frames.join("")}`);
  await expectStatus(page.locator("attn-explorer"));
  for (const frame of page.frames().slice(1)) await expectStatus(frame.locator("body"));
  await page.waitForTimeout(2000);
  await page.goto(`${site.url}embed.html#/explore`);
  await settled(page);
  await page.waitForTimeout(2000);
  expect([asked, context.serviceWorkers()]).toEqual([[], []]);
});
