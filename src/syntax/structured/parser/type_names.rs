//! Types as C, C++ and Java write them.

use std::rc::Rc;

use super::scopes::Meaning;
use super::{Outcome, Parser, unsupported};
use crate::ir::Scalar;
use crate::ir::print::Role;
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Token, follows_variable};
use crate::syntax::structured::tree::{Node, Record, Signature, Type};

/// Words that say something of a declaration, but not its type.
const QUALIFIERS: &str = "static extern const final typedef register volatile inline restrict public private protected constexpr _Noreturn";

/// What stands before the names of a declaration.
#[derive(Default)]
pub struct Specifiers<'a> {
    pub ty: Type,
    pub qualifiers: Vec<&'a str>,
}

/// One name of a declaration.
pub struct Declarator<'a> {
    pub name: Option<&'a Token<'a>>,
    pub ty: Type,
    /// Those of the function that it declares.
    pub parameters: Vec<Self>,
}

/// One step from a type to another.
enum Derivation<'a> {
    Pointer,
    Reference,
    Array(Option<i64>),
    Function(Vec<Declarator<'a>>),
}

/// The type that a word names by itself.
pub fn basic(word: &str) -> Option<Type> {
    Some(match word {
        "int" | "signed" | "integer" => Type::INT,
        "unsigned" => Type::Integer(4, false),
        "long" | "ssize_t" | "ptrdiff_t" => Type::LONG,
        "size_t" => Type::SIZE,
        "short" => Type::Integer(2, true),
        "char" | "byte" => Type::CHAR,
        "float" => Type::Float(4),
        "double" | "real" => Type::DOUBLE,
        "bool" | "_Bool" | "boolean" => Type::Truth,
        "void" => Type::Void,
        "String" | "string" => Type::Text,
        "var" | "let" | "auto" => Type::Unknown,
        _ => match Scalar::named(word)? {
            Scalar::Signed(bits) => Type::Integer(bits.div_ceil(8), true),
            Scalar::Unsigned(bits) => Type::Integer(bits.div_ceil(8), false),
            _ => return None,
        },
    })
}

fn is_qualifier(token: &Token) -> bool {
    token.is_word() && QUALIFIERS.split(' ').any(|word| word == token.key)
}

impl<'a> Parser<'a> {
    /// Whether the token so far ahead is a word that can only start a type.
    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        let word = self.ahead(ahead);
        word.is_word()
            && match self.scopes.get(&word.name()) {
                Some(meaning) => matches!(meaning, Meaning::Type(_)),
                None => {
                    !self.draft.undeclared.contains_key(word.text)
                        && !follows_variable(self.ahead(ahead + 1))
                        && (basic(word.key).is_some()
                            || matches!(word.key, "struct" | "union" | "enum")
                            || is_qualifier(word))
                }
            }
    }

    /// Whether a declaration is next. A word that nothing declares is a type if a name follows it.
    pub(super) fn starts_declaration(&self) -> bool {
        if self.starts_type(0) {
            return self.style.is_c
                || !self.ahead(1).starts_line && self.ahead(1).is_word()
                || self.is_at("var");
        } else if !self.style.is_c || !self.next().is_word() || self.is_declared(self.next()) {
            return false;
        }
        let mut at = self.past_class_name();
        let is_bare = self.ahead(at).is_word();
        while matches!(self.ahead(at).key, "*" | "&")
            || self.ahead(at).key == "[" && self.ahead(at + 1).key == "]"
        {
            at += if self.ahead(at).key == "[" { 2 } else { 1 };
        }
        let (name, after) = (self.ahead(at), self.ahead(at + 1).key);
        let is_product = self.ahead(at - 1).key == "*"
            && after != "="
            && self.next().text.starts_with(char::is_lowercase);
        name.is_word()
            && !name.starts_line
            && name.infix(true).is_none()
            && (is_bare || !is_product)
            && matches!(after, "=" | ";" | "," | "(" | "[" | ":" | ")")
    }

    /// How far ahead a name such as `std::vector<int>` ends.
    fn past_class_name(&self) -> usize {
        /// A longer one is not looked for.
        const LONGEST: usize = 40;
        let mut at = 1;
        while self.ahead(at).key == "::" {
            at += 2;
        }
        let mut open = 0;
        for inside in (at..at + LONGEST).take_while(|_| self.ahead(at).key == "<") {
            open += match self.ahead(inside).key {
                "<" => 1,
                closers @ (">" | ">>" | ">>>") => -(closers.len() as i32),
                "!=" => return at,
                "," | "::" | "*" | "?" | "[" | "]" => 0,
                _ if self.ahead(inside).is_word() => 0,
                _ => return at,
            };
            if open <= 0 {
                return inside + 1;
            }
        }
        // `<>` is spelled as `!=` is.
        at + usize::from(self.ahead(at).text == "<>")
    }

    /// Whether the parenthesis that is next holds a type.
    pub(super) fn is_cast(&self) -> bool {
        let is_unknown_pointer =
            self.ahead(1).is_word() && self.ahead(2).key == "*" && self.ahead(3).key == ")";
        self.starts_type(1) && matches!(self.ahead(2).key, ")" | "*" | "(")
            || self.starts_type(1) && self.style.is_c
            || is_unknown_pointer
    }

    pub(super) fn type_name(&mut self) -> Outcome<Type> {
        let base = self.specifiers()?.ty;
        Ok(self.declarator(&base)?.ty)
    }

    pub(super) fn specifiers(&mut self) -> Outcome<Specifiers<'a>> {
        let (mut found, mut words, mut named) = (Specifiers::default(), Vec::new(), None);
        loop {
            let (word, is_first) = (self.next(), words.is_empty() && named.is_none());
            let is_modifier = matches!(
                word.key,
                "int" | "long" | "short" | "char" | "signed" | "unsigned" | "double"
            );
            if is_qualifier(word) {
                found.qualifiers.push(self.keyword().key);
            } else if matches!(word.key, "struct" | "union" | "enum") {
                named = Some(self.nested(Self::tagged)?);
            } else if is_first && let Some(Meaning::Type(ty)) = self.scopes.get(&word.name()) {
                named = Some(ty.clone());
                self.keyword();
            } else if is_modifier || is_first && basic(word.key).is_some() {
                words.push(self.keyword().key);
            } else if is_first
                && word.is_word()
                && (found.qualifiers.is_empty() || self.starts_declaration())
            {
                let end = self.past_class_name();
                named = Some(if self.ahead(end - 1).key == "string" {
                    Type::Text
                } else {
                    Type::Unknown
                });
                (0..end).for_each(|_| _ = self.keyword());
            } else {
                break;
            }
        }
        let main = ["double", "char", "short", "long"]
            .into_iter()
            .find(|word| words.contains(word))
            .or(words.first().copied());
        found.ty = match named.or_else(|| basic(main?)).unwrap_or_default() {
            _ if self.style.is_java && main == Some("char") => Type::JAVA_CHAR,
            Type::Integer(bytes, is_signed) => {
                Type::Integer(bytes, is_signed && !words.contains(&"unsigned"))
            }
            Type::Float(_) if words.contains(&"long") => Type::LONG_DOUBLE,
            other => other,
        };
        Ok(found)
    }

    /// A `struct`, a `union` or an `enum`.
    fn tagged(&mut self) -> Outcome<Type> {
        let kind = self.keyword().key;
        let tag = self.next().is_word().then(|| self.keyword().name());
        if kind == "enum" {
            self.is_at("{").then(|| self.enumerators()).transpose()?;
            tag.inspect(|tag| self.declare_class(tag, Type::INT));
            return Ok(Type::INT);
        }
        let key = tag.as_ref().map(|tag| format!("struct {tag}"));
        let known = key.as_ref().and_then(|key| {
            if self.is_at("{") { self.scopes.own(key) } else { self.scopes.get(key) }
        });
        let ty = if let Some(Meaning::Type(ty)) = known {
            ty.clone()
        } else {
            let record = Rc::new(Record { is_union: kind == "union", ..Record::default() });
            let ty = Type::Record(Rc::downgrade(&record));
            self.unit.records.push(record);
            key.inspect(|key| self.scopes.declare(key, Meaning::Type(ty.clone())));
            tag.inspect(|tag| self.declare_class(tag, ty.clone()));
            ty
        };
        if self.is_at("{") {
            let fields = self.bracketed("}", Self::fields)?;
            ty.record().inspect(|record| record.define(fields));
        }
        Ok(ty)
    }

    /// In C++ a tag is a type by itself, unless the name is taken.
    fn declare_class(&mut self, tag: &str, ty: Type) {
        if self.scopes.get(tag).is_none() && self.style.is_cpp {
            self.scopes.declare(tag, Meaning::Type(ty));
        }
    }

    fn enumerators(&mut self) -> Outcome {
        let mut next = 0_i64;
        let enumerator = |this: &mut Self| {
            let name = this.name(Role::Constant)?;
            if this.eat("=") {
                let given = this.conditional()?;
                next = this
                    .known(&given)
                    .ok_or_else(|| Diagnostic::error(given.span, "this is not a constant"))?;
            }
            this.scopes
                .declare(&name.name(), Meaning::Constant(Node::integer(next, name.span).into()));
            next = next.wrapping_add(1);
            Ok(())
        };
        self.list("}", enumerator).map(drop)
    }

    fn fields(&mut self) -> Outcome<Vec<(Box<str>, Type)>> {
        let mut fields = Vec::new();
        while !self.is_at("}") && !self.next().is_end() {
            let base = self.specifiers()?.ty;
            loop {
                let Declarator { name, ty, .. } = self.declarator(&base)?;
                match self.next().key {
                    ":" => return Err(unsupported(self.next().span, "a bit-field")),
                    ";" if name.is_none() => {
                        return Err(unsupported(self.previous().span, "a field with no name"));
                    }
                    _ if matches!(ty, Type::Function(_)) => {
                        return Err(unsupported(self.previous().span, "a method of a struct"));
                    }
                    _ => {
                        fields.push((name.ok_or_else(|| self.missing("a name"))?.name().into(), ty))
                    }
                }
                if !self.eat(",") {
                    break self.expect(";")?;
                }
            }
        }
        Ok(fields)
    }

    /// A name, if there is one, with the stars and brackets around it.
    pub(super) fn declarator(&mut self, base: &Type) -> Outcome<Declarator<'a>> {
        let (name, derivations) = self.derivations()?;
        self.within_limit(base.depth() + derivations.len())?;
        let mut found = Declarator { name, ty: base.clone(), parameters: Vec::new() };
        for derivation in derivations {
            let inner = Rc::new(found.ty);
            found.ty = match derivation {
                Derivation::Pointer => Type::Pointer(inner),
                Derivation::Reference => Type::Reference(inner),
                Derivation::Array(_) if self.style.is_java || matches!(*inner, Type::List(_)) => {
                    Type::List(inner)
                }
                // Where the size of a row is not known, each row is an array of its own.
                Derivation::Array(_) if let Type::Array(element, None) = &*inner => {
                    Type::List(Type::List(Rc::clone(element)).into())
                }
                Derivation::Array(count) => Type::Array(inner, count),
                Derivation::Function(parameters) => {
                    let signature = Signature {
                        result: Rc::unwrap_or_clone(inner),
                        parameters: parameters.iter().map(|each| each.ty.clone()).collect(),
                    };
                    found.parameters = parameters;
                    Type::Function(signature.into())
                }
            };
        }
        Ok(found)
    }

    /// The name, and the steps from the base type to its own.
    fn derivations(&mut self) -> Outcome<(Option<&'a Token<'a>>, Vec<Derivation<'a>>)> {
        let mut steps = Vec::new();
        loop {
            match self.next().key {
                "*" => steps.push(Derivation::Pointer),
                "&" => steps.push(Derivation::Reference),
                "[" if self.style.is_java && self.ahead(1).key == "]" => {
                    self.keyword();
                    steps.push(Derivation::Array(None));
                }
                _ if is_qualifier(self.next()) => {}
                _ => break,
            }
            self.keyword();
        }
        let (name, inner) = match self.next() {
            word if word.is_word() => (Some(self.take(Role::Variable)), Vec::new()),
            open if open.key == "(" && self.ahead(1).key != ")" && !self.starts_type(1) => {
                self.bracketed(")", Self::derivations)?
            }
            _ => (None, Vec::new()),
        };
        let first = steps.len();
        while self.goes_on() && matches!(self.next().key, "[" | "(") {
            steps.push(match self.is_at("[") {
                true => Derivation::Array(self.bracketed("]", Self::count)?),
                false => Derivation::Function(self.parameters()?),
            });
        }
        steps[first..].reverse();
        steps.extend(inner);
        Ok((name, steps))
    }

    /// How many elements an array is declared to have, if that is known.
    fn count(&mut self) -> Outcome<Option<i64>> {
        let mentioned = self.draft.function.mentioned.len();
        let count = (!self.is_at("]")).then(|| self.assignment()).transpose()?;
        self.draft.forget_since(mentioned);
        match count {
            Some(count) if count.writes || count.calls => {
                Err(unsupported(count.span, "a size that takes a call or an assignment"))
            }
            _ => Ok(count.and_then(|count| self.known(&count)).filter(|&count| count >= 0)),
        }
    }

    /// A list of parameters, with their types or without.
    pub(super) fn parameters(&mut self) -> Outcome<Vec<Declarator<'a>>> {
        let parameter = |this: &mut Self| {
            if this.eat("...") {
                return Ok(None);
            }
            let is_bare = this.next().is_word()
                && matches!(this.ahead(1).key, "," | ")")
                && !this.starts_type(0);
            let base = if is_bare { Type::Unknown } else { this.specifiers()?.ty };
            let found = this.declarator(&base)?;
            Ok(match found.ty {
                Type::Void => None,
                Type::Array(element, _) => Some(Declarator { ty: Type::Pointer(element), ..found }),
                _ => Some(found),
            })
        };
        Ok(self.list(")", parameter)?.into_iter().flatten().collect())
    }
}
