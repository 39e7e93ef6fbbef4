//! Text in runs, each with what it is.

use serde::Serialize;
use tsify::Tsify;

/// What a piece of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// Punctuation, an operator, or a name that is not a variable.
    Plain,
    /// A keyword or an opcode.
    Keyword,
    /// A variable.
    Variable,
    /// A label, a heading or a jump's target.
    Label,
    /// A literal.
    Constant,
    /// A printed line number.
    Number,
    /// A comment.
    Comment,
    /// Text that is not part of the program, such as a title.
    Skipped,
}

/// Some printed code.
#[derive(Clone, Debug)]
pub struct Code {
    /// The text alone.
    pub text: String,
    /// The length and role of each run.
    runs: Vec<(usize, Role)>,
}

/// Nothing, with room for a usual statement.
impl Default for Code {
    fn default() -> Self {
        Self { text: String::with_capacity(48), runs: Vec::with_capacity(8) }
    }
}

impl Code {
    /// Whether there is no text.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The text, run by run.
    pub fn runs(&self) -> impl Iterator<Item = (&str, Role)> {
        self.runs.iter().scan(0, |end, &(length, role)| {
            *end += length;
            Some((&self.text[*end - length..*end], role))
        })
    }

    /// This, and then `text`.
    pub fn add(mut self, text: &str, role: Role) -> Self {
        self.text += text;
        match self.runs.last_mut() {
            Some((length, last)) if *last == role => *length += text.len(),
            _ if text.is_empty() => {}
            _ => self.runs.push((text.len(), role)),
        }
        self
    }

    /// This, and then `more`.
    pub fn then(self, more: &Self) -> Self {
        more.runs().fold(self, |code, (text, role)| code.add(text, role))
    }

    /// This, with what it has lost since it was `old` struck out where that stood.
    pub fn revising(self, old: &Self) -> Self {
        let (new_runs, old_runs): (Vec<_>, Vec<_>) = (self.runs().collect(), old.runs().collect());
        let common = new_runs.iter().zip(&old_runs).take_while(|(new, old)| new == old).count();
        // What is struck out starts after an equals sign or a keyword, so that it reads as a whole.
        let opens = |&(text, role): &(&str, Role)| {
            text.ends_with(" = ") || role == Role::Keyword && text.ends_with(' ')
        };
        let head = old_runs[..common].iter().position(opens).map_or(0, |at| at + 1);
        let lost: String = old_runs[head..].iter().map(|&(text, _)| text).collect();
        let add = |code: Self, &(text, role): &(&str, Role)| code.add(text, role);
        let code = new_runs[..head].iter().fold(Self::default(), add).add(&lost, Role::Skipped);
        new_runs[head..].iter().fold(code.plain(if lost.is_empty() { "" } else { " " }), add)
    }

    pub(super) fn plain(self, text: &str) -> Self {
        self.add(text, Role::Plain)
    }

    pub(super) fn keyword(self, word: &str) -> Self {
        self.add(word, Role::Keyword)
    }

    /// This, and then `a, b`.
    pub(super) fn list(self, items: impl IntoIterator<Item = Self>) -> Self {
        let add = |code: Self, (at, item)| code.plain(if at == 0 { "" } else { ", " }).then(&item);
        items.into_iter().enumerate().fold(self, add)
    }

    /// This, and then `(a, b)`.
    pub(super) fn bracketed(self, items: impl IntoIterator<Item = Self>) -> Self {
        self.plain("(").list(items).plain(")")
    }
}

/// `text`, cut off with an ellipsis if it has more than `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices()
        .nth(most)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
