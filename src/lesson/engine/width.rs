//! Text is set in a monospaced font, so its size is known without measuring it.

use unicode_width::UnicodeWidthStr;

use crate::limits::Edition;

/// How many columns `text` takes. The smallest build meets only ASCII and our own signs, which take one.
pub fn columns(text: &str) -> usize {
    match text.is_ascii() {
        true => text.len(),
        false if Edition::Full.is_here() => text.width(),
        false => text.chars().count(),
    }
}
