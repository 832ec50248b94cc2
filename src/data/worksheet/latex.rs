//! Writes a sheet as LaTeX, which needs only amsmath. A hidden cell is a box, with the student's answer if it has one.

use super::cells::{Block, Cell, Quantity};
use super::problem::Problem;
use super::sheet::{Sheet, Shown};

/// A matrix's symbol. With two heads, a head's own matrices and its columns of Q, K and V have its number.
fn symbol(problem: &Problem, quantity: Quantity, head: Option<usize>) -> String {
    match head.filter(|_| problem.heads > 1) {
        Some(head) => format!("{}^{{({head})}}", quantity.symbol()),
        None => quantity.symbol().to_owned(),
    }
}

/// The formula of a computed matrix.
fn definition(problem: &Problem, Block { quantity, head }: Block) -> String {
    let own = |quantity| symbol(problem, quantity, Some(head));
    let scores = own(problem.scores_before(quantity));
    let exponentials = own(Quantity::Exponentials);
    match quantity {
        Quantity::Q | Quantity::K | Quantity::V => format!("X W_{}", quantity.symbol()),
        Quantity::Scores => format!(r"{} {{{}}}^\top", own(Quantity::Q), own(Quantity::K)),
        Quantity::Scaled => format!(r"\frac{{{}}}{{\sqrt{{{}}}}}", own(Quantity::Scores), problem.head_dimension()),
        Quantity::Masked => format!(r"\operatorname{{mask}}({scores})"),
        Quantity::Shifted => format!(r"\left[{scores}_{{ij}} - \max_k {scores}_{{ik}}\right]"),
        Quantity::Exponentials => format!(r"\exp({scores})"),
        Quantity::Sums => format!(r"\Big[\sum_j {exponentials}_{{ij}}\Big]"),
        Quantity::Weights => format!(r"\left[\frac{{{exponentials}_{{ij}}}}{{{}_i}}\right]", own(Quantity::Sums)),
        Quantity::Output => format!("{} {}", own(Quantity::Weights), own(Quantity::V)),
        Quantity::Concat => {
            let heads: Vec<_> = (0..problem.heads).map(|head| symbol(problem, Quantity::Output, Some(head))).collect();
            format!(r"\operatorname{{concat}}({})", heads.join(", "))
        }
        _ => "C W_O".to_owned(),
    }
}

fn number(text: &str) -> String {
    let text = text.replace('−', "-").replace('∞', r"\infty");
    match text.split_once('e') {
        Some((mantissa, exponent)) => format!(r"{mantissa} \times 10^{{{exponent}}}"),
        None => text,
    }
}

fn entry(sheet: &Sheet, cell: Cell) -> String {
    match (sheet.shown(cell), sheet.text(cell)) {
        (Shown::Value(_), Some(text)) => number(&text),
        (_, Some(text)) => format!(r"\boxed{{{}}}", number(&text)),
        (_, None) => format!(r"\boxed{{\phantom{{0.{}}}}}", "0".repeat(sheet.exercise.digits)),
    }
}

fn equation(sheet: &Sheet, block: Block) -> String {
    let problem = sheet.problem();
    let [rows, columns] = problem.shape(block.quantity);
    let row = |row| (0..columns).map(|column| entry(sheet, block.cell(row, column))).collect::<Vec<_>>().join(" & ");
    let body = (0..rows).map(row).collect::<Vec<_>>().join(" \\\\\n  ");
    let mut name = symbol(problem, block.quantity, block.quantity.is_per_head().then_some(block.head));
    if !problem.is_given(block.quantity) {
        name = format!("{name} = {}", definition(problem, block));
    }
    format!("\\[\n{name} = \\begin{{bmatrix}}\n  {body}\n\\end{{bmatrix}}\n\\]\n")
}

/// Says which columns of Q, K and V each head takes.
fn head_split(problem: &Problem) -> String {
    let split = |quantity: Quantity| {
        let heads: Vec<_> = (0..problem.heads).map(|head| symbol(problem, quantity, Some(head))).collect();
        format!(r"{} = \begin{{bmatrix}} {} \end{{bmatrix}}", quantity.symbol(), heads.join(" & "))
    };
    format!("\\[\n{}\n\\]\n", [Quantity::Q, Quantity::K, Quantity::V].map(split).join(" \\quad\n"))
}

pub fn latex(sheet: &Sheet) -> String {
    let problem = sheet.problem();
    let mut text = "% \\usepackage{amsmath}\n".to_owned();
    for block in problem.blocks() {
        if block == Quantity::Scores.block() && problem.heads > 1 {
            text += &head_split(problem);
        }
        text += &equation(sheet, block);
    }
    text
}
