//! What the site remembers in this browser. Where storage is denied, it remembers nothing.

use web_sys::Storage;

use super::window;

fn storage() -> Option<Storage> {
    window().local_storage().ok().flatten()
}

pub fn recall(name: &str) -> Option<String> {
    storage()?.get_item(&format!("attention-atlas-{name}")).ok()?
}

pub fn remember(name: &str, value: &str) {
    _ = storage().map(|storage| storage.set_item(&format!("attention-atlas-{name}"), value));
}
