//! The `state`, `chunks` and `break` steps: linear attention in its three forms.

use yew::prelude::*;

use crate::app::lessons::sentence::Sentence;
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::Agreement;
use crate::experiments::rnn::LinearAttentionForms;
use crate::experiments::words::{MAX_WORDS, Qkv, WIDTH, embed};
use crate::ui::hooks::{ExperimentResult, use_noted_experiment};
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::RangeParam;
use crate::ui::views::player::Player;
use crate::ui::views::text::token;
use crate::ui::views::tiles::{GAP, caption, controls, row, share, tile, verdict};
use crate::{rich, t};

type Run = ExperimentResult<LinearAttentionForms, Vec<String>>;

#[component]
pub fn Forms(props: &StepProps) -> Html {
    let params = props.params();
    let id = props.id();
    let sentence = Sentence::read(&params);
    let chunk = params.number("chunk", 1..=MAX_WORDS, 3);
    let [softmax, unmasked] = ["softmax", "no-mask"].map(|name| params.switch(name, false));
    let wanted = sentence.words.map(|words| {
        Some((
            LinearAttentionForms {
                inputs: Qkv::of(&embed(&words, true)),
                chunk: chunk.value,
                softmax: softmax.value,
                causal: !unmasked.value,
            },
            words,
        ))
    });
    let found = use_noted_experiment(&props.worker, wanted);
    let shown = found.latest.map(|run| match id {
        "chunks" => chunks(props, &run),
        "break" => broken(props, &run),
        _ => stepping(props, &run, params.index("token", run.note.len(), 2)),
    });
    let dials = match id {
        "chunks" => vec![chunk.slider(t!("chunk"), 1)],
        "break" => vec![softmax.checkbox(t!("fault-softmax")), unmasked.checkbox(t!("fault-unmasked"))],
        _ => Vec::new(),
    };
    props.show(&params, found.status, controls([sentence.text_box].into_iter().chain(dials)), shown)
}

/// The first `rows` of a map. The rest are blank.
fn so_far(map: &MaskedMatrix, rows: usize) -> MaskedMatrix {
    MaskedMatrix::from_fn(map.rows, map.columns, |row, column| {
        map.get(row, column).map(|value| if row < rows { value } else { 0.0 })
    })
}

fn matrix(run: &Run, rows: usize, side: f32) -> Cells {
    let words = &run.note;
    let high = run.weights.cells().flatten().fold(0.0, f32::max);
    Cells::weights_up_to(
        so_far(&run.weights, rows),
        high,
        ((side - Cells::label_room(words)) / words.len() as f32).min(36.0),
    )
    .rows(words)
    .columns(words)
    .with_values()
}

/// One of `count` side by side.
fn outputs(props: &StepProps, run: &Run, output: &Tensor, rows: usize, count: usize) -> Cells {
    let high = run.parallel.largest_magnitude().max(run.recurrent.largest_magnitude());
    let across = (share(props.width - Cells::label_room(&run.note), count) / WIDTH as f32).min(24.0);
    Cells::signed(so_far(&output.into(), rows), high, (110.0 / run.note.len() as f32).clamp(10.0, 16.0))
        .cell_width(across)
}

fn agreement(a: &Tensor, b: &Tensor) -> Agreement {
    Agreement::between(a.data(), b.data())
}

fn stepping(props: &StepProps, run: &Run, dial: RangeParam<usize>) -> Shown {
    let at = dial.value;
    let words = &run.note;
    let side = if props.is_narrow() { props.width } else { (props.width / 2.0).min(280.0) };
    let cell = if props.is_narrow() { 22.0 } else { ((props.width - side - 2.0 * GAP) / (WIDTH + 2) as f32).min(26.0) };
    let part = |state: &Tensor, first: usize, columns: usize| {
        Tensor::from_fn(WIDTH, columns, |row, column| state.slice(row)[first + column])
    };
    // One scale for all the steps, so that the state is seen to grow.
    let state = |first: usize, columns: usize| {
        let high = run.states.iter().map(|state| part(state, first, columns).largest_magnitude()).fold(0.0, f32::max);
        Cells::signed(&part(&run.states[at], first, columns), high, cell)
    };
    let matrix = matrix(run, at + 1, side)
        .row(at)
        .on_point(t!("hint-word"), dial.set.reform(|pointed: PointedCell| pointed.cell[0]));
    let output = |tensor| outputs(props, run, tensor, at + 1, 2).row(at);
    Shown::new([
        html! { <Player label={t!("token")} {dial} is_ready=true milliseconds={700} /> },
        row([
            tile("matrix", t!("tile-parallel"), matrix),
            tile("state", t!("tile-state"), state(0, WIDTH).with_legend()),
            tile("normaliser", t!("tile-normaliser"), state(WIDTH, 1)),
        ]),
        row([
            tile("parallel outputs", t!("tile-parallel-output"), output(&run.parallel).rows(words)),
            tile("recurrent outputs", t!("tile-recurrent-output"), output(&run.recurrent)),
        ]),
        caption(rich!(
            "caption-state",
            word = token("query", &words[at]),
            keys = at + 1,
            numbers = run.states[at].data().len()
        )),
        verdict(t!("sides-forms"), agreement(&run.parallel, &run.recurrent)),
    ])
    .value("numbers", run.states[at].data().len())
}

fn chunks(props: &StepProps, run: &Run) -> Shown {
    let count = run.note.len();
    let chunk = run.setup.chunk;
    let blocks = || (0..count).step_by(chunk).map(|first| (first as f32, chunk.min(count - first) as f32));
    let matrix = blocks().fold(matrix(run, count, props.width.min(330.0)), |cells, (first, length)| {
        let carried = html! { <rect class="carried" y={first.to_string()} width={first.to_string()} height={length.to_string()} /> };
        cells.mark(carried).outline("key", [first; 2], [length; 2])
    });
    let output = |tensor| outputs(props, run, tensor, count, 3);
    Shown::new([
        row([tile("matrix blocks", t!("tile-chunks"), matrix)]),
        row([
            tile("parallel outputs", t!("tile-parallel-output"), output(&run.parallel).rows(&run.note)),
            tile("recurrent outputs", t!("tile-recurrent-output"), output(&run.recurrent)),
            tile("chunked outputs", t!("tile-chunked-output"), output(&run.chunked)),
        ]),
        verdict(
            t!("sides-three-forms"),
            agreement(&run.parallel, &run.chunked)
                .worse(agreement(&run.recurrent, &run.chunked))
                .worse(agreement(&run.parallel, &run.recurrent)),
        ),
    ])
    .value("chunks", blocks().count())
    .value("cells", blocks().map(|(_, length)| length * length).sum::<f32>())
    .value("pairs", count * count)
}

fn broken(props: &StepProps, run: &Run) -> Shown {
    let count = run.note.len();
    let whole = agreement(&run.parallel, &run.recurrent);
    let agrees = |&row: &usize| {
        Agreement { scale: whole.scale, ..Agreement::between(run.parallel.slice(row), run.recurrent.slice(row)) }
            .holds()
    };
    let agreeing: Vec<usize> = (0..count).filter(agrees).collect();
    let outcome = match agreeing[..] {
        [] => "none",
        [0] => "first",
        [only] if only + 1 == count => "last",
        _ => "all",
    };
    let gaps = Tensor::from_fn(count, WIDTH, |row, at| run.parallel.slice(row)[at] - run.recurrent.slice(row)[at]);
    let output = |tensor| outputs(props, run, tensor, count, 3);
    let shown = Shown::new([
        row([tile("matrix", t!("tile-parallel"), matrix(run, count, props.width.min(330.0)))]),
        row([
            tile("parallel outputs", t!("tile-parallel-output"), output(&run.parallel).rows(&run.note)),
            tile("recurrent outputs", t!("tile-recurrent-output"), output(&run.recurrent)),
            tile(
                "gap",
                t!("tile-difference"),
                agreeing
                    .iter()
                    .fold(output(&gaps), |cells, &row| cells.outline("value", [row as f32, 0.0], [1.0, WIDTH as f32])),
            ),
        ]),
        verdict(t!("sides-forms"), whole),
    ]);
    Shown { outcome: Some(outcome), ..shown.value("agreeing", agreeing.len()).value("words", count) }
}
