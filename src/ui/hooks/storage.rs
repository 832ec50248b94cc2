//! Keeps the site's preferences in `localStorage`. Where the browser denies that, nothing is kept.

use web_sys::Storage;

use super::window;

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

/// The value that is stored under `name`.
pub fn load_preference(name: &str) -> Option<String> {
    storage()?.get_item(&format!("attention-atlas-{name}")).ok()?
}

/// Stores `value` under `name`.
pub fn store_preference(name: &str, value: &str) {
    if let Some(storage) = storage() {
        _ = storage.set_item(&format!("attention-atlas-{name}"), value);
    }
}
