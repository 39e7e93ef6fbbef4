//! Three-address code has the shape that its conventions ask for.

use proptest::prelude::*;
use serde_json::{Value, json};
use tacflow::ir::{Access, Flow, Term};
use tacflow::study::PRESETS;

use super::{c, lowered, translations};
use crate::lessons::{Page, written};
use crate::support::*;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_statement_has_two_operators_and_each_test_has_the_form_asked_for(text in c::programs(4), translation in translations()) {
        let listing = lowered(&text, &translation);
        for listed in study(&listing).program.bodies.iter().flat_map(|body| &body.listing.statements) {
            let is_operator = |term: &&Term| matches!(term, Term::Binary(_) | Term::Unary(_) | Term::Load(Access::Index));
            prop_assert!(listed.code.terms().filter(is_operator).count() <= 1, "{}", listed.text);
            prop_assert_eq!(listed.tags.number.is_some(), translation["targets"] != "labels");
            if let Flow::Branch { test, otherwise, .. } = &listed.code.flow {
                prop_assert_eq!(otherwise.is_some(), translation["branches"] == "twoWay", "{}", listed.text);
                prop_assert!(translation["conditions"] == "jumps" || test.terms.len() == 1, "{}", listed.text);
            }
        }
    }

    #[test]
    fn the_lowered_graph_is_that_of_the_lowered_text(text in c::programs(4), translation in translations()) {
        let direct = report_with(&text, &json!({ "lowered": true, "translation": translation }));
        let [direct, read] = [direct, report(&lowered(&text, &translation))].map(|report| sort_names(essence(&report)));
        prop_assert_eq!(direct, read);
    }
}

#[test]
fn each_preset_has_its_books_shape() {
    let text =
        "while (k < n && !(v[k] > top || done)) {\n  sum = sum + v[k] * 2;\n  k++;\n}\nprint(sum);";
    let shapes = PRESETS[..4]
        .iter()
        .map(|preset| format!("{}\n{}", preset.title, lowered(text, &json!(preset.translation))));
    insta::assert_snapshot!(shapes.collect::<Vec<_>>().join("\n"));
}

#[test]
fn an_expression_alone_is_counted() {
    let cases = [
        ("(p + q) * (p - r) / s", "4 statements, 4 temporaries", "No more than 2 of"),
        ("y = p * q + r", "2 statements, 1 temporary", ""),
        ("y := -p * (q + -p)", "4 statements, 3 temporaries", "No more than 2 of"),
    ];
    for (text, title, words) in cases {
        let narration =
            Page::open(text, &json!({}), "lower", "block").at(&Value::Null)["narration"].take();
        assert_eq!(written(&narration["title"]), title);
        assert!(written(&narration["text"]).contains(words), "{narration}");
    }
}

#[test]
fn a_test_still_guards_a_variable_that_may_have_no_value() {
    let texts = [
        "n := 0\nif n > 0 then best := n fi\nif n > 0 and best > 1 then n := 1 fi\nprint n",
        "int n = 0, best;\nif (n > 0 && best > 1) n = 1;\nprint(n);",
    ];
    for text in texts {
        let listing = lowered(text, &json!({ "conditions": "values" }));
        assert_eq!(super::outcome(&listing, &Default::default()).0, "0\n");
    }
}
