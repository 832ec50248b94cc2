//! Graph attention, trained live or as a file recorded it. `#/graph` and `<attn-graph>` wrap it, and own its settings.

mod adjacency;
pub mod curves;
pub mod design;
pub mod node;
pub mod ranking;
mod recorded;
pub mod source;
pub mod trainer;

use std::rc::Rc;

use yew::prelude::*;

use self::recorded::Recorded;
use self::source::use_source;
use self::trainer::Trainer;
use crate::base::strings::Message;
use crate::data::graph::GivenGraph;
use crate::state::{Settings, SettingsPatch, change, reset};
use crate::t;
use crate::ui::hooks::{PtrEq, Status};
use crate::ui::open_files::bar::FileBar;
use crate::ui::open_files::{DataResult, DataState, DataSupply, use_given};
use crate::ui::views::params::{Param, Params, RangeParam};
use crate::ui::views::worker_status::{notices, use_worker};

/// Whoever sets one of these has asked for a network, as `train` does.
const NETWORK_SETTINGS: [&str; 4] = ["mechanism", "heads", "merge", "seed"];
/// A link with one of these holds the reader's work on a network, also if its file has weights.
const WORK_SETTINGS: [&str; 2] = ["epoch", "edits"];

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    #[prop_or_default]
    pub data: Option<DataResult<GivenGraph>>,
    pub notices: Vec<Message>,
    pub on_patch: Callback<SettingsPatch>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn GraphExplorer(Props { settings, data, notices: given_notices, on_patch, on_status }: &Props) -> Html {
    let params = Params::new(settings, on_patch);
    let (worker, remedies, backend_switch) = use_worker(&params);
    let DataSupply { giving, is_file, file, problems } = use_given(data.as_ref(), settings, worker.attempt);
    let is_awaited = matches!(giving, DataState::Awaited);
    let mut source = use_source(&params, &worker, giving);
    if let Some(file) = file.as_ref().filter(|_| source.given.is_some()) {
        source.name = file.about(file.name.clone(), settings);
    }

    // A network starts with random weights, which must not pass for those of the reader's file.
    let has_weights = source.given.as_ref().is_some_and(|given| given.weights.is_some());
    let is_from_file = source.given.as_ref().is_some_and(|given| given.is_from_file);
    let is_given = settings.get("graph").is_none_or(|graph| graph == "given");
    let needs_asking = has_weights || is_from_file || (is_file && is_given);
    let is_set = |names: &[&str]| names.iter().any(|name| settings.get(name).is_some());
    let is_implied =
        (is_set(&NETWORK_SETTINGS) && !has_weights) || (is_set(&WORK_SETTINGS) && (is_file || !has_weights));
    let train = params.switch("train", is_implied).value;
    let is_trained = train || !needs_asking;
    let on_train = on_patch.reform(|train| vec![change("train", train), reset("layer"), reset("head")]);
    let bar = html! {
        <FileBar {file} {settings} {on_patch}>
            if needs_asking && (is_awaited || source.given.is_some()) {
                { Param { value: train, set: on_train }.checkbox(t!("file-train")) }
            }
        </FileBar>
    };
    use_effect_with(((!is_trained).then(|| source.status.clone()), on_status.clone()), |(status, on_status)| {
        status.iter().for_each(|status| on_status.emit(status.clone()));
    });
    let all_notices = |params: &Params| [&given_notices[..], &problems, &params.problems()].concat();
    if is_trained {
        // Undoing the last edit must not end the training that the edits implied.
        let asking: SettingsPatch =
            (needs_asking && !is_set(&["train"])).then(|| change("train", true)).into_iter().collect();
        let on_patch = on_patch.reform(move |patch: SettingsPatch| [asking.clone(), patch].concat());
        return html! {
            <Trainer {settings} notices={all_notices(&params)} {source} {bar} {worker} {remedies} {backend_switch}
                {on_patch} {on_status} />
        };
    }

    let recorded = source.given.zip(source.graph.ok()).map(|(given, graph)| {
        let heads = given.heads_in_layers();
        let layer = params.index("layer", heads.len(), 0);
        let head = params.index("head", heads[layer.value], 0);
        let node = params.index("node", given.nodes.len(), 0);
        let layer = RangeParam { set: on_patch.reform(|layer| vec![change("layer", layer), reset("head")]), ..layer };
        html! {
            <Recorded given={PtrEq::from(given)} is_directed={graph.directed} name={source.name}
                places={Rc::new(source.places.unwrap_or_default())} picker={source.picker} {layer} {head} {node} />
        }
    });
    html! {
        <div class="graph-explorer">
            { bar }
            <div class="banners">
                { notices(&all_notices(&params)) }{ remedies.banner(&source.status, Html::default()) }
            </div>
            { recorded.unwrap_or_default() }
        </div>
    }
}
