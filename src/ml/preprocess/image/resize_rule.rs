//! Chooses the size that a photo is resized to, rounding as transformers does.

/// How an image processor's `size` setting decides the size of a resized photo. Sizes are `[width, height]`.
#[derive(Clone, Copy)]
pub enum ResizeRule {
    /// The photo keeps its size.
    None,
    /// The photo is stretched to this size.
    Exact([usize; 2]),
    /// The short side becomes `shortest_edge`, unless the long side would then be more than `longest_edge`.
    Edges { shortest_edge: usize, longest_edge: usize },
    /// The photo keeps its aspect ratio, and becomes as large as fits in this size.
    Within([usize; 2]),
    /// The long side becomes this, and the short side is rounded to an even number, as in Idefics3.
    LongestEdge(usize),
}

impl ResizeRule {
    /// The rule that sets the short side, however long that makes the other.
    pub fn shortest_edge(shortest_edge: usize) -> Self {
        Self::Edges { shortest_edge, longest_edge: usize::MAX }
    }

    pub fn output_size(self, original: [usize; 2]) -> [usize; 2] {
        match self {
            Self::None => original,
            Self::Exact(size) => size,
            Self::Edges { shortest_edge, longest_edge } => {
                size_with_aspect_ratio(original, shortest_edge as f64, longest_edge as f64)
            }
            Self::Within([max_width, max_height]) => {
                let [width, height] = original;
                let scale = (max_width as f64 / width as f64).min(max_height as f64 / height as f64);
                original.map(|side| (side as f64 * scale) as usize)
            }
            Self::LongestEdge(long) => {
                let [width, height] = original;
                let aspect_ratio = width as f64 / height as f64;
                let even = |side: f64| (side as usize).next_multiple_of(2).max(1);
                if width >= height {
                    [long, even(long as f64 / aspect_ratio)]
                } else {
                    [even(long as f64 * aspect_ratio), long]
                }
            }
        }
    }
}

/// The size for `ResizeRule::Edges`. The short side is rounded as Python rounds, and the long side is rounded down.
fn size_with_aspect_ratio([width, height]: [usize; 2], shortest_edge: f64, longest_edge: f64) -> [usize; 2] {
    let short = width.min(height) as f64;
    let long = width.max(height) as f64;
    let would_be_too_long = long / short * shortest_edge > longest_edge;
    let unrounded_short = if would_be_too_long { longest_edge * short / long } else { shortest_edge };
    let new_short = unrounded_short.round_ties_even() as usize;
    let new_long = (unrounded_short * long / short) as usize;
    if new_short == width.min(height) {
        [width, height]
    } else if width < height {
        [new_short, new_long]
    } else {
        [new_long, new_short]
    }
}
