//! The Hasse diagram of a lattice, or as much of it as a step is about.

use super::Lattice;
use crate::dataflow::{Domain, Top, Values};
use crate::ir::VarId;
use crate::lesson::engine::{
    Figure, FigureEdge, FigureNode, FigureStyle, Meeting, Naming, Prominence, Tone,
};

/// A point of the lattice.
#[derive(PartialEq)]
enum Element<'a, D> {
    Unreached,
    /// With none, the variable may be anything.
    Value(Option<&'a D>),
}

impl<D: Domain> Element<'_, D> {
    /// Whether it says strictly more than `other`.
    fn is_within(&self, other: &Self) -> bool {
        self != other
            && match (self, other) {
                (Self::Unreached, _) | (_, Self::Value(None)) => true,
                (Self::Value(Some(own)), Self::Value(Some(other))) => {
                    own.join(other).as_ref() == Some(other)
                }
                _ => false,
            }
    }
}

/// What a meeting does with one variable.
struct Join<'a, D> {
    var: VarId,
    operands: Vec<Element<'a, D>>,
    /// What they combine to, and what the block keeps.
    results: [Element<'a, D>; 2],
}

impl<D: Domain> Lattice<D> {
    /// The diagram, with the joins of a `meeting` marked: all, or those of `only` one variable.
    pub(super) fn hasse(
        &self,
        meeting: Option<&Meeting<Values<D>>>,
        only: Option<VarId>,
    ) -> Figure {
        let joins = meeting.map(|meeting| self.marked(meeting, only)).unwrap_or_default();
        let has_all = !D::CLIMBS && self.learns;
        let samples = self
            .samples
            .iter()
            .filter(|_| has_all || joins.is_empty())
            .map(Some)
            .chain([None])
            .map(Element::Value);
        let mut elements: Vec<_> = samples.chain([Element::Unreached]).collect();
        for element in joins.iter().flat_map(|join| join.operands.iter().chain(&join.results)) {
            if let (&Element::Value(value), false) = (element, elements.contains(element)) {
                elements.push(Element::Value(value));
            }
        }
        let node = |element: &Element<D>| {
            let ends_here = joins.iter().filter(|join| join.results.contains(element));
            let names: Vec<_> =
                ends_here.map(|join| &self.study.body.variables[join.var]).collect();
            let is_operand = joins.iter().any(|join| join.operands.contains(element));
            FigureNode {
                text: if let Element::Value(value) = *element {
                    self.written(value)
                } else {
                    self.unreached().into()
                },
                room: names.join(" ").len(),
                remark: (!names.is_empty()).then(|| names.join(" ")),
                tone: if names.is_empty() {
                    is_operand.then_some(Tone::Source)
                } else {
                    Some(Tone::Current)
                },
                round: true,
                ..FigureNode::default()
            }
        };
        let pairs =
            (0..elements.len()).flat_map(|low| (0..elements.len()).map(move |high| (low, high)));
        let edge = |(low, high): (usize, usize)| {
            let (inner, outer) = (&elements[low], &elements[high]);
            let is_next = inner.is_within(outer)
                && !elements.iter().any(|it| inner.is_within(it) && it.is_within(outer));
            let is_climbed = |join: &Join<D>| {
                join.operands.iter().any(|it| it == inner || it.is_within(inner))
                    && join.results.iter().any(|it| it == outer || outer.is_within(it))
            };
            let (from, to) = if self.top == Top::Unknown { (high, low) } else { (low, high) };
            is_next.then(|| FigureEdge {
                from,
                to,
                tone: joins.iter().any(is_climbed).then_some(Tone::Source),
                ..FigureEdge::default()
            })
        };
        Figure {
            title: if has_all { "Lattice" } else { "Part of the lattice" }.into(),
            style: FigureStyle::Order,
            prominence: Prominence::Background,
            nodes: elements.iter().map(node).collect(),
            edges: pairs.filter_map(edge).collect(),
        }
    }

    fn marked<'a>(&self, meeting: &'a Meeting<Values<D>>, only: Option<VarId>) -> Vec<Join<'a, D>> {
        let mut variables = only.map_or_else(
            || [self.adjusted(meeting), Self::joined(meeting)].concat(),
            |var| vec![var],
        );
        // The intervals of several variables make a tangle.
        variables.truncate(if D::CLIMBS { 1 } else { usize::MAX });
        let join = |var| Join {
            var,
            operands: Self::arrivals(meeting, var).into_iter().map(Element::Value).collect(),
            results: [&meeting.met, &meeting.kept.now].map(|known| Element::Value(known.get(var))),
        };
        let is_known = |var: &VarId| var.index() < self.study.body.variables.count();
        variables
            .into_iter()
            .filter(is_known)
            .map(join)
            .filter(|join| !join.operands.is_empty())
            .collect()
    }
}
