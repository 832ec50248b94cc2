//! The `real-head` step: a trained head's own queries, keys and values, sent along edges.

use std::rc::Rc;

use yew::prelude::*;

use super::masks::edges_where;
use super::pair::Pair;
use crate::app::explorer::banner::Banner;
use crate::app::explorer::folder::{Holder, use_folder};
use crate::app::explorer::picker::ModelPicker;
use crate::app::explorer::session::{Download, use_session};
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::analysis::focus::Selection;
use crate::data::analysis::grouping::HeadChoice;
use crate::data::model_info::AttentionKind;
use crate::experiments::Agreement;
use crate::experiments::gnn::MaskedAttention;
use crate::experiments::words::Qkv;
use crate::protocol::{Job, Reply};
use crate::state::{BUILTIN, ExplorerAction, ExplorerState, Named, change, reset};
use crate::ui::hooks::{Status, use_job, use_noted_experiment};
use crate::ui::views::params::Param;
use crate::ui::views::stage::about;
use crate::ui::views::text::scientific;
use crate::ui::views::tiles::controls;
use crate::{error, message, t};

const MOST_TOKENS: usize = 32;

fn first_rows(inputs: &Qkv, count: usize) -> Qkv {
    let [q, k, v] = inputs.parts().map(|part| Tensor::from_fn(count, part.columns(), |row, at| part.slice(row)[at]));
    Qkv { q, k, v }
}

#[component]
pub fn RealHead(props: &StepProps) -> Html {
    let params = props.params();
    let agreed_to = use_state(|| None::<String>);
    let (model, text): (String, Param<String>) =
        (params.parsed("model", || BUILTIN.to_owned()).value, params.parsed("text", || t!("example-echo")));
    let opening_layer = if model == BUILTIN { ExplorerState::opening().layer } else { 0 };
    let state = ExplorerState {
        hub: props.settings.get("hub").map(str::to_owned),
        backend: props.worker.backend,
        read_rows: params.switch("read-rows", true).value,
        autoload: agreed_to.as_ref() == Some(&model) || params.switch("autoload", false).value,
        text: text.value.clone(),
        layer: params.parsed("layer", || opening_layer).value,
        model,
        ..ExplorerState::default()
    };
    let (files, on_folder) = use_folder(&state.model, Holder::FirstRun);
    let session = use_session(&state, files.as_deref(), props.worker.attempt);
    let (layers, heads) = session.info.as_ref().map_or((1, 1), |info| (info.layers, info.heads));
    let layer = params.index("layer", layers, opening_layer);
    let head = params.index("head", heads, 0);

    let run =
        session.shown.as_ref().filter(|run| session.is_current && run.has(AttentionKind::SelfAttention, layer.value));
    let job = run.map(|run| Job::Vectors {
        run: run.id,
        kind: AttentionKind::SelfAttention,
        layer: layer.value,
        head: head.value,
    });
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
        (Some(run), ..)
            if run.tokens[0].len() > MOST_TOKENS && !(run.info.is_causal(AttentionKind::SelfAttention) && may_cut) =>
        {
            Err(error!(Limit, "error-too-many-nodes", count = run.tokens[0].len(), most = MOST_TOKENS))
        }
        (Some(run), Some(vectors), _) => {
            let count = run.tokens[0].len().min(MOST_TOKENS);
            let mask = run.info.layer(AttentionKind::SelfAttention, layer.value).mask;
            let allowed = edges_where(count, |query, key| mask.visible_keys(query, count, count).contains(&key));
            let setup = MaskedAttention {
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
    let found = use_noted_experiment(&props.worker, wanted);
    let awaits_reader = run.is_none() && matches!(session.download, Download::Offered(_));
    let shown = found.latest.filter(|_| !awaits_reader).map(|trial| {
        let mut pair = Pair::new(&trial, &params);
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

    let agree = agreed_to.setter();
    let current = state.model.clone();
    let dispatch = params.on_patch.reform(move |action| match action {
        ExplorerAction::PickModel(model, _) => vec![change("model", model), reset("layer"), reset("head")],
        ExplorerAction::ReadRows(read_rows) => vec![change("read-rows", read_rows)],
        ExplorerAction::Backend(backend) => vec![change("backend", backend.name())],
        ExplorerAction::Set(_) => Vec::new(),
        other => {
            agree.set((other == ExplorerAction::Download(true)).then(|| current.clone()));
            Vec::new()
        }
    });
    let picker =
        html! { <ModelPicker state={Rc::new(state.clone())} text_only=true dispatch={&dispatch} {on_folder} /> };
    let cut_from =
        run.filter(|run| run.info.is_causal(AttentionKind::SelfAttention) && may_cut).map(|run| run.tokens[0].len());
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
    props.show(&params, session.status.and(if awaits_reader { Status::Ready } else { found.status }), inputs, shown)
}
