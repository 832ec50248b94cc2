//! Records the heads that the catalogue suggests for each model, on that model's example.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use attention_atlas::base::strings::Language;
use attention_atlas::data::chat::ChatMessage;
use attention_atlas::experiments::encode;
use attention_atlas::experiments::suggested_heads::{RecordedExample, SuggestedHead, record_heads, recording_path};
use attention_atlas::message;
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::inference::{Input, Run};
use attention_atlas::state::BUILTIN;
use futures::executor::block_on;
use serde::Deserialize;

use super::{JINJA, Result, open, sample_photo};

/// What the recorder needs of a model in `www/catalogue.json`.
#[derive(Deserialize)]
pub struct CatalogueModel {
    pub id: String,
    example: Option<String>,
    image: Option<String>,
    heads: Vec<SuggestedHead>,
}

/// The built-in model is left out, since it always runs live, and so is a model that has no heads.
pub fn catalogue() -> Result<Vec<CatalogueModel>> {
    let models: Vec<CatalogueModel> = serde_json::from_slice(&fs::read("www/catalogue.json")?)?;
    Ok(models.into_iter().filter(|model| model.id != BUILTIN && !model.heads.is_empty()).collect())
}

pub fn record(site: &Path, CatalogueModel { id, example, image, heads }: CatalogueModel) -> Result<()> {
    let (model, revision) = open(site, &id)?;
    let text = example.map(|key| message!(key).in_language(Language::English)).unwrap_or_default();
    let mut input = Input::text(&text);
    if let Some(name) = &image {
        let photo = sample_photo(name)?;
        input.image = Some(block_on(model.preprocess_image(&photo, false, &NoPause))?);
    }
    if model.info().vision.is_some() {
        input.chat = Some(block_on(model.render_chat(&[ChatMessage::user(&text)], true, &JINJA))?);
        input.text.clear();
    }
    let run = Run::new(model, input, Rc::new(NoPause))?;
    let heads = block_on(record_heads(&run, &heads))?;
    let input = image.filter(|_| text.is_empty()).unwrap_or(text);
    let recording = RecordedExample { revision, input, run_tokens: run.run_tokens(), heads };
    let path = Path::new("www").join(recording_path(&id));
    fs::create_dir_all(path.with_file_name(""))?;
    fs::write(path, encode(&recording))?;
    eprintln!("Recorded the suggested heads of {id}");
    Ok(())
}
