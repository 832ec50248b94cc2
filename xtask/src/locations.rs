//! Blanks the source locations that panics in dependencies would print. They hardly compress, and they name folders
//! of the machine that built the module. A panic keeps its message, and one in our own code keeps its location too.

use std::ops::Range;

use anyhow::Result;
use wasmparser::{DataKind, Operator, Parser, Payload};

/// A `core::panic::Location` is four 32-bit words: its path's address and length, a line and a column.
const LOCATION_BYTES: usize = 16;
const MAX_LINE: usize = 1_000_000;
const MAX_COLUMN: usize = 10_000;

/// Where in `data` the path lies, if `record` is the location of a panic in a dependency. `data` is loaded at `base`.
fn dependency_path(record: &[u8], data: &[u8], base: usize) -> Option<Range<usize>> {
    let word = |index: usize| u32::from_le_bytes(record.as_chunks().0[index]) as usize;
    let start = word(0).checked_sub(base)?;
    let range = start..start + word(1);
    let path = data.get(range.clone())?;
    let is_position = (1..MAX_LINE).contains(&word(2)) && (1..MAX_COLUMN).contains(&word(3));
    // Only the paths of this workspace are relative.
    let is_absolute = path.starts_with(b"/") || path.get(1) == Some(&b':');
    (is_position && is_absolute && path.ends_with(b".rs")).then_some(range)
}

/// Gives every such location the same empty path and no line, and erases the paths.
fn blank_in_segment(data: &mut [u8], base: usize) {
    let mut paths = Vec::new();
    // Words are aligned in memory.
    for offset in (base.next_multiple_of(4) - base..(data.len() + 1).saturating_sub(LOCATION_BYTES)).step_by(4) {
        let record = offset..offset + LOCATION_BYTES;
        if let Some(path) = dependency_path(&data[record.clone()], data, base) {
            paths.push(path);
            data[record].fill(0);
            data[offset..][..4].copy_from_slice(&((base + paths[0].start) as u32).to_le_bytes());
        }
    }
    for path in paths {
        data[path].fill(0);
    }
}

pub fn blank_in_dependencies(wasm: &[u8]) -> Result<Vec<u8>> {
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
                blank_in_segment(&mut blanked[end - segment.data.len()..end], base as usize);
            }
        }
    }
    Ok(blanked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_dependencys_location_is_blanked() {
        let words = |words: [u32; 4]| words.map(u32::to_le_bytes).concat();
        let texts = b"/lib/a.rs\0src/b.rs\0/c.png\0\0\0";
        let own = words([110, 8, 5, 6]);
        let other = words([119, 6, 7, 8]);
        let mut data = [&texts[..], &words([100, 9, 3, 4]), &own, &other].concat();
        blank_in_segment(&mut data, 100);
        assert_eq!(data, [&[0; 9], &texts[9..], &words([100, 0, 0, 0]), &own, &other].concat());
    }
}
