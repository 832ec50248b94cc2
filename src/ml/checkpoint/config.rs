//! `config.json`: the fields that every family shares.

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

pub struct Config {
    pub model_type: String,
    fields: Map<String, Value>,
    /// What messages put before a field's name, if this is an object inside the file.
    path: String,
}

/// transformers' `attribute_map`: the common names of a family's own fields. Where both are given, the common one wins.
fn aliases(model_type: &str) -> &'static [(&'static str, &'static str)] {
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

impl Config {
    pub async fn read(reader: &CheckpointReader) -> Result<Self> {
        let Some(fields) = reader.small_file(FILE, |bytes| parse_json(FILE, bytes)).await? else {
            return Err(explain_absence(reader, error!(Input, "error-missing-file", file = FILE)).await);
        };
        let mut config = Self { model_type: String::new(), fields, path: String::new() };
        config.model_type = match config.optional("model_type")? {
            Some(model_type) => model_type,
            None => config.infer_model_type()?.to_owned(),
        };
        for (common, own) in aliases(&config.model_type) {
            if let Some(value) = config.fields.get(*common).cloned() {
                config.fields.insert((*own).to_owned(), value);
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
        match self.optional::<String>("transformers_weights")?.as_deref() {
            None | Some("model.safetensors" | "model.safetensors.index.json") => Ok(()),
            Some(_) => Err(self.unsupported("transformers_weights")),
        }
    }

    /// The object in this field, unless it is absent, null or empty.
    pub fn section(&self, field: &str) -> Result<Option<Self>> {
        let fields: Map<String, Value> = self.or(field, Map::new())?;
        let path = format!("{}.", self.name(field));
        Ok((!fields.is_empty()).then(|| Self { model_type: self.model_type.clone(), fields, path }))
    }

    fn name(&self, field: &str) -> String {
        format!("{}{field}", self.path)
    }

    /// Checkpoints from before 2020 name only their class.
    fn infer_model_type(&self) -> Result<&'static str> {
        let class = self.class()?.unwrap_or_default();
        let families = [
            ("Bert", "bert"),
            ("DistilBert", "distilbert"),
            ("Roberta", "roberta"),
            ("XLMRoberta", "xlm-roberta"),
            ("GPT2", "gpt2"),
            ("T5", "t5"),
        ];
        let found = families.into_iter().find(|(prefix, _)| class.starts_with(prefix));
        found
            .map(|(_, model_type)| model_type)
            .ok_or_else(|| error!(Input, "error-config-missing", field = "model_type"))
    }

    /// `None` if absent or null.
    pub fn optional<T: DeserializeOwned>(&self, field: &str) -> Result<Option<T>> {
        let value = self.fields.get(field).unwrap_or(&Value::Null);
        Option::<T>::deserialize(value).map_err(|cause| {
            error!(Input, "error-config-field", field = self.name(field), cause = excerpt(&cause.to_string()))
        })
    }

    pub fn positive(&self, field: &str) -> Result<f32> {
        let name = self.name(field);
        let number: f32 = self.optional(field)?.ok_or_else(|| error!(Input, "error-config-missing", field = &name))?;
        ensure!(
            number > 0.0 && number.is_finite(),
            Input,
            "error-config-field",
            field = name,
            cause = number.to_string()
        );
        Ok(number)
    }

    pub fn has(&self, field: &str) -> bool {
        self.fields.get(field).is_some_and(|value| !value.is_null())
    }

    pub fn is_null(&self, field: &str) -> bool {
        self.fields.get(field).is_some_and(Value::is_null)
    }

    /// The defaults are those of transformers, which leaves some of them out when it saves.
    pub fn or<T: DeserializeOwned>(&self, field: &str, default: T) -> Result<T> {
        Ok(self.optional(field)?.unwrap_or(default))
    }

    pub fn size(&self, field: &str, default: usize) -> Result<usize> {
        Ok(self.optional(field)?.map_or(default, NonZeroUsize::get))
    }

    pub fn epsilon(&self, field: &str, default: f32) -> Result<f32> {
        let epsilon = self.or(field, default)?;
        ensure!(
            epsilon >= 0.0 && epsilon.is_finite(),
            Input,
            "error-config-field",
            field = field,
            cause = epsilon.to_string()
        );
        Ok(epsilon)
    }

    /// A number of heads, which must share `width` equally.
    pub fn heads(&self, field: &str, default: usize, width: usize) -> Result<usize> {
        let heads = self.size(field, default)?;
        ensure!(width.is_multiple_of(heads), Input, "error-config-heads", heads = heads, width = width);
        Ok(heads)
    }

    /// The side of a square, given as one number or as two equal ones.
    pub fn side(&self, field: &str, default: usize) -> Result<usize> {
        match self.optional::<[NonZeroUsize; 2]>(field) {
            Ok(Some([height, width])) if height == width => Ok(height.get()),
            Ok(Some(_)) => Err(self.unsupported(field)),
            Ok(None) | Err(_) => self.size(field, default),
        }
    }

    pub fn activation(&self, field: &str, default: &str) -> Result<Activation> {
        activation_named(&self.name(field), &self.or(field, default.to_owned())?)
    }

    /// Whether tokens see only the past. `is_causal: false` makes a decoder bidirectional. For any other departure
    /// from the usual, transformers' eager and SDPA attention disagree, so there is no one answer to match.
    pub fn is_causal(&self, is_decoder: bool) -> Result<bool> {
        let is_causal = self.or("is_causal", is_decoder)?;
        let is_ambiguous = if is_decoder { self.is_null("is_causal") } else { is_causal };
        if is_ambiguous { Err(self.unsupported("is_causal")) } else { Ok(is_causal) }
    }

    /// `eos_token_id`, which is one id, several, or null for none.
    pub fn end_tokens(&self, default: u32) -> Result<Vec<u32>> {
        if self.is_null("eos_token_id") {
            return Ok(Vec::new());
        }
        Ok(self.or("eos_token_id", TokenIds::One(default))?.into())
    }

    /// Refuses a setting that would change the maths, unless it has its usual value.
    pub fn require(&self, field: &str, usual: Value) -> Result<()> {
        if self.or(field, usual.clone())? == usual { Ok(()) } else { Err(self.unsupported(field)) }
    }

    /// Names the field and its value.
    pub fn unsupported(&self, field: &str) -> Error {
        let value = self.fields.get(field).unwrap_or(&Value::Null).to_string();
        error!(Unsupported, "error-config-setting", field = self.name(field), value = excerpt(&value))
    }

    /// The class that was saved, such as `BertForMaskedLM`.
    pub fn class(&self) -> Result<Option<String>> {
        Ok(self.or("architectures", Vec::new())?.into_iter().next())
    }

    /// What the checkpoint's class predicts. One that names no class gets `if_unnamed`.
    pub fn task(&self, if_unnamed: Option<Task>) -> Result<Option<Task>> {
        let Some(class) = self.class()? else { return Ok(if_unnamed) };
        let endings = [
            ("ForMaskedLM", Task::MaskedLm),
            ("ForPreTraining", Task::MaskedLm),
            ("LMHeadModel", Task::CausalLm),
            ("DoubleHeadsModel", Task::CausalLm),
            ("ForCausalLM", Task::CausalLm),
            ("ForConditionalGeneration", Task::CausalLm),
            ("ForSequenceClassification", Task::TextClass),
            ("ForTokenClassification", Task::TokenClass),
            ("ForImageClassification", Task::ImageClass),
        ];
        // A regression's output is no probability.
        let regression = self.problem_type()? == "regression";
        Ok(endings.into_iter().find(|(ending, _)| class.ends_with(ending) && !regression).map(|(_, task)| task))
    }

    pub fn problem_type(&self) -> Result<String> {
        self.or("problem_type", String::new())
    }

    pub fn class_labels(&self, count: usize) -> Result<Vec<String>> {
        let names: HashMap<String, Value> = self.or("id2label", HashMap::new())?;
        let labels = (0..count).map(|id| match names.get(&id.to_string()) {
            Some(Value::String(name)) => name.clone(),
            Some(other) => other.to_string(),
            None => format!("LABEL_{id}"),
        });
        Ok(labels.collect())
    }
}

/// Blames a lone PEFT adapter for a missing file, if that is what the checkpoint is.
pub async fn explain_absence(reader: &CheckpointReader, missing: Error) -> Error {
    match reader.optional_json::<IgnoredAny>("adapter_config.json").await {
        Ok(Some(_)) => error!(Unsupported, "error-adapter"),
        _ => missing,
    }
}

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
