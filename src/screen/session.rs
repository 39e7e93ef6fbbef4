//! The state behind one page.

use std::rc::Rc;

use super::Drawing;
use super::diagram::Diagram;
use super::graph::MOST_DRAWN;
use super::placements::{Placements, Unplaced};
use super::{
    Edit, EditorView, FigureView, GraphView, LessonView, Lights, PracticeView, Request, Response,
    Screen, Status,
};
use crate::edition::Edition;
use crate::ir::Flow;
use crate::lesson::{Lesson, Moment, Player, Syllabus, Unavailable};
use crate::options::Options;
use crate::study::Study;
use crate::syntax::{self, Language, Reading};

/// The most edits that one button offers to make to the source.
const MOST_EDITS: usize = 5000;

/// The page's program, and what has been worked out about it.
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

/// A lesson at one moment, for exporting.
pub struct Snapshot<'a> {
    pub(crate) study: &'a Study,
    pub(crate) lesson: &'a dyn Lesson,
    pub(crate) diagram: &'a Diagram,
    pub(crate) moment: Moment,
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
    /// A session on a program that has been analysed already.
    pub fn on(study: &Rc<Study>) -> Self {
        Self {
            reading: Rc::clone(&study.reading),
            study: (!study.cfg.blocks.is_empty()).then(|| Rc::clone(study)),
            ..Self::default()
        }
    }

    /// Takes a new text or new options. After an error the previous lesson stays.
    pub fn edit(&mut self, text: &str, mut options: Options) -> Status {
        self.reading = syntax::read(text, options.language).into();
        options.function = self.function_to_show(options.function);
        let outcome = Study::of(&self.reading, &options);
        let status = Status::of(&self.reading, &outcome);
        self.is_current = outcome.is_ok();
        if let Ok(study) = outcome {
            self.study = (!study.cfg.blocks.is_empty()).then(|| study.into());
            self.open = None;
        }
        status
    }

    /// The function that was picked may since have been renamed or deleted. And a Python module
    /// without a branch has little to show, so the page starts on its first function.
    fn function_to_show(&self, picked: Option<String>) -> Option<String> {
        let functions = &self.reading.functions;
        let has = |name: &str| functions.iter().any(|function| function.name == name);
        picked.filter(|name| has(name)).or_else(|| {
            let [module, first, ..] = &functions[..] else { return None };
            let is_plain = module.statements.iter().all(|statement| statement.flow == Flow::Next);
            (self.reading.language == Language::Python && is_plain && !has("main"))
                .then(|| first.name.clone())
        })
    }

    /// The analysis of the text as it now stands, unless that is empty or has errors.
    pub fn current(&self) -> Option<Rc<Study>> {
        self.study.clone().filter(|_| self.is_current)
    }

    /// Takes Graphviz's answer to a question. An empty answer means that it gave up.
    pub fn place(&mut self, question: String, answer: String) {
        self.placements.add(question, answer);
    }

    /// Describes what is in view, or says what that takes first.
    pub fn respond(&mut self, request: &Request) -> Response {
        let for_request = if request.drawing.side_by_side { Edition::Full } else { Edition::Core };
        let needed =
            self.reading.language.edition().max(request.syllabus.edition()).max(for_request);
        if !needed.is_here() {
            return Response::Needs(needed);
        }
        self.open(request).and_then(|()| self.show(request)).map_or_else(
            |Unplaced(question)| Response::Ask(question),
            |screen| Response::Screen(screen.into()),
        )
    }

    /// The lesson at the moment that `request` asks for, if there is one.
    pub fn snapshot(&mut self, request: &Request) -> Option<Snapshot<'_>> {
        self.open(request).ok()?;
        let (study, lesson, diagram) = self.opened()?;
        Some(Snapshot {
            study,
            lesson,
            diagram,
            moment: Player::at(lesson, request.grain, request.position).1,
        })
    }

    /// Opens the lesson and lays out its graph, unless that has been done.
    fn open(&mut self, request: &Request) -> Result<(), Unplaced> {
        let Some(study) = &self.study else { return Ok(()) };
        self.open.take_if(|open| open.syllabus != request.syllabus);
        let open = self.open.get_or_insert_with(|| Open {
            syllabus: request.syllabus.clone(),
            lesson: request.syllabus.open(study),
            diagram: None,
        });
        open.diagram.take_if(|(drawing, _)| *drawing != request.drawing);
        if let (Ok(lesson), None) = (&open.lesson, &open.diagram) {
            open.diagram = Some((
                request.drawing,
                Diagram::of(study, &**lesson, request.drawing, &self.placements)?,
            ));
        }
        Ok(())
    }

    fn opened(&self) -> Option<(&Rc<Study>, &dyn Lesson, &Diagram)> {
        let open = self.open.as_ref()?;
        Some((self.study.as_ref()?, open.lesson.as_deref().ok()?, &open.diagram.as_ref()?.1))
    }

    fn show(&self, request: &Request) -> Result<Screen, Unplaced> {
        let mut editor = EditorView::of(&self.reading, &request.text);
        let Some((study, lesson, diagram)) = self.opened() else {
            let unavailable =
                self.open.as_ref().and_then(|open| Some(open.lesson.as_ref().err()?.0.clone()));
            return Ok(Screen { editor, lesson: None, unavailable });
        };
        let (player, moment) = Player::at(lesson, request.grain, request.position);
        let figure = match lesson.figure(&moment, request.selection) {
            Some(figure) if Edition::Full.is_here() => FigureView::of(figure, &self.placements)?,
            _ => None,
        };
        let mut narration = lesson.narrate(&moment);
        if let Some(next) = player.forward.filter(|_| request.asking) {
            let mut question = lesson.question(&Player::at(lesson, request.grain, Some(next)).1);
            // The picture stays as it is, unless the question points somewhere itself.
            if question.spotlight.current.is_none() {
                question.spotlight = narration.spotlight;
            }
            narration = question;
        }
        let card = request.selection.and_then(|selection| lesson.inspect(selection));
        let lights = Lights::of(&narration, card.as_ref());
        if self.is_current {
            editor.annotate(study, &lights, request);
        }
        let offer = lesson.offer().filter(|(_, fixes)| {
            self.is_current && moment == Moment::Answer && fixes.len() <= MOST_EDITS
        });
        let view = LessonView {
            graph: GraphView::of(study, diagram, &lights, request, lesson, &moment),
            table: lesson.table(&moment, request.rows.clone()),
            offer: offer.map(|(title, fixes)| {
                (title, fixes.iter().map(|fix| Edit::of(fix, &study.reading.source)).collect())
            }),
            orders: if request.comparing { lesson.compare_orders() } else { Vec::new() },
            practice: match request.syllabus.stage {
                Some(stage) if Edition::Full.is_here() => {
                    Some(PracticeView::of(study, stage, &request.attempts))
                }
                _ => None,
            },
            next_page: lesson.next_page(),
            prompt: lesson.prompt(),
            player,
            narration,
            card,
            figure,
        };
        Ok(Screen { editor, lesson: Some(view), unavailable: None })
    }
}

impl Snapshot<'_> {
    /// All of the graph, unless it has more arrows than a view holds.
    pub fn whole_graph(&self) -> Option<GraphView> {
        let request =
            Request { viewport: self.diagram.layout.bounds.grown(100.0), ..Request::default() };
        let narration = self.lesson.narrate(&self.moment);
        let view = || {
            GraphView::of(
                self.study,
                self.diagram,
                &Lights::of(&narration, None),
                &request,
                self.lesson,
                &self.moment,
            )
        };
        (self.diagram.arcs.len() <= MOST_DRAWN).then(view)
    }
}
