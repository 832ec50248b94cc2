"""Saved runs: safetensors, laid out as in src/formats/safetensors.rs."""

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
# As in src/reading.rs.
MAX_FILE_BYTES = 700_000_000
# The lists that label each kind's queries and keys.
SIDES = {"self": ("tokens", "tokens"), "decoder": ("decoder_tokens",) * 2, "cross": ("decoder_tokens", "tokens")}
AXES: tuple[Axis, Axis] = ("query", "key")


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
    """How an image's patches lie."""
    about: str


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
    `decoder_tokens` for the output. `causal` is then said of "decoder". The site shows `about` beside the maps.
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
        is_cross = (
            queries != keys or layers.queries != layers.keys or bool(layers.generation and layers.generation.is_cross)
        )
        stacks = {"cross" if is_cross else "self": layers}
        labels = {"tokens": keys, "decoder_tokens": queries if is_cross else None}
    labels = {name: given or _label_by_frames(name, stacks) for name, given in labels.items()}

    for layers in stacks.values():
        check_axes(layers)
    check_size(sum(layers.size for layers in stacks.values()), MAX_FILE_BYTES // 4, "Save fewer layers in each file.")

    maps = {kind: layers.to_float32() for kind, layers in stacks.items()}
    claimed: Kind = "decoder" if "decoder" in maps else next(iter(maps))
    if causal:
        check_causal(maps[claimed])
    masked = [kind for kind in maps if (causal and kind == claimed) or is_causal_generation(stacks[kind], maps[kind])]
    tensors = {
        f"{kind}.{index}": maps[kind][index, : layer.heads]
        for kind in maps
        for index, layer in enumerate(stacks[kind].layers)
        if layer is not None
    }
    _write(Path(path), tensors, {**labels, "causal": masked}, about or stacks[claimed].about)


def _find_kinds(
    maps: Mapping[Kind, Attentions], batch_item: int | None, beam_indices: Array | None
) -> dict[Kind, Layers]:
    """`batch_item` chooses an output sequence. The encoder ran once for each input, however many it gave."""
    stepped = [kind for kind, it in maps.items() if isinstance(it, list | tuple) and is_steps(it)]
    # The first of these sets the number of sequences.
    kinds = sorted(maps, key=lambda kind: (kind not in stepped, kind == "self"))
    lead = find_layers(maps[kinds[0]], batch_item, beam_indices, is_cross=kinds[0] == "cross")
    stacks = {kinds[0]: lead}
    for kind in kinds[1:]:
        find = partial(find_layers, maps[kind], is_cross=kind == "cross")
        # Whether batch_item is given decides which axis of a plain array is the batch.
        layers = find(batch_item, beam_indices) if kind in stepped else find(None if batch_item is None else 0)
        sequences, count = lead.batch, layers.batch
        if sequences is None or count is None:
            stacks[kind] = layers if kind in stepped else find(batch_item)
            continue
        fits = sequences % count == 0 if kind == "self" and kind not in stepped else count == sequences
        # The first item of plain arrays is the same input, however each kind was sliced.
        if not fits and (stepped or batch_item):
            raise ValueError(
                f'"{kinds[0]}" has {sequences} sequences, which cannot be paired with the {count} of "{kind}". '
                "Pass the whole batch of each kind, from the same call of the model."
            )
        item = lead.item * count // sequences
        stacks[kind] = layers if item == layers.item else find(item)
    return {kind: stacks[kind] for kind in KINDS if kind in stacks}


def _label_by_frames(name: str, stacks: Mapping[Kind, Layers]) -> list[str] | None:
    """One of the file's lists of tokens, from the DataFrames' labels on all the axes that share it."""
    found: list[list[str]] = []
    counts = []
    for kind, layers in stacks.items():
        axes = zip(SIDES[kind], (layers.query_labels, layers.key_labels), (layers.queries, layers.keys), strict=True)
        for side, labels, count in axes:
            if side == name:
                found += labels
                counts.append(count)
    return frame_labels(found, counts, 'Pass tokens, or save {"cross": frame} if the rows and columns differ.')


def _label_kinds(
    stacks: Mapping[Kind, Layers], given: Mapping[str, Iterable[str] | None]
) -> dict[str, list[str] | None]:
    """The file's two lists of tokens. Each must fit every axis that it labels."""
    labels = {name: as_labels(name, tokens) for name, tokens in given.items()}
    for kind, layers in stacks.items():
        for name, axis in zip(SIDES[kind], AXES, strict=True):
            labels[name] = fit_labels(name, labels[name], axis, layers, f'It labels "{kind}".')
    # A list that was cut to fit one axis must still fit the others.
    for kind, layers in stacks.items():
        for name, axis in zip(SIDES[kind], AXES, strict=True):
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
    )


def _read_stack(file: Any, kind: Kind, names: list[str]) -> NDArray[np.float32]:
    """Layers keep the numbers in their names. The layers and heads that the file lacks are MASKED."""
    if odd := [name for name in names if not re.fullmatch(rf"{kind}\.(0|[1-9][0-9]*)", name)]:
        raise ValueError(f"{odd[0]} does not end in a layer's number.")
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
