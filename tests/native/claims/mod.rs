//! Every sentence about a program is true of it.
//!
//! A sentence is made from a claim: a wording, and the things that fill it in. Each wording has a
//! check here, which works from the statements, the trace and the slow definitions.

mod asking;
mod back_end;
mod blocks;
mod cards;
mod dead_stores;
mod graphs;
mod lattices;
mod lowering;
mod marking;
mod optimising;
mod passes;
mod programs;
mod registers;
mod scene;
mod sets;
mod ssa;
mod structure;
mod tour;
mod values;

pub use optimising::values::Values;
pub use programs::{listings, structured};
pub use scene::closure;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use serde_json::json;

use tacflow::lesson::{Group, Topic};

use self::scene::Said;
use crate::allocating;
use crate::model::conventions;
use crate::structured::translations;
use crate::support::*;

/// A wording, and whether a claim in that wording is true.
type Check = (&'static str, Holds);
type Holds = fn(&Said) -> bool;

/// Wordings that only join the clauses of other claims.
const JOINTS: &[Check] = &[
    ("{}.", |_| true),
    ("{}, and {}.", |_| true),
    ("{}, and then {}", |_| true),
    ("With what is known, {}.", |_| true),
    ("Written somewhere, but may have no value when read: {}.", |_| true),
];

static CHECKS: LazyLock<HashMap<&str, Holds>> = LazyLock::new(|| {
    let groups = [
        JOINTS,
        lowering::CHECKS,
        blocks::CHECKS,
        passes::CHECKS,
        sets::CHECKS,
        cards::CHECKS,
        lattices::CHECKS,
        graphs::CHECKS,
        structure::CHECKS,
        back_end::CHECKS,
        ssa::CHECKS,
        dead_stores::CHECKS,
        marking::CHECKS,
        asking::CHECKS,
        optimising::paths::CHECKS,
        optimising::graph::CHECKS,
        optimising::loops::CHECKS,
        optimising::sparse::CHECKS,
        optimising::tables::CHECKS,
        optimising::verdicts::CHECKS,
        registers::code::CHECKS,
        registers::graph::CHECKS,
        registers::scan::CHECKS,
        registers::webs::CHECKS,
    ];
    let checks: HashMap<_, _> = groups.concat().into_iter().collect();
    assert_eq!(checks.len(), groups.concat().len(), "a wording has two checks");
    checks
});

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_sentence_about_a_listing_is_true(text in programs::listings(), mut options in conventions(), ignores: bool, per_edge: bool) {
        options["loopPerEdge"] = per_edge.into();
        options["ignore"] = if ignores { json!(["b"]) } else { json!([]) };
        tour::check_everything(&text, &options);
    }

    #[test]
    fn every_sentence_about_values_is_true(text in crate::numbers::programs(), options in crate::numbers::abstractions()) {
        tour::check_topics(&text, &options, |topic| ["constants", "signs", "parity", "intervals"].contains(&topic.name));
    }

    #[test]
    fn every_sentence_about_an_allocation_is_true(text in prop_oneof![allocating::programs(), allocating::graphs()], rules in allocating::rules(), picks in allocating::picks(), k in 2..5_usize) {
        tour::check_allocations(&text, &json!({ "allocation": rules }), k, &picks);
    }

    #[test]
    fn every_sentence_about_python_is_true(text in programs::python(), mut options in conventions(), separate: bool) {
        (options["function"], options["separateConditions"]) = ("f".into(), separate.into());
        tour::check_everything(&text, &options);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_sentence_about_a_program_with_much_to_optimise_is_true(text in crate::optimising::programs(), small: bool) {
        tour::check_topics(&text, &json!({ "smallIntegers": small }), is_optimisation);
    }

    #[test]
    fn every_sentence_about_a_wrong_answer_is_true(text in prop_oneof![3 => programs::listings(), 1 => programs::structured()], options in conventions(), turn in 0..12_usize) {
        // Judging a program takes runs, so the passes take turns.
        let is_quick = |topic: &Topic| topic.is_analysis() || topic.about.group != Group::Optimise;
        tour::check_questions(&text, &options, |topic| topic.name.len() % 3 == turn % 3 && (is_quick(topic) || turn < 3));
    }

    #[test]
    fn every_sentence_about_structured_code_is_true(text in programs::structured(), mut options in conventions(), translation in translations(), separate: bool) {
        (options["translation"], options["separateConditions"]) = (translation, separate.into());
        tour::check_everything(&text, &options);
    }
}

#[test]
fn every_wording_has_a_check_that_is_put_to_use() {
    let mut used = BTreeSet::new();
    for (text, own) in programs::corpus() {
        for (nth, mut options) in programs::presets().enumerate() {
            options.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
            // Of the conventions, only the leaders make much odds to an optimisation or to a variant.
            let wanted = |topic: &Topic| {
                nth < 2 || topic.about.group != Group::Optimise && !tour::is_variant(topic)
            };
            used.extend(tour::check_topics(&text, &options, wanted).into_iter().map(String::from));
        }
    }
    for (text, options) in programs::hard_to_optimise() {
        used.extend(
            tour::check_topics(&text, &options, is_optimisation).into_iter().map(String::from),
        );
    }
    for (text, options) in programs::odd_values() {
        used.extend(
            tour::check_topics(&text, &options, |topic| topic.name == "intervals")
                .into_iter()
                .map(String::from),
        );
    }
    for (text, options, k) in registers::odd_cases() {
        used.extend(tour::check_allocations(&text, &options, k, &[]).into_iter().map(String::from));
    }
    for text in asking::ODD_PROGRAMS {
        let wanted = |topic: &Topic| topic.about.group != Group::Optimise;
        used.extend(tour::check_questions(text, &json!({}), wanted).into_iter().map(String::from));
    }
    let mut written = BTreeSet::new();
    find_wordings(&root().join("src"), &mut written);
    let checked: BTreeSet<_> = CHECKS.keys().map(ToString::to_string).collect();
    assert_eq!(&written ^ &checked, BTreeSet::new(), "a wording or a check lacks the other");
    assert_eq!(&checked - &used, BTreeSet::new(), "no program of the corpus says these");
}

fn is_optimisation(topic: &Topic) -> bool {
    topic.about.group == Group::Optimise && topic.pass().is_some()
}

/// The wording of each `say!` in the source files under `path`.
fn find_wordings(path: &Path, found: &mut BTreeSet<String>) {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .for_each(|each| find_wordings(&each.unwrap().path(), found));
    }
    let text = read(path);
    let code = text.lines().map(str::trim_start).filter(|line| !line.starts_with("//"));
    let code: String = code.map(|line| line.strip_suffix('\\').unwrap_or(line)).collect();
    found.extend(code.split("say!(").skip(1).map(|call| call.split('"').nth(1).unwrap().into()));
}
