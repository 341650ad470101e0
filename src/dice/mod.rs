//! Dice as closed trees, and rolling them. No names, no characters.

mod term;

pub use term::*;
