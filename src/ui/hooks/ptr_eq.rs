//! A shared pointer that is cheap to compare, for large values in properties and in hooks' dependencies.

use std::ops::Deref;
use std::rc::Rc;

use yew::html::ImplicitClone;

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

/// Lets `html!` take a property by reference.
impl<T> ImplicitClone for PtrEq<T> {}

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
