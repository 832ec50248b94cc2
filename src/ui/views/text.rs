//! Numbers and sentences as the reader sees them.

use yew::prelude::*;

use crate::base::strings::Message;

/// Two decimals, or for a small weight, enough to tell it from zero.
pub fn weight(value: f32) -> String {
    match value {
        0.0 => "0".to_owned(),
        ..0.0 => number(value.into()),
        ..0.000_05 => "<0.0001".to_owned(),
        ..0.000_95 => format!("{value:.4}"),
        ..0.009_5 => format!("{value:.3}"),
        _ => format!("{value:.2}"),
    }
}

/// As short as two decimals can be, for a small cell.
pub fn in_cell(value: f32) -> String {
    let digits = format!("{:.2}", value.abs());
    format!("{}{}", if value < 0.0 { "−" } else { "" }, digits.trim_start_matches('0').trim_end_matches(".00"))
}

/// Two significant figures or better, with a true minus sign.
pub fn number(value: f64) -> String {
    let text = match value.abs() {
        0.0 => "0".to_owned(),
        ..0.001 => format!("{value:.1e}"),
        ..0.1 => format!("{value:.4}"),
        ..10.0 => format!("{value:.3}"),
        _ => format!("{value:.2}"),
    };
    text.replace('-', "−")
}

/// With its thousands marked.
pub fn whole(value: usize) -> String {
    let digits = value.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// Written out from 0.01 to 10,000, and otherwise with a raised exponent.
pub fn power_of_ten(exponent: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raised = |letter: char| letter.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    match exponent {
        -2 => "0.01".to_owned(),
        -1 => "0.1".to_owned(),
        0..=4 => whole(10_usize.pow(exponent as u32)),
        _ => "10".chars().chain(exponent.to_string().chars().map(raised)).collect(),
    }
}

/// Two significant figures of a number that may be tiny.
pub fn scientific(value: f64) -> String {
    let text = format!("{value:.1e}");
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        _ if value == 0.0 => "0".to_owned(),
        Some((digits, exponent @ ..-2)) => format!("{digits}\u{a0}×\u{a0}{}", power_of_ten(exponent)),
        Some((_, -2)) => format!("{value:.3}"),
        _ => format!("{value:.2}"),
    }
}

/// Two significant figures of a number that may be huge.
pub fn large(value: f64) -> String {
    let text = format!("{value:.1e}");
    match text.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent @ 5..)) => format!("{digits}\u{a0}×\u{a0}{}", power_of_ten(exponent)),
        _ => whole(value as usize),
    }
}

/// Private-use characters stand for the nodes while the sentence is put together.
const FIRST_MARK: u32 = 0xE000;

/// A sentence with nodes in it. A user's text goes inside a node, and never through the sentence's pattern.
pub fn with_nodes(key: &'static str, nodes: Vec<(&'static str, Html)>) -> Html {
    let marks = (FIRST_MARK..).filter_map(char::from_u32).map(String::from);
    let arguments = nodes.iter().zip(marks).map(|((name, _), mark)| ((*name).into(), mark.into())).collect();
    let sentence = Message { key: key.into(), arguments }.to_string();
    let node_for =
        |mark: char| nodes.get(u32::from(mark).checked_sub(FIRST_MARK)? as usize).map(|(_, node)| node.clone());
    let parts = sentence.split_inclusive(|letter| node_for(letter).is_some()).map(|part| {
        let words = part.trim_end_matches(|letter| node_for(letter).is_some());
        html! { <>{ words }{ part.chars().last().and_then(node_for) }</> }
    });
    parts.collect()
}

/// `rich!("key", name = html, …)`
#[macro_export]
macro_rules! rich {
    ($key:literal $(, $name:ident = $node:expr)* $(,)?) => {
        $crate::ui::views::text::with_nodes($key, vec![$((stringify!($name), yew::Html::from($node))),*])
    };
}

/// A token in a sentence. `role` is `query`, `key` or `value`.
pub fn token(role: &'static str, label: &str) -> Html {
    html! { <bdi class={classes!("token", role)}>{ label }</bdi> }
}
