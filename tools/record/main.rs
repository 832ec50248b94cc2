//! Makes the recordings of the lessons, the model and analysis pages, and the catalogue's suggested heads.
//! `cargo xtask record` runs it twice: with no argument it lists the models, and with a site that holds those, it
//! records. With `heads`, `model`, `analysis` or a lesson's name after the site, it records only that part.

mod analyses;
mod suggested_heads;

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use std::path::Path;
use std::rc::Rc;

use attention_atlas::base::strings::Language;
use attention_atlas::experiments::model_query::{ModelOutputs, ModelQuery, Recording};
use attention_atlas::experiments::{encode, model_recording, recorded};
use attention_atlas::ml::backend::NoPause;
use attention_atlas::ml::backend::cpu::Cpu;
use attention_atlas::ml::checkpoint::{CheckpointReader, MemoryFiles};
use attention_atlas::ml::inference::Model;
use attention_atlas::ml::preprocess::chat::LinkedJinja;
use attention_atlas::ml::preprocess::image::{Photo, Pixels};
use futures::executor::block_on;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The parts that are not lessons.
const PAGES: [&str; 3] = ["heads", "model", "analysis"];

/// No recorded template writes the date.
const JINJA: LinkedJinja = LinkedJinja { now: "2025-01-01T00:00:00" };

fn sample_photo(name: &str) -> Result<Pixels> {
    let image = image::open(format!("www/samples/photos/{name}.png"))?.into_rgb8();
    Ok(Pixels { width: image.width() as usize, pixels: image.pixels().map(|pixel| pixel.0).collect() })
}

/// Each lesson's queries, in every language.
fn all_queries() -> Result<BTreeMap<&'static str, Vec<ModelQuery>>> {
    let mut all = BTreeMap::<_, Vec<ModelQuery>>::new();
    for language in Language::ALL {
        let labels = recorded::LESSONS.map(|lesson| format!("labels/{lesson}"));
        for file in labels.iter().map(String::as_str).chain(["course", "interface"]) {
            language.add_messages(fs::read_to_string(format!("www/locales/{}/{file}.ftl", language.tag()))?);
        }
        language.make_current();
        for (lesson, query) in recorded::LESSONS
            .iter()
            .flat_map(|lesson| recorded::queries(lesson).into_iter().map(move |query| (lesson, query)))
        {
            let known = all.entry(*lesson).or_default();
            known.extend((!known.contains(&query)).then_some(query));
        }
    }
    Ok(all)
}

/// With its revision, which names its folder.
fn open(site: &Path, model: &str) -> Result<(Rc<Model>, String)> {
    let folder = fs::read_dir(site.join(format!("models/{model}/resolve")))?.next().ok_or("no revision")??;
    let files = fs::read_dir(folder.path())?.map(|file| -> Result<_> {
        let file = file?;
        Ok((file.file_name().to_string_lossy().into_owned(), fs::read(file.path())?))
    });
    let reader = block_on(CheckpointReader::new(Box::new(MemoryFiles(files.collect::<Result<_>>()?)), None));
    Ok((Rc::new(block_on(Model::open(reader, Rc::new(Cpu)))?), folder.file_name().to_string_lossy().into_owned()))
}

fn record_model_page(site: &Path) -> Result<()> {
    let (model, _) = open(site, model_recording::MODEL)?;
    fs::create_dir_all("www/recordings/model")?;
    for (path, bytes) in block_on(model_recording::record(model))? {
        fs::write(Path::new("www").join(path), bytes)?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let part = std::env::args().nth(2);
    let mut all = all_queries()?;
    all.retain(|lesson, _| part.as_ref().is_none_or(|part| part == lesson));
    if let Some(part) = part.as_deref().filter(|part| all.is_empty() && !PAGES.contains(part)) {
        return Err(format!("“{part}” has no recording. Give one of {PAGES:?} or {:?}", recorded::LESSONS).into());
    }
    let models: BTreeSet<&str> = all.values().flatten().map(|query| &*query.model).collect();
    let catalogue = suggested_heads::catalogue()?;
    let Some(site) = std::env::args().nth(1) else {
        let needed: BTreeSet<&str> = catalogue.iter().map(|model| &*model.id).chain(models).collect();
        needed.iter().for_each(|model| println!("{model}"));
        return Ok(());
    };
    if part.as_ref().is_none_or(|part| part == "heads") {
        catalogue.into_iter().try_for_each(|model| suggested_heads::record(site.as_ref(), model))?;
    }
    if part.as_ref().is_none_or(|part| part == "model") {
        record_model_page(site.as_ref())?;
    }
    if part.as_ref().is_none_or(|part| part == "analysis") {
        analyses::record(site.as_ref())?;
    }
    let mut recordings = BTreeMap::<_, Recording>::new();
    for name in models {
        let (model, revision) = open(site.as_ref(), name)?;
        for (lesson, queries) in &all {
            for query in queries.iter().filter(|query| query.model == name) {
                let samples = query.images().map(sample_photo).collect::<Result<Vec<_>>>()?;
                let photos: Vec<_> = samples.iter().map(|sample| sample as &dyn Photo).collect();
                let answer = block_on(query.run_on(model.clone(), &photos, Rc::new(NoPause), &JINJA, &mut |_| {}))?;
                recordings
                    .entry(lesson)
                    .or_default()
                    .push((query.clone(), ModelOutputs { revision: Some(revision.clone()), ..answer }));
            }
        }
        eprintln!("Recorded {name}");
    }
    fs::create_dir_all("www/recordings")?;
    Ok(recordings
        .iter()
        .try_for_each(|(lesson, recording)| fs::write(format!("www/recordings/{lesson}.bin"), encode(recording)))?)
}
