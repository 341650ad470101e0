//! Lorewright runs tabletop role-playing rules.

#[doc(hidden)]
pub mod bench;
mod character;
mod diagnostic;
mod dice;
mod eval;
mod hooks;
mod ids;
mod limits;
mod name;
mod number;
mod odds;
mod ruleset;
mod source;
mod syntax;
mod value;
