//! `cargo xtask test` and `cargo xtask lint`.

use anyhow::Result;

use crate::setup::{self, WASM_TARGET};
use crate::shell::{Run, command};
use crate::site;

pub fn test(full: bool, quick: bool) -> Result<()> {
    setup::vulkan_adapter()?;
    setup::node_packages()?;
    let chromium = setup::chromium()?;
    let firefox = setup::firefox()?;
    command("cargo", "test --locked --workspace").run()?;

    let site = site::build("dist", quick)?;
    let python = setup::python(if full { "python/requirements-full.txt" } else { "python/requirements-test.txt" })?;
    command(&python, "-m pip install --quiet --force-reinstall --no-deps ./python").env("ATLAS_SITE", site).run()?;
    command(&python, "-m pytest --quiet python/tests").run()?;

    let mut playwright = command("npx", "playwright test");
    playwright.env("ATLAS_PYTHON", python).env("FIREFOX", firefox);
    playwright.env("ATLAS_XTASK", std::env::current_exe()?).envs(chromium.map(|path| ("CHROMIUM", path)));
    playwright.envs(quick.then_some(("ATLAS_QUICK", "1")));
    playwright.envs(full.then_some(("ATLAS_FULL", "1"))).run()
}

pub fn lint() -> Result<()> {
    setup::rust_linters()?;
    setup::wasm_target()?;
    command("cargo", "fmt --all --check").run()?;
    command("cargo", "clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    for module in ["page", "worker"] {
        let build = format!("--target {WASM_TARGET} --no-default-features --features {module} --lib --bins");
        command("cargo", &format!("clippy --locked {build} -- --deny warnings")).run()?;
    }

    setup::node_packages()?;
    site::bindings(false)?;
    command("npx", "prettier --check --log-level warn **/*.{js,css}").run()?;
    command("npx", "eslint --max-warnings 0 .").run()?;
    for project in ["tsconfig.json", "tsconfig.service-worker.json"] {
        command("npx", "tsc --project").arg(project).run()?;
    }

    let python = setup::python("tools/requirements-lint.txt")?;
    for check in ["-m ruff check", "-m ruff format --check", "-m mypy"] {
        command(&python, check).run()?;
    }
    Ok(())
}
