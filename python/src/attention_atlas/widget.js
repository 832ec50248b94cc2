// Draws a widget's maps with the site's viewer. anywidget loads this from a blob URL, so it can import no file.

/**
 * @typedef {object} Model The part of a Jupyter widget's model that is used here.
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {() => void} save_changes
 * @property {(event: string, listener: () => void) => void} on
 * @property {{ get_model(id: string): Promise<Model> }} widget_manager
 */
/** @typedef {{ module: typeof import("../../../target/wasm/viewer.js"), styles: CSSStyleSheet }} Viewer */

/** Until it is drawn, a widget takes about the room that it will need, so that the notebook does not jump. */
const HOST_STYLES = `
  :host { display: block; }
  :host > div { all: initial; display: block; direction: ltr; visibility: inherit; overflow-anchor: none; }
  :host > div:empty { min-height: calc(var(--attn-height) + 44px); }
  :host > div.failed { color: inherit; font: inherit; }`;
const FONTS = { "Atlas Sans": "fonts/inter.woff2", "Atlas Mono": "fonts/jetbrains-mono.woff2" };
const SETTINGS = ["layer", "head", "view"];

// This repeats the check of www/js/support.js, since the site's files cannot be unpacked until it has passed.
const isSupported = () =>
  "DecompressionStream" in window &&
  "adoptedStyleSheets" in document &&
  CSS.supports("color", "color-mix(in srgb, red, blue)");
const UNSUPPORTED =
  "This browser cannot run Attention Atlas. Use Chrome or Edge 111, Firefox 114, Safari 16.4, or a later version.";

/** @type {any} Each widget has its own copy of this module, so the page holds what they share. */
const page = globalThis;
/** @type {Map<string, Promise<Viewer>>} The viewers that have been started, by the digest of their files. */
const viewers = (page[Symbol.for("attention-atlas.viewers")] ??= new Map());

/**
 * Unpacks the viewer's files, starts its WebAssembly module and declares its fonts.
 * @param {Record<string, DataView<ArrayBuffer>>} gzipped The files, by their paths on the site.
 * @returns {Promise<Viewer>}
 */
async function startViewer(gzipped) {
  /** @type {Record<string, Blob>} */
  const files = {};
  /** @type {Record<string, string>} */
  const urls = {};
  for (const [path, packed] of Object.entries(gzipped)) {
    const headers = { "Content-Type": path.endsWith(".js") ? "text/javascript" : "application/octet-stream" };
    const unpacking = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    files[path] = await new Response(unpacking, { headers }).blob();
    urls[path] = URL.createObjectURL(files[path]);
  }

  /** @type {Viewer["module"]} */
  const module = await import(urls["wasm/viewer.js"]);
  await module.default({ module_or_path: await files["wasm/viewer_bg.wasm"].arrayBuffer() });
  module.connectAssets({ locate: async (/** @type {string} */ path) => urls[path] });
  // A font declared inside a shadow root has no effect.
  for (const [family, path] of Object.entries(FONTS)) {
    document.fonts.add(await new FontFace(family, `url(${urls[path]})`, { weight: "100 900" }).load());
  }
  return { module, styles: await new CSSStyleSheet().replace(await files["viewer.css"].text()) };
}

/**
 * Gives the viewer for a widget's files, and starts it if no other widget on the page has.
 * @param {Model} model
 */
async function sharedViewer(model) {
  const assets = await model.widget_manager.get_model(model.get("_assets").replace("IPY_MODEL_", ""));
  const digest = assets.get("digest");
  const viewer = viewers.get(digest) ?? startViewer(assets.get("files"));
  viewers.set(digest, viewer);
  viewer.catch(() => viewers.delete(digest));
  return viewer;
}

/**
 * Waits until an element is on the screen, so that a long notebook spends memory only on figures that are seen.
 * @param {Element} element
 * @param {AbortSignal} signal
 */
function untilVisible(element, signal) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) resolve(null);
    });
    observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
  });
}

/**
 * Views bytes as floats. They may lie anywhere in a message, so they are copied if they are not aligned.
 * @param {DataView} bytes
 */
function toFloat32({ buffer, byteOffset, byteLength }) {
  return byteOffset % 4 === 0
    ? new Float32Array(buffer, byteOffset, byteLength / 4)
    : new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));
}

/**
 * The figure's height in pixels. A map of a few rows would leave most of a full-size figure empty.
 * @param {number[]} shape
 */
const figureHeight = ([layers, , queries]) => (layers === 1 && queries < 4 ? 380 : 520);

function notebookTheme() {
  const isLight = document.body.dataset.jpThemeLight;
  if (isLight === undefined) return "auto";
  return isLight === "true" ? "light" : "dark";
}

/**
 * Mounts the figure, and keeps it and the widget's model in step.
 * @param {Model} model
 * @param {ShadowRoot} root
 * @param {HTMLElement} container
 * @param {AbortSignal} signal Aborted when the view is removed.
 */
async function draw(model, root, container, signal) {
  await untilVisible(root.host, signal);
  const { module, styles } = await sharedViewer(model);
  if (signal.aborted) return;
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles];

  // Yew never removes the listeners that it adds to its root, and they would keep the figure alive.
  const listen = container.addEventListener.bind(container);
  /** @type {(type: string, listener: any, options?: any) => void} */
  container.addEventListener = (type, listener, options) => listen(type, listener, { ...options, signal });

  /** @type {(kind: string, detail: { layer: number | null, head: number | null }) => void} */
  const report = (kind, detail) => {
    if (kind === "change") return;
    if (kind !== "select") return root.host.setAttribute("status", kind);
    // This waits until the module has returned, since the model's listeners call into it.
    queueMicrotask(() => {
      model.set("layer", detail.layer ?? 0);
      // The mean of the heads has no number. The old one is kept, since a change would select that head in the figure.
      model.set("head", detail.head ?? model.get("head"));
      model.save_changes();
    });
  };
  const mounted = module.mount(container, report);
  const setting = (/** @type {string} */ name) => [name, String(model.get(name))];
  mounted.setData({ ...model.get("_description"), data: toFloat32(model.get("_data")) });
  mounted.setAttributes([["theme", notebookTheme()], ...SETTINGS.map(setting)]);

  for (const name of SETTINGS) {
    model.on(`change:${name}`, () => {
      if (!signal.aborted) mounted.setAttributes([setting(name)]);
    });
  }
  const themeObserver = new MutationObserver(() => mounted.setAttributes([["theme", notebookTheme()]]));
  themeObserver.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  signal.addEventListener("abort", () => {
    themeObserver.disconnect();
    mounted.destroy();
  });
}

export default {
  /** @param {{ model: Model, el: HTMLElement }} view */
  render({ model, el }) {
    const host = Object.assign(document.createElement("div"), { className: "attention-atlas" });
    if (!isSupported()) {
      host.textContent = UNSUPPORTED;
      host.setAttribute("role", "alert");
      host.setAttribute("status", "error");
      el.append(host);
      return () => host.remove();
    }
    host.setAttribute("status", "loading");
    host.style.setProperty("--attn-height", `${figureHeight(model.get("_description").shape)}px`);
    // Otherwise JupyterLab takes the arrow keys, to move between cells.
    host.dataset.lmSuppressShortcuts = "true";
    const root = host.attachShadow({ mode: "open" });
    const container = document.createElement("div");
    root.adoptedStyleSheets = [new CSSStyleSheet()];
    root.adoptedStyleSheets[0].replaceSync(HOST_STYLES);
    root.append(container);
    el.append(host);

    const removal = new AbortController();
    draw(model, root, container, removal.signal).catch((error) => {
      container.className = "failed";
      container.textContent = `Attention Atlas could not start (${error}). Restart the kernel and run the cell again.`;
      host.setAttribute("status", "error");
    });
    return () => {
      // The default reason is an error, whose stack would keep the figure alive.
      removal.abort("removed");
      host.remove();
    };
  },
};
