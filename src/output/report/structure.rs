//! The shape of a graph, as data and as a table.

use std::io::{self, Write};

use serde::Serialize;
use tsify::Tsify;

use super::text::columns;
use crate::cfg::{self, DepthFirst, EdgeClass, ListedLoop, Loops};
use crate::ir::{BitSet, BlockId, BlockSet};
use crate::lesson::prose::estimate;
use crate::limits::{self, Budget, Exceeded};
use crate::study::Study;

/// Dominators, loops and frequencies. Blocks are referred to by index.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct StructureReport<'a> {
    /// Each block's name.
    pub names: Vec<&'a str>,
    /// Each block's immediate dominator. The entry and unreachable blocks have none.
    pub idom: Vec<Option<usize>>,
    /// Each block's immediate post-dominator, if a block is that.
    pub ipdom: Vec<Option<usize>>,
    /// Each block's dominance frontier.
    pub frontier: Vec<Vec<usize>>,
    /// The natural loops, by header.
    pub loops: Vec<LoopReport>,
    /// Whether every cycle is a natural loop.
    pub reducible: bool,
    /// The cycles that are not.
    pub irreducible: Vec<IrreducibleReport>,
    /// The source and target of each critical edge.
    pub critical_edges: Vec<[usize; 2]>,
    /// How often each block is expected to run for one run of the function.
    pub frequency: Vec<f64>,
    /// The blocks at which a trip count was capped.
    pub capped: Vec<usize>,
    /// The blocks whose frequency is saturated.
    pub saturated: Vec<usize>,
    /// The block order that the frequencies suggest.
    pub order: Vec<usize>,
    /// The cyclomatic complexity.
    pub complexity: usize,
    /// Each block's place in the order in which a depth-first search finds them, from 0.
    pub preorder: Vec<Option<usize>>,
    /// The same for the order in which it finishes them.
    pub postorder: Vec<Option<usize>>,
    /// What each edge is to that search, in the order of `analyze`. An unreachable one is nothing.
    pub edge_kinds: Vec<Option<EdgeClass>>,
    /// For each block, the blocks whose branch it depends on.
    pub control_dependence: Vec<Vec<usize>>,
}

/// A natural loop.
#[derive(Debug, Serialize, Tsify)]
pub struct LoopReport {
    /// Its header.
    pub header: usize,
    /// All its blocks.
    pub blocks: Vec<usize>,
    /// 1 for a loop that is in no other.
    pub depth: usize,
}

/// A cycle with more than one way in.
#[derive(Debug, Serialize, Tsify)]
pub struct IrreducibleReport {
    /// Its blocks.
    pub blocks: Vec<usize>,
    /// Those at which it can be entered.
    pub entries: Vec<usize>,
}

fn indices(set: &BlockSet) -> Vec<usize> {
    set.iter().map(BlockId::index).collect()
}

/// Refuses sets that, written out, would have too many members.
fn check_size(sizes: impl Iterator<Item = usize>) -> Result<(), Exceeded> {
    let members: u64 = sizes.map(|count| count as u64).sum();
    if members > limits::SNAPSHOT_MEMBERS { Err(Exceeded::Snapshots) } else { Ok(()) }
}

impl<'a> StructureReport<'a> {
    /// Writes out the shape of `study`.
    pub fn of(study: &'a Study) -> Result<Self, Exceeded> {
        let (cfg, frontiers, loops) = (&study.cfg, study.frontiers()?, study.loops());
        let (listed, control) = (
            loops.listed(cfg, study.options.loop_per_edge, &mut Budget::default())?,
            study.control_dependence()?,
        );
        let dependences = control.edges.iter().map(BitSet::len);
        check_size(
            frontiers
                .iter()
                .map(BlockSet::len)
                .chain(listed.iter().map(|it| it.size))
                .chain(dependences),
        )?;
        let search = DepthFirst::of(cfg);
        let (dominators, post, frequencies) =
            (study.dominators(), study.post_dominators(), &*study.frequencies()?);
        let blocks = || cfg.blocks.indices();
        let natural = listed.iter().map(|ListedLoop { id, back_edges, .. }| LoopReport {
            header: loops.natural[*id].header.index(),
            blocks: indices(&Loops::closed_by(cfg, back_edges)),
            depth: loops.natural[*id].depth,
        });
        let irreducible = loops.irreducible.iter().map(|cycle| IrreducibleReport {
            blocks: indices(&cycle.blocks),
            entries: indices(&cycle.entries),
        });
        let critical = cfg.edges.iter_enumerated().filter(|&(id, _)| cfg.is_critical(id));
        let mut critical_edges: Vec<_> =
            critical.map(|(_, edge)| [edge.from.index(), edge.to.index()]).collect();
        critical_edges.sort();
        Ok(Self {
            names: blocks().map(|block| study.name(block)).collect(),
            idom: blocks().map(|block| dominators.immediate(block).map(BlockId::index)).collect(),
            ipdom: blocks().map(|block| post.immediate(block).map(BlockId::index)).collect(),
            frontier: frontiers.iter().map(indices).collect(),
            loops: natural.collect(),
            reducible: loops.irreducible.is_empty(),
            irreducible: irreducible.collect(),
            critical_edges,
            frequency: frequencies.of_block.raw.clone(),
            capped: blocks()
                .filter(|&block| frequencies.capped[block])
                .map(BlockId::index)
                .collect(),
            saturated: blocks()
                .filter(|&block| frequencies.is_saturated(block))
                .map(BlockId::index)
                .collect(),
            order: cfg::suggested_order(cfg, frequencies).into_iter().map(BlockId::index).collect(),
            complexity: cfg::cyclomatic_complexity(cfg),
            preorder: search.pre.raw,
            postorder: search.post.raw,
            edge_kinds: search.classes.raw,
            control_dependence: blocks()
                .map(|block| indices(&control.branches(cfg, block)))
                .collect(),
        })
    }

    /// A row for each block, and then the loops and the critical edges.
    pub fn write_table(&self, study: &Study, out: &mut dyn Write) -> io::Result<()> {
        let name = |block: Option<usize>| block.map_or("-", |block| self.names[block]).to_string();
        let list = |blocks: &[usize]| {
            blocks.iter().map(|&block| self.names[block]).collect::<Vec<_>>().join(" ")
        };
        let row = |block: usize| {
            let marks = [(&self.capped, " (capped)"), (&self.saturated, " (saturated)")];
            let marks: String = marks
                .into_iter()
                .filter(|(blocks, _)| blocks.binary_search(&block).is_ok())
                .map(|(_, mark)| mark)
                .collect();
            let frequency = estimate(self.frequency[block]) + &marks;
            vec![
                name(Some(block)),
                name(self.idom[block]),
                name(self.ipdom[block]),
                frequency,
                format!("{{{}}}", list(&self.frontier[block])),
            ]
        };
        columns(
            &["block", "idom", "ipdom", "frequency", "frontier"],
            (0..self.names.len()).map(row),
            out,
        )?;

        for LoopReport { header, blocks, depth } in &self.loops {
            let exits =
                Loops::exits(&study.cfg, &blocks.iter().copied().map(BlockId::new).collect());
            let exits = exits.into_iter().map(|(from, edge)| {
                let to = edge.map_or("EXIT", |edge| study.name(study.cfg.edges[edge].to));
                format!("{}->{to}", study.name(from))
            });
            writeln!(
                out,
                "loop: header={} depth={depth} blocks={{{}}} exits={{{}}}",
                self.names[*header],
                list(blocks),
                exits.collect::<Vec<_>>().join(" ")
            )?;
        }
        for IrreducibleReport { blocks, entries } in &self.irreducible {
            writeln!(
                out,
                "irreducible cycle: blocks={{{}}} entries={{{}}}",
                list(blocks),
                list(entries)
            )?;
        }
        let critical: Vec<_> = self
            .critical_edges
            .iter()
            .map(|&[from, to]| format!("{}->{}", self.names[from], self.names[to]))
            .collect();
        writeln!(out, "reducible: {}", if self.reducible { "yes" } else { "no" })?;
        writeln!(out, "critical edges: {{{}}}", critical.join(" "))?;
        writeln!(out, "suggested order: {}", list(&self.order))?;
        for class in EdgeClass::ALL {
            let edges = study
                .cfg
                .edges
                .iter()
                .zip(&self.edge_kinds)
                .filter(|(_, kind)| **kind == Some(class));
            let edges: Vec<_> = edges
                .map(|(edge, _)| format!("{}->{}", study.name(edge.from), study.name(edge.to)))
                .collect();
            writeln!(out, "{} edges: {{{}}}", class.name(), edges.join(" "))?;
        }
        for (name, branches) in
            self.names.iter().zip(&self.control_dependence).filter(|(_, it)| !it.is_empty())
        {
            writeln!(out, "control dependence: {name} on {{{}}}", list(branches))?;
        }
        writeln!(out, "cyclomatic complexity: {}", self.complexity)
    }
}
