//! Lorewright runs tabletop role-playing rules.

mod diagnostic;
mod dice;
mod limits;
mod name;
mod number;
mod source;
mod syntax;
