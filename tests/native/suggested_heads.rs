//! Each reason that the catalogue gives for a head is true of that head's recorded map.

use std::fs;

use attention_atlas::base::strings::Language;
use attention_atlas::data::patch_grid::PatchGrid;
use attention_atlas::data::token::{Token, TokenKind, image_token_range};
use attention_atlas::experiments::decode;
use attention_atlas::experiments::suggested_heads::{
    RecordedExample, RecordedHead, SuggestedHead, record_heads, recording_path,
};
use attention_atlas::message;
use serde::Deserialize;

use crate::support::{block_on, folder, open, project, run};

/// Parts of the sample photos, as left, top, right and bottom in pixels.
const CAT_EYES: [[f32; 4]; 2] = [[125.0, 75.0, 220.0, 160.0], [280.0, 95.0, 360.0, 175.0]];
const CAT_NOSE: [[f32; 4]; 1] = [[190.0, 195.0, 330.0, 290.0]];
const ASTRONAUT_FACE: [[f32; 4]; 1] = [[165.0, 55.0, 285.0, 185.0]];
const ASTRONAUT_COLLAR: [[f32; 4]; 1] = [[113.0, 150.0, 305.0, 290.0]];

#[derive(Deserialize)]
struct CatalogueModel {
    id: String,
    example: Option<String>,
    image: Option<String>,
    heads: Vec<SuggestedHead>,
}

/// One suggested head with its recording.
struct Evidence<'a> {
    suggestion: &'a SuggestedHead,
    example: &'a RecordedExample,
    recorded: &'a RecordedHead,
}

impl Evidence<'_> {
    fn tokens(&self) -> &[Token] {
        &self.example.run_tokens.tokens
    }

    fn row(&self, query: usize) -> &[f32] {
        self.recorded.weights.slice(query)
    }

    /// The token that the explorer highlights: the pinned one, or else the mask, or else the last.
    fn query(&self) -> usize {
        let mask = self.tokens().iter().position(|token| token.kind == TokenKind::Mask);
        self.suggestion.query.or(mask).unwrap_or(self.tokens().len() - 1)
    }

    /// A query's keys, strongest first.
    fn ranked_keys(&self, query: usize) -> Vec<usize> {
        let row = self.row(query);
        let mut keys: Vec<_> = (0..row.len()).collect();
        keys.sort_by(|&a, &b| row[b].total_cmp(&row[a]));
        keys
    }

    /// Whether the highlighted token is `query`, and the keys that it weighs most are `keys`, in that order.
    fn links(&self, query: &str, keys: &[&str]) -> bool {
        let is = |index: usize, label: &str| self.tokens()[index].label.trim() == label;
        is(self.query(), query) && self.ranked_keys(self.query()).iter().zip(keys).all(|(&key, label)| is(key, label))
    }

    /// The mean weight that the tokens between the first and the last give to the key that `key_of` names.
    fn mean_weight(&self, key_of: impl Fn(usize) -> Option<usize>) -> f32 {
        let weights: Vec<f32> =
            (1..self.tokens().len() - 1).filter_map(|query| Some(self.row(query)[key_of(query)?])).collect();
        weights.iter().sum::<f32>() / weights.len() as f32
    }

    fn favours_offset(&self, offset: isize) -> bool {
        self.mean_weight(|query| query.checked_add_signed(offset)) > 0.4
    }

    /// Whether the strongest key lies `offset` places after an earlier copy of the query.
    fn follows_copy(&self, offset: usize) -> bool {
        let query = self.query();
        let copy = self.ranked_keys(query)[0].wrapping_sub(offset);
        copy < query && self.tokens()[copy].id == self.tokens()[query].id
    }

    /// Whether each German token weighs this English one most.
    fn aligns(&self, pairs: &[[&str; 2]]) -> bool {
        pairs.iter().all(|&[german, english]| {
            let query = self.example.run_tokens.decoder_tokens.iter().position(|token| token.label.trim() == german);
            query.is_some_and(|query| self.tokens()[self.ranked_keys(query)[0]].label.trim() == english)
        })
    }

    fn grid(&self) -> PatchGrid {
        self.example.run_tokens.grid.unwrap()
    }

    /// The keys of the patches whose centres lie in any of the boxes.
    fn patches_in(&self, boxes: &[[f32; 4]]) -> Vec<usize> {
        let PatchGrid { rows, columns, leading, frame: [left, top, right, bottom], .. } = self.grid();
        let is_inside = |&patch: &usize| {
            let x = left + ((patch % columns) as f32 + 0.5) * (right - left) / columns as f32;
            let y = top + ((patch / columns) as f32 + 0.5) * (bottom - top) / rows as f32;
            boxes.iter().any(|area| (area[0]..=area[2]).contains(&x) && (area[1]..=area[3]).contains(&y))
        };
        (0..rows * columns).filter(is_inside).map(|patch| leading + patch).collect()
    }

    /// The weight that a photo's one recorded query gives to these keys.
    fn weight_on(&self, keys: &[usize]) -> f32 {
        keys.iter().map(|&key| self.row(0)[key]).sum()
    }

    /// Whether a part of this photo has the class token's strongest patch, and twice its area's share of the weight.
    fn picks_out(&self, photo: &str, boxes: &[[f32; 4]]) -> bool {
        let PatchGrid { rows, columns, leading, .. } = self.grid();
        let part = self.patches_in(boxes);
        let strongest = self.ranked_keys(0).into_iter().find(|&key| key >= leading).unwrap();
        let area = part.len() as f32 / (rows * columns) as f32;
        let is_class_token = self.example.input == photo && self.suggestion.query.is_none();
        is_class_token && part.contains(&strongest) && self.weight_on(&part) > 2.0 * area
    }

    /// Whether most of the cup's weight lies within 24 pixels, or a patch and a half, of these edges of its box.
    fn follows_edges(&self, edges: &[usize]) -> bool {
        let cup = self.recorded.detection.as_ref().unwrap();
        let band = |&edge: &usize| {
            let mut line = cup.bounding_box;
            line[(edge + 2) % 4] = line[edge];
            [line[0] - 24.0, line[1] - 24.0, line[2] + 24.0, line[3] + 24.0]
        };
        cup.label == "cup" && self.weight_on(&self.patches_in(&edges.iter().map(band).collect::<Vec<_>>())) > 0.5
    }

    fn weight_on_neighbours(&self) -> f32 {
        let grid = self.grid();
        let [row, column] = grid.row_and_column(self.suggestion.query.unwrap()).unwrap();
        let touches = |[r, c]: [usize; 2]| r.abs_diff(row).max(c.abs_diff(column)) == 1;
        let neighbours = (0..grid.token_count()).filter(|&key| grid.row_and_column(key).is_some_and(touches));
        neighbours.map(|key| self.row(0)[key]).sum()
    }

    fn bears_out_its_reason(&self) -> bool {
        match self.suggestion.reason.trim_start_matches("try-") {
            "previous" => self.favours_offset(-1),
            "two-back" => self.favours_offset(-2),
            "next" => self.favours_offset(1),
            "self" => self.favours_offset(0),
            "sink" => (1..self.tokens().len() - 1).all(|query| self.row(query)[0] > 0.5),
            "induction" => self.follows_copy(1),
            "duplicate" => self.follows_copy(0),
            "pronoun" => self.links("it", &["animal"]),
            "object" => self.links("street", &["cross"]),
            "subject" => self.links("is", &["capital"]),
            "article" => self.links("A", &["film"]),
            "name-mover" => self.suggestion.query.is_none() && self.links("to", &["Mary"]),
            "clue" => self.links("[MASK]", &["France"]) || self.links("<mask>", &["France"]),
            "paris" => self.links("[MASK]", &["黎"]),
            "praise" => self.links("[CLS]", &["funny", "touching"]),
            "phrase" => self.links("time", &["upon"]),
            "to-translate" => self.aligns(&[["<pad>", "The"], ["Das", "house"], ["Haus", "is"], ["ist", "wonderful"]]),
            "translated" => {
                self.aligns(&[["Das", "The"], ["Haus", "house"], ["ist", "is"], ["wunderbar", "wonderful"]])
            }
            "eyes" => self.picks_out("cat", &CAT_EYES),
            "nose" => self.picks_out("cat", &CAT_NOSE),
            "face" => self.picks_out("astronaut", &ASTRONAUT_FACE),
            "collar" => self.picks_out("astronaut", &ASTRONAUT_COLLAR),
            "neighbours" => self.weight_on_neighbours() > 0.8,
            "stray-patches" => {
                let patches = self.ranked_keys(0).into_iter().filter(|&key| key >= self.grid().leading);
                patches.take(10).map(|key| self.row(0)[key]).sum::<f32>() > 0.9
            }
            "photo" => {
                let on_photo = &self.row(self.query())[image_token_range(self.tokens()).unwrap()];
                self.suggestion.query.is_none() && on_photo.iter().sum::<f32>() > 0.5
            }
            "registers" => self.row(0)[1..self.grid().leading].iter().sum::<f32>() > 0.8,
            "outline" => self.follows_edges(&[0, 1, 2, 3]),
            "top-edge" => self.follows_edges(&[1]),
            "right-edge" => self.follows_edges(&[2]),
            unknown => panic!("nothing checks the reason {unknown}"),
        }
    }
}

/// The model's recording. The built-in model has none, and is run.
fn recording(model: &CatalogueModel, input: &str) -> RecordedExample {
    if model.id != "builtin" {
        return decode(&fs::read(project(&format!("www/{}", recording_path(&model.id)))).unwrap());
    }
    let run = run(&open(folder("www/models/builtin")).unwrap(), input);
    let heads = block_on(record_heads(&run, &model.heads)).unwrap();
    RecordedExample { revision: String::new(), input: input.to_owned(), run_tokens: run.run_tokens(), heads }
}

#[test]
fn every_reason_is_true_of_its_recorded_map() {
    for language in Language::ALL {
        for file in ["explorer", "interface", "tips"] {
            let path = project(&format!("www/locales/{}/{file}.ftl", language.tag()));
            language.add_messages(fs::read_to_string(path).unwrap());
        }
    }
    let translations = |key: &str| Language::ALL.map(|language| message!(key.to_owned()).in_language(language));
    let catalogue: Vec<CatalogueModel> =
        serde_json::from_slice(&fs::read(project("www/catalogue.json")).unwrap()).unwrap();
    let mut untrue = Vec::new();
    // Only a ResNet has no attention, and so no head to suggest.
    for model in catalogue.iter().filter(|model| model.id != "microsoft/resnet-50") {
        let inputs =
            model.example.as_deref().map_or([0, 1].map(|_| model.image.clone().unwrap_or_default()), translations);
        let example = recording(model, &inputs[0]);
        assert!(inputs.iter().all(|input| *input == example.input), "{}: run `cargo xtask record`", model.id);
        assert!(model.heads.len() >= 3 && model.heads.len() == example.heads.len(), "{}", model.id);
        for (suggestion, recorded) in model.heads.iter().zip(&example.heads) {
            let place = format!("{} {}", model.id, suggestion.reason);
            assert_eq!(
                (suggestion.kind, suggestion.layer, suggestion.head),
                (recorded.kind, recorded.layer, recorded.head),
                "{place}"
            );
            let evidence = Evidence { suggestion, example: &example, recorded };
            // A word that a reason quotes is the highlighted token, or one of the two that it weighs most.
            for reason in translations(&format!("{}-is", suggestion.reason)) {
                for word in reason.split('“').skip(1).filter_map(|rest| Some(rest.split_once('”')?.0)) {
                    let query = evidence.query();
                    let mut named = evidence.ranked_keys(query).into_iter().take(2).chain([query]);
                    assert!(named.any(|index| evidence.tokens()[index].label.trim() == word), "{place}: {word}");
                }
            }
            if !evidence.bears_out_its_reason() {
                untrue.push(place);
            }
        }
    }
    assert_eq!(untrue, [""; 0]);
}
