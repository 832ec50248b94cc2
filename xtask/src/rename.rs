//! Shortens the names of a module's imports. wasm-bindgen ends each in a hash, which no compression shrinks.

use std::convert::Infallible;

use anyhow::{Result, ensure};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{ImportSection, Module};
use wasmparser::{ImportSectionReader, Parser, TypeRef};

/// Each old name, with its new one.
#[derive(Default)]
struct Renaming(Vec<(String, String)>);

impl Reencode for Renaming {
    type Error = Infallible;

    fn parse_import_section(&mut self, new: &mut ImportSection, old: ImportSectionReader) -> Result<(), Error> {
        for import in old.into_imports() {
            let import = import?;
            let mut name = import.name.to_owned();
            if matches!(import.ty, TypeRef::Func(_)) {
                name = format!("i{}", self.0.len());
                self.0.push((import.name.to_owned(), name.clone()));
            }
            new.import(import.module, &name, self.entity_type(import.ty)?);
        }
        Ok(())
    }
}

/// The module, and the JavaScript that gives it its imports.
pub fn renamed(wasm: &[u8], mut glue: String) -> Result<(Vec<u8>, String)> {
    let mut module = Module::new();
    let mut renaming = Renaming::default();
    renaming.parse_core_module(&mut module, Parser::new(0), wasm)?;
    for (old, new) in renaming.0 {
        let property = format!(" {old}:");
        ensure!(glue.contains(&property), "wasm-bindgen's JavaScript has no property {old}");
        glue = glue.replace(&property, &format!(" {new}:"));
    }
    Ok((module.finish(), glue))
}
