//! A definition's page, with its numbers worked out for the subject.

use super::{add_changes, clauses, contains, headed, is_blank};
use crate::character::CharRef;
use crate::command::{Block, Line, Page, Session, Tone, changes, list, words};
use crate::diagnostic::{Code, Result};
use crate::eval::Machine;
use crate::ids::{DefId, StatId};
use crate::name::Key;
use crate::ruleset::{ClauseKind, Expr, ExprKind, Facet, Inherited, Member, Owner, Role, Ruleset};
use crate::source::Span;
use crate::value::{DefRef, Value};

/// A definition's stat: its value if it has one here, and otherwise its formula.
pub struct Worked {
    pub value: Option<Value>,
    pub line: Line,
}

pub fn page(session: &mut Session, def: &DefRef) -> Result<Page> {
    let rules = session.rules();
    let declared = &rules[def.id()];
    let who = def.owner().or(session.state.subject.as_ref()).cloned();
    let mut page =
        headed(&rules, words::definition(def), &def.head.kind_name.text, &declared.origin);

    let mut fields = Vec::new();
    let mut stats = serde_json::Map::new();
    if let Some(parent) = declared.parent {
        fields.push(("extends".to_owned(), rules[parent].head.name.to_string().into()));
        page.set("extends", rules[parent].head.name.to_string());
    }
    session.look(|machine| {
        let summary = description(machine, &rules, def, "summary").join(" ");
        page.paragraph(summary.as_str());
        page.set("summary", summary);
        for stat in rules.stats_of(Some(def.id())) {
            let declared = &rules[stat];
            if list::is_descriptive(&declared.name) || matches!(declared.role, Role::Choice) {
                continue;
            }
            let worked = worked_out(machine, &rules, who.as_ref(), def, stat)?;
            let data = worked.value.as_ref().map_or_else(|| worked.line.plain(), Value::data);
            stats.insert(declared.name.to_string(), data.into());
            let is_set = formulas(&rules, def.id(), stat).len() > declared.formulas.len();
            if !declared.hidden && (is_set || !worked.value.as_ref().is_some_and(is_blank)) {
                fields.push((words::label(&rules, stat), with_formula(&rules, def, stat, worked)));
            }
        }
        let (tags, source) = (
            description(machine, &rules, def, "tags"),
            description(machine, &rules, def, "source"),
        );
        for (label, text) in [("tags", tags.join(", ")), ("source", source.join(" "))] {
            fields.extend((!text.is_empty()).then(|| (label.to_owned(), text.into())));
        }
        page.set("source", source.join(" "));
        page.set("tags", tags);
        Ok(())
    })?;
    page.push(Block::Fields(fields));
    page.set("stats", stats);

    let own: Vec<_> = written_by(&rules, def.id()).0.into_iter().map(|it| it.clause).collect();
    let owners: Vec<Owner> =
        rules.lineage(def.id()).filter(|owner| matches!(owner, Owner::Definition(_))).collect();
    clauses::add(&mut page, &rules, &own, &owners);
    add_changes(&mut page, &rules, &declared.origin, |change| replaced(&rules, def.id(), change));
    Ok(page)
}

/// The clauses that a definition and its parents write, and those that its kinds give it.
pub fn written_by(rules: &Ruleset, def: DefId) -> (Vec<Inherited>, Vec<Inherited>) {
    let kinds = rules.lineage(def).filter(|owner| matches!(owner, Owner::Kind(_))).count();
    rules.inherited(Some(def)).into_iter().partition(|it| it.generation >= kinds)
}

/// The texts in a definition's `summary`, `source` or `tags`.
pub fn description(
    machine: &mut Machine,
    rules: &Ruleset,
    def: &DefRef,
    name: &str,
) -> Vec<String> {
    let Some(Member::Stat(stat)) = rules.member(def.id(), &Key::new(name), Ruleset::EVERY_PACK)
    else {
        return Vec::new();
    };
    machine.renew_budget();
    match machine.stat(None, Some(def), stat, None) {
        Ok(Value::List(items)) => items.iter().map(Value::plain).collect(),
        Ok(text) => vec![text.plain()],
        Err(_) => (formulas(rules, def.id(), stat).last().into_iter())
            .map(|formula| words::unquoted(formula.text()).to_owned())
            .collect(),
    }
}

pub fn worked_out(
    machine: &mut Machine,
    rules: &Ruleset,
    who: Option<&CharRef>,
    def: &DefRef,
    stat: StatId,
) -> Result<Worked> {
    machine.renew_budget();
    let error = match machine.stat(who, Some(def), stat, None) {
        Ok(value) => {
            let mut text = words::value(&value);
            if matches!(rules[stat].role, Role::Pool { .. })
                && let Ok(max) = machine.stat(who, Some(def), stat, Some(Facet::Max))
            {
                text = format!("{text} / {}", words::value(&max));
            }
            return Ok(Worked { line: text.into(), value: Some(value) });
        }
        Err(error) if error.code == Code::Interrupted => return Err(error),
        Err(error) => error,
    };
    let formula = match (formula_text(rules, def.id(), stat), &rules[stat].ty) {
        (Some(formula), _) => formula,
        (None, ty) => ty.as_ref().map(|ty| format!("any {ty}")).unwrap_or_default(),
    };
    let mut line = Line::new(Tone::Code, formula);
    let needs_holder = matches!(error.code, Code::NoCharacter | Code::NotHeld | Code::NotApplied);
    if !needs_holder && !matches!(rules[stat].role, Role::Key) {
        line = line.and(Tone::Warning, format!("  ({})", error.message));
    }
    Ok(Worked { value: None, line })
}

/// The value, and beside it the definition's own formula if that says more.
fn with_formula(rules: &Ruleset, def: &DefRef, stat: StatId, worked: Worked) -> Line {
    let is_literal = |formula: &Expr| {
        matches!(formula.kind, ExprKind::Constant(_) | ExprKind::List(_) | ExprKind::Template(_))
    };
    let inherited = rules.inherited(Some(def.id()));
    let mut bases = inherited.iter().filter_map(|it| list::base_set(&it.clause));
    let own = bases.rfind(|(set, _)| *set == stat).filter(|(_, formula)| !is_literal(formula));
    match (&worked.value, own.and_then(|_| formula_text(rules, def.id(), stat))) {
        (Some(value), Some(formula)) if formula != value.to_string() => {
            worked.line.and(Tone::Faint, format!("  ({formula})"))
        }
        _ if matches!(rules[stat].role, Role::Input) => worked.line.and(Tone::Faint, "  (input)"),
        _ => worked.line,
    }
}

/// The formula that stands, with each `old` in it spelt out.
fn formula_text(rules: &Ruleset, def: DefId, stat: StatId) -> Option<String> {
    let inherited = rules.inherited(Some(def));
    let bases = inherited.iter().filter_map(|it| list::base_set(&it.clause));
    let own = bases.filter(|(set, _)| *set == stat).map(|(_, formula)| formula);
    let text = changes::spelt_out(rules[stat].formulas.iter().map(|it| &**it).chain(own))?;
    Some(text.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}

/// Every formula that a definition's stat has been given, from the kind's default on.
fn formulas(rules: &Ruleset, def: DefId, stat: StatId) -> Vec<Span> {
    let inherited = rules.inherited(Some(def));
    let bases = inherited.iter().filter_map(|it| list::base_set(&it.clause));
    let own = bases.filter(|(set, _)| *set == stat).map(|(_, formula)| formula.span.clone());
    rules[stat].formulas.iter().map(|formula| formula.span.clone()).chain(own).collect()
}

/// What stood before the `change` at this place.
fn replaced(rules: &Ruleset, def: DefId, change: &Span) -> Vec<(String, Span)> {
    let mut replaced = Vec::new();
    let lineage: Vec<Owner> = rules.lineage(def).collect();
    let all: Vec<_> = lineage.iter().rev().flat_map(|&owner| rules.clauses_of(owner)).collect();
    for (place, clause) in all.iter().enumerate().filter(|(_, it)| contains(change, &it.span)) {
        let mut earlier = all[..place].iter().filter(|it| !contains(change, &it.span));
        if let Some((stat, formula)) = list::base_set(clause) {
            let formulas = formulas(rules, def, stat);
            let before = formulas.iter().take_while(|span| **span != formula.span).last();
            let text = |span| format!("{} = {}", rules[stat].name, words::one_line(span));
            replaced.extend(before.map(|span| (text(span), span.clone())));
        } else if let ClauseKind::Remove(removal) = &clause.kind {
            let cancelled = earlier.filter(|it| removal.cancels(it));
            replaced.extend(cancelled.map(|it| (clauses::text(rules, it), it.span.clone())));
        } else if let ClauseKind::Implement { routine, .. } = &clause.kind {
            let own = earlier.rfind(|it| {
                matches!(it.kind, ClauseKind::Implement { routine: other, .. } if other == *routine)
            });
            let before =
                own.map(|it| &it.span).or(rules[*routine].versions.last().map(|it| &it.span));
            replaced.extend(before.map(|span| (words::one_line(span), span.clone())));
        }
    }
    replaced
}
