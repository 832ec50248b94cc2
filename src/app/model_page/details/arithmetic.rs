//! The arithmetic of one cell, written out line by line.

use std::fmt::Write;

use yew::prelude::*;

use crate::t;
use crate::ui::views::text::{number, with_thousands};

/// A long sum lists this many of its terms.
const LISTED_TERMS: usize = 3;
const STRIP_SIZE: [f32; 2] = [300.0, 26.0];

#[derive(Default)]
pub struct Arithmetic {
    strips: Vec<Html>,
    /// The tables before the one that `lines` will make.
    tables: Vec<Html>,
    lines: Vec<Html>,
    /// The sum so far.
    total: f64,
}

/// A whole vector as a bar chart.
fn strip(name: Html, role: &'static str, values: &[f32]) -> Html {
    let [width, height] = STRIP_SIZE;
    let largest = values.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    let step = width / values.len() as f32;
    let middle = height / 2.0;
    let mut d = format!("M0 {middle}");
    for (index, value) in values.iter().enumerate() {
        _ = write!(d, "V{:.1}H{:.1}", middle * (1.0 - value / largest), step * (index + 1) as f32);
    }
    _ = write!(d, "V{middle}Z");
    html! {
        <div class="model-strip">
            <p class="note">{ name }</p>
            <svg width={width.to_string()} height={height.to_string()} aria-hidden="true">
                <path class={role} {d} />
            </svg>
        </div>
    }
}

impl Arithmetic {
    pub fn strip(&mut self, name: Html, role: &'static str, values: &[f32]) {
        self.strips.push(strip(name, role, values));
    }

    /// Adds one product to the sum.
    pub fn product(&mut self, label: Html, a: f32, b: f32) {
        let product = f64::from(a) * f64::from(b);
        self.total += product;
        self.lines.push(html! {
            <tr data-line="term">
                <th scope="row">{ label }</th>
                <td class="factors">{ format!("{} × {} =", number(a.into()), number(b.into())) }</td>
                <td>{ number(product) }</td>
            </tr>
        });
    }

    /// Adds a dot product: its first terms one by one, and then the rest together.
    pub fn dot_product(&mut self, row: &[f32], column: &[f32]) {
        let mut terms = row.iter().zip(column);
        for (index, (&a, &b)) in terms.by_ref().take(LISTED_TERMS).enumerate() {
            self.product(format!("i = {index}").into(), a, b);
        }
        let rest = terms.len();
        if rest > 0 {
            let sum = terms.map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
            self.term("rest", t!("model-more-terms", count = with_thousands(rest)), sum);
        }
    }

    /// Adds a number to the sum.
    pub fn term(&mut self, name: &'static str, label: String, value: f64) {
        self.total += value;
        self.line(name, "", label, value);
    }

    /// Rules off the terms, and writes their sum.
    pub fn sum(&mut self, label: String) {
        self.line("sum", "total", label, self.total);
    }

    /// Puts the next lines in a table of their own, which may stand beside this one.
    pub fn end_table(&mut self) {
        let lines = std::mem::take(&mut self.lines);
        self.tables.push(html! { <table><tbody>{ for lines }</tbody></table> });
    }

    pub fn total(&self) -> f64 {
        self.total
    }

    /// A value that the model went on with. `name` is that of its hook point, if it has one.
    pub fn result(&mut self, name: &'static str, label: String, value: f32) {
        self.line(name, "result", label, value.into());
    }

    /// A value that the next result takes in.
    pub fn given(&mut self, name: &'static str, label: String, value: f32) {
        self.line(name, "", label, value.into());
    }

    fn line(&mut self, name: &'static str, class: &'static str, label: String, value: f64) {
        self.lines.push(html! {
            <tr {class} data-line={name}>
                <th scope="row" colspan="2">{ label }</th>
                <td>{ if value.is_finite() { number(value) } else { "−∞".to_owned() } }</td>
            </tr>
        });
    }

    /// `controls` choose the cell, and `note` says why any lines are missing.
    pub fn view(mut self, title: Html, controls: Html, note: Option<String>) -> Html {
        self.end_table();
        html! {
            <div class="model-arithmetic">
                <p class="title">{ title }</p>
                <div class="controls">{ controls }</div>
                <div>{ for self.strips }</div>
                <p class="note missing">{ note.unwrap_or_default() }</p>
                <div class="lines">{ for self.tables }</div>
            </div>
        }
    }
}
