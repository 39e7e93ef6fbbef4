//! Writes statements as three-address code that the parser reads back with the same meaning.

use super::lexer::{self, Semicolon};
use super::operators::{self, Binding};
use super::token::Kind;
use super::{phi, words};
use crate::ir::{
    Access, Action, Arguments, BinaryOp, Builtin, Constant, Expr, Flow, Place, Statement, Target,
    Term, UnaryOp, VarId,
};
use crate::syntax::{Role, Source};

/// Text in runs, each with what it is.
pub type Code = Vec<(String, Role)>;

/// What to call things.
pub struct Printer<'a> {
    /// A variable where it is read.
    pub read: &'a dyn Fn(VarId) -> String,
    /// A variable where it is written.
    pub written: &'a dyn Fn(VarId) -> String,
    /// Where a jump goes.
    pub target: &'a dyn Fn(Target) -> String,
    /// A function.
    pub callee: &'a dyn Fn(&str) -> String,
    /// Whether the program passes a call's last argument first.
    pub pushes_in_reverse: bool,
    /// Whether conversions are shown as the user wrote them, and not as they are read back.
    pub as_written: bool,
}

/// Whether `name` is read as an ordinary name wherever it stands.
pub fn is_plain_name(name: &str) -> bool {
    let source = Source::new(name);
    let [word] = &lexer::lex(&source, Semicolon::EndsStatement).tokens[..] else { return false };
    let is_special = words::is_keyword(word)
        || word.is_word(phi::WORDS)
        || word.is_word(&["true", "false", "null", "new", "addr", "sizeof", "go"])
        || operators::prefix(word).is_some();
    word.kind == Kind::Word
        && word.text == name
        && !name.contains('(')
        && !name.starts_with('.')
        && !is_special
}

/// The text alone.
pub fn text(code: &Code) -> String {
    code.iter().map(|(text, _)| text.as_str()).collect()
}

/// `text`, cut off with an ellipsis if it has more than `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices()
        .nth(most)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

fn piece(text: impl Into<String>, role: Role) -> Code {
    vec![(text.into(), role)]
}

fn plain(text: &str) -> Code {
    piece(text, Role::Plain)
}

fn keyword(word: &str) -> Code {
    piece(word, Role::Keyword)
}

fn joined(parts: impl IntoIterator<Item = Code>) -> Code {
    let mut parts = parts.into_iter();
    let mut code = parts.next().unwrap_or_default();
    parts.for_each(|part| code.extend(part));
    code
}

fn commas(parts: impl IntoIterator<Item = Code>) -> Code {
    parts
        .into_iter()
        .enumerate()
        .flat_map(|(at, part)| joined([plain(if at == 0 { "" } else { ", " }), part]))
        .collect()
}

impl Printer<'_> {
    /// `dest = phi(B1: a, B4: b)`
    pub fn phi(destination: String, operands: impl Iterator<Item = (String, Code)>) -> Code {
        let operands = operands
            .map(|(label, value)| joined([piece(format!("{label}: "), Role::Label), value]));
        joined([
            piece(destination, Role::Variable),
            plain(" = "),
            keyword("phi"),
            plain("("),
            commas(operands),
            plain(")"),
        ])
    }

    /// What a statement does, unless it does nothing. A phi is left to [`Self::phi`].
    pub fn action(&self, statement: &Statement) -> Option<Code> {
        let value = |expr: &Expr| self.terms(&expr.terms);
        let place = |place: &Place| match place {
            Place::Var(var) => piece((self.written)(*var), Role::Variable),
            Place::Memory(load) => value(load),
        };
        Some(match &statement.action {
            Action::Label | Action::Arrows | Action::Phi(..) | Action::Effects(_) => return None,
            Action::Nothing => return (statement.flow == Flow::Next).then(|| keyword("nop")),
            Action::Assign(target, expr) => joined([place(target), plain(" = "), value(expr)]),
            Action::Evaluate(expr)
                if matches!(
                    expr.terms.last(),
                    Some(Term::Call(..) | Term::Builtin(Builtin::Free) | Term::Opaque(_, 1..))
                ) =>
            {
                value(expr)
            }
            Action::Evaluate(expr) => joined([keyword("use"), plain("("), value(expr), plain(")")]),
            Action::Argument(expr) => joined([
                keyword(if self.pushes_in_reverse { "arg " } else { "param " }),
                value(expr),
            ]),
            Action::Print(values, on_one_line) => joined([
                keyword(if *on_one_line { "println" } else { "print" }),
                plain("("),
                commas(values.iter().map(value)),
                plain(")"),
            ]),
            Action::Read(places) => joined([keyword("read "), commas(places.iter().map(place))]),
        })
    }

    /// Where a statement goes, unless it just goes on. `block` names its block, and `next` is
    /// where going on leads.
    pub fn flow(&self, flow: &Flow, block: &str, next: Target) -> Option<Code> {
        let label = |target: &Target| piece((self.target)(*target), Role::Label);
        Some(match flow {
            Flow::Next => return None,
            Flow::Goto(target) => joined([keyword("goto "), label(target)]),
            Flow::Branch { condition, jump_on, target, otherwise } => {
                let otherwise =
                    otherwise.iter().flat_map(|target| [keyword(" else goto "), label(target)]);
                let start = [
                    keyword(if *jump_on { "if " } else { "ifFalse " }),
                    self.terms(&condition.test.terms),
                    keyword(" goto "),
                    label(target),
                ];
                joined(start.into_iter().chain(otherwise))
            }
            Flow::AnyOf { targets, or_next } => joined([
                piece(block, Role::Label),
                plain(" -> "),
                commas(targets.iter().chain(or_next.then_some(&next)).map(label)),
            ]),
            Flow::Return(None) => keyword("return"),
            Flow::Return(Some(value)) => joined([keyword("return "), self.terms(&value.terms)]),
            Flow::Halt => keyword("halt"),
        })
    }

    /// An expression, given in postfix order, with only the brackets that it needs.
    pub fn terms(&self, terms: &[Term]) -> Code {
        const ATOM: Option<Binding> = None;
        let mut stack: Vec<(Code, Option<Binding>)> = Vec::new();
        for term in terms {
            let mut operands = stack.split_off(stack.len() - term.arity()).into_iter();
            // The next operand, in brackets unless it binds more tightly than `limit`.
            let mut next =
                |limit: Binding, or_equally: bool| match operands.next().unwrap_or_default() {
                    (code, Some(binding)) if binding < limit || binding == limit && !or_equally => {
                        joined([plain("("), code, plain(")")])
                    }
                    (code, _) => code,
                };
            let mut call = |name: &str, count: usize| {
                joined([
                    plain(&(self.callee)(name)),
                    plain("("),
                    commas((0..count).map(|_| next(Binding::Loosest, true))),
                    plain(")"),
                ])
            };
            stack.push(match term {
                Term::Var(var) => (piece((self.read)(*var), Role::Variable), ATOM),
                Term::AddressOf(var) => (
                    joined([plain("&"), piece((self.read)(*var), Role::Variable)]),
                    Some(Binding::Prefix),
                ),
                Term::Constant(constant) => {
                    let text = literal(constant);
                    let binding = text.starts_with('-').then_some(Binding::Prefix);
                    (piece(text, Role::Constant), binding)
                }
                Term::Symbol(name) => (plain(&format!("@{name}")), ATOM),
                Term::Opaque(_, 0) => (plain("..."), ATOM),
                Term::Opaque(name, count) | Term::Call(name, Arguments::Listed(count)) => {
                    (call(name, *count), ATOM)
                }
                Term::Builtin(builtin) => {
                    let operands =
                        commas((0..builtin.arity()).map(|_| next(Binding::Loosest, true)));
                    (joined([keyword(builtin.name()), plain("("), operands, plain(")")]), ATOM)
                }
                Term::Convert(to, written) => {
                    let type_name = written
                        .as_deref()
                        .filter(|_| self.as_written)
                        .map_or(to.to_string(), String::from);
                    (
                        joined([plain(&format!("({type_name}) ")), next(Binding::Power, false)]),
                        Some(Binding::Prefix),
                    )
                }
                Term::Load(Access::Memory(name)) => (
                    joined([keyword(name), plain("["), next(Binding::Loosest, true), plain("]")]),
                    ATOM,
                ),
                Term::Call(name, Arguments::Pushed { count, .. }) => (
                    joined([
                        keyword("call "),
                        plain(&(self.callee)(name)),
                        plain(&count.map(|n| format!(", {n}")).unwrap_or_default()),
                    ]),
                    ATOM,
                ),
                Term::Unary(op) => (
                    joined([plain(unary(*op)), next(Binding::Power, false)]),
                    Some(Binding::Prefix),
                ),
                Term::Load(Access::Pointer) => {
                    (joined([plain("*"), next(Binding::Power, false)]), Some(Binding::Prefix))
                }
                Term::Load(Access::Field(field)) => {
                    (joined([next(Binding::Power, false), plain(&format!(".{field}"))]), ATOM)
                }
                Term::Load(Access::Index) => (
                    joined([
                        next(Binding::Power, false),
                        plain("["),
                        next(Binding::Loosest, true),
                        plain("]"),
                    ]),
                    ATOM,
                ),
                Term::Binary(op) => {
                    let binding = operators::binding(*op);
                    let left = next(binding, binding != Binding::Power);
                    (
                        joined([left, plain(&format!(" {} ", binary(*op))), next(binding, false)]),
                        Some(binding),
                    )
                }
            });
        }
        stack.pop().unwrap_or_default().0
    }
}

fn literal(constant: &Constant) -> String {
    match constant {
        // Without its sign it would be too large to read back.
        Constant::Integer(i64::MIN) => "0x8000000000000000".into(),
        Constant::Integer(value) => value.to_string(),
        Constant::Float(value) if value.is_finite() => format!("{value:?}"),
        Constant::Float(value) => format!(
            "({} / 0.0)",
            if value.is_nan() {
                "0.0"
            } else if *value > 0.0 {
                "1.0"
            } else {
                "-1.0"
            }
        ),
        Constant::Boolean(value) => value.to_string(),
        Constant::Text(text) => format!(
            "\"{}\"",
            text.replace('\\', "\\\\")
                .replace(['"', '“', '”'], "\\\"")
                .replace('\n', "\\n")
                .replace('\r', "\\r")
                .replace('\0', "\\0")
        ),
        Constant::Null => "null".into(),
    }
}

fn unary(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Negate => "-",
        UnaryOp::Not => "!",
        UnaryOp::BitNot => "~",
        UnaryOp::ToInteger => "(int) ",
        UnaryOp::ToFloat => "(float) ",
    }
}

fn binary(op: BinaryOp) -> &'static str {
    let spellings = [
        "+", "-", "*", "/", "%", "^", "<<", ">>", "&", "|", "&&", "||", "==", "!=", "<", "<=", ">",
        ">=",
    ];
    spellings
        .into_iter()
        .find(|&symbol| operators::binary_symbol(symbol) == Some(op))
        .unwrap_or("xor")
}
