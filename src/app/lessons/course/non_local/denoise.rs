//! The `denoise` step: non-local means against a blur, on a noisy picture.

use yew::prelude::*;

use super::shared::{picture_cell_size, read_sharpness};
use crate::app::lessons::framework::{StepFigure, StepProps};
use crate::app::lessons::widgets::use_picture_input;
use crate::experiments::non_local::NonLocalMeans;
use crate::t;
use crate::ui::hooks::{ExperimentResult, use_experiment};
use crate::ui::views::cells::Cells;
use crate::ui::views::tiles::{controls, row, tile};

fn root_mean_square_error(actual: &[f32], expected: &[f32]) -> f32 {
    let squared_error: f32 = actual.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    (squared_error / expected.len() as f32).sqrt()
}

fn draw(props: &StepProps, result: &ExperimentResult<NonLocalMeans>) -> StepFigure {
    let clean = &result.setup.picture;
    let cell = picture_cell_size(clean, props.width, if props.is_narrow() { 2 } else { 3 });
    let names = [("noisy", t!("non-local-noisy")), ("blur", t!("non-local-blur")), ("block", t!("non-local-mean"))];
    let mut tiles = Vec::new();
    let mut values = Vec::new();
    for ((part, name), picture) in names.into_iter().zip(result.iter()) {
        let error = format!("{:.3}", root_mean_square_error(picture.data(), clean.data()));
        let title = t!("non-local-error", name = name, error = &error);
        tiles.push(tile(part, title, Cells::picture(picture.clone(), cell)));
        values.push((part, error.into()));
    }
    StepFigure { values, ..StepFigure::new([row(tiles)]) }
}

#[component]
pub fn Denoise(props: &StepProps) -> Html {
    let params = props.params();
    let input = use_picture_input(&params, false);
    let sharpness = read_sharpness(&params, 24.0);
    let noise = params.number("noise", 0.0..=0.3, 0.15_f32);
    let setup = NonLocalMeans { picture: input.picture.tensor(), noise: noise.value, sharpness: sharpness.value };
    let experiment = use_experiment(&props.worker, setup);
    let figure = experiment.latest.map(|result| draw(props, &result));
    let inputs =
        controls([input.picker, noise.slider(t!("non-local-noise"), 0.01), sharpness.slider(t!("sharpness"), 1.0)]);
    props.render(&params, experiment.status, inputs, figure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_a_root_mean_square() {
        assert_eq!(root_mean_square_error(&[1.0, -7.0], &[0.0, 0.0]), 5.0);
    }
}
