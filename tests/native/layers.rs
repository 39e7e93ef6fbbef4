//! No import points upward.

use std::path::{Path, PathBuf};

use crate::support::*;

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// Checks that no file of a layer in `folder` names a later layer after any of `prefixes`.
fn assert_in_order(folder: &str, prefixes: &[&str], layers: &[&str]) {
    for (at, layer) in layers.iter().enumerate() {
        let path = root().join(folder).join(layer);
        for file in sources(&if path.exists() { path } else { path.with_extension("rs") }) {
            let text = read(&file);
            let code: String =
                text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            for rest in prefixes.iter().flat_map(|prefix| code.split(prefix).skip(1)) {
                let is_list = rest.starts_with('{');
                let named = rest
                    .split(|c: char| if is_list { c == ';' } else { !c.is_alphanumeric() })
                    .next()
                    .unwrap();
                let mut words = named.split(|c: char| !c.is_alphanumeric() && c != '_');
                assert_eq!(words.find(|word| layers[at + 1..].contains(word)), None, "{file:?}");
            }
        }
    }
}

#[test]
fn each_module_imports_only_those_above_it_in_the_crates_own_list() {
    let text = read(&root().join("src/lib.rs"));
    let listed = text.lines().filter_map(|line| line.strip_prefix("//! | [`")?.split('`').next());
    let layers: Vec<_> = listed.chain(["wasm", "cli"]).collect();
    assert_eq!(
        layers.len() + 1,
        root().join("src").read_dir().unwrap().count(),
        "a module is not listed"
    );
    assert_in_order("src", &["crate::"], &layers);
}

#[test]
fn each_stage_of_reading_a_listing_imports_only_earlier_ones() {
    let stages = [
        "tokens",
        "shapes",
        "expressions",
        "statements",
        "lines",
        "functions",
        "listing",
        "writer",
    ];
    assert_in_order("src/syntax/tac", &["tac::", "super::"], &stages);
    let stages = ["tokens", "tree", "parser", "translate"];
    assert_in_order("src/syntax/structured", &["structured::", "super::"], &stages);
    assert_in_order("src/lesson", &["lesson::", "super::"], &["engine", "topics", "registry"]);
}
