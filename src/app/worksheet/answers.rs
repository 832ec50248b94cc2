//! A student's answers. They are kept in the browser under their problem, so they outlast a reload, and come back
//! whenever that problem does.

use std::collections::BTreeSet;
use std::rc::Rc;

use gloo_timers::callback::Timeout;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use super::entry::EntryEvent;
use super::setup::Setup;
use crate::data::worksheet::{Answers, Cell, Inputs, MAX_SIZE, Step};
use crate::ui::hooks::{FrameContext, load_preference, store_preference};

const PREFERENCE: &str = "worksheet";
/// How many problems' answers are kept.
const MAX_PROBLEMS: usize = 100;
/// A half-typed answer is not marked wrong until the student leaves its cell, or has paused for this long.
const TYPING_PAUSE_MS: u32 = 1200;

pub enum AnswerAction {
    Entry(Cell, EntryEvent),
    Reveal(Vec<Cell>),
    /// Hides these cells again. What was typed in them comes back.
    Conceal(Vec<Cell>),
    Clear(Vec<Cell>),
}

pub struct StudentWork {
    pub answers: Answers,
    pub revealed: BTreeSet<Cell>,
    /// The cell whose answer may be half typed.
    pub typing: Option<Cell>,
    pub apply: Callback<AnswerAction>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedProblem {
    problem: String,
    answers: Vec<(Cell, String)>,
}

fn load_saved() -> Vec<SavedProblem> {
    load_preference(PREFERENCE).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
}

/// Puts `latest` first in the list, in place of any earlier answers to its problem.
fn put_first(saved: &mut Vec<SavedProblem>, latest: SavedProblem) {
    saved.retain(|other| other.problem != latest.problem);
    saved.insert(0, latest);
    saved.truncate(MAX_PROBLEMS);
}

/// The text under which a problem's answers are kept.
fn problem_key(Inputs { grids, heads, is_causal }: &Inputs) -> String {
    let matrices: Vec<_> = grids.iter().map(|(quantity, grid)| format!("{}={grid}", quantity.symbol())).collect();
    format!("{}|heads={heads}|causal={is_causal}", matrices.join("|"))
}

#[derive(Default)]
struct AnswerMemory {
    problem: String,
    hidden: BTreeSet<Step>,
    answers: Answers,
    revealed: BTreeSet<Cell>,
    typing: Option<Cell>,
    pause: Option<Timeout>,
    /// What has been answered since the page was opened, for a browser that denies storage.
    unstored: Vec<SavedProblem>,
}

impl AnswerMemory {
    fn follow(&mut self, setup: &Setup) {
        let problem = problem_key(&setup.inputs);
        if problem != self.problem {
            let saved = self.unstored.iter().cloned().chain(load_saved()).find(|saved| saved.problem == problem);
            self.answers = saved.map(|saved| saved.answers.into_iter().collect()).unwrap_or_default();
            self.revealed.clear();
            self.problem = problem;
        }
        if setup.hidden != self.hidden {
            self.revealed.clear();
            self.hidden = setup.hidden.clone();
        }
    }

    fn save(&mut self) {
        self.answers.retain(|_, text| !text.is_empty());
        let latest =
            SavedProblem { problem: self.problem.clone(), answers: self.answers.clone().into_iter().collect() };
        // Another worksheet may have saved its own answers meanwhile.
        let mut saved = load_saved();
        put_first(&mut saved, latest.clone());
        store_preference(PREFERENCE, &serde_json::to_string(&saved).unwrap_or_default());
        put_first(&mut self.unstored, latest);
    }

    fn apply(&mut self, action: AnswerAction) {
        self.typing = None;
        match action {
            AnswerAction::Entry(cell, EntryEvent::Typed(text)) => {
                self.typing = Some(cell);
                self.answers.insert(cell, text);
                self.save();
            }
            AnswerAction::Entry(first, EntryEvent::Pasted(grid)) => {
                for (row, texts) in (first.row..MAX_SIZE).zip(grid.rows) {
                    let cells = (first.column..MAX_SIZE).map(|column| first.block.cell(row, column));
                    self.answers.extend(cells.zip(texts));
                }
                self.save();
            }
            AnswerAction::Entry(_, EntryEvent::Finished) => {}
            AnswerAction::Reveal(cells) => self.revealed.extend(cells),
            AnswerAction::Conceal(cells) => self.revealed.retain(|cell| !cells.contains(cell)),
            AnswerAction::Clear(cells) => {
                self.answers.retain(|cell, _| !cells.contains(cell));
                self.save();
            }
        }
    }
}

/// Whether the figure in `shell` is the Share dialog's picture of what students will get.
fn is_preview(shell: &NodeRef) -> Option<bool> {
    let host = js_sys::Reflect::get(&shell.get()?.get_root_node(), &"host".into()).ok()?;
    host.dyn_ref::<Element>()?.matches(".preview *").ok()
}

#[hook]
pub fn use_answers(setup: &Setup) -> StudentWork {
    let memory = use_mut_ref(AnswerMemory::default);
    let redraw = use_force_update();
    memory.borrow_mut().follow(setup);
    let shows_answers = use_state_eq(|| true);
    let frame = use_context::<FrameContext>().unwrap_or_default();
    use_effect_with(frame.shell, {
        let set_shows_answers = shows_answers.setter();
        move |shell| set_shows_answers.set(is_preview(shell) != Some(true))
    });
    let apply = use_callback((), {
        let memory = memory.clone();
        move |action, ()| {
            memory.borrow_mut().apply(action);
            let end_typing = {
                let memory = Rc::downgrade(&memory);
                let redraw = redraw.clone();
                move || {
                    if memory.upgrade().is_some_and(|memory| memory.borrow_mut().typing.take().is_some()) {
                        redraw.force_update();
                    }
                }
            };
            memory.borrow_mut().pause = Some(Timeout::new(TYPING_PAUSE_MS, end_typing));
            redraw.force_update();
        }
    });
    let memory = memory.borrow();
    let answers = if *shows_answers { memory.answers.clone() } else { Answers::new() };
    StudentWork { answers, revealed: memory.revealed.clone(), typing: memory.typing, apply }
}
