//! Puts similar functions of a WebAssembly module side by side, so that the module gzips 3 to 6% smaller.
//!
//! gzip finds repeats only within the last 32 KB, and Rust's generics make many functions that are nearly the same.
//! `wasm-opt` is no substitute: it makes the modules shorter, but hardly any smaller once they are gzipped.

use std::collections::VecDeque;
use std::convert::Infallible;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, CustomSectionReader, FunctionSectionReader, Parser, Payload, TypeRef};

/// Two functions are similar if they share n-grams, which are runs of this many bytes. One must fit in a `u64`.
const NGRAM_BYTES: usize = 6;
/// An n-gram that this many functions have is near at hand in any order, so it is ignored.
const COMMON_NGRAM_FUNCTIONS: usize = 200;
/// A function is compared with those in this many bytes before it.
const WINDOW_BYTES: usize = 16_000;

/// For each n-gram that is shared but not common, the functions that have it.
fn functions_by_ngram(bodies: &[&[u8]]) -> Vec<Vec<usize>> {
    let mut occurrences = Vec::new();
    for (function, body) in bodies.iter().enumerate() {
        for bytes in body.windows(NGRAM_BYTES) {
            let ngram = bytes.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte));
            occurrences.push((ngram, function));
        }
    }
    occurrences.sort_unstable();
    occurrences.dedup();
    occurrences
        .chunk_by(|(ngram, _), (next_ngram, _)| ngram == next_ngram)
        .filter(|group| (2..COMMON_NGRAM_FUNCTIONS).contains(&group.len()))
        .map(|group| group.iter().map(|&(_, function)| function).collect())
        .collect()
}

/// The functions that were placed last, and how similar every function is to them.
struct Window<'a> {
    bodies: &'a [&'a [u8]],
    functions_by_ngram: Vec<Vec<usize>>,
    ngrams_by_function: Vec<Vec<usize>>,
    /// The functions in the window, oldest first.
    functions: VecDeque<usize>,
    bytes: usize,
    /// For each n-gram, how many functions in the window have it.
    ngram_counts: Vec<usize>,
    /// For each function, roughly the fraction of its n-grams that are in the window.
    similarity: Vec<f32>,
}

impl<'a> Window<'a> {
    fn new(bodies: &'a [&'a [u8]]) -> Self {
        let functions_by_ngram = functions_by_ngram(bodies);
        let mut ngrams_by_function = vec![Vec::new(); bodies.len()];
        for (ngram, functions) in functions_by_ngram.iter().enumerate() {
            for &function in functions {
                ngrams_by_function[function].push(ngram);
            }
        }
        Self {
            bodies,
            ngram_counts: vec![0; functions_by_ngram.len()],
            functions_by_ngram,
            ngrams_by_function,
            functions: VecDeque::new(),
            bytes: 0,
            similarity: vec![0.0; bodies.len()],
        }
    }

    /// Adds a function, and drops the oldest ones that no longer fit.
    fn push(&mut self, function: usize) {
        self.functions.push_back(function);
        self.bytes += self.bodies[function].len();
        for &ngram in &self.ngrams_by_function[function] {
            self.ngram_counts[ngram] += 1;
            if self.ngram_counts[ngram] == 1 {
                for &other in &self.functions_by_ngram[ngram] {
                    self.similarity[other] += ngram_weight(self.bodies[other]);
                }
            }
        }
        while self.bytes > WINDOW_BYTES && self.functions.len() > 1 {
            self.drop_oldest();
        }
    }

    fn drop_oldest(&mut self) {
        let function = self.functions.pop_front().expect("the window is not empty");
        self.bytes -= self.bodies[function].len();
        for &ngram in &self.ngrams_by_function[function] {
            self.ngram_counts[ngram] -= 1;
            if self.ngram_counts[ngram] == 0 {
                for &other in &self.functions_by_ngram[ngram] {
                    self.similarity[other] -= ngram_weight(self.bodies[other]);
                }
            }
        }
    }
}

/// What one n-gram adds to a function's similarity. The 8 keeps a tiny function from winning by a single n-gram.
fn ngram_weight(body: &[u8]) -> f32 {
    1.0 / (body.len() + 8) as f32
}

/// Orders the functions greedily: each is the one most similar to those just before it.
fn greedy_order(bodies: &[&[u8]]) -> Vec<usize> {
    let mut window = Window::new(bodies);
    let mut remaining: Vec<usize> = (0..bodies.len()).collect();
    let mut order = Vec::new();
    loop {
        let similarity = |position: usize| window.similarity[remaining[position]];
        let Some(best) = (0..remaining.len()).max_by(|&a, &b| similarity(a).total_cmp(&similarity(b))) else {
            return order;
        };
        let function = remaining.remove(best);
        order.push(function);
        window.push(function);
    }
}

/// Copies a module with its functions in a new order, and updates every reference to them.
struct FunctionReorderer {
    /// The old position of each function that the module defines, in the new order.
    order: Vec<usize>,
    /// Each function's new index, by its old one. Imported functions come first, and keep their indices.
    new_indices: Vec<u32>,
}

impl Reencode for FunctionReorderer {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_indices[old as usize])
    }

    /// The only custom section left lists the target's features, which no browser reads.
    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }

    fn parse_function_section(&mut self, new: &mut FunctionSection, old: FunctionSectionReader) -> Result<(), Error> {
        let types = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        for &function in &self.order {
            new.function(types[function]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, new: &mut CodeSection, old: CodeSectionReader) -> Result<(), Error> {
        let bodies = old.into_iter().collect::<Result<Vec<_>, _>>()?;
        for function in self.order.clone() {
            self.parse_function_body(new, bodies[function].clone())?;
        }
        Ok(())
    }
}

/// Returns a module that does the same as `wasm`, with its similar functions side by side.
pub fn group_similar_functions(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut imported = 0;
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    if matches!(import?.ty, TypeRef::Func(_)) {
                        imported += 1;
                    }
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = greedy_order(&bodies);
    let mut new_indices = (0..(imported + bodies.len()) as u32).collect::<Vec<_>>();
    for (position, &function) in order.iter().enumerate() {
        new_indices[imported + function] = (imported + position) as u32;
    }
    let mut module = Module::new();
    FunctionReorderer { order, new_indices }.parse_core_module(&mut module, Parser::new(0), wasm)?;
    Ok(module.finish())
}
