//! The `flow` step: one token's way through a block of the built-in model. Each stage opens in place.

use yew::prelude::*;

use crate::app::lessons::answers::use_answers;
use crate::app::lessons::parts::{chips, guesses, head_map, text_with_examples};
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::Agreement;
use crate::experiments::model_query::{BlockActivations, ModelQuery, Output};
use crate::state::{BUILTIN, change, reset};
use crate::t;
use crate::ui::views::cells::Cells;
use crate::ui::views::text::{token, weight};
use crate::ui::views::tiles::{controls, row, share, tile, verdict};

/// Of the built-in model.
const LAYERS: usize = 3;

struct Stage<'a> {
    /// In links. Its strings are named after it.
    id: &'static str,
    /// On the residual stream, and not on a branch.
    is_stream: bool,
    words: [String; 2],
    parts: Vec<&'a Tensor>,
}

fn stages(flow: &BlockActivations) -> Vec<Stage<'_>> {
    let stage = |id, is_stream, words, parts| Stage { id, is_stream, words, parts };
    vec![
        stage("embedding", false, [t!("flow-embedding"), t!("flow-embedding-is")], vec![&flow.embedding]),
        stage("position", false, [t!("flow-position"), t!("flow-position-is")], vec![&flow.position]),
        stage("input", true, [t!("flow-input"), t!("flow-input-is")], vec![&flow.input]),
        stage("norm", false, [t!("flow-norm"), t!("flow-norm-is")], vec![&flow.normed]),
        stage("qkv", false, [t!("flow-qkv"), t!("flow-qkv-is")], vec![&flow.q, &flow.k, &flow.v]),
        stage("weights", false, [t!("flow-weights"), t!("flow-weights-is")], Vec::new()),
        stage("attended", false, [t!("flow-attended"), t!("flow-attended-is")], vec![&flow.attended]),
        stage("residual", true, [t!("flow-residual"), t!("flow-residual-is")], vec![&flow.midway]),
        stage("second-norm", false, [t!("flow-norm"), t!("flow-second-norm-is")], vec![&flow.normed_again]),
        stage("hidden", false, [t!("flow-hidden"), t!("flow-hidden-is")], vec![&flow.hidden]),
        stage("fed", false, [t!("flow-fed"), t!("flow-fed-is")], vec![&flow.fed]),
        stage("output", true, [t!("flow-output"), t!("flow-output-is")], vec![&flow.output]),
    ]
}

/// A few large numbers would leave the rest without colour.
fn typical_top(values: &[f32]) -> f32 {
    3.0 * (values.iter().map(|x| x * x).sum::<f32>() / values.len() as f32).sqrt()
}

struct Drawing<'a> {
    flow: &'a BlockActivations,
    words: &'a [String],
    token: usize,
    width: f32,
}

impl Drawing<'_> {
    fn heads(&self) -> usize {
        self.flow.weights.rows() / self.words.len()
    }

    /// The chosen token's numbers.
    fn strips(&self, stage: &Stage, width: f32) -> Html {
        let n = self.words.len();
        if stage.parts.is_empty() {
            let own = |head: usize| {
                MaskedMatrix::from_fn(1, n, |_, key| {
                    (key <= self.token).then(|| self.flow.weights.slice(head * n + self.token)[key])
                })
            };
            let across = ((width + 4.0) / self.heads() as f32 - 4.0) / n as f32;
            return (0..self.heads())
                .map(|head| Html::from(Cells::weights_up_to(own(head), 1.0, 14.0).cell_width(across)))
                .collect();
        }
        let strip = |part: &&Tensor| {
            let own = Tensor::new([1, part.columns()], part.slice(self.token).to_vec());
            let across = ((width + 4.0) / stage.parts.len() as f32 - 4.0) / part.columns() as f32;
            Html::from(Cells::signed(&own, typical_top(own.data()), 14.0).cell_width(across))
        };
        stage.parts.iter().map(strip).collect()
    }

    /// Every token's.
    fn opened(&self, stage: &Stage) -> Html {
        let n = self.words.len();
        let room = self.width - 44.0;
        if stage.parts.is_empty() {
            let cell = (share(room, self.heads()) / n as f32).min(16.0);
            let head = |(head, part): (usize, _)| {
                tile(
                    part,
                    t!("stepper-head", head = head),
                    Cells::weights_up_to(head_map(&self.flow.weights, head, |query, key| key <= query), 1.0, cell)
                        .row(self.token),
                )
            };
            return row((0..self.heads()).zip(["first", "second", "third", "fourth"]).map(head));
        }
        let names = if stage.parts.len() == 3 {
            vec![("queries", "Q"), ("keys", "K"), ("values", "V")]
        } else {
            vec![("vectors", "")]
        };
        row(stage.parts.iter().zip(names).map(|(part, (name, title))| {
            let across = (room - Cells::label_room(self.words)) / part.columns() as f32;
            tile(
                name,
                title,
                Cells::signed(*part, typical_top(part.data()), 13.0)
                    .cell_width(across)
                    .rows(self.words)
                    .row(self.token)
                    .with_legend(),
            )
        }))
    }
}

#[component]
pub fn FlowDiagram(props: &StepProps) -> Html {
    let params = props.params();
    let (text, text_box) = text_with_examples(&params, "text", t!("example-echo"), &[]);
    let layer = params.index("layer", LAYERS, 0);
    let probe = ModelQuery {
        model: BUILTIN.into(),
        text,
        asks: vec![Output::Flow(layer.value), Output::GuessesAtEach],
        ..ModelQuery::default()
    };
    let answers = use_answers(props, &params, vec![probe]);
    let shown = answers.first().and_then(|heard| {
        let flow = heard.flow.as_ref()?;
        let words = heard.labels();
        let open = props.settings.get("open");
        let chosen = params.index("query", words.len(), words.len() - 1);
        let drawing = Drawing { flow, words: &words, token: chosen.value, width: props.width };
        let next = &heard.guesses[chosen.value];
        let line = |id: &'static str, is_stream: bool, [name, about]: &[String; 2], summary: Html, inside: &dyn Fn() -> Html| {
            let is_open = open == Some(id);
            html! {
                <li key={id} class={classes!(is_stream.then_some("stream"))} data-part={id}>
                    <button aria-expanded={is_open.to_string()} onclick={params.patching(vec![if is_open { reset("open") } else { change("open", id) }])}>
                        <span>{ name }</span><span class="strips">{ summary }</span>
                    </button>
                    if is_open { <div class="inside"><p>{ about }</p>{ inside() }</div> }
                </li>
            }
        };
        let strip_width = (props.width - if props.is_narrow() { 168.0 } else { 220.0 }).max(100.0);
        let all = stages(flow);
        let lines = all.iter().map(|stage| line(stage.id, stage.is_stream, &stage.words, drawing.strips(stage, strip_width), &|| drawing.opened(stage)));
        let likeliest = html! { <>{ token("plain", &next[0].0) }<b>{ weight(next[0].1) }</b></> };
        let prediction = line("prediction", true, &[t!("flow-prediction"), t!("flow-prediction-is")], likeliest, &|| guesses(next));

        let sum: Vec<f32> = (0..flow.input.data().len()).map(|at| [&flow.input, &flow.attended, &flow.fed].map(|part| part.data()[at]).iter().sum()).collect();
        let figure = Shown::new([
            chips(&words, chosen.value, &chosen.set),
            html! { <ol class="flow">{ for lines }{ prediction }</ol> },
            verdict(t!("sides-flow"), Agreement::between(&sum, flow.output.data())),
        ]);
        Some(figure.value("token", token("query", &words[chosen.value])).value("width", flow.input.columns()).value("heads", drawing.heads()).value("next", token("plain", &next[0].0)))
    });
    answers.show(props, &params, controls([text_box, layer.buttons(t!("flow-block"))]), shown)
}
