//! What each step of linear scan says, and the intervals as bars.

use std::collections::BTreeMap;

use super::picture::Scene;
use super::ranges::{MOST_BARS, bar, row_of};
use crate::ir::{Action, Place, StmtId, VarId};
use crate::lesson::engine::prose::{number, place};
use crate::lesson::engine::{
    Column, Narration, Noun, Prose, SetView, Spotlight, Table, Window, say,
};
use crate::registers::{Bank, Event, Interval, Reason, Register, Scan};
use crate::study::Study;

pub const PURPOSE: &str = "A variable's interval runs from the first line at which it is live or written to the last. \
                           The scan takes the intervals as they start. Each gets a free register, and if there is \
                           none, the one that ends last is spilled.";

/// Says where the interval of `var` is.
pub fn interval(study: &Study, scan: &Scan, var: VarId) -> Narration {
    let own = scan.intervals.iter().find(|it| it.var == var).expect("it has an interval");
    let end = |at: usize| {
        Noun::of_indices(vec![at], &|at| {
            scan.statement_at(at).map_or("the entry".into(), |id| place(study, id))
        })
    };
    let text = say!(
        study,
        "{} is first live or written at {}, and last at {}.",
        var,
        end(own.start),
        end(own.end)
    );
    let statements =
        [own.start, own.end].into_iter().filter_map(|at| scan.statement_at(at)).collect();
    Narration::new(format!("The interval of {}", &study.body.variables[var]), text)
        .with("interval", extent(study, scan, own))
        .lighting(Spotlight { statements, ..Spotlight::default() })
}

/// Tells of one event.
pub fn tell(study: &Study, bank: &Bank, scan: &Scan, event: usize) -> Narration {
    let (var, names) = (|at: usize| scan.intervals[at].var, &study.body.variables);
    let named = |registers: Vec<Register>| Noun::listing(registers, |number| bank.name(number));
    let own = &scan.intervals[scan.events[event].interval()];
    let barred = say!(
        study,
        "{} interferes with {}, so it cannot have {that register|those registers}.",
        own.var,
        named(own.barred.iter().collect())
    );
    let (title, text): (_, Prose) = match scan.events[event] {
        Event::Expire { new, old, register } => (
            format!("Expire: {}", &names[var(old)]),
            say!(study, "{} is no longer needed where {} starts, so {} is free again.", var(old), var(new), named(vec![register])),
        ),
        Event::Assign { new, register } => (
            format!("{} gets {}", &names[var(new)], bank.name(register)),
            barred.and(say!(study, "{} is the first register that is free for {}.", named(vec![register]), var(new))),
        ),
        Event::Evict { new, old, register } => (
            format!("{} spills, and {} gets {}", &names[var(old)], &names[var(new)], bank.name(register)),
            barred.and(say!(
                study,
                "No register is free for {}. Of the intervals that could give one up, {} ends last, so that spills and hands over {}.",
                var(new),
                var(old),
                named(vec![register])
            )),
        ),
        Event::Spill { new } => (
            format!("{} spills", &names[var(new)]),
            barred.and(say!(study, "No register is free for {}, and no interval that could give one up ends later.", var(new))),
        ),
    };
    let mut active: Vec<_> = holders(scan, event + 1).into_iter().collect();
    active.sort_by_key(|&(at, _)| (scan.intervals[at].end, at));
    let entry = |&(at, register): &(usize, Register)| {
        format!("{}:{}", &names[var(at)], bank.name(register))
    };
    let listed: Vec<_> = active
        .iter()
        .take(SetView::BRIEF)
        .map(entry)
        .chain((active.len() > SetView::BRIEF).then(|| "…".into()))
        .collect();
    let start = scan.statement_at(own.start);
    Narration::new(title, text)
        .with(&names[own.var], extent(study, scan, own))
        .with("active", format!("[{}]", listed.join(" ")))
        .lighting(Spotlight {
            current: start.map(|id| study.body.homes[id]),
            statements: Vec::from_iter(start),
            ..Spotlight::default()
        })
}

/// A row for each statement, and a bar for each interval that starts with what it has been given.
pub fn table(scene: &Scene, scan: &Scan, window: &Window) -> Table {
    let (study, bank, rows) =
        (scene.study, &scene.round.demand.bank, window.rows_of(scan.line.len()));
    let mut given = BTreeMap::new();
    for &event in &scan.events[..scene.steps] {
        match event {
            Event::Expire { .. } => {}
            Event::Assign { new, register } => drop(given.insert(new, Some(register))),
            Event::Evict { new, old, register } => {
                given.extend([(new, Some(register)), (old, None)])
            }
            Event::Spill { new } => drop(given.insert(new, None)),
        }
    }
    let is_shown = |(_, it): &(usize, &Interval)| {
        !scene.unmeasured.contains(it.var)
            && it.start <= 2 * rows.end
            && row_at(it.end) >= rows.start
    };
    let shown: Vec<_> =
        scan.intervals.iter().enumerate().filter(is_shown).take(MOST_BARS).collect();
    let row = |index: usize| {
        let bars = shown.iter().map(|&(at, it)| {
            let mark = given.get(&at).filter(|_| index == row_at(it.start).max(rows.start));
            let mark =
                mark.map(|register| register.map_or("spill".into(), |number| bank.name(number)));
            let covers = |place: usize| (it.start..=it.end).contains(&place);
            bar(
                &study.body.variables[it.var],
                [covers(2 * index + 1), covers(2 * index + 2)],
                &mark.unwrap_or_default(),
            )
        });
        row_of(study, scan.line[index], bars)
    };
    let current = match scene.reason {
        Some(&Reason::Measure(var)) => scan.intervals.iter().find(|it| it.var == var),
        Some(&Reason::Work(_, event)) => Some(&scan.intervals[scan.events[event].interval()]),
        _ => None,
    };
    let titles =
        ["statement"].into_iter().chain(shown.iter().map(|(_, it)| &study.body.variables[it.var]));
    Table::new("Intervals", titles.map(Column::titled).collect(), scan.line.len(), window, row)
        .by("Line")
        .at(current.map(|it| row_at(it.start)))
}

/// The row of a place.
fn row_at(place: usize) -> usize {
    place.saturating_sub(1) / 2
}

/// `[3, 7]`
fn extent(study: &Study, scan: &Scan, interval: &Interval) -> String {
    let called = |id: StmtId| match study.body.origin(id) {
        Some(_) => number(study, id),
        None => match &study.body.statements[id].action {
            Action::Assign(Place::Memory(_), _) => "store".into(),
            Action::Assign(_, value) if value.terms.len() > 1 => "load".into(),
            _ => "new".into(),
        },
    };
    let [start, end] = [interval.start, interval.end]
        .map(|at| scan.statement_at(at).map_or("entry".into(), called));
    format!("[{start}, {end}]")
}

/// The intervals that have a register after so many `events`, each with that.
fn holders(scan: &Scan, events: usize) -> BTreeMap<usize, Register> {
    let mut active = BTreeMap::new();
    for &event in &scan.events[..events] {
        if let Event::Expire { old, .. } | Event::Evict { old, .. } = event {
            active.remove(&old);
        }
        if let Event::Assign { new, register } | Event::Evict { new, register, .. } = event {
            active.insert(new, register);
        }
    }
    active
}
