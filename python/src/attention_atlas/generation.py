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
    def is_layer(layer: Any) -> bool:
        return layer is None or len(getattr(layer, "shape", ())) == 4

    # Only tuples count when there is no array to judge by, since [[]] is an empty map.
    return bool(items) and all(
        (isinstance(step, tuple) or (isinstance(step, list) and len(step) > 0)) and all(map(is_layer, step))
        for step in items
    )


def join_steps(steps: Steps, batch_item: int | None, beam_indices: Array | None, is_cross: bool | None) -> Layers:
    if all(layer is None for step in steps for layer in step):
        raise ValueError(NO_ATTENTIONS)
    _check_steps(steps)
    present = [index for index, layer in enumerate(steps[0]) if layer is not None]
    first_step = [steps[0][index] for index in present]
    batch = first_step[0].shape[0] if beam_indices is None else len(to_numpy(beam_indices))
    item = checked_index("batch_item", 0 if batch_item is None else batch_item, batch)
    if beam_indices is None:
        _warn_of_beams(first_step[-1])
        items = [item] * len(steps)
    else:
        items = _follow_beam(beam_indices, item, len(steps), first_step[0].shape[0])

    # For each layer, each step's [heads, queries, keys].
    rows = {index: _new_rows([step[index][row] for step, row in zip(steps, items, strict=False)]) for index in present}
    queries = sum(part.shape[1] for part in rows[present[0]])
    widths = [[part.shape[2] for part in parts] for parts in rows.values()]
    is_growing = any(len(set(layer)) > 1 for layer in widths)
    # It copies every step of a layer off the device, so it runs only if needed, and once.
    sees_only_the_past = cache(partial(_sees_only_the_past, rows[present[0]]))
    if is_cross is None:
        is_cross = not is_growing and not sees_only_the_past()
    if is_cross and len({width for layer in widths for width in layer}) > 1:
        raise ValueError("Cross-attention has the same keys at every step, and these differ. Pass cross_attentions.")

    # Keys beyond the first step's queries were cached before generate(), unless they are a static cache's empty slots.
    cached = max(layer[0] for layer in widths) - first_step[0].shape[2]
    has_past = not is_cross and cached > 0 and not sees_only_the_past()
    first_query = cached if has_past else 0
    keys = widths[0][0] if is_cross else first_query + queries

    def layer_of(index: int) -> Layer | None:
        if index not in rows:
            return None
        read = partial(_stack, rows[index]) if is_cross else partial(_place, rows[index], first_query, keys)
        return Layer(rows[index][0].shape[0], read)

    most_unread = 1 if beam_indices is None else 1 + beam_indices.shape[1] - len(items)
    return Layers(
        [layer_of(index) for index in range(len(steps[0]))],
        queries,
        keys,
        describe_item(item, batch),
        item,
        batch,
        generation=Generation(is_cross, first_query, most_unread),
    )


def _check_steps(steps: Steps) -> None:
    def batches_and_heads(step: Sequence[Any]) -> list[list[int] | None]:
        return [None if layer is None else list(layer.shape[:2]) for layer in step]

    for number, step in enumerate(steps):
        shapes = [layer.shape for layer in step if layer is not None]
        is_even = len({(shape[0], shape[2]) for shape in shapes}) == 1 and all(0 not in shape for shape in shapes)
        if not is_even or batches_and_heads(step) != batches_and_heads(steps[0]):
            raise ValueError(
                f"These look like generate()'s steps, but step {number} has the layers {list(map(list, shapes))}. "
                "Every step needs the first step's layers, batch and heads, and the same queries in each layer."
            )


def _warn_of_beams(first: Array) -> None:
    """Beam search starts from copies of one prompt, and reorders the batch at every step."""
    if first.shape[0] < 2:
        return
    maps = to_numpy(first[0])
    # A row with one key, or a row of padding, is the same for every prompt, and so is no sign of a copy.
    is_telling = ((maps != 0) & (maps != maps.max(axis=-1, keepdims=True))).any()
    if is_telling and np.array_equal(maps, to_numpy(first[1])):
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
    """Without a KV cache, each step repeats all the earlier rows before its own."""
    repeats = all(part.shape[1] == parts[0].shape[1] + step for step, part in enumerate(parts))
    return [parts[0], *(part[:, -1:] for part in parts[1:])] if repeats else parts


def _sees_only_the_past(parts: list[Array]) -> bool:
    """Tells a static cache, whose slots for later tokens get no weight, from the keys of cross-attention."""
    if later_weights(to_numpy(parts[0])).any():
        return False
    query = parts[0].shape[1]
    for part in parts[1:]:
        if np.triu(to_numpy(part), query + 1).any():
            return False
        query += part.shape[1]
    return parts[0].shape[2] > 1 or parts[-1].shape[2] > 1


def _stack(parts: list[Array]) -> NDArray[Any]:
    return np.concatenate([to_numpy(part) for part in parts], axis=1)


def _place(parts: list[Array], first_query: int, keys: int) -> NDArray[np.float32]:
    """Gives [heads, queries, keys], with no weight on the keys that a step did not have."""
    values = np.zeros((parts[0].shape[0], keys - first_query, keys), np.float32)
    ends = list(accumulate((part.shape[1] for part in parts), initial=first_query))[1:]
    is_sliding = any(part.shape[2] < end for part, end in zip(parts, ends, strict=True))
    for part, end in zip(map(to_numpy, parts), ends, strict=True):
        width = min(part.shape[2], end)
        if is_sliding and end > ends[0] and part.any():
            # A window ends at the query's own key. Assisted decoding puts its masked guesses after that.
            width = min(width, int(np.flatnonzero(part.any(axis=(0, 1)))[-1]) + 1)
        # Padding attends even to a static cache's empty slots.
        padding = count_padding(part) if end == part.shape[1] else 0
        if part[:, padding:, width:].any():
            raise ValueError(
                f"A step of generate() attends to {part.shape[2]} keys, though only {end} tokens had been read. "
                "Pass all of its steps, in their order."
            )
        # A static cache has more keys than were read, and a sliding window keeps only the latest.
        rows = slice(end - first_query - part.shape[1], end - first_query)
        values[:, rows, end - width : end] = part[:, :, :width]
    return values
