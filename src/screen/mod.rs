//! Exactly what the page draws.
//!
//! The page keeps a [`Session`], tells it each new text, and asks for a [`Screen`] with a
//! [`Request`] that says where the player is and what is scrolled into view. The reply holds only
//! what is in view, so its size does not depend on the size of the program.

mod code;
mod diagram;
mod editor;
mod graph;
mod lights;
mod status;

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::diagram::Diagram;
pub use self::editor::EditorView;
pub use self::graph::GraphView;
use self::lights::Lights;
pub use self::status::Status;
use crate::edition::Edition;
use crate::layout::Rect;
use crate::lesson::{Card, Grain, Lesson, Narration, Player, Position, Selection, Syllabus, Table};
use crate::options::Options;
use crate::study::Study;
use crate::syntax::{self, Reading};

/// What the page wants to show.
#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// Which lesson.
    pub syllabus: Syllabus,
    /// How far one step goes.
    pub grain: Grain,
    /// Where the player is. With none, it is at the answer.
    pub position: Option<Position>,
    /// What the user has picked to ask about.
    pub selection: Option<Selection>,
    /// Whether to draw ENTRY and EXIT.
    #[serde(default)]
    pub entry_and_exit: bool,
    /// Whether to say beside each line what it reads and writes.
    #[serde(default)]
    pub effects: bool,
    /// The part of the graph that is in view.
    pub viewport: Rect,
    /// The blocks to list, if the graph is being read as a list.
    pub listed: Option<Range<usize>>,
    /// The rows of the table that are in view.
    pub rows: Range<usize>,
    /// The part of the text that is in view, in UTF-16 offsets.
    pub text: Range<usize>,
}

/// What the page gets for a [`Request`].
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Response {
    /// What to show.
    Screen(Box<Screen>),
    /// The text or the request takes a larger build.
    Needs(Edition),
}

/// What the page shows.
#[derive(Debug, Serialize, Tsify)]
pub struct Screen {
    /// Colours and margins for the editor.
    pub editor: EditorView,
    /// The lesson on the last text that had no errors, unless that was empty.
    pub lesson: Option<LessonView>,
}

/// One step of a lesson.
#[derive(Debug, Serialize, Tsify)]
pub struct LessonView {
    /// The controls.
    pub player: Player,
    /// What the step says.
    pub narration: Narration,
    /// The graph.
    pub graph: GraphView,
    /// The table.
    pub table: Table,
    /// The answer to the selection.
    pub card: Option<Card>,
}

/// The state behind one page.
pub struct Session {
    reading: Rc<Reading>,
    /// From the last text that had no errors.
    study: Option<Rc<Study>>,
    is_current: bool,
    /// Kept from one step to the next.
    open: Option<Open>,
}

struct Open {
    key: (Syllabus, bool),
    lesson: Box<dyn Lesson>,
    diagram: Diagram,
}

impl Default for Session {
    fn default() -> Self {
        Self { reading: syntax::read("", None).into(), study: None, is_current: true, open: None }
    }
}

impl Session {
    /// Takes a new text or new options. After an error the previous lesson stays.
    pub fn edit(&mut self, text: &str, mut options: Options) -> Status {
        self.reading = syntax::read(text, options.language).into();
        // The function that was picked may since have been renamed or deleted.
        options
            .function
            .take_if(|name| self.reading.functions.iter().all(|function| function.name != *name));
        let outcome = Study::of(&self.reading, &options);
        let status = Status::of(&self.reading, &outcome);
        self.is_current = outcome.is_ok();
        if let Ok(study) = outcome {
            self.study = (!study.cfg.blocks.is_empty()).then(|| study.into());
            self.open = None;
        }
        status
    }

    /// Describes what is in view, if this build can.
    pub fn respond(&mut self, request: &Request) -> Response {
        match self.reading.language.edition() {
            needed if needed.is_here() => Response::Screen(Box::new(self.show(request))),
            needed => Response::Needs(needed),
        }
    }

    /// Describes what is in view.
    pub fn show(&mut self, request: &Request) -> Screen {
        let mut editor = EditorView::of(&self.reading, &request.text);
        let Some(study) = &self.study else { return Screen { editor, lesson: None } };

        let key = (request.syllabus.clone(), request.entry_and_exit);
        self.open.take_if(|open| open.key != key);
        let Open { lesson, diagram, .. } = self.open.get_or_insert_with(|| {
            let lesson = request.syllabus.open(study);
            Open { diagram: Diagram::of(study, &*lesson, request.entry_and_exit), key, lesson }
        });

        let (player, moment) = Player::at(&**lesson, request.grain, request.position);
        let narration = lesson.narrate(&moment);
        let card = request.selection.and_then(|selection| lesson.inspect(selection));
        let lights = Lights::of(&narration, card.as_ref());
        if self.is_current {
            editor.annotate(study, &lights, request);
        }
        let graph = GraphView::of(study, diagram, &lights, request, &|block| {
            lesson.content(&moment, block)
        });
        let table = lesson.table(&moment, request.rows.clone());
        Screen { editor, lesson: Some(LessonView { player, narration, graph, table, card }) }
    }
}
