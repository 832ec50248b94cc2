// The worker's entry. It only carries messages to and from `src/worker`.
// Once the build has inlined its import, it is a plain script, which also runs from a Blob, in a bundle or a sandboxed
// frame.

import { engineFile } from "./engine.js";

/**
 * The buffers of a reply's tensors, which are transferred to the page and not copied.
 * @param {unknown} value
 * @returns {Transferable[]}
 */
function buffersIn(value) {
  if (ArrayBuffer.isView(value)) return [/** @type {ArrayBuffer} */ (value.buffer)];
  return value && typeof value === "object" && !Array.isArray(value) ? Object.values(value).flatMap(buffersIn) : [];
}

/**
 * Asks the page where one of the project's files is.
 * @param {string} path
 * @returns {Promise<string>} Empty if the page could not find it.
 */
function locateAsset(path) {
  const { port1, port2 } = new MessageChannel();
  postMessage(path, { transfer: [port2] });
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

/**
 * Loads one of the WebAssembly modules, and gives its bindings.
 * @param {string} scriptFile
 * @param {string} binaryFile
 */
async function loadModule(scriptFile, binaryFile) {
  const [scriptUrl, binaryUrl] = await Promise.all([scriptFile, binaryFile].map(locateAsset));
  const [module, response] = await Promise.all([import(scriptUrl), fetch(binaryUrl)]);
  await module.default({ module_or_path: response });
  return module;
}

/** @type {typeof import("../wasm/chat_template.js") | undefined} */
let chatTemplateModule;

/** Gives the function that renders a chat template, whose module only a chat needs. */
async function loadJinja() {
  chatTemplateModule ??= await loadModule("wasm/chat_template.js", "wasm/chat_template_bg.wasm");
  const localTime = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().replace("Z", "");
  return (/** @type {string} */ template, /** @type {string} */ variables) =>
    chatTemplateModule?.render(template, variables, localTime);
}

/**
 * Loads the engine, and then passes it each job that comes through the port.
 * @param {MessagePort} port
 */
async function serve(port) {
  /** @type {typeof import("../wasm/worker.js")} */
  const module = await loadModule("wasm/worker.js", engineFile());
  const post = (/** @type {number} */ id, /** @type {unknown} */ reply) =>
    port.postMessage({ id, reply }, buffersIn(reply));
  const engine = new module.WorkerEngine(locateAsset, post, loadJinja);
  addEventListener("error", (event) => {
    event.preventDefault();
    port.postMessage({ crashed: event.message.replace(/^Uncaught /, "") || "error", id: module.currentJob() });
  });
  // The lock is held for as long as the worker lives, so that the page can tell when the browser ends it.
  const lock = `attention-atlas-worker-${Math.random()}`;
  navigator.locks?.request(lock, () => new Promise(() => port.postMessage({ lock }))).catch(() => {});
  port.onmessage = ({ data: { id, job, language, isTouchDevice } }) => {
    if (isTouchDevice) engine.noteTouchDevice();
    if (job) engine.start(id, job, language);
    else engine.end(id);
  };
}

addEventListener("message", ({ ports: [port] }) => {
  serve(port).catch((cause) => port.postMessage({ notLoaded: cause?.message ?? String(cause) }));
});

// A trap inside a job, such as running out of memory, leaves the module unusable.
addEventListener("unhandledrejection", ({ reason }) => {
  if (reason instanceof WebAssembly.RuntimeError || reason instanceof RangeError) reportError(reason);
});
