//! Finds the browser that the tests run in. They are never skipped for want of one.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

const NAMES: [&str; 5] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

pub struct Browser {
    program: PathBuf,
    pub driver: PathBuf,
}

impl Browser {
    /// The Chrome or Chromium and driver on PATH. As root, Debian's are installed if need be.
    pub fn find_or_install(sh: &Shell) -> Result<Self> {
        if let Some(browser) = Self::find() {
            return Ok(browser);
        }
        let is_root = cmd!(sh, "id -u").read().is_ok_and(|user| user == "0");
        if !is_root || which::which("apt-get").is_err() {
            bail!(
                "the tests need Chrome or Chromium, and chromedriver, on PATH. On Debian, run:\n\n    \
                 sudo apt-get install chromium chromium-driver"
            );
        }
        cmd!(sh, "apt-get update").run()?;
        cmd!(sh, "apt-get install --yes chromium chromium-driver")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()?;
        Self::find().context("Chromium was installed, but is not on PATH")
    }

    /// Tells the page's tests and benchmarks where the browser is.
    pub fn offer_to(&self, sh: &Shell) {
        sh.set_var("TACFLOW_CHROMIUM", &self.program);
    }

    fn find() -> Option<Self> {
        let program = NAMES.iter().find_map(|name| which::which(name).ok())?;
        Some(Self { program, driver: which::which("chromedriver").ok()? })
    }
}
