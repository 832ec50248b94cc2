//! A model's parameters, each read when first needed and then kept on the backend.

use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::{Rc, Weak};

use event_listener::Event;

use super::copies::Slab;
use super::float::FloatDtype;
use super::format::{ParameterFormat, Value};
use super::reader::{CheckpointReader, Span, SpanConsumer};
use crate::base::error::{Error, Result};
use crate::data::storage::DownloadProgress;
use crate::error;
use crate::ml::backend::{Backend, Matrix, Weights};

/// The step of the forward pass that first needs a parameter. Parameters are downloaded in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LoadStage {
    /// What layer 0's attention pattern needs, which is little more than W_Q and W_K.
    FirstMap,
    /// Counted through the encoder and on through the decoder.
    Layer(usize),
    /// A large embedding table, for which single rows can stand in.
    Table,
    /// The prediction head.
    Head,
}

/// One tensor of the checkpoint, or one slab of a table.
pub struct Parameter {
    name: String,
    pub(super) span: Span,
    pub(super) float: FloatDtype,
    format: ParameterFormat,
    load_stage: Cell<LoadStage>,
    value: OnceCell<Value>,
    /// Whether some caller is reading it now.
    claimed: Cell<bool>,
    received_bytes: Cell<u64>,
}

impl Parameter {
    pub(super) fn new(
        name: String,
        span: Span,
        float: FloatDtype,
        format: ParameterFormat,
        load_stage: LoadStage,
    ) -> Self {
        Self {
            name,
            span,
            float,
            format,
            load_stage: Cell::new(load_stage),
            value: OnceCell::new(),
            claimed: Cell::new(false),
            received_bytes: Cell::new(0),
        }
    }

    pub fn set_load_stage(&self, load_stage: LoadStage) {
        self.load_stage.set(load_stage);
    }

    /// The name of the module that holds it: `h.0.ln_1` for `h.0.ln_1.weight`. A bare parameter keeps its own name.
    pub fn module_name(&self) -> &str {
        match self.name.rsplit_once('.') {
            Some((module, "weight" | "bias" | "gamma" | "beta")) => module,
            _ => &self.name,
        }
    }

    /// How many numbers it has.
    pub fn count(&self) -> usize {
        (self.span.byte_count() / self.float.element_size()) as usize
    }

    pub fn is_loaded(&self) -> bool {
        self.value.get().is_some()
    }

    fn shares_memory(&self) -> bool {
        matches!(self.value.get(), Some(Value::Slab(Slab { is_copy: true, .. })))
    }

    pub fn numbers(&self) -> Ref<'_, Vec<f32>> {
        self.on_host().borrow()
    }

    /// Moves the numbers out, for a caller that needs them only once.
    pub fn take_numbers(&self) -> Vec<f32> {
        self.on_host().take()
    }

    fn on_host(&self) -> &RefCell<Vec<f32>> {
        match self.value.get() {
            Some(Value::Numbers(numbers)) => numbers,
            _ => panic!("{} is used before it is loaded", self.name),
        }
    }

    pub fn vector(&self, part: usize) -> &Matrix {
        match self.value.get() {
            Some(Value::Vectors(parts)) => &parts[part],
            _ => panic!("{} is used before it is loaded", self.name),
        }
    }

    pub fn weights(&self, part: usize) -> &Weights {
        match self.value.get() {
            Some(Value::Weights(parts)) => &parts[part],
            Some(Value::Slab(slab)) => &slab.weights,
            _ => panic!("{} is used before it is loaded", self.name),
        }
    }

    pub(super) fn not_finite(&self) -> Error {
        error!(Input, "error-weights-not-finite", tensor = &self.name)
    }
}

type Watcher = dyn Fn(DownloadProgress);

pub struct ParameterStore {
    pub(super) reader: CheckpointReader,
    pub(super) backend: Rc<dyn Backend>,
    parameters: Vec<Rc<Parameter>>,
    /// Fires when a parameter arrives, or a caller gives up its claim on one.
    changed: Event,
    watchers: RefCell<Vec<Weak<Watcher>>>,
    reported_bytes: Cell<u64>,
    pub(super) row_requests: Cell<usize>,
}

impl ParameterStore {
    pub(super) fn new(reader: CheckpointReader, backend: Rc<dyn Backend>, parameters: Vec<Rc<Parameter>>) -> Self {
        Self {
            reader,
            backend,
            parameters,
            changed: Event::new(),
            watchers: RefCell::default(),
            reported_bytes: Cell::new(0),
            row_requests: Cell::new(0),
        }
    }

    pub fn backend(&self) -> &Rc<dyn Backend> {
        &self.backend
    }

    /// Whether it can still be run, and its missing weights still be read.
    pub fn is_sound(&self) -> bool {
        !self.backend.has_failed() && !self.reader.revision_has_changed()
    }

    /// What all the weights take in memory. A second copy of a table counts until it has arrived and proved equal.
    pub fn memory_bytes(&self) -> u64 {
        let held = self.parameters.iter().filter(|parameter| !parameter.shares_memory());
        held.map(|parameter| parameter.format.element_size(parameter.float) * parameter.count() as u64).sum()
    }

    /// The parameters whose load stage passes a test.
    pub fn select(&self, wanted: impl Fn(LoadStage) -> bool) -> Vec<Rc<Parameter>> {
        self.parameters.iter().filter(|parameter| wanted(parameter.load_stage.get())).cloned().collect()
    }

    /// Bytes that loading these would take from the network.
    pub fn download_bytes(&self, wanted: &[Rc<Parameter>]) -> u64 {
        let remote =
            wanted.iter().filter(|parameter| !parameter.is_loaded() && self.reader.needs_download(&parameter.span));
        remote.map(|parameter| parameter.span.byte_count()).sum()
    }

    /// How many requests loading these would send.
    pub fn download_requests(&self, wanted: &[Rc<Parameter>]) -> usize {
        self.reader.count_requests(
            &self.claimable(wanted).map(|parameter| Arrival { store: self, parameter }).collect::<Vec<_>>(),
        )
    }

    /// Several callers may load at once, and no parameter is read twice. Dropping the future keeps what arrived.
    pub async fn load(&self, wanted: &[Rc<Parameter>]) -> Result<()> {
        while !wanted.iter().all(|parameter| parameter.is_loaded()) {
            let claim = Claim::new(self, wanted);
            if claim.arrivals.is_empty() {
                drop(claim);
                self.changed.listen().await;
            } else {
                self.reader.read_spans(&claim.arrivals).await?;
            }
        }
        Ok(())
    }

    pub fn progress(&self) -> DownloadProgress {
        DownloadProgress {
            loaded: self.parameters.iter().map(|parameter| parameter.received_bytes.get()).sum(),
            total: self.parameters.iter().map(|parameter| parameter.span.byte_count()).sum(),
        }
    }

    /// Reports progress for as long as the watcher lives.
    pub fn watch(&self, watcher: &Rc<Watcher>) {
        let mut watchers = self.watchers.borrow_mut();
        watchers.retain(|watcher| watcher.strong_count() > 0);
        watchers.push(Rc::downgrade(watcher));
    }

    /// Tells the watchers of the progress, in steps of half a per cent.
    fn report(&self) {
        let progress = self.progress();
        let step = progress.loaded.abs_diff(self.reported_bytes.get());
        if step > progress.total / 200 || (step > 0 && progress.loaded == progress.total) {
            self.reported_bytes.set(progress.loaded);
            self.watchers.borrow().iter().filter_map(Weak::upgrade).for_each(|watcher| watcher(progress));
        }
    }

    fn claimable<'a>(&self, wanted: &'a [Rc<Parameter>]) -> impl Iterator<Item = &'a Parameter> {
        wanted.iter().map(Rc::as_ref).filter(|parameter| !parameter.is_loaded() && !parameter.claimed.get())
    }
}

/// A parameter on its way in, as the checkpoint's reader sees it.
struct Arrival<'a> {
    store: &'a ParameterStore,
    parameter: &'a Parameter,
}

impl SpanConsumer for Arrival<'_> {
    fn span(&self) -> &Span {
        &self.parameter.span
    }

    fn priority(&self) -> usize {
        match self.parameter.load_stage.get() {
            LoadStage::FirstMap => 0,
            LoadStage::Layer(layer) => layer,
            LoadStage::Table | LoadStage::Head => usize::MAX,
        }
    }

    fn on_progress(&self, received_bytes: u64) {
        self.parameter.received_bytes.set(received_bytes);
        self.store.report();
    }

    fn on_arrival(&self, bytes: &[u8]) -> Result<()> {
        let Parameter { format, float, value, .. } = self.parameter;
        let uploaded = format.upload(&*self.store.backend, *float, bytes).ok_or_else(|| self.parameter.not_finite())?;
        value.get_or_init(|| uploaded);
        self.on_progress(bytes.len() as u64);
        self.store.changed.notify(usize::MAX);
        Ok(())
    }
}

/// The parameters that one caller is reading. If it fails or is dropped, others may take them up.
struct Claim<'a> {
    arrivals: Vec<Arrival<'a>>,
}

impl<'a> Claim<'a> {
    fn new(store: &'a ParameterStore, wanted: &'a [Rc<Parameter>]) -> Self {
        let claimed = store.claimable(wanted).inspect(|parameter| parameter.claimed.set(true));
        Self { arrivals: claimed.map(|parameter| Arrival { store, parameter }).collect() }
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        for Arrival { store, parameter } in self.arrivals.iter().filter(|arrival| !arrival.parameter.is_loaded()) {
            parameter.claimed.set(false);
            parameter.received_bytes.set(0);
            store.changed.notify(usize::MAX);
        }
    }
}
