//! Joins the files of `www/styles` into the site's stylesheets.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::minify;
use crate::shell::root;

/// Which stylesheets a file goes into.
#[derive(PartialEq)]
enum UsedBy {
    /// Only `attention-atlas.css`.
    Page,
    /// Also `viewer.css`, for the module of that name.
    Viewer,
    /// Also that, and `heatmap.css`, which is all that `<attn-heatmap>` starts with.
    All,
    /// Only `full.css`, which follows `attention-atlas.css` once the `full` module is loaded.
    Full,
}

/// The files' names, in the order of the cascade.
const STYLES: [(&str, UsedBy); 63] = [
    ("theme", UsedBy::All),
    ("controls", UsedBy::All),
    ("views", UsedBy::All),
    ("editors", UsedBy::Page),
    ("params", UsedBy::All),
    ("tiles", UsedBy::All),
    ("cells", UsedBy::Page),
    ("plot", UsedBy::All),
    ("ledger", UsedBy::All),
    ("ledger-terms", UsedBy::Page),
    ("verdict", UsedBy::Page),
    ("network", UsedBy::Page),
    ("main-panel", UsedBy::All),
    ("explorer", UsedBy::Page),
    ("panels", UsedBy::All),
    ("inspector", UsedBy::Page),
    ("picture", UsedBy::All),
    ("photo-input", UsedBy::Page),
    ("prose", UsedBy::Page),
    ("lesson", UsedBy::Page),
    ("course", UsedBy::Page),
    ("chapters", UsedBy::Page),
    ("handles", UsedBy::Page),
    ("flow", UsedBy::Page),
    ("graph", UsedBy::Page),
    ("heatmap-element", UsedBy::All),
    ("attention-panel", UsedBy::All),
    ("text-view", UsedBy::Viewer),
    ("figure-bar", UsedBy::All),
    ("frame", UsedBy::All),
    ("share", UsedBy::All),
    ("presenting", UsedBy::All),
    ("slide", UsedBy::Page),
    ("playlist", UsedBy::Page),
    ("export", UsedBy::All),
    ("site", UsedBy::Viewer),
    ("home", UsedBy::Page),
    ("home-figure", UsedBy::Page),
    ("home-equivalences", UsedBy::Page),
    ("tips", UsedBy::Page),
    ("losses", UsedBy::Page),
    ("lesson-text", UsedBy::Full),
    ("diagram", UsedBy::Full),
    ("mixing", UsedBy::Full),
    ("model", UsedBy::Full),
    ("model-marks", UsedBy::Full),
    ("model-layout", UsedBy::Full),
    ("model-stages", UsedBy::Full),
    ("analysis", UsedBy::Full),
    ("chat", UsedBy::Full),
    ("train", UsedBy::Full),
    ("worksheet", UsedBy::Full),
    ("worksheet-matrices", UsedBy::Full),
    ("worksheet-layout", UsedBy::Full),
    ("lessons/drawing", UsedBy::Full),
    ("lessons/average", UsedBy::Full),
    ("lessons/bert", UsedBy::Full),
    ("lessons/language-model", UsedBy::Full),
    ("lessons/learning", UsedBy::Full),
    ("lessons/llm", UsedBy::Full),
    ("lessons/self-attention", UsedBy::Full),
    ("lessons/variants", UsedBy::Full),
    ("lessons/why", UsedBy::Full),
];

pub fn write_stylesheets(site: &Path) -> Result<()> {
    let mut page_sheet = String::new();
    let mut full_sheet = String::new();
    let mut viewer_sheet = String::new();
    let mut heatmap_sheet = String::new();
    for (name, used_by) in STYLES {
        let file = format!("www/styles/{name}.css");
        let source = fs::read_to_string(root().join(&file)).with_context(|| format!("cannot read {file}"))?;
        let rules = minify::stylesheet(&source).with_context(|| format!("cannot parse {file}"))?;
        if used_by == UsedBy::Full {
            full_sheet += &rules;
        } else {
            page_sheet += &rules;
        }
        if matches!(used_by, UsedBy::Viewer | UsedBy::All) {
            viewer_sheet += &rules;
        }
        if used_by == UsedBy::All {
            heatmap_sheet += &rules;
        }
    }
    fs::write(site.join("attention-atlas.css"), page_sheet)?;
    fs::write(site.join("full.css"), full_sheet)?;
    fs::write(site.join("viewer.css"), viewer_sheet)?;
    fs::write(site.join("heatmap.css"), heatmap_sheet)?;
    Ok(())
}
