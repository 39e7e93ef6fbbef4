//! Operations that are neither operators nor calls of the program's own functions.

use super::BinaryOp::{self, *};

/// An operation that the interpreter knows by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// A new array of so many elements.
    Allocate,
    /// Ends the array that a pointer points to.
    Free,
    /// A new array of so many elements, all with one value. Each gets its own copy of an array.
    Filled,
    /// A new array of the bytes of a string, and then a zero.
    Characters,
    /// How many elements an array has.
    Length,
    /// Copies so many elements to one place from another, and gives the first.
    Move,
    /// `&a[i]`, given `&a` and `i`.
    Element,
    /// ILOC's condition code for two values: −1, 0 or 1.
    Compare,
    /// Whether a condition code says that this comparison holds.
    Holds(BinaryOp),
    /// A character's code point.
    CharacterToInteger,
    /// The character with a code point.
    IntegerToCharacter,
    /// The bits of a float, as an integer.
    FloatToBits,
    /// The float with these bits.
    BitsToFloat,
    /// Bril's `undef`, which may be copied but not used.
    Undefined,
    /// Bril's `set`: hands a value over under a name.
    HandOver,
    /// Bril's `get`: the value last handed over under a name.
    TakeOver,
}

/// Each with its name in a listing, and how many operands it takes.
const ALL: [(Builtin, &str, usize); 21] = [
    (Builtin::Filled, "filled", 2),
    (Builtin::Characters, "characters", 1),
    (Builtin::Length, "length", 1),
    (Builtin::Move, "move", 3),
    (Builtin::Allocate, "alloc", 1),
    (Builtin::Free, "free", 1),
    (Builtin::Element, "element_of", 2),
    (Builtin::Compare, "comp", 2),
    (Builtin::Holds(Less), "cbr_LT", 1),
    (Builtin::Holds(LessOrEqual), "cbr_LE", 1),
    (Builtin::Holds(Equal), "cbr_EQ", 1),
    (Builtin::Holds(NotEqual), "cbr_NE", 1),
    (Builtin::Holds(GreaterOrEqual), "cbr_GE", 1),
    (Builtin::Holds(Greater), "cbr_GT", 1),
    (Builtin::CharacterToInteger, "char2int", 1),
    (Builtin::IntegerToCharacter, "int2char", 1),
    (Builtin::FloatToBits, "float2bits", 1),
    (Builtin::BitsToFloat, "bits2float", 1),
    (Builtin::Undefined, "undef", 0),
    (Builtin::HandOver, "shadow_set", 2),
    (Builtin::TakeOver, "shadow_get", 1),
];

impl Builtin {
    /// The one called `name`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        ALL.iter().find(|entry| entry.1.eq_ignore_ascii_case(name)).map(|entry| entry.0)
    }

    /// What a listing calls it.
    pub fn name(self) -> &'static str {
        self.entry().1
    }

    /// How many operands it takes.
    pub fn arity(self) -> usize {
        self.entry().2
    }

    fn entry(self) -> (Self, &'static str, usize) {
        ALL.into_iter().find(|entry| entry.0 == self).expect("every one is listed")
    }
}
