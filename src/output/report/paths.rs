//! Paths from the entry, as data and as a list.

use std::io::{self, Write};

use serde::Serialize;
use tsify::Tsify;

use crate::cfg::{self, Edge, EdgeId, PathEnd, PathSearch};
use crate::ir::BlockId;
use crate::limits::{self, Budget, Exceeded};
use crate::study::Study;

/// Some of a function's paths, in the order in which a depth-first search finds them.
#[derive(Debug, Serialize, Tsify)]
pub struct PathsReport {
    /// At most 1,000 paths.
    pub paths: Vec<PathReport>,
    /// Whether there are more after these.
    pub truncated: bool,
    /// The cyclomatic complexity.
    pub complexity: usize,
}

/// A path from the entry.
#[derive(Debug, Serialize, Tsify)]
pub struct PathReport {
    /// Its blocks, by index.
    pub blocks: Vec<usize>,
    /// Its edges, by index, which tell apart paths along parallel edges.
    pub edges: Vec<usize>,
    /// Why it stops.
    pub end: PathEnd,
}

impl PathsReport {
    /// The paths that come after the first `skip`.
    pub fn of(Study { cfg, .. }: &Study, skip: usize) -> Result<Self, Exceeded> {
        let mut search = PathSearch::new(cfg);
        search.skip_paths(skip, &mut Budget::default())?;
        let (mut paths, mut members) = (Vec::new(), 0);
        // Very long paths are cut off sooner, so that the report stays within its own limit.
        while paths.len() < limits::PATHS
            && members + 2 * cfg.blocks.len() as u64 <= limits::SNAPSHOT_MEMBERS
        {
            let Some(path) = search.next_path() else { break };
            members += 2 * path.edges.len() as u64;
            let blocks = path.blocks(cfg).into_iter().map(BlockId::index).collect();
            paths.push(PathReport {
                blocks,
                edges: path.edges.into_iter().map(EdgeId::index).collect(),
                end: path.end,
            });
        }
        Ok(Self {
            paths,
            truncated: search.finish_next().is_some(),
            complexity: cfg::cyclomatic_complexity(cfg),
        })
    }

    /// The paths that leave the function, and then those that stop in a loop.
    pub fn write_list(&self, study: &Study, skip: usize, out: &mut dyn Write) -> io::Result<()> {
        let step = |edge: &Edge| {
            let condition = study.condition(&edge.departure).map(|holds| format!("[{holds}]->"));
            format!(" -{} {}", condition.as_deref().unwrap_or(">"), study.name(edge.to))
        };
        let steps: Vec<_> = study.cfg.edges.iter().map(step).collect();
        for (end, word) in [(PathEnd::Exit, "exit"), (PathEnd::Loop, "loop")] {
            for path in self.paths.iter().filter(|path| path.end == end) {
                write!(out, "{word}: {}", study.name(study.cfg.entry()))?;
                path.edges.iter().try_for_each(|&edge| out.write_all(steps[edge].as_bytes()))?;
                writeln!(out)?;
            }
        }
        write_totals(self.paths.len(), self.truncated.then_some(skip), self.complexity, out)
    }
}

/// The last lines of a list of `count` paths. If more follow, it gives how many were `skipped`.
pub fn write_totals(
    count: usize,
    skipped: Option<usize>,
    complexity: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let more =
        skipped.map(|skipped| format!(" (truncated; --skip {} lists the next)", skipped + count));
    writeln!(out, "paths: {count}{}\ncyclomatic complexity: {complexity}", more.unwrap_or_default())
}
