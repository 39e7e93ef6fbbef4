//! `while`, `do`, `repeat` and every kind of `for`.

use std::ops::Range;

use super::bodies::Construct;
use super::functions::Exits;
use super::{Outcome, Parser, unsupported};
use crate::ir::BinaryOp;
use crate::ir::print::{Code, Role};
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Kind, Token, follows_variable};
use crate::syntax::structured::tree::{Loop, Node, Origin, Statement, Storage, Test, Type};

/// What the header of a `for` adds to a loop.
#[derive(Default)]
struct Header {
    test: Option<Test>,
    /// What starts each round, and what ends it.
    fetch: Option<Statement>,
    step: Option<Statement>,
    /// The tokens of what it counts up or down to.
    bound: Range<usize>,
}

/// How a counter runs: `op` moves it on, for as long as `compare` holds of it and `last`.
struct Count {
    first: Node,
    last: Node,
    by: Option<Node>,
    compare: BinaryOp,
    op: BinaryOp,
    bound: Range<usize>,
}

impl<'a> Parser<'a> {
    /// A loop, which has `label` in front of it.
    pub(super) fn any_loop(&mut self, label: Option<String>, out: &mut Vec<Statement>) -> Outcome {
        let (start, word) = (self.at, self.keyword());
        let (origin, tests_first) = (self.origin_from(start), !matches!(word.key, "do" | "repeat"));
        let Header { mut test, fetch, step, bound } = match word.key {
            "while" => Header { test: Some(self.test(start)?), ..Header::default() },
            "for" | "foreach" => self.for_header(out)?,
            _ => Header::default(),
        };
        _ = word.key != "do" && self.eat_any(&["do", "loop"]) || self.eat(":");
        let (leave, round) = (self.draft.new_label(), self.draft.new_label());
        self.draft.exits.push(Exits {
            name: label,
            out: leave,
            round: Some(round),
            compared: Type::Unknown,
        });
        let inside = if tests_first {
            self.body(word, Construct::Loop)
        } else {
            self.body_before_test(word)
        };
        self.draft.exits.pop();
        self.note_moving_bound(bound);
        let body = fetch
            .into_iter()
            .chain(inside?)
            .chain([Statement::Arrival(round)])
            .chain(step)
            .collect();
        let repeats_on = tests_first || !self.is_at("until");
        if tests_first {
            self.close(word, Construct::Loop)?;
        } else {
            let start = self.at;
            if !self.eat_any(&["while", "until"]) {
                let closer = if word.key == "do" { "while" } else { "until" };
                return Err(Diagnostic::error(
                    word.span,
                    format!("this {} has no {closer} after its body", word.text),
                ));
            }
            test = Some(self.test(start)?);
            self.end_statement()?;
        }
        out.extend([
            Statement::Loop(Loop { origin, test, tests_first, repeats_on, body }.into()),
            Statement::Arrival(leave),
        ]);
        Ok(())
    }

    /// Says so if the body that has just been read assigns to a variable of the loop's `bound`.
    fn note_moving_bound(&mut self, bound: Range<usize>) {
        let (body, bound) = (&self.tokens[bound.end..self.at], &self.tokens[bound]);
        let assigns = |[before, name, sign]: &[Token; 3]| {
            let starts_statement =
                name.starts_line || matches!(before.key, ";" | "do" | "then" | "else" | "begin");
            starts_statement
                && follows_variable(sign)
                && bound.iter().any(|own| own.text == name.text)
        };
        if let Some([_, name, _]) =
            body.array_windows().take_while(|_| !bound.is_empty()).find(|three| assigns(three))
        {
            let note = "this changes the loop's bound, which is worked out afresh for each round; Pascal would work it out once";
            self.report(Diagnostic::note(name.span, note));
        }
    }

    /// The body of `do` or `repeat`. A `while` that is indented more, or has a `do`, is within it.
    fn body_before_test(&mut self, word: &Token) -> Outcome<Vec<Statement>> {
        let mut body = Vec::new();
        let is_test = |this: &Self| {
            let mut line = this.tokens[this.at + 1..]
                .iter()
                .take_while(|token| !token.starts_line && token.key != ";");
            word.key == "do"
                && this.is_at("while")
                && (!this.next().starts_line || this.next().column <= word.column)
                && !line.any(|token| token.key == "do")
        };
        self.nested(|this| {
            if this.style.is_c && word.key == "do" {
                this.statement(&mut body)
            } else {
                this.statements(&mut body, is_test)
            }
            Ok(())
        })?;
        Ok(body)
    }

    /// What follows `for`. What is done once goes to `out`.
    fn for_header(&mut self, out: &mut Vec<Statement>) -> Outcome<Header> {
        let keyword = self.at - 1;
        self.eat("each");
        if !self.is_at("(") {
            return self.over(keyword, out);
        }
        let inside = &self.tokens[self.at..self.at + self.past_bracket(0).unwrap_or(0)];
        let has_three_parts = inside.is_empty()
            || inside.iter().any(|token| token.key == ";")
            || !inside.iter().any(|token| matches!(token.key, ":" | "in" | "to" | "downto"));
        self.bracketed(")", |this| {
            if has_three_parts { this.three_parts(out) } else { this.over(keyword, out) }
        })
    }

    /// `i = 0; i < n; i++`
    fn three_parts(&mut self, out: &mut Vec<Statement>) -> Outcome<Header> {
        if self.starts_declaration() {
            self.declaration(out)?;
        } else if !self.eat(";") {
            out.push(self.simple()?);
            self.expect(";")?;
        }
        let start = self.at;
        let node = (!self.is_at(";")).then(|| self.expression()).transpose()?;
        let test = node.map(|node| Test { node, origin: self.origin_from(start) });
        self.expect(";")?;
        let step = (!self.is_at(")")).then(|| self.simple()).transpose()?;
        Ok(Header { test, step, ..Header::default() })
    }

    /// `i := 1 to n`, `i in 1..n`, `v in a` or `int v : a`.
    fn over(&mut self, keyword: usize, out: &mut Vec<Statement>) -> Outcome<Header> {
        let start = self.at;
        let is_declared = !matches!(self.ahead(1).key, "in" | "from") && self.starts_declaration();
        let ty =
            is_declared.then(|| self.specifiers()).transpose()?.map(|specifiers| specifiers.ty);
        let (name, symbol) = match ty {
            Some(base) => {
                let declared = self.declarator(&base)?;
                let name = declared.name.ok_or_else(|| self.missing("a name"))?;
                if matches!(declared.ty, Type::Reference(_)) {
                    return Err(unsupported(name.span, "a loop over references"));
                }
                (name, self.declare_variable(name, declared.ty, Storage::Local))
            }
            None => self.name(Role::Variable).map(|name| (name, self.look_up(name)))?,
        };
        let counter = self.variable(symbol, name.span);
        let sign = self.next().key;
        if !self.eat_any(&[":=", "=", "←", "from", "in", ":"]) {
            return Err(self.missing(":= or in"));
        }
        let is_reversed = sign == "in" && self.ahead(1).kind != Kind::Symbol && self.eat("reverse");
        let first = self.conditional()?;
        if matches!(sign, "in" | ":") && !is_reversed && !matches!(self.next().key, ".." | "...") {
            return Ok(self.over_elements(counter, first, keyword, out));
        }
        let (mut origin, span) = (self.origin_from(start), self.span_from(start));
        let Count { first, last, by, compare, op, bound } = self.count_from(first, is_reversed)?;
        let assigns =
            if matches!(sign, "in" | "from") { ":=" } else { self.tokens[start + 1].text };
        let made = |rest: &str| {
            Some(Code::default().add(name.text, Role::Variable).add(rest, Role::Plain).into())
        };
        origin.made = made(&format!(" := {}", self.quoted(first.span)))
            .filter(|_| matches!(sign, "in" | "from"));
        out.push(Statement::Simple(
            Some(counter.clone().assigned(None, first, false, span)),
            origin,
        ));

        let (whole, amount) =
            (self.origin_from(keyword), by.as_ref().map_or("1".into(), |by| self.quoted(by.span)));
        let test_text = made(&format!(" {} {}", compare.sign(), self.quoted(last.span)));
        let step_text = made(&format!(" {assigns} {} {} {amount}", name.text, op.sign()));
        let step = counter.clone().assigned(
            Some(op),
            by.unwrap_or_else(|| Node::integer(1, span)),
            false,
            whole.span,
        );
        Ok(Header {
            test: Some(Test {
                node: Node { span: whole.span, ..counter.binary(compare, last) },
                origin: Origin { made: test_text, ..whole.clone() },
            }),
            fetch: None,
            step: Some(Statement::Simple(Some(step), Origin { made: step_text, ..whole })),
            bound,
        })
    }

    /// What follows the `first` value of a counter, which is its last if the loop `is_reversed`.
    fn count_from(&mut self, first: Node, is_reversed: bool) -> Outcome<Count> {
        let is_downward = self.eat("downto") || self.eat("down") && self.eat("to") || is_reversed;
        let has_comma = self.is_at(",");
        if !self.eat_any(&["to", "..", "...", ","]) && !is_downward {
            return Err(self.missing("to"));
        }
        let (from, last) = (self.at, self.conditional()?);
        let bound = from..if is_reversed { from } else { self.at };
        let by = self.eat_any(&["step", "by", ","]).then(|| self.conditional()).transpose()?;
        let is_negative = by.as_ref().and_then(|by| self.known(by)).is_some_and(|by| by < 0);
        let (compare, op) = match (is_downward, is_negative) {
            (true, false) => (BinaryOp::GreaterOrEqual, BinaryOp::Subtract),
            (_, true) => (BinaryOp::GreaterOrEqual, BinaryOp::Add),
            // Decaf's `for i = 0, n {` stops short of `n`.
            _ if has_comma && self.style.is_c => (BinaryOp::Less, BinaryOp::Add),
            _ => (BinaryOp::LessOrEqual, BinaryOp::Add),
        };
        let (first, last) = if is_reversed { (last, first) } else { (first, last) };
        Ok(Count { first, last, by, compare, op, bound })
    }

    /// A loop that gives `variable` each element of `array`. Its index is hidden.
    fn over_elements(
        &mut self,
        variable: Node,
        mut array: Node,
        keyword: usize,
        out: &mut Vec<Statement>,
    ) -> Header {
        let origin = Origin { span: variable.span.to(array.span), ..self.origin_from(keyword) };
        let span = origin.span;
        let texts = [
            format!("{} has more", self.quoted(array.span)),
            format!("{} = next of {}", self.quoted(variable.span), self.quoted(array.span)),
        ];
        let [test, fetch] = texts.map(|text| Origin {
            made: Some(Code::default().add(&text, Role::Plain).into()),
            ..origin.clone()
        });
        let mut hidden = |name: &str, value: Node| {
            let (variable, assignment) = self.hidden(name, value);
            let origin = Origin { span: variable.span, ..origin.clone() };
            out.push(Statement::Simple(Some(assignment), origin));
            variable
        };
        if array.depth > 1 && !array.ty.is_aggregate() {
            array = hidden("all", array);
        }
        let index = hidden("index", Node::integer(0, span));
        let element = array.clone().element(index.clone(), span);
        Header {
            test: Some(Test {
                node: Node { span, ..index.clone().binary(BinaryOp::Less, array.length(span)) },
                origin: test,
            }),
            fetch: Some(Statement::Simple(
                Some(variable.assigned(None, element, false, span)),
                fetch,
            )),
            step: Some(Statement::Simple(
                Some(index.assigned(Some(BinaryOp::Add), Node::integer(1, span), false, span)),
                origin,
            )),
            ..Header::default()
        }
    }
}
