//! The controls that give one head, one layer or the whole model another rule in place of softmax.
//!
//! They show and change the swap that is in force for the chosen head, and leave the others alone.

use yew::prelude::*;

use crate::data::analysis::grouping::HeadChoice;
use crate::data::model_info::{AttentionKind, ModelInfo};
use crate::data::swap::{Rule, Swap};
use crate::state::{ExplorerAction, ExplorerState, Named, change, reset};
use crate::t;
use crate::ui::views::controls::{advanced, checkbox, segmented, select};
use crate::ui::views::params::{RangeParam, field};
use crate::ui::views::tiles::controls;

/// The end of the sliders for k and for a window's size, unless a link has set more.
const SLIDER_END: usize = 32;

/// A rule without its numbers.
#[derive(Clone, Copy, PartialEq)]
enum RuleKind {
    Softmax,
    TopK,
    Window,
    Uniform,
    Linear,
}

impl Named for RuleKind {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Softmax, "softmax"),
        (Self::TopK, "top-k"),
        (Self::Window, "window"),
        (Self::Uniform, "uniform"),
        (Self::Linear, "linear"),
    ];
}

impl RuleKind {
    fn of(rule: Option<Rule>) -> Self {
        match rule {
            None => Self::Softmax,
            Some(Rule::TopK { .. }) => Self::TopK,
            Some(Rule::Window { .. }) => Self::Window,
            Some(Rule::Uniform) => Self::Uniform,
            Some(Rule::Linear) => Self::Linear,
        }
    }

    /// Its numbers are small enough to change the map of a short sentence.
    fn first_rule(self) -> Option<Rule> {
        match self {
            Self::Softmax => None,
            Self::TopK => Some(Rule::TopK { k: 2 }),
            Self::Window => Some(Rule::Window { size: 4, sinks: 0 }),
            Self::Uniform => Some(Rule::Uniform),
            Self::Linear => Some(Rule::Linear),
        }
    }
}

/// Which heads a swap covers.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Head,
    Layer,
    Model,
}

impl Named for Scope {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Head, "head"), (Self::Layer, "layer"), (Self::Model, "all")];
}

impl Scope {
    fn of(swap: Swap) -> Self {
        match swap {
            Swap { head: Some(_), .. } => Self::Head,
            Swap { layer: Some(_), .. } => Self::Layer,
            _ => Self::Model,
        }
    }
}

/// The list of swaps, seen from the chosen layer and head. `head` is `None` for the mean of the layer's heads.
#[derive(Clone)]
struct SwapEditor {
    swaps: Vec<Swap>,
    layer: usize,
    head: Option<usize>,
}

impl SwapEditor {
    fn index_in_force(&self) -> Option<usize> {
        let covers_head = |swap: &Swap| swap.head.is_none() || swap.head == self.head;
        self.swaps.iter().rposition(|swap| swap.layer.is_none_or(|layer| layer == self.layer) && covers_head(swap))
    }

    fn in_force(&self) -> Option<Swap> {
        self.index_in_force().map(|index| self.swaps[index])
    }

    fn swap_in(&self, scope: Scope, rule: Rule) -> Swap {
        let layer = (scope != Scope::Model).then_some(self.layer);
        Swap { layer, head: self.head.filter(|_| scope == Scope::Head), rule }
    }

    /// The swaps once the chosen head has this rule, or with `None`, its softmax. A new swap covers as much as the
    /// latest one does, and the first covers the whole model.
    fn with_rule(&self, rule: Option<Rule>) -> Vec<Swap> {
        let mut editor = self.clone();
        match (rule, self.index_in_force()) {
            (Some(rule), Some(index)) => editor.swaps[index].rule = rule,
            (Some(rule), None) => {
                editor.swaps.push(self.swap_in(self.swaps.last().copied().map_or(Scope::Model, Scope::of), rule));
            }
            (None, _) => {
                while let Some(index) = editor.index_in_force() {
                    editor.swaps.remove(index);
                }
            }
        }
        editor.swaps
    }

    /// The swaps once the one in force covers `scope`. Those that it then overrules entirely are dropped.
    fn with_scope(&self, scope: Scope) -> Vec<Swap> {
        let mut swaps = self.swaps.clone();
        let Some(index) = self.index_in_force() else { return swaps };
        let moved = self.swap_in(scope, swaps.remove(index).rule);
        let is_within = |inner: Option<usize>, outer: Option<usize>| outer.is_none() || inner == outer;
        swaps.retain(|swap| !(is_within(swap.layer, moved.layer) && is_within(swap.head, moved.head)));
        swaps.push(moved);
        swaps
    }
}

fn slider(label: String, value: usize, set: Callback<usize>) -> Html {
    RangeParam { name: "swaps", value, set, range: 1..=value.max(SLIDER_END) }.slider(label, 1)
}

/// The controls for a rule's numbers.
fn rule_numbers(rule: Option<Rule>, on_rule: &Callback<Option<Rule>>) -> Html {
    match rule {
        Some(Rule::TopK { k }) => slider(t!("swap-k"), k, on_rule.reform(|k| Some(Rule::TopK { k }))),
        Some(Rule::Window { size, sinks }) => {
            let on_size = on_rule.reform(move |size| Some(Rule::Window { size, sinks }));
            let on_sinks = on_rule.reform(move |keeps: bool| Some(Rule::Window { size, sinks: keeps.into() }));
            html! {
                <>
                    { slider(t!("swap-size"), size, on_size) }
                    { checkbox(t!("swap-sinks", count = sinks.max(1)), String::new(), sinks > 0, on_sinks) }
                </>
            }
        }
        _ => Html::default(),
    }
}

/// They need no run, so that a link with a swap that the model refuses can be mended.
pub fn swap_controls(state: &ExplorerState, info: Option<&ModelInfo>, dispatch: &Callback<ExplorerAction>) -> Html {
    let Some(info) = info.filter(|info| info.has_attention()) else { return Html::default() };
    let head = state.head.index().map(|head| head.min(info.heads - 1));
    let editor = SwapEditor { swaps: state.swaps.clone(), layer: state.layer.min(info.layers - 1), head };
    let in_force = editor.in_force();
    let rule = in_force.map(|swap| swap.rule);

    let on_swaps =
        dispatch.reform(|swaps: Vec<_>| ExplorerAction::Set(vec![change("swaps", Swap::write_list(&swaps))]));
    let on_rule = on_swaps.reform({
        let editor = editor.clone();
        move |rule| editor.with_rule(rule)
    });
    let kinds = vec![
        (RuleKind::Softmax, t!("rule-softmax")),
        (RuleKind::TopK, t!("rule-top-k")),
        (RuleKind::Window, t!("rule-window")),
        (RuleKind::Uniform, t!("rule-uniform")),
        (RuleKind::Linear, t!("rule-linear")),
    ];
    let rule_menu = select(t!("swap-rule"), RuleKind::of(rule), kinds, on_rule.reform(RuleKind::first_rule));
    let mut scopes = vec![(Scope::Layer, t!("swap-layer")), (Scope::Model, t!("swap-model"))];
    if state.head != HeadChoice::Mean {
        scopes.insert(0, (Scope::Head, t!("swap-head")));
    }
    let on_scope = on_swaps.reform(move |scope| editor.with_scope(scope));
    let scope_buttons = in_force.map(|swap| segmented(t!("swap-scope"), Scope::of(swap), scopes, on_scope));
    let on_restore = dispatch.reform(|_| ExplorerAction::Set(vec![reset("swaps")]));
    let restore = html! {
        if !state.swaps.is_empty() {
            <button title={Swap::describe_list(&state.swaps)} onclick={on_restore}>
                { t!("swap-restore", count = state.swaps.len()) }
            </button>
        }
    };
    // Swaps apply to the only stack or the encoder, so any other maps offer only to take them back.
    let is_in_use = !state.swaps.is_empty();
    let row = if state.kind == AttentionKind::SelfAttention || info.layers_of(state.kind) == 0 {
        let rule_menu = advanced(is_in_use, t!("swap-hint"), field(t!("swap-rule"), rule_menu));
        controls([rule_menu, scope_buttons.unwrap_or_default(), rule_numbers(rule, &on_rule), restore])
    } else {
        controls([restore])
    };
    html! { <div class={classes!("swaps", (!is_in_use).then_some("folded"))} part="panel swaps">{ row }</div> }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn editor(swaps: &str, head: Option<usize>) -> SwapEditor {
        SwapEditor { swaps: Swap::parse_list(swaps).unwrap(), layer: 4, head }
    }

    fn text(swaps: Vec<Swap>) -> String {
        Swap::write_list(&swaps).replace('_', " ")
    }

    #[test]
    fn a_rule_changes_the_swap_in_force_or_adds_one_like_the_latest() {
        let linear = Some(Rule::Linear);
        assert_eq!(text(editor("", Some(1)).with_rule(linear)), "all.linear");
        assert_eq!(text(editor("4.top-2 0.uniform", Some(1)).with_rule(linear)), "4.linear 0.uniform");
        assert_eq!(text(editor("4.0.top-2", Some(1)).with_rule(linear)), "4.0.top-2 4.1.linear");
        assert_eq!(text(editor("4.0.top-2", None).with_rule(linear)), "4.0.top-2 4.linear");
    }

    #[test]
    fn softmax_takes_away_every_swap_that_covers_the_head() {
        assert_eq!(text(editor("all.top-2 3.linear 4.1.uniform", Some(1)).with_rule(None)), "3.linear");
    }

    #[test]
    fn a_wider_scope_drops_the_swaps_inside_it() {
        let editor = editor("3.linear 4.0.uniform 4.1.top-2", Some(1));
        assert_eq!(text(editor.with_scope(Scope::Layer)), "3.linear 4.top-2");
        assert_eq!(text(editor.with_scope(Scope::Model)), "all.top-2");
    }
}
