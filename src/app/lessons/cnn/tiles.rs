//! The pictures that several steps draw from one run of `ConvolutionByAttention`.

use yew::prelude::*;

use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::photos::SIDE;
use crate::experiments::Agreement;
use crate::experiments::cnn::{ConstructionFaults, ConvolutionByAttention, HeadWeights};
use crate::t;
use crate::ui::hooks::ExperimentResult;
use crate::ui::views::cells::Cells;
use crate::ui::views::tiles::{share, tile, verdict};

/// The paper's value, at which float32 cannot tell the two sides apart.
pub const SHARP: f64 = 46.0;

/// The construction as the theorem has it.
pub fn exact(image: Tensor, kernel: Tensor) -> ConvolutionByAttention {
    ConvolutionByAttention {
        padding: kernel.rows() / 2,
        image,
        kernel,
        stride: 1,
        dilation: 1,
        alpha: SHARP,
        faults: ConstructionFaults::default(),
    }
}

/// The size of a pixel when `count` pictures share a row.
pub fn pixel_size(width: f32, count: usize, largest: f32) -> f32 {
    (share(width, count) / SIDE as f32).min(largest)
}

/// A kernel that sums to about 0 gives signed outputs, so its 0 is drawn as grey.
pub fn output_picture(setup: &ConvolutionByAttention, output: &Tensor, cell: f32) -> Cells {
    let grey = if setup.kernel.data().iter().sum::<f32>().abs() < 0.5 { 0.5 } else { 0.0 };
    Cells::picture(output.map(|level| level + grey), cell)
}

/// A round mark on `Cells`, in cells.
pub fn dot(class: &'static str, [row, column]: [f32; 2], radius: f32) -> Html {
    html! { <circle {class} cx={column.to_string()} cy={row.to_string()} r={radius.to_string()} /> }
}

pub fn numbered_dot(class: &'static str, at @ [row, column]: [f32; 2], radius: f32, number: usize) -> Html {
    let transform = format!("translate({column} {row}) scale({})", radius / 10.0);
    html! { <g>{ dot(class, at, radius) }<text {class} {transform}>{ number }</text></g> }
}

/// A run, seen from one query.
pub struct View<'a> {
    pub trial: &'a ExperimentResult<ConvolutionByAttention>,
    /// In the output.
    pub query: [usize; 2],
    /// In the image, where it may lie on the padding.
    pub centre: [isize; 2],
}

impl<'a> View<'a> {
    /// From the query nearest to this pixel.
    pub fn new(trial: &'a ExperimentResult<ConvolutionByAttention>, pixel: [usize; 2]) -> Self {
        let ConvolutionByAttention { stride, dilation, padding, kernel, .. } = &trial.setup;
        let first = (dilation * (kernel.rows() / 2)) as isize - *padding as isize;
        let query = pixel
            .map(|at| (((at as isize - first).max(0) as usize + stride / 2) / stride).min(trial.direct.columns() - 1));
        Self { trial, query, centre: query.map(|at| first + (at * stride) as isize) }
    }

    pub fn size(&self) -> usize {
        self.trial.setup.kernel.rows()
    }

    pub fn agreement(&self) -> Agreement {
        Agreement::between(self.trial.direct.data(), self.trial.attended.data())
    }

    pub fn verdict(&self) -> Html {
        verdict(t!("sides-convolution"), self.agreement())
    }

    /// With the pixels that the kernel reads for the query.
    pub fn image(&self, cell: f32) -> Cells {
        let size = self.size();
        let dilation = self.trial.setup.dilation;
        let corner = self.centre.map(|at| (at - (size / 2 * dilation) as isize) as f32);
        let cells = Cells::picture(self.trial.setup.image.clone(), cell);
        let cells = match dilation {
            1 => cells.outline("key", corner, [size as f32; 2]),
            _ => (0..size * size).fold(cells, |cells, tap| {
                cells.outline(
                    "key",
                    [corner[0] + (tap / size * dilation) as f32, corner[1] + (tap % size * dilation) as f32],
                    [1.0; 2],
                )
            }),
        };
        cells.cursor("query", self.centre.map(|at| at.clamp(0, SIDE as isize - 1) as usize))
    }

    pub fn convolution(&self, cell: f32) -> Html {
        tile(
            "convolution",
            t!("tile-convolution"),
            output_picture(&self.trial.setup, &self.trial.direct, cell).cursor("query", self.query),
        )
    }

    pub fn attention(&self, cell: f32) -> Html {
        let picture = output_picture(&self.trial.setup, &self.trial.attended, cell).cursor("query", self.query);
        tile("attention", t!("tile-attention"), picture)
    }

    /// The largest over the colours.
    pub fn differences(&self) -> MaskedMatrix {
        let direct = &self.trial.direct;
        let attended = &self.trial.attended;
        let side = self.trial.direct.columns();
        let gap = |at: usize| {
            (0..3).map(|colour| (direct.slice(colour)[at] - attended.slice(colour)[at]).abs()).reduce(f32::max)
        };
        MaskedMatrix::from_fn(side, side, |row, column| gap(row * side + column))
    }

    /// The scale has a floor, so that rounding looks like nothing.
    pub fn difference(&self, cell: f32) -> Html {
        let Agreement { difference, scale } = self.agreement();
        tile(
            "gap",
            t!("tile-difference"),
            Cells::weights_up_to(self.differences(), difference.max(0.05 * scale), cell).with_legend(),
        )
    }

    /// `[3, side, side]` around the query, with zeros past the image's edge.
    pub fn surroundings(&self, reach: usize) -> Tensor {
        let side = 2 * reach + 1;
        let inside = |axis: usize, at: usize| {
            usize::try_from(self.centre[axis] + at as isize - reach as isize).ok().filter(|&at| at < SIDE)
        };
        let level = |colour: usize, at: usize| {
            Some(self.trial.setup.image.slice(colour)[inside(0, at / side)? * SIDE + inside(1, at % side)?])
        };
        Tensor::new(
            [3, side, side],
            Tensor::from_fn(3, side * side, |colour, at| level(colour, at).unwrap_or(0.0)).into_data(),
        )
    }

    /// A head's weight on the pixel at this offset from the query.
    pub fn weight(&self, head: &HeadWeights, offset: [isize; 2]) -> f32 {
        let ring = if self.trial.setup.faults.unpadded { 0 } else { self.trial.setup.padding as isize };
        let factor = |axis: usize| {
            head.factors[axis]
                .slice(self.query[axis])
                .get(usize::try_from(self.centre[axis] + offset[axis] + ring).ok()?)
                .copied()
        };
        factor(0).zip(factor(1)).map_or(0.0, |(down, across)| down * across)
    }

    /// The surroundings, `width` pixels wide, under dots whose areas are a head's weights.
    pub fn gaze(&self, head: &HeadWeights, reach: usize, width: f32) -> Cells {
        let side = 2 * reach + 1;
        let dots = (0..side * side).map(|at| [at / side, at % side]).filter_map(|cell| {
            let weight = self.weight(head, cell.map(|at| at as isize - reach as isize));
            (weight > 0.002).then(|| dot("gaze", cell.map(|at| at as f32 + 0.5), 0.45 * weight.sqrt()))
        });
        Cells::picture(self.surroundings(reach), width / side as f32).cursor("query", [reach; 2]).mark(dots.collect())
    }
}
