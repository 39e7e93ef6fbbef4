//! Register allocation: that the result does the same, and that each part is as it is defined.

mod checker;
mod definitions;
pub mod model;
mod typed;
mod worked;

pub use definitions::{chromatic_number, definitions_of, graphs, mycielskian, reads_of};

use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use serde_json::{Value, json};
use tacflow::Study;
use tacflow::ir;
use tacflow::lesson::{Allocating, Rewriting, Syllabus};
use tacflow::output::report::Allocate;
use tacflow::registers::{Deed, Method, Pick};
use tacflow::syntax::Level;

use crate::behaviour::{Terms, difference};
use crate::model::{ARRAY, NAMES, Op};
use crate::rewriting::{shuffles, wide_inputs, with_copies_folded};
use crate::running::given;
use crate::support::*;

pub const METHODS: [Method; 2] = [Method::Colouring, Method::LinearScan];

pub fn rules() -> impl Strategy<Value = Value> {
    let special = prop_oneof![
        3 => Just((vec![], vec![])),
        1 => (subsequence(&["b", "x"][..], 0..=2), subsequence(&["R0", "R1"][..], 0..=1)),
        1 => Just((vec!["c"], vec!["c"])),
    ];
    let choices = (
        select(&["either", "either", "briggs", "george", "none"][..]),
        select(&["appearance", "name", "degree"][..]),
    );
    (any::<[bool; 2]>(), choices, special).prop_map(|([by_web, pessimistic], (coalescing, ties), (precoloured, clobbered))| {
        json!({ "byWeb": by_web, "pessimistic": pessimistic, "coalescing": coalescing, "ties": ties, "precoloured": precoloured, "clobbered": clobbered })
    })
}

pub fn programs() -> impl Strategy<Value = String> {
    prop_oneof![
        3 => crate::wide::programs(),
        2 => crate::optimising::programs(),
        2 => shuffles(),
        1 => shuffles().prop_map(|text| with_copies_folded(&text)),
    ]
}

/// Choices of which most are not allowed.
pub fn picks() -> impl Strategy<Value = Vec<Pick>> {
    let pick = (
        0..2_usize,
        0..8_usize,
        select(&[Deed::Simplify, Deed::Coalesce, Deed::Freeze, Deed::Spill][..]),
        subsequence(&NAMES[..], 2),
    );
    prop::collection::vec(
        pick.prop_map(|(round, step, deed, names)| Pick {
            round,
            step,
            deed,
            names: names.iter().map(ToString::to_string).collect(),
        }),
        0..12,
    )
}

pub fn allocating(study: &Rc<Study>, k: usize, method: Method, picks: &[Pick]) -> Allocating {
    let syllabus = Syllabus { registers: Some(k), picks: picks.into(), ..Syllabus::default() };
    Allocating::of(study, &syllabus, method).unwrap()
}

fn functions(study: &Rc<Study>) -> Vec<Rc<Study>> {
    let study = study.at(Level::ThreeAddress).unwrap();
    study
        .program
        .bodies
        .iter()
        .map(|body| Study::of_body(&study.program, body, &study.options))
        .collect()
}

/// The least k that can work, unless the registers make no sense.
pub fn least_k(study: &Rc<Study>) -> Option<usize> {
    let named = study.options.allocation.precoloured.len().max(1);
    let first = if study.options.allocation.clobbered.is_empty() { named } else { named.max(2) };
    let least = |function| {
        let done = allocating(function, first, Method::LinearScan, &[]);
        done.bank.ok().map(|_| done.allocation.shortage.map_or(first, |it| it.needs))
    };
    functions(study).iter().map(least).try_fold(first, |most, own| Some(most.max(own?)))
}

/// The allocated program, once the checker has passed each of its functions.
pub fn checked(study: &Rc<Study>, k: usize, method: Method) -> String {
    for function in functions(study) {
        let done = allocating(&function, k, method, &[]);
        assert_eq!(
            (ir::verify(&done.log().after), checker::check(&done)),
            (Ok(()), Ok(())),
            "k = {k}, {method:?}"
        );
    }
    Allocate { k, method, traces: false }.program(study).unwrap()
}

fn assert_does_the_same(
    before: &Rc<Study>,
    after: &str,
    values: &[(&str, String)],
    watched: &[&str],
) {
    let (after_study, inputs) = (study(after), given(values));
    let is_named = |name: &&str| {
        [before, &after_study].iter().all(|it| it.body.variables.named(name).is_some())
    };
    let watched = &watched.iter().copied().filter(is_named).collect::<Vec<_>>();
    let found = difference(
        [(before, &inputs), (&after_study, &inputs)],
        &Terms { watched, ..Terms::default() },
    );
    assert!(found.is_none(), "{found:?}\n{after}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_allocated_program_does_the_same(text in programs(), rules in rules(), values in wide_inputs(), more in 1..16_usize) {
        let study = study_with(&text, &json!({ "allocation": rules, "liveOut": ["a", ARRAY] }));
        let Some(least) = least_k(&study) else { return Ok(()) };
        for (k, method) in [least, least + 1, more.max(least)].into_iter().flat_map(|k| METHODS.map(|method| (k, method))) {
            assert_does_the_same(&study, &checked(&study, k, method), &values, &["g", "a", ARRAY]);
        }
    }

    #[test]
    fn so_does_one_whose_arrays_are_made_by_their_first_stores(lines in prop::collection::vec(select(&["a = b", "b = a", "c = a", "a[0] = 1", "b[1] = 2", "c[2] = x", "x = x + 1", "if x goto L"][..]), 1..9), k in 2..5_usize, by_web: bool) {
        let study = study_with(&format!("{}\nL: nop", lines.join("\n")), &json!({ "allocation": { "byWeb": by_web }, "liveOut": by_web.then_some("all") }));
        for method in METHODS {
            assert_does_the_same(&study, &checked(&study, k, method), &[("x", "0".into())], &["a", "b", "c", "x"]);
        }
    }

    #[test]
    fn a_fragment_keeps_all_but_its_temporaries(mut program in crate::model::programs(), values in wide_inputs(), by_web: bool, method in select(&METHODS[..])) {
        for op in program.0.iter_mut().filter(|op| matches!(op, Op::Print(_) | Op::Return(_))) {
            *op = Op::Copy("t1", crate::model::Value::Int(0));
        }
        let study = study_with(&program.to_string(), &json!({ "allocation": { "byWeb": by_web } }));
        assert_does_the_same(&study, &checked(&study, least_k(&study).unwrap(), method), &values, &["a", "b", "c", "x", ARRAY]);
    }

    #[test]
    fn whatever_the_student_picks_every_read_finds_its_value(text in programs(), rules in rules(), picks in picks(), more in 0..2_usize) {
        let study = study_with(&text, &json!({ "allocation": rules }));
        let Some(least) = least_k(&study) else { return Ok(()) };
        prop_assert_eq!(checker::check(&allocating(&study, least + more, Method::Colouring, &picks)), Ok(()));
    }
}
