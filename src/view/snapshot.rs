//! A lesson at one moment, and all that the page shows of it.

use std::rc::Rc;

use super::diagram::Diagram;
use super::follow::Follower;
use super::painter::{MOST_DRAWN, Painter};
use super::placements::{Placements, Unplaced};
use super::practice::typed;
use super::{EditorView, FigureView, GraphView, LessonView, Lights, PracticeView, Request};
use crate::lesson::{self, Lesson, Moment, Narration, Player, Spotlight, Table, Window};
use crate::limits::Edition;
use crate::practice::{Key, Quiz};
use crate::study::Study;
use crate::syntax::Level;

/// A lesson at one moment.
pub struct Snapshot<'a> {
    /// The function as the user wrote it. The lesson may draw another.
    pub(crate) listed: &'a Rc<Study>,
    /// The lesson that draws the graph, at its moment.
    pub(crate) lesson: &'a dyn Lesson,
    pub(crate) moment: Moment,
    /// The lesson that is being played, at its moment. It is the same, unless it has chapters.
    pub(crate) whole: (&'a dyn Lesson, Moment),
    pub(crate) diagram: &'a Diagram,
    pub(crate) player: Player,
    /// The questions, if a topic is being practised.
    pub(super) quiz: Option<&'a Quiz>,
    /// See [`LessonView::version`].
    pub(super) version: Option<&'static str>,
}

impl Snapshot<'_> {
    /// All of the graph, unless it has more arrows than a view holds.
    pub fn whole_graph(&self) -> Option<GraphView> {
        let narration = self.lesson.narrate(&self.moment);
        let (lights, all) = (Lights::of(&narration, None), self.diagram.layout.bounds.grown(100.0));
        (self.diagram.arcs.len() <= MOST_DRAWN).then(|| self.painter(&lights).picture(all))
    }

    /// The step and, if the lesson `is_current` with the text, what the editor shows of it.
    pub(super) fn show(
        self,
        request: &Request,
        is_current: bool,
        placements: &Placements,
        follower: &mut Follower,
    ) -> Result<(LessonView, Option<EditorView>), Unplaced> {
        let Self { listed, lesson, ref moment, whole: (whole, ref overall), version, .. } = self;
        let practice = self.practice(request);
        let figure = self
            .quiz
            .filter(|_| Edition::Full.is_here())
            .and_then(|quiz| Some(quiz.figure.as_ref()?(&typed(quiz, request))));
        let figure = match figure.or_else(|| lesson.figure(moment, request.selection)) {
            Some(figure) if Edition::Full.is_here() => FigureView::of(figure, placements)?,
            _ => None,
        };
        let asked = self.player.forward.filter(|_| request.asking);
        let asked = asked.map(|next| Player::at(whole, request.grain, Some(next)).1);

        let mut narration = self.narration(asked.as_ref());
        if let Some(PracticeView { tags, .. }) =
            practice.as_ref().filter(|_| Edition::Full.is_here())
        {
            narration.spotlight.shaded = tags.iter().map(|&(block, _)| block).collect();
            narration.spotlight.tags.clone_from(tags);
        }
        let card = request.selection.and_then(|selection| lesson.inspect(moment, selection));
        let lights = Lights::of(&narration, card.as_ref());

        // The lines of a version are not those of the text.
        let editor = (is_current && version.is_none()).then(|| {
            let focus = lights.line(&lesson.study().body);
            let mut editor = EditorView::of(
                &listed.program.reading,
                follower.lines(&request.lines, focus),
                focus,
            );
            editor.annotate(listed, lesson.study(), &lights, request.effects);
            editor
        });
        let painter = self.painter(&lights);
        let graph = match &request.listed {
            Some(blocks) => painter.list(blocks),
            None => painter.picture(follower.graph(request.viewport, painter.focus())),
        };

        let view = LessonView {
            table: self.table(request, asked.as_ref(), follower),
            timeline: lesson::timeline(whole, overall, request.presenting),
            has_result: is_current && whole.result().is_some(),
            picks_lines: lesson.picks_lines(),
            strip: whole.strip(overall),
            version,
            is_lowered: self.listed.program.level.map(|level| level == Level::ThreeAddress),
            flows: lesson.flows(),
            orders: if request.comparing { lesson.compare_orders() } else { Vec::new() },
            practice,
            next_page: lesson.next_page(),
            meanings: lights.meanings.clone(),

            prompt: whole.prompt(),
            notations: lesson.notations(),
            followable: lesson.followable(),
            idle: lesson::little_to_see(whole).to_string(),
            player: self.player,
            graph,
            narration,
            card,
            figure,
        };
        Ok((view, editor))
    }

    fn practice(&self, request: &Request) -> Option<PracticeView> {
        let stage = request.syllabus.stage.filter(|_| Edition::Full.is_here())?;
        Some(match self.quiz {
            Some(quiz) => PracticeView::of_quiz(quiz, request),
            None => PracticeView::of(
                &Key::of(self.listed, request.syllabus.words).ok()?,
                stage,
                request,
            ),
        })
    }

    fn painter<'a>(&'a self, lights: &'a Lights) -> Painter<'a> {
        let Self { lesson, diagram, ref moment, .. } = *self;
        Painter { study: lesson.study(), diagram, lights, lesson, moment }
    }

    /// What this step says, or else the question about the moment that is `asked`.
    fn narration(&self, asked: Option<&Moment>) -> Narration {
        let (whole, overall) = &self.whole;
        let narration = whole.narrate(overall);
        let question = match asked {
            None => return narration,
            Some(&Moment::Step(step, part)) => whole.question(step, part),
            Some(Moment::Phase(_)) => {
                Narration::asking("What will the next round of steps change?", None)
            }
            Some(Moment::Start | Moment::Answer) => {
                Narration::asking("Is there anything left to do?", None)
            }
        };
        // The picture stays as it is, but for where the question points.
        let Spotlight { absent, regions, struck, faint, .. } = narration.spotlight;
        Narration {
            spotlight: Spotlight { absent, regions, struck, faint, ..question.spotlight },
            ..question
        }
    }

    fn table(&self, request: &Request, asked: Option<&Moment>, follower: &mut Follower) -> Table {
        let window = |rows| Window {
            rows,
            width: request.table_width,
            hides_future: request.presenting,
            kind: request.table,
        };
        // Without rows a table costs little, and still says which is the current one.
        let (whole, overall) = &self.whole;
        let bare = whole.table(asked.unwrap_or(overall), &window(0..0));
        let rows = follower.rows(&request.rows, bare.current_row);
        let current = bare.current_row;
        let table = if asked.is_none() && bare.is_whole() {
            bare
        } else {
            whole.table(overall, &window(rows))
        };
        Table { current_row: current.filter(|&row| row < table.row_count), ..table }
            .fitted(request.table_width)
    }
}
