//! Checks against other people's material, which is not part of this repository. They run with
//! `--ignored`, when `TACFLOW_OUTSIDE` names the folder that holds it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::{Value, json};
use tacflow::cfg::cyclomatic_complexity;
use tacflow::dataflow::Side;
use tacflow::lesson::registry::{self, DEFAULT_PASSES};
use tacflow::output::report::{PathsReport, RunReport};
use tacflow::run::Inputs;
use tacflow::study::PRESETS;
use tacflow::transform::ssa::SsaForm;

use crate::allocating::{METHODS, checked, least_k};
use crate::analyses::sets;
use crate::gimple;
use crate::optimising::{by_default, operations};
use crate::printing::assert_text_read_back;
use crate::rewriting::optimized;
use crate::running::{in_ssa, inputs, run_with};
use crate::structured::{lowered, outcome};
use crate::support::*;

fn outside(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TACFLOW_OUTSIDE").expect("TACFLOW_OUTSIDE is not set"))
        .join(path)
}

fn bril_inputs(text: &str) -> Inputs {
    let (mut inputs, listed) =
        (Inputs::default(), text.lines().find_map(|it| Some(it.split_once("ARGS:")?.1)));
    listed
        .unwrap_or_default()
        .split_whitespace()
        .for_each(|argument| inputs.push(argument).unwrap());
    inputs
}

fn assert_every_pipeline_keeps(text: &str, inputs: &Inputs, name: &str) {
    let versions = pipelines(text).into_iter().map(|names| (optimized(text, &names), names));
    assert_all_keep(text, inputs, name, versions);
}

/// By both methods, with each k from the least that can work up to 16.
fn assert_every_allocation_keeps(text: &str, inputs: &Inputs, name: &str) {
    let studies =
        [false, true].map(|by_web| study_with(text, &json!({ "allocation": { "byWeb": by_web } })));
    let least = least_k(&studies[0]).unwrap();
    let all = (least..=least.max(16)).flat_map(|k| METHODS.map(|method| (k, method)));
    let versions: BTreeMap<_, _> = all
        .map(|(k, method)| (checked(&studies[k % 2], k, method), format!("k = {k}, {method:?}")))
        .collect();
    assert_all_keep(text, inputs, name, versions.into_iter());
}

/// Each version is a text, with how it was made. Of a program that runs for long, only the start is
/// compared, unless `TACFLOW_STEPS` allows more.
fn assert_all_keep(
    text: &str,
    inputs: &Inputs,
    name: &str,
    versions: impl Iterator<Item = (String, String)>,
) {
    let steps = std::env::var("TACFLOW_STEPS").map_or(300_000, |steps| steps.parse().unwrap());
    let run = |text: &str, steps| RunReport::of(&study(text), inputs, steps).unwrap();
    let expected = run(text, steps);
    for (version, names) in versions {
        let found = run(&version, if expected.error.is_some() { steps } else { 5 * steps });
        let is_cut_short = |run: &RunReport| {
            run.error.as_ref().is_some_and(|it| it.message.contains("step limit"))
        };
        let agrees = match is_cut_short(&expected) {
            true => {
                found.output.starts_with(&expected.output)
                    || is_cut_short(&found) && expected.output.starts_with(&found.output)
            }
            false => {
                (&found.output, found.error.is_none()) == (&expected.output, true)
                    && found.returned == expected.returned
            }
        };
        assert!(agrees, "{name}: {names}: {:?}", found.error);
    }
}

/// The default passes, each pass alone, and some in orders that depend on the text.
fn pipelines(text: &str) -> Vec<String> {
    let names: Vec<_> = registry::passes().map(|(name, _)| name).collect();
    let mut random = fastrand::Rng::with_seed(text.len() as u64);
    let shuffled = (0..3)
        .map(|_| (0..8).map(|_| *random.choice(&names).unwrap()).collect::<Vec<_>>().join(","));
    names
        .iter()
        .map(ToString::to_string)
        .chain([DEFAULT_PASSES.join(",")])
        .chain(shuffled)
        .collect()
}

#[test]
#[ignore = "needs outside material"]
fn every_pass_keeps_what_the_c_programs_print_and_return() {
    for name in read_json(&outside("c/expected.json")).as_object().unwrap().keys() {
        let text = read(&outside("c").join(name));
        assert_every_pipeline_keeps(&text, &Inputs::default(), name);
    }
}

#[test]
#[ignore = "needs outside material"]
fn every_pass_keeps_what_the_bril_benchmarks_print() {
    for path in
        ["core", "float", "mem"].iter().flat_map(|it| files(&outside("bril").join(it), "bril"))
    {
        let text = read(&path);
        assert_every_pipeline_keeps(&text, &bril_inputs(&text), &path.to_string_lossy());
    }
}

#[test]
#[ignore = "needs outside material"]
fn allocation_keeps_what_the_c_programs_print_and_return() {
    for name in read_json(&outside("c/expected.json")).as_object().unwrap().keys() {
        assert_every_allocation_keeps(&read(&outside("c").join(name)), &Inputs::default(), name);
    }
}

#[test]
#[ignore = "needs outside material"]
fn allocation_keeps_what_the_bril_benchmarks_print() {
    for path in files(&outside("bril/core"), "bril") {
        let text = read(&path);
        assert_every_allocation_keeps(&text, &bril_inputs(&text), &path.to_string_lossy());
    }
}

#[test]
#[ignore = "needs outside material"]
fn the_default_passes_leave_no_more_operations_than_brils_own() {
    for (file, counts) in read_json(&outside("bril/operations.json")).as_object().unwrap() {
        let text = read(&outside("bril").join(file));
        let count = |version: &str| operations(version, &bril_inputs(&text), u64::MAX).unwrap();
        assert_eq!(count(&text), counts["before"], "{file}");
        assert!(count(&by_default(&text)) <= counts["after"].as_u64().unwrap(), "{file}");
    }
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

#[test]
#[ignore = "needs outside material"]
fn bril_benchmarks_print_their_published_output_before_and_after_ssa() {
    for path in ["core", "float", "mem"]
        .iter()
        .flat_map(|folder| files(&outside("bril").join(folder), "bril"))
    {
        let text = read(&path);
        let inputs = bril_inputs(&text);
        let printed = |version: &str| {
            let (lines, error) = run_with(version, &inputs, u64::MAX);
            assert_eq!(error, None, "{path:?}");
            lines.iter().map(|line| format!("{line}\n")).collect::<String>()
        };
        // One that comes without its output must at least print the same in every form.
        let expected =
            std::fs::read_to_string(path.with_extension("out")).unwrap_or_else(|_| printed(&text));
        assert_text_read_back(&text);
        let rewritten = optimized(&text, "split-edges,ssa,dce,unssa");
        for version in [
            text.clone(),
            in_ssa(&text, SsaForm::Minimal),
            in_ssa(&text, SsaForm::Pruned),
            rewritten,
        ] {
            assert_eq!(printed(&version), expected, "{path:?}");
        }
    }
}

#[test]
#[ignore = "needs outside material"]
fn dumps_of_c_programs_have_the_edges_that_gcc_lists() {
    let programs = read_json(&outside("c/expected.json"));
    let paths = programs.as_object().unwrap().keys().map(|name| outside("c").join(name));
    let check = |path: PathBuf| {
        let dump = gimple::dump(&path, "cfg");
        assert_text_read_back(&dump);
        gimple::check_edges(&dump)
    };
    let functions: usize = paths.map(check).sum();
    assert!(functions > 0);
    println!("{functions} functions");
}

#[test]
#[ignore = "needs outside material"]
fn c_programs_print_and_return_what_is_published_before_and_after_lowering() {
    for (name, expected) in read_json(&outside("c/expected.json")).as_object().unwrap() {
        let text = read(&outside("c").join(name));
        let lowered = PRESETS.iter().map(|preset| lowered(&text, &json!(preset.translation)));
        for form in lowered.chain([text.clone()]) {
            let (printed, returned) = outcome(&form, &Inputs::default());
            // A process's status is one byte.
            let status = returned.as_i64().unwrap().rem_euclid(256);
            assert_eq!(
                json!([printed, status]),
                json!([expected["output"], expected["returned"]]),
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs outside material"]
fn structured_exercises_give_their_sets_complexity_and_output() {
    for path in files(&outside("cases/structured"), "txt") {
        let (text, expected) = (read(&path), read_json(&path.with_extension("json")));
        let live = sets(&study(&text), "liveness", Side::In).remove(0);
        assert_eq!(json!(live), sort_names(expected["liveOnEntry"].clone()), "{path:?}");
        assert_eq!(cyclomatic_complexity(&study(&text).cfg), expected["complexity"], "{path:?}");
        let Some(given) = expected["run"]["set"].as_object() else { continue };
        let given: Vec<_> =
            given.iter().map(|(name, value)| (&**name, value.as_str().unwrap())).collect();
        for form in [lowered(&text, &json!({})), text] {
            let run = &expected["run"];
            assert_eq!(
                json!(outcome(&form, &inputs(&given))),
                json!([run["output"], run["returned"]]),
                "{path:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs outside material"]
fn python_graphs_match_pythonta_where_it_is_right() {
    let published = read_json(&outside("python/pythonta.json"));
    for name in [
        "seed003",
        "for_else",
        "while_else_continue",
        "raise_plain",
        "nested",
        "dead_if",
        "two_loops",
    ] {
        for (key, separate) in [("separate_off", false), ("separate_on", true)] {
            let source = published[name]["source"].as_str().unwrap();
            let functions = study(source).program.reading.functions.clone();
            for (theirs, function) in
                published[name][key].as_array().unwrap().iter().zip(&functions).skip(1)
            {
                let study = study_with(
                    source,
                    &json!({ "function": function.name, "separateConditions": separate }),
                );
                // A block is told by its length, and the start and end nodes are not blocks.
                let length = |id: &Value| {
                    theirs["blocks"]
                        .as_array()
                        .unwrap()
                        .iter()
                        .find(|block| block[0] == *id)
                        .unwrap()[1]
                        .as_array()
                        .unwrap()
                        .len()
                };
                let is_block = |id: &&Value| **id != theirs["start"] && **id != theirs["end"];
                let paths = theirs["paths"].as_array().unwrap().iter();
                let mut expected: Vec<Vec<_>> = paths
                    .map(|path| {
                        path.as_array().unwrap().iter().filter(is_block).map(length).collect()
                    })
                    .collect();
                let paths = PathsReport::of(&study, 0).unwrap().paths;
                let mut found: Vec<Vec<_>> = paths
                    .iter()
                    .map(|path| {
                        path.blocks.iter().map(|&id| study.body.code(id.into()).len()).collect()
                    })
                    .collect();
                expected.sort();
                found.sort();
                assert_eq!(found, expected, "{name} {key} {}", function.name);
                let unreachable = theirs["unreachable"].as_array().unwrap().len();
                assert_eq!(
                    study.cfg.blocks.len(),
                    theirs["blocks"].as_array().unwrap().len() - 2 + unreachable,
                    "{name} {key}"
                );
            }
        }
    }
}
