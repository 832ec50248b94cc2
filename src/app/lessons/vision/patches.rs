//! The `patches` and `embedding` steps.

use yew::prelude::*;

use crate::app::lessons::picture::use_source;
use crate::app::lessons::step::{Shown, StepProps};
use crate::base::tensor::Tensor;
use crate::experiments::vision::PatchEmbedding;
use crate::t;
use crate::ui::hooks::use_experiment;
use crate::ui::views::cells::Cells;
use crate::ui::views::text::whole;
use crate::ui::views::tiles::{controls, row, share, tile, verdict};

/// The patches, left to right and then down, in rows of this many with a gap between.
fn in_sequence(picture: &Tensor, size: usize, across: usize) -> (Tensor, usize) {
    let side = picture.columns();
    let pitch = size + 1;
    let count = (side / size).pow(2);
    let [height, width] = [count.div_ceil(across), across].map(|patches| patches * pitch - 1);
    let level = |channel: usize, at: usize| {
        let row = at / width % pitch;
        let column = at % width % pitch;
        let patch = at / width / pitch * across + at % width / pitch;
        let place = (patch / (side / size) * size + row) * side + patch % (side / size) * size + column;
        if row < size && column < size && patch < count { picture.slice(channel)[place] } else { 0.5 }
    };
    (Tensor::new([3, height, width], Tensor::from_fn(3, height * width, level).into_data()), pitch)
}

#[component]
pub fn Patches(props: &StepProps) -> Html {
    let params = props.params();
    let is_embedding = props.id() == "embedding";
    let source = use_source(&params, false);
    let misread = params.switch("misread", false);
    let (patch, slider) =
        params.among("patch", t!("patch-size"), &[4, 6, 8, 12, 16, 24], if is_embedding { 4 } else { 8 });
    let found = use_experiment(
        &props.worker,
        PatchEmbedding { picture: source.picture.tensor(), patch, is_misread: misread.value },
    );
    let shown = found.latest.map(|trial| {
        let picture = &trial.setup.picture;
        let size = trial.setup.patch;
        let side = picture.columns();
        let grid = picture.columns() / size;
        let place = source.pixel.map(|at| at / size);
        let cell = share(props.width, 2).min(if is_embedding { 200.0 } else { 288.0 }) / side as f32;
        let lines: String = (1..grid).map(|line| format!("M0 {0}H{side}M{0} 0V{side}", line * size)).collect();
        let cut = Cells::picture(picture.clone(), cell)
            .mark(html! { <path class="cut" d={lines} /> })
            .keys_from(source.pixel);
        let photo = tile(
            "image",
            t!("tile-image"),
            source.handled(cut.outline("query", place.map(|at| (at * size) as f32), [size as f32; 2])),
        );
        let parts = if is_embedding {
            let features = |all: &Tensor| {
                let side_by_side = Tensor::from_fn(grid, PatchEmbedding::WIDTH * grid, |row, column| {
                    all.slice(column / grid)[row * grid + column % grid]
                });
                let cells = Cells::signed(
                    &side_by_side,
                    trial.agreement.scale,
                    props.width.min(480.0) / side_by_side.columns() as f32,
                );
                (0..PatchEmbedding::WIDTH).fold(cells, |cells, feature| {
                    let left = (feature * grid) as f32;
                    cells.outline("home", [0.0, left], [grid as f32; 2]).outline(
                        "query",
                        [place[0] as f32, left + place[1] as f32],
                        [1.0; 2],
                    )
                })
            };
            vec![
                row([photo]),
                row([
                    tile("product", t!("patch-product"), features(&trial.by_product)),
                    tile("convolution", t!("patch-convolution"), features(&trial.by_convolution)),
                ]),
                verdict(t!("sides-patches"), trial.agreement),
            ]
        } else {
            let index = place[0] * grid + place[1];
            let across = (3 * grid).min(grid * grid);
            let (sequence, pitch) = in_sequence(picture, size, across);
            let cell = props.width.min(600.0) / sequence.columns() as f32;
            let sequence = Cells::picture(sequence, cell).outline(
                "query",
                [index / across, index % across].map(|at| (at * pitch) as f32),
                [size as f32; 2],
            );
            let numbers = Tensor::from_fn(3, size * size, |channel, at| {
                picture.slice(channel)[(place[0] * size + at / size) * side + place[1] * size + at % size]
            });
            let vector = Cells::weights_up_to((&numbers).into(), 1.0, 16.0)
                .cell_width((props.width.min(600.0) - 16.0) / (size * size) as f32)
                .rows(&["R", "G", "B"].map(str::to_owned));
            vec![
                row([photo]),
                row([tile("sequence", t!("patch-sequence"), sequence)]),
                row([tile("vector", t!("patch-vector", index = index), vector.with_legend())]),
            ]
        };
        Shown::new(parts)
            .value("size", size)
            .value("side", side)
            .value("patches", grid * grid)
            .value("numbers", 3 * size * size)
            .value("pairs", whole(grid.pow(4)))
    });
    props.show(
        &params,
        found.status,
        controls(
            [source.picker.clone(), slider]
                .into_iter()
                .chain(is_embedding.then(|| misread.checkbox(t!("patch-misread")))),
        ),
        shown,
    )
}
