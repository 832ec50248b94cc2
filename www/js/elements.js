// The custom elements. Each mounts a component of `src/app/elements` in its shadow root, once it comes near the screen.

import { strings } from "../locales/en/glue.js";
import { AtlasError, describe } from "./error.js";
import { glue, languageOf } from "./language.js";
import * as links from "./links.js";
import { declareFonts, loadersOf } from "./page.js";
import { supportProblem } from "./support.js";

/** Until it is drawn, an element takes about the room that it will need, so that those below it do not load early. */
const HOST_STYLES = `
  :host { display: block; }
  :host([hidden]) { display: none; }
  :host > div { all: initial; display: block; direction: ltr; visibility: inherit; pointer-events: inherit;
    overflow-anchor: none; }
  :host > div:not(:has(figure, .network, .banner, .viewer, .playlist, .analysis-page, .chat-page)) {
    min-height: 560px; }
  :host > div.failed { min-height: 0; color: inherit; font: inherit; }`;

/**
 * Whether a key is meant for the figure. Slide decks cannot see into a shadow root, and would act on it too.
 * @param {KeyboardEvent} event
 */
function isKeyForFigure(event) {
  const [target] = event.composedPath();
  if (!(target instanceof Element) || event.ctrlKey || event.metaKey) return event.defaultPrevented;
  const isTyped = target.matches("textarea, select, input:not([type=checkbox], [type=range], [type=file])");
  const movesSlider = target.matches("[type=range]") && /^(Arrow|Home|End)/.test(event.key);
  const pressesControl = target.matches("button, input, a") && (event.key === " " || event.key === "Enter");
  const isInOverlay = target.closest("dialog, .presenting") !== null;
  return event.defaultPrevented || isTyped || movesSlider || pressesControl || isInOverlay;
}

/**
 * Yew never removes the listeners that it adds to its root, so this ties them to a signal.
 * @param {HTMLElement} container
 * @returns {AbortController} Aborting it removes every listener that was added to the container after this call.
 */
function makeListenersRemovable(container) {
  const controller = new AbortController();
  const add = container.addEventListener.bind(container);
  /** @type {(type: string, listener: any, options?: any) => void} */
  container.addEventListener = (type, listener, options) =>
    add(type, listener, { ...options, signal: controller.signal });
  return controller;
}

/** The base class of all the elements, in a browser that can run the figures. */
function supportedElementClass() {
  const hostStyles = new CSSStyleSheet();
  hostStyles.replaceSync(HOST_STYLES);

  return class AtlasElement extends HTMLElement {
    #root = this.attachShadow({ mode: "open" });
    /** @type {Promise<void> | undefined} Set from when mounting begins until the figure is removed. */
    #mounting;
    /** @type {import("../wasm/page.js").Mounted | undefined} */
    #mounted;
    /** @type {AbortController | undefined} */
    #listeners;
    /** @type {unknown} */
    #data;
    /** @type {unknown} What the figure has computed, if it is of a kind that says so. */
    #result = null;
    /** @type {AtlasError | undefined} */
    #error;
    /** @type {(() => void)[]} Calls of `export` that wait for the figure to be drawn, to fail or to be removed. */
    #waitingExports = [];
    // Each lesson has its own attributes, so there is no list of them to observe.
    #attributeObserver = new MutationObserver((changes) => {
      if (this.#language() === this.#mountedLanguage) {
        const names = changes.map(({ attributeName }) => attributeName ?? "");
        this.#passAttributes(names);
        links.publish(this, this.#valuesOf(names.filter((name) => this.#mounted?.isShared(name))));
      } else {
        // Each language has its own instance of the WebAssembly module.
        this.#unmount();
        this.#mount();
      }
    });
    /** @type {string | undefined} */
    #mountedLanguage;
    #needsTextView = false;
    /** @type {links.Patch} The reader's settings, while the figure changes to the module with the text view. */
    #carriedSettings = [];
    #viewportObserver = new IntersectionObserver(
      (entries) => {
        if (entries.some((entry) => entry.isIntersecting)) this.#mount();
      },
      { root: document, rootMargin: "600px" },
    );

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [hostStyles];
      this.#root.append(document.createElement("div"));
      for (const type of ["keydown", "keypress", "keyup"]) {
        this.#root.addEventListener(type, (event) => {
          if (event instanceof KeyboardEvent && isKeyForFigure(event)) event.stopPropagation();
        });
      }
      // A page may have set `data` before this module ran, and that property would hide the accessors below.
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
      this.#mounted?.setData(value);
    }

    get result() {
      return this.getAttribute("status") === "ready" ? this.#result : null;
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
        await new Promise((resume) => this.#waitingExports.push(() => resume(undefined)));
      }
      if (this.#error) throw this.#error;
      if (!this.#mounted) throw new AtlasError("input", strings.undrawn);
      return this.#mounted.export(String(format), options ?? {}).catch(({ code, text }) => {
        throw new AtlasError(code, text);
      });
    }

    connectedCallback() {
      links.join(this, (patch) => this.#setSettings(patch));
      if (this.#mounting) return;
      this.setAttribute("status", "loading");
      this.#viewportObserver.observe(this);
    }

    disconnectedCallback() {
      // An element that is only being moved keeps its state.
      queueMicrotask(() => {
        if (this.isConnected) return;
        links.leave(this);
        this.#unmount();
        this.#resumeExports();
      });
    }

    #resumeExports() {
      for (const resume of this.#waitingExports.splice(0)) resume();
    }

    #language() {
      return languageOf(this.closest("[lang]")?.getAttribute("lang"));
    }

    #unmount() {
      this.#viewportObserver.disconnect();
      this.#attributeObserver.disconnect();
      this.#mounted?.destroy();
      // The default reason is an error, whose stack would keep this element alive.
      this.#listeners?.abort("removed");
      this.#mounted = undefined;
      this.#result = null;
      this.#mounting = undefined;
      this.#root.replaceChildren(document.createElement("div"));
    }

    /** Mounts the figure, unless that has begun already. The promise never rejects. */
    #mount() {
      this.#viewportObserver.disconnect();
      const container = /** @type {HTMLElement} */ (this.#root.firstChild);
      this.#mounting ??= this.#loadAndDraw(container).catch((thrown) => this.#showLoadFailure(container, thrown));
      return this.#mounting;
    }

    /**
     * @param {HTMLElement} container
     * @returns {Promise<void>}
     */
    async #loadAndDraw(container) {
      container.className = "";
      container.textContent = "";
      this.#report("loading", null);
      this.#needsTextView ||= this.getAttribute("view") === "text";
      const { loadModule, loadStyles } = loadersOf(this.localName, this.#needsTextView);
      const language = this.#language();
      this.#mountedLanguage = language;
      const [module, styles] = await Promise.all([loadModule(language), loadStyles(), declareFonts()]);
      // While those loaded, the element may have been removed, or its language changed.
      if (!container.isConnected) return;
      if (language !== this.#language()) return this.#loadAndDraw(container);

      this.#root.adoptedStyleSheets = [hostStyles, ...styles];
      /** @type {(kind: any, detail: any) => void} */
      const report = (kind, detail) => {
        if (!container.parentNode) return;
        // Partners may share this module, which has yet to return.
        if (kind === "change") queueMicrotask(() => links.publish(this, detail));
        else if (kind === "text-view") queueMicrotask(() => container.parentNode && this.#changeModule(detail));
        else if (kind === "result") this.#result = detail;
        else this.#report(kind, detail);
      };
      this.#listeners = makeListenersRemovable(container);
      this.#mounted = module.mount(container, report, this.localName);
      if (this.#data != null) this.#mounted.setData(this.#data);
      this.#passAttributes(["theme", ...this.getAttributeNames()]);
      this.#setSettings(this.#carriedSettings.splice(0));
      this.#attributeObserver.observe(this, { attributes: true });
    }

    /** @param {links.Patch} settings They may hold a copy of `data` as `json`, which is not needed. */
    #changeModule(settings) {
      this.#needsTextView = true;
      this.#carriedSettings = settings.filter(([name]) => name !== "json");
      this.#unmount();
      this.#mount();
    }

    /**
     * Says that the module or its styles could not be loaded, beside a button that tries again.
     * @param {HTMLElement} container
     * @param {unknown} thrown
     */
    #showLoadFailure(container, thrown) {
      const messages = glue[this.#language()];
      const text = messages.notLoaded(describe(thrown));
      const retry = Object.assign(document.createElement("button"), { textContent: messages.retry });
      retry.addEventListener("click", () => this.#mount());
      container.className = "failed";
      container.replaceChildren(`${text} `, retry);
      this.#mounting = undefined;
      this.#report("error", { code: "network", text });
    }

    /**
     * Gives the figure the values of those attributes that it reads.
     * @param {string[]} names
     */
    #passAttributes(names) {
      const mounted = this.#mounted;
      if (!mounted) return;
      const own = this.#valuesOf(names.filter((name) => mounted.isSetting(name)));
      const inherited = names.includes("link") ? links.inheritedBy(this, (name) => mounted.isShared(name)) : [];
      this.#setSettings([...own, ...inherited]);
    }

    /**
     * @param {string[]} names
     * @returns {links.Patch}
     */
    #valuesOf(names) {
      return names.map((name) => [name, this.getAttribute(name)]);
    }

    /** @param {links.Patch} patch */
    #setSettings(patch) {
      if (!this.#mounted || patch.length === 0) return;
      this.setAttribute("status", "loading");
      this.#mounted.setAttributes(patch);
    }

    /**
     * Turns what the figure reports into the `status` attribute and an event.
     * @param {"loading" | "ready" | "error" | "select"} kind
     * @param {any} detail
     */
    #report(kind, detail) {
      if (kind === "error") detail = new AtlasError(detail.code, detail.text);
      if (kind !== "select") {
        this.#error = kind === "error" ? detail : undefined;
        this.setAttribute("status", kind);
      }
      this.#resumeExports();
      if (kind === "loading") return;
      // The event waits until the module has returned, so that a listener may change or remove this element.
      queueMicrotask(() =>
        this.dispatchEvent(new CustomEvent(`attn-${kind}`, { detail, bubbles: true, composed: true })),
      );
    }
  };
}

/** The base class in a browser that cannot run the figures. Each element shows a message that says so. */
function unsupportedElementClass() {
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
      // The event waits for the script that added this element, which may go on to add a listener.
      queueMicrotask(() =>
        this.dispatchEvent(new CustomEvent("attn-error", { detail, bubbles: true, composed: true })),
      );
    }

    get result() {
      return null;
    }

    async export() {
      throw this.#error();
    }
  };
}

function register() {
  /** @type {typeof HTMLElement} */
  const Base = supportProblem("en") ? unsupportedElementClass() : supportedElementClass();
  const names = [
    "analysis",
    "chat",
    "explorer",
    "graph",
    "heatmap",
    "lesson",
    "model",
    "playlist",
    "train",
    "worksheet",
  ];
  for (const name of names) {
    const tag = `attn-${name}`;
    if (!customElements.get(tag)) customElements.define(tag, class extends Base {});
  }
}

// A server that renders a page may import this too.
if (globalThis.customElements) register();
