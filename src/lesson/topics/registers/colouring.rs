//! What each step of colouring says. It is told of the graph as it is just before the step.

use std::collections::BTreeMap;

use crate::ir::{Effects, VarId, VarSet};
use crate::lesson::engine::prose::estimate;
use crate::lesson::engine::{Narration, Noun, Prose, SetView, Spotlight, say};
use crate::registers::{George, Graph, MoveId, Register, Step, Trial};
use crate::study::Study;

pub const PURPOSE: &str = "Two variables interfere if one is written while the other is live, or if \
                           both are live on entry. They cannot share a register, so giving out k \
                           registers is colouring this graph with k colours.";

const SIGNIFICANT: &str =
    "A neighbour is significant if it has k or more neighbours itself, or is a register.";
/// A node's name lists at most so many of its variables.
const MOST_MEMBERS: usize = 4;

/// `a`, or `a&b` for a node that the two have been merged into.
pub fn label(graph: &Graph, node: VarId) -> String {
    let (members, names) =
        (graph.members(node).collect::<VarSet>(), &graph.demand.body().variables);
    let listed = members.iter().take(MOST_MEMBERS).map(|var| &names[var]);
    listed.chain((members.len() > MOST_MEMBERS).then_some("…")).collect::<Vec<_>>().join("&")
}

/// Some nodes, in a sentence.
pub fn nodes(graph: &Graph, nodes: impl IntoIterator<Item = VarId>) -> Noun {
    Noun::listing(nodes, |node| label(graph, node))
}

/// Tells of a step, which the student may have `picked`.
pub fn tell(study: &Study, graph: &Graph, step: Step, picked: bool) -> Narration {
    let titled =
        |what: &str, node, text| Narration::new(format!("{what}: {}", label(graph, node)), text);
    let of_move = |what: &str, id: MoveId| {
        let [a, b] = graph.ends(id).map(|end| label(graph, end));
        let spotlight =
            Spotlight { statements: vec![graph.whole.moves[id].statement], ..Spotlight::default() };
        Narration::new(format!("{what}: {a} and {b}"), judged(study, graph, id)).lighting(spotlight)
    };
    let mut narration = match step {
        Step::Simplify(node) => titled("Simplify", node, simplify(study, graph, node)),
        Step::Coalesce(id) => with_counts(of_move("Coalesce", id), graph, id),
        Step::Postpone(id) => with_counts(of_move("Not yet", id), graph, id),
        Step::Constrain(id) => of_move("Constrained", id),
        Step::Freeze(node) => titled("Freeze", node, freeze(study, graph, node, picked)),
        Step::Spill(node) => {
            with_price(titled("Spill choice", node, spill(study, graph, node, picked)), graph, node)
        }
        Step::Select(node) => select(study, graph, node),
    };
    narration.title += if picked { " (your choice)" } else { "" };
    narration
}

/// Adds the stack, as the step leaves it.
pub fn with_stack(narration: Narration, graph: &Graph) -> Narration {
    let first = graph.stack.len().saturating_sub(SetView::BRIEF);
    let names: Vec<_> = graph.stack[first..].iter().map(|&node| label(graph, node)).collect();
    narration.with("stack", format!("[{}{}]", if first > 0 { "… " } else { "" }, names.join(" ")))
}

/// What the tests say of a move.
pub fn judged(study: &Study, graph: &Graph, id: MoveId) -> Prose {
    let (k, one) = (graph.k(), |node| nodes(graph, [node]));
    let ([a, b], statement) = (graph.ends(id), graph.whole.moves[id].statement);
    let Some(Trial { briggs, george, .. }) = graph.trial(id) else {
        return say!(
            study,
            "{} and {} cannot share a register, so the move at {} has to stay.",
            one(a),
            one(b),
            statement
        );
    };
    let briggs = briggs.map(|significant| {
        let count = Noun::count(significant.len(), "significant neighbour");
        match significant.len() < k {
            true => say!(
                study,
                "Briggs's test passes: as one node they have {}, fewer than {}.",
                count,
                k
            ),
            false => say!(
                study,
                "Briggs's test fails: as one node they have {}, not fewer than {}.",
                count,
                k
            ),
        }
    });
    let george = george.map(|George { from, into, brought }| {
        say!(study, "George's test fails: {} {is a significant neighbour|are significant neighbours} of {}, but not of {}.", nodes(graph, brought.iter()), one(from), one(into))
            .or(|| say!(study, "George's test passes: {} brings {} no new significant neighbour.", one(from), one(into)))
    });
    say!(
        study,
        "The move at {} joins {} and {}, which do not interfere.",
        statement,
        one(a),
        one(b)
    )
    .and(briggs)
    .and(george)
}

fn with_counts(mut narration: Narration, graph: &Graph, id: MoveId) -> Narration {
    let Trial { briggs, george, .. } = graph.trial(id).expect("its ends do not interfere");
    let counted = |set: &VarSet| {
        let listed: Vec<_> =
            set.iter().take(SetView::BRIEF).map(|node| label(graph, node)).collect();
        format!(
            "|{{{}{}}}| = {}",
            listed.join(" "),
            if set.len() > listed.len() { " …" } else { "" },
            set.len()
        )
    };
    narration.text = narration.text.and(SIGNIFICANT);
    let tests = [("Briggs", briggs), ("George", george.map(|it| it.brought))];
    tests
        .into_iter()
        .filter_map(|(name, set)| Some((name, counted(&set?))))
        .fold(narration, |all, (name, count)| all.with(name, count))
}

fn simplify(study: &Study, graph: &Graph, node: VarId) -> Prose {
    say!(
        study,
        "{} has {} left, fewer than {}, so a register will be free for it whatever they get. It goes on the stack.",
        nodes(graph, [node]),
        Noun::count(graph.degree(node), "neighbour"),
        graph.k()
    )
}

fn freeze(study: &Study, graph: &Graph, node: VarId, picked: bool) -> Prose {
    let stuck =
        (!picked).then(|| say!(study, "No node can be simplified, and no move can be coalesced."));
    let partners: VarSet =
        graph.moves[node].iter().flat_map(|id| graph.ends(id)).filter(|&end| end != node).collect();
    Prose::from(stuck).and(say!(
        study,
        "{} has fewer than {} neighbours. It gives up hope of merging with {}, and can then be simplified.",
        nodes(graph, [node]),
        graph.k(),
        nodes(graph, partners.iter())
    ))
}

fn spill(study: &Study, graph: &Graph, node: VarId, picked: bool) -> Prose {
    let cheapest = (!picked).then(|| {
        say!(
            study,
            "{} is the cheapest to spill for its degree: it costs {}, and has {}.",
            nodes(graph, [node]),
            &*estimate(graph.cost(node).unwrap_or(f64::INFINITY)),
            Noun::count(graph.degree(node), "neighbour")
        )
    });
    let fate = match study.options.allocation.pessimistic {
        true => "By Chaitin's rule it spills, with no second chance.",
        false => "It goes on the stack all the same, in case a register turns out to be free.",
    };
    say!(study, "Every node that is left to colour has {} or more neighbours.", graph.k())
        .and(cheapest)
        .and(fate)
}

/// Adds the sum of a node's reads and writes, by the weights of their loops, and that for each neighbour.
fn with_price(mut narration: Narration, graph: &Graph, node: VarId) -> Narration {
    let (demand, body) = (&graph.demand, graph.demand.body());
    let (members, mut counts) =
        (graph.members(node).collect::<VarSet>().minus(&demand.carriers), BTreeMap::new());
    for id in body.all() {
        let Effects { named, writes, .. } = body.effects(id);
        let count = members.within(&named).len() + members.within(&writes).len();
        *counts.entry(demand.weight(body.homes[id]).to_bits()).or_insert(0) += count;
    }
    let term =
        |(weight, count): (u64, usize)| format!("{}×{count}", estimate(f64::from_bits(weight)));
    let terms: Vec<_> = counts.into_iter().filter(|&(_, count)| count > 0).map(term).collect();
    let (cost, degree) = (graph.cost(node).unwrap_or(f64::INFINITY), graph.degree(node));
    if !terms.is_empty() {
        narration.text =
            narration.text.and("A read or a write costs ten times more for each loop around it.");
        narration = narration.with("cost", format!("{} = {}", terms.join(" + "), estimate(cost)));
    }
    narration.with(
        "cost / degree",
        format!("{} / {degree} = {}", estimate(cost), estimate(cost / degree as f64)),
    )
}

fn select(study: &Study, graph: &Graph, node: VarId) -> Narration {
    let bank = &graph.demand.bank;
    let register = |number: Register| Noun::listing([number], |number| bank.name(number));
    let taken: BTreeMap<_, _> = graph.taken(node).collect();
    let held =
        taken.iter().map(|(&other, &number)| match label(graph, other) == bank.name(number) {
            true => say!(study, "{} is a register", nodes(graph, [other])),
            false => say!(study, "{} has {}", nodes(graph, [other]), register(number)),
        });
    let held = say!(study, "Of its neighbours, {}.", held.collect::<Vec<_>>())
        .or(|| say!(study, "No neighbour has a register yet."));
    let free = graph.first_free(node);
    let result = match free {
        Some(number) if graph.degree(node) >= graph.k() => {
            say!(study, "{} is free, so it need not spill after all.", register(number))
        }
        Some(number) => say!(study, "{} is the first that is free.", register(number)),
        None => say!(study, "No register is free, so it spills."),
    };
    let outcome = free.map_or("spills".into(), |number| format!("gets {}", bank.name(number)));
    let text = say!(study, "{} comes off the stack.", nodes(graph, [node])).and(held).and(result);
    Narration::new(format!("Select: {} {outcome}", label(graph, node)), text)
}
