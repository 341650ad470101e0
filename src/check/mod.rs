//! Finds the mistakes that can be seen in a ruleset without running it.
//!
//! An error stops a pack from loading, so one is reported only when it is certain. Whatever cannot
//! be known here is left to the evaluator.

mod calls;
mod constant;
mod cycles;
mod declarations;
mod expression;
mod index;
mod inference;
mod members;
mod mismatch;
mod operators;
mod scripts;
mod shapes;
mod statement;
mod tables;
mod ty;
mod walk;
mod warnings;

#[cfg(test)]
mod tests;

pub use warnings::matches_nothing;

use ecow::EcoString;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic};
use crate::ids::PackId;
use crate::ruleset::{Origin, Ruleset};
use crate::source::Span;
use index::Index;

/// What to check. Only what these packs declare or change is looked at.
pub struct Scope<'a> {
    pub packs: &'a [PackId],
    /// Those of them that also get warnings of what is legal but surely unmeant.
    pub warn: &'a [PackId],
    /// The files of the packs in `warn`.
    pub files: &'a [Span],
    /// Whether to compile their rhai scripts.
    pub scripts: bool,
    /// What reading and resolving them has found wrong already.
    pub reported: &'a [Box<Diagnostic>],
}

pub fn check(rules: &Ruleset, scope: &Scope) -> Vec<Box<Diagnostic>> {
    let index = Index::new(rules);
    let packs = Packs::new(rules, scope.packs);
    let warned = Packs::new(rules, scope.warn);
    let mut found = declarations::check(rules, &index, &packs, &warned);
    found.extend(tables::check(rules, &packs, scope.reported));
    found.extend(cycles::check(rules, &index, &packs));
    if scope.scripts {
        found.extend(scripts::check(rules, &index, &packs));
    }
    if !scope.warn.is_empty() {
        found.extend(warnings::check(rules, &index, &warned, scope.files));
    }
    // What was made of a line that could not be read is only a guess.
    let unread = scope.reported.iter().filter(|error| error.code == Code::Syntax);
    let unread: FxHashSet<_> = unread.filter_map(|error| line_of(error)).collect();
    found
        .retain(|found| unread.is_empty() || line_of(found).is_none_or(|it| !unread.contains(&it)));
    found
}

fn line_of(diagnostic: &Diagnostic) -> Option<(EcoString, usize)> {
    diagnostic.span.as_ref().map(|span| (span.source.name.clone(), span.line()))
}

/// A set of packs.
struct Packs(Vec<bool>);

impl Packs {
    fn new(rules: &Ruleset, packs: &[PackId]) -> Packs {
        let mut set = vec![false; rules.packs.len()];
        packs.iter().for_each(|pack| set[pack.index()] = true);
        Packs(set)
    }

    fn has(&self, pack: PackId) -> bool {
        self.0.get(pack.index()) == Some(&true)
    }

    /// Whether one of them declared or changed a thing that still stands.
    fn touched(&self, origin: &Origin) -> bool {
        origin.removed.is_none()
            && (self.has(origin.pack) || origin.changes.iter().any(|(pack, _)| self.has(*pack)))
    }
}

/// The pack that wrote one part of a thing: that of a `change`, or else the one that declared it.
fn author(origin: &Origin, part: &Span) -> PackId {
    let change = origin.changes.iter().rfind(|(_, change)| within(part, change));
    change.map_or(origin.pack, |(pack, _)| *pack)
}

fn within(part: &Span, whole: &Span) -> bool {
    std::sync::Arc::ptr_eq(&part.source, &whole.source)
        && whole.start <= part.start
        && part.end <= whole.end
}

/// Source text short enough to quote in a sentence.
fn brief(span: &Span) -> Option<&str> {
    Some(span.text()).filter(|text| text.len() <= 40 && !text.contains(['\n', '`']))
}

/// Runs one level of a walk over a tree, on a new stack if this one is nearly full.
fn deeper<T>(walk: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, walk)
}
