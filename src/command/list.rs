//! `list`: definitions and tables, or the game's rules, stats, kinds and units.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::{Block, Body, Line, Listed, Listing, Page, Session, Tone, phrase, show, words};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::eval::Machine;
use crate::ids::{DefId, RoutineId, StatId};
use crate::name::{Key, Name};
use crate::ruleset::{
    Clause, ClauseKind, Expr, ExprKind, Member, Origin, Owner, Role, Ruleset, Table, Target,
};
use crate::source::Span;
use crate::syntax::ast::Operation;
use crate::value::DefRef;

/// What can be listed besides kinds of definition.
pub const SORTS: [&str; 6] = ["table", "rule", "action", "stat", "kind", "unit"];

/// The stats that every definition has, which describe it and are no part of its mechanics.
pub fn is_descriptive(name: &Name) -> bool {
    ["summary", "source", "tags"].iter().any(|word| name.is(word))
}

pub fn run(session: &mut Session, rest: &Span) -> Result<Body> {
    let rules = session.rules();
    let key = Key::new(rest.text());
    let is = |noun: &str| key.as_str() == noun || key.as_str() == words::plural(noun);
    if rest.text().is_empty() {
        return everything(session).map(Body::List);
    }
    if let Some(kind) = rules.kinds.iter().find(|kind| is(kind.name.key.as_str())) {
        let all: Vec<DefRef> = kind.definitions.iter().map(|&id| bare(&rules, id)).collect();
        return some(session, &all, &[]).map(Body::List);
    }
    Ok(match SORTS.into_iter().find(|sort| is(sort)) {
        Some("table") => Body::List(tables(&rules)),
        Some(sort) => Body::Page(declarations(&rules, sort)),
        None => Body::List(filtered(session, rest)?),
    })
}

fn everything(session: &mut Session) -> Result<Listing> {
    let rules = session.rules();
    let present = rules.definitions.iter().filter(|def| def.origin.removed.is_none());
    let all: Vec<DefRef> = present.map(|def| DefRef::bare(&def.head)).collect();
    let mut definitions = entries(session, &all)?;
    definitions.extend(tables(&rules).definitions);

    let mut by_kind: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for listed in &definitions {
        by_kind.entry(&listed.kind).or_default().push(&listed.name);
    }
    let mut page = Page::default();
    for (kind, names) in by_kind {
        let heading = words::counted(names.len(), kind);
        page.section(heading, Block::Paragraph(words::joined(names).into()));
    }
    if definitions.is_empty() {
        page.paragraph("Nothing is defined yet. `use` lists the games.");
    }
    Ok(Listing { definitions, page })
}

fn filtered(session: &mut Session, rest: &Span) -> Result<Listing> {
    let formula = session.formula(rest)?;
    let value = session.peek(&formula)?;
    let definitions = value.items().ok().and_then(|items| {
        items.iter().map(|item| item.definition().ok().cloned()).collect::<Option<Vec<DefRef>>>()
    });
    let definitions = definitions.ok_or_else(|| {
        let help = match phrase::is_words(rest.text()) {
            true => format!("Try `show {}`. `list kind` names what can be listed.", rest.text()),
            false => "Name a kind, as in `list spell`. `list kind` names them all.".to_owned(),
        };
        let message = format!("`list` needs definitions, and this is {}.", value.described());
        Diagnostic::error(Code::WrongType, message, help).at(rest)
    })?;
    let mut columns = Vec::new();
    stats_read(&formula, &mut columns);
    some(session, &definitions, &columns)
}

/// The stats that a filter reads, which are worth a column.
fn stats_read(expr: &Expr, names: &mut Vec<Name>) {
    if let ExprKind::Element { name, .. } = &expr.kind
        && !names.contains(name)
        && !name.is("summary")
    {
        names.push(name.clone());
    }
    expr.children().into_iter().for_each(|child| stats_read(child, names));
}

fn some(session: &mut Session, all: &[DefRef], columns: &[Name]) -> Result<Listing> {
    let rules = session.rules();
    let stat_of =
        |def: &DefRef, name: &Name| match rules.member(def.id(), &name.key, Ruleset::EVERY_PACK) {
            Some(Member::Stat(stat)) => Some(stat),
            _ => None,
        };
    let columns: Vec<&Name> =
        columns.iter().filter(|name| all.iter().any(|def| stat_of(def, name).is_some())).collect();
    let definitions = entries(session, all)?;
    let has_summaries = definitions.iter().any(|listed| !listed.summary.is_empty());

    let subject = session.state.subject.clone();
    let rows = session.look(|machine| {
        let mut rows = Vec::new();
        for (def, listed) in all.iter().zip(&definitions) {
            let mut row = vec![Line::new(Tone::Strong, words::definition(def))];
            for name in &columns {
                let cell = stat_of(def, name)
                    .map(|stat| show::worked_out(machine, &rules, subject.as_ref(), def, stat));
                row.push(cell.transpose()?.map(|worked| worked.line).unwrap_or_default());
            }
            row.extend(has_summaries.then(|| Line::from(listed.summary.as_str())));
            rows.push(row);
        }
        Ok(rows)
    })?;

    let mut page = Page::default();
    let mut headings = Vec::new();
    if !columns.is_empty() {
        headings.push("name".to_owned());
        headings.extend(columns.iter().map(|name| name.to_string()));
        headings.extend(has_summaries.then(|| "summary".to_owned()));
    }
    page.push(Block::Table { columns: headings, rows });
    if all.is_empty() {
        page.paragraph("There are none.");
    }
    Ok(Listing { definitions, page })
}

fn entries(session: &mut Session, all: &[DefRef]) -> Result<Vec<Listed>> {
    let rules = session.rules();
    session.look(|machine| Ok(all.iter().map(|def| entry(machine, &rules, def)).collect()))
}

fn entry(machine: &mut Machine, rules: &Ruleset, def: &DefRef) -> Listed {
    let declared = &rules[def.id()];
    let mut stats = IndexMap::new();
    let routines =
        declared.members.iter().filter(|(_, member)| matches!(member, Member::Routine(_)));
    let mut effects = routines.count();
    for clause in &declared.clauses {
        match (base_set(clause), &clause.kind) {
            (Some((stat, value)), _) => {
                let stat = &rules[stat];
                if !is_descriptive(&stat.name) && !matches!(stat.role, Role::Choice) {
                    stats.insert(stat.name.to_string(), value.span.text().to_owned());
                }
            }
            (None, ClauseKind::Remove(_)) => {}
            (None, _) => effects += 1,
        }
    }
    let mut described = |name: &str| show::description(machine, rules, def, name);
    Listed {
        summary: described("summary").join(" "),
        source: described("source").join(" "),
        tags: described("tags"),
        stats: stats.into_iter().collect(),
        effects,
        ..outline(rules, &def.head.kind_name.text, &def.head.name, &declared.origin)
    }
}

/// The stat and the formula, if the clause simply sets one of a definition or of its holder.
pub fn base_set(clause: &Clause) -> Option<(StatId, &Expr)> {
    match &clause.kind {
        ClauseKind::Modify {
            target: Target::Own(stat) | Target::Character(stat),
            operation: Operation::Set,
            value,
            ..
        } if clause.guards.is_empty() => Some((*stat, value)),
        _ => None,
    }
}

fn outline(rules: &Ruleset, kind: &str, name: &Name, origin: &Origin) -> Listed {
    Listed {
        kind: kind.to_owned(),
        name: name.to_string(),
        pack: rules[origin.pack].name.to_string(),
        span: origin.name_span.clone(),
        summary: String::new(),
        source: String::new(),
        tags: Vec::new(),
        stats: Vec::new(),
        effects: 0,
    }
}

fn tables(rules: &Ruleset) -> Listing {
    let all: Vec<&Table> =
        rules.tables.iter().filter(|t| t.origin.removed.is_none() && !t.hidden).collect();
    let row = |table: &&Table| {
        let on = table.on.as_ref().map(|dice| format!("on {}", words::one_line(&dice.span)));
        vec![Line::new(Tone::Strong, table.name.to_string()), on.unwrap_or_default().into()]
    };
    let mut page = Page::default();
    page.push(Block::Table { columns: Vec::new(), rows: all.iter().map(row).collect() });
    if all.is_empty() {
        page.paragraph("There are none.");
    }
    let definitions = all.iter().map(|table| outline(rules, "table", &table.name, &table.origin));
    Listing { definitions: definitions.collect(), page }
}

/// The rules, actions, stats, kinds or units, each with a few words.
fn declarations(rules: &Ruleset, sort: &str) -> Page {
    let (found, data): (Vec<(&Name, String)>, Json) = match sort {
        "stat" => {
            let outline = |stat: StatId| (&rules[stat].name, show::stat_outline(rules, stat));
            let found: Vec<_> = rules.stats_of(None).into_iter().map(outline).collect();
            let data = found.iter().map(|(name, text)| (name.to_string(), text.as_str())).collect();
            (found, data)
        }
        "kind" => {
            let kinds = (rules.kinds.iter())
                .filter(|kind| kind.origin.removed.is_none() && kind.parent.is_some())
                .map(|kind| (&kind.name, kind.definitions.len()));
            (
                kinds.clone().map(|(name, n)| (name, words::counted(n, "definition"))).collect(),
                kinds.map(|(name, n)| json!({"name": name.to_string(), "count": n})).collect(),
            )
        }
        "unit" => {
            let mut units: Vec<_> = rules.units.values().map(|(_, unit)| unit).collect();
            units.sort_by_key(|unit| (&unit.dimension.key, &unit.size, &unit.singular.key));
            units.dedup();
            let found: Vec<_> = units
                .into_iter()
                .map(|unit| (&unit.singular, unit.dimension.to_string()))
                .collect();
            let data = (found.iter())
                .map(|(name, dimension)| json!({"name": name.to_string(), "dimension": dimension}))
                .collect();
            (found, data)
        }
        _ => {
            let row = |id: RoutineId| {
                let parameters = words::parameters(rules, id).iter().map(words::parameter);
                (&rules[id].name, words::joined(parameters))
            };
            let actions = sort == "action";
            (routines(rules, actions).map(row).collect(), routines_data(rules, actions))
        }
    };
    let mut page = Page::default();
    let row = |(name, about): &(&Name, String)| {
        vec![Line::new(Tone::Strong, name.to_string()), about.as_str().into()]
    };
    page.push(Block::Table { columns: Vec::new(), rows: found.iter().map(row).collect() });
    if found.is_empty() {
        page.paragraph("There are none.");
    }
    page.set(&words::plural(sort), data);
    page
}

/// What goes under the key `actions`, or else `rules`.
pub fn routines_data(rules: &Ruleset, actions: bool) -> Json {
    let entry = |id: RoutineId| {
        let parameters: Json = words::parameters(rules, id).iter().map(words::parameter).collect();
        json!({"name": rules[id].name.to_string(), "parameters": parameters})
    };
    routines(rules, actions).map(entry).collect()
}

/// The actions, or else the rules, that a player is shown.
pub fn routines(rules: &Ruleset, actions: bool) -> impl Iterator<Item = RoutineId> {
    (0..rules.routines.len() as u32).map(RoutineId).filter(move |&id| {
        let routine = &rules[id];
        routine.owner == Owner::Character
            && routine.is_action == actions
            && !routine.hidden
            && routine.origin.removed.is_none()
    })
}

fn bare(rules: &Ruleset, id: DefId) -> DefRef {
    DefRef::bare(&rules[id].head)
}
