//! The pages of stats, rules, tables, kinds and units.

use std::sync::Arc;

use serde_json::json;

use super::{add_changes, clauses, contains, headed};
use crate::command::{Block, Line, Page, Session, Tone, list, sheet, words};
use crate::diagnostic::Result;
use crate::ids::{KindId, RoutineId, StatId, TableId};
use crate::number::Number;
use crate::ruleset::{Clause, ClauseKind, Member, Owner, Role, Row, RowKey, Ruleset};
use crate::source::Span;
use crate::value::{Unit, Value};

pub fn stat(session: &mut Session, id: StatId) -> Result<Page> {
    let rules = session.rules();
    let stat = &rules[id];
    let mut page = headed(&rules, stat.name.to_string(), role(&stat.role), &stat.origin);
    page.push(Block::Source(words::as_written(&stat.origin.span)));
    page.set("text", words::as_written(&stat.origin.span));

    let mut fields = owner_field(&rules, stat.owner);
    if let (Owner::Character, Some(who)) = (stat.owner, session.state.subject.clone()) {
        let reading = session.look(|machine| sheet::read(machine, &rules, &who, None, id))?;
        match reading.data() {
            serde_json::Value::Object(parts) => page.data.extend(parts),
            value => page.set("value", value),
        }
        fields.push((format!("for {who}"), reading.line()));
    }
    let aimed = |clause: &Clause| matches!(&clause.kind, ClauseKind::Modify { target, .. } if target.stat() == id);
    if stat.owner == Owner::Character {
        fields.extend(holders_field(&rules, "altered by", aimed));
    }
    page.push(Block::Fields(fields));
    let formulas: Vec<&Span> = stat.formulas.iter().map(|formula| &formula.span).collect();
    add_changes(&mut page, &rules, &stat.origin, |change| version_before(&formulas, change));
    Ok(page)
}

/// `pool = might + hit_dice`.
pub fn stat_outline(rules: &Ruleset, id: StatId) -> String {
    let stat = &rules[id];
    let ty = stat.ty.as_ref().map(|ty| format!(": {ty}")).unwrap_or_default();
    let formula =
        stat.formulas.last().map(|formula| format!(" = {}", words::one_line(&formula.span)));
    let each =
        if matches!(stat.role, Role::Rolled { each_level: true }) { " each level" } else { "" };
    format!("{}{ty}{}{each}", role(&stat.role), formula.unwrap_or_default())
}

pub fn routine(rules: &Ruleset, id: RoutineId) -> Page {
    let routine = &rules[id];
    let sort = if routine.is_action { "action" } else { "rule" };
    let mut page = headed(rules, routine.name.to_string(), sort, &routine.origin);
    page.push(Block::Source(words::as_written(&routine.origin.span)));
    page.set("text", words::as_written(&routine.origin.span));
    let parameters = words::parameters(rules, id).iter().map(words::parameter);
    page.set("parameters", parameters.collect::<Vec<_>>());

    let mut fields = owner_field(rules, routine.owner);
    fields.extend(holders_field(
        rules,
        "hooked by",
        |clause| matches!(clause.kind, ClauseKind::Hook { routine, .. } if routine == id),
    ));
    page.push(Block::Fields(fields));
    let versions: Vec<&Span> = routine.versions.iter().map(|version| &version.span).collect();
    add_changes(&mut page, rules, &routine.origin, |change| version_before(&versions, change));
    page
}

pub fn table(rules: &Ruleset, id: TableId) -> Page {
    let table = &rules[id];
    let mut page = headed(rules, table.name.to_string(), "table", &table.origin);
    let on = table.on.as_ref().map(|dice| words::one_line(&dice.span));
    let all: Vec<(usize, &Row)> = (table.layers.iter().enumerate())
        .flat_map(|(layer, rows)| rows.iter().map(move |row| (layer, row)))
        .collect();

    let (mut rows, mut data) = (Vec::new(), Vec::new());
    for &(layer, row) in &all {
        let later = table.layers[layer + 1..].iter().flat_map(|rows| rows.iter());
        let over: Vec<&Row> = later.filter(|it| overlap(&it.key, &row.key)).collect();
        let key = words::one_line(&row.key_span);
        if over.iter().any(|it| words::one_line(&it.key_span) == key) {
            continue;
        }
        let value = words::one_line(&row.value.span);
        let mut result = Line::from(words::unquoted(&value));
        if layer > 0 {
            result = result.and(Tone::Faint, format!("  {}", row.key_span));
        }
        let except: Vec<String> = over.iter().map(|it| words::one_line(&it.key_span)).collect();
        if !except.is_empty() {
            result = result.and(Tone::Warning, format!("  (changed for {})", except.join(", ")));
        }
        data.push(json!({"key": key, "value": value, "except": except}));
        rows.push(vec![words::unquoted(&key).into(), result]);
    }
    let columns = vec![on.clone().unwrap_or_else(|| "key".to_owned()), "result".to_owned()];
    page.push(Block::Table { columns, rows });
    page.set("on", on);
    page.set("rows", data);

    add_changes(&mut page, rules, &table.origin, |change| {
        let new: Vec<_> = all.iter().filter(|(_, row)| contains(change, &row.key_span)).collect();
        let is_replaced = |&&(layer, old): &&(usize, &Row)| {
            new.iter().any(|(over, row)| layer < *over && overlap(&old.key, &row.key))
        };
        let spans = all.iter().filter(is_replaced).map(|(_, old)| old.key_span.to(&old.value.span));
        spans.map(|span| (words::one_line(&span), span)).collect()
    });
    page
}

fn overlap(a: &RowKey, b: &RowKey) -> bool {
    let reaches = |low: &Option<Value>, high: &Option<Value>| match (low, high) {
        (Some(low), Some(high)) => low.order(high).is_ok_and(|order| order.is_le()),
        _ => true,
    };
    match (a, b) {
        (RowKey::Range(a_low, a_high), RowKey::Range(b_low, b_high)) => {
            reaches(a_low, b_high) && reaches(b_low, a_high)
        }
        (RowKey::Is(a), RowKey::Is(b)) => a.equals(b),
        (RowKey::Else, RowKey::Else) => true,
        _ => false,
    }
}

pub fn kind(rules: &Ruleset, id: KindId) -> Page {
    let kind = &rules[id];
    let mut page = headed(rules, kind.name.to_string(), "kind", &kind.origin);
    let owners: Vec<Owner> = rules.kind_lineage(id).map(Owner::Kind).collect();
    let mut fields: Vec<(String, Line)> = Vec::new();
    if let Some(parent) = kind.parent.filter(|parent| rules[*parent].parent.is_some()) {
        fields.push(("extends".to_owned(), rules[parent].name.to_string().into()));
    }
    fields.extend(kind.limit.map(|limit| ("limit".to_owned(), limit.to_string().into())));
    let count = kind.definitions.len();
    fields.push(("defined".to_owned(), format!("{count}; `list {}` names them", kind.name).into()));
    page.push(Block::Fields(fields));
    page.set("limit", kind.limit);
    page.set("count", count);

    let members = owners.iter().rev().flat_map(|owner| rules.members_of(*owner));
    let stats: Vec<(String, String)> = members
        .filter_map(|(_, member)| match member {
            Member::Stat(stat) if !list::is_descriptive(&rules[*stat].name) => {
                Some((rules[*stat].name.to_string(), stat_outline(rules, *stat)))
            }
            _ => None,
        })
        .collect();
    let fields = stats.iter().map(|(name, outline)| (name.clone(), Line::new(Tone::Code, outline)));
    page.section("Stats", Block::Fields(fields.collect()));
    page.set("stats", serde_json::Value::from_iter(stats));

    let own = owners.iter().rev().flat_map(|owner| rules.clauses_of(*owner));
    clauses::add(&mut page, rules, &own.cloned().collect::<Vec<_>>(), &owners);
    add_changes(&mut page, rules, &kind.origin, |_| Vec::new());
    page
}

pub fn unit(rules: &Ruleset, unit: &Arc<Unit>) -> Page {
    let mut page = Page::titled(unit.singular.to_string());
    page.subtitle = Some(format!("unit of {}", unit.dimension));
    let all = rules.units.values().map(|(_, unit)| unit);
    let first = all
        .filter(|other| other.dimension == unit.dimension && other.size == Number::ONE)
        .max_by_key(|other| (other.singular.text.len(), &other.singular.key));
    let one = Value::Quantity(Number::ONE, unit.clone());
    let size = first.map_or(one.clone(), |first| Value::Quantity(unit.size.clone(), first.clone()));
    page.paragraph(match unit.size == Number::ONE {
        true => format!("Every other unit of {} is measured in it.", unit.dimension),
        false => format!("{one} is {size}."),
    });
    page.set("kind", "unit");
    page.set("name", unit.singular.to_string());
    page.set("dimension", unit.dimension.to_string());
    page.set("size", size.to_string());
    page
}

fn role(role: &Role) -> &'static str {
    match role {
        Role::Input => "input",
        Role::Rolled { .. } => "rolled",
        Role::Derived => "stat",
        Role::Pool { .. } => "pool",
        Role::Key => "key",
        Role::Choice => "choice",
    }
}

fn owner_field(rules: &Ruleset, owner: Owner) -> Vec<(String, Line)> {
    let owner = match owner {
        Owner::Character => return Vec::new(),
        Owner::Kind(kind) => format!("every {}", rules[kind].name),
        Owner::Definition(def) => rules[def].head.name.to_string(),
    };
    vec![("belongs to".to_owned(), owner.into())]
}

/// The definitions that have such a clause, if there are any.
fn holders_field(
    rules: &Ruleset,
    label: &str,
    wanted: impl Fn(&Clause) -> bool,
) -> Option<(String, Line)> {
    let present = rules.definitions.iter().filter(|def| def.origin.removed.is_none());
    let holders = present.filter(|def| def.clauses.iter().any(|clause| wanted(clause)));
    let names = words::joined(holders.map(|def| &def.head.name));
    (!names.is_empty()).then(|| (label.to_owned(), names.into()))
}

/// The formula or body that came before the one in this `change`.
fn version_before(versions: &[&Span], change: &Span) -> Vec<(String, Span)> {
    let pairs = versions.windows(2).filter(|pair| contains(change, pair[1]));
    pairs.map(|pair| (words::one_line(pair[0]), pair[0].clone())).collect()
}
