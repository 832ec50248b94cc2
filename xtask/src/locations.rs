//! Blanks the source locations of panics. They hardly compress, and those in dependencies name folders of the machine
//! that built the module. A panic keeps its message.

use std::collections::HashSet;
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

/// Gives every such location the same empty path and no line, and erases the paths. Returns the locations' addresses.
fn blank_in_segment(data: &mut [u8], base: usize, locations: Locations) -> Vec<usize> {
    let mut addresses = Vec::new();
    let mut paths = Vec::new();
    // Words are aligned in memory.
    for offset in (base.next_multiple_of(4) - base..(data.len() + 1).saturating_sub(LOCATION_BYTES)).step_by(4) {
        let record = offset..offset + LOCATION_BYTES;
        if let Some(path) = path_to_blank(&data[record.clone()], data, base, locations) {
            addresses.push(base + offset);
            paths.push(path);
            data[record].fill(0);
            data[offset..][..4].copy_from_slice(&((base + paths[0].start) as u32).to_le_bytes());
        }
    }
    for path in paths {
        data[path].fill(0);
    }
    addresses
}

/// The bytes of each instruction that passes one of `addresses` as the last argument of a call that never returns,
/// which is how a panic is given its location. The same number anywhere else may mean something else.
fn location_arguments(wasm: &[u8], addresses: &HashSet<usize>) -> Result<Vec<Range<usize>>> {
    let mut arguments = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let Payload::CodeSectionEntry(body) = payload? else { continue };
        let operators = body.get_operators_reader()?.into_iter_with_offsets().collect::<Result<Vec<_>, _>>()?;
        for three in operators.windows(3) {
            if let [(Operator::I32Const { value }, start), (Operator::Call { .. }, end), (Operator::Unreachable, _)] =
                *three
                && addresses.contains(&(value as usize))
            {
                arguments.push(start..end);
            }
        }
    }
    Ok(arguments)
}

pub fn blank(wasm: &[u8], locations: Locations) -> Result<Vec<u8>> {
    let mut blanked = wasm.to_vec();
    let mut addresses = HashSet::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let Payload::DataSection(segments) = payload? else { continue };
        for segment in segments {
            let segment = segment?;
            if let DataKind::Active { offset_expr, .. } = segment.kind
                && let Operator::I32Const { value: base } = offset_expr.get_operators_reader().read()?
            {
                // A segment ends with its bytes.
                let end = segment.range.end;
                let data = &mut blanked[end - segment.data.len()..end];
                addresses.extend(blank_in_segment(data, base as usize, locations));
            }
        }
    }
    // The blanked locations are all alike, so every panic may as well name the same one.
    let arguments = location_arguments(wasm, &addresses)?;
    for argument in arguments.iter().filter(|argument| argument.len() == arguments[0].len()) {
        blanked.copy_within(arguments[0].clone(), argument.start);
    }
    Ok(blanked)
}

#[cfg(test)]
mod tests {
    use wasm_encoder::{CodeSection, Function, FunctionSection, Module};

    use super::*;

    #[test]
    fn our_own_location_is_blanked_only_on_request() {
        let words = |words: [u32; 4]| words.map(u32::to_le_bytes).concat();
        let texts = b"/lib/a.rs\0src/b.rs\0/c.png\0\0\0";
        let own = words([110, 8, 5, 6]);
        let other = words([119, 6, 7, 8]);
        let mut data = [&texts[..], &words([100, 9, 3, 4]), &own, &other].concat();
        let mut all = data.clone();
        assert_eq!(blank_in_segment(&mut all, 100, Locations::All), [128, 144]);
        let blanked = words([100, 0, 0, 0]);
        assert_eq!(all, [&[0; 18], &texts[18..], &blanked, &blanked, &other].concat());
        blank_in_segment(&mut data, 100, Locations::InDependencies);
        assert_eq!(data, [&[0; 9], &texts[9..], &words([100, 0, 0, 0]), &own, &other].concat());
    }

    #[test]
    fn only_a_location_that_is_passed_to_a_panic_is_replaced() {
        let mut function = Function::new([]);
        let mut code = function.instructions();
        code.i32_const(128).call(0).unreachable();
        code.i32_const(144).call(0).nop();
        code.i32_const(160).call(0).unreachable().end();
        let mut module = Module::new();
        module.section(FunctionSection::new().function(0)).section(CodeSection::new().function(&function));
        let wasm = module.finish();
        let found = location_arguments(&wasm, &HashSet::from([128, 144])).unwrap();
        // `i32.const 128`
        assert_eq!(found.into_iter().map(|range| &wasm[range]).collect::<Vec<_>>(), [[0x41, 0x80, 0x01]]);
    }
}
