// Finds the checkpoints in a folder, and names each as a hub would.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";

/** @param {string} folder */
const isCheckpoint = (folder) => existsSync(join(folder, "config.json"));

/** @param {string} folder */
const subfolders = (folder) =>
  readdirSync(folder).filter(
    (name) => !name.startsWith(".") && statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory(),
  );

/**
 * Finds the checkpoints in a folder and up to two levels below it. Of a model in the Hugging Face cache's layout, it
 * takes the snapshot of the main branch.
 * @param {string} folder
 * @param {string[]} names The folders that led here.
 * @returns {{ names: string[], checkpoint: string }[]} Each checkpoint's folder, with the parts of its id.
 */
function search(folder, names) {
  const mainBranch = join(folder, "refs/main");
  const cachedId = basename(folder).match(/^models--(.+)/)?.[1];
  if (cachedId && existsSync(mainBranch)) {
    const commit = readFileSync(mainBranch, "utf8").trim();
    return search(join(folder, "snapshots", commit), cachedId.split("--"));
  }
  if (isCheckpoint(folder)) return [{ names: names.length > 0 ? names : [basename(folder)], checkpoint: folder }];
  if (names.length >= 2) return [];
  return subfolders(folder).flatMap((name) => search(join(folder, name), [...names, name]));
}

/**
 * The folder may be a checkpoint, or hold them as `name` or `owner/name`.
 * @param {string} folder
 * @returns {Map<string, string>} Each checkpoint's folder, by its id.
 */
export function findCheckpoints(folder) {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`--models: ${folder} is not a folder`);
  }
  /** @type {Map<string, string>} */
  const found = new Map();
  for (const { names, checkpoint } of search(resolve(folder), [])) {
    const id = names.map((name) => name.replace(/[^\w.-]+/g, "-")).join("/");
    if (found.has(id)) {
      throw new Error(`--models: ${found.get(id)} and ${checkpoint} would both be "${id}"; rename one`);
    }
    found.set(id, checkpoint);
  }
  if (found.size === 0) throw new Error(`--models: found no config.json in ${folder}, or two folders below it`);
  return found;
}
