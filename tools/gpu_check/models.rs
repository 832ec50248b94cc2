//! Runs the tests' tiny checkpoints, which cover every family, on the GPU and on the CPU.

use std::rc::Rc;

use attention_atlas::base::error::Result;
use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::data::sampling::Sampling;
use attention_atlas::ml::backend::cpu::Cpu;
use attention_atlas::ml::backend::gpu::kernels::sample_error;
use attention_atlas::ml::backend::{Backend, NoPause};
use attention_atlas::ml::checkpoint::{CheckpointReader, MemoryFiles};
use attention_atlas::ml::inference::{Input, Model, Run};
use attention_atlas::ml::preprocess::image::Pixels;
use include_dir::{Dir, include_dir};

use crate::{Comparison, open_gpu};

static CHECKPOINTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/reference/tiny");
const TEXT: &str = "The dog and the cat went to the street.";
const GENERATED_TOKENS: usize = 3;
const TOLERANCE: f32 = 1e-4;

fn files_of(checkpoint: &Dir) -> MemoryFiles {
    let name_of = |file: &include_dir::File| file.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
    MemoryFiles(checkpoint.files().map(|file| (name_of(file), file.contents().to_vec())).collect())
}

/// Coloured stripes.
fn photo() -> Pixels {
    const SIDE: usize = 96;
    let pixel = |index: usize| [3, 5, 7].map(|pace| (pace * (index % SIDE + 2 * (index / SIDE))) as u8);
    Pixels { width: SIDE, pixels: (0..SIDE * SIDE).map(pixel).collect() }
}

/// Every attention pattern after a few generated tokens, and then the logits if the model has any.
async fn outputs(checkpoint: &Dir<'_>, backend: Rc<dyn Backend>) -> Result<Vec<f32>> {
    let reader = CheckpointReader::new(Box::new(files_of(checkpoint)), None).await;
    let model = Rc::new(Model::open(reader, backend).await?);
    let info = model.info();
    let text = match (info.reads_images, info.takes_image()) {
        (true, _) => String::new(),
        (false, true) => format!("<image>{TEXT}"),
        (false, false) => TEXT.to_owned(),
    };
    let mut input = Input::text(&text);
    if info.takes_image() {
        input.image = Some(model.preprocess_image(&photo(), false, &NoPause).await?);
    }
    let run = Run::new(model.clone(), input, Rc::new(NoPause))?;
    if info.generates {
        for index in 0..GENERATED_TOKENS {
            run.generate_token(index, Sampling::default()).await?;
        }
    }
    let mut numbers = Vec::new();
    for (kind, layer) in info.attentions_with(AttentionKind::Vision).into_iter().chain(info.attentions()) {
        numbers.extend_from_slice(run.attention(kind, layer).await?.data());
    }
    if run.prediction_position(None).is_ok() {
        numbers.extend(run.logits(None).await?);
    }
    Ok(numbers)
}

async fn difference(checkpoint: &Dir<'_>) -> Result<f32> {
    let found = outputs(checkpoint, Rc::new(open_gpu().await?)).await?;
    Ok(sample_error(&found, &outputs(checkpoint, Rc::new(Cpu)).await?))
}

pub async fn compare_all() -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for checkpoint in CHECKPOINTS.dirs() {
        let name = checkpoint.path().display().to_string();
        comparisons.push(Comparison { name, difference: difference(checkpoint).await, tolerance: TOLERANCE });
    }
    comparisons
}
