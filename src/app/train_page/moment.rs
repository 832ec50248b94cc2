//! One moment of a run, with what the reader has chosen in it.

use std::rc::Rc;

use crate::data::head_id::HeadId;
use crate::data::sequence_task::SequenceTask;
use crate::experiments::train::{HeadMaps, SequenceTraining};
use crate::ui::hooks::ExperimentResult;
use crate::ui::views::params::{Params, RangeParam};

/// The symbols of a sequence, to label the rows and columns of a map.
pub fn token_labels(task: SequenceTask, tokens: &[usize]) -> Vec<String> {
    tokens.iter().map(|&token| task.symbol(token).to_owned()).collect()
}

pub struct Moment {
    pub result: Rc<ExperimentResult<SequenceTraining>>,
    pub labels: Vec<String>,
    /// The right output at each position of the sequence, where it can be known.
    pub targets: Vec<Option<usize>>,
    pub layer: RangeParam<usize>,
    pub head: RangeParam<usize>,
    pub query: RangeParam<usize>,
}

impl Moment {
    /// The last position of the last layer is chosen at first, since that is where an answer is looked up.
    pub fn new(result: Rc<ExperimentResult<SequenceTraining>>, params: &Params) -> Self {
        let SequenceTraining { config, tokens, .. } = &result.setup;
        Self {
            labels: token_labels(config.task, tokens),
            targets: config.task.targets(tokens),
            layer: params.index("layer", config.layers, config.layers - 1),
            head: params.index("head", config.heads, 0),
            query: params.index("query", tokens.len(), tokens.len() - 1),
            result,
        }
    }

    pub fn symbol(&self, token: usize) -> &'static str {
        self.result.setup.config.task.symbol(token)
    }

    pub fn chosen_head(&self) -> HeadId {
        HeadId { layer: self.layer.value, head: self.head.value }
    }

    pub fn maps(&self, HeadId { layer, head }: HeadId) -> &HeadMaps {
        &self.result.heads[layer][head]
    }
}
