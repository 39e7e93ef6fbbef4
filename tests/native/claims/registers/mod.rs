//! What the allocator and the webs say. Each sentence is checked on the function as its round finds it.

pub mod code;
pub mod graph;
pub mod scan;
pub mod webs;

use std::rc::Rc;

use serde_json::{Value, json};
use tacflow::Study;
use tacflow::cfg::Cfg;
use tacflow::lesson::{Allocating, Prose, Rewriting, Selection, Topic};
use tacflow::registers::{Demand, Method, Pick, Reason, Round, Work};

use super::scene::{Said, Scene};
use super::tour::Answer;
use crate::allocating::model::Model;
use crate::allocating::{allocating, mycielskian};
use crate::support::*;

const MOST_STEPS: usize = 40;

/// One moment of an allocation.
pub struct Turn {
    pub done: Rc<Allocating>,
    pub round: usize,
    /// How many of the round's steps come before it.
    pub steps: usize,
    /// The graph after those, if the method has one.
    pub model: Option<Model>,
    /// What is being done, unless this is the answer or a card.
    pub reasons: Vec<Reason>,
}

/// Checks some steps, the cards of some nodes, and the answer.
pub fn tour(
    study: &Rc<Study>,
    topic: &Topic,
    k: usize,
    picks: &[Pick],
    check: &mut dyn FnMut(&Scene, &Prose),
) {
    let method = if topic.name == "colouring" { Method::Colouring } else { Method::LinearScan };
    let done = Rc::new(allocating(study, k, method, picks));
    let (rounds, reasons) = (&done.allocation.rounds, &done.allocation.rewrite.reasons);
    let mut check_at = |round: usize, steps: usize, own: &[Reason], prose: &Prose| {
        let Round { demand, work } = &rounds[round];
        let model = if let Work::Colouring(it) = work {
            Some(Model::of(&it.start, &study.options.allocation, &it.steps[..steps]))
        } else {
            None
        };
        let answer = &Answer::Registers(Box::new(Turn {
            done: Rc::clone(&done),
            round,
            steps,
            model,
            reasons: own.into(),
        }));
        let study = &done.study.with_graph(Cfg::clone(&demand.live.cfg));
        check(&Scene::at_answer(study, &demand.live, topic, answer, 0), prose);
    };
    if rounds.is_empty() {
        return;
    }
    check_at(0, 0, &[], &done.answer().text);
    let steps: Vec<_> = done.log().steps().collect();
    let is_rare = |entries: &std::ops::Range<usize>| {
        !matches!(reasons[entries.start], Reason::Work(..) | Reason::Measure(_))
    };
    for (_, entries) in steps
        .iter()
        .enumerate()
        .filter(|(nth, it)| nth % (1 + steps.len() / MOST_STEPS) == 0 || is_rare(it))
    {
        let (round, before) = match reasons[entries.start] {
            Reason::Work(round, step) => (round, step),
            Reason::MeasureAll(round) | Reason::Spill(round, ..) => (round, 0),
            Reason::Finish(_) => (rounds.len() - 1, 0),
            _ => (0, 0),
        };
        check_at(round, before, &reasons[entries.clone()], &done.step(entries.clone()).text);
        let is_work = matches!(reasons[entries.start], Reason::Work(..));
        let nodes = rounds[round]
            .demand
            .nodes
            .iter()
            .skip(before % 3)
            .step_by(3)
            .take(5)
            .filter(|_| is_work);
        let cards = nodes.filter_map(|var| {
            done.inspect(
                entries.clone(),
                Selection { member: Some(var.index()), ..Selection::default() },
            )
        });
        let text: Prose = cards.map(|card| card.text).collect();
        check_at(round, before + usize::from(is_work), &[], &text);
    }
}

/// Programs that give the allocator odd things to say, each with its options and its k.
pub fn odd_cases() -> Vec<(String, Value, usize)> {
    let calls = "p = ax\nq = bx\nr = f(p)\ns = r + q\nif s goto L\nq = s\nL: ax = s\nprint q";
    let special = json!({ "allocation": { "precoloured": ["ax", "bx"], "clobbered": ["ax"] }, "liveOut": ["ax", "s"] });
    vec![
        (calls.into(), special, 3),
        (calls.into(), json!({ "allocation": { "precoloured": ["ax", "bx"], "coalescing": "none" } }), 3),
        ("a = 1\nb = 2\nc = 3\nd = 4\ne = 5\nf = 6\nprint a\nprint b\nprint c\nprint d\nprint e\nprint f".into(), json!({}), 3),
(mycielskian(8), json!({}), 3),
        ("a[0] = 1\nb = 2\nc = b + 1\nd = b + c\nprint d\nprint a[0]".into(), json!({}), 2),
        (
            "a -- b, c\nd -- e, f\nb -- f, g\nc -- g\ne -- g\nf -- c\nb -- e\na = d".into(),
            json!({}),
            3,
        ),
        ("a -- b\nb -- c\nc -- d\na = d".into(), json!({}), 2),
        (
            read(&root().join("www/examples/reused.tac")),
            json!({ "allocation": { "byWeb": true } }),
            3,
        ),
    ]
}

impl<'a> Said<'a> {
    pub fn turn(&self) -> &'a Turn {
        let Answer::Registers(turn) = self.answer else { panic!("this topic has no registers") };
        turn
    }

    pub fn own_round(&self) -> &'a Round {
        &self.turn().done.allocation.rounds[self.turn().round]
    }

    pub fn demand(&self) -> &'a Demand {
        &self.own_round().demand
    }
}
