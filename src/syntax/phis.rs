//! Ties each operand of a phi to the statement that control comes from.
//!
//! Phis stand together at the top of a block. An operand either names its predecessor by a label,
//! or the operands are in the source order of the predecessors, with the function's entry first.

use std::collections::{HashMap, HashSet};

use index_vec::IndexVec;

use super::Diagnostic;
use crate::ir::{Action, Listing, Operands, StmtId, Term};

/// A phi's operands as written: each perhaps with a label.
pub type Written = Vec<(Option<String>, Term)>;

/// Fills in the operands of the phis in `written`, and makes each group of them start a block.
pub fn connect(
    Listing { statements, phis, .. }: &mut Listing,
    written: Vec<(StmtId, Written)>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if written.is_empty() {
        return;
    }
    let mut jumpers: HashMap<StmtId, Vec<StmtId>> = HashMap::new();
    // For each statement, the last one at or before it that has a name.
    let mut named: IndexVec<StmtId, Option<StmtId>> = IndexVec::new();
    for (id, statement) in statements.iter_enumerated() {
        for target in statement.code.flow.targets().filter_map(|target| target.inside()) {
            jumpers.entry(target).or_default().push(id);
        }
        let has_name = statement.tags.label.is_some() || statement.tags.heading.is_some();
        named.push(if has_name { Some(id) } else { named.last().copied().flatten() });
    }

    let (mut sources, mut is_late): (Vec<Option<StmtId>>, _) = (Vec::new(), false);
    for (id, operands) in written {
        let is_entered = id == 0 || named[id] == Some(id) || jumpers.contains_key(&id);
        if is_entered || !statements[id - 1].code.is_phi() {
            let head = if !is_entered && statements[id - 1].code.action == Action::Label {
                id - 1
            } else {
                id
            };
            is_late = head == id && !is_entered && !statements[id - 1].code.is_terminator();
            statements[head].tags.leads = Some("phis stand at the top of a block");
            let from_above = if head == 0 {
                Some(None)
            } else {
                statements[head - 1].code.flow.falls_through().then(|| Some(head - 1))
            };
            sources = jumpers
                .get(&head)
                .into_iter()
                .flatten()
                .copied()
                .map(Some)
                .chain(from_above)
                .collect();
            sources.sort_by_cached_key(|source| source.map_or(0, |id| id.index() + 1));
        }
        let names = |source: Option<StmtId>| {
            let tags = source
                .into_iter()
                .flat_map(|id| [Some(id), named[id]])
                .flatten()
                .map(|id| &statements[id].tags);
            let own = tags
                .flat_map(|tags| [&tags.heading, &tags.label, &tags.number])
                .flatten()
                .map(|name| &**name);
            own.chain(source.is_none().then_some("entry")).collect::<Vec<_>>()
        };
        match pair(&operands, &sources, names) {
            Ok(pairs) => phis.push((id, pairs)),
            Err(_) if is_late => diagnostics.push(Diagnostic::error(
    statements[id].span,
    "this phi comes after another statement of its block: move it up, to straight after the label",
)),
Err(message) => diagnostics.push(Diagnostic::error(statements[id].span, message)),
        }
    }
}

/// `sources` has a statement once for each of its edges.
fn pair<'a>(
    operands: &Written,
    sources: &[Option<StmtId>],
    names: impl Fn(Option<StmtId>) -> Vec<&'a str>,
) -> Result<Operands<StmtId>, String> {
    let mut distinct = sources.to_vec();
    distinct.dedup();
    if operands.iter().all(|(label, _)| label.is_none()) {
        let order = if operands.len() == sources.len() { sources } else { &distinct };
        let mut pairs: Vec<_> =
            order.iter().copied().zip(operands.iter().map(|(_, value)| value.clone())).collect();
        pairs.dedup();
        if order.len() != operands.len() || pairs.len() != distinct.len() {
            return Err(format!(
                "this phi needs one operand for each way into its block, and there are {}",
                distinct.len()
            ));
        }
        return Ok(pairs);
    }
    let known: HashSet<_> = distinct.iter().flat_map(|&source| names(source)).collect();
    let mut by_label = HashMap::new();
    for (label, value) in operands {
        let label =
            label.as_deref().ok_or("either every operand of a phi has a label, or none has")?;
        if !known.contains(label) {
            return Err(format!("{label} does not lead to this phi's block"));
        }
        if by_label.insert(label, value).is_some_and(|earlier| earlier != value) {
            return Err(format!("this phi has two operands for {label}"));
        }
    }
    let operand = |source| {
        Some((source, (*names(source).into_iter().find_map(|name| by_label.get(name))?).clone()))
    };
    Ok(distinct.into_iter().filter_map(operand).collect())
}
