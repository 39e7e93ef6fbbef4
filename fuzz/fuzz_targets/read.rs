//! Any text, read as each language that we parse ourselves, is analysed or refused. Every span
//! that comes back is a real stretch of that text.

#![no_main]

use tacflow::syntax::{self, Labelling, Language, Level};
use tacflow::{Options, Study};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for language in [Language::Tac, Language::Structured, Language::Bril] {
        let reading = syntax::read(text, Some(language)).into();
        if let Ok(study) = Study::of(&reading, &Options::default()) {
            drop(study.liveness());
            for form in [study.at(Level::Plain), study.lowered()].into_iter().flatten() {
                drop(syntax::write(&form.program.bodies, Labelling::AsListed));
            }
        }

        let fixes = reading.diagnostics.iter().flat_map(|diagnostic| &diagnostic.fixes);
        let problems = reading.diagnostics.iter().map(|diagnostic| diagnostic.span);
        let marks = reading.marks.iter().map(|mark| mark.span);
        for span in problems.chain(fixes.map(|fix| fix.span)).chain(marks) {
            assert!(text.get(span.range()).is_some());
        }
        assert!(reading.marks.windows(2).all(|pair| pair[0].span.end() <= pair[1].span.start()));
    }
});
