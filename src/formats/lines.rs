//! Splits a text into lines, whichever system saved it.

/// Like `str::lines`, but a carriage return alone also ends a line, as it does in files from old Macs.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}
