//! Bril's text form: `@main(n: int) { one: int = const 1; .loop: br c .loop .done; }`.

use super::lexer::{self, Kind, Token};
use super::{Instruction, Item, Name, Routine};
use crate::ir::{Constant, Span};
use crate::syntax::{Diagnostic, Mark, Parsed, Role, Source};

type Tokens<'a> = &'a [Token<'a>];

/// Reads every function. An error costs only the instruction or the header that it is in.
pub fn read(source: &Source, parsed: &mut Parsed) -> Vec<Routine> {
    let tokens = lexer::lex(source, &mut parsed.marks);
    let mut reader = Reader { rest: &tokens, parsed };
    let mut routines = Vec::new();
    while let [first, ..] = reader.rest {
        if first.kind == Kind::Function {
            routines.push(reader.routine());
        } else if first.is("from") || first.is("struct") {
            // Imports and types hold no instructions.
            let end = if first.is("from") { ";" } else { "}" };
            let length = reader.rest.iter().position(|token| token.is(end)).map_or(1, |at| at + 1);
            reader.take(length, |_, token| (token.text == first.text).then_some(Role::Keyword));
        } else {
            let outside = reader.take_until(|token| token.kind == Kind::Function);
            reader.error(
                span_of(outside),
                "Bril instructions belong inside a function, such as @main { … }",
            );
        }
    }
    routines
}

struct Reader<'a, 'p> {
    rest: Tokens<'a>,
    parsed: &'p mut Parsed,
}

impl<'a> Reader<'a, '_> {
    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.parsed.diagnostics.push(Diagnostic::error(span, message));
    }

    /// Consumes so many tokens, and marks each with `role`, or else by its kind.
    fn take(&mut self, length: usize, role: impl Fn(usize, &Token) -> Option<Role>) -> Tokens<'a> {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.parsed.marks.extend(taken.iter().enumerate().map(|(at, token)| {
            let by_kind = match token.kind {
                Kind::Label => Role::Label,
                Kind::Literal => Role::Constant,
                Kind::Word | Kind::Function | Kind::Symbol => Role::Plain,
            };
            Mark { span: token.span, role: role(at, token).unwrap_or(by_kind) }
        }));
        taken
    }

    fn take_until(&mut self, stop: impl Fn(&Token) -> bool) -> Tokens<'a> {
        self.take(self.rest.iter().position(stop).unwrap_or(self.rest.len()), |_, _| None)
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = self.rest.first().is_some_and(|token| token.is(symbol));
        self.take(found.into(), |_, _| None);
        found
    }

    fn routine(&mut self) -> Routine {
        let rest = self.rest;
        let is_end = |token: &Token| {
            token.is("{") || token.is(";") || token.is("=") || token.kind == Kind::Function
        };
        let length = rest[1..].iter().position(is_end).map_or(rest.len(), |at| at + 1);
        let is_parameter = |at: usize| {
            at > 0 && rest[at].kind == Kind::Word && (rest[at - 1].is("(") || rest[at - 1].is(","))
        };
        let header = self.take(length, |at, _| is_parameter(at).then_some(Role::Variable));
        let typed =
            |at: usize| (name(&header[at]), header.get(at + 2).map_or("", |each| each.text).into());
        let parameters = (0..length).filter(|&at| is_parameter(at)).map(typed).collect();
        let mut routine = Routine { name: name(&header[0]), parameters, items: Vec::new() };

        if !self.eat("{") {
            self.error(span_of(header), format!("{} needs a body in braces", header[0].text));
            self.take_until(|token| token.kind == Kind::Function);
            return routine;
        }
        while !self.eat("}") {
            match self.rest {
                [] | [Token { kind: Kind::Function, .. }, ..] => {
                    self.error(
                        header[0].span,
                        format!("{} is never closed with }}", header[0].text),
                    );
                    break;
                }
                [label @ Token { kind: Kind::Label, .. }, ..] => {
                    self.take(1, |_, _| None);
                    if !self.eat(":") {
                        let error = Diagnostic::error(label.span, "a label needs a colon");
                        self.parsed.diagnostics.push(error.with_fix(
                            "Add the colon",
                            Span::at(label.span.end()),
                            ":",
                        ));
                    }
                    routine.items.push(Item::Label(name(label)));
                }
                _ => {
                    routine.items.extend(self.instruction().map(|i| Item::Instruction(Box::new(i))))
                }
            }
        }
        routine
    }

    fn instruction(&mut self) -> Option<Instruction> {
        // An instruction may go on over several lines, but one that seems to is far more often
        // missing its `;`, and would swallow the next instruction as arguments.
        let rest = self.rest;
        let is_end = |token: &Token| token.is(";") || token.is("}") || token.line > rest[0].line;
        let length = rest.iter().position(is_end).unwrap_or(rest.len());
        let opcode = rest[..length].iter().position(|token| token.is("=")).map_or(0, |at| at + 1);
        let tokens = self.take(length, |at, token| match token.kind {
            Kind::Word if at == opcode => Some(Role::Keyword),
            Kind::Word if at > opcode && rest[opcode].is("const") => Some(Role::Constant),
            Kind::Word if at > opcode || at == 0 => Some(Role::Variable),
            _ => None,
        });
        let has_semicolon = self.eat(";");
        let end = Span::at(tokens.last()?.span.end());
        let outcome = parse(tokens, opcode).and_then(|instruction| match has_semicolon {
            true => Ok(instruction),
            false => Err(Diagnostic::error(
                span_of(tokens),
                "a Bril instruction ends with ; on its own line",
            )
            .with_fix("Add ;", end, ";")),
        });
        outcome.map_err(|error| self.parsed.diagnostics.push(error)).ok()
    }
}

/// `destination: type = opcode operands`, or just `opcode operands`.
fn parse(tokens: Tokens, opcode: usize) -> Result<Instruction, Diagnostic> {
    let mut instruction =
        Instruction { text: join(tokens), span: span_of(tokens), ..Instruction::default() };
    let is_type =
        |tokens: Tokens| tokens.iter().all(|t| t.kind == Kind::Word || t.is("<") || t.is(">"));
    match &tokens[..opcode] {
        [] => {}
        [destination, _equals] if destination.kind == Kind::Word => {
            instruction.destination = Some(name(destination))
        }
        [destination, colon, type_name @ .., _equals]
            if destination.kind == Kind::Word && colon.is(":") && is_type(type_name) =>
        {
            instruction.destination = Some(name(destination));
            instruction.type_name = Some(join(type_name));
        }
        left => {
            return Err(Diagnostic::error(
                span_of(left),
                "expected a destination such as x: int before =",
            ));
        }
    }
    let [opcode @ Token { kind: Kind::Word, .. }, operands @ ..] = &tokens[opcode..] else {
        return Err(Diagnostic::error(
            instruction.span,
            "this instruction has no opcode; a constant is written const 1",
        ));
    };
    instruction.opcode = opcode.text.into();
    if let ([literal], "const") = (operands, opcode.text) {
        instruction.value = constant(literal.text);
        return Ok(instruction);
    }
    for operand in operands {
        let list = match operand.kind {
            Kind::Word => &mut instruction.arguments,
            Kind::Function => &mut instruction.functions,
            Kind::Label => &mut instruction.labels,
            Kind::Literal | Kind::Symbol => {
                let message =
                    format!("{} is not a variable, a @function or a .label", operand.text);
                return Err(Diagnostic::error(operand.span, message));
            }
        };
        list.push(name(operand));
    }
    Ok(instruction)
}

fn constant(text: &str) -> Option<Constant> {
    let character = || {
        Some(match text.strip_prefix('\'')?.strip_suffix('\'')? {
            r"\0" => "\0",
            r"\a" => "\x07",
            r"\b" => "\x08",
            r"\t" => "\t",
            r"\n" => "\n",
            r"\v" => "\x0B",
            r"\f" => "\x0C",
            r"\r" => "\r",
            itself => itself,
        })
    };
    (text == "nullptr")
        .then_some(Constant::Null)
        .or_else(|| text.parse().ok().map(Constant::Boolean))
        .or_else(|| text.parse().ok().map(Constant::Integer))
        .or_else(|| text.parse().ok().map(Constant::Float))
        .or_else(|| character().map(|text| Constant::Text(text.into())))
}

fn name(token: &Token) -> Name {
    let sigil = usize::from(token.kind != Kind::Word);
    Name { text: token.text[sigil..].into(), span: token.span }
}

fn span_of(tokens: Tokens) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}

/// The tokens, with one space wherever there was any gap.
fn join(tokens: Tokens) -> String {
    let spaced = |(at, token): (usize, &Token)| {
        let gap = at > 0 && tokens[at - 1].span.end() < token.span.start();
        format!("{}{}", if gap { " " } else { "" }, token.text)
    };
    tokens.iter().enumerate().map(spaced).collect()
}
