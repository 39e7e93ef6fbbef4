//! Finds the browser that the tests run in. They are never skipped for want of one.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::Shell;

use crate::tools;

/// The shell comes first, since it opens a page without the cost of a window.
const NAMES: [&str; 6] = [
    "chromium-headless-shell",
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
        tools::system_packages(
            sh,
            "Chrome or Chromium, and chromedriver,",
            &["chromium", "chromium-driver", "chromium-headless-shell"],
        )?;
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
