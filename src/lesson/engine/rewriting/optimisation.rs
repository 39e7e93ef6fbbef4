//! What the lessons on optimisations share.
//!
//! A step is explained on the function as it stands just before that step, and "why not?" on the
//! function as it is shown. So each sentence is true of what the student sees.

use std::ops::Range;
use std::rc::Rc;

use super::Rewriting;
use super::rewind::Rewind;
use crate::cfg::EdgeId;
use crate::ir::print::Printer;
use crate::ir::{Action, BitSet, Edit, Log, Rewrite, Statement, StmtId};
use crate::lesson::engine::prose::{self, count};
use crate::lesson::engine::{
    Card, Equality, Figure, Moment, Narration, Noun, Prompt, Prose, Room, Selection, Spotlight,
    Table, Window, say,
};
use crate::limits::Exceeded;
use crate::study::Study;

/// A step that changes more statements than this does not quote them.
const MOST_QUOTED: usize = 4;

/// The most characters of a fact that is written along an edge.
pub const LONGEST_CAPTION: usize = 12;

/// What one optimisation did, and the words for its reasons.
pub trait Optimisation: Sized + 'static {
    /// Why it takes a step.
    type Reason;

    /// What it is called, and its rule.
    const TITLE: &str;
    /// See [`Self::TITLE`].
    const PURPOSE: &str;
    /// What a function has that gives it nothing to do or to note: `no copy to propagate`.
    const NOTHING: &str;
    /// What to ask a class before a step.
    const QUESTION: &str;

    /// Applies it.
    fn apply(study: &Study) -> Result<Self, Exceeded>;

    /// Its steps.
    fn rewrite(&self) -> &Rewrite<Self::Reason>;

    /// Why it does what an entry does, to the function as it is `now`.
    fn tell(&self, now: &Study, entry: usize) -> Narration;

    /// What keeps it from changing a statement that can run, if anything does.
    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card>;

    /// See [`Rewriting::facts`].
    fn facts(&self, _now: &Study, _entry: usize) -> Option<Vec<Equality>> {
        None
    }

    /// See [`Rewriting::phase`].
    fn phase(&self, entry: usize) -> String {
        format!("Round {}", self.rewrite().round_of(entry))
    }

    /// The edges of the function that it was `given` to draw faintly, once so many entries are `done`.
    fn faint_edges(&self, _given: &Study, _done: usize) -> BitSet<EdgeId> {
        BitSet::new()
    }

    /// What else there is to say in the end, of the function that it was `given`.
    fn outcome(&self, _given: &Study) -> Prose {
        Prose::default()
    }

    /// See [`Rewriting::table`].
    fn table(
        &self,
        _given: &Study,
        _moment: &Moment,
        _news: Range<usize>,
        _window: &Window,
    ) -> Option<Table> {
        None
    }

    /// A figure for the `entry` that was just done, if one was, or for what is `picked`.
    fn figure(
        &self,
        _given: &Study,
        _entry: Option<usize>,
        _picked: Option<Selection>,
    ) -> Option<Figure> {
        None
    }

    /// See [`Rewriting::prompt`].
    fn prompt(&self, given: &Study) -> Option<Prompt> {
        (!given.program.has_output()).then_some(Prompt::LiveAtExit)
    }
}

/// An optimisation as a [`Rewriting`].
pub struct Explained<T> {
    study: Rc<Study>,
    pass: T,
    rewind: Rewind,
}

impl<T: Optimisation> Explained<T> {
    /// Applies it to `study`.
    pub fn run(study: &Rc<Study>) -> Result<Box<dyn Rewriting>, Exceeded> {
        Ok(Box::new(Self {
            study: Rc::clone(study),
            pass: T::apply(study)?,
            rewind: Rewind::default(),
        }))
    }

    /// What some edits make of the statements that they touch, unless those are many.
    fn changes(&self, now: &Study, edits: &[Edit]) -> Prose {
        let after = &*self.log().after;
        let mut touched: Vec<_> = edits.iter().filter_map(Edit::statement).collect();
        touched.dedup();
        touched.retain(|&id| now.body.statements.get(id).is_none_or(|it| !it.is_blank()));
        if touched.len() > MOST_QUOTED {
            return Prose::default();
        }
        // How each is written before and after, where it is there at all.
        let spell = |statement: &Statement, id: StmtId| {
            let text = || Printer::of(after).statement(statement, after.homes[id]).text;
            (!statement.is_blank()).then(text)
        };
        let versions = |&id: &StmtId| {
            let old = now.body.statements.get(id).cloned().unwrap_or(Action::Removed.into());
            let mut new = old.clone();
            let own = edits.iter().filter(|edit| edit.statement() == Some(id));
            own.for_each(|edit| edit.revise(&mut new));
            (id, spell(&old, id), spell(&new, id))
        };
        let all: Vec<_> = touched.iter().map(versions).collect();
        let home = |id: StmtId| Noun::members(after, &[after.homes[id]].into_iter().collect());
        let added =
            |text: &String| all.iter().find(|it| it.1.is_none() && it.2.as_ref() == Some(text));
        let has_gone =
            |text: &String| all.iter().any(|it| it.1.as_ref() == Some(text) && it.2.is_none());
        let quoted = |id, text: &str| Noun::listing([id], |_| prose::in_quotes(text));
        let change =
            |&(id, ref old, ref new): &(StmtId, Option<String>, Option<String>)| match (old, new) {
                (Some(old), None) => match added(old) {
                    Some(&(copy, ..)) => say!(now, "{} moves to {}.", id, home(copy)),
                    None => say!(now, "{} goes.", id),
                },
                (Some(_), Some(new)) => say!(now, "{} becomes {}.", id, quoted(id, new)),
                (None, Some(new)) if !has_gone(new) => {
                    say!(now, "{} is added to {}.", quoted(id, new), home(id))
                }
                (None, _) => Prose::default(),
            };
        all.iter().map(change).collect()
    }

    fn introduction(&self) -> Prose {
        let study @ Study { body, .. } = &*self.study;
        let is_converted =
            body.statements.len() > body.listing.statements.len() || !body.rewritten.is_empty();
        let had_phis = !body.listing.phis.is_empty();
        let conversion = is_converted.then(|| match had_phis && !body.statements.iter().any(Statement::is_phi) {
            true => say!(study, "The program as written has phis, so this starts by making them copies."),
            false => say!(study, "The program as written is not in SSA form, so this starts by putting it in that."),
        });
        Prose::from(T::PURPOSE).and(conversion)
    }
}

impl<T: Optimisation> Rewriting for Explained<T> {
    fn study(&self) -> &Rc<Study> {
        &self.study
    }

    fn log(&self) -> &Log {
        &self.pass.rewrite().log
    }

    fn phase(&self, entry: usize) -> String {
        self.pass.phase(entry)
    }

    fn start(&self) -> Narration {
        let faint = self.pass.faint_edges(&self.study, 0);
        Narration::new(T::TITLE, self.introduction())
            .lighting(Spotlight { faint, ..Spotlight::default() })
    }

    fn step(&self, entries: Range<usize>) -> Narration {
        let (log, edits) = (self.log(), self.log().edits_in(&entries));
        let now = self.rewind.to(&self.study, log, edits.start);
        let mut narration = self.pass.tell(&now, entries.start);
        narration.text = narration.text.and(self.changes(&now, &log.edits[edits]));
        narration.spotlight.faint = self.pass.faint_edges(&self.study, entries.end);
        narration
    }

    fn facts(&self, now: &Study, entry: usize) -> Option<Vec<Equality>> {
        self.pass.facts(now, entry)
    }

    fn question(&self, _entry: usize) -> Narration {
        Narration::asking(T::QUESTION, None)
    }

    fn answer(&self) -> Narration {
        let text = self.introduction().and(self.pass.outcome(&self.study));
        Narration::new(count(self.log().rewrites().count(), "rewrite"), text.and(PICK_A_LINE))
    }

    fn table(&self, moment: &Moment, news: Range<usize>, window: &Window) -> Option<Table> {
        self.pass.table(&self.study, moment, news, window)
    }

    fn figure(&self, news: Range<usize>, picked: Option<Selection>) -> Option<Figure> {
        self.pass.figure(&self.study, news.last(), picked)
    }

    fn is_optimisation(&self) -> bool {
        true
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        match now.cfg.reaches(id) {
            true => self.pass.why_not(now, id),
            false => {
                Some(say!(now, "No path from the entry reaches {}, so it never runs.", id).into())
            }
        }
    }

    fn room(&self) -> Room {
        Room { caption: LONGEST_CAPTION + 1, ..Room::default() }
    }

    fn lacks(&self) -> Option<&'static str> {
        self.pass.rewrite().reasons.is_empty().then_some(T::NOTHING)
    }

    fn prompt(&self) -> Option<Prompt> {
        self.pass.prompt(&self.study)
    }
}

/// How the answer of each optimisation ends.
pub const PICK_A_LINE: &str = "Pick any line in the graph to ask why it was left alone.";
