//! The shader files, and the two directives that join them: `#include name` and `#input name`.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub name: &'static str,
    text: &'static str,
    /// The input that holds 16-bit floats, if one does.
    half_input: Option<&'static str>,
}

macro_rules! shader {
    ($name:literal) => {
        Kernel { name: $name, text: include_str!(concat!("../../../../shaders/", $name, ".wgsl")), half_input: None }
    };
}

pub const ACTIVATE: Kernel = shader!("activate");
pub const BANDED_SUM: Kernel = shader!("banded_sum");
pub const COMBINE: Kernel = shader!("combine");
pub const CONVOLVE: Kernel = shader!("convolve");
pub const EDGE_SCORES: Kernel = shader!("edge_scores");
pub const EDGE_SOFTMAX: Kernel = shader!("edge_softmax");
pub const EDGE_SUM: Kernel = shader!("edge_sum");
pub const GATED_SCORES: Kernel = shader!("gated_scores");
pub const KEEP_TOP_K: Kernel = shader!("keep_top_k");
pub const LAYER_NORM: Kernel = shader!("layer_norm");
pub const LINEAR: Kernel = shader!("linear");
pub const LINEAR_FEW_ROWS: Kernel = shader!("linear_few_rows");
pub const LOWER_TRIANGLE: Kernel = shader!("lower_triangle");
pub const MAX_POOL: Kernel = shader!("max_pool");
pub const NORMALISE_ROWS: Kernel = shader!("normalise_rows");
pub const OVERWRITE: Kernel = shader!("overwrite");
pub const ROPE: Kernel = shader!("rope");
pub const SCAN: Kernel = shader!("scan");
pub const SCORES: Kernel = shader!("scores");
pub const SOFTMAX: Kernel = shader!("softmax");
pub const SOLVE_LOWER: Kernel = shader!("solve_lower");
pub const UNFOLD: Kernel = shader!("unfold");
pub const WEIGHTED_SUM: Kernel = shader!("weighted_sum");

pub const HALF_LINEAR: Kernel = Kernel { name: "half_linear", half_input: Some("right"), ..LINEAR };
pub const HALF_LINEAR_FEW_ROWS: Kernel =
    Kernel { name: "half_linear_few_rows", half_input: Some("right"), ..LINEAR_FEW_ROWS };
pub const WIDEN: Kernel = Kernel { half_input: Some("halves"), ..shader!("widen") };

const COMMON: Kernel = shader!("shared/common");
const INPUT: Kernel = shader!("shared/input");
const HALF_INPUT: Kernel = shader!("shared/half_input");
const SHARED: [Kernel; 6] = [
    shader!("shared/activation"),
    shader!("shared/bias_activation"),
    shader!("shared/patches"),
    shader!("shared/product"),
    shader!("shared/reduce"),
    shader!("shared/tile"),
];

/// After the parameters and the output.
const FIRST_INPUT_SLOT: u32 = 2;

impl Kernel {
    /// Plain WGSL.
    pub fn source(&self) -> String {
        let mut source = COMMON.text.to_owned();
        let mut next_slot = FIRST_INPUT_SLOT;
        self.expand(self.text, &mut source, &mut next_slot);
        source
    }

    fn expand(&self, text: &str, source: &mut String, next_slot: &mut u32) {
        for line in text.lines() {
            if let Some(name) = line.strip_prefix("#include ") {
                let included = SHARED.iter().find(|shared| shared.name.strip_prefix("shared/") == Some(name));
                self.expand(included.expect("an included file is listed in SHARED").text, source, next_slot);
            } else if let Some(name) = line.strip_prefix("#input ") {
                let input = if self.half_input == Some(name) { HALF_INPUT } else { INPUT };
                source.push_str(&input.text.replace("NAME", name).replace("SLOT", &next_slot.to_string()));
                *next_slot += 1;
            } else {
                source.push_str(line);
                source.push('\n');
            }
        }
    }
}
