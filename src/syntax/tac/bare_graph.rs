//! A graph with no code in it: arrows such as `A -> B, C`, pairs such as `(1,2)` or `1 2`, or a
//! DOT `digraph`. Each node is an empty block. The first edge starts at the entry, and a node with
//! no successor leaves the function. Nodes called ENTRY and EXIT are no blocks.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::ir::{Action, Flow, Listed, Listing, Span, Statement, StmtId, Tags, Target, Variables};
use crate::limits;
use crate::syntax::tac::lines::marks::{add_marks, skip_title};
use crate::syntax::tac::lines::prose;
use crate::syntax::tac::tokens::lexer::{self, Semicolon};
use crate::syntax::tac::tokens::token::{
    Kind, Token, Tokens, bracket_length, mark, split_at_commas,
};
use crate::syntax::{Diagnostic, Parsed, Role, Source};

/// The parts of `->` and `-->`.
const ARROW: &[&str] = &["-", "->"];

pub fn parse(source: &Source) -> Parsed {
    let lexed = lexer::lex(source, Semicolon::EndsStatement);
    let (mut graph, mut parsed) = (Graph::default(), Parsed::default());
    let start = lexed.tokens.iter().take(2).position(|token| token.is_word(&["digraph"]));
    let mut lines = lexed.lines.iter().map(|line| &lexed.tokens[line.clone()]);
    let is_graph = match start {
        Some(start) => graph.dot(&lexed.tokens[start..]).is_some(),
        None => {
            let mut is_read = |line: Tokens| {
                let is_title = graph.nodes.is_empty()
                    && prose::is_capitalised(&line[0])
                    && line.iter().all(|token| {
                        !token.is_any(&["->", "=", "("]) && (!token.is(":") || line.len() == 2)
                    });
                if is_title {
                    skip_title(line, &mut parsed);
                }
                is_title || line.split(|token| token.is(";")).all(|part| graph.line(part).is_some())
            };
            lines.all(&mut is_read) && graph.edges > 0
        }
    };
    if !is_graph {
        return Diagnostic::error(Span::default(), "this is not a graph").into();
    }
    parsed.functions.push(graph.into_function(source));
    add_marks(&lexed, &mut parsed);
    parsed
}

#[derive(Default)]
struct Graph {
    /// Each node's name, first mention and successors.
    nodes: IndexVec<StmtId, (String, Span, Vec<StmtId>)>,
    ids: FxHashMap<String, StmtId>,
    edges: usize,
    /// Where the first edge starts.
    first: Option<StmtId>,
}

impl Graph {
    fn node(&mut self, token: &Token) -> Option<StmtId> {
        let name = match token.kind {
            Kind::Word | Kind::Number => token.name().into_owned(),
            // A set has spaces between its members.
            Kind::Text => token.name().trim_matches(['"', '\'']).replace(char::is_whitespace, "_"),
            Kind::Symbol | Kind::Unknown => return None,
        };
        token.role.set(Role::Label);
        let nodes = &mut self.nodes;
        Some(
            *self
                .ids
                .entry(name.clone())
                .or_insert_with(|| nodes.push((name, token.span, Vec::new()))),
        )
    }

    fn edge(&mut self, from: StmtId, to: StmtId) {
        self.nodes[from].2.push(to);
        self.edges += 1;
        self.first.get_or_insert(from);
    }

    /// One line of arrows or of pairs, or a set of either such as `E = {(1,2), (2,3)}`.
    fn line(&mut self, line: Tokens) -> Option<()> {
        let (is_set, line) = match line {
            [_, equals, open, rest @ ..] if equals.is("=") && open.is("{") => (true, rest),
            _ => (false, line),
        };
        // Two lower-case words are more likely a statement with a mistake in it.
        let is_node = |token: &Token| {
            token.kind == Kind::Number
                || token.text.len() <= 3 && token.text.starts_with(char::is_uppercase)
        };
        if let [from, to] | [from, _, to] = line
            && (line.len() == 2 || line[1].is(","))
            && is_node(from)
            && is_node(to)
        {
            let (from, to) = (self.node(from)?, self.node(to)?);
            self.edge(from, to);
            return Some(());
        }
        let mut source = None;
        for item in split_at_commas(line) {
            let item: Vec<_> = item.iter().filter(|token| !token.is_any(&["{", "}"])).collect();
            match item[..] {
                [] => {}
                [open, from, comma, to, close]
                    if open.is("(") && comma.is(",") && close.is(")") =>
                {
                    let (from, to) = (self.node(from)?, self.node(to)?);
                    self.edge(from, to);
                }
                [only] if is_set && source.is_none() => drop(self.node(only)?),
                [further] => {
                    let to = self.node(further)?;
                    self.edge(source?, to);
                }
                _ => {
                    let (mut last, mut is_led_to) = (None, false);
                    for (at, token) in item.iter().enumerate() {
                        let is_arrow =
                            |at: usize| item.get(at).is_some_and(|each| each.is_any(ARROW));
                        if is_arrow(at) || token.is(":") && at == 1 && is_node(item[0]) {
                            (source, is_led_to) = (last, !token.is(":"));
                            continue;
                        }
                        // Only short names can do without a comma between them.
                        (at == 0 || is_led_to || is_node(token)).then_some(())?;
                        last = Some(self.node(token)?);
                        if is_led_to || at > 0 && !is_arrow(at + 1) {
                            self.edge(source?, last?);
                        }
                        is_led_to = false;
                    }
                    let has_tip = |token: &&Token| token.is_any(&["->", ":"]);
                    let has_shaft = |pair: &[&Token]| !pair[0].is("-") || pair[1].is("->");
                    (item.iter().any(has_tip) && item.windows(2).all(has_shaft)).then_some(())?;
                }
            }
        }
        Some(())
    }

    /// `digraph g { a -> b; b -> {c d} [color=red] }`. Attributes are skipped, labels among them.
    fn dot(&mut self, tokens: Tokens) -> Option<()> {
        tokens[0].role.set(Role::Keyword);
        let mut rest = &tokens[tokens.iter().position(|token| token.is("{"))? + 1..];
        // The nodes that an arrow would lead from, and those that one leads from to the next.
        let (mut last, mut sources): (Vec<StmtId>, Vec<StmtId>) = Default::default();
        while let [first, after @ ..] = rest {
            let length = match after {
                _ if first.is("[") => bracket_length(rest)?,
                [sign, _, ..] if sign.is("=") => 3,
                [_, ..] if first.is(":") => 2,
                [name, ..] if first.is_word(&["subgraph"]) => 1 + usize::from(!name.is("{")),
                _ => usize::from(first.is_word(&["node", "edge", "graph"])),
            };
            if length > 0 {
                mark(&rest[..length], Role::Skipped);
                rest = &rest[length..];
                continue;
            }
            let group = first
                .is("{")
                .then(|| after.iter().position(|token| token.is_any(&["{", "}"])))
                .flatten();
            let is_joined = |&end: &usize| {
                !sources.is_empty() || after.get(end + 1).is_some_and(|next| next.is("->"))
            };
            let members;
            (members, rest) = match group.filter(is_joined) {
                Some(end) => (&after[..end], &after[end + 1..]),
                None => (&rest[..1], after),
            };
            if first.is("->") {
                sources = std::mem::take(&mut last);
                continue;
            }
            let names = members.iter().filter(|token| !token.is_any(&[";", ",", "{", "}"]));
            last = names.map(|name| self.node(name)).collect::<Option<_>>()?;
            if sources.len().saturating_mul(last.len()) + self.edges > limits::STATEMENTS {
                return None;
            }
            for from in std::mem::take(&mut sources) {
                last.iter().for_each(|&to| self.edge(from, to));
            }
        }
        (!self.nodes.is_empty()).then_some(())
    }

    /// The nodes that are blocks, from the entry on.
    fn blocks(&self) -> Vec<StmtId> {
        let called = |word| self.nodes.position(|node| node.0.eq_ignore_ascii_case(word));
        let is_led_to = |id| self.nodes.iter().any(|node| node.2.contains(&id));
        let exit = called("exit").filter(|&id| self.nodes[id].2.is_empty() && is_led_to(id));
        let start = called("entry").or(self.first).unwrap_or(StmtId::new(0));
        let entry = match self.nodes[start].2[..] {
            [only] if called("entry").is_some() && !is_led_to(start) && Some(only) != exit => only,
            _ => start,
        };
        let others = self
            .nodes
            .indices()
            .filter(|&id| ![Some(start), Some(entry), exit].contains(&Some(id)));
        [entry].into_iter().chain(others).collect()
    }

    fn into_function(self, source: &Source) -> Listing {
        let blocks = self.blocks();
        let mut places = index_vec![Target::Exit; self.nodes.len()];
        for (place, &node) in blocks.iter().enumerate() {
            places[node] = Target::At(place.into());
        }
        let statement = |&node: &StmtId| {
            let (name, span, successors) = &self.nodes[node];
            let (targets, names): (Vec<_>, Vec<_>) = match successors.is_empty() {
                true => (vec![Target::Exit], vec!["EXIT"]),
                false => successors.iter().map(|&to| (places[to], &*self.nodes[to].0)).unzip(),
            };
            let flow = Flow::AnyOf { targets: targets.into(), or_next: false };
            Listed {
                made: None,
                code: Statement { action: Action::Arrows, flow },
                tags: Tags { heading: Some(name.as_str().into()), ..Tags::default() },
                text: format!("{name} -> {}", names.join(", ")).into(),
                span: Span::at(span.start()),

                line: source.line_of(span.start()),
            }
        };
        Listing::new("main".into(), Variables::default(), blocks.iter().map(statement).collect())
    }
}
