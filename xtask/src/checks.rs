//! `cargo xtask test` and `cargo xtask lint`.

use anyhow::Result;

use crate::setup::{self, WASM_TARGET};
use crate::shell::{Run, command, root};
use crate::{line_length, site, wasm};

pub fn test(full: bool, quick: bool) -> Result<()> {
    setup::vulkan_adapter()?;
    setup::node_packages()?;
    let chromium = setup::chromium_for_tests()?;
    let firefox = setup::firefox()?;
    setup::pdf_tools()?;
    let full_setting = full.then_some(("ATLAS_FULL", "1"));
    command("cargo", "test --locked --workspace").envs(full_setting).run()?;
    // The page's unit tests do little arithmetic, so they are left unoptimised, which builds faster.
    command("cargo", "test --locked --lib --no-default-features --features page")
        .args(["--config", "profile.dev.package.attention-atlas.opt-level=0"])
        .run()?;

    let site = site::build("dist", quick)?;
    let python = setup::python(if full { "python/requirements-full.txt" } else { "python/requirements-test.txt" })?;
    command(&python, "-m pip install --quiet --force-reinstall --no-deps ./python").env("ATLAS_SITE", &site).run()?;
    command(&python, "-m pytest --quiet python/tests").run()?;

    let pytorch = setup::python("tests/course/requirements-course.txt")?;
    command(&pytorch, "-m pytest --quiet tests/course").env("ATLAS_SITE", &site).run()?;

    let mut playwright = command("npx", "playwright test");
    playwright.env("ATLAS_PYTHON", python).env("FIREFOX", firefox).env("ATLAS_XTASK", std::env::current_exe()?);
    if let Some(chromium) = chromium {
        playwright.env("CHROMIUM", chromium);
    }
    if quick {
        playwright.env("ATLAS_QUICK", "1");
    }
    playwright.envs(full_setting).run()
}

pub fn lint() -> Result<()> {
    line_length::check(&root())?;
    lint_rust()?;
    lint_javascript()?;
    lint_python()
}

fn lint_rust() -> Result<()> {
    setup::rust_linters()?;
    setup::wasm_target()?;
    command("cargo", "fmt --all --check").run()?;
    // The native run has every feature, so that it sees the unit tests of the page and of the worker.
    command(
        "cargo",
        "clippy --locked --workspace --all-targets --features page,worker,jinja/browser -- --deny warnings",
    )
    .run()?;
    for feature in ["page", "worker"] {
        let build = format!("--target {WASM_TARGET} --no-default-features --features {feature} --lib --bins");
        command("cargo", &format!("clippy --locked {build} -- --deny warnings")).run()?;
    }
    Ok(())
}

fn lint_javascript() -> Result<()> {
    setup::node_packages()?;
    // `tsc` checks the scripts against the modules' generated types.
    wasm::build(false)?;
    command("npx", "prettier --check --log-level warn **/*.{js,css}").run()?;
    command("npx", "eslint --max-warnings 0 .").run()?;
    for project in ["tsconfig.json", "tsconfig.service-worker.json"] {
        command("npx", "tsc --project").arg(project).run()?;
    }
    Ok(())
}

fn lint_python() -> Result<()> {
    let python = setup::python("tools/requirements-lint.txt")?;
    for check in ["-m ruff check", "-m ruff format --check", "-m mypy"] {
        command(&python, check).run()?;
    }
    Ok(())
}
