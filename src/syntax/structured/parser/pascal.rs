//! Declarations that put the type after the name.

use super::scopes::Meaning;
use super::type_names::{Declarator, basic};
use super::{Outcome, Parser, unsupported};
use crate::ir::print::Role;
use crate::syntax::structured::tokens::Token;
use crate::syntax::structured::tree::{Storage, Type};

impl<'a> Parser<'a> {
    /// Whether `var` or `const` is next, over a list such as `a, b: integer; c: real`.
    pub(super) fn starts_section(&self) -> bool {
        match self.next().key {
            "var" => self.lists_names(1),
            "const" => !self.style.is_c && self.ahead(2).key == "=",
            _ => false,
        }
    }

    /// Whether some names and then a type are so far ahead.
    fn lists_names(&self, mut at: usize) -> bool {
        while self.ahead(at).is_word() && self.ahead(at + 1).key == "," {
            at += 2;
        }
        let word = self.ahead(at + 2).key;
        self.ahead(at).is_word()
            && self.ahead(at + 1).key == ":"
            && (basic(word).is_some() || word == "array" || self.ahead(at + 3).key == ";")
    }

    pub(super) fn section(&mut self) -> Outcome {
        let storage = if self.scopes.is_outermost() { Storage::Global } else { Storage::Local };
        if self.keyword().key == "const" {
            loop {
                let name = self.name(Role::Constant)?;
                self.expect("=")?;
                let value = self.conditional()?;
                if value.shape.children().next().is_some() && self.known(&value).is_none() {
                    return Err(unsupported(value.span, "a constant that takes a variable"));
                }
                self.scopes.declare(&name.name(), Meaning::Constant(value.into()));
                if !(self.eat(";") && self.ahead(1).key == "=" && self.style.has_begin) {
                    return Ok(());
                }
            }
        }
        loop {
            let (names, ty) = self.typed_names()?;
            names.into_iter().for_each(|name| _ = self.declare_variable(name, ty.clone(), storage));
            self.end_statement()?;
            if !self.lists_names(0) {
                return Ok(());
            }
        }
    }

    /// `a, b`, `a, b: integer` or `int a`.
    fn typed_names(&mut self) -> Outcome<(Vec<&'a Token<'a>>, Type)> {
        let mut ty = if self.ahead(1).is_word() && !self.ahead(1).starts_line {
            self.pascal_type()?
        } else {
            Type::Unknown
        };
        let mut names = vec![self.name(Role::Variable)?];
        while matches!(ty, Type::Unknown) && self.is_at(",") && !self.ahead(2).is_word() {
            self.keyword();
            names.push(self.name(Role::Variable)?);
        }
        if self.is_at("[") {
            ty = self.bounds().map(|()| Type::Unknown)?;
        }
        Ok((names, if self.eat(":") { self.pascal_type()? } else { ty }))
    }

    pub(super) fn pascal_parameters(&mut self) -> Outcome<Vec<Declarator<'a>>> {
        let mut parameters = Vec::new();
        while !self.is_at(")") && (parameters.is_empty() || self.eat_any(&[";", ","])) {
            let is_reference = self.eat("var");
            let (names, ty) = self.typed_names()?;
            // An array is shared with the caller as it is.
            let ty = if is_reference && !matches!(ty, Type::List(_)) {
                Type::Reference(ty.into())
            } else {
                ty
            };
            parameters.extend(names.into_iter().map(|name| Declarator {
                name: Some(name),
                ty: ty.clone(),
                parameters: Vec::new(),
            }));
        }
        Ok(parameters)
    }

    pub(super) fn pascal_type(&mut self) -> Outcome<Type> {
        let word = self.name(Role::Keyword)?;
        match word.key {
            "record" => Err(unsupported(word.span, "a record in Pascal's notation")),
            "array" => {
                self.is_at("[").then(|| self.bounds()).transpose()?;
                self.eat("of").then(|| self.nested(Self::pascal_type)).transpose()?;
                Ok(Type::List(Type::Unknown.into()))
            }
            // A character is a string here, and not a number.
            "char" => Ok(Type::Unknown),
            other => Ok(basic(other).unwrap_or_default()),
        }
    }

    /// Passes over an array's bounds, since any index will do.
    fn bounds(&mut self) -> Outcome {
        let end = self.at + self.past_bracket(0).ok_or_else(|| self.missing("]"))?;
        self.at = end;
        Ok(())
    }
}
