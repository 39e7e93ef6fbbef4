//! What comparing two programs says, against plain runs of both.

use tacflow::lesson::prose::in_quotes;
use tacflow::output::report::RunReport;
use tacflow::run::{Comparison, Difference, Machine, Verdict};

use super::super::Check;
use super::super::scene::Said;
use super::super::tour::Answer;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("Of {} tried, {} agreed, {} ran out of steps, and {} stopped the first program with an error.", |s| {
        let trials = &s.compared().0.trials;
        let ends_alike = |inputs| { let [ours, theirs] = s.both(inputs); (ours.output, ours.returned, ours.error.is_none()) == (theirs.output, theirs.returned, true) };
        trials.len() == s.number(0) && s.number(1) + s.number(2) + s.number(3) == s.number(0)
            && trials.iter().filter(|it| it.verdict == Verdict::Agree).take(3).all(|it| ends_alike(&it.inputs))
    }),
        ("With {}, the first ends after {}, and the second was given up after {}: it may never end.", |s| {
        let inputs = &s.compared().0.outlasted().next().unwrap().inputs;
        let ends_within = |study, steps: usize| RunReport::of(study, inputs, steps as u64).unwrap().error.is_none();
        ends_within(s.study, 2_000_000) && RunReport::of(s.study, inputs, 2_000_000).unwrap().statements == s.number(1) as u64
            && !ends_within(s.compared().1, s.number(2))
    }),
    ("In no input were two names given the same array.", |s| s.compared().0.trials.iter().all(|trial| {
                // An input is no more than its listing, in which each array is written out for itself.
        trial.inputs.listed().filter(|(_, value)| value.starts_with('[')).count() > 1
    })),
("The first such error was: {}.", |s| {
        let trial = s.compared().0.trials.iter().find(|it| matches!(it.verdict, Verdict::Error(_))).unwrap();
        s.both(&trial.inputs)[0].error.as_ref().is_some_and(|error| error.message == s.words(0))
    }),
    ("With {}, {}.", |s| s.parting().inputs.listed().all(|(_, value)| s.words(0).contains(&value))),
    ("as line {} of the output the first prints {}, and the second {}", |s| {
        s.says_of_each(1, &s.both(&s.parting().inputs).map(|run| run.output.lines().nth(s.number(0) - 1).map(in_quotes)))
    }),
    ("the first returns {}, and the second {}", |s| s.says_of_each(0, &s.both(&s.parting().inputs).map(|run| (!run.returned.is_null()).then(|| run.returned.to_string())))),
    ("in {} the first leaves {}, and the second {}", |s| {
        let left = [s.study, s.compared().1].map(|study| {
            let mut machine = Machine::new(&study.program.bodies, &study.body, &s.parting().inputs, 1_000_000).unwrap();
            while machine.position().is_some() && machine.step().is_ok() {}
            study.body.variables.named(s.words(0).split('[').next().unwrap()).map(|var| machine.describe(var, 1000))
        });
        let is_named = !s.words(0).contains('[') && !left.contains(&None);
        s.words(1) != s.words(2) && (!is_named || s.says_of_each(1, &left.map(Option::flatten)))
    }),
    ("the first comes to its end, and the second stops{}", |s| {
        let [ours, theirs] = s.both(&s.parting().inputs);
        ours.error.is_none() && theirs.error.is_some_and(|error| s.words(0) == format!(" at its line {}: {}", error.line, error.message))
    }),
    ("The passes were still changing it in round {}, which is the limit.", |s| s.number(0) == tacflow::limits::PIPELINE_ROUNDS),
];

impl<'a> Said<'a> {
    fn compared(&self) -> (&'a Comparison, &'a std::rc::Rc<tacflow::Study>) {
        let Answer::Compared(comparison, rival) = self.answer else {
            panic!("nothing was compared")
        };
        (comparison, rival)
    }

    fn parting(&self) -> &'a Difference {
        self.compared().0.difference.as_ref().unwrap()
    }

    fn both(&self, inputs: &tacflow::run::Inputs) -> [RunReport; 2] {
        [self.study, self.compared().1]
            .map(|study| RunReport::of(study, inputs, 2_000_000).unwrap())
    }

    /// Whether two nouns, from the `first` on, give these values, which differ.
    fn says_of_each(&self, first: usize, values: &[Option<String>; 2]) -> bool {
        let said = |nth: usize| self.words(first + nth).split(" (at its line").next().unwrap();
        values[0] != values[1]
            && (0..2).all(|nth| said(nth) == values[nth].as_deref().unwrap_or("nothing"))
    }
}
