//! Declarations as C, C++ and Java write them.

use super::scopes::Meaning;
use super::type_names::{Declarator, Specifiers};
use super::{Outcome, Parser};
use crate::ir::print::Role;
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::Token;
use crate::syntax::structured::tree::{Shape, Statement, Storage, Type};

impl<'a> Parser<'a> {
    /// A declaration, or a whole function. Each name that is given a value is a statement.
    pub(super) fn declaration(&mut self, out: &mut Vec<Statement>) -> Outcome {
        let mut start = self.at;
        self.check_is_type()?;
        self.draft.has_var |= self.is_at("var");
        let specifiers = self.specifiers()?;
        while !self.is_at(";") {
            let Declarator { name, ty, parameters } = self.declarator(&specifiers.ty)?;
            // A constructor has a name alone.
            let name = name
                .or(matches!(ty, Type::Function(_)).then(|| &self.tokens[start]))
                .ok_or_else(|| self.missing("a name"))?;
            match ty {
                _ if specifiers.qualifiers.contains(&"typedef") => {
                    name.role.set(Role::Keyword);
                    self.scopes.declare(&name.name(), Meaning::Type(ty));
                }
                Type::Function(signature) => {
                    name.role.set(Role::Plain);
                    self.scopes.declare(&name.name(), Meaning::Function(signature.clone()));
                    if self.eat("throws") {
                        while self.next().is_word() || self.is_at(",") {
                            self.keyword();
                        }
                    }
                    if !matches!(self.next().key, ";" | ",") {
                        return self.function(
                            name.name().into(),
                            name.span,
                            parameters,
                            signature.result.clone(),
                        );
                    }
                }
                _ => self.declared_variable(name, ty, &specifiers, start, out)?,
            }
            if !self.eat(",") {
                break;
            }
            start = self.at;
        }
        self.end_statement()
    }

    /// `retrun y;` has the shape of a declaration. So a word that nothing declares is a type only
    /// if it looks like one, and the name after it is new.
    fn check_is_type(&self) -> Outcome {
        let (word, name) = (self.next(), self.ahead(1));
        let has_body = || {
            let after = self.past_bracket(2).map(|after| self.ahead(after).key);
            self.ahead(2).key == "(" && matches!(after, Some("{" | "throws"))
        };
        let is_in_use = || match self.scopes.get(&name.name()) {
            Some(&Meaning::Variable(symbol)) => {
                self.unit.variables[symbol].storage != Storage::Global
            }
            _ => self.draft.undeclared.contains_key(&*name.name()),
        };
        let looks_like_type =
            !word.text.starts_with(char::is_lowercase) || word.text.ends_with("_t");
        if self.starts_type(0) || !name.is_word() || looks_like_type && !is_in_use() || has_body() {
            return Ok(());
        }
        let message =
            format!("{} is neither a keyword nor a type that this text declares", word.text);
        Err(Diagnostic::error(word.span, message))
    }

    fn declared_variable(
        &mut self,
        name: &Token,
        ty: Type,
        specifiers: &Specifiers,
        start: usize,
        out: &mut Vec<Statement>,
    ) -> Outcome {
        let has = |word| specifiers.qualifiers.contains(&word);
        let storage = match self.scopes.is_outermost() || has("extern") {
            true => Storage::Global,
            false if has("static") => Storage::Static,
            false => Storage::Local,
        };
        let symbol = self.declare_variable(name, ty, storage);
        let mentioned = self.draft.function.mentioned.len();
        if !self.eat_any(&["=", ":=", "←"]) {
            self.unit.variables[symbol].starts_unset |= !has("extern") && self.style.is_c;
            return Ok(());
        }
        let assignment = self.initialiser(symbol, name.span)?;
        if let Shape::Assign(assignment) = &assignment.shape
            && (has("const") || has("final") || has("constexpr"))
        {
            self.unit.variables[symbol].value = self
                .known(&assignment.operand)
                .filter(|_| matches!(assignment.place.ty, Type::Integer(..)));
        }
        let statement = Statement::Simple(Some(assignment), self.origin_from(start));
        match storage {
            Storage::Static => {
                self.draft.forget_since(mentioned);
                self.first_values.push(statement);
            }
            _ => {
                self.draft.declarations += 1;
                out.push(statement);
            }
        }
        Ok(())
    }
}
