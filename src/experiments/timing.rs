//! Times a piece of work, in spite of a browser's coarse clock.

use super::context::ExperimentContext;
use crate::base::error::Result;
use crate::base::sort::StableSort;

/// Browsers round their clocks, so each sample repeats the work for at least this long.
pub(super) const MIN_SAMPLE_MILLISECONDS: f64 = 12.0;
const MAX_SAMPLES: usize = 5;
/// On a slow device, sampling stops early once the samples add up to this.
const MAX_TOTAL_MILLISECONDS: f64 = 1500.0;

/// The median time for one unit of work, after a warm-up. `work` does some units, and returns how many.
pub(super) async fn median_milliseconds(
    context: &ExperimentContext<'_>,
    work: impl AsyncFn() -> Result<usize>,
) -> Result<f64> {
    let now = context.clock;
    work().await?;
    let mut samples = Vec::new();
    while samples.len() < MAX_SAMPLES && samples.iter().sum::<f64>() < MAX_TOTAL_MILLISECONDS {
        context.pause.pause().await;
        let start = now();
        let mut units = 0;
        while units == 0 || now() - start < MIN_SAMPLE_MILLISECONDS {
            units += work().await?;
        }
        samples.push((now() - start) / units as f64);
    }
    samples.stable_sort_by(f64::total_cmp);
    Ok(samples[samples.len() / 2])
}
