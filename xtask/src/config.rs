//! `wasm-pack.toml`, the one place that says how wasm-pack is run.

use anyhow::{Context, Result};
use serde::Deserialize;
use xshell::Shell;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// The version of wasm-pack.
    pub version: String,
    pub build: Vec<Build>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Build {
    /// The folder of the crate to build.
    #[serde(rename = "crate")]
    pub folder: String,
    pub target: String,
    /// A cargo profile.
    pub profile: String,
    pub features: Vec<String>,
    pub out_dir: String,
}

impl Config {
    pub fn read(sh: &Shell) -> Result<Self> {
        toml::from_str(&sh.read_file("wasm-pack.toml")?).context("cannot read wasm-pack.toml")
    }
}
