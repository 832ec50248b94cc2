//! The memory of the whole page: every open model, every run, and the maps that explorers hold.
//!
//! WebAssembly cannot go on after an allocation fails, and a phone ends the tab. So work that would not fit is refused
//! before it starts, from sizes that are known beforehand.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::navigator;
use crate::base::error::Result;
use crate::base::strings::megabytes;
use crate::data::backend::BackendKind;
use crate::data::model_info::AttentionKind;
use crate::data::reading::MAX_FILE_BYTES;
use crate::ml::inference::{Model, Run};
use crate::{ensure, error};

/// An explorer holds every layer's maps at once. This admits GPT-2's 144 heads at its full 1,024 tokens.
const MAX_EXPLORER_BYTES: u64 = 640_000_000;
/// The part of WebAssembly's 4 GiB that may be used. The rest is for what is not counted: tokenizers, and weights on
/// their way in.
const MAX_HEAP_BYTES: u64 = 3_600_000_000;
/// iOS reports no memory, and ends a tab at about 1.5 GB. A fifth of that is left for what is not counted.
const TOUCH_DEVICE_BYTES: u64 = 1_200_000_000;

/// What a job needs besides the run's own pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExtraMemory {
    Nothing,
    /// The same input is run again with other ablations or swaps.
    SecondPass,
    /// The page takes all the maps that go with those of this kind, and holds them for as long as the run lives.
    MapsOnPage(AttentionKind),
    SavedFile,
}

impl ExtraMemory {
    pub fn second_pass_if(is_needed: bool) -> Self {
        if is_needed { Self::SecondPass } else { Self::Nothing }
    }
}

#[derive(Clone, Copy, Default)]
struct MemoryUse {
    /// In WebAssembly's memory.
    heap: u64,
    gpu: u64,
}

impl MemoryUse {
    fn add(&mut self, bytes: u64, backend: BackendKind) {
        match backend {
            BackendKind::Cpu => self.heap += bytes,
            BackendKind::WebGpu => self.gpu += bytes,
        }
    }

    fn total(self) -> u64 {
        self.heap + self.gpu
    }
}

struct CountedRun {
    run: Weak<Run>,
    maps_on_page: Option<AttentionKind>,
}

/// The budget refers weakly to what it counts, so memory is free again once its last user lets go.
#[derive(Default)]
pub struct MemoryBudget {
    pub is_touch_device: Cell<bool>,
    models: RefCell<Vec<Weak<Model>>>,
    runs: RefCell<Vec<CountedRun>>,
}

/// An explorer holds its maps twice while it puts those of a longer text in their place.
fn page_bytes(run: &Run, maps_on_page: Option<AttentionKind>) -> u64 {
    maps_on_page.map_or(0, |kind| 2 * run.map_bytes(kind))
}

impl MemoryBudget {
    /// Counts all of a model's weights from now on, if they fit.
    pub fn admit_model(&self, model: Model) -> Result<Rc<Model>> {
        let bytes = model.store().memory_bytes();
        let limit = self.device_bytes();
        ensure!(bytes <= limit, Limit, "error-device-too-small", size = megabytes(bytes), most = megabytes(limit));
        let mut needed = MemoryUse::default();
        needed.add(bytes, model.info().backend);
        if let Some(spare) = self.shortage(needed, None) {
            return Err(error!(Limit, "error-no-room-for-model", size = megabytes(bytes), spare = megabytes(spare)));
        }
        let model = Rc::new(model);
        let mut models = self.models.borrow_mut();
        models.retain(|model| model.strong_count() > 0);
        models.push(Rc::downgrade(&model));
        Ok(model)
    }

    /// Counts a run from now on, if it can be taken through its whole model.
    pub fn admit_work(&self, run: &Rc<Run>, extra: ExtraMemory) -> Result<()> {
        let is_this = |counted: &CountedRun| counted.run.as_ptr() == Rc::as_ptr(run);
        let mut maps_on_page =
            self.runs.borrow().iter().find(|counted| is_this(counted)).and_then(|counted| counted.maps_on_page);
        if let ExtraMemory::MapsOnPage(kind) = extra {
            check_explorer_maps(run, kind)?;
            maps_on_page = Some(kind);
        }
        let mut needed = MemoryUse::default();
        let passes = if extra == ExtraMemory::SecondPass { 2 } else { 1 };
        needed.add(passes * run.peak_bytes(), run.model().info().backend);
        needed.heap += page_bytes(run, maps_on_page);
        // The maps are gathered and then written out. Too many for a file are refused by name when they are saved.
        let saved_bytes = run.map_bytes(AttentionKind::SelfAttention);
        if extra == ExtraMemory::SavedFile && saved_bytes <= MAX_FILE_BYTES {
            needed.heap += 2 * saved_bytes;
        }
        if let Some(spare) = self.shortage(needed, Some(run)) {
            let size = megabytes(needed.total());
            return Err(error!(Limit, "error-no-room-for-run", size = size, spare = megabytes(spare)));
        }
        let mut runs = self.runs.borrow_mut();
        runs.retain(|counted| counted.run.strong_count() > 0 && !is_this(counted));
        runs.push(CountedRun { run: Rc::downgrade(run), maps_on_page });
        Ok(())
    }

    /// If `needed` does not fit beside all else, the bytes that are left. The run in `besides` is not counted.
    fn shortage(&self, needed: MemoryUse, besides: Option<&Rc<Run>>) -> Option<u64> {
        let used = self.usage(besides);
        let on_device = self.device_bytes().saturating_sub(used.total());
        let in_heap = MAX_HEAP_BYTES.saturating_sub(used.heap);
        let short_on_device = (needed.total() > on_device).then_some(on_device);
        let short_in_heap = (needed.heap > in_heap).then_some(in_heap);
        short_on_device.into_iter().chain(short_in_heap).min()
    }

    fn usage(&self, besides: Option<&Rc<Run>>) -> MemoryUse {
        let mut usage = MemoryUse::default();
        // A model whose GPU has failed is about to be replaced, and its weights have gone.
        let is_live = |model: &Model| !model.store().backend().has_failed();
        for model in self.models.borrow().iter().filter_map(Weak::upgrade).filter(|model| is_live(model)) {
            usage.add(model.store().memory_bytes(), model.info().backend);
        }
        for counted in self.runs.borrow().iter() {
            // The engine holds one reference to each run, and every job that is using the run holds another.
            let is_at_work = counted.run.strong_count() > 1;
            let Some(run) = counted.run.upgrade().filter(|run| is_live(run.model())) else { continue };
            if besides.is_some_and(|besides| Rc::ptr_eq(besides, &run)) {
                continue;
            }
            usage.add(if is_at_work { run.peak_bytes() } else { run.held_bytes() }, run.model().info().backend);
            usage.heap += page_bytes(&run, counted.maps_on_page);
        }
        usage
    }

    /// A page may have half the device's memory, where the browser tells how much that is.
    fn device_bytes(&self) -> u64 {
        match navigator("deviceMemory").as_f64() {
            Some(gibibytes) => (gibibytes * f64::from(1 << 29)) as u64,
            None if self.is_touch_device.get() => TOUCH_DEVICE_BYTES,
            None => u64::MAX,
        }
    }
}

fn check_explorer_maps(run: &Run, kind: AttentionKind) -> Result<()> {
    let bytes = run.map_bytes(kind);
    ensure!(
        bytes <= MAX_EXPLORER_BYTES,
        Limit,
        "error-too-many-maps",
        tokens = run.map_shape(kind)[1].max(run.positions(AttentionKind::Decoder)),
        size = megabytes(bytes),
        most = megabytes(MAX_EXPLORER_BYTES)
    );
    Ok(())
}
