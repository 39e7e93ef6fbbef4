//! What each name means where it stands, and what the sets are to call each variable.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Parser;
use crate::ir::Span;
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::Token;
use crate::syntax::structured::tree::{Node, Shape, Signature, Storage, Symbol, Type, Variable};

#[derive(Clone, Debug)]
pub enum Meaning {
    Variable(Symbol),
    Function(Rc<Signature>),
    Constant(Box<Node>),
    /// A `typedef` or, under a name such as `struct s`, a record.
    Type(Type),
}

#[derive(Debug, Default)]
pub struct Scopes {
    /// Each name's meanings, the innermost last, with the level of each.
    meanings: FxHashMap<Rc<str>, Vec<(usize, Meaning)>>,
    /// The names that each open scope but the outermost has declared.
    open: Vec<Vec<Rc<str>>>,
    /// The globals by name, with those that only an inner `extern` has declared.
    globals: FxHashMap<Rc<str>, Symbol>,
    /// The functions that have a body.
    defined: FxHashSet<Rc<str>>,
    /// The names that were used where they had no meaning.
    unknown: FxHashSet<Rc<str>>,
}

impl Scopes {
    pub fn get(&self, name: &str) -> Option<&Meaning> {
        Some(&self.meanings.get(name)?.last()?.1)
    }

    /// Its meaning, if the innermost scope gives it one.
    pub fn own(&self, name: &str) -> Option<&Meaning> {
        self.meanings
            .get(name)?
            .last()
            .filter(|(level, _)| *level == self.open.len())
            .map(|(_, meaning)| meaning)
    }

    pub fn declare(&mut self, name: &str, meaning: Meaning) {
        let (name, level) = (Rc::<str>::from(name), self.open.len());
        self.open.last_mut().into_iter().for_each(|declared| declared.push(Rc::clone(&name)));
        self.meanings.entry(name).or_default().push((level, meaning));
    }

    /// Takes note that a function has a body.
    pub fn define(&mut self, name: &str) {
        self.defined.insert(name.into());
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains(name)
    }

    pub fn is_outermost(&self) -> bool {
        self.open.is_empty()
    }

    /// Takes note of a name that is used where it has no meaning.
    pub fn miss(&mut self, name: &str) {
        self.unknown.insert(name.into());
    }

    /// Whether the outermost scope has come to declare such a name.
    pub fn is_declared_late(&self) -> bool {
        self.unknown.iter().any(|name| {
            self.is_defined(name)
                || matches!(self.get(name), Some(Meaning::Variable(_) | Meaning::Constant(_)))
        })
    }

    pub fn outermost(self) -> Self {
        Self { unknown: FxHashSet::default(), ..self }
    }
}

impl Parser<'_> {
    /// What `parse` reads, in a scope of its own.
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.open.push(Vec::new());
        let inside = parse(self);
        for name in self.scopes.open.pop().into_iter().flatten() {
            self.scopes.meanings.get_mut(&name).and_then(Vec::pop);
        }
        inside
    }

    pub(super) fn new_variable(
        &mut self,
        name: &str,
        span: Span,
        ty: Type,
        storage: Storage,
    ) -> Symbol {
        self.unit.variables.push(Variable {
            name: name.into(),
            ty,
            storage,
            span,
            starts_unset: false,
            value: None,
        })
    }

    /// Declares a variable. Every declaration of one global is of the same variable.
    pub(super) fn declare_variable(&mut self, word: &Token, ty: Type, storage: Storage) -> Symbol {
        let name = word.name();
        let same = match self.scopes.own(&name) {
            _ if storage == Storage::Global => self.scopes.globals.get(&*name).copied(),
            Some(&Meaning::Variable(symbol)) => Some(symbol),
            _ => None,
        };
        let symbol =
            same.unwrap_or_else(|| self.new_variable(&name, word.span, ty.clone(), storage));
        if ty.size().is_some() && !matches!(ty, Type::Unknown) {
            self.unit.variables[symbol].ty = ty;
        }
        if storage == Storage::Global {
            self.scopes.globals.insert(name.as_ref().into(), symbol);
        }
        self.scopes.declare(&name, Meaning::Variable(symbol));
        symbol
    }

    /// The variable that `word` names, which is new to the function if nothing declares it.
    pub(super) fn look_up(&mut self, word: &Token) -> Symbol {
        let name = word.name();
        if let Some(&Meaning::Variable(symbol)) = self.scopes.get(&name) {
            return symbol;
        } else if let Some(&symbol) = self.draft.undeclared.get(&*name) {
            return symbol;
        }
        // Outside any function, a later declaration is of another variable.
        if !self.draft.function.name.is_empty() {
            self.scopes.miss(&name);
        }
        let symbol = self.new_variable(&name, word.span, Type::Unknown, Storage::Undeclared);
        self.draft.undeclared.insert(name.into(), symbol);
        symbol
    }

    /// A use of a variable. A reference stands for what it refers to.
    pub(super) fn variable(&mut self, symbol: Symbol, span: Span) -> Node {
        let is_conditional = self.draft.open_arms > 0 || !self.draft.exits.is_empty();
        let variable = &mut self.unit.variables[symbol];
        let is_untold = variable.storage == Storage::Undeclared
            || variable.storage == Storage::Local && !self.style.is_c;
        variable.starts_unset |= self.draft.mention(symbol) && is_conditional && is_untold;
        match self.unit.variables[symbol].ty.clone() {
            Type::Reference(referent) => {
                Node::new(Shape::Variable(symbol), Type::Pointer(referent), span).pointee(span)
            }
            ty => Node::new(Shape::Variable(symbol), ty, span),
        }
    }

    /// Gives a name of its own to each variable that shares one with another in its function.
    pub(super) fn name_variables(&mut self) {
        let variables = &mut self.unit.variables;
        let mut all: FxHashSet<_> =
            variables.iter().map(|variable| Rc::clone(&variable.name)).collect();
        let mut numbers: FxHashMap<Rc<str>, usize> = FxHashMap::default();
        let mut claim = |variable: &mut Variable, taken: &mut FxHashSet<Rc<str>>| {
            if !taken.insert(Rc::clone(&variable.name)) {
                let number = numbers.entry(Rc::clone(&variable.name)).or_insert(1);
                let own = std::iter::repeat_with(|| {
                    *number += 1;
                    Rc::from(format!("{}_{number}", variable.name))
                });
                let own = own
                    .into_iter()
                    .find(|own| all.insert(Rc::clone(own)))
                    .expect("there is no end to them");
                let note =
                    format!("there is another {}, so the sets call this one {own}", variable.name);
                self.diagnostics.extend(
                    (variable.storage != Storage::Hidden)
                        .then(|| Diagnostic::note(variable.span, note)),
                );
                variable.name = own;
            }
        };
        let mut lasting = FxHashSet::default();
        for storage in [Storage::Global, Storage::Static] {
            let mentioned = self
                .unit
                .functions
                .iter()
                .chain(&self.unit.initialiser)
                .flat_map(|function| &function.mentioned);
            let mut symbols: Vec<_> =
                mentioned.copied().filter(|&symbol| variables[symbol].storage == storage).collect();
            symbols.sort_unstable();
            symbols.dedup();
            symbols.into_iter().for_each(|symbol| claim(&mut variables[symbol], &mut lasting));
        }
        for function in &self.unit.functions {
            let is_lasting = |&symbol: &Symbol| {
                matches!(variables[symbol].storage, Storage::Global | Storage::Static)
            };
            let (shared, mut own): (Vec<_>, Vec<_>) =
                function.mentioned.iter().copied().partition(is_lasting);
            let mut taken =
                shared.iter().map(|&symbol| Rc::clone(&variables[symbol].name)).collect();
            own.sort_unstable();
            own.into_iter().for_each(|symbol| claim(&mut variables[symbol], &mut taken));
        }
    }
}
