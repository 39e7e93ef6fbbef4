//! The user's own analyses: reading their rules, and solving them.

use std::collections::BTreeSet;
use std::rc::Rc;

use proptest::prelude::*;
use tacflow::Study;
use tacflow::dataflow::Side;
use tacflow::dataflow::rules::CHOICES;
use tacflow::lesson::{Syllabus, registry};

use crate::analyses::sets;
use crate::claims::listings;
use crate::command::tacflow;
use crate::model::conventions;
use crate::support::*;

const LOOP: &str = "B1\nB1 -> B2\nB2\nB2 -> B3\nB3\nB3 -> B2, EXIT";

/// Each block's gen, kill, in and out, or the refusal.
fn solve(study: &Rc<Study>, rules: &str) -> Result<Vec<[BTreeSet<String>; 4]>, String> {
    let solved = registry::OWN
        .solve(study, &Syllabus { rules: Some(rules.into()), ..Syllabus::default() })
        .map_err(|it| it.to_string())?;
    let of_block = |block| {
        let ([generated, killed], [top, bottom]) = (
            solved.locals(block),
            Side::BOTH.map(|side| solved.after(solved.schedule().visits(), block, side)),
        );
        [generated, killed, top, bottom].map(|set| set.iter().map(ToString::to_string).collect())
    };
    Ok(solved.study().body.layout().map(of_block).collect())
}

/// Any of the usual choices on each line.
pub fn any_rules() -> impl Strategy<Value = String> {
    CHOICES
        .map(|(key, values)| {
            prop::sample::select(values).prop_map(move |value| format!("{key}: {value}\n"))
        })
        .prop_map(|lines| lines.concat())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_rules_of_a_built_in_analysis_give_its_sets(text in listings(), options in conventions()) {
        let study = (registry::OWN.subject)(&study_with(&text, &options)).unwrap();
        for topic in registry::TOPICS.iter().filter(|topic| topic.rules.is_some()) {
            let tops: Vec<_> = solve(&study, topic.rules.unwrap()).unwrap().into_iter().map(|[.., top, _]| top).collect();
            prop_assert_eq!(tops, sets(&study, topic.name, Side::In), "{}", topic.name);
        }
    }

    /// The slow way updates all blocks at once, from the gen and kill that are shown.
    #[test]
    fn any_rules_end_on_the_fixed_point_nearest_to_their_start(text in listings(), options in conventions(), rules in any_rules()) {
        let study = (registry::OWN.subject)(&study_with(&text, &options)).unwrap();
        let rules = rules.replace("given", "nothing");
        let (found, cfg, says) = (solve(&study, &rules).unwrap(), &study.cfg, |line: &str| rules.contains(line));
        let all = solve(&study, &format!("{}\ndirection: forward\nmeet: union\ngen: all\nkill: nothing", rules.lines().next().unwrap())).unwrap().remove(0)[0].clone();
        let either = |is_all| if is_all { all.clone() } else { BTreeSet::new() };
        let (is_forward, start) = (says("forward"), either(says("start: all")));
        let mut sent = vec![start.clone(); found.len()];
        for _ in 0..=found.len() {
            let visit = |block| {
                let sources: Vec<_> = if is_forward { cfg.predecessors(block).collect() } else { cfg.successors(block).collect() };
                let boundary = (if is_forward { block == ENTRY } else { cfg.blocks[block].can_exit() }).then(|| either(says("boundary: all")));
                let arriving = sources.iter().map(|source| sent[source.index()].clone()).chain(boundary);
                let met = arriving.reduce(|a, b| if says("union") { &a | &b } else { &a & &b }).unwrap_or(start.clone());
                &found[block.index()][0] | &(&met - &found[block.index()][1])
            };
            sent = cfg.blocks.indices().map(visit).collect();
        }
        prop_assert_eq!(Vec::from_iter(found.iter().map(|sets| sets[if is_forward { 3 } else { 2 }].clone())), sent);
    }
}

#[test]
fn typed_sets_are_read_however_an_exercise_writes_them() {
    let expected = solve(
        &study(LOOP),
        "direction: forward\nmeet: union\nB1: gen={d1 d2} kill={d10}\nB3: gen={d10} kill={d1}",
    )
    .unwrap();
    assert_eq!(expected[1][2], ["d1", "d2", "d10"].map(String::from).into());
    assert_eq!(expected[2][3], ["d2", "d10"].map(String::from).into());
    for rules in [
        "\u{feff}Direction = Forwards\r\nMEET: may # a comment\r\n\r\ngen(B1) = {d1, d2}, kill(B1) = {d10}\r\nGEN[b3] = { d10 };\r\nKILL[b3] = {d1}",
        "direction: forward\nmeet: union\n| Block | Kill | Gen |\n|---|---|---|\n| B1 | d10 | d₁, d₂ |\n| B2 | – | – |\n| B3 | d1 | d10 |",
        "direction: forward\nmeet: union\nBlock GEN KILL\nB1 {d1, d2} {d10}\nB2 ∅ ∅\nB3: use={d10} def={d1}",
        "direction: forward\rmeet: ∪\rfacts: definitions\rB1 gen {d1,d2} kill {d10}\rB2: gen = ∅, kill = {}\r\tB3:\tkill={d1}\u{a0}gen={d10} // last",
    ] {
        assert_eq!(solve(&study(LOOP), rules).as_ref(), Ok(&expected), "{rules}");
    }
    let found = solve(&study(LOOP), "direction: backward\nmeet: intersection\nfacts: {a + b, (x, 3) m[i] c*d}\nboundary: all except {m[i]}\nB2: kill={a+b}").unwrap();
    assert_eq!(found[0][2], ["(x,3)", "c*d"].map(String::from).into());
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    let base = registry::LIVENESS.rules.unwrap();
    let mistakes = [
        ("meet: union", "meet: onion"),
        ("meet: union\n", ""),
        ("meet:", "meat:"),
        ("gen: used", "gen: all except in"),
        ("gen: used", "gen: used changed"),
        ("gen: used", "gen: used except"),
        ("gen: used", "gen: useful"),
        ("gen: used", "gen: {zz}"),
        ("gen: used", "gen: {a"),
        ("given", "used"),
        ("kill: changed", "out = gen ∪ (in - kill)"),
        ("kill: changed", "kill: changed\nkill: made"),
        ("kill: changed", "B0: kill={a}"),
        ("gen: used\nkill: changed", "B7: gen={a}"),
        ("gen: used\nkill: changed", "B0: gen=a"),
        ("gen: used\nkill: changed", "gen(B0)={a}\nB0: gen={b}"),
    ];
    insta::assert_snapshot!(
        mistakes
            .map(|(right, wrong)| solve(&study("a = b"), &base.replace(right, wrong)).unwrap_err())
            .join("\n")
    );
}

#[test]
fn the_command_takes_rules_from_a_file() {
    let program = root().join("www/examples/largest.tac").display().to_string();
    let (status, printed, _) =
        tacflow(&format!("dataflow --rules - {program}"), registry::LIVENESS.rules.unwrap());
    assert_eq!(
        (status, printed.replace("gen=", "use=").replace("kill=", "def=")),
        (0, tacflow(&format!("liveness {program}"), "").1)
    );
    let (status, _, complaint) = tacflow(&format!("dataflow --rules - {program}"), "meet union");
    assert!(status == 1 && complaint.starts_with("error: -: Line 1 of the rules"), "{complaint}");
}
