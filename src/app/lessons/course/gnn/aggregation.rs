//! The control that chooses how a node combines its neighbours' messages.

use yew::prelude::*;

use crate::experiments::gnn::Aggregation;
use crate::state::Named;
use crate::t;
use crate::ui::views::params::Param;

impl Named for Aggregation {
    const NAMES: &'static [(Self, &'static str)] =
        &[(Self::Sum, "sum"), (Self::Mean, "mean"), (Self::Attention, "attention")];
}

pub fn aggregation_buttons(aggregation: &Param<Aggregation>) -> Html {
    let choices = vec![
        (Aggregation::Sum, t!("aggregation-sum")),
        (Aggregation::Mean, t!("aggregation-mean")),
        (Aggregation::Attention, t!("aggregation-attention")),
    ];
    aggregation.buttons(t!("aggregation"), choices)
}
