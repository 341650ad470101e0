//! What some packs add to, remove from and change in the rules beneath them.

mod clauses;
mod formulas;
mod thing;
mod uses;

pub use formulas::spelt_out;
pub use thing::Thing;
pub use uses::Uses;

use super::words::as_written;
use super::{Line, Tone};
use crate::ids::PackId;
use crate::ruleset::{Owner, Ruleset};
use crate::source::Span;
use crate::syntax::{self, TokenKind};

/// Bytes of old and new text that still read well on one line.
const SIDE_BY_SIDE: usize = 80;

pub struct Change {
    pub thing: Thing,
    pub status: Status,
    /// Where it was first added, removed or changed.
    pub place: Span,
    pub details: Vec<Detail>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Changed,
    Added,
    Removed,
}

/// One part of a changed thing, as source text. With no `old` it is new; with no `new` it is gone.
#[derive(Debug, PartialEq)]
pub struct Detail {
    /// `damage`, `row 6`; empty where the text speaks for itself.
    pub label: String,
    pub old: Option<String>,
    pub new: Option<String>,
    /// The stat that this sets or modifies, or the rule that it hooks or replaces.
    pub affects: Option<Thing>,
    pub place: Span,
}

/// Says whether a pack is one of those whose changes are wanted.
pub type IsOurs<'a> = &'a dyn Fn(PackId) -> bool;

pub fn changes(rules: &Ruleset, ours: IsOurs) -> Vec<Change> {
    Thing::all(rules).filter_map(|thing| change(rules, thing, ours)).collect()
}

fn change(rules: &Ruleset, thing: Thing, ours: IsOurs) -> Option<Change> {
    let found =
        |status, place: &Span, details| Change { thing, status, place: place.clone(), details };
    let origin = thing.origin(rules);
    if let Some(origin) = origin {
        // What belongs to a new kind or definition is part of that.
        let within_new = thing.owner(rules).and_then(|owner| owner.origin(rules));
        match &origin.removed {
            _ if within_new.is_some_and(|owner| ours(owner.pack)) => return None,
            Some((pack, at)) if ours(*pack) && !ours(origin.pack) => {
                return Some(found(Status::Removed, at, Vec::new()));
            }
            Some(_) => return None,
            None if ours(origin.pack) => {
                return Some(found(Status::Added, &origin.span, Vec::new()));
            }
            None => {}
        }
    }
    let rewrites: Vec<&Span> = (origin.iter().flat_map(|origin| &origin.changes))
        .filter_map(|(pack, span)| ours(*pack).then_some(span))
        .collect();
    let mut details = match thing {
        Thing::Everyone => clauses::details(rules, Owner::Character, ours),
        Thing::Kind(id) => clauses::details(rules, Owner::Kind(id), ours),
        Thing::Definition(id) => clauses::details(rules, Owner::Definition(id), ours),
        Thing::Stat(id) => formulas::of_stat(&rules[id], id, &rewrites),
        Thing::Routine(id) => formulas::of_routine(&rules[id], &rewrites),
        Thing::Table(id) => formulas::of_table(&rules[id], &rewrites),
    };
    if let Thing::Kind(_) = thing {
        details.extend(rewrites.iter().filter_map(|span| new_limit(span)));
    }
    // Such a change alters only a type or a name, or a member that is listed itself.
    if details.is_empty() {
        details.extend(
            rewrites.iter().map(|span| Detail::new("", None, Some(as_written(span)), span)),
        );
    }
    let place = details.first()?.place.clone();
    Some(found(Status::Changed, &place, details))
}

impl Detail {
    fn new(label: &str, old: Option<String>, new: Option<String>, place: &Span) -> Detail {
        Detail { label: label.into(), old, new, affects: None, place: place.clone() }
    }

    /// `damage: 1d6 → 2d6`, `gains grant Climb`, `loses grant Swim`; long texts get a line each.
    pub fn lines(&self) -> Vec<Line> {
        let label = if self.label.is_empty() { String::new() } else { format!("{}: ", self.label) };
        let line = |tone, verb: &str, text: String| {
            Line::from(label.as_str()).and(tone, verb).and(Tone::Code, text)
        };
        match (self.old.as_deref().map(flat), self.new.as_deref().map(flat)) {
            (Some(old), Some(new)) if old.len() + new.len() <= SIDE_BY_SIDE => {
                vec![line(Tone::Plain, "", old).and(Tone::Plain, " → ").and(Tone::Code, new)]
            }
            (Some(old), Some(new)) => {
                vec![line(Tone::Warning, "was ", old), line(Tone::Good, "now ", new)]
            }
            (Some(old), None) => vec![line(Tone::Warning, "loses ", old)],
            (None, new) => {
                let verb = if self.label.is_empty() { "gains " } else { "now " };
                vec![line(Tone::Good, verb, new.unwrap_or_default())]
            }
        }
    }
}

/// Source text on one line, without comments, and with `;` where a line break ended a statement.
fn flat(text: &str) -> String {
    let mut out = String::new();
    for line in text.lines() {
        let comment =
            syntax::tokens(line).into_iter().find(|(_, kind)| *kind == TokenKind::Comment);
        let line = line[..comment.map_or(line.len(), |(range, _)| range.start)].trim();
        let goes_on = ["else", "and ", "or "].iter().any(|word| line.starts_with(word));
        let ended = out.ends_with(|c: char| c.is_alphanumeric() || ")]}\"%".contains(c))
            && !(out.ends_with(" and") || out.ends_with(" or"));
        if ended && !goes_on && line.starts_with(|c: char| c.is_alphanumeric() || "(\"".contains(c))
        {
            out.push(';');
        }
        if !out.is_empty() && !line.is_empty() {
            out.push(' ');
        }
        out.push_str(line);
    }
    out
}

/// The `limit` that a `change kind` sets, which is no clause.
fn new_limit(change: &Span) -> Option<Detail> {
    let text = change.text();
    let tokens = syntax::tokens(text);
    let is_limit = |pair: &&[(std::ops::Range<usize>, TokenKind)]| {
        text[pair[0].0.clone()].eq_ignore_ascii_case("limit") && pair[1].1 == TokenKind::Number
    };
    let limit = &text[tokens.windows(2).find(is_limit)?[1].0.clone()];
    Some(Detail::new("limit", None, Some(limit.into()), change))
}

/// How a stat, rule or action that has been changed now reads.
pub fn in_force(rules: &Ruleset, thing: Thing) -> Option<String> {
    match thing {
        Thing::Stat(id) if rules[id].formulas.len() > 1 => {
            let stat = &rules[id];
            let now = spelt_out(stat.formulas.iter().map(|formula| &**formula))?;
            let (whole, first) = (&stat.origin.span, &stat.formulas[0].span);
            let head = Span { end: first.start, ..whole.clone() };
            let tail = Span { start: first.end, ..whole.clone() };
            formulas::inside(first, &[whole])
                .then(|| format!("{}{now}{}", head.text(), tail.text()))
        }
        Thing::Routine(id) if rules[id].versions.len() > 1 => {
            rules[id].versions.last().map(|version| formulas::body(&version.span))
        }
        _ => None,
    }
}
