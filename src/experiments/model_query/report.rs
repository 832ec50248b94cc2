//! A query's outputs while they are being computed.

use super::ModelOutputs;

/// Long work shows the outputs to a listener as they grow.
pub struct Report<'a> {
    pub outputs: ModelOutputs,
    pub listener: &'a mut dyn FnMut(&ModelOutputs),
}

impl Report<'_> {
    pub fn update(&mut self, change: impl FnOnce(&mut ModelOutputs)) {
        change(&mut self.outputs);
        (self.listener)(&self.outputs);
    }
}
