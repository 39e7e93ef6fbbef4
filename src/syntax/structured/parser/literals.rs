//! Numbers, characters and strings.

use super::{Outcome, Parser, unsupported};
use crate::ir::print::Role;
use crate::ir::{Constant, Term};
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Kind, Token, header_constant};
use crate::syntax::structured::tree::{Node, Shape, Type};

impl Parser<'_> {
    pub(super) fn number(&mut self) -> Outcome<Node> {
        let token = self.take(Role::Constant);
        let text = token.text.to_ascii_lowercase().replace('_', "");
        let (radix, written) = match text.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0b", digits)) => (2, digits),
            _ if self.style.is_c && text.starts_with('0') => (8, &*text),
            _ => (10, &*text),
        };
        let digits = written.trim_end_matches(['u', 'l']);
        let constant = |constant, ty| Node::new(Shape::Constant(constant), ty, token.span);
        let is_float = radix != 16 && written.contains(['.', 'e', 'f', 'd']);
        match (u64::from_str_radix(digits, radix), digits.trim_end_matches(['f', 'd']).parse()) {
            (_, Ok(value)) if is_float => {
                let double = constant(Constant::Float(value), Type::DOUBLE);
                Ok(match written.as_bytes() {
                    [.., b'f'] => double.converted(&Type::Float(4)),
                    [.., b'l'] => double.converted(&Type::LONG_DOUBLE),
                    _ => double,
                })
            }
            (Ok(value), _) => {
                let is_signed = !written.contains('u') && (radix == 10 || value >> 31 != 1);
                let bytes = if written.contains('l') || value >> (32 - u32::from(is_signed)) > 0 {
                    8
                } else {
                    4
                };
                Ok(match i64::try_from(value) {
                    Ok(value) => {
                        constant(Constant::Integer(value), Type::Integer(bytes, is_signed))
                    }
                    Err(_) => {
                        Node::unmodelled(digits, Vec::new(), Type::Integer(8, false), token.span)
                    }
                })
            }
            _ if digits.bytes().all(|digit| digit.is_ascii_digit()) && radix == 10 => {
                Ok(Node::unmodelled(digits, Vec::new(), Type::Unknown, token.span))
            }
            _ if radix == 16 && written.contains('p') => {
                Err(unsupported(token.span, "a float in hexadecimal"))
            }
            _ => Err(Diagnostic::error(
                token.span,
                format!("{} is not a number: to multiply, write *", token.text),
            )),
        }
    }

    /// A string, or in C a character, which is a number.
    pub(super) fn quotation(&mut self) -> Node {
        let is_character = self.style.is_c && !self.next().text.starts_with(['"', '“']);
        let (start, bytes) = (self.at, self.quoted_bytes());
        let span = self.span_from(start);
        let character = |code: i64| Node { ty: Type::CHAR, ..Node::integer(code, span) };
        match (&bytes[..], str::from_utf8(&bytes)) {
            (&[byte], _) if is_character => character(byte.cast_signed().into()),
            (_, Ok(text)) if is_character && let Ok(only) = text.parse::<char>() => {
                character(u32::from(only).into())
            }
            (_, Ok(text)) => Node::text(text, span),
            _ => Node::unmodelled(&self.quoted(span), Vec::new(), Type::Unknown, span),
        }
    }

    /// What is between the quotation marks. In C, strings that stand side by side are one.
    pub(super) fn quoted_bytes(&mut self) -> Vec<u8> {
        let mut bytes = unescaped(self.take(Role::Constant));
        while self.style.is_c && self.next().kind == Kind::Text {
            bytes.extend(unescaped(self.take(Role::Constant)));
        }
        bytes
    }

    /// The constant that a word such as `true` or `INT_MAX` names, where nothing declares it.
    pub(super) fn named_constant(name: &str, word: &Token) -> Option<Node> {
        let truth =
            |truth| Node::new(Shape::Constant(Constant::Boolean(truth)), Type::Truth, word.span);
        Some(match name {
            "true" | "TRUE" => truth(true),
            "false" | "FALSE" => truth(false),
            "null" | "nullptr" | "nil" => Node::integer(0, word.span),
            "Integer.MAX_VALUE" => return Self::named_constant("INT_MAX", word),
            "Integer.MIN_VALUE" => return Self::named_constant("INT_MIN", word),
            "endl" => Node::text("\n", word.span),
            "stdin" | "stdout" | "stderr" => {
                Node::apply(Term::Symbol(name.into()), Vec::new(), Type::Unknown, word.span)
            }
            _ => {
                let value = header_constant(name)?;
                let ty = match name {
                    "UINT_MAX" => Type::Integer(4, false),
                    _ if i32::try_from(value).is_ok() => Type::INT,
                    _ => Type::LONG,
                };
                Node { ty, ..Node::integer(value, word.span) }
            }
        })
    }
}

fn unescaped(token: &Token) -> Vec<u8> {
    let mut chars = token.text.chars();
    let _marks = (chars.next(), chars.next_back());
    let (mut rest, mut bytes) = (chars.as_str(), Vec::new());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let mut after = escaped.chars();
        let letter = after.next().unwrap_or('\\');
        let (radix, digits, most) = match letter {
            'x' => (16, after.as_str(), 2),
            'u' => (16, after.as_str(), 4),
            _ => (8, escaped, 3),
        };
        let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let code = u32::from_str_radix(&digits[..length], radix).ok();
        rest = if code.is_some() { &digits[length..] } else { after.as_str() };
        match code {
            Some(code) if letter != 'u' => bytes.push(code as u8),
            _ => {
                let control = "abtnvfr".chars().zip('\u{7}'..).find(|pair| pair.0 == letter);
                let meant = code.and_then(char::from_u32).or(control.map(|pair| pair.1));
                bytes.extend(meant.unwrap_or(letter).to_string().bytes());
            }
        }
    }
    bytes.extend(rest.bytes());
    bytes
}
