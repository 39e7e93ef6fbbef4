//! What is printed is read back as the same body.

use std::mem::discriminant;
use std::rc::Rc;

use proptest::prelude::*;
use serde_json::json;
use tacflow::ir::{
    self, Action, BlockId, Body, Flow, Place, Rewriter, Statement, Target, Term, VarId,
};
use tacflow::syntax::{self, Labelling};

use crate::spellings::styles;
use crate::structure::drawn;
use crate::support::*;
use crate::{gimple, model, wide};

/// A body without its ids, labels and plain jumps, which the text is free to choose.
#[derive(Debug, Default, PartialEq)]
struct Outline {
    lines: Vec<String>,
    /// The names of the variables and functions, in the order in which `lines` numbers them.
    names: Vec<String>,
}

impl Outline {
    fn of(body: &Body) -> Self {
        let (mut outline, layout) = (Self::default(), body.layout().collect::<Vec<_>>());
        let place = |block: BlockId| layout.iter().position(|&other| other == block);
        let parameters: Vec<_> =
            body.variables.parameters.iter().map(|&var| outline.variable(body, var)).collect();
        outline.lines.push(format!("{parameters:?}"));
        for &block in &layout {
            for statement in body.each(block).map(|id| &body.statements[id]) {
                let line = outline.statement(body, statement, &place);
                outline.lines.extend(line);
            }
            let leaves = (*body.flow(block) == Flow::Return(None)).then_some(Target::Exit);
            let mut successors: Vec<_> =
                body.successors(block).chain(leaves).map(|target| target.map(place)).collect();
            // The cases that go to one place are read as one arm.
            if !body.flow(block).arms().is_empty() {
                successors.sort();
                successors.dedup();
            }
            outline.lines.push(format!("then {successors:?}"));
        }
        outline
    }

    fn number(&mut self, name: &str) -> usize {
        self.names.iter().position(|other| other == name).unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
    }

    fn variable(&mut self, body: &Body, var: VarId) -> String {
        let all = &body.variables;
        let kinds = [&all.globals, &all.floats].map(|kind| kind.contains(var));
        format!("v{}{kinds:?}", self.number(&all[var]))
    }

    fn term(&mut self, body: &Body, term: &Term) -> String {
        match term {
            Term::Var(var) => self.variable(body, *var),
            Term::AddressOf(var) => {
                format!("&{} {}", self.variable(body, *var), body.variables.arrays.contains(*var))
            }
            Term::Call(name, arguments) => {
                format!("f{}{arguments:?}", self.number(&format!("{name}()")))
            }
            Term::Convert(to, _) => format!("{to:?}"),
            _ => format!("{term:?}"),
        }
    }

    fn statement(
        &mut self,
        body: &Body,
        statement: &Statement,
        place: &dyn Fn(BlockId) -> Option<usize>,
    ) -> Vec<String> {
        let mut parts: Vec<_> = statement.terms().map(|term| self.term(body, term)).collect();
        for target in statement.places() {
            parts.push(match target {
                Place::Var(var) => self.variable(body, *var),
                Place::Memory(load) => format!("{:?}", load.terms.last()),
            });
        }
        match &statement.action {
            Action::Label | Action::Arrows | Action::Removed => {}
            Action::Nothing if statement.is_terminator() => {}
            Action::Print(_, on_one_line) => parts.push(format!("print {on_one_line}")),
            Action::Phi(var, operands) => {
                let mut operands: Vec<_> =
                    operands.iter().map(|(from, term)| (from.map(place), term)).collect();
                operands.sort_by_key(|&(from, _)| from);
                parts.extend(
                    operands
                        .into_iter()
                        .map(|(from, term)| format!("{from:?} {}", self.term(body, term))),
                );
                parts.push(self.variable(body, *var));
            }
            action => parts.push(format!("{:?}", discriminant(action))),
        }
        match &statement.flow {
            Flow::Branch { jump_on, .. } => parts.push(format!("if {jump_on}")),
            Flow::Return(Some(_)) => parts.push("return".into()),
            Flow::Halt(_) => parts.push("halt".into()),
            _ => {}
        }
        parts
    }
}

/// Checks that `bodies` are read back as they are, and says whether they keep every name too.
pub fn assert_read_back(bodies: &[Rc<Body>], labelling: Labelling) -> bool {
    let text = syntax::write(bodies, labelling);
    let again = &study(&text).program.bodies;
    assert_eq!(again.len(), bodies.len(), "\n{text}");
    let same = |(before, after): (&Rc<Body>, &Rc<Body>)| {
        assert_eq!(ir::verify(after), Ok(()), "\n{text}");
        // As textbooks draw it, the way into a first block that has phis is a block.
        let mut drawn = Rewriter::new(before);
        if labelling == Labelling::EveryBlock
            && before.first.is_some_and(|first| before.phis(first).count() > 0)
        {
            drawn.step(()).unwrap().split_entry();
        }
        let (before, after) = (Outline::of(drawn.body()), Outline::of(after));
        assert_eq!(after.lines, before.lines, "\n{text}");
        before.names == after.names
    };
    bodies.iter().zip(again).map(same).filter(|keeps_names| !keeps_names).count() == 0
}

pub fn assert_text_read_back(text: &str) -> bool {
    let bodies = &study(text).program.bodies;
    bodies.iter().for_each(|body| assert_eq!(ir::verify(body), Ok(()), "\n{text}"));
    assert_read_back(bodies, Labelling::AsListed) & assert_read_back(bodies, Labelling::EveryBlock)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_random_program_is_read_back_with_all_its_names(text in prop_oneof![3 => wide::programs(), 1 => drawn()]) {
        prop_assert!(assert_text_read_back(&text));
    }

    #[test]
    fn every_spelling_is_read_back(program in model::programs(), style in styles()) {
        assert_text_read_back(&style.spell(&program));
    }
}

#[test]
fn every_notation_and_dump_is_read_back() {
    let folders =
        ["tests/programs/core", "tests/programs/notation", "tests/programs/claims", "www/examples"];
    for path in folders.iter().flat_map(|folder| files(&root().join(folder), "tac")) {
        assert_text_read_back(&read(&path));
    }
    assert_text_read_back(&read(&root().join("www/examples/triangle.bril")));
    for (file, pass) in
        ["graphs.c", "values.c"].into_iter().flat_map(|file| [(file, "gimple"), (file, "cfg")])
    {
        assert_text_read_back(&gimple::dump(&root().join("tests/c").join(file), pass));
    }
}

#[test]
fn every_statement_in_the_manual_is_read_back() {
    for row in crate::docs::rows("| Written | Reads | Writes | Then |") {
        for statement in crate::docs::code(&row[0]) {
            assert_text_read_back(&format!("nop\n{statement}\nL: nop\n7: M: nop"));
        }
    }
}

/// Bril lets anything have any name, so it can give the printer every word that the reader knows.
#[test]
fn no_name_is_taken_for_a_keyword() {
    let source: String = [
        "tokens/words.rs",
        "tokens/operators.rs",
        "lines/dialect.rs",
        "shapes/opcode.rs",
        "statements/mod.rs",
    ]
    .map(|file| read(&root().join("src/syntax/tac").join(file)))
    .concat();
    let words = source.split('"').filter(|word| {
        word.chars().all(|c| c.is_ascii_alphanumeric()) && word.starts_with(char::is_alphabetic)
    });
    let words: Vec<_> =
        words.chain(["entry", "EXIT", "B1", "M", "d1", "a.b", "a b", "1x", "%", ""]).collect();
    assert!(words.len() > 100);
    for word in words.into_iter().filter(|word| !word.is_empty()) {
        let instrs = json!([
            { "label": word },
            { "op": "id", "dest": word, "args": [word] },
            { "op": "sub", "dest": "y", "args": [word, word] },
            { "op": "not", "dest": "y", "args": [word] },
            { "op": "load", "dest": word, "args": [word] },
            { "op": "store", "args": [word, word] },
            { "op": "call", "funcs": [word], "args": [word] },
            { "op": "call", "dest": word, "funcs": [word], "args": [word] },
            { "op": "print", "args": [word] },
            { "op": "br", "args": [word], "labels": [word, "done"] },
            { "label": "done" },
            { "op": "ret", "args": [word] },
        ]);
        let function =
            json!({ "name": word, "args": [{ "name": word, "type": "int" }], "instrs": instrs });
        if word != "done" {
            assert_text_read_back(&json!({ "functions": [function] }).to_string());
        }
    }
}

#[test]
fn the_users_labels_are_kept_and_no_more_are_added_than_are_needed() {
    let printed = |text| syntax::write(&study(text).program.bodies, Labelling::AsListed);
    assert_eq!(
        printed("x = 1\nagain: if x goto again\nidle: exit(0)"),
        "    x = 1\nagain:\n    if x goto again\nidle:\n    exit(0)\n"
    );
    assert_eq!(printed("1: p = &a[i]\n2: q = new T\n3: if p goto 2").matches(':').count(), 1);
}
