// Converts an exported SVG to PDF with librsvg, as an author would, and reads that PDF with Poppler.

import { execFileSync } from "node:child_process";

const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"', "&apos;": "'", "&#34;": '"' };
const toText = (markup) => markup.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (entity) => ENTITIES[entity]);

/** The PDF's page size and words' boxes in points, its text, and the font size of each piece of level text. */
export function toPdf(svg, path) {
  execFileSync("rsvg-convert", ["-f", "pdf", "-o", path], { input: svg });
  const read = (tool, ...flags) => execFileSync(tool, flags, { encoding: "utf8" });
  const [, width, height] = read("pdfinfo", path).match(/Page size: +([\d.]+) x ([\d.]+)/);

  const boxes = read("pdftotext", "-bbox", path, "-").matchAll(
    /<word xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)<\/word>/g,
  );
  const words = [...boxes].map(([, left, top, right, bottom, text]) => ({
    text: toText(text),
    left: Number(left),
    top: Number(top),
    right: Number(right),
    bottom: Number(bottom),
  }));

  // Poppler rounds font sizes to whole numbers, so the page is enlarged.
  const ZOOM = 3;
  const xml = read("pdftohtml", "-xml", "-i", "-stdout", "-zoom", String(ZOOM), path);
  const fonts = Object.fromEntries(
    [...xml.matchAll(/<fontspec id="(\d+)" size="(\d+)"/g)].map(([, id, size]) => [id, size / ZOOM]),
  );
  const pieces = [...xml.matchAll(/<text [^>]*font="(\d+)">(.*?)<\/text>/g)];
  return {
    width: Number(width),
    height: Number(height),
    words,
    text: read("pdftotext", "-raw", path, "-").replace(/\s+/g, " "),
    fontSizeOf: (text) => pieces.filter(([, , piece]) => toText(piece).trim() === text).map(([, id]) => fonts[id]),
  };
}

/** The words that leave the page, and the pairs that overlap. Slanted labels have no useful box, so avoid those. */
export function misplacedWords({ words, width, height }) {
  const outside = words.filter((word) => word.left < 0 || word.top < 0 || word.right > width || word.bottom > height);
  // A box reaches from the font's ascent to its descent, which is more than its letters fill.
  const SLACK = 2.5;
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
  const pairs = words.flatMap((a, index) =>
    words
      .slice(0, index)
      .filter((b) => overlap(a, b))
      .map((b) => `${b.text} and ${a.text}`),
  );
  return [...outside.map(({ text }) => text), ...pairs];
}
