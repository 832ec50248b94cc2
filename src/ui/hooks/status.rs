use std::cell::{Cell, RefCell};
use std::rc::Rc;

use yew::prelude::*;

use crate::base::error::Error;

/// What the `status` attribute says.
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

    /// Of two things together.
    pub fn and(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Failed(_), _) | (_, Self::Ready) => self,
            _ => other,
        }
    }
}

/// Passes a figure's status on. It says "loading" from the moment of a change, since rendering may come later, and
/// whoever waits for "ready" must not see the figure before.
#[derive(Clone)]
pub struct StatusRelay {
    latest: Rc<RefCell<Status>>,
    is_held: Rc<Cell<bool>>,
    target: Callback<Status>,
}

impl StatusRelay {
    pub fn new(target: Callback<Status>) -> Self {
        Self { latest: Rc::new(Status::Loading.into()), is_held: Rc::default(), target }
    }

    pub fn hear(&self, status: Status) {
        self.latest.replace(status.clone());
        if !self.is_held.get() {
            self.target.emit(status);
        }
    }

    pub fn changed(&self) {
        self.is_held.set(true);
        self.target.emit(Status::Loading);
    }

    pub fn rendered(&self) {
        if self.is_held.take() {
            let latest = self.latest.borrow().clone();
            self.target.emit(latest);
        }
    }
}

/// For a part of a figure. Once it has gone, its next showing starts from "loading".
#[hook]
pub fn use_reported(status: Status, on_status: &Callback<Status>) {
    use_effect_with((status, on_status.clone()), |(status, on_status)| on_status.emit(status.clone()));
    use_effect_with(on_status.clone(), |on_status| {
        let on_status = on_status.clone();
        move || on_status.emit(Status::Loading)
    });
}
