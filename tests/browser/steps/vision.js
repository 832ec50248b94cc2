import { DIFFERENT, countOf, figure, step, value } from "../support/step-checks.js";
import { click, slide, tick } from "../support/step-controls.js";

export const STEPS = {
  patches: step(slide(0, 4), value("numbers", "768")),
  embedding: step(tick(0), DIFFERENT),
  "class-token": step(click(".thumbnail", 1), value("class", "espresso")),
  queries: step(slide(1, 0), countOf(".box .edge", 100)),
  matching: step(tick(0), figure(/A cup\s+#71 .*B cup\s+#71 .*#(?!71)/s)),
  answer: step(click(".running-text [data-token]", 9), value("word", "helmet")),
};

export const ANSWERS = ["apart"];
