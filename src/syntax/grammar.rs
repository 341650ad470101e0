//! The parser that pest derives from `grammar/`.

use std::num::NonZeroUsize;

use pest::Parser;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/items.pest"]
#[grammar = "grammar/expressions.pest"]
#[grammar = "grammar/dice.pest"]
#[grammar = "grammar/words.pest"]
#[grammar = "grammar/rhai.pest"]
#[grammar = "grammar/recovery.pest"]
struct Grammar;

pub type Pair<'a> = pest::iterators::Pair<'a, Rule>;
pub type Pairs<'a> = pest::iterators::Pairs<'a, Rule>;

/// Matches an entry point at the start of `text`. Those accept any text, so `None` means that
/// pest ran out of stack or of steps.
pub fn matched(rule: Rule, text: &str) -> Option<Pair<'_>> {
    // Each of many open brackets may look over the same text for its end. pest offers this bound
    // only for the whole process. Any sound item within the limits needs less.
    pest::set_call_limit(NonZeroUsize::new(60_000_000));
    Grammar::parse(rule, text).ok()?.next()
}

/// Runs `work` with stack enough for anything within the limits, whatever thread this is.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    const ENOUGH: usize = if cfg!(debug_assertions) { 6 << 20 } else { 1 << 20 };
    stacker::maybe_grow(ENOUGH, ENOUGH + (1 << 20), work)
}

/// Takes the next pair if it is of this rule.
pub fn take<'a>(pairs: &mut Pairs<'a>, rule: Rule) -> Option<Pair<'a>> {
    if pairs.peek()?.as_rule() == rule { pairs.next() } else { None }
}
