//! Shortens the names of a module's imports. wasm-bindgen ends each in a hash, which no compression shrinks.

use std::convert::Infallible;

use anyhow::{Result, ensure};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{ImportSection, Module};
use wasmparser::{ImportSectionReader, Parser, TypeRef};

/// Copies a module, and names its imported functions `i0`, `i1` and so on.
#[derive(Default)]
struct ImportRenamer {
    /// The functions' old names, in the order of their new ones.
    old_names: Vec<String>,
}

fn short_name(index: usize) -> String {
    format!("i{index}")
}

impl Reencode for ImportRenamer {
    type Error = Infallible;

    fn parse_import_section(&mut self, new: &mut ImportSection, old: ImportSectionReader) -> Result<(), Error> {
        for import in old.into_imports() {
            let import = import?;
            let mut name = import.name.to_owned();
            if matches!(import.ty, TypeRef::Func(_)) {
                name = short_name(self.old_names.len());
                self.old_names.push(import.name.to_owned());
            }
            new.import(import.module, &name, self.entity_type(import.ty)?);
        }
        Ok(())
    }
}

/// Renames the imports both in a module and in the JavaScript that supplies them, and returns the two.
pub fn shorten_imports(wasm: &[u8], mut bindings: String) -> Result<(Vec<u8>, String)> {
    let mut module = Module::new();
    let mut renamer = ImportRenamer::default();
    renamer.parse_core_module(&mut module, Parser::new(0), wasm)?;
    for (index, old) in renamer.old_names.iter().enumerate() {
        let property = format!(" {old}:");
        ensure!(bindings.contains(&property), "wasm-bindgen's JavaScript has no property {old}");
        bindings = bindings.replace(&property, &format!(" {}:", short_name(index)));
    }
    Ok((module.finish(), bindings))
}
