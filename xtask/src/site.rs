//! Builds the static site: the WebAssembly modules, their bindings, and the files in `www`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};
use walkdir::WalkDir;

use crate::mirror::Mirror;
use crate::shell::root;
use crate::{course, minify, release, styles, wasm};

/// Writes the site to `folder`, which is relative to the project's root, and returns its full path.
pub fn build(folder: &str, quick: bool) -> Result<PathBuf> {
    let modules = wasm::build(quick)?;
    let root = root();
    let site = root.join(folder);
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    copy(&root.join("www"), &site)?;
    copy(&modules, &site.join("wasm"))?;
    for file in ["index.html", "LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root.join(file), site.join(file)).with_context(|| format!("copying {file}"))?;
    }
    let page = fs::read_to_string(site.join("index.html"))?;
    fs::write(site.join("embed.html"), page.replacen("<body ", "<body data-framed ", 1))?;
    styles::write_stylesheets(&site)?;
    fs::remove_dir_all(site.join("styles"))?;
    compile_locales(&site)?;
    inline_imports(&site)?;
    minify_scripts(&site)?;
    release::stamp(&site)?;
    Ok(site)
}

/// A classic script and an exported page cannot import modules, so each module's text replaces its import.
fn inline_imports(site: &Path) -> Result<()> {
    for (name, imported, module) in [
        ("js/site-check.js", "moduleOf", "./routes.js"),
        ("js/site-check.js", "showInstead, supportProblem", "./support.js"),
        ("js/standalone.js", "showInstead, supportProblem", "./support.js"),
        ("js/worker.js", "engineFile", "./engine.js"),
        ("service-worker.js", "engineFile", "./js/engine.js"),
    ] {
        let import = format!("import {{ {imported} }} from \"{module}\";");
        let path = site.join(name);
        let text = fs::read_to_string(path.with_file_name(module))?.replace("export function", "function");
        let script = fs::read_to_string(&path)?;
        ensure!(script.contains(&import), "www/{name} must have the line `{import}`");
        fs::write(path, script.replacen(&import, &text, 1))?;
    }
    Ok(())
}

fn minify_scripts(site: &Path) -> Result<()> {
    for entry in WalkDir::new(site) {
        let path = entry?.into_path();
        // The service worker stays as it is written, since `release::stamp` fills in its constants by their text.
        if path.extension().is_none_or(|extension| extension != "js") || path.ends_with("service-worker.js") {
            continue;
        }
        let source = fs::read_to_string(&path)?;
        let minified = if path.ends_with("site-check.js") {
            minify::script_for_old_browsers(&source)
        } else {
            minify::script(&source)
        };
        fs::write(&path, minified.with_context(|| format!("cannot parse {}", path.display()))?)?;
    }
    Ok(())
}

/// Reads a built site's `site.json`.
pub fn settings(site: &Path) -> Result<Map<String, Value>> {
    let file = fs::read(site.join("site.json"));
    let file = file.with_context(|| format!("{} holds no site; make one with `cargo xtask dist`", site.display()))?;
    serde_json::from_slice(&file).context("site.json must hold a JSON object")
}

/// Copies models from the hub into a built site, and lists them in its `site.json`.
pub fn add_models(site: &Path, models: &[String], mirror: &Mirror) -> Result<()> {
    let mut settings = settings(site)?;
    for model in models.iter().filter(|model| *model != "builtin") {
        let revision = mirror.pack(model, site).with_context(|| format!("cannot add the model {model}"))?;
        let id = model.split('@').next().unwrap_or(model);
        let listed = settings.entry("models").or_insert(json!({}));
        let listed = listed.as_object_mut().context("site.json's models must be an object")?;
        listed.insert(id.to_owned(), revision.into());
        fs::write(site.join("site.json"), serde_json::to_string_pretty(&settings)?)?;
    }
    Ok(())
}

/// Compiles each language's Markdown to JSON, and joins its Fluent files into one.
fn compile_locales(site: &Path) -> Result<()> {
    for folder in fs::read_dir(site.join("locales"))? {
        let folder = folder?.path();
        course::compile(&folder, &site.join("code"))?;
        let mut strings = String::new();
        for entry in WalkDir::new(&folder).sort_by_file_name() {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "ftl") {
                strings += &fs::read_to_string(&path)?;
                fs::remove_file(path)?;
            }
        }
        fs::remove_dir(folder.join("labels"))?;
        // English is built into the modules.
        if !folder.ends_with("en") {
            fs::write(folder.join("strings.ftl"), strings)?;
        }
    }
    Ok(fs::remove_dir_all(site.join("code"))?)
}

/// Copies a folder and all that it holds, except for hidden files.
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
