//! Warns of what is legal, and surely not what was meant.

mod changes;
mod choices;
mod conditions;
mod spelling;

pub use changes::matches_nothing;

use super::Packs;
use super::index::Index;
use crate::diagnostic::Diagnostic;
use crate::ruleset::Ruleset;
use crate::source::Span;

pub fn check(
    rules: &Ruleset,
    index: &Index,
    packs: &Packs,
    files: &[Span],
) -> Vec<Box<Diagnostic>> {
    let mut found = changes::check(rules, packs);
    found.extend(choices::check(rules, packs));
    found.extend(conditions::check(rules, packs));
    found.extend(spelling::check(rules, index, packs, files));
    found
}
