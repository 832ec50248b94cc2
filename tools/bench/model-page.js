// Measures how quickly the model page answers: on its recording, and with GPT-2 live on a short text and a long one.

import { inBrowser, median, milliseconds, randomWords } from "./harness.js";

/** @import { Page } from "@playwright/test" */
/** @import { Setup, Row } from "./harness.js" */

/**
 * Times each action from its event at the start of a frame until the picture that it asks for has been painted.
 * @param {Page} page
 * @param {"hover" | "layer"} action
 * @param {number[]} targets The lanes to hover over, or the layers to go to.
 */
const paintTimes = (page, action, targets) =>
  page.evaluate(
    async ({ action, targets }) => {
      /** @param {string} selector */
      const find = (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));
      const shown = () => find(action === "hover" ? ".lit .ink-ribbon" : ".model-layer-title").outerHTML;
      // A message that is posted during a frame arrives once the frame has been painted.
      const painted = () =>
        new Promise((resume) => {
          const channel = new MessageChannel();
          channel.port1.onmessage = resume;
          channel.port2.postMessage(null);
        });
      const times = [];
      for (const target of targets) {
        // A reader looks at a layer before going on, and meanwhile the page fetches its neighbours.
        await new Promise((resume) => setTimeout(resume, action === "hover" ? 60 : 1500));
        await new Promise(requestAnimationFrame);
        const before = shown();
        const start = performance.now();
        if (action === "hover") {
          const lane = document.querySelectorAll("[data-stage=mlp] .reach")[target];
          lane.dispatchEvent(new PointerEvent("pointerenter", { pointerType: "mouse" }));
        } else {
          const slider = find("[part~=layer] input");
          slider.value = String(target);
          slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
        }
        await painted();
        if (action === "hover" && shown() === before) throw new Error("the hover changed nothing within its frame");
        while (shown() === before) {
          await new Promise(requestAnimationFrame);
          if (shown() !== before) {
            await painted();
            break;
          }
        }
        times.push(performance.now() - start);
      }
      return times;
    },
    { action, targets },
  );

const HOVERED_LANES = Array.from({ length: 41 }, (_, index) => index % 6);
/** Each starts from layer 0, and visits no layer twice. No jump lands beside a layer that came before it. */
const LAYERS = { "the next layer": [1, 2, 3, 4, 5], "a layer far off": [9, 3, 11, 5, 7] };

/** @type {(setup: Setup) => Promise<Row[]>} */
export const modelPage = (setup) =>
  // A software GPU would also slow the page's own drawing, which no reader's browser asks of one.
  inBrowser(
    { ...setup, flags: setup.flags.includes("--enable-gpu") ? setup.flags : ["--disable-gpu"] },
    async (page) => {
      const live = { model: "openai-community/gpt2", backend: "cpu", autoload: "true" };
      const cases = {
        recording: {},
        "GPT-2 live, 10 tokens": { ...live, text: randomWords(10) },
        "GPT-2 live, 256 tokens": { ...live, text: randomWords(256) },
      };
      /** @type {Row[]} */
      const rows = [];
      /** @type {(measure: string, times: number[], target: number) => void} */
      const report = (measure, times, target) => {
        const time = median(times);
        rows.push({ measure, found: milliseconds(time), target: `${target} ms`, isMet: time <= target });
      };
      for (const [name, parameters] of Object.entries(cases)) {
        for (const [move, layers] of Object.entries(LAYERS)) {
          await page.goto("about:blank");
          await page.goto(`${setup.url}#/model?${new URLSearchParams({ ...parameters, layer: "0" })}`);
          await page.waitForSelector("body[status=ready] .ink-weight");
          report(`Model page, ${name}: ${move}`, await paintTimes(page, "layer", layers), 100);
        }
        report(`Model page, ${name}: hover`, await paintTimes(page, "hover", HOVERED_LANES), 16);
      }
      return rows;
    },
  );
