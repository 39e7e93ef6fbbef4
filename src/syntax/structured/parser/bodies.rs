//! Where a body ends: at a bracket, at a closing word, by its indentation or after one statement.

use super::{Outcome, Parser};
use crate::limits;
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Token, follows_variable};
use crate::syntax::structured::tree::Statement;

/// What has a body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Construct {
    If,
    Loop,
    Function,
}

impl Construct {
    /// The words that close it alone, and those that do after `end`.
    fn closers(self) -> [&'static [&'static str]; 2] {
        match self {
            Self::If => [&["fi", "endif"], &["if"]],
            Self::Loop => [
                &["od", "done", "endwhile", "endfor", "endloop", "enddo", "wend", "next"],
                &["while", "for", "loop", "do"],
            ],
            Self::Function => {
                [&["endfunction", "endprocedure"], &["function", "procedure", "proc", "algorithm"]]
            }
        }
    }
}

impl<'a> Parser<'a> {
    /// Statements, up to something that closes a body or until `stops` says so.
    pub(super) fn statements(&mut self, out: &mut Vec<Statement>, stops: impl Fn(&Self) -> bool) {
        while !self.is_at_closer() && !stops(self) {
            self.statement(out);
        }
    }

    /// Whether what is next cannot start a statement, since it ends or divides a body.
    pub(super) fn is_at_closer(&self) -> bool {
        let (word, after) = (self.next(), self.ahead(1));
        let is_name = || {
            follows_variable(after)
                || after.key == ":"
                || self.style.is_c && self.style.has_braces
                || matches!(after.key, "[" | "(") && word.touches(after)
                || self.is_declared(word) && self.style.is_c
        };
        match word.key {
            "" | "}" | ")" | "else" => true,
            "elif" | "elsif" | "elseif" | "until" => {
                !follows_variable(after) && !self.is_declared(word)
            }
            "end" | "fi" | "endif" | "od" | "done" | "endwhile" | "endfor" | "endloop"
            | "enddo" | "wend" | "next" | "endfunction" | "endprocedure" | "esac" | "endcase"
            | "endswitch" => !is_name(),
            _ => false,
        }
    }

    /// Whether every `construct` of this text ends with a word.
    fn are_all_closed(&self, construct: Construct) -> bool {
        let style = self.style;
        let own = match construct {
            Construct::If => style.closers[0] >= style.ifs[0].max(1),
            Construct::Loop => style.closers[1] >= style.loops.max(1),
            Construct::Function => false,
        };
        own || style.spare_ends > 0
            && style.spare_ends + style.closers[0] + style.closers[1] >= style.ifs[0] + style.loops
            && construct != Construct::Function
    }

    /// The body of the construct that `header` starts.
    pub(super) fn body(&mut self, header: &Token, construct: Construct) -> Outcome<Vec<Statement>> {
        let (first, mut body) = (self.next(), Vec::new());
        let is_bracketed = matches!(first.key, "{" | "begin") || self.starts_group();
        self.nested(|this| {
            if this.are_all_closed(construct) && first.key != "{" {
                this.statements(&mut body, |_| false);
            } else if first.is_end()
                || this.is_at_closer() && (this.style.is_c || !first.starts_line)
            {
                return Err(this.missing("a statement"));
            } else if is_bracketed || this.style.ignores_indentation {
                this.statement(&mut body);
                this.note_indentation(header, first, is_bracketed);
            } else if construct == Construct::Function
                && first.column <= header.column
                && first.number.is_none()
            {
                this.statements(&mut body, Self::starts_function);
            } else {
                this.indented(header, &mut body, construct)?;
            }
            Ok(())
        })?;
        Ok(body)
    }

    /// A first statement, and those below it that are indented more than `header` is.
    fn indented(
        &mut self,
        header: &Token,
        body: &mut Vec<Statement>,
        construct: Construct,
    ) -> Outcome {
        let first = self.next();
        self.statement(body);
        let is_flush = first.starts_line && first.column <= header.column;
        if is_flush && construct != Construct::Function && !self.is_at_closer() {
            let message = format!(
                "nothing shows where the body of this {} ends: indent it, or close it",
                header.text
            );
            return Err(Diagnostic::error(header.span, message));
        }
        // What follows a semicolon is in a body that has its own line, but not in one that shares it.
        let is_outside = |this: &Self| match this.next().starts_line {
            true => {
                this.next().column <= header.column
                    && (header.number.is_some() || this.next().number.is_none())
            }
            false => !first.starts_line,
        };
        self.statements(body, is_outside);
        let next = self.next();
        if !next.starts_line && !self.is_at_closer() && first.key != "[" && !self.is_broken {
            let note = format!(
                "this is taken to come after the {}: if it is part of it, put that body in brackets",
                header.text
            );
            self.report(Diagnostic::note(next.span, note));
        }
        Ok(())
    }

    /// Says so if the next line is indented as if it were in a body that is one statement.
    fn note_indentation(&mut self, header: &Token, first: &Token, is_bracketed: bool) {
        let next = self.next();
        if !is_bracketed
            && first.starts_line
            && next.starts_line
            && next.column >= first.column
            && first.column > header.column
            && !self.is_at_closer()
            && !self.is_broken
        {
            let note = format!(
                "this is indented as if it were in the {} above it, but that body is one statement",
                header.text
            );
            self.report(Diagnostic::note(next.span, note));
        }
    }

    /// Whether a parenthesis is next that holds statements, as in WHILE.
    pub(super) fn starts_group(&self) -> bool {
        let inner =
            (0..).find(|&at| at > limits::NESTING || self.ahead(at).key != "(").unwrap_or(0);
        let starts_statement = matches!(
            self.ahead(inner).key,
            "[" | "if" | "while" | "skip" | "print" | "read" | "write"
        ) || matches!(self.ahead(inner + 1).key, ":=" | "←" | "[" | "=");
        inner > 0 && !self.style.is_c && starts_statement
    }

    /// Takes the word that closes a `construct`, if there is one for it. Returns whether there was.
    pub(super) fn close(&mut self, header: &Token, construct: Construct) -> Outcome<bool> {
        let ([alone, after_end], word) = (construct.closers(), self.next());
        let is_due = self.are_all_closed(construct);
        let is_own =
            self.is_at_closer() && (is_due || !word.starts_line || word.column >= header.column);
        let is_named = !self.ahead(1).starts_line
            && (after_end.contains(&self.ahead(1).key)
                || construct == Construct::Function
                    && self.ahead(1).text == self.draft.function.name);
        let is_bare = self.style.spare_ends > 0
            && (!self.ahead(1).is_word()
                || self.ahead(1).starts_line
                || self.ahead(1).key == "end"
                || self.ahead(1).key == "else")
            && self.previous().key != "}"
            && (is_due || word.starts_line && word.column == header.column);
        if is_own && (alone.contains(&word.key) || word.key == "end" && (is_named || is_bare)) {
            self.keyword();
            if word.key == "end" && is_named
                || word.key == "next" && self.next().is_word() && !self.next().starts_line
            {
                self.keyword();
            }
            self.eat(";");
            return Ok(true);
        }
        match is_due && self.previous().key != "}" && !self.is_broken {
            true => {
                Err(Diagnostic::error(header.span, format!("this {} is never closed", header.text)))
            }
            false => Ok(false),
        }
    }

    /// Whether the `else` that is next belongs to the `if` that `header` is.
    pub(super) fn owns_else(&self, header: &Token) -> bool {
        let word = self.next();
        self.style.ignores_indentation
            || self.are_all_closed(Construct::If)
            || !word.starts_line
            || word.column >= header.column
            || !header.starts_line
            || self.previous().key == "}"
    }
}
