// The custom elements. Each mounts a component of `src/embed` in its shadow root, once it comes near the screen.

import { strings } from "../locales/en/glue.js";
import { AtlasError, describe } from "./error.js";
import { glue, languageOf } from "./language.js";
import { declareFonts, loadPage, loadPageStyles, loadViewer, loadViewerStyles } from "./page.js";
import { supportProblem } from "./support.js";

/** Until it is drawn, an element takes about the room that it will need, so that far ones stay far. */
const HOST_STYLES = `
  :host { display: block; }
  :host([hidden]) { display: none; }
  :host > div { all: initial; display: block; direction: ltr; visibility: inherit; pointer-events: inherit;
    overflow-anchor: none; }
  :host > div:not(:has(figure, .network, .banner, .viewer)) { min-height: 560px; }
  :host > div.failed { min-height: 0; color: inherit; font: inherit; }`;

/**
 * Whether a key is meant for the figure. Slide decks cannot see into a shadow root, and would act on it too.
 * @param {KeyboardEvent} event
 */
function isOwn(event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey) return event.defaultPrevented;
  const isTyped = target.matches("textarea, select, input:not([type=checkbox], [type=range], [type=file])");
  const slides = target.matches("[type=range]") && /^(Arrow|Home|End)/.test(event.key);
  const presses = target.matches("button, input, a") && (event.key === " " || event.key === "Enter");
  return event.defaultPrevented || isTyped || slides || presses || target.closest("dialog, .presenting") !== null;
}

/**
 * Yew never removes the listeners that it adds to its root, so this ties them to a signal.
 * @param {HTMLElement} container
 */
function tieListeners(container) {
  const controller = new AbortController();
  const add = container.addEventListener.bind(container);
  /** @type {(type: string, listener: any, options?: any) => void} */
  container.addEventListener = (type, listener, options) =>
    add(type, listener, { ...options, signal: controller.signal });
  return controller;
}

function workingElement() {
  const hostStyles = new CSSStyleSheet();
  hostStyles.replaceSync(HOST_STYLES);

  return class AtlasElement extends HTMLElement {
    #root = this.attachShadow({ mode: "open" });
    /** @type {Promise<void> | undefined} */
    #mounting;
    /** @type {import("../wasm/page.js").Mounted | undefined} */
    #mounted;
    /** @type {AbortController | undefined} */
    #listeners;
    /** @type {unknown} */
    #data;
    /** @type {AtlasError | undefined} */
    #error;
    /** @type {(() => void)[]} Waiting for the figure to be drawn, to fail or to be removed. */
    #waiting = [];
    // Each lesson has its own attributes, so there is no list of them to observe.
    #attributes = new MutationObserver((changes) => {
      if (this.#language() === this.#spoken) return this.#pass(changes.map(({ attributeName }) => attributeName ?? ""));
      this.#unmount();
      this.#mount();
    });
    /** @type {string | undefined} */
    #spoken;
    #nearness = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#mount(), {
      root: document,
      rootMargin: "600px",
    });

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [hostStyles];
      this.#root.append(document.createElement("div"));
      for (const type of ["keydown", "keypress", "keyup"]) {
        this.#root.addEventListener(
          type,
          (event) => event instanceof KeyboardEvent && isOwn(event) && event.stopPropagation(),
        );
      }
      // A page may have set it before this module ran.
      if (Object.hasOwn(this, "data")) {
        this.#data = this.data;
        delete this.data;
      }
    }

    get data() {
      return this.#data;
    }

    set data(value) {
      this.#data = value;
      if (this.#mounted) this.setAttribute("status", "loading");
      this.#mounted?.give(value);
    }

    /** @type {import("../attention-atlas.js").AtlasElement["export"]} */
    async export(format, options) {
      const isEmpty = () =>
        this.localName === "attn-heatmap" &&
        this.#data == null &&
        !["src", "json"].some((name) => this.getAttribute(name)?.trim());
      if (this.getClientRects().length === 0 || isEmpty()) throw new AtlasError("input", strings.undrawn);
      await this.#mount();
      while (this.#mounting && this.getAttribute("status") === "loading") {
        if (isEmpty()) throw new AtlasError("input", strings.undrawn);
        await new Promise((resume) => this.#waiting.push(() => resume(undefined)));
      }
      if (this.#error) throw this.#error;
      if (!this.#mounted) throw new AtlasError("input", strings.undrawn);
      return this.#mounted.export(String(format), Number(options?.scale ?? 2)).catch(({ code, text }) => {
        throw new AtlasError(code, text);
      });
    }

    connectedCallback() {
      if (this.#mounting) return;
      this.setAttribute("status", "loading");
      this.#nearness.observe(this);
    }

    disconnectedCallback() {
      // An element that is only being moved keeps its state.
      queueMicrotask(() => {
        if (this.isConnected) return;
        this.#unmount();
        this.#waiting.splice(0).forEach((resume) => resume());
      });
    }

    #language() {
      return languageOf(this.closest("[lang]")?.getAttribute("lang"));
    }

    #unmount() {
      this.#nearness.disconnect();
      this.#attributes.disconnect();
      this.#mounted?.destroy();
      // The default reason is an error, whose stack would keep this element alive.
      this.#listeners?.abort("removed");
      this.#mounted = this.#mounting = undefined;
      this.#root.replaceChildren(document.createElement("div"));
    }

    #mount() {
      this.#nearness.disconnect();
      const container = /** @type {HTMLElement} */ (this.#root.firstChild);
      /** @type {() => Promise<void>} */
      const start = async () => {
        Object.assign(container, { className: "", textContent: "" });
        this.#report("loading", null);
        const [load, loadStyles] =
          this.localName === "attn-heatmap" ? [loadViewer, loadViewerStyles] : [loadPage, loadPageStyles];
        const language = (this.#spoken = this.#language());
        const [module, styles] = await Promise.all([load(language), loadStyles(), declareFonts()]);
        if (!container.isConnected) return;
        if (language !== this.#language()) return start();
        this.#root.adoptedStyleSheets = [hostStyles, styles];
        const report = (/** @type {any} */ kind, /** @type {any} */ detail) =>
          container.parentNode && this.#report(kind, detail);
        this.#listeners = tieListeners(container);
        this.#mounted = module.mount(container, report, this.localName);
        if (this.#data != null) this.#mounted.give(this.#data);
        this.#pass(["theme", ...this.getAttributeNames()]);
        this.#attributes.observe(this, { attributes: true });
      };
      return (this.#mounting ??= start().catch((thrown) => {
        const { notLoaded, retry: label } = glue[this.#language()];
        const text = notLoaded(describe(thrown));
        const retry = Object.assign(document.createElement("button"), { textContent: label });
        retry.addEventListener("click", () => this.#mount());
        container.className = "failed";
        container.replaceChildren(`${text} `, retry);
        this.#mounting = undefined;
        this.#report("error", { code: "network", text });
      }));
    }

    /** @param {string[]} names */
    #pass(names) {
      const heeded = names.filter((name) => this.#mounted?.heeds(name));
      if (heeded.length === 0) return;
      this.setAttribute("status", "loading");
      this.#mounted?.set(heeded.map((name) => [name, this.getAttribute(name)]));
    }

    /**
     * @param {"loading" | "ready" | "error" | "select"} kind
     * @param {any} detail
     */
    #report(kind, detail) {
      if (kind === "error") detail = new AtlasError(detail.code, detail.text);
      if (kind !== "select") {
        this.#error = kind === "error" ? detail : undefined;
        this.setAttribute("status", kind);
      }
      this.#waiting.splice(0).forEach((resume) => resume());
      if (kind === "loading") return;
      // After the module has returned, so that a listener may change or remove this element.
      queueMicrotask(() =>
        this.dispatchEvent(new CustomEvent(`attn-${kind}`, { detail, bubbles: true, composed: true })),
      );
    }
  };
}

/** In a browser that cannot run the figures, each element says so in its place. */
function unsupportedElement() {
  return class extends HTMLElement {
    #root = this.attachShadow({ mode: "open" });

    #error() {
      return new AtlasError("unsupported", supportProblem(languageOf(this.closest("[lang]")?.getAttribute("lang"))));
    }

    connectedCallback() {
      const detail = this.#error();
      const paragraph = Object.assign(document.createElement("p"), { textContent: detail.message });
      paragraph.setAttribute("role", "alert");
      this.#root.replaceChildren(paragraph);
      this.setAttribute("status", "error");
      // After the script that added this element, which may go on to listen to it.
      queueMicrotask(() =>
        this.dispatchEvent(new CustomEvent("attn-error", { detail, bubbles: true, composed: true })),
      );
    }

    async export() {
      throw this.#error();
    }
  };
}

function register() {
  /** @type {typeof HTMLElement} */
  const Base = supportProblem("en") ? unsupportedElement() : workingElement();
  for (const tag of ["attn-explorer", "attn-graph", "attn-heatmap", "attn-lesson"]) {
    if (!customElements.get(tag)) customElements.define(tag, class extends Base {});
  }
}

// A server that renders a page may import this too.
if (globalThis.customElements) register();
