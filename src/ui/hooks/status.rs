//! Whether a figure is loading, ready or has failed, and how that reaches the page around it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use yew::prelude::*;

use crate::base::error::Error;

/// A figure's status, which its custom element or the site's body shows in the attribute `status`.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    Loading,
    #[default]
    Ready,
    Failed(Error),
}

impl Status {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Loading => "loading",
            Self::Ready => "ready",
            Self::Failed(_) => "error",
        }
    }

    /// The status of two parts together: the first failure, or else `Loading` if either is loading.
    pub fn and(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Failed(_), _) | (_, Self::Ready) => self,
            _ => other,
        }
    }
}

/// Passes a figure's status on to `target`, but says `Loading` from the moment of a change until the next render.
///
/// Rendering may come later than the change, and a script that waits for "ready" must not see the old figure.
#[derive(Clone)]
pub struct StatusRelay {
    latest: Rc<RefCell<Status>>,
    awaits_render: Rc<Cell<bool>>,
    target: Callback<Status>,
}

impl StatusRelay {
    pub fn new(target: Callback<Status>) -> Self {
        Self { latest: Rc::new(Status::Loading.into()), awaits_render: Rc::default(), target }
    }

    /// Receives the status that the figure reports.
    pub fn report(&self, status: Status) {
        self.latest.replace(status.clone());
        if !self.awaits_render.get() {
            self.target.emit(status);
        }
    }

    /// Notes that the figure's inputs have changed.
    pub fn changed(&self) {
        self.awaits_render.set(true);
        self.target.emit(Status::Loading);
    }

    /// Notes that the figure has been rendered, and passes on its latest status if that was withheld.
    pub fn rendered(&self) {
        if self.awaits_render.take() {
            let latest = self.latest.borrow().clone();
            self.target.emit(latest);
        }
    }
}

/// Reports the status of a part of a figure. It reports `Loading` on unmounting, so that the part starts from there
/// when it is next shown.
#[hook]
pub fn use_report_status(status: Status, on_status: &Callback<Status>) {
    use_effect_with((status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));
    use_effect_with(on_status.clone(), |on_status| {
        let on_status = on_status.clone();
        move || on_status.emit(Status::Loading)
    });
}

#[cfg(test)]
mod tests {
    use super::Status::{Failed, Loading, Ready};
    use super::*;
    use crate::error;

    #[test]
    fn the_first_failure_outranks_loading_and_loading_outranks_ready() {
        let first = Failed(error!(Input, "error-no-reader"));
        let second = Failed(error!(Backend, "error-lost"));
        assert_eq!(Ready.and(Ready), Ready);
        assert_eq!(Ready.and(Loading), Loading);
        assert_eq!(Loading.and(Ready), Loading);
        assert_eq!(Loading.and(first.clone()), first);
        assert_eq!(first.clone().and(Loading), first);
        assert_eq!(first.clone().and(second), first);
    }

    #[test]
    fn a_relay_says_loading_from_a_change_until_the_next_render() {
        let received = Rc::new(RefCell::new(Vec::new()));
        let log = received.clone();
        let relay = StatusRelay::new(Callback::from(move |status| log.borrow_mut().push(status)));
        relay.report(Ready);
        relay.changed();
        relay.report(Ready);
        assert_eq!(*received.borrow(), [Ready, Loading]);
        relay.rendered();
        relay.rendered();
        assert_eq!(*received.borrow(), [Ready, Loading, Ready]);
    }
}
