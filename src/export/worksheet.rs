//! A worksheet to print: one HTML page with the listing, its graph and a table to fill in.

use std::rc::Rc;

use super::{PictureFormat, graph, live_sets, refusal, svg, table};
use crate::lesson::{Syllabus, Topic, Words, prose};
use crate::screen::{Request, Session};
use crate::study::{Refusal, Study};

const STYLE: &str = "body { font: 11pt sans-serif; margin: 2em } .pair { display: flex; gap: 3em; align-items: start } \
    svg { max-width: 55%; max-height: 14cm; width: auto; height: auto } pre, td { font: 10pt monospace } \
    table { width: 100%; border-collapse: collapse; table-layout: fixed; margin-top: 1em } tr { break-inside: avoid } \
    td, th { border: 1px solid #888; padding: 0.6em; text-align: left } th:first-child { width: 4em }";

/// The liveness worksheet for `study`, blank or with its key.
pub fn worksheet(
    study: &Rc<Study>,
    words: Words,
    entry_and_exit: bool,
    with_key: bool,
) -> Result<String, Refusal> {
    let mut request = Request {
        syllabus: Syllabus { topic: Topic::Blocks, ..Syllabus::default() },
        ..Request::default()
    };
    request.drawing.entry_and_exit = entry_and_exit;
    let picture = graph(
        &Session::on(study)
            .snapshot(&request)
            .ok_or_else(|| refusal("this function has no statements"))?,
        PictureFormat::Svg,
    )?;

    let mut rows = live_sets(study, words).table(false)?;
    if !with_key {
        rows.iter_mut().skip(1).flat_map(|row| &mut row[1..]).for_each(String::clear);
    }
    let [uses, defs] = words.names();
    let at_exit = prose::members(&*study.function, &study.liveness.at_exit);
    let task = format!(
        "Give each block's {uses} and {defs}, and the variables that are live into and out of it. Live at exit: {}.",
        prose::or_none(at_exit)
    );
    let (title, byline) = if with_key {
        ("Live variables: key", "")
    } else {
        ("Live variables", "<p>Name: ______________________________</p>")
    };
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>{STYLE}</style>\n\
         <h1>{title}</h1>\n{byline}\n<p>{}</p>\n<div class=\"pair\">\n<pre>{}</pre>\n{picture}</div>\n{}\n</html>\n",
        svg::escape(&task),
        svg::escape(study.reading.source.text()),
        table::html(&rows),
    ))
}
