//! Blanks the source locations of panics. They hardly compress, and those in dependencies name folders of the machine
//! that built the module. A panic keeps its message.

use std::ops::Range;

use anyhow::Result;
use wasmparser::{DataKind, Operator, Parser, Payload};

/// A `core::panic::Location` is four 32-bit words: its path's address and length, a line and a column.
const LOCATION_BYTES: usize = 16;
const MAX_LINE: usize = 1_000_000;
const MAX_COLUMN: usize = 10_000;

/// Which locations to blank.
#[derive(Clone, Copy, PartialEq)]
pub enum Locations {
    /// For a module that reports its panics, so that one in our own code says where it was.
    InDependencies,
    /// For a module with no panic hook, which never prints a location.
    All,
}

/// Where in `data` the path lies, if `record` is one of these locations. `data` is loaded at `base`.
fn path_to_blank(record: &[u8], data: &[u8], base: usize, locations: Locations) -> Option<Range<usize>> {
    let word = |index: usize| u32::from_le_bytes(record.as_chunks().0[index]) as usize;
    let start = word(0).checked_sub(base)?;
    let range = start..start + word(1);
    let path = data.get(range.clone())?;
    let is_position = (1..MAX_LINE).contains(&word(2)) && (1..MAX_COLUMN).contains(&word(3));
    // Only the paths of this workspace are relative.
    let is_absolute = path.starts_with(b"/") || path.get(1) == Some(&b':');
    let is_wanted = is_absolute || (locations == Locations::All && path.starts_with(b"src/"));
    (is_position && is_wanted && path.ends_with(b".rs")).then_some(range)
}

/// Gives every such location the same empty path and no line, and erases the paths.
fn blank_in_segment(data: &mut [u8], base: usize, locations: Locations) {
    let mut paths = Vec::new();
    // Words are aligned in memory.
    for offset in (base.next_multiple_of(4) - base..(data.len() + 1).saturating_sub(LOCATION_BYTES)).step_by(4) {
        let record = offset..offset + LOCATION_BYTES;
        if let Some(path) = path_to_blank(&data[record.clone()], data, base, locations) {
            paths.push(path);
            data[record].fill(0);
            data[offset..][..4].copy_from_slice(&((base + paths[0].start) as u32).to_le_bytes());
        }
    }
    for path in paths {
        data[path].fill(0);
    }
}

pub fn blank(wasm: &[u8], locations: Locations) -> Result<Vec<u8>> {
    let mut blanked = wasm.to_vec();
    for payload in Parser::new(0).parse_all(wasm) {
        let Payload::DataSection(segments) = payload? else { continue };
        for segment in segments {
            let segment = segment?;
            if let DataKind::Active { offset_expr, .. } = segment.kind
                && let Operator::I32Const { value: base } = offset_expr.get_operators_reader().read()?
            {
                // A segment ends with its bytes.
                let end = segment.range.end;
                blank_in_segment(&mut blanked[end - segment.data.len()..end], base as usize, locations);
            }
        }
    }
    Ok(blanked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_location_is_blanked_only_on_request() {
        let words = |words: [u32; 4]| words.map(u32::to_le_bytes).concat();
        let texts = b"/lib/a.rs\0src/b.rs\0/c.png\0\0\0";
        let own = words([110, 8, 5, 6]);
        let other = words([119, 6, 7, 8]);
        let mut data = [&texts[..], &words([100, 9, 3, 4]), &own, &other].concat();
        let mut all = data.clone();
        blank_in_segment(&mut all, 100, Locations::All);
        let blanked = words([100, 0, 0, 0]);
        assert_eq!(all, [&[0; 18], &texts[18..], &blanked, &blanked, &other].concat());
        blank_in_segment(&mut data, 100, Locations::InDependencies);
        assert_eq!(data, [&[0; 9], &texts[9..], &words([100, 0, 0, 0]), &own, &other].concat());
    }
}
