//! What the Data flow lesson needs to know about an analysis.

use std::ops::Range;

use index_vec::Idx;

use crate::cfg::{BlockId, EdgeId};
use crate::dataflow::{Direction, Point, Side, Strategy, Trace};
use crate::ir::{BitSet, StmtId};
use crate::lesson::{Card, Naming, Noun, Prose};
use crate::limits::Exceeded;

pub type Set<S> = BitSet<<S as Subject>::Member>;

/// An analysis whose transfer function is gen ∪ (arriving − kill), and the words for it.
pub trait Subject: Naming<Self::Member> {
    /// What its sets hold.
    type Member: Idx;

    fn direction(&self) -> Direction;

    fn trace(&self) -> &Trace<Set<Self>>;

    /// Solves it again in another way.
    fn solve(&self, strategy: Strategy) -> Result<Trace<Set<Self>>, Exceeded>;

    /// Everything that a set could hold.
    fn universe(&self) -> Set<Self>;

    /// What enters the function, and what that is called in an equation.
    fn boundary(&self) -> (&'static str, Set<Self>);

    /// What arrives across an edge from a neighbour that has `set`.
    fn cross(&self, _edge: EdgeId, set: Set<Self>) -> Set<Self> {
        set
    }

    /// Whether the analysis takes `edge` to leave from the top of its block too.
    fn leaves_early(&self, edge: EdgeId) -> bool;

    /// Whether `set` is ⊤, which stands for a point that no path has reached.
    fn is_unreached(&self, _set: &Set<Self>) -> bool {
        false
    }

    /// A set that is never smaller than this one is during the passes.
    fn largest(&self, block: BlockId, side: Side) -> Set<Self>;

    /// A block's gen and kill.
    fn locals(&self, block: BlockId) -> [&Set<Self>; 2];

    /// The gen and kill of a run of statements.
    fn locals_of(&self, statements: Range<StmtId>) -> [Set<Self>; 2];

    /// Carries a set through a run of statements.
    fn carry(&self, statements: Range<StmtId>, set: &mut Set<Self>) {
        let [generated, killed] = self.locals_of(statements);
        set.difference_with(&killed);
        set.union_with(&generated);
    }

    /// Whether a transfer can find more than gen, by folding constants.
    fn folds(&self) -> bool {
        false
    }

    /// What the statements fold, given the facts that arrive, and why they do or do not.
    fn folded(&self, _statements: Range<StmtId>, _arriving: &Set<Self>) -> (Set<Self>, Prose) {
        Default::default()
    }

    /// The members that stand for a variable that has no constant in `set`, if it has such members.
    fn not_constant(&self, _set: &Set<Self>) -> Option<Set<Self>> {
        None
    }

    /// Whether a visit can add to a set, as opposed to only taking from it.
    fn can_gain(&self) -> bool {
        true
    }

    /// `Live variables`
    fn title(&self) -> &'static str;

    /// What a member of a set is: `live`.
    fn adjective(&self) -> &'static str;

    /// What gen and kill are called.
    fn local_names(&self) -> [&'static str; 2];

    /// `∪` or `∩`.
    fn meet_sign(&self) -> &'static str;

    /// One sentence on what the analysis finds.
    fn purpose(&self) -> &'static str;

    /// Its direction, starting value and boundary.
    fn setting(&self) -> Prose;

    /// What goes into gen and kill.
    fn local_rule(&self) -> Prose;

    /// Why a block has the gen and kill that it has.
    fn about_locals(&self, block: BlockId) -> Prose;

    /// What a statement adds to the gen and kill of the statements before it in its block.
    fn about_statement(&self, statement: StmtId, before: &[Set<Self>; 2]) -> Prose;

    /// What some statements, called `who`, do to the facts that arrive, given with those that
    /// leave.
    fn about_transfer(&self, who: Noun, statements: Range<StmtId>, facts: [&Set<Self>; 2])
    -> Prose;

    /// Why the final set at `point` has or lacks `member`. The lesson adds the title.
    fn why(&self, member: Self::Member, point: Point) -> Card;
}
