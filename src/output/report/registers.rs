//! Dead stores and registers, as data and as a table.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use super::text::columns;
use crate::ir::{StmtId, VarId};
use crate::limits::{self, Budget, Exceeded};
use crate::registers::{Bank, Coalescing, Colouring, Demand, Rules, Web, Webs};
use crate::study::Study;
use crate::transform::dce::{Dead, remove_dead_stores};

/// Dead stores, interference and registers. Registers are those of the first round of colouring, by
/// variable and with no coalescing.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RegistersReport<'a> {
    /// The lines of the dead stores, in order.
    pub dead_stores: Vec<usize>,
    /// Those of them that might have stopped a run, so that removing one may remove an error.
    pub may_fail: Vec<usize>,
    /// Whether the function has no output, so that dead stores are unknown until `liveOut` is set.
    pub needs_live_out: bool,
    /// The variables that are written somewhere, but may be read before any write.
    pub read_before_write: Vec<&'a str>,
    /// The pairs of variables that cannot share a register.
    pub interference: Vec<[&'a str; 2]>,
    /// The register of each variable that has one, from 0.
    #[tsify(type = "Record<string, number>")]
    pub assignment: BTreeMap<&'a str, usize>,
    /// The variables that have none, with the globals and those whose address is taken.
    pub spilled: Vec<&'a str>,
    /// The webs, by variable.
    pub webs: Vec<WebReport<'a>>,
}

/// The writes and reads of a variable that def-use chains tie together.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WebReport<'a> {
    /// The variable.
    pub variable: &'a str,
    /// The lines that write it, or may.
    pub definitions: Vec<usize>,
    /// The lines that read it, or may.
    pub uses: Vec<usize>,
    /// Whether the value on entry is part of it.
    pub on_entry: bool,
    /// Whether it is live at exit.
    pub at_exit: bool,
}

impl<'a> RegistersReport<'a> {
    /// Works it all out for `k` registers.
    pub fn of(study: &'a Rc<Study>, k: usize) -> Result<Self, Exceeded> {
        let (body, whole) = (&*study.body, study.with_nothing_ignored());
        let (live, budget) = (whole.liveness()?, &mut Budget::default());
        let nodes =
            body.variables.each().filter(|&var| !body.variables.is_in_memory(var)).collect();
        let demand = Demand::of(Rc::clone(&live), nodes, Bank::plain(k)).into();
        let colouring = Colouring::of(
            &demand,
            &Rules { coalescing: Coalescing::None, ..Rules::default() },
            &[],
            budget,
        )?;
        let graph = &colouring.start.whole;
        if graph.neighbours.iter().map(|others| others.len() as u64).sum::<u64>()
            > limits::SNAPSHOT_MEMBERS
        {
            return Err(Exceeded::Snapshots);
        }
        let needs_live_out = study.options.live_out.is_none() && !body.has_output();
        let mut dead = match needs_live_out {
            true => Vec::new(),
            false => remove_dead_stores(&study.body, &study.at_exit)?.rewrite.reasons,
        };
        dead.sort_by_key(|each| each.statement);
        let line = |each: &Dead| body.listing.statements[each.statement].line;
        let lines = |ids: Vec<StmtId>| {
            let lines: BTreeSet<_> =
                ids.into_iter().map(|id| body.listing.statements[id].line).collect();
            lines.into_iter().collect()
        };
        let web = |Web { var, definitions, uses, has_entry, has_exit }| WebReport {
            variable: &body.variables[var],
            definitions: lines(definitions),
            uses: lines(uses),
            on_entry: has_entry,
            at_exit: has_exit,
        };
        let registers =
            || body.variables.names.iter().map(|name| &**name).zip(&colouring.outcome.register);
        Ok(Self {
            webs: Webs::of(&live, budget)?
                .0
                .into_iter()
                .filter(|it| !it.definitions.is_empty() || !it.uses.is_empty())
                .map(web)
                .collect(),
            dead_stores: dead.iter().map(line).collect(),
            may_fail: dead
                .iter()
                .filter(|each| body.effects(each.statement).trap.is_some())
                .map(line)
                .collect(),
            needs_live_out,
            read_before_write: whole
                .unset_reads()?
                .keys()
                .map(|&var| &body.variables[var])
                .collect(),
            interference: graph
                .pairs()
                .map(|(a, b)| [a, b].map(|var| &body.variables[var]))
                .collect(),
            assignment: registers()
                .filter_map(|(name, register)| Some((name, (*register)?.index())))
                .collect(),
            spilled: registers()
                .filter(|(_, register)| register.is_none())
                .map(|(name, _)| name)
                .collect(),
        })
    }

    /// A row for each variable, and then the findings.
    pub fn write_table(&self, study: &Study, out: &mut dyn Write) -> io::Result<()> {
        let mut neighbours: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for &[a, b] in &self.interference {
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        }
        let row = |var: VarId| {
            let name = &study.body.variables[var];
            let register = match self.assignment.get(name) {
                Some(register) => format!("R{register}"),
                None if study.body.variables.is_in_memory(var) => "memory".into(),
                None => "spilled".into(),
            };
            vec![
                name.into(),
                register,
                format!(
                    "{{{}}}",
                    neighbours.get(name).map(|others| others.join(" ")).unwrap_or_default()
                ),
            ]
        };
        columns(
            &["variable", "register", "interferes with"],
            study.body.variables.each().map(row),
            out,
        )?;
        let list =
            |lines: &[usize]| lines.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
        match self.needs_live_out {
            true => writeln!(
                out,
                "dead stores: unknown, since this function has no output; say what is live at exit \
                 with --live-out"
            )?,
            false => writeln!(out, "dead stores: lines {{{}}}", list(&self.dead_stores))?,
        }
        if !self.may_fail.is_empty() {
            writeln!(out, "an error may go with a dead store: lines {{{}}}", list(&self.may_fail))?;
        }
        writeln!(out, "may be read before any write: {{{}}}", self.read_before_write.join(" "))
    }
}
