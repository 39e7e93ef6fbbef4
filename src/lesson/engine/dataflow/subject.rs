//! The words that the lesson needs for an analysis.

use std::rc::Rc;

use super::Valued;
use crate::dataflow::{Analysis, Direction, Effect, Meet, Members, Solution, Summarised};
use crate::ir::{BlockId, Point, StmtId};
use crate::lesson::engine::{Card, Mention, Naming, Narration, Notation, Noun, Prose, Topic, say};
use crate::study::Study;

/// What holds at a point, in the analysis of a subject.
pub type Set<S> = <<S as Subject>::Analysis as Analysis>::Fact;

/// The terms that differ from one analysis to the next.
#[derive(Clone, Copy)]
pub struct Terms {
    /// `Live variables`
    pub title: &'static str,
    /// What a member of a set is, and what anything else is: `live`, `not live`.
    pub adjectives: [&'static str; 2],
    /// What a function has if no set can have a member: `no variable`.
    pub nothing: &'static str,
    /// One sentence on what the analysis finds.
    pub purpose: &'static str,
    /// Its direction, starting value and boundary.
    pub setting: &'static str,
    /// What gen and kill are called.
    pub local_names: [&'static str; 2],
    /// What goes into them.
    pub local_rule: &'static str,
    /// What a statement does to generate a fact, and to kill one.
    pub verbs: [&'static str; 2],
    /// What an equation calls the boundary.
    pub boundary: &'static str,
    /// What goes before the number of a fact that is no definition, where facts are numbered.
    pub letter: char,
}

impl Terms {
    /// The terms that follow from a topic alone. Its own words are still to be filled in.
    pub fn of(topic: &Topic) -> Self {
        Self {
            title: topic.title,
            adjectives: ["there", "not there"],
            nothing: "no variable",
            purpose: "",
            setting: "",
            local_names: ["gen", "kill"],
            local_rule: "",
            verbs: ["generates", "kills"],
            boundary: if topic.flows == Some(Direction::Backward) { "exit" } else { "entry" },
            letter: 'e',
        }
    }
}

/// A solved analysis, and what to say about it. By default a statement's work is told with the
/// verbs of its [`Terms`].
pub trait Subject: Naming<Set<Self>> + 'static {
    type Analysis: Analysis<Fact: Members>;

    fn study(&self) -> &Rc<Study>;

    fn solution(&self) -> &Solution<Self::Analysis>;

    fn terms(&self) -> Terms;

    /// Its gen and kill. An analysis that has none is told by [`Self::about_transfer`] alone.
    fn summary(&self) -> Option<&dyn Summarised<Set<Self>>> {
        None
    }

    /// What more there is to show, if its facts are the values of variables.
    fn lattice(&self) -> Option<&dyn Valued<Set<Self>>> {
        None
    }

    /// The sign of its meet.
    fn meet_sign(&self) -> &'static str {
        if self.summary().is_some_and(|it| it.meeting() == Meet::Union) { "∪" } else { "∩" }
    }

    /// The gen and kill of a run of statements.
    fn effect_of(&self, statements: &[StmtId]) -> Effect<Set<Self>> {
        self.summary().map(|it| it.effect_of(statements)).unwrap_or_default()
    }

    /// What can be asked about although `set` lacks it.
    fn lacking(&self, set: &Set<Self>) -> Set<Self>;

    /// Why the final set at `point` has or lacks a member. The lesson adds the title.
    fn why(&self, member: usize, point: Point) -> Card;

    /// What a question calls a member of `set`.
    fn asked_as(&self, set: &Set<Self>, member: usize) -> Rc<str> {
        self.text(set, member)
    }

    /// The ways in which its sets can be written.
    fn notations(&self) -> &'static [Notation] {
        &[Notation::Names, Notation::Bits]
    }

    /// The names by which a member of `every` set can be followed: first its own.
    fn known_as(&self, every: &Set<Self>, member: usize) -> Vec<Rc<str>> {
        vec![self.asked_as(every, member)]
    }

    /// See [`Lesson::line_name`](crate::lesson::Lesson::line_name).
    fn line_name(&self, _id: StmtId) -> Option<Rc<str>> {
        None
    }

    /// A question about this function to start from, in place of the equations.
    fn opening(&self) -> Option<Narration> {
        None
    }

    /// What some statements work out beyond gen from the facts that arrive, and the words on that.
    /// There is nothing in an analysis that never does.
    fn folded(&self, _statements: &[StmtId], _arriving: &Set<Self>) -> Option<(Set<Self>, Prose)> {
        None
    }

    /// Its direction, starting value and boundary.
    fn setting(&self) -> Prose {
        self.terms().setting.into()
    }

    /// What goes into gen and kill.
    fn local_rule(&self) -> Prose {
        self.terms().local_rule.into()
    }

    /// Why a block has the gen and kill that it has.
    fn about_locals(&self, block: BlockId) -> Prose {
        self.deeds(block.noun(self.study()), &self.effect_of(self.study().body.code(block)))
            .and(self.local_rule())
    }

    /// What the statement after `point` adds to the gen and kill of those before it.
    fn about_statement(&self, point: Point) -> Prose {
        let id = self.study().body.at(point);
        self.deeds(id.noun(self.study()), &self.effect_of(&[id]))
    }

    /// What some statements, called `who`, do to the facts that arrive, given with those that leave.
    fn about_transfer(
        &self,
        who: Noun,
        statements: &[StmtId],
        [arriving, leaving]: [&Set<Self>; 2],
    ) -> Prose {
        if leaving.is_unreached() {
            return say!(self.study(), "No path has reached {} yet.", who);
        }
        let Effect { generated, killed } = self.effect_of(statements);
        let done = Effect { generated, killed: arriving.without(leaving) };
        if killed.is_nothing() || !done.killed.is_nothing() {
            return self.deeds(who, &done);
        }
        let own = (!done.generated.is_nothing()).then(|| self.deeds(who.clone(), &done));
        Prose::from(own).and(say!(self.study(), "{} kills nothing that arrives.", who))
    }

    /// `B1 computes a+b, and may change c+d.`
    fn deeds(&self, who: Noun, Effect { generated, killed }: &Effect<Set<Self>>) -> Prose {
        let (study, [generates, kills]) = (self.study(), self.terms().verbs);
        let [made, ended] = [generated, killed].map(|set| Noun::members(self, set));
        match (generated.is_nothing(), killed.is_nothing()) {
            (true, true) => say!(study, "{} generates nothing and kills nothing.", who),
            (false, true) => say!(study, "{} {} {}.", who, generates, made),
            (true, false) => say!(study, "{} {} {}.", who, kills, ended),
            (false, false) => {
                say!(study, "{} {} {}, and {} {}.", who, generates, made, kills, ended)
            }
        }
    }
}
