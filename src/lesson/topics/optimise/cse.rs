//! Global common subexpressions.

use super::evidence::{self, availability, held, not_available};
use super::facts::{self, Names};
use crate::dataflow::Expressions;
use crate::ir::{Expr, Rewrite, StmtId, VarId};
use crate::lesson::engine::prose::{code, opening, place};
use crate::lesson::engine::{
    About, Card, Equality, Group, Narration, Needs, Optimisation, Spotlight, Topic, say,
};
use crate::limits::Exceeded;
use crate::study::Study;
use crate::transform::cse::{Reason, available, eliminate_common_subexpressions};

pub const TOPIC: Topic = super::topic::<Rewrite<Reason>>("cse", ABOUT, Needs::Nothing);

const ABOUT: About = About {
    group: Group::Optimise,
    why: "A value that every path has computed can be read, and not computed again.",
    keywords: "CSE global common subexpression elimination redundant available",
    examples: &["lookup.tac", "repeated.tac"],
    terms: &[],
};

impl Optimisation for Rewrite<Reason> {
    type Reason = Reason;

    const TITLE: &str = "Common subexpressions";
    const PURPOSE: &str = "An expression that is available need not be computed again. The line reads a \
        variable that holds it on every path, which is a new temporary if there is no other.";
    const NOTHING: &str = "no common subexpression";
    const QUESTION: &str = "Which line computes what is available?";

    fn apply(study: &Study) -> Result<Self, Exceeded> {
        eliminate_common_subexpressions(&study.body)
    }

    fn rewrite(&self) -> &Self {
        self
    }

    fn tell(&self, now: &Study, entry: usize) -> Narration {
        match self.reasons[entry] {
            Reason::Reuse(id, ref value, holder) => reuse(now, id, value, holder),
            Reason::Keep(id, ref value, ref sources) => {
                let (terms, search) = (&*value.terms, availability(now, id, value));
                let text = say!(
                    now,
                    "{} is available at {}, so {} {keeps|keep} it in a temporary for that to read.",
                    terms,
                    id,
                    sources.clone()
                );
                let lit = evidence::along(now, id, &search, &code(now, terms));
                let spotlight = Spotlight { statements: Vec::new(), evidence: vec![id], ..lit };
                Narration::new(format!("A temporary for {}", code(now, terms)), text)
                    .lighting(spotlight)
            }
        }
    }

    fn facts(&self, now: &Study, entry: usize) -> Option<Vec<Equality>> {
        let (Reason::Reuse(id, ..) | Reason::Keep(id, ..)) = self.reasons[entry];
        let expressions = Expressions::movable(&now.cfg, |_| true).into();
        let solution = available(&now.cfg, &expressions).ok()?;
        let names = Names(expressions.names().into_iter().map(|it| it.name).collect());
        Some(facts::available(now, &solution, &names, now.body.before(id)))
    }

    fn why_not(&self, now: &Study, id: StmtId) -> Option<Card> {
        not_available(now, id).map(|(card, _)| card)
    }
}

/// The step that makes a statement read the variable that holds an expression.
pub fn reuse(now: &Study, id: StmtId, value: &Expr, holder: VarId) -> Narration {
    let (text, spotlight) = held(now, id, value, holder);
    let title = format!("{} need not compute {} again", place(now, id), code(now, &value.terms));
    Narration::new(opening(&title), text).lighting(spotlight)
}
