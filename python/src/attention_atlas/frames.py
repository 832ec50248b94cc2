"""Takes the numbers and labels from pandas' DataFrames and Series. pandas is never imported."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Frames:
    arrays: list[NDArray[np.float64] | None]
    """Each is [queries, keys]."""
    rows: list[str] | None
    columns: list[str] | None


def is_frame(value: object) -> bool:
    # Whoever holds a DataFrame has imported pandas.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def read_frames(layers: Sequence[Any]) -> Frames:
    """Each layer is None, a DataFrame with a row for each query, or a Series that is one query's row."""
    frames = [layer if layer is None or layer.ndim == 2 else layer.to_frame().T for layer in layers]
    first, *others = [frame for frame in frames if frame is not None]
    if not all(frame.index.equals(first.index) and frame.columns.equals(first.columns) for frame in others):
        raise ValueError("The layers' DataFrames must have the same index and columns, in the same order.")
    arrays = [None if frame is None else _numbers(frame) for frame in frames]
    return Frames(arrays, _labels(first.index), _labels(first.columns))


def _numbers(frame: Any) -> NDArray[np.float64]:
    for name, dtype in frame.infer_objects().dtypes.items():
        if dtype.kind not in "biuf":
            raise TypeError(
                f"Attention weights must be real numbers, but the column {name!r} holds {dtype}. If it names the "
                f"rows, pass frame.set_index({name!r}). If each row holds one weight, use frame.pivot()."
            )
    return np.asarray(frame.to_numpy(dtype=np.float64, na_value=np.nan))


def _labels(axis: Any) -> list[str] | None:
    """None for pandas' own numbering from 0. The levels of a MultiIndex are joined by spaces."""
    if list(axis) == list(range(len(axis))):
        return None
    return [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in axis]
