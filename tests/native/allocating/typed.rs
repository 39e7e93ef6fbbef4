//! An interference graph with no program.

use crate::command::tacflow;
use crate::support::*;

/// The edges, the moves and the costs other than 1.
fn graph(text: &str) -> Option<[Vec<String>; 3]> {
    let study = tacflow::analyze(text, &Default::default()).ok()?;
    let (conflicts, names) = (study.body.listing.conflicts.clone()?, &study.body.variables);
    let pair = |ends: [_; 2]| {
        let mut ends = ends.map(|end| &names[end]);
        ends.sort_unstable();
        ends.concat()
    };
    let costs = conflicts
        .cost
        .iter_enumerated()
        .filter(|&(_, &cost)| cost != 1.0)
        .map(|(var, cost)| format!("{}{cost}", &names[var]));
    let mut all: [Vec<_>; 3] = [
        conflicts.edges.iter().copied().map(pair).collect(),
        conflicts.moves.iter().map(|it| pair(it.1)).collect(),
        costs.collect(),
    ];
    for list in &mut all {
        list.sort();
        list.dedup();
    }
    Some(all)
}

#[test]
fn it_is_read_the_same_however_it_is_written() {
    for text in [
        "a -- b, c\nb -- c\nc -- d\na = d\ncost b = 2.5",
        "a-b, a-c, b-c, c-d\nmove a, d\ncosts: b=2.5",
        "\u{feff}a – b – c – d\r\na – c\r\n\r\nd := a  // a copy\r\ncost b 2.5\r\n",
        "Interference graph\nedges: (a,b), (a,c), (b,c), (c,d)\nmoves: (a,d)\ncosts: b: 2.5",
        "# mine\nEdges:\n  a - b\n  a - c\n  b - c\n  c - d\nMoves:\n  a - d\nCosts:\n  b = 2.5",
        "Interference graph:\nV = {a, b, c, d}\nE = {{a,b}, {a,c}, {b,c}, {c,d}}\na .. d\ncost b = 2.5",
        "interference:\na: b c\nb: a c\nc: a, b, d\nd: c\nmoves: a <- d\ncost b = 2.5",
        "Question 3\nInterference edges:\na-b b-c a-c c-d\nMove edges:\na-d\nSpill costs:\nb = 2.5",
        "edges:\n(a, b)\n(a, c)\n(b, c)\n(c, d)\nmove edges: a <-> d\nspill cost b = 2.5",
        "a interferes with b, c\nc interferes with b, d\na = d\ncost b = 2.5",
        "a: b, c\nb: {a, c}\nc: a b d\nd: c\na = d\ncost b = 2.5",
        "graph {\nnode [shape=circle];\na -- b -- c -- d; a -- c;\nedge [style=dashed];\na -- d;\n}\ncost b = 2.5",
        "graph g {\n  a -- {b c};\n  \"b\" -- c -- d;\n  a -- d [style=dashed];\n}\ncost b = 2.5",
        "graph { a -- b; a -- c; b -- c; c -- d; a -- d [style=\"dotted\"] }\ncost b = 2.5",
    ] {
        assert_eq!(
            graph(text).map(|all| all.map(|list| list.join(" "))),
            Some(["ab ac bc cd", "ad", "b2.5"].map(String::from)),
            "{text}"
        );
    }
}

#[test]
fn programs_and_flow_graphs_are_not_taken_for_one() {
    for text in [
        "a - b",
        "A -> B\nB -> C",
        "E = {(1,2), (2,3)}",
        "edges: x = a - b\nprint x",
        "move: a = b\nprint a",
        "copy: x = y\nz = x",
        "node: x = y",
        "moves:\nx = y",
        "A: print B\nB: print A",
        "Sum x\nx = a - b",
        "edges:\nL: print x",
        "n--;\nprint(n);",
    ] {
        assert!(study(text).body.listing.conflicts.is_none(), "{text}");
    }
}

#[test]
fn a_line_that_is_no_part_of_one_is_named() {
    for text in [
        "a -- b\nb -- b",
        "a -- b\nb -- ",
        "a -- b\ncost a = high",
        "a -- b\nc = a + b",
        "a -- b\nx = 1",
    ] {
        let error = errors(text).remove(0);
        assert_eq!((error.line, error.message.contains("interference graph")), (2, true), "{text}");
    }
}

#[test]
fn the_command_colours_it_and_does_nothing_else_with_it() {
    let text = "a -- b, c\nb -- c\nd = a\ncost a = 9, b = 9";
    assert_eq!(tacflow("allocate -k 2 -", text).1, "a: R1\nb: R0\nc: spilled\nd: R1\n");
    assert!(tacflow("allocate -k 2 -", "(a,b), (b,c)").2.contains("write each edge as a -- b"));
    for command in ["liveness -", "run -", "allocate -k 2 --method linear-scan -"] {
        let (status, _, error) = tacflow(command, text);
        assert!(status == 1 && error.contains("an interference graph with no program"), "{error}");
    }
}
