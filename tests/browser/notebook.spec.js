// The Python package: its files against the site's, and its widget in a real JupyterLab.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

import { expect, test as base } from "./support/fixtures.js";
import { IS_FULL } from "./support/full.js";
import { button, expectStatus } from "./support/page.js";

/** An interpreter that has the package installed. */
const PYTHON = process.env.ATLAS_PYTHON ?? "python3";
const IMPORTS = "import json, numpy as np, attention_atlas";

const python = (script) =>
  execFileSync(PYTHON, ["-I", "-c", `${IMPORTS}\n${script}`], {
    cwd: test.info().outputPath(),
    encoding: "utf8",
    maxBuffer: 1e8,
  });

const notebook = (cells) => ({
  nbformat: 4,
  nbformat_minor: 4,
  metadata: { kernelspec: { name: "python3", display_name: "Python 3" } },
  cells: cells.map((source) => ({ cell_type: "code", source, metadata: {}, outputs: [], execution_count: null })),
});

const test = base.extend({
  /** `open` runs these cells in a JupyterLab that has none of the user's settings. */
  lab: async ({ page }, use) => {
    const folder = test.info().outputPath("lab");
    mkdirSync(folder, { recursive: true });
    const homes = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"];
    const env = { ...process.env, ...Object.fromEntries(homes.map((name) => [name, `${folder}/.${name}`])) };
    const flags = [
      ...["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"],
      // These three would have the server call out.
      "--LabApp.news_url=None",
      "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
      "--LabApp.extension_manager=readonly",
    ];
    const server = spawn(PYTHON, ["-m", "jupyterlab", ...flags], { cwd: folder, env, stdio: "pipe" });
    const exit = once(server, "exit");
    const url = await new Promise((resolve, reject) => {
      const log = [];
      createInterface(server.stderr).on("line", (line) => {
        log.push(line);
        const [address] = line.match(/http:\/\/127\.0\.0\.1:[1-9]\S+token=\w+/) ?? [];
        if (address) resolve(new URL(address));
      });
      exit.then(() => reject(new Error(`JupyterLab stopped:\n${log.join("\n")}`)));
    });

    const command = (id, options) =>
      page.evaluate(([id, options]) => window.jupyterapp.commands.execute(id, options).then(() => {}), [id, options]);
    const open = async (cells) => {
      writeFileSync(`${folder}/class.ipynb`, JSON.stringify(notebook(cells)));
      await page.goto(`${url.origin}/lab/tree/class.ipynb${url.search}`);
      await expect(page.getByText("Python 3 (ipykernel) | Idle")).toBeVisible();
      await command("application:toggle-left-area");
      await command("notebook:run-all-cells");
    };
    await use({ origin: url.origin, open, command });
    await page.goto("about:blank");
    server.kill();
    await exit;
  },
});

const counting = (length) => Array.from({ length }, (_, index) => index);

const readSaved = (page, name, options) =>
  page.evaluate(
    async ([bytes, name, options]) => {
      const map = await window.atlas.readFile(new File([Uint8Array.from(bytes)], name), options);
      return { ...map, data: [...map.data] };
    },
    [[...readFileSync(test.info().outputPath(name))], name, options],
  );

test("the site reads the whole of what Python saves", async ({ api }) => {
  python(`
count = lambda *shape: np.arange(np.prod(shape)).reshape(shape)
layers = tuple(count(12, 1, 2, 2, 2))
attention_atlas.save("own.safetensors", layers, ["<s>", "\\u732b"], about="Twelve layers of two heads")
attention_atlas.save("cross.safetensors", count(2, 2), query_tokens=["le", "chat"], key_tokens=["the", "cat"])
attention_atlas.save("bare.safetensors", count(2, 3), query_tokens=["1", "2"])
maps = {"self": count(3, 3), "decoder": np.tri(2), "cross": count(2, 1, 2, 3)}
attention_atlas.save("all.safetensors", maps, list("abc"), decoder_tokens=list("xy"), causal=True)`);

  for (const [name, kind, shape, data, queryTokens, keyTokens, more] of [
    [
      "own",
      undefined,
      [12, 2, 2, 2],
      counting(96),
      ["<s>", "猫"],
      ["<s>", "猫"],
      { about: "Twelve layers of two heads" },
    ],
    ["cross", undefined, [1, 1, 2, 2], counting(4), ["le", "chat"], ["the", "cat"]],
    ["bare", undefined, [1, 1, 2, 3], counting(6), ["1", "2"], null],
    ["all", "self", [1, 1, 3, 3], counting(9), [..."abc"], [..."abc"], { causal: false }],
    ["all", "decoder", [1, 1, 2, 2], [1, 0, 1, 1], [..."xy"], [..."xy"], { causal: true }],
    ["all", "cross", [2, 1, 2, 3], counting(12), [..."xy"], [..."abc"], { causal: false }],
  ]) {
    const map = await readSaved(api, `${name}.safetensors`, { kind });
    expect(map).toMatchObject({ type: "map", shape, data, queryTokens, keyTokens, ...more });
  }
});

test("a saved run whose header's length begins as a pickle does still opens", async ({ api }) => {
  python(`
for length in range(0, 1024, 8):
    attention_atlas.save("run.safetensors", [[0.5]], about="a" * length)
    if open("run.safetensors", "rb").read(2) == b"\\x80\\x02":
        break`);
  expect([...readFileSync(test.info().outputPath("run.safetensors")).subarray(0, 2)]).toEqual([0x80, 2]);
  expect((await readSaved(api, "run.safetensors")).data).toEqual([0.5]);
});

test("Python loads the whole of a run that the site saves", async ({ api }) => {
  const { bytes, ...run } = await api.evaluate(async () => {
    const model = await window.atlas.loadModel("builtin", { backend: "cpu" });
    const run = await model.run({ text: "The cat sat. The cat" });
    const layers = await Promise.all(Array.from({ length: model.layers }, (_, layer) => run.attention(layer)));
    return {
      bytes: [...new Uint8Array(await (await run.save()).arrayBuffer())],
      tokens: run.tokens,
      ids: run.ids,
      shape: [layers.length, ...layers[0].shape],
      data: layers.flatMap((layer) => [...layer.data]),
    };
  });
  writeFileSync(test.info().outputPath("run.safetensors"), Uint8Array.from(bytes));
  const loaded = python(`
run = attention_atlas.load("run.safetensors")
maps = run.maps["self"]
found = dict(tokens=run.tokens, ids=run.ids, shape=maps.shape, data=maps.ravel().tolist())
print(json.dumps(dict(found, kinds=list(run.maps), causal=run.causal)))`);
  expect(JSON.parse(loaded)).toEqual({ ...run, kinds: ["self"], causal: ["self"] });
});

/** Draws what `show` sends, with a plain object in place of Jupyter's widget manager. */
async function showWithoutJupyter(page, host, call) {
  const sent = python(`
widget = attention_atlas.show(${call})
state = {name: getattr(widget, name) for name in ["_description", "_data", "layer", "head", "view"]}
print(json.dumps([widget._esm, state, widget._assets.files], default=bytes.hex))`);
  await host.open("", { bare: true });
  await page.evaluate(async (sent) => {
    const [source, state, packed] = JSON.parse(sent);
    const bytes = (hex) => new DataView(Uint8Array.fromHex(hex).buffer);
    const files = Object.fromEntries(Object.entries(packed).map(([path, hex]) => [path, bytes(hex)]));
    const model = Object.assign(new Map(Object.entries({ ...state, _data: bytes(state._data), _assets: "" })), {
      on() {},
      save_changes() {},
      widget_manager: { get_model: async () => new Map([["files", files]]) },
    });
    const widget = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    widget.default.render({ model, el: document.body });
  }, sent);
  await expectStatus(page.locator(".attention-atlas"));
}

test("the widget decodes byte-level tokens, and keeps the numbers of uneven layers @no-webgpu", async ({
  page,
  host,
}) => {
  await showWithoutJupyter(page, host, `np.eye(4), ["The", "ĠcafÃ©", "Ġæ²", "³"]`);
  await expect(page.locator(".key-labels text")).toHaveText(["The", "café", "河[1/2]", "河[2/2]"]);

  const layer = (heads) => `np.full((1, ${heads}, 4, 4), 1 / 4)`;
  await showWithoutJupyter(page, host, `(None, ${layer(1)}, None, ${layer(2)}), list("wxyz")`);
  await expect(page.locator(".caption")).toContainText("In layer 1, head 0, z gives 0.25");
  await button(page, "Layer 3, head 1").click();
  await expect(page.locator(".caption")).toContainText("In layer 3, head 1, z gives 0.25");
});

// In layer l, head h, query q gives 0.7 to key q + 2l + h, wrapping round.
const OWN = `${IMPORTS}
head = lambda shift: 0.1 + 0.6 * np.roll(np.eye(4), shift, axis=1)
layers = tuple(np.array([[head(2 * layer), head(2 * layer + 1)]]) for layer in range(2))
own = attention_atlas.show(layers, ["<s>", "<img src=x onerror=window.ran=1>", "cat", "</s>"], head=1)
own`;
const CROSS = `weights = np.array([[0.8, 0.15, 0.05], [0.04, 0.06, 0.9]])
attention_atlas.show(weights, query_tokens=["le", "chat"], key_tokens=["the", "black", "cat"])`;

// JupyterLab is installed only by --full.
const fullTest = IS_FULL ? test : test.skip;

fullTest("widgets work side by side in JupyterLab, offline and after a reload", async ({ page, lab }) => {
  const outside = [];
  await page.route(
    (url) => url.protocol.startsWith("http") && url.origin !== lab.origin,
    (route) => outside.push(route.request().url()) && route.abort(),
  );
  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiate;
    window.instances = 0;
    WebAssembly.instantiate = (...given) => ++window.instances && instantiate(...given);
  });
  await page.setViewportSize({ width: 1280, height: 1600 });
  await lab.open([OWN, CROSS]);
  const widgets = page.locator(".attention-atlas");
  const own = widgets.nth(0);
  const cross = widgets.nth(1);

  await test.step("each draws its own maps, with one viewer between them", async () => {
    await expectStatus(own);
    await expectStatus(cross);
    await expect(own.locator(".caption")).toHaveText("In layer 0, head 1, </s> gives 0.70 of its attention to <s>.");
    await expect(own.locator(".key-labels text").nth(1)).toContainText("<img");
    await expect(cross.locator(".key-labels text")).toHaveText(["the", "black", "cat"]);
    await expect(cross.locator(".caption")).toContainText("chat gives 0.90 of its attention to cat");
    await expect(widgets.locator("img, s")).toHaveCount(0);
    expect(await page.evaluate(() => [window.instances, window.ran])).toEqual([1, undefined]);
  });

  await test.step("the arrow keys stay in the figure", async () => {
    await button(own, "Layer 0, head 1").click();
    await page.keyboard.press("ArrowDown");
    await expect(own.locator(".caption")).toContainText("In layer 1, head 1");
    await expect(page.locator(".jp-Cell").first()).toHaveClass(/jp-mod-active/);
    await expect(cross.locator(".caption")).toContainText("chat gives 0.90");
  });

  await test.step("the mean of the heads stays chosen", async () => {
    await own.getByLabel("Mean", { exact: true }).check();
    await expect(own.locator(".caption")).toContainText("averaged over heads");
    await button(own, "Layer 1, head 1").click();
  });

  await test.step("the text view needs no more files", async () => {
    await button(cross, "Text").click();
    await expect(cross.locator(".running-text").last()).toHaveText("the black cat");
    await button(cross, "Heatmap").click();
  });

  await test.step("it follows the theme", async () => {
    await expect(own.locator(".atlas")).toHaveAttribute("data-theme", "light");
    await lab.command("apputils:change-theme", { theme: "JupyterLab Dark" });
    await expect(own.locator(".atlas")).toHaveAttribute("data-theme", "dark");
  });

  await test.step("a reload keeps the maps and the chosen head", async () => {
    await lab.command("docmanager:save");
    await page.reload();
    await expect(own.locator(".caption")).toHaveText("In layer 1, head 1, </s> gives 0.70 of its attention to cat.");
    await expect(cross.locator(".caption")).toContainText("chat gives 0.90 of its attention to cat");
  });

  await test.step("Python moves the figure", async () => {
    await page.evaluate(async () => {
      const { kernel } = window.jupyterapp.shell.currentWidget.sessionContext.session;
      await kernel.requestExecute({ code: "own.layer = 0; own.head = 0; own.view = 'arcs'" }).done;
    });
    await expect(own.locator(".caption")).toContainText("In layer 0, head 0");
    await expect(button(own, "Arcs")).toHaveAttribute("aria-pressed", "true");
  });

  await button(cross, "Export").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    cross.getByRole("button", { name: /^Web page/ }).click(),
  ]);
  await download.saveAs(test.info().outputPath("exported.html"));

  await test.step("clearing the outputs frees the figures", async () => {
    const figure = await own.evaluateHandle((host) => host.shadowRoot.firstChild);
    await lab.command("notebook:clear-all-cell-outputs");
    await expect.poll(() => figure.evaluate((figure) => figure.childElementCount)).toBe(0);
    await lab.command("docmanager:save");
  });

  await test.step("an exported page opens alone", async () => {
    await page.goto(pathToFileURL(test.info().outputPath("exported.html")).href);
    await expect(page.locator(".caption")).toContainText("chat gives 0.90 of its attention to cat");
  });
  expect(outside).toEqual([]);
});
