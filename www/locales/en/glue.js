// What JavaScript has to say when the WebAssembly that holds the other strings cannot.

export const strings = {
  aborted: "The call was cancelled by its signal.",
  disposed: "This model or run was disposed of. Load or run it again.",
  threshold: "The threshold must be a number. Scores run from 0 to 1.",
  swapRule: 'A swap needs a rule, such as { type: "top-k", k: 8 }.',
  editValue: "An edit’s value must be “zero”, “mean”, or a Run that model.run gave.",
  retry: "Retry",
  undrawn: "The element is hidden, out of the page or without data. Show its figure, and then export again.",
  noWorker: "its worker was refused; a Content-Security-Policy must allow worker-src blob:",
  /** @param {unknown} address */
  site: (address) => `“${address}” is not the address of a site. It must start with http:// or https://.`,
  /** @param {string} cause */
  argument: (cause) => `An argument is wrong: ${cause}. See attention-atlas.d.ts for the types.`,
  /** @param {string} cause */
  crashed: (cause) => `The engine stopped (${cause}). Try again; if memory ran out, use a smaller model or text.`,
  /** @param {string} cause */
  notLoaded: (cause) =>
    `Attention Atlas could not start (${cause}). Check the network connection and reload; it needs a current browser.`,
};
