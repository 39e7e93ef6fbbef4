//! A function in SSA form, with names for its versions, so that it can be written out.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use index_vec::IndexVec;

use crate::cfg::{BlockId, Cfg, PerBlock};
use crate::dataflow::Side;
use crate::ir::{Action, Arguments, Builtin, Statement, StmtId, Target, Term, VarId};
use crate::limits::{Budget, Exceeded};
use crate::ssa::{Form, Operation, OperationGraph, Phi, Ssa, ValueId};
use crate::study::Study;
use crate::syntax::print::{self, Code, Printer};
use crate::syntax::{Language, Role};

/// What the way in from outside the function is called in a phi.
pub const ENTRY: &str = "entry";

/// An [`Ssa`] and the names to write it with.
#[derive(Debug)]
pub struct Renamed {
    /// The original.
    pub study: Rc<Study>,
    /// Its SSA form.
    pub ssa: Ssa,
    /// Each version's name. No two are the same.
    pub names: IndexVec<ValueId, String>,
    /// Each block's label.
    pub labels: PerBlock<String>,
    functions: HashMap<String, String>,
    pushes_in_reverse: bool,
}

/// Hands out names that the parser reads as they are meant, and that are not yet in use.
struct Namer(HashSet<String>);

impl Namer {
    fn new<'a>(in_use: impl Iterator<Item = &'a String>) -> Self {
        Self(in_use.cloned().collect())
    }

    /// `name` itself, if it will do.
    fn plain(&mut self, name: &str) -> String {
        if print::is_plain_name(name) { name.into() } else { self.fresh(respelled(name)) }
    }

    fn fresh(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            name.push('\'');
        }
        name
    }
}

fn respelled(name: &str) -> String {
    format!("_{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

impl Renamed {
    /// Puts the function of `study` into SSA form.
    pub fn of(study: &Rc<Study>, form: Form) -> Result<Self, Exceeded> {
        let whole = Study::with_nothing_ignored(study)?;
        let ssa = Ssa::of(
            &study.function,
            &study.cfg,
            (form == Form::Pruned).then_some(&whole.live),
            &mut Budget::default(),
        )?;

        // `x.1` cannot be taken for a version of `x1`. If the user has an `x.1`, ours is `x.1'`.
        let mut namer = Namer::new(study.function.variables.iter());
        let mut names: IndexVec<ValueId, String> = study
            .function
            .variables
            .iter_enumerated()
            .map(|(var, name)| match study.function.statics.contains(var) {
                // A listing has no statics, only globals.
                true => namer.fresh(respelled(&format!("{}_{name}", study.function.name))),
                false => namer.plain(name),
            })
            .collect();
        for value in &ssa.values.raw[names.len()..] {
            names.push(namer.fresh(format!(
                "{}.{}",
                names[Ssa::on_entry(value.var)],
                value.version
            )));
        }
        let label = |name: &String| {
            if name.starts_with(|c: char| c.is_ascii_digit()) {
                format!("N{name}")
            } else {
                name.clone()
            }
        };
        let labels = study.cfg.blocks.iter().map(|block| label(&block.name)).collect();
        let originals = study.reading.functions.iter().map(|function| &function.name);
        let mut namer = Namer::new(originals.clone());
        let functions = originals
            .map(|name| {
                // It would hide the builtin from the other functions, whose language has both.
                let hides =
                    study.reading.language == Language::Bril && Builtin::named(name).is_some();
                (name.clone(), if hides { namer.fresh(respelled(name)) } else { namer.plain(name) })
            })
            .collect();
        let mut terms = study.function.statements.iter().flat_map(Statement::terms);
        let pushes_in_reverse = terms
            .any(|term| matches!(term, Term::Call(_, Arguments::Pushed { reversed: true, .. })));
        Ok(Self { study: whole, ssa, names, labels, functions, pushes_in_reverse })
    }

    /// What to call a function.
    pub fn callee(&self, name: &str) -> String {
        self.functions.get(name).cloned().unwrap_or_else(|| {
            if print::is_plain_name(name) { name.into() } else { respelled(name) }
        })
    }

    fn label(&self, block: Option<BlockId>) -> String {
        block.map_or(ENTRY, |block| &self.labels[block]).into()
    }

    /// Calls `print` with a printer for a statement, which writes versions if `is_renamed`.
    fn with_printer<T>(&self, id: StmtId, is_renamed: bool, print: impl FnOnce(Printer) -> T) -> T {
        let name = |versions: &HashMap<(StmtId, VarId), ValueId>, var| {
            self.names[versions
                .get(&(id, var))
                .copied()
                .filter(|_| is_renamed)
                .unwrap_or(Ssa::on_entry(var))]
            .clone()
        };
        let target = |target| match target {
            Target::Statement(id) => self.label(Some(self.study.cfg.block_of(id))),
            Target::Exit => "EXIT".into(),
        };
        let (read, written) = (|var| name(&self.ssa.reads, var), |var| name(&self.ssa.writes, var));
        print(Printer {
            read: &read,
            written: &written,
            target: &target,
            callee: &|name| self.callee(name),
            pushes_in_reverse: self.pushes_in_reverse,
            as_written: false,
        })
    }

    /// An added phi. Its name and each operand are versions once the block that decides them is
    /// done.
    pub fn phi(
        &self,
        phi: &Phi,
        is_named: bool,
        is_done: impl Fn(Option<BlockId>) -> bool,
    ) -> Code {
        let name =
            |value: Option<ValueId>| self.names[value.unwrap_or(Ssa::on_entry(phi.var))].clone();
        let operands = phi.operands.iter().map(|&(from, value)| {
            (self.label(from), vec![(name(Some(value).filter(|_| is_done(from))), Role::Variable)])
        });
        Printer::phi(name(phi.value.filter(|_| is_named)), operands)
    }

    /// A statement, as a line for what it does and a line for where it goes.
    pub fn statement(&self, id: StmtId, is_renamed: bool) -> Vec<Code> {
        let (function, cfg) = (&self.study.function, &self.study.cfg);
        let statement = &function.statements[id];
        self.with_printer(id, is_renamed, |printer| {
            if let Action::Phi(var, operands) = &statement.action {
                let operand = |(from, term): &(Option<StmtId>, Term)| {
                    let version = self.ssa.source_operands.get(&(id, *from)).filter(|_| is_renamed);
                    let code = version.map_or_else(
                        || printer.terms(std::slice::from_ref(term)),
                        |&value| vec![(self.names[value].clone(), Role::Variable)],
                    );
                    (self.label(from.map(|from| cfg.block_of(from))), code)
                };
                return vec![Printer::phi((printer.written)(*var), operands.iter().map(operand))];
            }
            let next = if id == function.statements.last_idx() {
                Target::Exit
            } else {
                Target::Statement(id + 1)
            };
            [
                printer.action(statement),
                printer.flow(&statement.flow, &self.labels[cfg.block_of(id)], next),
            ]
            .into_iter()
            .flatten()
            .collect()
        })
    }

    /// Whether the way in from outside needs a block of its own, for a phi to name.
    pub fn needs_entry_block(&self) -> bool {
        let function = &self.study.function;
        !function.statements.is_empty()
            && (self.ssa.phis[Cfg::ENTRY].iter().any(|phi| phi.value.is_some())
                || function.phis(StmtId::new(0), None).next().is_some())
    }

    /// An operation of a data-flow graph, in at most about `width` characters.
    pub fn operation(
        &self,
        Operation { statement: id, terms, .. }: &Operation,
        width: usize,
    ) -> String {
        let code = match terms {
            None => self.statement(*id, true).into_iter().next().unwrap_or_default(),
            // It would be cut off anyway, and printing each part of a long expression is quadratic.
            Some(range) if range.len() > width => return "…".into(),
            Some(range) => {
                let terms: Vec<_> = self.study.function.statements[*id]
                    .terms()
                    .take(range.end)
                    .skip(range.start)
                    .cloned()
                    .collect();
                self.with_printer(*id, true, |printer| printer.terms(&terms))
            }
        };
        print::shortened(&print::text(&code), width)
    }

    /// The versions that `block` makes and that are live out of it, with their makers.
    pub fn leaving(&self, block: BlockId, graph: &OperationGraph) -> Vec<(ValueId, usize)> {
        let mut made: Vec<_> = graph.makers.iter().map(|(&value, &maker)| (value, maker)).collect();
        made.sort();
        // Only the block's last version of a variable can leave it.
        let last: HashMap<_, _> =
            made.iter().map(|&(value, _)| (self.ssa.values[value].var, value)).collect();
        made.retain(|&(value, _)| {
            let var = self.ssa.values[value].var;
            last[&var] == value && self.study.live.result(block, Side::Out).contains(var)
        });
        made
    }
}
