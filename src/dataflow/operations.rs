//! The data-flow graph of one block in SSA form: its operations, and what each must wait for.
//!
//! An operation waits for its operands. Any two places in memory may be the same, so a store also
//! waits for every earlier load and store, and a load for every earlier store. Input and output
//! keep their order. A call may do any of these.

use std::collections::HashMap;
use std::ops::Range;

use crate::ir::print::{Printer, shortened};
use crate::ir::{Action, BlockId, Body, Conduct, StmtId, Term, VarId};

/// The operations of one block, in an order in which they can run.
#[derive(Debug, Default)]
pub struct OperationGraph {
    /// The operations.
    pub operations: Vec<Operation>,
    /// The operation that makes each of the versions that the block makes.
    pub makers: HashMap<VarId, usize>,
}

/// One operator of a statement, or the statement itself with its outermost operator.
#[derive(Debug)]
pub struct Operation {
    /// Its statement.
    pub statement: StmtId,
    /// For an inner operator, its expression as a stretch of the statement's terms.
    pub terms: Option<Range<usize>>,
    /// What it waits for.
    pub inputs: Vec<Input>,
    /// The length of the longest chain of operations that ends with it.
    pub depth: usize,
}

/// Something that an operation waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    /// A version that enters the block.
    Entering(VarId),
    /// The result of an earlier operation.
    Result(usize),
    /// An earlier operation that must come first, though no value passes between them.
    After(usize),
}

impl Operation {
    /// How it is written, in at most about `width` characters.
    pub fn text(&self, body: &Body, width: usize) -> String {
        let (printer, statement) = (Printer::of(body), &body.statements[self.statement]);
        let code = match &self.terms {
            None => printer.statement(statement, body.homes[self.statement]),
            // It would be cut off anyway, and printing each part of a long expression is quadratic.
            Some(range) if range.len() > width => return "…".into(),
            Some(range) => printer.terms(
                &statement.terms().take(range.end).skip(range.start).cloned().collect::<Vec<_>>(),
            ),
        };
        shortened(&code.text, width)
    }
}

impl Input {
    /// The operation that is waited for.
    pub fn operation(self) -> Option<usize> {
        match self {
            Self::Entering(_) => None,
            Self::Result(earlier) | Self::After(earlier) => Some(earlier),
        }
    }
}

/// A value that the next operator takes.
struct Operand {
    /// Where its terms start.
    start: usize,
    /// What makes it, unless it is a constant or in memory.
    input: Option<Input>,
    in_memory: bool,
}

#[derive(Default)]
struct Builder {
    graph: OperationGraph,
    last_store: Option<usize>,
    loads_since: Vec<usize>,
    last_talk: Option<usize>,
}

impl OperationGraph {
    /// The graph of `block`. Its phis are not operations: their versions enter it.
    pub fn of(body: &Body, block: BlockId) -> Self {
        let mut builder = Builder::default();
        body.each(block).for_each(|id| builder.statement(body, id));
        builder.graph
    }

    /// The operations of a longest chain, first to last.
    pub fn longest_chain(&self) -> Vec<usize> {
        let deepest = |candidates: &mut dyn Iterator<Item = usize>| {
            candidates.min_by_key(|&index| std::cmp::Reverse(self.operations[index].depth))
        };
        let before = |&index: &usize| {
            deepest(&mut self.operations[index].inputs.iter().filter_map(|input| input.operation()))
        };
        let mut chain: Vec<_> =
            std::iter::successors(deepest(&mut (0..self.operations.len())), before).collect();
        chain.reverse();
        chain
    }

    /// The versions that enter the block, in order.
    pub fn entering(&self) -> Vec<VarId> {
        let inputs = self.operations.iter().flat_map(|operation| &operation.inputs);
        let mut values: Vec<_> = inputs
            .filter_map(
                |input| if let Input::Entering(value) = input { Some(*value) } else { None },
            )
            .collect();
        values.sort();
        values.dedup();
        values
    }
}

impl Builder {
    fn statement(&mut self, body: &Body, id: StmtId) {
        let (statement, variables) = (&body.statements[id], &body.variables);
        // A conversion that is not written is no operation, and is always a statement's last term.
        let terms: Vec<_> =
            statement.terms().filter(|term| !matches!(term, Term::Convert(_, None))).collect();
        let is_idle = matches!(
            statement.action,
            Action::Label | Action::Arrows | Action::Removed | Action::Nothing | Action::Phi(..)
        );
        if is_idle && terms.is_empty() {
            return;
        }
        let has_own_operator = matches!(statement.action, Action::Assign(..) | Action::Evaluate(_))
            || statement.flow.is_test();
        let mut stack: Vec<Operand> = Vec::new();
        let mut last = statement.own_conduct();
        for (at, term) in terms.iter().enumerate() {
            match term {
                Term::Var(var) if variables.is_in_memory(*var) => {
                    stack.push(Operand { start: at, input: None, in_memory: true })
                }
                Term::Var(var) => {
                    let maker = self.graph.makers.get(var);
                    let input = maker.map_or(Input::Entering(*var), |&maker| Input::Result(maker));
                    stack.push(Operand { start: at, input: Some(input), in_memory: false });
                }
                _ if term.arity() == 0 && term.conduct() == Conduct::default() => {
                    stack.push(Operand { start: at, input: None, in_memory: false })
                }
                _ if has_own_operator && at + 1 == terms.len() => last = last.and(term.conduct()),
                _ => {
                    let operands = stack.split_off(stack.len() - term.arity());
                    let start = operands.first().map_or(at, |operand| operand.start);
                    let index = self.add(id, Some(start..at + 1), &operands, term.conduct());
                    stack.push(Operand {
                        start,
                        input: Some(Input::Result(index)),
                        in_memory: false,
                    });
                }
            }
        }
        last.stores |= statement.assigned().any(|var| variables.is_in_memory(var));
        let index = self.add(id, None, &stack, last);
        let made = statement.assigned().filter(|&var| !variables.is_in_memory(var));
        self.graph.makers.extend(made.map(|var| (var, index)));
    }

    fn add(
        &mut self,
        statement: StmtId,
        terms: Option<Range<usize>>,
        operands: &[Operand],
        conduct: Conduct,
    ) -> usize {
        let index = self.graph.operations.len();
        let loads = conduct.loads || operands.iter().any(|operand| operand.in_memory);
        let mut earlier: Vec<usize> = Vec::new();
        if conduct.stores {
            // The loads since the last store already wait for it.
            earlier.extend(self.last_store.replace(index).filter(|_| self.loads_since.is_empty()));
            earlier.append(&mut self.loads_since);
        } else if loads {
            earlier.extend(self.last_store);
            self.loads_since.push(index);
        }
        if conduct.talks {
            earlier.extend(self.last_talk.replace(index));
        }
        let mut inputs: Vec<_> = operands.iter().filter_map(|operand| operand.input).collect();
        earlier.retain(|&other| !inputs.contains(&Input::Result(other)));
        inputs.extend(earlier.into_iter().map(Input::After));
        inputs.sort();
        inputs.dedup();
        let deepest = inputs
            .iter()
            .filter_map(|input| Some(self.graph.operations[input.operation()?].depth))
            .max();
        self.graph.operations.push(Operation {
            statement,
            terms,
            inputs,
            depth: deepest.unwrap_or(0) + 1,
        });
        index
    }
}
