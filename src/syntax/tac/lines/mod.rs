//! Lines become clauses, and clauses are grouped into functions. What the whole listing shows about
//! its notation is settled here.

pub mod breaks;
pub mod clause;
pub mod dialect;
pub mod marks;
pub mod outline;
pub mod parameters;
pub mod prose;
pub mod rows;
