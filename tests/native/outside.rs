//! Checks against other people's material, which is not part of this repository. They run with
//! `--ignored`, when `TACFLOW_OUTSIDE` names the folder that holds it.

use std::path::PathBuf;

use serde_json::json;

use crate::support::*;

fn outside(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TACFLOW_OUTSIDE").expect("TACFLOW_OUTSIDE is not set"))
        .join(path)
}

#[test]
#[ignore = "needs outside material"]
fn lecture_listings_give_their_sets() {
    crate::cases::check_core(&outside("cases/core"));
}

#[test]
#[ignore = "needs outside material"]
fn bril_benchmarks_have_the_live_sets_that_bril_gives() {
    let published = read_json(&outside("bril/live.json"));
    for (file, functions) in published.as_object().unwrap() {
        let text = read(&outside("bril").join(file));
        for (name, sets) in functions.as_object().unwrap() {
            let found = report_with(&text, &json!({ "function": name }));
            let last = found["liveness"]["passes"].as_array().unwrap().last().unwrap();
            let found = json!({ "in": last["in"], "out": last["out"] });
            assert_eq!(sort_names(found), sort_names(sets.clone()), "{file} @{name}");
        }
    }
}
