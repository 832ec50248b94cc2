//! An extension of Yew's `Callback` that can ignore some of its inputs.

use yew::Callback;

pub trait EmitSome<T> {
    /// Like `Callback::reform`, but nothing is emitted when `convert` returns `None`.
    fn emit_some<E>(&self, convert: impl Fn(E) -> Option<T> + 'static) -> Callback<E>;
}

impl<T: 'static> EmitSome<T> for Callback<T> {
    fn emit_some<E>(&self, convert: impl Fn(E) -> Option<T> + 'static) -> Callback<E> {
        let target = self.clone();
        Callback::from(move |input| {
            if let Some(output) = convert(input) {
                target.emit(output);
            }
        })
    }
}
