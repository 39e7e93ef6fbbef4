//! How the text was read: what changes with an edit, and not with a step.

use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use crate::cfg::Leaders;
use crate::ir::Span;
use crate::lesson::prose;
use crate::study::{Refusal, Study};
use crate::syntax::{Diagnostic, Fix, Language, Level, Position, Reading, Severity, Source};

/// The page lists at most so many problems and inputs, and counts the other problems.
const MOST_LISTED: usize = 100;

/// What came of an edit.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// The language that the text was read as.
    pub language: Language,
    /// Errors first, and then notes.
    pub problems: Vec<Problem>,
    /// How many more there are.
    pub more_problems: usize,
    /// What was found, unless there was an error.
    pub summary: Option<Summary>,
}

/// A diagnostic, placed for the editor.
#[derive(Debug, Serialize, Tsify)]
pub struct Problem {
    severity: Severity,
    message: String,
    /// There is none for a problem with the whole text or with the options.
    line: Option<usize>,
    column: usize,
    from: usize,
    to: usize,
    fixes: Vec<Edit>,
}

/// A change to the text, in UTF-16 offsets.
#[derive(Debug, Serialize, Tsify)]
pub struct Edit {
    title: String,
    from: usize,
    to: usize,
    insert: String,
}

/// What a text without errors holds.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    functions: Vec<String>,
    function: String,
    /// The numbers of blocks and edges, unless there are none.
    totals: Option<String>,
    /// How many blocks there are.
    blocks: usize,
    /// Whether the blocks are numbered by the conventions, and not named by the listing.
    numbers_blocks: bool,
    /// The variables that are read but never written.
    inputs: Vec<String>,
    /// The other rule for leaders, if it gives other blocks, and how many.
    other_split: Option<(Leaders, usize)>,
}

impl Status {
    pub(super) fn of(reading: &Reading, outcome: &Result<Rc<Study>, Refusal>) -> Self {
        let diagnostics = outcome.as_ref().map_or_else(Refusal::diagnostics, |study| study.notes());
        let (errors, notes): (Vec<_>, Vec<_>) =
            diagnostics.iter().partition(|diagnostic| diagnostic.is_error());
        let listed = errors.into_iter().chain(notes).take(MOST_LISTED);
        Self {
            language: reading.language,
            problems: listed.map(|diagnostic| Problem::of(diagnostic, &reading.source)).collect(),
            more_problems: diagnostics.len().saturating_sub(MOST_LISTED),
            summary: outcome.as_deref().ok().map(Summary::of),
        }
    }
}

impl Edit {
    fn of(Fix { title, span, replacement }: &Fix, source: &Source) -> Self {
        Self {
            title: title.clone(),
            from: source.utf16(span.start()),
            to: source.utf16(span.end()),
            insert: replacement.clone(),
        }
    }
}

impl Problem {
    fn of(Diagnostic { severity, span, message, fixes }: &Diagnostic, source: &Source) -> Self {
        let Position { line, column } = source.position(span.start());
        Self {
            severity: *severity,
            message: message.clone(),
            line: (*span != Span::default()).then_some(line),
            column,
            from: source.utf16(span.start()),
            to: source.utf16(span.end()),
            fixes: fixes.iter().map(|fix| Edit::of(fix, source)).collect(),
        }
    }
}

impl Summary {
    fn of(Study { program, options, body, cfg, ignored, .. }: &Study) -> Self {
        let other = match options.leaders {
            Leaders::Labels => Some(Leaders::Targets),
            Leaders::Targets => Some(Leaders::Labels),
            Leaders::Statements => None,
        };
        let inputs = body.inputs().minus(ignored);
        // Some topics draw the same function in more blocks.
        let form = if matches!(program.level, Some(Level::AsWritten { .. })) {
            "As written: "
        } else {
            ""
        };
        Self {
            functions: program.names().into_iter().map(String::from).collect(),
            function: body.name.clone(),
            totals: (!cfg.blocks.is_empty() && body.listing.conflicts.is_none())
                .then(|| format!("{form}{}", prose::totals(cfg))),
            blocks: cfg.blocks.len(),
            numbers_blocks: !body.has_given_names,
            inputs: inputs.iter().take(MOST_LISTED).map(|var| body.variables[var].into()).collect(),
            // One rule's leaders include the other's, so the same number means the same blocks.
            other_split: other
                .map(|rule| (rule, rule.find(&body.listing, options.separate_conditions).len()))
                .filter(|&(_, count)| count != cfg.blocks.len()),
        }
    }
}
