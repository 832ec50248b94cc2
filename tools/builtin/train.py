"""Trains the built-in model: a small GPT-2 with a previous-token head and an induction head.

Usage: python tools/builtin/train.py www/models/builtin

Three heads are guided: besides next-token prediction, the loss rewards attention on their targets.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from random import Random

import corpus
import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from torch import Tensor
from transformers import GPT2Config, GPT2LMHeadModel

SEED = 0
VOCAB_SIZE = 2048
CONTEXT_LENGTH = 256
BATCH_SIZE = 8
STEPS = 6000
LEARNING_RATE = 3e-3
START = "<s>"
START_ID = 0
# The guided heads, each as (layer, head).
PREVIOUS_TOKEN_HEAD = (0, 0)
TWO_BACK_HEAD = (0, 1)
INDUCTION_HEAD = (1, 0)
# The guidance has a weight of 1 in the loss for this many steps, and then the lower one.
STRONG_GUIDANCE_STEPS = 600
LATE_GUIDANCE_WEIGHT = 0.5

CONFIG = {
    "architectures": ["GPT2LMHeadModel"],
    "vocab_size": VOCAB_SIZE,
    "n_positions": CONTEXT_LENGTH,
    "n_embd": 128,
    "n_inner": 256,
    "n_layer": 3,
    "n_head": 4,
    "activation_function": "gelu_new",
    "layer_norm_epsilon": 1e-5,
    "attn_pdrop": 0.0,
    "embd_pdrop": 0.0,
    "resid_pdrop": 0.0,
    "bos_token_id": START_ID,
    "eos_token_id": START_ID,
}


def train_tokenizer(random: Random) -> Tokenizer:
    """Trains byte-level BPE, so that any text has an encoding."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=True)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCAB_SIZE,
        special_tokens=[START],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator((corpus.sentence(random) for _ in range(60_000)), trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{START} $A", pair=f"{START} $A $B", special_tokens=[(START, START_ID)]
    )
    return tokenizer


def make_example(tokenizer: Tokenizer, random: Random) -> list[int]:
    """Gives the ids of sentences or of random tokens, with spans repeated at varied distances."""
    ids = [START_ID]
    starts = []
    is_english = random.random() < 0.6
    # Ids 1 to 256 are single bytes. In a small alphabet tokens recur by chance, so the model must match two, not one.
    alphabet = random.choice([range(1, 257), range(1, VOCAB_SIZE), random.sample(range(1, VOCAB_SIZE), 30)])
    while len(ids) < CONTEXT_LENGTH:
        starts.append(len(ids))
        if is_english:
            ids += tokenizer.encode(corpus.sentence(random), add_special_tokens=False).ids
        else:
            ids += random.choices(alphabet, k=random.randint(2, 24))
        if random.random() < (0.5 if is_english else 0.9):
            start = random.choice([starts[-1], random.choice(starts), random.randrange(1, len(ids) - 1)])
            ids += ids[start : start + random.randint(3, 24)]
    return ids[:CONTEXT_LENGTH]


def induction_targets(ids: Tensor) -> Tensor:
    """Marks the keys that the induction head should attend to, as [batch, query, key].

    They are the tokens that followed an earlier copy of the query's last two tokens. If there are none, they are those
    that followed a copy of its last token, and failing that, the start token.
    """
    position = torch.arange(ids.shape[1])
    follows_one = (ids[:, :, None] == ids.roll(1, 1)[:, None, :]) & (position <= position[:, None]) & (position > 0)
    follows_two = follows_one & (ids.roll(1, 1)[:, :, None] == ids.roll(2, 1)[:, None, :]) & (position > 1)
    targets = torch.where(follows_two.any(-1, keepdim=True), follows_two, follows_one)
    targets[..., 0] = ~targets.any(-1)
    return targets


def train(model: GPT2LMHeadModel, tokenizer: Tokenizer, random: Random) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), LEARNING_RATE, betas=(0.9, 0.98), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, total_steps=STEPS, pct_start=0.04, cycle_momentum=False
    )
    for step in range(STEPS):
        ids = torch.tensor([make_example(tokenizer, random) for _ in range(BATCH_SIZE)])
        output = model(ids, labels=ids, output_attentions=True, use_cache=False)

        layer, head = PREVIOUS_TOKEN_HEAD
        previous = output.attentions[layer][:, head].diagonal(-1, 1, 2)
        layer, head = TWO_BACK_HEAD
        two_back = output.attentions[layer][:, head].diagonal(-2, 1, 2)
        layer, head = INDUCTION_HEAD
        induction = (output.attentions[layer][:, head] * induction_targets(ids)).sum(-1)
        guidance = -sum((weight + 1e-9).log().mean() for weight in (previous, two_back, induction))

        guidance_weight = 1.0 if step < STRONG_GUIDANCE_STEPS else LATE_GUIDANCE_WEIGHT
        loss = output.loss + guidance_weight * guidance

        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        if step % 100 == 0 or step == STEPS - 1:
            print(
                f"step {step}: loss {output.loss.item():.3f}, previous token {previous.mean().item():.3f}, "
                f"induction {induction.mean().item():.3f}",
                flush=True,
            )


def quantize(tensor: torch.Tensor) -> torch.Tensor:
    """Matrices are rounded to multiples of 1/256, about 1% of their spread, so that gzip nearly halves the file."""
    if tensor.dim() == 2:
        # Adding 0 turns -0 into 0.
        tensor = (tensor * 256).round() / 256 + 0.0
    return tensor.half()


def save(model: GPT2LMHeadModel, tokenizer: Tokenizer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: quantize(tensor.half().float()) for name, tensor in model.transformer.state_dict().items()}
    save_file(weights, folder / "model.safetensors", metadata={"format": "pt"})
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    config = {"model_type": "gpt2", **CONFIG}
    (folder / "config.json").write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the built-in model.")
    parser.add_argument("out", type=Path, help="folder to write the checkpoint to")
    options = parser.parse_args()

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(SEED)
    random = Random(SEED)
    tokenizer = train_tokenizer(random)
    model = GPT2LMHeadModel(GPT2Config(**CONFIG, attn_implementation="eager"))
    train(model, tokenizer, random)
    save(model, tokenizer, options.out)


if __name__ == "__main__":
    main()
