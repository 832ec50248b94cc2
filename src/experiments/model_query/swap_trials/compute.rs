//! Runs the trials.

use super::edge_list_layer::run_on_edge_list;
use super::{SwapTrial, SwapTrials};
use crate::base::error::Result;
use crate::data::model_info::AttentionKind::SelfAttention;
use crate::data::sampling::Sampling;
use crate::data::swap::{Rule, Swap};
use crate::experiments::model_query::map_excerpt::first_tokens;
use crate::experiments::model_query::report::Report;
use crate::ml::inference::Run;

impl SwapTrials {
    /// Reports each trial as soon as it is done.
    pub async fn compute(&self, run: &Run, report: &mut Report<'_>) -> Result<()> {
        for rule in [None].into_iter().chain(self.rules.iter().copied().map(Some)) {
            let swapped = run.with_swaps(rule.map(Swap::of_every_head).as_slice())?;
            let trial = self.measure(&swapped, rule).await?;
            report.update(|outputs| outputs.swap_trials.push(trial));
        }
        Ok(())
    }

    async fn measure(&self, run: &Run, rule: Option<Rule>) -> Result<SwapTrial> {
        let losses = run.token_losses().await?;
        let maps = first_tokens(&run.attention(SelfAttention, self.layer).await?, self.map_tokens);
        let edge_list = match rule {
            Some(Rule::TopK { k }) => Some(run_on_edge_list(run, self.layer, k).await?),
            _ => None,
        };
        // Generating adds tokens to the run, so it comes last.
        for index in 0..Self::GENERATED_TOKENS {
            if run.generate_token(index, Sampling::default()).await?.is_none() {
                break;
            }
        }
        let continuation = run.continuation().unwrap_or_default().text;
        Ok(SwapTrial { rule, losses, continuation, maps, edge_list })
    }
}
