//! The crate is built to wasm more than once, so that the page's first load stays small. The page
//! starts with the smallest build, and fetches a larger one when it is told that it needs it.

use serde::Serialize;
use tsify::Tsify;

/// A build of the crate. Each can do all that the one before it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Edition {
    /// Three-address code, blocks and liveness.
    Core,
    /// With the cargo feature `full`: Bril and every lesson.
    Full,
    /// With the cargo feature `python`: Python too.
    Python,
}

impl Edition {
    /// This build. Code that only a larger one can reach is left out by the linker.
    pub const THIS: Self = if cfg!(feature = "python") {
        Self::Python
    } else if cfg!(feature = "full") {
        Self::Full
    } else {
        Self::Core
    };

    /// Whether this build can do what takes `self`.
    pub const fn is_here(self) -> bool {
        self as u8 <= Self::THIS as u8
    }
}
