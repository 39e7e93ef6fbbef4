//! Undoes what copying from a page does to Python. Every offset stays as it is.

use crate::ir::Span;
use crate::syntax::Source;

/// Python counts a line's indent from its last form feed.
pub const FORM_FEED: char = '\x0C';

/// The text for the parser, and the code fences that were blanked out of it.
pub fn tidy(source: &Source) -> (String, Vec<Span>) {
    let mut text = source.text().to_string();
    let byte_order_mark = source.line_span(1).start();
    text.replace_range(..byte_order_mark, &"\n".repeat(byte_order_mark));
    let lines = (!text.is_ascii()).then(|| source.lines()).into_iter().flatten();
    for span in lines.filter(|&span| !source.slice(span).is_ascii()) {
        text.replace_range(span.range(), &with_plain_spaces(source.slice(span)));
    }
    let mut filled = source.lines().filter(|&line| !source.slice(line).trim().is_empty());
    let is_fence = |span: &Span| source.slice(*span).starts_with("```");
    let fences: Vec<_> =
        [filled.next(), filled.next_back()].into_iter().flatten().filter(is_fence).collect();
    for span in &fences {
        text.replace_range(span.range(), &" ".repeat(span.range().len()));
    }
    (text, fences)
}

/// A no-break space takes more bytes than a space. Form feeds make up the difference in an indent,
/// where each space counts, and more spaces do elsewhere.
fn with_plain_spaces(line: &str) -> String {
    let is_wide_space = |c: char| c.is_whitespace() && !c.is_ascii();
    let code = line.trim_start();
    let indent = line[..line.len() - code.len()].replace(is_wide_space, " ");
    let padding = std::iter::repeat_n(FORM_FEED, line.len() - code.len() - indent.len());
    let mut plain: String = padding.chain(indent.chars()).collect();
    for c in code.chars() {
        if is_wide_space(c) { plain += &" ".repeat(c.len_utf8()) } else { plain.push(c) }
    }
    plain
}
