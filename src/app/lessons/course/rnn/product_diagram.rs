//! The matrices of the product `φ(Q) φ(K)ᵀ V`, drawn to scale, with a bracket round the pair that is multiplied first.

use yew::prelude::*;

use crate::data::graph::Point;
use crate::state::Named;
use crate::t;
use crate::ui::hooks::use_animated_points;
use crate::ui::views::figure::px;

const BLOCK_GAP: f32 = 26.0;
/// The height left for a block's name above it, and again for its shape below.
const LABEL_HEIGHT: f32 = 24.0;
const MAX_BLOCK_SIDE: f32 = 150.0;

/// Which pair of the three factors is multiplied first.
#[derive(Clone, Copy, PartialEq)]
pub enum ProductOrder {
    /// `(φ(Q) φ(K)ᵀ) V`
    Left,
    /// `φ(Q) (φ(K)ᵀ V)`
    Right,
}

impl Named for ProductOrder {
    const NAMES: &'static [(Self, &'static str)] = &[(Self::Left, "left"), (Self::Right, "right")];
}

#[derive(Clone)]
struct BlockLabel {
    class: &'static str,
    name: String,
    shape: [usize; 2],
}

/// Where everything is drawn, as points so that it can be animated.
struct DiagramLayout {
    line_height: f32,
    /// Each block has two points: its left edge and line, and then its width and height. The last point holds the
    /// bracket's left and right edges.
    points: Vec<Point>,
}

/// Places the three factors on line 0, and on line 1 the first product and the factor that remains.
fn layout(&Props { order, tokens, features, width }: &Props) -> DiagramLayout {
    let scale = ((width - 4.0 * BLOCK_GAP) / (tokens as f32 + 2.0 * features as f32))
        .min(MAX_BLOCK_SIDE / tokens.max(features) as f32);
    // These are the two dimensions' lengths in pixels.
    let n = scale * tokens as f32;
    let d = scale * features as f32;
    let margin = (width - n - 2.0 * d - 2.0 * BLOCK_GAP) / 2.0;
    let [q_left, k_left, v_left] = [0.0, d + BLOCK_GAP, d + n + 2.0 * BLOCK_GAP].map(|left| left + margin);

    let mut points = vec![[q_left, 0.0], [d, n], [k_left, 0.0], [n, d], [v_left, 0.0], [d, n]];
    points.extend(match order {
        ProductOrder::Left => [[(q_left + k_left) / 2.0, 1.0], [n, n], [v_left, 1.0], [d, n], [q_left, k_left + n]],
        ProductOrder::Right => {
            let state_left = (k_left + v_left) / 2.0 + (n - d).max(0.0) / 4.0;
            [[state_left, 1.0], [d, d], [q_left, 1.0], [d, n], [k_left, v_left + d]]
        }
    });
    DiagramLayout { line_height: n.max(d) + 2.0 * LABEL_HEIGHT, points }
}

/// The blocks' labels, in the order in which `layout` places the blocks.
fn labels(&Props { order, tokens, features, .. }: &Props) -> [BlockLabel; 5] {
    let q = BlockLabel { class: "query", name: t!("block-q"), shape: [tokens, features] };
    let k = BlockLabel { class: "key", name: t!("block-k"), shape: [features, tokens] };
    let v = BlockLabel { class: "value", name: t!("block-v"), shape: [tokens, features] };
    let [product, remaining] = match order {
        ProductOrder::Left => [BlockLabel { class: "made", name: t!("block-pairs"), shape: [tokens; 2] }, v.clone()],
        ProductOrder::Right => [BlockLabel { class: "made", name: t!("block-state"), shape: [features; 2] }, q.clone()],
    };
    [q, k, v, product, remaining]
}

fn block(label: BlockLabel, [x, line]: Point, [width, height]: Point, line_height: f32) -> Html {
    let BlockLabel { class, name, shape: [rows, columns] } = label;
    let y = line * (line_height + 14.0) + (line_height - height) / 2.0 + 4.0;
    let middle = x + width / 2.0;
    html! {
        <g {class} data-part={class}>
            <rect x={px(x)} y={px(y)} width={px(width)} height={px(height)} rx="2" />
            <text x={px(middle)} y={px(y - 11.0)}>{ name }</text>
            <text class="shape" x={px(middle)} y={px(y + height + 11.0)}>{ format!("{rows}×{columns}") }</text>
        </g>
    }
}

fn bracket_path([left, right]: Point, height: f32) -> String {
    let half = height / 2.0;
    format!("M{} 4q-14 {half} 0 {height}M{} 4q14 {half} 0 {height}", left - 10.0, right + 10.0)
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub order: ProductOrder,
    pub tokens: usize,
    pub features: usize,
    /// The diagram's width in pixels.
    pub width: f32,
}

#[component]
pub fn ProductDiagram(props: &Props) -> Html {
    let DiagramLayout { line_height, points } = layout(props);
    let points = use_animated_points(&[], points);
    let blocks = labels(props)
        .into_iter()
        .zip(points.chunks_exact(2))
        .map(|(label, place)| block(label, place[0], place[1], line_height));
    html! {
        <svg class="blocks" aria-hidden="true" width={px(props.width)} height={px(2.0 * line_height + 20.0)}>
            <path class="bracket" d={bracket_path(points[points.len() - 1], line_height)} />
            { for blocks }
        </svg>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_decides_the_bracket_and_the_size_of_the_first_product() {
        // The scale is 1 here, so the factors span 100 to 110, 136 to 286, and 312 to 322.
        let points = |order| layout(&Props { order, tokens: 150, features: 10, width: 422.0 }).points;
        let left = points(ProductOrder::Left);
        assert_eq!([left[7], left[10]], [[150.0, 150.0], [100.0, 286.0]]);
        let right = points(ProductOrder::Right);
        assert_eq!([right[7], right[10]], [[10.0, 10.0], [136.0, 322.0]]);
    }
}
