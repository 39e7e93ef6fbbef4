//! C means what GCC makes of it, and what an analysis says of it as written holds in a run.

use std::collections::BTreeSet;
use std::process::Command;

use proptest::prelude::*;
use serde_json::{Value, json};
use tacflow::Study;
use tacflow::dataflow::Side;
use tacflow::ir::{Span, StmtId};
use tacflow::output::program;
use tacflow::run::{Inputs, Machine};
use tacflow::syntax::Level;
use tacflow::transform::ssa::SsaForm;

use super::{c, lowered, outcome, translations};
use crate::analyses::sets;
use crate::gimple::output_of;
use crate::rewriting::optimized;
use crate::support::*;

/// What a program prints and returns once GCC has compiled it.
fn compiled(text: &str) -> (String, Value) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("random.c"), text).unwrap();
    output_of(Command::new("gcc").current_dir(&folder).args(["-w", "-fsigned-char", "random.c"]));
    let output = Command::new(folder.path().join("a.out")).output().unwrap();
    (String::from_utf8(output.stdout).unwrap(), output.status.code().into())
}

/// Each statement of `written`, with the first statement of `plain` that comes from it.
fn counterparts(written: &Study, plain: &Study) -> Vec<(usize, StmtId)> {
    let is_within =
        |inner: Span, outer: Span| outer.start() <= inner.start() && inner.end() <= outer.end();
    let pairs = written.body.listing.statements.iter().enumerate().filter_map(|(at, whole)| {
        let parts = &plain.body.listing.statements;
        Some((at, parts.position(|part| is_within(part.span, whole.span))?))
    });
    pairs.collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn random_c_does_what_gcc_makes_it_do(text in c::programs(8), translation in translations()) {
        let expected = compiled(&text);
        let forms = [
            text.clone(),
            lowered(&text, &translation),
            program::ssa(&study(&text), SsaForm::Pruned).unwrap(),
            optimized(&text, "ssa,dce,unssa"),
        ];
        for form in forms {
            prop_assert_eq!(&outcome(&form, &Inputs::default()), &expected, "\n{}", form);
        }
    }

    #[test]
    fn the_sets_of_code_as_written_hold_once_it_is_split_up(text in c::programs(4)) {
        // With no address taken, the sets can be exact, and so can be wrong.
        let text = text.replace("poke(&", "gap(").replace("? &", "? m + 0 * ");
        let written = study_with(&text, &json!({ "leaders": "statements" }));
        let plain = written.at(Level::Plain).unwrap();
        let pairs = counterparts(&written, &plain);
        prop_assert!(pairs.len() * 10 > written.body.statements.len() * 9);

        let [live, needed] = [&written, &plain].map(|study| sets(study, "liveness", Side::In));
        let scalars: BTreeSet<_> = ["a", "b", "b_2", "c", "g", "r", "k", "i", "i_2", "p", "fuel"].map(String::from).into();
        for &(whole, part) in &pairs {
            let needed = &needed[part.index()] & &scalars;
            prop_assert!(live[whole].is_superset(&needed), "{:?} {:?} at {:?}", live[whole], needed, written.body.listing.statements[whole].text);
        }

        let (known, inputs) = (sets(&written, "constants", Side::In), Inputs::default());
        let mut machine = Machine::new(&plain.program.bodies, &plain.body, &inputs, u64::MAX).unwrap();
        while let Some(point) = machine.position() {
            let here = pairs.iter().filter(|pair| pair.1 == plain.body.at(point));
            for (name, value) in here.flat_map(|pair| &known[pair.0]).filter_map(|fact| fact.split_once('=')) {
                let actual = machine.describe(plain.body.variables.named(name).unwrap(), 0);
                prop_assert_eq!(actual.as_deref(), Some(value), "{} at line {}", name, plain.body.listing.statements[plain.body.at(point)].line);
            }
            machine.step_over().unwrap();
        }
    }
}

#[test]
fn whole_programs_in_c_do_what_gcc_makes_them_do() {
    for path in files(&root().join("tests/programs/structured"), "c") {
        let text = read(&path);
        for form in [text.clone(), lowered(&text, &json!({ "addressing": "bytes" }))] {
            assert_eq!(outcome(&form, &Inputs::default()), compiled(&text), "{path:?}\n{form}");
        }
    }
}
