//! Where a sentence was said, and what is so there.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::rc::Rc;

use index_vec::Idx;
use tacflow::Study;
use tacflow::cfg::{Cfg, Edge, EdgeId};
use tacflow::dataflow::{Liveness, Side};
use tacflow::ir::{BitSet, BlockId, Body, Point, Statement, StmtId, VarId, VarSet};
use tacflow::lesson::{Claim, Narration, Prose, Selection, Topic};
use tacflow::practice::{Answers, Key, Slot};

use super::asking::Asked;
use super::tour::Answer;
use crate::support::Touches;

pub type Ids = BTreeSet<usize>;

pub fn ids<I: Idx>(things: impl IntoIterator<Item = I>) -> Ids {
    things.into_iter().map(Idx::index).collect()
}

pub fn members<I: Idx>(set: &BitSet<I>) -> Ids {
    ids(set.iter())
}

/// Everything that `next` leads to from `starts`, and those too.
pub fn closure<T: Copy + Ord, N: IntoIterator<Item = T>>(
    starts: impl IntoIterator<Item = T>,
    next: impl Fn(T) -> N,
) -> BTreeSet<T> {
    let (mut seen, mut stack) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(at) = stack.pop() {
        if seen.insert(at) {
            stack.extend(next(at));
        }
    }
    seen
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub study: &'a Rc<Study>,
    pub cfg: &'a Cfg,
    pub body: &'a Body,
    pub live: &'a Liveness,
    pub topic: &'a Topic,
    pub answer: &'a Answer,
    /// How many steps are done, and the part of the last that is on show.
    pub done: u64,
    pub part: Option<usize>,
    /// The steps so far, up to this one.
    pub told: &'a [Narration],
    pub picked: Selection,
    pub marking: Option<(&'a Key, Slot, &'a Answers)>,
    pub asking: Option<Asked<'a>>,
}

/// One claim, with the others of its paragraph.
#[derive(Clone, Copy)]
pub struct Said<'a> {
    pub scene: &'a Scene<'a>,
    pub claim: &'a Claim,
    pub prose: &'a Prose,
}

impl<'a> Deref for Said<'a> {
    type Target = Scene<'a>;

    fn deref(&self) -> &Scene<'a> {
        self.scene
    }
}

impl<'a> Said<'a> {
    pub fn list(&self, noun: usize) -> &'a [usize] {
        &self.claim.nouns[noun].ids
    }

    pub fn ids(&self, noun: usize) -> Ids {
        self.list(noun).iter().copied().collect()
    }

    pub fn words(&self, noun: usize) -> &'a str {
        &self.claim.nouns[noun].words
    }

    pub fn number(&self, noun: usize) -> usize {
        self.list(noun)[0]
    }

    pub fn block(&self, noun: usize) -> BlockId {
        self.number(noun).into()
    }

    pub fn id(&self, noun: usize) -> StmtId {
        self.number(noun).into()
    }

    pub fn var(&self, noun: usize) -> VarId {
        self.number(noun).into()
    }

    pub fn statement(&self, noun: usize) -> &'a Statement {
        &self.body.statements[self.id(noun)]
    }

    pub fn all<I: Idx>(&self, noun: usize, holds: impl Fn(I) -> bool) -> bool {
        self.list(noun).iter().all(|&id| holds(I::from_usize(id)))
    }

    /// `in(B1)`
    pub fn set(&self, noun: usize) -> (BlockId, Side) {
        (self.block(noun), if self.words(noun).starts_with("in(") { Side::In } else { Side::Out })
    }

    /// The blocks of a path, if it is one.
    pub fn path(&self, noun: usize) -> Option<Vec<BlockId>> {
        let blocks: Vec<BlockId> = self.list(noun).iter().map(|&id| id.into()).collect();
        blocks.windows(2).all(|pair| self.edges(pair[0], pair[1]).count() > 0).then_some(blocks)
    }

    /// The claims of this paragraph whose wording has `words`.
    pub fn others(&self, words: &'a str) -> impl Iterator<Item = Self> {
        let claims = self.prose.claims().iter().filter(move |claim| claim.wording.contains(words));
        claims.map(|claim| Self { claim, ..*self })
    }

    /// The claim before this one, which for a sentence is its last clause.
    pub fn clause(&self) -> Self {
        let claims = self.prose.claims();
        let at = claims.iter().position(|claim| std::ptr::eq(claim, self.claim)).unwrap();
        Self { claim: &claims[at - 1], ..*self }
    }
}

impl<'a> Scene<'a> {
    /// At the end of a lesson of so many `steps`, with nothing picked or asked.
    pub fn at_answer(
        study: &'a Rc<Study>,
        live: &'a Liveness,
        topic: &'a Topic,
        answer: &'a Answer,
        steps: u64,
    ) -> Self {
        let (part, told, picked, marking, asking) = Default::default();
        let (cfg, body) = (&*study.cfg, &*study.body);
        Self {
            study,
            cfg,
            body,
            live,
            topic,
            answer,
            done: steps,
            part,
            told,
            picked,
            marking,
            asking,
        }
    }

    pub fn narration(&self) -> &'a Narration {
        self.told.last().unwrap()
    }

    /// The block that is lit.
    pub fn current(&self) -> BlockId {
        self.narration().spotlight.current.unwrap()
    }

    /// The statement that is lit.
    pub fn lit(&self) -> StmtId {
        self.narration().spotlight.statements[0]
    }

    /// What "it" is: the statement that is lit, or else all those of the block.
    pub fn subject(&self) -> Vec<StmtId> {
        match &self.narration().spotlight.statements[..] {
            [] => self.body.each(self.current()).collect(),
            lit => lit.into(),
        }
    }

    pub fn is_subject(&self, noun: usize) -> bool {
        let lit = self.narration().spotlight.statements.first();
        noun == lit.map_or(self.current().index(), |id| id.index())
    }

    /// The point that a card or a diagnosis is about.
    pub fn point(&self) -> Point {
        match self.marking {
            Some((_, Slot::Live(_, block, side), _)) => self.point_at(block, side),
            _ => Point { block: self.picked.block.into(), offset: self.picked.offset.unwrap() },
        }
    }

    pub fn point_at(&self, block: BlockId, side: Side) -> Point {
        side.of(self.body, block)
    }

    pub fn before(&self, id: StmtId) -> Point {
        self.body.before(id)
    }

    pub fn after(&self, id: StmtId) -> Point {
        self.before(id).next()
    }

    pub fn edges(&self, from: BlockId, to: BlockId) -> impl Iterator<Item = &'a Edge> + use<'a> {
        self.cfg.edges.iter().filter(move |edge| (edge.from, edge.to) == (from, to))
    }

    pub fn edges_where(&self, holds: impl Fn(&Edge) -> bool) -> Ids {
        ids::<EdgeId>(self.cfg.edges.indices().filter(|&id| holds(&self.cfg.edges[id])))
    }

    pub fn blocks_where(&self, holds: impl Fn(BlockId) -> bool) -> Ids {
        ids(self.cfg.blocks.indices().filter(|&block| holds(block)))
    }

    /// What `start` reaches without entering the block to `avoid`.
    pub fn reach(&self, start: BlockId, avoid: Option<BlockId>) -> BTreeSet<BlockId> {
        let is_open = move |block: &BlockId| Some(*block) != avoid;
        closure(Some(start).filter(is_open), |block| self.cfg.successors(block).filter(is_open))
    }

    pub fn is_reached(&self, block: BlockId) -> bool {
        self.reach(self.cfg.entry(), None).contains(&block)
    }

    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        self.is_reached(b) && !self.reach(self.cfg.entry(), Some(a)).contains(&b)
    }

    /// What `of` gives for any of some statements, less what the sets leave out.
    pub fn any_of(&self, statements: &[StmtId], of: fn(&Body, StmtId) -> VarSet) -> Ids {
        let all = VarSet::union_of(statements.iter().map(|&id| of(self.body, id)));
        members(&all.minus(&self.study.ignored))
    }

    /// What `reads` gives for some statements before any of them writes it.
    pub fn exposed(&self, statements: &[StmtId], reads: fn(&Body, StmtId) -> VarSet) -> Ids {
        let first = |at: usize| {
            &self.any_of(&statements[at..=at], reads)
                - &self.any_of(&statements[..at], Body::writes)
        };
        (0..statements.len()).flat_map(first).collect()
    }

    pub fn live_at(&self, point: Point) -> VarSet {
        self.live.at(point)
    }

    /// Whether `id` may read `var` without naming it, in the way that `how` says.
    pub fn reads_through(&self, id: StmtId, var: VarId, how: &str) -> bool {
        let statement = &self.body.statements[id];
        let has_means = match how {
            "a call" => statement.calls(),
            "a pointer" => self.body.variables.address_taken.contains(var),
            _ => statement.summary().is_some(),
        };
        has_means && self.body.reads(id).minus(&self.body.named_reads(id)).contains(var)
    }
}
