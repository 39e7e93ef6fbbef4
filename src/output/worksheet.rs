//! A worksheet to print: one HTML page with the listing, its graph and a table to fill in.

use std::rc::Rc;

use super::picture::{Picture, Shape};
use super::report::Sets;
use super::{svg, table};
use crate::lesson::{Syllabus, registry};
use crate::output::program;
use crate::study::{Refusal, Study};
use crate::syntax::Level;
use crate::view::layout::Rect;
use crate::view::{Request, Session};

const STYLE: &str = "
body { font: 11pt sans-serif; margin: 2em }
.flow { display: flex; flex-wrap: wrap; gap: 1em 2em; align-items: start }
svg { max-width: 100%; height: auto; break-inside: avoid }
pre { margin: 0; max-width: 100%; white-space: pre-wrap }
pre, td { font: 10pt monospace }
table { width: 100%; border-collapse: collapse; table-layout: fixed; margin-top: 1em }
tr { break-inside: avoid }
td, th { border: 1px solid #888; padding: 0.6em; text-align: left }
th:first-child { width: 4em }
h2 { break-after: avoid }
h2.apart ~ h2.apart { break-before: page }
dl { display: grid; grid-template-columns: 1fr 1fr; gap: 1.2em 2em }
dl div { display: flex; gap: 0.5em; font: 10pt monospace; break-inside: avoid }
dd { flex: 1; margin: 0; border-bottom: 1px solid #888 }
.tall { grid-column: span 2; height: 30em }
.tall dd { border: 1px solid #888 }
";

/// The tallest piece of a graph, in its own pixels, that fits on a page under the title.
const TALLEST: f64 = 860.0;
/// Printed pixels to one of the graph's. Its code is then about 8 pt.
const SCALE: f64 = 0.85;

/// The worksheet for the analysis of `syllabus`, or else for liveness, blank or with its key.
pub fn worksheet(
    study: &Rc<Study>,
    syllabus: &Syllabus,
    entry_and_exit: bool,
    with_key: bool,
) -> Result<String, Refusal> {
    let topic = syllabus.topic().filter(|topic| topic.is_analysis()).unwrap_or(&registry::LIVENESS);
    let sets = Sets::of(study, topic, syllabus)?;
    // The analysis may be of another graph than the user's, such as one without phis.
    let picture = graph(sets.solved.study(), entry_and_exit)?;
    let mut rows = sets.table(false)?;
    if !with_key {
        rows.iter_mut().skip(1).flat_map(|row| &mut row[1..]).for_each(String::clear);
    }
    let (subject, locals) = (topic.title, sets.solved.local_names().join(" and "));
    let locals = if locals.is_empty() { locals } else { locals + ", and its " };
    let task = format!(
        "Give each block's {locals}in and out once nothing changes. {}",
        sets.solved.task()
    );
    let rules =
        syllabus.rules.as_deref().or(topic.rules).filter(|_| topic.name == registry::OWN.name);
    let rules =
        rules.map(|rules| format!("<pre>{}</pre>\n", svg::escape(rules))).unwrap_or_default();
    let (title, byline) = match with_key {
        true => (format!("{subject}: key"), ""),
        false => (subject.into(), "<p>Name: ______________________________</p>"),
    };
    let (task, listing, table) =
        (svg::escape(&task), svg::escape(&listing(study)), table::html(&rows));
    Ok(page(
        &title,
        &format!(
            "{byline}\n<p>{task}</p>\n<div class=\"flow\">\n<pre>{listing}</pre>\n{rules}{picture}</div>\n{table}\n"
        ),
    ))
}

/// A page to print. Its `title` must be none of the user's text.
pub(super) fn page(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n<style>{STYLE}</style>\n\
         <h1>{title}</h1>\n{body}</html>\n"
    )
}

/// The graph of `study` with nothing on it but its lines' numbers, by which a definition is named.
pub(super) fn graph(study: &Rc<Study>, entry_and_exit: bool) -> Result<String, Refusal> {
    let mut request = Request { syllabus: Syllabus::of(&registry::BLOCKS), ..Request::default() };
    (request.drawing.entry_and_exit, request.drawing.line_numbers) = (entry_and_exit, true);
    let mut session = Session::on(study);
    let snapshot = session
        .snapshot(&request)
        .ok_or_else(|| Refusal::because("this function has no statements"))?;
    Ok(pieces(&Picture::of(&snapshot)?))
}

/// The graph at a size that can be read, cut between blocks into pieces that each fit a page.
fn pieces(picture: &Picture) -> String {
    let bottoms = picture.shapes.iter().filter_map(|shape| match shape {
        // Just under a block, where only arrows pass.
        Shape::Frame(frame, _) => Some(frame.bottom() + 3.0),
        _ => None,
    });
    let (mut top, end, mut pieces) = (picture.bounds.y, picture.bounds.bottom(), String::new());
    while top < end {
        let cuts = bottoms.clone().filter(|&cut| top < cut && cut <= top + TALLEST);
        let cut =
            if end <= top + TALLEST { end } else { cuts.reduce(f64::max).unwrap_or(top + TALLEST) };
        let piece = svg::part(picture, Rect { y: top, height: cut - top, ..picture.bounds });
        pieces +=
            &format!("<div style=\"width: {:.0}px\">{piece}</div>\n", SCALE * picture.bounds.width);
        top = cut;
    }
    pieces
}

/// The text with its lines numbered, unless its statements have numbers of their own.
pub(super) fn listing(study: &Study) -> String {
    let source = &study.program.reading.source;
    if study.program.level == Some(Level::ThreeAddress) {
        return program::with(study, &study.body);
    } else if study.body.listing.statements.iter().all(|statement| statement.tags.number.is_some())
    {
        return source.text().into();
    }
    let lines = source.lines().take(source.line_of(source.text().trim_end().len()));
    let digits = source.line_of(source.text().len()).to_string().len();
    (1..)
        .zip(lines)
        .map(|(number, line)| format!("{number:>digits$}  {}\n", source.slice(line)))
        .collect()
}
