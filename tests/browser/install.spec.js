// The npm package, used outside the checkout, and a site that holds its own models.

import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

import { build, createServer } from "vite";

import { expect, test } from "./support/fixtures.js";
import { IS_FULL } from "./support/full.js";
import { button, settled } from "./support/page.js";
import { launch, ROOT, serveStatic, XTASK } from "./support/servers.js";

const run = (program, flags, cwd, env) =>
  promisify(execFile)(program, flags, { cwd, env: { ...process.env, ...env }, maxBuffer: 1e8 });

let scratch;
let app;

async function install(name, source) {
  const folder = join(scratch, name);
  cpSync(join(ROOT, "tests/app"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  await run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", source], folder);
  return folder;
}

const serve = (folder, ...flags) =>
  launch(process.execPath, [join(folder, "node_modules/.bin/attention-atlas"), "--port", "0", ...flags], {
    cwd: folder,
  });

test.beforeAll(async () => {
  scratch = mkdtempSync(join(tmpdir(), "atlas-"));
  await run("npm", ["pack", "--pack-destination", scratch], ROOT, { ATLAS_SITE: join(ROOT, "dist") });
  app = await install("app", join(scratch, readdirSync(scratch)[0]));
});

test.afterAll(() => rmSync(scratch, { recursive: true }));

async function expectAppToWork(page, url) {
  await page.goto(url);
  await expect(page.locator("body > output")).toHaveText("image/png");
  await button(page, "Layer 0, head 2").click();
  await expect(page.locator("body > output")).toHaveText("head 2");
  await expect(page.locator(".verdict strong")).toHaveText("Equal");
  await button(page.locator("attn-lesson"), "Share").click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/^https:\/\/example.edu\/atlas\/index.html#/);
}

test("a TypeScript example compiles against the shipped types, and a server can import the package", async () => {
  const flags = "--noEmit --strict --target es2022 --module nodenext main.ts".split(" ");
  await run(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc"), ...flags], app);
  const { stdout } = await run(
    process.execPath,
    ["-e", 'import("attention-atlas").then((it) => console.log(typeof it.attention))'],
    app,
  );
  expect(stdout.trim()).toBe("function");
});

test("a Vite app works in development", async ({ page }) => {
  const server = await createServer({ root: app, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  await server.listen();
  await expectAppToWork(page, server.resolvedUrls.local[0]).finally(() => server.close());
});

test("with no site to link to, a worksheet exercise says why it cannot open", async ({ page }) => {
  const lesson = '<attn-lesson name="self-attention" step="summary" exercise="one-head"></attn-lesson>';
  writeFileSync(join(app, "no-site.html"), `<script type="module">import "attention-atlas";</script>${lesson}`);
  const server = await createServer({ root: app, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  await server.listen();
  try {
    await page.goto(`${server.resolvedUrls.local[0]}no-site.html`);
    await expect(page.locator(".exercise .note")).toContainText("whose address this page has not given");
  } finally {
    await server.close();
  }
});

test("a Vite app works when built, from a sub-path", async ({ page }) => {
  await build({ root: app, base: "./", logLevel: "error" });
  const server = await serveStatic("/course/", join(app, "dist"));
  await expectAppToWork(page, `${server.url}/course/`).finally(server.close);
});

test("the command serves the site and a folder's checkpoints, and nothing else", async ({ page }) => {
  const models = join(scratch, "models");
  cpSync(join(ROOT, "tests/reference/tiny/bert"), join(models, "lab/my model"), { recursive: true });
  writeFileSync(join(models, "lab/my model/notes.md"), "private");
  writeFileSync(join(models, "other.json"), "{}");
  const server = await serve(app, "--models", models);
  await page.goto(`${server.url}#/explore`);
  await page.getByRole("button", { name: /^Model/ }).click();
  await page.getByRole("button", { name: "lab/my-model on this site" }).click();
  await expect(page.locator(".chip").first()).toHaveText("[CLS]");
  for (const path of [
    "models/lab/my-model/resolve/main/notes.md",
    "models/lab/my-model/resolve/main/..%2F..%2Fother.json",
    "..%2Findex.js",
  ]) {
    expect((await fetch(server.url + path)).status, path).toBeGreaterThanOrEqual(400);
  }
  await server.close();

  mkdirSync(join(scratch, "empty"));
  for (const [flags, message] of [
    [["--port", "high"], /--port takes/],
    [["--models", join(scratch, "empty")], /found no config.json/],
  ]) {
    await expect(run("npx", ["--no", "--", "attention-atlas", ...flags], app)).rejects.toThrow(message);
  }
});

test("an offline pack runs its models from a bare host, with no hub", async ({ page, hub }) => {
  const site = join(scratch, "pack");
  cpSync(join(ROOT, "dist"), site, { recursive: true });
  const pack = (...ids) =>
    run(
      XTASK,
      [
        "dist",
        "--site",
        site,
        "--hub",
        hub.url,
        "--cache",
        join(scratch, "cache"),
        ...ids.flatMap((id) => ["--with-model", id]),
      ],
      ROOT,
    );
  const kinds = ["bert", "gpt2", "t5", "vit", "idefics3", "resnet"];
  const models = (IS_FULL ? readdirSync(join(ROOT, "tests/reference/tiny")) : kinds).map((name) => `tiny/${name}`);
  await pack(...models);
  await expect(pack("tiny/none")).rejects.toThrow(/no such model/);
  hub.close();

  const server = await serveStatic("/atlas/", site);
  for (const model of models) {
    await page.goto("about:blank");
    await page.goto(`${server.url}/atlas/#/explore?model=${model}&text=the cat&layer=1`);
    await settled(page);
    // A ResNet has no attention, and so shows only its predictions.
    if (model.includes("resnet")) await expect(page.locator(".predictions li").first()).toBeVisible();
    else await expect(page.locator(".caption")).toContainText("In layer 1");
  }
  server.close();
});

// It builds everything again from the last commit.
if (IS_FULL) {
  test("the package installs from git", async ({ page }) => {
    test.setTimeout(3_600_000);
    const server = await serve(await install("from-git", `git+${pathToFileURL(ROOT)}`));
    await page.goto(`${server.url}#/explore`);
    await settled(page);
    await server.close();
  });
}
