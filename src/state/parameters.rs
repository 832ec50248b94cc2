//! The explorer's state under the names that links and attributes give it.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::choices::View;
use super::explorer::{ExplorerState, MAX_GENERATED_TOKENS, MAX_TEMPERATURE, SecondRun};
use super::named::{Named, parse_switch};
use super::settings::SettingsPatch;
use crate::base::sort::StableSort;
use crate::base::strings::{Message, excerpt};
use crate::data::analysis::grouping::HeadChoice;
use crate::data::head_id::HeadId;
use crate::data::swap::Swap;
use crate::message;

impl ExplorerState {
    /// Sets what an attribute or link parameter names, or without a value, resets it. Other names are ignored.
    pub fn set(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        let default = Self::default();
        let number = |text: &str| text.trim().parse::<u32>().ok().map(|number| number as usize);
        // Most settings treat a blank value as absent. Texts and switches do not, so they read `value` itself.
        let trimmed = value.map(str::trim).filter(|text| !text.is_empty());
        let switch = |text: &str| parse_switch(name, text);
        let optional_number = |text: &str| number(text).map(Some);
        let optional_text = |text: &str| Some(Some(text.to_owned()));
        let head = |text: &str| if text == "mean" { Some(HeadChoice::Mean) } else { number(text).map(HeadChoice::One) };
        let understood = match name {
            "model" => assign(&mut self.model, trimmed, |text| Some(text.to_owned()), default.model),
            "revision" => assign(&mut self.revision, trimmed, optional_text, None),
            "hub" => assign(&mut self.hub, trimmed, optional_text, None),
            "backend" => assign(&mut self.backend, trimmed, Named::from_name, default.backend),
            "read-rows" => assign(&mut self.read_rows, value, switch, default.read_rows),
            "autoload" => assign(&mut self.autoload, value, switch, default.autoload),
            "text" => assign(&mut self.text, value, |text| Some(text.to_owned()), default.text),
            "chat" => assign(&mut self.chat, value, switch, false),
            "messages" => assign(&mut self.earlier_messages, trimmed, optional_text, None),
            "text-pair" => {
                self.is_input_inherited = false;
                assign(&mut self.text_pair, value, optional_text, None)
            }
            "target" => assign(&mut self.target, value, |text| Some(text.to_owned()), default.target),
            "image" => assign(&mut self.image, trimmed, optional_text, None),
            "image-size" => assign(&mut self.image_size, trimmed, Named::from_name, default.image_size),
            "generate" => assign(
                &mut self.max_new_tokens,
                trimmed,
                |text| parse_within(text, 0..=MAX_GENERATED_TOKENS).map(Some),
                None,
            ),
            "temperature" => {
                assign(&mut self.sampling.temperature, trimmed, |text| parse_within(text, 0.0..=MAX_TEMPERATURE), 0.0)
            }
            "top-k" => assign(&mut self.sampling.top_k, trimmed, number, 0),
            "top-p" => assign(&mut self.sampling.top_p, trimmed, |text| parse_within(text, 0.0..=1.0), 1.0),
            "seed" => assign(&mut self.sampling.seed, trimmed, |text| text.parse().ok(), 0),
            "kind" => assign(&mut self.kind, trimmed, Named::from_name, default.kind),
            "weights" => assign(&mut self.weighting, trimmed, Named::from_name, default.weighting),
            "smooth" => assign(&mut self.overlay.smooth, value, switch, default.overlay.smooth),
            "opacity" => {
                assign(&mut self.overlay.opacity, trimmed, |text| parse_within(text, 0..=100), default.overlay.opacity)
            }
            "clip" => {
                assign(&mut self.overlay.clip, trimmed, |text| parse_within(text, 50..=100), default.overlay.clip)
            }
            "keep" => assign(&mut self.overlay.keep, trimmed, |text| parse_within(text, 1..=100).map(Some), None),
            "threshold" => assign(&mut self.threshold, trimmed, |text| parse_within(text, 0..=100), default.threshold),
            "rank" => assign(&mut self.rank, trimmed, Named::from_name, None),
            "lowest-first" => assign(&mut self.lowest_first, value, switch, false),
            "ablate" => assign(&mut self.ablated_heads, trimmed, parse_heads, Vec::new()),
            "swaps" => assign(&mut self.swaps, trimmed, Swap::parse_list, Vec::new()),
            "prediction" => assign(&mut self.prediction, trimmed, optional_number, None),
            "versus-model" => assign(&mut self.second_run.model, trimmed, optional_text, None),
            "versus-revision" => assign(&mut self.second_run.revision, trimmed, optional_text, None),
            "versus-text" => assign(&mut self.second_run.text, value, optional_text, None),
            "versus-image" => assign(&mut self.second_run.image, trimmed, optional_text, None),
            "versus-layer" => assign(&mut self.second_run.layer, trimmed, optional_number, None),
            "versus-head" => assign(&mut self.second_run.head, trimmed, optional_number, None),
            "layer" => assign(&mut self.layer, trimmed, number, default.layer),
            "head" => assign(&mut self.head, trimmed, head, default.head),
            "query" => assign(&mut self.pinned.query, trimmed, optional_number, None),
            "key" => assign(&mut self.pinned.key, trimmed, optional_number, None),
            "view" => assign(&mut self.view, trimmed, |text| View::from_name(text).map(Some), None),
            "direction" => assign(&mut self.direction, trimmed, Named::from_name, default.direction),
            "scale" => assign(&mut self.scale, trimmed, Named::from_name, default.scale),
            "merge-words" => assign(&mut self.merge_words, value, switch, default.merge_words),
            "hide-special" => assign(&mut self.hide_special, value, switch, default.hide_special),
            "hide" => assign(&mut self.hidden_tokens, trimmed, parse_indices, Vec::new()),
            "span" | "pool" | "sink" => {
                self.text_view.apply(vec![(name.to_owned(), value.map(str::to_owned))]);
                true
            }
            _ => true,
        };
        if understood { Ok(()) } else { Err(unreadable_notice(name, value.unwrap_or(""))) }
    }

    /// The names and values that `set` needs in order to restore this state's figure.
    pub fn parameters(&self) -> Vec<(&'static str, String)> {
        let mut parameters = self.all_parameters();
        parameters.retain(|(name, _)| !self.unused_settings.contains(name));
        // A comparison must stay open even if every setting of run B has been left out.
        let is_comparing = self.second_run != SecondRun::default() && self.view != Some(View::Sweep);
        if is_comparing && !parameters.iter().any(|(name, _)| name.starts_with("versus-")) {
            parameters.push(("versus-model", self.model.clone()));
        }
        parameters
    }

    /// The `VIEW_SETTINGS` that a link to this state would hold, as an element's attributes.
    pub fn view_attributes(&self) -> Vec<(String, String)> {
        self.view_patch().into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// A patch that sets or resets each of the `VIEW_SETTINGS`, to match this state.
    pub fn view_patch(&self) -> SettingsPatch {
        let parameters = self.all_parameters();
        let value = |name: &str| parameters.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone());
        Self::VIEW_SETTINGS.iter().map(|&name| (name.to_owned(), value(name))).collect()
    }

    /// The parameters, including those that the figure does not use. `autoload` is always left out, so that a shared
    /// link never agrees to a download for its reader.
    pub(super) fn all_parameters(&self) -> Vec<(&'static str, String)> {
        let default = Self::default();
        fn word_unless_default<T: Named>(value: T, default: T) -> Option<String> {
            (value != default).then(|| value.name().to_owned())
        }
        fn text_unless_default<T: PartialEq + ToString>(value: T, default: T) -> Option<String> {
            (value != default).then(|| value.to_string())
        }
        let head = match self.head {
            HeadChoice::One(head) => head.to_string(),
            HeadChoice::Mean => "mean".to_owned(),
        };
        let of_text_view = |name| (name, self.text_view.get(name).map(str::to_owned));
        let parameters = [
            ("model", Some(self.model.clone())),
            ("revision", self.revision.clone()),
            ("text", (self.image.is_none() || self.text != default.text).then(|| self.text.clone())),
            ("chat", text_unless_default(self.chat, false)),
            ("messages", self.earlier_messages.clone()),
            ("text-pair", self.text_pair.clone()),
            ("target", text_unless_default(&self.target, &default.target)),
            ("image", self.image.clone()),
            ("image-size", word_unless_default(self.image_size, default.image_size)),
            ("generate", self.max_new_tokens.map(|count| count.to_string())),
            ("temperature", text_unless_default(self.sampling.temperature, default.sampling.temperature)),
            ("top-k", text_unless_default(self.sampling.top_k, default.sampling.top_k)),
            ("top-p", text_unless_default(self.sampling.top_p, default.sampling.top_p)),
            ("seed", text_unless_default(self.sampling.seed, default.sampling.seed)),
            ("kind", word_unless_default(self.kind, default.kind)),
            ("layer", Some(self.layer.to_string())),
            ("head", Some(head)),
            ("query", self.pinned.query.map(|query| query.to_string())),
            ("key", self.pinned.key.map(|key| key.to_string())),
            ("view", self.view.map(|view| view.name().to_owned())),
            ("weights", word_unless_default(self.weighting, default.weighting)),
            ("smooth", text_unless_default(self.overlay.smooth, default.overlay.smooth)),
            ("opacity", text_unless_default(self.overlay.opacity, default.overlay.opacity)),
            ("clip", text_unless_default(self.overlay.clip, default.overlay.clip)),
            ("keep", self.overlay.keep.map(|share| share.to_string())),
            ("threshold", text_unless_default(self.threshold, default.threshold)),
            ("rank", self.rank.map(|metric| metric.name().to_owned())),
            ("lowest-first", text_unless_default(self.lowest_first, false)),
            ("ablate", text_unless_default(head_names(&self.ablated_heads, "_"), String::new())),
            ("swaps", text_unless_default(Swap::write_list(&self.swaps), String::new())),
            ("prediction", self.prediction.map(|id| id.to_string())),
            ("versus-model", self.second_run.model.clone()),
            ("versus-revision", self.second_run.revision.clone()),
            ("versus-text", self.second_run.text.clone()),
            ("versus-image", self.second_run.image.clone()),
            ("versus-layer", self.second_run.layer.map(|layer| layer.to_string())),
            ("versus-head", self.second_run.head.map(|head| head.to_string())),
            ("direction", word_unless_default(self.direction, default.direction)),
            ("scale", word_unless_default(self.scale, default.scale)),
            ("merge-words", text_unless_default(self.merge_words, default.merge_words)),
            ("hide-special", text_unless_default(self.hide_special, default.hide_special)),
            ("hide", text_unless_default(index_list(&self.hidden_tokens), String::new())),
            of_text_view("span"),
            of_text_view("pool"),
            of_text_view("sink"),
            ("backend", word_unless_default(self.backend, default.backend)),
            ("hub", self.hub.clone()),
            ("read-rows", text_unless_default(self.read_rows, default.read_rows)),
        ];
        parameters.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

/// Writes each head as `layer.head`.
pub fn head_names(heads: &[HeadId], separator: &str) -> String {
    heads.iter().map(HeadId::to_string).collect::<Vec<_>>().join(separator)
}

/// Reads a list with `parse_item`, and returns it sorted and without repeats.
fn parse_sorted_list<T: Ord + Copy>(text: &str, parse_item: fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let items = text.split(['_', ',', ' ']).filter(|item| !item.is_empty()).map(parse_item);
    let mut items = items.collect::<Option<Vec<_>>>()?;
    items.stable_sort_by(Ord::cmp);
    items.dedup();
    Some(items)
}

/// Reads a list of `layer.head`.
pub fn parse_heads(text: &str) -> Option<Vec<HeadId>> {
    parse_sorted_list(text, |name| {
        let (layer, head) = name.split_once('.')?;
        Some(HeadId { layer: layer.parse::<u16>().ok()?.into(), head: head.parse::<u16>().ok()?.into() })
    })
}

/// Writes indices as the setting `hide` has them, such as `0_3`.
pub fn index_list(indices: &[usize]) -> String {
    indices.iter().map(usize::to_string).collect::<Vec<_>>().join("_")
}

fn parse_indices(text: &str) -> Option<Vec<usize>> {
    parse_sorted_list(text, |index| index.parse().ok())
}

fn parse_within<T: FromStr + PartialOrd>(text: &str, range: RangeInclusive<T>) -> Option<T> {
    text.parse().ok().filter(|number| range.contains(number))
}

/// Parses `text` into `field`, and returns whether it was understood. Absent or unreadable text gives the default.
fn assign<T>(field: &mut T, text: Option<&str>, parse: impl Fn(&str) -> Option<T>, default: T) -> bool {
    let parsed = text.map(parse);
    let understood = !matches!(parsed, Some(None));
    *field = parsed.flatten().unwrap_or(default);
    understood
}

/// The notice for a setting whose value cannot be read.
pub fn unreadable_notice(name: &str, value: &str) -> Message {
    message!("notice-unreadable", name = name, value = excerpt(value))
}
