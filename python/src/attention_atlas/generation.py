"""Joins generate()'s attentions into one map for each head. They come as a tuple of layers for each step.

With a KV cache, the first step has a row for each token of the prompt, and each later step has one row.
"""

from collections.abc import Sequence
from functools import cache, partial
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import NO_ATTENTIONS, Array, Generation, Layer, Layers, checked_index, describe_item, to_numpy, warn
from .checks import count_padding, later_weights

# Each step holds each layer's [batch, heads, queries, keys], or None.
Steps = Sequence[Sequence[Any]]


def is_steps(items: Sequence[Any]) -> bool:
    """Whether these are generate()'s steps, and not the layers of one forward pass."""

    def is_layer(layer: Any) -> bool:
        return layer is None or len(getattr(layer, "shape", ())) == 4

    def is_step(step: Any) -> bool:
        # An empty tuple is a step with no layers, but an empty list is not, since [[]] is an empty map.
        is_sequence = isinstance(step, tuple) or (isinstance(step, list) and len(step) > 0)
        return is_sequence and all(map(is_layer, step))

    return bool(items) and all(map(is_step, items))


def join_steps(steps: Steps, batch_item: int | None, beam_indices: Array | None, is_cross: bool | None) -> Layers:
    """Joins the steps of one output sequence. If `is_cross` is None, the steps' shapes and values decide it."""
    if all(layer is None for step in steps for layer in step):
        raise ValueError(NO_ATTENTIONS)
    _check_steps(steps)
    present = [index for index, layer in enumerate(steps[0]) if layer is not None]
    first_step = [steps[0][index] for index in present]
    batch = first_step[0].shape[0] if beam_indices is None else len(to_numpy(beam_indices))
    item = checked_index("batch_item", 0 if batch_item is None else batch_item, batch)
    # At each step, this sequence is in one row of the batch.
    if beam_indices is None:
        _warn_of_beams(first_step[-1])
        batch_rows = [item] * len(steps)
    else:
        batch_rows = _follow_beam(beam_indices, item, len(steps), first_step[0].shape[0])

    # For each layer, each step's [heads, queries, keys].
    rows: dict[int, list[Array]] = {}
    for index in present:
        rows[index] = _new_rows([step[index][row] for step, row in zip(steps, batch_rows, strict=False)])
    queries = sum(part.shape[1] for part in rows[present[0]])
    key_counts = [[part.shape[2] for part in parts] for parts in rows.values()]
    is_growing = any(len(set(layer)) > 1 for layer in key_counts)
    # This check copies every step of a layer off the device, so it runs only if needed, and once.
    is_causal = cache(partial(_is_causal, rows[present[0]]))
    if is_cross is None:
        is_cross = not is_growing and not is_causal()
    if is_cross and len({key_count for layer in key_counts for key_count in layer}) > 1:
        raise ValueError("Cross-attention has the same keys at every step, and these differ. Pass cross_attentions.")

    # Keys beyond the first step's queries were cached before generate(), unless they are a static cache's empty slots.
    cached_keys = max(layer[0] for layer in key_counts) - first_step[0].shape[2]
    has_past_kv = not is_cross and cached_keys > 0 and not is_causal()
    first_query = cached_keys if has_past_kv else 0
    keys = key_counts[0][0] if is_cross else first_query + queries

    def layer_of(index: int) -> Layer | None:
        if index not in rows:
            return None
        heads = rows[index][0].shape[0]
        if is_cross:
            return Layer(heads, partial(_join_cross_attention, rows[index]))
        return Layer(heads, partial(_join_self_attention, rows[index], first_query, keys))

    max_unread_tokens = 1 if beam_indices is None else 1 + beam_indices.shape[1] - len(batch_rows)
    return Layers(
        layers=[layer_of(index) for index in range(len(steps[0]))],
        queries=queries,
        keys=keys,
        about=describe_item(item, batch),
        item=item,
        batch=batch,
        generation=Generation(is_cross, first_query, max_unread_tokens),
    )


def _check_steps(steps: Steps) -> None:
    def batches_and_heads(step: Sequence[Any]) -> list[list[int] | None]:
        return [None if layer is None else list(layer.shape[:2]) for layer in step]

    for number, step in enumerate(steps):
        shapes = [layer.shape for layer in step if layer is not None]
        is_consistent = len({(shape[0], shape[2]) for shape in shapes}) == 1 and all(0 not in shape for shape in shapes)
        if not is_consistent or batches_and_heads(step) != batches_and_heads(steps[0]):
            raise ValueError(
                f"These look like generate()'s steps, but step {number} has the layers {list(map(list, shapes))}. "
                "Every step needs the first step's layers, batch and heads, and the same queries in each layer."
            )


def _warn_of_beams(first: Array) -> None:
    """Warns if the batch looks like beam search, which starts from copies of a prompt and reorders at every step."""
    if first.shape[0] < 2:
        return
    maps = to_numpy(first[0])
    # A row with one key, or a row of padding, is the same for every prompt, and so is no sign of a copy.
    has_uneven_row = ((maps != 0) & (maps != maps.max(axis=-1, keepdims=True))).any()
    if has_uneven_row and np.array_equal(maps, to_numpy(first[1])):
        warn(
            "The batch begins with copies of one prompt. If generate() used beam search, pass "
            "beam_indices=outputs.beam_indices, or the rows will come from different beams."
        )


def _follow_beam(beam_indices: Array, item: int, steps: int, beams: int) -> list[int]:
    """The batch row that made each of a sequence's tokens. transformers pads a sequence that ended early with -1."""
    indices = to_numpy(beam_indices)
    path = [int(row) for row in indices[item] if row >= 0] if indices.ndim == 2 else []
    if not 0 < len(path) <= steps or max(path) >= beams:
        raise ValueError(
            f"beam_indices is {list(indices.shape)}, and does not fit {steps} steps of {beams} beams. "
            "Pass the whole of outputs.beam_indices, from the same call of generate()."
        )
    return path


def _new_rows(parts: list[Array]) -> list[Array]:
    """Keeps only the rows that each step adds. Without a KV cache, a step also repeats all the earlier rows."""
    repeats = all(part.shape[1] == parts[0].shape[1] + step for step, part in enumerate(parts))
    return [parts[0], *(part[:, -1:] for part in parts[1:])] if repeats else parts


def _is_causal(parts: list[Array]) -> bool:
    """Whether no query attends to a later key.

    A static KV cache has the same number of keys at every step, as cross-attention does. This tells the two apart,
    since the cache's slots for later tokens get no weight.
    """
    if later_weights(to_numpy(parts[0])).any():
        return False
    query = parts[0].shape[1]
    for part in parts[1:]:
        if np.triu(to_numpy(part), query + 1).any():
            return False
        query += part.shape[1]
    return parts[0].shape[2] > 1 or parts[-1].shape[2] > 1


def _join_cross_attention(parts: list[Array]) -> NDArray[Any]:
    return np.concatenate([to_numpy(part) for part in parts], axis=1)


def _join_self_attention(parts: list[Array], first_query: int, keys: int) -> NDArray[np.float32]:
    """Joins the steps of self-attention into [heads, queries, keys]. The keys that a step lacked get no weight."""
    values = np.zeros((parts[0].shape[0], keys - first_query, keys), np.float32)
    # A step's end is the number of tokens that the model has read after it.
    ends = list(accumulate((part.shape[1] for part in parts), initial=first_query))[1:]
    is_sliding = any(part.shape[2] < end for part, end in zip(parts, ends, strict=True))
    for part, end in zip(map(to_numpy, parts), ends, strict=True):
        key_count = min(part.shape[2], end)
        if is_sliding and end > ends[0] and part.any():
            # A window ends at the query's own key. Assisted decoding puts its masked draft tokens after that.
            key_count = min(key_count, int(np.flatnonzero(part.any(axis=(0, 1)))[-1]) + 1)
        # Padding attends even to a static cache's empty slots.
        padding = count_padding(part) if end == part.shape[1] else 0
        if part[:, padding:, key_count:].any():
            raise ValueError(
                f"A step of generate() attends to {part.shape[2]} keys, though only {end} tokens had been read. "
                "Pass all of its steps, in their order."
            )
        # A static cache has more keys than were read, and a sliding window keeps only the latest.
        rows = slice(end - first_query - part.shape[1], end - first_query)
        values[:, rows, end - key_count : end] = part[:, :, :key_count]
    return values
