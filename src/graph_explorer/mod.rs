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
use crate::browser::{Same, Status};
use crate::desk::bar::FileBar;
use crate::desk::{Given, Supply, use_given};
use crate::graph::GivenGraph;
use crate::state::{Patch, Settings, change, reset};
use crate::strings::Message;
use crate::t;
use crate::views::bench::{notices, use_bench};
use crate::views::knobs::{Knob, Knobs};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub settings: Rc<Settings>,
    #[prop_or_default]
    pub data: Option<Given<GivenGraph>>,
    pub notices: Vec<Message>,
    pub on_patch: Callback<Patch>,
    pub on_status: Callback<Status>,
}

#[component]
pub fn GraphExplorer(Props { settings, data, notices: given_notices, on_patch, on_status }: &Props) -> Html {
    let knobs = Knobs::new(settings, on_patch);
    let (bench, remedies, backend_switch) = use_bench(&knobs);
    let Supply { giving, file, problems } = use_given(data.as_ref(), settings, bench.attempt);
    let source = use_source(&knobs, &bench, giving);
    let weighted = source.given.clone().filter(|given| given.weights.is_some());
    let train = knobs.switch("train", false);
    let bar = html! {
        <FileBar file={file.clone()} {settings} {on_patch}>
            if weighted.is_some() { { Knob { value: train.value, set: on_patch.reform(|train| vec![change("train", train), reset("head")]) }.checkbox(t!("file-train")) } }
        </FileBar>
    };
    let recorded = weighted.filter(|_| !train.value).zip(source.graph.clone().ok());
    use_effect_with((recorded.as_ref().map(|_| source.status.clone()), on_status.clone()), |(status, on_status)| {
        status.iter().for_each(|status| on_status.emit(status.clone()));
    });
    let all_notices = |knobs: &Knobs| [&given_notices[..], &problems, &knobs.problems()].concat();
    let Some((given, graph)) = recorded else {
        return html! { <Trainer {settings} notices={all_notices(&knobs)} {source} {bar} {bench} {remedies} {backend_switch} {on_patch} {on_status} /> };
    };
    let heads = given.weights.as_ref().map_or(1, |weights| weights.shape[1]);
    let (head, node) = (knobs.index("head", heads, 0), knobs.index("node", given.nodes.len(), 0));
    html! {
        <div class="graph-explorer">
            { bar }
            <div class="banners">{ notices(&all_notices(&knobs)) }{ remedies.banner(&source.status, Html::default()) }</div>
            <Recorded given={Same::from(given)} is_directed={graph.directed} name={file.map_or(source.name, |(name, _)| name)}
                places={Rc::new(source.places.unwrap_or_default())} picker={source.picker} {head} {node} />
        </div>
    }
}
