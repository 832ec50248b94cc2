//! `cargo xtask`: the project's commands. Each installs whatever it needs and the machine lacks.

mod bench;
mod checks;
mod course;
mod gpu_check;
mod line_length;
mod locations;
mod minify;
mod mirror;
mod package;
mod record;
mod relaxed_simd;
mod release;
mod rename;
mod reorder;
mod screenshot;
mod serve;
mod setup;
mod shell;
mod site;
mod styles;
mod wasm;

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, Parser};

use crate::mirror::{HubOptions, Mirror};

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Builds, serves and tests Attention Atlas")]
enum Task {
    /// Build the site and serve it, with a mirror that keeps models on disk
    Serve {
        /// 0 takes any free port
        #[arg(long, default_value_t = 8080)]
        port: u16,
        /// 0.0.0.0 opens the site to the local network
        #[arg(long, default_value = "127.0.0.1", value_parser = serve::parse_host)]
        host: IpAddr,
        #[command(flatten)]
        hub: HubOptions,
        /// Serve this folder, made by `dist`, and build nothing
        #[arg(long)]
        site: Option<PathBuf>,
        #[command(flatten)]
        build: BuildOptions,
    },
    /// Write the static site to dist/
    Dist {
        /// Also put this model in the site, so that it needs no hub: owner/name or owner/name@revision. Can be repeated
        #[arg(long, value_name = "ID")]
        with_model: Vec<String>,
        /// Add the models to this site, made by `dist`, and build nothing
        #[arg(long)]
        site: Option<PathBuf>,
        #[command(flatten)]
        hub: HubOptions,
        #[command(flatten)]
        build: BuildOptions,
    },
    /// Write the built part of the npm package to package/. npm runs this itself
    Package {
        /// Take this site, made by `dist`, and build nothing
        #[arg(long, env = "ATLAS_SITE")]
        site: Option<PathBuf>,
    },
    /// Make the recordings in www/recordings again (downloads about 5 GB)
    Record {
        #[command(flatten)]
        hub: HubOptions,
    },
    /// Run the Rust tests and the browser tests
    Test {
        /// Also check every large checkpoint (downloads about 5 GB)
        #[arg(long)]
        full: bool,
        #[command(flatten)]
        build: BuildOptions,
    },
    /// Measure speed, downloads and memory in Chromium, beside onnxruntime-web (downloads about 4 GB)
    Bench {
        /// Such as cpu, generation or bytes. docs/performance.md lists them [default: all]
        measures: Vec<String>,
        /// Measure this site, made by `dist`, and build nothing
        #[arg(long)]
        site: Option<PathBuf>,
        #[command(flatten)]
        hub: HubOptions,
    },
    /// Build one program that checks and times a GPU, and can be copied to any machine of the same kind
    GpuCheck,
    /// Take the README's screenshot again, in Chromium
    Screenshot {
        /// Show this site, made by `dist`, and build nothing
        #[arg(long)]
        site: Option<PathBuf>,
        #[command(flatten)]
        hub: HubOptions,
    },
    /// Run the formatters, linters and type checkers
    Lint,
}

#[derive(Args)]
struct BuildOptions {
    /// Skip link-time optimisation: rebuilds take seconds, and the files are larger
    #[arg(long)]
    quick: bool,
}

/// The site that `--site` names, or else one that is built now in `folder`.
fn given_or_built(given: Option<PathBuf>, folder: &str, quick: bool) -> Result<PathBuf> {
    match given {
        Some(site) => Ok(site),
        None => site::build(folder, quick),
    }
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Serve { port, host, hub, site, build } => {
            let mirror = Mirror::new(&hub)?;
            let site = given_or_built(site, "target/site", build.quick)?;
            serve::serve((host, port).into(), &site, mirror)
        }
        Task::Dist { with_model, site, hub, build } => {
            let mirror = Mirror::new(&hub)?;
            let site = given_or_built(site, "dist", build.quick)?;
            site::add_models(&site, &with_model, &mirror)?;
            println!("The site is in {}", site.display());
            Ok(())
        }
        Task::Package { site } => package::build(&given_or_built(site, "target/package-site", false)?),
        Task::Test { full, build } => checks::test(full, build.quick),
        Task::Record { hub } => record::record(&Mirror::new(&hub)?),
        Task::Bench { measures, site, hub } => bench::bench(site, &measures, hub),
        Task::Screenshot { site, hub } => screenshot::screenshot(&given_or_built(site, "target/site", false)?, hub),
        Task::GpuCheck => gpu_check::build(),
        Task::Lint => checks::lint(),
    }
}
