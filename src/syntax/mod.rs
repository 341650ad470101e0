//! Text to syntax trees. pest's types stay inside this module.

pub mod ast;
