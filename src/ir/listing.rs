//! A function as it was read: statements in source order, each with its text.

use std::num::NonZeroU32;
use std::rc::Rc;

use index_vec::IndexVec;

use super::print::Code;
use super::{
    Access, Action, Expr, Operands, Span, Statement, StmtId, Target, Term, Unwinding, VarId,
    VarSet, Variables,
};

/// One function. A text without function headers is a single function, `main`.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// Its name.
    pub name: String,
    /// Its variables.
    pub variables: Rc<Variables>,
    /// Its statements, in source order.
    pub statements: IndexVec<StmtId, Listed>,
    /// The operands of each phi, by the statement that control comes from.
    pub phis: Vec<(StmtId, Operands<StmtId>)>,
    /// Where control goes on to from some statements, if not to the next: from the end of a loop's
    /// body to its test, say, where no jump is written.
    pub onward: Vec<(StmtId, Landing)>,
    /// What exceptions and `finally` bodies add to the ways on from some statements.
    pub unwinding: Vec<(StmtId, Unwinding<StmtId>)>,
    /// If the text is an interference graph with no program, that. Its statements then do nothing.
    pub conflicts: Option<Rc<Conflicts>>,
}

/// An interference graph, as it was typed.
#[derive(Debug, Default)]
pub struct Conflicts {
    /// The pairs that cannot share a register.
    pub edges: Vec<[VarId; 2]>,
    /// The pairs that a copy joins, each with its line.
    pub moves: Vec<(StmtId, [VarId; 2])>,
    /// What it costs to spill each.
    pub cost: IndexVec<VarId, f64>,
}

/// Where a jump of a listing lands.
pub type Landing = Target<StmtId>;

/// A statement as it is listed.
#[derive(Clone, Debug)]
pub struct Listed {
    /// What it means.
    pub code: Statement<Landing>,
    /// What the listing calls it.
    pub tags: Tags,
    /// The statement as written, on one line, without its tags or comments.
    pub text: Box<str>,
    /// Where [`Self::text`] is in the source.
    pub span: Span,
    /// The source line on which it starts, counted from 1.
    pub line: usize,
    /// Its text in runs, if that is made up, so that [`Self::span`] is only what it comes from.
    pub made: Option<Box<Code>>,
}

/// The names that a listing can put in front of a statement.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    /// A heading such as `B2`, which starts and names a block.
    pub heading: Option<Box<str>>,
    /// The printed line number, which is not a label.
    pub number: Option<Box<str>>,
    /// A label.
    pub label: Option<Box<str>>,
    /// Which statement of its line it is, counted from 1, where structured code has several.
    pub part: Option<NonZeroU32>,
    /// Why a block starts here under every convention, if one does.
    pub leads: Option<&'static str>,
}

impl Listing {
    /// Where control goes on to from a statement that does not jump, unless that is the next one.
    pub fn onward_from(&self, id: StmtId) -> Option<Landing> {
        let at = self.onward.binary_search_by_key(&id, |&(from, _)| from).ok()?;
        Some(self.onward[at].1)
    }

    /// Puts a function together, and finds whose address it takes.
    pub fn new(name: String, mut variables: Variables, statements: Vec<Listed>) -> Self {
        for term in statements.iter().flat_map(|each| each.code.terms()) {
            if let Term::AddressOf(var) = *term {
                variables.address_taken.insert(var);
            }
        }
        if !variables.address_taken.is_empty() {
            variables.arrays = arrays(&variables, &statements);
        }
        Self { name, variables: variables.into(), statements: statements.into(), ..Self::default() }
    }
}

/// The variables that are arrays themselves: they are indexed, and never given a value as a whole.
fn arrays(variables: &Variables, statements: &[Listed]) -> VarSet {
    let mut given: VarSet = variables.parameters.iter().copied().collect();
    let mut indexed = VarSet::new();
    for Listed { code, .. } in statements {
        given.extend(code.assigned());
        let terms: Vec<_> = code.terms().collect();
        let starts = Expr::starts(terms.iter().copied());
        let loads = (0..terms.len()).filter(|&at| *terms[at] == Term::Load(Access::Index));
        indexed.extend(loads.filter_map(|at| terms[starts[at - 1] - 1].var()));
    }
    indexed.within(&variables.address_taken).minus(&given)
}

impl Tags {
    /// Whether its heading is a label of WHILE, which stands for its number too.
    pub fn names_node(&self) -> bool {
        self.heading.is_some() && self.heading == self.number
    }
}

impl Listed {
    /// The label in front of [`Self::text`], unless the text is that label.
    pub fn label_in_front(&self) -> Option<&str> {
        self.tags.label.as_deref().filter(|_| self.code.action != Action::Label)
    }

    /// The number by which the user knows it: the listing's own if it has one, and else its line.
    /// The parts of one line are `4a`, `4b` and so on.
    pub fn known_as(&self) -> String {
        let number =
            self.tags.number.as_deref().map_or_else(|| self.line.to_string(), String::from);
        match self.tags.part.map(NonZeroU32::get) {
            None => number,
            Some(part @ ..=26) => format!("{number}{}", char::from(b'a' + part as u8 - 1)),
            Some(part) => format!("{number}z{}", part - 26),
        }
    }

    /// The text with its label in front.
    pub fn labelled_text(&self) -> String {
        match self.label_in_front() {
            Some(label) => format!("{label}: {}", self.text),
            None => self.text.to_string(),
        }
    }
}
