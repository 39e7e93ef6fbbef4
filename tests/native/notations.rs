//! The ways to look at the sets of an analysis: numbers, bits, one fact, the matrix and a question.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use tacflow::lesson::registry::TOPICS;

use crate::lessons::{Page, transcript, written};
use crate::model::{conventions, programs};
use crate::support::*;

fn texts(set: &Value) -> Vec<String> {
    set["members"].as_array().unwrap().iter().map(|member| written(&member["text"])).collect()
}

/// The members of every set on the graph.
fn on_graph(step: &Value) -> Vec<Vec<String>> {
    let blocks = step["graph"]["blocks"].as_array().unwrap().iter();
    blocks
        .flat_map(|block| ["top", "bottom"].map(|band| &block[band]["set"]))
        .filter(|set| !set.is_null())
        .map(texts)
        .collect()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_notation_shows_the_same_sets(program in programs(), options in conventions(), topic in select(&["liveness", "reaching", "available", "busy"][..]), step in 1..60_u64, pick: prop::sample::Index) {
        let show = |changes: Value, table: &str| {
            let mut page = Page::open(&program.to_string(), &options, topic, "block");
            page.request["syllabus"].as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
            page.request["table"] = table.into();
            page.at(&json!({ "step": step, "part": 0 }))
        };
        let named = show(json!({}), "matrix");
        let rows = named["table"]["rows"].as_array().unwrap();
        let (facts, sets): (Vec<_>, _) = (rows.iter().map(|row| written(&row["name"])).collect(), on_graph(&named));
        prop_assume!(!facts.is_empty() && !named["graph"].to_string().contains("\"more\":1"));
        let bits: Vec<String> = sets.iter().map(|set| facts.iter().map(|fact| if set.contains(fact) { '1' } else { '0' }).collect()).collect();
        prop_assert_eq!(&on_graph(&show(json!({ "notation": "bits" }), "sets")).iter().map(|runs| runs.concat()).collect::<Vec<_>>(), &bits);
        let columns = (0..rows[0]["cells"].as_array().unwrap().len()).map(|column| rows.iter().map(|row| written(&row["cells"][column]["value"])).collect::<String>());
        prop_assert_eq!(columns.filter(|column| !column.is_empty()).collect::<Vec<_>>(), bits);

        let letter = if topic == "reaching" { 'd' } else { 'e' };
        let number = |name: &String| format!("{letter}{}", 1 + facts.iter().position(|fact| fact == name).unwrap());
        let numbered: Vec<Vec<_>> = sets.iter().map(|set| set.iter().map(number).collect()).collect();
        prop_assert_eq!(&on_graph(&show(json!({ "notation": "numbers" }), "sets")), if topic == "liveness" { &sets } else { &numbered });

        let followed = written(pick.get(named["followable"].as_array().unwrap()));
        let is_followed = |fact: &&String| **fact == followed || fact.starts_with(&format!("{followed}@"));
        let kept: Vec<Vec<_>> = sets.iter().map(|set| set.iter().filter(is_followed).cloned().collect()).collect();
        prop_assert_eq!(on_graph(&show(json!({ "follow": followed }), "sets")), kept);
    }

    #[test]
    fn a_question_gives_the_sets_that_make_its_answer(program in programs(), options in conventions()) {
        let mut page = Page::open(&program.to_string(), &options, "liveness", "block");
        let told = page.play();
        page.request["asking"] = true.into();
        for (asked, answer) in page.play().iter().zip(&told[1..]).filter(|(_, answer)| written(&answer["narration"]["title"]).contains(", ") && answer["player"]["forward"].is_object()) {
            let given = |start: &'static str| {
                let lines = asked["narration"]["equation"].as_array().unwrap().iter();
                let sets = lines.filter(move |line| written(&line["left"]).starts_with(start) && line["right"][0].is_object());
                sets.flat_map(|line| texts(&line["right"][0])).collect::<BTreeSet<_>>()
            };
            let out = &given("in(") | &given("live at exit");
            let read = if options["update"] == "inFirst" { given("old out") } else { out.clone() };
            let block = 2 * answer["graph"]["current"].as_u64().unwrap() as usize;
            let shown = [block, block + 1].map(|band| on_graph(answer)[band].iter().cloned().collect::<BTreeSet<_>>());
            prop_assert_eq!(shown, [&given("use(") | &(&read - &given("def(")), out]);
        }
    }
}

#[test]
fn a_table_keeps_its_rows_and_columns_in_one_order() {
    let text = read(&root().join("www/examples/largest.tac"));
    for step in Page::open(&text, &json!({}), "liveness", "block").play() {
        assert_eq!(
            pluck(&step["table"]["rows"], "name"),
            json!(["B0", "B1", "B2", "B3", "B4", "B5"])
        );
        assert_eq!(
            pluck(&step["table"]["columns"], "title").as_array().unwrap()[..4],
            ["use", "def", "in", "out"]
        );
    }
}

#[test]
fn many_definitions_are_numbered_where_the_notation_is_left_to_fit() {
    let first_line = |example: &str| {
        let mut page = Page::open(
            &read(&root().join("www/examples").join(example)),
            &json!({}),
            "reaching",
            "block",
        );
        page.request["syllabus"]["notation"] = "fitting".into();
        written(&page.at(&Value::Null)["graph"]["blocks"][0]["lines"][0]["pieces"][0]["text"])
    };
    assert_eq!([first_line("invoice.tac"), first_line("largest.tac")], ["d1: ", "best"]);
}

#[test]
fn every_topic_has_something_to_show_of_its_first_example_and_explains_only_terms_that_it_uses() {
    for topic in TOPICS {
        let examples =
            topic.about.examples.iter().map(|file| read(&root().join("www/examples").join(file)));
        let steps =
            Page::open(&examples.collect::<Vec<_>>()[0], &json!({}), topic.name, "block").play();
        assert_eq!(steps[0]["idle"], "", "{}:\n{}", topic.name, transcript(&steps));
        let headings = steps.iter().flat_map(|step| step["table"]["columns"].as_array().unwrap());
        let blocks = steps.iter().flat_map(|step| step["graph"]["blocks"].as_array().unwrap());
        let bands = blocks.flat_map(|block| ["top", "bottom"].map(|band| &block[band]["name"]));
        let headings: BTreeSet<_> =
            headings.map(|column| &column["title"]).chain(bands).map(written).collect();
        let other_words = ["gen", "kill", "UEVar", "VarKill"];
        for (term, _) in topic.about.terms {
            assert!(
                headings.contains(*term) || topic.name == "liveness" && other_words.contains(term),
                "{term}: {headings:?}"
            );
        }
    }
}
