//! Makes the worker's two modules from one compilation, so that they share their JavaScript bindings.
//!
//! One keeps relaxed SIMD's multiply-add. The other is for browsers that reject it, such as Safari, and has a
//! multiplication and an addition in its place, which is what the same source compiles to without the feature.

use std::convert::Infallible;

use anyhow::{Context, Result};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, Function, Module, ValType};
use wasmparser::{FunctionBody, Operator, Parser, Payload, Validator, WasmFeatures};

pub struct WorkerModules {
    pub relaxed: Vec<u8>,
    pub fallback: Vec<u8>,
}

/// Once relaxed SIMD is enabled, LLVM also uses it for minima and maxima. Those treat NaN differently on each
/// processor, so a ReLU could hide an overflow. Both modules get back the instructions that the source asked for.
fn exact_form(operator: &Operator) -> Option<Operator<'static>> {
    match operator {
        Operator::F32x4RelaxedMin => Some(Operator::F32x4PMin),
        Operator::F32x4RelaxedMax => Some(Operator::F32x4PMax),
        Operator::F64x2RelaxedMin => Some(Operator::F64x2PMin),
        Operator::F64x2RelaxedMax => Some(Operator::F64x2PMax),
        _ => None,
    }
}

struct Rewriter {
    keeps_multiply_add: bool,
    /// How many parameters each function has that is still to be copied, last first.
    parameter_counts: Vec<u32>,
}

impl Reencode for Rewriter {
    type Error = Infallible;

    fn parse_function_body(&mut self, code: &mut CodeSection, body: FunctionBody) -> Result<(), Error> {
        let parameters = self.parameter_counts.pop().expect("each body has a type");
        let operators = body.get_operators_reader()?.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut locals = Vec::new();
        for group in body.get_locals_reader()? {
            let (count, value_type) = group?;
            locals.push((count, self.val_type(value_type)?));
        }
        // A new local holds the addend while the two factors below it on the stack are multiplied.
        let addend = parameters + locals.iter().map(|(count, _)| count).sum::<u32>();
        let must_unfuse = !self.keeps_multiply_add && operators.contains(&Operator::F32x4RelaxedMadd);
        if must_unfuse {
            locals.push((1, ValType::V128));
        }
        let mut function = Function::new(locals);
        for operator in operators {
            if must_unfuse && operator == Operator::F32x4RelaxedMadd {
                function.instructions().local_set(addend).f32x4_mul().local_get(addend).f32x4_add();
            } else {
                function.instruction(&self.instruction(exact_form(&operator).unwrap_or(operator))?);
            }
        }
        code.function(&function);
        Ok(())
    }
}

pub fn worker_modules(compiled: &[u8]) -> Result<WorkerModules> {
    let types = Validator::new().validate_all(compiled)?;
    let types = types.as_ref();
    let payloads = Parser::new(0).parse_all(compiled);
    let bodies = payloads.filter(|payload| matches!(payload, Ok(Payload::CodeSectionEntry(_)))).count();
    // Imported functions have the lowest indices, and no bodies.
    let last_first = (0..types.function_count()).rev().take(bodies);
    let parameter_counts: Vec<u32> = last_first
        .map(|function| types[types.core_function_at(function)].unwrap_func().params().len() as u32)
        .collect();

    let rewrite = |keeps_multiply_add: bool| -> Result<Vec<u8>> {
        let mut module = Module::new();
        let mut rewriter = Rewriter { keeps_multiply_add, parameter_counts: parameter_counts.clone() };
        rewriter.parse_core_module(&mut module, Parser::new(0), compiled)?;
        Ok(module.finish())
    };
    let fallback = rewrite(false)?;
    Validator::new_with_features(WasmFeatures::default() - WasmFeatures::RELAXED_SIMD)
        .validate_all(&fallback)
        .context("the worker has a relaxed SIMD instruction that xtask/src/relaxed_simd.rs does not replace")?;
    Ok(WorkerModules { relaxed: rewrite(true)?, fallback })
}
