//! Interference, colouring and linear scan.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Asker;
use crate::ir::print::shortened;
use crate::ir::{StmtId, VarId};
use crate::lesson::{
    Allocating, Figure, FigureEdge, FigureNode, FigureStyle, Link, Prominence, Prose, Rewriting,
    prose, say,
};
use crate::limits::Budget;
use crate::practice::reading::Members;
use crate::practice::{Fault, Form, Part, Typed};
use crate::registers::{Bank, Colouring, Demand, Event, Interference, Method, Reason, Rules, Work};
use crate::study::{Refusal, Study};
use crate::syntax::members;

pub fn colouring(asker: &mut Asker) -> Result<(), Refusal> {
    let study = asker.study().with_nothing_ignored();
    let (variables, live) = (&study.body.variables, study.liveness()?);
    let nodes = || variables.each().filter(|&var| !variables.is_in_memory(var));

    // The fewest registers with which the allocator spills nothing.
    let mut attempts = (1..).map(|k| {
        let demand = Demand::of(Rc::clone(&live), nodes().collect(), Bank::plain(k));
        Colouring::of(&demand.into(), &Rules::default(), &[], &mut Budget::default())
            .map(|colouring| (k, colouring))
    });
    let (k, found) = attempts
        .find(|it| !it.as_ref().is_ok_and(|(_, it)| !it.outcome.spilled.is_empty()))
        .expect("one each is enough")?;
    let graph = Rc::clone(&found.start.whole);
    if graph.pairs().next().is_none() {
        return Ok(());
    } else if study.require_code().is_ok() {
        asker.ask_for(
            "neighbours(x) has each variable that is live where x is written, or is written where x is live. A copy does not \
             make its own two ends interfere, and what is live on entry counts as written there.",
        );
        for var in nodes() {
            let (study, right) = (
                Rc::clone(&study),
                variables.names_of(&graph.neighbours[var]).into_iter().map(String::from).collect(),
            );
            let why = move |name: &str, is_missing| {
                Some(clash(&study, [var, study.body.variables.named(name)?], is_missing))
            };
            asker.set(format!("neighbours({})", &variables[var]), &Members::Variables, right, why);
        }
    }
    asker.ask_for(
        Prose::from(
            "Give each variable a register, as a=R0 b=R1, so that no two neighbours share one.",
        )
        .and(say!(study, "Use at most {}.", k)),
    );
    let wanted: Vec<_> =
        nodes().filter_map(|var| Some((var, found.outcome.register[var]?))).collect();
    let answer: Vec<_> = wanted
        .iter()
        .map(|&(var, register)| format!("{}=R{}", &variables[var], register.index()))
        .collect();
    let (shown, whole) = (Rc::clone(&study), Rc::clone(&graph));
    asker.quiz.figure = Some(Box::new(move |typed| drawn(&shown, &whole, typed)));
    let choices = wanted.iter().map(|&(var, _)| &variables[var]);
    let choices =
        choices.map(|name| (name.to_string(), Link::Variable(name).to_string())).collect();
    let (study, worth) = (Rc::clone(&study), wanted.len());
    let judge = move |text: &str| {
        let (variables, given) = (&study.body.variables, colours(&study, text));
        let clashes: Vec<_> = graph
            .pairs()
            .filter(|(a, b)| given.get(a).is_some_and(|colour| given.get(b) == Some(colour)))
            .collect();
        let (bare, used): (Vec<_>, _) = (
            wanted.iter().filter(|(var, _)| !given.contains_key(var)).collect(),
            BTreeSet::from_iter(given.values()).len(),
        );
        let fault = match (clashes.first(), bare.first()) {
            _ if used > k => return Some(Fault::saying(format!("It uses {used} registers."), "")),
            (Some(&(a, b)), _) => Fault::saying(
                format!(
                    "{} and {} both have {}, and interfere.",
                    &variables[a], &variables[b], given[&a]
                ),
                study.require_code().ok().map(|()| clash(&study, [a, b], true)),
            ),
            (_, Some((var, _))) => {
                Fault::saying(format!("{} has no register.", &variables[*var]), "")
            }
            (None, None) => return None,
        };
        Some(Fault { points: worth.saturating_sub(bare.len() + clashes.len()), ..fault })
    };
    let question = asker.free("colouring".into(), Part::Solutions, answer.join(" "), judge);
    (question.worth, question.form, question.choices) = (worth, Form::Colours(k), choices);
    question.read = Rc::new(|text| members(&text.replace(':', "=")));
    Ok(())
}

/// The register that a text gives each variable. `1` and `r1` are `R1`.
fn colours(study: &Study, text: &str) -> BTreeMap<VarId, String> {
    let pair = |pair: &String| {
        let (name, colour) = pair.split_once('=')?;
        let lead = if colour.starts_with(|c: char| c.is_ascii_digit()) { "R" } else { "" };
        Some((study.body.variables.named(name)?, format!("{lead}{}", colour.to_uppercase())))
            .filter(|_| !colour.is_empty())
    };
    members(&text.replace(':', "=")).iter().filter_map(pair).collect()
}

/// The interference graph that some answers give, in their colours. One that was typed has its own edges.
fn drawn(study: &Study, graph: &Interference, typed: &Typed) -> Figure {
    let (variables, is_typed) = (&study.body.variables, study.require_code().is_err());
    let all: Vec<_> = variables.each().filter(|&var| !variables.is_in_memory(var)).collect();
    let given = colours(study, typed.get("colouring").map_or("", |text| text));
    let others = Vec::from_iter(BTreeSet::from_iter(given.values()));
    let number = |colour: &String| colour.strip_prefix('R')?.parse().ok();
    let node = |var: &VarId| FigureNode {
        text: variables[*var].into(),
        link: Link::Variable(&variables[*var]).to_string(),
        remark: given.get(var).map(|colour| shortened(colour, 4)),
        colour: given.get(var).and_then(|it| number(it).or(others.binary_search(&it).ok())),
        round: true,
        ..FigureNode::default()
    };
    let neighbours = |var: VarId| match typed.get(&format!("neighbours({})", &variables[var])) {
        _ if is_typed => graph.neighbours[var].iter().collect(),
        Some(text) => members(text).iter().filter_map(|name| variables.named(name)).collect(),
        None => Vec::new(),
    };
    let mut ends = BTreeSet::new();
    for (from, &var) in all.iter().enumerate() {
        let others = neighbours(var).into_iter().filter_map(|it| all.binary_search(&it).ok());
        ends.extend(others.filter(|&to| to != from).map(|to| (from.min(to), from.max(to))));
    }
    Figure {
        title: if is_typed { "Interference graph" } else { "Your interference graph" }.into(),
        style: FigureStyle::Web,
        prominence: match given.is_empty() {
            _ if is_typed => Prominence::Subject,
            true => Prominence::Background,
            false => Prominence::Answer,
        },
        nodes: all.iter().map(node).collect(),
        edges: ends
            .into_iter()
            .map(|(from, to)| FigureEdge { from, to, ..FigureEdge::default() })
            .collect(),
    }
}

/// Why two variables interfere, or why they do not.
fn clash(study @ Study { body, .. }: &Study, [a, b]: [VarId; 2], interfere: bool) -> Prose {
    if a == b || [a, b].iter().any(|&var| body.variables.is_in_memory(var)) {
        return "A variable is not its own neighbour, and one that stays in memory has none."
            .into();
    } else if !interfere {
        return say!(
            study,
            "Neither of {} and {} is written while the other is live, except by a copy of it.",
            a,
            b
        );
    }
    let Ok(live) = study.liveness() else { return Prose::default() };
    let over = |(id, [own, other]): (StmtId, [VarId; 2])| {
        let is_copy = body.statements[id]
            .assignment()
            .is_some_and(|(_, value)| value.as_var() == Some(other));
        (!is_copy
            && body.effects(id).writes.contains(own)
            && live.at(body.before(id).next()).contains(other))
        .then(|| say!(study, "{} writes {}, and {} is live after it.", id, own, other))
    };
    let on_entry = live.on_entry().plus(&body.variables.parameters.iter().copied().collect());
    let given = (on_entry.contains(a) && on_entry.contains(b))
        .then(|| say!(study, "{} and {} both have a value on entry.", a, b));
    let found = body.all().flat_map(|id| [(id, [a, b]), (id, [b, a])]).find_map(over).or(given);
    found.unwrap_or("One may be written where the other is live, or is written too.".into())
}

pub fn linear_scan(asker: &mut Asker) -> Result<(), Refusal> {
    let done = Rc::new(Allocating::of(&asker.study(), asker.syllabus, Method::LinearScan)?);
    let (Some(Work::Scan(scan)), Ok(bank)) =
        (done.allocation.rounds.first().map(|round| &round.work), &done.bank)
    else {
        return Ok(());
    };
    let study = Rc::clone(&done.study);
    if scan.intervals.iter().any(|it| it.var >= study.body.variables.count())
        || scan.line.iter().any(|&id| id >= study.body.statements.len())
    {
        return Ok(());
    }
    asker.quiz.study = Rc::clone(&study);
    let words = {
        let done = Rc::clone(&done);
        move |wanted: &dyn Fn(&Reason) -> bool| {
            let entry = done.allocation.rewrite.reasons.iter().position(wanted);
            Prose::from(entry.map(|entry| done.step(entry..entry + 1).text))
        }
    };
    asker.ask_for("A variable's interval goes from the first line at which it is written or live, or from entry, to the last.");
    let place =
        |place| scan.statement_at(place).map_or("entry".into(), |id| prose::number(&study, id));
    for interval in &scan.intervals {
        for (word, end) in [("start", interval.start), ("end", interval.end)] {
            let (words, var) = (words.clone(), interval.var);
            let why = move || {
                words(&|reason| matches!(*reason, Reason::Measure(measured) if measured == var))
            };
            asker.value(format!("{word}({})", &study.body.variables[var]), &place(end), &[], why);
        }
    }
    asker.ask_for(say!(study, "There are {} registers.", bank.k).and("When none is free, the interval that ends last spills. Give those that spill in the first scan."));
    let last_event = |at: usize| {
        scan.events.iter().rposition(|event| {
            matches!(*event, Event::Assign { new, .. } | Event::Spill { new } if new == at)
                || matches!(*event, Event::Evict { new, old, .. } if new == at || old == at)
        })
    };
    let events: BTreeMap<_, _> = scan
        .intervals
        .iter()
        .enumerate()
        .filter_map(|(at, it)| Some((study.body.variables[it.var].to_string(), last_event(at)?)))
        .collect();
    let right = study
        .body
        .variables
        .names_of(&scan.outcome.spilled)
        .into_iter()
        .map(String::from)
        .collect();
    asker.list("spilled", &Members::Variables, right, move |name, _| {
        let event = *events.get(name)?;
        Some(words(&|reason| matches!(*reason, Reason::Work(0, step) if step == event)))
    });
    Ok(())
}
