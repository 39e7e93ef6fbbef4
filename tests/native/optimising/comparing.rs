//! Comparing two programs.

use std::rc::Rc;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use tacflow::Study;
use tacflow::ir::{Action, BinaryOp, Constant, Rewriter, StmtId, Term};
use tacflow::output::program;
use tacflow::output::report::CompareReport;
use tacflow::run::{Comparison, Inputs};

use super::{by_default, programs};
use crate::behaviour::{Terms, difference};
use crate::rewriting::wide_inputs;
use crate::running::given;
use crate::support::*;

fn compared(first: &str, second: &str) -> Comparison {
    study(first).compare(&study(second), 200_000).unwrap()
}

fn told(first: &str, second: &str) -> String {
    let [first, second] = [first, second].map(|text| study(&text.replace("; ", "\n")));
    CompareReport::of(&first, &second).unwrap().text.replace('\n', " ")
}

/// Each program that one careless edit makes of a function: a line dropped, two lines swapped, or an
/// operator or a constant changed.
pub fn mutants(study: &Study) -> Vec<String> {
    let (body, mut found) = (&study.body, Vec::new());
    let mut plant = |edit: &dyn Fn(&mut Rewriter<()>)| {
        let mut rewriter = Rewriter::new(body);
        edit(rewriter.step(()).unwrap());
        found.push(program::with(study, &Rc::new(rewriter.body().swept())));
    };
    for (at, id) in body.layout().flat_map(|block| body.walk(block)) {
        let acts = |id: StmtId| {
            matches!(body.statements[id].action, Action::Assign(..) | Action::Print(..))
        };
        if acts(id) {
            plant(&|rewriter| rewriter.remove(id));
            if let Some(&next) = body.code(at.block).get(at.offset + 1).filter(|&&next| acts(next))
            {
                plant(&|rewriter| {
                    rewriter.remove(next);
                    rewriter.insert(at, body.statements[next].clone());
                });
            }
        }
        let terms: Vec<_> = body.statements[id].terms().cloned().collect();
        for (nth, term) in terms.iter().enumerate() {
            let other = match *term {
                Term::Constant(Constant::Integer(value)) => {
                    Term::Constant(Constant::Integer(value + 1))
                }
                Term::Binary(BinaryOp::Less) => Term::Binary(BinaryOp::LessOrEqual),
                Term::Binary(BinaryOp::Greater) => Term::Binary(BinaryOp::GreaterOrEqual),
                Term::Binary(BinaryOp::Add) => Term::Binary(BinaryOp::Subtract),
                Term::Binary(BinaryOp::Multiply) => Term::Binary(BinaryOp::Add),
                _ => continue,
            };
            let terms = [&terms[..nth], &[other], &terms[nth + 1..]].concat();
            plant(&|rewriter| rewriter.update(id, |statement| statement.set_terms(&terms)));
        }
    }
    found
}

#[test]
fn each_kind_of_difference_is_named_with_a_small_input() {
    let pairs = [
        ("print 1; print x", "print 1; if x < 70 goto L; x = 0; L: print x"),
        ("func f(n):; return n / 2", "func f(k):; return k >> 1"),
        ("print x", "y = 1 / x; print x"),
        ("a[i] = 1; print 0", "print 0"),
        ("x = a[i]; a[j] = 5; y = a[i]; print y", "x = a[i]; a[j] = 5; print x"),
        ("global g; g = g + 1; print 0", "print 0"),
        ("if c goto L; x = 1; L: nop", "x = 1"),
        ("read a; read b; print a - b", "read b; read a; print a - b"),
        ("print x < x + 1", "print 1"),
        ("M[4] = 1; print 0", "M[8] = 1; print 0"),
        ("print 1; print 2", "print 1"),
        (
            "func main():; print at(xs, 30); func at(p, i):; return p[i]",
            "func main():; print xs[31]",
        ),
    ];
    insta::assert_snapshot!(pairs.map(|(first, second)| told(first, second)).join("\n"));
}

#[test]
fn agreement_is_counted_and_is_no_proof() {
    let pairs = [
        ("print a + b", "t1 = b + a; print t1"),
        ("x = 7 / d; print 1", "print 1"),
        ("L: if n < 0 goto L; print n", "print n"),
        ("t1 = a; x = t1", "x = a"),
        ("L: goto L", "L: goto L"),
        ("L: n = n - 1; if n > 0 goto L; print 1", "L: if n > 0 goto L; print 1"),
        ("x = a[0]; b[0] = 1; print x + a[0]", "x = a[0]; b[0] = 1; print x + x"),
        ("float f(float x) { return x / 2 * 2;}", "float f(float x) { return x;}"),
        (
            "func main():; v = alloc 1; print one(n); func one(v):; return v + 1",
            "func main():; print n + 1",
        ),
    ];
    insta::assert_snapshot!(pairs.map(|(first, second)| told(first, second)).join("\n"));
}

/// A mutant counts as a miscompilation if the tests' own runs tell it from its original.
#[test]
fn planted_miscompilations_are_caught() {
    let (mut runner, mut counts) = (TestRunner::new(seeded(1)), [0, 0]);
    for _ in 0..20 {
        let text = programs().new_tree(&mut runner).unwrap().current();
        let samples: Vec<_> = (0..6)
            .map(|_| given(&wide_inputs().new_tree(&mut runner).unwrap().current()))
            .collect();
        let original = study(&text);
        for mutant in mutants(&original) {
            let other = study(&mutant);
            let tells = |inputs: &Inputs| {
                super::operations(&text, inputs, 150).is_some()
                    && super::operations(&mutant, inputs, 9000).is_some()
                    && difference([(&original, inputs), (&other, inputs)], &Terms::default())
                        .is_some()
            };
            if samples.iter().any(tells) {
                counts[usize::from(compared(&text, &mutant).difference.is_some())] += 1;
            }
        }
    }
    let [missed, caught] = counts;
    println!("{caught} of {}", caught + missed);
    assert!(caught > 100 && missed * 100 <= caught, "{caught} caught, {missed} missed");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn no_difference_is_found_in_what_the_default_passes_make(text in programs()) {
        let found = compared(&text, &by_default(&text)).difference;
        prop_assert!(found.is_none(), "{:?}", found);
    }

    #[test]
    fn a_difference_in_output_shows_in_plain_runs_on_its_input(text in programs(), pick: prop::sample::Index) {
        let mutants = mutants(&study(&text));
        let mutant = pick.get(&mutants);
        let Some(found) = compared(&text, mutant).difference else { return Ok(()) };
        if let tacflow::run::Aspect::Output(line) = found.aspect {
            let printed = [&text, mutant].map(|text| crate::running::run_with(text, &found.inputs, 20_000).0);
            prop_assert_eq!(&printed[0][..line - 1], &printed[1][..line - 1]);
            prop_assert_eq!(printed.map(|lines| lines.get(line - 1).cloned()), found.values);
        }
    }
}
