//! Makes a listing of the lines, once every hole is filled.

use std::num::NonZeroU32;
use std::rc::Rc;

use index_vec::IndexVec;

use super::{Level, Line, Lowering, Translator};
use crate::ir::print::{Code, EXIT, Printer, Role, Spelling};
use crate::ir::{
    Action, BlockId, Body, Flow, Landing, Listed, Listing, Namer, PerBlock, Span, Statement,
    StmtId, Tags, Target, Variables,
};
use crate::syntax::code_in;
use crate::syntax::structured::tree::{Ending, Type};

impl Translator<'_> {
    pub(super) fn finish(mut self) -> (Listing, Lowering) {
        let is_lowered = self.level == Level::ThreeAddress;
        let (landings, variables) = (self.landings(), self.function_variables());
        let (mut statements, mut onward) = (Vec::new(), Vec::new());
        let labels = self.label_names(&landings);
        let first_number = self.conventions.targets.first_number();
        let number = |id: usize| (id + first_number.unwrap_or(1)).to_string();
        // What a printed jump calls each statement, for which a block stands here.
        let called = |(id, label): (usize, &Option<Rc<str>>)| {
            first_number.map(|_| number(id).into()).or(label.clone())
        };
        let names: PerBlock<_> = labels.iter().enumerate().map(called).collect();
        let spelling = Spelling {
            variables: variables.names.clone(),
            labels: names,
            exit: EXIT,
            function: &|_| None,
            pushes_in_reverse: false,
        };
        let nothing = Body::default();
        let printer = Printer::spelled(&nothing, &spelling);

        for (at, line) in std::mem::take(&mut self.lines)
            .into_iter()
            .enumerate()
            .filter(|(_, line)| is_lowered || !line.is_implied)
        {
            let (Line { code, origin, is_whole, .. }, id) = (line, statements.len());
            self.log.filled.push(
                code.flow
                    .targets()
                    .filter_map(|&hole| self.log.filled_holes.get(hole).copied())
                    .collect(),
            );
            let code = Statement {
                flow: code.flow.map(|&hole| landings[self.holes[hole].1]),
                action: code.action,
            };
            if code.flow.falls_through()
                && landings[at + 1] != Target::At(StmtId::new(id + 1))
                && (landings[at + 1] != Target::Exit || id + 1 < labels.len())
            {
                onward.push((StmtId::new(id), landings[at + 1]));
            }
            let made = if is_whole {
                origin.made
            } else {
                Some(printed(printer, &code, labels[id].as_deref(), is_lowered).into())
            };
            let tags = Tags {
                number: if is_lowered {
                    Some(number(id).into())
                } else {
                    origin.heading.clone().or(origin.number.map(|number| number.to_string().into()))
                },
                heading: origin.heading.filter(|_| !is_lowered),
                label: labels[id].as_deref().filter(|_| first_number.is_none()).map(Box::from),
                ..Tags::default()
            };
            let text = made
                .as_ref()
                .map_or_else(|| self.quoted(origin.span), |made| made.text.clone())
                .into();
            statements.push(Listed {
                code,
                tags,
                text,
                span: origin.span,
                line: self.source.line_of(origin.span.start()),
                made,
            });
        }
        tell_apart(&mut statements);
        (
            Listing { onward, ..Listing::new(self.function.name.clone(), variables, statements) },
            self.log,
        )
    }

    fn function_variables(&mut self) -> Variables {
        let parameters: Vec<_> =
            self.function.parameters.iter().map(|symbol| self.variables[symbol]).collect();
        let declared = |is_of_kind: fn(&Type) -> bool| {
            let is_so = |var: &_| self.type_of(*var).is_some_and(is_of_kind);
            parameters.iter().copied().filter(is_so).collect()
        };
        let floats = declared(|ty| matches!(ty, Type::Float(_)));
        let integers = declared(|ty| matches!(ty, Type::Integer(..)));
        let captured = match self.function.ending {
            Ending::ReturnNamed(symbol) if self.level < Level::Plain => {
                [self.variables[&symbol]].into_iter().collect()
            }
            _ => Default::default(),
        };
        Variables {
            floats,
            integers,
            captured,
            ..std::mem::take(&mut self.scope).finish(parameters)
        }
    }

    /// For each line, and the end, the statement that control comes to there. Only three-address
    /// code keeps the jumps that the user did not write.
    fn landings(&self) -> Vec<Landing> {
        let is_kept = |line: &Line| self.level == Level::ThreeAddress || !line.is_implied;
        let mut count = 0..;
        let own: Vec<_> =
            self.lines.iter().map(|line| is_kept(line).then(|| count.next()).flatten()).collect();
        let landing = |mut at: usize| loop {
            match (self.lines.get(at).map(|line| &line.code.flow), own.get(at)) {
                (Some(&Flow::Goto(hole)), Some(None)) => at = self.holes[hole].1,
                (_, id) => {
                    break id
                        .copied()
                        .flatten()
                        .map_or(Target::Exit, |id| Target::At(StmtId::new(id)));
                }
            }
        };
        (0..=self.lines.len()).map(landing).collect()
    }

    /// Each statement's label: the user's, or in three-address code a new one if it is jumped to.
    fn label_names(&self, landings: &[Landing]) -> Vec<Option<Rc<str>>> {
        let is_lowered = self.level == Level::ThreeAddress;
        let mut labels: IndexVec<StmtId, _> =
            self.lines.iter().filter(|line| is_lowered || !line.is_implied).map(|_| None).collect();
        for (&at, &name) in self.named.iter().filter(|&(&at, _)| {
            self.lines.get(at).is_some_and(|line| is_lowered || !line.is_implied)
        }) {
            landings[at].inside().into_iter().for_each(|id| labels[id] = Some(name.into()));
        }
        let mut namer = Namer::avoiding(labels.iter().flatten().cloned());
        let ending = self.lines.iter().rposition(|line| line.code.action == Action::Label);
        let mut targets: Vec<_> = self
            .holes
            .iter()
            .map(|&(_, target)| target)
            .chain(ending)
            .filter(|_| is_lowered)
            .collect();
        targets.sort_unstable();
        for id in targets.into_iter().filter_map(|at| landings[at].inside()) {
            labels[id].get_or_insert_with(|| namer.numbered("L"));
        }
        labels.raw
    }

    /// Some text, on one line.
    pub(super) fn quoted(&self, span: Span) -> String {
        code_in(span, self.source, &self.unit.set_aside)
    }
}

/// Gives each statement that shares its number a place among those that do, in the text's order.
fn tell_apart(statements: &mut [Listed]) {
    let mut sorted: Vec<_> = statements.iter_mut().collect();
    sorted.sort_by_key(|each| (each.line, each.span.end()));
    let sharing = sorted.chunk_by_mut(|a, b| (a.line, &a.tags.number) == (b.line, &b.tags.number));
    for group in sharing.filter(|group| group.len() > 1) {
        group.iter_mut().zip(1..).for_each(|(each, part)| each.tags.part = NonZeroU32::new(part));
    }
}

/// The text of a statement that the user did not write. Only three-address code names its targets.
fn printed(
    printer: Printer,
    code: &Statement<Landing>,
    label: Option<&str>,
    is_lowered: bool,
) -> Code {
    let keyword = |word| Code::default().add(word, Role::Keyword);
    match &code.flow {
        _ if code.action == Action::Label => {
            Code::default().add(&format!("{}:", label.unwrap_or_default()), Role::Label)
        }
        Flow::Branch { test, .. } if !is_lowered => {
            keyword("if ").then(&printer.terms(&test.terms))
        }
        Flow::Switch { value, .. } if !is_lowered => {
            keyword("switch ").then(&printer.terms(&value.terms))
        }
        flow => {
            let flow = flow.map(|landing| landing.map(|id| BlockId::new(id.index())));
            printer.statement(&Statement { action: code.action.clone(), flow }, BlockId::new(0))
        }
    }
}
