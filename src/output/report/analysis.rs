//! The result of `analyze`. Its field names are promised to users.

use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use super::sets::PassesReport;
use super::{DiagnosticReport, Sets};
use crate::cfg::{Edge, EdgeKind};
use crate::dataflow::{Liveness, Summarised};
use crate::ir::{BlockId, Listed};
use crate::lesson::{Syllabus, registry};
use crate::study::{Refusal, Study};
use crate::syntax::Language;

/// One function's blocks, edges and liveness. Blocks are referred to by index, and sets list
/// their members in order of first appearance.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Report<'a> {
    /// The language that the text was read as.
    pub language: Language,
    /// The names of all the functions in the text.
    pub functions: Vec<&'a str>,
    /// The one that was analysed. There is none in an empty text.
    pub function: Option<&'a str>,
    /// Its parameters.
    pub parameters: Vec<&'a str>,
    /// Its variables, in order of first appearance.
    pub variables: Vec<&'a str>,
    /// Its basic blocks, in source order.
    pub blocks: Vec<BlockReport<'a>>,
    /// The edges between them.
    pub edges: Vec<EdgeReport>,
    /// The live variables after each pass.
    pub liveness: PassesReport,
    /// Notes on how the text was read.
    pub diagnostics: Vec<DiagnosticReport>,
}

/// A basic block.
#[derive(Debug, Serialize, Tsify)]
pub struct BlockReport<'a> {
    /// `B0`, or the name that the listing gives it.
    pub name: &'a str,
    /// Its statements.
    pub statements: Vec<StatementReport<'a>>,
    /// The source of each edge into it.
    pub predecessors: Vec<usize>,
    /// The target of each edge out of it.
    pub successors: Vec<usize>,
    /// Whether a path from the entry reaches it.
    pub reachable: bool,
    /// Whether it can leave the function.
    pub exits: bool,
    /// The variables that it reads before writing them.
    pub r#use: Vec<&'a str>,
    /// The variables that it writes.
    pub def: Vec<&'a str>,
}

/// A statement.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct StatementReport<'a> {
    /// The line of the text on which it starts, counted from 1.
    pub line: usize,
    /// The line number that the listing prints beside it.
    pub number: Option<&'a str>,
    /// The statement with its label, and without its number or comments.
    pub text: String,
}

/// An edge.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct EdgeReport {
    /// The block that it leaves.
    pub from: usize,
    /// The block that it enters.
    pub to: usize,
    /// How it is taken.
    pub kind: EdgeKind,
    /// What holds along it, if it leaves a conditional jump. In Python, `True` or `False`.
    pub condition: Option<String>,
}

impl<'a> Report<'a> {
    /// Writes out `study` in full, unless its snapshots are past the limit.
    pub fn of(study: &'a Rc<Study>) -> Result<Self, Refusal> {
        let (Study { program, body, cfg, .. }, live) = (&**study, study.liveness()?);
        let (reading, variables) = (&program.reading, &*body.variables);
        Ok(Self {
            liveness: Sets::of(study, &registry::LIVENESS, &Syllabus::default())?.passes()?,
            language: reading.language,
            functions: program.names(),
            function: (!program.bodies.is_empty()).then_some(&body.name),
            parameters: variables.parameters.iter().map(|&var| &variables[var]).collect(),
            variables: variables.each().map(|var| &variables[var]).collect(),
            blocks: body.layout().map(|id| block(study, &live, id)).collect(),
            edges: cfg.edges.iter().map(|each| edge(study, each)).collect(),
            diagnostics: study
                .notes()
                .iter()
                .map(|note| DiagnosticReport::of(note, &reading.source))
                .collect(),
        })
    }
}

fn block<'a>(Study { body, cfg, .. }: &'a Study, live: &Liveness, id: BlockId) -> BlockReport<'a> {
    let statement = |listed: &'a Listed| StatementReport {
        line: listed.line,
        number: listed.tags.number.as_deref(),
        text: listed.labelled_text(),
    };
    BlockReport {
        name: &body.blocks[id].name,
        statements: body.each(id).filter_map(|id| body.origin(id)).map(statement).collect(),
        predecessors: cfg.predecessors(id).map(BlockId::index).collect(),
        successors: cfg.successors(id).map(BlockId::index).collect(),
        reachable: cfg.blocks[id].reachable,
        exits: cfg.blocks[id].can_exit(),
        r#use: body.variables.names_of(&live.analysis.local(id).generated),
        def: body.variables.names_of(&live.analysis.local(id).killed),
    }
}

fn edge(study: &Study, Edge { from, to, departure }: &Edge) -> EdgeReport {
    EdgeReport {
        from: from.index(),
        to: to.index(),
        kind: departure.kind,
        condition: study.edge_label(departure),
    }
}
