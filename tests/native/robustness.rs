//! No text, however mangled, makes a parser panic or lose a character.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use tacflow::{Study, syntax};

use crate::support::*;

static SAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let folders = [
        "tests/programs/core",
        "tests/programs/notation",
        "tests/programs/refused",
        "www/examples",
    ];
    let paths = folders.into_iter().flat_map(|folder| files(&root().join(folder), "tac"));
    let json =
        r#"{"functions":[{"name":"é","instrs":[{"label":"a"},{"op":"jmp","labels":["a"]}]}]}"#;
    let structured =
        ["c", "txt"].map(|kind| files(&root().join("tests/programs/structured"), kind));
    paths
        .chain(structured.concat())
        .chain(
            ["www/examples/triangle.bril", "www/examples/average.py"].map(|path| root().join(path)),
        )
        .map(|path| read(&path))
        .chain([json.into()])
        .collect()
});

const PIECES: &str = "if ifFalse goto else then not call param func int label return end x t₁ B1 EXIT 1 2.5 #3 \
    ( ) [ ] { } < > <- -> => = := ← , : ; ;; . ... | & * - + % # @ \" ' /* */ // \n \n \r \t é 𝑥 \u{FEFF} add cbr j< BeginFunc new \
    while do od begin case switch for to struct ? ++ && #if";

fn piece() -> impl Strategy<Value = String> {
    (select(PIECES.split(' ').collect::<Vec<_>>()), select(&["", " "][..]))
        .prop_map(|(piece, gap)| format!("{piece}{gap}"))
}

fn mangled() -> impl Strategy<Value = String> {
    let edits = prop::collection::vec((any::<Index>(), 0..6_usize, piece()), 1..4);
    (select(&SAMPLES[..]), edits).prop_map(|(mut text, edits)| {
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.ceil_char_boundary(start + length), &piece);
        }
        text
    })
}

fn check(text: &str) {
    let reading = syntax::read(text, None).into();
    let outcome = Study::of(&reading, &Default::default());
    if let Ok(study) = &outcome {
        drop(study.lowered());
    }
    for diagnostic in &reading.diagnostics {
        let mut spans = diagnostic.fixes.iter().map(|fix| fix.span).chain([diagnostic.span]);
        assert!(spans.all(|span| text.get(span.range()).is_some()), "{diagnostic:?}");
    }
    // The marks are in order, and in an accepted text they cover every letter and digit.
    let mut unmarked = String::new();
    let mut end = 0;
    for mark in &reading.marks {
        assert!(end <= mark.span.start() && mark.span.start() < mark.span.end(), "{mark:?}");
        unmarked += &text[end..mark.span.start()];
        end = mark.span.end();
    }
    if outcome.is_ok() && !text.contains("functions") {
        assert!(!(unmarked + &text[end..]).contains(char::is_alphanumeric));
    }
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn mangled_listings(text in mangled()) {
        check(&text);
    }

    #[test]
    fn token_soup(pieces in prop::collection::vec(piece(), 0..12)) {
        check(&pieces.concat());
    }

    #[test]
    fn any_text(text in any::<String>()) {
        check(&text);
    }
}
