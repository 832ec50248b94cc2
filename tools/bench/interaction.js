// Measures how quickly the explorer answers, with GPT-2's 144 heads of 512 tokens.

import { randomWords, inBrowser, median, milliseconds } from "./harness.js";

/** @import { Page } from "@playwright/test" */
/** @import { Setup, Row } from "./harness.js" */

/**
 * Times 41 actions, each from its event at the start of a frame until that frame has been laid out and painted.
 * @param {Page} page
 * @param {"hover" | "head"} action
 */
const frameTimes = (page, action) =>
  page.evaluate(async (action) => {
    const times = [];
    const caption = () => document.querySelector(".caption")?.textContent;
    for (let index = 1; index <= 41; index++) {
      await new Promise((resume) => setTimeout(resume, 60));
      await new Promise(requestAnimationFrame);
      const canvas = /** @type {Element} */ (document.querySelector(".heatmap canvas"));
      const { left, top, width, height } = canvas.getBoundingClientRect();
      // The pointer keeps below the diagonal, where no cell is masked.
      const clientX = left + (width * index) / 90;
      const clientY = top + height * (0.5 + index / 90);
      const target =
        action === "hover"
          ? document.elementFromPoint(clientX, clientY)
          : document.querySelectorAll(".head-grid button")[(index * 37) % 144];
      const before = caption();
      const start = performance.now();
      const channel = new MessageChannel();
      target?.dispatchEvent(
        new PointerEvent(action === "hover" ? "pointermove" : "click", {
          bubbles: true,
          clientX,
          clientY,
          pointerType: "mouse",
        }),
      );
      // A message that is posted during a frame arrives once the frame has been painted.
      await new Promise((resume) => {
        channel.port1.onmessage = resume;
        channel.port2.postMessage(null);
      });
      times.push(performance.now() - start);
      if (caption() === before) throw new Error(`the ${action} changed nothing within its frame`);
    }
    return times;
  }, action);

/** @type {(setup: Setup) => Promise<Row[]>} */
export const interaction = (setup) =>
  // A software GPU would also slow the page's own drawing, which no reader's browser asks of one.
  inBrowser(
    { ...setup, flags: setup.flags.includes("--enable-gpu") ? setup.flags : ["--disable-gpu"] },
    async (page) => {
      const untilAllDrawn = () =>
        page.waitForFunction(
          () =>
            document.querySelectorAll(".head-row:not(.stale) canvas").length === 144 &&
            document.querySelector(".predictions ol:not(.stale) li") &&
            !document.querySelector(".stale, .banner"),
        );
      await page.goto(`${setup.url}#/explore?model=openai-community/gpt2&backend=cpu&autoload&text=hello`);
      await untilAllDrawn();
      const tasks = await page.evaluateHandle(() => {
        const tasks = [0];
        new PerformanceObserver((list) => tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
          type: "longtask",
        });
        return tasks;
      });
      const longestTasks = [];
      while (longestTasks.length < 3) {
        await page.getByLabel("Type a sentence").fill("hello");
        await page.waitForFunction(() => document.querySelectorAll(".chip").length === 1);
        await untilAllDrawn();
        await page.getByLabel("Type a sentence").fill(randomWords(512));
        await page.waitForFunction(() => document.querySelectorAll(".chip").length === 512);
        await page.waitForSelector(".work");
        await untilAllDrawn();
        longestTasks.push(await tasks.evaluate((tasks) => Math.max(0, ...tasks.splice(0))));
      }
      const longest = Math.max(...longestTasks);
      // The events that are timed are synthetic, and styles that depend on `:hover` need the real pointer.
      await page.locator(".heatmap").hover();
      const hover = median(await frameTimes(page, "hover"));
      const head = median(await frameTimes(page, "head"));
      return [
        { measure: "Hover, 144 heads of 512 tokens", found: milliseconds(hover), target: "16 ms", isMet: hover <= 16 },
        { measure: "Change of head, the same", found: milliseconds(head), target: "50 ms", isMet: head <= 50 },
        {
          measure: "Longest page task in three runs of that model",
          found: longest ? milliseconds(longest) : "under 50 ms",
          target: "100 ms",
          isMet: longest <= 100,
        },
      ];
    },
  );
