"""Generates the English-like text that the built-in model and its vocabulary are trained on."""

from __future__ import annotations

import json
import re
from pathlib import Path
from random import Random

WORDS: dict[str, list[str]] = {
    kind: words.split()
    for kind, words in json.loads(Path(__file__).with_name("words.json").read_text(encoding="utf-8")).items()
}

# `{rule}` expands a rule or a word list; `{list:n}` takes form n of a verb (plain, third person, past).
GRAMMAR: dict[str, list[str]] = {
    "sentence": [
        "{clause}.",
        "{clause}.",
        "{clause}.",
        "{clause} {conjunction} {clause}.",
        "{clause}, {conjunction} {clause}.",
        "{clause} because it was {degree} {adjective}.",
        "when {clause}, {clause}.",
        "{determiner} {period}, {clause}.",
        "{subject} {saying} that {clause}.",
        '"{clause}," {saying} {name}.',
        "{asking} {modal} {subject} {transitive:0} {item}?",
        "{asking} is {item}?",
        "{greeting}, {name}!",
        "there is {item} {location}.",
        "there are {number} {thing}s {location}.",
        "{stuff} is all {pronoun} {transitive:0}.",
    ],
    "clause": [
        "{subject} {transitive:2} {item}",
        "{subject} {transitive:2} {item} {location}",
        "{subject} {intransitive:2} {location}",
        "{subject} {adverb} {intransitive:2} {location}",
        "{someone} {transitive:1} {item}",
        "{someone} {intransitive:1} {location}",
        "{subject} {modal} {transitive:0} {item}",
        "{subject} {modal} {intransitive:0} {adverb}",
        "{subject} wanted to {transitive:0} {item}",
        "{subject} {modal} be {adjective}",
        "{subject} had been {location}",
        "{someone} is {degree} {adjective}",
        "{someone} was {adjective}",
        "{number} {being}s were {adjective}",
        "{name} and {name} {intransitive:2} {location}",
        "{subject} gave {item} to {someone}",
    ],
    "subject": ["{someone}", "{someone}", "{pronoun}"],
    "someone": [
        "{name}",
        "Mr {Nonsense}",
        "Mrs {Nonsense}",
        "{Nonsense}",
        "the {being}",
        "the {being}",
        "{determiner} {being}",
        "{determiner} {adjective} {being}",
        "the {adjective} {adjective} {being}",
    ],
    "item": [
        "{determiner} {thing}",
        "{determiner} {adjective} {thing}",
        "{someone}",
        "{object}",
        "{stuff}",
        "{number} {thing}s",
        "{digits} {thing}s",
        "the {nonsense}",
        "the {thing} of the {being}",
        "{name}'s {thing}",
    ],
    "location": [
        "{preposition} the {site}",
        "{preposition} the {site}",
        "{preposition} {determiner} {adjective} {site}",
        "{preposition} {place}",
        "{preposition} {someone}",
    ],
}

ONSETS = "b c d f g h j k l m n p qu r s t v w x y z bl br ch cl cr dr fl gr ph pl pr sh sp st th tr con ex in re un"
VOWELS = "a e i o u a e i o u ai ea ee ie oo ou y"
ENDINGS = "b ck d g l ll m n nd ng nt p r s ss st t able al ed ent er es ic ing ion ity ive ly ment ness ous tion ure"


def nonsense(random: Random) -> str:
    """A pronounceable non-word, so that the model learns to copy words it has never met."""
    syllables = (random.choice(ONSETS.split()) + random.choice(VOWELS.split()) for _ in range(random.randint(1, 3)))
    return "".join(syllables) + random.choice(ENDINGS.split())


def expand(rule: str, random: Random) -> str:
    """Gives a random expansion of a grammar rule or a word list."""
    name, _, form = rule.partition(":")
    if name == "nonsense":
        return nonsense(random)
    if name == "Nonsense":
        return nonsense(random).capitalize()
    if name == "digits":
        return str(random.randint(2, 10 ** random.randint(1, 3)))
    if name in WORDS:
        return random.choice(WORDS[name]).split("/")[int(form or 0)]
    return re.sub(r"\{(.+?)\}", lambda slot: expand(slot[1], random), random.choice(GRAMMAR[name]))


def sentence(random: Random) -> str:
    text = re.sub(r"\ba (?=[aeiou])", "an ", expand("sentence", random))
    # A fifth of the sentences are left without a capital letter.
    if random.random() < 0.2:
        return text
    return re.sub(r"[a-zA-Z]", lambda first: first[0].upper(), text, count=1)
