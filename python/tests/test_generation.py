"""generate()'s steps. Each test cuts a whole map up as one kind of cache does, and must get the whole map back."""

import numpy as np
import pytest

from attention_atlas import load, save, show

TOKENS = ["rain", "fell", "on", "the", "tin", "roof"]
SOURCE = ["il", "pleut", "."]


def weights(queries, keys, allowed=True, batch=1):
    """[layers, batch, heads, queries, keys], in which no two rows are alike."""
    values = np.random.default_rng(0).uniform(0.1, 1, (2, batch, 3, queries, keys)) * allowed
    return (values / values.sum(-1, keepdims=True)).astype(np.float32)


CAUSAL = weights(5, 5, np.tri(5))
CROSS = weights(5, 3)


def cut(whole, prompt, keys=lambda end: slice(end), cache=True):
    """`keys` gives the keys that a step has, once `end` tokens have been read."""
    steps = [tuple(whole[..., :prompt, keys(prompt)])]
    for end in range(prompt + 1, whole.shape[-2] + 1):
        steps.append(tuple(whole[..., end - 1 if cache else 0 : end, keys(end)]))
    return tuple(steps)


def every_key(end):
    return slice(None)


def drawn(widget):
    state = widget.get_state()
    description = state["_description"]
    values = np.frombuffer(state["_data"], "<f4").reshape(description["shape"])
    return values.tolist(), description["queryTokens"], description["keyTokens"], description["causal"]


def test_steps_are_one_causal_map_over_the_tokens_that_were_read():
    first = np.tril(np.ones((1, 2, 3, 3)))
    first /= first.sum(-1, keepdims=True)
    steps = ((first,) * 2, (np.full((1, 2, 1, 4), 1 / 4),) * 2, (np.full((1, 2, 1, 5), 1 / 5),) * 2)
    values, *rest = drawn(show(steps, TOKENS))
    assert (np.shape(values), values[1][1][3]) == ((2, 2, 5, 5), [0.25, 0.25, 0.25, 0.25, 0])
    assert rest == [TOKENS[:5], TOKENS[:5], True]


@pytest.mark.parametrize("prompt", [1, 3, 5])
@pytest.mark.parametrize("options", [{}, {"cache": False}, {"keys": every_key}], ids=["dynamic", "none", "static"])
def test_each_cache_gives_the_whole_map(prompt, options):
    assert drawn(show(cut(CAUSAL, prompt, **options), TOKENS)) == (CAUSAL[:, 0].tolist(), TOKENS[:5], TOKENS[:5], True)


def test_a_static_caches_unused_slots_are_left_out():
    roomy = np.pad(CAUSAL, [(0, 0)] * 4 + [(0, 4)])
    assert drawn(show(cut(roomy, 2, every_key), TOKENS[:5]))[0] == CAUSAL[:, 0].tolist()


@pytest.mark.parametrize("prompt", [1, 2, 3])
def test_a_sliding_window_holds_the_latest_keys(prompt):
    whole = weights(5, 5, np.tri(5) - np.tri(5, k=-2))
    steps = cut(whole, prompt, lambda end: slice(0 if end == prompt else end - 2, end))
    assert drawn(show(steps, TOKENS))[0] == whole[:, 0].tolist()


def test_assisted_decodings_masked_draft_tokens_do_not_shift_a_window():
    whole = weights(5, 5, np.tri(5) - np.tri(5, k=-2))
    steps = cut(whole, 3, lambda end: slice(0, 3) if end == 3 else slice(2, 5))
    assert drawn(show(steps))[0] == whole[:, 0].tolist()


def test_after_a_filled_cache_the_queries_begin_later_than_the_keys():
    assert drawn(show(cut(CAUSAL, 2)[1:], TOKENS)) == (CAUSAL[:, 0, :, 2:].tolist(), TOKENS[2:5], TOKENS[:5], False)


def test_a_prompt_that_is_read_both_ways_is_not_masked():
    allowed = np.tri(5)
    allowed[:3, :3] = 1
    whole = weights(5, 5, allowed)
    assert drawn(show(cut(whole, 3), TOKENS)) == (whole[:, 0].tolist(), TOKENS[:5], TOKENS[:5], False)


def test_layers_with_no_attention_are_absent():
    values, *_ = drawn(show(tuple((None, step[1]) for step in cut(CAUSAL, 3))))
    assert np.isneginf(values[0]).all() and values[1] == CAUSAL[1, 0].tolist()


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize("prompt", [1, 2])
def test_cross_attention_has_a_row_for_each_step(prompt, cache):
    widget = show(cut(CROSS, prompt, every_key, cache), query_tokens=TOKENS, key_tokens=SOURCE)
    assert drawn(widget) == (CROSS[:, 0].tolist(), TOKENS[:5], SOURCE, False)


def test_a_translation_is_saved_whole(tmp_path):
    encoder = weights(3, 3)
    maps = {"self": tuple(encoder), "decoder": cut(CAUSAL, 1), "cross": cut(CROSS, 1, every_key)}
    save(tmp_path / "run", maps, SOURCE, decoder_tokens=TOKENS)
    run = load(tmp_path / "run")
    assert [stack.tolist() for stack in run.maps.values()] == [it[:, 0].tolist() for it in (encoder, CAUSAL, CROSS)]
    assert (run.tokens, run.decoder_tokens, run.causal) == (SOURCE, TOKENS[:5], ["decoder"])


def test_beam_indices_choose_the_beam_of_each_step(tmp_path):
    beams = weights(5, 3, batch=4)
    steps = cut(beams, 1, every_key)
    # Two inputs have two beams each, and each gives two sequences. The third ended early.
    beam_indices = np.array([[0, 1, 1, 0, 1], [0, 0, 1, 1, 0], [2, 3, 2, -1, -1], [2, 2, 3, 3, 2]])
    expected = np.stack([beams[:, beam, :, step] for step, beam in enumerate([2, 3, 2])], axis=2).tolist()
    widget = show(steps, query_tokens=TOKENS, batch_item=2, beam_indices=beam_indices)
    assert drawn(widget)[:2] == (expected, TOKENS[:3])

    encoder = weights(3, 3, batch=2)
    save(tmp_path / "run", {"self": tuple(encoder), "cross": steps}, batch_item=2, beam_indices=beam_indices)
    assert [stack.tolist() for stack in load(tmp_path / "run").maps.values()] == [encoder[:, 1].tolist(), expected]


def test_beams_without_their_indices_are_warned_of():
    with pytest.warns(UserWarning, match="beam_indices=outputs.beam_indices") as caught:
        show(cut(CAUSAL.repeat(2, axis=1), 3))
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("steps", "options", "message"),
    [
        (((), (), ()), {}, 'attn_implementation="eager"'),
        (((None, None), (None, None)), {}, 'attn_implementation="eager"'),
        (cut(CAUSAL, 3), {"tokens": TOKENS[:3]}, "tokens has 3, but the maps have 5 queries"),
        (cut(CAUSAL, 3), {"tokens": [*TOKENS, "."]}, "tokens has 7"),
        (cut(CAUSAL, 1)[::2], {}, "all of its steps"),
        ((tuple(CAUSAL), tuple(CAUSAL[:1])), {}, "step 1 has the layers"),
        (cut(CROSS, 1, every_key), {"tokens": TOKENS}, "query_tokens and key_tokens"),
        (cut(CAUSAL, 3), {"beam_indices": np.array([[0, 0, 1]])}, "does not fit 3 steps of 1 beams"),
        (tuple(CAUSAL), {"beam_indices": np.array([[0]])}, "goes with generate"),
    ],
)
def test_a_mistake_in_the_steps_is_named(steps, options, message):
    with pytest.raises(ValueError, match=message):
        show(steps, **options)


@pytest.mark.parametrize("convert", [tuple, np.asarray])
@pytest.mark.parametrize(("item", "source"), [(None, 0), (1, 0), (2, 1), (-1, 1), (-3, 0)])
def test_a_sampled_sequence_is_saved_with_its_own_input(tmp_path, convert, item, source):
    encoder, cross = weights(3, 3, batch=2), weights(5, 3, batch=4)
    for given in (cut(cross, 1, every_key), tuple(cross)):
        save(tmp_path / "run", {"self": convert(encoder), "cross": given}, batch_item=item)
        maps = load(tmp_path / "run").maps
        assert maps["self"].tolist() == encoder[:, source].tolist()
        assert maps["cross"].tolist() == cross[:, item or 0].tolist()


@pytest.mark.parametrize(
    "other", [{"self": tuple(weights(3, 3, batch=3))}, {"decoder": cut(weights(5, 5, np.tri(5), batch=2), 1)}]
)
def test_batches_that_cannot_be_paired_are_refused(tmp_path, other):
    with pytest.raises(ValueError, match="cannot be paired"):
        save(tmp_path / "run", {"cross": cut(weights(5, 3, batch=4), 1, every_key), **other})


def left_padded(padding, prompt, slots):
    """Padding attends evenly to the first step's keys, of which a static cache has one for each slot."""
    whole = weights(5, 8, np.tri(5, 8) * (np.arange(8) >= padding) + (np.arange(5) < padding)[:, None])
    whole[..., :padding, :] = (np.arange(8) < (slots or prompt)) / (slots or prompt)
    return whole


@pytest.mark.parametrize("padding", [1, 2])
@pytest.mark.parametrize(
    ("prompt", "slots", "cache"), [(3, 0, True), (3, 0, False), (3, 5, True), (3, 8, True), (5, 0, True), (5, 8, True)]
)
def test_a_left_padded_prompt_is_causal(tmp_path, padding, prompt, slots, cache):
    whole = left_padded(padding, prompt, slots)
    steps = cut(whole, prompt, lambda end: slice(slots or end), cache)
    values, *rest = drawn(show(steps, TOKENS))
    assert np.array_equal(np.tril(values), np.tril(whole[:, 0, :, :, :5]))
    assert rest == [TOKENS[:5], TOKENS[:5], True]
    save(tmp_path / "run", steps, causal=True)
    assert load(tmp_path / "run").causal == ["self"]


def test_only_padding_may_attend_to_later_keys():
    assert drawn(show(tuple(left_padded(2, 5, 0)[..., :5]), causal=True))[3]
    for maps in (CAUSAL.swapaxes(-1, -2), np.tri(5).T, np.full((5, 5), 0.2)):
        with pytest.raises(ValueError, match="attends to key"):
            show(maps, causal=True)


def test_a_left_padded_source_is_still_cross_attention():
    steps = cut(weights(3, 3, np.arange(3) == 2), 3, every_key)
    assert drawn(show(steps, query_tokens=TOKENS[:4], key_tokens=SOURCE))[1:] == (TOKENS[:3], SOURCE, False)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"keys": every_key}], ids=["dynamic", "static"])
def test_a_first_step_with_one_key_is_no_sign_of_beams(options):
    show(cut(weights(5, 5, np.tri(5), batch=2), 1, **options))


def test_beams_in_a_dict_are_warned_of_at_the_callers_line(tmp_path):
    with pytest.warns(UserWarning, match="beam_indices") as caught:
        save(tmp_path / "run", {"cross": cut(CROSS.repeat(2, axis=1), 1, every_key)})
    assert caught[0].filename == __file__
