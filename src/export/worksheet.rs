//! A worksheet to print: one HTML page with the listing, its graph and a table to fill in.

use std::rc::Rc;

use super::{PictureFormat, graph, refusal, sets_table, svg, table};
use crate::lesson::{Moment, Syllabus, Topic};
use crate::screen::{Request, Session};
use crate::study::{Refusal, Study};

const STYLE: &str = "
body { font: 11pt sans-serif; margin: 2em }
.pair { display: flex; gap: 3em; align-items: start }
svg { max-width: 55%; max-height: 14cm; width: auto; height: auto }
pre, td { font: 10pt monospace }
table { width: 100%; border-collapse: collapse; table-layout: fixed; margin-top: 1em }
tr { break-inside: avoid }
td, th { border: 1px solid #888; padding: 0.6em; text-align: left }
th:first-child { width: 4em }
";

/// The worksheet for the analysis of `syllabus`, or else for liveness, blank or with its key.
pub fn worksheet(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    entry_and_exit: bool,
    with_key: bool,
) -> Result<String, Refusal> {
    let mut request = Request::default();
    request.syllabus.topic = Topic::Blocks;
    request.drawing.entry_and_exit = entry_and_exit;
    // A definition is named after its line.
    request.drawing.line_numbers = true;
    let picture = graph(
        &Session::on(study)
            .snapshot(&request)
            .ok_or_else(|| refusal("this function has no statements"))?,
        PictureFormat::Svg,
    )?;

    let mut rows = sets_table(study, syllabus, false)?;
    if !with_key {
        rows.iter_mut().skip(1).flat_map(|row| &mut row[1..]).for_each(String::clear);
    }
    let (subject, task) = task(study, syllabus)?;
    let (title, byline) = match with_key {
        true => (format!("{subject}: key"), ""),
        false => (subject, "<p>Name: ______________________________</p>"),
    };
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>{STYLE}</style>\n\
         <h1>{title}</h1>\n{byline}\n<p>{}</p>\n<div class=\"pair\">\n<pre>{}</pre>\n{picture}</div>\n{}\n</html>\n",
        svg::escape(&task),
        svg::escape(study.reading.source.text()),
        table::html(&rows),
    ))
}

/// The analysis, and what to do, with every convention that the answer depends on.
fn task(study: &Rc<Study>, syllabus: &Syllabus) -> Result<(String, String), Refusal> {
    let topic = syllabus.topic.analysis().map_or(Topic::Liveness, Topic::from);
    let syllabus = Syllabus { topic, words: syllabus.words, ..Syllabus::default() };
    let lesson = syllabus.open(study).map_err(|reason| refusal(&reason.0))?;
    let (start, locals) = (lesson.narrate(&Moment::Start), lesson.narrate(&Moment::Phase(0..1)));
    let task = format!(
        "Give each block's {}, and its in and out once nothing changes. {} {}",
        locals.title, start.text, locals.text
    );
    Ok((start.title, task))
}
