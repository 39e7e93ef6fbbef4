//! Generated exercises.

use std::collections::BTreeSet;

use tacflow::practice::{Difficulty, Heading, Recipe};

use super::{marks, quiz, recipe, topics};
use crate::running::{inputs, run_with};
use crate::support::*;

const LEVELS: [Difficulty; 3] = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard];

#[test]
fn each_has_something_to_find_and_runs_to_its_end() {
    let mut failures = Vec::new();
    for (nth, topic) in (0..).zip(topics()) {
        for (seed, (level, structured)) in
            (6 * nth..).zip(LEVELS.iter().flat_map(|&it| [(it, false), (it, true)]))
        {
            let text = recipe(topic.name, level, structured).alike(seed);
            let (study, quiz) = (study(&text), quiz(&text, topic.name));
            let given = ["a", "b", "m", "n"].map(|name| (name, "2"));
            let given: Vec<_> =
                given.into_iter().filter(|it| study.body.variables.named(it.0).is_some()).collect();
            assert_eq!(run_with(&text, &inputs(&given), 1000).1, None, "{text}");
            if quiz.questions.iter().all(|it| it.answer == "{}")
                || !marks(&quiz, &quiz.answers(), true).is_all_right()
            {
                failures.push(format!("{} {level:?} {structured}", topic.name));
            }
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn a_paper_has_something_to_find_in_each_of_its_topics() {
    let names: Vec<_> = topics().map(|topic| topic.name).collect();
    for (seed, first) in (0..).zip(0..names.len()) {
        let own = [0, 19, 37].map(|step| names[(first + step) % names.len()]);
        let text =
            Recipe { topics: own.map(String::from).into(), ..Recipe::default() }.program(seed);
        for name in own {
            assert!(!quiz(&text, name).questions.is_empty(), "{name} of {own:?}:\n{text}");
        }
    }
}

#[test]
fn the_exercises_of_a_class_have_one_graph() {
    for level in LEVELS {
        let edges = |seed| {
            essence(&report(&recipe("liveness", level, false).alike(seed)))["edges"].to_string()
        };
        assert_eq!((0..20).map(edges).collect::<BTreeSet<_>>().len(), 1);
    }
}

/// Seeds count as stored: a line of this snapshot must never change.
#[test]
fn a_seed_gives_the_same_exercise_in_every_release() {
    let line = |name: &str| {
        let recipes =
            LEVELS.iter().flat_map(|&level| [false, true].map(|it| recipe(name, level, it)));
        let texts: String = recipes.flat_map(|it| [it.program(7), it.alike(u32::MAX)]).collect();
        format!("{name} {}\n", Heading::code(&texts))
    };
    let paper =
        Recipe { topics: ["cse", "licm", "ssa"].map(String::from).into(), ..Recipe::default() };
    insta::assert_snapshot!(
        topics().map(|topic| line(topic.name)).collect::<String>() + &paper.program(2027)
    );
}
