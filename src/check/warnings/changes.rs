//! A `change` that leaves everything as it was.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::check::constant::constant;
use crate::check::{Packs, within};
use crate::diagnostic::{Code, Diagnostic};
use crate::ids::{DefId, StatId};
use crate::ruleset::{
    Body, Clause, ClauseKind, Expr, ExprKind, Grant, Inherited, Origin, Row, RowKey, Ruleset,
    Target,
};
use crate::source::Span;
use crate::syntax::ast::Operation;
use crate::syntax::{TokenKind, tokens};
use crate::value::Value;

pub fn check(rules: &Ruleset, packs: &Packs) -> Vec<Box<Diagnostic>> {
    // One `change … where` reaches many definitions, and need only alter one of them.
    let mut idle: IndexMap<(usize, u32), (Span, bool)> = IndexMap::new();
    let mut judge = |origin: &Origin, is_idle: &dyn Fn(&Span) -> bool| {
        for (_, change) in origin.changes.iter().filter(|(pack, _)| packs.has(*pack)) {
            let place = (Arc::as_ptr(&change.source) as usize, change.start);
            let (_, so_far) = idle.entry(place).or_insert_with(|| (change.clone(), true));
            *so_far = *so_far && is_idle(change);
        }
    };
    for stat in &rules.stats {
        let formulas: Vec<&Expr> = stat.formulas.iter().map(|formula| &**formula).collect();
        judge(&stat.origin, &|change| repeats(&stat.origin, change, &formulas));
    }
    for routine in &rules.routines {
        let bodies: Option<Vec<&Expr>> = (routine.versions.iter())
            .map(|version| if let Body::Code(body) = &version.body { Some(body) } else { None })
            .collect();
        judge(&routine.origin, &|change| {
            bodies.as_ref().is_some_and(|bodies| repeats(&routine.origin, change, bodies))
        });
    }
    for table in &rules.tables {
        judge(&table.origin, &|change| {
            let rows = table.layers.iter().flat_map(|layer| layer.iter());
            let before: Vec<&Row> =
                rows.clone().take_while(|row| !within(&row.key_span, change)).collect();
            let is_kept = |row: &Row| {
                let earlier = before.iter().rfind(|earlier| overlaps(&earlier.key, &row.key));
                earlier
                    .is_some_and(|old| covers(&old.key, &row.key) && same(&old.value, &row.value))
            };
            !table.on.as_ref().is_some_and(|on| within(&on.span, change))
                && rows.filter(|row| within(&row.key_span, change)).all(is_kept)
        });
    }
    for (def, id) in rules.definitions.iter().zip((0..).map(DefId)) {
        judge(&def.origin, &|change| leaves_definition(rules, id, change));
    }
    let warning = |(change, _): (Span, bool)| {
        let first_line = change.part(0, change.text().find('\n').unwrap_or(change.text().len()));
        Diagnostic::warning(
            Code::IdleChange,
            "This `change` changes nothing: it says what the rules say already.",
            "Write the new value in it, or take it out.",
        )
        .at(&first_line.trim())
    };
    let idle = idle.into_values().filter(|(_, is_idle)| *is_idle).map(warning);
    let stats = (0..rules.stats.len() as u32).map(StatId);
    idle.chain(stats.filter_map(|stat| overruled(rules, packs, stat))).collect()
}

/// A `change stat` whose formula is replaced by every race, or by each of another such kind.
fn overruled(rules: &Ruleset, packs: &Packs, id: StatId) -> Option<Box<Diagnostic>> {
    let stat = &rules[id];
    let (_, change) = stat.origin.changes.last().filter(|(pack, _)| packs.has(*pack))?;
    let formula = stat.formulas.last().filter(|formula| within(&formula.span, change))?;
    let replaces = |def: &DefId| {
        rules.inherited(Some(*def)).iter().any(|it| match &it.clause.kind {
            ClauseKind::Modify {
                operation: Operation::Set,
                target: Target::Character(set),
                value,
                ..
            } => *set == id && it.clause.guards.is_empty() && !value.reads_old(),
            _ => false,
        })
    };
    let kind = rules.kinds.iter().find(|kind| {
        kind.limit == Some(1) && kind.definitions.len() > 1 && kind.definitions.iter().all(replaces)
    })?;
    let (kind, name) = (kind.name.identifier(), stat.name.identifier());
    let warning = Diagnostic::warning(
        Code::IdleChange,
        format!(
            "This changes nothing for a character with a {kind}, since every {kind} sets `{name}` itself."
        ),
        format!(
            "Change those too, as in `change every {kind} {{ {name} = … }}`, or one by its name."
        ),
    );
    Some(warning.at(&formula.span))
}

/// The warning for a `change … where` that no definition fits.
pub fn matches_nothing(filter: &Expr) -> Box<Diagnostic> {
    Diagnostic::warning(
        Code::IdleChange,
        "This `change` changes nothing: nothing fits its `where`.",
        "Try the condition at the prompt, as in `list spell where …`, to see what it picks.",
    )
    .at(&filter.span)
}

/// Whether a `change` of a stat or rule has the heading it had, and the formula before it.
fn repeats(origin: &Origin, change: &Span, versions: &[&Expr]) -> bool {
    let heading = |whole: &Span, formula: &Expr| {
        let words = words(&whole.part(0, formula.span.start.saturating_sub(whole.start) as usize));
        words.trim_start_matches("change").to_owned()
    };
    let Some([before, new]) = versions.windows(2).find(|pair| within(&pair[1].span, change)) else {
        return false;
    };
    let wrote_before =
        origin.changes.iter().map(|(_, span)| span).find(|it| within(&before.span, it));
    same(before, new)
        && change.end == new.span.end
        && heading(change, new) == heading(wrote_before.unwrap_or(&origin.span), before)
}

fn leaves_definition(rules: &Ruleset, id: DefId, change: &Span) -> bool {
    let all = rules.inherited(Some(id));
    let written: Vec<&Clause> =
        (all.iter().map(|it| &*it.clause)).filter(|clause| within(&clause.span, change)).collect();
    // Anything but clauses between its braces, such as `was` or a new stat, is a change.
    let text = words(change);
    let inside = text.split_once('{').map_or("", |(_, inside)| inside);
    let accounted: usize = written.iter().map(|clause| words(&clause.span).len()).sum();
    inside.trim_end_matches('}').len() <= accounted + "grant".len() * written.len().min(1)
        && !rules[id].members.iter().any(|(_, it)| within(&rules.origin_of(*it).span, change))
        && !text.split('{').next().is_some_and(|heading| heading.contains("extends"))
        && written.iter().all(|clause| is_idle(rules, clause, &all))
}

fn is_idle(rules: &Ruleset, clause: &Clause, all: &[Inherited]) -> bool {
    let mut earlier =
        (all.iter().map(|it| &*it.clause)).take_while(|it| !std::ptr::eq(*it, clause));
    match &clause.kind {
        ClauseKind::Modify { operation: Operation::Set, target, value, .. } => {
            let Some(stat) = plain_target(target).filter(|_| clause.guards.is_empty()) else { return false };
            let bases = earlier.filter_map(|it| match &it.kind {
                ClauseKind::Modify { operation: Operation::Set, target, value, .. } => {
                    (plain_target(target) == Some(stat) && it.guards.is_empty()).then_some(value)
                }
                _ => None,
            });
            // A base for a character's stat beats those of other definitions, even if it is the default.
            let default = rules[stat].formulas.last().filter(|_| matches!(target, Target::Own(_)));
            bases.last().or(default.map(|it| &**it)).is_some_and(|before| same(before, value))
        }
        ClauseKind::Modify { operation, value, .. } => match (operation, constant(value)) {
            (Operation::Add | Operation::Subtract, Some(by)) => by.equals(&0.into()),
            (Operation::Multiply | Operation::Divide, Some(by)) => by.equals(&1.into()),
            _ => false,
        },
        ClauseKind::Grant(Grant::One { def, key: None, inputs }) if inputs.is_empty() => earlier.any(|it| {
            it.guards.is_empty()
                && matches!(&it.kind, ClauseKind::Grant(Grant::One { def: had, .. }) if had == def)
        }),
        _ => false,
    }
}

fn plain_target(target: &Target) -> Option<StatId> {
    matches!(target, Target::Own(_) | Target::Character(_)).then(|| target.stat())
}

/// Whether the new formula is `old`, or says what the one before it said.
fn same(before: &Expr, new: &Expr) -> bool {
    matches!(new.kind, ExprKind::Old)
        || (!new.reads_old() && words(&before.span) == words(&new.span))
}

/// The text without its comments, spacing and separators, and in one letter case but for quotes.
fn words(span: &Span) -> String {
    let text = span.text();
    let bare =
        |part: &str| part.to_lowercase().replace(|c: char| c.is_whitespace() || c == ';', "");
    let (mut out, mut done) = (String::new(), 0);
    for (range, kind) in tokens(text) {
        if matches!(kind, TokenKind::Text | TokenKind::Comment) && range.start >= done {
            out.push_str(&bare(&text[done..range.start]));
            out += if kind == TokenKind::Text { &text[range.clone()] } else { "" };
            done = range.end;
        }
    }
    out + bare(&text[done..]).as_str()
}

fn at_most(low: &Option<Value>, high: &Option<Value>) -> bool {
    low.as_ref()
        .zip(high.as_ref())
        .is_none_or(|(low, high)| low.order(high).is_ok_and(|it| it.is_le()))
}

fn overlaps(a: &RowKey, b: &RowKey) -> bool {
    match (a, b) {
        (RowKey::Range(a_low, a_high), RowKey::Range(b_low, b_high)) => {
            at_most(a_low, b_high) && at_most(b_low, a_high)
        }
        (RowKey::Is(a), RowKey::Is(b)) => a.equals(b),
        (a, b) => matches!((a, b), (RowKey::Else, RowKey::Else)),
    }
}

/// Of two keys that overlap, whether the first has all of the second.
fn covers(a: &RowKey, b: &RowKey) -> bool {
    let (RowKey::Range(a_low, a_high), RowKey::Range(b_low, b_high)) = (a, b) else { return true };
    (a_low.is_none() || (b_low.is_some() && at_most(a_low, b_low)))
        && (a_high.is_none() || (b_high.is_some() && at_most(b_high, a_high)))
}
