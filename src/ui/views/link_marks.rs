//! The marks that the arcs and the bipartite view share: a link's curve and a token's dot.

use yew::prelude::*;

use super::figure::{MapGesture, PointerHandlers, px};
use crate::data::analysis::focus::{AttentionLink, Focus};

/// How the curve of a link is drawn.
pub struct LinkStroke {
    /// The SVG path data.
    pub path: String,
    pub width: f32,
    /// The position of the link's weight on the colour scale, from 0 to 1, which sets the opacity.
    pub strength: f32,
}

/// The curve from the subject to `partner`, with a wide invisible copy that is easy to point at.
pub fn link_curve(focus: &Focus, partner: usize, stroke: LinkStroke, on_gesture: &Callback<MapGesture>) -> Html {
    let LinkStroke { path, width, strength } = stroke;
    let class = classes!("link", (partner == focus.partner).then_some("chosen"));
    let shapes = html! {
        <>
            <path class="line" d={path.clone()} stroke-width={px(width)} opacity={px(0.4 + 0.6 * strength)} />
            <path class="reach" d={path} />
        </>
    };
    PointerHandlers::new(on_gesture, focus.with_partner(partner)).around(class, shapes)
}

/// The radius of a token's dot, as an SVG attribute.
pub fn dot_radius(is_subject: bool, is_linked: bool) -> &'static str {
    match (is_subject, is_linked) {
        (true, _) => "7",
        (false, true) => "4.5",
        (false, false) => "2.5",
    }
}

/// For each of `count` tokens, the index of its link in `links`, if it has one.
pub fn link_ranks(links: &[AttentionLink], count: usize) -> Vec<Option<usize>> {
    let mut ranks = vec![None; count];
    for (rank, link) in links.iter().enumerate() {
        ranks[link.partner] = Some(rank);
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_linked_tokens_have_a_rank() {
        let links = [AttentionLink { partner: 2, weight: 0.7 }, AttentionLink { partner: 0, weight: 0.2 }];
        assert_eq!(link_ranks(&links, 4), [Some(1), None, Some(0), None]);
    }
}
