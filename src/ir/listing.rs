//! A function as it was read: statements in source order, each with its text.

use std::rc::Rc;

use index_vec::IndexVec;

use super::{
    Access, Action, Expr, Operands, Span, Statement, StmtId, Target, Term, Unwinding, VarSet,
    Variables,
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
    /// What exceptions and `finally` bodies add to the ways on from some statements.
    pub unwinding: Vec<(StmtId, Unwinding<StmtId>)>,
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
    /// Why a block starts here under every convention, if one does.
    pub leads: Option<&'static str>,
}

impl Listing {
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

impl Listed {
    /// The label in front of [`Self::text`], unless the text is that label.
    pub fn label_in_front(&self) -> Option<&str> {
        self.tags.label.as_deref().filter(|_| self.code.action != Action::Label)
    }

    /// The number by which the user knows it: the listing's own if it has one, and else its line.
    pub fn known_as(&self) -> String {
        self.tags.number.as_deref().map_or_else(|| self.line.to_string(), String::from)
    }

    /// The text with its label in front.
    pub fn labelled_text(&self) -> String {
        match self.label_in_front() {
            Some(label) => format!("{label}: {}", self.text),
            None => self.text.to_string(),
        }
    }
}
