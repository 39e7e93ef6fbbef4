//! Declarations, and which variable each name stands for.

use std::collections::{HashMap, HashSet};

use super::types::{Type, Types};
use crate::ir::{Access, Expr, Term, VarId, VarSet, Variables, is_temporary};
use crate::syntax::scope::Scope;
use crate::syntax::tac::tokens::token::{Kind, Token, Tokens, outside_brackets};
use crate::syntax::{Diagnostic, Role};

/// `static unsigned int count = 3`
pub struct Declaration<'a> {
    /// All that comes before the name.
    type_name: Tokens<'a>,
    name: &'a Token<'a>,
    is_array: bool,
}

impl<'a> Declaration<'a> {
    /// The declaration that `line` is, if it is one.
    pub fn of(line: Tokens<'a>) -> Option<Self> {
        let outside = outside_brackets(line).take_while(|(_, token)| !token.is_any(&["=", ";"]));
        let (at, name) =
            outside.filter(|(_, token)| !token.is_any(&["(", ")", "[", "]"])).last()?;
        let is_statement = match &line[..at] {
            [] => true,
            [.., last] if last.is_any(&[".", "->"]) => true,
            [first, ..] => first.is("*") || first.is_word(&["return", "goto", "if", "switch"]),
        };
        let is_array = line.get(at + 1).is_some_and(|next| next.is("["));
        (name.kind == Kind::Word && !is_statement).then(|| Self {
            type_name: &line[..at],
            name,
            is_array,
        })
    }

    /// The same name, with a type that has none and is written out from `head` on.
    pub fn of_record(self, head: Tokens<'a>) -> Self {
        Self { type_name: head, ..self }
    }

    /// Whether the variable itself is volatile, as opposed to what it points to.
    fn is_volatile(&self) -> bool {
        let own = self.type_name.iter().rev().take_while(|token| !token.is("*"));
        !self.is_array && own.into_iter().any(|token| token.text == "volatile")
    }

    fn has(&self, word: &str) -> bool {
        self.type_name.iter().any(|token| token.text == word)
    }
}

#[derive(Clone)]
struct Declared {
    /// Its name in the sets, which has a prime if it hides another.
    unique: String,
    of_type: Option<Type>,
    storage: Storage,
    is_array: bool,
    is_volatile: bool,
}

/// Until the function has been read, this keeps a global apart from a local of the same name.
const GLOBAL: char = ':';

#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    Local,
    Static,
    Global,
}

/// The variables of one function.
#[derive(Default)]
pub struct Names {
    pub scope: Scope,
    pub types: Types,
    pub globals: VarSet,
    pub statics: VarSet,
    /// Each name's declarations that are in force, innermost last, with their depth of braces.
    visible: HashMap<String, Vec<(usize, Declared)>>,
    /// The names that each open pair of braces declares.
    inner: Vec<Vec<String>>,
}

impl Names {
    pub fn open_brace(&mut self) {
        self.inner.push(Vec::new());
    }

    pub fn close_brace(&mut self) {
        for name in self.inner.pop().into_iter().flatten() {
            self.visible.get_mut(&name).and_then(Vec::pop);
        }
    }

    /// Takes in a declaration. Returns a note if the dump cannot tell it from an earlier one.
    pub fn declare(&mut self, declaration: &Declaration) -> Option<Diagnostic> {
        let Declaration { type_name, name, is_array } = *declaration;
        for token in type_name {
            token.keyword(&[token.text]);
        }
        let storage = match (declaration.has("extern"), declaration.has("static")) {
            (true, _) => Storage::Global,
            (_, true) => Storage::Static,
            _ => Storage::Local,
        };
        let of_type = if is_array { Some(Type::Wide) } else { Type::of(type_name) };
        let depth = self.inner.len();
        let earlier = self.visible.entry(name.name().into()).or_default();
        if let Some((_, twin)) = earlier.last_mut().filter(|(other, _)| *other == depth) {
            twin.of_type = twin.of_type.filter(|&other| Some(other) == of_type);
            let note = format!(
                "this dump has two variables called {}, and does not say which is meant where, so \
                 they count as one: add -uid to the dump's option to tell them apart",
                name.text
            );
            return (!declaration.has("typedef")).then(|| Diagnostic::note(name.span, note));
        }
        let primes = if storage == Storage::Global { 0 } else { earlier.len() };
        let unique = format!("{}{}", name.name(), "'".repeat(primes));
        earlier.push((
            depth,
            Declared { unique, of_type, storage, is_array, is_volatile: declaration.is_volatile() },
        ));
        if let Some(names) = self.inner.last_mut() {
            names.push(name.name().into());
        }
        None
    }

    /// A parameter, which is a variable even if nothing mentions it.
    pub fn parameter(&mut self, declaration: &Declaration) -> VarId {
        self.declare(declaration);
        self.variable(declaration.name)
    }

    /// Whether the function has a variable of its own called `name`.
    pub fn is_own(&self, name: &str) -> bool {
        is_made_up(name)
            || self.declared(name).is_some_and(|found| found.storage != Storage::Global)
    }

    /// The variable that `word` names here.
    pub fn variable(&mut self, word: &Token) -> VarId {
        word.role.set(Role::Variable);
        let name = word.name();
        // In SSA form, `x_3` is a version of `x`.
        let version_of = |(stem, version): (&str, &str)| {
            version.trim_end_matches("(D)").parse::<u32>().ok()?;
            Some(Declared { unique: name.to_string(), ..self.declared(stem)?.clone() })
        };
        let declared =
            self.declared(&name).cloned().or_else(|| name.rsplit_once('_').and_then(version_of));
        let Declared { unique, of_type, storage, .. } = declared.unwrap_or_else(|| Declared {
            unique: name.to_string(),
            of_type: None,
            storage: if is_made_up(&name) { Storage::Local } else { Storage::Global },
            is_array: false,
            is_volatile: false,
        });
        let key = if storage == Storage::Global { format!("{GLOBAL}{unique}") } else { unique };
        let var = self.scope.variable(&key);
        self.types.declare(var, of_type);
        if storage != Storage::Local {
            self.globals.insert(var);
        }
        if storage == Storage::Static {
            self.statics.insert(var);
        }
        var
    }

    /// The value of `word`. A volatile variable is read and written as memory is.
    pub fn value(&mut self, word: &Token) -> Expr {
        let var = self.variable(word);
        match self.declared(&word.name()).is_some_and(|found| found.is_volatile) {
            true => Expr::apply(Term::Load(Access::Pointer), [Term::AddressOf(var).into()]),
            false => Term::Var(var).into(),
        }
    }

    pub fn is_array(&self, word: &Token) -> bool {
        self.declared(&word.name()).is_some_and(|found| found.is_array)
    }

    fn declared(&self, name: &str) -> Option<&Declared> {
        self.visible.get(name)?.last().map(|(_, declared)| declared)
    }
}

/// The name of each variable of `scope`. A local that hides a global gets a prime.
pub fn spelled(variables: Variables) -> Variables {
    let keys = &variables.names;
    let taken: HashSet<_> = keys.iter().map(|key| key.trim_start_matches(GLOBAL)).collect();
    let globals: HashSet<_> = keys.iter().filter_map(|key| key.strip_prefix(GLOBAL)).collect();
    let spell = |key: &str| {
        let mut name = key.trim_start_matches(GLOBAL).to_string();
        while globals.contains(key) && taken.contains(&*name) {
            name.push('\'');
        }
        name
    };
    Variables { names: keys.iter().map(|key| spell(key).into()).collect(), ..variables }
}

/// `_1`, `D.1950` and `g.0_1`, which no C program can have named, but not its own `t1`.
fn is_made_up(name: &str) -> bool {
    // With `-uid`, a global `g` is written `gD.1950`.
    let is_numbered_global = name.split_once("D.").is_some_and(|(stem, uid)| {
        !stem.is_empty() && !stem.contains('.') && !uid.contains(['.', '_'])
    });
    name.starts_with('_') && is_temporary(name) || name.contains('.') && !is_numbered_global
}
