//! A choice that asks for more picks than there are things to pick.

use rustc_hash::FxHashMap;

use crate::check::Packs;
use crate::check::constant::literal_results;
use crate::check::index::owners;
use crate::diagnostic::{Code, Diagnostic};
use crate::eval;
use crate::ruleset::{ClauseKind, Expr, ExprKind, Ruleset};
use crate::syntax::ast::Operation;
use crate::value::Value;

/// Definitions tried against filters, after which the remaining choices are left alone.
const WORK: usize = 200_000;

pub fn check(rules: &Ruleset, packs: &Packs) -> Vec<Box<Diagnostic>> {
    let mut counts: FxHashMap<&str, Option<usize>> = FxHashMap::default();
    let (mut found, mut work) = (Vec::new(), 0);
    for clauses in owners(rules).map(|owner| rules.clauses_of(owner)) {
        for (place, clause) in clauses.iter().enumerate().filter(|(_, it)| packs.has(it.pack)) {
            let ClauseKind::Options { choice, from } = &clause.kind else { continue };
            // The count that was written with these options is the nearest to them.
            let beside = clauses.iter().skip(place.saturating_sub(1)).take(3);
            let written = beside.filter_map(|other| match &other.kind {
                ClauseKind::Modify { target, operation: Operation::Set, value, .. } => {
                    (target.stat() == *choice && other.span == clause.span).then_some(value)
                }
                _ => None,
            });
            let numbers = written.flat_map(literal_results).filter_map(|(_, it)| it.whole().ok());
            // A count that grows with level may outrun the options until mods add more.
            let Some(wanted) = numbers.filter(|count| *count > 0).min() else { continue };
            let count =
                *counts.entry(from.span.text()).or_insert_with(|| options(rules, from, &mut work));
            if let Some(count) = count.filter(|count| (*count as i64) < wanted) {
                let there = match count {
                    0 => "there is nothing".into(),
                    1 => "there is only one thing".into(),
                    _ => format!("there are only {count} things"),
                };
                let name = &rules[*choice].name;
                let message =
                    format!("`{name}` allows {wanted} to be chosen, but {there} to choose from.");
                let help =
                    "Check the spelling of what follows `from`, add more options, or allow fewer.";
                found.push(Diagnostic::warning(Code::FewOptions, message, help).at(&from.span));
            }
        }
    }
    found
}

/// How many options there are, if that is the same for every character.
fn options(rules: &Ruleset, from: &Expr, work: &mut usize) -> Option<usize> {
    for part in from.descendants() {
        match &part.kind {
            ExprKind::Kind(kind) => *work += rules[*kind].definitions.len(),
            ExprKind::Stat(_) | ExprKind::OwnStat(_) | ExprKind::Own | ExprKind::Subject => {
                return None;
            }
            ExprKind::Old | ExprKind::Invalid | ExprKind::Call(_) => return None,
            _ => {}
        }
    }
    if *work > WORK {
        return None;
    }
    let list = eval::select(rules, from).ok()?;
    let items = list.items().ok()?;
    // One with a key can be picked once for each key.
    let has_key =
        |item: &Value| matches!(item, Value::Definition(def) if rules.key_of(def.id()).is_some());
    (!items.iter().any(has_key)).then_some(items.len())
}
