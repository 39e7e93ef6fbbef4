//! Exercises on any topic: programs to work on, questions about them, and marks for the answers.

mod asking;
pub mod class;
mod exercise;
mod liveness;
mod marking;
mod quiz;
mod reading;
mod rewritten;
mod submission;

pub use exercise::{Difficulty, Recipe, exercise};
pub use liveness::{AnswerFile, Answers, Key, Marked, Marks, Names, Slot, Verdict, members};
pub use marking::{Score, Script, shared};
pub use quiz::{Fault, Form, Paper, Part, Question, Quiz, Typed};
pub use submission::{Heading, Submission};
