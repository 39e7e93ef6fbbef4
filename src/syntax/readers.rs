//! Which reader a text is for: the one that accepts all of it.

use super::{Diagnostic, Language, Parsed, Source, bril, conflicts, language, structured, tac};
use crate::ir::{Flow, Span};
use crate::limits::Edition;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Listing,
    Gimple,
    Graph,
    Conflicts,
    Structured,
    Bril,
    Python,
}

/// The readers in the order in which they are tried, each with the sign that it is worth trying.
type Candidate = (Reader, fn(&Source) -> bool);
const CANDIDATES: [Candidate; 12] = [
    (Reader::Conflicts, conflicts::is_like),
    (Reader::Gimple, language::is_like_gimple),
    (Reader::Bril, language::is_like_bril),
    (Reader::Structured, language::is_more_than_listing),
    (Reader::Python, language::is_like_python),
    (Reader::Listing, language::may_be_listing),
    (Reader::Structured, language::is_like_structured),
    (Reader::Graph, language::may_be_graph),
    (Reader::Conflicts, conflicts::may_be),
    (Reader::Bril, language::may_be_bril),
    (Reader::Python, language::may_be_python),
    (Reader::Structured, language::may_be_structured),
];

/// The reader for `source`, and what it makes of it. If none accepts the whole text, that is the
/// one whose errors are likeliest to help.
pub fn choose(source: &Source, wanted: Option<Language>) -> (Reader, Parsed) {
    let is_candidate = |&(reader, has_sign): &Candidate| match wanted {
        Some(language) if language != reader.language() => false,
        Some(Language::Structured | Language::Bril | Language::Python) => true,
        Some(Language::Tac) => reader == Reader::Listing || has_sign(source),
        None => has_sign(source),
    };
    let mut tried: Vec<(Reader, Parsed)> = Vec::new();
    for (reader, _) in CANDIDATES.into_iter().filter(is_candidate) {
        // What reads as a listing under a title is not read as anything that would make code of that.
        let is_titled =
            |(_, parsed): &(Reader, Parsed)| !parsed.has_errors() && !parsed.functions.is_empty();
        let is_needless = reader == Reader::Structured
            && tried.iter().any(is_titled)
            && !language::is_like_structured(source);
        if is_needless || tried.iter().any(|earlier| earlier.0 == reader) {
            continue;
        }
        match reader.parse(source) {
            Err(refusal) => return (reader, refusal.into()),
            Ok(parsed) if !parsed.has_errors() && !parsed.has_titles => return (reader, parsed),
            Ok(parsed) => tried.push((reader, parsed)),
        }
    }
    tried.swap_remove(likeliest(source, &tried))
}

/// Which of the readers that were `tried` the text was most likely meant for.
fn likeliest(source: &Source, tried: &[(Reader, Parsed)]) -> usize {
    // A listing with a `goto` is one, whatever its title looks like.
    let jumps = |(_, parsed): &(Reader, Parsed)| {
        let mut statements = parsed.functions.iter().flat_map(|function| &function.statements);
        !parsed.has_errors()
            && statements.any(|each| matches!(each.code.flow, Flow::Goto(_) | Flow::Branch { .. }))
    };
    if let Some(listing) = tried.iter().position(jumps) {
        return listing;
    }
    let is_structured = |(reader, _): &(Reader, Parsed)| *reader == Reader::Structured;
    let (Some(structured), Some(rival)) =
        (tried.iter().position(is_structured), tried.iter().position(|each| !is_structured(each)))
    else {
        return 0;
    };
    let errors = |at: usize| tried[at].1.diagnostics.iter().filter(|each| each.is_error());
    let is_disowned = errors(rival).any(|each| each.message.contains("structured code"));
    let is_likelier = match errors(structured).count() <= errors(rival).count() {
        _ if structured < rival && source.text().contains('{') => true,
        true => is_disowned || structured < rival || language::is_like_structured(source),
        false => is_disowned && !source.text().contains("goto"),
    };
    if is_likelier { structured } else { rival }
}

impl Reader {
    pub fn language(self) -> Language {
        match self {
            Self::Listing | Self::Gimple | Self::Graph | Self::Conflicts => Language::Tac,
            Self::Structured => Language::Structured,
            Self::Bril => Language::Bril,
            Self::Python => Language::Python,
        }
    }

    /// The smallest build that has it.
    pub fn edition(self) -> Edition {
        match self {
            Self::Listing => Edition::Core,
            _ => Edition::Full,
        }
    }

    /// Fails where one error says it all, and no other reader is to be tried.
    fn parse(self, source: &Source) -> Result<Parsed, Diagnostic> {
        match self {
            Self::Listing => tac::parse(source),
            Self::Graph if Edition::Full.is_here() => Ok(tac::bare_graph::parse(source)),
            Self::Conflicts if Edition::Full.is_here() => Ok(conflicts::parse(source)),
            Self::Gimple if Edition::Full.is_here() => tac::gimple::parse(source),
            Self::Structured if Edition::Full.is_here() => Ok(structured::parse(source, false)),
            Self::Bril if Edition::Full.is_here() => bril::parse(source),
            #[cfg(feature = "full")]
            Self::Python => super::python::parse(source),
            _ => Err(Diagnostic::error(
                Span::default(),
                format!("this build does not read {self:?}"),
            )),
        }
    }
}
