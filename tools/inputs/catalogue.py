"""Names each sample file, and records what reading it should give."""

import itertools
import json
import re
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

Array = NDArray[Any]
Tokens = Sequence[str]
Edge = tuple[Hashable, Hashable]
Colour = tuple[int, ...]

MAP_TOLERANCE = 1e-6


def choose_checked_cells(values: Array, layers: Sequence[int]) -> list[list[float]]:
    """Chooses the cells that the tests check, each as [layer, head, query, key, value].

    In each given layer, it is the off-diagonal cell that a transposed reading would get most wrong.
    """
    _, heads, queries, keys = values.shape
    probes: list[list[float]] = []
    taken: set[tuple[int, int]] = set()
    for index, layer in enumerate(layers):
        head = (heads - 1 - index) % heads
        matrix = values[layer, head].astype(np.float64)
        transposed = matrix.T if queries == keys else matrix.reshape(keys, queries).T
        margin = np.abs(matrix - transposed)
        cells = [(q, k) for q, k in np.ndindex(queries, keys) if q != k and (q, k) not in taken]
        # Alternate between a cell above its mirror image and one below, to reach both triangles
        # of a causal map.
        above = [cell for cell in cells if (matrix[cell] > transposed[cell]) == (index % 2 == 0)]
        query, key = max(above, key=margin.__getitem__)
        taken |= {(query, key), (key, query)}
        probes.append([layer, head, query, key, round(float(matrix[query, key]), 9)])
    return probes


class Catalogue:
    """Names the files under one folder and collects what each should yield.

    Each method records an entry and returns the path that the caller then writes.
    """

    def __init__(self, root: Path, seed: int) -> None:
        self.root = root
        self.rng = np.random.default_rng(seed)
        self.entries: list[dict[str, Any]] = []
        torch.manual_seed(seed)

    def attention(self, *shape: int, causal: bool = False) -> Array:
        """Random float32 weights whose last axis sums to 1."""
        weights = np.exp(self.rng.normal(scale=1.2, size=shape))
        if causal:
            weights = np.tril(weights)
        normalised: Array = weights / weights.sum(axis=-1, keepdims=True)
        return normalised.astype(np.float32)

    def map(
        self,
        name: str,
        values: Array,
        tokens: Tokens | None = None,
        *,
        key_tokens: Tokens | None = None,
        batch: int | None = None,
        warning: str | None = None,
        checked_layers: Sequence[int] | None = None,
    ) -> Path:
        """Records a file of maps. The tests check one cell in each of `checked_layers`."""
        values = values.reshape((1,) * (4 - values.ndim) + values.shape)
        last = len(values) - 1
        return self._add(
            f"maps/{name}",
            type="map",
            shape=list(values.shape),
            **({} if batch is None else {"batch": batch}),
            queryTokens=tokens,
            keyTokens=key_tokens or tokens,
            probes=choose_checked_cells(values, checked_layers or [0, last, last, last // 2]),
            tolerance=MAP_TOLERANCE,
            warning=warning,
        )

    def graph(self, name: str, edges: Iterable[Edge], *, directed: bool | None, isolated: int = 0) -> Path:
        """Records a graph. `directed` is None if the file does not say, and `isolated` counts nodes with no edge."""
        pairs = list(dict.fromkeys((str(source), str(target)) for source, target in edges))
        unordered = len({frozenset(pair) for pair in pairs})
        ambiguous = directed is None and unordered != len(pairs)
        return self._add(
            f"graphs/{name}",
            type="graph",
            nodes=len(set(itertools.chain(*pairs))) + isolated,
            edges=unordered if directed is False else len(pairs),
            **({"edgesIfUndirected": unordered} if ambiguous else {}),
            directed=directed,
            hasEdge=[pairs[0], pairs[len(pairs) // 3], pairs[2 * len(pairs) // 3], pairs[-1]],
        )

    def image(self, name: str, size: tuple[int, int], shown: Sequence[Colour], tolerance: int) -> Path:
        """Records an image, with the colour that is shown in the centre of each quadrant."""
        width, height = size
        centres = [(width * x // 4, height * y // 4) for y in (1, 3) for x in (1, 3)]
        return self._add(
            f"images/{name}",
            type="image",
            width=width,
            height=height,
            probes=[[*centre, *colour] for centre, colour in zip(centres, shown, strict=True)],
            tolerance=tolerance,
        )

    def refused(self, name: str, cause: str, mentions: str) -> Path:
        """Records a file that must be refused, with a message that matches the pattern `mentions`."""
        file = f"refused/{name}"
        assert re.search(mentions, cause, re.IGNORECASE), file
        # The file's name alone must not be enough to match.
        assert not re.search(mentions, f"Could not read {file}", re.IGNORECASE), file
        return self._add(file, type="refused", cause=cause, mentions=mentions)

    def save(self) -> None:
        lines = ",\n".join(f"  {json.dumps(entry, ensure_ascii=False)}" for entry in self.entries)
        (self.root / "expected.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")

    def _add(self, file: str, **fields: object) -> Path:
        self.entries.append({"file": file, **fields})
        path = self.root / file
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def write_json(path: Path, value: object, **options: Any) -> None:
    path.write_text(json.dumps(value, **options), encoding="utf-8")
