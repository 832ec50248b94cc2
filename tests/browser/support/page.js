import { expect } from "@playwright/test";

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const parameters = (page) => Object.fromEntries(new URLSearchParams(page.url().split("?")[1]));

/** Waits until the figure shows the settings as they stand. */
export const settled = (page, status = "ready") =>
  page.waitForFunction((status) => document.body?.getAttribute("status") === status, status, { timeout: 60_000 });

export const expectStatus = (element, status = "ready") => expect(element).toHaveAttribute("status", status);

/** Two layers of two heads, whose tokens would do harm if they were not kept as text. */
export const MAPS = {
  tokens: ["<s>", "=1+1", 'a,"b"', "</script>"],
  attention: [0, 1].map((layer) =>
    [0, 1].map((head) =>
      [0, 1, 2, 3].map((query) => [0, 1, 2, 3].map((key) => (key === (query + 2 * layer + head) % 4 ? 0.625 : 0.125))),
    ),
  ),
};

/** Gives an `<attn-heatmap>` `MAPS`, or other JSON of the same form, as an `AttentionMap`. */
export const giveMaps = (element, maps = MAPS) =>
  element.evaluate((element, { attention, ...rest }) => {
    const shape = [];
    for (let list = attention; Array.isArray(list); list = list[0]) shape.push(list.length);
    element.data = { type: "map", shape, data: Float32Array.from(attention.flat(4)), ...rest };
  }, maps);

/** Where an element is, once it has stayed there for a few frames. A figure follows its container a frame late. */
export const restingBox = (element) =>
  element.evaluate(async (element) => {
    let lastBox = "";
    let stillFrames = 0;
    while (true) {
      const { x, y, width, height } = element.getBoundingClientRect();
      const box = String([x, y, width, height]);
      stillFrames = box === lastBox ? stillFrames + 1 : 0;
      if (stillFrames === 4) return { x, y, width, height };
      lastBox = box;
      await new Promise(requestAnimationFrame);
    }
  });

/** A point on screen, from fractions of an element's width and height. */
export async function pointOn(element, across = 0.5, down = 0.5) {
  const { x, y, width, height } = await restingBox(element);
  return [x + across * width, y + down * height];
}

/** Drags between two places given as fractions of an element. */
export async function drag(page, element, from, to) {
  const { x, y, width, height } = await restingBox(element);
  await page.mouse.move(x + from[0] * width, y + from[1] * height);
  await page.mouse.down();
  await page.mouse.move(x + to[0] * width, y + to[1] * height, { steps: 4 });
  await page.mouse.up();
}
