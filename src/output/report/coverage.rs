//! What a criterion asks tests to cover, as data and as a list.

use std::io::{self, Write};
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use crate::cfg::{self, EdgeId, PathEnd};
use crate::coverage::{self, Criterion, Need, Requirement, Route};
use crate::ir::{BitSet, BlockId};
use crate::lesson::{coverage_subject, prose};
use crate::study::{Refusal, Study};

/// Up to 1,000 requirements of a criterion. Blocks, edges and requirements are referred to by index.
#[derive(Debug, Serialize, Tsify)]
pub struct CoverageReport {
    /// Each block's name.
    pub names: Vec<Rc<str>>,
    /// What is to be covered.
    pub paths: Vec<RequirementReport>,
    /// Whether more may come after these.
    pub truncated: bool,
    /// The cyclomatic complexity.
    pub complexity: usize,
    /// A few paths from the entry to an exit that cover all of these that any can.
    pub tests: Vec<TestReport>,
    /// What came of each run that was asked for.
    pub runs: Vec<TickReport>,
}

/// What one run ticks off.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct TickReport {
    /// What it covers, which is nothing unless it comes to its end.
    pub covers: Vec<usize>,
    /// Why it does not.
    pub error: Option<String>,
}

/// A path that tests must go through.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct RequirementReport {
    /// Its blocks.
    pub blocks: Vec<usize>,
    /// Its edges.
    pub edges: Vec<usize>,
    /// Whether it comes back to its start or else ends at an exit, if it does either.
    pub end: Option<PathEnd>,
    /// The variable whose value it carries, if the criterion is about those.
    pub variable: Option<Rc<str>>,
    /// The line that defines that, or `entry`.
    pub definition: Option<String>,
    /// The lines that use it.
    pub uses: Vec<String>,
}

/// A path from the entry to an exit.
#[derive(Debug, Serialize, Tsify)]
pub struct TestReport {
    /// Its blocks.
    pub blocks: Vec<usize>,
    /// Its edges.
    pub edges: Vec<usize>,
    /// What it covers.
    pub covers: Vec<usize>,
}

fn indices(Route { blocks, edges }: &Route) -> (Vec<usize>, Vec<usize>) {
    (
        blocks.iter().copied().map(BlockId::index).collect(),
        edges.iter().copied().map(EdgeId::index).collect(),
    )
}

fn needs(covered: &BitSet<Need>) -> Vec<usize> {
    covered.iter().map(Need::index).collect()
}

impl CoverageReport {
    /// The requirements after the first `skip`, and what some `runs` cover. Each is given by its inputs.
    pub fn of(
        study: &Rc<Study>,
        criterion: Criterion,
        skip: usize,
        runs: &[String],
    ) -> Result<Self, Refusal> {
        let study = &*coverage_subject(study, criterion, !runs.is_empty())?;
        let (found, cfg) = (study.coverage(criterion, skip)?, &study.cfg);
        let requirement = |Requirement { route, carries, .. }: &Requirement| {
            let ((blocks, edges), line) = (indices(route), |id| prose::number(study, id));
            let is_round = route.is_cycle() && criterion != Criterion::Basis;
            RequirementReport {
                blocks,
                edges,
                end: is_round
                    .then_some(PathEnd::Loop)
                    .or(cfg.blocks[route.end()].can_exit().then_some(PathEnd::Exit)),
                variable: carries.as_ref().map(|it| Rc::clone(&study.body.variables.names[it.var])),
                definition: carries.as_ref().map(|it| it.definition.map_or("entry".into(), line)),
                uses: carries.iter().flat_map(|it| &it.uses).copied().map(line).collect(),
            }
        };
        let test = |(route, covered): &(Route, _)| {
            let (blocks, edges) = indices(route);
            TestReport { blocks, edges, covers: needs(covered) }
        };
        let lines: Vec<_> =
            runs.iter().map(|inputs| if inputs.trim().is_empty() { "-" } else { inputs }).collect();
        let run = |(_, blocks): (&str, Result<Vec<_>, _>)| TickReport {
            covers: blocks.iter().flat_map(|blocks| needs(&found.covered_by(blocks))).collect(),
            error: blocks.err(),
        };
        Ok(Self {
            names: study.body.blocks.iter().map(|block| Rc::clone(&block.name)).collect(),
            paths: found.requirements.iter().map(requirement).collect(),
            truncated: found.is_truncated,
            complexity: cfg::cyclomatic_complexity(cfg),
            tests: found.tests.iter().map(test).collect(),
            runs: coverage::runs(&study.program.with(&study.body), &study.body, &lines.join("\n"))
                .into_iter()
                .map(run)
                .collect(),
        })
    }

    /// The requirements, numbered from 1 after the first `skip`, and then the tests and the runs.
    pub fn write_list(
        &self,
        criterion: Criterion,
        skip: usize,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let path = |blocks: &[usize]| {
            blocks.iter().map(|&block| &*self.names[block]).collect::<Vec<_>>().join(" -> ")
        };
        let numbers = |needs: &[usize]| {
            needs.iter().map(|need| (skip + need + 1).to_string()).collect::<Vec<_>>().join(" ")
        };
        for (number, RequirementReport { blocks, variable, definition, uses, .. }) in
            (skip + 1..).zip(&self.paths)
        {
            let value = variable.as_ref().zip(definition.as_ref());
            let value = value.map(|(variable, definition)| {
                format!("{variable}@{definition} to {}: ", uses.join(" "))
            });
            writeln!(out, "{number}: {}{}", value.unwrap_or_default(), path(blocks))?;
        }
        for test in self.tests.iter().filter(|_| criterion != Criterion::Basis) {
            writeln!(out, "test: {} covers {{{}}}", path(&test.blocks), numbers(&test.covers))?;
        }
        for (number, TickReport { covers, error }) in (1..).zip(&self.runs) {
            match error {
                Some(cause) => writeln!(out, "run {number} stops: {cause}")?,
                None => writeln!(out, "run {number} covers {{{}}}", numbers(covers))?,
            }
        }
        super::paths::write_totals(
            self.paths.len(),
            self.truncated.then_some(skip),
            self.complexity,
            out,
        )
    }
}
