//! The listings in `tests/programs/`, each with its answer beside it. The answers come from a
//! separate by-the-definition solver; what each listing means is model-labelled.

use std::path::Path;

use tacflow::output::report::StructureReport;

use crate::support::*;

pub fn check_core(folder: &Path) {
    for path in files(folder, "tac") {
        let (found, expected) = (report(&read(&path)), read_json(&path.with_extension("json")));
        assert_eq!(found["variables"], expected["variables"], "{path:?}");
        assert_eq!(essence(&found), essence(&expected), "{path:?}");
        let structure =
            serde_json::to_value(StructureReport::of(&study(&read(&path))).unwrap()).unwrap();
        for (field, value) in expected["structure"].as_object().unwrap() {
            assert_eq!(&structure[field], value, "{field} of {path:?}");
        }
    }
}

#[test]
fn core_listings_give_their_sets_in_order() {
    check_core(&root().join("tests/programs/core"));
}

#[test]
fn every_notation_gives_its_sets() {
    for path in files(&root().join("tests/programs/notation"), "tac") {
        let (found, expected) = (report(&read(&path)), read_json(&path.with_extension("json")));
        assert_eq!(sort_names(essence(&found)), sort_names(essence(&expected)), "{path:?}");
    }
}

#[test]
fn refused_listings_name_their_line_and_cause() {
    for path in files(&root().join("tests/programs/refused"), "tac") {
        let (first, expected) =
            (errors(&read(&path)).remove(0), read_json(&path.with_extension("json")));
        assert_eq!(first.line, expected["line"], "{path:?}");
        assert!(first.message.contains(expected["gist"].as_str().unwrap()), "{path:?}: {first:?}");
    }
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    let savings: [fn(&str) -> String; 8] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{FEFF}{text}"),
        |text| text.replace(' ', "\t"),
        |text| text.replace("  ", "\t"),
        |text| text.replace(' ', "\u{A0}"),
        |text| format!("\n \n{}", text.replace('\n', "  \n\n")),
        |text| format!("```text\n{}\n```", text.trim_end()),
    ];
    let folders =
        [("core", "tac"), ("notation", "tac"), ("structured", "c"), ("structured", "txt")]
            .map(|(folder, kind)| files(&root().join("tests/programs").join(folder), kind));
    for path in folders.into_iter().flatten().chain([root().join("www/examples/triangle.bril")]) {
        let text = read(&path);
        for saved in savings.map(|save| save(&text)) {
            assert_eq!(essence(&report(&saved)), essence(&report(&text)), "{saved:?}");
        }
    }
}
