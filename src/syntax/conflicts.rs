//! An interference graph by itself: edges such as `a -- b, c`, moves such as `a = b`, and spill costs.
//!
//! A heading such as `moves:` says what the pairs after it are. An undirected graph in DOT is read too,
//! in which a dashed edge is a move.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Diagnostic, Mark, Parsed, Role, Source};
use crate::ir::{Action, Conflicts, Listed, Listing, Span, StmtId, Tags, VarId, Variables};

/// What the names on a line are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    Nodes,
    Edges,
    Moves,
    Costs,
}

const HEADINGS: [(Section, &[&str]); 4] = [
    (Section::Nodes, &["node", "nodes", "variables", "vertices", "v"]),
    (Section::Edges, &["edge", "edges", "interference", "interferences", "conflicts", "e"]),
    (Section::Moves, &["move", "moves", "copy", "copies", "preference", "affinity"]),
    (Section::Costs, &["cost", "costs", "spill"]),
];
/// The words that can come second in a heading, as in `move edges:`.
const SECOND_WORDS: [&str; 4] = ["edges", "edge", "costs", "cost"];
/// The first edge must be among so many lines, on one of at most so many bytes.
const LINES_LOOKED_AT: usize = 50;
const LONGEST_LOOKED_AT: usize = 10_000;
/// The signs between two names, the longer ones first.
const DASHES: [&str; 8] = ["interferes with ", "<->", "↔", "---", "--", "-", "–", "—"];
const COPIES: [&str; 6] = [":=", "=", "<-", "←", "...", ".."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token<'a> {
    Name(&'a str, Span),
    Dash,
    Copy,
    Other(char),
}

/// Whether the text has an edge where no program would have one: first, or under a heading.
pub fn is_like(source: &Source) -> bool {
    let (mut is_headed, mut lines) = (false, first_lines(source).enumerate());
    while let Some((nth, line)) = lines.next() {
        let (section, rest) =
            heading(&line).map_or((None, &line[..]), |(section, rest)| (Some(section), rest));
        // `E = {(1,2)}` by itself is a flow graph.
        is_headed |= matches!(line[0], Token::Name(word, _) if word.len() > 1)
            && section == Some(Section::Edges);
        if is_frame(&line, nth == 0) || section == Some(Section::Nodes) || rest.is_empty() {
            continue;
        }
        let text = source.text();
        let is_edge = match rest {
            // One subtraction alone is an expression.
            [Token::Name(..), Token::Dash, Token::Name(..) | Token::Other('{'), more @ ..] => {
                is_headed
                    || !text.contains('-')
                    || text.contains("--")
                    || more.contains(&Token::Other(','))
                    || lines.next().is_some()
            }
            _ if rest.contains(&Token::Copy) => false,
            [Token::Other('(' | '{'), ..] => is_headed,
            // One labelled line alone is a statement.
            [Token::Name(..), Token::Other(':'), ..] => {
                is_headed && lines.any(|(_, next)| next.get(1) == Some(&Token::Other(':')))
            }
            _ => false,
        };
        return is_edge && text.matches("->").count() == text.matches("<->").count();
    }
    false
}

/// Whether the text starts as lists of neighbours do, `a: b, c` and then `b: a`. So may a listing.
pub fn may_be(source: &Source) -> bool {
    let lines: Vec<_> =
        first_lines(source).take_while(|line| line.get(1) == Some(&Token::Other(':'))).collect();
    let is_listed = |head: &Token| {
        let mut listed = lines.iter().flat_map(|line| &line[2..]);
        listed
            .any(|other| matches!((head, other), (Token::Name(a, _), Token::Name(b, _)) if a == b))
    };
    lines.len() > 1
        && lines[1..].iter().all(|line| is_listed(&line[0]))
        && !source.text().contains("goto")
}

fn first_lines(source: &Source) -> impl Iterator<Item = Vec<Token<'_>>> {
    let lines =
        source.lines().take(LINES_LOOKED_AT).filter(|line| line.range().len() <= LONGEST_LOOKED_AT);
    lines.map(|line| tokens(source, code(source, line))).filter(|line| !line.is_empty())
}

pub fn parse(source: &Source) -> Parsed {
    let (mut reader, mut section, mut is_first) = (Reader::default(), Section::Edges, true);
    for line in source.lines() {
        let span = code(source, line);
        let (all, text) = (tokens(source, span), source.slice(span).trim());
        reader
            .parsed
            .marks
            .push(Mark { span: Span::new(span.end(), line.end()), role: Role::Comment });
        if all.is_empty() || is_frame(&all, std::mem::take(&mut is_first)) {
            continue;
        }
        let is_read = all.split(|&token| token == Token::Other(';')).all(|part| {
            let (own, part) = heading(part).unwrap_or((section, part));
            let (part, attributes) = part.split_at(
                part.iter().position(|&it| it == Token::Other('[')).unwrap_or(part.len()),
            );
            let is_dashed =
                attributes.iter().any(|it| matches!(it, Token::Name("dashed" | "dotted", _)));
            let own = if is_dashed { Section::Moves } else { own };
            // A heading alone on its line holds for the lines below it, as DOT's `edge [style=dashed]` does.
            if part.is_empty() && (attributes.is_empty() || own != Section::Nodes) {
                section = own;
            }
            reader.part(own, part).is_some()
        });
        if !is_read {
            let message = "this is not part of an interference graph: write an edge as a -- b, a move as a = b, \
                           and a spill cost as cost a = 10, with two different names to an edge or a move";
            reader.parsed.diagnostics.push(Diagnostic::error(span, message));
        }
        let (code, tags, line) =
            (Action::Nothing.into(), Tags::default(), source.line_of(span.start()));
        reader.statements.push(Listed { code, tags, text: text.into(), span, line, made: None });
    }
    reader.finish()
}

#[derive(Default)]
struct Reader<'a> {
    parsed: Parsed,
    ids: FxHashMap<&'a str, VarId>,
    variables: Variables,
    conflicts: Conflicts,
    statements: Vec<Listed>,
}

impl<'a> Reader<'a> {
    fn node(&mut self, name: &'a str, span: Span) -> VarId {
        self.parsed.marks.push(Mark { span, role: Role::Variable });
        *self.ids.entry(name).or_insert_with(|| {
            self.conflicts.cost.push(1.0);
            self.variables.names.push(name.into())
        })
    }

    fn part(&mut self, section: Section, mut rest: &[Token<'a>]) -> Option<()> {
        use Token::{Copy, Dash, Name, Other};
        // The node that further names are joined to, and whether by a move.
        let (mut source, mut last, mut is_move) = (None, None, section == Section::Moves);
        loop {
            rest = match (section, rest) {
                (_, []) => return Some(()),
                (
                    Section::Costs,
                    &[Name(name, span), Copy | Other(':'), Name(cost, _), ref after @ ..],
                )
                | (Section::Costs, &[Name(name, span), Name(cost, _), ref after @ ..]) => {
                    let node = self.node(name, span);
                    self.conflicts.cost[node] =
                        cost.parse().ok().filter(|cost: &f64| cost.is_finite())?;
                    after
                }
                (Section::Costs, [Name(..) | Dash | Copy, ..]) => return None,
                (Section::Nodes, &[Name(name, span), ref after @ ..]) => {
                    self.node(name, span);
                    after
                }
                (
                    _,
                    &[
                        Other('(' | '{'),
                        Name(a, here),
                        Other(','),
                        Name(b, there),
                        Other(')' | '}'),
                        ref after @ ..,
                    ],
                ) => {
                    let ends = [self.node(a, here), self.node(b, there)];
                    self.join(ends, section == Section::Moves)?;
                    after
                }
                (_, [Other(',' | '{' | '}'), after @ ..]) => after,
                (_, [sign @ (Dash | Copy | Other(':')), after @ ..]) => {
                    (source, is_move) = (Some(last?), *sign == Copy || section == Section::Moves);
                    let [Name(name, span), after @ ..] =
                        after.strip_prefix(&[Other('{')]).unwrap_or(after)
                    else {
                        rest = after;
                        (*sign == Other(':')).then_some(())?;
                        continue;
                    };
                    last = Some(self.node(name, *span));
                    // `x = 1` is a statement.
                    (*sign != Copy || name.parse::<f64>().is_err()).then_some(())?;
                    self.join([source?, last?], is_move)?;
                    after
                }
                (_, &[Name(name, span), ref after @ ..]) => {
                    let node = *last.insert(self.node(name, span));
                    match (source, after) {
                        (_, [Dash | Copy | Other(':'), ..]) => {}
                        (Some(source), _) => self.join([source, node], is_move)?,
                        (None, _) => source = last,
                    }
                    after
                }
                _ => return None,
            };
        }
    }

    fn join(&mut self, ends: [VarId; 2], is_move: bool) -> Option<()> {
        match is_move {
            true => self.conflicts.moves.push((StmtId::new(self.statements.len()), ends)),
            false => self.conflicts.edges.push(ends),
        }
        (ends[0] != ends[1]).then_some(())
    }

    fn finish(mut self) -> Parsed {
        self.parsed.marks.retain(|mark| !mark.span.range().is_empty());
        let listing = Listing::new("main".into(), self.variables, self.statements);
        self.parsed.functions.push(Listing { conflicts: Some(Rc::new(self.conflicts)), ..listing });
        self.parsed
    }
}

/// A line without its comment.
fn code(source: &Source, line: Span) -> Span {
    let text = source.slice(line);
    let end = ["//", "#"].iter().filter_map(|sign| text.find(sign)).min().unwrap_or(text.len());
    Span::new(line.start(), line.start() + end)
}

/// Whether a line opens or closes a graph in DOT, or is a title such as `Question 3` that comes `first`.
fn is_frame(line: &[Token], first: bool) -> bool {
    let is_title = matches!(line, [Token::Name(word, _), Token::Name(..), ..] if word.starts_with(char::is_uppercase))
        && !line.contains(&Token::Copy)
        && heading(line).is_none();
    let is_graph =
        |token: &Token| matches!(token, Token::Name(word, _) if word.eq_ignore_ascii_case("graph"));
    line == [Token::Other('}')]
        || !line.contains(&Token::Dash) && (line.iter().take(2).any(is_graph) || first && is_title)
}

/// The section that a line starts with the heading of, and the rest of the line. For DOT, that is what
/// follows `graph {`.
fn heading<'a, 'b>(line: &'b [Token<'a>]) -> Option<(Section, &'b [Token<'a>])> {
    let [Token::Name(word, _), rest @ ..] = line else { return None };
    if let ("graph", [Token::Other('{'), rest @ ..] | [_, Token::Other('{'), rest @ ..]) =
        (*word, rest)
    {
        return Some((Section::Edges, rest));
    }
    let (section, _) =
        HEADINGS.iter().find(|(_, words)| words.contains(&&*word.to_ascii_lowercase()))?;
    let rest = match rest {
        [Token::Name(second, _), after @ ..]
            if SECOND_WORDS.contains(&&*second.to_ascii_lowercase()) =>
        {
            after
        }
        _ if word.eq_ignore_ascii_case("spill") => return None,
        _ => rest,
    };
    match rest {
        [Token::Copy, rest @ ..] if rest.first() == Some(&Token::Other('{')) => {
            Some((*section, rest))
        }
        _ if word.len() == 1 => None,
        [Token::Other(':'), rest @ ..] => Some((*section, rest)),
        [] | [Token::Name(..) | Token::Other('(' | '['), ..] => Some((*section, rest)),
        _ => None,
    }
}

fn tokens(source: &Source, span: Span) -> Vec<Token<'_>> {
    let (mut rest, mut tokens) = (source.slice(span).trim_start(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let is_in_name = |&(at, sign): &(usize, char)| {
            sign.is_alphanumeric()
                || "_$%'".contains(sign)
                || sign == '.'
                    && at > 0
                    && rest[at + 1..].starts_with(|next: char| next.is_ascii_digit())
        };
        let name = rest.char_indices().find(|it| !is_in_name(it)).map_or(rest.len(), |(at, _)| at);
        let sign = |signs: &[&str]| {
            signs.iter().find(|&sign| rest.starts_with(sign)).map(|sign| sign.len())
        };
        let start = span.end() - rest.len();
        let (token, length) = match (sign(&DASHES), sign(&COPIES)) {
            (Some(length), _) => (Token::Dash, length),
            _ if name > 0 => (Token::Name(&rest[..name], Span::new(start, start + name)), name),
            (_, Some(length)) => (Token::Copy, length),
            _ => (Token::Other(first), first.len_utf8()),
        };
        tokens.extend((first != '"').then_some(token));
        rest = rest[length..].trim_start();
    }
    tokens
}
