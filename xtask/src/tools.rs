//! Installs what a build needs beyond rustup and Node.js.
//!
//! Programs are kept in a per-user cache, by version, so a fresh clone does not compile them again.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use xshell::{Shell, cmd};

use crate::config::Config;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Installs what it takes to show the page.
pub fn install_for_page(sh: &Shell) -> Result<()> {
    npm_packages(sh)?;
    let libraries = cmd!(sh, "rustc --print target-libdir --target {WASM_TARGET}").read()?;
    if !sh.path_exists(libraries) {
        cmd!(sh, "rustup target add {WASM_TARGET}").run()?;
    }
    Ok(())
}

/// Installs whatever is missing for a release, and puts it all on the PATH of `sh`.
pub fn install(sh: &Shell, config: &Config) -> Result<()> {
    install_for_page(sh)?;
    let ours = [
        cargo_install(sh, "wasm-pack", &config.version)?,
        cargo_install(sh, "wasm-bindgen-cli", &locked_version(sh, "wasm-bindgen")?)?,
        // For wasm-opt, from the binaryen package.
        sh.current_dir().join("www/node_modules/.bin"),
    ];
    let path = sh.var_os("PATH").unwrap_or_default();
    sh.set_var("PATH", env::join_paths(ours.into_iter().chain(env::split_paths(&path)))?);
    Ok(())
}

/// The programs that tests check our work against: Graphviz, GCC, and Python with its library.
pub fn references(sh: &Shell) -> Result<()> {
    for (program, package) in
        [("dot", "graphviz"), ("gcc", "build-essential"), ("python3", "python3")]
    {
        if which::which(program).is_err() {
            system_packages(sh, program, &[package])?;
        }
    }
    Ok(())
}

/// Installs Debian packages as root. Anyone else is told what to install.
pub fn system_packages(sh: &Shell, needed: &str, packages: &[&str]) -> Result<()> {
    let is_root = cmd!(sh, "id -u").read().is_ok_and(|user| user == "0");
    if !is_root || which::which("apt-get").is_err() {
        let packages = packages.join(" ");
        bail!(
            "the tests need {needed} on PATH. On Debian, run:\n\n    sudo apt-get install {packages}"
        );
    }
    cmd!(sh, "apt-get update").run()?;
    Ok(cmd!(sh, "apt-get install --yes {packages...}")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()?)
}

pub fn npm() -> Result<PathBuf> {
    which::which("npm").context("npm is not on PATH: install Node.js 20.19 or later")
}

/// Installs the page's packages, unless those of this very lock file are there.
fn npm_packages(sh: &Shell) -> Result<()> {
    let lock = sh.read_file("www/package-lock.json")?;
    let receipt = "www/node_modules/.installed-lock.json";
    if !sh.read_file(receipt).is_ok_and(|installed| installed == lock) {
        let npm = npm()?;
        cmd!(sh, "{npm} --prefix www ci").run()?;
        sh.write_file(receipt, lock)?;
    }
    Ok(())
}

/// Returns the folder that holds the package's programs.
fn cargo_install(sh: &Shell, package: &str, version: &str) -> Result<PathBuf> {
    let cache = dirs::cache_dir().context("this user has no cache folder")?;
    let root = cache.join("tacflow").join(format!("{package}-{version}"));
    // Cargo writes the list last, so it names the package only after a complete install.
    if !sh.read_file(root.join(".crates.toml")).is_ok_and(|list| list.contains(package)) {
        eprintln!("Compiling {package} {version}. This takes a few minutes, once.");
        cmd!(sh, "cargo install --locked --root {root} {package} --version {version}").run()?;
    }
    Ok(root.join("bin"))
}

fn locked_version(sh: &Shell, name: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Lock {
        package: Vec<Package>,
    }
    #[derive(Deserialize)]
    struct Package {
        name: String,
        version: String,
    }
    let lock: Lock = toml::from_str(&sh.read_file("Cargo.lock")?)?;
    let package = lock.package.into_iter().find(|package| package.name == name);
    Ok(package.with_context(|| format!("{name} is not in Cargo.lock"))?.version)
}
