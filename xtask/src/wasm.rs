//! Builds the WebAssembly modules, and the JavaScript that binds them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::locations::Locations;
use crate::setup::{self, WASM_TARGET};
use crate::shell::{Run, command, root};
use crate::{locations, relaxed_simd, rename, reorder};

struct Module {
    name: &'static str,
    package: &'static str,
    feature: &'static str,
    profile: &'static str,
    stack_bytes: usize,
}

const PAGE: Module =
    Module { name: "page", package: "attention-atlas", feature: "page", profile: "page", stack_bytes: 1 << 20 };
const MODULES: [Module; 6] = [
    // Static data follows the stack. Below 1 MiB, each of its addresses is a byte shorter in the code.
    Module { name: "heatmap", stack_bytes: 832 << 10, ..PAGE },
    Module { name: "viewer", ..PAGE },
    PAGE,
    Module { name: "full", ..PAGE },
    Module { name: "worker", feature: "worker", profile: "worker", ..PAGE },
    Module { name: "chat_template", package: "jinja", feature: "browser", ..PAGE },
];

/// Returns the folder of the modules and their bindings, which `tsc` also reads.
pub fn build(quick: bool) -> Result<PathBuf> {
    setup::wasm_target()?;
    let folder = root().join("target/wasm");
    let keeps_names = quick || std::env::var_os("ATLAS_KEEP_NAMES").is_some();
    for Module { name: module, package, feature, profile, stack_bytes } in MODULES {
        let profile = if quick { "quick" } else { profile };
        command("cargo", "rustc --locked --no-default-features")
            .args(["--target", WASM_TARGET, "--profile", profile])
            .args(["--package", package, "--features", feature, "--bin", module])
            .arg("--target-dir")
            .arg(root().join("target"))
            .args(["--", "-C", &format!("link-arg=-zstack-size={stack_bytes}")])
            .run()?;

        // The stamp file says which build the bindings were made from, so that they are not made again for nothing.
        let compiled = root().join(format!("target/{WASM_TARGET}/{profile}/{module}.wasm"));
        let stamp_file = folder.join(format!(".{module}"));
        let stamp = format!("{profile} {keeps_names} {:?}", fs::metadata(&compiled)?.modified()?);
        if fs::read_to_string(&stamp_file).is_ok_and(|previous| previous == stamp) {
            continue;
        }
        let mut bindgen = Bindgen::new();
        bindgen.input_path(&compiled).web(true)?.typescript(true).omit_default_module_path(true);
        bindgen.remove_name_section(!keeps_names).remove_producers_section(true).generate(&folder)?;
        if !keeps_names {
            make_compressible(&folder, module)?;
        }
        if module == "worker" {
            let modules = relaxed_simd::worker_modules(&fs::read(folder.join("worker_bg.wasm"))?)?;
            fs::write(folder.join("worker_relaxed_bg.wasm"), modules.relaxed)?;
            fs::write(folder.join("worker_bg.wasm"), modules.fallback)?;
        }
        fs::write(stamp_file, stamp)?;
    }
    Ok(folder)
}

/// Rewrites a module and its bindings in place, so that gzip makes them smaller. No instruction changes but for the
/// indices of functions.
fn make_compressible(folder: &Path, module: &str) -> Result<()> {
    let wasm_file = folder.join(format!("{module}_bg.wasm"));
    let bindings_file = folder.join(format!("{module}.js"));
    let (wasm, bindings) = rename::shorten_imports(&fs::read(&wasm_file)?, fs::read_to_string(&bindings_file)?)?;
    // Only the worker has a panic hook.
    let wasm = locations::blank(&wasm, if module == "worker" { Locations::InDependencies } else { Locations::All })?;
    fs::write(wasm_file, reorder::group_similar_functions(&wasm)?)?;
    fs::write(bindings_file, bindings)?;
    Ok(())
}
