"""Record what PyTorch computes in GPT-2 for the text that the model page opens on.

Usage: python tools/reference/make_model_page.py tests/reference

It writes `hooks/model-page.safetensors`, which tests/reference/README.md describes.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import torch
from make_hooks import FAMILIES, STORED_COLUMNS, Pass, stored
from make_models import encode_text, load
from safetensors.torch import save_file

MODEL = "openai-community/gpt2"
TEXT = "The tired dog rested on its"
STORED_PREDICTIONS = 10
# Of the text with each of those tokens after it, only the new token is stored, in this layer.
CONTINUED_LAYER = 4
CONTINUED_SITES = ("pattern", "v", "resid_post")


def main() -> None:
    parser = argparse.ArgumentParser(description="Record GPT-2 on the model page's text.")
    parser.add_argument("reference", type=Path, help="the folder that holds hooks/")
    base = parser.parse_args().reference
    torch.set_grad_enabled(False)
    torch.set_num_threads(1)
    checkpoint = load(MODEL, base)
    arguments, _ = encode_text(checkpoint, {"text": TEXT})
    plain = Pass(checkpoint.model, FAMILIES["gpt2"], arguments, [])
    tensors = {name: stored(value) for name, value in plain.values.items()}
    logits = plain.output.logits[0, -1]
    top = logits.topk(STORED_PREDICTIONS)
    tensors["top.ids"] = top.indices
    tensors["top.logits"] = top.values
    tensors["top.probabilities"] = logits.softmax(-1)[top.indices]
    for token in top.indices:
        ids = torch.cat([arguments["input_ids"], token.view(1, 1)], 1)
        continued = Pass(checkpoint.model, FAMILIES["gpt2"], {"input_ids": ids}, [])
        last = {site: continued.values[f"self.{site}.{CONTINUED_LAYER}"][..., -1, :] for site in CONTINUED_SITES}
        tensors[f"after.{token}.pattern"] = last["pattern"].contiguous()
        tensors[f"after.{token}.v"] = last["v"][0, :STORED_COLUMNS].contiguous()
        tensors[f"after.{token}.resid_post"] = last["resid_post"][:STORED_COLUMNS].contiguous()
        tensors[f"after.{token}.logits"] = continued.output.logits[0, -1].topk(STORED_PREDICTIONS).values
    save_file(tensors, base / "hooks" / "model-page.safetensors")


if __name__ == "__main__":
    main()
