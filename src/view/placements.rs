//! Graphviz's latest answers. It runs in a worker of its own, so the session cannot call it: it
//! says what it wants to have asked, and the page comes back with the answer.

use crate::lesson::Figure;
use crate::view::layout::graphviz::{self, Engine};
use crate::view::layout::{Arrow, Layout, Size};

/// So many answers are kept, so that most edits and all steps need no new one.
const KEPT: usize = 8;

/// A question for Graphviz that has no answer yet.
#[derive(Debug)]
pub struct Unplaced(pub String);

#[derive(Debug, Default)]
pub struct Placements {
    answers: Vec<(String, String)>,
}

impl Placements {
    pub fn add(&mut self, question: String, answer: String) {
        self.answers.insert(0, (question, answer));
        self.answers.truncate(KEPT);
    }

    /// The layout of a graph, or nothing if it is too large or Graphviz gave up on it.
    pub fn layout(
        &self,
        engine: Engine,
        nodes: &[Size],
        arrows: &[Arrow],
        clusters: &[Vec<usize>],
    ) -> Result<Option<Layout>, Unplaced> {
        if nodes.len() > Figure::MOST_NODES || arrows.len() > Figure::MOST_EDGES {
            return Ok(None);
        }
        let question = graphviz::question(engine, nodes, arrows, clusters);
        let known = self.answers.iter().find(|(asked, _)| *asked == question);
        let (_, answer) = known.ok_or(Unplaced(question))?;
        Ok(graphviz::read(answer, nodes, arrows))
    }
}
