//! Puts like functions of a WebAssembly module side by side. gzip looks only 32 KB back, and so finds more to share.

use std::collections::VecDeque;
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// Functions are alike if they share runs of this many bytes.
const RUN: usize = 6;
/// A run that more functions have is found anywhere.
const MOST_HOLDERS: usize = 200;
/// How many bytes back a function is compared.
const REACH: usize = 8_000;

/// For each run that a few functions share, those functions.
fn holders(bodies: &[&[u8]]) -> Vec<Vec<usize>> {
    let mut runs = Vec::new();
    for (function, body) in bodies.iter().enumerate() {
        runs.extend(
            body.windows(RUN).map(|run| (run.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)), function)),
        );
    }
    runs.sort_unstable();
    runs.dedup();
    let shared = runs.chunk_by(|a, b| a.0 == b.0).filter(|same| (2..MOST_HOLDERS).contains(&same.len()));
    shared.map(|same| same.iter().map(|&(_, function)| function).collect()).collect()
}

/// Takes next the function that has the largest share of its runs in those just taken.
fn order(bodies: &[&[u8]]) -> Vec<usize> {
    let holders = holders(bodies);
    let mut runs_of = vec![Vec::new(); bodies.len()];
    for (run, functions) in holders.iter().enumerate() {
        functions.iter().for_each(|&function| runs_of[function].push(run));
    }
    let mut in_reach = vec![0; holders.len()];
    let mut shared = vec![0.0; bodies.len()];
    let mut count = |shared: &mut [f32], function: usize, change: i32| {
        for &run in &runs_of[function] {
            in_reach[run] += change;
            if in_reach[run] == change.max(0) {
                holders[run]
                    .iter()
                    .for_each(|&other| shared[other] += change as f32 / (bodies[other].len() + 8) as f32);
            }
        }
    };
    let (mut left, mut taken): (Vec<_>, _) = ((0..bodies.len()).collect(), Vec::new());
    let mut recent = VecDeque::new();
    let mut recent_bytes = 0;
    while let Some(best) = (0..left.len()).max_by(|&a, &b| f32::total_cmp(&shared[left[a]], &shared[left[b]])) {
        let function = left.remove(best);
        taken.push(function);
        count(&mut shared, function, 1);
        recent.push_back(function);
        recent_bytes += bodies[function].len();
        while recent_bytes > REACH && recent.len() > 1 {
            let oldest = recent.pop_front().expect("there are two");
            recent_bytes -= bodies[oldest].len();
            count(&mut shared, oldest, -1);
        }
    }
    taken
}

struct Reordering {
    order: Vec<usize>,
    /// By old index. Imported functions come first, and keep theirs.
    new_indices: Vec<u32>,
}

impl Reencode for Reordering {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_indices[old as usize])
    }

    fn parse_function_section(&mut self, new: &mut FunctionSection, old: FunctionSectionReader) -> Result<(), Error> {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.iter().for_each(|&function| _ = new.function(types[function]));
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Result<(), Error> {
        let bodies = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.order.clone().into_iter().try_for_each(|function| self.parse_function_body(new, bodies[function].clone()))
    }
}

pub fn reordered(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut imported = 0;
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = order(&bodies);
    let mut new_indices = (0..(imported + bodies.len()) as u32).collect::<Vec<_>>();
    for (place, &function) in order.iter().enumerate() {
        new_indices[imported + function] = (imported + place) as u32;
    }
    let mut module = Module::new();
    Reordering { order, new_indices }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}
