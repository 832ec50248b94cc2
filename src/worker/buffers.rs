//! Frees JavaScript buffers at once. Left to the collector, those of a download pile up by tens of megabytes.

use js_sys::Uint8Array;

/// A buffer that other views may share is left alone, and so is any in a browser that cannot free it.
pub fn release(array: &Uint8Array) {
    let buffer = array.buffer();
    if buffer.byte_length() == array.length() {
        _ = buffer.transfer_with_length(0);
    }
}

pub fn take_bytes(array: &Uint8Array) -> Vec<u8> {
    let bytes = array.to_vec();
    release(array);
    bytes
}
