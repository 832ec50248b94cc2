//! Turns the reader's changes to the inputs into settings, and keeps the typed numbers that a change takes away.

use std::rc::Rc;

use yew::prelude::*;

use super::entry::EntryEvent;
use super::setup::{Origin, SIZE_SETTINGS, Setup};
use crate::base::strings::Message;
use crate::data::worksheet::{Cell, Grid, Grids, MAX_SIZE, ProblemSize, Quantity};
use crate::message;
use crate::state::{Named, Settings, SettingsPatch, change, reset};
use crate::ui::hooks::use_queued_callback;

/// "New problem" draws a seed up to this, which is short enough to read out to a class.
const MAX_DRAWN_SEED: f64 = 9999.0;

pub enum InputEdit {
    Entry(Cell, EntryEvent),
    Resize(ProblemSize),
    /// Cuts every matrix down to the largest size allowed.
    Crop,
    Seed(u64),
    NewProblem,
    Undo,
}

pub struct Edits {
    pub apply: Callback<InputEdit>,
    pub can_undo: bool,
    /// Why the latest paste was not taken.
    pub refusal: Option<Message>,
}

#[derive(Default)]
struct EditMemory {
    /// Each matrix at its largest, so that making it smaller and larger again loses nothing.
    largest: Grids,
    /// The patch that brings back the typed numbers that were last replaced.
    undo: Option<SettingsPatch>,
    refusal: Option<Message>,
}

/// The settings that say what the inputs are.
fn input_settings() -> impl Iterator<Item = &'static str> {
    Quantity::INPUTS.map(Quantity::setting).into_iter().chain(SIZE_SETTINGS).chain(["seed", "labels", "from"])
}

/// The patch that makes these the reader's own numbers. It holds all of them, so that a link needs nothing else.
fn typed(setup: &Setup, grids: &Grids) -> SettingsPatch {
    let mut patch: SettingsPatch = SIZE_SETTINGS.into_iter().chain(["seed"]).map(reset).collect();
    patch.extend(grids.iter().map(|(quantity, grid)| change(quantity.setting(), grid)));
    patch.push(change("from", setup.start.value.name()));
    patch.extend((!setup.labels.value.is_empty()).then(|| change("labels", &setup.labels.value)));
    patch
}

fn from_seed(setup: &Setup, seed: u64, size: ProblemSize) -> SettingsPatch {
    let lengths = |size: ProblemSize| [size.tokens, size.x_dimensions, size.qk_dimensions, size.v_dimensions];
    let mut patch: SettingsPatch = input_settings().filter(|&name| name != "labels").map(reset).collect();
    for ((name, length), default) in SIZE_SETTINGS.into_iter().zip(lengths(size)).zip(lengths(ProblemSize::DEFAULT)) {
        patch.extend((length != default).then(|| change(name, length)));
    }
    patch.extend([change("seed", seed), change("from", setup.start.value.name())]);
    patch
}

impl EditMemory {
    fn keep_for_undo(&mut self, settings: &Settings) {
        if Quantity::INPUTS.iter().any(|quantity| settings.get(quantity.setting()).is_some()) {
            let entry = |name: &str| (name.to_owned(), settings.get(name).map(str::to_owned));
            self.undo = Some(input_settings().map(entry).collect());
        }
    }

    /// Changes only those of each matrix's axes that the new size changes.
    fn resize(&mut self, grids: &mut Grids, old: ProblemSize, new: ProblemSize) {
        for (&quantity, grid) in grids {
            let length = |axis: usize, current: usize| {
                let wanted = new.shape(quantity)[axis];
                if wanted == old.shape(quantity)[axis] { current } else { wanted }
            };
            let rows = length(0, grid.height());
            let columns = length(1, grid.width());
            let largest = self.largest.entry(quantity).or_default();
            *largest = largest.resized(largest.height().max(rows), largest.width().max(columns));
            largest.overlay(grid, 0, 0);
            *grid = largest.resized(rows, columns);
        }
    }

    /// Several rows pasted into the first cell replace the matrix. Anything else is written over it from that cell.
    fn paste(&mut self, grid: &mut Grid, Cell { block, row, column }: Cell, pasted: Grid) -> Option<()> {
        let rows = row + pasted.height();
        let columns = column + pasted.width();
        if rows.max(columns) > MAX_SIZE {
            let name = block.quantity.symbol();
            self.refusal =
                Some(message!("worksheet-paste-size", name = name, rows = rows, columns = columns, limit = MAX_SIZE));
            return None;
        }
        if row == 0 && column == 0 && pasted.height() > 1 {
            *grid = pasted;
        } else {
            grid.overlay(&pasted, row, column);
        }
        Some(())
    }

    fn patch_for(&mut self, edit: InputEdit, setup: &Setup, settings: &Settings) -> Option<SettingsPatch> {
        if !matches!(edit, InputEdit::Entry(_, EntryEvent::Finished)) {
            self.refusal = None;
        }
        let mut grids = setup.inputs.grids.clone();
        match edit {
            InputEdit::Entry(cell, EntryEvent::Typed(text)) => {
                grids.get_mut(&cell.block.quantity)?.set(cell.row, cell.column, &text);
            }
            InputEdit::Entry(cell, EntryEvent::Pasted(pasted)) => {
                self.paste(grids.get_mut(&cell.block.quantity)?, cell, pasted)?;
                self.keep_for_undo(settings);
            }
            InputEdit::Entry(_, EntryEvent::Finished) => return None,
            InputEdit::Resize(size) => match setup.origin {
                Origin::Seed(seed) => return Some(from_seed(setup, seed, size)),
                _ => {
                    // With one head, W_O is not in use, but it must still fit when the reader goes back to two.
                    if let Some(text) = settings.get(Quantity::Wo.setting()) {
                        grids.entry(Quantity::Wo).or_insert_with(|| Grid::parse(text));
                    }
                    self.resize(&mut grids, setup.size(), size);
                }
            },
            InputEdit::Crop => {
                self.keep_for_undo(settings);
                for grid in grids.values_mut() {
                    grid.rows.truncate(MAX_SIZE);
                    grid.rows.iter_mut().for_each(|row| row.truncate(MAX_SIZE));
                }
            }
            InputEdit::Seed(seed) => {
                self.keep_for_undo(settings);
                self.largest.clear();
                return Some(from_seed(setup, seed, setup.size()));
            }
            InputEdit::NewProblem => {
                let draw = || (js_sys::Math::random() * MAX_DRAWN_SEED) as u64 + 1;
                let seed = std::iter::repeat_with(draw).find(|&seed| setup.origin != Origin::Seed(seed))?;
                return self.patch_for(InputEdit::Seed(seed), setup, settings);
            }
            InputEdit::Undo => return self.undo.take(),
        }
        Some(typed(setup, &grids))
    }
}

#[hook]
pub fn use_edits(settings: &Rc<Settings>, setup: &Setup, on_patch: &Callback<SettingsPatch>) -> Edits {
    let memory = use_mut_ref(EditMemory::default);
    let apply = {
        let memory = memory.clone();
        let settings = settings.clone();
        let setup = setup.clone();
        let on_patch = on_patch.clone();
        move |edit| {
            let patch = memory.borrow_mut().patch_for(edit, &setup, &settings);
            if let Some(patch) = patch {
                on_patch.emit(patch);
            }
        }
    };
    // The queue also draws the page again after each edit, which shows what the memory now holds.
    let apply = use_queued_callback(apply.into());
    let memory = memory.borrow();
    Edits { apply, can_undo: memory.undo.is_some(), refusal: memory.refusal.clone() }
}
