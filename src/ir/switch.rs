//! The ways out of a many-way branch.

use std::fmt;

/// One way out of a `switch`. `T` is what it goes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arm<T> {
    /// The values that take it. With none, it is the default.
    pub cases: Vec<Case>,
    /// Where it goes.
    pub target: T,
}

/// What follows `case`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Case {
    /// The integers from one to another, which are most often the same.
    Between(i64, i64),
    /// A constant whose value as an integer is not given, such as `RED`.
    Named(Box<str>),
}

impl Case {
    /// Whether it takes `value`, if that can be told.
    pub fn takes(&self, value: i64) -> Option<bool> {
        if let Self::Between(first, last) = *self {
            Some((first..=last).contains(&value))
        } else {
            None
        }
    }

    /// `case 1, 2`, or `default` for none.
    pub fn heading(cases: &[Self]) -> String {
        let listed: Vec<_> = cases.iter().map(Self::to_string).collect();
        if cases.is_empty() { "default".into() } else { format!("case {}", listed.join(", ")) }
    }
}

/// `1`, `1 ... 5`, `RED`
impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Between(first, last) if first == last => write!(f, "{first}"),
            Self::Between(first, last) => write!(f, "{first} ... {last}"),
            Self::Named(name) => f.write_str(name),
        }
    }
}
