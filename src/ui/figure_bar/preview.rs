//! Shows a shared figure as its readers will get it, by mounting the very element that the snippet holds.

use gloo_events::EventListener;
use web_sys::Element;
use yew::prelude::*;
use yew::virtual_dom::{AttributeOrProperty, VTag};

use crate::base::strings::Language;
use crate::state::{Link, Named, Theme};
use crate::t;
use crate::ui::hooks::use_size;

const MIN_COLUMN_WIDTH: f32 = 560.0;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub link: Link,
    /// The figure that is being shared, whose theme the preview takes.
    pub figure: NodeRef,
    /// Receives the element's height in pixels, or 0 if the preview is narrower than a page's column.
    pub on_height: Callback<usize>,
}

#[component]
pub fn Preview(Props { link, figure, on_height }: &Props) -> Html {
    let preview = use_node_ref();
    // The embedding page would take the preview's events for those of its own element.
    use_effect_with(preview.clone(), |preview| {
        let listeners = preview.cast::<Element>().map(|preview| {
            ["attn-ready", "attn-error"].map(|name| EventListener::new(&preview, name, Event::stop_propagation))
        });
        move || drop(listeners)
    });

    let content = use_node_ref();
    let size = use_size(&content);
    let height = if size.width >= MIN_COLUMN_WIDTH { size.height as usize } else { 0 };
    use_effect_with((height, on_height.clone()), |(height, on_height)| on_height.emit(*height));

    let themed = figure.cast::<Element>().and_then(|figure| figure.closest("[data-theme]").ok()?);
    let theme = themed.and_then(|themed| Theme::from_name(&themed.get_attribute("data-theme")?));
    let link = Link { theme, language: Some(Language::current()), ..link.clone() };
    let mut element = VTag::new(link.element_tag());
    for (name, value) in link.element_attributes() {
        element.attributes.get_mut_index_map().insert(name.into(), AttributeOrProperty::Attribute(value.into()));
    }
    html! {
        <div ref={preview} class="preview" role="img" aria-label={t!("share-preview")} tabindex="0">
            <div ref={content} inert=true>{ Html::from(element) }</div>
        </div>
    }
}
