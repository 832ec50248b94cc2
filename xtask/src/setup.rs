//! Finds what the commands need, and installs what is missing.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::shell::{Run, command, root};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

pub fn wasm_target() -> Result<()> {
    let libraries = command("rustc", "--print target-libdir --target").arg(WASM_TARGET).read();
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    let added = command("rustup", "target add").arg(WASM_TARGET).run();
    added.with_context(|| format!("Rust's {WASM_TARGET} target is missing; install it the way you installed Rust"))
}

pub fn rust_linters() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if command("cargo", subcommand).arg("--version").read().is_none() {
            command("rustup", "component add").arg(component).run()?;
        }
    }
    Ok(())
}

pub fn node_packages() -> Result<()> {
    ensure!(which::which("npm").is_ok(), "this needs Node.js 20 or later, from https://nodejs.org");
    install_if_changed(&[root().join("package-lock.json")], "node_modules/.installed", || {
        command("npm", "ci --ignore-scripts --no-audit --no-fund").run()
    })
}

/// The benchmarks compare the site with this library. It is large, so it has a `package.json` of its own.
pub fn onnxruntime_web() -> Result<()> {
    install_if_changed(&[root().join("tools/bench/package-lock.json")], "tools/bench/node_modules/.installed", || {
        command("npm", "ci --ignore-scripts --no-audit --no-fund").current_dir(root().join("tools/bench")).run()
    })
}

/// Makes a virtual environment with the packages in a requirements file, and returns the path of its Python.
pub fn python(requirements: &str) -> Result<PathBuf> {
    let name = Path::new(requirements).file_stem().unwrap_or_default().to_string_lossy();
    let environment = format!(".cache/{}", name.replace("requirements", "python"));
    let python = root().join(&environment).join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    // One requirements file may include another from its folder, so a change to any of them counts.
    let folder = root().join(requirements).with_file_name("");
    let files = fs::read_dir(folder)?.filter_map(|entry| Some(entry.ok()?.path()));
    let mut lists: Vec<_> = files.filter(|path| path.to_string_lossy().ends_with(".txt")).collect();
    lists.sort();
    install_if_changed(&lists, &format!("{environment}/.installed"), || {
        let system_python = if cfg!(windows) { "python" } else { "python3" };
        let create = || command(system_python, "-m venv --clear").arg(&environment).run();
        if create().is_err() {
            debian_packages("python3 python3-venv")?;
            create()?;
        }
        command(&python, "-m pip install --quiet -r").arg(requirements).run()
    })?;
    Ok(python)
}

/// Finds or installs Chromium, and returns its path. `None` stands for Playwright's own download.
pub fn chromium() -> Result<Option<PathBuf>> {
    let places = [
        "chromium",
        "google-chrome",
        "chromium-browser",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ];
    let find = || places.iter().find_map(|place| which::which(place).ok());
    if let Some(found) = std::env::var_os("CHROMIUM").map(PathBuf::from).or_else(find) {
        return Ok(Some(found));
    }
    if debian_packages("chromium").is_ok() && find().is_some() {
        return Ok(find());
    }
    let installed = command("npx", "playwright install chromium --no-shell").run();
    installed.context("found no Chromium; install it, or set CHROMIUM to its path").map(|()| None)
}

/// `chromium`, for the tests. They prefer its headless shell, which opens a page in under half the time, since it draws
/// no browser window around it.
pub fn chromium_for_tests() -> Result<Option<PathBuf>> {
    const SHELL: &str = "chromium-headless-shell";
    if std::env::var_os("CHROMIUM").is_none()
        && (which::which(SHELL).is_ok() || debian_packages(SHELL).is_ok())
        && let Ok(shell) = which::which(SHELL)
    {
        return Ok(Some(shell));
    }
    chromium()
}

/// Finds or installs Firefox, and returns its path.
pub fn firefox() -> Result<PathBuf> {
    let places = [
        "firefox-esr",
        "firefox",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ];
    let find = || {
        std::env::var_os("FIREFOX")
            .map(PathBuf::from)
            .or_else(|| places.iter().find_map(|place| which::which(place).ok()))
    };
    if let Some(found) = find() {
        return Ok(found);
    }
    let installed = debian_packages("firefox-esr").ok().and_then(|()| find());
    installed.context("found no Firefox; install it, or set FIREFOX to its path")
}

/// The tests of exported figures convert them to PDF with librsvg, and read that with Poppler.
pub fn pdf_tools() -> Result<()> {
    if ["rsvg-convert", "pdfinfo", "pdftotext", "pdftohtml"].iter().all(|tool| which::which(tool).is_ok()) {
        return Ok(());
    }
    debian_packages("librsvg2-bin poppler-utils fonts-liberation")
        .context("the tests of exported figures need librsvg's rsvg-convert, and Poppler's tools")
}

/// The native GPU tests need an adapter. macOS and Windows always have one; on Linux, Mesa has one in software.
pub fn vulkan_adapter() -> Result<()> {
    let has_drivers = |folder: &str| fs::read_dir(folder).is_ok_and(|mut drivers| drivers.next().is_some());
    if !cfg!(target_os = "linux") || ["/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d"].into_iter().any(has_drivers) {
        return Ok(());
    }
    debian_packages("libvulkan1 mesa-vulkan-drivers")
        .context("the GPU tests need a Vulkan driver, such as Mesa's lavapipe")
}

fn debian_packages(packages: &str) -> Result<()> {
    if which::which("apt-get").is_err() {
        bail!("install {packages} with your system's package manager");
    }
    let is_root = command("id", "-u").read().as_deref() == Some("0");
    let apt = |arguments| {
        if is_root { command("apt-get", arguments) } else { command("sudo", &format!("apt-get {arguments}")) }
    };
    apt("update -qq").run()?;
    apt("install -qq -y --no-install-recommends")
        .args(packages.split(' '))
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()
}

/// Runs `install`, unless the lists of what to install are the same as at its last success. The stamp file holds a
/// copy of them.
fn install_if_changed(lists: &[PathBuf], stamp: &str, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let wanted = lists.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?.concat();
    let stamp = root().join(stamp);
    if fs::read(&stamp).ok().as_ref() != Some(&wanted) {
        install()?;
        fs::write(stamp, wanted)?;
    }
    Ok(())
}
