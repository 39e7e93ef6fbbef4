//! Text is set in a monospaced font, so its size is known without measuring it.

use unicode_width::UnicodeWidthStr;

/// How many columns `text` takes.
pub fn columns(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}
