//! Reads `config.json`, and gives its fields checked types, with errors that name the field.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value};

use super::CheckpointReader;
use super::generation_config::TokenIds;
use crate::base::decode::parse_json;
use crate::base::error::{Error, Result};
use crate::base::strings::excerpt;
use crate::data::model_info::Task;
use crate::ml::backend::Activation;
use crate::{ensure, error};

const FILE: &str = "config.json";

/// A checkpoint's `config.json`, or an object nested in it. Each model family asks it for the fields that it needs.
pub struct ModelConfig {
    pub model_type: String,
    fields: Map<String, Value>,
    /// What error messages put before a field's name, such as `rope_scaling.`. It is empty at the top of the file.
    prefix: String,
}

/// transformers' `attribute_map`, which pairs the common name of a field with a family's own name for it. If a file
/// has both, the common one wins.
fn attribute_map(model_type: &str) -> &'static [(&'static str, &'static str)] {
    match model_type {
        "distilbert" => {
            &[("hidden_size", "dim"), ("num_attention_heads", "n_heads"), ("num_hidden_layers", "n_layers")]
        }
        "gpt2" => &[
            ("hidden_size", "n_embd"),
            ("max_position_embeddings", "n_positions"),
            ("num_attention_heads", "n_head"),
            ("num_hidden_layers", "n_layer"),
        ],
        "t5" => &[
            ("hidden_size", "d_model"),
            ("num_attention_heads", "num_heads"),
            ("num_hidden_layers", "num_layers"),
            ("head_dim", "d_kv"),
        ],
        "detr" => &[
            ("hidden_size", "d_model"),
            ("num_attention_heads", "encoder_attention_heads"),
            ("num_hidden_layers", "encoder_layers"),
        ],
        _ => &[],
    }
}

impl ModelConfig {
    pub async fn read(reader: &CheckpointReader) -> Result<Self> {
        let Some(fields) = reader.read_small_file(FILE, |bytes| parse_json(FILE, bytes)).await? else {
            return Err(explain_missing_file(reader, error!(Input, "error-missing-file", file = FILE)).await);
        };
        let mut config = Self { model_type: String::new(), fields, prefix: String::new() };
        config.model_type = match config.get("model_type")? {
            Some(model_type) => model_type,
            None => config.infer_model_type()?.to_owned(),
        };
        for (common_name, family_name) in attribute_map(&config.model_type) {
            if let Some(value) = config.fields.get(*common_name).cloned() {
                config.fields.insert((*family_name).to_owned(), value);
            }
        }
        Ok(config)
    }

    /// Refuses the settings, of any family, that change which weights there are or how they are read.
    pub fn require_plain_weights(&self) -> Result<()> {
        for field in ["quantization_config", "pruned_heads", "per_layer_config"] {
            if self.section(field)?.is_some() {
                return Err(self.unsupported(field));
            }
        }
        match self.get::<String>("transformers_weights")?.as_deref() {
            None | Some("model.safetensors" | "model.safetensors.index.json") => Ok(()),
            Some(_) => Err(self.unsupported("transformers_weights")),
        }
    }

    /// The object in this field, unless it is absent, null or empty.
    pub fn section(&self, field: &str) -> Result<Option<Self>> {
        let fields: Map<String, Value> = self.get_or(field, Map::new())?;
        if fields.is_empty() {
            return Ok(None);
        }
        let prefix = format!("{}.", self.full_name(field));
        Ok(Some(Self { model_type: self.model_type.clone(), fields, prefix }))
    }

    /// The object in this field, which a checkpoint cannot do without.
    pub fn required_section(&self, field: &str) -> Result<Self> {
        self.section(field)?.ok_or_else(|| error!(Input, "error-config-missing", field = self.full_name(field)))
    }

    /// This section, with any field that it lacks taken from another.
    pub fn with_defaults_from(mut self, other: Option<Self>) -> Self {
        for (field, value) in other.into_iter().flat_map(|other| other.fields) {
            self.fields.entry(field).or_insert(value);
        }
        self
    }

    /// A field's name as error messages give it.
    fn full_name(&self, field: &str) -> String {
        format!("{}{field}", self.prefix)
    }

    /// Finds the family from the class in `architectures`, since checkpoints from before 2020 have no `model_type`.
    fn infer_model_type(&self) -> Result<&'static str> {
        let class = self.architecture()?.unwrap_or_default();
        let families = [
            ("Bert", "bert"),
            ("DistilBert", "distilbert"),
            ("Roberta", "roberta"),
            ("XLMRoberta", "xlm-roberta"),
            ("GPT2", "gpt2"),
            ("T5", "t5"),
        ];
        for (class_prefix, model_type) in families {
            if class.starts_with(class_prefix) {
                return Ok(model_type);
            }
        }
        Err(error!(Input, "error-config-missing", field = "model_type"))
    }

    /// A field's value, or `None` if it is absent or null.
    pub fn get<T: DeserializeOwned>(&self, field: &str) -> Result<Option<T>> {
        let value = self.fields.get(field).unwrap_or(&Value::Null);
        Option::<T>::deserialize(value).map_err(|cause| {
            error!(Input, "error-config-field", field = self.full_name(field), cause = excerpt(&cause.to_string()))
        })
    }

    /// A required field that must be a finite number above zero.
    pub fn positive(&self, field: &str) -> Result<f32> {
        let name = self.full_name(field);
        let number: f32 = self.get(field)?.ok_or_else(|| error!(Input, "error-config-missing", field = &name))?;
        let is_valid = number > 0.0 && number.is_finite();
        ensure!(is_valid, Input, "error-config-field", field = name, cause = number.to_string());
        Ok(number)
    }

    /// The same, with a default for a field that is absent or null.
    pub fn positive_or(&self, field: &str, default: f32) -> Result<f32> {
        if self.has(field) { self.positive(field) } else { Ok(default) }
    }

    /// Whether a field is present and not null.
    pub fn has(&self, field: &str) -> bool {
        self.fields.get(field).is_some_and(|value| !value.is_null())
    }

    /// Whether a field is written as null, which can mean something other than leaving it out.
    pub fn is_null(&self, field: &str) -> bool {
        self.fields.get(field).is_some_and(Value::is_null)
    }

    /// A field's value, or `default` if it is absent or null. Pass the default of transformers' config class, since
    /// transformers may leave a field out when it has that value.
    pub fn get_or<T: DeserializeOwned>(&self, field: &str, default: T) -> Result<T> {
        Ok(self.get(field)?.unwrap_or(default))
    }

    /// A count or a dimension, which must be at least 1.
    pub fn size(&self, field: &str, default: usize) -> Result<usize> {
        Ok(self.get(field)?.map_or(default, NonZeroUsize::get))
    }

    /// The same, for a field such as `sliding_window` whose null means that there is none.
    pub fn size_or_none(&self, field: &str, default: usize) -> Result<Option<usize>> {
        (!self.is_null(field)).then(|| self.size(field, default)).transpose()
    }

    /// A norm's epsilon, which must be finite and not negative.
    pub fn epsilon(&self, field: &str, default: f32) -> Result<f32> {
        let epsilon = self.get_or(field, default)?;
        let is_valid = epsilon >= 0.0 && epsilon.is_finite();
        ensure!(is_valid, Input, "error-config-field", field = self.full_name(field), cause = epsilon.to_string());
        Ok(epsilon)
    }

    /// A number of attention heads, which must divide `d_model`.
    pub fn num_heads(&self, field: &str, default: usize, d_model: usize) -> Result<usize> {
        let heads = self.size(field, default)?;
        ensure!(d_model.is_multiple_of(heads), Input, "error-config-heads", heads = heads, width = d_model);
        Ok(heads)
    }

    /// The side of a square, such as `patch_size`, given as one number or as two equal ones.
    pub fn square_size(&self, field: &str, default: usize) -> Result<usize> {
        match self.get::<[NonZeroUsize; 2]>(field) {
            Ok(Some([height, width])) if height == width => Ok(height.get()),
            Ok(Some(_)) => Err(self.unsupported(field)),
            Ok(None) | Err(_) => self.size(field, default),
        }
    }

    /// The activation that a field such as `hidden_act` names.
    pub fn activation(&self, field: &str, default: &str) -> Result<Activation> {
        activation_named(&self.full_name(field), &self.get_or(field, default.to_owned())?)
    }

    /// Whether attention is causal. `is_causal: false` makes a decoder bidirectional. A decoder's null and an
    /// encoder's `true` are refused: transformers' eager and SDPA attention disagree on them, so no answer is right.
    pub fn is_causal(&self, is_decoder: bool) -> Result<bool> {
        let is_causal = self.get_or("is_causal", is_decoder)?;
        let is_ambiguous = if is_decoder { self.is_null("is_causal") } else { is_causal };
        if is_ambiguous { Err(self.unsupported("is_causal")) } else { Ok(is_causal) }
    }

    /// The ids in `eos_token_id`, which is one id, several, or null for none.
    pub fn eos_token_ids(&self, default: &[u32]) -> Result<Vec<u32>> {
        if self.is_null("eos_token_id") {
            return Ok(Vec::new());
        }
        Ok(self.get_or("eos_token_id", TokenIds::Several(default.to_vec()))?.into())
    }

    /// Refuses a setting that would change the maths, unless it is absent or has the `supported` value.
    pub fn require(&self, field: &str, supported: Value) -> Result<()> {
        if self.get_or(field, supported.clone())? == supported { Ok(()) } else { Err(self.unsupported(field)) }
    }

    /// The error for a setting that is not supported. It names the field and its value.
    pub fn unsupported(&self, field: &str) -> Error {
        let value = self.fields.get(field).unwrap_or(&Value::Null).to_string();
        error!(Unsupported, "error-config-setting", field = self.full_name(field), value = excerpt(&value))
    }

    /// The first class in `architectures`, such as `BertForMaskedLM`.
    pub fn architecture(&self) -> Result<Option<String>> {
        Ok(self.get_or("architectures", Vec::new())?.into_iter().next())
    }

    /// The task of the checkpoint's class, or `default` if it names no class.
    pub fn task(&self, default: Option<Task>) -> Result<Option<Task>> {
        let Some(class) = self.architecture()? else { return Ok(default) };
        let suffixes = [
            ("ForMaskedLM", Task::MaskedLm),
            ("ForPreTraining", Task::MaskedLm),
            ("LMHeadModel", Task::CausalLm),
            ("DoubleHeadsModel", Task::CausalLm),
            ("ForCausalLM", Task::CausalLm),
            ("ForConditionalGeneration", Task::CausalLm),
            ("ForSequenceClassification", Task::SequenceClassification),
            ("ForTokenClassification", Task::TokenClassification),
            ("ForImageClassification", Task::ImageClassification),
        ];
        // A regression's output is not a probability, so there are no predictions to show.
        if self.problem_type()? == "regression" {
            return Ok(None);
        }
        Ok(suffixes.into_iter().find(|(suffix, _)| class.ends_with(suffix)).map(|(_, task)| task))
    }

    /// A classifier's `problem_type`, such as "multi_label_classification". It is empty if the file gives none.
    pub fn problem_type(&self) -> Result<String> {
        self.get_or("problem_type", String::new())
    }

    /// A classifier's labels from `id2label`, with transformers' `LABEL_0` for any that is missing.
    pub fn class_labels(&self, num_labels: usize) -> Result<Vec<String>> {
        let id2label: HashMap<String, Value> = self.get_or("id2label", HashMap::new())?;
        let labels = (0..num_labels).map(|id| match id2label.get(&id.to_string()) {
            Some(Value::String(name)) => name.clone(),
            Some(other) => other.to_string(),
            None => format!("LABEL_{id}"),
        });
        Ok(labels.collect())
    }
}

/// Replaces the error for a `missing` file with a clearer one, if the checkpoint is only a PEFT adapter.
pub async fn explain_missing_file(reader: &CheckpointReader, missing: Error) -> Error {
    match reader.read_optional_json::<IgnoredAny>("adapter_config.json").await {
        Ok(Some(_)) => error!(Unsupported, "error-adapter"),
        _ => missing,
    }
}

/// The activation with this name in transformers' `ACT2FN`. `field` is for the error message.
pub fn activation_named(field: &str, name: &str) -> Result<Activation> {
    match name {
        "gelu" | "gelu_python" => Ok(Activation::GeluErf),
        "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh" | "gelu_python_tanh" | "gelu_accurate" => {
            Ok(Activation::GeluTanh)
        }
        "relu" => Ok(Activation::Relu),
        "silu" | "swish" => Ok(Activation::Silu),
        "tanh" => Ok(Activation::Tanh),
        other => Err(error!(Unsupported, "error-config-setting", field = field, value = excerpt(other))),
    }
}
