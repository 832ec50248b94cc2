//! Generation, as the page sees it: it asks for one token at a time, and each adds a row to every map.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use super::run_view::RunView;
use crate::base::error::Error;
use crate::base::tensor::Tensor;
use crate::data::model_info::AttentionKind;
use crate::data::prediction::Sampling;
use crate::data::token::Continuation;
use crate::protocol::{Job, JobId, Reply};
use crate::ui::hooks::{PtrEq, RunningJob};

#[derive(Clone, Default, PartialEq)]
pub struct Growth {
    /// The tokens that are shown.
    pub count: usize,
    /// The same, as plain text.
    pub text: String,
    /// More are wanted, and can come.
    pub is_growing: bool,
    /// The model would add nothing to those shown.
    pub has_ended: bool,
    pub error: Option<Error>,
}

struct Step {
    /// As it stood after this step.
    continuation: Continuation,
    /// `[layers, heads, keys]`
    rows: Vec<(AttentionKind, Tensor)>,
}

#[derive(Default)]
struct Steps {
    /// They outlast an undo, so that going forward again costs nothing.
    made: Vec<Step>,
    end: Option<Result<(), Error>>,
    running: Option<RunningJob>,
}

/// A layer's `[heads, queries, keys]`, with a row more for each step.
fn extended(layer: &Tensor, index: usize, added: &[&Tensor]) -> Tensor {
    let heads = layer.rows();
    let keys = added.last().map_or(layer.columns(), |rows| rows.columns());
    let mut data = Vec::with_capacity(heads * (layer.shape()[1] + added.len()) * keys);
    for head in 0..heads {
        let new_rows = added.iter().map(|rows| &rows.slice(index)[head * rows.columns()..][..rows.columns()]);
        for row in layer.slice(head).chunks_exact(layer.columns()).chain(new_rows) {
            data.extend_from_slice(row);
            data.resize(data.len() + keys - row.len(), 0.0);
        }
    }
    Tensor::new([heads, layer.shape()[1] + added.len(), keys], data)
}

fn grown(mut run: RunView, steps: &[Step]) -> RunView {
    let mut tokens = run.last_tokens().to_vec();
    let Continuation { tokens: generated, joined_word, .. } = &steps[steps.len() - 1].continuation;
    if let Some((word, joined)) =
        tokens.iter_mut().rev().find_map(|token| token.word.as_mut()).zip(joined_word.as_ref())
    {
        word.clone_from(joined);
    }
    tokens.extend_from_slice(generated);
    run.tokens[usize::from(run.info.decoder.is_some())] = PtrEq::new(tokens);
    for (place, (kind, _)) in steps[0].rows.iter().enumerate() {
        let added: Vec<_> = steps.iter().map(|step| &step.rows[place].1).collect();
        for (index, layer) in run.layers[*kind as usize].iter_mut().enumerate() {
            *layer = PtrEq::new(extended(layer, index, &added));
        }
    }
    run
}

/// The run with up to `wanted` tokens more. `can_begin` says that the whole model is here.
#[hook]
pub fn use_growth(
    run: Option<RunView>,
    wanted: usize,
    sampling: Sampling,
    can_begin: bool,
) -> (Option<RunView>, Growth) {
    let redraw = use_force_update();
    let revisions = use_mut_ref(|| 0);
    let ready: Option<JobId> =
        run.as_ref().filter(|run| can_begin && run.info.generates && run.is_complete()).map(|run| run.id);
    let shared = use_memo((ready, sampling), |_| RefCell::new(Steps::default()));
    let mut steps = shared.borrow_mut();
    let count = steps.made.len().min(wanted);
    let can_grow = steps.made.len() < wanted && steps.end.is_none();

    if let Some(run) = ready.filter(|_| can_grow && steps.running.is_none()) {
        let owner = Rc::downgrade(&shared);
        steps.running = Some(RunningJob::start(&Job::Grow { run, index: count, sampling }, move |reply| {
            let Some(owner) = owner.upgrade() else { return };
            let mut steps = owner.borrow_mut();
            match reply {
                Reply::Grown { continuation, rows } => {
                    let rows = rows.into_iter().map(|(kind, rows)| (kind, rows.into())).collect();
                    steps.made.push(Step { continuation, rows });
                }
                Reply::Failed { error, .. } => steps.end = Some(Err(error)),
                Reply::Lost {} => return,
                _ => steps.end = Some(Ok(())),
            }
            steps.running = None;
            redraw.force_update();
        }));
    }
    let longer = use_memo((run, sampling, count), |(run, ..)| {
        let Some(run) = run.clone().filter(|_| count > 0) else { return run.clone() };
        *revisions.borrow_mut() += 1;
        Some(RunView { revision: *revisions.borrow(), ..grown(run, &steps.made[..count]) })
    });
    let end = steps.end.clone().filter(|_| count == steps.made.len());
    let is_growing = can_begin && can_grow && longer.as_ref().as_ref().is_some_and(|run| run.info.generates);
    let text = steps.made[..count].last().map(|step| step.continuation.text.clone()).unwrap_or_default();
    ((*longer).clone(), Growth { count, text, is_growing, has_ended: end.is_some(), error: end.and_then(Result::err) })
}
