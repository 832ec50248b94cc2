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

// As in www/js/support.js, which cannot be unpacked until this check has passed.
const isSupported = () =>
  "DecompressionStream" in window &&
  "adoptedStyleSheets" in document &&
  CSS.supports("color", "color-mix(in srgb, red, blue)");
const UNSUPPORTED =
  "This browser cannot run Attention Atlas. Use Chrome or Edge 111, Firefox 114, Safari 16.4, or a later version.";

/** @type {any} Each widget has its own copy of this module, so the page holds what they share. */
const page = globalThis;
/** @type {Map<string, Promise<Viewer>>} By the digest of their files. */
const viewers = (page[Symbol.for("attention-atlas.viewers")] ??= new Map());

/**
 * @param {Record<string, DataView<ArrayBuffer>>} gzipped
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

/** @param {Model} model */
async function sharedViewer(model) {
  const assets = await model.widget_manager.get_model(model.get("_assets").replace("IPY_MODEL_", ""));
  const digest = assets.get("digest");
  const viewer = viewers.get(digest) ?? startViewer(assets.get("files"));
  viewers.set(digest, viewer);
  viewer.catch(() => viewers.delete(digest));
  return viewer;
}

/**
 * A long notebook then spends memory only on the figures that are looked at.
 * @param {Element} element
 * @param {AbortSignal} signal
 */
function untilSeen(element, signal) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => entries.some((it) => it.isIntersecting) && resolve(null));
    observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
  });
}

/** @param {DataView} bytes They may lie anywhere in a message, and a Float32Array must be aligned. */
function floats({ buffer, byteOffset, byteLength }) {
  return byteOffset % 4 === 0
    ? new Float32Array(buffer, byteOffset, byteLength / 4)
    : new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));
}

/** @param {number[]} shape A map of a few rows would leave most of a full-size figure empty. */
const figureHeight = ([layers, , queries]) => (layers === 1 && queries < 4 ? 380 : 520);

function notebookTheme() {
  const isLight = document.body.dataset.jpThemeLight;
  return isLight === undefined ? "auto" : isLight === "true" ? "light" : "dark";
}

/**
 * @param {Model} model
 * @param {ShadowRoot} root
 * @param {HTMLElement} container
 * @param {AbortSignal} signal Aborted when the view is removed.
 */
async function draw(model, root, container, signal) {
  await untilSeen(root.host, signal);
  const { module, styles } = await sharedViewer(model);
  if (signal.aborted) return;
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles];

  // Yew never removes the listeners that it adds to its root, and they would keep the figure alive.
  const listen = container.addEventListener.bind(container);
  /** @type {(type: string, listener: any, options?: any) => void} */
  container.addEventListener = (type, listener, options) => listen(type, listener, { ...options, signal });

  /** @type {(kind: string, detail: { layer: number | null, head: number | null }) => void} */
  const report = (kind, detail) => {
    if (kind !== "select") return root.host.setAttribute("status", kind);
    // After the module has returned, since the model's listeners call into it.
    queueMicrotask(() => {
      model.set("layer", detail.layer ?? 0);
      // The mean has no number, and any that were set would come back to the figure.
      model.set("head", detail.head ?? model.get("head"));
      model.save_changes();
    });
  };
  const mounted = module.mount(container, report);
  const setting = (/** @type {string} */ name) => [name, String(model.get(name))];
  mounted.give({ ...model.get("_description"), data: floats(model.get("_data")) });
  mounted.set([["theme", notebookTheme()], ...SETTINGS.map(setting)]);

  for (const name of SETTINGS) model.on(`change:${name}`, () => signal.aborted || mounted.set([setting(name)]));
  const themes = new MutationObserver(() => mounted.set([["theme", notebookTheme()]]));
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
  signal.addEventListener("abort", () => {
    themes.disconnect();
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
    const [root, container] = [host.attachShadow({ mode: "open" }), document.createElement("div")];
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
