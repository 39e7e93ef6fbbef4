//! The lessons, driven as the page drives them.

use std::fmt::Write;

use proptest::prelude::*;
use serde_json::{Value, json};
use tacflow::dataflow::Side;
use tacflow::lesson::registry::{self, TOPICS};
use tacflow::view::{Response, Session};

use crate::model::{conventions, programs};
use crate::support::*;

pub fn topics() -> Vec<&'static str> {
    TOPICS.iter().map(|topic| topic.name).collect()
}
const GRAINS: [&str; 3] = ["pass", "block", "statement"];

/// A session, and the request that the page would send.
pub struct Page {
    session: Session,
    pub request: Value,
}

impl Page {
    pub fn open(text: &str, json: &Value, lesson: &str, grain: &str) -> Self {
        let mut session = Session::default();
        assert!(session.edit(text, options(json)).summary.is_some(), "{text}");
        let request = json!({
            "syllabus": { "topic": lesson }, "grain": grain,
            "viewport": { "x": -1e6, "y": -1e6, "width": 2e6, "height": 2e6 },
            "rows": { "start": 0, "end": 100 }, "tableWidth": 140, "lines": { "start": 1, "end": 1000 },
        });
        Self { session, request }
    }

    pub fn at(&mut self, position: &Value) -> Value {
        self.request["position"] = position.clone();
        loop {
            match self.session.respond(&serde_json::from_value(self.request.clone()).unwrap()) {
                Response::Screen(screen) => {
                    return serde_json::to_value(screen.lesson.expect("the topic is available"))
                        .unwrap();
                }
                // As if Graphviz had given up. The page's tests have the real one.
                Response::Ask(question) => self.session.place(question, String::new()),
                Response::Needs(edition) => panic!("this build is not {edition:?}"),
            }
        }
    }

    /// Every step, from the start to the answer.
    pub fn play(&mut self) -> Vec<Value> {
        let mut steps = vec![self.at(&json!({ "step": 0, "part": 0 }))];
        while let Some(next) = steps
            .last()
            .map(|step| step["player"]["forward"].clone())
            .filter(|next| !next.is_null())
        {
            steps.push(self.at(&next));
        }
        steps
    }

    pub fn card(&mut self, selection: Value) -> Value {
        self.request["selection"] = selection;
        self.at(&Value::Null)["card"].take()
    }
}

/// Text, or a set as `{a +b}`.
pub fn written(item: &Value) -> String {
    let Some(members) = item["members"].as_array() else {
        return item.as_str().unwrap_or("").into();
    };
    let member =
        |m: &Value| format!("{}{}", if m["fresh"] == true { "+" } else { "" }, written(&m["text"]));
    format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(" "))
}

pub fn transcript(steps: &[Value]) -> String {
    let mut text = String::new();
    for narration in steps.iter().map(|step| &step["narration"]) {
        writeln!(text, "# {}\n{}", written(&narration["title"]), written(&narration["text"]))
            .unwrap();
        for line in narration["equation"].as_array().unwrap() {
            let right: String = line["right"].as_array().unwrap().iter().map(written).collect();
            writeln!(text, "  {:>9} = {right}", written(&line["left"])).unwrap();
        }
    }
    text
}

#[test]
fn what_the_steps_say() {
    let shown = [
        ("largest", "blocks", "block", json!({})),
        ("unreachable", "blocks", "statement", json!({})),
        ("largest", "liveness", "block", json!({})),
        ("straight", "liveness", "statement", json!({ "liveOut": ["h"] })),
        ("never-live", "liveness", "block", json!({ "order": "worklist", "update": "inFirst" })),
        ("two-ways-in", "dominators", "block", json!({})),
        ("largest", "frontiers", "block", json!({})),
        ("branch", "postDominators", "block", json!({})),
        ("nested", "loops", "block", json!({})),
        ("two-ways-in", "loops", "block", json!({})),
        ("two-edges", "criticalEdges", "block", json!({})),
        ("largest", "frequencies", "block", json!({})),
        ("array-store", "paths", "block", json!({})),
        ("branch", "prunedSsa", "statement", json!({})),
        ("never-live", "ssa", "block", json!({})),
        ("lost-copy", "unssa", "block", json!({})),
        ("swap", "unssa", "statement", json!({})),
        ("array-store", "operations", "block", json!({})),
        ("never-live", "deadStores", "block", json!({})),
        ("straight", "liveRanges", "block", json!({})),
        ("branch", "reaching", "block", json!({})),
        ("two-edges", "busy", "statement", json!({})),
        ("array-store", "constants", "block", json!({})),
        ("straight", "nextUse", "block", json!({})),
        ("numbered", "liveness", "pass", json!({ "leaders": "statements", "stop": "inChange" })),
        (
            "search",
            "lower",
            "block",
            json!({ "translation": { "branches": "pair", "targets": "from100" } }),
        ),
        ("grades", "lower", "block", json!({})),
        ("grades", "blocks", "block", json!({})),
        ("labelled", "blocks", "block", json!({})),
    ];
    for (example, lesson, grain, options) in shown {
        let mut paths = ["tac", "c", "txt"]
            .into_iter()
            .flat_map(|kind| files(&root().join("www/examples"), kind));
        let text = read(&paths.find(|path| path.file_stem().unwrap() == example).unwrap());
        insta::assert_snapshot!(
            format!("{example}-{lesson}-{grain}"),
            transcript(&Page::open(&text, &options, lesson, grain).play())
        );
    }
}

#[test]
fn a_card_says_why_a_variable_is_or_is_not_live() {
    let mut page = Page::open(
        &read(&root().join("tests/programs/core/sum-loop.tac")),
        &json!({}),
        "liveness",
        "block",
    );
    let mut why = |block, offset, member| {
        let card = page.card(json!({ "block": block, "offset": offset, "member": member }));
        format!("{} {}", written(&card["title"]), written(&card["text"]))
    };
    assert_eq!(
        why(4, 2, 2),
        "Why is n live out of B4? B4 → B1: line 3 reads n, and nothing on the way writes it."
    );
    assert_eq!(
        why(2, 1, 3),
        "Why is t live before line 5? Line 5 reads t, and nothing on the way writes it."
    );
    assert_eq!(
        why(1, 0, 3),
        "Why is t not live into B1? No path from here reads t before it is written again, at line 4, or the function is left, from B5."
    );
    let inside = page.card(json!({ "block": 2 }));
    let lines: Vec<_> =
        inside["lines"].as_array().unwrap().iter().map(|line| written(&line["value"])).collect();
    assert_eq!(
        lines,
        ["{i sum n a}", "t = a[i]", "{i sum n t a}", "ifFalse t goto L2", "{i sum n t a}"]
    );
    assert_eq!(page.card(json!({ "block": 6 })), Value::Null);
}

#[test]
fn a_set_too_large_for_its_block_counts_what_is_left_out() {
    let names: Vec<_> = (0..300).map(|n| format!("v{n}")).collect();
    let answer =
        Page::open(&format!("print {}", names.join(", ")), &json!({}), "liveness", "block")
            .at(&Value::Null);
    for set in [
        &answer["graph"]["blocks"][0]["top"]["set"],
        &answer["table"]["rows"][0]["cells"][2]["value"],
    ] {
        assert_eq!(
            set["members"].as_array().unwrap().len() as u64 + set["more"].as_u64().unwrap(),
            300
        );
    }
}

#[test]
fn a_step_says_what_folds_and_never_that_a_kill_set_is_empty() {
    let program = "k = 4\nx = a + b\nL: z = k * 2\nM: a = 1\nN: b = 2";
    let told = |topic| transcript(&Page::open(program, &json!({}), topic, "block").play());
    let constants = told("constants");
    assert!(
        constants.contains("z = k * 2 folds to z=8")
            && constants.contains("{} ∪ {z=8} ∪ ({k=4} − {z=*})")
    );
    let available = told("available");
    assert!(available.contains("B3 kills nothing that arrives."), "{available}");
    assert!(available.contains("= {k*2}, losing a+b"), "{available}");
}

#[test]
fn only_real_facts_can_be_asked_about() {
    let mut page = Page::open("x = 1\nL: y = x\nx = q", &json!({}), "constants", "block");
    let card = page.card(json!({ "block": 1, "offset": 2 }));
    assert_eq!([0, 1].map(|line| written(&card["lines"][line]["value"])), ["{y=1}", "{x q}"]);
}

#[test]
fn a_class_is_shown_nothing_that_is_still_to_come() {
    let chain: String = (0..12).map(|n| format!("L{}: goto L{n}\n", n + 1)).collect();
    let mut page =
        Page::open(&format!("goto L12\nL0: return x\n{chain}"), &json!({}), "liveness", "block");
    let in_pass_two = json!({ "step": 30, "part": 0 });
    assert_eq!(
        pluck(&page.at(&in_pass_two)["timeline"], "name"),
        json!(["use / def", "Pass 1–14"])
    );
    page.request["presenting"] = true.into();
    assert_eq!(
        pluck(&page.at(&in_pass_two)["timeline"], "name"),
        json!(["use / def", "Pass 1", "Pass 2"])
    );

    let mut page = Page::open("if a goto L\nx = 1\nL: return", &json!({}), "paths", "block");
    page.request["presenting"] = true.into();
    let mut counts: Vec<_> =
        page.play().iter().map(|step| step["table"]["rowCount"].clone()).collect();
    counts.dedup();
    assert_eq!(counts, [0, 1, 2]);
}

#[test]
fn every_lesson_asks_its_own_question_and_leaves_its_answer_open() {
    let program = read(&root().join("www/examples/largest.tac"));
    for topic in topics() {
        let mut page = Page::open(&program, &json!({}), topic, "block");
        page.request["asking"] = true.into();
        for step in page.play().split_last().unwrap().1 {
            let question = transcript(std::slice::from_ref(step));
            let last = question.lines().last().unwrap();
            assert!(
                question.contains('?') && !last.contains('{') && !question.contains("{+"),
                "{topic}: {question}"
            );
        }
    }
}

#[test]
fn one_reply_holds_what_a_step_scrolls_to_and_a_later_scroll_is_left_alone() {
    let program: String = (0..500).map(|n| format!("L{n}:\nx = x + y\n")).collect();
    let mut session = Session::default();
    session.edit(&program, Default::default());
    let request = serde_json::from_value(json!({
        "position": { "step": 1, "part": 0 },
        "viewport": { "x": 0, "y": 0, "width": 600, "height": 800 },
        "rows": { "start": 200, "end": 210 }, "lines": { "start": 1, "end": 30 },
    }))
    .unwrap();
    let mut shown = || {
        let screen = serde_json::to_value(session.respond(&request)).unwrap()["screen"].take();
        let last = |list: &Value, field| list.as_array().unwrap().last().unwrap()[field].clone();
        let (graph, table) = (&screen["lesson"]["graph"], &screen["lesson"]["table"]);
        json!([
            last(&graph["blocks"], "name"),
            table["firstRow"],
            last(&screen["editor"]["lines"], "line")
        ])
    };
    assert_eq!(shown(), json!(["B499", 489, 1000]));
    assert_eq!(shown(), json!(["B6", 199, 41]));
}

#[test]
fn a_table_keeps_to_its_width_and_leaves_no_member_out() {
    let program = read(&root().join("www/examples/nested.tac"));
    for (topic, width) in
        [("liveness", 60), ("reaching", 60), ("reaching", 100), ("dominators", 50)]
    {
        let mut page = Page::open(&program, &json!({}), topic, "block");
        page.request["tableWidth"] = width.into();
        for table in page.play().iter().map(|step| &step["table"]) {
            for row in table["rows"].as_array().unwrap() {
                let widest = |cell: &Value| {
                    let set = &cell["value"];
                    assert!(set["more"].as_u64().is_none_or(|more| more == 0));
                    let members = set["members"].as_array().into_iter().flatten();
                    let lines = members.scan(0, |line, member| {
                        let length =
                            written(&member["text"]).len() + usize::from(member["fresh"] == true);
                        *line = length + 1 + if member["startsRow"] == true { 0 } else { *line };
                        Some(*line)
                    });
                    lines.max().unwrap_or(0)
                };
                assert!(row["cells"].as_array().unwrap().iter().map(widest).sum::<usize>() < width);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn back_retraces_forward_and_stepping_moves_nothing(
        program in programs(),
        options in conventions(),
        lesson in prop::sample::select(topics()),
        grain in prop::sample::select(&GRAINS[..]),
        entry_and_exit: bool,
    ) {
        prop_assume!((registry::topic(lesson).unwrap().subject)(&study(&program.to_string())).is_ok());
        let mut page = Page::open(&program.to_string(), &options, lesson, grain);
        page.request["drawing"] = json!({ "entryAndExit": entry_and_exit });
        // An endless run has far too many steps to play.
        prop_assume!(page.at(&Value::Null)["player"]["last"].as_u64() < Some(500));
        let steps = page.play();
        let (answer, lesson_rewrites) = (&steps[steps.len() - 1], registry::topic(lesson).unwrap().pass().is_some() || ["colouring", "linearScan"].contains(&lesson));
        prop_assert_eq!(answer, &page.at(&Value::Null));
        for pair in steps.windows(2) {
            prop_assert_eq!(&pair[1]["player"]["back"], &pair[0]["player"]["position"]);
                        // Each pass of a pipeline has a layout of its own.
            for (kind, place) in [("blocks", "rect"), ("arrows", "points")].into_iter().filter(|_| lesson != "pipeline") {
                // An edge that a pass splits is gone in the end.
                let [now, finally] = [&pair[0], answer].map(|step| step["graph"][kind].as_array().unwrap());
                let has_gone = |item: &Value| lesson_rewrites && kind == "arrows" && finally.iter().all(|other| other["link"] != item["link"] || item["link"].is_null());
                prop_assert!(now.iter().all(|item| has_gone(item) || finally.iter().any(|other| other[place] == item[place])));
            }
        }
    }

    #[test]
    fn each_visit_shows_the_sets_of_the_trace(program in programs(), options in conventions(), by_statement: bool) {
        let study = study_with(&program.to_string(), &options);
        let steps = Page::open(&program.to_string(), &options, "liveness", if by_statement { "statement" } else { "block" }).play();
        let live = study.liveness().unwrap();
        let number = |step: &Value| step["player"]["position"]["step"].as_u64().unwrap();
        for pair in steps.windows(2).filter(|pair| number(&pair[0]) < number(&pair[1])) {
            let Some(visits) = number(&pair[0]).checked_sub(study.cfg.blocks.len() as u64).filter(|&visits| visits > 0) else { continue };
            for (block, (side, band)) in study.cfg.blocks.indices().flat_map(|block| [(block, (Side::In, "top")), (block, (Side::Out, "bottom"))]) {
                let (before, now) = (live.trace.after(visits - 1, block, side), live.trace.after(visits, block, side));
                let members: Vec<_> = now.iter().map(|var| format!("{}{}", if before.contains(var) { "" } else { "+" }, &study.body.variables[var])).collect();
                prop_assert_eq!(written(&pair[0]["graph"]["blocks"][block.index()][band]["set"]), format!("{{{}}}", members.join(" ")));
            }
        }
    }
}
