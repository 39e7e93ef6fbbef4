//! Exactly what the page draws.
//!
//! The page keeps a [`Session`], tells it each new text, and asks for a [`Screen`] with a
//! [`Request`] that says where the player is and what is scrolled into view. The reply holds only
//! what is in view, so its size does not depend on the size of the program.

mod code;
mod diagram;
mod editor;
mod figure;
mod graph;
mod lights;
mod placements;
mod status;

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use self::diagram::Diagram;
pub use self::diagram::Drawing;
pub use self::editor::EditorView;
pub use self::figure::FigureView;
pub use self::graph::GraphView;
use self::lights::Lights;
use self::placements::{Placements, Unplaced};
pub use self::status::{Edit, Status};
use crate::edition::Edition;
use crate::ir::Flow;
use crate::layout::Rect;
use crate::lesson::{
    Card, Grain, Lesson, Moment, Narration, Player, Position, Prompt, Selection, Syllabus, Table,
    Unavailable,
};
use crate::options::Options;
use crate::study::Study;
use crate::syntax::{self, Language, Reading};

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
    /// How to draw the graph.
    #[serde(default)]
    pub drawing: Drawing,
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
    /// Graphviz must first be asked this, and its answer given to [`Session::place`].
    Ask(String),
}

/// What the page shows.
#[derive(Debug, Serialize, Tsify)]
pub struct Screen {
    /// Colours and margins for the editor.
    pub editor: EditorView,
    /// The lesson on the last text that had no errors, unless that was empty.
    pub lesson: Option<LessonView>,
    /// Why the topic cannot be shown for that text.
    pub unavailable: Option<String>,
}

/// One step of a lesson.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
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
    /// A second graph.
    pub figure: Option<FigureView>,
    /// What a button says that changes the source, and the changes.
    pub offer: Option<(String, Vec<Edit>)>,
    /// If the lesson stopped short, what the button to go on says and where it leads.
    pub next_page: Option<(String, usize)>,
    /// What the lesson needs the user to say.
    pub prompt: Option<Prompt>,
}

/// The state behind one page.
pub struct Session {
    reading: Rc<Reading>,
    /// From the last text that had no errors.
    study: Option<Rc<Study>>,
    is_current: bool,
    /// Kept from one step to the next.
    open: Option<Open>,
    placements: Placements,
}

struct Open {
    syllabus: Syllabus,
    lesson: Result<Box<dyn Lesson>, Unavailable>,
    diagram: Option<(Drawing, Diagram)>,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            reading: syntax::read("", None).into(),
            study: None,
            is_current: true,
            open: None,
            placements: Placements::default(),
        }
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
        // A module without a branch has little to show, so the page starts on its first function.
        if let ([module, first, ..], Language::Python, None) =
            (&self.reading.functions[..], self.reading.language, &options.function)
            && self.reading.functions.iter().all(|function| function.name != "main")
            && module.statements.iter().all(|statement| statement.flow == Flow::Next)
        {
            options.function = Some(first.name.clone());
        }
        let outcome = Study::of(&self.reading, &options);
        let status = Status::of(&self.reading, &outcome);
        self.is_current = outcome.is_ok();
        if let Ok(study) = outcome {
            self.study = (!study.cfg.blocks.is_empty()).then(|| study.into());
            self.open = None;
        }
        status
    }

    /// Takes Graphviz's answer to a question. An empty answer means that it gave up.
    pub fn place(&mut self, question: String, answer: String) {
        self.placements.add(question, answer);
    }

    /// Describes what is in view, or says what that takes first.
    pub fn respond(&mut self, request: &Request) -> Response {
        let for_drawing = if request.drawing.side_by_side { Edition::Full } else { Edition::Core };
        let needed =
            self.reading.language.edition().max(request.syllabus.edition()).max(for_drawing);
        if !needed.is_here() {
            return Response::Needs(needed);
        }
        self.show(request).map_or_else(
            |Unplaced(question)| Response::Ask(question),
            |screen| Response::Screen(screen.into()),
        )
    }

    fn show(&mut self, request: &Request) -> Result<Screen, Unplaced> {
        let mut screen = Screen {
            editor: EditorView::of(&self.reading, &request.text),
            lesson: None,
            unavailable: None,
        };
        let Some(study) = &self.study else { return Ok(screen) };

        self.open.take_if(|open| open.syllabus != request.syllabus);
        let open = self.open.get_or_insert_with(|| Open {
            syllabus: request.syllabus.clone(),
            lesson: request.syllabus.open(study),
            diagram: None,
        });
        let lesson = match &open.lesson {
            Ok(lesson) => &**lesson,
            Err(Unavailable(reason)) => {
                return Ok(Screen { unavailable: Some(reason.clone()), ..screen });
            }
        };
        let (_, diagram) = match &mut open.diagram {
            Some(kept) if kept.0 == request.drawing => kept,
            stale => stale.insert((
                request.drawing,
                Diagram::of(study, lesson, request.drawing, &self.placements)?,
            )),
        };

        let (player, moment) = Player::at(lesson, request.grain, request.position);
        let figure = lesson.figure(&moment, request.selection).filter(|_| Edition::Full.is_here());
        let figure =
            figure.map(|figure| FigureView::of(figure, &self.placements)).transpose()?.flatten();
        let narration = lesson.narrate(&moment);
        let card = request.selection.and_then(|selection| lesson.inspect(selection));
        let lights = Lights::of(&narration, card.as_ref());
        if self.is_current {
            screen.editor.annotate(study, &lights, request);
        }
        let offer = lesson.offer().filter(|_| self.is_current && moment == Moment::Answer);
        screen.lesson = Some(LessonView {
            graph: GraphView::of(study, diagram, &lights, request, lesson, &moment),
            table: lesson.table(&moment, request.rows.clone()),
            offer: offer.map(|(title, fixes)| {
                (title, fixes.iter().map(|fix| Edit::of(fix, &study.reading.source)).collect())
            }),
            next_page: lesson.next_page(),
            prompt: lesson.prompt(),
            player,
            narration,
            card,
            figure,
        });
        Ok(screen)
    }
}
