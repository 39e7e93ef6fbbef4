//! The vocabulary in which every lesson describes a step.

use std::fmt;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Prose, SetView, Spotlight, columns};
use crate::cfg::{Cfg, EdgeId};
use crate::dataflow::Order;
use crate::ir::print::{Code, Printer};
use crate::ir::{BlockId, BlockSet, Body, Listed, Point, StmtId};
use crate::registers::Pick;

/// What a step says.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Narration {
    /// Where in the lesson this is.
    pub title: String,
    /// A sentence or two about this program.
    #[tsify(type = "string")]
    pub text: Prose,
    /// The equation, with the real sets filled in.
    pub equation: Vec<Equality>,
    /// What a run has printed so far.
    pub output: Option<Output>,
    /// What the step is about.
    #[serde(skip)]
    pub spotlight: Spotlight,
}

impl Narration {
    /// A step with no equation and nothing lit.
    pub fn new(title: impl Into<String>, text: impl Into<Prose>) -> Self {
        Self { title: title.into(), text: text.into(), ..Self::default() }
    }

    /// The same step, with `spotlight`.
    pub fn lighting(self, spotlight: Spotlight) -> Self {
        Self { spotlight, ..self }
    }

    /// A question for the class, about `block` if it is about one.
    pub fn asking(question: impl Into<String>, block: Option<BlockId>) -> Self {
        Self::new(question, "").lighting(Spotlight { current: block, ..Spotlight::default() })
    }

    /// The same step as a question: what does each of its equations come to?
    pub fn left_open(self) -> Self {
        let question = Self::asking(self.title, self.spotlight.current);
        let asked = self.equation.into_iter().filter(|line| !line.left.is_empty());
        asked.fold(question, |question, line| question.with(line.left, "?"))
    }

    /// The same step, with one more line of equation.
    pub fn with(mut self, left: impl Into<String>, right: impl Into<Item>) -> Self {
        self.equation.push(Equality::new(left, [right.into()]));
        self
    }
}

/// One line of an equation. Where `left` is empty it continues the line above.
#[derive(Debug, Serialize, Tsify)]
pub struct Equality {
    /// What is computed.
    pub left: String,
    /// What it equals.
    pub right: Vec<Item>,
}

impl Equality {
    /// `left = right`
    pub fn new(left: impl Into<String>, right: impl IntoIterator<Item = Item>) -> Self {
        Self { left: left.into(), right: right.into_iter().collect() }
    }
}

/// Text or a set. Text is never markup.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(untagged)]
pub enum Item {
    /// Plain text.
    Text(String),
    /// A set.
    Set(SetView),
}

impl From<&str> for Item {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Item {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<SetView> for Item {
    /// ⊤ or ⊥ stands for a whole set, so it takes no braces.
    fn from(set: SetView) -> Self {
        if set.is_unreached { (*set.members[0].text).into() } else { Self::Set(set) }
    }
}

/// Something that appears in several panes, and lights up in all of them at once.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Link<'a> {
    Block(BlockId),
    Edge(EdgeId),
    Statement(StmtId),
    Variable(&'a str),
}

/// A word without spaces, so that several can be listed in one attribute.
impl fmt::Display for Link<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Block(id) => write!(f, "b{}", id.index()),
            Self::Edge(id) => write!(f, "e{}", id.index()),
            Self::Statement(id) => write!(f, "s{}", id.index()),
            Self::Variable(name) => write!(f, "v:{}", name.replace(char::is_whitespace, "_")),
        }
    }
}

/// What the user has picked to ask about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Selection {
    /// A block.
    pub block: usize,
    /// A point in it: how many of its statements come before.
    #[serde(default)]
    pub offset: Option<usize>,
    /// A member that the set at that point has or lacks.
    #[serde(default)]
    pub member: Option<usize>,
}

impl Selection {
    /// The block, if `cfg` has it. A selection can outlive the program that it was made in.
    pub fn block_in(self, cfg: &Cfg) -> Option<BlockId> {
        (self.block < cfg.blocks.len()).then(|| BlockId::new(self.block))
    }
}

impl From<BlockId> for Selection {
    fn from(block: BlockId) -> Self {
        Self { block: block.index(), ..Self::default() }
    }
}

impl From<Point> for Selection {
    fn from(point: Point) -> Self {
        Self { offset: Some(point.offset), ..point.block.into() }
    }
}

/// The answer to a [`Selection`].
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Card {
    /// What was asked.
    pub title: String,
    /// The answer in a sentence or two, if it takes any.
    #[tsify(type = "string")]
    pub text: Prose,
    /// The name by which what was asked about can be followed.
    pub follows: Option<String>,
    /// Further facts.
    pub lines: Vec<CardLine>,
    /// Further questions, each with what asks it.
    pub offers: Vec<(String, Selection)>,
    /// What the student can choose to do next.
    pub choices: Vec<CardChoice>,
    /// What the answer is about.
    #[serde(skip)]
    pub spotlight: Spotlight,
}

/// A button that takes the lesson another way.
#[derive(Debug, Serialize, Tsify)]
pub struct CardChoice {
    /// What it says.
    pub label: String,
    /// The [picks](super::Syllabus::picks) that the lesson then has.
    pub picks: Vec<Pick>,
    /// The position of the step that is chosen.
    pub seeks: u64,
}

impl From<Prose> for Card {
    fn from(text: Prose) -> Self {
        Self { text, ..Self::default() }
    }
}

/// One fact on a [`Card`].
#[derive(Debug, Serialize, Tsify)]
pub struct CardLine {
    /// What the fact is.
    pub label: String,
    /// The fact.
    pub value: Item,
    /// What lights up with it.
    pub link: Option<String>,
}

impl CardLine {
    /// A fact that is linked to nothing.
    pub fn new(label: impl Into<String>, value: impl Into<Item>) -> Self {
        Self { label: label.into(), value: value.into(), link: None }
    }
}

/// What a block holds besides its statements.
#[derive(Debug, Default)]
pub struct Content {
    /// A set above the statements, and its name.
    pub top: Option<(String, SetView)>,
    /// A set below the statements, and its name.
    pub bottom: Option<(String, SetView)>,
    /// A word or two beside the statements.
    pub tag: Option<String>,
    /// How hot the block is, from 0 to 1.
    pub heat: Option<f64>,
}

/// The largest sets that a block ever holds, as the widths of their members.
#[derive(Debug, Default)]
pub struct Room {
    /// Those above the statements.
    pub top: Vec<Vec<usize>>,
    /// Those below the statements.
    pub bottom: Vec<Vec<usize>>,

    /// The length of the longest name that a set has.
    pub set_name: usize,
    /// The length of the longest tag.
    pub tag: usize,
    /// The length of the longest caption on an edge, if that is longer than a set's name.
    pub caption: usize,
}

/// How a statement stands at one moment.
#[derive(Debug)]
pub enum Line {
    /// It has not been added yet, and its row is blank.
    Absent,
    /// It is as the user wrote it.
    Listed,
    /// A pass has made it this.
    Written(Code),
}

impl Line {
    /// How a statement stands in `body`.
    pub fn of(body: &Body, id: StmtId) -> Self {
        match body.as_listed(id) {
            Some(Listed { made: Some(code), .. }) => Self::Written((**code).clone()),
            Some(_) => Self::Listed,
            // All that a pass can change of it is where it goes, which its text does not say.
            None if body.statements[id].summary().is_some() => Self::Listed,
            None => {
                Self::Written(Printer::of(body).statement(&body.statements[id], body.homes[id]))
            }
        }
    }

    /// How wide it is, if a pass has written it.
    pub fn width(&self) -> usize {
        if let Self::Written(code) = self { columns(&code.text) } else { 0 }
    }

    /// The text of statement `id` of `body`, if it stands so.
    pub fn text(self, body: &Body, id: StmtId) -> String {
        match self {
            Self::Written(code) => code.text,
            Self::Listed if let Some(listed) = body.origin(id) => listed.text.to_string(),
            _ => String::new(),
        }
    }
}

/// What a run has printed so far.
#[derive(Debug, Serialize, Tsify)]
pub struct Output {
    /// The last lines.
    pub text: String,
    /// How many lines came before those.
    pub earlier: usize,
}

/// What one visiting order costs.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct OrderCost {
    /// The order.
    pub order: Order,
    /// Its passes. The worklist has none.
    pub passes: Option<usize>,
    /// Its visits to blocks.
    pub visits: u64,
    /// Whether it was seen to reach the same sets as the order in use.
    pub same: bool,
}

/// Blocks that belong together, as a loop's do.
#[derive(Debug)]
pub struct Region {
    /// The blocks.
    pub blocks: BlockSet,
    /// How many regions are around this one.
    pub depth: usize,
}
