// What only `cargo xtask test --full` runs.

export const IS_FULL = Boolean(process.env.ATLAS_FULL);

/**
 * A sweep over many items is repeated in several settings. The routine tests deal the items out among those settings,
 * so that each item is still tried once, and `--full` tries every item in every setting.
 */
export const dealt = (items, setting, settings) => items.filter((_, index) => IS_FULL || index % settings === setting);
