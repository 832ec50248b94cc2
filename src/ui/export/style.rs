//! Reads the style that the browser has computed for an element.

use web_sys::{CssStyleDeclaration, Element};

use crate::ui::hooks::window;

pub(super) struct ComputedStyle(CssStyleDeclaration);

impl ComputedStyle {
    pub fn of(element: &Element) -> Option<Self> {
        window().get_computed_style(element).ok()?.map(Self)
    }

    /// A property's value, which is empty if it has none.
    pub fn get(&self, property: &str) -> String {
        self.0.get_property_value(property).unwrap_or_default()
    }

    /// A property's value, if that is a plain number or a length in pixels.
    pub fn number(&self, property: &str) -> Option<f32> {
        parse_number(&self.get(property))
    }

    /// The SVG attributes that give a text this style's font, each after a space.
    pub fn font_attributes(&self) -> String {
        let family = if self.get("font-family").contains("Atlas Mono") { "mono" } else { "sans" };
        let size = self.number("font-size").unwrap_or(13.0);
        let weight = self.get("font-weight");
        let digits = if self.get("font-variant-numeric") == "normal" { "" } else { " tabular" };
        format!(" class=\"{family}{digits}\" font-size=\"{size}\" font-weight=\"{weight}\"")
    }
}

fn parse_number(css: &str) -> Option<f32> {
    css.strip_prefix("calc(").unwrap_or(css).trim_end_matches([')', 'p', 'x']).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::parse_number;

    #[test]
    fn only_plain_numbers_and_pixels_are_read() {
        assert_eq!(parse_number("0.5"), Some(0.5));
        assert_eq!(parse_number("12px"), Some(12.0));
        assert_eq!(parse_number("calc(1.5px)"), Some(1.5));
        assert_eq!(parse_number("50%"), None);
    }
}
