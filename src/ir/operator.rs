//! The operators, and how they are written.

/// An operator on one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum UnaryOp {
    Negate,
    Not,
    BitNot,
    ToInteger,
    ToFloat,
}

/// An operator on two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Binding {
    Loosest,
    Or,
    And,
    Not,
    Comparison,
    BitOr,
    BitAnd,
    Shift,
    Sum,
    Product,
    Prefix,
    Power,
    Atom,
}

impl UnaryOp {
    /// What is written before its operand.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Negate => "-",
            Self::Not => "!",
            Self::BitNot => "~",
            Self::ToInteger => "(int) ",
            Self::ToFloat => "(float) ",
        }
    }
}

impl BinaryOp {
    /// What is written between its operands.
    pub fn sign(self) -> &'static str {
        self.notation().0
    }

    /// How tightly it binds.
    pub fn binding(self) -> Binding {
        self.notation().1
    }

    /// Whether it compares its operands.
    pub fn is_comparison(self) -> bool {
        self.binding() == Binding::Comparison
    }

    /// For a comparison, the one that holds when this does not.
    pub fn opposite(self) -> Option<Self> {
        Some(match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            _ => return None,
        })
    }

    /// For a comparison, the one that says the same of its operands the other way round.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            _ => self,
        }
    }

    fn notation(self) -> (&'static str, Binding) {
        match self {
            Self::Add => ("+", Binding::Sum),
            Self::Subtract => ("-", Binding::Sum),
            Self::Multiply => ("*", Binding::Product),
            Self::Divide => ("/", Binding::Product),
            Self::Remainder => ("%", Binding::Product),
            Self::Power => ("^", Binding::Power),
            Self::ShiftLeft => ("<<", Binding::Shift),
            Self::ShiftRight => (">>", Binding::Shift),
            Self::BitAnd => ("&", Binding::BitAnd),
            Self::BitOr => ("|", Binding::BitOr),
            Self::BitXor => ("xor", Binding::BitOr),
            Self::And => ("&&", Binding::And),
            Self::Or => ("||", Binding::Or),
            Self::Equal => ("==", Binding::Comparison),
            Self::NotEqual => ("!=", Binding::Comparison),
            Self::Less => ("<", Binding::Comparison),
            Self::LessOrEqual => ("<=", Binding::Comparison),
            Self::Greater => (">", Binding::Comparison),
            Self::GreaterOrEqual => (">=", Binding::Comparison),
        }
    }
}
