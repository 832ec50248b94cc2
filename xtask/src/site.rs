//! Builds the static site: the WebAssembly modules, their bindings, and the files in `www`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;

use crate::mirror::Mirror;
use crate::setup::{self, WASM_TARGET};
use crate::shell::{Run, command, root};
use crate::{prose, release, rename, reorder};

/// In the order of the cascade, each with whether `<attn-heatmap>` needs it.
const STYLES: [(&str, bool); 24] = [
    ("theme", true),
    ("controls", true),
    ("views", true),
    ("knobs", true),
    ("tiles", true),
    ("cells", false),
    ("plot", true),
    ("ledger", true),
    ("verdict", false),
    ("network", false),
    ("explorer", true),
    ("panels", true),
    ("picture", true),
    ("prose", false),
    ("lesson", false),
    ("course", false),
    ("chapters", false),
    ("handles", false),
    ("flow", false),
    ("graph", false),
    ("viewer", true),
    ("bench", true),
    ("shell", true),
    ("site", true),
];

pub fn build(folder: &str, quick: bool) -> Result<PathBuf> {
    let bindings = bindings(quick)?;
    let (root, site) = (root(), root().join(folder));
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    copy(&root.join("www"), &site)?;
    copy(&bindings, &site.join("wasm"))?;
    for file in ["index.html", "LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root.join(file), site.join(file)).with_context(|| format!("copying {file}"))?;
    }
    let page = fs::read_to_string(site.join("index.html"))?;
    fs::write(site.join("embed.html"), page.replacen("<body ", "<body data-framed ", 1))?;
    fs::write(site.join("attention-atlas.css"), stylesheet(false)?)?;
    fs::write(site.join("viewer.css"), stylesheet(true)?)?;
    fs::remove_dir_all(site.join("styles"))?;
    compile_locales(&site)?;
    inline_support(&site)?;
    strip_scripts(&site)?;
    release::stamp(&site)?;
    Ok(site)
}

/// A classic script and an exported page cannot import `support.js`, so it takes the place of their import.
fn inline_support(site: &Path) -> Result<()> {
    const IMPORT: &str = "import { showInstead, supportProblem } from \"./support.js\";";
    let support = fs::read_to_string(site.join("js/support.js"))?.replace("export function", "function");
    for name in ["js/site-check.js", "js/standalone.js"] {
        let script = fs::read_to_string(site.join(name))?;
        ensure!(script.contains(IMPORT), "www/{name} must have the line `{IMPORT}`");
        fs::write(site.join(name), script.replacen(IMPORT, &support, 1))?;
    }
    Ok(())
}

/// Drops each script's indents and the comments that have lines to themselves, which are a third of its download.
fn strip_scripts(site: &Path) -> Result<()> {
    for entry in WalkDir::new(site) {
        let path = entry?.into_path();
        if path.extension().is_none_or(|extension| extension != "js") || path.ends_with("service-worker.js") {
            continue;
        }
        let mut stripped = String::new();
        let mut is_in_comment = false;
        for line in fs::read_to_string(&path)?.lines().map(str::trim) {
            // A type cast begins a line of code with a comment that also ends there.
            let opens_comment = line.starts_with("/**") && line.find("*/").is_none_or(|end| end + 2 == line.len());
            if is_in_comment || opens_comment {
                is_in_comment = !line.ends_with("*/");
            } else if !line.is_empty() && !line.starts_with("//") {
                stripped.extend([line, "\n"]);
            }
        }
        fs::write(path, stripped)?;
    }
    Ok(())
}

/// Without comments or indents.
fn stylesheet(is_for_viewer: bool) -> Result<String> {
    let mut sheet = String::new();
    for (name, _) in STYLES.into_iter().filter(|&(_, in_viewer)| in_viewer || !is_for_viewer) {
        let source = fs::read_to_string(root().join(format!("www/styles/{name}.css")))?;
        let rules: String =
            source.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest)).collect();
        sheet.extend(
            rules.split_whitespace().flat_map(|word| [word, if word.ends_with(['{', '}', ';']) { "" } else { " " }]),
        );
    }
    Ok(sheet)
}

pub fn settings(site: &Path) -> Result<Map<String, Value>> {
    let file = fs::read(site.join("site.json"));
    let file = file.with_context(|| format!("{} holds no site; make one with `cargo xtask dist`", site.display()))?;
    serde_json::from_slice(&file).context("site.json must hold a JSON object")
}

/// Copies them in, and lists them in `site.json`.
pub fn add_models(site: &Path, models: &[String], mirror: &Mirror) -> Result<()> {
    let mut settings = settings(site)?;
    for model in models.iter().filter(|model| *model != "builtin") {
        let revision = mirror.pack(model, site).with_context(|| format!("cannot add the model {model}"))?;
        let listed = settings
            .entry("models")
            .or_insert(json!({}))
            .as_object_mut()
            .context("site.json's models must be an object")?;
        listed.insert(model.split('@').next().unwrap_or(model).to_owned(), revision.into());
        fs::write(site.join("site.json"), serde_json::to_string_pretty(&settings)?)?;
    }
    Ok(())
}

/// Each language's Markdown becomes JSON, and its Fluent files become one.
fn compile_locales(site: &Path) -> Result<()> {
    for folder in fs::read_dir(site.join("locales"))? {
        let folder = folder?.path();
        let glossary = fs::read_to_string(folder.join("glossary.md"))?;
        let mut strings = String::new();
        for entry in WalkDir::new(&folder).sort_by_file_name() {
            let path = entry?.into_path();
            match path.extension().and_then(|extension| extension.to_str()) {
                Some("ftl") => strings += &fs::read_to_string(&path)?,
                Some("md") => {
                    let compiled = prose::compile(&fs::read_to_string(&path)?, &glossary);
                    fs::write(
                        path.with_extension("json"),
                        compiled.with_context(|| path.display().to_string())?.to_string(),
                    )?;
                }
                _ => continue,
            }
            fs::remove_file(path)?;
        }
        // English is built into the modules.
        if !folder.ends_with("en") {
            fs::write(folder.join("strings.ftl"), strings)?;
        }
    }
    Ok(())
}

/// The folder of the modules and their JavaScript, which `tsc` also reads.
pub fn bindings(quick: bool) -> Result<PathBuf> {
    setup::wasm_target()?;
    let folder = root().join("target/wasm");
    let keeps_names = quick || std::env::var_os("ATLAS_KEEP_NAMES").is_some();
    for (module, side) in [("viewer", "page"), ("page", "page"), ("worker", "worker")] {
        let profile = if quick { "quick" } else { side };
        let build = format!(
            "build --locked --target {WASM_TARGET} --profile {profile} --no-default-features --features {side} --bin {module}"
        );
        command("cargo", &build).arg("--target-dir").arg(root().join("target")).run()?;

        let wasm = root().join(format!("target/{WASM_TARGET}/{profile}/{module}.wasm"));
        let stamp = folder.join(format!(".{module}"));
        let built = format!("{profile} {keeps_names} {:?}", fs::metadata(&wasm)?.modified()?);
        if !fs::read_to_string(&stamp).is_ok_and(|bound| bound == built) {
            let mut bindgen = Bindgen::new();
            bindgen.input_path(&wasm).web(true)?.typescript(true).omit_default_module_path(true);
            bindgen.remove_name_section(!keeps_names).remove_producers_section(true).generate(&folder)?;
            if !keeps_names {
                let [binary, script] = ["_bg.wasm", ".js"].map(|ending| folder.join(format!("{module}{ending}")));
                let (wasm, glue) = rename::renamed(&fs::read(&binary)?, fs::read_to_string(&script)?)?;
                fs::write(binary, reorder::reordered(&wasm)?)?;
                fs::write(script, glue)?;
            }
            fs::write(stamp, built)?;
        }
    }
    Ok(folder)
}

pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let is_visible = |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
    for entry in WalkDir::new(from).into_iter().filter_entry(is_visible) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
