//! Next uses, live ranges and runs.

use tacflow::dataflow::Side;
use tacflow::ir::{BlockId, Body, StmtId, VarId, is_temporary};

use super::Check;
use super::scene::Said;
use super::tour::Answer;
use crate::support::Touches;

#[rustfmt::skip]
pub const CHECKS: &[Check] = &[
    ("At its end, temporaries are dead and all other names live.", |s| s.ends_with(|var| !is_temporary(&s.body.variables[var]))),
    ("At its end, the names in its out set are live.", |s| s.ends_with(|var| s.live.result(s.current(), Side::Out).contains(var))),
    ("{} dead", |s| s.ids(0).is_subset(&s.any_of(&[s.lit()], Body::writes))),
    ("{} live, with next use {}", |s| s.ids(0) == s.any_of(&[s.lit()], Body::reads) && s.id(1) == s.lit()),
    ("Each operand is tagged with what is known of it after this statement. Going on upward, the walk then marks {}.",
        |s| s.others("{} live, with").count() == usize::from(!s.any_of(&[s.lit()], Body::reads).is_empty())),
    ("It changes no mark, so the walk goes on.", |s| s.live_at(s.before(s.lit())) == s.live_at(s.after(s.lit()))),

    ("{} is live along every path from {} to {} of that value.", |s| {
        let on_entry = s.live.on_entry().contains(s.var(0));
        s.words(1).contains("entry") == on_entry && s.words(2).contains("exit") == s.study.at_exit.contains(s.var(0))
    }),
    ("It peaks at {}, where it takes {} to give each live variable its own.", |s| {
        let pressure = |id| s.live_at(s.before(id)).len().max(s.live_at(s.after(id)).len());
        s.body.statements.indices().all(|id| pressure(id) <= s.number(1) && s.list(0).contains(&id.index()) == (pressure(id) == s.number(1)))
    }),
    ("{} = {}", |s| s.run()[s.ran() - 1].1[s.number(0)].as_deref() == Some(s.words(1))),
    ("{} leaves {}.", |s| s.is_subject(s.number(0)) && s.others("{} = {}").all(|value| s.subject().iter().any(|&id| s.body.writes(id).contains(value.var(0))))),
    ("{} gives no variable a value by name.", 
        |s| s.subject().iter().take_while(|&&id| id <= s.run()[s.ran() - 1].0).all(|&id| s.body.writes(id).is_empty())),
    ("{} {is|are} not set, since what was copied to {it|them} has no value.", |s| s.all(0, |var: VarId| s.run()[s.ran() - 1].1[var.index()].is_none() && s.subject().iter().any(|&id| s.body.writes(id).contains(var)))),
    ("Then the run is over.", |s| s.ran() == s.run().len() && s.cfg.blocks[s.current()].can_exit()),
    ("Control goes to {}.", |s| s.goes_to(s.block(0))),
    ("Since {}, control goes to {}.", |s| s.goes_to(s.block(1)) && s.edges(s.current(), s.block(1)).all(|edge| s.holds(&edge.departure, s.words(0)))),
    ("That is in a call that {} makes.", |s| s.statement(0).calls()),
];

impl<'a> Said<'a> {
    /// Whether the walk's first step, if it has been taken, tags its operands as `is_live` says.
    fn ends_with(&self, is_live: impl Fn(VarId) -> bool) -> bool {
        self.told.get(1).into_iter().flat_map(|step| &step.equation).all(|line| {
            let Some(name) = line.left.strip_suffix(" after") else { return true };
            format!("{:?}", line.right).contains("dead")
                != is_live(self.body.variables.named(name).unwrap())
        })
    }

    fn run(&self) -> &'a [(StmtId, Vec<Option<String>>)] {
        let Answer::Run(run) = self.answer else { panic!("this topic has no run") };
        run
    }

    /// How many statements have run. A step is one visit to a block.
    fn ran(&self) -> usize {
        let mut visits =
            (0..self.run().len()).filter(|&at| self.before(self.run()[at].0).offset == 0);
        let whole = self.body.each(self.current()).len();
        let start = visits.nth(self.done as usize - 1).unwrap();
        self.run().len().min(start + self.part.map_or(whole, |part| part + 1))
    }

    /// If the next statement fails, the run does not record it.
    fn goes_to(&self, block: BlockId) -> bool {
        self.edges(self.current(), block).count() > 0
            && self.run().get(self.ran()).is_none_or(|(next, _)| self.body.homes[*next] == block)
    }
}
