//! Collects all that is said about one program: every step, card, hint and diagnosis.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::{Value, json};
use tacflow::Study;
use tacflow::cfg::{Cfg, Frequencies};
use tacflow::coverage::{self, Coverage, Criterion};
use tacflow::dataflow::rules::{CHOICES, Rules};
use tacflow::dataflow::{
    self, Dominance, Facts, Faint, Interval, Motion, Parity, Side, Sign, Solution, Stop, Strategy,
    Trace,
};
use tacflow::ir::{BlockId, BlockSet, Listed, Log, StmtId, VarSet};
use tacflow::lesson::registry::{self, TOPICS};
use tacflow::lesson::{
    Grain, Group, Kind, Lesson, Moment, Player, Position, Prose, Selection, Syllabus, Topic,
};
use tacflow::limits::{Budget, COMPARED_STEPS, Exceeded};
use tacflow::practice::{Answers, Key, Names, Quiz, Slot};
use tacflow::registers::Pick;
use tacflow::run::{Comparison, Machine};
use tacflow::syntax::Level;
use tacflow::transform::ssa::SsaForm;

use super::optimising::{self, Now};
use super::registers::{self, Turn};
use super::scene::{Said, Scene};
use super::values::{Tracked, tracked};
use super::{CHECKS, asking};
use crate::running::inputs;
use crate::support::*;

const ALLOCATORS: [&str; 2] = ["colouring", "linearScan"];
const CRITERIA: [(&str, Criterion); 5] = [
    ("basisPaths", Criterion::Basis),
    ("edgePairs", Criterion::EdgePairs),
    ("primePaths", Criterion::Prime),
    ("defUsePairs", Criterion::DuPairs),
    ("duPaths", Criterion::Du),
];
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
    Facts(Rc<Facts>),
    Values(Box<dyn Tracked>),
    Faint(Box<Solution<Faint>>),
    /// What is to be covered, and the blocks of each run that comes to its end.
    Coverage(Box<Coverage>, Vec<Option<Vec<BlockId>>>),
    Dominators(Trace<BlockSet>),
    Frequencies(Rc<Frequencies>),
    Rewrite(Log),
    /// One moment of an allocation.
    Registers(Box<Turn>),
    /// One moment of an optimisation.
    Now(Now),
    /// What comparing found, and the second program.
    Compared(Comparison, Rc<Study>),
    /// Each statement that ran, with the value of each variable after it.
    Run(Vec<(StmtId, Vec<Option<String>>)>),
}

/// The function that a topic's sentences are about, and what the topic comes to.
fn work_out(
    listed: &Rc<Study>,
    topic: &Topic,
    syllabus: &Syllabus,
    given: &[(&str, &str)],
) -> (Rc<Study>, Answer) {
    let listed = &(topic.subject)(listed).unwrap();
    if let Some(&(_, criterion)) = CRITERIA.iter().find(|(name, _)| *name == topic.name) {
        let study = tacflow::lesson::coverage_subject(listed, criterion, !syllabus.runs.is_empty())
            .unwrap();
        let runs = coverage::runs(&study.program.with(&study.body), &study.body, &syllabus.runs)
            .into_iter()
            .map(|(_, blocks)| blocks.ok());
        let answer = Answer::Coverage(study.coverage(criterion, 0).unwrap().into(), runs.collect());
        return (study, answer);
    } else if ["own", "copies", "assigned"].contains(&topic.name) {
        let rules: Rules = syllabus.rules.as_deref().or(topic.rules).unwrap().parse().unwrap();
        let posed = rules
            .pose(&listed.cfg, &listed.at_exit, &listed.ignored, &mut Budget::default())
            .unwrap();
        let facts =
            Facts::of(posed, &listed.cfg, listed.options.strategy(), &mut Budget::default());
        return (Rc::clone(listed), Answer::Facts(facts.unwrap().into()));
    }
    let study = match topic.pass() {
        Some(pass) => (pass.subject)(listed).unwrap(),
        None if ["operations", "liveRanges", "webs"].contains(&topic.name) => {
            listed.with_nothing_ignored()
        }
        None => Rc::clone(listed),
    };
    let answer = answer(&study, topic, given);
    (study, answer)
}

fn answer(study: &Rc<Study>, topic: &Topic, given: &[(&str, &str)]) -> Answer {
    type Pose = fn(&Cfg, &VarSet, &mut Budget) -> Result<dataflow::Numbered, Exceeded>;
    let facts = |pose: Pose| Answer::Facts(study.facts(topic.name, pose).unwrap());
    let motion = |pose: fn(&mut Motion) -> Result<_, Exceeded>| {
        let mut motion = Motion::of(&study.cfg, study.program.traits().calls_may_stop);
        let numbered =
            |_: &_, _: &_, _: &mut _| Ok((pose(&mut motion)?, motion.expressions.names()));
        Answer::Facts(study.facts(topic.name, numbered).unwrap())
    };
    match topic.name {
        _ if let Some(pass) = topic.pass() => {
            Answer::Rewrite((pass.run)(study).unwrap().log().clone())
        }
        "reaching" => facts(dataflow::reaching),
        "available" => facts(dataflow::available),
        "busy" => facts(dataflow::busy),
        "anticipated" => motion(Motion::anticipated),
        "willBeAvailable" => motion(Motion::available),
        "postponable" => motion(Motion::postponable),
        "used" => motion(Motion::used),
        "constants" => tracked(study.constants().unwrap()),
        "signs" => tracked(study.numbers::<Sign>().unwrap()),
        "parity" => tracked(study.numbers::<Parity>().unwrap()),
        "intervals" => tracked(study.numbers::<Interval>().unwrap()),
        "faint" => {
            let universe = study.body.variables.each().collect::<VarSet>().minus(&study.ignored);
            let analysis =
                Faint { cfg: Rc::clone(&study.cfg), universe, at_exit: study.at_exit.clone() };
            Answer::Faint(
                Solution::of(
                    analysis,
                    &study.cfg,
                    study.options.strategy(),
                    &mut Budget::default(),
                )
                .unwrap()
                .into(),
            )
        }
        "dominators" => {
            let (cfg, order) = (&study.cfg, study.options.order);
            let strategy = Strategy { order, stop: Stop::InChange, ..Strategy::default() };
            let trace = dataflow::solve(&Dominance(cfg), cfg, strategy, &mut Default::default());
            Answer::Dominators(trace.unwrap())
        }
        "frequencies" => Answer::Frequencies(study.frequencies().unwrap()),
        "operations" => {
            Answer::Rewrite(study.in_ssa(SsaForm::Pruned, &study.at_exit).unwrap().rewrite.log)
        }
        "run" => {
            let (Study { program, body, .. }, given) = (&**study, inputs(given));
            let mut machine = Machine::new(&program.bodies, body, &given, 20_000).unwrap();
            let run = std::iter::from_fn(|| {
                let id = body.at(machine.position()?);
                let ran = machine.step_over().is_ok();
                let values = body.variables.each().map(|var| machine.describe(var, 12));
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
    // Running two programs on many inputs takes long, so that is done for only some.
    check_topics(text, json, |topic| match topic.kind {
        _ if is_variant(topic) => (text.len() + topic.name.len()).is_multiple_of(3),
        Kind::Survey(_) => text.len().is_multiple_of(8),
        _ => true,
    })
}

/// Whether a topic shares its lesson and its wordings with several others, so that they can take turns.
pub fn is_variant(topic: &Topic) -> bool {
    CRITERIA.iter().any(|(name, _)| *name == topic.name)
        || ["copies", "assigned", "signs", "parity", "intervals"].contains(&topic.name)
}

/// The same, for both methods of allocating `k` registers.
pub fn check_allocations(text: &str, json: &Value, k: usize, picks: &[Pick]) -> Wordings {
    let (study, mut used) =
        (study_with(text, json).at(Level::ThreeAddress).unwrap(), Wordings::new());
    for topic in ALLOCATORS
        .map(|name| registry::topic(name).unwrap())
        .into_iter()
        .filter(|it| it.takes_conflicts || study.require_code().is_ok())
    {
        registers::tour(&study, topic, k, picks, &mut |scene, prose| {
            check(scene, prose, (text, json), &mut used)
        });
    }
    used
}

fn check(scene: &Scene, prose: &Prose, (text, json): (&str, &Value), used: &mut Wordings) {
    let lacks_capital = |start| prose.to_string().contains(start);
    assert!(![". lines ", ". statements "].into_iter().any(lacks_capital), "{prose}");
    // What a diagnosis takes from a lesson is checked with that.
    let is_own = |wording| asking::CHECKS.iter().any(|(own, _)| *own == wording);
    for claim in prose.claims().iter().filter(|it| scene.asking.is_none() || is_own(it.wording)) {
        let holds = CHECKS.get(claim.wording).expect(claim.wording);
        assert!(
            holds(&Said { scene, claim, prose }),
            "false: {:?}\nin: {prose}\nof {}, step {} {:?} {:?} {:?} under {json}\n{text}",
            claim.wording,
            scene.topic.name,
            scene.done,
            scene.part,
            scene.picked,
            scene
                .marking
                .map(|(_, slot, answers)| format!("{slot:?} {answers:?}"))
                .or(scene.asking.map(|it| it.to_string())),
        );
        used.insert(claim.wording);
    }
}

/// Checks all that the topics which are `wanted` say.
pub fn check_topics(text: &str, json: &Value, wanted: impl Fn(&Topic) -> bool) -> Wordings {
    let (study, mut used) = (study_with(text, json), Wordings::new());
    let given: Vec<_> =
        INPUTS.into_iter().filter(|(name, _)| study.body.variables.named(name).is_some()).collect();
    for (number, topic) in TOPICS.iter().enumerate().filter(|(_, topic)| wanted(topic)) {
        if ALLOCATORS.contains(&topic.name) {
            if topic.takes_conflicts {
                used.extend(check_allocations(text, json, 2 + text.len() % 2, &[]));
            }
            continue;
        }
        let rival = (topic.name == "compare").then(|| rival(&study, text.len())).flatten();
        let syllabus = json!({ "rival": rival.as_deref().unwrap_or_default(), "repeats": text.len().is_multiple_of(3),
        "passes": text.len().is_multiple_of(6).then_some(["ssa", "unssa"]),
            "topic": topic.name,  "inputs": given,
            "temporariesDead": (number + text.len()).is_multiple_of(2),
        });
        let mut syllabus: Syllabus = serde_json::from_value(syllabus).unwrap();
        let pick = text
            .bytes()
            .fold(0, |sum: usize, byte| sum.wrapping_mul(31).wrapping_add(byte.into()) % 1_000_003);
        let line = |(nth, (key, values)): (u32, (&str, &[&str]))| {
            format!("{key}: {}\n", values[pick / 3_usize.pow(nth) % values.len()])
        };
        syllabus.rules = (topic.name == "own").then(|| (0..).zip(CHOICES).map(line).collect());
        syllabus.statement = Some(pick % 30);
        if study.manner().has_values && pick.is_multiple_of(2) {
            syllabus.runs =
                given.iter().map(|(name, value)| format!("{name}={value} ")).collect::<String>()
                    + "\n-";
        }
        let Ok(lesson) = syllabus.open(&study) else { continue };

        let (study, answer) = &match topic.kind {
            Kind::Survey(_) if topic.about.group != Group::Testing => {
                compared(&(topic.subject)(&study).unwrap(), &*lesson, rival)
            }
            _ => work_out(&study, topic, &syllabus, &given),
        };
        let live = study.liveness().unwrap();
        let scene = Scene::at_answer(study, &live, topic, answer, lesson.phases().steps());
        let mut check = |scene: &Scene, prose: &Prose| check(scene, prose, (text, json), &mut used);
        check(&scene, &tacflow::lesson::little_to_see(&*lesson));
        match answer {
            // The steps of a pipeline are those of its passes.
            _ if matches!(topic.kind, Kind::Survey(_)) && topic.about.group != Group::Testing => {
                check(&scene, &lesson.narrate(&Moment::Answer).text)
            }
            Answer::Rewrite(log) if lesson.picks_lines() => {
                // The dead stores are told of the function as it was given.
                let is_told_as_given = topic.name == "deadStores";
                if is_told_as_given {
                    steps(&*lesson, scene, &mut check);
                }
                optimising::tour(&*lesson, log, scene, !is_told_as_given, &mut check);
            }
            _ => {
                steps(&*lesson, scene, &mut check);
                cards(&*lesson, scene, &mut check);
            }
        }

        if topic.name == "liveness" {
            practice(scene, &mut check);
        }
    }
    used
}

/// Checks what the topics which are `wanted` say of wrong answers.
pub fn check_questions(text: &str, json: &Value, wanted: impl Fn(&Topic) -> bool) -> Wordings {
    let (listed, mut used) = (&study_with(text, json), Wordings::new());
    for (_, topic) in registry::practised().filter(|(_, topic)| wanted(topic)) {
        let syllabus = &Syllabus { rules: topic.rules.map(String::from), ..Syllabus::of(topic) };
        let Ok(quiz) = Quiz::of(listed, topic, syllabus) else { continue };
        let study = &quiz.study;
        let answer = &match topic.is_analysis() {
            true => work_out(listed, topic, syllabus, &[]).1,
            false => Answer::Plain,
        };
        let lesson = topic.open(listed, syllabus).unwrap();
        let live = study.liveness().unwrap();
        let scene = Scene::at_answer(study, &live, topic, answer, lesson.phases().steps());
        asking::tour(listed, &quiz, &*lesson, scene, &mut |scene, prose| {
            check(scene, prose, (text, json), &mut used)
        });
    }
    used
}

/// A program to compare with, which is most often wrong.
fn rival(study: &Rc<Study>, pick: usize) -> Option<String> {
    let study = Some(study.at(Level::Plain).ok()?).filter(|study| study.is_runnable())?;
    let mutants = crate::optimising::mutants(&study);
    mutants.get(pick % mutants.len().max(1)).cloned()
}

/// What a pipeline or a comparison comes to.
fn compared(study: &Rc<Study>, lesson: &dyn Lesson, rival: Option<String>) -> (Rc<Study>, Answer) {
    let other = match rival {
        Some(text) => study.counterpart(&tacflow::syntax::read(&text, None).into()),
        None => study.reread(lesson.result().unwrap_or(&study.body)),
    };
    let answer = other
        .and_then(|other| Ok(Answer::Compared(study.compare(&other, COMPARED_STEPS[0])?, other)));
    (study.for_rewriting(), answer.unwrap_or(Answer::Plain))
}

fn steps(lesson: &dyn Lesson, scene: Scene, check: &mut dyn FnMut(&Scene, &Prose)) {
    let answer = [lesson.narrate(&Moment::Answer)];
    check(&Scene { told: &answer, ..scene }, &answer[0].text);
    // Elsewhere a phase is told as its last step is.
    let has_passes =
        scene.topic.is_analysis() || ["blocks", "dominators"].contains(&scene.topic.name);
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
        Answer::Facts(facts) => facts.names.len(),
        Answer::Rewrite(log) => log.after.variables.count(),
        Answer::Dominators(_) => scene.cfg.blocks.len(),
        _ if scene.topic.is_analysis() => scene.body.variables.count(),
        _ => 1,
    };
    let halfway = scene.done / 2;
    for id in scene.body.layout() {
        let offsets = if scene.topic.is_analysis() || lesson.picks_lines() {
            scene.body.code(id).len()
        } else {
            0
        };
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
    let (key, cfg) = (&Key::of(scene.study, Default::default()).unwrap(), scene.cfg);
    let passes = (0..scene.live.trace.schedule.passes().unwrap_or(0).min(3)).map(Some);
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
            Slot::Leaders => scene.body.listing.statements.iter().map(Listed::known_as).collect(),
            Slot::Dominators(_) => {
                scene.body.blocks.iter().map(|block| block.name.to_string()).collect()
            }
            _ => scene.body.variables.names.iter().map(ToString::to_string).collect(),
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
