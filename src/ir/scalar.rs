//! The types of C to which a value is converted when it is stored.

use std::fmt;

/// A type to which a value is converted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// A signed integer of so many bits, up to 64.
    Signed(u32),
    /// An unsigned integer of so many bits, up to 64.
    Unsigned(u32),
    /// A 32-bit float.
    Single,
    /// A 64-bit float.
    Double,
    /// A truth value.
    Truth,
    /// A type that the text does not give.
    Unknown,
}

impl Scalar {
    /// The type that [`Display`](fmt::Display) writes as `name`.
    pub fn named(name: &str) -> Option<Self> {
        let bits = |digits: &str| digits.parse().ok().filter(|bits| (1..=64).contains(bits));
        match name.strip_suffix("_t")? {
            "float32" => Some(Self::Single),
            "float64" => Some(Self::Double),
            "truth" => Some(Self::Truth),
            "unknown" => Some(Self::Unknown),
            other => match other.split_once("int")? {
                ("", digits) => bits(digits).map(Self::Signed),
                ("u", digits) => bits(digits).map(Self::Unsigned),
                _ => None,
            },
        }
    }
}

/// `int8_t`, `uint32_t`
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signed(bits) => write!(f, "int{bits}_t"),
            Self::Unsigned(bits) => write!(f, "uint{bits}_t"),
            Self::Single => f.write_str("float32_t"),
            Self::Double => f.write_str("float64_t"),
            Self::Truth => f.write_str("truth_t"),
            Self::Unknown => f.write_str("unknown_t"),
        }
    }
}
