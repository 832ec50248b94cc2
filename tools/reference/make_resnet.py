"""Record ResNets' logits: from transformers, and with each convolution replaced by dense attention.

Usage: python tools/reference/make_resnet.py tests/reference [--only SUBSTRING]

tests/reference/README.md describes resnet/cases.json and the file written for each case.
"""

from __future__ import annotations

import argparse
import copy
import itertools
import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from make_models import PACKAGES, encode_image, load
from safetensors.torch import save_file
from torch import Tensor, nn

# The attention matrix is too large to hold, so it is made this many rows at a time.
ROWS_AT_ONCE = 16
STORED_CHANNELS = 4


class DenseAttention(nn.Module):
    """Cordonnier et al.'s layer: each tap has a head, which takes one softmax over all the padded image's pixels."""

    def __init__(self, convolution: Any, alpha: float) -> None:
        super().__init__()
        self.convolution = convolution
        self.alpha = alpha

    def forward(self, x: Tensor) -> Tensor:
        size = self.convolution.kernel_size[0]
        stride = self.convolution.stride[0]
        padding = self.convolution.padding[0]
        padded = nn.functional.pad(x[0], [padding] * 4)
        _, height, width = padded.shape
        values = padded.flatten(1).T  # [keys, in_channels]
        key_rows = torch.arange(height, dtype=x.dtype)
        key_columns = torch.arange(width, dtype=x.dtype)

        def attend(centres: Tensor) -> Tensor:
            down = -self.alpha * (key_rows - centres[:, :1]) ** 2
            across = -self.alpha * (key_columns - centres[:, 1:]) ** 2
            scores = (down[:, :, None] + across[:, None, :]).flatten(1)  # [centres, keys]
            return scores.softmax(-1) @ values

        # A head's weights depend only on the pixel at which its scores peak, so each such row is computed once.
        centres = torch.cartesian_prod(key_rows, key_columns)
        attended = torch.cat([attend(part) for part in centres.split(ROWS_AT_ONCE)]).unflatten(0, (height, width))
        output = torch.zeros((), dtype=x.dtype)
        for row, column in itertools.product(range(size), repeat=2):
            head = attended[row : height - size + row + 1 : stride, column : width - size + column + 1 : stride]
            output = output + head @ self.convolution.weight[:, :, row, column].T
        return output.permute(2, 0, 1)[None]


def spatial_layers(model: Any) -> list[Any]:
    """The modules whose convolution is wider than 1 x 1."""
    layers = [module for module in model.modules() if hasattr(module, "convolution")]
    return [layer for layer in layers if layer.convolution.kernel_size != (1, 1)]


def with_attention(model: Any, alpha: float) -> Any:
    model = copy.deepcopy(model)
    for layer in spatial_layers(model):
        layer.convolution = DenseAttention(layer.convolution, alpha)
    return model


def record(case: dict[str, Any], reference: Path) -> None:
    checkpoint = load(case["model"], reference)
    arguments, _ = encode_image(checkpoint, reference / case["image"])
    pixel_values = arguments["pixel_values"]
    output = checkpoint.model(pixel_values, output_hidden_states=True)
    tensors = {
        "logits": output.logits[0],
        "heads": torch.tensor([layer.convolution.weight[0, 0].numel() for layer in spatial_layers(checkpoint.model)]),
    }
    if case["model"].startswith("tiny/"):
        for stage, features in enumerate(output.hidden_states[1:]):
            tensors[f"stage.{stage}"] = features[0, :STORED_CHANNELS].contiguous()
    for alpha in case["alphas"]:
        tensors[f"logits.{alpha}"] = with_attention(checkpoint.model64, alpha)(pixel_values.double()).logits[0].float()
    versions = {"checkpoint": checkpoint.revision, **{name: version(name) for name in PACKAGES}}
    save_file(tensors, reference / "resnet" / f"{case['name']}.safetensors", {"versions": json.dumps(versions)})


def main() -> None:
    parser = argparse.ArgumentParser(description="Record ResNets' logits, by convolution and by dense attention.")
    parser.add_argument("reference", type=Path, help="the folder that holds resnet/cases.json and tiny/")
    parser.add_argument("--only", default="", help="run only the models whose id contains this")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    for case in json.loads((options.reference / "resnet" / "cases.json").read_text(encoding="utf-8")):
        if options.only in case["model"]:
            record(case, options.reference)


if __name__ == "__main__":
    main()
