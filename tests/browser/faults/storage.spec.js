// The browser's store of models: full, denied, damaged and shared, and the page that lists it.

import { readFileSync } from "node:fs";

import { slowDoubleClick } from "../support/explorer.js";
import { expect, importAtlas, test } from "../support/fixtures.js";
import { WEIGHTS, beforeWorkers, compute } from "../support/loading.js";
import { button, settled } from "../support/page.js";
import { ROOT } from "../support/servers.js";

const load = (page, hub) => compute(page, "atlas/small", { hub: hub.url }, { top: true });
const right = (page) => compute(page, "builtin", {}, { top: true });

test("when it is full, models still load", async ({ api, hub, site }) => {
  const session = await api.context().newCDPSession(api);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize: 100_000 });
  expect(await load(api, hub)).toEqual(await right(api));
  hub.requests = [];
  await importAtlas(api, site);
  expect(await load(api, hub)).toEqual(await right(api));
  expect(hub.weightBytes()).toBeGreaterThan(WEIGHTS.length / 2);
});

test("when it is full, the explorer says so, and the list does not call the model stored", async ({
  page,
  explore,
  visit,
  hub,
  site,
}) => {
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize: 500_000 });
  await explore({ model: "atlas/small", hub: hub.url, text: "red dog green cat red dog" });
  await expect(page.locator(".predictions li").first()).toContainText("green");
  await expect(page.locator(".unkept")).toContainText("storage is full, so atlas/small is not being kept");
  await visit("storage");
  await expect(page.locator(".storage .stored")).toHaveText(["Partly stored"]);
});

test("whole and partial models are marked in the list and the picker", async ({ api, explore, hub }) => {
  // The mock hub has the built-in model's files under one of the picker's ids.
  const id = "openai-community/gpt2";
  for (const name of ["config.json", "tokenizer.json", "model.safetensors"]) {
    hub.files[name] = readFileSync(`${ROOT}/www/models/builtin/${name}`);
  }
  const expectMarks = async (parameters, inList, onCard) => {
    await explore(parameters);
    await api.locator(".model-button").click();
    await expect(api.locator(".storage .stored")).toHaveText(inList);
    await expect(api.locator(".card", { hasText: "The classic decoder" }).locator(".stored")).toHaveText(onCard);
  };
  await compute(api, id, { hub: hub.url }, { layer: 0 });
  await expectMarks({ hub: hub.url }, ["Partly stored"], ["Partly stored"]);

  await explore({ model: id, hub: hub.url });
  await expect(api.locator(".predictions li").first()).toBeVisible();
  await expectMarks({ hub: hub.url }, ["Stored"], ["Stored"]);
  // The site's own hub would have to send it again.
  await expectMarks({}, ["Stored"], []);
});

test("a model's download asks for persistent storage, and the built-in model does not", async ({
  page,
  explore,
  hub,
}) => {
  await page.addInitScript(() => {
    if (navigator.storage) navigator.storage.persist = async () => (window.hasAsked = true);
  });
  for (const model of ["builtin", "atlas/small"]) {
    await explore({ model, hub: hub.url });
    await expect(page.locator(".predictions li").first()).toBeVisible();
    expect(await page.evaluate(() => Boolean(window.hasAsked))).toBe(model !== "builtin");
  }
});

test("a double click on Remove removes one model", async ({ api, visit, hub }) => {
  await load(api, hub);
  await compute(api, "tiny/gpt2", { hub: hub.url });
  await visit("storage");
  const names = api.locator(".storage strong");
  await slowDoubleClick(api, api.getByRole("button", { name: /^Remove .*small/ }), async () => {
    await expect(names).toHaveText([/gpt2/]);
    await settled(api);
  });
  await visit("storage");
  await expect(names).toHaveText([/gpt2/]);
});

test("when it is denied, the site works and says so", async ({ page, explore, visit, hub }) => {
  const deny = () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    Object.defineProperty(globalThis, "localStorage", { get });
    IDBFactory.prototype.open = get;
  };
  await page.addInitScript(deny);
  await beforeWorkers(page, deny);
  await explore({ model: "atlas/small", hub: hub.url, text: "red dog green cat red dog" });
  await expect(page.locator(".predictions li").first()).toContainText("green");
  await button(page, "Switch to the dark theme").click();
  await expect(button(page, "Switch to the light theme")).toBeVisible();
  await visit("learn/memory");
  await visit("storage");
  await expect(page.locator(".storage")).toContainText("does not let the site store anything");
});

test("a damaged entry is fetched again, whatever the damage", async ({ api, hub, site }) => {
  const expected = await load(api, hub);
  for (const damage of ["a bit", "its length", "its type", "another's bytes"]) {
    await importAtlas(api, site);
    const count = await api.evaluate(async (damage) => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const store = (await done(indexedDB.open("attention-atlas")))
        .transaction("pieces", "readwrite")
        .objectStore("pieces");
      const keys = await done(store.getAllKeys());
      const values = await done(store.getAll());
      const spoil = {
        "a bit": (bytes) => bytes.map((byte, at) => (at === bytes.length >> 1 ? byte ^ 1 : byte)),
        "its length": (bytes) => bytes.slice(0, bytes.length >> 1),
        "its type": () => "text",
        "another's bytes": (_, index) => values.at(index - 1),
      };
      for (const [index, key] of keys.entries()) store.put(spoil[damage](values[index], index), key);
      await new Promise((resolve) => (store.transaction.oncomplete = resolve));
      return keys.length;
    }, damage);
    expect(count).toBeGreaterThan(3);
    expect(await load(api, hub), damage).toEqual(expected);
  }
  hub.requests = [];
  await importAtlas(api, site);
  expect(await load(api, hub)).toEqual(expected);
  expect(hub.weightBytes()).toBe(0);
});

test("two tabs load one model at once, and leave one whole copy", async ({ api, context, hub, site }) => {
  const other = await context.newPage();
  await importAtlas(other, site);
  const expected = await right(api);
  expect(await Promise.all([load(api, hub), load(other, hub)])).toEqual([expected, expected]);
  hub.close();
  await importAtlas(other, site);
  expect(await load(other, hub)).toEqual(expected);
});

test("the storage page lists each model, and removes it @firefox", async ({ api, visit, hub, site }) => {
  await load(api, hub);
  await compute(api, "tiny/gpt2", { hub: hub.url });
  await visit("storage");
  await expect(api.locator(".storage strong")).toHaveText([/small/, /gpt2/]);
  const size = parseFloat(await api.locator(".storage li > span").nth(1).textContent());
  expect(Math.abs(size - WEIGHTS.length / 1e6)).toBeLessThan(0.3);

  await api.getByRole("button", { name: /^Remove .*small/ }).click();
  await expect(api.locator(".storage strong")).toHaveText([/gpt2/]);
  await settled(api);
  hub.requests = [];
  await importAtlas(api, site);
  await compute(api, "tiny/gpt2", { hub: hub.url });
  expect(hub.weightBytes()).toBe(0);
  await load(api, hub);
  expect(hub.weightBytes()).toBeGreaterThan(WEIGHTS.length / 2);
});

test("on plain HTTP, the CPU runs, models are kept, and Copy works", async ({ page, site, hub }) => {
  const [home, mirror] = [site.url, hub.url].map((url) => url.replace("127.0.0.1", "classroom.test"));
  const parameters = new URLSearchParams({ model: "atlas/small", hub: mirror, text: "red dog green cat red dog" });
  await page.goto(`${home}#/explore?${parameters}`);
  expect(await page.evaluate(() => isSecureContext)).toBe(false);
  await expect(page.locator(".predictions li").first()).toContainText("green");
  await expect(page.locator(".backend.running option:checked")).toHaveText("CPU (auto)");
  await page.waitForLoadState("networkidle");

  hub.close();
  await page.reload();
  await expect(page.locator(".predictions li").first()).toContainText("green");
  await button(page, "Share").click();
  await button(page, "Copy: Link").click();
  await button(page, "Close").click();
  const field = page.getByLabel("Type a sentence");
  await field.clear();
  await field.press("ControlOrMeta+v");
  await expect(field).toHaveValue(/^http:\/\/classroom\.test.*#\/explore\?v=1&model=atlas/);
});
