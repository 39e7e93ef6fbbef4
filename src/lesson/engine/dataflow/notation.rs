//! How the lesson writes a set: all of it or just what is being followed, by name or as bits.
//!
//! Every operation in an equation works on each fact by itself, so an equation over gen and kill
//! stays true when all its sets are cut down alike.

use std::collections::HashSet;
use std::rc::Rc;

use super::DataFlow;
use super::subject::{Set, Subject};
use crate::dataflow::Members;
use crate::lesson::engine::{Link, Member, Naming, Notation, SetView, Syllabus};

/// Bits are written in runs of so many.
const RUN: usize = 5;
/// So many names are offered to follow.
const MOST_FOLLOWABLE: usize = 200;

/// What is shown of every set.
#[derive(Default)]
pub struct Lens {
    /// The only members that are shown, in order, unless all are.
    only: Option<Vec<usize>>,
    is_bits: bool,
}

impl Lens {
    pub fn shows_all(&self) -> bool {
        self.only.is_none()
    }
}

impl<S: Subject> DataFlow<S> {
    pub(super) fn lens_for(&self, syllabus: &Syllabus) -> Lens {
        let is_bits = syllabus.notation == Notation::Bits
            && self.subject.notations().contains(&Notation::Bits);
        let followed = syllabus.follow.as_deref().map(|name| {
            let every = self.every();
            let has_name = |&member: &usize| {
                self.subject.known_as(every, member).iter().any(|own| **own == *name)
            };
            every.ids().filter(has_name).collect::<Vec<_>>()
        });
        // What was being followed may have been edited away, or belong to another topic.
        let only = followed.filter(|members| !members.is_empty());
        Lens { only: only.or_else(|| is_bits.then(|| self.every().ids().collect())), is_bits }
    }

    /// Every member that a set can have.
    pub(super) fn every(&self) -> &Set<S> {
        self.every.get_or_init(|| self.subject.lacking(&Default::default()))
    }

    /// The numbers of those that are shown.
    pub(super) fn shown(&self) -> Vec<usize> {
        self.lens.only.clone().unwrap_or_else(|| self.every().ids().collect())
    }

    pub(super) fn names_to_follow(&self) -> Vec<Rc<str>> {
        let (every, mut seen) = (self.every(), HashSet::new());
        let names = every.ids().flat_map(|member| self.subject.known_as(every, member));
        names.filter(|name| seen.insert(Rc::clone(name))).take(MOST_FOLLOWABLE).collect()
    }
}

impl<S: Subject> Naming<Set<S>> for DataFlow<S> {
    fn text(&self, set: &Set<S>, id: usize) -> Rc<str> {
        self.subject.text(set, id)
    }

    fn link(&self, id: usize) -> Link<'_> {
        self.subject.link(id)
    }

    fn unreached(&self) -> &'static str {
        self.subject.unreached()
    }

    fn view_since(&self, earlier: &Set<S>, set: &Set<S>, most: usize) -> SetView {
        let Some(only) = self.lens.only.as_deref().filter(|_| !set.is_unreached()) else {
            return self.subject.view_since(earlier, set, most);
        };
        if self.lens.is_bits {
            let run = |ids: &[usize]| Member {
                id: Member::NO_ID,
                text: ids
                    .iter()
                    .map(|&id| if set.has(id) { '1' } else { '0' })
                    .collect::<String>()
                    .into(),
                fresh: ids.iter().any(|&id| set.has(id) != earlier.has(id)),
                ..Member::default()
            };
            let members = only.chunks(RUN).take(most).map(run).collect();
            return SetView {
                members,
                is_bits: true,
                more: only.len().saturating_sub(most * RUN),
                ..SetView::default()
            };
        }
        let present = only.iter().copied().filter(|&id| set.has(id));
        let member = |id| self.member(set, id, !earlier.has(id));
        SetView {
            members: present.clone().take(most).map(member).collect(),
            more: present.count().saturating_sub(most),
            ..SetView::default()
        }
    }

    fn widths(&self, set: &Set<S>) -> Vec<usize> {
        match self.lens.only {
            Some(_) => self.view(set, SetView::BRIEF + 1).widths().collect(),
            None => self.subject.widths(set),
        }
    }
}
