//! `config.json`: the fields that every family shares.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::checkpoint::Reader;
use crate::compute::Activation;
use crate::decode::parse_json;
use crate::error::Result;
use crate::facts::Task;
use crate::strings::excerpt;
use crate::{ensure, error};

const FILE: &str = "config.json";

pub struct Config {
    pub model_type: String,
    fields: Map<String, Value>,
}

impl Config {
    pub async fn read(reader: &Reader) -> Result<Self> {
        let fields = reader.small_file(FILE, |bytes| parse_json(FILE, bytes)).await?;
        let fields = fields.ok_or_else(|| error!(Input, "error-missing-file", file = FILE))?;
        let mut config = Self { model_type: String::new(), fields };
        config.model_type = match config.optional("model_type")? {
            Some(model_type) => model_type,
            None => config.infer_model_type()?.to_owned(),
        };
        Ok(config)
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
        Option::<T>::deserialize(value)
            .map_err(|cause| error!(Input, "error-config-field", field = field, cause = excerpt(&cause.to_string())))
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

    pub fn activation(&self, field: &str, default: &str) -> Result<Activation> {
        activation_named(field, &self.or(field, default.to_owned())?)
    }

    /// `eos_token_id`, which is one id or several.
    pub fn end_tokens(&self, default: u32) -> Result<Vec<u32>> {
        self.or("eos_token_id", default).map(|id| vec![id]).or_else(|_| self.or("eos_token_id", Vec::new()))
    }

    /// Refuses a setting that would change the maths, unless it has its usual value.
    pub fn require(&self, field: &str, usual: Value) -> Result<()> {
        let value = self.or(field, usual.clone())?;
        ensure!(
            value == usual,
            Unsupported,
            "error-config-setting",
            field = field,
            value = excerpt(&value.to_string())
        );
        Ok(())
    }

    fn class(&self) -> Result<Option<String>> {
        Ok(self.or("architectures", Vec::new())?.into_iter().next())
    }

    /// What the checkpoint's class predicts. One that names no class gets `if_unnamed`.
    pub fn task(&self, if_unnamed: Option<Task>) -> Result<Option<Task>> {
        let Some(class) = self.class()? else { return Ok(if_unnamed) };
        let endings = [
            ("ForMaskedLM", Task::MaskedWord),
            ("ForPreTraining", Task::MaskedWord),
            ("LMHeadModel", Task::NextWord),
            ("DoubleHeadsModel", Task::NextWord),
            ("ForCausalLM", Task::NextWord),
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

pub fn activation_named(field: &str, name: &str) -> Result<Activation> {
    match name {
        "gelu" | "gelu_python" => Ok(Activation::GeluErf),
        "gelu_new" | "gelu_fast" | "gelu_pytorch_tanh" | "gelu_accurate" => Ok(Activation::GeluTanh),
        "relu" => Ok(Activation::Relu),
        "silu" | "swish" => Ok(Activation::Silu),
        "tanh" => Ok(Activation::Tanh),
        other => Err(error!(Unsupported, "error-config-setting", field = field, value = excerpt(other))),
    }
}
