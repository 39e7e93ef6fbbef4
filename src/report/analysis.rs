//! The result of `analyze`. Its field names are promised to users.

use serde::Serialize;
use tsify::Tsify;

use super::sets::PassesReport;
use super::{DiagnosticReport, Sets};
use crate::cfg::{BlockId, Edge, EdgeKind};
use crate::ir::StmtId;
use crate::limits::Exceeded;
use crate::study::Study;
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
    pub edges: Vec<EdgeReport<'a>>,
    /// The live variables after each pass.
    pub liveness: PassesReport<'a>,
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
pub struct EdgeReport<'a> {
    /// The block that it leaves.
    pub from: usize,
    /// The block that it enters.
    pub to: usize,
    /// How it is taken.
    pub kind: EdgeKind,
    /// What holds along it, if it leaves a conditional jump. In Python, `True` or `False`.
    pub condition: Option<&'a str>,
}

impl<'a> Report<'a> {
    /// Writes out `study` in full, unless its snapshots are past the limit.
    pub fn of(study: &'a Study) -> Result<Self, Exceeded> {
        let Study { reading, function, cfg, .. } = study;
        let liveness = Sets::live(study).passes()?;
        Ok(Self {
            language: reading.language,
            functions: reading.functions.iter().map(|function| function.name.as_str()).collect(),
            function: (!reading.functions.is_empty()).then_some(&function.name),
            parameters: function
                .parameters
                .iter()
                .map(|&var| function.variables[var].as_str())
                .collect(),
            variables: function.variables.iter().map(String::as_str).collect(),
            blocks: cfg.blocks.indices().map(|id| block(study, id)).collect(),
            edges: cfg.edges.iter().map(|each| edge(study, each)).collect(),
            liveness,
            diagnostics: study
                .notes
                .iter()
                .map(|note| DiagnosticReport::of(note, &reading.source))
                .collect(),
        })
    }
}

fn block(Study { function, cfg, liveness, .. }: &Study, id: BlockId) -> BlockReport<'_> {
    let statement = |id: StmtId| {
        let statement = &function.statements[id];
        let number = statement.tags.number.as_deref();
        StatementReport { line: statement.line, number, text: statement.labelled_text() }
    };
    let block = &cfg.blocks[id];
    BlockReport {
        name: &block.name,
        statements: block.statements().map(statement).collect(),
        predecessors: cfg.predecessors(id).map(BlockId::index).collect(),
        successors: cfg.successors(id).map(BlockId::index).collect(),
        reachable: block.reachable,
        exits: block.can_exit(),
        r#use: function.names(&liveness.locals[id].uses),
        def: function.names(&liveness.locals[id].defs),
    }
}

fn edge<'a>(study: &Study, Edge { from, to, departure }: &'a Edge) -> EdgeReport<'a> {
    let condition = study.condition(departure);
    EdgeReport { from: from.index(), to: to.index(), kind: departure.kind, condition }
}
