//! The ways in which answers are laid out: every format that `tacflow liveness` prints but LaTeX,
//! and lines as people type them. Order, commas, spacing and the case of everything but variables'
//! names do not matter.

use serde::Deserialize;

use super::file::{AnswerFile, Entry, Kind, members};
use crate::dataflow::Side;

pub fn read(text: &str) -> Result<AnswerFile, String> {
    let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n").replace('\r', "\n");
    match text.trim_start().starts_with("{\"") || text.trim_start().starts_with("{\n") {
        true => json(&text),
        false => table(&text).map_or_else(|| typed(&text), Ok),
    }
}

fn kind(word: &str) -> Option<Kind> {
    Some(match word.to_lowercase().replace(['-', '_', ' '], "").as_str() {
        "use" | "gen" | "uevar" => Kind::Use,
        "def" | "kill" | "varkill" => Kind::Def,
        "in" | "livein" => Kind::Live(Side::In),
        "out" | "liveout" => Kind::Live(Side::Out),
        "dom" => Kind::Dominators,
        _ => return None,
    })
}

/// The pass, counted from 0, that `pass 2` names, and what follows it.
fn pass(text: &str) -> Option<(usize, &str)> {
    let rest = text.get(4..).filter(|_| text[..4].eq_ignore_ascii_case("pass"))?.trim_start();
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((rest[..rest.len() - after.len()].parse::<usize>().ok()?.saturating_sub(1), after))
}

/// What `--format json` prints.
fn json(text: &str) -> Result<AnswerFile, String> {
    type Sets = Vec<Vec<String>>;
    #[derive(Deserialize)]
    struct Report {
        names: Vec<String>,
        #[serde(alias = "use")]
        r#gen: Sets,
        #[serde(alias = "def")]
        kill: Sets,
        passes: Vec<Pass>,
    }
    #[derive(Deserialize)]
    struct Pass {
        r#in: Sets,
        out: Sets,
    }
    let Report { names, r#gen, kill, mut passes } = serde_json::from_str(text)
        .map_err(|error| format!("it is not the JSON that tacflow liveness prints: {error}"))?;
    let mut columns = vec![(Kind::Use, r#gen), (Kind::Def, kill)];
    if let Some(Pass { r#in, out }) = passes.pop() {
        columns.extend([(Kind::Live(Side::In), r#in), (Kind::Live(Side::Out), out)]);
    }
    let entries = columns.into_iter().flat_map(|(kind, sets)| {
        let entry = move |(block, set): (&String, Vec<String>)| Entry {
            pass: None,
            block: block.clone(),
            kind,
            members: set.into_iter().collect(),
        };
        names.iter().zip(sets).map(entry)
    });
    Ok(AnswerFile { sets: entries.collect(), passes: None })
}

/// A row of headings such as `block`, `use` and `pass 2 in`, and then a row for each block.
fn table(text: &str) -> Option<AnswerFile> {
    let column = |heading: &str| match pass(heading) {
        Some((pass, word)) => Some((Some(pass), kind(word)?)),
        None => Some((None, kind(heading)?)),
    };
    let is_header = |line: &str, sign: char| {
        line.split(sign).filter(|cell| column(cell.trim().trim_matches('"')).is_some()).count() > 1
    };
    let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let (start, sign) = starts.zip(text.lines()).find_map(|(start, line)| {
        Some((start, ['|', '\t', ',', ';'].into_iter().find(|&sign| is_header(line, sign))?))
    })?;
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(sign as u8).flexible(true).trim(csv::Trim::All);
    // People seldom quote a set, though it has commas.
    let mut is_in_set = false;
    let spaced = |c: char| {
        is_in_set = c == '{' || is_in_set && !"}\n".contains(c);
        if is_in_set && c == sign { ' ' } else { c }
    };
    let rows: String = text[start..].chars().map(spaced).collect();
    let mut reader = reader.from_reader(rows.as_bytes());
    let columns: Vec<_> = reader.headers().ok()?.iter().map(column).collect();
    let mut file = AnswerFile::default();
    for row in reader.records().flatten() {
        let names = row.iter().zip(&columns).filter(|(_, column)| column.is_none());
        let Some(block) = names.filter_map(|(cell, _)| block_in(cell)).next() else { continue };
        for (cell, &column) in row.iter().zip(&columns) {
            if let Some((pass, kind)) = column {
                // Markdown escapes punctuation.
                file.sets.push(Entry {
                    pass,
                    block: block.clone(),
                    kind,
                    members: members(&cell.replace('\\', "")),
                });
            }
        }
    }
    Some(file)
}

/// Lines such as `B0: use={a} def={b}` or `in(B0) = {a}`. Those without any set, such as a
/// student's name, are passed over.
fn typed(text: &str) -> Result<AnswerFile, String> {
    let (mut file, mut current, mut block) = (AnswerFile::default(), None, None);
    for (number, line) in &lines(text) {
        let (head, rest) = line.split_once([':', '=']).unwrap_or((line, ""));
        let head = head.trim().to_lowercase();
        if let Some((pass, "")) = pass(&head) {
            current = Some(pass);
        } else if head == "passes" || head == "final" {
            (file.passes, current) = (rest.trim().parse().ok().or(file.passes), None);
        } else if head == "leaders" {
            file.sets.push(Entry {
                pass: None,
                block: String::new(),
                kind: Kind::Leaders,
                members: members(rest),
            });
        } else {
            let sets = sets(line, current, &mut block);
            file.sets.extend(sets.map_err(|cause| format!("line {number}: {cause}"))?);
        }
    }
    Ok(file)
}

/// The file's lines, numbered and without comments. A set that is wrapped stays on its first line.
fn lines(text: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    let mut is_open = false;
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').flat_map(|code| code.split("//")).next().unwrap_or("").trim();
        let goes_on = line.find(['=', ':', '}']).is_none_or(|at| line[at..].starts_with('}'));
        match lines.last_mut() {
            Some((_, earlier)) if is_open && goes_on => *earlier += &format!(" {line}"),
            _ => lines.push((number, line.trim_end_matches(" *").into())),
        }
        is_open = line.rfind(['{', '}']).map_or(is_open, |at| line[at..].starts_with('{'));
    }
    lines
}

/// Where a set starts on a line.
struct Start<'a> {
    /// What stands before its word.
    before: &'a str,
    kind: Kind,
    /// The block in brackets after its word.
    subscript: Option<&'a str>,
    /// What follows its sign.
    after: &'a str,
}

fn next_set(text: &str) -> Option<Start<'_>> {
    text.match_indices(['=', ':']).find_map(|(at, sign)| {
        let (head, after) = (text[..at].trim_end(), text[at + 1..].trim_start());
        let (head, subscript) =
            match head.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '['])) {
                Some((head, subscript)) => (head.trim_end(), Some(subscript)),
                None => (head, None),
            };
        let before = head.trim_end_matches(|c: char| c.is_alphabetic() || "-_".contains(c));
        let kind = kind(&head[before.len()..])?;
        let is_set = sign == "=" || subscript.is_some() || after.starts_with(['{', '∅', 'ø', 'Ø']);
        // In working such as `in(B1) ∪ in(B2) = {a}`, the last operand is not being given a value.
        let operand = before.trim_end().strip_suffix(['∪', 'U', '+', '−', '-', '∖', '\\']);
        let is_operand = subscript.is_some_and(|subscript| {
            subscript.contains([')', ']'])
                || operand.is_some_and(|rest| rest.trim_end().ends_with([')', ']', '}']))
        });
        (is_set && !is_operand).then_some(Start { before, kind, subscript, after })
    })
}

/// The block that `B1`, `- B1:` or `Block B1` names.
fn block_in(text: &str) -> Option<String> {
    let words = text.split_whitespace().map(|word| word.trim_matches(|c| ":,;.-*".contains(c)));
    words
        .rev()
        .find(|word| !word.is_empty() && !word.eq_ignore_ascii_case("live"))
        .map(String::from)
}

/// The sets on one line. One that names no block goes on with the `block` before.
fn sets(line: &str, pass: Option<usize>, block: &mut Option<String>) -> Result<Vec<Entry>, String> {
    let check = |text: &str| match text.contains('{') {
        true => Err("each set is written use=, def=, in= or out="),
        false => Ok(()),
    };
    let (mut rest, mut sets, mut chained) = (line, Vec::<Entry>::new(), 0);
    while let Some(Start { before, kind, subscript, after }) = next_set(rest) {
        check(before)?;
        *block = subscript.and_then(block_in).or_else(|| block_in(before)).or(block.take());
        let next = next_set(after).map_or(after.len(), |next| next.before.len());
        // What counts is the end of the working.
        let start = after[..next].rfind('=').map_or(0, |at| at + 1);
        let end = after[start..next].find('}').map_or(next, |at| start + at + 1);
        let block = block.clone().ok_or("this set has no block's name before it")?;
        sets.push(Entry { pass, block, kind, members: members(&after[start..end]) });
        // In `in(B0) = out(B1) = {a}` the sets are equal. Otherwise a blank is the empty set.
        if subscript.is_none() || end > 0 {
            sets[chained..].iter_mut().for_each(|set| set.members = members(&after[start..end]));
            chained = sets.len();
        }
        rest = &after[end..];
    }
    check(rest)?;
    if sets.is_empty() && line.ends_with(|c: char| c == ':' || c.is_ascii_digit()) {
        *block = block_in(line);
    }
    // The final sets are on the lines that have use or def.
    if sets.iter().any(|set| !matches!(set.kind, Kind::Live(_))) {
        sets.iter_mut().for_each(|set| set.pass = None);
    }
    Ok(sets)
}
