//! Refuses, by name, the formats that are not read but look enough like a table to be misread as one.

use super::FileReader;
use super::numbers::number;
use crate::base::error::Result;
use crate::data::reading::Switch;
use crate::{ensure, error};

const SAMPLED_LINES: usize = 200;

/// Whether the lines are LGL: `# name` for each node, and then a neighbour on each line, perhaps with a weight.
fn is_lgl(lines: &[&str]) -> bool {
    let is_node = |line: &str| line.strip_prefix("# ").is_some_and(|name| name.split_whitespace().count() == 1);
    let is_name = |word: &str| !word.contains([',', ';']) && number(word).is_none_or(|number| number.fract() == 0.0);
    let is_neighbour = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [name] => is_name(name),
        [name, weight] => is_name(name) && number(weight).is_some(),
        _ => false,
    };
    let has_lone_name = lines.iter().any(|line| !line.contains(char::is_whitespace));
    let has_later_node = lines.windows(2).any(|pair| !is_node(pair[0]) && is_node(pair[1]));
    lines.first().is_some_and(|line| is_node(line))
        && lines.iter().all(|line| is_node(line) || is_neighbour(line))
        && (has_lone_name || has_later_node)
}

/// The name of the unsupported graph format that these lines are in, if any.
fn graph_format(lines: &[&str]) -> Option<&'static str> {
    // networkx begins an adjacency list, and no other format, with its command line and the time.
    if lines.get(1).is_some_and(|line| line.starts_with("# GMT ")) {
        return Some("networkx adjacency list");
    }
    let first = lines.iter().find(|line| !line.starts_with(['%', '#']) && !line.starts_with("//"))?.to_lowercase();
    let words: Vec<&str> = first.split([' ', '\t', '{']).collect();
    let opens_braces =
        lines.iter().take(5).any(|line| line.contains('{') && !line.contains("{'") && !line.contains("{}"));
    match words[..] {
        ["*vertices" | "*network", ..] => Some("Pajek"),
        ["digraph" | "graph" | "strict", ..] if opens_braces => Some("Graphviz DOT"),
        ["dl", size, ..] if size.starts_with("n=") || size == "n" => Some("UCINET DL"),
        _ if lines.iter().any(|line| line.starts_with("p edge ") || line.starts_with("p sp ")) => Some("DIMACS"),
        _ => is_lgl(lines).then_some("LGL"),
    }
}

/// The name of the translation toolkit that wrote these lines, if any. Each writes a sentence pair's text, and then
/// its alignment.
fn translation_toolkit(lines: &[&str]) -> Option<&'static str> {
    let has_line = |start: &str| lines.iter().any(|line| line.starts_with(start) && line.contains('\t'));
    if lines.first()?.contains(" ||| ") {
        Some("Nematus, Marian, OpenNMT")
    } else {
        (has_line("S-") && has_line("H-") && has_line("P-")).then_some("fairseq")
    }
}

impl FileReader<'_> {
    /// Refuses an array that Python printed, since `print` rounds the numbers and leaves out the middle of a large one.
    pub(super) fn refuse_printed_array(&self, text: &str) -> Result<()> {
        let first_row = text.strip_prefix("[[").and_then(|rest| rest.split_once(']')).map_or("", |(row, _)| row);
        let is_spaced =
            !first_row.contains(',') && first_row.split_whitespace().nth(1).is_some_and(|cell| number(cell).is_some());
        let is_printed = is_spaced || text.starts_with("tensor([") || text.starts_with("array([");
        ensure!(!is_printed, Unsupported, "error-printed-array", file = self.file);
        Ok(())
    }

    /// Refuses the formats of other tools, unless the user has asked for a layout, and so says that it is a table.
    pub(super) fn refuse_foreign_format(&mut self, text: &str) -> Result<()> {
        if self.options.requested(Switch::Layout).is_some() {
            return Ok(());
        }
        let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        let lines: Vec<&str> = lines.take(SAMPLED_LINES).collect();
        if let Some(toolkit) = translation_toolkit(&lines) {
            return Err(error!(Unsupported, "error-alignments", file = self.file, toolkit = toolkit));
        }
        let has_tuples = lines.first().is_some_and(|line| line.starts_with('(') && line.contains(") ("));
        ensure!(!has_tuples, Unsupported, "error-tuple-nodes", file = self.file);
        let format = graph_format(&lines).unwrap_or_default();
        // LGL has no signature, so an edge list with comments can look like it. Offering the layout gives a way out.
        if format == "LGL" {
            self.choose_layout(true)?;
        }
        ensure!(format.is_empty(), Unsupported, "error-graph-format", file = self.file, format = format);
        Ok(())
    }
}
