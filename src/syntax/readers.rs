//! Which reader a text is for: the one that accepts all of it.

use super::{Diagnostic, Language, Parsed, Source, bril, language, tac};
use crate::ir::{Flow, Span};
use crate::limits::Edition;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    Listing,
    Gimple,
    Graph,
    Bril,
    Python,
}

/// The readers in the order in which they are tried, each with the sign that it is worth trying.
type Candidate = (Reader, fn(&Source) -> bool);
const CANDIDATES: [Candidate; 7] = [
    (Reader::Gimple, language::is_like_gimple),
    (Reader::Bril, language::is_like_bril),
    (Reader::Python, language::is_like_python),
    (Reader::Listing, |_| true),
    (Reader::Graph, language::may_be_graph),
    (Reader::Bril, language::may_be_bril),
    (Reader::Python, language::may_be_python),
];

/// The reader for `source`, and what it makes of it. If none accepts the whole text, that is the
/// first that was tried.
pub fn choose(source: &Source, wanted: Option<Language>) -> (Reader, Parsed) {
    let is_candidate = |&(reader, has_sign): &Candidate| match wanted {
        Some(language) if language != reader.language() => false,
        Some(Language::Bril | Language::Python) => true,
        Some(Language::Tac) | None => has_sign(source),
    };
    let mut tried: Vec<(Reader, Parsed)> = Vec::new();
    for (reader, _) in CANDIDATES.into_iter().filter(is_candidate) {
        if tried.iter().any(|(earlier, _)| *earlier == reader) {
            continue;
        }
        match reader.parse(source) {
            Err(refusal) => return (reader, refusal.into()),
            Ok(parsed) if !parsed.has_errors() && !parsed.has_titles => return (reader, parsed),
            Ok(parsed) => tried.push((reader, parsed)),
        }
    }
    // A listing with a `goto` is one, whatever its title looks like.
    let is_listing = |(_, parsed): &(Reader, Parsed)| {
        let mut statements = parsed.functions.iter().flat_map(|function| &function.statements);
        !parsed.has_errors()
            && statements.any(|each| matches!(each.code.flow, Flow::Goto(_) | Flow::Branch { .. }))
    };
    tried.swap_remove(tried.iter().position(is_listing).unwrap_or(0))
}

impl Reader {
    pub fn language(self) -> Language {
        match self {
            Self::Listing | Self::Gimple | Self::Graph => Language::Tac,
            Self::Bril => Language::Bril,
            Self::Python => Language::Python,
        }
    }

    /// The smallest build that has it.
    pub fn edition(self) -> Edition {
        match self {
            Self::Listing => Edition::Core,
            Self::Gimple | Self::Graph | Self::Bril => Edition::Full,
            Self::Python => Edition::Python,
        }
    }

    /// Fails where one error says it all, and no other reader is to be tried.
    fn parse(self, source: &Source) -> Result<Parsed, Diagnostic> {
        match self {
            Self::Listing => tac::parse(source),
            Self::Graph if Edition::Full.is_here() => Ok(tac::bare_graph::parse(source)),
            Self::Gimple if Edition::Full.is_here() => tac::gimple::parse(source),
            Self::Bril if Edition::Full.is_here() => bril::parse(source),
            #[cfg(feature = "python")]
            Self::Python => super::python::parse(source),
            _ => Err(Diagnostic::error(
                Span::default(),
                format!("this build does not read {self:?}"),
            )),
        }
    }
}
