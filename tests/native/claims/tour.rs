//! Collects all that is said about one program: every step, card, hint and diagnosis.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::{Value, json};
use tacflow::Study;
use tacflow::allocation::Allocation;
use tacflow::cfg::BlockSet;
use tacflow::dataflow::{self, Dominance, Side, Stop, Strategy, Trace};
use tacflow::ir::{Statement, StmtId};
use tacflow::lesson::{Grain, Lesson, Moment, Player, Position, Prose, Selection, Syllabus, Topic};
use tacflow::marking::{Answers, Key, Names, Slot};
use tacflow::renamed::Renamed;
use tacflow::run::Machine;
use tacflow::shape::Shape;
use tacflow::solved::Solved;
use tacflow::ssa::Form;

use super::CHECKS;
use super::scene::{Said, Scene};
use crate::lessons::LESSONS;
use crate::running::inputs;
use crate::support::*;

pub const REGISTERS: usize = 2;
const MOST_STEPS: usize = 400;
const INPUTS: [(&str, &str); 7] = [
    ("a", "1"),
    ("b", "2"),
    ("c", "0"),
    ("t1", "3"),
    ("t11", "1"),
    ("x", "2"),
    ("m", "[1, 2, 0, 3]"),
];

/// What a topic comes to. Other tests hold each of these against its definition.
pub enum Answer {
    Plain,
    Facts(Solved),
    Dominators(Trace<BlockSet>),
    Shape(Shape),
    Ssa(Renamed),
    Registers(Allocation),
    /// Each statement that ran, with the value of each variable after it.
    Run(Vec<(StmtId, Vec<Option<String>>)>),
}

fn answer(study: &Rc<Study>, topic: Topic, given: &[(&str, &str)]) -> Answer {
    match topic {
        _ if let Some(name) = topic.analysis() => Answer::Facts(Solved::of(study, name).unwrap()),
        Topic::Dominators => {
            let (cfg, order) = (&study.cfg, study.options.order);
            let strategy = Strategy { order, stop: Stop::InChange, ..Strategy::default() };
            let trace = dataflow::solve(&Dominance(cfg), cfg, strategy, &mut Default::default());
            Answer::Dominators(trace.unwrap())
        }
        Topic::Frequencies => Answer::Shape(Shape::of(study).unwrap()),
        Topic::Ssa => Answer::Ssa(Renamed::of(study, Form::Minimal).unwrap()),
        Topic::PrunedSsa | Topic::Operations => {
            Answer::Ssa(Renamed::of(study, Form::Pruned).unwrap())
        }
        Topic::Colouring => Answer::Registers(Allocation::of(study, REGISTERS).unwrap()),
        Topic::Run => {
            let (Study { reading, function, .. }, given) = (&**study, inputs(given));
            let mut machine = Machine::new(&reading.functions, function, &given, 20_000).unwrap();
            let run = std::iter::from_fn(|| {
                let id = machine.next_statement()?;
                let ran = machine.step_over().is_ok();
                let values = function.variables.indices().map(|var| machine.describe(var, 12));
                ran.then(|| (id, values.collect()))
            });
            Answer::Run(run.take(30 * MOST_STEPS).collect())
        }
        _ => Answer::Plain,
    }
}

type Wordings = BTreeSet<&'static str>;

/// Checks all that is said about `text`, and returns the wordings that came up.
pub fn check_everything(text: &str, json: &Value) -> Wordings {
    let (study, mut used) = (Rc::new(study_with(text, json)), Wordings::new());
    let given: Vec<_> =
        INPUTS.into_iter().filter(|(name, _)| study.function.variable(name).is_some()).collect();
    for (number, topic) in LESSONS.iter().enumerate() {
        let syllabus = json!({
            "topic": topic, "registers": REGISTERS, "inputs": given,
            "temporariesDead": (number + text.len()).is_multiple_of(2),
        });
        let syllabus: Syllabus = serde_json::from_value(syllabus).unwrap();
        let Ok(lesson) = syllabus.open(&study) else { continue };
        let topic = syllabus.topic;
        let counts_all = [Topic::DeadStores, Topic::LiveRanges, Topic::Colouring, Topic::PrunedSsa];
        let study = match counts_all.contains(&topic) {
            true => &Study::with_nothing_ignored(&study).unwrap(),
            false => &study,
        };
        let scene = Scene {
            study,
            cfg: &study.cfg,
            function: &study.function,
            topic,
            answer: &answer(study, topic, &given),
            done: lesson.phases().steps(),
            part: None,
            told: &[],
            picked: Selection::default(),
            marking: None,
        };
        let mut check = |scene: &Scene, prose: &Prose| {
            for claim in prose.claims() {
                let holds = CHECKS.get(claim.wording).expect(claim.wording);
                assert!(
                    holds(&Said { scene, claim, prose }),
                    "false: {:?}\nin: {prose}\nof {topic:?}, step {} {:?} {:?} {:?} under {json}\n{text}",
                    claim.wording,
                    scene.done,
                    scene.part,
                    scene.picked,
                    scene.marking.map(|(_, slot, answers)| (slot, answers)),
                );
                used.insert(claim.wording);
            }
        };
        steps(&*lesson, scene, &mut check);
        cards(&*lesson, scene, &mut check);
        if topic == Topic::Liveness {
            practice(scene, &mut check);
        }
    }
    used
}

fn steps(lesson: &dyn Lesson, scene: Scene, check: &mut dyn FnMut(&Scene, &Prose)) {
    let answer = [lesson.narrate(&Moment::Answer)];
    check(&Scene { told: &answer, ..scene }, &answer[0].text);
    // Elsewhere a phase is told as its last step is.
    let has_passes =
        scene.topic.is_data_flow() || [Topic::Blocks, Topic::Dominators].contains(&scene.topic);
    for grain in
        has_passes.then_some(Grain::Pass).into_iter().chain([Grain::Block, Grain::Statement])
    {
        let (mut told, mut next) = (Vec::new(), Some(Position { step: 0, part: 0 }));
        while next.is_some() && told.len() < MOST_STEPS {
            let (player, moment) = Player::at(lesson, grain, next);
            told.push(lesson.narrate(&moment));
            let part = if let Moment::Step(_, part) = moment { part } else { None };
            let done = moment.done(lesson.phases()) as u64;
            check(&Scene { done, part, told: &told, ..scene }, &told[told.len() - 1].text);
            next = player.forward;
        }
    }
}

/// The card of each member at each point, in the end and halfway there.
fn cards(lesson: &dyn Lesson, scene: Scene, check: &mut dyn FnMut(&Scene, &Prose)) {
    let members = match scene.answer {
        Answer::Facts(solved) => solved.facts.len(),
        Answer::Ssa(renamed) => renamed.names.len(),
        Answer::Dominators(_) => scene.cfg.blocks.len(),
        _ if scene.topic == Topic::Liveness => scene.function.variables.len(),
        _ => 1,
    };
    let halfway = scene.done / 2;
    for (id, block) in scene.cfg.blocks.iter_enumerated() {
        let offsets = if scene.topic.is_data_flow() { block.statements().len() } else { 0 };
        for (offset, member) in (0..=offsets).flat_map(|at| (0..members).map(move |m| (at, m))) {
            let picked =
                Selection { block: id.index(), offset: Some(offset), member: Some(member) };
            let (moment, done) = match (offset + member + id.index()) % 2 {
                0 if halfway > 0 => (Moment::Step(halfway - 1, None), halfway),
                _ => (Moment::Answer, scene.done),
            };
            if let Some(card) = lesson.inspect(&moment, picked) {
                check(&Scene { picked, done, ..scene }, &card.text);
            }
        }
    }
}

/// The hints for each set, and the diagnoses of many wrong answers.
fn practice(scene: Scene, check: &mut dyn FnMut(&Scene, &Prose)) {
    let (key, cfg) = (&Key::of(scene.study, Default::default()), scene.cfg);
    let passes = (0..scene.study.live.schedule.passes().unwrap_or(0).min(3)).map(Some);
    let passes: Vec<_> = passes.chain([None]).collect();
    let live = |block| {
        passes
            .iter()
            .flat_map(move |&pass| [Side::In, Side::Out].map(|side| Slot::Live(pass, block, side)))
    };
    let of_block =
        |block| live(block).chain([Slot::Use(block), Slot::Def(block), Slot::Dominators(block)]);
    for slot in cfg.blocks.indices().flat_map(of_block).chain([Slot::Leaders]) {
        let right = key.set(slot);
        let names: Vec<String> = match slot {
            Slot::Leaders => scene.function.statements.iter().map(Statement::known_as).collect(),
            Slot::Dominators(_) => cfg.blocks.iter().map(|block| block.name.clone()).collect(),
            _ => scene.function.variables.iter().cloned().collect(),
        };
        let slips =
            names.into_iter().chain(["77".into()]).map(|name| &right ^ &Names::from([name]));
        let mut wrong: Vec<_> = slips.map(|set| Answers::from([(slot, set)])).collect();
        if let Slot::Live(pass, block, side) = slot {
            let near = cfg.successors(block).chain([block]).flat_map(live);
            wrong.extend(near.map(|other| [(slot, key.set(other))].into()));
            let other =
                Slot::Live(pass, block, if side == Side::In { Side::Out } else { Side::In });
            wrong.push([(slot, key.set(other)), (other, right.clone())].into());
        }
        for answers in wrong.iter().filter(|answers| answers[&slot] != right) {
            let diagnosis = key.diagnose(slot, answers);
            assert!(!diagnosis.is_empty(), "{answers:?}");
            check(&Scene { marking: Some((key, slot, answers)), ..scene }, &diagnosis);
        }
        for hint in key.hints(slot) {
            check(&Scene { marking: Some((key, slot, &Answers::new())), ..scene }, &hint);
        }
    }
}
