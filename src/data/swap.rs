//! A swap: another rule for the attention weights of one head, one layer or a whole model.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::head_id::HeadId;
use crate::base::error::Result;
use crate::{ensure, t};

/// What the linear rule adds to each row's total, as Katharopoulos et al. (2020) do.
pub const LINEAR_EPSILON: f32 = 1e-6;

/// A way to get attention weights from a trained head's own queries and keys. No rule shows a key that the model's own
/// mask hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rule {
    /// Softmax over each query's `k` highest scores, and any that tie with the lowest of those.
    TopK { k: usize },
    /// Softmax over the keys that are fewer than `size` positions from the query, and the first `sinks` keys.
    Window { size: usize, sinks: usize },
    /// The same weight for every key.
    Uniform,
    /// `φ(q) · φ(k)` over its row's total, where `φ(x) = elu(x) + 1`.
    Linear,
}

/// Gives some heads another rule. A `layer` or `head` of `None` stands for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swap {
    pub layer: Option<usize>,
    pub head: Option<usize>,
    pub rule: Rule,
}

impl Rule {
    /// Refuses a rule that would leave a query with no key.
    pub fn check(self) -> Result<()> {
        ensure!(self != Self::TopK { k: 0 }, Input, "error-rule-number", rule = "top-k", name = "k");
        let is_empty_window = matches!(self, Self::Window { size: 0, .. });
        ensure!(!is_empty_window, Input, "error-rule-number", rule = "window", name = "size");
        Ok(())
    }

    /// Whether the query at one position may attend to the key at another. Only a window goes by positions.
    pub fn allows(self, query: usize, key: usize) -> bool {
        match self {
            Self::Window { size, sinks } => query.abs_diff(key) < size || key < sinks,
            _ => true,
        }
    }

    /// Reads what `Display` writes.
    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<u32>().ok().map(|number| number as usize);
        let positive = |text: &str| number(text).filter(|&number| number > 0);
        if let Some(k) = text.strip_prefix("top-") {
            return Some(Self::TopK { k: positive(k)? });
        }
        if let Some(numbers) = text.strip_prefix("window-") {
            let (size, sinks) = numbers.split_once('-').unwrap_or((numbers, "sinks-0"));
            return Some(Self::Window { size: positive(size)?, sinks: number(sinks.strip_prefix("sinks-")?)? });
        }
        match text {
            "uniform" => Some(Self::Uniform),
            "linear" => Some(Self::Linear),
            _ => None,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TopK { k } => write!(formatter, "top-{k}"),
            Self::Window { size, sinks: 0 } => write!(formatter, "window-{size}"),
            Self::Window { size, sinks } => write!(formatter, "window-{size}-sinks-{sinks}"),
            Self::Uniform => formatter.write_str("uniform"),
            Self::Linear => formatter.write_str("linear"),
        }
    }
}

impl Swap {
    pub fn of_every_head(rule: Rule) -> Self {
        Self { layer: None, head: None, rule }
    }

    pub fn covers(self, id: HeadId) -> bool {
        self.layer.is_none_or(|layer| layer == id.layer) && self.head.is_none_or(|head| head == id.head)
    }

    /// The swap that decides a head's rule, which is the last that covers it.
    pub fn in_force(swaps: &[Self], id: HeadId) -> Option<Self> {
        swaps.iter().rfind(|swap| swap.covers(id)).copied()
    }

    /// Reads swaps as a link has them, such as `all.top-8_4.linear_5.11.window-16-sinks-1`: every head, then layer 4,
    /// and then head 11 of layer 5.
    pub fn parse_list(text: &str) -> Option<Vec<Self>> {
        text.split(['_', ',', ' ']).filter(|item| !item.is_empty()).map(Self::parse).collect()
    }

    pub fn write_list(swaps: &[Self]) -> String {
        swaps.iter().map(Self::to_string).collect::<Vec<_>>().join("_")
    }

    /// The swaps in words, such as "top-8 in every head; uniform weights in layer 4".
    pub fn describe_list(swaps: &[Self]) -> String {
        swaps.iter().map(|swap| swap.describe()).collect::<Vec<_>>().join("; ")
    }

    fn describe(self) -> String {
        let rule = match self.rule {
            Rule::TopK { k } => format!("top-{k}"),
            Rule::Window { size, sinks } => t!("swap-of-window", size = size, sinks = sinks),
            Rule::Uniform => t!("swap-of-uniform"),
            Rule::Linear => t!("swap-of-linear"),
        };
        match (self.layer, self.head) {
            (None, None) => t!("swap-in-model", rule = rule),
            (Some(layer), None) => t!("swap-in-layer", rule = rule, layer = layer),
            (Some(layer), Some(head)) => t!("swap-in-head", rule = rule, layer = layer, head = head),
            (None, Some(head)) => t!("swap-in-each-layer", rule = rule, head = head),
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let index = |text: &str| if text == "all" { Some(None) } else { Some(Some(text.parse::<u16>().ok()?.into())) };
        let (heads, rule) = text.rsplit_once('.')?;
        let (layer, head) = heads.split_once('.').unwrap_or((heads, "all"));
        Some(Self { layer: index(layer)?, head: index(head)?, rule: Rule::parse(rule)? })
    }
}

impl fmt::Display for Swap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.layer {
            Some(layer) => write!(formatter, "{layer}.")?,
            None => formatter.write_str("all.")?,
        }
        if let Some(head) = self.head {
            write!(formatter, "{head}.")?;
        }
        self.rule.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_reads_back_as_it_was_written() {
        let text = "all.top-8_4.linear_5.11.window-16-sinks-1_all.2.uniform_0.window-3";
        let swaps = Swap::parse_list(text).unwrap();
        assert_eq!(swaps[2], Swap { layer: Some(5), head: Some(11), rule: Rule::Window { size: 16, sinks: 1 } });
        assert_eq!(swaps[3], Swap { layer: None, head: Some(2), rule: Rule::Uniform });
        assert_eq!(Swap::write_list(&swaps), text);
        let described =
            "top-8 in every head; the linear rule in layer 4; a window of 16 and the first token in layer 5, head 11";
        assert_eq!(Swap::describe_list(&swaps[..3]), described);
    }

    #[test]
    fn one_unreadable_swap_makes_the_list_unreadable() {
        for bad in ["linear", "all.top-0", "all.window-0", "all.top", "all.top--1", "1.2.3.linear", "x.linear", "4."] {
            assert_eq!(Swap::parse_list(&format!("all.uniform_{bad}")), None, "{bad}");
        }
    }

    #[test]
    fn the_last_swap_that_covers_a_head_counts() {
        let swaps = Swap::parse_list("1.0.uniform_1.linear_1.2.top-1").unwrap();
        let rule = |layer, head| Swap::in_force(&swaps, HeadId { layer, head }).map(|swap| swap.rule);
        assert_eq!([rule(0, 0), rule(1, 0), rule(1, 2)], [None, Some(Rule::Linear), Some(Rule::TopK { k: 1 })]);
    }
}
