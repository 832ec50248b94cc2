"""Record the loss and autograd's gradients for the training page's model, with each of its four mixers.

Usage: python tools/reference/make_training.py tests/reference
"""

from __future__ import annotations

import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 32
WINDOW = 4
MIXERS = ["attention", "convolution", "graph", "recurrent"]
NO_TARGET = -100


class Block(nn.Module):
    """A norm and a mixer on the residual stream. It has no MLP."""

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.norm = nn.LayerNorm(WIDTH)
        self.q_proj = nn.Linear(WIDTH, WIDTH, bias=False)
        self.k_proj = nn.Linear(WIDTH, WIDTH, bias=False)
        self.v_proj = nn.Linear(WIDTH, WIDTH, bias=False)
        self.o_proj = nn.Linear(WIDTH, WIDTH, bias=False)
        self.taps = nn.Parameter(torch.randn(heads, WINDOW))

    def split_heads(self, x: Tensor) -> Tensor:
        return x.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def convolve(self, v: Tensor) -> Tensor:
        """A depthwise convolution whose kernel the channels of a head share. Tap t reads t tokens back."""
        kernel = self.taps.softmax(-1).flip(-1).repeat_interleave(WIDTH // self.heads, 0)
        padded = functional.pad(v.transpose(1, 2), (WINDOW - 1, 0))
        return functional.conv1d(padded, kernel[:, None], groups=WIDTH).transpose(1, 2)

    def attend(self, x: Tensor, mixer: str, all_scores: list[Tensor]) -> Tensor:
        q, k, v = (self.split_heads(projection(x)) for projection in (self.q_proj, self.k_proj, self.v_proj))
        positions = torch.arange(x.shape[1])
        offsets = positions[:, None] - positions
        hidden = (offsets < 0) | (offsets >= WINDOW) if mixer == "graph" else offsets < 0
        if mixer == "recurrent":
            scores = (functional.elu(q) + 1) @ (functional.elu(k) + 1).mT
            visible = scores.masked_fill(hidden, 0)
            pattern = visible / (visible.sum(-1, keepdim=True) + 1e-6)
        else:
            scores = q @ k.mT / q.shape[-1] ** 0.5
            pattern = scores.masked_fill(hidden, -torch.inf).softmax(-1)
        all_scores.append(scores)
        z: Tensor = pattern @ v
        return z.transpose(1, 2).flatten(2)

    def forward(self, residual: Tensor, mixer: str, all_scores: list[Tensor]) -> Tensor:
        x = self.norm(residual)
        z = self.convolve(self.v_proj(x)) if mixer == "convolution" else self.attend(x, mixer, all_scores)
        output: Tensor = residual + self.o_proj(z)
        return output


class Model(nn.Module):
    def __init__(self, symbols: int, length: int, layers: int, heads: int) -> None:
        super().__init__()
        self.embed = nn.Parameter(0.3 * torch.randn(symbols, WIDTH))
        self.pos_embed = nn.Parameter(0.3 * torch.randn(length, WIDTH))
        self.blocks = nn.ModuleList(Block(heads) for _ in range(layers))
        self.final_norm = nn.LayerNorm(WIDTH)
        self.unembed = nn.Linear(WIDTH, symbols, bias=False)

    def forward(self, tokens: Tensor, mixer: str, all_scores: list[Tensor]) -> Tensor:
        residual = self.embed[tokens] + self.pos_embed[: tokens.shape[1]]
        for block in self.blocks:
            residual = block(residual, mixer, all_scores)
        logits: Tensor = self.unembed(self.final_norm(residual))
        return logits


def loss_of(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=NO_TARGET)


def record_gradients(model: Model, mixer: str, tokens: Tensor, targets: Tensor) -> dict[str, Tensor]:
    """A parameter that the mixer does not use has no gradient."""
    all_scores: list[Tensor] = []
    logits = model(tokens, mixer, all_scores)
    for scores in all_scores:
        scores.retain_grad()
    loss = loss_of(logits, targets)
    model.zero_grad()
    torch.autograd.backward(loss)
    named = [*model.named_parameters(), *((f"scores.{layer}", scores) for layer, scores in enumerate(all_scores))]
    gradients = {f"grad.{name}": tensor.grad for name, tensor in named if tensor.grad is not None}
    return {"logits": logits, "loss": loss[None], **gradients}


def record_steps(model: Model, mixer: str, tokens: Tensor, targets: Tensor) -> Tensor:
    """The loss before each of five steps of Adam on the one batch."""
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01, betas=(0.9, 0.98))
    losses = []
    for _ in range(5):
        loss = loss_of(model(tokens, mixer, []), targets)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        losses.append(loss.detach())
    return torch.stack(losses)


def main() -> None:
    torch.manual_seed(0)
    model = Model(symbols=16, length=16, layers=2, heads=2)
    # A norm starts as the identity, which would hide a mistake in its gradient.
    for name, parameter in model.named_parameters():
        if "norm" in name:
            parameter.data += 0.3 * torch.randn_like(parameter)
    start = {name: tensor.clone() for name, tensor in model.state_dict().items()}

    # The shift task, on an odd length that fills no SIMD tile.
    tokens = torch.randint(16, (3, 11))
    targets = functional.pad(tokens[:, :-2], (2, 0), value=NO_TARGET)
    tensors = {"tokens": tokens, **start}
    model.double()
    for mixer in MIXERS:
        model.load_state_dict(start)
        recorded = record_gradients(model, mixer, tokens, targets)
        tensors |= {f"{mixer}.{name}": tensor.detach().float().contiguous() for name, tensor in recorded.items()}
        tensors[f"{mixer}.losses"] = record_steps(model, mixer, tokens, targets).float()
    save_file(tensors, Path(sys.argv[1]) / "training.safetensors", {"torch": torch.__version__})


if __name__ == "__main__":
    main()
