"""Record what each swapped attention rule does in one tiny checkpoint of each family, with PyTorch.

Usage: python tools/reference/make_swaps.py tests/reference

tests/reference/README.md describes the files that it writes to `swaps/`.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from make_hooks import FAMILIES, Modules, Pass, inputs, stored, write_families
from make_internals import swapped
from make_models import Json, encode, load
from torch import Tensor, nn

CASES: list[list[Json]] = [
    [],
    [{"rule": {"type": "top-k", "k": 3}}],
    [{"rule": {"type": "window", "size": 2}}],
    [{"rule": {"type": "window", "size": 1, "sinks": 2}}],
    [{"rule": {"type": "uniform"}}],
    [{"rule": {"type": "linear"}}],
    [{"layer": 1, "head": 1, "rule": {"type": "top-k", "k": 1}}],
    # Each of these overrules part of the one before.
    [
        {"rule": {"type": "window", "size": 4}},
        {"layer": 1, "rule": {"type": "top-k", "k": 2}},
        {"head": 1, "rule": {"type": "linear"}},
    ],
]


class SwappedPass(Pass):
    """A pass in which the main stack's patterns come from the swaps' rules."""

    def __init__(self, model: Any, family: dict[str, Modules], arguments: Json, swaps: list[Json]) -> None:
        self.swaps = swaps
        super().__init__(model, family, arguments, [])

    def at(self, kind: str, site: str, layer: int, value: Tensor) -> Tensor:
        if (kind, site) == ("self", "pattern"):
            q, k, scores = (self.values[f"self.{name}.{layer}"] for name in ("q", "k", "scores"))
            k = k.repeat_interleave(len(q) // len(k), 0)
            for swap in self.swaps:
                if swap.get("layer", layer) == layer:
                    head = swap.get("head", slice(None))
                    value[head] = swapped(swap["rule"], q, k, scores)[head]
        return super().at(kind, site, layer, value)


def record(name: str, base: Path) -> tuple[Json, dict[str, Tensor]]:
    checkpoint = load(f"tiny/{name}", base)
    given, _ = inputs(checkpoint)
    arguments, _ = encode(checkpoint, given, base)

    tensors = {}
    for number, swaps in enumerate(CASES):
        run = SwappedPass(checkpoint.model, FAMILIES[name], arguments, swaps)
        last_site = next(site for site in reversed(run.values) if ".resid_post." in site)
        tensors[f"case.{number}.pattern"] = stored(run.values["self.pattern.1"])
        tensors[f"case.{number}.last"] = stored(run.values[last_site])
        if type(checkpoint.model).__name__.endswith(("ForCausalLM", "LMHeadModel")):
            next_ids = arguments["input_ids"][0, 1:]
            losses = nn.functional.cross_entropy(run.output.logits[0, :-1], next_ids, reduction="none")
            tensors[f"case.{number}.losses"] = losses
    return {"input": given, "lastSite": last_site, "cases": CASES}, tensors


if __name__ == "__main__":
    write_families("swaps", record)
