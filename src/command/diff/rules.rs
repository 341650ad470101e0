//! The part of a diff that names what was added, removed and changed, and what depends on it.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::command::changes::{Change, Detail, Status, Thing, Uses, changes};
use crate::command::{Block, Line, Node, Page, Session, Tone};
use crate::ids::{DefId, PackId, StatId};
use crate::ruleset::{Owner, Ruleset};
use crate::value::DefRef;

/// Dependents named in the text. The JSON has them all.
const NAMED: usize = 12;

pub fn add(page: &mut Page, before: &mut Session, after: &mut Session, pack: PackId) {
    let rules = after.rules();
    let uses = Uses::of(&rules);
    let all = changes(&rules, &|other| other == pack);
    for (status, heading) in
        [(Status::Changed, "Changed"), (Status::Added, "Added"), (Status::Removed, "Removed")]
    {
        let (mut nodes, mut data) = (Vec::new(), Vec::new());
        for change in all.iter().filter(|change| change.status == status) {
            let dependents = uses.dependents(&rules, &roots(&rules, change));
            let titles: Vec<String> = dependents.iter().map(|one| one.title(&rules)).collect();
            let named = |one: &Thing| json!({"kind": one.sort(&rules), "name": one.name(&rules)});
            let values: Vec<_> = (change.details.iter())
                .map(|detail| values(before, after, change.thing, detail))
                .collect();
            nodes.push(node(&rules, change, &values, &titles));
            data.push(json!({
                "kind": change.thing.sort(&rules),
                "name": change.thing.name(&rules),
                "file": change.place.file(),
                "line": change.place.line(),
                "parts": change.details.iter().zip(&values).map(detail_data).collect::<Json>(),
                "dependents": dependents.iter().map(named).collect::<Json>(),
            }));
        }
        for (sort, name) in new_words(&rules, pack).iter().filter(|_| status == Status::Added) {
            nodes.push(Node {
                line: Line::new(Tone::Strong, format!("{sort} {name}")),
                children: Vec::new(),
            });
            data.push(json!({
                "kind": sort, "name": name, "file": null, "line": null, "parts": [], "dependents": [],
            }));
        }
        page.blocks.extend((!nodes.is_empty()).then(|| Block::Heading(heading.into())));
        page.blocks.extend(nodes.into_iter().map(Block::Tree));
        page.set(&status.to_string(), data);
    }
    if page.blocks.is_empty() {
        page.paragraph("It adds, removes and changes nothing.");
    }
}

/// The pack's units and stackings, which have a name and no more.
fn new_words(rules: &Ruleset, pack: PackId) -> BTreeSet<(&'static str, String)> {
    let units = rules.units.values().map(|(from, unit)| (from, "unit", &unit.singular));
    let stackings = rules.stackings.iter().map(|(from, name)| (from, "stacking", name));
    let own = units.chain(stackings).filter(|(from, ..)| **from == pack);
    own.map(|(_, sort, name)| (sort, name.to_string())).collect()
}

/// The thing itself, and whatever else now reads differently because of it.
fn roots(rules: &Ruleset, change: &Change) -> Vec<Thing> {
    let mut roots = vec![change.thing];
    match (change.thing, change.status) {
        (_, Status::Changed) => {
            roots.extend(change.details.iter().filter_map(|detail| detail.affects));
        }
        // It joins or leaves every list of its kind.
        (Thing::Definition(def), _) => {
            roots.extend(rules.kind_lineage(rules[def].head.kind).map(Thing::Kind));
        }
        _ => {}
    }
    roots
}

/// What a definition's own stat comes to before and after, where that needs no character.
fn values(
    before: &mut Session,
    after: &mut Session,
    thing: Thing,
    detail: &Detail,
) -> Option<(String, String)> {
    let (Thing::Definition(def), Some(Thing::Stat(stat))) = (thing, detail.affects) else {
        return None;
    };
    Some((value(before, def, stat)?, value(after, def, stat)?))
}

fn value(session: &mut Session, def: DefId, stat: StatId) -> Option<String> {
    let rules = session.rules();
    let owner = rules.stats.get(stat.index())?.owner;
    if owner == Owner::Character || !rules.lineage(def).any(|own| own == owner) {
        return None;
    }
    let def = DefRef::bare(&rules[def].head);
    session.look(|machine| machine.stat(None, Some(&def), stat, None)).ok().map(|v| v.to_string())
}

fn node(
    rules: &Ruleset,
    change: &Change,
    values: &[Option<(String, String)>],
    dependents: &[String],
) -> Node {
    let leaf = |line| Node { line, children: Vec::new() };
    let mut children = Vec::new();
    for (detail, values) in change.details.iter().zip(values) {
        let mut lines = detail.lines();
        let written = (detail.old.as_ref(), detail.new.as_ref());
        let news = |(old, new): &&(String, String)| old != new && (Some(old), Some(new)) != written;
        if let (Some((old, new)), Some(last)) = (values.as_ref().filter(news), lines.last_mut()) {
            last.0.extend([(Tone::Plain, format!(", so {old} → ")), (Tone::Strong, new.clone())]);
        }
        children.extend(lines.into_iter().map(leaf));
    }
    // Whatever lists its kind bears on something new, which tells a reader nothing.
    if !dependents.is_empty() && change.status != Status::Added {
        let mut names = dependents[..dependents.len().min(NAMED)].join(", ");
        if dependents.len() > NAMED {
            names += &format!(" and {} more", dependents.len() - NAMED);
        }
        children.push(leaf(Line::new(Tone::Faint, "bears on ").and(Tone::Plain, names)));
    }
    let title = Line::new(Tone::Strong, change.thing.title(rules));
    Node { line: title.and(Tone::Faint, format!("  {}", change.place)), children }
}

fn detail_data((detail, values): (&Detail, &Option<(String, String)>)) -> Json {
    let side = |text: &Option<String>, value: Option<&String>| {
        (text.is_some() || value.is_some()).then(|| json!({"text": text, "value": value}))
    };
    let (old, new) = values.as_ref().map(|(old, new)| (old, new)).unzip();
    json!({"name": detail.label, "before": side(&detail.old, old), "after": side(&detail.new, new)})
}
