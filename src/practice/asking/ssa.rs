//! Into SSA form, and out of it.

use std::rc::Rc;

use super::Asker;
use super::effort::Effort;
use super::programs::{after, program, written};
use crate::ir::{BitSet, BlockId, Statement, VarId};
use crate::lesson::say;
use crate::practice::reading::Members;
use crate::study::{Refusal, Study};
use crate::syntax::Level;
use crate::transform::ssa::{self, Renamed, SsaForm, Violation};

/// Asks where the phis go.
fn phis(asker: &mut Asker) -> Result<(), Refusal> {
    let (topic, study) = (asker.quiz.topic, asker.study().with_nothing_ignored());
    let form = if topic.name == "ssa" { SsaForm::Minimal } else { SsaForm::Pruned };
    let variables = |form| -> Result<_, Refusal> {
        let Renamed { rewrite, versions } = study.in_ssa(form, &study.at_exit)?;
        let (body, is_version) = (rewrite.log.after, |var| move |all: &Vec<_>| all.contains(&var));
        let of_block = |block| {
            let new = body.phis(block).filter(|&id| id >= study.body.statements.len());
            new.flat_map(|id| body.statements[id].assigned())
                .filter_map(|var| versions.position(is_version(var)))
                .collect::<BitSet<VarId>>()
        };
        Ok(study.cfg.blocks.indices().map(of_block).collect::<Vec<_>>())
    };
    let (phis, minimal, frontiers) =
        (variables(form)?, Rc::new(variables(SsaForm::Minimal)?), study.frontiers()?);
    asker.introduce();
    asker.ask_for("phis(B) has each variable that gets a phi at the top of B.");
    for block in study
        .body
        .layout()
        .filter(|&block| study.cfg.blocks[block].reachable && study.cfg.ways_in(block) > 1)
    {
        let (right, name) = (
            study
                .body
                .variables
                .names_of(&phis[block.index()])
                .into_iter()
                .map(String::from)
                .collect(),
            format!("phis({})", study.name(block)),
        );
        let (study, minimal, frontiers) =
            (Rc::clone(&study), Rc::clone(&minimal), Rc::clone(&frontiers));
        let why = move |name: &str, is_missing: bool| {
            let var = study.body.variables.named(name)?;
            let gives = |from: BlockId| {
                minimal[from.index()].contains(var)
                    || study.body.each(from).any(|id| study.body.effects(id).writes.contains(var))
            };
            Some(
                match study
                    .cfg
                    .blocks
                    .indices()
                    .find(|&from| gives(from) && frontiers[from].contains(block))
                {
                    _ if study.body.variables.is_in_memory(var) => {
                        "A global, or a variable whose address is taken, is not renamed.".into()
                    }
                    _ if study
                        .body
                        .phis(block)
                        .any(|id| study.body.effects(id).writes.contains(var)) =>
                    {
                        "The block has a phi for it already.".into()
                    }
                    Some(from) if is_missing => say!(
                        study,
                        "{} gives {} a new version, and has {} in its frontier.",
                        from,
                        var,
                        block
                    ),
                    Some(_) => say!(study, "{} is not live at the top of {}.", var, block),
                    None => say!(
                        study,
                        "No block that gives {} a new version has {} in its frontier.",
                        var,
                        block
                    ),
                },
            )
        };
        asker.set(name, &Members::Variables, right, why).block = Some(block);
    }
    Ok(())
}

pub fn ssa(asker: &mut Asker) -> Result<(), Refusal> {
    phis(asker)?;
    let key = after(&asker.listed.at(Level::ThreeAddress)?, &[asker.quiz.topic])?;
    let most = count_phis(&key);
    let left = move |study: &Rc<Study>| {
        let study = study.at(Level::ThreeAddress)?;
        let assigned: Vec<_> = study
            .body
            .statements
            .iter()
            .flat_map(Statement::assigned)
            .filter(|&var| !study.body.variables.is_in_memory(var))
            .collect();
        let again = assigned.len() - assigned.iter().copied().collect::<BitSet<_>>().len();
        Ok(match ssa::verify(&study.cfg) {
            Err(Violation::SecondWrite(id, var)) => (
                again.max(1),
                say!(study, "{} writes {}, which has a value from elsewhere too.", id, var),
            ),
            Err(Violation::NotDominated(id, var)) => (
                again + 1,
                say!(study, "{} reads {}, whose write does not dominate that read.", id, var),
            ),
            Ok(()) => (
                count_phis(&study).saturating_sub(most),
                "It has more phis than this form does.".into(),
            ),
        })
    };
    let work = left(asker.listed)?.0;
    asker.ask_for("A phi is written x3 = phi(x1, x2), with its ways in from the top of the text down, or as phi(B0: x1, B2: x2).");
    program(asker, written(&key), (work, Effort::Nothing), left);
    Ok(())
}

fn count_phis(study: &Study) -> usize {
    study.body.statements.iter().filter(|statement| statement.is_phi()).count()
}

pub fn out_of_ssa(asker: &mut Asker) -> Result<(), Refusal> {
    let (topic, pass) = (asker.quiz.topic, asker.quiz.topic.pass().expect("it is a pass"));
    asker.quiz.study = (pass.subject)(&asker.study())?;
    let study = asker.study();
    let names = |study: &Study| -> Vec<Rc<str>> {
        let others =
            study.body.all().map(|id| &study.body.statements[id]).filter(|it| !it.is_phi());
        others.flat_map(Statement::assigned).map(|var| study.body.variables[var].into()).collect()
    };
    let (wanted, work) = (names(&study), count_phis(&study));
    if count_phis(asker.listed) == 0 {
        asker.quiz.exhibit = Some(written(&study));
    }
    asker.ask_for("Take the phis out, by putting copies where they are needed. Every other statement keeps its name.");
    let left = move |study: &Rc<Study>| {
        let own = names(study);
        Ok(match wanted.iter().find(|name| !own.contains(name)) {
            Some(name) => (work, say!(study, "Nothing in it writes {}.", &**name)),
            None => (count_phis(study), "It still has a phi.".into()),
        })
    };
    program(asker, written(&*after(&study, &[topic])?), (work, Effort::Nothing), left);
    Ok(())
}
