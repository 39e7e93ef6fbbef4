//! Calls, and the input and output of each family.

use super::expressions::SHIFT;
use super::{Outcome, Parser};
use crate::ir::print::Role;
use crate::ir::{BinaryOp, Builtin, Constant, Span, Term};
use crate::syntax::structured::tokens::{Kind, Token, follows_variable};
use crate::syntax::structured::tree::{Node, Shape, Signature, Size, Type};

impl Parser<'_> {
    /// The arguments of a call of `name`, if there are any, and so the call.
    pub(super) fn call(
        &mut self,
        name: &str,
        signature: Option<&Signature>,
        start: usize,
    ) -> Outcome<Node> {
        let given = if self.is_at("(") { self.list(")", Self::assignment)? } else { Vec::new() };
        let span = self.span_from(start);
        if !self.is_defined(name) {
            self.scopes.miss(name);
            return Ok(self.library_call(name, given, signature, span));
        }
        let mut wanted = signature.into_iter().flat_map(|signature| &signature.parameters);
        let mut passed = |argument: Node| match wanted.next() {
            Some(Type::Reference(_)) if argument.is_place() => self.address_of(argument, span),
            Some(ty @ Type::Record(_)) => Ok(copy_of(argument, ty)),
            ty => Ok(argument.converted(ty.unwrap_or(&Type::Unknown))),
        };
        let arguments: Vec<_> = given.into_iter().map(&mut passed).collect::<Outcome<_>>()?;
        let result = signature.map(|signature| signature.result.clone()).unwrap_or_default();
        Ok(Node::apply(Term::call(name, arguments.len()), arguments, result, span))
    }

    /// Whether `name` is a function of the text's own, and not one of the library that it declares.
    fn is_defined(&self, name: &str) -> bool {
        const LIBRARY: [&str; 12] = [
            "printf", "scanf", "puts", "putchar", "malloc", "calloc", "free", "exit", "abort",
            "strlen", "strcmp", "abs",
        ];
        self.scopes.get(name).is_some()
            && (!LIBRARY.contains(&name) || self.scopes.is_defined(name))
    }

    pub(super) fn library_call(
        &mut self,
        name: &str,
        mut arguments: Vec<Node>,
        signature: Option<&Signature>,
        span: Span,
    ) -> Node {
        let memory = Type::Void.pointer();
        let result = match (name, &mut arguments[..]) {
            ("scanf" | "scanf_s", [format, ..]) if is_numeric(format) => {
                let place = |pointer: Node| {
                    if let Shape::Address(place) = pointer.shape {
                        *place
                    } else {
                        pointer.pointee(span)
                    }
                };
                return Node::new(
                    Shape::Read(arguments.drain(1..).map(place).collect()),
                    Type::INT,
                    span,
                );
            }
            ("input" | "read" | "readInt" | "ReadInteger" | "getchar", []) => {
                return Node::new(Shape::Input, Type::Unknown, span);
            }
            ("malloc", [_]) => {
                return Node::apply(Term::Builtin(Builtin::Allocate), arguments, memory, span);
            }
            ("free", [_]) => {
                return Node::apply(Term::Builtin(Builtin::Free), arguments, Type::Void, span);
            }
            ("calloc", [count, size]) => {
                let bytes = count.clone().binary(BinaryOp::Multiply, size.clone());
                return Node::filled(
                    bytes,
                    Size { elements: 1, bytes: 1 },
                    Node::integer(0, span),
                    memory,
                );
            }
            ("length" | "len" | "size", [array]) if !self.style.is_c => {
                return array.clone().length(span);
            }
            ("strlen", _) if self.style.is_c => Type::SIZE,
            ("sqrt" | "pow" | "fabs", _) => Type::DOUBLE,
            ("floor" | "ceil", [_]) if !self.style.is_c => {
                let rounded = Node::apply(Term::call(name, 1), arguments, Type::DOUBLE, span);
                return rounded.converted(&Type::INT);
            }
            ("floor" | "ceil", _) => Type::DOUBLE,
            ("abs" | "labs", [only]) => only.ty.clone(),
            ("min" | "max", [a, b]) => a.clone().binary(BinaryOp::Add, b.clone()).ty,
            _ => signature.map(|signature| signature.result.clone()).unwrap_or_default(),
        };
        let is_float = matches!(result, Type::Float(_));
        let arguments: Vec<_> = arguments
            .into_iter()
            .map(|each| if is_float { each.converted(&result) } else { each })
            .collect();
        Node::apply(Term::call(name, arguments.len()), arguments, result, span)
    }

    /// `owner.name(arguments)`
    pub(super) fn method(owner: Node, name: &str, arguments: Vec<Node>, span: Span) -> Node {
        match (name, &arguments[..]) {
            ("nextInt" | "nextLong", []) => Node::new(Shape::Input, Type::INT, span),
            ("nextDouble", []) => {
                Node::new(Shape::Input, Type::Unknown, span).converted(&Type::DOUBLE)
            }
            ("length", []) if matches!(owner.ty, Type::Text) => owner.length(span),
            ("charAt", [index]) if matches!(owner.ty, Type::Text) => {
                owner.element(index.clone(), span)
            }
            _ => {
                let operands: Vec<_> = [owner].into_iter().chain(arguments).collect();
                Node::apply(
                    Term::call(&format!(".{name}"), operands.len()),
                    operands,
                    Type::Unknown,
                    span,
                )
            }
        }
    }

    /// What starts with a `word` that nothing declares, if that is of some family's library.
    pub(super) fn library(&mut self, word: &Token, start: usize) -> Outcome<Option<Node>> {
        if self.is_declared(word) {
            return Ok(None);
        }
        let node = match word.key {
            "cin" if self.is_at(">>") => {
                let places = self
                    .streamed(">>")?
                    .into_iter()
                    .map(|place| self.as_place(place))
                    .collect::<Outcome<_>>()?;
                Node::new(Shape::Read(places), Type::INT, self.span_from(start))
            }
            "cout" if self.is_at("<<") => {
                printf(self.streamed("<<")?, "", false, self.span_from(start))
            }
            "input"
                if !self.is_at("(")
                    && !follows_variable(self.next())
                    && !self.is_at("[")
                    && (self.draft.has_var || self.style.has_output_statement) =>
            {
                Node::new(Shape::Input, Type::Unknown, word.span)
            }
            "alloc" if self.next().kind != Kind::Symbol && !self.next().starts_line => {
                let value = self.nested(Self::conditional)?;
                let cell =
                    Node::filled(Node::integer(1, word.span), Size::WORD, value, Type::Unknown);
                Node { span: self.span_from(start), ..cell }
            }
            "NewArray" if self.is_at("(") => {
                let (count, element) = self.bracketed(")", |this| {
                    let count = this.assignment()?;
                    this.expect(",").and_then(|()| Ok((count, this.type_name()?)))
                })?;
                let array = Node::filled(
                    count,
                    Size::WORD,
                    Node::zero(&element, word.span),
                    Type::List(element.into()),
                );
                Node { span: self.span_from(start), ..array }
            }
            "System" | "Math" | "Integer" | "Console" | "fmt" if self.is_at(".") => {
                return self.qualified(word, start).map(Some);
            }
            _ => return Ok(None),
        };
        word.role.set(Role::Keyword);
        Ok(Some(node))
    }

    fn streamed(&mut self, sign: &str) -> Outcome<Vec<Node>> {
        let mut operands = Vec::new();
        while self.eat(sign) {
            operands.push(self.nested(|this| this.binary(SHIFT))?);
        }
        Ok(operands)
    }

    /// A name with dots in it, such as `System.out.println` or `Math.abs`.
    fn qualified(&mut self, first: &Token, start: usize) -> Outcome<Node> {
        let mut last = first.text;
        while self.eat(".") {
            last = self.name(Role::Plain)?.text;
        }
        if !self.is_at("(") {
            let (path, span) = (self.quoted(self.span_from(start)), self.span_from(start));
            let constant = Self::named_constant(&path, first).unwrap_or_else(|| {
                Node::apply(Term::Symbol(last.into()), Vec::new(), Type::Unknown, span)
            });
            return Ok(Node { span, ..constant });
        }
        let (mut arguments, ending) = match last {
            "println" | "WriteLine" | "Println" => (self.list(")", Self::concatenation)?, "\n"),
            "print" | "Write" => (self.list(")", Self::concatenation)?, ""),
            _ => {
                let arguments = self.list(")", Self::assignment)?;
                return Ok(self.library_call(last, arguments, None, self.span_from(start)));
            }
        };
        let (pieces, span) = (arguments.pop().unwrap_or_default(), self.span_from(start));
        Ok(match &pieces[..] {
            [Node { ty: Type::Integer(2.., _) | Type::Unknown, .. }] if !ending.is_empty() => {
                Node::new(Shape::Print(pieces, false), Type::Void, span)
            }
            _ => printf(pieces, ending, true, span),
        })
    }

    /// The pieces of a string that is put together with `+`.
    fn concatenation(&mut self) -> Outcome<Vec<Node>> {
        let whole = self.assignment()?;
        let is_text = |node: &Node| matches!(node.ty, Type::Text);
        let Shape::Chain(first, links) = &whole.shape else { return Ok(vec![whole]) };
        let from = if is_text(first) {
            Some(0)
        } else {
            links.iter().position(|link| is_text(&link.right))
        };
        let Some(from) =
            from.filter(|&from| links[from..].iter().all(|link| link.op == BinaryOp::Add))
        else {
            return Ok(vec![whole]);
        };
        let sum = links[..from]
            .iter()
            .fold((**first).clone(), |left, link| left.binary(link.op, link.right.clone()));
        Ok([sum].into_iter().chain(links[from..].iter().map(|link| link.right.clone())).collect())
    }

    pub(super) fn starts_transput(&self) -> bool {
        const WORDS: [&str; 10] = [
            "read", "readln", "input", "print", "println", "write", "writeln", "output", "display",
            "put",
        ];
        let (word, after) = (self.next(), self.ahead(1));
        let is_name = || {
            follows_variable(after)
                || matches!(after.key, "[" | ".") && word.touches(after)
                || self.scopes.get(&word.name()).is_some()
        };
        // In C, `put(k, v)` or `Write(f)` is a call like any other.
        let is_call = self.style.is_c && after.key == "(" && word.key != "Print";
        let is_own = |own: &&str| match *own {
            "display" | "put" if is_call => false,
            _ => *own == word.key || !is_call && own.eq_ignore_ascii_case(word.key),
        };
        WORDS.iter().any(is_own) && !is_name()
    }

    /// `print a, b`, `write(a)` or `read x`, if that is next.
    pub(super) fn transput(&mut self) -> Outcome<Option<Node>> {
        if !self.starts_transput() {
            return Ok(None);
        }
        let (start, word) = (self.at, self.next());
        let verb = word.key.to_ascii_lowercase();
        let is_read = matches!(&*verb, "read" | "readln" | "input");
        self.scopes.miss(&word.name());
        self.keyword();
        let mut operands = Vec::new();
        if self.goes_on_with("(") && self.ends_after_bracket() {
            operands = self.list(")", Self::assignment)?;
        } else if !self.ends_statement() {
            operands = self.several(Self::assignment)?;
        }
        let shape = match is_read {
            true => Shape::Read(
                operands.into_iter().map(|place| self.as_place(place)).collect::<Outcome<_>>()?,
            ),
            false if operands.is_empty() => Shape::Print(vec![Node::text("", word.span)], false),
            false if verb == "write" && self.style.is_pascal => {
                return Ok(Some(printf(operands, "", true, self.span_from(start))));
            }
            false if verb.ends_with("ln") && operands.len() > 1 => {
                return Ok(Some(printf(operands, "\n", true, self.span_from(start))));
            }
            false => Shape::Print(operands, false),
        };
        Ok(Some(Node::new(shape, Type::Void, self.span_from(start))))
    }

    /// Whether no operator follows the parenthesis that is next, as one does in `print (a) * b`.
    fn ends_after_bracket(&self) -> bool {
        self.past_bracket(0).is_none_or(|after| {
            self.ahead(after).starts_line
                || self.ahead(after).infix(self.style.is_c).is_none()
                    && self.ahead(after).key != ","
        })
    }
}

/// Whether a format of `scanf` has only conversions that read one value each.
fn is_numeric(format: &Node) -> bool {
    let Shape::Constant(Constant::Text(text)) = &format.shape else { return false };
    text.split('%')
        .skip(1)
        .all(|rest| rest.trim_start_matches(['l', 'h']).starts_with(['d', 'i', 'u', 'f', 'g', 'c']))
}

/// A call of `printf` that prints `pieces`, and then `ending`, as C++ or else Java would.
fn printf(pieces: Vec<Node>, ending: &str, is_java: bool, span: Span) -> Node {
    let (mut format, mut values) = (String::new(), Vec::new());
    for piece in pieces {
        if let Shape::Constant(Constant::Text(text)) = &piece.shape {
            format += &text.replace('%', "%%");
            continue;
        }
        format += match piece.ty {
            Type::Truth if is_java => "%b",
            Type::Integer(1, _) => "%c",
            Type::Integer(2, false) if is_java => "%c",
            Type::Integer(..) | Type::Truth => "%d",
            Type::Float(_) if !is_java => "%g",
            _ if matches!(piece.ty.pointee(), Some(Type::Integer(1, _))) => "%s",
            _ => "%v",
        };
        values.push(piece);
    }
    values.insert(0, Node::text(&(format + ending), span));
    Node::apply(Term::call("printf", values.len()), values, Type::Void, span)
}

/// A record of its own, with the same fields as `record` has now.
pub fn copy_of(record: Node, ty: &Type) -> Node {
    let (span, size) = (record.span, ty.size().unwrap_or_default());
    let amount = || Node::integer(1, span).scaled(BinaryOp::Multiply, size);
    let room = Node::apply(Term::Builtin(Builtin::Allocate), vec![amount()], Type::Unknown, span);
    Node::apply(Term::Builtin(Builtin::Move), vec![room, record, amount()], ty.clone(), span)
}
