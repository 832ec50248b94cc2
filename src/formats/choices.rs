//! Records each guess in the `Reading`, lets the user's options overrule it, and notes what is left out.

use std::collections::BTreeMap;

use super::FileReader;
use super::arrays::{ArrayBundle, NamedArray, stem};
use crate::base::error::Result;
use crate::base::strings::excerpt;
use crate::data::reading::{DataKind, Switch, SwitchChoice, SwitchOption};
use crate::{error, t};

/// A note names this many things, and counts the rest.
const MAX_NAMES_IN_NOTE: usize = 12;
/// A menu offers this many options, plus the chosen one and the last. The others can still be asked for by name.
const MAX_MENU_OPTIONS: usize = 100;

pub fn alternative(value: impl ToString, label: String) -> SwitchOption {
    SwitchOption { value: value.to_string(), label }
}

/// Joins names for a message, as in `a, b, c and 5 more`.
pub fn join_names(names: impl IntoIterator<Item = String>) -> String {
    let mut names = names.into_iter();
    let named: Vec<_> = names.by_ref().take(MAX_NAMES_IN_NOTE).map(|name| excerpt(&name)).collect();
    match names.count() {
        0 => named.join(", "),
        count => t!("and-more", names = named.join(", "), count = count),
    }
}

/// Names the arrays of one stem together, as `hidden_0 … hidden_11 [4, 768]`.
pub fn group_name(arrays: &[&NamedArray]) -> String {
    match arrays {
        [first, .., last] => format!("{} … {}", first.name, last.name_and_shape()),
        _ => arrays.iter().map(|array| array.name_and_shape()).collect(),
    }
}

impl FileReader<'_> {
    /// The index of the option that the user asked for, or else `guess`. The reading records the choice, even if the
    /// user asked for one that does not exist, so that the page can offer the others.
    pub(super) fn choose(&mut self, switch: Switch, options: Vec<SwitchOption>, guess: usize) -> Result<usize> {
        let asked = self.options.requested(switch);
        let found = asked.map_or(Some(guess), |asked| options.iter().position(|option| option.value == asked));
        let taken = found.unwrap_or(guess);
        let outcome = found.ok_or_else(|| {
            let values = join_names(options.iter().map(|option| option.value.clone()));
            let asked = excerpt(asked.unwrap_or_default());
            error!(Input, "error-no-such-choice", name = switch.name(), asked = asked, values = values)
        });
        self.record(switch, options, taken);
        outcome
    }

    /// Like `choose`, for the columns of a table, which can also be asked for by their number, counted from 0.
    /// `columns` has the column number of each of the first options.
    pub(super) fn choose_column(
        &mut self,
        switch: Switch,
        options: Vec<SwitchOption>,
        columns: &[usize],
        guess: usize,
    ) -> Result<usize> {
        let asked = self.options.requested(switch).and_then(|asked| asked.parse::<usize>().ok());
        match columns.iter().position(|&column| Some(column) == asked) {
            Some(taken) => {
                self.record(switch, options, taken);
                Ok(taken)
            }
            None => self.choose(switch, options, guess),
        }
    }

    /// Like `choose`, for a yes or no. `labels` are for false and for true. As in HTML, an empty value means true.
    pub(super) fn choose_flag(&mut self, switch: Switch, labels: [String; 2], guess: bool) -> Result<bool> {
        let options = [false, true].into_iter().zip(labels).map(|(value, label)| alternative(value, label)).collect();
        if self.options.requested(switch) == Some("") {
            self.record(switch, options, 1);
            return Ok(true);
        }
        Ok(self.choose(switch, options, usize::from(guess))? == 1)
    }

    fn record(&mut self, switch: Switch, options: Vec<SwitchOption>, taken: usize) {
        let value = options[taken].value.clone();
        let last = options.len() - 1;
        let is_offered = |index: usize| index < MAX_MENU_OPTIONS || index == taken || index == last;
        let options = options.into_iter().enumerate().filter(|(index, _)| is_offered(*index)).map(|(_, option)| option);
        self.reading.choices.retain(|choice| choice.name != switch);
        self.reading.choices.push(SwitchChoice { name: switch, value, options: options.collect() });
    }

    /// Chooses between maps and a graph, for a file that could be either, and records the other as possible.
    pub(super) fn choose_form(&mut self, likelier: DataKind) -> DataKind {
        let form = self.options.data_kind.unwrap_or(likelier);
        self.reading.other = Some(if form == DataKind::Map { DataKind::Graph } else { DataKind::Map });
        form
    }

    /// Tells the user of something that was guessed or left out.
    pub(super) fn note(&mut self, note: String) {
        self.reading.notes.push(note);
    }

    pub(super) fn note_left_out(&mut self, names: impl IntoIterator<Item = String>) {
        let names = join_names(names);
        if !names.is_empty() {
            self.note(t!("note-left-out", names = names));
        }
    }

    pub(super) fn note_unused_arrays(&mut self, bundle: &ArrayBundle) {
        let mut groups: BTreeMap<String, Vec<&NamedArray>> = BTreeMap::new();
        for array in bundle.arrays.iter().filter(|array| !array.is_used.get()) {
            groups.entry(stem(&array.name)).or_default().push(array);
        }
        self.note_left_out(groups.values().map(|arrays| group_name(arrays)));
    }

    pub(super) fn note_unused_switches(&mut self) {
        let is_unused =
            |&switch: &Switch| self.options.requested(switch).is_some() && self.reading.chosen(switch).is_none();
        let names = join_names(Switch::ALL.into_iter().filter(is_unused).map(|switch| switch.name().to_owned()));
        if !names.is_empty() {
            self.note(t!("note-unused-options", names = names));
        }
    }
}
