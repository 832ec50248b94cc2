// The example homework and playlist, copied to a teacher's site on another origin.

import { readFileSync } from "node:fs";

import { expectAccessible } from "./support/accessibility.js";
import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, restingBox } from "./support/page.js";
import { ROOT } from "./support/servers.js";
import { PHONE, expectInSight, shownParts, snippet } from "./support/teaching.js";

/** Copies an example as its comment says to, opens it, and gives the addresses of all that it then requests. */
async function openExample(name, { page, host, site }) {
  const read = (file) => readFileSync(`${ROOT}/www/examples/${file}`, "utf8");
  host.pages[`/${name}`] = { body: read(name).replace("../attention-atlas.js", `${site.url}attention-atlas.js`) };
  host.pages["/gpt2-names.json"] = { body: read("gpt2-names.json") };
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await page.goto(`${host.url}/${name}`);
  return requests;
}

for (const [device, options] of Object.entries({ laptop: {}, phone: PHONE })) {
  test.describe(`on a ${device}`, () => {
    test.use(options);

    test("a student does the homework, and downloads no model", async ({ page, host, site }) => {
      const requests = await openExample("homework.html", { page, host, site });
      const figures = await page.locator("body > [controls]").all();
      expect(figures).toHaveLength(3);
      for (const [index, figure] of figures.entries()) {
        await figure.scrollIntoViewIfNeeded();
        await expectStatus(figure);
        expect(await shownParts(figure)).toEqual([["heat"], ["text"], ["head"]][index]);
        expect((await restingBox(figure)).height).toBeLessThanOrEqual(760);
      }
      const [lesson, live, recorded] = figures;

      await expect(lesson.locator(".prose")).toHaveCount(0);
      await lesson.getByRole("slider").fill("2");
      await expect(lesson.locator("[data-part=weights] .amount")).toHaveText(Array(4).fill("0.25"));

      await expect(live.locator(".caption")).toContainText(/blue gives .* to owl/);
      await live.getByLabel("Type a sentence").fill("cat dog fish. cat dog");
      await expect(live.locator(".caption")).toContainText(/dog gives .* to fish/);

      await expect(recorded.locator(".provenance")).toContainText("Recorded from openai-community/gpt2");
      await button(recorded, "Next head").click();
      await expect(recorded.locator(".caption")).toContainText(/In layer 4, head 11, to gives .* to drink/);
      await button(recorded, "Next head").click();
      await expect(recorded.locator(".caption")).toContainText(/In layer 9, head 9, to gives .* to Mary/);
      expect(requests.filter((url) => url.includes("gpt2"))).toEqual([`${host.url}/gpt2-names.json`]);
      await expectAccessible(page, "the homework");
    });

    test("a teacher steps through the playlist", async ({ page, host, site }) => {
      await openExample("playlist.html", { page, host, site });
      const playlist = page.locator("attn-playlist");
      await expectStatus(playlist);
      if (device === "laptop") await button(page, "Present").click();
      for (const [title, drawing] of [
        ["Attention takes a weighted average", ".grip.query"],
        ["How sharp is the choice?", ".question"],
        ["An induction head", ".heatmap"],
        ["Who gets the drink?", ".arcs"],
        ["Attention can be a convolution", ".verdict"],
        ["Attention on a graph", ".network"],
      ]) {
        await expect(playlist.locator("h1")).toHaveText(title);
        await expect(playlist.locator(drawing)).toBeVisible();
        await expectStatus(playlist);
        await expectInSight(playlist.locator("h1"));
        if (device === "phone") await button(page, "Next slide").tap({ force: true });
        else {
          await expect(playlist.locator("[part=figure]")).toBeInViewport({ ratio: 0.99 });
          await page.keyboard.press("PageDown");
        }
      }
      await expect(playlist.locator("header output")).toHaveText("6 / 6");

      await button(page, "Share").click();
      const link = decodeURIComponent(decodeURIComponent(await snippet(page, "Link").inputValue()));
      expect(link).toContain(`src=${host.url}/gpt2-names.json`);
    });
  });
}
