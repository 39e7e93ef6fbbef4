//! A block's value table and its DAG, once some of its lines have been numbered.

use index_vec::{IndexVec, index_vec};

use crate::ir::print::shortened;
use crate::ir::{BlockId, Body, Term, VarId};
use crate::lesson::engine::prose::{called, count};
use crate::lesson::engine::{
    Column, Figure, FigureEdge, FigureNode, FigureStyle, Link, Prominence, Row, Table, Tone, Window,
};
use crate::study::Study;
use crate::transform::lvn::{Dag, Label, NodeId};

/// The most characters of a node's label, and of its names.
const WIDEST: usize = 16;

/// `#3, which is #1 + #2`
pub fn numbered(study: &Study, dag: &Dag, node: NodeId) -> String {
    format!("{}, which is {}", number(node), definition(&study.body, dag, node))
}

/// The table, after so many `lines` or else all.
pub fn table(
    study: &Study,
    block: BlockId,
    dag: &Dag,
    lines: Option<usize>,
    window: &Window,
) -> Table {
    let (body, done) = (&*study.body, lines.unwrap_or(dag.lines.len()));
    let names = dag.names(done);
    let row = |index: usize| {
        let node = NodeId::new(index);
        let cells = [definition(body, dag, node), listed(body, &names[node])];
        Row {
            link: Link::Statement(dag.nodes[node].statement).to_string(),
            ..Row::named(number(node), cells.map(|it| Some(it).into()))
        }
    };
    let (caption, columns) =
        (format!("Values of {}", called(study, block)), ["is", "names"].map(Column::titled));
    let current = lines.and_then(|lines| value_of(dag, lines)).map(NodeId::index);
    Table::new(&caption, columns.into(), made(dag, done), window, row).by("Value").at(current)
}

/// The DAG at the same point. It is laid out whole, so that it grows in place.
pub fn figure(study: &Study, block: BlockId, dag: &Dag, lines: Option<usize>) -> Option<Figure> {
    let (body, done) = (&*study.body, lines.unwrap_or(dag.lines.len()));
    let shown: Vec<_> = dag.nodes.indices().filter(|&node| !dag.nodes[node].is_spare).collect();
    if shown.is_empty() || shown.len() > Figure::MOST_NODES {
        return None;
    }
    let (names, made, current) =
        (dag.names(done), made(dag, done), lines.and_then(|lines| value_of(dag, lines)));
    let mut ever: IndexVec<NodeId, Vec<VarId>> = index_vec![Vec::new(); dag.nodes.len()];
    for &(var, node) in dag.lines.iter().flat_map(|line| &line.names) {
        node.into_iter().for_each(|node| ever[node].push(var));
    }
    let text = |node: NodeId, names: &[VarId]| {
        let label = shortened(&dag.nodes[node].label.text(body), WIDEST);
        if names.is_empty() {
            label
        } else {
            format!("{label}  {}", shortened(&listed(body, names), WIDEST))
        }
    };
    let node = |&id: &NodeId| FigureNode {
        text: if id.index() < made { text(id, &names[id]) } else { String::new() },
        room: text(id, &ever[id]).chars().count(),
        link: Link::Statement(dag.nodes[id].statement).to_string(),
        tone: (current == Some(id)).then_some(Tone::Current),
        faint: id.index() >= made,
        round: dag.nodes[id].operands.is_empty(),
        ..FigureNode::default()
    };
    let edges = shown.iter().enumerate().flat_map(|(from, &id)| {
        let places =
            dag.nodes[id].operands.iter().filter_map(|operand| shown.binary_search(operand).ok());
        places.map(move |to| FigureEdge {
            from,
            to,
            hidden: id.index() >= made,
            ..FigureEdge::default()
        })
    });
    let edges: Vec<_> = edges.collect();
    let sizes = [
        shown.iter().filter(|id| id.index() < made).count(),
        edges.iter().filter(|it| !it.hidden).count(),
    ];
    Some(Figure {
        title: format!(
            "The DAG of {}: {}, {}",
            called(study, block),
            count(sizes[0], "node"),
            count(sizes[1], "edge")
        ),
        style: FigureStyle::Layered,
        prominence: Prominence::Answer,
        nodes: shown.iter().map(node).collect(),
        edges,
    })
}

/// How many nodes so many lines have made.
fn made(dag: &Dag, lines: usize) -> usize {
    dag.lines[..lines].last().map_or(0, |line| line.nodes)
}

/// The value that the last of so many lines comes to.
fn value_of(dag: &Dag, lines: usize) -> Option<NodeId> {
    let line = dag.lines[..lines].last()?;
    line.names
        .iter()
        .rev()
        .find_map(|&(_, node)| node)
        .or(line.findings.last().map(|(_, it)| it.node()))
}

fn number(node: NodeId) -> String {
    format!("#{}", node.index() + 1)
}

fn listed(body: &Body, names: &[VarId]) -> String {
    let listed = names
        .iter()
        .take(WIDEST)
        .map(|&var| &body.variables[var])
        .chain((names.len() > WIDEST).then_some("…"));
    listed.collect::<Vec<_>>().join(", ")
}

/// `#1 + #2`
fn definition(body: &Body, dag: &Dag, node: NodeId) -> String {
    let (node, label) =
        (&dag.nodes[node], shortened(&dag.nodes[node].label.text(body), 2 * WIDEST));
    let operands: Vec<_> = node.operands.iter().take(WIDEST).map(|&it| number(it)).collect();
    match (&node.label, &operands[..]) {
        (Label::Term(Term::Var(_)), _) => format!("what {label} held"),
        (_, []) => label,
        (Label::Term(Term::Binary(_)), [left, right]) => format!("{left} {label} {right}"),
        _ => format!("{label} {}", operands.join(", ")),
    }
}
