//! A variant's mixing matrix, beside softmax attention's.

use yew::prelude::*;

use super::name;
use crate::app::lessons::parts::percent;
use crate::app::lessons::picture::use_source;
use crate::app::lessons::step::{Shown, StepProps};
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::experiments::variants::{Variant, VariantComparison, VariantComparisonResult, VariantSettings};
use crate::state::{Named, change};
use crate::t;
use crate::ui::hooks::use_experiment;
use crate::ui::views::cells::{Cells, PointedCell};
use crate::ui::views::params::{Param, Params, join};
use crate::ui::views::plot::{Axis, Plot, Series};
use crate::ui::views::text::{weight, whole};
use crate::ui::views::tiles::{controls, row, share, tile, verdict};

/// The first is shown at first.
fn variants(step: &str) -> &'static [Variant] {
    match step {
        "windows" => &[Variant::Sliding, Variant::Luong, Variant::Global],
        "swin" => &[Variant::Swin],
        "hard" => &[Variant::Hard],
        "hashing" => &[Variant::Reformer],
        "low-rank" => &[Variant::Linformer, Variant::Linear, Variant::Mixer],
        _ => &[Variant::Grouped, Variant::Online],
    }
}

/// With the sliders of those that this variant reads.
fn tuning(params: &Params, variant: Variant) -> (VariantSettings, Vec<Html>) {
    let usual = VariantSettings::USUAL;
    let mut sliders = Vec::new();
    let mut read = |name, label, values, default, readers: &[Variant]| {
        let (value, slider) = params.among(name, label, values, default);
        sliders.extend(readers.contains(&variant).then_some(slider));
        value
    };
    let tuning = VariantSettings {
        reach: read(
            "reach",
            t!("reach"),
            &[1, 2, 4, 6, 9, 16, 32, 63],
            usual.reach,
            &[Variant::Sliding, Variant::Luong],
        ),
        shift: read("shift", t!("tuning-shift"), &[0, 1, 2, 3], usual.shift, &[Variant::Swin]),
        draws: read(
            "draws",
            t!("tuning-draws"),
            &[1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024],
            usual.draws,
            &[Variant::Hard],
        ),
        buckets: read("buckets", t!("tuning-buckets"), &[2, 4, 8, 16], usual.buckets, &[Variant::Reformer]),
        rounds: read("rounds", t!("tuning-rounds"), &[1, 2, 4, 8], usual.rounds, &[Variant::Reformer]),
        rank: read(
            "rank",
            if variant == Variant::Mixer { t!("tuning-hidden") } else { t!("tuning-rank") },
            &[2, 4, 8, 16, 32, 64],
            usual.rank,
            &[Variant::Linformer, Variant::Mixer],
        ),
        groups: read("groups", t!("tuning-groups"), &[1, 2, 4], usual.groups, &[Variant::Grouped]),
        block: read("block", t!("tuning-block"), &[1, 2, 4, 8, 16, 32, 64], usual.block, &[Variant::Online]),
    };
    (tuning, sliders)
}

fn convergence(found: &VariantComparisonResult, draws: usize, width: f32) -> Plot {
    let points = |side: usize| {
        found.convergence.iter().enumerate().map(move |(power, errors)| (f64::from(1 << power), errors[side].into()))
    };
    Plot {
        size: [width.min(560.0), 160.0],
        x: Axis::Log(0.0, 3.1),
        y: Axis::log_around(found.convergence.as_flattened().iter().map(|&error| error.into())),
        x_title: t!("tuning-draws"),
        series: vec![Series::dots(t!("series-measured"), points(0)), Series::line(t!("variant-predicted"), points(1))],
        rule: Some(draws as f64),
    }
}

#[component]
pub fn Mix(props: &StepProps) -> Html {
    let params = props.params();
    let offered = variants(props.id());
    let n = VariantComparison::TOKENS;
    let variant = params
        .optional("variant", |text| Variant::named(text).filter(|variant| offered.contains(variant)))
        .unwrap_or(offered[0]);
    let source = use_source(&params, false);
    let (tuning, sliders) = tuning(&params, variant);
    let found = use_experiment(&props.worker, VariantComparison { picture: source.picture.tensor(), variant, tuning });
    let shown =
        found.latest.map(|trial| {
            let VariantComparison { picture, variant, tuning } = &trial.setup;
            let matrix = &trial.matrix;
            let size = picture.columns() / VariantComparison::SIDE;
            let across = share(props.width, if props.is_narrow() { 2 } else { 3 }).min(256.0);
            let place = source.pixel.map(|at| at / size);
            let query = place[0] * VariantComparison::SIDE + place[1];
            let largest = |map: &MaskedMatrix| map.largest_magnitude().max(1e-3);
            let painted = |map: MaskedMatrix, cell: f32| {
                if *variant == Variant::Mixer {
                    let high = largest(&map);
                    Cells::signed(map, high, cell)
                } else {
                    Cells::weights(map, cell)
                }
            };
            let on_row = params.on_patch.reform(move |PointedCell { cell: [token, _], .. }| {
                vec![change(
                    "pixel",
                    join(&[token / VariantComparison::SIDE * size, token % VariantComparison::SIDE * size]),
                )]
            });
            let square = |cells: Cells| cells.row_beside(query).with_legend().on_point(t!("hint-word"), on_row.clone());

            let small = across.min(if *variant == Variant::Hard { 120.0 } else { 176.0 });
            let photo = Cells::picture(picture.clone(), small / picture.columns() as f32)
                .keys_from(source.pixel)
                .outline("query", place.map(|at| (at * size) as f32), [size as f32; 2]);
            let own = MaskedMatrix::from_fn(VariantComparison::SIDE, VariantComparison::SIDE, |row, column| {
                matrix.get(query, row * VariantComparison::SIDE + column)
            });
            let difference = MaskedMatrix::from_fn(n, n, |query, key| {
                Some(matrix.get(query, key).unwrap_or(0.0) - trial.softmax.slice(query)[key])
            });
            let high = largest(&difference);
            let cell = across / n as f32;
            let mut parts = vec![
                row([
                    tile("image query", t!("variant-input"), source.handled(photo)),
                    tile(
                        "row",
                        t!("variant-row"),
                        painted(own, small / VariantComparison::SIDE as f32).cursor("query", place),
                    ),
                ]),
                row([
                    tile("matrix", name(*variant), square(painted(matrix.clone(), cell))),
                    tile(
                        "softmax",
                        if *variant == Variant::Reformer { t!("variant-unhashed") } else { t!("variant-softmax") },
                        square(Cells::weights((&trial.softmax).into(), cell)),
                    ),
                    tile("change", t!("tile-difference"), square(Cells::signed(difference, high, cell))),
                ]),
            ];
            parts.extend((*variant == Variant::Hard).then(|| {
                row([tile("curve", t!("variant-squared-error"), convergence(&trial, tuning.draws, props.width))])
            }));
            parts.push(verdict(t!("sides-variant"), trial.agreement));
            let outcome = if trial.agreement.holds() {
                "none"
            } else if trial.error < 0.05 {
                "small"
            } else {
                "large"
            };
            Shown { outcome: Some(outcome), ..Shown::new(parts) }
                .value("tokens", n)
                .value("pairs", whole(matrix.cells().flatten().count()))
                .value("all", whole(n * n))
                .value("error", percent(trial.error))
                .value("sum", weight((0..n).filter_map(|key| matrix.get(query, key)).sum()))
                .value("draws", tuning.draws)
        });
    let choice = Param {
        value: variant,
        set: params.on_patch.reform(|variant: Variant| vec![change("variant", variant.name())]),
    };
    let buttons = (offered.len() > 1)
        .then(|| choice.buttons(t!("variant"), offered.iter().map(|&variant| (variant, name(variant))).collect()));
    props.show(
        &params,
        found.status,
        controls([source.picker.clone()].into_iter().chain(buttons).chain(sliders)),
        shown,
    )
}
