//! How an architecture names its parameters. Each is checked against the header before any weight is read.

use std::cell::RefCell;
use std::rc::Rc;

use super::copies::Copies;
use super::float::FloatDtype;
use super::format::{ParameterFormat, Parts};
use super::index::TensorIndex;
use super::reader::{CheckpointReader, Span};
use super::store::{LoadStage, Parameter, ParameterStore};
use super::table::EmbeddingTable;
use crate::base::error::Result;
use crate::base::strings::megabytes;
use crate::ml::backend::{Backend, MAX_MATRIX_NUMBERS};
use crate::{ensure, error};

/// An embedding table is cut into slabs of whole rows, each of at most this many numbers, so that each fits a GPU
/// buffer.
const SLAB_NUMBERS: usize = 1 << 21;
/// The most that a model's parameters may take in memory. WebAssembly has 4 GiB in all, and a run needs some of it.
const MAX_MODEL_BYTES: u64 = 3_200_000_000;

/// The parameters that an architecture has named so far.
pub struct Registry {
    index: TensorIndex,
    parameters: RefCell<Vec<Rc<Parameter>>>,
}

impl Registry {
    pub fn new(index: TensorIndex) -> Self {
        Self { index, parameters: RefCell::default() }
    }

    pub fn root(&self) -> Scope<'_> {
        Scope { registry: self, prefix: String::new(), load_stage: LoadStage::FirstMap }
    }

    pub fn into_store(self, reader: CheckpointReader, backend: Rc<dyn Backend>) -> Result<ParameterStore> {
        let store = ParameterStore::new(reader, backend, self.parameters.into_inner());
        let bytes = store.memory_bytes();
        ensure!(
            bytes <= MAX_MODEL_BYTES,
            Limit,
            "error-model-too-large",
            size = megabytes(bytes),
            most = megabytes(MAX_MODEL_BYTES)
        );
        Ok(store)
    }
}

/// A prefix of tensor names, such as `transformer.h.0.`, which stands for a module in PyTorch.
#[derive(Clone)]
pub struct Scope<'a> {
    registry: &'a Registry,
    prefix: String,
    load_stage: LoadStage,
}

/// A tensor that the checkpoint has, with the expected shape.
struct StoredTensor {
    name: String,
    span: Span,
    float: FloatDtype,
}

impl Scope<'_> {
    pub fn at(&self, name: impl std::fmt::Display) -> Self {
        Self { prefix: format!("{}{name}.", self.prefix), ..self.clone() }
    }

    /// A checkpoint saved without a prediction head leaves out the prefix of its base model, such as `bert.`.
    pub fn at_if_present(&self, name: &str) -> Self {
        let inner = self.at(name);
        if inner.exists() { inner } else { self.clone() }
    }

    /// Whether the two have the same prefix.
    pub fn is_at(&self, other: &Scope) -> bool {
        self.prefix == other.prefix
    }

    pub fn exists(&self) -> bool {
        self.registry.index.has_prefix(&self.prefix)
    }

    /// For parameters outside the blocks. Those inside get their stage from `Stack::assign_load_stages`. Any that get
    /// none are loaded first, which is always early enough.
    pub fn loaded_at(&self, load_stage: LoadStage) -> Self {
        Self { load_stage, ..self.clone() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.shape(name).is_some()
    }

    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        self.registry.index.get(&format!("{}{name}", self.prefix)).map(|entry| &entry.shape[..])
    }

    /// The first of these names that the checkpoint has. If it has neither, the first, which is then reported as
    /// missing.
    pub fn first_stored<'n>(&self, names: [&'n str; 2]) -> &'n str {
        names.into_iter().find(|name| self.has(name)).unwrap_or(names[0])
    }

    /// A tensor that stays on the host, to be rearranged before any kernel reads it.
    pub fn numbers(&self, name: &str, shape: &[usize]) -> Result<Rc<Parameter>> {
        self.whole(name, shape, ParameterFormat::Numbers)
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Rc<Parameter>> {
        self.vector_in_parts(name, length, Parts::One)
    }

    pub fn vector_in_parts(&self, name: &str, length: usize, parts: Parts) -> Result<Rc<Parameter>> {
        self.whole(name, &[length], ParameterFormat::Vector(parts))
    }

    /// A vector that is used with 1 added to each number.
    pub fn vector_plus_one(&self, name: &str, length: usize) -> Result<Rc<Parameter>> {
        self.whole(name, &[length], ParameterFormat::VectorPlusOne)
    }

    /// The weight of one linear layer or of several, stored as `[outputs, inputs]`.
    pub fn weights(&self, name: &str, inputs: usize, outputs: usize, parts: Parts) -> Result<Rc<Parameter>> {
        self.whole(name, &[outputs, inputs], ParameterFormat::Weights { inputs, parts })
    }

    /// The same, stored as `[inputs, outputs]`.
    pub fn transposed_weights(&self, name: &str, inputs: usize, outputs: usize, parts: Parts) -> Result<Rc<Parameter>> {
        self.whole(name, &[inputs, outputs], ParameterFormat::TransposedWeights { inputs, parts })
    }

    pub fn table(&self, name: &str, rows: usize, d_model: usize) -> Result<Rc<EmbeddingTable>> {
        self.table_among(None, name, rows, d_model)
    }

    /// With `copies`, a table whose slabs share memory with any equal ones among those.
    pub fn table_among(
        &self,
        copies: Option<&Rc<Copies>>,
        name: &str,
        rows: usize,
        d_model: usize,
    ) -> Result<Rc<EmbeddingTable>> {
        let StoredTensor { name, span, float } = self.find(name, &[rows, d_model])?;
        let load_stage = if self.load_stage == LoadStage::Head { LoadStage::Head } else { LoadStage::Table };
        let rows_per_slab = (SLAB_NUMBERS / d_model).max(1);
        let slab_bytes = (rows_per_slab * d_model) as u64 * float.element_size();
        let slabs = (span.start..span.end).step_by(slab_bytes as usize).map(|start| {
            let span = Span { start, end: span.end.min(start + slab_bytes), ..span.clone() };
            let format = match copies {
                Some(copies) => ParameterFormat::PossibleCopy { inputs: d_model, copies: copies.clone() },
                None => ParameterFormat::Weights { inputs: d_model, parts: Parts::One },
            };
            self.register(Parameter::new(name.clone(), span, float, format, load_stage))
        });
        Ok(Rc::new(EmbeddingTable {
            rows,
            d_model,
            rows_per_slab,
            slabs: slabs.collect(),
            single_rows: RefCell::default(),
        }))
    }

    fn whole(&self, name: &str, shape: &[usize], format: ParameterFormat) -> Result<Rc<Parameter>> {
        let StoredTensor { name, span, float } = self.find(name, shape)?;
        let fits = span.byte_count() / float.element_size() <= MAX_MATRIX_NUMBERS as u64;
        ensure!(fits, Limit, "error-too-large", name = name, shape = format!("{shape:?}"), most = MAX_MATRIX_NUMBERS);
        Ok(self.register(Parameter::new(name, span, float, format, self.load_stage)))
    }

    fn find(&self, name: &str, shape: &[usize]) -> Result<StoredTensor> {
        let name = format!("{}{name}", self.prefix);
        let entry =
            self.registry.index.get(&name).ok_or_else(|| error!(Input, "error-missing-tensor", tensor = &name))?;
        let float = FloatDtype::from_dtype(entry.dtype).ok_or_else(|| {
            error!(Unsupported, "error-number-format", tensor = &name, format = entry.dtype.to_string())
        })?;
        ensure!(
            entry.shape == shape && !shape.contains(&0),
            Input,
            "error-weights-shape",
            tensor = name,
            shape = format!("{:?}", entry.shape),
            expected = format!("{shape:?}")
        );
        let size = entry.span.byte_count();
        let most = megabytes(MAX_MODEL_BYTES);
        ensure!(size <= MAX_MODEL_BYTES, Limit, "error-model-too-large", size = megabytes(size), most = most);
        Ok(StoredTensor { name, span: entry.span.clone(), float })
    }

    fn register(&self, parameter: Parameter) -> Rc<Parameter> {
        let parameter = Rc::new(parameter);
        self.registry.parameters.borrow_mut().push(parameter.clone());
        parameter
    }
}
