//! Frees JavaScript buffers at once. Left to the collector, those of a download pile up by tens of megabytes.

use js_sys::Uint8Array;

/// Frees the buffer of `array`, unless other views may share it or the browser lacks `ArrayBuffer.transfer`.
pub fn release(array: &Uint8Array) {
    let buffer = array.buffer();
    if buffer.byte_length() == array.length() {
        _ = buffer.transfer_with_length(0);
    }
}

/// Copies `array` into WebAssembly's memory, and frees its buffer.
pub fn take_bytes(array: &Uint8Array) -> Vec<u8> {
    let bytes = array.to_vec();
    release(array);
    bytes
}
