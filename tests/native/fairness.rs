//! Marks for whole answer sheets: honest work, slips and guesses.

use std::rc::Rc;

use serde_json::json;
use tacflow::Study;
use tacflow::dataflow::{self, Problem, Side, Summarised};
use tacflow::ir::VarSet;
use tacflow::output::Gradebook;
use tacflow::practice::{Difficulty, Key, Slot, exercise};

use crate::command::tacflow;
use crate::support::*;

struct Class {
    program: String,
    study: Rc<Study>,
}

impl Class {
    fn set(seed: u32) -> Self {
        let program = exercise(seed, Difficulty::Medium);
        Self { study: study(&program), program }
    }

    /// A sheet on which `answer` gives each set from the key.
    fn sheet(&self, answer: impl Fn(&Key, Slot) -> Vec<String>) -> String {
        let key = Key::of(&self.study, Default::default()).unwrap();
        let line = |slot| format!("{} = {{{}}}\n", key.name(slot), answer(&key, slot).join(", "));
        key.scored().map(line).collect()
    }

    fn score(&self, sheet: &str) -> usize {
        let files = [("file".into(), Ok(sheet.into()))].into_iter();
        let marks = Gradebook::of(&self.study, &Default::default(), false, files).unwrap().text();
        let score = marks.split([' ', '/']).nth(1).unwrap();
        score.parse().unwrap_or_else(|_| panic!("{marks}\n{sheet}"))
    }

    /// The work of a student who misses a variable in two use sets, and goes on correctly.
    fn with_two_slips(&self) -> String {
        let (Study { body, cfg, .. }, right) = (&*self.study, self.study.liveness().unwrap());
        let missed = body.layout().filter_map(|block| {
            Some((block, right.analysis.local(block).generated.iter().next()?))
        });
        let (missed, none) = (missed.take(2).collect::<Vec<_>>(), VarSet::new());
        let (homes, right) = (body.homes.clone(), Rc::clone(&right));
        let of_statement = move |id| {
            let mut effect = right.analysis.of_statement(id);
            effect.generated.difference_with(
                &missed.iter().filter(|slip| slip.0 == homes[id]).map(|slip| slip.1).collect(),
            );
            effect
        };
        let problem = Problem {
            of_statement: Box::new(of_statement),
            ..dataflow::liveness(cfg, Default::default(), &none, &none)
        };
        let live = problem.solve(cfg, Default::default(), &mut Default::default()).unwrap();
        self.sheet(|key, slot| {
            let set = match slot {
                Slot::Use(block) => &live.analysis.local(block).generated,
                Slot::Live(_, block, side) => live.result(block, side),
                _ => return key.answer(slot),
            };
            body.variables.names_of(set).into_iter().map(String::from).collect()
        })
    }

    /// Two ways to fill in the in and out sets without working any out.
    fn guesses(&self) -> [String; 2] {
        let everything = self.sheet(|key, slot| match slot {
            Slot::Live(..) => {
                self.study.body.variables.names.iter().map(ToString::to_string).collect()
            }
            _ => key.answer(slot),
        });
        let nothing = self.sheet(|key, slot| match slot {
            Slot::Live(_, block, Side::In) => key.answer(Slot::Use(block)),
            Slot::Live(..) => Vec::new(),
            _ => key.answer(slot),
        });
        [everything, nothing]
    }
}

#[test]
fn right_answers_get_full_marks_in_any_form() {
    let class = Class::set(7);
    let right = class.sheet(Key::answer);
    let trace = tacflow("liveness - --trace", &*class.program).1;
    let by_pass = trace.lines().take_while(|line| !line.starts_with("result"));
    let forms = [
        right.replace("{}", "ø"),
        right.replace("(B", "(b"),
        by_pass.collect::<Vec<_>>().join("\n"),
        tacflow("liveness - --format json", &*class.program).1,
        tacflow("liveness - --format csv", &*class.program).1,
        tacflow("liveness - --format markdown", &*class.program).1,
    ];
    for sheet in [right.clone()].iter().chain(&forms) {
        assert_eq!(class.score(sheet), 28, "{sheet}");
    }
}

#[test]
fn a_sheet_numbered_from_b1_loses_only_the_block_that_it_lacks() {
    let class = Class::set(7);
    let other = Class {
        study: study_with(&class.program, &json!({ "firstBlock": 1 })),
        program: String::new(),
    };
    let sheet = other.sheet(Key::answer);
    assert_eq!(class.score(&sheet.lines().take(24).collect::<Vec<_>>().join("\n")), 24);
}

#[test]
fn guessing_scores_well_below_honest_work_with_two_slips() {
    assert_eq!(Class::set(7).guesses().map(|sheet| Class::set(7).score(&sheet)), [14, 19]);
    for seed in 0..40 {
        let class = Class::set(seed);
        let (most, honest) =
            (4 * class.study.cfg.blocks.len(), class.score(&class.with_two_slips()));
        let ([everything, nothing], key) = (class.guesses(), class.sheet(Key::answer));
        // In a few programs nearly everything is live everywhere, and a right set keeps its point.
        let lucky = everything.lines().zip(key.lines()).filter(|(guess, right)| guess == right);
        assert_eq!((honest, class.score(&everything)), (most - 2, lucky.count()), "seed {seed}");
        assert!(class.score(&nothing) + 4 <= honest, "seed {seed}");
    }
}
