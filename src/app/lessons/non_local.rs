//! Non-local vision.

use yew::prelude::*;

use super::parts::percent;
use super::picture::use_source;
use super::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::pairwise::PairwiseFunction;
use crate::experiments::Agreement;
use crate::experiments::non_local::{NonLocalEquivalence, NonLocalMeans, NonLocalWeights};
use crate::state::Named;
use crate::t;
use crate::ui::hooks::use_experiment;
use crate::ui::views::cells::Cells;
use crate::ui::views::params::{Params, RangeParam};
use crate::ui::views::text::{number, scientific, whole};
use crate::ui::views::tiles::{controls, row, share, tile, verdict};

pub const KEPT: &[&str] = &["image", "photo", "pixel"];

impl Named for PairwiseFunction {
    const NAMES: &'static [(Self, &'static str)] = &[
        (Self::Gaussian, "gaussian"),
        (Self::Embedded, "embedded"),
        (Self::Dot, "dot"),
        (Self::Concatenation, "concatenation"),
    ];
}

fn name(pairwise: PairwiseFunction) -> String {
    match pairwise {
        PairwiseFunction::Gaussian => t!("pairwise-gaussian"),
        PairwiseFunction::Embedded => t!("pairwise-embedded"),
        PairwiseFunction::Dot => t!("pairwise-dot"),
        PairwiseFunction::Concatenation => t!("pairwise-concatenation"),
    }
}

pub fn figure(props: StepProps) -> Html {
    match props.id() {
        "reach" | "pairwise" => html! { <Reach ..props /> },
        "denoise" => html! { <Denoise ..props /> },
        _ => html! { <Identity ..props /> },
    }
}

fn sharpness(params: &Params, default: f32) -> RangeParam<f32> {
    params.number("sharpness", 0.0..=100.0, default)
}

/// The side of a pixel, for this many pictures in a row.
fn cell(props: &StepProps, across: usize, picture: &Tensor) -> f32 {
    share(props.width, across).min(288.0) / picture.columns() as f32
}

#[component]
fn Reach(props: &StepProps) -> Html {
    let params = props.params();
    let is_reach = props.id() == "reach";
    let source = use_source(&params, false);
    let sharpness = sharpness(&params, 20.0);
    let layers = params.number("layers", 1..=16, 3);
    let found = use_experiment(
        &props.worker,
        NonLocalWeights {
            picture: source.picture.tensor(),
            pixel: source.pixel,
            sharpness: sharpness.value,
            layers: layers.value,
        },
    );
    let shown = found.latest.map(|trial| {
        let NonLocalWeights { picture, pixel, .. } = &trial.setup;
        let cell = cell(props, if props.is_narrow() { 2 } else { 3 }, picture);
        let side = picture.columns();
        let marked = |cells: Cells| source.handled(cells.cursor("query", *pixel));
        let weights = |pairwise: PairwiseFunction| {
            let own = &trial.weights[pairwise as usize];
            let cells = if pairwise == PairwiseFunction::Dot {
                Cells::signed(own, own.largest_magnitude(), cell)
            } else {
                Cells::weights(own.into(), cell)
            };
            marked(cells.with_legend())
        };
        let photo = tile("image query", t!("tile-image"), marked(Cells::picture(picture.clone(), cell)));
        let total = |pairwise: PairwiseFunction| {
            number(trial.weights[pairwise as usize].data().iter().map(|&weight| f64::from(weight)).sum())
        };
        if !is_reach {
            let parts = PairwiseFunction::NAMES.iter().map(|&(pairwise, part)| {
                tile(part, t!("pairwise-sum", name = name(pairwise), sum = total(pairwise)), weights(pairwise))
            });
            return Shown::new([row([photo].into_iter().chain(parts))])
                .value("dot", total(PairwiseFunction::Dot))
                .value("concatenation", total(PairwiseFunction::Concatenation))
                .value("gaussian", total(PairwiseFunction::Gaussian));
        }
        let reached = MaskedMatrix::from_fn(side, side, |row, column| {
            Some(trial.convolved.slice(row)[column]).filter(|&weight| weight > 0.0)
        });
        let count = reached.cells().flatten().count();
        let own = trial.weights[PairwiseFunction::Embedded as usize].data();
        let beyond: f32 =
            own.iter().zip(reached.cells()).filter(|(_, reached)| reached.is_none()).map(|(weight, _)| weight).sum();
        let convolved = tile(
            "convolution",
            t!("non-local-convolved", layers = trial.setup.layers),
            marked(Cells::weights(reached, cell).with_legend()),
        );
        Shown::new([row([photo, convolved, tile("block", t!("non-local-block"), weights(PairwiseFunction::Embedded))])])
            .value("layers", trial.setup.layers)
            .value("reached", whole(count))
            .value("pixels", whole(side * side))
            .value("beyond", percent(beyond))
    });
    let slider =
        if is_reach { layers.slider(t!("non-local-layers"), 1) } else { sharpness.slider(t!("sharpness"), 1.0) };
    props.show(&params, found.status, controls([source.picker.clone(), slider]), shown)
}

#[component]
fn Denoise(props: &StepProps) -> Html {
    let params = props.params();
    let source = use_source(&params, false);
    let sharpness = sharpness(&params, 24.0);
    let noise = params.number("noise", 0.0..=0.3, 0.15_f32);
    let found = use_experiment(
        &props.worker,
        NonLocalMeans { picture: source.picture.tensor(), noise: noise.value, sharpness: sharpness.value },
    );
    let shown = found.latest.map(|trial| {
        let clean = &trial.setup.picture;
        let error = |found: &Tensor| {
            format!(
                "{:.3}",
                (found.data().iter().zip(clean.data()).map(|(a, b)| (a - b).powi(2)).sum::<f32>()
                    / clean.data().len() as f32)
                    .sqrt()
            )
        };
        let names = [("noisy", t!("non-local-noisy")), ("blur", t!("non-local-blur")), ("block", t!("non-local-mean"))];
        let cell = cell(props, if props.is_narrow() { 2 } else { 3 }, clean);
        let tiles = names.iter().zip(trial.iter()).map(|((part, name), picture)| {
            tile(
                part,
                t!("non-local-error", name = name, error = error(picture)),
                Cells::picture(picture.clone(), cell),
            )
        });
        names
            .iter()
            .zip(trial.iter())
            .fold(Shown::new([row(tiles)]), |shown, ((part, _), picture)| shown.value(part, error(picture)))
    });
    props.show(
        &params,
        found.status,
        controls([source.picker, noise.slider(t!("non-local-noise"), 0.01), sharpness.slider(t!("sharpness"), 1.0)]),
        shown,
    )
}

#[component]
fn Identity(props: &StepProps) -> Html {
    let params = props.params();
    let source = use_source(&params, false);
    let sharpness = sharpness(&params, 20.0);
    let pairwise = params.choice("pairwise", PairwiseFunction::Gaussian);
    let found = use_experiment(
        &props.worker,
        NonLocalEquivalence { picture: source.picture.halved().tensor(), sharpness: sharpness.value },
    );
    let shown = found.latest.map(|trial| {
        let cell = cell(props, 2, &trial.attended);
        let block = &trial.blocks[pairwise.value as usize];
        let agreement = |pairwise: PairwiseFunction| {
            Agreement::between(trial.blocks[pairwise as usize].data(), trial.attended.data())
        };
        let pictures = [
            tile("block", name(pairwise.value), Cells::picture(block.clone(), cell)),
            tile("attention", t!("tile-self-attention"), Cells::picture(trial.attended.clone(), cell)),
        ];
        let outcome =
            PairwiseFunction::NAMES.iter().find(|(pairwise, _)| agreement(*pairwise).holds()).map(|&(_, name)| name);
        Shown { outcome, ..Shown::new([row(pictures), verdict(t!("sides-non-local"), agreement(pairwise.value))]) }
            .value("difference", scientific(agreement(pairwise.value).relative().into()))
    });
    let menu = pairwise.menu(t!("pairwise"), PairwiseFunction::ALL.map(|pairwise| (pairwise, name(pairwise))).into());
    props.show(&params, found.status, controls([source.picker, menu, sharpness.slider(t!("sharpness"), 1.0)]), shown)
}
