"""Fit a lightweight convolution to each head of GPT-2 and ViT, and test it on another input, with PyTorch.

Usage: python tools/reference/make_fitted.py tests/reference

The inputs are those that the lesson opens on. The kernels are found by L-BFGS, where the engine uses iterative
proportional fitting. tests/reference/README.md describes the file that it writes.
"""

from __future__ import annotations

import argparse
import math
import re
from pathlib import Path
from typing import Any

import torch
from make_hooks import FAMILIES, Modules, Pass
from make_models import Json, encode_image, encode_text, load, to_json
from torch import Tensor, nn

TEXT_REACH = 12
IMAGE_REACH = 6
# The loss is recorded with this many of the best explained heads replaced.
REPLACED_COUNTS = (1, 8, 144)


class ReplacedPass(Pass):
    """A pass in which some heads have given patterns, by layer and head."""

    def __init__(
        self, model: Any, family: dict[str, Modules], arguments: Json, patterns: dict[tuple[int, int], Tensor]
    ) -> None:
        self.patterns = patterns
        super().__init__(model, family, arguments, [])

    def at(self, kind: str, site: str, layer: int, value: Tensor) -> Tensor:
        if site == "pattern":
            value = torch.stack([self.patterns.get((layer, head), own) for head, own in enumerate(value)])
        return super().at(kind, site, layer, value)

    def all_patterns(self) -> Tensor:
        """`[layers * heads, queries, keys]`"""
        return torch.cat([value for name, value in self.values.items() if ".pattern." in name])


def offsets(places: Tensor, reach: int) -> Tensor:
    return (places[None, :] - places[:, None]).clamp(-reach, reach) + reach


def text_taps(tokens: int) -> Tensor:
    """The tap of each cell, or -1 where the causal mask hides it."""
    taps = offsets(torch.arange(tokens), TEXT_REACH)
    return taps.masked_fill(taps > TEXT_REACH, -1)


def image_taps(tokens: int) -> Tensor:
    width, side = math.isqrt(tokens - 1), 2 * IMAGE_REACH + 1
    patches = torch.arange(tokens - 1)
    taps = torch.full((tokens, tokens), side * side + 2)
    taps[1:, 1:] = side * offsets(patches // width, IMAGE_REACH) + offsets(patches % width, IMAGE_REACH)
    taps[1:, 0] = side * side
    taps[0, 1:] = side * side + 1
    return taps


def by_tap(weights: Tensor, taps: Tensor) -> Tensor:
    """Each query's total weight at each tap, `[queries, taps]`."""
    totals = torch.zeros(len(taps), int(taps.max()) + 2, dtype=torch.float64)
    return totals.scatter_add(1, taps + 1, weights.double())[:, 1:]


def fit(pattern: Tensor, taps: Tensor) -> Tensor:
    """The score of each tap that minimises the cross-entropy from the head's rows to the convolution's."""
    keys_at_tap = by_tap(torch.ones_like(pattern), taps)
    # A tap that the head never uses would have a score of minus infinity, so each gets a trace of weight.
    wanted = (by_tap(pattern, taps) + 1e-7 * keys_at_tap).sum(0)
    wanted *= len(taps) / wanted.sum()
    scores = (wanted / keys_at_tap.sum(0)).log().requires_grad_()
    optimiser = torch.optim.LBFGS([scores], max_iter=500, tolerance_change=1e-13, line_search_fn="strong_wolfe")

    def cross_entropy() -> Tensor:
        optimiser.zero_grad()
        loss = (scores + keys_at_tap.log()).logsumexp(-1).sum() - wanted @ scores
        loss.backward()
        return loss

    optimiser.step(cross_entropy)
    if not scores.isfinite().all():
        raise ValueError("the fit diverged")
    return scores.detach()


def explained(pattern: Tensor, fitted: Tensor, counts: Tensor) -> float:
    """R squared within rows, over the cells that `counts` marks."""
    mean = (pattern * counts).sum(-1, keepdim=True) / counts.sum(-1, keepdim=True).clamp_min(1)
    return max(0.0, 1 - float((pattern - fitted)[counts].square().sum() / (pattern - mean)[counts].square().sum()))


def record(model: Any, family: dict[str, Modules], fitting: Json, test: Json) -> Json:
    is_text = "input_ids" in test
    taps_of = text_taps if is_text else image_taps
    fitting_patterns = ReplacedPass(model, family, fitting, {}).all_patterns()
    intact = ReplacedPass(model, family, test, {})
    patterns = intact.all_patterns()
    fitting_taps, taps = taps_of(fitting_patterns.shape[-1]), taps_of(patterns.shape[-1])
    kernels = [fit(pattern, fitting_taps) for pattern in fitting_patterns]
    fitted = [kernel[taps].masked_fill(taps < 0, -math.inf).softmax(-1).float() for kernel in kernels]
    has_offset = taps >= 0 if is_text else taps < (2 * IMAGE_REACH + 1) ** 2
    shares = [explained(own, other, has_offset) for own, other in zip(patterns, fitted, strict=True)]
    ranked = sorted(range(len(shares)), key=lambda index: -shares[index])

    def loss(replaced: list[int]) -> float:
        given = {divmod(index, model.config.num_attention_heads): fitted[index] for index in replaced}
        logits = ReplacedPass(model, family, test, given).output.logits
        if is_text:
            return float(nn.functional.cross_entropy(logits[0, :-1], test["input_ids"][0, 1:]))
        return float(nn.functional.cross_entropy(logits, intact.output.logits.argmax(-1)))

    return {
        "explained": shares,
        "intact": loss([]),
        "replaced": [[count, loss(ranked[:count])] for count in REPLACED_COUNTS],
        "alone": [[index, loss([index])] for index in ranked[1:4]],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit convolutions to the heads of GPT-2 and ViT.")
    parser.add_argument("reference", type=Path, help="the project's tests/reference")
    base = parser.parse_args().reference
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    www = base / "../../www"
    messages = dict(re.findall(r"(?m)^(example-\w+) = (.*)$", (www / "locales/en/course.ftl").read_text("utf-8")))

    results = {}
    gpt2 = load("openai-community/gpt2", base)
    texts = [encode_text(gpt2, {"text": messages[name]})[0] for name in ("example-fitting", "example-passage")]
    results["openai-community/gpt2"] = record(gpt2.model, FAMILIES["gpt2"], *texts)
    vit = load("google/vit-base-patch16-224", base)
    photos = [encode_image(vit, www / f"samples/photos/{name}.png")[0] for name in ("coffee", "cat")]
    results["google/vit-base-patch16-224"] = record(vit.model, FAMILIES["vit"], *photos)
    (base / "fitted.json").write_text(to_json(results), encoding="utf-8")


if __name__ == "__main__":
    main()
