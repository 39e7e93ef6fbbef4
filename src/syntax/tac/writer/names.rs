//! Other names for the variables and functions that would not be read as they are meant.

use std::collections::HashMap;
use std::rc::Rc;

use std::borrow::Cow;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::ir::print::Spelling;
use crate::ir::{Action, Arguments, Body, Namer, Statement, Term, VarId, is_temporary};
use crate::syntax::Source;
use crate::syntax::tac::statements::phi;
use crate::syntax::tac::tokens::lexer::{self, Semicolon};
use crate::syntax::tac::tokens::token::{Kind, Token};
use crate::syntax::tac::tokens::{literal, operators, words};

/// The names of one text.
pub struct Names {
    /// Those of each function's variables.
    pub variables: Vec<IndexVec<VarId, Rc<str>>>,
    /// Those of the functions that cannot keep their own.
    pub functions: HashMap<String, Rc<str>>,
}

impl Names {
    pub fn of(bodies: &[Rc<Body>]) -> Self {
        let all = bodies.iter().flat_map(|body| body.variables.names.iter().cloned());
        let mut namer =
            Namer::avoiding(all.chain(bodies.iter().map(|body| body.name.as_str().into())));
        let mut fresh = |name: &str| {
            let name = format!("_{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
            // `_Bool` is a type, and `__ = __` a ruler.
            namer.primed(if is_read_as(&name, is_plain_variable) { name } else { name + "_v" })
        };

        // A global must come out the same in every function.
        let mut respelled: HashMap<&str, Rc<str>> = HashMap::new();
        let (mut variables, mut verdicts) = (Vec::new(), FxHashMap::default());
        for body in bodies {
            let names = body.variables.names.iter_enumerated().map(|(var, name)| match name {
                // A listing has no statics, only globals.
                _ if body.variables.statics.contains(var) => {
                    fresh(&format!("{}_{name}", body.name))
                }
                _ if *verdicts
                    .entry(first_version(name))
                    .or_insert_with_key(|name| is_read_as(name, is_plain_variable)) =>
                {
                    Rc::clone(name)
                }
                _ => Rc::clone(respelled.entry(name).or_insert_with(|| fresh(name))),
            });
            variables.push(names.collect());
        }

        // A call of a parameter's name, or of a temporary's, goes through that variable.
        let parameters = bodies
            .iter()
            .flat_map(|body| body.variables.parameters.iter().map(|&var| &body.variables[var]));
        let hiding: std::collections::HashSet<_> = parameters.collect();
        let mut functions = HashMap::new();
        for name in bodies.iter().map(|body| &*body.name).filter(|name| !name.starts_with('<')) {
            if !is_read_as(name, is_plain_function) || hiding.contains(name) || is_temporary(name) {
                functions.insert(name.into(), fresh(name));
            }
        }
        for term in bodies.iter().flat_map(|body| &body.statements).flat_map(Statement::terms) {
            if let Term::Call(name, _) = term
                && !is_word(name.trim_start_matches('.'))
            {
                functions.entry(name.to_string()).or_insert_with(|| fresh(name));
            }
        }
        Self { variables, functions }
    }
}

/// `x.1` for `x.12`. Both are read alike, and a function may have thousands of versions.
fn first_version(name: &str) -> Cow<'_, str> {
    match name.rsplit_once('.') {
        Some((stem, version)) if version.parse::<u32>().is_ok() && !version.starts_with('+') => {
            format!("{stem}.1").into()
        }
        _ => name.into(),
    }
}

/// Whether `name` is one word wherever it stands.
pub fn is_word(name: &str) -> bool {
    is_read_as(name, |_| true)
}

/// Whether `statement` is a call on its own, of a name that can start other statements.
pub fn is_call_of_keyword(statement: &Statement, spelling: &Spelling) -> bool {
    let Action::Evaluate(value) = &statement.action else { return false };
    matches!(value.terms.last(), Some(Term::Call(name, Arguments::Listed(_)))
        if (spelling.function)(name).is_none() && is_word(name) && !is_read_as(name, is_plain_function))
}

fn is_read_as(name: &str, is_plain: fn(&Token) -> bool) -> bool {
    let source = Source::new(name);
    let [word] = &lexer::lex(&source, Semicolon::EndsStatement).tokens[..] else { return false };
    word.kind == Kind::Word
        && word.name() == name
        && !name.starts_with(['.', '%'])
        && is_plain(word)
}

/// Most keywords can be variables, since where a word stands decides what it is.
fn is_plain_variable(word: &Token) -> bool {
    word.text.contains(|c| c != '_')
        && literal::named(word).is_none()
        && operators::prefix(word).is_none()
        && !word.is_word(words::TYPE)
}

fn is_plain_function(word: &Token) -> bool {
    is_plain_variable(word)
        && !words::is_keyword(word)
        && !word.is_word(phi::WORDS)
        && !word.is_word(&["addr", "sizeof", "def", "use", "go"])
}
