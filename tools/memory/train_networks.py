"""Train the end-to-end memory networks (Sukhbaatar et al., 2015) of the `memory` chapter on generated stories.

Usage: python tools/memory/train_networks.py

It is seeded. It writes www/models/memory/, and the outputs that tests/native compares with.
`src/experiments/memory/mod.rs` has the same words, in the same order, and the same generator.
"""

from __future__ import annotations

import json
import random
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

ROOT = Path(__file__).parents[2]
# The words' ids.
PEOPLE = range(4)
PLACES = range(4, 10)
THINGS = range(10, 13)
WENT, TOOK, DROPPED, WHERE = range(13, 17)

VOCAB_SIZE = 17
SLOTS = 12
D_MODEL = 32
STORIES = 100_000
STEPS = 6_000
BATCH_SIZE = 128
RESTARTS = 3


class Story(NamedTuple):
    sentences: list[list[int]]
    question: list[int]
    answer: int


class Dataset(NamedTuple):
    """Stories as bags of words."""

    memories: Tensor
    """[stories, SLOTS, VOCAB_SIZE], with the latest sentence first."""
    questions: Tensor
    """[stories, VOCAB_SIZE]"""
    answers: Tensor
    """[stories]"""


def generate(rng: random.Random) -> Story:
    """People move, and take and drop things. The question asks where a thing is."""
    while True:
        place: dict[int, int] = {}
        holder: dict[int, int] = {}
        sentences = []
        for _ in range(rng.randint(5, SLOTS)):
            person = rng.choice(PEOPLE)
            thing = rng.choice(THINGS)
            tries_take_or_drop = person in place and rng.random() < 0.7
            if tries_take_or_drop and holder.get(thing) == person:
                del holder[thing]
                sentences.append([person, DROPPED, thing])
            elif tries_take_or_drop and thing not in holder and place.get(thing, place[person]) == place[person]:
                holder[thing] = person
                sentences.append([person, TOOK, thing])
            else:
                place[person] = rng.choice(PLACES)
                sentences.append([person, WENT, place[person]])
            # A thing goes wherever its holder goes.
            place |= {carried: place[carrier] for carried, carrier in holder.items()}
        thing = rng.choice(THINGS)
        if thing in place:
            return Story(sentences, [WHERE, thing], place[thing])


def encode(stories: list[Story]) -> Dataset:
    def counts(words: list[int]) -> list[float]:
        return [float(words.count(word)) for word in range(VOCAB_SIZE)]

    def memory(story: Story) -> list[list[float]]:
        padding: list[list[int]] = [[]] * (SLOTS - len(story.sentences))
        return [counts(words) for words in story.sentences[::-1] + padding]

    return Dataset(
        memories=torch.tensor([memory(story) for story in stories]),
        questions=torch.tensor([counts(story.question) for story in stories]),
        answers=torch.tensor([story.answer for story in stories]),
    )


class MemoryNetwork(nn.Module):
    """A memory network with adjacent weight tying: each hop's values are the next hop's keys."""

    def __init__(self, hops: int) -> None:
        super().__init__()
        self.words = nn.Parameter(0.1 * torch.randn(hops + 1, VOCAB_SIZE, D_MODEL))
        self.ages = nn.Parameter(0.1 * torch.randn(hops + 1, SLOTS, D_MODEL))

    def forward(self, memories: Tensor, questions: Tensor) -> tuple[Tensor, Tensor]:
        """The answers' logits, and the weights [hops, stories, SLOTS]."""
        tables = memories @ self.words[:, None] + self.ages[:, None]
        query = questions @ self.words[0]
        weights = []
        for keys, values in zip(tables, tables[1:], strict=False):
            scores = (keys * query[:, None]).sum(-1).masked_fill(memories.sum(-1) == 0, -torch.inf)
            weights.append(scores.softmax(-1))
            query = query + (weights[-1][..., None] * values).sum(1)
        return query @ self.words[-1].T, torch.stack(weights)


def train(hops: int, seed: int, data: Dataset) -> tuple[float, MemoryNetwork]:
    """Trains a network, and gives its accuracy on the first 5,000 training stories beside it."""
    torch.manual_seed(seed)
    network = MemoryNetwork(hops)
    memories, questions, answers = data
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=STEPS)
    for batch in torch.randint(len(answers), (STEPS, BATCH_SIZE)):
        optimiser.zero_grad()
        logits, _ = network(memories[batch], questions[batch])
        nn.functional.cross_entropy(logits, answers[batch]).backward()
        optimiser.step()
        schedule.step()
    logits, _ = network(memories[:5000], questions[:5000])
    return float((logits.argmax(-1) == answers[:5000]).float().mean()), network


def main() -> None:
    torch.set_num_threads(1)
    rng = random.Random(0)
    data = encode([generate(rng) for _ in range(STORIES)])
    unseen = [generate(rng) for _ in range(5000)]
    memories, questions, answers = encode(unseen)
    example = unseen[0]
    networks = []
    for hops in (1, 2, 3):
        # Runs vary, so as in the paper, the best by training error is kept.
        _, network = max((train(hops, seed, data) for seed in range(RESTARTS)), key=lambda run: run[0])
        save_file(network.state_dict(), ROOT / f"www/models/memory/hops-{hops}.safetensors")
        logits, weights = network(memories, questions)
        accuracy = float((logits.argmax(-1) == answers).float().mean())
        print(f"{hops} hops: {accuracy:.1%} of unseen stories")
        example_weights = weights[:, 0, : len(example.sentences)].flip(-1)
        networks.append(
            {"accuracy": accuracy, "weights": example_weights.tolist(), "answer": logits[0].softmax(-1).tolist()}
        )
    reference = {"sentences": example.sentences, "question": example.question, "networks": networks}
    (ROOT / "tests/reference/memory.json").write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
