//! One statement, of any family.

use super::{Outcome, Parser, unsupported};
use crate::ir::Term;
use crate::ir::print::Role;
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Kind, follows_variable, superscript};
use crate::syntax::structured::tree::{Node, Shape, Statement, Storage};

impl Parser<'_> {
    /// Adds one statement with its labels, or reports what is wrong with it and passes over it.
    pub(super) fn statement(&mut self, out: &mut Vec<Statement>) {
        let mut start = self.at;
        let outcome = self.labels(out).and_then(|label| {
            let has_labels = std::mem::replace(&mut start, self.at) < self.at;
            if has_labels && self.is_at_closer() { Ok(()) } else { self.unlabelled(out, label) }
        });
        if let Err(error) = outcome {
            self.recover(start, error);
        }
    }

    /// Reads the labels and cases in front of a statement. Returns the last label.
    fn labels(&mut self, out: &mut Vec<Statement>) -> Outcome<Option<String>> {
        let mut last = None;
        if let Some(number) =
            self.next().number.filter(|_| self.next().starts_line && self.style.jumps_to_numbers)
        {
            let name = number.to_string();
            out.push(Statement::Label(self.draft.label(&name), None));
            self.draft.defined.push((name, self.next().span));
        }
        loop {
            if self.starts_contract() {
                self.skip_statement();
            } else if self.starts_case() {
                out.push(self.case()?);
            } else if self.next().is_word()
                && self.ahead(1).key == ":"
                && !matches!(self.next().key, "else" | "do" | "repeat" | "loop" | "begin")
            {
                let word = self.take(Role::Label);
                self.keyword();
                if !matches!(word.key, "public" | "private") {
                    out.push(Statement::Label(
                        self.draft.label(&word.name()),
                        Some(word.name().into()),
                    ));
                    self.draft.defined.push((word.name().into(), word.span));
                    last = Some(word.name().into());
                }
            } else {
                return Ok(last);
            }
        }
    }

    /// Whether a line such as `Input: a sorted array` is next, which says what an algorithm is for.
    fn starts_contract(&self) -> bool {
        const WORDS: [&str; 6] = ["Input", "Output", "Require", "Ensure", "Data", "Result"];
        WORDS.iter().any(|word| word.eq_ignore_ascii_case(self.next().text))
            && self.ahead(1).key == ":"
            && !self.style.is_c
            && self.draft.function.mentioned.len() == self.draft.function.parameters.len()
            && !self.line_has(":=")
            && !self.line_has("←")
    }

    /// Whether `key` comes later on the line of the next token.
    fn line_has(&self, key: &str) -> bool {
        let mut rest = self.tokens[self.at + 1..].iter().take_while(|token| !token.starts_line);
        rest.any(|token| token.key == key)
    }

    fn unlabelled(&mut self, out: &mut Vec<Statement>, label: Option<String>) -> Outcome {
        let (word, after) = (self.next(), self.ahead(1));
        let is_name = word.is_word()
            && (follows_variable(after) && !matches!(after.key, "++" | "--")
                || self.is_declared(word) && word.key != "if");
        match if is_name { "" } else { word.key } {
            ";" => drop(self.keyword()),
            "{" => self.block("}", out)?,
            "begin" => self.block("end", out)?,
            "(" if self.starts_group() => self.block(")", out)?,
            "if" => self.branch(out)?,
            "while" | "do" | "repeat" | "for" | "foreach" => {
                self.scoped(|this| this.any_loop(label, out))?
            }
            "loop" if after.starts_line || after.key == "{" => self.any_loop(label, out)?,
            "switch" => self.switch(out)?,
            "case" => self.case_of(out)?,
            "break" | "continue" | "goto" | "go" | "return" | "halt" | "stop" | "throw"
                if word.key != "go" || after.key == "to" =>
            {
                out.push(self.jump()?)
            }
            "exit" if after.key != "(" && after.kind != Kind::Number || after.starts_line => {
                out.push(self.exit_statement()?)
            }
            "dim" if !self.line_has("=") => self.skip_statement(),
            "try" | "catch" | "finally" | "synchronized" | "template" | "with" | "type"
                if after.key != "." =>
            {
                return Err(unsupported(word.span, word.key));
            }
            "using" | "import" | "package" | "program" | "uses" | "@" => self.skip_statement(),
            "class" | "namespace" => self.class(out)?,
            "public" | "final" | "static" | "abstract"
                if (1..4).any(|at| self.ahead(at).key == "class") =>
            {
                self.class(out)?
            }
            "var" | "const" if self.starts_section() => self.section()?,
            _ if self.starts_function() => {
                self.keyword();
                self.named_function()?;
            }
            "[" if !self.style.is_c => self.elementary(out)?,
            _ if self.starts_declaration() && !self.starts_transput() && !self.starts_phrase() => {
                self.declaration(out)?
            }
            _ if self.starts_bare_header() => self.bare_function()?,
            _ => {
                out.push(self.simple()?);
                if word.is_word() && after.key == "(" && self.goes_on_with("{") {
                    return Err(Diagnostic::false_header(word.span, word.text));
                }
                self.end_statement()?;
            }
        }
        Ok(())
    }

    pub(super) fn starts_function(&self) -> bool {
        matches!(self.next().key, "function" | "procedure" | "proc" | "func" | "def" | "algorithm")
            && self.ahead(1).is_word()
            && !self.ahead(1).starts_line
    }

    /// Statements between a bracket, which is next, and its `closer`.
    fn block(&mut self, closer: &str, out: &mut Vec<Statement>) -> Outcome {
        let open = self.keyword();
        self.nested(|this| {
            this.scoped(|this| {
                this.statements(out, |_| false);
                while !this.is_at(closer)
                    && !this.next().is_end()
                    && (closer == "}" || this.is_at("else"))
                {
                    let stray = this.keyword();
                    if !this.is_broken {
                        this.report(Diagnostic::error(
                            stray.span,
                            format!("this {} belongs to nothing above it", stray.text),
                        ));
                    }
                    this.statements(out, |_| false);
                }
            });
            Ok(())
        })?;
        if !self.eat(closer) && !self.is_broken {
            return Err(Diagnostic::error(
                open.span,
                format!("this {} is never closed", open.text),
            ));
        } else if closer != "}" {
            self.eat_any(&[";", "."]);
        }
        Ok(())
    }

    /// An assignment, a call, input or output, or something that stands for a statement.
    pub(super) fn simple(&mut self) -> Outcome<Statement> {
        let (start, word) = (self.at, self.next());
        let is_placeholder = matches!(word.key, "skip" | "nop" | "pass" | "...")
            || word.is_word()
                && word
                    .text
                    .strip_prefix('S')
                    .is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_digit()))
            || matches!(word.text, "stmt" | "body" | "BODY" | "statement" | "statements");
        if is_placeholder
            && !self.is_declared(word)
            && (self.ahead(1).starts_line
                || self.ahead(1).is_word()
                || matches!(self.ahead(1).key, ";" | "}" | "]" | ")"))
        {
            self.keyword();
            return Ok(Statement::Simple(None, self.origin_from(start)));
        } else if let Some(node) = self.transput()? {
            return Ok(Statement::Simple(Some(node), self.origin_from(start)));
        } else if self.starts_phrase() {
            let node = self.phrase()?;
            return Ok(Statement::Simple(Some(node), self.origin_from(start)));
        }
        if self.is_at("call") && self.ahead(1).is_word() && !self.ahead(1).starts_line {
            self.keyword();
        }
        let node = if self.style.is_c {
            self.expression()?
        } else {
            let first = self.unary()?;
            if self.is_at(",") && first.is_place() {
                self.simultaneous(first)?
            } else {
                self.assignment_from(first, true)?
            }
        };
        let node = self.as_procedure(node);
        let origin = self.origin_from(start);
        match node.shape {
            Shape::Apply(Term::Call(name, _), mut operands)
                if matches!(&*name, "exit" | "abort")
                    && operands.len() < 2
                    && !self.scopes.is_defined(&name) =>
            {
                Ok(Statement::Halt(operands.pop(), origin))
            }
            _ => {
                self.check_has_effect(&node, start).map(|()| Statement::Simple(Some(node), origin))
            }
        }
    }

    /// An expression that does nothing is a slip, unless it is C's or is all that there is.
    fn check_has_effect(&self, node: &Node, start: usize) -> Outcome {
        let is_whole_text = start == 0 && self.next().is_end() && node.depth > 1;
        let is_known = !matches!(node.shape, Shape::Variable(symbol) if self.unit.variables[symbol].storage == Storage::Undeclared);
        let is_builtin = matches!(node.shape, Shape::Apply(Term::Builtin(_), _));
        if node.writes
            || node.calls
            || is_builtin
            || is_whole_text
            || self.style.is_c && is_known && (self.is_at(";") || self.is_at(")"))
        {
            return Ok(());
        } else if !self.ends_statement() && self.at > start + 1 {
            return Err(self.stray());
        }
        let advice = if self.tokens[start..self.at].iter().any(|token| token.key == "==") {
            ": == compares, and = assigns"
        } else {
            ""
        };
        Err(Diagnostic::error(
            node.span,
            format!("{} is not a statement{advice}", self.quoted(node.span)),
        ))
    }

    /// Whether a statement can end here.
    pub(super) fn ends_statement(&self) -> bool {
        self.next().starts_line
            || matches!(self.next().key, ";" | "]")
            || self.is_at_closer()
            || self.is_at("while") && !self.style.is_c
    }

    pub(super) fn end_statement(&mut self) -> Outcome {
        let is_full_stop = self.is_at(".") && self.ahead(1).starts_line;
        if self.eat(";") || is_full_stop && self.eat(".") || self.ends_statement() {
            Ok(())
        } else {
            Err(self.stray())
        }
    }

    /// WHILE's `[x := 1]^2`.
    fn elementary(&mut self, out: &mut Vec<Statement>) -> Outcome {
        let mut statement =
            self.bracketed(
                "]",
                |this| if this.is_at("return") { this.jump() } else { this.simple() },
            )?;
        if let Statement::Simple(_, origin)
        | Statement::Return(_, origin)
        | Statement::Halt(_, origin) = &mut statement
        {
            origin.heading = self.heading();
        }
        out.push(statement);
        self.end_statement()
    }

    /// The label after WHILE's brackets: `^2`, `2`, `²`, `_2` or `^{2}`.
    pub(super) fn heading(&mut self) -> Option<Box<str>> {
        let has_caret = self.goes_on_with("^") && self.eat("^");
        let has_braces = has_caret && self.eat("{");
        let label = Some(self.next()).filter(|label| {
            !label.starts_line
                && (label.kind == Kind::Number
                    || has_caret && label.is_word()
                    || label.text.starts_with('_'))
        })?;
        label.role.set(Role::Label);
        self.take(Role::Label);
        _ = has_braces && self.eat("}");
        let plain = |c: char| superscript(c).map_or(c, |digit| char::from(b'0' + digit as u8));
        Some(label.text.trim_matches(['_', '.']).chars().map(plain).collect())
    }
}
