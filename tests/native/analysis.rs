//! The analysis of attention maps, on small cases whose results can be worked out by hand.

use attention_atlas::base::tensor::Tensor;
use attention_atlas::data::analysis::focus::{Direction, Focus, Selection};
use attention_atlas::data::analysis::grouping::{Grouping, HeadChoice, WeightIndex};
use attention_atlas::data::analysis::masked_matrix::MaskedMatrix;
use attention_atlas::data::analysis::patches::{Overlay, convolution_distance, mean_distance, strongest_patches};
use attention_atlas::data::analysis::scale::{ColourScale, ScaleKind};
use attention_atlas::data::analysis::weighting::rollout;
use attention_atlas::data::attention_mask::AttentionMask;
use attention_atlas::data::patch_grid::PatchGrid;
use attention_atlas::data::token::{Token, TokenKind};

use crate::support::{assert_close, block_on};

/// The tokens `[CLS] un do it`, in which "undo" is one word.
fn tokens() -> Vec<Token> {
    let token =
        |label: &str, kind, word: Option<&str>| Token { id: 0, label: label.into(), kind, word: word.map(Into::into) };
    let text = TokenKind::Text;
    vec![
        token("[CLS]", TokenKind::Special, Some("[CLS]")),
        token("un", text, Some("undo")),
        token("do", text, None),
        token("it", text, Some("it")),
    ]
}

fn layer() -> Tensor {
    let first = [[1.0, 0.0, 0.0, 0.0], [0.4, 0.1, 0.2, 0.3], [0.6, 0.1, 0.2, 0.1], [0.5, 0.3, 0.1, 0.1]];
    Tensor::new([2, 4, 4], [first, [[0.25; 4]; 4]].as_flattened().as_flattened().to_vec())
}

/// The unmasked cells of `layer()`, once its tokens are grouped.
fn cells(merge_words: bool, hide_special: bool, head: HeadChoice) -> Vec<f32> {
    let grouping = Grouping::new([&tokens(), &tokens()], merge_words, hide_special);
    grouping.map(&layer(), head, AttentionMask::Full).cells().flatten().collect()
}

#[test]
fn words_sum_columns_and_average_rows() {
    assert_close(
        &cells(true, false, HeadChoice::One(0)),
        &[1.0, 0.0, 0.0, 0.5, 0.3, 0.2, 0.5, 0.4, 0.1],
        1e-6,
        "merged",
    );
    let grouping = Grouping::new([&tokens(), &tokens()], true, false);
    assert_eq!((&*grouping.keys[1].label, grouping.in_groups(Selection::cell(0, 2)).key), ("undo", Some(1)));
    assert_eq!(
        grouping.strongest_source(&layer(), HeadChoice::Mean, 1, 0),
        (WeightIndex { head: 0, query: 2, key: 0 }, 4)
    );
}

#[test]
fn hiding_special_tokens_renormalises_rows() {
    assert_close(&cells(true, true, HeadChoice::One(0)), &[0.6, 0.4, 0.8, 0.2], 1e-6, "hidden");
    let only_the_marker = Tensor::new([1, 4, 4], [1.0, 0.0, 0.0, 0.0].repeat(4));
    let grouping = Grouping::new([&tokens(), &tokens()], false, true);
    let map = grouping.map(&only_the_marker, HeadChoice::Mean, AttentionMask::Full);
    assert!(map.cells().all(|cell| cell == Some(0.0)));
}

#[test]
fn the_mean_is_over_heads() {
    assert_close(&cells(false, false, HeadChoice::Mean)[4..8], &[0.325, 0.175, 0.225, 0.275], 1e-6, "mean");
}

#[test]
fn a_masked_cell_is_not_a_zero() {
    let map =
        Grouping::new([&tokens(), &tokens()], false, false).map(&layer(), HeadChoice::One(0), AttentionMask::Causal);
    assert_eq!((map.get(0, 1), map.get(1, 1)), (None, Some(0.1)));
}

#[test]
fn a_lone_peak_survives_in_a_thumbnail() {
    let map = MaskedMatrix::from_fn(512, 512, |row, column| {
        (column <= row).then_some(f32::from((row, column) == (300, 101)))
    });
    let thumbnail = map.thumbnail(24);
    assert_eq!((thumbnail.get(14, 4), thumbnail.get(0, 23)), (Some(1.0), None));
    assert_eq!(thumbnail.cells().flatten().sum::<f32>(), 1.0);
}

#[test]
fn scales_span_what_they_state() {
    let map = MaskedMatrix::from_fn(10, 10, |row, column| Some(if row + column == 0 { 1.0 } else { 0.2 }));
    let position = |kind, weight| ColourScale::fit(kind, &map).position(weight);
    assert_close(
        &[position(ScaleKind::Linear, 0.2), position(ScaleKind::Log, 0.01), position(ScaleKind::Log, 0.0)],
        &[0.2, 0.5, 0.0],
        1e-6,
        "",
    );
    assert_eq!([position(ScaleKind::Clipped, 0.1), position(ScaleKind::Clipped, 1.0)], [0.5, 1.0]);
    let zeros = MaskedMatrix::from_fn(2, 2, |_, _| Some(0.0));
    for kind in [ScaleKind::Linear, ScaleKind::Log, ScaleKind::Clipped] {
        assert_eq!(ColourScale::fit(kind, &zeros).position(0.0), 0.0);
    }
}

#[test]
fn the_strongest_links_cover_nine_tenths() {
    let map = MaskedMatrix::from_fn(5, 5, |row, column| {
        Some(if row == 1 { [0.02, 0.6, 0.06, 0.25, 0.07][column] } else { 0.2 })
    });
    let partners = |selection, direction| -> Vec<usize> {
        Focus::new(Some(&map), selection, direction, 0).strongest_links().iter().map(|link| link.partner).collect()
    };
    assert_eq!(partners(Selection::subject(Direction::LooksAt, 1), Direction::LooksAt), [1, 3, 4]);
    assert_eq!(partners(Selection::cell(1, 0), Direction::LooksAt), [1, 3, 4, 0]);
    assert_eq!(partners(Selection::subject(Direction::LookedAtBy, 0), Direction::LookedAtBy), [0, 2, 3, 4]);
}

#[test]
fn rollout_multiplies_later_layers_on_the_left() {
    // Their heads' means, mixed with the identity, are [[1, 0], [½, ½]] and [[¾, ¼], [0, 1]].
    let first = Tensor::new([1, 2, 2], vec![1.0, 0.0, 1.0, 0.0]);
    let second = Tensor::new([2, 2, 2], vec![1.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0]);
    let through = block_on(rollout(&[&first, &second], async || ()));
    assert_eq!(through[0].data(), [1.0, 0.0, 0.5, 0.5]);
    assert_eq!(through[1].data(), [0.875, 0.125, 0.5, 0.5]);
}

#[test]
fn a_mask_keeps_the_fewest_patches_and_clipping_stops_at_a_patch() {
    // They sum to ½, as if the class token had the rest.
    let weights = [0.0625, 0.25, 0.0, 0.1875];
    assert_eq!(strongest_patches(&weights, 50), [false, true, false, false]);
    assert_eq!(strongest_patches(&weights, 51), [false, true, false, true]);
    assert_eq!(strongest_patches(&weights, 100), [true, true, false, true]);
    assert_eq!(
        [100, 76, 75, 50].map(|clip| Overlay { clip, ..Overlay::default() }.scale(&weights).high),
        [0.25, 0.25, 0.1875, 0.0625]
    );
}

#[test]
fn distance_is_in_input_pixels_on_any_grid() {
    let grid =
        PatchGrid { rows: 4, columns: 5, leading: 2, frame: [0.0; 4], image: [1; 2], input: [70, 56], stride: 14 };
    // Every patch gives a quarter of its weight to the bottom right patch, and the rest to the leading tokens.
    let corner: Vec<f32> = (0..20).map(|patch| if patch == 19 { 0.25 } else { 0.0 }).collect();
    let expected: f64 =
        (0..20).map(|patch| f64::from(3 - patch / 5).hypot(f64::from(4 - patch % 5))).sum::<f64>() * 14.0 / 20.0;
    assert_close(&[mean_distance(grid, |_| &corner)], &[expected], 1e-4, "distance");
    assert_close(&[convolution_distance(grid)], &[15.022], 1e-3, "convolution");
}
