//! The interference graph, and each step of colouring it.

use std::collections::BTreeSet;

use tacflow::ir::{VarId, VarSet};
use tacflow::registers::{Reason, Step, Work};

use super::super::Check;
use super::super::scene::{Said, ids, members};
use crate::allocating::chromatic_number;
use crate::allocating::model::{Model, Node};
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("{} {is a register|are registers} already, and cannot be spilled or given another.", |s| s.all(0, |var: VarId| s.demand().bank.all().any(|it| s.demand().bank.name(it) == s.body.variables[var].trim_end_matches('\'')))),
    ("A call overwrites {}, so nothing that is live across one can have {it|them}.", |s| s.all(0, |var: VarId| s.study.options.allocation.clobbered.iter().any(|it| it == s.body.variables[var].trim_end_matches('\'')))),
    ("{} has a value on entry", |s| s.body.variables.parameters.contains(&s.var(0)) || s.live.on_entry().contains(s.var(0))),
    ("{} writes {} while others are live", |s| s.body.writes(s.id(0)).contains(s.var(1))),
    ("{} is live just after the write at {}", |s| s.live_at(s.after(s.id(1))).contains(s.var(0))),
    ("{} is live across the call at {}", |s| s.statement(1).calls() && s.live_at(s.after(s.id(1))).minus(&s.body.writes(s.id(1))).contains(s.var(0))),
    ("{}, so it interferes with {}.", |s| {
        let cause = s.clause();
        let (var, others) = match cause.claim.wording {
            "{} has a value on entry" => (cause.var(0), s.model().start.whole.on_entry.clone()),
            "{} writes {} while others are live" => (cause.var(1), s.live_at(s.after(cause.id(0)))),
            "{} is live just after the write at {}" => (cause.var(0), s.body.writes(cause.id(1))),
            _ => (cause.var(0), s.demand().clobbered()),
        };
        s.ids(1).is_subset(&members(&others.within(&s.model().start.whole.neighbours[var])))
    }),
    ("{} interferes with {}, since one is written while the other is live, or both at once.", |s| s.all(1, |other| s.is_overwritten(s.var(0), other) || s.is_overwritten(other, s.var(0)))),
    ("{} interferes with nothing.", |s| s.model().degree(&s.node(0)) == 0),
    ("A move joins {} to {}, and a move by itself is no interference.", |s| s.nodes(1) == s.model().partners(&s.node(0))),
    ("The graph has {}, {} and {}.", |s| {
        let (model, nodes) = (s.model(), s.demand().nodes.iter().map(|var| Node::from([var])));
        [s.number(0), 2 * s.number(1), s.number(2)] == [s.demand().nodes.len(), nodes.map(|it| model.degree(&it)).sum(), model.open_moves().len()]
    }),

    ("{} has {} left, fewer than {}, so a register will be free for it whatever they get. It goes on the stack.",
        |s| s.model().degree(&s.node(0)) == s.number(1) && s.number(1) < s.number(2) && s.own_round().outcome().register[s.var(0)].is_some()),
    ("{} and {} cannot share a register, so the move at {} has to stay.", |s| s.model().clash(&s.node(0), &s.node(1)) && s.is_move(2, 0)),
    ("The move at {} joins {} and {}, which do not interfere.", |s| !s.model().clash(&s.node(1), &s.node(2)) && s.is_move(0, 1)),
    ("Briggs's test passes: as one node they have {}, fewer than {}.", |s| s.briggs() == s.number(0) && s.number(0) < s.number(1)),
    ("Briggs's test fails: as one node they have {}, not fewer than {}.", |s| s.briggs() == s.number(0) && s.number(0) >= s.number(1)),
    ("George's test passes: {} brings {} no new significant neighbour.", |s| s.model().george(&s.node(0), &s.node(1)).is_empty()),
    ("George's test fails: {} {is a significant neighbour|are significant neighbours} of {}, but not of {}.", |s| {
        let (model, from, into) = (s.model(), s.node(1), s.node(2));
        s.nodes(0) == model.george(&from, &into).into_iter().collect() && (model.is_fixed(&into) || !model.george(&into, &from).is_empty())
    }),
    ("No node can be simplified, and no move can be coalesced.", |s| s.model().is_stuck()),
    ("{} has fewer than {} neighbours. It gives up hope of merging with {}, and can then be simplified.", |s| s.model().degree(&s.node(0)) < s.number(1) && s.nodes(2) == s.model().partners(&s.node(0))),
    ("Every node that is left to colour has {} or more neighbours.", |s| s.model().to_colour().iter().all(|it| s.model().degree(it) >= s.number(0))),
    ("{} is the cheapest to spill for its degree: it costs {}, and has {}.", |s| {
        let (model, price) = (s.model(), s.model().price(&s.node(0)));
        let is_as_said = (s.words(1).parse::<f64>().unwrap() / s.number(2) as f64 - price).abs() <= price / 100.0;
        is_as_said && model.degree(&s.node(0)) == s.number(2) && model.to_colour().iter().all(|it| model.price(it) >= price)
    }),

    ("{} comes off the stack.", |s| *s.popped() == s.node(0)),
    ("{} has {}", |s| s.model().taken(s.popped()).get(&s.node(0)).is_some_and(|it| it.index() == s.number(1))),
    ("{} is a register", |s| s.model().taken(s.popped()).contains_key(&s.node(0)) && s.model().is_fixed(&s.node(0))),
    ("Of its neighbours, {}.", |s| s.prose.claims().iter().filter(|it| ["{} has {}", "{} is a register"].contains(&it.wording)).count() == s.model().taken(s.popped()).len()),
    ("No neighbour has a register yet.", |s| s.model().taken(s.popped()).is_empty()),
    ("{} is the first that is free.", |s| s.model().first_free(s.popped()) == Some(s.number(0).into())),
    ("{} is free, so it need not spill after all.", |s| s.model().first_free(s.popped()) == Some(s.number(0).into()) && s.was_picked()),
    ("No register is free, so it spills.", |s| s.model().first_free(s.popped()).is_none()),

    ("{} has left the graph.", |s| !s.model().is_left(&s.node(0))),
    ("{} is a register, so it stays in the graph.", |s| s.model().is_fixed(&s.node(0))),
    ("{} has {}, not fewer than {}, so it cannot be simplified or frozen.", |s| s.model().degree(&s.node(0)) == s.number(1) && s.number(1) >= s.number(2)),
    ("{} has a move, which must be coalesced or frozen before it is simplified.", |s| !s.model().partners(&s.node(0)).is_empty()),
    ("Nothing is picked to spill while {} has fewer than {} neighbours.", |s| s.model().to_colour().contains(&s.node(0)) && s.model().degree(&s.node(0)) < s.number(1)),
    ("{} only carries a value to or from a slot, so spilling it would gain nothing.", |s| s.node(0).iter().all(|&var| s.demand().carriers.contains(var))),

    ("With no spilling, its graph needs exactly {}.", |s| s.demand().nodes.len() > 12 || chromatic_number(s.model()) == s.number(0)),
    ("With no spilling, its graph needs between {} and {} registers.", |s| s.number(0) < s.number(1) && s.demand().nodes.len() > 12),
];

impl<'a> Said<'a> {
    fn model(&self) -> &'a Model {
        self.turn().model.as_ref().unwrap()
    }

    fn node(&self, noun: usize) -> Node {
        self.model().node(self.var(noun))
    }

    fn nodes(&self, noun: usize) -> BTreeSet<Node> {
        self.list(noun).iter().map(|&var| self.model().node(var.into())).collect()
    }

    /// Whether the statement of one noun is a move between the nodes of two others.
    fn is_move(&self, statement: usize, first: usize) -> bool {
        let moves = self.model().start.whole.moves.iter_enumerated();
        moves
            .filter(|(_, it)| it.statement == self.id(statement))
            .any(|(id, _)| self.model().ends(id) == [self.node(first), self.node(first + 1)])
    }

    /// Briggs's count for the move of the sentence before this one.
    fn briggs(&self) -> usize {
        let of_move = self.clause();
        self.model().briggs(&of_move.node(1), &of_move.node(2))
    }

    fn popped(&self) -> &'a Node {
        self.model().stack.last().unwrap()
    }

    fn was_picked(&self) -> bool {
        let (Work::Colouring(colouring), [Reason::Work(..)]) =
            (&self.own_round().work, &self.turn().reasons[..])
        else {
            return false;
        };
        self.popped().iter().any(|&var| colouring.steps.contains(&Step::Spill(var)))
    }

    /// Whether `other` is live, or written too, where `var` is written.
    fn is_overwritten(&self, var: VarId, other: VarId) -> bool {
        let written = |id| {
            let own = self.body.writes(id).plus(&self.body.possible_writes(id));
            own.plus(&self.demand().made_by(id).into_iter().collect::<VarSet>())
        };
        let is_phi_of =
            |block, var| self.body.phis(block).any(|id| self.body.writes(id).contains(var));
        let on_entry = &self.model().start.whole.on_entry;
        ids([var, other]).is_subset(&members(on_entry))
            || self.body.layout().any(|block| is_phi_of(block, var) && is_phi_of(block, other))
            || self.body.all().any(|id| {
                written(id).contains(var)
                    && self.live_at(self.after(id)).plus(&written(id)).contains(other)
            })
    }
}
