//! From a tree to listings, by backpatching as Aho, Lam, Sethi and Ullman describe it: a jump is
//! written with a hole for its target, and lists of holes are filled once the place is known.
//!
//! Statements are laid out in the same way at every [`Level`]. Only what becomes of an expression
//! differs.

mod conditions;
mod control;
mod listing;
mod log;
mod places;
mod values;
mod whole;

pub use log::{Jumps, Lowering, Rule, Step};

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{Function, Origin, Size, Storage, Symbol, Type, Unit};
use crate::ir::{Case, Expr, Flow, Listing, Namer, Span, Statement, VarId};
use crate::limits::{self, Exceeded};
use crate::syntax::globals::{self, Declared};
use crate::syntax::scope::Scope;
use crate::syntax::{Addressing, Diagnostic, Source, Translation};

/// How far structured code is taken apart. Each goes further than the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// A statement for each of the user's, over the user's variables. It cannot be run.
    AsWritten {
        /// Whether each operand of `&&` and `||` in a test is a statement.
        separates_tests: bool,
    },
    /// The same, but what does several things in turn is split up, and addresses are worked out.
    Plain,
    /// One operator to a statement, with its jumps written out.
    ThreeAddress,
}

/// A program at some [`Level`].
#[derive(Debug, Default)]
pub struct Translated {
    /// Its functions.
    pub functions: Vec<Listing>,
    /// How each came to be, if they are three-address code.
    pub logs: Vec<Lowering>,
    /// Which names are taken to be global.
    pub notes: Vec<Diagnostic>,
}

impl Unit {
    /// The program at `level`. The `conventions` are for three-address code alone.
    pub fn translate(
        &self,
        source: &Source,
        level: Level,
        conventions: Translation,
    ) -> Result<Translated, Exceeded> {
        let conventions =
            if level == Level::ThreeAddress { conventions } else { Translation::default() };
        let defined = self.functions.iter().map(|function| &*function.name).collect();
        let (mut all, mut declared, mut room) =
            (Translated::default(), Vec::new(), limits::STATEMENTS);
        for function in
            self.functions.iter().chain(self.initialiser.iter().filter(|_| level >= Level::Plain))
        {
            let mut translator =
                Translator::new(self, function, &defined, source, level, conventions);
            translator.function();
            declared.push(translator.declared());
            let (listing, log) = translator.finish();
            room = room.checked_sub(listing.statements.len()).ok_or(Exceeded::Statements)?;
            all.functions.push(listing);
            all.logs.push(log);
        }
        all.notes = globals::share(&mut all.functions, &declared)?;
        Ok(all)
    }
}

/// A statement whose jumps go to holes.
struct Line {
    code: Statement<usize>,
    origin: Origin,
    /// Whether it is all of what its origin says.
    is_whole: bool,
    /// Whether it is a jump that the user did not write.
    is_implied: bool,
}

struct Translator<'a> {
    unit: &'a Unit,
    function: &'a Function,
    /// The names of the program's own functions.
    defined: &'a FxHashSet<&'a str>,
    source: &'a Source,
    level: Level,
    conventions: Translation,
    /// Whether each operator gets a temporary.
    splits: bool,
    scope: Scope,
    variables: FxHashMap<Symbol, VarId>,
    /// The symbol of each variable that is no temporary.
    symbols: Vec<Symbol>,
    namer: Option<Namer>,
    lines: Vec<Line>,
    /// The line that each hole is in, and the one that it has been filled with.
    holes: Vec<(usize, usize)>,
    /// The last place that a jump is known to go to.
    landing: Option<usize>,
    /// Each label's line once it has one, and the holes that wait for it until then.
    labels: Vec<(Option<usize>, Vec<usize>)>,
    /// The user's labels, by line.
    named: FxHashMap<usize, &'a str>,
    /// The cases of each switch that is open, with their lines.
    cases: Vec<Vec<(&'a [Case], usize)>>,
    /// What `Old` and `Operand` stand for.
    given: [Expr; 2],
    /// What is being translated.
    origin: Origin,
    log: Lowering,
}

impl<'a> Translator<'a> {
    fn new(
        unit: &'a Unit,
        function: &'a Function,
        defined: &'a FxHashSet<&'a str>,
        source: &'a Source,
        level: Level,
        conventions: Translation,
    ) -> Self {
        let mut scope = Scope::default();
        let is_shown = |&symbol: &Symbol| {
            level >= Level::Plain || unit.variables[symbol].storage != Storage::Hidden
        };
        let symbols: Vec<_> = function.mentioned.iter().copied().filter(is_shown).collect();
        let variables = symbols
            .iter()
            .map(|&symbol| (symbol, scope.variable(&unit.variables[symbol].name)))
            .collect();
        Self {
            unit,
            function,
            defined,
            source,
            level,
            conventions,
            splits: level == Level::ThreeAddress,
            scope,
            variables,
            symbols,
            namer: None,
            lines: Vec::new(),
            holes: Vec::new(),
            landing: None,
            labels: vec![(None, Vec::new()); function.labels],
            named: FxHashMap::default(),
            cases: Vec::new(),
            given: Default::default(),
            origin: Origin::default(),
            log: Lowering::default(),
        }
    }

    /// What the declarations say of the function's variables.
    fn declared(&self) -> Declared {
        let mut declared = Declared::default();
        for variable in self.symbols.iter().map(|&symbol| &self.unit.variables[symbol]) {
            let name = variable.name.to_string();
            match variable.storage {
                Storage::Global | Storage::Static => declared.globals.insert(name.clone()),
                Storage::Undeclared => false,
                _ => declared.locals.insert(name.clone()),
            };
            declared
                .is_array
                .insert(name, variable.ty.is_aggregate() && self.level >= Level::Plain);
        }
        declared.locals.extend(self.log.temporaries.iter().map(ToString::to_string));
        declared
    }

    /// Where the next line goes.
    fn here(&self) -> usize {
        self.lines.len()
    }

    /// Adds a line, which comes from the text at `span`.
    fn emit(&mut self, code: impl Into<Statement<usize>>, span: Span) {
        let origin = Origin {
            span,
            number: self.origin.number,
            heading: self.origin.heading.take(),
            made: None,
        };
        self.lines.push(Line { code: code.into(), origin, is_whole: false, is_implied: false });
    }

    /// A hole in the next line.
    fn hole(&mut self) -> usize {
        self.holes.push((self.here(), usize::MAX));
        self.holes.len() - 1
    }

    /// Adds a `goto` that the user did not write, and returns its hole.
    fn jump(&mut self, span: Span) -> usize {
        let hole = self.hole();
        let origin = Origin { span, ..Origin::default() };
        self.lines.push(Line {
            code: Flow::Goto(hole).into(),
            origin,
            is_whole: false,
            is_implied: true,
        });
        hole
    }

    /// Fills `holes` with the line `target`.
    fn patch(&mut self, holes: &[usize], target: usize) {
        holes.iter().for_each(|&hole| self.holes[hole].1 = target);
        if target == self.here() {
            self.expect(holes);
        }
        self.log_patch(holes, target);
    }

    /// Where the next line goes, which `holes` will be filled with.
    fn expect(&mut self, holes: &[usize]) -> usize {
        if !holes.is_empty() {
            self.landing = Some(self.here());
        }
        self.here()
    }

    /// Whether control can come to the next line, as far as is known.
    fn is_reached(&self) -> bool {
        self.landing == Some(self.here())
            || self.lines.last().is_none_or(|last| last.code.flow.falls_through())
    }

    fn temporary(&mut self) -> VarId {
        let names = self.symbols.iter().map(|&symbol| Rc::clone(&self.unit.variables[symbol].name));
        let name = self.namer.get_or_insert_with(|| Namer::avoiding(names)).numbered("t");
        self.scope.variable(self.log.temporaries.push_mut(name))
    }

    /// `size`, in what an offset counts.
    fn amount(&self, size: Size) -> i64 {
        match self.conventions.addressing {
            Addressing::Indices => size.elements,
            Addressing::Bytes => size.bytes,
        }
    }

    /// The type of `var`, unless it is a temporary.
    fn type_of(&self, var: VarId) -> Option<&'a Type> {
        Some(&self.unit.variables[*self.symbols.get(var.index())?].ty)
    }
}
