//! The `sentence`, `masks` and `break` steps: the reader's sentence as a graph.

use yew::prelude::*;

use super::masks::{Mask, edges_where};
use super::pair::Pair;
use crate::app::lessons::sentence::{Sentence, chosen_word};
use crate::app::lessons::step::{Shown, StepProps};
use crate::experiments::gnn::MaskedAttention;
use crate::experiments::words::{Qkv, embed};
use crate::t;
use crate::ui::hooks::use_noted_experiment;
use crate::ui::views::cells::Cells;
use crate::ui::views::text::weight;
use crate::ui::views::tiles::{controls, row, share, tile};

#[component]
pub fn Words(props: &StepProps) -> Html {
    let params = props.params();
    let id = props.id();
    let sentence = Sentence::read(&params);
    // The `sentence` step is about the complete graph, whatever mask was drawn in a later one.
    let mask = (id != "sentence").then(|| Mask::read(&params));
    let allows = |query, key| mask.as_ref().is_none_or(|mask| mask.allows(query, key));
    let [is_graph, cuts, multiplies] =
        [("graph", true), ("cut", false), ("multiply", false)].map(|(name, default)| params.switch(name, default));
    let wanted = sentence.words.map(|words| {
        let inputs = Qkv::of(&embed(&words, true));
        let allowed = edges_where(words.len(), allows);
        let query = chosen_word(&params, words.len()).value;
        let chosen =
            params.optional("key", |text| text.parse().ok()).and_then(|key: u32| allowed.find(key as usize, query));
        let cut = chosen.or(allowed.arriving(query).next()).filter(|_| cuts.value).map(|edge| allowed.ends()[edge]);
        Some((MaskedAttention { scale: inputs.scale(), inputs, allowed, cut, multiplies: multiplies.value }, words))
    });
    let found = use_noted_experiment(&props.worker, wanted);

    let shown = found.latest.map(|trial| {
        let mut pair = Pair::new(&trial, &params);
        let count = trial.note.len();
        pair.is_text = !is_graph.value;
        pair.key = trial.setup.cut.map_or(pair.key, |[key, _]| key as usize);
        let below = match (id, &mask) {
            ("masks", Some(mask)) => {
                pair = pair.pressing(mask.flipping(&params));
                pair.height = 270.0;
                row([tile("curve", t!("tile-edge-count"), mask.plot(count, [props.width, 150.0]))])
            }
            ("break", _) => {
                pair.height = 290.0;
                let high = trial.matrix_output.largest_magnitude().max(trial.edge_output.largest_magnitude());
                let output = |tensor| {
                    Cells::signed(tensor, high, 80.0 / count as f32)
                        .cell_width(share(props.width, 2).min(200.0) / 8.0)
                        .row(pair.query)
                };
                let sides = [
                    tile("edge-output outputs", t!("tile-edge-output"), output(&trial.edge_output)),
                    tile("matrix-output outputs", t!("tile-matrix-output"), output(&trial.matrix_output)),
                ];
                html! { <>{ row(sides) }{ pair.caption() }</> }
            }
            _ => pair.caption(),
        };
        let strays = (0..count).filter(|&key| trial.setup.allowed.find(key, pair.query).is_none());
        Shown::new([pair.drawings(props), below, pair.verdict()])
            .value("words", count)
            .value("edges", trial.setup.allowed.len())
            .value("pairs", count * count)
            .value("stray", weight(strays.filter_map(|key| trial.matrix.get(pair.query, key)).sum::<f32>() + 0.0))
    });
    let dials = match id {
        "masks" => mask.iter().map(Mask::picker).collect(),
        "break" => vec![cuts.checkbox(t!("fault-cut")), multiplies.checkbox(t!("fault-multiply"))],
        _ => vec![is_graph.checkbox(t!("as-graph"))],
    };
    props.show(&params, found.status, controls([sentence.text_box].into_iter().chain(dials)), shown)
}
