//! What a step draws from a result, and the values that it supplies to the prose.

use yew::prelude::*;

/// A step's figure, drawn from the result of an experiment or of a model.
#[derive(Clone, Default, PartialEq)]
pub struct StepFigure {
    pub drawing: Html,
    /// The values that the prose refers to as `` `=name` ``.
    pub values: Vec<(&'static str, Html)>,
    /// Where the numbers came from, if the settings do not say. An export records it.
    pub source: Option<String>,
    /// The id of the question's choice that this result shows to be right.
    pub outcome: Option<&'static str>,
}

impl StepFigure {
    /// A figure of these parts, from top to bottom.
    pub fn new(parts: impl IntoIterator<Item = Html>) -> Self {
        Self { drawing: parts.into_iter().collect(), ..Self::default() }
    }

    /// Supplies the value that the prose shows for `` `=name` ``.
    pub fn value(mut self, name: &'static str, value: impl Into<Html>) -> Self {
        self.values.push((name, value.into()));
        self
    }

    /// Reports which choice of the step's question came true.
    pub fn outcome(mut self, choice: &'static str) -> Self {
        self.outcome = Some(choice);
        self
    }
}
