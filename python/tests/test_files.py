"""Saved runs, held to the format's bytes. tests/browser/notebook.spec.js holds them to the site."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest

from attention_atlas import load, save


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.safetensors"


def unpack(path):
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:start])
    metadata = header.pop("__metadata__")

    def tensor(dtype, shape, data_offsets):
        numbers = struct.iter_unpack("<f", content[start:][slice(*data_offsets)])
        return dtype, shape, [value for (value,) in numbers]

    return {name: tensor(**entry) for name, entry in header.items()}, metadata


def pack(path, shapes, metadata):
    """The values count up from 0, through the tensors in the order given."""
    header, count = {"__metadata__": metadata}, 0
    for name, shape in shapes.items():
        start, count = count, count + int(np.prod(shape))
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [4 * start, 4 * count]}
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + struct.pack(f"<{count}f", *range(count)))


def test_self_attention_is_saved_a_layer_at_a_time(path):
    transposed = np.array([[[[1, 0.25], [0, 0.75]]]]).swapaxes(2, 3)
    save(path, (transposed, 2 * transposed), ["<s>", "猫"], causal=True, about="A test")
    assert unpack(path) == (
        {"self.0": ("F32", [1, 2, 2], [1, 0, 0.25, 0.75]), "self.1": ("F32", [1, 2, 2], [2, 0, 0.5, 1.5])},
        {"attention_atlas": "1", "tokens": '["<s>", "猫"]', "causal": '["self"]', "about": "A test"},
    )


def test_a_square_with_two_lists_of_tokens_is_cross_attention(path):
    save(str(path), np.eye(2), query_tokens=["le", "chat"], key_tokens=["the", "cat"])
    tensors, metadata = unpack(path)
    assert list(tensors) == ["cross.0"]
    assert (metadata["decoder_tokens"], metadata["tokens"]) == ('["le", "chat"]', '["the", "cat"]')


def test_an_encoder_decoder_run_comes_back_whole(path):
    maps = {"self": np.ones((2, 1, 3, 3)), "decoder": np.tri(2)[None, None], "cross": np.full((1, 4, 2, 3), 0.5)}
    save(path, maps, list("abc"), decoder_tokens=list("xy"), causal=True)
    run = load(path)
    assert {kind: stack.tolist() for kind, stack in run.maps.items()} == {kind: maps[kind].tolist() for kind in maps}
    assert (run.tokens, run.decoder_tokens, run.causal, run.ids) == (list("abc"), list("xy"), ["decoder"], None)


def test_each_layer_is_saved_with_its_own_number_and_heads(path):
    save(path, (None, np.full((1, 1, 1, 1), 0.5), None, np.array([[[[1.0]], [[2.0]]]])))
    assert unpack(path)[0] == {"self.1": ("F32", [1, 1, 1], [0.5]), "self.3": ("F32", [2, 1, 1], [1, 2])}
    assert load(path).maps["self"][:, :, 0, 0].tolist() == [[-np.inf] * 2, [0.5, -np.inf], [-np.inf] * 2, [1, 2]]


def test_masked_scores_are_saved_as_they_are(path):
    save(path, [[1.5, -np.inf], [-2, 3]], causal=True)
    assert unpack(path)[0] == {"self.0": ("F32", [1, 2, 2], [1.5, -np.inf, -2, 3])}


def test_a_run_that_the_first_release_saved_loads_whole():
    stored = Path(__file__).parents[2] / "tests/compatibility/v1/run.safetensors"
    tensors, metadata = unpack(stored)
    run = load(stored)
    assert {f"self.{index}": layer.ravel().tolist() for index, layer in enumerate(run.maps["self"])} == {
        name: numbers for name, (_, _, numbers) in tensors.items()
    }
    assert run.tokens == json.loads(metadata["tokens"])


def test_layers_load_in_the_order_of_their_numbers(path):
    metadata = {"attention_atlas": "1", "tokens": '["a"]', "ids": "[7]", "grid": '{"rows":1}', "about": "[not JSON"}
    pack(path, {f"self.{layer}": [1, 1, 1] for layer in range(12)}, metadata)
    run = load(path)
    assert run.maps["self"].tolist() == [[[[layer]]] for layer in range(12)]
    assert (run.tokens, run.ids, run.grid, run.about, run.causal) == (["a"], [7], {"rows": 1}, "[not JSON", [])


@pytest.mark.parametrize(
    ("attentions", "options", "message"),
    [
        (None, {}, "output_attentions=True"),
        ({"logits": np.eye(2)}, {}, "outputs.attentions"),
        ({"cross": np.ones((1, 2))}, {"decoder_tokens": ["a", "b"]}, 'decoder_tokens has 2.*"cross"'),
        ({"cross": np.ones((1, 2))}, {"query_tokens": ["a"]}, "not query_tokens"),
        (np.eye(1), {"decoder_tokens": ["a"]}, "dict of kinds"),
        (np.ones((2, 2)), {"causal": True}, "attends to key 1"),
        (np.array([[np.inf]]), {}, "finite"),
        (np.broadcast_to(np.nan, (64, 64, 4096, 4096)), {}, "the limit is 175,000,000"),
    ],
)
def test_a_refusal_leaves_the_old_file(path, attentions, options, message):
    path.write_text("old")
    with pytest.raises(ValueError, match=message):
        save(path, attentions, **options)
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("shapes", "version", "message"),
    [
        ({"weight": [1]}, None, "did not write it"),
        ({"self.0": [1, 1, 1]}, "2", "version 2"),
        ({"weight": [1]}, "1", "no maps"),
        ({"self.0": [1, 1, 1], "self.last": [1, 1, 1]}, "1", r"self\.last"),
        ({"self.0": [1, 1, 1], "self.1": [1, 2, 2]}, "1", "the same queries and keys"),
        ({"self.999999999999": [1, 1, 1]}, "1", "too large"),
    ],
)
def test_other_safetensors_are_refused(path, shapes, version, message):
    pack(path, shapes, {"attention_atlas": version} if version else {})
    with pytest.raises(ValueError, match=f"run.safetensors cannot be read.*{message}"):
        load(path)


def test_a_missing_or_cut_file_is_named(path):
    with pytest.raises(FileNotFoundError, match="run.safetensors"):
        load(path)
    save(path, np.eye(2))
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ValueError, match="run.safetensors cannot be read"):
        load(path)
