//! Finds lines that are too long. The formatters leave those that they cannot break, as in `html!` or a comment.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

const MAX_COLUMNS: usize = 120;
const SOURCE_EXTENSIONS: [&str; 6] = ["css", "js", "py", "rs", "ts", "wgsl"];
/// The folders at the project's root that hold its own source. Any others hold build outputs, or a user's own files.
const SOURCE_FOLDERS: [&str; 10] =
    ["bin", "jinja", "python", "shaders", "simd", "src", "tests", "tools", "www", "xtask"];
const FIXTURE_FOLDERS: [&str; 3] = ["tests/compatibility", "tests/inputs", "tests/reference"];

/// Fails if any source file under `root` has a line that is too long, and names each such line.
pub fn check(root: &Path) -> Result<()> {
    let mut long_lines = Vec::new();
    for entry in WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().filter_entry(|e| is_source(root, e)) {
        let entry = entry?;
        if !entry.file_type().is_file() {
            continue;
        }
        let name = entry.path().strip_prefix(root)?.to_string_lossy().replace('\\', "/");
        let source = fs::read_to_string(entry.path()).with_context(|| format!("cannot read {name}"))?;
        for (index, line) in source.lines().enumerate() {
            let columns = line.chars().count();
            if columns > MAX_COLUMNS {
                long_lines.push(format!("{name}:{}: {columns} columns", index + 1));
            }
        }
    }
    ensure!(long_lines.is_empty(), "these lines are longer than {MAX_COLUMNS} columns:\n{}", long_lines.join("\n"));
    Ok(())
}

/// Whether this is a source file, or a folder that may hold some.
fn is_source(root: &Path, entry: &DirEntry) -> bool {
    let path = entry.path();
    if !entry.file_type().is_dir() {
        return path.extension().is_some_and(|extension| SOURCE_EXTENSIONS.iter().any(|known| extension == *known));
    }
    let name = entry.file_name().to_string_lossy();
    if entry.depth() == 1 {
        return SOURCE_FOLDERS.contains(&&*name);
    }
    let is_installed = name == "node_modules" || path.join("pyvenv.cfg").exists();
    let is_fixtures = FIXTURE_FOLDERS.iter().any(|folder| path == root.join(folder));
    !name.starts_with('.') && !is_installed && !is_fixtures
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks a project in which each of these files has this as its second line.
    fn check_project(files: &[&str], line: &str) -> Result<()> {
        let root = tempfile::tempdir().unwrap();
        for file in files {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("short\r\n{line}\r\n")).unwrap();
        }
        check(root.path())
    }

    #[test]
    fn a_long_line_is_named_in_every_kind_of_source() {
        let files = [
            "eslint.config.js",
            "python/tests/a.py",
            "shaders/a.wgsl",
            "src/ml/reference/a.rs",
            "tests/browser/a.js",
            "www/a.d.ts",
            "www/styles/a.css",
        ];
        let message = check_project(&files, &"x".repeat(121)).unwrap_err().to_string();
        let named: Vec<_> = message.lines().skip(1).collect();
        assert_eq!(named, files.map(|file| format!("{file}:2: 121 columns")));
    }

    #[test]
    fn a_line_of_120_characters_passes_however_many_bytes_they_take() {
        check_project(&["src/a.rs"], &"×".repeat(120)).unwrap();
    }

    #[test]
    fn prose_fixtures_and_files_that_are_not_ours_are_skipped() {
        let files = [
            "README.md",
            "www/locales/en/a.ftl",
            "tests/compatibility/a.js",
            "target/a.rs",
            "dist/a.js",
            "tools/bench/node_modules/a.js",
            "python/venv/pyvenv.cfg",
            "python/venv/a.py",
        ];
        check_project(&files, &"x".repeat(121)).unwrap();
    }
}
