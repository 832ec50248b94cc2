//! The shader files, and the two directives that join them: `#include name` and `#input name`.

use super::samples;
use crate::ml::backend::{Backend, Matrix};

#[derive(Clone, Copy)]
pub struct Kernel {
    pub name: &'static str,
    text: &'static str,
    /// The input that holds 16-bit floats, if one does.
    half_input: Option<&'static str>,
    sample: fn(&dyn Backend) -> Vec<Matrix>,
}

macro_rules! shader_file {
    ($($path:expr),+) => {
        include_str!(concat!("../../../../shaders/", $($path,)+ ".wgsl"))
    };
}

/// The kernel with the shader file and the function in `samples.rs` of this name.
macro_rules! shader {
    ($name:ident) => {
        Kernel {
            name: stringify!($name),
            text: shader_file!(stringify!($name)),
            half_input: None,
            sample: samples::$name,
        }
    };
}

pub const ACTIVATE: Kernel = shader!(activate);
pub const BANDED_SUM: Kernel = shader!(banded_sum);
pub const COMBINE: Kernel = shader!(combine);
pub const CONVOLVE: Kernel = shader!(convolve);
pub const EDGE_SCORES: Kernel = shader!(edge_scores);
pub const EDGE_SOFTMAX: Kernel = shader!(edge_softmax);
pub const EDGE_SUM: Kernel = shader!(edge_sum);
pub const GATED_SCORES: Kernel = shader!(gated_scores);
pub const KEEP_TOP_K: Kernel = shader!(keep_top_k);
pub const LAYER_NORM: Kernel = shader!(layer_norm);
pub const LINEAR: Kernel = shader!(linear);
pub const LINEAR_FEW_ROWS: Kernel = shader!(linear_few_rows);
pub const LOWER_TRIANGLE: Kernel = shader!(lower_triangle);
pub const MAX_POOL: Kernel = shader!(max_pool);
pub const NORMALISE_ROWS: Kernel = shader!(normalise_rows);
pub const OVERWRITE: Kernel = shader!(overwrite);
pub const ROPE: Kernel = shader!(rope);
pub const SCAN: Kernel = shader!(scan);
pub const SCORES: Kernel = shader!(scores);
pub const SOFTMAX: Kernel = shader!(softmax);
pub const SOLVE_LOWER: Kernel = shader!(solve_lower);
pub const UNFOLD: Kernel = shader!(unfold);
pub const WEIGHTED_SUM: Kernel = shader!(weighted_sum);

pub const HALF_LINEAR: Kernel =
    Kernel { name: "half_linear", half_input: Some("right"), sample: samples::half_linear, ..LINEAR };
pub const HALF_LINEAR_FEW_ROWS: Kernel = Kernel {
    name: "half_linear_few_rows",
    half_input: Some("right"),
    sample: samples::half_linear_few_rows,
    ..LINEAR_FEW_ROWS
};
pub const WIDEN: Kernel = Kernel { half_input: Some("halves"), ..shader!(widen) };

pub const ALL: [Kernel; 26] = [
    ACTIVATE,
    BANDED_SUM,
    COMBINE,
    CONVOLVE,
    EDGE_SCORES,
    EDGE_SOFTMAX,
    EDGE_SUM,
    GATED_SCORES,
    HALF_LINEAR,
    HALF_LINEAR_FEW_ROWS,
    KEEP_TOP_K,
    LAYER_NORM,
    LINEAR,
    LINEAR_FEW_ROWS,
    LOWER_TRIANGLE,
    MAX_POOL,
    NORMALISE_ROWS,
    OVERWRITE,
    ROPE,
    SCAN,
    SCORES,
    SOFTMAX,
    SOLVE_LOWER,
    UNFOLD,
    WEIGHTED_SUM,
    WIDEN,
];

const COMMON: &str = shader_file!("shared/common");
const INPUT: &str = shader_file!("shared/input");
const HALF_INPUT: &str = shader_file!("shared/half_input");

/// The file in `shaders/shared` that `#include name` stands for.
fn included_file(name: &str) -> &'static str {
    match name {
        "activation" => shader_file!("shared/activation"),
        "bias_activation" => shader_file!("shared/bias_activation"),
        "patches" => shader_file!("shared/patches"),
        "product" => shader_file!("shared/product"),
        "reduce" => shader_file!("shared/reduce"),
        "tile" => shader_file!("shared/tile"),
        _ => unreachable!("no shader includes {name}"),
    }
}

/// For `sample_error`. It is far above rounding, and far below what a reader could see.
pub const SAMPLE_TOLERANCE: f32 = 1e-3;

/// The largest difference between two results, relative to the expected number where that is above 1. A NaN, or a
/// difference in length, counts as infinite.
pub fn sample_error(found: &[f32], expected: &[f32]) -> f32 {
    if found.len() != expected.len() {
        return f32::INFINITY;
    }
    let errors = found.iter().zip(expected).map(|(found, expected)| (found - expected).abs() / expected.abs().max(1.0));
    errors.map(|error| if error.is_nan() { f32::INFINITY } else { error }).fold(0.0, f32::max)
}

/// After the parameters and the output.
const FIRST_INPUT_SLOT: u32 = 2;

impl Kernel {
    /// Runs the kernel's sample, and gives all its results in one column.
    pub fn sample_on(&self, backend: &dyn Backend) -> Matrix {
        let as_column = |result: Matrix| {
            let count = result.rows * result.columns;
            result.reshaped(count, 1)
        };
        backend.concat_rows(&(self.sample)(backend).into_iter().map(as_column).collect::<Vec<_>>())
    }

    /// Plain WGSL.
    pub fn source(&self) -> String {
        let mut source = COMMON.to_owned();
        let mut next_slot = FIRST_INPUT_SLOT;
        self.expand(self.text, &mut source, &mut next_slot);
        source
    }

    fn expand(&self, text: &str, source: &mut String, next_slot: &mut u32) {
        for line in text.lines() {
            if let Some(name) = line.strip_prefix("#include ") {
                self.expand(included_file(name), source, next_slot);
            } else if let Some(name) = line.strip_prefix("#input ") {
                let input = if self.half_input == Some(name) { HALF_INPUT } else { INPUT };
                source.push_str(&input.replace("NAME", name).replace("SLOT", &next_slot.to_string()));
                *next_slot += 1;
            } else {
                source.push_str(line);
                source.push('\n');
            }
        }
    }
}
