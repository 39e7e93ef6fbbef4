//! Hints. The first is the rule for a set, as the conventions and this program have it, so that
//! following it gives the answer.

use super::{Key, Slot};
use crate::dataflow::Analysis;
use crate::dataflow::{Def, Side, Update};
use crate::ir::{BlockId, VarSet};
use crate::lesson::{Noun, Prose, leader_rule, say};
use crate::study::Study;

impl Key {
    /// The rule, the number of members, and the answer.
    pub fn hints(&self, slot: Slot) -> [Prose; 3] {
        let (study, answer) = (&*self.study, self.answer(slot));
        [
            self.rule(slot),
            say!(study, "It has {}.", Noun::count(answer.len(), "member")),
            say!(study, "The answer is {}.", &*format!("{{{}}}", answer.join(" "))),
        ]
    }

    fn rule(&self, slot: Slot) -> Prose {
        let study @ Study { body, cfg, .. } = &*self.study;
        let left_out =
            || say!(study, "Leave out {}, which {is|are} set to be no variable.", &study.ignored);
        match slot {
            Slot::Leaders => leader_rule(study),
            Slot::Use(block) => {
                let unnamed = body
                    .each(block)
                    .map(|id| body.effects(id).reads.minus(&body.effects(id).named));
                say!(
                    study,
                    "Go down the block, and keep each variable that is read before the block \
                     writes it."
                )
                .and("A right side is read first.")
                .and(say!(
                    study,
                    "A call, a load or other code here may read {}, which counts as a \
                         read.",
                    &VarSet::union_of(unnamed)
                ))
                .and(left_out())
            }
            Slot::Def(_) => match study.options.def {
                Def::Anywhere => {
                    say!(study, "Keep each variable that is certain to be assigned in the block.")
                }
                Def::BeforeUse => say!(
                    study,
                    "Keep each variable that is certain to be assigned in the block before \
                     any read of it."
                ),
            }
            .and("A store such as a[i] = x assigns none.")
            .and(left_out()),
            Slot::Live(pass, block, Side::Out) => self.out_rule(block).and(pass.map(|_| {
                say!(
                    study,
                    "Take each set as it stands at this visit: from this pass if it has been \
                     computed, and else from the last."
                )
            })),
            Slot::Live(pass, block, Side::In) => {
                let [uses, defs] = self.words.names();
                let is_late = pass.is_some() && study.options.update == Update::InFirst;
                say!(study, "in = {} ∪ (out − {}).", uses, defs)
                    .and(is_late.then(|| {
                        say!(
                            study,
                            "in comes first, so take out from the pass before, or as empty in the \
                         first."
                        )
                    }))
                    .and(say!(
                        study,
                        "An exception may come before any write, so add the in set of {}.",
                        cfg.handlers(block).collect::<Vec<_>>()
                    ))
            }
            Slot::Dominators(_) => {
                let has_unreachable = cfg.blocks.iter().any(|block| !block.reachable);
                say!(
                    study,
                    "Keep the block itself, and each block that no path from the entry to it \
                     can avoid."
                )
                .and(
                    has_unreachable
                        .then(|| say!(study, "But a block that no path reaches has none.")),
                )
            }
        }
    }

    fn out_rule(&self, block: BlockId) -> Prose {
        let study @ Study { cfg, .. } = &*self.study;
        let on_edges = cfg.blocks[block].outgoing.iter().filter_map(|&edge| {
            let local = self.live.analysis.along(edge)?;
            let written = say!(
                study,
                "Along {}, take away {}, which {is|are} written there.",
                edge,
                &local.killed
            );
            Some(written.and(say!(
                study,
                "Along {}, add {}, which a phi reads there.",
                edge,
                &local.generated
            )))
        });
        let at_exit = say!(
            study,
            "{} can leave the function, so add what is live at exit: {}.",
            block,
            &self.live.analysis.boundary()
        );
        say!(study, "out is the union of the in sets of all the block's successors.")
            .and(on_edges.collect::<Prose>())
            .and(cfg.blocks[block].can_exit().then_some(at_exit))
    }
}
