//! Names an exported file after its figure's record, view and tile.

use web_sys::Element;

/// Each view's name, after a CSS selector for something that only it draws. The first match counts.
const VIEWS: [(&str, &str); 7] = [
    (".sweep .stage", "sweep"),
    (".gallery", "gallery"),
    (".distances", "distance"),
    (".stage.picture", "image"),
    (".arcs", "arcs"),
    ("svg.graph", "graph"),
    (".heatmap", "heatmap"),
];

/// The name of the view of attention maps that `figure` shows. It is empty for any other figure.
pub fn view_name(figure: &Element) -> &'static str {
    let is_shown = |selector: &str| figure.query_selector(selector).ok().flatten().is_some();
    VIEWS.iter().find(|(selector, _)| is_shown(selector)).map_or("", |(_, name)| name)
}

/// Joins the words of `parts` with hyphens. Very long words, such as a revision's hash, are left out.
///
/// Each part is shortened by itself, and from its middle. So a long model name displaces neither the layer and head
/// that end the record, nor the parts that follow it.
pub fn file_stem(parts: &[String]) -> String {
    const MAX_PART_BYTES: usize = 80;
    const MAX_WORD_BYTES: usize = 23;
    let mut stem = Vec::new();
    for part in parts {
        let words = part.split(|letter: char| !letter.is_alphanumeric());
        let mut words: Vec<_> = words.filter(|word| (1..=MAX_WORD_BYTES).contains(&word.len())).collect();
        while words.iter().map(|word| word.len() + 1).sum::<usize>() > MAX_PART_BYTES {
            words.remove(words.len() / 3);
        }
        stem.extend(words);
    }
    stem.join("-")
}

#[cfg(test)]
mod tests {
    use super::file_stem;

    #[test]
    fn a_file_name_drops_punctuation_and_long_words() {
        let record = "openai/gpt2 @ 607a30d783dfa663caf39e06633721c8d4cfcd7e, layer 3 · 注意力";
        assert_eq!(file_stem(&[record.into(), String::new(), "arcs".into()]), "openai-gpt2-layer-3-注意力-arcs");
    }

    #[test]
    fn a_long_record_keeps_both_its_ends_and_the_view() {
        let record = format!("lab/{}, layer 3, head 11", "long-".repeat(60));
        let stem = file_stem(&[record, "heatmap".into()]);
        assert!(stem.starts_with("lab-long-") && stem.ends_with("-long-layer-3-head-11-heatmap"), "{stem}");
        assert!(stem.len() <= 80 + "heatmap".len());
    }
}
