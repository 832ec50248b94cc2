"""Takes the numbers and labels from pandas' DataFrames and Series. pandas is never imported."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Frames:
    """The numbers and labels of some DataFrames."""

    arrays: list[NDArray[np.float64] | None]
    """Each layer's [queries, keys]."""
    rows: list[list[str]]
    """The row labels of each frame that has any."""
    columns: list[list[str]]
    """The column labels of each frame that has any."""


def is_frame(value: object) -> bool:
    # Whoever holds a DataFrame has imported pandas.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def read_frames(items: Sequence[Any]) -> Frames:
    """Reads each item as a layer: None, a DataFrame, or a Series as a map of one row.

    If all the items are Series, they are instead the rows of one map.
    """
    frames = [item if item is None or item.ndim == 2 else item.to_frame().T for item in items]
    arrays = [None if frame is None else _numbers(frame) for frame in frames]
    given = [frame for frame in frames if frame is not None]
    columns = _axis_labels([frame.columns for frame in given])
    if any(item is None or item.ndim == 2 for item in items):
        return Frames(arrays, _axis_labels([frame.index for frame in given]), columns)
    if len({len(item) for item in items}) > 1:
        raise ValueError("The Series are the rows of one map, so they must all have the same length.")
    names = [item.name for item in items]
    rows = [] if any(name is None for name in names) else _axis_labels([names])
    return Frames([np.concatenate([array for array in arrays if array is not None])], rows, columns)


def _numbers(frame: Any) -> NDArray[np.float64]:
    # NumPy finds the numbers in some columns whose own dtype is not numeric, such as categorical ones.
    if (values := np.asarray(frame)).dtype.kind in "biuf":
        return np.asarray(values, np.float64)
    for name, dtype in frame.infer_objects().dtypes.items():
        if dtype.kind not in "biuf":
            raise TypeError(
                f"Attention weights must be real numbers, but the column {name!r} holds {dtype}. If it names the "
                f"rows, pass frame.set_index({name!r}). If each row holds one weight, use frame.pivot()."
            )
    return np.asarray(frame.to_numpy(dtype=np.float64, na_value=np.nan))


def _axis_labels(axes: Sequence[Any]) -> list[list[str]]:
    """Gives each axis's labels as strings. It leaves out the axes that have only pandas' own numbering from 0."""
    return [[_label_text(label) for label in axis] for axis in axes if not _is_default_index(axis)]


def _is_default_index(axis: Any) -> bool:
    return all(isinstance(label, Real) and label == position for position, label in enumerate(axis))


def _label_text(label: object) -> str:
    """The levels of a MultiIndex are joined by spaces."""
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
