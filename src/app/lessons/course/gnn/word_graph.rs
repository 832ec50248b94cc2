//! A sentence drawn as a graph, with its words in lines of text or on a ring.

use std::rc::Rc;

use yew::prelude::*;

use crate::data::graph::{Edges, Point};
use crate::ui::hooks::{EmitSome, Size, use_animated_points};
use crate::ui::views::figure::{shortened, text_width};
use crate::ui::views::network::{Network, NetworkGesture, NodeFill, NodeStyle, Sender, Transform};

const WORD_RADIUS: f32 = 11.0;
const MAX_LETTERS: usize = 9;
const LINE_HEIGHT: f32 = 44.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub words: Vec<String>,
    pub edges: Rc<Edges>,
    pub weights: Rc<Vec<f32>>,
    pub size: Size,
    pub query: usize,
    /// The key whose edge to the query is highlighted.
    #[prop_or_default]
    pub sender: Option<usize>,
    /// Whether the words are laid out as text, with no edges.
    #[prop_or_default]
    pub is_text: bool,
    /// Each word's place in the sentence, if they are shuffled.
    #[prop_or_default]
    pub ranks: Option<Vec<usize>>,
    pub on_word: Callback<usize>,
}

#[derive(Default)]
struct TextLine {
    /// The distance of each word's centre from the start of the line.
    centres: Vec<f32>,
    width: f32,
}

/// The centres of words of these widths, wrapped into lines and centred on the drawing.
fn text_layout(widths: &[f32], size: Size) -> Vec<Point> {
    let mut lines = Vec::new();
    let mut line = TextLine::default();
    for &width in widths {
        if line.width > 0.0 && line.width + width > size.width {
            lines.push(std::mem::take(&mut line));
        }
        line.centres.push(line.width + width / 2.0);
        line.width += width;
    }
    lines.push(line);

    let mut positions = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let left = (size.width - line.width) / 2.0;
        let y = size.height / 2.0 + LINE_HEIGHT * (index as f32 - (lines.len() - 1) as f32 / 2.0);
        positions.extend(line.centres.iter().map(|centre| [left + centre, y]));
    }
    positions
}

/// The centres of words on a ring, clockwise from the top. Their heights are evenly spaced, so wide words never meet.
fn ring_layout(widths: &[f32], size: Size) -> Vec<Point> {
    let count = widths.len();
    let right_count = count.div_ceil(2);
    let widest = widths.iter().copied().fold(0.0, f32::max);
    let position = |word: usize| {
        let is_right = word < right_count;
        let side = if is_right { 1.0 } else { -1.0 };
        let index = if is_right { word } else { word - right_count };
        let side_count = if is_right { right_count } else { count - right_count };
        let y = side * (2.0 * index as f32 + 1.0 - side_count as f32) / (side_count as f32 - 0.85);
        let x = side * (1.0 - 0.88 * y * y).sqrt();
        [
            size.width / 2.0 + x * ((size.width - widest) / 2.0 - 12.0),
            size.height / 2.0 + y * (size.height / 2.0 - 2.0 * WORD_RADIUS),
        ]
    };
    (0..count).map(position).collect()
}

/// A graph of words. They first appear as text, and then glide onto a ring.
#[component]
pub fn WordGraph(Props { words, edges, weights, size, query, sender, is_text, ranks, on_word }: &Props) -> Html {
    let labels: Vec<String> = words.iter().map(|word| shortened(word, MAX_LETTERS)).collect();
    let widths: Vec<f32> = labels.iter().map(|label| (text_width(label) + 12.0).max(2.0 * WORD_RADIUS) + 6.0).collect();
    let sender = sender.map(|node| Sender { node, message_colour: None });
    let text = text_layout(&widths, *size);
    let ring = ring_layout(&widths, *size);
    let target = match ranks {
        _ if *is_text => text.clone(),
        Some(ranks) => ranks.iter().map(|&rank| ring[rank]).collect(),
        None => ring,
    };
    let positions = Rc::new(use_animated_points(&text, target));
    let style = |label: String| NodeStyle { label: label.into(), fill: NodeFill::Word, ..NodeStyle::default() };
    let styles: Vec<NodeStyle> = labels.into_iter().map(style).collect();
    let edges = if *is_text { Rc::new(Edges::new(words.len(), [])) } else { edges.clone() };
    let weights = if *is_text { None } else { Some(weights.clone()) };
    let on_gesture = on_word.emit_some(NetworkGesture::node);
    html! {
        <Network {positions} styles={Rc::new(styles)} {edges} {weights} transform={Transform::IDENTITY} size={*size}
            selected={*query} {sender} max_radius={WORD_RADIUS} {on_gesture} />
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_wraps_and_each_line_is_centred() {
        let positions = text_layout(&[40.0, 40.0, 60.0], Size { width: 100.0, height: 100.0 });
        assert_eq!(positions, [[30.0, 28.0], [70.0, 28.0], [50.0, 72.0]]);
    }
}
