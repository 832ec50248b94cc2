// What users stored with each release still opens whole. See tests/compatibility/README.md.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

import { expect, test } from "./support/fixtures.js";
import { button, settled } from "./support/page.js";
import { ROOT } from "./support/servers.js";

const FOLDER = `${ROOT}/tests/compatibility`;

async function expectRestored(root, { name, shows, fields }) {
  const figure = root.locator(".shell-content").first();
  for (const pattern of shows) await expect(figure, name).toContainText(new RegExp(pattern), { useInnerText: true });
  const values = () => figure.locator("textarea, input").evaluateAll((all) => all.map(({ value }) => value));
  await expect.poll(values, name).toEqual(expect.arrayContaining(fields));
  await expect(root.locator("[status]"), name).toHaveAttribute("status", "ready");
  await expect(figure.locator(".notice, [role=alert]"), name).toHaveCount(0);
}

const read = (path, site) => readFileSync(`${FOLDER}/${path}`, "utf8").replaceAll("https://your.host/", site?.url);

for (const release of ["v1", "release-2"]) {
  test(`links and snippets of ${release}`, async ({ page, host, site }) => {
    for (const shared of JSON.parse(read(`${release}/shared.json`, site))) {
      await page.goto("about:blank");
      await page.goto(shared.link);
      await expectRestored(page, shared);
      await host.open(shared.element, { bare: true });
      await expectRestored(page, shared);
      await host.open(shared.iframe, { bare: true });
      await expectRestored(page.frameLocator("iframe"), shared);
    }
  });
}

test("a saved run of v1", async ({ api }) => {
  const { keyTokens, shape, causal, data } = await api.evaluate(
    async (bytes) => {
      const maps = await window.atlas.readFile(new Blob([Uint8Array.from(bytes)]));
      return { ...maps, data: [...maps.data] };
    },
    [...readFileSync(`${FOLDER}/v1/run.safetensors`)],
  );
  const sha256 = createHash("sha256").update(Float32Array.from(data)).digest("hex");
  expect({ tokens: keyTokens, shape, sha256, causal }).toEqual({ ...JSON.parse(read("v1/run.json")), causal: true });
});

test("progress and choices of v1", async ({ api, site }) => {
  await api.evaluate((stored) => Object.assign(localStorage, stored), JSON.parse(read("v1/storage.json")));
  await api.goto(`${site.url}#/learn`);
  await settled(api);
  await expect(api.locator("html")).toHaveAttribute("lang", "zh");
  await api.getByRole("link", { name: "English" }).first().click();
  await expect(api.locator(".seen")).toHaveCount(2);
  await expect(api.locator('[href="#/learn/memory"] .seen')).toHaveText(/^2 of/);
  await expect(api.locator('[href="#/learn/average"] .seen')).toHaveText(/^1 of/);
  await expect(api.getByRole("link", { name: /^Continue/ })).toHaveAttribute("href", /average.*step=search/);
  await expect(button(api, "Switch to the light theme")).toBeVisible();
});

test("a program of v1 @firefox", async ({ page, host, site }) => {
  await host.open(read("v1/program.html", site), { bare: true });
  const pairs = await (await page.waitForFunction(() => window.pairs)).jsonValue();
  expect(pairs.map(([found]) => found)).toEqual(pairs.map(([, expected]) => expected));
});

test("recorded figures of release-2", async ({ page, host, site }) => {
  for (const recording of JSON.parse(read("release-2/recordings.json", site))) {
    host.pages[`/${recording.file}`] = { body: read(`release-2/${recording.file}`) };
    await host.open(recording.element, { bare: true });
    await expectRestored(page, recording);
  }
});

test("a student's answers and a teacher's playlist of release-2", async ({ api, site }) => {
  await api.evaluate((stored) => Object.assign(localStorage, stored), JSON.parse(read("release-2/storage.json")));
  const shared = JSON.parse(read("release-2/shared.json", site));
  await api.goto(shared.find(({ name }) => name === "worksheet").link);
  await expectRestored(api, { name: "answers", shows: [], fields: ["1", "0.25"] });
  await button(api, "Share").click();
  await api.getByText("Add it to your playlist (3 slides)").click();
  await expect(api.getByLabel("Title of slide 1")).toHaveValue("By hand & 注意力");
  await expect(api.getByLabel("Title of slide 2")).toHaveValue("Name movers");
});
