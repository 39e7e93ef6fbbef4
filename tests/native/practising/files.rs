//! Answer files, and the forms in which marks are written.

use serde_json::{Value, json};
use tacflow::lesson::{Syllabus, registry};
use tacflow::output::Gradebook;

use super::LOOP;
use crate::command::tacflow;
use crate::support::*;

fn book(topic: &str, answers: &str) -> Gradebook {
    let (syllabus, files) =
        (Syllabus::of(registry::topic(topic).unwrap()), [("a<\"b".into(), Ok(answers.into()))]);
    Gradebook::of(&study(LOOP), &syllabus, true, files.into_iter()).unwrap()
}

fn key(topic: &str) -> String {
    tacflow(&format!("key - --topic {topic}"), LOOP).1
}

#[test]
fn a_key_is_right_however_it_is_saved() {
    for topic in ["liveness", "reaching", "constants", "search", "primePaths", "ssa", "colouring"] {
        let key = key(topic);
        let bare = key.split_once("]\n").unwrap().1;
        let forms = [
            format!("\u{FEFF}{}", key.replace('\n', "\r\n")),
            key.replace('\n', "\r"),
            key.replace('\n', "  \n\n"),
            key.replace("student", "Student").replace("in(", "IN("),
            bare.into(),
            format!("# mine\n{}", bare.replace(", ", ",\u{A0}")),
        ];
        for form in forms {
            assert!(book(topic, &form).is_all_right(), "{}\n{form}", book(topic, &form).text());
        }
    }
}

#[test]
fn what_a_program_prints_is_taken_as_text_or_as_json() {
    for topic in ["liveness", "reaching", "available", "intervals"] {
        for format in ["text", "json"] {
            let printed =
                tacflow(&format!("dataflow - --analysis {topic} --format {format}"), LOOP).1;
            assert!(
                book(topic, &printed).is_all_right(),
                "{}\n{printed}",
                book(topic, &printed).text()
            );
        }
    }
    let own = json!({ "paths": [[0, 1, 5], ["B0", "B1", "B2", "B4"], [0, 1, 2, 3, 4]] });
    assert!(book("paths", &own.to_string()).is_all_right());
}

#[test]
fn a_file_that_is_for_something_else_says_so() {
    let other =
        tacflow("key - --topic dominators --first-block 1", &*LOOP.replace("== 3", "== 4")).1;
    let text = book("dominators", &other).text();
    assert!(
        text.contains("written for another program") && text.contains("“firstBlock=1”"),
        "{text}"
    );
    let text = book("dominators", "what is this?").text();
    assert!(text.contains("cannot be read: it answers no question on Dominators"), "{text}");
}

#[test]
fn marks_are_written_for_junit_and_for_gradescope() {
    let book = book(
        "dominators",
        &key("dominators").replace("dom(B1) = {B0, B1}", "dom(B1) = {B0, B1, <&>}"),
    );
    let (junit, gradescope) =
        (book.junit(), serde_json::from_str::<Value>(&book.gradescope()).unwrap());
    let xml = roxmltree::Document::parse(&junit).unwrap();
    let all = |tag: &'static str| xml.descendants().filter(move |node| node.has_tag_name(tag));
    let suite = all("testsuite").next().unwrap();
    assert_eq!(
        ["name", "tests", "failures"].map(|it| suite.attribute(it).unwrap()),
        ["a<\"b", "6", "1"]
    );
    assert_eq!(all("testcase").count(), 6);
    let message = all("failure").next().unwrap().attribute("message").unwrap();
    assert!(message.starts_with("dom(B1) should be {B0, B1}. <&> does not belong."), "{message}");
    assert_eq!(gradescope["score"], 5);
    assert_eq!(pluck(&gradescope["tests"], "score"), json!([1, 0, 1, 1, 1, 1]));
    assert_eq!(gradescope["tests"][1]["output"], message);
}
