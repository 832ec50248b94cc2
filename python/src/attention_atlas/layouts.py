"""Finds the layers in whatever a model gave: one array, a tuple of layers, a DataFrame or generate()'s steps."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .arrays import NO_ATTENTIONS, Array, Attentions, Layer, Layers, checked_index, describe_item, to_numpy
from .frames import is_frame, read_frames
from .generation import is_steps, join_steps


def find_layers(
    attentions: Attentions, batch_item: int | None, beam_indices: Array | None = None, *, is_cross: bool | None = None
) -> Layers:
    """Finds one batch item's layers.

    `is_cross` says whether generate()'s steps hold cross-attention. Without it, their shapes and values decide.
    """
    if attentions is None:
        raise ValueError(NO_ATTENTIONS)
    if isinstance(attentions, Mapping):
        raise TypeError("Pass the attention weights, such as outputs.attentions, and not the model's whole output.")
    if isinstance(attentions, list | tuple) and is_steps(attentions):
        return join_steps(attentions, batch_item, beam_indices, is_cross)
    if beam_indices is not None:
        raise ValueError("beam_indices goes with generate()'s attentions, which have a tuple of layers for each step.")

    if is_frame(attentions):
        attentions = [attentions]
    if isinstance(attentions, list | tuple):
        if all(layer is None for layer in attentions):
            raise ValueError(NO_ATTENTIONS)
        if all(layer is None or is_frame(layer) for layer in attentions):
            frames = read_frames(attentions)
            return replace(_choose_item(frames.arrays, batch_item), query_labels=frames.rows, key_labels=frames.columns)
        if _is_layers(attentions):
            arrays = [_from_nested(layer) if isinstance(layer, list | tuple) else layer for layer in attentions]
            return _choose_item(arrays, batch_item)
        attentions = _from_nested(attentions)
    if isinstance(attentions, Sequence) or not hasattr(attentions, "shape"):
        raise TypeError(f"Attentions must be a tensor, an array or a tuple of them, not {type(attentions).__name__}.")
    return _choose_item(_split_layers(attentions, batch_item), batch_item)


def _shape(item: Any) -> tuple[int, ...]:
    """The shape of an array, or of nested lists as their first items give it."""
    if isinstance(item, list | tuple):
        return (len(item), *_shape(item[0])) if item else (0,)
    return tuple(getattr(item, "shape", ()))


def _is_layers(items: Sequence[Any]) -> bool:
    """Whether each item is a layer, and not a slice of one array.

    Arrays are layers. Nested lists are one array, unless a None or unequal numbers of heads show them to be layers.
    """
    given = [item for item in items if item is not None]
    shapes = [_shape(item) for item in given]
    if any(len(shape) < 2 for shape in shapes):
        return False
    if len(given) < len(items) or all(hasattr(item, "shape") for item in given):
        return True
    return len({shape[:-2] for shape in shapes}) > 1


def _from_nested(lists: Sequence[Any]) -> Array:
    try:
        return np.asarray(lists)
    except ValueError as error:
        raise ValueError("The nested lists are ragged: those at one depth must all have the same length.") from error


def _split_layers(array: Array, batch_item: int | None) -> list[Array]:
    """Splits one array into layers. Four axes begin with the layers, or with the batch if `batch_item` is given."""
    shape = list(array.shape)
    if not 1 <= len(shape) <= 5 or 0 in shape:
        raise ValueError(f"Attentions need 1 to 5 axes, none empty, ending in the keys. These are {shape}.")
    if len(shape) == 1:
        return [array[None]]  # One weight for each token is one query's row.
    if len(shape) == 5 and shape[0] == 1 and batch_item is None:
        # As on the site, a leading 1 is taken for the batch.
        array = array[0]
        shape = shape[1:]
    has_layers = len(shape) == 5 or (len(shape) == 4 and batch_item is None)
    return [array[layer] for layer in range(shape[0])] if has_layers else [array]


def _check_shapes(shapes: Mapping[int, list[int]]) -> None:
    """The layers may differ in their heads and windows, but they share one figure's queries and keys."""
    first = min(shapes)
    for index, shape in shapes.items():
        if len(shape) > 4 or 0 in shape:
            raise ValueError(
                f"A layer needs 2 to 4 axes, none empty, as in [batch, heads, queries, keys]. It is {shape}."
            )
        if len(shape) != len(shapes[first]) or shape[-2:] != shapes[first][-2:]:
            raise ValueError(
                f"Layers must have the same axes, queries and keys, but layer {first} is {shapes[first]} and layer "
                f"{index} is {shape}. Pass a slice for each shape, such as attentions[{index}:{index + 1}]. "
                "A slice is still a tuple, so that a layer's batch or windows are not taken for layers."
            )


def _choose_item(arrays: Sequence[Array | None], batch_item: int | None) -> Layers:
    """Takes one batch item from each layer. A layer has up to four axes: [batch, heads, queries, keys]."""
    shapes = {index: list(array.shape) for index, array in enumerate(arrays) if array is not None}
    _check_shapes(shapes)
    *leading, queries, keys = shapes[min(shapes)]
    has_batch = len(leading) == 2 or (len(leading) == 1 and batch_item is not None)
    batch_sizes = [shape[0] if has_batch else 1 for shape in shapes.values()]
    item = checked_index("batch_item", 0 if batch_item is None else batch_item, max(batch_sizes))

    def layer_of(array: Array | None) -> Layer | None:
        if array is None or (has_batch and item >= array.shape[0]):
            return None
        maps = array[item] if has_batch else array
        return Layer(maps.shape[0] if len(maps.shape) == 3 else 1, partial(to_numpy, maps))

    about = describe_item(item, batch_sizes[0])
    has_windows = len(set(batch_sizes)) > 1
    if has_windows:
        # A batch is the same in every layer. Swin has windows there, and fewer of them in each stage.
        counts = ", ".join(map(str, batch_sizes))
        about = f"Window {item}, counting from 0, which batch_item chooses. The layers have {counts} windows"
    batch = None if has_windows else batch_sizes[0]
    return Layers([layer_of(array) for array in arrays], queries, keys, about, item, batch)
