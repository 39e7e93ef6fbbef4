//! A table of text, whose first row is its headings, in the formats that people paste.

use serde::Deserialize;
use tsify::Tsify;

use super::{svg, tikz};

/// Without this in front of it, Excel does not take a file for UTF-8.
pub(super) const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// A way to write a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum TableFormat {
    Markdown,
    Latex,
    Csv,
}

impl TableFormat {
    /// Writes `rows`.
    pub fn write(self, rows: &[Vec<String>]) -> String {
        let columns = rows.first().map_or(0, Vec::len);
        let lines = |cell: fn(&str) -> String, between: &str| -> Vec<String> {
            rows.iter()
                .map(|row| row.iter().map(|text| cell(text)).collect::<Vec<_>>().join(between))
                .collect()
        };
        match self {
            Self::Markdown => {
                let mut lines = lines(markdown, " | ");
                lines.insert(1, vec!["---"; columns].join(" | "));
                lines.iter().map(|line| format!("| {line} |\n")).collect()
            }
            Self::Latex => latex(rows),
            Self::Csv => match csv(rows) {
                text if text.is_ascii() => text,
                text => format!("{BYTE_ORDER_MARK}{text}"),
            },
        }
    }
}

pub(super) fn csv(rows: &[Vec<String>]) -> String {
    // Many spreadsheets split at `;` too. Naming it as the comment sign has it quoted.
    let mut writer = csv::WriterBuilder::new().comment(Some(b';')).from_writer(Vec::new());
    rows.iter()
        .try_for_each(|row| writer.write_record(row.iter().map(|text| defused(text))))
        .expect("the rows are of one length");
    String::from_utf8(writer.into_inner().expect("a vector takes any bytes"))
        .expect("it was written from text")
}

/// Columns come in pairs after the first. Pairs and rows that would run off the page go on in a
/// further table, and a long cell wraps.
fn latex(rows: &[Vec<String>]) -> String {
    /// In characters: the text of a plain `article`, a cell, and the gap between two columns.
    const PAGE: usize = 65;
    const WIDEST: usize = 26;
    const GAP: usize = 3;
    /// The lines of one table, which leaves a page room for a title.
    const LINES: usize = 36;
    let longest =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let room = |column: &usize| longest(*column).min(WIDEST) + GAP;

    let mut tables: Vec<Vec<usize>> = Vec::new();
    for pair in (1..rows[0].len()).collect::<Vec<_>>().chunks(2) {
        match tables.last_mut() {
            Some(columns) if columns.iter().chain(pair).map(room).sum::<usize>() <= PAGE => {
                columns.extend(pair)
            }
            _ => tables.push([&[0], pair].concat()),
        }
    }
    let pages = |columns: &[usize]| {
        // Wrapping between members leaves about a fifth of a line unused.
        let lines = |text: &str| {
            if text.chars().count() > WIDEST {
                (text.chars().count() * 5).div_ceil(WIDEST * 4)
            } else {
                1
            }
        };
        let mut used = 0;
        let fits = |_: &Vec<String>, row: &Vec<String>| {
            let height = columns.iter().map(|&column| lines(&row[column])).max().unwrap_or(1);
            used = if used + 2 * height > LINES { 0 } else { used + height };
            used > 0
        };
        rows[1..].chunk_by(fits).collect::<Vec<_>>()
    };
    let table = |columns: &[usize], page: &[Vec<String>]| {
        let kind = |&column: &usize| if longest(column) > WIDEST { "p{13.7em}" } else { "l" };
        let line = |(at, row): (usize, &Vec<String>)| {
            let cell = |&column: &usize| {
                let wraps = if longest(column) > WIDEST { "\\raggedright" } else { "" };
                format!("{wraps}\\texttt{{{}}}", tikz::escape(&row[column]))
            };
            let cells: Vec<_> = columns.iter().map(cell).collect();
            format!(
                "  {} \\tabularnewline{}\n",
                cells.join(" & "),
                if at == 0 { " \\hline" } else { "" }
            )
        };
        let (kinds, body): (String, String) = (
            columns.iter().map(kind).collect(),
            rows[..1].iter().chain(page).enumerate().map(line).collect(),
        );
        format!("\\noindent\\begin{{tabular}}{{@{{}}{kinds}@{{}}}}\n{body}\\end{{tabular}}\n")
    };
    let parts = tables.iter().flat_map(|columns| {
        let pages = Some(pages(columns)).filter(|pages| !pages.is_empty()).unwrap_or(vec![&[]]);
        pages.into_iter().map(|page| table(columns, page))
    });
    parts.collect::<Vec<_>>().join("\n\\bigskip\n")
}

/// Markdown lets any punctuation be escaped. Braces and the like mean nothing there, and stay.
fn markdown(text: &str) -> String {
    text.chars()
        .flat_map(|c| "\\`*_[]<>|~$&!#".contains(c).then_some('\\').into_iter().chain([c]))
        .collect()
}

/// A spreadsheet takes a cell that starts with one of these signs for a formula.
fn defused(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
        format!("'{text}")
    } else {
        text.into()
    }
}

pub(super) fn html(rows: &[Vec<String>]) -> String {
    let row = |(at, row): (usize, &Vec<String>)| {
        let tag = if at == 0 { "th" } else { "td" };
        format!(
            "<tr>{}</tr>\n",
            row.iter()
                .map(|text| format!("<{tag}>{}</{tag}>", svg::escape(text)))
                .collect::<String>()
        )
    };
    let mut rows = rows.iter().enumerate().map(row);
    // A browser prints the head again on every page.
    format!(
        "<table>\n<thead>{}</thead>\n{}</table>",
        rows.next().unwrap_or_default(),
        rows.collect::<String>()
    )
}
