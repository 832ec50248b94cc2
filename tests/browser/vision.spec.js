// Images: reading them, and the views that lay attention over them.

import { readFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";

import { showAdvanced } from "./support/explorer.js";
import { expect, test } from "./support/fixtures.js";
import { button, parameters, pointOn, restingBox, settled } from "./support/page.js";
import { readCase } from "./support/reference.js";
import { ROOT } from "./support/servers.js";

const INPUTS = `${ROOT}/tests/inputs`;
const images = JSON.parse(readFileSync(`${INPUTS}/expected.json`)).filter(({ type }) => type === "image");

const caption = (page) => page.locator(".caption");
const pick = (page, file) => page.locator(".photo-input input:not([capture])").setInputFiles(file);
const expectShare = (page, weight) =>
  expect.poll(async () => Math.abs(Number(await page.locator(".share").textContent()) - weight)).toBeLessThan(0.0051);
const pixelOf = (canvas, x, y) =>
  canvas.evaluate((canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data], [x, y]);

/** A grey PNG whose left half is black and right half white. `rows` may be fewer than its header claims. */
function halves(width, height, rows = height) {
  const chunk = (type, data) => {
    const length = Buffer.alloc(4);
    const sum = Buffer.alloc(4);
    const body = Buffer.concat([Buffer.from(type), data]);
    length.writeUInt32BE(data.length);
    sum.writeUInt32BE(crc32(body));
    return Buffer.concat([length, body, sum]);
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const row = Buffer.alloc(1 + width).fill(255, 1 + width / 2);
  const data = deflateSync(Buffer.alloc(rows * row.length, row));
  const chunks = [chunk("IHDR", header), chunk("IDAT", data), chunk("IEND", Buffer.alloc(0))];
  return {
    name: "halves.png",
    mimeType: "image/png",
    buffer: Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]),
  };
}

test("every kind of image reads upright and in its colours, and a wrong file costs nothing", async ({
  page,
  explore,
  hub,
}) => {
  await explore({ model: "tiny/vit", hub: hub.url });
  const photo = page.locator("canvas.photo");
  expect(images.length).toBe(9);
  for (const { file, width, height, probes, tolerance } of images) {
    await pick(page, `${INPUTS}/${file}`);
    await expect.poll(() => parameters(page).image).toBe(`file:${file.split("/")[1]}`);
    await settled(page);
    expect(await photo.evaluate(({ width, height }) => [width, height]), file).toEqual([width, height]);
    for (const [x, y, ...colour] of probes) {
      const found = await pixelOf(photo, x, y);
      expect(Math.max(...colour.map((level, index) => Math.abs(level - found[index]))), file).toBeLessThanOrEqual(
        tolerance,
      );
    }
  }

  await pick(page, halves(8660, 5774));
  await expect(photo).toHaveAttribute("width", "1024");
  await settled(page);
  const before = await caption(page).textContent();
  await pick(page, { name: "<b>notes.png", mimeType: "image/png", buffer: Buffer.from("not a picture") });
  await expect(page.getByRole("alert")).toContainText("<b>notes.png is not a picture");
  await pick(page, halves(30000, 30000, 1));
  await expect(page.getByRole("alert")).toContainText("30000 × 30000 pixels, and the limit is 120 megapixels");
  await expect(caption(page)).toHaveText(before);
  await expect.poll(() => parameters(page).image).toBe("file:halves.png");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("“halves.png” is a file on your device");
});

test("a large photo, read in bands, gives the maps of a small one like it", async ({ api, hub }) => {
  const [large, small] = [halves(8000, 6240), halves(8000, 40)].map(({ buffer }) => buffer.toString("base64"));
  const found = await api.evaluate(
    async ([hub, ...files]) => {
      const model = await window.atlas.loadModel("tiny/vit", { hub });
      const runs = [];
      for (const file of files)
        runs.push(await model.run({ image: await (await fetch(`data:;base64,${file}`)).blob() }));
      const maps = await Promise.all(runs.map(async (run) => [...(await run.attention(2)).data]));
      const refusals = await Promise.all(
        [{ text: "a" }, { image: "cat.png" }].map((input) => window.refusal(model.run(input))),
      );
      return { maps, grid: runs[0].grid, refusals };
    },
    [hub.url, large, small],
  );
  expect(found.maps[0]).toEqual(found.maps[1]);
  expect(found.grid).toEqual({ rows: 5, columns: 5, leading: 1, box: [0, 0, 8000, 6240] });
  for (const refusal of found.refusals) expect(refusal).toMatch(/^input: This model reads only an image/);
});

test("a photo can be dropped, pasted or taken", async ({ page, explore, hub }) => {
  await page.addInitScript(() => {
    if (!navigator.mediaDevices) return;
    navigator.mediaDevices.getUserMedia = async () => {
      const canvas = Object.assign(document.createElement("canvas"), { width: 90, height: 60 });
      setInterval(() => canvas.getContext("2d").fillRect(0, 0, 90, 60), 30);
      return (window.feed = canvas.captureStream());
    };
  });
  await explore({ model: "tiny/vit", hub: hub.url });
  for (const way of ["drop", "paste"]) {
    await page.evaluate(async (way) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([await (await fetch("samples/photos/rocket.png")).blob()], `${way}.png`));
      const options = { dataTransfer: transfer, clipboardData: transfer, bubbles: true };
      document.body.dispatchEvent(new (way === "drop" ? DragEvent : ClipboardEvent)(way, options));
    }, way);
    await expect(page.locator(".photo-input")).toContainText(`${way}.png stays on this device`);
  }
  await button(page, "Camera").click();
  await expect.poll(() => page.locator("video").evaluate((video) => video.readyState)).toBeGreaterThan(1);
  await button(page, "Take the photo").click();
  await expect(page.locator("canvas.photo")).toHaveAttribute("width", "90");
  expect(await page.evaluate(() => window.feed.active), "the camera is off again").toBe(false);
});

test("the overlay lies on the crop, and shows PyTorch's weight under the pointer @firefox", async ({
  page,
  explore,
  hub,
}) => {
  await explore({ model: "tiny/dinov2", hub: hub.url, image: "coffee", layer: 2, head: 1 });
  await pick(page, `${INPUTS}/images/portrait.png`);
  await expect(page.locator("canvas.photo")).toHaveAttribute("height", "112");
  await settled(page);
  const [photo, overlay] = ["photo", "overlay"].map((name) => page.locator(`canvas.${name}`));
  const outer = await restingBox(photo);
  const inner = await restingBox(overlay);
  // 64 × 112 is resized to 57 × 99, of which 48 × 32 is kept from 4, 33.
  const shares = [
    (inner.x - outer.x) / outer.width,
    (inner.y - outer.y) / outer.height,
    inner.width / outer.width,
    inner.height / outer.height,
  ];
  [4 / 57, 33 / 99, 48 / 57, 32 / 99].forEach((share, index) => expect(shares[index]).toBeCloseTo(share, 2));
  await expect(page.locator(".legend")).toContainText("clipped at percentile 99; opacity 65%cropped out");

  // The stored rows are tokens 0, 12 and 24. Token 12 is patch 1,5 of a grid of 4 × 6.
  const row = readCase("tiny/dinov2", "portrait").weights["self.2"].data.slice((3 + 1) * 25, (3 + 2) * 25);
  await page.mouse.click(...(await pointOn(overlay, 5.5 / 6, 1.5 / 4)));
  await expect.poll(() => parameters(page).query).toBe("12");
  const strongest = row.indexOf(Math.max(...row.slice(1)), 1) - 1;
  await page.mouse.move(
    ...(await pointOn(overlay, ((strongest % 6) + 0.5) / 6, (Math.floor(strongest / 6) + 0.5) / 4)),
  );
  await expectShare(page, row[strongest + 1]);
  expect(await pixelOf(overlay, strongest % 6, Math.floor(strongest / 6))).toEqual(
    [255, 224, 46, 166].map((level) => expect.closeTo(level, -0.5)),
  );
  await page.locator(".drawing").press("ArrowDown");
  await expect(caption(page)).toContainText("r2 c5 gives");

  await showAdvanced(page);
  await page.getByLabel("Mask").check();
  await expect(page.locator(".legend")).toContainText("hold 60% of the weight");
  const sorted = row.slice(1).sort((a, b) => b - a);
  const sum = (count) => sorted.slice(0, count).reduce((a, b) => a + b, 0);
  const clear = () =>
    overlay.evaluate(
      (canvas) =>
        canvas
          .getContext("2d")
          .getImageData(0, 0, 6, 4)
          .data.filter((level, at) => at % 4 === 3 && level === 0).length,
    );
  await expect.poll(clear).toBe(sorted.findIndex((_, count) => sum(count) >= 0.6 * sum(24)));
});

test("registers stand apart, and the gallery, the distances and rollout lead to heads", async ({
  page,
  explore,
  hub,
}) => {
  await explore({ model: "tiny/dinov2-registers", hub: hub.url, image: "coffee" });
  await expect(page.locator(".leading .chip")).toHaveText([/^\[CLS]/, /^\[REG0]/, /^\[REG1]/, /^\[REG2]/]);
  await page.locator(".leading .chip").nth(2).click();
  await button(page, "All heads").click();
  await expect(caption(page)).toContainText("[REG1] in each head of layer 0");
  await expect(page.locator("canvas.overlay")).toHaveCount(3);
  await page.locator(".head-tile .area").nth(2).click();
  await expect(caption(page)).toContainText("In layer 0, head 2, [REG1]");

  await button(page, "Distance").click();
  await expect(page.locator(".point")).toHaveCount(9);
  await page.locator(".point").last().click();
  await expect(caption(page)).toContainText(/In layer 2, head 2, a patch looks \d+\.\d pixels away/);

  await explore({ model: "tiny/dinov2-registers", hub: hub.url, view: "distance" });
  expect(await page.locator(".point").count(), "once it is ready").toBe(9);

  await explore({ model: "tiny/vit", hub: hub.url, image: "cat", "versus-image": "coffee", keep: 60 });
  const masks = (part) => page.locator(`[data-part=${part}] .kept`).count();
  expect([await masks("first"), await masks("second"), await masks("difference")]).toEqual([1, 1, 0]);

  await explore({ model: "tiny/vit", hub: hub.url, weights: "rollout", query: 0, key: 0 });
  const first = readCase("tiny/vit", "cat").weights["self.0"].data;
  const rolled = page.locator("[data-part=derived]");
  await expect(caption(rolled)).toContainText("Rolled out through layer 0");
  await expectShare(rolled, 0.5 + (first[0] + first[3 * 26] + first[6 * 26]) / 6);
});

test("a box shows its cross-attention, and a point the encoder's", async ({ page, explore, hub }) => {
  const { detections, weights } = readCase("tiny/detr", "landscape");
  await explore({ model: "tiny/detr", hub: hub.url, image: "coffee", threshold: 0, layer: 1 });
  await expect(page.locator(".box .label")).toHaveText(
    detections.map(({ label, score }) => `${label} ${score.toFixed(2)}`),
  );
  await expect(page.locator(".leading .chip")).toHaveCount(0);
  const photo = await restingBox(page.locator("canvas.photo"));
  const edge = page.locator(".box .edge").nth(1);
  expect(Number(await edge.getAttribute("width"))).toBeCloseTo(
    ((Math.min(600, detections[1].box[2]) - Math.max(0, detections[1].box[0])) / 600) * photo.width,
    0,
  );

  await page.locator(".box .tag").nth(1).click();
  await expect.poll(() => parameters(page)).toMatchObject({ kind: "cross", query: "1" });
  await expectShare(page, Math.max(...weights["cross.1"].data.slice(35, 70)));
  await page.mouse.click(...(await pointOn(page.locator("canvas.photo"), 0.99, 0.99)));
  await expect(button(page, "Encoder")).toHaveAttribute("aria-pressed", "true");
  await expect(caption(page)).toContainText("r4 c6 gives");
  await expectShare(page, Math.max(...weights["self.1"].data.slice(70, 105)));

  await page.getByLabel("Size that the model is given").selectOption("small");
  await expect(page.locator("canvas.overlay")).toHaveAttribute("width", "4");
});

test("an embedded image view takes an address, and exports its photo and its numbers", async ({
  page,
  host,
  site,
  hub,
}) => {
  const image = `${site.url}samples/photos/cat.png`;
  await host.open(`<attn-explorer model="tiny/vit" hub="${hub.url}" image="${image}" layer="1"></attn-explorer>`);
  const [svg, csv] = await page.locator("attn-explorer").evaluate(async (element) => {
    await customElements.whenDefined("attn-explorer");
    return Promise.all(["svg", "csv"].map(async (format) => (await element.export(format)).text()));
  });
  expect(svg.match(/<image /g).length).toBe(1);
  expect(svg).toContain('fill-opacity="0.65"');
  const found = csv
    .trim()
    .split("\r\n")
    .slice(1)
    .flatMap((line) => line.split(",").slice(1));
  const expected = readCase("tiny/vit", "cat").weights["self.1"].data.slice(1, 26);
  expect(found.map(Number)).toEqual(expected.map((weight) => expect.closeTo(weight, 4)));
});
