//! The pictures that several steps draw from one result of `ConvolutionByAttention`.

use yew::prelude::*;

use super::marks::dot;
use super::setup::output_picture;
use crate::base::tensor::Tensor;
use crate::data::analysis::masked_matrix::MaskedMatrix;
use crate::data::photos::PICTURE_SIDE;
use crate::experiments::Agreement;
use crate::experiments::cnn::{ConvolutionByAttention, HeadWeights};
use crate::t;
use crate::ui::hooks::ExperimentResult;
use crate::ui::views::cells::Cells;
use crate::ui::views::tiles::{tile, verdict};

/// A smaller weight gets no dot, since it could not be seen.
const MIN_DRAWN_WEIGHT: f32 = 0.002;

/// A result, seen from one query. Positions are a row and a column.
pub struct QueryView<'a> {
    pub result: &'a ExperimentResult<ConvolutionByAttention>,
    /// The query's position in the output.
    pub query: [usize; 2],
    /// The centre of its window in the image, which may lie on the padding.
    centre: [isize; 2],
}

impl<'a> QueryView<'a> {
    /// The view from the query whose window is centred nearest to this pixel of the image.
    pub fn new(result: &'a ExperimentResult<ConvolutionByAttention>, pixel: [usize; 2]) -> Self {
        let ConvolutionByAttention { stride, dilation, padding, kernel, .. } = &result.setup;
        let first_centre = (dilation * (kernel.rows() / 2)) as isize - *padding as isize;
        let query = pixel.map(|coordinate| {
            let distance = (coordinate as isize - first_centre).max(0) as usize;
            ((distance + stride / 2) / stride).min(result.by_sliding.columns() - 1)
        });
        Self { result, query, centre: query.map(|index| first_centre + (index * stride) as isize) }
    }

    pub fn kernel_size(&self) -> usize {
        self.result.setup.kernel.rows()
    }

    pub fn agreement(&self) -> Agreement {
        Agreement::between(self.result.by_sliding.data(), self.result.by_attention.data())
    }

    pub fn verdict(&self) -> Html {
        verdict(t!("sides-convolution"), self.agreement())
    }

    /// The input image, with an outline around the pixels that the kernel reads for the query.
    pub fn image(&self, cell: f32) -> Cells {
        let size = self.kernel_size();
        let dilation = self.result.setup.dilation;
        let [top, left] = self.centre.map(|coordinate| (coordinate - (size / 2 * dilation) as isize) as f32);
        let mut cells = Cells::picture(self.result.setup.image.clone(), cell);
        if dilation == 1 {
            cells = cells.outline("key", [top, left], [size as f32; 2]);
        } else {
            for tap in 0..size * size {
                let pixel = [top + (tap / size * dilation) as f32, left + (tap % size * dilation) as f32];
                cells = cells.outline("key", pixel, [1.0; 2]);
            }
        }
        cells.cursor("query", self.centre.map(|coordinate| coordinate.clamp(0, PICTURE_SIDE as isize - 1) as usize))
    }

    pub fn convolution_tile(&self, cell: f32) -> Html {
        let picture = output_picture(&self.result.setup, &self.result.by_sliding, cell).cursor("query", self.query);
        tile("convolution", t!("tile-convolution"), picture)
    }

    pub fn attention_tile(&self, cell: f32) -> Html {
        let picture = output_picture(&self.result.setup, &self.result.by_attention, cell).cursor("query", self.query);
        tile("attention", t!("tile-attention"), picture)
    }

    /// For each output pixel, the largest difference between the two outputs in any channel.
    pub fn differences(&self) -> MaskedMatrix {
        let convolved = &self.result.by_sliding;
        let attended = &self.result.by_attention;
        let side = convolved.columns();
        MaskedMatrix::from_fn(side, side, |row, column| {
            let index = row * side + column;
            let difference = |channel: usize| (convolved.slice(channel)[index] - attended.slice(channel)[index]).abs();
            (0..3).map(difference).reduce(f32::max)
        })
    }

    /// The differences, on a colour scale that has a floor so that rounding errors look like zero.
    pub fn difference_tile(&self, cell: f32) -> Html {
        let Agreement { difference, scale } = self.agreement();
        let cells = Cells::weights_up_to(self.differences(), difference.max(0.05 * scale), cell);
        tile("gap", t!("tile-difference"), cells.with_legend())
    }

    /// The pixels within `radius` of the window's centre, as `[3, side, side]`, with zeros past the image's edge.
    pub fn neighbourhood(&self, radius: usize) -> Tensor {
        let side = 2 * radius + 1;
        let in_image = |axis: usize, index: usize| {
            let coordinate = self.centre[axis] + index as isize - radius as isize;
            usize::try_from(coordinate).ok().filter(|&coordinate| coordinate < PICTURE_SIDE)
        };
        let levels = Tensor::from_fn(3, side * side, |channel, index| {
            match (in_image(0, index / side), in_image(1, index % side)) {
                (Some(row), Some(column)) => self.result.setup.image.slice(channel)[row * PICTURE_SIDE + column],
                _ => 0.0,
            }
        });
        Tensor::new([3, side, side], levels.into_data())
    }

    /// A head's weight on the pixel at this offset from the window's centre.
    pub fn weight_at(&self, head: &HeadWeights, offset: [isize; 2]) -> f32 {
        let setup = &self.result.setup;
        // The keys include the padding, so their indices are shifted by its width.
        let padding = if setup.faults.unpadded { 0 } else { setup.padding as isize };
        let factor = |axis: usize| {
            let key = usize::try_from(self.centre[axis] + offset[axis] + padding).ok()?;
            head.factors[axis].slice(self.query[axis]).get(key).copied()
        };
        factor(0).zip(factor(1)).map_or(0.0, |(row_factor, column_factor)| row_factor * column_factor)
    }

    /// The neighbourhood, drawn `width` pixels wide, under dots whose areas are a head's weights.
    pub fn head_pattern(&self, head: &HeadWeights, radius: usize, width: f32) -> Cells {
        let side = 2 * radius + 1;
        let dots = (0..side * side).filter_map(|index| {
            let cell = [index / side, index % side];
            let weight = self.weight_at(head, cell.map(|index| index as isize - radius as isize));
            (weight > MIN_DRAWN_WEIGHT)
                .then(|| dot("weight-dot", cell.map(|index| index as f32 + 0.5), 0.45 * weight.sqrt()))
        });
        let picture = Cells::picture(self.neighbourhood(radius), width / side as f32);
        picture.cursor("query", [radius; 2]).mark(dots.collect())
    }
}
