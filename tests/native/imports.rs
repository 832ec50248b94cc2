//! The direction of imports, read from the source text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

/// Each top-level module, and those that it may import from.
const ALLOWED: [(&str, &[&str]); 10] = [
    ("base", &[]),
    ("data", &["base"]),
    ("state", &["base", "data"]),
    ("ml", &["base", "data"]),
    ("formats", &["base", "data", "ml"]),
    ("experiments", &["base", "data", "state", "ml", "formats"]),
    ("protocol", &["base", "data"]),
    ("worker", &["base", "data", "state", "ml", "formats", "experiments", "protocol"]),
    ("ui", &["base", "data", "state", "experiments", "protocol"]),
    ("app", &["base", "data", "state", "experiments", "protocol", "ui"]),
];

/// Such as `["ml", "layers", "block"]`. It may end with an item's name.
type ModulePath = Vec<String>;

struct Import {
    from: ModulePath,
    to: ModulePath,
}

/// The library's source without its comments and unit tests, by module.
fn read_modules(folder: &Path, module: &ModulePath, sources: &mut BTreeMap<ModulePath, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let mut child = module.clone();
        match path.file_stem().unwrap().to_str().unwrap() {
            "bin" | "lib" => continue,
            "mod" => {}
            name => child.push(name.to_owned()),
        }
        if path.is_dir() {
            read_modules(&path, &child, sources);
        } else {
            let text = fs::read_to_string(&path).unwrap();
            let before_tests = text.lines().take_while(|line| !line.starts_with("mod tests"));
            let code: Vec<_> = before_tests.filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.insert(child, code.join("\n"));
        }
    }
}

/// Every path in `code` that begins with `crate`, `super` or `self`, as a path from the crate's root.
fn paths_in(code: &str, module: &ModulePath, pattern: &Regex) -> Vec<ModulePath> {
    let mut paths = Vec::new();
    for found in pattern.captures_iter(code) {
        let names = found.name("names").map_or("self", |names| names.as_str());
        assert!(!names.contains('{'), "{module:?} nests the braces of an import");
        for name in names.split(',').filter_map(|name| name.split_whitespace().next()) {
            let mut path = module.clone();
            for segment in found["prefix"].split("::").chain(name.split("::")) {
                match segment {
                    "crate" => path.clear(),
                    "super" => _ = path.pop(),
                    "self" => {}
                    _ => path.push(segment.to_owned()),
                }
            }
            paths.push(path);
        }
    }
    paths
}

fn imports() -> Vec<Import> {
    let mut sources = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Vec::new(), &mut sources);
    let pattern = Regex::new(r"\b(?<prefix>(?:crate|super|self)(?:::\w+)*)(?:::\{(?<names>[^}]*)\})?").unwrap();
    let paths: BTreeMap<_, _> =
        sources.iter().map(|(module, code)| (module, paths_in(code, module, &pattern))).collect();

    // `use super::Linear` depends on the sibling file from which the parent took `Linear`.
    let origin = |path: &ModulePath| {
        let (name, parent) = path.split_last()?;
        let is_origin = |taken: &&ModulePath| taken.starts_with(parent) && taken.last() == Some(name);
        paths.get(&parent.to_vec())?.iter().find(is_origin).cloned()
    };
    let mut imports = Vec::new();
    for (&module, paths) in &paths {
        // Exported macros, such as `t!`, stand at the crate's root and name no module.
        for path in paths.iter().filter(|path| path.len() > 1) {
            imports.push(Import { from: module.clone(), to: origin(path).unwrap_or_else(|| path.clone()) });
        }
    }
    assert!(imports.len() > 1000, "only {} imports were found", imports.len());
    imports
}

#[test]
fn top_level_modules_import_only_what_they_may() {
    let mut forbidden = BTreeSet::new();
    for Import { from, to } in imports() {
        let (_, allowed) = ALLOWED.iter().find(|(name, _)| *name == from[0]).expect("every module has a rule");
        if from[0] != to[0] && !allowed.contains(&to[0].as_str()) {
            forbidden.insert(format!("{} imports {}", from.join("::"), to.join("::")));
        }
    }
    assert!(forbidden.is_empty(), "{forbidden:#?}");
}

/// Among the files and folders that lie side by side in any one folder.
#[test]
fn no_imports_go_in_a_circle() {
    let mut edges = BTreeSet::new();
    for Import { from, to } in imports() {
        if let Some(parting) = from.iter().zip(&to).position(|(from, to)| from != to) {
            edges.insert((from[..=parting].join("::"), to[..=parting].join("::")));
        }
    }
    // An import cannot be in a circle if its target imports nothing, or if nothing imports its source.
    loop {
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let count = edges.len();
        edges.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if edges.len() == count {
            break;
        }
    }
    let in_circles: Vec<_> = edges.iter().map(|(from, to)| format!("{from} imports {to}")).collect();
    assert!(in_circles.is_empty(), "{in_circles:#?}");
}
