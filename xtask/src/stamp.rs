//! Skips a step whose inputs are as they were when it last ran.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;
use xshell::Shell;

/// What a wasm build is made from.
pub const CRATE: &[&str] = &["src", "editions", "Cargo.toml", "Cargo.lock"];

/// What the page is made from, besides the wasm.
pub const PAGE: &[&str] = &[
    "www/src",
    "www/catalogue.js",
    "www/examples",
    "www/index.html",
    "www/manual.js",
    "www/offline.js",
    "www/single.js",
    "docs",
    "README.md",
    "www/package-lock.json",
    "www/package.json",
    "www/subset-fonts.js",
    "www/tsconfig.json",
    "www/vite.config.js",
];

/// A hash of the names and contents of the files at or under `paths`.
pub fn fingerprint(sh: &Shell, paths: &[&str]) -> u64 {
    let (root, mut hasher) = (sh.current_dir(), DefaultHasher::new());
    let walk = |path: &&str| WalkDir::new(root.join(path)).sort_by_file_name();
    for entry in paths.iter().flat_map(walk).flatten().filter(|entry| entry.file_type().is_file()) {
        (entry.path(), std::fs::read(entry.path()).ok()).hash(&mut hasher);
    }
    hasher.finish()
}

/// Runs `step`, unless its `inputs` hash as they did last time and its `outputs` are untouched.
pub fn unless_fresh(
    sh: &Shell,
    inputs: impl Hash,
    outputs: &[&str],
    step: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let file = Path::new("target/stamps").join(outputs[0].replace('/', "-"));
    let stamp = || {
        let mut hasher = DefaultHasher::new();
        (&inputs, fingerprint(sh, outputs)).hash(&mut hasher);
        hasher.finish().to_string()
    };
    if !sh.read_file(&file).is_ok_and(|last| last == stamp()) {
        step()?;
        sh.write_file(&file, stamp())?;
    }
    Ok(())
}
