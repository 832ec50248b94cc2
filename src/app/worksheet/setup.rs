//! Reads a worksheet's problem from the settings of a link or an element.

use std::collections::BTreeSet;

use crate::data::worksheet::{Axis, Grid, Grids, Inputs, MAX_SIZE, ProblemSize, Quantity, Step, example, seeded};
use crate::state::{Named, SettingsPatch, change, reset};
use crate::t;
use crate::ui::views::params::{Param, Params, RangeParam};

const MAX_HEADS: usize = 2;
const MAX_DIGITS: usize = 4;
/// The settings for the size of a seed's problem, in the order of the fields of `ProblemSize`.
pub const SIZE_SETTINGS: [&str; 4] = ["tokens", "dim-x", "dim-qk", "dim-v"];

/// Which matrices are given.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Qkv,
    X,
}

impl Named for Start {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Qkv, "qkv"), (Self::X, "x")];
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mask {
    None,
    Causal,
}

impl Named for Mask {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::None, "none"), (Self::Causal, "causal")];
}

/// Where the inputs came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Example,
    Seed(u64),
    Typed,
}

#[derive(Clone)]
pub struct Setup {
    pub start: Param<Start>,
    pub heads: RangeParam<usize>,
    pub mask: Param<Mask>,
    pub digits: RangeParam<usize>,
    pub hidden: BTreeSet<Step>,
    pub origin: Origin,
    pub inputs: Inputs,
    /// Whether W_O is the identity because none was given.
    pub assumes_identity: bool,
    /// The tokens' names, with spaces between them.
    pub labels: Param<String>,
}

fn parse_steps(text: &str) -> Option<BTreeSet<Step>> {
    let text = text.to_ascii_lowercase();
    let names = text.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|name| !name.is_empty());
    match text.trim() {
        "all" => Some(Step::ALL.into()),
        "none" => Some(BTreeSet::new()),
        _ => names.map(|name| Step::ALL.into_iter().find(|step| step.name() == name)).collect(),
    }
}

/// The patch that hides these steps, and no others.
pub fn hide(steps: &BTreeSet<Step>) -> SettingsPatch {
    vec![match steps.len() {
        0 => reset("hide"),
        count if count == Step::ALL.len() => change("hide", "all"),
        _ => change("hide", steps.iter().map(|step| step.name()).collect::<Vec<_>>().join(" ")),
    }]
}

/// The size that these grids have, as far as they say.
fn size_of(grids: &Grids) -> ProblemSize {
    let measure = |quantities: &[Quantity], length: fn(&Grid) -> usize, default: usize| {
        let mut lengths = quantities.iter().filter_map(|quantity| grids.get(quantity)).map(length);
        lengths.find(|&length| length > 0).unwrap_or(default).min(MAX_SIZE)
    };
    let default = ProblemSize::DEFAULT;
    ProblemSize {
        tokens: measure(&[Quantity::X, Quantity::K, Quantity::V, Quantity::Q], Grid::height, default.tokens),
        x_dimensions: measure(&[Quantity::X], Grid::width, default.x_dimensions),
        qk_dimensions: measure(
            &[Quantity::Wq, Quantity::Wk, Quantity::Q, Quantity::K],
            Grid::width,
            default.qk_dimensions,
        ),
        v_dimensions: measure(&[Quantity::Wv, Quantity::V], Grid::width, default.v_dimensions),
    }
}

/// The seed and the size of its problem. A size alone asks for the first seed.
fn read_seed(params: &Params, has_own_numbers: bool) -> Option<(u64, ProblemSize)> {
    let parse_length = |text: &str| text.trim().parse().ok().filter(|length| (1..=MAX_SIZE).contains(length));
    let lengths = SIZE_SETTINGS.map(|name| params.optional(name, parse_length));
    let has_size_alone = !has_own_numbers && lengths.iter().any(Option::is_some);
    let seed = params.optional("seed", |text| text.trim().parse().ok()).or(has_size_alone.then_some(1))?;
    let [tokens, x_dimensions, qk_dimensions, v_dimensions] = lengths;
    let default = ProblemSize::DEFAULT;
    let size = ProblemSize {
        tokens: tokens.unwrap_or(default.tokens),
        x_dimensions: x_dimensions.unwrap_or(default.x_dimensions),
        qk_dimensions: qk_dimensions.unwrap_or(default.qk_dimensions),
        v_dimensions: v_dimensions.unwrap_or(default.v_dimensions),
    };
    Some((seed, size))
}

/// What stands for a matrix that was left out beside typed ones: empty cells, or for W_O, the identity.
fn stand_in(quantity: Quantity, size: ProblemSize) -> Grid {
    let [rows, columns] = size.shape(quantity);
    let cell = |row, column| if quantity == Quantity::Wo { u8::from(row == column).to_string() } else { String::new() };
    Grid::from_fn(rows, columns, cell)
}

impl Setup {
    pub fn read(params: &Params) -> Self {
        let read_grid =
            |quantity: Quantity| Some((quantity, params.optional(quantity.setting(), |text| Some(Grid::parse(text)))?));
        let mut grids: Grids = Quantity::INPUTS.into_iter().filter_map(read_grid).collect();
        let has_any = |is_from_x| Inputs::needed(is_from_x, 1).iter().any(|quantity| grids.contains_key(quantity));
        let start = params.choice("from", if has_any(true) && !has_any(false) { Start::X } else { Start::Qkv });
        let is_from_x = start.value == Start::X;
        let has_own_numbers = has_any(is_from_x);
        let heads = params.number("heads", 1..=MAX_HEADS, 1);
        let mask = params.choice("mask", Mask::None);

        let needed = Inputs::needed(is_from_x, heads.value);
        grids.retain(|quantity, _| needed.contains(quantity));
        let seed = read_seed(params, has_own_numbers);
        let origin = match seed {
            _ if !grids.is_empty() => Origin::Typed,
            Some((seed, _)) => Origin::Seed(seed),
            None => Origin::Example,
        };
        let mut ready_made = match seed {
            Some((seed, size)) => seeded(seed, size, is_from_x),
            None if has_own_numbers => Grids::new(),
            None => example(),
        };
        let assumes_identity = heads.value > 1 && ready_made.is_empty() && !grids.contains_key(&Quantity::Wo);
        let size = size_of(&grids);
        for quantity in needed {
            let grid =
                grids.remove(&quantity).or_else(|| ready_made.remove(&quantity)).filter(|grid| grid.height() > 0);
            grids.insert(quantity, grid.unwrap_or_else(|| stand_in(quantity, size)));
        }
        let default_labels = || if origin == Origin::Example { t!("worksheet-example-tokens") } else { String::new() };
        Self {
            inputs: Inputs { grids, heads: heads.value, is_causal: mask.value == Mask::Causal },
            digits: params.number("digits", 1..=MAX_DIGITS, 2),
            hidden: params.optional("hide", parse_steps).unwrap_or_default(),
            labels: params.parsed("labels", default_labels),
            start,
            heads,
            mask,
            origin,
            assumes_identity,
        }
    }

    pub fn size(&self) -> ProblemSize {
        size_of(&self.inputs.grids)
    }

    /// The name of the token in a row or a column. If queries and keys differ in number, only keys have one.
    pub fn label(&self, axis: Axis, index: usize) -> Option<&str> {
        let height = |quantity| self.inputs.grids.get(&quantity).map(Grid::height);
        let is_named = axis == Axis::Key || (axis == Axis::Query && height(Quantity::Q) == height(Quantity::K));
        self.labels.value.split_whitespace().nth(index).filter(|_| is_named)
    }

    /// Where the numbers came from.
    pub fn provenance(&self) -> String {
        match self.origin {
            Origin::Example => t!("worksheet-origin-example"),
            Origin::Seed(seed) => t!("worksheet-origin-seed", seed = seed.to_string()),
            Origin::Typed => t!("worksheet-origin-typed"),
        }
    }

    /// The record that an export carries.
    pub fn about(&self) -> String {
        format!("{} · {}", t!("worksheet-title"), self.provenance().trim_end_matches(['.', '。']))
    }
}
