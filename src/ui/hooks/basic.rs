use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;
use std::task::Poll;

use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver, Window};
use yew::prelude::*;

pub fn window() -> Window {
    web_sys::window().expect("the page has a window")
}

pub fn select_all(root: &Element, selector: &str) -> impl Iterator<Item = Element> + use<> {
    let found = root.query_selector_all(selector).ok();
    (0..).map_while(move |index| found.as_ref()?.get(index).map(JsCast::unchecked_into))
}

pub trait EmitSome<T> {
    /// Like `reform`, but a `None` is not passed on.
    fn emit_some<E>(&self, choose: impl Fn(E) -> Option<T> + 'static) -> Callback<E>;
}

impl<T: 'static> EmitSome<T> for Callback<T> {
    fn emit_some<E>(&self, choose: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
        let target = self.clone();
        Callback::from(move |input| choose(input).into_iter().for_each(|output| target.emit(output)))
    }
}

/// Shared data that is compared by identity, because comparing a large map would cost as much as drawing it.
pub struct PtrEq<T>(Rc<T>);

impl<T> PtrEq<T> {
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> From<Rc<T>> for PtrEq<T> {
    fn from(value: Rc<T>) -> Self {
        Self(value)
    }
}

impl<T> Clone for PtrEq<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for PtrEq<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for PtrEq<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// In CSS pixels, before any transform.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f32,
    pub height: f32,
}

#[hook]
pub fn use_size(node: &NodeRef) -> Size {
    let size = use_state_eq(Size::default);
    let setter = size.setter();
    use_effect_with(node.clone(), move |node| {
        let element: Element = node.cast().expect("the measured element is always rendered");
        let measured = element.clone();
        // A hidden figure keeps its size, and so its state.
        let measure = move || {
            if measured.client_width() > 0 {
                setter.set(Size { width: measured.client_width() as f32, height: measured.client_height() as f32 });
            }
        };
        measure();
        let on_resize = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).expect("browsers have ResizeObserver");
        observer.observe(&element);
        move || {
            observer.disconnect();
            drop(on_resize);
        }
    });
    *size
}

/// The value, or while there is none, the last one and `true` for stale. It keeps figures from blinking.
#[hook]
pub fn use_latest<T: Clone + 'static>(value: Option<T>) -> (Option<T>, bool) {
    let latest = use_mut_ref(|| None);
    let stale = value.is_none();
    if !stale {
        *latest.borrow_mut() = value;
    }
    (latest.borrow().clone(), stale)
}

/// What `load` gives for `source`, or `None` until it does. A new source ends the old one's loading.
#[hook]
pub fn use_loaded<S, T, Load>(source: Option<S>, load: Load) -> Option<T>
where
    S: Clone + PartialEq + 'static,
    T: Clone + 'static,
    Load: AsyncFnOnce(S) -> T + 'static,
{
    let redraw = use_force_update();
    // The memo owns the loading, which therefore ends with it.
    let held = use_memo(source, move |source| {
        let loading = Rc::new(RefCell::new(Box::pin(load(source.clone()?))));
        let loaded = Rc::new(OnceCell::new());
        let owned = Rc::downgrade(&loading);
        let target = loaded.clone();
        yew::platform::spawn_local(std::future::poll_fn(move |context| {
            let Some(loading) = owned.upgrade() else { return Poll::Ready(()) };
            _ = target.set(std::task::ready!(loading.borrow_mut().as_mut().poll(context)));
            redraw.force_update();
            Poll::Ready(())
        }));
        Some((loaded, loading))
    });
    held.as_ref().as_ref()?.0.get().cloned()
}
