//! What a model has written, as plain text after the text that it was given.

use web_sys::Element;
use yew::prelude::*;

use super::session::Session;
use crate::state::ExplorerState;
use crate::t;

/// Empty unless the model is generating. It is there before the first token, so that the figure does not jump.
pub fn generated_text(state: &ExplorerState, session: &Session) -> Html {
    let Some(info) = session.info.as_ref().filter(|info| state.is_generating(info)) else { return Html::default() };
    let given = match info.decoder {
        Some(_) if state.target.trim().is_empty() => String::new(),
        Some(_) => state.target.clone(),
        None => format!("{}{}", state.text, state.pair_for(info).unwrap_or_default()),
    };
    html! { <GeneratedText {given} generated={session.growth.text.clone()} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    given: AttrValue,
    generated: AttrValue,
}

#[component]
fn GeneratedText(Props { given, generated }: &Props) -> Html {
    let area = use_node_ref();
    use_effect_with((area.clone(), given.clone(), generated.clone()), |(area, ..)| {
        area.cast::<Element>().inspect(|area| area.set_scroll_top(area.scroll_height()));
    });
    html! {
        <div ref={area} class="generated-text" role="group" aria-label={t!("generated-text")} tabindex="0" dir="auto">
            <span class="given">{ given }</span><samp>{ generated }</samp>
        </div>
    }
}
