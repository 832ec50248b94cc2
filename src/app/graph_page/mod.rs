//! The graph page, which shows attention on a graph: trained live, or as a file recorded it.
//!
//! `#/graph` and `<attn-graph>` wrap it, and own its settings.

mod adjacency;
pub mod curves;
mod network_design;
pub mod node;
pub mod ranking;
mod recorded;
pub mod source;
pub mod trained_graph;
mod trainer;

use std::rc::Rc;

use yew::prelude::*;

use self::recorded::RecordedGraph;
use self::source::{GraphSource, use_graph_source};
use self::trainer::Trainer;
use crate::base::strings::Message;
use crate::data::graph::GivenGraph;
use crate::state::{Settings, SettingsPatch, change, reset};
use crate::t;
use crate::ui::hooks::{PtrEq, Status};
use crate::ui::open_files::bar::FileBar;
use crate::ui::open_files::{DataResult, DataState, DataSupply, use_figure_data};
use crate::ui::views::params::{Param, Params};
use crate::ui::views::worker_status::{FigureWorker, notices, use_worker};

/// The names of the page's controls and panels.
pub const CONTROLS: &str =
    "file mechanism heads merge backend graph edits epoch seed curves layer head node adjacency ranking";

/// The settings that describe a network.
const NETWORK_SETTINGS: [&str; 4] = ["mechanism", "heads", "merge", "seed"];
/// The settings that hold the reader's work on a network.
const WORK_SETTINGS: [&str; 2] = ["epoch", "edits"];

/// The default of the `train` setting: whether the other settings already ask for a network.
///
/// Recorded weights are shown in preference to a network. The exception is a link that holds the reader's work on a
/// network for a file's graph.
fn is_training_implied(settings: &Settings, has_weights: bool, is_file: bool) -> bool {
    let has_any = |names: &[&str]| names.iter().any(|name| settings.get(name).is_some());
    if has_weights { is_file && has_any(&WORK_SETTINGS) } else { has_any(&NETWORK_SETTINGS) || has_any(&WORK_SETTINGS) }
}

/// Draws the given graph with its recorded weights, if it is the one that is chosen and it could be read.
fn recorded_graph(source: GraphSource, params: &Params) -> Option<Html> {
    let given = source.given?;
    let graph = source.graph.ok()?;
    let heads_in_layers = given.heads_in_layers();
    let mut layer = params.index("layer", heads_in_layers.len(), 0);
    let head = params.index("head", heads_in_layers[layer.value], 0);
    let node = params.index("node", given.nodes.len(), 0);
    // Layers may differ in their number of heads.
    layer.set = params.on_patch.reform(|layer| vec![change("layer", layer), reset("head")]);
    Some(html! {
        <RecordedGraph given={PtrEq::from(given)} is_directed={graph.directed} name={source.name}
            positions={Rc::new(source.positions.unwrap_or_default())} picker={source.picker} {layer} {head} {node} />
    })
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    /// A graph that the embedding page has given.
    #[prop_or_default]
    pub data: Option<DataResult<GivenGraph>>,
    /// What a link or an attribute got wrong.
    pub notices: Vec<Message>,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn GraphExplorer(Props { settings, data, notices: given_notices, on_patch, on_status }: &Props) -> Html {
    let params = Params::new(settings, on_patch);
    let FigureWorker { worker, recovery, backend_switch } = use_worker(&params);
    let DataSupply { state: data_state, is_file, file, problems } =
        use_figure_data(data.as_ref(), settings, worker.attempt);
    let is_awaited = matches!(data_state, DataState::Loading);
    let mut source = use_graph_source(&params, &worker, data_state);
    if let Some(file) = &file
        && source.given.is_some()
    {
        source.name = file.about(file.name.clone(), settings);
    }

    // A network starts with random weights, which must not pass for those of the reader's file. So on such a graph, one
    // is trained only if the reader asks.
    let has_weights = source.given.as_ref().is_some_and(|given| given.weights.is_some());
    let is_from_file = source.given.as_ref().is_some_and(|given| given.is_from_file);
    let chooses_given_graph = settings.get("graph").is_none_or(|graph| graph == "given");
    let is_training_optional = has_weights || is_from_file || (is_file && chooses_given_graph);
    let wants_training = params.switch("train", is_training_implied(settings, has_weights, is_file)).value;
    let is_training = wants_training || !is_training_optional;

    let on_train = on_patch.reform(|train| vec![change("train", train), reset("layer"), reset("head")]);
    let file_bar = html! {
        <FileBar {file} {settings} {on_patch}>
            if is_training_optional && (is_awaited || source.given.is_some()) {
                { Param { name: "train", value: wants_training, set: on_train }.checkbox(t!("file-train")) }
            }
        </FileBar>
    };
    // The trainer reports its own status.
    let own_status = if is_training { None } else { Some(source.status.clone()) };
    use_effect_with((own_status, on_status.clone()), |(status, on_status)| {
        if let Some(status) = status {
            on_status.emit(status.clone());
        }
    });
    // This is called last, since `params` gathers problems as settings are read.
    let all_notices = || [&given_notices[..], &problems, &params.notices()].concat();

    if is_training {
        // Where training is only implied, the next change sets `train`, so that undoing the last edit does not end it.
        let is_only_implied = is_training_optional && settings.get("train").is_none();
        let on_patch = on_patch.reform(move |mut patch: SettingsPatch| {
            if is_only_implied {
                patch.insert(0, change("train", true));
            }
            patch
        });
        return html! {
            <Trainer {settings} notices={all_notices()} {source} {file_bar} {worker} {recovery} {backend_switch}
                {on_patch} {on_status} />
        };
    }

    let status_banner = recovery.banner(&source.status, Html::default());
    let recorded = recorded_graph(source, &params);
    html! {
        <div class="graph-explorer">
            { file_bar }
            <div class="banners">
                { notices(&all_notices()) }
                { status_banner }
            </div>
            { recorded.unwrap_or_default() }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings_with(name: &str) -> Settings {
        let mut settings = Settings::default();
        settings.apply(vec![change(name, 2)]);
        settings
    }

    #[test]
    fn without_recorded_weights_any_setting_of_a_network_implies_training() {
        assert!(is_training_implied(&settings_with("heads"), false, true));
        assert!(is_training_implied(&settings_with("epoch"), false, false));
        assert!(!is_training_implied(&settings_with("node"), false, true));
    }

    #[test]
    fn recorded_weights_give_way_only_to_work_on_a_file() {
        assert!(is_training_implied(&settings_with("epoch"), true, true));
        assert!(!is_training_implied(&settings_with("epoch"), true, false));
        assert!(!is_training_implied(&settings_with("heads"), true, true));
    }
}
