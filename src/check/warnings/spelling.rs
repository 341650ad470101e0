//! A new stat that nothing reads, whose name is one slip away from a stat that exists.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use crate::check::Packs;
use crate::check::index::Index;
use crate::diagnostic::{Code, Diagnostic};
use crate::name::Key;
use crate::ruleset::{ClauseKind, Member, Owner, Role, Ruleset, Stat};
use crate::source::Span;

/// Pairs of names compared, after which the remaining stats are left alone.
const WORK: usize = 1_000_000;

pub fn check(
    rules: &Ruleset,
    index: &Index,
    packs: &Packs,
    files: &[Span],
) -> Vec<Box<Diagnostic>> {
    let mentions = LazyCell::new(|| count_words(files));
    let of_character = rules.stats_of(None);
    let (mut found, mut work) = (Vec::new(), 0);
    for stat in rules.stats.iter().filter(|stat| packs.has(stat.origin.pack)) {
        let key = &stat.name.key;
        if work > WORK
            || matches!(stat.role, Role::Key | Role::Choice)
            || key.as_str().len() < 4
            || index.members_named(key).len() > 1
        {
            continue;
        }
        let inherited: Vec<Owner> = match stat.owner {
            // In a game's own pack, two stats with like names are its author's choice.
            Owner::Character
                if rules[stat.origin.pack].sees.iter().filter(|it| **it).count() <= 2 =>
            {
                continue;
            }
            Owner::Character => Vec::new(),
            Owner::Kind(kind) => rules.kind_lineage(kind).map(Owner::Kind).collect(),
            Owner::Definition(def) => rules.lineage(def).skip(1).collect(),
        };
        if mentions.get(key).is_some_and(|count| *count > 1) {
            continue;
        }
        let members = inherited.iter().flat_map(|owner| rules.members_of(*owner));
        let of_lineage =
            members.filter_map(|(_, it)| if let Member::Stat(id) = it { Some(*id) } else { None });
        let is_set_too = |id| {
            let mut clauses = rules.clauses_of(stat.owner).iter();
            clauses.any(
                |it| matches!(&it.kind, ClauseKind::Modify { target, .. } if target.stat() == id),
            )
        };
        let meant = of_lineage.chain(of_character.iter().copied()).find(|id| {
            work += 1;
            let other = &rules[*id];
            let is_older =
                matches!(stat.owner, Owner::Definition(_)) || other.origin.pack < stat.origin.pack;
            is_older && is_slip(key.as_str(), other.name.key.as_str()) && !is_set_too(*id)
        });
        found.extend(meant.map(|id| warning(stat, &rules[id])));
    }
    found
}

fn warning(stat: &Stat, meant: &Stat) -> Box<Diagnostic> {
    let right = meant.name.identifier();
    let written = match stat.owner {
        Owner::Character => format!("change stat {right} = …"),
        _ => format!("{right} = …"),
    };
    Diagnostic::warning(
        Code::MisspeltStat,
        format!(
            "This makes a new stat, `{}`, which nothing uses, and leaves `{right}` as it was.",
            stat.name
        ),
        format!("If you meant `{right}`, write `{written}`."),
    )
    .at(&stat.origin.name_span)
    .also(&meant.origin.name_span, format!("`{right}` is declared here"))
}

/// One letter added, dropped, doubled or swapped. `sight` and `might`, `ranged` and `range`, or
/// `slot_2` and `slot_1` are different words.
fn is_slip(written: &str, known: &str) -> bool {
    written.len().abs_diff(known.len()) <= 4
        && written.chars().next() == known.chars().next()
        && written
            .chars()
            .filter(char::is_ascii_digit)
            .eq(known.chars().filter(char::is_ascii_digit))
        && written.strip_prefix(known).is_none_or(|ending| known.ends_with(ending))
        && !(written.len() == known.len()
            && written.rsplit('_').next().is_some_and(|last| last.len() <= 2))
        && strsim::osa_distance(written, known) == 1
}

/// How often each word stands in the files.
fn count_words(files: &[Span]) -> FxHashMap<Key, u32> {
    let mut counts = FxHashMap::default();
    for file in files {
        let words = file.text().split(|c: char| !c.is_alphanumeric() && c != '_');
        words
            .filter(|word| word.len() >= 4)
            .for_each(|word| *counts.entry(Key::new(word)).or_default() += 1);
    }
    counts
}
