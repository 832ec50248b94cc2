"""A model's maps as layers, and how they are copied out as float32. PyTorch is never imported."""

import inspect
import math
import operator
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

NO_ATTENTIONS = (
    "The model gave no attention weights. Call it with output_attentions=True, and load it with "
    'attn_implementation="eager": the faster implementations never form the weights.'
)
# The viewer draws such a cell as masked, and a head that holds nothing else as absent.
MASKED = -np.inf


class Array(Protocol):
    """A PyTorch tensor, or anything that NumPy can convert."""

    @property
    def shape(self) -> Sequence[int]: ...

    def __getitem__(self, index: Any, /) -> Any: ...


# transformers declares its attentions optional, so None passes the type check and is explained when it comes.
Attentions = Array | Sequence[Any] | None


@dataclass(frozen=True)
class Layer:
    """One layer's maps, which are not copied from the caller's memory until `read` is called."""

    heads: int
    read: Callable[[], NDArray[Any]]
    """Gives [heads, queries, keys], or [queries, keys] for one head."""


@dataclass(frozen=True)
class Generation:
    """Where the queries and keys of generate()'s maps lie in its output sequence.

    The model never read the sequence's last token, so that token has no row.
    """

    is_cross: bool
    first_query: int
    """The first query's position, which is past 0 if generate() began with a filled cache."""
    max_unread_tokens: int
    """How many tokens may follow the last query: one, and the padding of a beam that ended early."""


@dataclass(frozen=True)
class Layers:
    """One batch item's maps, still in the caller's memory, so that they can be refused before they are copied."""

    layers: list[Layer | None]
    queries: int
    keys: int
    about: str = ""
    """Tells the reader which batch item or window was chosen from the caller's arrays."""
    item: int = 0
    """The index of that item."""
    batch: int | None = 1
    """How many items there were to choose from, or None if they were Swin's attention windows."""
    query_labels: Sequence[list[str]] = ()
    """The labels of each DataFrame or Series that has any. They may disagree, as may `key_labels`."""
    key_labels: Sequence[list[str]] = ()
    generation: Generation | None = None
    """Set if the maps were joined from generate()'s steps."""

    @property
    def shape(self) -> tuple[int, int, int, int]:
        """[layers, heads, queries, keys], with as many heads as the widest layer has."""
        return len(self.layers), max(layer.heads for layer in self.layers if layer), self.queries, self.keys

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def to_float32(self) -> NDArray[np.float32]:
        """Copies the maps into one array. Missing heads and layers are MASKED, so that the others keep their index."""
        values = np.full(self.shape, MASKED, "<f4")
        for index, layer in enumerate(self.layers):
            if layer is None:
                continue
            # What overflows becomes infinite, and is reported with its place below.
            with np.errstate(over="ignore"):
                values[index, : layer.heads] = layer.read()
            is_valid = values[index] < np.inf
            if not is_valid.all():
                head, query, key = np.unravel_index(is_valid.argmin(), is_valid.shape)
                raise ValueError(
                    f"Layer {index}, head {head}, query {query}, key {key} is {values[index, head, query, key]} "
                    "as float32. Weights must be finite, or -inf where they are masked. "
                    "A softmax over a row that is all masked gives nan."
                )
        if values.max() == MASKED:
            raise ValueError("Every value is -inf, which marks a masked cell, so there is nothing to draw.")
        return values


def checked_index(name: str, index: int, count: int) -> int:
    """Checks the argument `name`, and gives it as an index from 0. A negative index counts from the end."""
    if not hasattr(index, "__index__"):
        raise TypeError(f"{name} must be a whole number, not {index!r}.")
    if not -count <= index < count:
        raise ValueError(f"{name} is {index}, but must be from 0 to {count - 1}.")
    return operator.index(index) % count


def describe_item(item: int, batch: int) -> str:
    return f"Batch item {item} of {batch}, counting from 0" if batch > 1 else ""


def warn(message: str) -> None:
    """Warns at the caller's own line, however deep in this package the cause was found."""
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        level += 1
    warnings.warn(message, stacklevel=level)


def to_numpy(array: Any) -> NDArray[Any]:
    """Converts an array, or a PyTorch tensor on any device, and refuses one that does not hold real numbers."""
    if hasattr(array, "detach"):
        tensor = array.detach().cpu()
        # NumPy has no bfloat16.
        array = (tensor.float() if tensor.is_floating_point() else tensor).numpy()
    converted = np.asarray(array)
    if not np.can_cast(converted.dtype, np.float64, "same_kind"):
        raise TypeError(f"Attention weights must be real numbers, not {converted.dtype}.")
    return converted
