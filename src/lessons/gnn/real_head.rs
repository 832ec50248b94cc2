//! The `real-head` step: a trained head's own queries, keys and values, sent along edges.

use std::rc::Rc;

use yew::prelude::*;

use super::masks::edges_where;
use super::pair::Pair;
use crate::analysis::focus::Selection;
use crate::analysis::grouping::HeadChoice;
use crate::browser::{Status, use_job, use_noted_experiment};
use crate::experiments::Agreement;
use crate::experiments::graph::Masking;
use crate::experiments::words::Qkv;
use crate::explorer::banner::Banner;
use crate::explorer::folder::{Holder, use_folder};
use crate::explorer::picker::ModelPicker;
use crate::explorer::session::{Download, use_session};
use crate::facts::Kind;
use crate::lessons::step::{Shown, StepProps};
use crate::protocol::{Job, Reply};
use crate::state::{Action, BUILTIN, ExplorerState, Named, change, reset};
use crate::tensor::Tensor;
use crate::views::knobs::Knob;
use crate::views::stage::about;
use crate::views::text::scientific;
use crate::views::tiles::controls;
use crate::{error, message, t};

const MOST_TOKENS: usize = 32;

fn first_rows(inputs: &Qkv, count: usize) -> Qkv {
    let [q, k, v] = inputs.parts().map(|part| Tensor::from_fn(count, part.columns(), |row, at| part.slice(row)[at]));
    Qkv { q, k, v }
}

#[component]
pub fn RealHead(props: &StepProps) -> Html {
    let (knobs, agreed_to) = (props.knobs(), use_state(|| None::<String>));
    let (model, text): (String, Knob<String>) =
        (knobs.parsed("model", || BUILTIN.to_owned()).value, knobs.parsed("text", || t!("example-echo")));
    let opening_layer = if model == BUILTIN { ExplorerState::opening().layer } else { 0 };
    let state = ExplorerState {
        hub: props.settings.get("hub").map(str::to_owned),
        backend: props.bench.backend,
        read_rows: knobs.switch("read-rows", true).value,
        autoload: agreed_to.as_ref() == Some(&model) || knobs.switch("autoload", false).value,
        text: text.value.clone(),
        layer: knobs.parsed("layer", || opening_layer).value,
        model,
        ..ExplorerState::default()
    };
    let (files, on_folder) = use_folder(&state.model, Holder::FirstRun);
    let session = use_session(&state, files.as_deref(), props.bench.attempt);
    let (layers, heads) = session.info.as_ref().map_or((1, 1), |info| (info.layers, info.heads));
    let (layer, head) = (knobs.index("layer", layers, opening_layer), knobs.index("head", heads, 0));

    let run = session.shown.as_ref().filter(|run| session.is_current && run.has(Kind::Own, layer.value));
    let job = run.map(|run| Job::Vectors { run: run.id, kind: Kind::Own, layer: layer.value, head: head.value });
    let vectors = use_job(job, 0, |vectors: &mut Option<Rc<(Qkv, f32, bool)>>, reply| {
        if let Reply::Vectors { q, k, v, scale, bias } = reply {
            *vectors = Some(Rc::new((Qkv { q: q.into(), k: k.into(), v: v.into() }, scale, bias.is_some())));
        }
    });
    // The edges here carry no position bias, such as T5's.
    let has_bias = vectors.value.as_ref().is_some_and(|vectors| vectors.2);
    // A causal model's first tokens can be drawn alone. A long text from the step before gives way to the example.
    let may_cut = !props.example.is_on_trial(props.id());
    let wanted = match (run, vectors.value, vectors.error) {
        (.., Some(error)) => Err(error),
        _ if has_bias || session.info.as_ref().is_some_and(|info| info.reads_images || info.decoder.is_some()) => {
            Err(error!(Unsupported, "error-lesson-model"))
        }
        (Some(run), ..) if run.tokens[0].len() > MOST_TOKENS && !(run.info.causal && may_cut) => {
            Err(error!(Limit, "error-too-many-nodes", count = run.tokens[0].len(), most = MOST_TOKENS))
        }
        (Some(run), Some(vectors), _) => {
            let count = run.tokens[0].len().min(MOST_TOKENS);
            let allowed = edges_where(count, |query, key| !run.info.causal || key <= query);
            let setup = Masking {
                inputs: first_rows(&vectors.0, count),
                scale: vectors.1,
                allowed,
                cut: None,
                multiplies: false,
            };
            Ok(Some((setup, run.tokens[0].iter().take(count).map(|token| token.label.clone()).collect::<Vec<_>>())))
        }
        _ => Ok(None),
    };
    let found = use_noted_experiment(&props.bench, wanted);
    let awaits_reader = run.is_none() && matches!(session.download, Download::Offered(_));
    let shown = found.latest.filter(|_| !awaits_reader).map(|trial| {
        let mut pair = Pair::new(&trial, &knobs);
        pair.is_trained = true;
        let shown = Shown::new([pair.drawings(props), pair.caption(), pair.verdict()])
            .value("layer", layer.value)
            .value("head", head.value);
        let Some(run) = run.filter(|_| found.status == Status::Ready) else { return shown };
        let own = run.layers[0][layer.value].slice(head.value);
        let own: Vec<f32> = trial
            .edges
            .ends()
            .iter()
            .map(|&[key, query]| own[query as usize * run.tokens[0].len() + key as usize])
            .collect();
        let source =
            about(&run.source(&state), layer.value, HeadChoice::One(head.value), Selection::cell(pair.query, pair.key));
        Shown {
            source: Some(source),
            ..shown.value("own", scientific(Agreement::between(&own, &trial.edge_weights).difference.into()))
        }
    });

    let (agree, current) = (agreed_to.setter(), state.model.clone());
    let dispatch = knobs.on_patch.reform(move |action| match action {
        Action::PickModel(model, _) => vec![change("model", model), reset("layer"), reset("head")],
        Action::ReadRows(read_rows) => vec![change("read-rows", read_rows)],
        Action::Backend(backend) => vec![change("backend", backend.name())],
        Action::Set(_) => Vec::new(),
        other => {
            agree.set((other == Action::Download(true)).then(|| current.clone()));
            Vec::new()
        }
    });
    let picker =
        html! { <ModelPicker state={Rc::new(state.clone())} text_only=true dispatch={&dispatch} {on_folder} /> };
    let cut_from = run.filter(|run| run.info.causal && may_cut).map(|run| run.tokens[0].len());
    let notices: Vec<_> = cut_from
        .filter(|&count| count > MOST_TOKENS)
        .map(|count| message!("first-tokens-only", count = count, most = MOST_TOKENS))
        .into_iter()
        .collect();
    let inputs = html! {
        <>
            { controls([picker, text.text_box(t!("text-label"))]) }
            { controls([layer.slider(t!("layer"), 1), head.slider(t!("head"), 1)]) }
            <Banner status={Status::Ready} download={session.download} model={state.model} {notices}
                live_layers={session.shown.as_ref().map_or(0, |run| run.arrived())} {dispatch} on_retry={Callback::noop()} />
        </>
    };
    props.show(&knobs, session.status.and(if awaits_reader { Status::Ready } else { found.status }), inputs, shown)
}
