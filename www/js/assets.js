// Finds the project's own files. They lie beside this module, unless a bundle has packed them as base64.

import { strings } from "../locales/en/glue.js";
import { AtlasError } from "./error.js";

// A bundler would take `new URL("..", import.meta.url)` for a file to copy, and a variable hides that pattern.
const moduleUrl = import.meta.url;
/** @type {((path: string) => Promise<string>) | undefined} Gives a packed file's blob URL. Only a bundle sets it. */
let locatePacked;

/**
 * Stands in for `URL.parse`, which many browsers that can run the figures lack.
 * @param {string} address
 * @param {string} base
 */
function parseUrl(address, base) {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}

export const assets = {
  /** @type {string | undefined} The site that shared links lead to. */
  site: parseUrl("..", moduleUrl)?.href,

  /**
   * Gives the URL of a file.
   * @param {string} path From the site's root.
   */
  locate: async (path) => locatePacked?.(path) ?? new URL("../" + path, moduleUrl).href,
};

/**
 * Makes `assets` find its files in a bundle. The npm package's entry calls this.
 * @param {Record<string, [type: string, load: () => Promise<{ default: string }>]>} files Each loads as base64.
 */
export function usePacked(files) {
  /** @type {Map<string, string>} */
  const urls = new Map();
  assets.site = undefined;
  locatePacked = async (path) => {
    const [type, load] = files[path];
    const { default: base64 } = await load();
    let url = urls.get(path);
    if (!url) {
      const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
      url = URL.createObjectURL(new Blob([bytes], { type }));
      urls.set(path, url);
    }
    return url;
  };
}

/** @type {typeof import("../attention-atlas.js").setSite} */
export function setSite(address) {
  const url = parseUrl(address, location.href);
  if (!url || !/^https?:$/.test(url.protocol)) throw new AtlasError("input", strings.site(address));
  assets.site = url.origin + url.pathname.replace(/\/(index\.html)?$/, "") + "/";
}

/**
 * Fetches one of the project's files as text.
 * @param {string} path
 */
export async function readText(path) {
  const response = await fetch(await assets.locate(path));
  if (!response.ok) throw new Error(`${response.url}: HTTP ${response.status}`);
  return response.text();
}

/**
 * Wraps `load` so that it runs once, and all callers share its result. After a failure, the next call runs it again.
 * @template T
 * @param {() => Promise<T>} load
 */
export function once(load) {
  /** @type {Promise<T> | undefined} */
  let loading;
  return () => {
    loading ??= load();
    loading.catch(() => (loading = undefined));
    return loading;
  };
}
