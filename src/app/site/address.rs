//! Keeps the address bar, the site's state and the body's status in step.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Interval;
use js_sys::Date;
use wasm_bindgen::JsValue;
use yew::prelude::*;

use crate::state::{ExplorerAction, Link, Page, SettingsPatch};
use crate::ui::hooks::{Status, StatusRelay, window};

/// Safari allows 100 changes of address in 10 seconds. These keep to 90: a burst, and then one every so often.
const BURST: f64 = 40.0;
const MILLISECONDS_A_WRITE: u32 = 200;

pub enum Change {
    Navigate(Box<Link>),
    /// As `Navigate`, but it comes from the page and not from the address bar.
    Open(Box<Link>),
    Act(ExplorerAction),
    Set(SettingsPatch),
    ForgetTheme,
}

impl Reducible for Link {
    type Action = Change;

    fn reduce(mut self: Rc<Self>, change: Change) -> Rc<Self> {
        let link = Rc::make_mut(&mut self);
        link.notices.clear();
        match change {
            Change::Navigate(target) => *link = Link { language: target.language.or(link.language), ..*target },
            Change::Open(target) => *link = Link { theme: link.theme, language: link.language, ..*target },
            Change::Act(action) => link.explorer.apply(action),
            Change::Set(patch) => Rc::make_mut(&mut link.settings).apply(patch),
            Change::ForgetTheme => link.theme = None,
        }
        self
    }
}

fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

fn may_write() -> bool {
    thread_local! {
        /// When the writes so far will have been paid for.
        static CLEAR_AT: Cell<f64> = const { Cell::new(0.0) };
    }
    let now = Date::now();
    let cost = f64::from(MILLISECONDS_A_WRITE);
    let clear_at = CLEAR_AT.get().max(now) + cost;
    (clear_at - now <= BURST * cost).then(|| CLEAR_AT.set(clear_at)).is_some()
}

/// Only a new page, step, model, graph or file adds to the history, so that Back does not undo each keystroke.
fn is_new_place(before: &str, after: &str) -> bool {
    let place = |fragment: &str| {
        let Link { page, explorer, settings, .. } = Link::parse(fragment);
        let name = if page == Page::Graph { "graph" } else { "step" };
        (explorer.model, [name, "src"].map(|name| settings.get(name).map(str::to_owned)), page)
    };
    place(before) != place(after)
}

/// Whether the address now says `wanted`. `heard` is the last address that the state has followed or written: any
/// other is Back or Forward, on its way to the state.
fn write_fragment(wanted: &str, heard: &RefCell<String>, is_framed: bool) -> bool {
    let found = fragment();
    if let Some(history) =
        window().history().ok().filter(|_| found != wanted && found == *heard.borrow() && may_write())
    {
        _ = match !is_framed && is_new_place(&found, wanted) {
            true => history.push_state_with_url(&JsValue::NULL, "", Some(wanted)),
            false => history.replace_state_with_url(&JsValue::NULL, "", Some(wanted)),
        };
        heard.replace(fragment());
    }
    fragment() == wanted
}

fn show_status(status: Status) {
    _ = window()
        .document()
        .and_then(|document| document.body())
        .map(|body| body.set_attribute("status", status.name()));
}

/// The link, the way to change it, and where its page reports its status.
#[hook]
pub fn use_link(is_framed: bool) -> (Link, Callback<Change>, Callback<Status>) {
    let link = use_reducer(|| Link::parse(&fragment()));
    let relay = use_memo((), |()| StatusRelay::new(show_status.into()));
    let dispatcher = link.dispatcher();
    let changing = relay.clone();
    let hearing = relay.clone();
    let on_status = use_callback((), move |status, ()| hearing.hear(status));
    let on_change = use_callback((), move |change, ()| {
        changing.changed();
        dispatcher.dispatch(change);
    });
    let heard = use_mut_ref(fragment);
    let hearing = heard.clone();
    use_effect_with(on_change.clone(), move |on_change| {
        let on_change = on_change.clone();
        let listener = EventListener::new(&window(), "hashchange", move |_| {
            hearing.replace(fragment());
            on_change.emit(Change::Navigate(Link::parse(&fragment()).into()));
        });
        move || drop(listener)
    });
    // A damaged link stays in the address bar until the reader acts, so that it can be mended.
    let wanted = (link.page != Page::Home && link.notices.is_empty()).then(|| link.fragment());
    use_effect_with((wanted, fragment()), move |(wanted, _)| {
        // A change that came too fast is tried again, unless the reader has moved on.
        let retry = wanted.clone().filter(|wanted| !write_fragment(wanted, &heard, is_framed)).map(|wanted| {
            let stuck_at = heard.borrow().clone();
            Interval::new(MILLISECONDS_A_WRITE, move || {
                _ = fragment() == stuck_at && write_fragment(&wanted, &heard, is_framed);
            })
        });
        move || drop(retry)
    });
    use_effect(move || relay.rendered());
    ((*link).clone(), on_change, on_status)
}
