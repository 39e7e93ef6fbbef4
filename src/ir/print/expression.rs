//! Postfix to infix. What is still to be written waits on a stack, so a sum of any length is
//! written in linear time and without recursion.

use std::borrow::Cow;

use super::{Code, Printer, Role};
use crate::ir::{Access, Arguments, Binding, Builtin, Constant, Expr, Form, Opaque, Term, UnaryOp};

/// Something still to be written.
enum Piece<'a> {
    Text(Cow<'a, str>, Role),
    /// The expression that ends at this term, in brackets unless it binds more tightly than this.
    Operand(usize, Binding),
    /// The same, whose address is being taken, so that the `&` of `&a[i]` is written already.
    Addressed(usize),
}

use Piece::{Addressed, Operand};

/// How tightly an operand of a prefix or of `[…]` must bind.
const TIGHTEST: Binding = Binding::Power;

fn plain<'a>(text: impl Into<Cow<'a, str>>) -> Piece<'a> {
    Piece::Text(text.into(), Role::Plain)
}

fn keyword<'a>(text: impl Into<Cow<'a, str>>) -> Piece<'a> {
    Piece::Text(text.into(), Role::Keyword)
}

pub fn write(printer: Printer, terms: &[Term]) -> Code {
    let writer = Writer { printer, terms, starts: Expr::starts(terms) };
    let mut waiting = vec![Operand(terms.len() - 1, Binding::Loosest)];
    let mut code = Code::default();
    while let Some(piece) = waiting.pop() {
        match piece {
            Piece::Text(text, role) => code = code.add(&text, role),
            Addressed(at) => waiting.extend(writer.addressed(at).into_iter().rev()),
            Operand(at, around) => {
                let (binding, pieces) = writer.pieces(at);
                if binding <= around {
                    code = code.plain("(");
                    waiting.push(plain(")"));
                }
                waiting.extend(pieces.into_iter().rev());
            }
        }
    }
    code
}

struct Writer<'a> {
    printer: Printer<'a>,
    terms: &'a [Term],
    starts: Vec<usize>,
}

impl<'a> Writer<'a> {
    /// Where each operand of the term `at` ends.
    fn operands(&self, at: usize) -> Vec<usize> {
        let earlier = |&end: &usize| self.starts[end].checked_sub(1);
        let ends = std::iter::successors(at.checked_sub(1), earlier).take(self.terms[at].arity());
        let mut ends: Vec<_> = ends.collect();
        ends.reverse();
        ends
    }

    /// How tightly the term `at` binds, and how it is written.
    fn pieces(&self, at: usize) -> (Binding, Vec<Piece<'a>>) {
        let operands = self.operands(at);
        let variable = |var| Piece::Text(self.printer.variable(var).into(), Role::Variable);
        let prefixed = |sign| (Binding::Prefix, vec![sign, Operand(operands[0], TIGHTEST)]);
        match &self.terms[at] {
            Term::Var(var) => (Binding::Atom, vec![variable(*var)]),
            Term::AddressOf(var) => (Binding::Prefix, vec![plain("&"), variable(*var)]),
            Term::Constant(constant) => {
                let text = literal(constant);
                let binding = if text.starts_with('-') { Binding::Prefix } else { Binding::Atom };
                (binding, vec![Piece::Text(text.into(), Role::Constant)])
            }
            Term::Symbol(name) => (Binding::Atom, vec![plain(format!("@{name}"))]),
            // Without the brackets, it would be read as one negative literal.
            Term::Unary(UnaryOp::Negate) if matches!(self.terms[at - 1], Term::Constant(_)) => {
                (Binding::Prefix, vec![plain("-"), Operand(at - 1, Binding::Atom)])
            }
            Term::Unary(op) => prefixed(plain(op.sign())),
            Term::Convert(_, None) if self.printer.spelling.is_none() => self.pieces(at - 1),
            Term::Convert(to, written) => {
                let written = written.as_deref().filter(|_| self.printer.spelling.is_none());
                prefixed(plain(format!("({}) ", written.map_or(to.to_string(), String::from))))
            }
            Term::Binary(op) => self.infix(op.sign(), op.binding(), &operands),
            Term::Load(Access::Pointer) => prefixed(plain("*")),
            Term::Load(Access::Memory(name)) => atom([keyword(&**name)], "[", &operands, "]"),
            Term::Load(_) => (Binding::Atom, self.access(at, self.owner(operands[0]))),
            Term::Builtin(Builtin::Allocate) if self.terms[at - 1].var().is_some() => {
                prefixed(keyword("alloc "))
            }
            Term::Builtin(Builtin::Element) if let Some(pieces) = self.address(at) => pieces,
            Term::Builtin(builtin) => instruction(builtin.name(), &operands),
            Term::Call(name, arguments) => self.call(name, *arguments, &operands),
            Term::Opaque(opaque) => self.opaque(at, opaque, &operands),
        }
    }

    fn infix(&self, sign: &str, binding: Binding, ends: &[usize]) -> (Binding, Vec<Piece<'a>>) {
        // All but powers group to the left.
        let groups = binding != Binding::Power && self.binds_as(ends[0], binding);
        let left = Operand(ends[0], if groups { Binding::Loosest } else { binding });
        (binding, vec![left, plain(format!(" {sign} ")), Operand(ends[1], binding)])
    }

    fn binds_as(&self, at: usize, binding: Binding) -> bool {
        matches!(self.terms[at], Term::Binary(op) if op.binding() == binding)
    }

    /// What comes before a `.` or a `[`. A number is put in brackets, since `5.f` is a float.
    fn owner(&self, at: usize) -> Piece<'a> {
        let is_number = self.terms[at].constant().is_some_and(|value| value.negated().is_some());
        Operand(at, if is_number { Binding::Atom } else { TIGHTEST })
    }

    /// `a[i]` or `o.f`, whose first operand is written as `base`.
    fn access(&self, at: usize, base: Piece<'a>) -> Vec<Piece<'a>> {
        match &self.terms[at] {
            Term::Load(Access::Field(name)) => vec![base, plain(format!(".{name}"))],
            Term::Opaque(field) => vec![base, plain(format!(".{}", field.name))],
            _ => vec![base, plain("["), Operand(at - 1, Binding::Loosest), plain("]")],
        }
    }

    /// `&a[i]`, `&s.f[i]` or `&(*p).f`, if the place is within a variable or behind a pointer.
    fn address(&self, at: usize) -> Option<(Binding, Vec<Piece<'a>>)> {
        let mut base = self.operands(at)[0];
        while let Term::Load(Access::Index | Access::Field(_)) = self.terms[base] {
            base = self.operands(base)[0];
        }
        matches!(self.terms[base], Term::AddressOf(_) | Term::Load(Access::Pointer))
            .then(|| (Binding::Prefix, vec![plain("&"), Addressed(at)]))
    }

    fn addressed(&self, at: usize) -> Vec<Piece<'a>> {
        match self.terms[at] {
            Term::AddressOf(var) => {
                vec![Piece::Text(self.printer.variable(var).into(), Role::Variable)]
            }
            Term::Load(Access::Pointer) => vec![Operand(at, TIGHTEST)],
            _ => self.access(at, Addressed(self.operands(at)[0])),
        }
    }

    fn call(
        &self,
        name: &'a str,
        arguments: Arguments,
        ends: &[usize],
    ) -> (Binding, Vec<Piece<'a>>) {
        let respelled = self.printer.spelling.and_then(|text| (text.function)(name));
        let callee = respelled.map_or(plain(name), |name| plain(name.to_string()));
        match arguments {
            Arguments::Listed(_) if name.starts_with('.') && !ends.is_empty() => {
                atom([self.owner(ends[0]), callee], "(", &ends[1..], ")")
            }
            Arguments::Listed(_) => atom([callee], "(", ends, ")"),
            Arguments::Pushed { count, .. } => {
                let count = count.map(|count| format!(", {count}")).unwrap_or_default();
                (Binding::Atom, vec![keyword("call "), callee, plain(count)])
            }
        }
    }

    fn opaque(&self, at: usize, opaque: &'a Opaque, ends: &[usize]) -> (Binding, Vec<Piece<'a>>) {
        let name = &*opaque.name;
        match opaque.form {
            Form::Atom => (Binding::Atom, vec![plain(name)]),
            Form::Prefix => (
                Binding::Prefix,
                vec![keyword(format!("{name} ")), Operand(ends[0], Binding::Prefix)],
            ),
            Form::Cast => {
                (Binding::Prefix, vec![plain(format!("({name}) ")), Operand(ends[0], TIGHTEST)])
            }
            Form::Infix => self.infix(name, Binding::Comparison, ends),
            Form::FieldAddress => self.address(at).unwrap_or_else(|| instruction(name, ends)),
            Form::Angled => {
                let operands = listed(" <", ends, Binding::Comparison, ">");
                (Binding::Comparison, [keyword(name)].into_iter().chain(operands).collect())
            }
            Form::New(sizes) => {
                let lists = [("[", &ends[..sizes], "]"), ("(", &ends[sizes..], ")")].into_iter();
                let lists = lists.filter(|(_, ends, _)| !ends.is_empty());
                let lists = lists
                    .flat_map(|(open, ends, close)| listed(open, ends, Binding::Loosest, close));
                (Binding::Prefix, [keyword("new "), plain(name)].into_iter().chain(lists).collect())
            }
            Form::Use | Form::Function => atom([keyword(name)], "(", ends, ")"),
            Form::Instruction => instruction(name, ends),
        }
    }
}

/// `@name(a, b)`
fn instruction<'a>(name: &str, ends: &[usize]) -> (Binding, Vec<Piece<'a>>) {
    atom([keyword(format!("@{name}"))], "(", ends, ")")
}

fn atom<'a>(
    head: impl IntoIterator<Item = Piece<'a>>,
    open: &'a str,
    ends: &[usize],
    close: &'a str,
) -> (Binding, Vec<Piece<'a>>) {
    (Binding::Atom, head.into_iter().chain(listed(open, ends, Binding::Loosest, close)).collect())
}

fn listed<'a>(open: &'a str, ends: &[usize], around: Binding, close: &'a str) -> Vec<Piece<'a>> {
    let items = ends.iter().flat_map(|&end| [plain(", "), Operand(end, around)]).skip(1);
    [plain(open)].into_iter().chain(items).chain([plain(close)]).collect()
}

fn literal(constant: &Constant) -> String {
    match constant {
        Constant::Integer(value) => value.to_string(),
        Constant::Float(value) if value.is_nan() => "(0.0 / 0.0)".into(),
        Constant::Float(value) => format!("{value:?}").replace("inf", "1e999"),
        Constant::Boolean(value) => value.to_string(),
        Constant::Text(text) if text.parse().is_ok_and(char::is_alphanumeric) => {
            format!("'{text}'")
        }
        Constant::Text(text) => {
            let escaped = text.chars().map(|c| match c {
                '\\' | '"' | '“' | '”' | '＂' => format!("\\{c}"),
                '\n' | '\r' | '\t' | '\0' => c.escape_debug().to_string(),
                _ => c.to_string(),
            });
            format!("\"{}\"", escaped.collect::<String>())
        }
        Constant::Null => "null".into(),
    }
}
