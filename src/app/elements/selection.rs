//! What is selected in an element, as the event `attn-select` reports it.

use wasm_bindgen::JsValue;

use crate::data::model_info::AttentionKind;
use crate::state::{Link, Named};
use crate::ui::hooks::js_object;

#[derive(Debug, PartialEq)]
pub struct ElementSelection {
    kind: AttentionKind,
    layer: Option<u32>,
    head: Option<u32>,
    query: Option<u32>,
    key: Option<u32>,
}

impl ElementSelection {
    pub fn of(link: &Link) -> Self {
        let parameters = link.parameters();
        let text = |name: &str| parameters.iter().find(|(known, _)| known == name).map(|(_, value)| value);
        let number = |name: &str| text(name)?.parse().ok();
        Self {
            kind: text("kind").and_then(|kind| AttentionKind::from_name(kind)).unwrap_or_default(),
            layer: number("layer"),
            head: number("head"),
            query: number("query").or(number("node")),
            key: number("key"),
        }
    }

    /// The event's detail, which has `null` where nothing is chosen.
    pub fn to_js(&self) -> JsValue {
        let number = |index: Option<u32>| index.map_or(JsValue::NULL, JsValue::from);
        js_object([
            ("kind", self.kind.name().into()),
            ("layer", number(self.layer)),
            ("head", number(self.head)),
            ("query", number(self.query)),
            ("key", number(self.key)),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_is_no_head_and_a_graphs_node_is_its_query() {
        let selection = ElementSelection::of(&Link::parse("#/heatmap?kind=cross&layer=2&head=mean&query=3"));
        let kind = AttentionKind::Cross;
        assert_eq!(selection, ElementSelection { kind, layer: Some(2), head: None, query: Some(3), key: None });
        assert_eq!(ElementSelection::of(&Link::parse("#/graph?node=7")).query, Some(7));
    }
}
