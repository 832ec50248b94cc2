// What only `cargo xtask test --full` runs.

export const IS_FULL = Boolean(process.env.ATLAS_FULL);

/**
 * A sweep over many items is repeated in several settings. The routine tests deal the items out among those settings,
 * so that each item is still tried once, and `--full` tries every item in every setting.
 */
export const dealt = (items, setting, settings) => items.filter((_, index) => IS_FULL || index % settings === setting);

/** A third of the items of a sweep that looks only at layout or keys, and all of them under `--full`. */
export const sampled = (items) => dealt(items, 0, 3);

/**
 * The backend for a test whose numbers the native tests already check on a GPU. Here the shaders would be compiled
 * again for each page, in software, so only `--full` does that.
 */
export const GPU_IF_FULL = IS_FULL ? "webgpu" : "cpu";
