//! Keeps the address bar, the site's state and the body's `status` attribute in step.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::app::{analysis_page, chat_page, model_page};
use crate::state::{ExplorerAction, Link, Page, SettingsPatch};
use crate::ui::hooks::{Status, StatusRelay, window};

// Safari allows 100 changes of address in 10 seconds. A burst of 40, and then one every 200 ms, keeps to 90.
const MAX_BURST_WRITES: f64 = 40.0;
const WRITE_INTERVAL_MS: u32 = 200;

/// A change to the site's state, which is the `Link` in the address bar.
pub enum SiteAction {
    /// The address bar has changed. The language stays unless the new address names one.
    Navigate(Box<Link>),
    /// The site itself goes to another page. The theme and the language stay.
    Open(Box<Link>),
    Explorer(ExplorerAction),
    Patch(SettingsPatch),
    /// Drops the link's theme, so that the reader's own choice applies.
    ClearTheme,
}

impl Reducible for Link {
    type Action = SiteAction;

    fn reduce(mut self: Rc<Self>, action: SiteAction) -> Rc<Self> {
        let link = Rc::make_mut(&mut self);
        link.notices.clear();
        match action {
            SiteAction::Navigate(target) => *link = Link { language: target.language.or(link.language), ..*target },
            SiteAction::Open(target) => *link = Link { theme: link.theme, language: link.language, ..*target },
            SiteAction::Explorer(action) => link.explorer.apply(action),
            SiteAction::Patch(patch) => Rc::make_mut(&mut link.settings).apply(patch),
            SiteAction::ClearTheme => link.theme = None,
        }
        self
    }
}

fn current_fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// Counts one write at the time `now`, or returns `false` if that would pass the rate limit.
///
/// Each write adds one interval to a backlog that drains in real time, and `drained_at` is when it will be empty.
fn try_count_write(drained_at: &Cell<f64>, now: f64) -> bool {
    let interval = f64::from(WRITE_INTERVAL_MS);
    let with_this_write = drained_at.get().max(now) + interval;
    let is_allowed = with_this_write - now <= MAX_BURST_WRITES * interval;
    if is_allowed {
        drained_at.set(with_this_write);
    }
    is_allowed
}

fn may_write() -> bool {
    thread_local! {
        static DRAINED_AT: Cell<f64> = const { Cell::new(0.0) };
    }
    DRAINED_AT.with(|drained_at| try_count_write(drained_at, Date::now()))
}

/// Only a new page, lesson step, model, graph, task, method, conversation or file adds to the history, so that Back
/// does not undo each keystroke.
fn needs_history_entry(old_fragment: &str, new_fragment: &str) -> bool {
    let old = Link::parse(old_fragment);
    let new = Link::parse(new_fragment);
    let differs = |setting: &str| old.settings.get(setting) != new.settings.get(setting);
    let section_setting = match new.page {
        Page::Graph => "graph",
        Page::Train => "task",
        Page::Analysis => "method",
        _ => "step",
    };
    let is_new_model = match new.page {
        Page::Model => model_page::model_of(&old.settings) != model_page::model_of(&new.settings),
        Page::Analysis => analysis_page::model_of(&old.settings) != analysis_page::model_of(&new.settings),
        Page::Chat => chat_page::model_of(&old.settings) != chat_page::model_of(&new.settings),
        _ => old.explorer.model != new.explorer.model,
    };
    let lacks_text = |link: &Link| link.settings.get("text").is_none();
    let ends_conversation = new.page == Page::Chat && !lacks_text(&old) && (lacks_text(&new) || differs("image"));
    old.page != new.page || is_new_model || ends_conversation || differs(section_setting) || differs("src")
}

/// Writes `target` to the address bar if it may, and returns whether the address now says it.
///
/// `last_synced` is the last address that the state followed or wrote. Any other address comes from Back or Forward
/// and has yet to reach the state, so it must not be overwritten.
fn write_fragment(target: &str, last_synced: &RefCell<String>, is_framed: bool) -> bool {
    let current = current_fragment();
    if let Ok(history) = window().history()
        && current != target
        && current == *last_synced.borrow()
        && may_write()
    {
        if !is_framed && needs_history_entry(&current, target) {
            _ = history.push_state_with_url(&JsValue::NULL, "", Some(target));
        } else {
            _ = history.replace_state_with_url(&JsValue::NULL, "", Some(target));
        }
        last_synced.replace(current_fragment());
        // A written address fires no `hashchange`, and `www/js/site.js` may have to load the new page's module.
        if Link::parse(&current).page != Link::parse(target).page
            && let Ok(event) = Event::new("attn-page")
        {
            _ = window().dispatch_event(&event);
        }
    }
    current_fragment() == target
}

/// Writes `target` to the address bar. If that must wait, it returns a timer that tries again until it is dropped.
fn write_or_retry(target: String, last_synced: Rc<RefCell<String>>, is_framed: bool) -> Option<Interval> {
    if write_fragment(&target, &last_synced, is_framed) {
        return None;
    }
    let outdated = last_synced.borrow().clone();
    Some(Interval::new(WRITE_INTERVAL_MS, move || {
        // Any other address means that the write has succeeded, or that the reader has moved on.
        if current_fragment() == outdated {
            write_fragment(&target, &last_synced, is_framed);
        }
    }))
}

fn show_status(status: Status) {
    if let Some(body) = window().document().and_then(|document| document.body()) {
        _ = body.set_attribute("status", status.name());
    }
}

/// What `use_site_state` returns.
pub struct SiteState {
    pub link: Link,
    pub on_action: Callback<SiteAction>,
    /// Receives the status of the current page.
    pub on_status: Callback<Status>,
}

/// The site's state, read from the address bar and written back to it.
#[hook]
pub fn use_site_state(is_framed: bool) -> SiteState {
    let link = use_reducer(|| Link::parse(&current_fragment()));
    let relay = use_memo((), |()| StatusRelay::new(show_status.into()));
    let on_status = use_callback((), {
        let relay = relay.clone();
        move |status, ()| relay.report(status)
    });
    let on_action = use_callback((), {
        let relay = relay.clone();
        let dispatcher = link.dispatcher();
        move |action, ()| {
            relay.changed();
            dispatcher.dispatch(action);
        }
    });

    // From the address bar to the state.
    let last_synced = use_mut_ref(current_fragment);
    use_effect_with(on_action.clone(), {
        let last_synced = last_synced.clone();
        move |on_action| {
            let on_action = on_action.clone();
            let listener = EventListener::new(&window(), "hashchange", move |_| {
                last_synced.replace(current_fragment());
                on_action.emit(SiteAction::Navigate(Link::parse(&current_fragment()).into()));
            });
            move || drop(listener)
        }
    });

    // From the state to the address bar. A damaged link stays there until the reader acts, so that it can be mended.
    let target = (link.page != Page::Home && link.notices.is_empty()).then(|| link.fragment());
    use_effect_with((target, current_fragment()), move |(target, _)| {
        let retry_timer = target.clone().and_then(|target| write_or_retry(target, last_synced, is_framed));
        move || drop(retry_timer)
    });
    use_effect(move || relay.rendered());
    SiteState { link: (*link).clone(), on_action, on_status }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::strings::Language;
    use crate::state::Theme;

    #[test]
    fn a_write_every_millisecond_is_held_to_ninety_in_ten_seconds() {
        let drained_at = Cell::new(0.0);
        let written: Vec<u32> = (0..=10_000).filter(|&time| try_count_write(&drained_at, time.into())).collect();
        assert_eq!(written.len(), 90);
        assert_eq!(written[38..42], [38, 39, 200, 400]);
    }

    #[test]
    fn only_a_new_page_step_model_graph_or_file_adds_to_the_history() {
        assert!(needs_history_entry("#/graph", "#/heatmap"));
        assert!(needs_history_entry("#/learn/bert?step=1", "#/learn/bert?step=2"));
        assert!(needs_history_entry("#/explore?model=a/b", "#/explore?model=a/c"));
        assert!(needs_history_entry("#/graph?graph=a", "#/graph?graph=b"));
        assert!(needs_history_entry("#/heatmap?src=a.npy", "#/heatmap?src=b.npy"));
        assert!(!needs_history_entry("#/explore?model=a/b&text=x", "#/explore?model=a/b&text=xy"));
        assert!(needs_history_entry("#/model", "#/model?model=a/b"));
        assert!(!needs_history_entry("#/model", "#/model?model=openai-community/gpt2&text=x"));
        assert!(needs_history_entry("#/train", "#/train?task=shift"));
        assert!(!needs_history_entry("#/train?step=1", "#/train?step=2"));
        assert!(!needs_history_entry("#/graph?step=1", "#/graph?step=2"));
    }

    #[test]
    fn the_language_outlasts_navigation_but_the_theme_only_outlasts_opening_a_file() {
        let start = Rc::new(Link::parse("#/graph?lang=zh&theme=dark"));
        let target = Box::new(Link::parse("#/heatmap"));
        let navigated = start.clone().reduce(SiteAction::Navigate(target.clone()));
        assert_eq!(navigated.language, Some(Language::Chinese));
        assert_eq!(navigated.theme, None);
        let opened = start.reduce(SiteAction::Open(target));
        assert_eq!(opened.page, Page::Heatmap);
        assert_eq!(opened.theme, Some(Theme::Dark));
    }
}
