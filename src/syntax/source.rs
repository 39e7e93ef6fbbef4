//! The source text, and conversions between its three kinds of position: bytes for Rust, lines
//! and columns for people, and UTF-16 offsets for JavaScript.

use crate::ir::Span;

/// Counts are kept for every so many bytes, so that no conversion scans a very long line.
const STRIDE: usize = 128;

/// A text, indexed for converting positions.
#[derive(Debug)]
pub struct Source {
    text: String,
    line_starts: Vec<usize>,
    /// The length of the text before each multiple of `STRIDE`.
    checkpoints: Vec<Length>,
}

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: usize,
    /// The column.
    pub column: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Length {
    characters: usize,
    utf16: usize,
}

impl Length {
    fn plus(mut self, bytes: &[u8]) -> Self {
        if bytes.is_ascii() {
            return Self {
                characters: self.characters + bytes.len(),
                utf16: self.utf16 + bytes.len(),
            };
        }
        // Every byte of UTF-8 but a continuation starts a character.
        let characters = bytes.iter().filter(|byte| !matches!(byte, 0x80..0xC0)).count();
        let surrogate_pairs = bytes.iter().filter(|&&byte| byte >= 0xF0).count();
        self.characters += characters;
        self.utf16 += characters + surrogate_pairs;
        self
    }
}

impl Source {
    /// Indexes `text`. A line ends at LF, CRLF or CR.
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        // A byte-order mark stands before the first line, not in it.
        let mut line_starts = vec![text.len() - text.trim_start_matches('\u{FEFF}').len()];
        line_starts.extend((1..=bytes.len()).filter(|&next| match bytes[next - 1] {
            b'\r' => bytes.get(next) != Some(&b'\n'),
            byte => byte == b'\n',
        }));

        let mut checkpoints = vec![Length::default()];
        for (index, chunk) in bytes.chunks_exact(STRIDE).enumerate() {
            checkpoints.push(checkpoints[index].plus(chunk));
        }
        Self { text: text.into(), line_starts, checkpoints }
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text of `span`.
    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// Every line, without its ending.
    pub fn lines(&self) -> impl DoubleEndedIterator<Item = Span> {
        (1..=self.line_starts.len()).map(|line| self.line_span(line))
    }

    /// The line numbered `line`, without its ending. Past the last line it is empty.
    pub fn line_span(&self, line: usize) -> Span {
        let start_of = |line: usize| *self.line_starts.get(line - 1).unwrap_or(&self.text.len());
        let start = start_of(line);
        let content = self.text[start..start_of(line + 1)].trim_end_matches(['\r', '\n']);
        Span::new(start, start + content.len())
    }

    /// The number of the line that holds the byte at `offset`.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset).max(1)
    }

    /// The line and column of the byte at `offset`.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let start = self.line_starts[line - 1].min(offset);
        let column = self.length_to(offset).characters - self.length_to(start).characters + 1;
        Position { line, column }
    }

    /// The UTF-16 offset of the byte at `offset`.
    pub fn utf16(&self, offset: usize) -> usize {
        self.length_to(offset).utf16
    }

    fn length_to(&self, offset: usize) -> Length {
        let checkpoint = offset / STRIDE;
        self.checkpoints[checkpoint].plus(&self.text.as_bytes()[checkpoint * STRIDE..offset])
    }
}
