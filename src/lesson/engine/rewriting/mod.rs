//! The lesson on any pass: its log, replayed one step at a time.
//!
//! The graph is laid out once, with every block, edge and statement that there ever is. A step
//! shows those that are there, so nothing moves.

mod history;
mod optimisation;
mod rewind;
mod why_not;

pub use optimisation::{Explained, LONGEST_CAPTION, Optimisation, PICK_A_LINE};

use std::ops::Range;
use std::rc::Rc;

use self::history::History;
use self::rewind::Rewind;
use super::{
    Card, Column, Content, Equality, Figure, Lesson, Line, Link, Moment, Narration, Phases, Prompt,
    Room, Row, Selection, Spotlight, Table, Tone, Window, block_card, prose,
};
use crate::ir::print::shortened;
use crate::ir::{BlockId, Body, Edit, Log, StmtId};
use crate::study::Study;

/// With more phases than this, they share one stretch of the timeline.
const MOST_PHASES: usize = 6;
/// The table cuts a statement off after so many characters.
const LONGEST_QUOTED: usize = 40;

/// In a function of more statements, a step does not show the sets that it rests on.
const MOST_ANALYSED: usize = 2000;
/// The tag of a block that is gone.
const REMOVED: &str = "removed";

/// A statement is made room for as so many of its changes strike it out.
const MOST_REVISIONS: usize = 8;

/// What a pass did to one function, and the words for its reasons. Entries are those of the log.
pub trait Rewriting {
    /// The function that the pass was given.
    fn study(&self) -> &Rc<Study>;

    /// What it did.
    fn log(&self) -> &Log;

    /// The name of the phase that an entry is in.
    fn phase(&self, entry: usize) -> String;

    /// What the pass is for.
    fn start(&self) -> Narration;

    /// What to say of a whole step, or of one entry of it.
    fn step(&self, entries: Range<usize>) -> Narration;

    /// The sets that an entry rests on, in the function as it is just before that.
    fn facts(&self, _now: &Study, _entry: usize) -> Option<Vec<Equality>> {
        None
    }

    /// What to ask a class before an entry is shown.
    fn question(&self, entry: usize) -> Narration;

    /// What it all came to.
    fn answer(&self) -> Narration;

    /// A table of its own, in place of the list of changes. `news` are the entries just done.
    fn table(&self, _moment: &Moment, _news: Range<usize>, _window: &Window) -> Option<Table> {
        None
    }

    /// A card of its own, in place of a block's.
    fn inspect(&self, _news: Range<usize>, _selection: Selection) -> Option<Card> {
        None
    }

    /// A figure for the entries that were just done, or for what is `picked`.
    fn figure(&self, _news: Range<usize>, _picked: Option<Selection>) -> Option<Figure> {
        None
    }

    /// Whether it shows what a line was as it changes it, and says why it leaves others alone.
    fn is_optimisation(&self) -> bool {
        false
    }

    /// What keeps it from changing a statement of the function as it is `now`.
    fn why_not(&self, _now: &Study, _id: StmtId) -> Option<Card> {
        None
    }

    /// Whether what it leaves is a program to take away.
    fn has_result(&self) -> bool {
        !self.log().edits.is_empty()
    }

    /// See [`Lesson::room`].
    fn room(&self) -> Room {
        Room::default()
    }

    /// See [`Lesson::lacks`].
    fn lacks(&self) -> Option<&'static str>;

    /// See [`Lesson::prompt`].
    fn prompt(&self) -> Option<Prompt> {
        None
    }
}

pub struct Replay {
    pass: Rc<dyn Rewriting>,
    history: History,
    phases: Phases,
    /// The entries of each step.
    steps: Vec<Range<usize>>,
    /// Each edit that is to a statement, with its step.
    changes: Vec<(usize, usize)>,
    rewind: Rewind,
    /// What the pass leaves, with nothing removed still in it.
    result: Rc<Body>,
}

impl Replay {
    /// Every step of `pass`.
    pub fn of(pass: Box<dyn Rewriting>) -> Self {
        let steps = pass.log().steps().collect();
        Self::of_steps(pass.into(), steps)
    }

    /// Some of them, each given by its entries. They must take in all its edits.
    pub fn of_steps(pass: Rc<dyn Rewriting>, steps: Vec<Range<usize>>) -> Self {
        let (log, mut names) = (pass.log(), Vec::<(String, usize)>::new());
        for name in steps.iter().map(|step| pass.phase(step.start)) {
            match names.last_mut() {
                Some((last, length)) if *last == name => *length += 1,
                _ => names.push((name, 1)),
            }
        }
        if let [(first, _), .., (last, _)] = &names[..]
            && names.len() > MOST_PHASES
        {
            names = vec![(format!("{first} to {last}"), steps.len())];
        }
        let phases =
            names.iter().fold(Phases::default(), |all, (name, length)| all.then(name, *length));
        let edits = steps
            .iter()
            .enumerate()
            .flat_map(|(step, entries)| log.edits_in(entries).map(move |edit| (edit, step)));
        // A phi that hands an operand over has it twice for a moment, which is not worth a row.
        let is_listed = |edit: usize| match &log.edits[edit..] {
            [Edit::SetOperand(phi, ..), Edit::SetOperand(same, _, None), ..] => phi != same,
            [Edit::Remove(id), ..] => {
                log.before.statements.get(*id).is_none_or(|it| !it.is_blank())
            }
            edits => edits[0].statement().is_some(),
        };
        let changes = edits.filter(|&(edit, _)| is_listed(edit)).collect();
        let (history, result) = (History::of(pass.study(), log), log.after.swept().into());
        Self { history, pass, phases, steps, changes, rewind: Rewind::default(), result }
    }

    /// Lights the edges of a spotlight's trail, as they are after so many edits.
    fn resolve(&self, spotlight: &mut Spotlight, done: usize) {
        let (ends, caption) = std::mem::take(&mut spotlight.trail);
        let edges = ends.into_iter().filter_map(|ends| self.history.edge(ends, done));
        spotlight.edges.extend(edges.map(|edge| (edge, Tone::Evidence, caption.clone())));
    }

    /// The entries that were done last. All earlier ones are done too.
    fn news(&self, moment: &Moment) -> Range<usize> {
        let all = self.pass.log().entries.len();
        match (moment, moment.step().map(|step| self.steps[step].clone())) {
            (Moment::Step(_, Some(part)), Some(step)) => step.start + part..step.start + part + 1,
            (_, Some(step)) => step,
            (Moment::Start, _) => 0..0,
            _ => all..all,
        }
    }

    /// How many edits have been made.
    fn done(&self, moment: &Moment) -> usize {
        self.pass.log().edits_in(&self.news(moment)).end
    }

    fn changes_table(&self, moment: &Moment, window: &Window) -> Table {
        let (study, log) = (self.study(), self.pass.log());
        let row = |index: usize| {
            let (edit, step) = self.changes[index];
            let id = log.edits[edit].statement().expect("only such edits are listed");
            let text = |done| {
                shortened(&self.history.line(log, id, done).text(&study.body, id), LONGEST_QUOTED)
            };
            let is = if matches!(log.edits[edit], Edit::Remove(_)) {
                String::new()
            } else {
                text(edit + 1)
            };
            let cells = [study.name(study.body.homes[id]).into(), text(edit), is];
            Row {
                link: Link::Statement(id).to_string(),
                seeks: Some(step as u64 + 1),
                ..Row::named(prose::number(study, id), cells.map(|text| Some(text).into()))
            }
        };
        let count = self.changes.partition_point(|&(edit, _)| edit < self.done(moment));
        let columns = ["block", "was", "is"].map(Column::titled).into();
        Table::new("Changes", columns, count, window, row)
            .by("Line")
            .at(moment.step().and(count.checked_sub(1)))
    }
}

impl Lesson for Replay {
    fn study(&self) -> &Rc<Study> {
        &self.history.stage
    }

    fn phases(&self) -> &Phases {
        &self.phases
    }

    fn parts(&self, step: u64) -> usize {
        self.steps[step as usize].len()
    }

    fn changed(&self, steps: Range<u64>) -> bool {
        let entries =
            self.steps[steps.start as usize].start..self.steps[steps.end as usize - 1].end;
        !self.pass.log().edits_in(&entries).is_empty()
    }

    fn narrate(&self, moment: &Moment) -> Narration {
        let (log, news) = (self.pass.log(), self.news(moment));
        let edits = log.edits_in(&news);
        let mut narration = match moment {
            Moment::Start => self.pass.start(),
            Moment::Answer => self.pass.answer(),
            _ => self.pass.step(news.clone()),
        };
        if moment.step().is_some()
            && self.picks_lines()
            && log.after.statements.len() <= MOST_ANALYSED
        {
            let now = self.rewind.to(self.pass.study(), log, edits.start);
            narration.equation.extend(self.pass.facts(&now, news.start).unwrap_or_default());
        }
        let removed = log.edits[..edits.end].iter().filter(|edit| matches!(edit, Edit::Remove(_)));
        narration.spotlight.struck = removed.filter_map(Edit::statement).collect();
        narration.spotlight.absent = self.history.absent(edits.end);
        self.resolve(&mut narration.spotlight, edits.end);
        narration.spotlight.statements.extend(log.edits[edits].iter().filter_map(Edit::statement));
        narration
    }

    fn table(&self, moment: &Moment, window: &Window) -> Table {
        self.pass
            .table(moment, self.news(moment), window)
            .unwrap_or_else(|| self.changes_table(moment, window))
    }

    fn inspect(&self, moment: &Moment, selection: Selection) -> Option<Card> {
        let absent = self.history.absent(self.done(moment));
        let block = selection
            .block_in(&self.study().cfg)
            .filter(|&block| !absent.blocks.contains(block))?;
        let line = selection.offset.and_then(|offset| self.study().body.code(block).get(offset));
        let done = self.done(moment);
        if !self.picks_lines() {
            return self
                .pass
                .inspect(self.news(moment), selection)
                .or_else(|| Some(block_card(self.study(), block, &absent)));
        }
        line.and_then(|&id| self.line_card(id, done)).or_else(|| {
            Some(Card {
                offers: self.offers(block, done),
                ..block_card(self.study(), block, &absent)
            })
        })
    }

    fn picks_lines(&self) -> bool {
        self.pass.is_optimisation()
    }

    fn figure(&self, moment: &Moment, selection: Option<Selection>) -> Option<Figure> {
        self.pass.figure(self.news(moment), selection)
    }

    fn content(&self, moment: &Moment, block: BlockId) -> Content {
        let tag = self.history.is_removed(block, self.done(moment)).then(|| REMOVED.into());
        Content { tag, ..Content::default() }
    }

    fn room(&self, block: BlockId) -> Room {
        let tag = if self.study().body.blocks[block].is_removed { REMOVED.len() } else { 0 };
        Room { tag, ..self.pass.room() }
    }

    fn line(&self, moment: &Moment, id: StmtId) -> Line {
        let (log, edits) = (self.pass.log(), self.pass.log().edits_in(&self.news(moment)));
        match self.pass.is_optimisation() {
            true => self.history.revision(log, id, &edits),
            false => self.history.line(log, id, edits.end),
        }
    }

    fn line_room(&self, id: StmtId) -> usize {
        let log = self.pass.log();
        let revised = self.history.edits_to(id).iter().filter(|_| self.pass.is_optimisation());
        let widths = revised
            .take(MOST_REVISIONS)
            .map(|&edit| self.history.revision(log, id, &(edit..edit + 1)).width());
        widths.fold(self.history.line_room(log, id), usize::max)
    }

    fn question(&self, step: u64, part: Option<usize>) -> Narration {
        self.pass.question(self.news(&Moment::Step(step, part)).start)
    }

    fn prompt(&self) -> Option<Prompt> {
        self.pass.prompt()
    }

    fn lacks(&self) -> Option<&'static str> {
        self.pass.lacks()
    }

    fn result(&self) -> Option<&Rc<Body>> {
        (self.study().is_runnable() && self.pass.has_result()).then_some(&self.result)
    }
}
