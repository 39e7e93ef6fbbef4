//! The interference graph at one step, as a figure and as a table.

use std::collections::BTreeSet;

use super::colouring::label;
use crate::ir::{VarId, VarSet};
use crate::lesson::engine::prose::estimate;
use crate::lesson::engine::{
    Column, Figure, FigureEdge, FigureNode, FigureStyle, Link, Naming, Prominence, Row, Selection,
    SetView, Table, Tone, Window,
};
use crate::registers::{Graph, Reason, Register, Round, Step, Work};
use crate::study::Study;

/// A larger graph is a tangle, and is shown as a table only.
const MOST_DRAWN: usize = 40;

/// One moment of a round.
pub struct Scene<'a> {
    /// The function as the round finds it.
    pub study: &'a Study,
    pub round: &'a Round,
    /// How many of its steps are done.
    pub steps: usize,
    /// The variables whose neighbours or intervals are still to be found.
    pub unmeasured: VarSet,
    /// What has just been done, unless this is the start or the answer.
    pub reason: Option<&'a Reason>,
}

impl Scene<'_> {
    /// Whether what has just been done is to change the program.
    pub fn is_about_code(&self) -> bool {
        matches!(self.reason, Some(Reason::Split(_) | Reason::Spill(..) | Reason::Finish(_)))
    }

    /// Whether the graph is small enough to draw.
    pub fn is_drawn(&self) -> bool {
        (1..=MOST_DRAWN).contains(&self.round.demand.nodes.len())
    }

    /// A row for each variable.
    pub fn table(&self, graph: &Graph, window: &Window) -> Table {
        let (variables, all) =
            (&self.study.body.variables, graph.demand.nodes.iter().collect::<Vec<_>>());
        let neighbours = |var: VarId| graph.whole.neighbours[var].within(&graph.demand.nodes);
        let row = |index: usize| {
            let (var, node) = (all[index], graph.node_of(all[index]));
            let is_known = !self.unmeasured.contains(var)
                && (self.unmeasured.is_empty() || !graph.is_fixed(var));
            let state = decided(graph, var)
                .or_else(|| (!graph.left.contains(node)).then(|| "on the stack".into()))
                .or_else(|| {
                    graph.members(node).nth(1).map(|_| format!("in {}", label(graph, node)))
                });
            let cells = [
                is_known.then(|| variables.view(&neighbours(var), SetView::BRIEF)).into(),
                (is_known && graph.left.contains(node))
                    .then(|| graph.degree(node).to_string())
                    .into(),
                (!graph.is_fixed(var) && !graph.demand.carriers.contains(var))
                    .then(|| estimate(graph.demand.cost[var]))
                    .into(),
                state.into(),
            ];
            Row {
                link: Link::Variable(&variables[var]).to_string(),
                selects: Some(selection(var)),
                ..Row::named(&variables[var], cells)
            }
        };
        let lines = all
            .iter()
            .map(|&var| graph.whole.neighbours[var].len().div_ceil(6))
            .fold(1, usize::max)
            .min(4);
        let columns = ["interferes with", "degree", "cost", "register"].map(Column::titled).into();
        Table::new("Interference", columns, all.len(), window, row)
            .by("Variable")
            .lines_if_long(lines)
            .at(self.current(graph).first().and_then(|var| all.binary_search(var).ok()))
    }

    /// It has a place for every variable and for every edge that a merge will make, so nothing moves.
    pub fn figure(&self, graph: &Graph, prominence: Prominence) -> Option<Figure> {
        let Work::Colouring(colouring) = &self.round.work else { return None };
        let (mut last, mut ever) = (colouring.start.clone(), BTreeSet::new());
        for step in [None].into_iter().chain(colouring.steps.iter().copied().map(Some)) {
            step.into_iter().for_each(|step| last.apply(step));
            ever.extend(
                last.left
                    .iter()
                    .flat_map(|a| last.near[a].iter().filter(move |&b| a < b).map(move |b| [a, b])),
            );
        }
        let (all, current) = (graph.demand.nodes.iter().collect::<Vec<_>>(), self.current(graph));
        let is_selecting = graph.left.iter().all(|node| graph.is_fixed(node))
            && self.steps > 0
            && !matches!(self.step(), Some(Step::Simplify(_) | Step::Spill(_) | Step::Coalesce(_)));
        // While nodes are taken out, a merged one is drawn once. After that each variable is itself again.
        let is_there = |var: VarId| match is_selecting {
            true => decided(graph, var).is_some(),
            false => graph.left.contains(var),
        };
        let node = |&var: &VarId| {
            let name = &self.study.body.variables[var];
            let degree = || {
                (is_there(var) && self.unmeasured.is_empty())
                    .then(|| format!("deg {}", graph.degree(var)))
            };
            FigureNode {
                text: if is_selecting || graph.node_of(var) != var {
                    name.into()
                } else {
                    label(graph, var)
                },
                room: label(&last, var).chars().count(),
                link: Link::Variable(name).to_string(),
                selects: Some(selection(var)),
                colour: graph.outcome.register[var].map(Register::index),
                remark: decided(graph, var).or_else(degree).filter(|remark| remark != name),
                tone: current.contains(&var).then_some(Tone::Current),
                faint: !is_there(var),
                round: true,
            }
        };
        let edge = |ends: [VarId; 2], dashed: bool, is_due: bool| {
            let ([from, to], lit) = (
                ends.map(|end| all.partition_point(|&var| var < end)),
                ends.map(|end| current.contains(&end)),
            );
            let is_known =
                ends.iter().any(|&end| !self.unmeasured.contains(end) && !graph.is_fixed(end))
                    || self.unmeasured.is_empty();
            let is_shown = is_due
                && is_known
                && ends
                    .iter()
                    .all(|end| dashed && !is_selecting || is_there(*end) || current.contains(end));
            let is_lit = if dashed
                || matches!(
                    self.step(),
                    Some(Step::Coalesce(_) | Step::Postpone(_) | Step::Constrain(_))
                ) {
                lit == [true; 2]
            } else {
                lit.contains(&true)
            };
            FigureEdge {
                from,
                to,
                dashed,
                hidden: !is_shown,
                tone: is_lit.then_some(Tone::Current),
            }
        };
        let interferes = |[a, b]: [VarId; 2]| match is_selecting {
            true => graph.whole.neighbours[a].contains(b),
            false => {
                [a, b].iter().all(|&end| graph.node_of(end) == end)
                    && (graph.near[a].contains(b) || graph.near[b].contains(a))
            }
        };
        let moves = graph.whole.moves.iter_enumerated().map(|(id, it)| {
            let is_open = graph.moves[graph.ends(id)[0]].contains(id);
            let is_current = matches!(self.step(), Some(Step::Coalesce(own) | Step::Constrain(own)) if own == id);
            edge(it.ends, true, is_open || is_current || is_selecting)
        });
        let edges: Vec<_> =
            ever.into_iter().map(|ends| edge(ends, false, interferes(ends))).chain(moves).collect();
        (edges.len() <= Figure::MOST_EDGES).then(|| Figure {
            title: "Interference graph".into(),
            style: FigureStyle::Web,
            prominence,
            nodes: all.iter().map(node).collect(),
            edges,
        })
    }

    fn step(&self) -> Option<Step> {
        let (Some(&Reason::Work(_, step)), Work::Colouring(colouring)) =
            (self.reason, &self.round.work)
        else {
            return None;
        };
        Some(colouring.steps[step])
    }

    /// The variables that the step is about.
    fn current(&self, graph: &Graph) -> Vec<VarId> {
        match (self.reason, self.step()) {
            (Some(&Reason::Measure(var)), _) => vec![var],
            (
                _,
                Some(
                    Step::Simplify(node)
                    | Step::Freeze(node)
                    | Step::Spill(node)
                    | Step::Select(node),
                ),
            ) => graph.members(node).collect(),
            (_, Some(Step::Coalesce(id) | Step::Postpone(id) | Step::Constrain(id))) => {
                [graph.whole.moves[id].ends, graph.ends(id)].concat()
            }
            _ => Vec::new(),
        }
    }
}

/// `R1` or `spill`, once that is decided.
fn decided(graph: &Graph, var: VarId) -> Option<String> {
    let register = graph.outcome.register[var].map(|number| graph.demand.bank.name(number));
    register.or_else(|| graph.outcome.spilled.contains(var).then(|| "spill".into()))
}

fn selection(var: VarId) -> Selection {
    Selection { member: Some(var.index()), ..Selection::default() }
}
