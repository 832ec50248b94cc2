"""DataFrames, one weight for each token, masked scores, and layers that are missing or differ."""

import numpy as np
import pandas as pd
import pytest

from attention_atlas import load, save, show

ABSENT = -np.inf


def drawn(widget):
    state = widget.get_state()
    description = state["_description"]
    return np.frombuffer(state["_data"], "<f4").reshape(description["shape"]), description


def test_byte_level_tokens_reach_the_viewer_as_they_are():
    tokens = ["The", "ĠcafÃ©", "Ġæ²", "³"]
    assert drawn(show(np.eye(4), tokens))[1]["keyTokens"] == tokens


def test_layers_that_are_none_are_absent_and_the_others_keep_their_numbers():
    layer = np.full((1, 2, 3, 3), 1 / 3)
    widget = show((None, layer, None, layer), ["x", "y", "z"])
    values, _ = drawn(widget)
    assert values.shape == (4, 2, 3, 3)
    assert (values[[1, 3]] == np.float32(1 / 3)).all() and (values[[0, 2]] == ABSENT).all()
    assert widget.layer == 1


@pytest.mark.parametrize("convert", [np.asarray, lambda layer: np.asarray([layer]), list])
def test_layers_may_have_different_numbers_of_heads(convert):
    widget = show((convert([[[1.0]]]), convert([[[2.0]], [[3.0]]])), head=1)
    assert drawn(widget)[0][:, :, 0, 0].tolist() == [[1, ABSENT], [2, 3]]
    assert widget.layer == 1


def test_swins_stages_are_layers_and_their_first_axis_is_windows():
    stages = (np.arange(4.0).reshape(4, 1, 1, 1) * np.ones((4, 2, 9, 9)), np.full((1, 4, 9, 9), 7.0))
    values, description = drawn(show(stages))
    assert values[:, :, 0, 0].tolist() == [[0, 0, ABSENT, ABSENT], [7, 7, 7, 7]]
    assert "Window 0" in description["about"] and "4, 1 windows" in description["about"]
    assert drawn(show(stages, batch_item=3))[0][:, :, 0, 0].tolist() == [[3, 3], [ABSENT, ABSENT]]


def test_the_advice_on_layers_of_other_sizes_does_not_turn_windows_into_layers():
    stages = (np.ones((16, 2, 9, 9)), np.ones((4, 3, 4, 4)))
    with pytest.raises(ValueError, match=r"such as attentions\[1:2\]"):
        show(stages)
    assert drawn(show(stages[1:2]))[0].shape == (1, 3, 4, 4)


@pytest.mark.parametrize("mask", [-np.inf, np.finfo(np.float32).min, -1e9, 3.5 - 1e4])
def test_masked_scores_are_sent_as_they_are_and_may_be_causal(mask):
    values, description = drawn(show([[1.5, mask], [-2, 3]], causal=True))
    assert (values.ravel().tolist(), description["causal"]) == ([1.5, mask, -2, 3], True)


FRAME = pd.DataFrame([[0.7, 0.2, 0.1], [0.1, 0.1, 0.8]], index=["le", "pont"], columns=["the", "old", "bridge"])


@pytest.mark.parametrize(
    ("attentions", "options", "queries", "keys"),
    [
        (FRAME, {}, ["le", "pont"], ["the", "old", "bridge"]),
        (FRAME.astype("Float64"), {}, ["le", "pont"], ["the", "old", "bridge"]),
        ([None, FRAME], {}, ["le", "pont"], ["the", "old", "bridge"]),
        (FRAME, {"query_tokens": ["a", "b"]}, ["a", "b"], ["the", "old", "bridge"]),
        (FRAME.reset_index(drop=True), {}, None, ["the", "old", "bridge"]),
        (FRAME.set_axis([1990, 1991]), {}, ["1990", "1991"], ["the", "old", "bridge"]),
        (FRAME.set_axis(pd.MultiIndex.from_tuples([(4, "a"), (5, "a")])), {}, ["4 a", "5 a"], ["the", "old", "bridge"]),
    ],
)
def test_a_dataframe_labels_its_axes(attentions, options, queries, keys):
    values, description = drawn(show(attentions, **options))
    assert values[-1, 0].tolist() == FRAME.to_numpy(np.float32).tolist()
    assert (description["queryTokens"], description["keyTokens"]) == (queries, keys)


@pytest.mark.parametrize("attentions", [FRAME, {"cross": FRAME}])
def test_a_dataframe_is_saved_with_its_labels(tmp_path, attentions):
    save(tmp_path / "run", attentions)
    run = load(tmp_path / "run")
    assert (list(run.maps), run.decoder_tokens, run.tokens) == (["cross"], ["le", "pont"], ["the", "old", "bridge"])


@pytest.mark.parametrize(
    ("attentions", "message"),
    [
        (FRAME.reset_index(), r"set_index\('index'\)"),
        ([FRAME.iloc[0], FRAME.iloc[1, :2]], "same length"),
        (FRAME.where(FRAME < 0.8), "query 1, key 2 is nan"),
    ],
)
def test_a_dataframe_that_would_be_misread_is_refused(attentions, message):
    with pytest.raises((TypeError, ValueError), match=message):
        show(attentions)


WEIGHTS = [0.1, 0.7, 0.2]
TOKENS = ["a", "fine", "film"]


@pytest.mark.parametrize(
    ("attentions", "tokens"),
    [(WEIGHTS, TOKENS), (np.array(WEIGHTS), TOKENS), ([WEIGHTS], TOKENS), (pd.Series(WEIGHTS, TOKENS), None)],
)
def test_one_weight_for_each_token_is_one_row(tmp_path, attentions, tokens):
    values, description = drawn(show(attentions, tokens))
    assert values.tolist() == np.float32([[[WEIGHTS]]]).tolist()
    assert (description["queryTokens"], description["keyTokens"]) == (None, TOKENS)
    save(tmp_path / "run", attentions, tokens)
    run = load(tmp_path / "run")
    assert (run.maps["cross"].tolist(), run.tokens) == (values.tolist(), TOKENS)


SQUARE = np.float32([[1, 0, 0], [0.25, 0.75, 0], [0.5, 0.125, 0.375]])
OTHERS = ["un", "bon", "film"]
LABELLED = pd.DataFrame(SQUARE, TOKENS, TOKENS)
TRANSLATED = pd.DataFrame(SQUARE, OTHERS, TOKENS)


def saved(tmp_path, *arguments, **options):
    save(tmp_path / "run", *arguments, **options)
    run = load(tmp_path / "run")
    return {kind: maps.tolist() for kind, maps in run.maps.items()}, run.tokens, run.decoder_tokens


@pytest.mark.parametrize("axis", ["index", "columns"])
def test_a_square_frames_one_labelled_axis_stands_for_both(tmp_path, axis):
    frame = pd.DataFrame(SQUARE, **{axis: TOKENS})
    assert saved(tmp_path, frame, causal=True) == ({"self": [[SQUARE.tolist()]]}, TOKENS, None)
    description = drawn(show(frame))[1]
    assert description["queryTokens"] == description["keyTokens"] == TOKENS


@pytest.mark.parametrize(("index", "tokens"), [(None, TOKENS), (TOKENS, None)])
def test_series_are_the_rows_of_one_map(tmp_path, index, tokens):
    rows = [pd.Series(row, index) for row in SQUARE]
    assert saved(tmp_path, rows, tokens) == ({"self": [[SQUARE.tolist()]]}, TOKENS, None)


@pytest.mark.filterwarnings("error")
def test_tokens_replace_labels_that_disagree(tmp_path):
    assert saved(tmp_path, [LABELLED, TRANSLATED], OTHERS) == ({"self": [[SQUARE.tolist()]] * 2}, OTHERS, None)
    assert drawn(show([LABELLED, TRANSLATED], OTHERS))[1]["queryTokens"] == OTHERS


@pytest.mark.parametrize(
    "attentions",
    [TRANSLATED, {"self": TRANSLATED}, [LABELLED, TRANSLATED], {"self": LABELLED, "cross": np.ones((2, 4))}],
)
def test_labels_that_disagree_are_left_out_with_a_warning(tmp_path, attentions):
    with pytest.warns(UserWarning, match="labels disagree") as caught:
        maps, tokens, _ = saved(tmp_path, attentions)
    assert (maps["self"][-1], tokens, caught[0].filename) == ([SQUARE.tolist()], None, __file__)


def test_only_the_caller_makes_a_square_frame_cross_attention(tmp_path):
    cross = {"cross": [[SQUARE.tolist()]]}
    assert saved(tmp_path, LABELLED, query_tokens=TOKENS) == (cross, TOKENS, TOKENS)
    assert saved(tmp_path, {"cross": TRANSLATED}) == (cross, TOKENS, OTHERS)


@pytest.mark.parametrize(
    "frame", [pd.DataFrame(SQUARE).astype("category"), pd.DataFrame(SQUARE, pd.Index([pd.NA, "a", "b"], object))]
)
def test_categorical_columns_and_missing_labels_are_taken(tmp_path, frame):
    assert saved(tmp_path, frame, TOKENS) == ({"self": [[SQUARE.tolist()]]}, TOKENS, None)


def test_arrays_among_nested_lists_are_one_array():
    assert drawn(show([SQUARE, SQUARE.tolist()]))[0].shape == (1, 2, 3, 3)
