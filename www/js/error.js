// The error that the public API throws.

/** @typedef {import("../attention-atlas.js").AtlasError["code"]} Code */

export class AtlasError extends Error {
  /**
   * @param {Code} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.name = "AtlasError";
    this.code = code;
  }
}

/**
 * The message of whatever was thrown, without its full stop, so that it fits inside another sentence.
 * @param {unknown} thrown
 */
export const describe = (thrown) => (thrown instanceof Error ? thrown.message : String(thrown)).replace(/\.$/, "");
