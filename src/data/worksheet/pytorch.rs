//! Writes a problem as a PyTorch script. It holds only the inputs, and so none of a hidden step's numbers.

use super::cells::Quantity;
use super::matrix::Matrix;
use super::problem::Problem;

fn tensor(quantity: Quantity, matrix: &Matrix) -> String {
    let number = |value: &f64| format!("{value:?}").trim_end_matches(".0").to_owned();
    let row = |row| format!("    [{}],\n", matrix.row(row).iter().map(number).collect::<Vec<_>>().join(", "));
    let rows: String = (0..matrix.rows).map(row).collect();
    format!("{} = torch.tensor([\n{rows}], dtype=torch.float64)", quantity.symbol())
}

pub fn pytorch(problem: &Problem) -> String {
    let heads = problem.heads;
    let [queries, keys] = problem.shape(Quantity::Scores);
    let mut lines = vec!["import math\n\nimport torch\n".to_owned()];
    lines.extend(problem.given().map(|(quantity, matrix)| tensor(quantity, matrix)));
    lines.push(String::new());
    if problem.is_given(Quantity::X) {
        lines.push("Q = X @ W_Q\nK = X @ W_K\nV = X @ W_V".to_owned());
    }
    if heads > 1 {
        lines.push("# [tokens, dimensions] -> [heads, tokens, dimensions of a head]".to_owned());
        lines.push(format!("Q, K, V = (matrix.unflatten(1, ({heads}, -1)).transpose(0, 1) for matrix in (Q, K, V))"));
    }
    lines.push("scores = Q @ K.transpose(-2, -1)\nscaled = scores / math.sqrt(Q.shape[-1])".to_owned());
    if problem.is_causal {
        let first_hidden = keys - queries + 1;
        lines.push(format!("future = torch.ones({queries}, {keys}, dtype=torch.bool).triu({first_hidden})"));
        lines.push("scaled = scaled.masked_fill(future, -math.inf)".to_owned());
    }
    lines.push("weights = torch.softmax(scaled, dim=-1)".to_owned());
    let output = if heads > 1 {
        "concat = (weights @ V).transpose(0, 1).flatten(1)\noutput = concat @ W_O"
    } else {
        "output = weights @ V"
    };
    lines.push(format!("{output}\n\nprint(weights)\nprint(output)\n"));
    lines.join("\n")
}
