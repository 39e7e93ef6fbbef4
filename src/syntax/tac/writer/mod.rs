//! Writes bodies as a text. Reading that gives the same bodies.

mod labels;
mod names;

pub use labels::Labelling;

use std::collections::HashSet;
use std::rc::Rc;

use self::labels::Labels;
use self::names::Names;
use super::lines::dialect::MEMORY;
use super::listing;
use crate::ir::print::{Printer, Spelling};
use crate::ir::{
    Action, Arguments, Arm, BlockId, Body, Flow, Listed, Listing, Statement, StmtId, Target, Term,
    VarId, VarSet, Variables,
};
use crate::syntax::Source;

const INDENT: &str = "    ";

/// The functions of one program, as three-address code. Only the first may be code that is outside
/// any function.
pub fn write(bodies: &[Rc<Body>], labelling: Labelling) -> String {
    let names = Names::of(bodies);
    let is_reversed =
        |term: &Term| matches!(term, Term::Call(_, Arguments::Pushed { reversed: true, .. }));
    let pushes_in_reverse =
        bodies.iter().flat_map(|body| &body.statements).flat_map(Statement::terms).any(is_reversed);
    let text = |misread: &[Listing]| {
        let function = |(index, body): (usize, &Rc<Body>)| {
            let labels = Labels::of(body, labelling);
            let spelling = Spelling {
                variables: names.variables[index].clone(),
                labels: labels.of_blocks.clone(),
                exit: labels.exit,
                function: &|name| names.functions.get(name).cloned(),
                pushes_in_reverse,
            };
            let writer = Writer { body, spelling: &spelling, labels: &labels };
            writer.header(bodies.len() == 1)
                + &writer.declarations(misread.get(index))
                + &writer.blocks()
        };
        bodies.iter().enumerate().map(function).collect::<Vec<_>>().join("\n")
    };
    // The reader guesses which names are global and which are arrays. So that the text declares no
    // more than it must, it is read once to see where the guesses go wrong.
    let leaves_doubt =
        bodies.len() > 1 || bodies.iter().any(|body| !body.variables.address_taken.is_empty());
    let draft = text(&[]);
    match leaves_doubt.then(|| listing::parse(&Source::new(&draft))) {
        Some(Ok(read_back)) => text(&read_back.functions),
        _ => draft,
    }
}

struct Writer<'a> {
    body: &'a Body,
    spelling: &'a Spelling<'a>,
    labels: &'a Labels,
}

impl Writer<'_> {
    fn header(&self, is_alone: bool) -> String {
        let (name, Variables { parameters, floats, .. }) = (&self.body.name, &*self.body.variables);
        // Without a header, a `param` at the top could declare a parameter.
        let passes_arguments =
            self.body.statements.iter().any(|each| matches!(each.action, Action::Argument(_)));
        if name.starts_with('<')
            || is_alone && name == "main" && parameters.is_empty() && !passes_arguments
        {
            return String::new();
        }
        let typed = |&var: &VarId| {
            format!(
                "{}{}",
                if floats.contains(var) { "float " } else { "" },
                self.spelling.variables[var]
            )
        };
        let name = (self.spelling.function)(name).unwrap_or_else(|| name.as_str().into());
        format!("func {name}({}):\n", parameters.iter().map(typed).collect::<Vec<_>>().join(", "))
    }

    /// Declares the globals, and whatever was got wrong in the function as it was `read_back`.
    fn declarations(&self, read_back: Option<&Listing>) -> String {
        let (own, names) = (&*self.body.variables, &self.spelling.variables);
        let taken_for = |kind: fn(&Variables) -> &VarSet| -> HashSet<&str> {
            let variables = read_back.iter().map(|listing| &*listing.variables);
            variables.flat_map(|variables| variables.names_of(kind(variables))).collect()
        };
        let (globals, arrays) = (taken_for(|read| &read.globals), taken_for(|read| &read.arrays));
        let addressed = taken_for(|read| &read.address_taken);
        let (mut shared, mut private) = (Vec::new(), Vec::new());
        for var in self.mentioned().minus(&own.parameters.iter().copied().collect()).iter() {
            let name = &*names[var];
            let declared = match (own.arrays.contains(var), arrays.contains(name)) {
                (true, false) if addressed.contains(name) => format!("{name}[]"),
                (false, true) => format!("*{name}"),
                _ => name.into(),
            };
            if own.globals.contains(var) {
                shared.push(declared);
            } else if declared != name || globals.contains(name) || MEMORY.contains(&name) {
                private.push(declared);
            }
        }
        let lists = [("global", shared), ("local", private)].into_iter();
        let lists = lists.filter(|(_, names)| !names.is_empty());
        lists.map(|(word, names)| format!("{INDENT}{word} {}\n", names.join(", "))).collect()
    }

    fn mentioned(&self) -> VarSet {
        let mut mentioned = VarSet::new();
        for (id, statement) in self.body.statements.iter_enumerated() {
            mentioned.extend(self.body.effects(id).named.iter().chain(statement.assigned()));
            mentioned.union_with(&statement.operands());
        }
        mentioned
    }

    fn blocks(&self) -> String {
        let (printer, mut text) = (Printer::spelled(self.body, self.spelling), String::new());
        let label = |name: Option<&str>| name.map(|name| format!("{name}:\n")).unwrap_or_default();
        let line = |code: String| if code.is_empty() { code } else { format!("{INDENT}{code}\n") };
        text += &label(self.labels.entry);
        for block in self.body.layout() {
            if self.labels.are_numbers {
                text += &self.numbered(block);
                continue;
            }
            text += &label(self.labels.of_blocks[block].as_deref());
            for id in self.body.each(block) {
                let statement = &self.body.statements[id];
                // `print(x)` would not be read as a call.
                let call =
                    if names::is_call_of_keyword(statement, self.spelling) { "call " } else { "" };
                text += &label(self.labels.inside.get(&id).map(|name| &**name));
                text += &line(call.to_string() + &printer.action(statement).text);
            }
            text += &line(printer.flow(&self.ending(block), block).text);
        }
        text
    }

    /// The lines of a block, of whose statements each has a number and either acts or jumps.
    fn numbered(&self, block: BlockId) -> String {
        let printer = Printer::spelled(self.body, self.spelling);
        let line = |id: StmtId| {
            let number = self.body.origin(id).map(Listed::known_as).unwrap_or_default();
            format!("{number}: {}\n", printer.statement(&self.body.statements[id], block).text)
        };
        self.body.each(block).map(line).collect()
    }

    /// Where `block` goes, with a jump added if going on does not lead to the block below it.
    fn ending(&self, block: BlockId) -> Flow {
        let (mut flow, next) = (self.body.flow(block).clone(), self.body.blocks[block].next);
        match &mut flow {
            _ if labels::is_next_below(self.body, block) => {}
            Flow::Next if next == Target::Exit => flow = Flow::Return(None),
            Flow::Next => flow = Flow::Goto(next),
            Flow::Branch { otherwise, .. } => *otherwise = otherwise.or(Some(next)),
            Flow::Switch { arms, .. } if self.body.flow(block).falls_through() => {
                *arms =
                    arms.iter().cloned().chain([Arm { cases: Vec::new(), target: next }]).collect();
            }
            _ => {}
        }
        flow
    }
}
