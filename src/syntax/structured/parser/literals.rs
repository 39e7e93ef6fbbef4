//! Numbers, characters and strings.

use super::{Outcome, Parser};
use crate::ir::Constant;
use crate::ir::print::Role;
use crate::syntax::Diagnostic;
use crate::syntax::structured::tokens::{Kind, Token};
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
                Ok(if digits.ends_with('f') { double.converted(&Type::Float(4)) } else { double })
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
            _ => Err(Diagnostic::error(
                token.span,
                format!("{} is not a number: to multiply, write *", token.text),
            )),
        }
    }

    /// In C a character is a number, and strings that stand side by side are one.
    pub(super) fn quotation(&mut self) -> Node {
        let start = self.at;
        let first = self.take(Role::Constant);
        let mut text = unescaped(first);
        if let Ok(character) = text.parse::<char>()
            && self.style.is_c
            && !first.text.starts_with(['"', '“'])
        {
            return Node {
                ty: Type::CHAR,
                ..Node::integer(u32::from(character).into(), first.span)
            };
        }
        while self.style.is_c && self.next().kind == Kind::Text {
            text += &unescaped(self.take(Role::Constant));
        }
        Node::text(&text, self.span_from(start))
    }

    /// The constant that a word such as `true` or `INT_MAX` names, where nothing declares it.
    pub(super) fn named_constant(name: &str, word: &Token) -> Option<Node> {
        let truth =
            |truth| Node::new(Shape::Constant(Constant::Boolean(truth)), Type::Truth, word.span);
        Some(match name {
            "true" | "TRUE" => truth(true),
            "false" | "FALSE" => truth(false),
            "NULL" | "null" | "nullptr" | "nil" | "EXIT_SUCCESS" => Node::integer(0, word.span),
            "EXIT_FAILURE" => Node::integer(1, word.span),
            "EOF" => Node::integer(-1, word.span),
            "INT_MAX" | "Integer.MAX_VALUE" => Node::integer(i32::MAX.into(), word.span),
            "INT_MIN" | "Integer.MIN_VALUE" => Node::integer(i32::MIN.into(), word.span),
            "endl" => Node::text("\n", word.span),
            _ => return None,
        })
    }
}

/// What is between the quotation marks.
fn unescaped(token: &Token) -> String {
    let mut chars = token.text.chars();
    let _marks = (chars.next(), chars.next_back());
    let (mut rest, mut text) = (chars.as_str(), String::new());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let (radix, digits, most) =
            escaped.strip_prefix('x').map_or((8, escaped, 3), |digits| (16, digits, 2));
        let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let mut after = escaped.chars();
        let meant = match (u8::from_str_radix(&digits[..length], radix), after.next()) {
            (Ok(code), _) => {
                after = digits[length..].chars();
                code.into()
            }
            (_, letter) => "abtnvfr"
                .chars()
                .zip('\u{7}'..)
                .find(|pair| Some(pair.0) == letter)
                .map_or(letter.unwrap_or('\\'), |pair| pair.1),
        };
        text.extend(plain.chars().chain([meant]));
        rest = after.as_str();
    }
    text + rest
}
