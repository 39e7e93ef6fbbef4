//! Sentences that can be checked.
//!
//! Whatever a step, a card, a hint or a diagnosis says about the program is a [`Claim`]: a fixed
//! wording, and the blocks, statements and members that fill it in. The sentence is made from the
//! claim and from nothing else. The tests hold a check for each wording, and fail on one that has
//! none, so no sentence about a program goes unchecked.

use std::fmt;

use index_vec::Idx;
use serde::{Serialize, Serializer};

use super::Naming;
use super::prose::{self, called, opening, place};
use crate::cfg::EdgeId;
use crate::dataflow::{Members, Side};
use crate::ir::{BitSet, BlockId, StmtId, Term, VarId};
use crate::study::Study;

/// `say!(study, "{} reads {}, which {is|are} live.", statement, &variables)`
///
/// `{}` is the next noun, `{1}` is the second, and `{is|are}` agrees with the last that was
/// written. A claim about an empty list says nothing.
macro_rules! say {
    ($study:expr, $wording:literal $(, $noun:expr)* $(,)?) => {{
        let _study: &$crate::study::Study = &$study;
        let nouns = vec![$($crate::lesson::Mention::noun($noun, _study)),*];
        $crate::lesson::Prose::claiming($wording, nouns)
    }};
}
pub(crate) use say;

/// Some sentences, or a clause, with the claims that they make.
#[derive(Clone, Debug, Default)]
pub struct Prose {
    text: String,
    claims: Vec<Claim>,
}

/// A statement about the program.
#[derive(Clone, Debug)]
pub struct Claim {
    /// What it says, with a gap for each noun.
    pub wording: &'static str,
    /// What it is about.
    pub nouns: Vec<Noun>,
}

/// Something that a claim is about.
#[derive(Clone, Debug, Default)]
pub struct Noun {
    /// How it is written.
    pub words: String,
    /// The indices of the things that it names, or the number that it is.
    pub ids: Vec<usize>,
    is_plural: bool,
    /// The claims of a clause.
    claims: Vec<Claim>,
}

impl Prose {
    /// See [`say`].
    pub fn claiming(wording: &'static str, mut nouns: Vec<Noun>) -> Self {
        if nouns.iter().any(|noun| noun.words.is_empty()) {
            return Self::default();
        }
        let (mut text, mut next, mut last) = (String::new(), 0, 0);
        let mut pieces = wording.split(['{', '}']);
        while let Some(plain) = pieces.next() {
            text += plain;
            let Some(gap) = pieces.next() else { break };
            if let Some((one, many)) = gap.split_once('|') {
                text += if nouns[last].is_plural { many } else { one };
                continue;
            }
            last = gap.parse().unwrap_or(next);
            next += usize::from(gap.is_empty());
            let starts_sentence =
                wording.ends_with(['.', '?']) && text.is_empty() || text.ends_with(". ");
            text += &if starts_sentence {
                opening(&nouns[last].words)
            } else {
                nouns[last].words.clone()
            };
        }
        let mut claims: Vec<_> = nouns.iter_mut().flat_map(|noun| noun.claims.drain(..)).collect();
        claims.push(Claim { wording, nouns });
        Self { text, claims }
    }

    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// All that it says about the program.
    pub fn claims(&self) -> &[Claim] {
        &self.claims
    }

    /// This, and then `more`.
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        let more = more.into();
        if !self.is_empty() && !more.is_empty() {
            self.text.push(' ');
        }
        self.text += &more.text;
        self.claims.extend(more.claims);
        self
    }

    /// This, or `instead` if it says nothing.
    pub fn or(self, instead: impl FnOnce() -> Self) -> Self {
        if self.is_empty() { instead() } else { self }
    }
}

/// A definition or a rule, which holds of every program.
impl From<&'static str> for Prose {
    fn from(text: &'static str) -> Self {
        Self { text: text.into(), claims: Vec::new() }
    }
}

impl<T: Into<Prose>> From<Option<T>> for Prose {
    fn from(prose: Option<T>) -> Self {
        prose.map(Into::into).unwrap_or_default()
    }
}

impl FromIterator<Prose> for Prose {
    fn from_iter<T: IntoIterator<Item = Self>>(sentences: T) -> Self {
        sentences.into_iter().fold(Self::default(), Self::and)
    }
}

impl fmt::Display for Prose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Prose {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl Noun {
    /// Some things as a list, in which `words` names each.
    pub fn listing<I: Idx>(
        things: impl IntoIterator<Item = I>,
        words: impl Fn(I) -> String,
    ) -> Self {
        let mut ids: Vec<_> = things.into_iter().map(Idx::index).collect();
        ids.dedup();
        Self::of_indices(ids, &|id| words(I::from_usize(id)))
    }

    /// The same, for things that are known by plain numbers.
    pub fn of_indices(ids: Vec<usize>, words: &dyn Fn(usize) -> String) -> Self {
        let words = prose::list_of(ids.len(), |at| words(ids[at]));
        Self { words, is_plural: ids.len() > 1, ids, claims: Vec::new() }
    }

    /// The members of a set, as a list.
    pub fn members<F: Members>(naming: &(impl Naming<F> + ?Sized), set: &F) -> Self {
        Self::of_indices(set.ids().collect(), &|id| naming.text(set, id).to_string())
    }

    /// `1 block`, `3 passes`.
    pub fn count(number: usize, noun: &str) -> Self {
        Self {
            words: prose::count(number, noun),
            ids: vec![number],
            is_plural: number != 1,
            ..Self::default()
        }
    }

    /// `B4 → B1 → B2`: `start`, and the targets of `edges`.
    pub fn path(study: &Study, start: BlockId, edges: &[EdgeId]) -> Self {
        let blocks = study.cfg.blocks_along(start, edges);
        let ids = blocks.iter().map(|block| block.index()).collect();
        Self { words: prose::path(study, &blocks), ids, ..Self::default() }
    }

    /// The same list, which is written as `words` if it is empty.
    pub fn or(self, words: &str) -> Self {
        if self.words.is_empty() { Self { words: words.into(), ..self } } else { self }
    }
}

/// Something that a claim can be about.
pub trait Mention {
    /// What it is called in the function of `study`.
    fn noun(self, study: &Study) -> Noun;
}

/// A part of a function that has a name.
pub trait Part: Idx {
    /// That name.
    fn words(self, study: &Study) -> String;
}

impl Part for BlockId {
    fn words(self, study: &Study) -> String {
        called(study, self)
    }
}

impl Part for StmtId {
    fn words(self, study: &Study) -> String {
        place(study, self)
    }
}

impl Part for EdgeId {
    fn words(self, study: &Study) -> String {
        prose::edge(study, self)
    }
}

impl Part for VarId {
    fn words(self, study: &Study) -> String {
        study.body.variables[self].into()
    }
}

impl<T: Part> Mention for T {
    fn noun(self, study: &Study) -> Noun {
        vec![self].noun(study)
    }
}

impl<T: Part> Mention for Vec<T> {
    fn noun(self, study: &Study) -> Noun {
        let mut noun = Noun::listing(self.iter().copied(), |part| part.words(study));
        let is_of_all = |word: &&str| {
            noun.is_plural && self.iter().all(|part| part.words(study).starts_with(word))
        };
        if let Some(word) = ["line ", "statement "].into_iter().find(is_of_all) {
            noun.words = format!("{}s {}", word.trim_end(), noun.words.replace(word, ""));
        }
        noun
    }
}

impl<T: Part> Mention for &BitSet<T> {
    fn noun(self, study: &Study) -> Noun {
        self.iter().collect::<Vec<_>>().noun(study)
    }
}

/// `in(B1)`
impl Mention for (BlockId, Side) {
    fn noun(self, study: &Study) -> Noun {
        let (block, side) = self;
        let words = format!("{}({})", side.name(), study.name(block));
        Noun { words, ids: vec![block.index(), side as usize], ..Noun::default() }
    }
}

impl Mention for usize {
    fn noun(self, _study: &Study) -> Noun {
        Noun { words: self.to_string(), ids: vec![self], is_plural: self != 1, ..Noun::default() }
    }
}

impl Mention for &str {
    fn noun(self, _study: &Study) -> Noun {
        Noun { words: self.into(), ..Noun::default() }
    }
}

/// An expression.
impl Mention for &[Term] {
    fn noun(self, study: &Study) -> Noun {
        prose::code(study, self).as_str().noun(study)
    }
}

/// A clause.
impl Mention for Prose {
    fn noun(self, study: &Study) -> Noun {
        vec![self].noun(study)
    }
}

/// A list of clauses.
impl Mention for Vec<Prose> {
    fn noun(mut self, _study: &Study) -> Noun {
        self.retain(|clause| !clause.is_empty());
        let words = prose::list_of(self.len(), |at| self[at].text.clone());
        let claims = self.into_iter().flat_map(|clause| clause.claims).collect();
        Noun { words, claims, ..Noun::default() }
    }
}

impl Mention for Noun {
    fn noun(self, _study: &Study) -> Noun {
        self
    }
}
