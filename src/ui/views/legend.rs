//! What a view's colours and lines stand for.

use yew::prelude::*;

use super::figure::MapFigure;
use super::text::weight;
use crate::data::analysis::focus::{Direction, Focus};
use crate::data::analysis::scale::{ColourScale, ScaleKind};
use crate::t;
use crate::ui::hooks::PtrEq;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub figure: PtrEq<MapFigure>,
}

/// The legend of a heatmap. It is a component so that hovering does not search the map for masked cells again.
#[component]
pub fn ColourBar(Props { figure }: &Props) -> Html {
    let name = match figure.scale.kind {
        ScaleKind::Linear => t!("legend-linear"),
        ScaleKind::Log => t!("legend-log"),
        ScaleKind::Clipped => t!("legend-clipped"),
    };
    let title = html! {
        <>
            <span>{ name }</span>
            if figure.map.has_masked_cells() {
                <span>
                    <i class="masked" />
                    { t!("legend-masked") }
                </span>
            }
        </>
    };
    colour_bar(title, figure.scale, ticks(figure.scale))
}

/// The labels at the start, middle and end of a colour bar.
pub fn ticks(scale: ColourScale) -> [String; 3] {
    let low = if scale.low < 0.0 { format!("−{}", weight(-scale.low)) } else { weight(scale.low) };
    let middle = weight(scale.weight_at(0.5));
    let high = weight(scale.high);
    match scale.kind {
        ScaleKind::Linear => [low, middle, high],
        ScaleKind::Log => [format!("≤{}", low.trim_start_matches('<')), middle, high],
        ScaleKind::Clipped => [low, middle, format!("≥{high}")],
    }
}

pub fn colour_bar(title: Html, scale: ColourScale, ticks: [String; 3]) -> Html {
    html! {
        <div class="legend colour-bar" part="legend">
            <div class="title">{ title }</div>
            <div class={classes!("ramp", scale.is_signed().then_some("signed"))} />
            <div class="ticks">{ for ticks.map(|tick| html! { <span>{ tick }</span> }) }</div>
        </div>
    }
}

/// The legend of a view of links, which says how much weight is drawn and how much is left out.
pub fn links_note(focus: &Focus, remark: Option<String>) -> Html {
    let drawn = focus.strongest_links();
    let shown = drawn.iter().map(|link| link.weight).sum::<f32>();
    let total = focus.total();
    let rest = weight((total - shown).max(0.0));
    let weaker = focus.links.len() - drawn.len();
    let summary = t!("legend-links", shown = weight(shown), weaker = weaker, rest = rest, total = weight(total));
    html! {
        <div class="legend links-note" part="legend">
            <span>{ summary }</span>
            if let Some(remark) = remark {
                <span>{ remark }</span>
            } else if focus.direction == Direction::LookedAtBy {
                <span>{ t!("legend-column") }</span>
            }
        </div>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_show_where_a_scale_is_signed_or_cut_off() {
        assert_eq!(ticks(ColourScale { kind: ScaleKind::Linear, low: 0.0, high: 0.5 }), ["0", "0.25", "0.50"]);
        assert_eq!(ticks(ColourScale { kind: ScaleKind::Linear, low: -2.0, high: 2.0 }), ["−2.00", "0", "2.00"]);
        assert_eq!(ticks(ColourScale { kind: ScaleKind::Clipped, low: 0.0, high: 0.5 })[2], "≥0.50");
        assert_eq!(ticks(ColourScale { kind: ScaleKind::Log, low: 1e-5, high: 1.0 })[0], "≤0.0001");
    }
}
