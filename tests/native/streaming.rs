//! What is read from a hub, and when.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use async_trait::async_trait;
use attention_atlas::base::error::{Code, Result};
use attention_atlas::data::model_info::AttentionKind;
use attention_atlas::data::sampling::Sampling;
use attention_atlas::data::site::Site;
use attention_atlas::data::storage::DownloadProgress;
use attention_atlas::error;
use attention_atlas::ml::backend::cpu::Cpu;
use attention_atlas::ml::checkpoint::{
    CheckpointCache, CheckpointFiles, CheckpointReader, FileStream, MemoryFiles, RevisionStatus,
};
use attention_atlas::ml::inference::{Input, Model};
use attention_atlas::ml::layers::{Edit, EditValue};
use futures::{FutureExt, StreamExt, TryStreamExt, stream};

use crate::support::{assert_refused, block_on, folder, laid_over, open, run, start};

const TEXT: &str = "The cat sat on the mat";
const BUILTIN: &str = "www/models/builtin";

#[derive(Clone, Copy, Default, PartialEq)]
enum Fault {
    #[default]
    None,
    Offline,
    IgnoresRanges,
    /// It answers for a missing file with its front page.
    NeverSaysMissing,
    /// Each transfer ends after this many chunks.
    Cuts(usize),
    /// Each transfer hangs after this many chunks.
    Hangs(usize),
}

#[derive(Default)]
struct HubState {
    files: MemoryFiles,
    fault: Cell<Fault>,
    ranges: RefCell<Vec<Range<u64>>>,
    cache: RefCell<HashMap<String, Vec<u8>>>,
}

#[derive(Clone)]
struct Hub(Rc<HubState>);

#[async_trait(?Send)]
impl CheckpointFiles for Hub {
    async fn open(&self, name: &str, range: Option<Range<u64>>) -> Result<Option<FileStream>> {
        let fault = self.0.fault.get();
        if fault == Fault::Offline {
            return Err(error!(Network, "error-network", host = "hub"));
        }
        if fault == Fault::NeverSaysMissing && !self.0.files.0.contains_key(name) {
            return MemoryFiles([(name.to_owned(), b"<!doctype html>".to_vec())].into()).open(name, None).await;
        }
        self.0.ranges.borrow_mut().extend(range.clone());
        let Some(body) = self.0.files.open(name, range.filter(|_| fault != Fault::IgnoresRanges)).await? else {
            return Ok(None);
        };
        let bytes = body.chunks.try_concat().await?;
        let chunks = stream::iter(bytes.chunks(7001).map(|chunk| Ok(chunk.to_vec())).collect::<Vec<_>>());
        let chunks = match fault {
            Fault::Cuts(count) => chunks.take(count).boxed_local(),
            Fault::Hangs(count) => chunks.take(count).chain(stream::pending()).boxed_local(),
            _ => chunks.boxed_local(),
        };
        Ok(Some(FileStream { chunks, ..body }))
    }

    fn is_remote(&self) -> bool {
        true
    }

    fn revision_status(&self) -> RevisionStatus {
        if self.0.fault.get() == Fault::Offline { RevisionStatus::Offline } else { RevisionStatus::Current }
    }
}

#[async_trait(?Send)]
impl CheckpointCache for Hub {
    async fn keys(&self) -> Vec<String> {
        self.0.cache.borrow().keys().cloned().collect()
    }

    async fn get(&self, key: &str) -> Option<Vec<u8>> {
        self.0.cache.borrow().get(key).cloned()
    }

    async fn put(&self, key: &str, bytes: &[u8]) -> bool {
        self.0.cache.borrow_mut().insert(key.to_owned(), bytes.to_vec());
        true
    }
}

impl Hub {
    fn new() -> Self {
        Self::with(folder(BUILTIN))
    }

    fn with(files: MemoryFiles) -> Self {
        Self(Rc::new(HubState { files, ..HubState::default() }))
    }

    fn visit(&self) -> Rc<Model> {
        let reader = block_on(CheckpointReader::new(Box::new(self.clone()), Some(Box::new(self.clone()))));
        let model = block_on(Model::open(reader, Rc::new(Cpu))).unwrap();
        self.take_ranges();
        Rc::new(model)
    }

    fn take_ranges(&self) -> Vec<Range<u64>> {
        self.0.ranges.take()
    }

    fn take_bytes(&self) -> u64 {
        self.take_ranges().iter().map(|range| range.end - range.start).sum()
    }
}

fn assert_right(model: &Rc<Model>, text: &str) {
    let expected =
        block_on(run(&open(folder(BUILTIN)).unwrap(), text).attention(AttentionKind::SelfAttention, 2)).unwrap();
    assert_eq!(block_on(run(model, text).attention(AttentionKind::SelfAttention, 2)), Ok(expected));
}

#[test]
fn the_first_map_reads_little_and_says_how_much() {
    let hub = Hub::new();
    let model = hub.visit();
    let total = model.download_bytes();
    let run = run(&model, TEXT);
    let stated = run.download_bytes(AttentionKind::SelfAttention, 0);
    block_on(run.attention(AttentionKind::SelfAttention, 0)).unwrap();
    let read = hub.take_bytes();
    assert!(stated <= read && read < total / 5, "stated {stated}, read {read} of {total}");
    assert_eq!(run.download_bytes(AttentionKind::SelfAttention, 0), 0);
    assert_right(&model, TEXT);
}

#[test]
fn without_row_reads_requests_do_not_depend_on_the_text() {
    let ranges = |text, read_rows| {
        let hub = Hub::new();
        block_on(
            start(&hub.visit(), Input { read_rows, ..Input::text(text) })
                .unwrap()
                .attention(AttentionKind::SelfAttention, 0),
        )
        .unwrap();
        hub.take_ranges()
    };
    assert_eq!(ranges(TEXT, false), ranges("A secret", false));
    assert_ne!(ranges(TEXT, true), ranges("A secret", true));
}

#[test]
fn a_download_reports_progress_and_a_second_visit_works_offline() {
    let hub = Hub::new();
    let model = hub.visit();
    let reports = Rc::new(RefCell::new(Vec::new()));
    let record = reports.clone();
    let watcher: Rc<dyn Fn(DownloadProgress)> = Rc::new(move |progress| record.borrow_mut().push(progress));
    model.store().watch(&watcher);
    let total = model.download_bytes();
    block_on(model.download()).unwrap();
    assert!(hub.take_ranges().len() < 12);
    assert!(reports.borrow().len() > 20 && reports.borrow().is_sorted_by_key(|progress| progress.loaded));
    assert_eq!(reports.borrow().last(), Some(&DownloadProgress { loaded: total, total }));

    hub.0.fault.set(Fault::Offline);
    let model = hub.visit();
    assert_eq!(model.download_bytes(), 0);
    assert_right(&model, "Words that were never typed before");
}

#[test]
fn a_cut_transfer_keeps_what_came_and_can_be_resumed() {
    let hub = Hub::new();
    let model = hub.visit();
    let total = model.download_bytes();
    hub.0.fault.set(Fault::Cuts(20));
    assert_refused(block_on(model.download()), Code::Network, &["cut off", "Try again"]);
    assert!((1..total).contains(&model.download_bytes()));
    hub.0.fault.set(Fault::None);
    assert_right(&model, TEXT);
}

#[test]
fn a_run_waits_for_a_download_and_takes_over_if_it_is_cancelled() {
    let hub = Hub::new();
    let model = hub.visit();
    let run = run(&model, TEXT);
    block_on(run.attention(AttentionKind::SelfAttention, 0)).unwrap();
    hub.0.fault.set(Fault::Hangs(20));
    let mut download = model.download().boxed_local();
    assert!((&mut download).now_or_never().is_none());
    hub.take_ranges();

    hub.0.fault.set(Fault::None);
    let mut last_layer = run.attention(AttentionKind::SelfAttention, 2).boxed_local();
    assert!((&mut last_layer).now_or_never().is_none());
    assert_eq!(hub.take_ranges(), []);
    drop(download);
    assert!(block_on(last_layer).is_ok());
    assert_right(&model, TEXT);
}

#[test]
fn a_hub_that_ignores_ranges_gives_the_same_maps() {
    let hub = Hub::new();
    hub.0.fault.set(Fault::IgnoresRanges);
    assert_right(&hub.visit(), TEXT);
}

#[test]
fn damaged_cache_entries_are_fetched_again() {
    let hub = Hub::new();
    block_on(hub.visit().download()).unwrap();
    hub.0.cache.borrow_mut().values_mut().for_each(|bytes| bytes.truncate(bytes.len() / 2));
    assert_right(&hub.visit(), TEXT);
}

#[test]
fn a_model_stored_without_its_optional_files_opens_offline() {
    let hub = Hub::new();
    block_on(hub.visit().download()).unwrap();
    hub.0.cache.borrow_mut().retain(|key, _| !key.ends_with("#absent"));
    hub.0.fault.set(Fault::Offline);
    assert_right(&hub.visit(), TEXT);
}

#[test]
fn a_web_page_in_place_of_an_optional_file_means_that_it_is_missing() {
    let hub = Hub::new();
    hub.0.fault.set(Fault::NeverSaysMissing);
    assert_right(&hub.visit(), TEXT);
}

#[test]
fn a_second_table_is_read_only_for_predictions_and_is_held_once_if_equal() {
    // 400 words of width 6, in float16.
    const TABLE_NUMBERS: u64 = 400 * 6;
    for (weights, saved_bytes) in [("variants/gpt2-copied-head", 2 * TABLE_NUMBERS), ("variants/gpt2-own-head", 0)] {
        let model = Hub::with(laid_over(&["tiny/gpt2", weights])).visit();
        let most_memory = model.store().memory_bytes();
        let run = run(&model, TEXT);
        block_on(run.attention(AttentionKind::SelfAttention, 0)).unwrap();
        assert!(model.download_bytes() >= 2 * TABLE_NUMBERS, "{weights}");
        block_on(run.top(1, None)).unwrap();
        assert_eq!(model.download_bytes(), 0, "{weights}");
        assert_eq!(most_memory - model.store().memory_bytes(), saved_bytes, "{weights}");
    }
}

#[test]
fn logits_that_waited_for_the_prediction_head_follow_a_token_generated_meanwhile() {
    let hub = Hub::with(laid_over(&["tiny/gpt2", "variants/gpt2-own-head"]));
    let model = hub.visit();
    // After each new token, a mean edit leaves its layer and the later ones to be computed again.
    let mean = Edit { site: Site::MlpOut, layer: 0, head: None, position: Some(0), value: EditValue::Mean };
    let run = block_on(run(&model, TEXT).with_edits(vec![mean])).unwrap();
    // This loads every block, so that only the prediction head is left to download.
    block_on(run.activation(Site::ResidPost, AttentionKind::SelfAttention, model.info().layers - 1)).unwrap();

    // The first job hangs in the head's download, and the second waits behind it.
    hub.0.fault.set(Fault::Hangs(0));
    let mut hung = run.logits(None).boxed_local();
    let mut waiting = run.logits(None).boxed_local();
    assert!((&mut hung).now_or_never().is_none());
    assert!((&mut waiting).now_or_never().is_none());
    hub.0.fault.set(Fault::None);
    drop(hung);

    block_on(run.generate_token(0, Sampling::default())).unwrap().unwrap();
    assert_eq!(block_on(waiting).unwrap(), block_on(run.logits(None)).unwrap());
}

#[test]
fn preparing_the_first_pattern_downloads_nothing_and_changes_nothing() {
    let kind = AttentionKind::SelfAttention;
    let model = Hub::with(laid_over(&["tiny/bert"])).visit();
    let first = run(&model, TEXT);
    let before = [model.download_bytes(), first.held_bytes()];
    block_on(first.prepare_first_pattern());
    assert_eq!([model.download_bytes(), first.held_bytes()], before);

    block_on(first.attention(kind, 1)).unwrap();
    let second = run(&model, TEXT);
    let held = second.held_bytes();
    block_on(second.prepare_first_pattern());
    assert!(second.held_bytes() > held, "it has begun the pass");
    assert_eq!(block_on(second.attention(kind, 0)).unwrap(), block_on(first.attention(kind, 0)).unwrap());
}

#[test]
fn preparing_the_next_pattern_downloads_nothing_and_changes_nothing() {
    let kind = AttentionKind::SelfAttention;
    let model = Hub::with(laid_over(&["tiny/bert"])).visit();
    let first = run(&model, TEXT);
    block_on(first.pattern(kind, 0)).unwrap();
    let before = [model.download_bytes(), first.held_bytes()];
    first.prepare_next_pattern(kind, 0);
    assert_eq!([model.download_bytes(), first.held_bytes()], before);

    let layers = 0..model.info().layers;
    let expected: Vec<_> = layers.clone().map(|layer| block_on(first.attention(kind, layer)).unwrap()).collect();
    let second = run(&model, TEXT);
    for layer in layers {
        assert_eq!(block_on(second.attention(kind, layer)).unwrap(), expected[layer]);
        let held = second.held_bytes();
        second.prepare_next_pattern(kind, layer);
        assert_eq!(second.held_bytes() > held, layer + 1 < expected.len(), "it went through layer {layer}");
    }
}
