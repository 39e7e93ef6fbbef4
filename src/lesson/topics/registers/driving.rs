//! The card of a node: what the student can do with it next, and why the rest is not allowed.

use std::collections::BTreeMap;

use super::Allocating;
use super::allocating::Stage;
use super::colouring::{judged, label, nodes};
use crate::ir::VarId;
use crate::lesson::engine::prose::estimate;
use crate::lesson::engine::{Card, CardChoice, CardLine, Noun, Prose, say};
use crate::registers::{Deed, Graph, Objection, Pick, Reason};
use crate::study::Study;

/// A card tells of the moves to at most so many other nodes.
const MOST_MOVES: usize = 3;

impl Allocating {
    /// The card of the node that `var` is part of.
    pub(super) fn card(&self, stage: Stage, var: VarId) -> Option<Card> {
        let graph = self.graph(stage).filter(|graph| graph.demand.nodes.contains(var))?;
        let (study, node) = (self.study_in(stage.round), graph.node_of(var));
        let mut card = Card {
            title: format!("What can be done with {}?", label(&graph, node)),
            ..Card::default()
        };
        let mut offer = |label: String, deed, nodes: &[VarId]| {
            card.choices.extend(self.choice(
                stage,
                label,
                deed,
                nodes.iter().map(|&node| study.body.variables[node].into()).collect(),
            ));
        };

        let mut objections = Vec::new();
        for (deed, verb) in
            [(Deed::Simplify, "Simplify"), (Deed::Freeze, "Freeze"), (Deed::Spill, "Spill")]
        {
            match graph.objection(deed, node) {
                None => offer(format!("{verb} {} next", label(&graph, node)), deed, &[node]),
                Some(objection) if !objections.contains(&objection) => objections.push(objection),
                Some(_) => {}
            }
        }
        let mut text: Prose =
            objections.into_iter().map(|it| object(study, &graph, node, it)).collect();
        let partner =
            |id| graph.ends(id).into_iter().find(|&end| end != node).map(|other| (other, id));
        let moves: BTreeMap<_, _> = graph.moves[node].iter().filter_map(partner).collect();
        for (other, id) in moves.into_iter().take(MOST_MOVES) {
            match graph.trial(id).is_some_and(|trial| trial.passes) {
                true => offer(
                    format!("Coalesce it with {} next", label(&graph, other)),
                    Deed::Coalesce,
                    &[node, other],
                ),
                false => text = text.and(judged(study, &graph, id)),
            }
        }
        if graph.left.contains(node) {
            card.lines.push(CardLine::new("degree", graph.degree(node).to_string()));
            card.lines
                .extend(graph.cost(node).map(|cost| CardLine::new("spill cost", estimate(cost))));
        }
        Some(Card { text, ..card })
    }

    /// A choice for the step after `stage`. It takes the place of any that were made for later steps.
    fn choice(
        &self,
        Stage { round, steps: step }: Stage,
        label: String,
        deed: Deed,
        names: Vec<String>,
    ) -> Option<CardChoice> {
        let is_next =
            |reason: &Reason| matches!(*reason, Reason::Work(r, s) if (r, s) == (round, step));
        let entry = self.allocation.rewrite.reasons.iter().position(is_next)?;
        let seeks =
            self.allocation.rewrite.log.entries[..=entry].iter().filter(|it| !it.continues).count()
                as u64;
        let earlier =
            self.syllabus.picks.iter().filter(|pick| (pick.round, pick.step) < (round, step));
        Some(CardChoice {
            label,
            picks: earlier.cloned().chain([Pick { round, step, deed, names }]).collect(),
            seeks,
        })
    }
}

fn object(study: &Study, graph: &Graph, node: VarId, objection: Objection) -> Prose {
    let (it, k) = (nodes(graph, [node]), graph.k());
    match objection {
        Objection::Gone => say!(study, "{} has left the graph.", it)
            .and("To choose what happens to it, go back to an earlier step."),
        Objection::Fixed => say!(study, "{} is a register, so it stays in the graph.", it),
        Objection::Crowded => {
            let degree = Noun::count(graph.degree(node), "neighbour");
            say!(
                study,
                "{} has {}, not fewer than {}, so it cannot be simplified or frozen.",
                it,
                degree,
                k
            )
        }
        Objection::Moves => say!(
            study,
            "{} has a move, which must be coalesced or frozen before it is simplified.",
            it
        ),
        Objection::NoMoves => Prose::default(),
        Objection::Easy(easy) => {
            say!(
                study,
                "Nothing is picked to spill while {} has fewer than {} neighbours.",
                nodes(graph, [easy]),
                k
            )
        }
        Objection::Carrier => say!(
            study,
            "{} only carries a value to or from a slot, so spilling it would gain nothing.",
            it
        ),
    }
}
