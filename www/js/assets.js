// Finds the project's own files. They lie beside this module, unless a bundle has packed them.

import { strings } from "../locales/en/glue.js";
import { AtlasError } from "./error.js";

// Through a name, so that a bundler does not take the folder for a file to copy.
const here = import.meta.url;
/** @type {((path: string) => Promise<string>) | undefined} */
let unpack;

/**
 * `URL.parse`, which many browsers that can run the figures lack.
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
  /** @type {string | undefined} Where shared links lead. */
  site: parseUrl("..", here)?.href,

  /** @param {string} path */
  locate: async (path) => unpack?.(path) ?? new URL("../" + path, here).href,
};

/** @param {Record<string, [type: string, load: () => Promise<{ default: string }>]>} files Each loads as base64. */
export function usePacked(files) {
  /** @type {Map<string, string>} */
  const urls = new Map();
  assets.site = undefined;
  unpack = async (path) => {
    const [type, load] = files[path];
    const { default: packed } = await load();
    const bytes = () => Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
    urls.set(path, urls.get(path) ?? URL.createObjectURL(new Blob([bytes()], { type })));
    return /** @type {string} */ (urls.get(path));
  };
}

/** @type {typeof import("../attention-atlas.js").setSite} */
export function setSite(address) {
  const url = parseUrl(address, location.href);
  if (!url || !/^https?:$/.test(url.protocol)) throw new AtlasError("input", strings.site(address));
  assets.site = url.origin + url.pathname.replace(/\/(index\.html)?$/, "") + "/";
}

/** @param {string} path */
export async function readText(path) {
  const response = await fetch(await assets.locate(path));
  if (!response.ok) throw new Error(`${response.url}: HTTP ${response.status}`);
  return response.text();
}

/**
 * Keeps a success, and lets a failure be tried again.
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
