//! Questions on every topic: their keys, their marks and their exercises.

mod class;
mod exercises;
mod files;

use std::rc::Rc;

use tacflow::Study;
use tacflow::ir::Body;
use tacflow::lesson::{Pipeline, Syllabus, Topic, registry};
use tacflow::practice::{
    Difficulty, Form, Heading, Part, Question, Quiz, Recipe, Script, Submission, Typed,
};
use tacflow::syntax::{self, Labelling, Level};

use crate::support::*;

/// So many of a set's choices are tried, spread over them all.
const MOST_TRIED: usize = 5;

pub fn recipe(topic: &str, difficulty: Difficulty, structured: bool) -> Recipe {
    Recipe { topics: vec![topic.into()], difficulty, structured }
}

pub fn quiz(text: &str, topic: &str) -> Quiz {
    let topic = registry::topic(topic).unwrap();
    Quiz::of(&study(text), topic, &Syllabus::default()).unwrap()
}

/// The marks for some answers, by way of a file.
pub fn marks(quiz: &Quiz, typed: &Typed, is_strict: bool) -> Script {
    let file = Submission::write(&Heading::default(), [(quiz, typed)]);
    quiz.mark(&Submission::read(&file).unwrap(), is_strict).expect(&file)
}

fn spread<T>(all: Vec<T>) -> impl Iterator<Item = T> {
    let step = all.len().div_ceil(MOST_TRIED).max(1);
    all.into_iter().step_by(step)
}

/// Paths that are nearly right.
fn near_paths(path: &str, blocks: &[String]) -> Vec<String> {
    let all: Vec<_> = path.split("->").collect();
    let longer = spread(blocks.into()).map(|block| format!("{path}->{block}"));
    let cut = [&all[1..], &all[..all.len() - 1]].map(|part| part.join("->"));
    cut.into_iter().filter(|it| !it.is_empty()).chain(longer).collect()
}

/// Answers that each have one error. The first is the mildest.
pub fn slips(quiz: &Quiz, question: &Question) -> Vec<String> {
    let (answer, right) = (&question.answer, question.members(&question.answer));
    let Study { body, cfg, .. } = &*quiz.study;
    let blocks: Vec<_> = body.layout().map(|block| quiz.study.name(block).to_string()).collect();
    let choices = || question.choices.iter().map(|(choice, _)| choice.clone());
    match question.form {
        Form::Set => {
            let mut extra: Vec<_> = choices().collect();
            if answer.contains("->") && extra.is_empty() {
                extra.extend(spread(right.clone()).flat_map(|path| near_paths(&path, &blocks)));
            }
            extra.retain(|it| !right.contains(it));
            if quiz.topic.is_analysis() && question.choices.is_empty() {
                extra.extend(body.variables.names.iter().map(|name| format!("{name}=12345")));
                extra.insert(0, "⊤".into());
                extra.retain(|it| !right.contains(it));
            }
            let without = |gone: String| right.iter().filter(|it| **it != gone).cloned().collect();
            let tried = if answer.contains("->") { extra } else { spread(extra).collect() };
            let with =
                tried.into_iter().chain(["zz".into()]).map(|it| [&right[..], &[it]].concat());
            let sets = spread(right.clone()).map(without).chain(with);
            sets.map(|members: Vec<_>| members.join(", ")).collect()
        }
        Form::Line if question.part == Part::Values => {
            let number = answer.parse::<f64>().map_or(77.0, |number| 2.0 * number + 1.0);
            [number.to_string()].into_iter().chain(choices().filter(|it| it != answer)).collect()
        }
        Form::Line if answer.contains("B") && !answer.contains('=') => {
            let paths: Vec<_> = answer.split(", ").collect();
            let (last, others) = paths.split_last().unwrap();
            let is_test = |path: &String| {
                let ids = path.split("->").map(|name| blocks.iter().position(|it| it == name));
                let ids: Option<Vec<_>> = ids.map(|at| body.layout().nth(at?)).collect();
                ids.is_none_or(|ids| {
                    ids[0] == cfg.entry()
                        && cfg.blocks[ids[ids.len() - 1]].can_exit()
                        && ids.windows(2).all(|it| cfg.successors(it[0]).any(|to| to == it[1]))
                })
            };
            let broken = near_paths(last, &blocks).into_iter().filter(|it| !is_test(it));
            [others.join(", ")]
                .into_iter()
                .chain(broken.map(|it| format!("{answer}, {it}")))
                .collect()
        }
        Form::Line => vec![String::new(), "n=[".into()],
        Form::Colours(k) => {
            let name = |pair: &String| pair.split('=').next().unwrap().to_string();
            let all_alike = right.iter().map(|pair| format!("{}=R0", name(pair)));
            let all_apart =
                right.iter().enumerate().map(|(n, pair)| format!("{}=R{n}", name(pair)));
            let mut all = vec![right[1..].join(" "), all_alike.collect::<Vec<_>>().join(" ")];
            all.extend((right.len() > k).then(|| all_apart.collect::<Vec<_>>().join(" ")));
            all
        }
        Form::Code => {
            let untouched = written(&quiz.study);
            let noisy = answer.replacen("print", "print 77\n    print", 1);
            [noisy, untouched, "x = = 1".into()].into_iter().filter(|it| it != answer).collect()
        }
    }
}

fn written(study: &Study) -> String {
    match study.program.level {
        Some(Level::AsWritten { .. }) => study.program.reading.source.text().into(),
        _ => syntax::write(&study.program.with(&study.body), Labelling::AsListed),
    }
}

fn topics() -> impl Iterator<Item = &'static Topic> {
    registry::practised().map(|(_, topic)| topic)
}

#[test]
fn every_topic_but_run_has_questions() {
    let without = registry::TOPICS.iter().filter(|topic| topic.stages.is_empty());
    assert_eq!(without.map(|topic| topic.name).collect::<Vec<_>>(), ["run"]);
}

/// The program of a student who does all that a pass does but for two things.
fn nearly(text: &str, quiz: &Quiz, question: &Question) -> String {
    let points = |text: &String| question.fault(text).map_or(question.worth, |fault| fault.points);
    let study = study(text).at(Level::ThreeAddress).unwrap();
    let passes = match quiz.topic.name {
        "pipeline" => registry::passes_named(&registry::DEFAULT_PASSES).unwrap(),
        _ => quiz.topic.pass().map(|_| quiz.topic).into_iter().collect(),
    };
    let (stages, _) = Pipeline { passes, repeats: false }.stages(&study).unwrap();
    let on_the_way = stages.iter().flat_map(|stage| {
        let (log, before) = (stage.pass.log(), stage.pass.study());
        log.rewrites().map(move |step| {
            let mut body = Body::clone(&before.body);
            log.edits[..log.edits_in(&step).end].iter().for_each(|edit| edit.apply(&mut body));
            syntax::write(&before.program.with(&body.into()), Labelling::AsListed)
        })
    });
    // What the translation and leaving SSA do comes all at once, so their slips are put in.
    let extra = match quiz.topic.name {
        "lower" => Some(format!("p = a + b * 2\nq = a - b * 2\n{}", question.answer)),
        "unssa" => Some(format!("p = 1\nL0: q = phi(p)\nr = phi(p)\nL00:\n{}", question.answer)),
        _ => None,
    };
    let tried =
        extra.into_iter().chain(on_the_way).filter(|text| points(text) + 2 <= question.worth);
    tried.max_by_key(points).unwrap_or_default()
}

/// The key with two slips: in two answers, or else both in the one that there is.
fn honest(text: &str, quiz: &Quiz) -> Typed {
    let mut typed = quiz.answers();
    let by_hand: Vec<_> = quiz.questions.iter().filter(|it| it.form != Form::Code).collect();
    match (&by_hand[..], &quiz.questions[0]) {
        ([], only) => typed.extend([(only.name.clone(), nearly(text, quiz, only))]),
        ([only], _) => {
            let members: Vec<_> = only.answer.trim_matches(['{', '}']).split(", ").collect();
            typed.insert(only.name.clone(), members[2.min(members.len())..].join(", "));
        }
        ([first, .., last], _) => {
            typed.extend([first, last].map(|it| (it.name.clone(), slips(quiz, it).remove(0))));
        }
    }
    typed
}

/// Every box left blank, and every box filled with all that can be picked.
fn guesses(quiz: &Quiz) -> [Typed; 2] {
    let everything = |question: &Question| match question.form {
        Form::Code => written(&quiz.study),
        Form::Colours(_) => {
            question.choices.iter().map(|(name, _)| format!("{name}=R0 ")).collect()
        }
        _ if question.choices.is_empty() && quiz.topic.is_analysis() => "⊤".into(),
        _ => question.choices.iter().map(|(choice, _)| format!("{choice}, ")).collect(),
    };
    let all = quiz.questions.iter();
    [
        all.clone().map(|it| (it.name.clone(), String::new())).collect(),
        all.map(|it| (it.name.clone(), everything(it))).collect(),
    ]
}

#[test]
fn on_every_topic_the_key_has_full_marks_each_error_costs_and_guessing_loses() {
    let mut failures = Vec::new();
    for (topic, seed) in topics().flat_map(|topic| [1, 2].map(|seed| (topic, seed))) {
        let text = recipe(topic.name, Difficulty::Medium, seed == 2).program(seed);
        let (quiz, mut fail) = (quiz(&text, topic.name), |what: String| {
            failures.push(format!("{} {seed}: {what}", topic.name))
        });
        let key = marks(&quiz, &quiz.answers(), true);
        let [points, worth] = key.total();
        assert!(key.is_all_right() && points == worth && worth > 0, "{:?}\n{text}", key.findings());

        for question in &quiz.questions {
            for slip in slips(&quiz, question) {
                let mut typed = quiz.answers();
                typed.insert(question.name.clone(), slip.clone());
                let script = marks(&quiz, &typed, false);
                let wrong: Vec<_> =
                    script.scores.iter().filter(|it| it.finding.is_some()).collect();
                if script.total()[0] >= worth
                    || !matches!(wrong[..], [it] if it.question == question.name && it.is_cause)
                {
                    fail(format!("{} = {slip}: {:?}", question.name, script.findings()));
                }
            }
        }
        let honest = marks(&quiz, &honest(&text, &quiz), false).total()[0];
        let guessed = guesses(&quiz).map(|typed| marks(&quiz, &typed, false).total()[0]);
        if guessed.iter().any(|&points| points >= honest) || honest >= worth {
            fail(format!("guesses have {guessed:?} and honest work {honest}, of {worth}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

const LOOP: &str = "read n\ns = 0\nL: if n <= 0 goto E\nif n == 3 goto M\ns = s + n\nM: n = n - 1\ngoto L\nE: print s";

fn fault(text: &str, topic: &str, name: &str, answer: &str) -> Option<String> {
    let quiz = quiz(text, topic);
    let question = quiz.questions.iter().find(|it| it.name == name).unwrap();
    question.fault(answer).map(|fault| fault.to_string())
}

#[test]
fn any_valid_answer_is_right() {
    let ssa = "read p\nq = 0\nTop: u = phi(p, v)\nw = phi(q, z)\nif u <= 0 goto Out\nif u == 3 goto Join\ny = w + u\n\
        Join: z = phi(w, y)\nv = u - 1\ngoto Top\nOut: print w";
    let folded = "a = 2\nb = a * 3\nread c\nd = c + b\nprint d";
    for (text, topic, name, answer) in [
        (LOOP, "colouring", "colouring", "s: red, n: blue"),
        (LOOP, "basisPaths", "basis", "[0 1 2 3 4 1 2 4 1 5] [0, 1, 2, 4, 1, 5] [B0 B1 B5]"),
        (LOOP, "edgePairs", "tests", "B0 B1 B5; B0 B1 B2 B4 B1 B2 B3 B4 B1 B5"),
        (LOOP, "prunedSsa", "program", ssa),
        (LOOP, "dominators", "dom(B2)", "b2, 0 B1"),
        (LOOP, "loops", "back edges", "B4 → B1"),
        (LOOP, "intervals", "in(B2)", "s=[0,inf] n=[1, +∞]"),
        (folded, "fold", "program", "read k\nprint k + 6"),
        (
            LOOP,
            "basisPaths",
            "basis",
            "ENTRY->B0->B1->B5->EXIT, B0->B1->B2->B4->B1->B5, 0->1->2->3->4->1->5->exit",
        ),
        (LOOP, "slice", "slice", "1-6, 8"),
        ("func f(n):\nx = n + 1\ny = n + 1\nreturn y", "cse", "program", "x = n + 1\nreturn x"),
        (
            "if a goto L\na = 2\nL: print a",
            "ssa",
            "program",
            "if a0 goto L\na1 = 2\nL: a2 = phi(B1: a1, B0: a0)\nprint a2",
        ),
        (
            "v = 4\nif a goto L\nb = v * 2\nv = b\nL: print v",
            "sccp",
            "program",
            "v = 4\nif a goto L\nb = 8\nv = 8\nL: print v",
        ),
        (
            "while (a) { print(a * 2 + 1); a--; }",
            "lower",
            "program",
            "L: ifFalse a goto E\nt = a * 2\nu = t + 1\nparam u\ncall print, 1\na = a - 1\ngoto L\nE:",
        ),
    ] {
        assert_eq!(fault(text, topic, name, answer), None, "{topic}");
    }
}

#[test]
fn work_that_is_only_hidden_from_the_pass_earns_nothing() {
    let counted =
        "s = 0\ni = 0\nL: if i >= n goto E\nu = 4 * i\ns = s + u\ni = i + 1\ngoto L\nE: print s";
    let invariant = "s = 0\nL: u = a * 4\ns = s + u\nif s < 50 goto M\nn = 0\nM: n = n - 1\nif n > 0 goto L\nprint s";
    for (text, topic, old, new) in [
        (counted, "strength", "u = 4 * i", "j = i\nu = 4 * j"),
        (counted, "rotate", "goto L\n", "if 1 goto L\n"),
        (counted, "unssa", "", ""),
        (invariant, "licm", "u = a * 4\ns = s + u", "s = s + a * 4"),
        ("x = a * 4\ny = a * 4\nprint x, y", "cse", "y = a * 4", "y = 4 * a"),
        ("x = 4\ny = x + 1\nprint y", "fold", "x = 4", "x = 4 + a * 0 + a - a"),
    ] {
        let quiz = quiz(text, topic);
        let fault = quiz.questions.last().unwrap().fault(&text.replace(old, new));
        assert_eq!(fault.as_ref().map(|it| it.points), Some(0), "{topic}: {fault:?}");
    }
}

#[test]
fn no_program_is_asked_for_that_could_not_be_checked() {
    let quiz = quiz(
        "int f(int n) { int s = 0; while (n > 0) { s = s + g(n) * 2; n--; } return s; }",
        "lower",
    );
    assert!(
        quiz.questions.is_empty() && quiz.unasked.unwrap().contains("g is an unknown function")
    );
}

#[test]
fn a_wrong_answer_gets_a_counterexample() {
    let folded = "a = 2\nb = a * 3\nd = c + b\nprint d";
    let told = [
        fault(LOOP, "postDominators", "pdom(B2)", "B1 B2 B3 B4 B5"),
        fault(LOOP, "reaching", "in(B1)", "n@1 s@2 n@6"),
        fault(LOOP, "basisPaths", "basis", "0 1 5; 0 1 2 4 1 5; 0 1 2 4 1 2 4 1 5"),
        fault(LOOP, "colouring", "colouring", "n=R0 s=r0"),
        fault(folded, "fold", "program", "if c > 5 goto L\nc = c + 6\nL: print c"),
        fault(folded, "fold", "program", "b = 6\nd = c + b\nprint d"),
        fault(
            "x = a * 4\ny = a * 4\nprint x, y",
            "cse",
            "program",
            "x = a * 4\ny = 4 * a\nprint x, y",
        ),
    ];
    insta::assert_snapshot!(told.map(Option::unwrap).join("\n"));
}

#[test]
fn a_mistake_that_is_carried_forward_costs_once_unless_marking_is_strict() {
    let quiz = quiz(LOOP, "reaching");
    let forgetful = |(name, set): (String, String)| match name.starts_with("kill") {
        true => (name, set),
        false => (name, set.replace("s@5", "")),
    };
    let typed = quiz.answers().into_iter().map(forgetful).collect();
    let [lenient, strict] = [false, true].map(|is_strict| marks(&quiz, &typed, is_strict));
    assert_eq!((lenient.total(), strict.total()), ([23, 24], [13, 24]));
    assert!(
        lenient.findings()[0].starts_with("gen(B3) should be {s@5}"),
        "{:?}",
        lenient.findings()
    );
}

#[test]
fn a_solver_that_stops_after_one_pass_loses_each_wrong_set_under_strict_marking() {
    let study: Rc<Study> = study(LOOP);
    let (quiz, first) = (quiz(LOOP, "liveness"), &report(LOOP)["liveness"]["passes"][0]);
    let mut typed = quiz.answers();
    for (block, side) in
        study.body.layout().flat_map(|block| ["in", "out"].map(|side| (block, side)))
    {
        let names = first[side][block.index()].to_string().replace(['"', '[', ']'], "");
        typed.insert(format!("{side}({})", study.name(block)), names);
    }
    let wrong = quiz.faults(&typed).len();
    assert!(wrong > 2 && marks(&quiz, &typed, false).total()[0] > 24 - wrong);
    assert_eq!(marks(&quiz, &typed, true).total(), [24 - wrong, 24]);
}
