//! Hints and diagnoses. A rule is checked by following it to the letter, which must give the key.

use crate::support::ENTRY;
use serde_json::json;
use tacflow::cfg::EdgeId;
use tacflow::dataflow::{Def, Side, Update};
use tacflow::ir::{BlockId, Body, StmtId, VarId};
use tacflow::practice::{Key, Names, Slot};
use tacflow::{Options, Study};

use super::Check;
use super::scene::{Ids, Said, ids, members};
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("It has {}.", |s| s.number(0) == s.right().len()),
    ("The answer is {}.", |s| s.words(0).trim_matches(['{', '}']).split_whitespace().map(String::from).collect::<Names>() == s.right()),
    ("Leave out {}, which {is|are} set to be no variable.", |s| s.names(&s.ids(0)).iter().all(|name| s.study.options.ignore.contains(name))),
    ("A call, a load or other code here may read {}, which counts as a read.",
        |s| s.all(0, |var| s.asked_statements().iter().any(|&id| s.body.reads(id).contains(var)))),
    ("Go down the block, and keep each variable that is read before the block writes it.", |s| {
        let unnamed = &s.named("which counts as a read", 0) & &s.exposed(&s.asked_statements(), Body::reads);
        s.gives_key(&s.exposed(&s.asked_statements(), Body::named_reads) | &unnamed)
    }),
    ("Keep each variable that is certain to be assigned in the block.", |s| s.gives_key(s.any_of(&s.asked_statements(), Body::writes))),
    ("Keep each variable that is certain to be assigned in the block before any read of it.",
        |s| s.gives_key(&s.any_of(&s.asked_statements(), Body::writes) - &s.exposed(&s.asked_statements(), Body::reads))),
    ("out is the union of the in sets of all the block's successors.", |s| {
        let along = |words, edge: EdgeId| s.others(words).filter(|said| said.number(0) == edge.index()).flat_map(|said| said.ids(1)).collect();
        let arriving = |&edge: &EdgeId| &(&s.standing(s.cfg.edges[edge].to, Side::In) - &along("take away", edge)) | &along("a phi reads", edge);
        s.gives_key(&s.cfg.blocks[s.asked_block()].outgoing.iter().flat_map(arriving).collect() | &s.named("live at exit", 1))
    }),
    ("Along {}, take away {}, which {is|are} written there.", |s| s.ids(1) == members(&s.live.analysis.along(s.number(0).into()).unwrap().killed)),
    ("Along {}, add {}, which a phi reads there.", |s| s.ids(1) == members(&s.live.analysis.along(s.number(0).into()).unwrap().generated)),
    ("{} can leave the function, so add what is live at exit: {}.", |s| s.cfg.blocks[s.block(0)].can_exit()),
    ("Take each set as it stands at this visit: from this pass if it has been computed, and else from the last.",
        |s| matches!(s.slot(), Slot::Live(Some(_), ..))),
    ("in = {} ∪ (out − {}).", |s| {
        let (block, Slot::Live(pass, ..)) = (s.asked_block(), s.slot()) else { return false };
        let out = match (s.others("in comes first").count(), pass) {
            (0, _) => s.key_ids(Slot::Live(pass, block, Side::Out)),
            (_, Some(pass @ 1..)) => s.key_ids(Slot::Live(Some(pass - 1), block, Side::Out)),
            _ => Ids::new(),
        };
        let caught = s.named("An exception", 0).into_iter().flat_map(|handler| s.standing(handler.into(), Side::In)).collect();
        s.gives_key(&(&s.key_ids(Slot::Use(block)) | &(&out - &s.key_ids(Slot::Def(block)))) | &caught)
    }),
    ("in comes first, so take out from the pass before, or as empty in the first.", |s| s.study.options.update == Update::InFirst),
    ("An exception may come before any write, so add the in set of {}.", |s| s.ids(0) == ids(s.cfg.handlers(s.asked_block()))),
    ("Keep the block itself, and each block that no path from the entry to it can avoid.", |s| {
        let dominators = s.cfg.blocks.indices().filter(|&other| s.dominates(other, s.asked_block()));
        dominators.map(|block| s.study.name(block).into()).collect::<Names>() == s.right()
            && (s.is_reached(s.asked_block()) || s.others("no path reaches").count() == 1)
    }),
    ("But a block that no path reaches has none.", |s| s.is_reached(s.asked_block()) || s.right().is_empty()),

    ("That would be right under another convention, in which {}.", |s| s.under(s.words(0)).set(s.slot()) == *s.given()),
    ("{} is not a variable of this function.", |s| s.given().contains(s.words(0)) && s.body.variables.named(s.words(0)).is_none()),
    ("{} is left out of the sets here.", |s| s.is_extra(0) && s.study.options.ignore.iter().any(|name| name == s.words(0))),
    ("in and out are swapped: in is at the top of a block, and out at its bottom.", |s| {
        let (key, _, answers) = s.marking.unwrap();
        answers.len() == 2 && answers.keys().zip(answers.values().rev()).all(|(&slot, set)| key.set(slot) == *set)
    }),
    ("That comes too early: it is the value after pass {}.",
        |s| *s.given() == s.after_pass(s.number(0)) && matches!(s.slot(), Slot::Live(Some(pass), ..) if pass + 1 < s.number(0))),
    ("That is the value after pass {}, and it changes again in pass {}.",
        |s| (s.number(0)..=s.number(1)).all(|pass| (*s.given() == s.after_pass(pass)) == (pass < s.number(1)))),
    ("You missed a successor: {} also leads back to {}, along the back edge.", |s| s.has_missed() && s.dominates(s.block(1), s.block(0))),
    ("You missed a successor: {} also leads to {}.", |s| s.has_missed()),
    ("{} stores into {}, which is not a write of {1}.",
        |s| s.body.listing.statements[s.id(0)].text.starts_with(&format!("{}[", s.words(1))) && !s.body.writes(s.id(0)).contains(s.var(1))),
    ("{} may read {} through {}, before any write in this block.", |s| s.is_read_first() && s.reads_through(s.id(0), s.var(1), s.words(2))),
    ("{} reads {} before it writes it, as x = x + 1 does, so {1} is in {2}.", |s| s.is_read_first() && s.body.writes(s.id(0)).contains(s.var(1))),
    ("{} reads {} before any write in this block.", |s| s.is_read_first()),
    ("{} writes {} before it is read, so it is not in {}.", |s| s.is_extra(1) && s.is_write() && s.in_block(Body::reads).contains(&s.number(1))),
    ("{} writes {}, and nothing in this block reads it.", |s| s.is_extra(1) && s.is_write() && !s.in_block(Body::reads).contains(&s.number(1))),
    ("This block does not read {}.", |s| s.is_extra(0) && !s.in_block(Body::reads).contains(&s.number(0))),
    ("{} writes {}.", |s| s.is_missing(1) && s.is_write()),
    ("{} is read before it is written, and here {} holds only what is written first.",
        |s| s.is_extra(0) && s.study.options.def == Def::BeforeUse && s.key_ids(Slot::Use(s.asked_block())).contains(&s.number(0))),
    ("{} may write {}, but only a certain write counts for {}.", |s| s.is_extra(1) && s.body.possible_writes(s.id(0)).contains(s.var(1))),
    ("This block does not write {}.", |s| s.is_extra(0) && !(&s.in_block(Body::writes) | &s.in_block(Body::possible_writes)).contains(&s.number(0))),
    ("{} is missing.", |s| s.is_missing(0)),
    ("{} comes too early: it gets here only in a later pass.", |s| s.is_extra(0) && s.live_at(s.point()).contains(s.var(0))),
    ("{} does not belong: no path from here reads it before writing it.", |s| s.is_extra(0) && !s.live_at(s.point()).contains(s.var(0))),
    ("No statement is numbered {}.", |s| s.body.listing.statements.iter().all(|each| each.known_as() != s.words(0))),
    ("{} is not a block.", |s| s.body.blocks.iter().all(|block| *block.name != *s.words(0))),
    ("{} does not belong: {} avoids it.",
        |s| s.path(1).is_some_and(|path| path[0] == ENTRY && path.last() == Some(&s.asked_block()) && !path.contains(&s.block(0)))),
    ("{} is missing: every path from the entry to {} passes through it.",
        |s| s.dominates(s.block(0), s.block(1)) && !s.given().contains(s.study.name(s.block(0)))),
];

impl<'a> Said<'a> {
    fn slot(&self) -> Slot {
        self.marking.unwrap().1
    }

    fn given(&self) -> &'a Names {
        &self.marking.unwrap().2[&self.slot()]
    }

    fn right(&self) -> Names {
        self.marking.unwrap().0.set(self.slot())
    }

    fn asked_block(&self) -> BlockId {
        self.slot().block().unwrap()
    }

    fn asked_statements(&self) -> Vec<StmtId> {
        self.body.each(self.asked_block()).collect()
    }

    fn in_block(&self, of: fn(&Body, StmtId) -> tacflow::ir::VarSet) -> Ids {
        self.any_of(&self.asked_statements(), of)
    }

    fn names(&self, set: &Ids) -> Names {
        set.iter().map(|&var| self.body.variables.names[var].to_string()).collect()
    }

    fn key_ids(&self, slot: Slot) -> Ids {
        let names = self.marking.unwrap().0.set(slot);
        ids::<VarId>(names.iter().map(|name| self.body.variables.named(name).unwrap()))
    }

    fn gives_key(&self, worked_out: impl IntoIterator<Item = usize>) -> bool {
        self.names(&worked_out.into_iter().collect()) == self.right()
    }

    /// What the sentence with `words` names, if the hint has one.
    fn named(&self, words: &'a str, noun: usize) -> Ids {
        self.others(words).flat_map(|said| said.ids(noun)).collect()
    }

    /// A set as it stands when the one that is asked for is computed.
    fn standing(&self, block: BlockId, side: Side) -> Ids {
        let (Slot::Live(Some(pass), asked, own), schedule) =
            (self.slot(), &self.live.trace.schedule)
        else {
            return self.finally(block, side);
        };
        let visit = schedule.round(pass).start + schedule.turn_of(asked) as u64;
        if own == side {
            self.after_visits(visit, block, side)
        } else {
            self.read(visit, block, side)
        }
    }

    fn after_pass(&self, number: usize) -> Names {
        let Slot::Live(_, block, side) = self.slot() else { panic!("this set has no passes") };
        self.names(&self.key_ids(Slot::Live(Some(number - 1), block, side)))
    }

    fn is_extra(&self, noun: usize) -> bool {
        (self.given() - &self.right()).contains(self.words(noun))
    }

    fn is_missing(&self, noun: usize) -> bool {
        (&self.right() - self.given()).contains(self.words(noun))
    }

    fn is_write(&self) -> bool {
        self.asked_statements().contains(&self.id(0))
            && self.body.writes(self.id(0)).contains(self.var(1))
    }

    fn is_read_first(&self) -> bool {
        let so_far: Vec<_> =
            self.asked_statements().into_iter().filter(|&id| id < self.id(0)).collect();
        self.is_missing(1)
            && self.body.reads(self.id(0)).contains(self.var(1))
            && !self.any_of(&so_far, Body::writes).contains(&self.number(1))
    }

    /// Whether the answer lacks only what that successor brings.
    fn has_missed(&self) -> bool {
        let edges = self.cfg.blocks[self.block(0)]
            .outgoing
            .iter()
            .filter(|&&edge| self.cfg.edges[edge].to == self.block(1));
        let brought = edges
            .flat_map(|&edge| self.across(edge, &self.finally(self.block(1), Side::In)))
            .collect();
        self.given().is_subset(&self.right())
            && (&self.right() - self.given()).is_subset(&self.names(&brought))
    }

    /// The key under the convention that `words` describe.
    fn under(&self, words: &str) -> Key {
        let change = match words {
            "def holds only what is written before any read" => json!({ "def": "beforeUse" }),
            "def holds what is written anywhere" => json!({ "def": "anywhere" }),
            "nothing is live at exit" => json!({ "liveOut": null }),
            "all but temporaries are live at exit" => json!({ "liveOut": "nonTemporaries" }),
            "every variable is live at exit" => json!({ "liveOut": "all" }),
            "a pass goes from the first block to the last" => json!({ "order": "forward" }),
            "a pass goes from the last block to the first" => json!({ "order": "backward" }),
            "a visit updates in before out" => json!({ "update": "inFirst", "stop": "anyChange" }),
            "a visit updates out before in" => json!({ "update": "outFirst" }),
            "only jump targets start blocks" => json!({ "leaders": "targets" }),
            "every label starts a block" => json!({ "leaders": "labels" }),
            "there is one node for each statement" => json!({ "leaders": "statements" }),
            _ => panic!("no one set can show that {words}"),
        };
        let mut options = serde_json::to_value(&self.study.options).unwrap();
        options.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        let options: Options = serde_json::from_value(options).unwrap();
        Key::of(&Study::of(&self.study.program.reading, &options).unwrap(), Default::default())
            .unwrap()
    }
}
