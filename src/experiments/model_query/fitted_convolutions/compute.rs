//! Fits the kernels, and then puts them in their heads' places through the `pattern` hook point.

use super::{FittedConvolutions, FittedLayer, MAP_TOKENS, Replacement, TestResult, offsets_of, shown_patch};
use crate::base::error::Result;
use crate::base::sort::StableSort;
use crate::base::tensor::Tensor;
use crate::data::analysis::offsets::TEXT_REACH;
use crate::data::head_id::HeadId;
use crate::data::loss::cross_entropy;
use crate::data::model_info::AttentionKind::SelfAttention;
use crate::data::model_info::Task;
use crate::data::token::TokenKind;
use crate::experiments::model_query::map_excerpt::first_tokens;
use crate::experiments::model_query::report::Report;
use crate::ml::inference::Run;
use crate::{ensure, error};

/// Reports what every kernel explains, and then again after each head's replacement has been measured.
pub async fn fit_and_test(fitting: &Run, test: &Run, report: &mut Report<'_>) -> Result<()> {
    let info = test.model().info();
    info.require_attention()?;
    // A shorter text would leave the farthest offsets with nothing to be fitted on.
    let count = fitting.positions(SelfAttention);
    ensure!(count > TEXT_REACH, Input, "error-fit-text-short", count = count, least = TEXT_REACH + 1);
    let has_mask = test.tokens().iter().any(|token| token.kind == TokenKind::Mask);
    ensure!(has_mask || info.task != Some(Task::MaskedLm), Input, "error-fit-needs-mask");

    let answer = test.top(1, None).await?.pop().ok_or_else(|| error!(Input, "error-no-logits"))?.id as usize;
    let mut fit =
        FittedConvolutions { layers: Vec::new(), intact: evaluate(test, answer).await?, replacements: vec![] };
    for layer in 0..info.layers {
        fit.layers.push(fit_layer(fitting, test, layer).await?);
    }
    report.update(|outputs| outputs.fitted_convolutions = Some(fit.clone()));

    let explained = |id: &HeadId| fit.layers[id.layer].explained[id.head];
    let mut ranked: Vec<HeadId> = info.head_ids().collect();
    ranked.stable_sort_by(|a, b| explained(b).total_cmp(&explained(a)));
    // Each of these runs starts again only from the layer of the head that it adds.
    let mut with_earlier = test.with_swaps(&[])?;
    for head in ranked {
        let layer = &fit.layers[head.layer];
        let weights = offsets_of(&test.run_tokens(), layer.mask).pattern(&layer.kernels[head.head]);
        let loss_alone = evaluate(&test.with_pattern(head, &weights), answer).await?.loss;
        with_earlier = with_earlier.with_pattern(head, &weights);
        fit.replacements.push(Replacement { head, loss_alone, with_earlier: evaluate(&with_earlier, answer).await? });
        report.update(|outputs| outputs.fitted_convolutions = Some(fit.clone()));
    }
    Ok(())
}

async fn fit_layer(fitting: &Run, test: &Run, layer: usize) -> Result<FittedLayer> {
    let mask = test.model().info().layer(SelfAttention, layer).mask;
    let fitting_offsets = offsets_of(&fitting.run_tokens(), mask);
    let fitting_patterns = fitting.attention(SelfAttention, layer).await?;
    let heads = fitting_patterns.rows();
    let mut kernels = Vec::new();
    for head in 0..heads {
        kernels.push(fitting_offsets.fit(fitting_patterns.slice(head)));
        test.pause().await;
    }

    let tokens = test.run_tokens();
    let offsets = offsets_of(&tokens, mask);
    let patterns = test.attention(SelfAttention, layer).await?;
    let explained =
        (0..heads).map(|head| offsets.explained(patterns.slice(head), offsets.pattern(&kernels[head]).data()));
    let maps = match tokens.grid {
        Some(grid) => {
            let keys = grid.token_count();
            let rows = (0..heads).flat_map(|head| &patterns.slice(head)[shown_patch(grid) * keys..][..keys]);
            Tensor::new([heads, 1, keys], rows.copied().collect())
        }
        None => first_tokens(&patterns, MAP_TOKENS),
    };
    Ok(FittedLayer { mask, explained: explained.collect(), kernels, maps })
}

/// `answer` is the id of the intact model's prediction.
async fn evaluate(run: &Run, answer: usize) -> Result<TestResult> {
    if run.model().info().has_loss() {
        return Ok(TestResult { loss: run.token_losses().await?.mean(), prediction: None });
    }
    let prediction = run.top(1, None).await?.pop().map(|top| top.label);
    Ok(TestResult { loss: cross_entropy(&run.logits(None).await?, answer), prediction })
}
