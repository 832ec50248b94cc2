//! The settings that choose the graph network's design: its mechanism, its number of heads, and how they merge.

use yew::prelude::*;

use crate::data::graph::{HeadMerge, Mechanism, NetworkDesign};
use crate::state::Named;
use crate::t;
use crate::ui::views::params::Params;

impl Named for Mechanism {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Gat, "gat"), (Self::Gatv2, "gatv2"), (Self::Dot, "dot"), (Self::Gcn, "gcn")];
}

impl Named for HeadMerge {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Concatenate, "concatenate"), (Self::Average, "average")];
}

/// Reads the design from the settings, and draws the controls that change it.
pub fn read_design(params: &Params) -> (NetworkDesign, Html) {
    let mechanism = params.choice("mechanism", Mechanism::Gat);
    let heads = params.number("heads", 1..=8, 4);
    let merge = params.choice("merge", HeadMerge::Concatenate);
    let mechanisms = vec![
        (Mechanism::Gat, t!("mechanism-gat")),
        (Mechanism::Gatv2, t!("mechanism-gatv2")),
        (Mechanism::Dot, t!("mechanism-dot")),
        (Mechanism::Gcn, t!("mechanism-gcn")),
    ];
    let merges = vec![(HeadMerge::Concatenate, t!("merge-concatenate")), (HeadMerge::Average, t!("merge-average"))];
    let controls = html! {
        <>
            { mechanism.buttons(t!("mechanism"), mechanisms) }
            { heads.slider(t!("head-count"), 1) }
            { merge.buttons(t!("merge"), merges) }
        </>
    };
    (NetworkDesign { mechanism: mechanism.value, heads: heads.value, merge: merge.value }, controls)
}

/// Tells the reader how a mechanism computes its weights.
pub fn explanation(mechanism: Mechanism) -> String {
    match mechanism {
        Mechanism::Gat => t!("explain-gat"),
        Mechanism::Gatv2 => t!("explain-gatv2"),
        Mechanism::Dot => t!("explain-dot"),
        Mechanism::Gcn => t!("explain-gcn"),
    }
}
