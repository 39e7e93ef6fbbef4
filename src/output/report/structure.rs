//! The shape of a graph, as data and as a table.

use std::io::{self, Write};

use serde::Serialize;
use tsify::Tsify;

use super::text::columns;
use crate::cfg::{self, Loops};
use crate::ir::{BlockId, BlockSet, PerBlock};
use crate::lesson::prose::estimate;
use crate::limits::{self, Exceeded};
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

/// Refuses frontiers and loops that, written out, would have too many members.
fn check_size(frontiers: &PerBlock<BlockSet>, loops: &Loops) -> Result<(), Exceeded> {
    let in_loops = loops.natural.iter().map(|each| each.size);
    let members: u64 =
        frontiers.iter().map(BlockSet::len).chain(in_loops).map(|count| count as u64).sum();
    if members > limits::SNAPSHOT_MEMBERS { Err(Exceeded::Snapshots) } else { Ok(()) }
}

impl<'a> StructureReport<'a> {
    /// Writes out the shape of `study`.
    pub fn of(study: &'a Study) -> Result<Self, Exceeded> {
        let (cfg, frontiers, loops) = (&study.cfg, study.frontiers()?, study.loops());
        check_size(&frontiers, &loops)?;
        let (dominators, post, frequencies) =
            (study.dominators(), study.post_dominators(), &*study.frequencies()?);
        let blocks = || cfg.blocks.indices();
        let natural = loops.in_source_order().map(|id| LoopReport {
            header: loops.natural[id].header.index(),
            blocks: indices(&loops.blocks(cfg, id)),
            depth: loops.natural[id].depth,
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
        writeln!(out, "suggested order: {}", list(&self.order))
    }
}
