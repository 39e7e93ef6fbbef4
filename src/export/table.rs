//! A table of text, whose first row is its headings, in the formats that people paste.

use serde::Deserialize;
use tsify::Tsify;

use super::{svg, tikz};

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
            Self::Latex => {
                let lines = lines(|text| format!("\\texttt{{{}}}", tikz::escape(text)), " & ");
                let body: String = lines
                    .iter()
                    .enumerate()
                    .map(|(at, line)| {
                        format!("  {line} \\\\{}\n", if at == 0 { " \\hline" } else { "" })
                    })
                    .collect();
                format!("\\begin{{tabular}}{{{}}}\n{body}\\end{{tabular}}\n", "l".repeat(columns))
            }
            Self::Csv => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                rows.iter()
                    .try_for_each(|row| writer.write_record(row.iter().map(|text| defused(text))))
                    .expect("the rows are of one length");
                String::from_utf8(writer.into_inner().expect("a vector takes any bytes"))
                    .expect("it was written from text")
            }
        }
    }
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
    format!("<table>\n{}</table>", rows.iter().enumerate().map(row).collect::<String>())
}
