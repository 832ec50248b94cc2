//! The explorer's state under the names that links and attributes give it.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::explorer::{ExplorerState, MAX_GENERATED_TOKENS, MAX_TEMPERATURE, SecondRun, View};
use super::named::{Named, switch};
use crate::base::sort::StableSort;
use crate::base::strings::{Message, excerpt};
use crate::data::analysis::grouping::HeadChoice;
use crate::message;

impl ExplorerState {
    /// Sets what an attribute or link parameter names, or without a value, resets it. Other names are ignored.
    pub fn set(&mut self, name: &str, value: Option<&str>) -> Result<(), Message> {
        let default = Self::default();
        let number = |text: &str| text.trim().parse::<u32>().ok().map(|number| number as usize);
        let filled = value.map(str::trim).filter(|text| !text.is_empty());
        let switch = |text: &str| switch(name, text);
        let token = |text: &str| number(text).map(Some);
        let head = |text: &str| if text == "mean" { Some(HeadChoice::Mean) } else { number(text).map(HeadChoice::One) };
        let understood = match name {
            "model" => assign(&mut self.model, filled, |text| Some(text.to_owned()), default.model),
            "revision" => assign(&mut self.revision, filled, |text| Some(Some(text.to_owned())), None),
            "hub" => assign(&mut self.hub, filled, |text| Some(Some(text.to_owned())), None),
            "backend" => assign(&mut self.backend, filled, Named::named, default.backend),
            "read-rows" => assign(&mut self.read_rows, value, switch, default.read_rows),
            "autoload" => assign(&mut self.autoload, value, switch, default.autoload),
            "text" => assign(&mut self.text, value, |text| Some(text.to_owned()), default.text),
            "text-pair" => {
                self.is_pair_inherited = false;
                assign(&mut self.text_pair, value, |text| Some(Some(text.to_owned())), None)
            }
            "target" => assign(&mut self.target, value, |text| Some(text.to_owned()), default.target),
            "image" => assign(&mut self.image, filled, |text| Some(Some(text.to_owned())), None),
            "image-size" => assign(&mut self.image_size, filled, Named::named, default.image_size),
            "generate" => {
                assign(&mut self.generate, filled, |text| within(text, 0..=MAX_GENERATED_TOKENS).map(Some), None)
            }
            "temperature" => {
                assign(&mut self.sampling.temperature, filled, |text| within(text, 0.0..=MAX_TEMPERATURE), 0.0)
            }
            "top-k" => assign(&mut self.sampling.top_k, filled, number, 0),
            "seed" => assign(&mut self.sampling.seed, filled, |text| text.parse().ok(), 0),
            "kind" => assign(&mut self.kind, filled, Named::named, default.kind),
            "weights" => assign(&mut self.weights, filled, Named::named, default.weights),
            "smooth" => assign(&mut self.overlay.smooth, value, switch, default.overlay.smooth),
            "opacity" => {
                assign(&mut self.overlay.opacity, filled, |text| within(text, 0..=100), default.overlay.opacity)
            }
            "clip" => assign(&mut self.overlay.clip, filled, |text| within(text, 50..=100), default.overlay.clip),
            "keep" => assign(&mut self.overlay.keep, filled, |text| within(text, 1..=100).map(Some), None),
            "threshold" => assign(&mut self.threshold, filled, |text| within(text, 0..=100), default.threshold),
            "rank" => assign(&mut self.rank, filled, Named::named, None),
            "lowest-first" => assign(&mut self.lowest_first, value, switch, false),
            "ablate" => assign(&mut self.ablate, filled, heads_in, Vec::new()),
            "prediction" => assign(&mut self.prediction, filled, token, None),
            "versus-model" => assign(&mut self.versus.model, filled, |text| Some(Some(text.to_owned())), None),
            "versus-text" => assign(&mut self.versus.text, value, |text| Some(Some(text.to_owned())), None),
            "versus-image" => assign(&mut self.versus.image, filled, |text| Some(Some(text.to_owned())), None),
            "versus-layer" => assign(&mut self.versus.layer, filled, token, None),
            "versus-head" => assign(&mut self.versus.head, filled, token, None),
            "layer" => assign(&mut self.layer, filled, number, default.layer),
            "head" => assign(&mut self.head, filled, head, default.head),
            "query" => assign(&mut self.pinned.query, filled, token, None),
            "key" => assign(&mut self.pinned.key, filled, token, None),
            "view" => assign(&mut self.view, filled, |text| View::named(text).map(Some), None),
            "direction" => assign(&mut self.direction, filled, Named::named, default.direction),
            "scale" => assign(&mut self.scale, filled, Named::named, default.scale),
            "merge-words" => assign(&mut self.merge_words, value, switch, default.merge_words),
            "hide-special" => assign(&mut self.hide_special, value, switch, default.hide_special),
            _ => true,
        };
        if understood { Ok(()) } else { Err(unreadable(name, value.unwrap_or(""))) }
    }

    /// What `set` needs to restore this state's figure.
    pub fn parameters(&self) -> Vec<(&'static str, String)> {
        let mut parameters = self.all_parameters();
        parameters.retain(|(name, _)| !self.unused.contains(name));
        // A comparison stays open even if all that set run B apart has been left out.
        let is_comparing = self.versus != SecondRun::default() && self.view != Some(View::Sweep);
        if is_comparing && !parameters.iter().any(|(name, _)| name.starts_with("versus-")) {
            parameters.push(("versus-model", self.model.clone()));
        }
        parameters
    }

    /// With the unused ones. It leaves out `autoload`, so that a shared link never agrees for its reader.
    pub(super) fn all_parameters(&self) -> Vec<(&'static str, String)> {
        let default = Self::default();
        fn changed<T: Named>(value: T, default: T) -> Option<String> {
            (value != default).then(|| value.name().to_owned())
        }
        fn differing<T: PartialEq + ToString>(value: T, default: T) -> Option<String> {
            (value != default).then(|| value.to_string())
        }
        let head = match self.head {
            HeadChoice::One(head) => head.to_string(),
            HeadChoice::Mean => "mean".to_owned(),
        };
        let parameters = [
            ("model", Some(self.model.clone())),
            ("revision", self.revision.clone()),
            ("text", (self.image.is_none() || self.text != default.text).then(|| self.text.clone())),
            ("text-pair", self.text_pair.clone()),
            ("target", differing(&self.target, &default.target)),
            ("image", self.image.clone()),
            ("image-size", changed(self.image_size, default.image_size)),
            ("generate", self.generate.map(|count| count.to_string())),
            ("temperature", differing(self.sampling.temperature, default.sampling.temperature)),
            ("top-k", differing(self.sampling.top_k, default.sampling.top_k)),
            ("seed", differing(self.sampling.seed, default.sampling.seed)),
            ("kind", changed(self.kind, default.kind)),
            ("layer", Some(self.layer.to_string())),
            ("head", Some(head)),
            ("query", self.pinned.query.map(|query| query.to_string())),
            ("key", self.pinned.key.map(|key| key.to_string())),
            ("view", self.view.map(|view| view.name().to_owned())),
            ("weights", changed(self.weights, default.weights)),
            ("smooth", differing(self.overlay.smooth, default.overlay.smooth)),
            ("opacity", differing(self.overlay.opacity, default.overlay.opacity)),
            ("clip", differing(self.overlay.clip, default.overlay.clip)),
            ("keep", self.overlay.keep.map(|share| share.to_string())),
            ("threshold", differing(self.threshold, default.threshold)),
            ("rank", self.rank.map(|measure| measure.name().to_owned())),
            ("lowest-first", differing(self.lowest_first, false)),
            ("ablate", differing(head_names(&self.ablate, "_"), String::new())),
            ("prediction", self.prediction.map(|id| id.to_string())),
            ("versus-model", self.versus.model.clone()),
            ("versus-text", self.versus.text.clone()),
            ("versus-image", self.versus.image.clone()),
            ("versus-layer", self.versus.layer.map(|layer| layer.to_string())),
            ("versus-head", self.versus.head.map(|head| head.to_string())),
            ("direction", changed(self.direction, default.direction)),
            ("scale", changed(self.scale, default.scale)),
            ("merge-words", differing(self.merge_words, default.merge_words)),
            ("hide-special", differing(self.hide_special, default.hide_special)),
            ("backend", changed(self.backend, default.backend)),
            ("hub", self.hub.clone()),
            ("read-rows", differing(self.read_rows, default.read_rows)),
        ];
        parameters.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

/// Each as `layer.head`.
pub fn head_names(heads: &[(usize, usize)], separator: &str) -> String {
    heads.iter().map(|(layer, head)| format!("{layer}.{head}")).collect::<Vec<_>>().join(separator)
}

fn heads_in(text: &str) -> Option<Vec<(usize, usize)>> {
    let heads = text.split(['_', ',', ' ']).filter(|name| !name.is_empty()).map(|name| {
        let (layer, head) = name.split_once('.')?;
        Some((usize::from(layer.parse::<u16>().ok()?), usize::from(head.parse::<u16>().ok()?)))
    });
    let mut heads = heads.collect::<Option<Vec<_>>>()?;
    heads.stable_sort_by(Ord::cmp);
    heads.dedup();
    Some(heads)
}

fn within<T: FromStr + PartialOrd>(text: &str, range: RangeInclusive<T>) -> Option<T> {
    text.parse().ok().filter(|number| range.contains(number))
}

/// Whether the text was understood. If not, the field takes its default.
fn assign<T>(field: &mut T, text: Option<&str>, parse: impl Fn(&str) -> Option<T>, default: T) -> bool {
    let parsed = text.map(parse);
    let understood = !matches!(parsed, Some(None));
    *field = parsed.flatten().unwrap_or(default);
    understood
}

pub fn unreadable(name: &str, value: &str) -> Message {
    message!("notice-unreadable", name = name, value = excerpt(value))
}
