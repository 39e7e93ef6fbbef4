//! Which names are variables of a module or of a function.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{Stmt, StmtFunctionDef};
use rustc_hash::FxHashSet;

use super::mentions::{Kind, Mentions};

/// The builtins, apart from those whose names end as exceptions' do.
const BUILTINS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable \
                        chr classmethod compile complex copyright credits delattr dict dir divmod \
                        enumerate eval exec exit filter float format frozenset getattr globals \
                        hasattr hash help hex id input int isinstance issubclass iter len license \
                        list locals map max memoryview min next object oct open ord pow print \
                        property quit range repr reversed round set setattr slice sorted \
                        staticmethod str sum super tuple type vars zip BaseExceptionGroup Ellipsis \
                        ExceptionGroup GeneratorExit KeyboardInterrupt NotImplemented \
                        StopAsyncIteration StopIteration SystemExit";

/// The variables of one scope.
#[derive(Debug, Default)]
pub struct Names<'a> {
    pub variables: FxHashSet<&'a str>,
    /// Those that it declares nonlocal, and so shares with the function around it.
    pub shared: FxHashSet<&'a str>,
    pub is_module: bool,
}

impl<'a> Names<'a> {
    /// Every name but the builtins. One that is never bound is an input, as in a fragment.
    pub fn of_module(body: &'a [Stmt]) -> Self {
        let mentions = Mentions::of(|mentions| mentions.visit_body(body));
        let mut variables = mentions.names(&[Kind::Write, Kind::MayWrite, Kind::CaptureGlobal]);
        variables
            .extend(mentions.names(&[Kind::Read]).into_iter().filter(|name| !is_builtin(name)));
        Self { variables, is_module: true, ..Self::default() }
    }

    /// The locals of a function whose body has these `mentions`, and what it captures from the
    /// functions around it. Globals are left out.
    pub fn of_function(&self, function: &'a StmtFunctionDef, mentions: &Mentions<'a>) -> Self {
        let globals = mentions.names(&[Kind::Global]);
        let mut variables = mentions.locals(Some(&function.parameters));
        let mentioned = mentions.found.iter().map(|mention| mention.name);
        variables.extend(mentioned.filter(|name| {
            !self.is_module && self.variables.contains(name) && !globals.contains(name)
        }));
        Self { variables, shared: mentions.names(&[Kind::Nonlocal]), is_module: false }
    }
}

fn is_builtin(name: &str) -> bool {
    ["Error", "Warning", "Exception", "__"].iter().any(|ending| name.ends_with(ending))
        || BUILTINS.split(' ').any(|builtin| builtin == name)
}
