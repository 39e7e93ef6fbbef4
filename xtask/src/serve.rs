//! The page with one quick build of the wasm, which is made again whenever the crate changes.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, ensure};
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::stamp::{self, CRATE};
use crate::tools::{self, WASM_TARGET};

/// Where `www/vite.config.js` looks for it. Nothing that `dist` or `test` writes is here.
const OUT_DIR: &str = "target/wasm/quick";
const LOOK_EVERY: Duration = Duration::from_millis(300);

pub fn serve(sh: &Shell, port: u16) -> Result<()> {
    tools::install_for_page(sh)?;
    let mut built = stamp::fingerprint(sh, CRATE);
    build(sh)?;

    let (npm, port) = (tools::npm()?, port.to_string());
    let vite = cmd!(sh, "{npm} --prefix www run serve -- --host 127.0.0.1 --port {port}");
    let mut vite = Command::from(vite).spawn()?;
    loop {
        if let Some(status) = vite.try_wait()? {
            ensure!(status.success(), "the server stopped: {status}");
            return Ok(());
        }
        sleep(LOOK_EVERY);
        let now = stamp::fingerprint(sh, CRATE);
        // Vite reloads the page when the wasm is written. After an error it keeps the last one.
        if std::mem::replace(&mut built, now) != now
            && let Err(error) = build(sh)
        {
            eprintln!("{error}");
        }
    }
}

fn build(sh: &Shell) -> Result<()> {
    cmd!(
        sh,
        "cargo build --locked --lib --profile quick --target {WASM_TARGET}
            --no-default-features --features package"
    )
    .run()?;
    let root = sh.current_dir();
    Bindgen::new()
        .input_path(root.join(format!("target/{WASM_TARGET}/quick/tacflow.wasm")))
        .web(true)?
        .generate(root.join(OUT_DIR))
}
