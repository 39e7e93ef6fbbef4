//! The state behind one page.

use std::rc::Rc;

use super::diagram::Diagram;
use super::follow::Follower;
use super::placements::{Placements, Unplaced};
use super::{Drawing, EditorView, Request, Response, Screen, Snapshot, Status};
use crate::lesson::{Lesson, Player, Stage, Syllabus, registry, stages};
use crate::limits::Edition;
use crate::practice::Quiz;
use crate::study::{Options, Refusal, Study};
use crate::syntax::{self, Reading};

/// The page's program, and what has been worked out about it.
pub struct Session {
    reading: Rc<Reading>,
    /// From the last text that had no errors.
    study: Option<Rc<Study>>,
    is_current: bool,
    /// Kept from one step to the next.
    open: Option<Open>,
    placements: Placements,
    follower: Follower,
}

struct Open {
    syllabus: Syllabus,
    /// The function as the lesson takes it.
    study: Rc<Study>,
    lesson: Result<Box<dyn Lesson>, Refusal>,
    /// The questions, if the topic is being practised.
    quiz: Option<Quiz>,
    /// The last pass that went into that function, if it is a version that the pipeline makes.
    version: Option<&'static str>,
    /// The graph, as it was last drawn and for which chapter.
    diagram: Option<((Drawing, Option<usize>), Diagram)>,
}

impl Open {
    fn on(study: &Rc<Study>, syllabus: &Syllabus) -> Self {
        if Edition::Full.is_here() && syllabus.stage == Some(Stage::Questions) {
            return Self::asking(study, syllabus);
        }
        let (study, version, lesson) = match syllabus.version_of(study) {
            Ok((study, version)) => {
                let topic = syllabus.topic().filter(|_| syllabus.stage.is_none());
                let taken = topic.and_then(|topic| (topic.subject)(&study).ok()).unwrap_or(study);
                let lesson = syllabus.open(&taken);
                // A lesson that is given runs takes structured code further apart.
                let drawn = lesson.as_ref().ok().map(|lesson| lesson.study());
                let further = drawn.filter(|it| it.program.level > taken.program.level).cloned();
                (further.unwrap_or(taken), version, lesson)
            }
            Err(refusal) => (Rc::clone(study), None, Err(refusal)),
        };
        Self { syllabus: syllabus.clone(), study, lesson, quiz: None, version, diagram: None }
    }

    fn asking(study: &Rc<Study>, syllabus: &Syllabus) -> Self {
        let topic = syllabus.topic().unwrap_or(&registry::LIVENESS);
        let (quiz, lesson) =
            match stages::admit(study).and_then(|()| Quiz::of(study, topic, syllabus)) {
                Ok(quiz) => {
                    let lesson = stages::bare(
                        &quiz.study,
                        topic.title.into(),
                        quiz.task.clone(),
                        quiz.hides_graph,
                    );
                    (Some(quiz), Ok(lesson))
                }
                Err(refusal) => (None, Err(refusal)),
            };
        let study = Rc::clone(quiz.as_ref().map_or(study, |quiz| &quiz.study));
        Self { syllabus: syllabus.clone(), study, lesson, quiz, version: None, diagram: None }
    }
}

impl Default for Session {
    fn default() -> Self {
        Self {
            reading: Rc::default(),
            study: None,
            is_current: true,
            open: None,
            placements: Placements::default(),
            follower: Follower::default(),
        }
    }
}

impl Session {
    /// A session on a program that has been analysed already.
    pub fn on(study: &Rc<Study>) -> Self {
        Self {
            reading: Rc::clone(&study.program.reading),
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
            self.study = (!study.cfg.blocks.is_empty()).then_some(study);
            self.open = None;
        }
        status
    }

    /// The function that was picked may since have been renamed or deleted. And a module's own code
    /// without a branch has little to show, so the page starts on its first function.
    fn function_to_show(&self, picked: Option<String>) -> Option<String> {
        let functions = &self.reading.functions;
        let has = |name: &str| functions.iter().any(|function| function.name == name);
        picked.filter(|name| has(name)).or_else(|| {
            let [module, first, ..] = &functions[..] else { return None };
            let is_plain = module.statements.iter().all(|listed| !listed.code.is_terminator());
            (self.reading.language.manner().has_module_code && is_plain && !has("main"))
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
        let needed = self.reading.edition.max(request.syllabus.edition()).max(for_request);
        if !needed.is_here() {
            return Response::Needs(needed);
        }
        match self.open(request).and_then(|()| self.show(request)) {
            Ok((screen, follower)) => {
                self.follower = follower;
                Response::Screen(screen.into())
            }
            Err(Unplaced(question)) => Response::Ask(question),
        }
    }

    /// The lesson at the moment that `request` asks for, if there is one.
    pub fn snapshot(&mut self, request: &Request) -> Option<Snapshot<'_>> {
        self.open(request).ok()?;
        self.opened(request)
    }

    fn opened(&self, request: &Request) -> Option<Snapshot<'_>> {
        let open = self.open.as_ref()?;
        let (lesson, (_, diagram)) = (open.lesson.as_deref().ok()?, open.diagram.as_ref()?);
        let (player, overall) = Player::at(lesson, request.grain, request.position);
        let whole = (lesson, overall.clone());
        let (lesson, moment) =
            lesson.chapter(&overall).map_or(whole.clone(), |(_, it, at)| (it, at));
        Some(Snapshot {
            listed: &open.study,
            lesson,
            moment,
            whole,
            diagram,
            player,
            quiz: open.quiz.as_ref(),
            version: open.version,
        })
    }

    fn show(&self, request: &Request) -> Result<(Screen, Follower), Unplaced> {
        let mut follower = self.follower;
        let shown = self.opened(request).map(|snapshot| {
            snapshot.show(request, self.is_current, &self.placements, &mut follower)
        });
        let (lesson, editor) = shown.transpose()?.unzip();
        let editor = editor.flatten().unwrap_or_else(|| {
            EditorView::of(&self.reading, follower.lines(&request.lines, None), None)
        });
        let refusal = self.open.as_ref().and_then(|open| open.lesson.as_ref().err());
        let unavailable = refusal.map(|refusal| match refusal {
            Refusal::Limit(limit) => format!("This cannot be shown: {limit}."),
            _ => format!("{refusal}."),
        });
        Ok((Screen { editor, lesson, unavailable }, follower))
    }

    /// Opens the lesson and lays out its graph, unless that has been done.
    fn open(&mut self, request: &Request) -> Result<(), Unplaced> {
        let Some(study) = &self.study else { return Ok(()) };
        self.open.take_if(|open| open.syllabus != request.syllabus);
        let open = self.open.get_or_insert_with(|| Open::on(study, &request.syllabus));
        let Ok(whole) = open.lesson.as_deref() else { return Ok(()) };
        let chapter = whole.chapter(&Player::at(whole, request.grain, request.position).1);
        let (number, lesson) = chapter.map_or((None, whole), |(number, it, _)| (Some(number), it));
        let drawing = Drawing {
            line_numbers: request.drawing.line_numbers
                || open.version.is_some()
                || open.quiz.is_some(),
            ..request.drawing
        };
        open.diagram.take_if(|(drawn, _)| *drawn != (drawing, number));
        if open.diagram.is_none() {
            open.diagram =
                Some(((drawing, number), Diagram::of(lesson, drawing, &self.placements)?));
        }
        Ok(())
    }
}
