//! The card that says why a variable has its sign, parity or interval. It goes one step back, and
//! offers the next.

use super::Lattice;
use crate::cfg::EdgeId;
use crate::dataflow::{Members, Number, Side, Values};
use crate::ir::{Point, VarId};
use crate::lesson::engine::{Card, Prose, Selection, Spotlight, Tone, prose, say};

/// It offers to go on along at most so many edges.
const MOST_OFFERED: usize = 6;

impl<N: Number> Lattice<N> {
    pub(super) fn why(&self, var: VarId, point: Point) -> Card {
        let (study, body) = (&*self.study, &self.study.body);
        let mut above = body.walk(point.block).rev().filter(|(at, _)| at.offset < point.offset);
        let Some((before, id)) =
            above.find(|&(_, id)| self.solution.analysis.written(id).contains(var))
        else {
            return self.why_on_the_way_in(var, point);
        };
        let text = self.outcome(id, &self.solution.at(before), &[var].into_iter().collect());
        let operands = body.effects(id).named.minus(&study.ignored);
        let offer = |operand: VarId| {
            (format!("And {} before that?", &body.variables[operand]), asking(before, operand))
        };
        Card {
            text: text.and(say!(study, "That is {}, the last write to {} before here.", id, var)),
            offers: operands.iter().take(MOST_OFFERED).map(offer).collect(),
            spotlight: Spotlight { statements: vec![id], ..Spotlight::default() },
            ..Card::default()
        }
    }

    fn why_on_the_way_in(&self, var: VarId, Point { block, .. }: Point) -> Card {
        let (study, meeting) = (&*self.study, self.last_meeting(block));
        let edges = meeting.sent.iter().map(|&(edge, _)| Some(edge)).chain([None]);
        let ways: Vec<_> =
            edges.zip(&meeting.arrived).filter(|(_, known)| !known.is_unreached()).collect();
        let way = |&(edge, known): &(Option<EdgeId>, &Values<N>)| {
            let value = self.noun(known, var);
            let Some(edge) = edge.map(|edge| &study.cfg.edges[edge]) else {
                return say!(study, "as {} from the entry", value);
            };
            let sent = self.solution.result(edge.from, Side::Out);
            let has_taught =
                self.solution.analysis.leaving(&edge.departure, sent).get(var) != sent.get(var);
            match study.condition(&edge.departure).filter(|_| has_taught) {
                Some(holds) => say!(study, "as {} from {} (since {})", value, edge.from, &*holds),
                None => say!(study, "as {} from {}", value, edge.from),
            }
        };
        let [met, kept] = [&meeting.met, &meeting.kept.now].map(|known| self.noun(known, var));
        let combined = (Self::arrivals(&meeting, var).len() > 1)
            .then(|| say!(study, "Those combine to {}.", met.clone()));
        let widened =
            (met.words != kept.words).then(|| say!(study, "Widening has made it {}.", kept));
        let text = say!(
            study,
            "{} comes into {} {}.",
            var,
            block,
            ways.iter().map(way).collect::<Vec<Prose>>()
        );
        let edges = ways.iter().filter_map(|&(edge, _)| edge).take(MOST_OFFERED);
        let offer = |edge: EdgeId| {
            let from = study.cfg.edges[edge].from;
            (
                format!("And out of {}?", prose::called(study, from)),
                asking(study.body.bottom(from), var),
            )
        };
        let mut offers: Vec<_> = edges.clone().map(offer).collect();
        offers.dedup();
        Card {
            text: text.and(combined).and(widened),
            offers,
            spotlight: Spotlight::default().with_edges(edges, Tone::Evidence),
            ..Card::default()
        }
    }
}

fn asking(point: Point, var: VarId) -> Selection {
    Selection { member: Some(var.index()), ..point.into() }
}
