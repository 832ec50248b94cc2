"""Saves and loads runs. A run is a safetensors file, laid out as in src/formats/safetensors.rs."""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from .arrays import MASKED, Array, Attentions, Layers
from .checks import (
    Axis,
    as_labels,
    axis_labels,
    check_axes,
    check_causal,
    check_size,
    fit_labels,
    frame_labels,
    is_causal_generation,
)
from .generation import is_steps
from .layouts import find_layers

Kind = Literal["self", "decoder", "cross"]
KINDS: tuple[Kind, ...] = ("self", "decoder", "cross")
FORMAT_VERSION = "1"
# As in src/data/reading.rs.
MAX_FILE_BYTES = 700_000_000
# For each kind of attention, which of the file's two lists of tokens labels each axis.
TOKEN_LISTS: dict[Kind, dict[Axis, str]] = {
    "self": {"query": "tokens", "key": "tokens"},
    "decoder": {"query": "decoder_tokens", "key": "decoder_tokens"},
    "cross": {"query": "decoder_tokens", "key": "tokens"},
}


@dataclass(frozen=True, eq=False)
class Run:
    """A saved run. What the file leaves out is None."""

    maps: dict[Kind, NDArray[np.float32]]
    """Each is [layers, heads, queries, keys], with -inf for a layer or head that the file lacks."""
    tokens: list[str] | None
    """Both axes of "self", and the keys of "cross"."""
    decoder_tokens: list[str] | None
    """Both axes of "decoder", and the queries of "cross"."""
    ids: list[int] | None
    decoder_ids: list[int] | None
    causal: list[Kind]
    """The kinds in which a query sees no later key."""
    grid: dict[str, Any] | None
    """The layout of an image's patches."""
    about: str
    sliding_windows: list[int] | None = None
    """For each layer of "self", the size of its sliding window, or 0 if it has none."""


def save(
    path: str | os.PathLike[str],
    attentions: Attentions | Mapping[Kind, Attentions],
    tokens: Iterable[str] | None = None,
    *,
    query_tokens: Iterable[str] | None = None,
    key_tokens: Iterable[str] | None = None,
    decoder_tokens: Iterable[str] | None = None,
    batch_item: int | None = None,
    beam_indices: Array | None = None,
    causal: bool = False,
    about: str = "",
) -> None:
    """Writes a .safetensors file that the site opens. It takes maps and tokens as `show` does.

    For a whole encoder-decoder run, pass a dict of "self", "decoder" and "cross", with `tokens` for the input and
    `decoder_tokens` for the output. `causal` then applies to "decoder". The site shows `about` beside the maps.
    """
    stacks: dict[Kind, Layers]
    if isinstance(attentions, Mapping):
        if not attentions or not set(attentions) <= set(KINDS):
            raise ValueError(f"Pass outputs.attentions, or a dict with keys among {KINDS}, not {list(attentions)}.")
        if query_tokens is not None or key_tokens is not None:
            raise ValueError("A dict of kinds takes tokens and decoder_tokens, not query_tokens or key_tokens.")
        stacks = _find_kinds(attentions, batch_item, beam_indices)
        labels = _label_kinds(stacks, {"tokens": tokens, "decoder_tokens": decoder_tokens})
    else:
        if decoder_tokens is not None:
            raise ValueError("decoder_tokens goes with a dict of kinds. For one kind, use query_tokens and key_tokens.")
        layers = find_layers(attentions, batch_item, beam_indices)
        queries, keys = axis_labels(layers, tokens, query_tokens, key_tokens)
        is_generated_cross = layers.generation is not None and layers.generation.is_cross
        is_cross = queries != keys or layers.queries != layers.keys or is_generated_cross
        stacks = {"cross" if is_cross else "self": layers}
        labels = {"tokens": keys, "decoder_tokens": queries if is_cross else None}
    labels = {name: given or _label_by_frames(name, stacks) for name, given in labels.items()}

    for layers in stacks.values():
        check_axes(layers)
    check_size(sum(layers.size for layers in stacks.values()), MAX_FILE_BYTES // 4, "Save fewer layers in each file.")

    maps = {kind: layers.to_float32() for kind, layers in stacks.items()}
    # This is the kind to which `causal` applies.
    main_kind: Kind = "decoder" if "decoder" in maps else next(iter(maps))
    if causal:
        check_causal(maps[main_kind])
    causal_kinds = [
        kind for kind in maps if (causal and kind == main_kind) or is_causal_generation(stacks[kind], maps[kind])
    ]
    tensors = {
        f"{kind}.{index}": maps[kind][index, : layer.heads]
        for kind in maps
        for index, layer in enumerate(stacks[kind].layers)
        if layer is not None
    }
    _write(Path(path), tensors, {**labels, "causal": causal_kinds}, about or stacks[main_kind].about)


def _find_kinds(
    maps: Mapping[Kind, Attentions], batch_item: int | None, beam_indices: Array | None
) -> dict[Kind, Layers]:
    """Finds each kind's layers, all for the same batch item.

    `batch_item` chooses an output sequence. generate() may give several sequences for each input, while the encoder
    ran once for each input, so the batch of "self" may be smaller than the others.
    """
    generated = [kind for kind, given in maps.items() if isinstance(given, list | tuple) and is_steps(given)]
    # The first kind sets the number of sequences, so generate()'s steps come first and the encoder's maps last.
    first_kind, *other_kinds = sorted(maps, key=lambda kind: (kind not in generated, kind == "self"))
    first = find_layers(maps[first_kind], batch_item, beam_indices, is_cross=first_kind == "cross")
    stacks = {first_kind: first}
    for kind in other_kinds:
        find = partial(find_layers, maps[kind], is_cross=kind == "cross")
        is_generated = kind in generated
        # Plain arrays are first read at item 0, to learn the size of their batch. Whether batch_item is given at all
        # decides which of their axes is the batch.
        trial_item = None if batch_item is None else 0
        layers = find(batch_item, beam_indices) if is_generated else find(trial_item)
        if first.batch is None or layers.batch is None:
            stacks[kind] = layers if is_generated else find(batch_item)
            continue
        is_encoder = kind == "self" and not is_generated
        can_be_paired = first.batch % layers.batch == 0 if is_encoder else first.batch == layers.batch
        # The first item of plain arrays is the same input, however each kind was sliced.
        if not can_be_paired and (generated or batch_item):
            raise ValueError(
                f'"{first_kind}" has {first.batch} sequences, which cannot be paired with the {layers.batch} of '
                f'"{kind}". Pass the whole batch of each kind, from the same call of the model.'
            )
        item = first.item * layers.batch // first.batch
        stacks[kind] = layers if item == layers.item else find(item)
    return {kind: stacks[kind] for kind in KINDS if kind in stacks}


def _label_by_frames(name: str, stacks: Mapping[Kind, Layers]) -> list[str] | None:
    """One of the file's lists of tokens, from the DataFrames' labels on all the axes that share it."""
    found: list[list[str]] = []
    counts = []
    for kind, layers in stacks.items():
        if TOKEN_LISTS[kind]["query"] == name:
            found += layers.query_labels
            counts.append(layers.queries)
        if TOKEN_LISTS[kind]["key"] == name:
            found += layers.key_labels
            counts.append(layers.keys)
    return frame_labels(found, counts, 'Pass tokens, or save {"cross": frame} if the rows and columns differ.')


def _label_kinds(
    stacks: Mapping[Kind, Layers], given: Mapping[str, Iterable[str] | None]
) -> dict[str, list[str] | None]:
    """The file's two lists of tokens. Each must fit every axis that it labels."""
    labels = {name: as_labels(name, tokens) for name, tokens in given.items()}
    for kind, layers in stacks.items():
        for axis, name in TOKEN_LISTS[kind].items():
            labels[name] = fit_labels(name, labels[name], axis, layers, f'It labels "{kind}".')
    # A list that was cut to fit one axis must still fit the others.
    for kind, layers in stacks.items():
        for axis, name in TOKEN_LISTS[kind].items():
            fit_labels(name, labels[name], axis, replace(layers, generation=None), f'It labels "{kind}".')
    return labels


def _write(path: Path, tensors: dict[str, NDArray[np.float32]], lists: Mapping[str, object], about: str) -> None:
    metadata = {name: json.dumps(value, ensure_ascii=False) for name, value in lists.items() if value is not None}
    content = safetensors.numpy.save(tensors, {**metadata, "attention_atlas": FORMAT_VERSION, "about": about})
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"With its tokens, the file passes the limit of {MAX_FILE_BYTES:,} bytes. Save fewer layers.")
    path.write_bytes(content)


def load(path: str | os.PathLike[str]) -> Run:
    """Reads the whole of a run that the site, or `save`, wrote."""
    # Python's own errors name a missing or unreadable file better than the library's do.
    Path(path).open("rb").close()
    try:
        with safetensors.safe_open(os.fspath(path), framework="numpy") as file:
            return _read(file)
    except (safetensors.SafetensorError, ValueError) as error:
        raise ValueError(f"{os.fspath(path)} cannot be read as a saved run: {error}") from error


def _read(file: Any) -> Run:
    metadata = file.metadata() or {}
    version = metadata.get("attention_atlas")
    if version is None:
        raise ValueError("it is safetensors, but Attention Atlas did not write it.")
    if version != FORMAT_VERSION:
        raise ValueError(f"its format is version {version}. Upgrade this package, which reads {FORMAT_VERSION}.")

    stored = sorted(file.keys())
    names = {kind: [name for name in stored if name.startswith(f"{kind}.")] for kind in KINDS}
    maps = {kind: _read_stack(file, kind, names[kind]) for kind in KINDS if names[kind]}
    if not maps:
        raise ValueError("it holds no maps.")

    def parsed(name: str) -> Any:
        return json.loads(metadata.get(name, "null"))

    return Run(
        maps=maps,
        tokens=parsed("tokens"),
        decoder_tokens=parsed("decoder_tokens"),
        ids=parsed("ids"),
        decoder_ids=parsed("decoder_ids"),
        causal=parsed("causal") or [],
        grid=parsed("grid"),
        about=metadata.get("about", ""),
        sliding_windows=parsed("sliding_windows"),
    )


def _read_stack(file: Any, kind: Kind, names: list[str]) -> NDArray[np.float32]:
    """Stacks one kind's layers, each at the index in its name. The layers and heads that the file lacks are MASKED."""
    if misnamed := [name for name in names if not re.fullmatch(rf"{kind}\.(0|[1-9][0-9]*)", name)]:
        raise ValueError(f"{misnamed[0]} does not end in a layer's number.")
    layers = {int(name.removeprefix(f"{kind}.")): file.get_tensor(name) for name in names}
    first = layers[min(layers)]
    if any(layer.ndim != 3 or layer.shape[1:] != first.shape[1:] for layer in layers.values()):
        raise ValueError(f'the layers of "{kind}" are not all [heads, queries, keys] with the same queries and keys.')
    shape = [max(layers) + 1, max(len(layer) for layer in layers.values()), *first.shape[1:]]
    # A small file could otherwise ask for any amount of memory, by the number of one layer.
    if math.prod(shape) > max(MAX_FILE_BYTES // 4, sum(layer.size for layer in layers.values())):
        raise ValueError(f'with its missing layers and heads, "{kind}" would be {shape}, which is too large.')
    stack = np.full(shape, MASKED, np.float32)
    for index, layer in layers.items():
        stack[index, : len(layer)] = layer
    return stack
