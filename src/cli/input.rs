//! Reading a program from a file, and pointing into it.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use tacflow::ir::Span;
use tacflow::limits;
use tacflow::syntax::{self, Diagnostic, Language, Position, Reading};

/// Lines longer than this many bytes are not quoted.
const LONGEST_QUOTED: usize = 2000;

/// A program, and what to call it in messages.
pub struct Input {
    name: String,
    pub reading: Rc<Reading>,
}

/// The text of the file at `path`, or of standard input if that is `-`. No more is read than it
/// takes to tell that the text is past the limit.
pub fn read_text(path: &Path) -> io::Result<String> {
    let file: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    // UTF-16 takes up to twice the bytes of UTF-8.
    file.take(2 * limits::INPUT_BYTES as u64 + 4).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

impl Input {
    pub fn read(path: &Path, language: Option<Language>) -> io::Result<Self> {
        let name = if path == "-" { "<stdin>".into() } else { path.display().to_string() };
        Ok(Self { name, reading: syntax::read(&read_text(path)?, language).into() })
    }

    /// Prints each diagnostic to standard error, with its place and its source line.
    pub fn print(&self, diagnostics: &[Diagnostic]) {
        let renderer =
            if io::stderr().is_terminal() { Renderer::styled() } else { Renderer::plain() };
        let mut stderr = io::BufWriter::new(io::stderr().lock());
        for diagnostic in diagnostics {
            if writeln!(stderr, "{}", renderer.render(&[self.annotate(diagnostic)])).is_err() {
                return;
            }
        }
    }

    fn annotate<'a>(&'a self, diagnostic: &'a Diagnostic) -> Group<'a> {
        let level = if diagnostic.is_error() { Level::ERROR } else { Level::NOTE };
        let title = level.primary_title(&diagnostic.message);
        let source = &self.reading.source;
        let Position { line, column } = source.position(diagnostic.span.start());
        let quoted = source.line_span(line);
        let text = source.slice(quoted);
        if diagnostic.span == Span::default() || text.len() > LONGEST_QUOTED || text.contains('\0')
        {
            return title.element(Origin::path(&self.name).line(line).char_column(column));
        }
        let within = |offset: usize| offset.clamp(quoted.start(), quoted.end()) - quoted.start();
        let underline = AnnotationKind::Primary
            .span(within(diagnostic.span.start())..within(diagnostic.span.end()));
        title.element(Snippet::source(text).path(&self.name).line_start(line).annotation(underline))
    }
}
