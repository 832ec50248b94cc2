//! Where each head's and each position's numbers lie in the matrix that passes through a site.

use crate::base::tensor::{Tensor, swap_outer_axes};
use crate::data::attention_mask::AttentionMask;
use crate::data::site::Site;
use crate::ml::backend::{Matrix, Strides};

/// A site's value, seen as `[heads, positions, width]`. A site without heads, such as `resid_pre`, counts as one head.
#[derive(Clone, Copy)]
pub struct SiteLayout {
    site: Site,
    pub heads: usize,
    /// Tokens, or in scores and patterns, queries.
    pub positions: usize,
    /// `d_model`, `d_mlp` or `d_head`, or in scores and patterns, the number of keys.
    pub width: usize,
}

impl SiteLayout {
    pub fn new(site: Site, value: &Matrix, heads: usize, kv_heads: usize) -> Self {
        let heads = Self::heads_at(site, heads, kv_heads);
        if site.is_query_by_key() {
            Self { site, heads, positions: value.rows / heads, width: value.columns }
        } else {
            Self { site, heads, positions: value.rows, width: value.columns / heads }
        }
    }

    /// How many heads a site has, in a block with these numbers of query heads and KV heads.
    pub fn heads_at(site: Site, heads: usize, kv_heads: usize) -> usize {
        match site {
            Site::K | Site::V => kv_heads,
            _ if site.has_heads() => heads,
            _ => 1,
        }
    }

    /// Scores and patterns have their heads one below the other, `[heads * positions, width]`. Everything else has them
    /// side by side, `[positions, heads * width]`.
    pub fn strides(self) -> Strides {
        if self.site.is_query_by_key() {
            Strides { head: self.positions * self.width, position: self.width }
        } else {
            Strides { head: self.width, position: self.heads * self.width }
        }
    }

    /// The matrix's numbers in the shape that the API gives them.
    pub fn to_tensor(self, mut numbers: Vec<f32>, mask: AttentionMask) -> Tensor {
        let Self { site, heads, positions, width } = self;
        if site == Site::Scores {
            // Shaders cannot hold infinities, so the forward pass masks inside the softmax kernel instead.
            for (row, scores) in numbers.chunks_exact_mut(width).enumerate() {
                let visible = mask.visible_keys(row % positions, positions, width);
                scores[..visible.start].fill(f32::NEG_INFINITY);
                scores[visible.end..].fill(f32::NEG_INFINITY);
            }
        }
        if site.is_query_by_key() {
            Tensor::new([heads, positions, width], numbers)
        } else if site.has_heads() {
            Tensor::new([heads, positions, width], swap_outer_axes(&numbers, [positions, heads, width]))
        } else {
            Tensor::new([positions, width], numbers)
        }
    }
}
