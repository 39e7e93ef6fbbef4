//! `cargo xtask`: builds, serves, tests and measures tacflow, and sets up what that takes.

mod browser;
mod config;
mod serve;
mod stamp;
mod tools;

use std::path::Path;

use anyhow::{Context, Result};
use clap::Parser;
use xshell::{Shell, cmd};

use self::browser::Browser;
use self::config::Config;

#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Serve the page on this computer only, and reload it when the source changes
    Serve {
        /// The port to try first
        #[arg(long, default_value_t = 8080)]
        port: u16,
    },
    /// Run every check and every test
    Test,
    /// Run the wasm tests and a smoke test of the page in Firefox
    Firefox,
    /// Run that smoke test in the engine of Safari
    Webkit,
    /// Write the site, the same page as one file, and the wasm package to dist/
    Dist,
    /// Measure speed and size
    Bench,
}

fn main() -> Result<()> {
    let task = Task::parse();
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let config = Config::read(&sh)?;
    match task {
        Task::Serve { port } => serve::serve(&sh, port),
        Task::Test => test(&sh, &config),
        Task::Firefox => firefox(&sh, &config),
        Task::Webkit => webkit(&sh, &config),
        Task::Dist => dist(&sh, &config),
        Task::Bench => bench(&sh, &config),
    }
}

fn dist(sh: &Shell, config: &Config) -> Result<()> {
    tools::install(sh, config)?;
    let compiler = cmd!(sh, "rustc --version").read()?;
    let source = stamp::fingerprint(sh, &[stamp::CRATE, &["wasm-pack.toml"]].concat());
    for build in &config.build {
        let (target, out_dir, features) = (&build.target, &build.out_dir, build.features.join(","));
        let profile = match build.profile.as_str() {
            "release" => vec!["--release"],
            custom => vec!["--profile", custom],
        };
        let (folder, destination) = (&build.folder, sh.current_dir().join(out_dir));
        let command = cmd!(
            sh,
            "wasm-pack build {folder} {profile...} --mode no-install --target {target}
                --out-dir {destination} --out-name tacflow
                -- --locked --no-default-features --features={features}"
        );
        // The copy of the README in a package is no reason to optimise its wasm again.
        let [wasm, glue] = ["_bg.wasm", ".js"].map(|ending| format!("{out_dir}/tacflow{ending}"));
        stamp::unless_fresh(sh, (&compiler, source), &[&wasm, &glue], || Ok(command.run()?))?;
        sh.copy_file("README.md", out_dir)?;
    }
    let page = stamp::fingerprint(sh, stamp::PAGE);
    stamp::unless_fresh(sh, (&compiler, source, page), &["dist/site", "dist/tacflow.html"], || {
        npm(sh, &["build"])?;
        Ok(sh.copy_file("target/single/index.html", "dist/tacflow.html")?)
    })
}

fn test(sh: &Shell, config: &Config) -> Result<()> {
    // First, so that a missing browser is reported before the long steps and not after them.
    let browser = Browser::find_or_install(sh)?;
    browser.offer_to(sh);
    tools::references(sh)?;
    dist(sh, config)?;

    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    let wasm = tools::WASM_TARGET;
    cmd!(
        sh,
        "cargo clippy --locked --target {wasm} --no-default-features --features package
            --lib --test wasm -- -D warnings"
    )
    .run()?;
    npm(sh, &["check"])?;

    cmd!(sh, "cargo test --locked --workspace").run()?;
    wasm_tests(sh, ["--chrome", "--chromedriver"], &browser.driver)?;
    npm(sh, &["test"])
}

fn firefox(sh: &Shell, config: &Config) -> Result<()> {
    which::which("firefox").context("Firefox is not on PATH")?;
    let driver = which::which("geckodriver")
        .context("geckodriver is not on PATH: cargo install geckodriver")?;

    dist(sh, config)?;
    wasm_tests(sh, ["--firefox", "--geckodriver"], &driver)?;
    npm(sh, &["smoke", "firefox", &driver.to_string_lossy()])
}

fn webkit(sh: &Shell, config: &Config) -> Result<()> {
    let driver = "WebKitWebDriver";
    if which::which(driver).is_err() || which::which("xvfb-run").is_err() {
        tools::system_packages(
            sh,
            "WebKitWebDriver and xvfb-run",
            &["webkit2gtk-driver", "xvfb", "xauth"],
        )?;
    }
    dist(sh, config)?;
    // It has no headless mode.
    let (npm, driver) = (tools::npm()?, which::which(driver)?);
    Ok(cmd!(sh, "xvfb-run --auto-servernum {npm} --prefix www run smoke webkit {driver}").run()?)
}

fn wasm_tests(sh: &Shell, browser: [&str; 2], driver: &Path) -> Result<()> {
    Ok(cmd!(
        sh,
        "wasm-pack test --headless {browser...} {driver} --mode no-install
            -- --locked --no-default-features --features package --test wasm"
    )
    .run()?)
}

fn bench(sh: &Shell, config: &Config) -> Result<()> {
    Browser::find_or_install(sh)?.offer_to(sh);
    dist(sh, config)?;
    let wasm = tools::WASM_TARGET;
    cmd!(sh, "cargo build --locked --release --bin tacflow --bench dominators --bench python")
        .run()?;
    cmd!(
        sh,
        "cargo build --locked --release --target {wasm} --no-default-features --example solver"
    )
    .run()?;
    let solver = format!("target/{wasm}/release/examples/solver.wasm");
    cmd!(sh, "wasm-bindgen --target web --out-dir target/bench {solver}").run()?;

    npm(sh, &["bench"])
}

/// Runs one of the page's npm scripts.
fn npm(sh: &Shell, script: &[&str]) -> Result<()> {
    let npm = tools::npm()?;
    Ok(cmd!(sh, "{npm} --prefix www run {script...}").run()?)
}
