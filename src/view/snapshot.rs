//! A lesson at one moment, and all that the page shows of it.

use std::rc::Rc;

use super::diagram::Diagram;
use super::follow::Follower;
use super::painter::{MOST_DRAWN, Painter};
use super::placements::{Placements, Unplaced};
use super::{EditorView, FigureView, GraphView, LessonView, Lights, PracticeView, Request};
use crate::lesson::{self, Lesson, Moment, Narration, Player, Spotlight, Table, Window};
use crate::limits::Edition;
use crate::practice::Key;
use crate::study::Study;
use crate::syntax::Level;

/// A lesson at one moment.
pub struct Snapshot<'a> {
    /// The function as the user wrote it. The lesson may draw another.
    pub(crate) listed: &'a Rc<Study>,
    pub(crate) lesson: &'a dyn Lesson,
    pub(crate) diagram: &'a Diagram,
    pub(crate) player: Player,
    pub(crate) moment: Moment,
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
        let Self { listed, lesson, ref moment, .. } = self;
        let figure = match lesson.figure(moment, request.selection) {
            Some(figure) if Edition::Full.is_here() => FigureView::of(figure, placements)?,
            _ => None,
        };
        let asked = self.player.forward.filter(|_| request.asking);
        let asked = asked.map(|next| Player::at(lesson, request.grain, Some(next)).1);
        let narration = self.narration(asked.as_ref());
        let card = request.selection.and_then(|selection| lesson.inspect(moment, selection));
        let lights = Lights::of(&narration, card.as_ref());

        let editor = is_current.then(|| {
            let focus = lights.line(&lesson.study().body);
            let mut editor = EditorView::of(
                &listed.program.reading,
                follower.lines(&request.lines, focus),
                focus,
            );
            editor.annotate(listed, &lights, request.effects);
            editor
        });
        let painter = self.painter(&lights);
        let graph = match &request.listed {
            Some(blocks) => painter.list(blocks),
            None => painter.picture(follower.graph(request.viewport, painter.focus())),
        };
        let stage = request.syllabus.stage.filter(|_| Edition::Full.is_here());
        let view = LessonView {
            table: self.table(request, asked.as_ref(), follower),
            timeline: lesson::timeline(lesson, moment, request.presenting),
            has_result: is_current && lesson.result().is_some(),
            is_lowered: self.listed.program.level.map(|level| level == Level::ThreeAddress),
            orders: if request.comparing { lesson.compare_orders() } else { Vec::new() },
            practice: stage.and_then(|stage| {
                Some(PracticeView::of(
                    &Key::of(listed, request.syllabus.words).ok()?,
                    stage,
                    request,
                ))
            }),
            next_page: lesson.next_page(),
            meanings: lights.meanings.clone(),

            prompt: lesson.prompt(),
            notations: lesson.notations(),
            followable: lesson.followable(),
            idle: lesson::little_to_see(lesson).to_string(),
            player: self.player,
            graph,
            narration,
            card,
            figure,
        };
        Ok((view, editor))
    }

    fn painter<'a>(&'a self, lights: &'a Lights) -> Painter<'a> {
        let Self { lesson, diagram, ref moment, .. } = *self;
        Painter { study: lesson.study(), diagram, lights, lesson, moment }
    }

    /// What this step says, or else the question about the moment that is `asked`.
    fn narration(&self, asked: Option<&Moment>) -> Narration {
        let narration = self.lesson.narrate(&self.moment);
        let question = match asked {
            None => return narration,
            Some(&Moment::Step(step, part)) => self.lesson.question(step, part),
            Some(Moment::Phase(_)) => {
                Narration::asking("What will the next round of steps change?", None)
            }
            Some(Moment::Start | Moment::Answer) => {
                Narration::asking("Is there anything left to do?", None)
            }
        };
        // The picture stays as it is, but for where the question points.
        let Spotlight { absent, regions, struck, .. } = narration.spotlight;
        Narration {
            spotlight: Spotlight { absent, regions, struck, ..question.spotlight },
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
        let bare = self.lesson.table(asked.unwrap_or(&self.moment), &window(0..0));
        let rows = follower.rows(&request.rows, bare.current_row);
        let current = bare.current_row;
        let table = if asked.is_none() && bare.is_whole() {
            bare
        } else {
            self.lesson.table(&self.moment, &window(rows))
        };
        Table { current_row: current.filter(|&row| row < table.row_count), ..table }
            .fitted(request.table_width)
    }
}
