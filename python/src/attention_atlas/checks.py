"""Checks maps and their tokens as the viewer will, so that a mistake raises an error in the cell that made it."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .arrays import Layers, warn

# As in src/data/analysis/given.rs.
MAX_HEADS = 4_096
MAX_TOKENS = 65_536
# As in src/data/analysis/anomalies.rs. BERT masks a score by adding -10,000 to it.
MASKED_SCORE = -9e3

Axis = Literal["query", "key"]


def check_axes(layers: Layers) -> None:
    layer_count, heads, queries, keys = layers.shape
    total_heads = layer_count * heads
    if total_heads > MAX_HEADS:
        raise ValueError(f"There are {total_heads:,} heads in all, and the limit is {MAX_HEADS:,}. Pass fewer.")
    if max(queries, keys) > MAX_TOKENS:
        raise ValueError(f"An axis has {max(queries, keys):,} tokens, and the limit is {MAX_TOKENS:,}.")


def check_size(numbers: int, limit: int, remedy: str) -> None:
    if numbers > limit:
        raise ValueError(
            f"These maps hold {numbers:,} numbers ({numbers * 4 / 1e6:,.0f} MB), "
            f"and the limit is {limit:,} ({limit * 4 / 1e6:,.0f} MB). {remedy}"
        )


def check_causal(values: NDArray[np.float32]) -> None:
    """Refuses `causal=True` for maps that are not causal, since the viewer would then hide real weights."""
    queries, keys = values.shape[2:]
    if queries != keys:
        raise ValueError(f"causal=True needs square maps, but these have {queries} queries and {keys} keys.")
    for layer, maps in enumerate(values):
        later = later_weights(maps)
        if later.any():
            head, query, key = np.unravel_index(later.argmax(), later.shape)
            raise ValueError(f"causal=True, but in layer {layer}, head {head}, query {query} attends to key {key}.")


def is_causal_generation(layers: Layers, values: NDArray[np.float32]) -> bool:
    """Whether these are generate()'s self-attention maps, and causal. Some models read their prompt both ways."""
    if layers.generation is None or layers.generation.is_cross or layers.queries != layers.keys:
        return False
    return not any(later_weights(maps).any() for maps in values)


def later_weights(maps: NDArray[Any]) -> NDArray[np.bool_]:
    """Where in [heads, queries, keys] a query attends to a later key. Rows of left padding do not count."""
    later = np.triu(_attends(maps), 1)
    later[:, : count_padding(maps)] = False
    return later


def count_padding(maps: NDArray[Any]) -> int:
    """How many rows of [heads, queries, keys] are a causal model's left padding.

    No real token attends to padding. A padding row has all of its keys masked, so its softmax spreads the weight
    evenly, even over later keys.
    """
    attends = _attends(maps)
    # If key 0 is padding, only the rows of padding attend to it.
    rows = np.flatnonzero(attends[:, :, 0].any(axis=0))
    padding = int(rows[-1]) + 1 if rows.size else 0
    if padding >= min(maps.shape[1:]) or attends[:, padding:, :padding].any():
        return 0
    # A row counts as even if it is so in one head, since float16's mask is too small to swamp every score.
    is_even = attends[:, :padding, 0] & (maps[:, :padding, 0] == maps[:, :padding, padding])
    return padding if is_even.any(axis=0).all() else 0


def _attends(maps: NDArray[Any]) -> NDArray[np.bool_]:
    return np.asarray((maps != 0) & (maps > MASKED_SCORE))


def as_labels(name: str, tokens: Iterable[str] | None) -> list[str] | None:
    """Checks that the argument `name` holds strings, and gives them as a list."""
    if tokens is None:
        return None
    if isinstance(tokens, str) or not isinstance(tokens, Iterable):
        raise TypeError(f"{name} must be a list with a string for each token, not {type(tokens).__name__}.")
    labels = list(tokens)
    for label in labels:
        if not isinstance(label, str):
            raise TypeError(
                f"{name} must hold strings, not {type(label).__name__}. "
                "For one text's ids, use tokenizer.convert_ids_to_tokens(input_ids[0])."
            )
    # Half a surrogate pair has no UTF-8 form, and would fail on its way to the browser.
    return [label.encode(errors="backslashreplace").decode() for label in labels]


def axis_labels(
    layers: Layers,
    tokens: Iterable[str] | None,
    query_tokens: Iterable[str] | None,
    key_tokens: Iterable[str] | None,
) -> tuple[list[str] | None, list[str] | None]:
    """The given labels of the queries and of the keys. `tokens` stands for whichever has none of its own."""
    shared = as_labels("tokens", tokens)

    def labels_of_axis(axis: Axis, own: Iterable[str] | None, count: int) -> list[str] | None:
        name = f"{axis}_tokens"
        if own is not None:
            return fit_labels(name, as_labels(name, own), axis, layers)
        # With one weight for each token, the tokens label only the long axis.
        if shared is None or (count == 1 and len(shared) == max(layers.queries, layers.keys) > 1):
            return None
        is_cross = layers.generation.is_cross if layers.generation else layers.queries != layers.keys
        if is_cross:
            return fit_labels("tokens", shared, axis, layers, "For cross-attention, pass query_tokens and key_tokens.")
        return fit_labels("tokens", shared, axis, layers)

    return labels_of_axis("query", query_tokens, layers.queries), labels_of_axis("key", key_tokens, layers.keys)


def frame_labels(found: Sequence[list[str]], counts: Iterable[int], remedy: str) -> list[str] | None:
    """The labels that DataFrames agree on, for axes of these lengths. Values are never reordered to match labels."""
    if not found:
        return None
    if any(labels != found[0] for labels in found) or any(count != len(found[0]) for count in counts):
        warn(f"The DataFrames' or Series' labels disagree, so positions are numbered instead. {remedy}")
        return None
    return as_labels("labels", found[0])


def fit_labels(
    name: str,
    labels: list[str] | None,
    axis: Axis,
    layers: Layers,
    remedy: str = "Special tokens and padding count too.",
) -> list[str] | None:
    """Gives one label for each position on the axis. Of generate()'s sequence, those are the tokens that it read."""
    count = layers.queries if axis == "query" else layers.keys
    if labels is None:
        return None
    generation = layers.generation
    if generation and (axis == "query" or not generation.is_cross):
        tokens_read = generation.first_query + layers.queries
        if tokens_read <= len(labels) <= tokens_read + generation.max_unread_tokens:
            return labels[tokens_read - count : tokens_read]
    if len(labels) != count:
        raise ValueError(
            f"{name} has {len(labels)}, but the maps have {layers.queries} queries and {layers.keys} keys. {remedy}"
        )
    return labels
