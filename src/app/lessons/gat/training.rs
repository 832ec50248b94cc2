//! The `heads`, `train`, `compare` and `ranking` steps, from the parts of the graph page.

use std::rc::Rc;

use yew::prelude::*;

use crate::app::graph_page::source::{Source, use_source};
use crate::app::graph_page::trainer::Scene;
use crate::app::graph_page::{curves, node, ranking};
use crate::app::lessons::parts::{percent, weighed};
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::graph::{HeadMerge, Mechanism, NetworkDesign, Split};
use crate::experiments::gat::{GraphTraining, GraphTrainingResult, RankingTraining};
use crate::state::change;
use crate::t;
use crate::ui::hooks::{EmitSome, ExperimentState, Size, Status, use_experiment, use_latest, use_noted_experiment};
use crate::ui::open_files::DataState;
use crate::ui::views::network::NetworkGesture;
use crate::ui::views::params::RangeParam;
use crate::ui::views::player::Player;
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, tile};

/// Where a step shows a network that is already trained.
const TRAINED_EPOCHS: usize = 100;

/// `heads` is how many there are, and the one that is shown.
#[hook]
fn use_training(
    props: &StepProps,
    source: &Source,
    mechanism: Mechanism,
    heads: [usize; 2],
    epochs: usize,
    seed: u64,
) -> (Option<Scene>, Status) {
    let design = NetworkDesign { mechanism, heads: heads[0], merge: HeadMerge::Concatenate };
    let head = heads[1];
    let wanted =
        source.graph.clone().map(|graph| Some((GraphTraining { graph, design, seed, epochs, layer: 0, head }, ())));
    let ExperimentState { latest, status } = use_noted_experiment(&props.worker, wanted);
    let current = latest
        .zip(source.places.clone())
        .filter(|(trial, _)| source.graph.as_ref().is_ok_and(|graph| Rc::ptr_eq(graph, &trial.setup.graph)));
    (use_latest(current.map(|(trial, places)| Scene::new(trial, places))).0, source.status.clone().and(status))
}

fn test_accuracy(trained: &GraphTrainingResult) -> impl Iterator<Item = f64> {
    trained.history.iter().map(|splits| splits[Split::Test as usize].map_or(0.0, |found| found.accuracy))
}

fn latest_accuracy(trained: &GraphTrainingResult) -> String {
    percent(test_accuracy(trained).last().unwrap_or(0.0) as f32)
}

fn drawing(panel: &Scene, node: &RangeParam<usize>, width: f32) -> Html {
    let on_gesture = node.set.emit_some(NetworkGesture::node);
    tile(
        "graph",
        "",
        html! { <div class="canvas">{ panel.drawing(Size { width, height: 270.0 }, node.value, false, &on_gesture) }{ panel.key() }</div> },
    )
}

#[component]
pub fn Train(props: &StepProps) -> Html {
    let params = props.params();
    let is_training = props.id() == "train";
    let source = use_source(&params, &props.worker, DataState::Nothing);
    let heads = params.number("heads", 1..=8, 4);
    let seed = params.parsed("seed", || 1_u64).value;
    let head = params.index("head", heads.value, 0);
    let epoch = params.number("epoch", 0..=GraphTraining::EPOCHS, if is_training { 0 } else { TRAINED_EPOCHS });
    let (panel, status) = use_training(props, &source, Mechanism::Gat, [heads.value, head.value], epoch.value, seed);
    let shown = panel.map(|panel| {
        let trial = &panel.trial;
        let node = params.index("node", panel.places.len(), 2);
        let below = if is_training {
            curves::curves(trial, props.width)
        } else {
            row([tile(
                "table",
                "",
                html! { <div class="opened">{ node::opened(&panel, node.value, &node.set) }</div> },
            )])
        };
        Shown::new([row([drawing(&panel, &node, props.width)]), below])
            .value("heads", trial.setup.design.heads)
            .value("width", trial.setup.design.heads * NetworkDesign::WIDTH)
            .value("epochs", trial.history.len() - 1)
            .value("accuracy", latest_accuracy(trial))
    });
    let inputs = match is_training {
        true => controls([
            html! { <Player label={t!("epoch")} dial={epoch} is_ready={status == Status::Ready} milliseconds={25} /> },
            html! { <button onclick={params.patching(vec![change("seed", seed.wrapping_add(1)), change("epoch", 0)])}>{ t!("new-weights") }</button> },
        ]),
        false => controls([heads.slider(t!("head-count"), 1), head.buttons(t!("head"))]),
    };
    props.show(&params, status, inputs, shown)
}

#[component]
pub fn Compare(props: &StepProps) -> Html {
    let params = props.params();
    let source = use_source(&params, &props.worker, DataState::Nothing);
    let seed = params.parsed("seed", || 1_u64).value;
    let gcn = use_training(props, &source, Mechanism::Gcn, [4, 0], TRAINED_EPOCHS, seed);
    let gat = use_training(props, &source, Mechanism::Gat, [4, 0], TRAINED_EPOCHS, seed);
    let gatv2 = use_training(props, &source, Mechanism::Gatv2, [4, 0], TRAINED_EPOCHS, seed);
    let status = gcn.1.and(gat.1).and(gatv2.1);
    let scenes = [gcn.0, gat.0, gatv2.0].into_iter().collect::<Option<Vec<_>>>();
    // Each trains at its own pace, and one edge's number must mean the same in all.
    let (scenes, _) =
        use_latest(scenes.filter(|all| all.iter().all(|panel| panel.trial.setup.graph == all[0].trial.setup.graph)));
    let shown = scenes.map(|all| {
        let names = [t!("mechanism-gcn"), t!("mechanism-gat"), t!("mechanism-gatv2")];
        let node = params.index("node", all[0].places.len(), 9);
        let edges = &all[0].edges;
        let arriving = all[0].edges.arriving(node.value);
        let rows = arriving.clone().take(6).map(|edge| html! {
            <tr>
                <th scope="row">{ token("key", &all[0].trial.setup.graph.nodes[edges.source(edge)].name) }</th>
                { for all.iter().map(|panel| html! { <td>{ weighed(panel.trial.weights[edge]) }</td> }) }
            </tr>
        });
        let total = |panel: &Scene| weight(panel.trial.weights[arriving.clone()].iter().sum());
        let table = html! {
            <table class="ledger">
                <thead><tr><th>{ t!("ledger-from") }</th>{ for names.iter().map(|name| html! { <th>{ name }</th> }) }</tr></thead>
                <tbody>{ for rows }</tbody>
                <tfoot><tr><th>{ t!("gat-all-edges", count = arriving.len()) }</th>{ for all.iter().map(|panel| html! { <td>{ total(panel) }</td> }) }</tr></tfoot>
            </table>
        };
        let series = all.iter().zip(&names).map(|(panel, name)| Series::line(format!("{name} {}", latest_accuracy(&panel.trial)), (0..).map(f64::from).zip(test_accuracy(&panel.trial))));
        let plot = Plot { size: [props.width.min(560.0), 190.0], x: Axis::Linear(0.0, TRAINED_EPOCHS as f64), y: Axis::Percent, x_title: t!("epoch"), series: series.collect(), rule: None };
        Shown::new([controls([node.slider(t!("node"), 1)]), row([tile("table", t!("gat-weights", node = node.value), table)]), row([tile("accuracy", t!("gat-accuracy"), plot)])])
            .value("sum", total(&all[0]))
            .value("gcn", latest_accuracy(&all[0].trial))
            .value("gat", latest_accuracy(&all[1].trial))
            .value("gatv2", latest_accuracy(&all[2].trial))
    });
    let again = html! { <button onclick={params.patching(vec![change("seed", seed.wrapping_add(1))])}>{ t!("new-weights") }</button> };
    props.show(&params, status, controls([source.picker.clone(), again]), shown)
}

#[component]
pub fn Favourites(props: &StepProps) -> Html {
    let params = props.params();
    let steps = params.number("steps", 0..=RankingTraining::STEPS, 0);
    let found = use_experiment(&props.worker, RankingTraining { steps: steps.value });
    let shown = found.latest.map(|trial| {
        let [gat, gatv2] = [0, 1].map(|index| ranking::favourites(&trial[index]));
        let outcome = if gat == 1 {
            "one"
        } else if gat < trial[0].rows() {
            "some"
        } else {
            "all"
        };
        Shown { outcome: Some(outcome), ..Shown::new([ranking::matrices(&trial, props.width)]) }
            .value("gat", gat)
            .value("gatv2", gatv2)
            .value("queries", trial[0].rows())
    });
    let player = html! { <Player label={t!("training-step")} dial={steps} is_ready={found.status == Status::Ready} milliseconds={30} /> };
    props.show(&params, found.status, controls([player]), shown)
}
