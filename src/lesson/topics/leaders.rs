//! Why a statement is a leader or is not, for the Blocks lesson and for practice.

use crate::cfg::{Leader, Leaders};
use crate::ir::{Flow, StmtId, Tags};
use crate::lesson::engine::{Prose, say};
use crate::study::Study;

/// Which statements are leaders, under the conventions and in a listing like this one.
pub fn leader_rule(study: &Study) -> Prose {
    let (statements, rule) = (&study.body.listing.statements, study.options.leaders);
    let basic = match rule {
        Leaders::Labels => say!(
            study,
            "A block starts at the first statement, at every label or jump target, and after \
             every jump or return."
        ),
        Leaders::Targets => say!(
            study,
            "A block starts at the first statement, at every jump target, and after every jump or \
             return."
        ),
        Leaders::Statements => {
            let has_joiners = study.cfg.blocks.len() < statements.len();
            return say!(study, "Every statement is a node of its own.").and(has_joiners.then(
                || {
                    say!(
                        study,
                        "But a label on its own starts the node of the statement after it, and \
                     phis and arrows join the statement above them."
                    )
                },
            ));
        }
    };
    let headed = || statements.iter().map(|each| &each.tags).filter(|tags| tags.heading.is_some());
    let others = [
        (headed().any(|tags| !tags.names_node()), "under every heading"),
        (headed().any(Tags::names_node), "at every statement in labelled brackets"),
        (
            statements.iter().any(|each| each.tags.leads.is_some())
                || !study.body.listing.onward.is_empty(),
            "wherever the code's own structure parts or joins ways",
        ),
        (study.options.separate_conditions, "at every test"),
    ];
    let others = others.into_iter().filter(|&(applies, _)| applies);
    basic.and(others.map(|(_, place)| say!(study, "One also starts {}.", place)).collect::<Prose>())
}

/// Why a statement inside a block does not start one.
pub fn why_not_leader(study: &Study, id: StmtId) -> Prose {
    match (study.options.leaders, study.body.listing.statements[id].tags.label.as_deref()) {
        (Leaders::Statements, _) => say!(
            study,
            "{} is not a leader: a label, a phi or a line of arrows is not a node by itself.",
            id
        ),
        (_, Some(label)) => say!(
            study,
            "{} is not a leader: nothing jumps to its label, {}, and it follows no jump.",
            id,
            label
        ),
        (_, None) => {
            say!(study, "{} is not a leader: nothing jumps to it, and it follows no jump.", id)
        }
    }
}

/// Every rule that makes `leader` one: its name, and how it applies here.
pub fn rules(study: &Study, leader: &Leader) -> Vec<(&'static str, Prose)> {
    let statements = &study.body.listing.statements;
    let tags = &statements[leader.statement].tags;
    let mut rules = Vec::new();
    if leader.is_first {
        rules.push(("first statement", say!(study, "it is the first statement")));
    }
    if tags.names_node() {
        rules.push(("label", say!(study, "it has a label of its own")));
    } else if let Some(heading) = &tags.heading {
        rules.push(("heading", say!(study, "it is under the heading {}", &**heading)));
    }
    if let Some(jumper) = leader.target_of {
        rules.push(("jump target", say!(study, "{} jumps to it", jumper)));
    } else if let Some(source) = leader.reached_from {
        rules.push(("ways meet", say!(study, "control comes to it from {}", source)));
    } else if let Some(label) = tags.label.as_deref().filter(|_| leader.is_labelled) {
        rules.push(("label", say!(study, "it has the label {}", label)));
    }
    if leader.follows_jump && !statements[leader.statement - 1].code.is_terminator() {
        rules.push((
            "after a branch or a loop",
            say!(
                study,
                "control does not come to it from {}, which is before it",
                leader.statement - 1
            ),
        ));
    } else if leader.follows_jump {
        let (rule, what) = match statements[leader.statement - 1].code.flow {
            Flow::Return(_) => ("after a return", "return"),
            Flow::Halt(_) => ("after a halt", "halt"),
            _ => ("after a jump", "jump"),
        };
        rules.push((rule, say!(study, "it comes right after a {}", what)));
    }
    if rules.is_empty() {
        rules.push(match (tags.leads, study.options.leaders) {
            (Some(reason), _) => ("the code's own structure", reason.into()),
            (None, Leaders::Statements) => {
                ("every statement", say!(study, "every statement is a node of its own"))
            }
            (None, _) => ("test", say!(study, "each test has a block of its own")),
        });
    }
    rules
}

/// `Line 3 is a leader: line 7 jumps to it.`
pub fn why_leader(study: &Study, leader: &Leader) -> Prose {
    let reasons: Vec<_> = rules(study, leader).into_iter().map(|(_, reason)| reason).collect();
    say!(study, "{} is a leader: {}.", leader.statement, reasons)
}
