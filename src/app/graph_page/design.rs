//! The network's settings.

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

/// With its controls.
pub fn read(params: &Params) -> (NetworkDesign, Html) {
    let mechanism = params.choice("mechanism", Mechanism::Gat);
    let heads = params.number("heads", 1..=8, 4);
    let merge = params.choice("merge", HeadMerge::Concatenate);
    let names = [t!("mechanism-gat"), t!("mechanism-gatv2"), t!("mechanism-dot"), t!("mechanism-gcn")];
    let controls = html! {
        <>
            { mechanism.buttons(t!("mechanism"), Mechanism::NAMES.iter().map(|&(mechanism, _)| mechanism).zip(names).collect()) }
            { heads.slider(t!("head-count"), 1) }
            { merge.buttons(t!("merge"), vec![(HeadMerge::Concatenate, t!("merge-concatenate")), (HeadMerge::Average, t!("merge-average"))]) }
        </>
    };
    (NetworkDesign { mechanism: mechanism.value, heads: heads.value, merge: merge.value }, controls)
}

pub fn explanation(mechanism: Mechanism) -> String {
    match mechanism {
        Mechanism::Gat => t!("explain-gat"),
        Mechanism::Gatv2 => t!("explain-gatv2"),
        Mechanism::Dot => t!("explain-dot"),
        Mechanism::Gcn => t!("explain-gcn"),
    }
}
