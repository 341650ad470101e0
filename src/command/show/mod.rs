//! `show`: anything that the rules declare, as a rulebook would print it.

mod clauses;
mod declaration;
mod definition;

use std::sync::Arc;

pub use declaration::stat_outline;
pub use definition::{description, worked_out};
use serde_json::json;

use super::{Block, Body, Line, Page, Session, Tone, changes, list, phrase, sheet, words};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ids::{KindId, RoutineId, StatId, TableId};
use crate::name::Key;
use crate::ruleset::{Meaning, Origin, Ruleset};
use crate::source::Span;
use crate::value::{DefRef, Unit, Value};

/// Opens the heading of each change.
const CHANGED_BY: &str = "Changed by";

enum Thing {
    Definition(DefRef),
    Stat(StatId),
    Routine(RoutineId),
    Table(TableId),
    Kind(KindId),
    Unit(Arc<Unit>),
}

pub fn run(session: &mut Session, rest: &Span) -> Result<Body> {
    let rules = session.rules();
    let key = Key::new(rest.text());
    if let Some(name) = phrase::after_word(rest, "source")
        && !name.text().is_empty()
        && !phrase::is_known(session, &key)
    {
        return source(&rules, &find(session, &name)?, &name).map(Body::Page);
    }
    if rules.meaning(&key, Ruleset::EVERY_PACK) == Meaning::Nothing
        && let Some(who) = session.state.game.world.named(&key).cloned()
    {
        return sheet::page(session, &who).map(Body::Page);
    }
    let thing = find(session, rest)?;
    let mut page = match &thing {
        Thing::Definition(def) => definition::page(session, def)?,
        Thing::Stat(stat) => declaration::stat(session, *stat)?,
        Thing::Routine(routine) => declaration::routine(&rules, *routine),
        Thing::Table(table) => declaration::table(&rules, *table),
        Thing::Kind(kind) => declaration::kind(&rules, *kind),
        Thing::Unit(unit) => declaration::unit(&rules, unit),
    };
    if let Thing::Definition(def) = &thing
        && definition::written_by(&rules, def.id())
            .1
            .iter()
            .any(|it| list::base_set(&it.clause).is_none())
    {
        let kind = &def.head.kind_name;
        page.paragraph(format!("`show kind {kind}` has what holds for every {kind}."));
    }
    if !matches!(thing, Thing::Definition(_))
        && let Meaning::Definition(def) = rules.definition_named(&key, Ruleset::EVERY_PACK)
    {
        let head = &rules[def].head;
        page.paragraph(format!("See also `show {} {}`.", head.kind_name, head.name));
    }
    Ok(Body::Page(page))
}

/// What `show` says of something, without its history or any place in a file.
pub fn for_players(session: &mut Session, thing: changes::Thing) -> Result<Vec<Block>> {
    let rules = session.rules();
    let mut page = match thing {
        changes::Thing::Definition(id) => {
            definition::page(session, &DefRef::bare(&rules[id].head))?
        }
        changes::Thing::Stat(id) => declaration::stat(session, id)?,
        changes::Thing::Routine(id) => declaration::routine(&rules, id),
        changes::Thing::Table(id) => declaration::table(&rules, id),
        changes::Thing::Kind(id) => declaration::kind(&rules, id),
        changes::Thing::Everyone => {
            let mut page = Page::default();
            let all: Vec<_> = rules.inherited(None).into_iter().map(|it| it.clause).collect();
            clauses::add(&mut page, &rules, &all, &[]);
            page
        }
    };
    let is_history =
        |block: &Block| matches!(block, Block::Heading(it) if it.starts_with(CHANGED_BY));
    page.blocks.truncate(page.blocks.iter().position(is_history).unwrap_or(usize::MAX));
    for block in &mut page.blocks {
        match block {
            Block::Table { rows, .. } => {
                rows.iter_mut().flatten().for_each(|cell| cell.0.retain(|it| it.0 != Tone::Faint));
            }
            Block::Fields(fields) if matches!(thing, changes::Thing::Kind(_)) => {
                fields.retain(|(label, _)| label != "defined");
            }
            // The text as first declared no longer holds.
            Block::Source(text) => *text = changes::in_force(&rules, thing).unwrap_or(text.clone()),
            _ => {}
        }
    }
    Ok(page.blocks)
}

fn find(session: &mut Session, text: &Span) -> Result<Thing> {
    let rules = session.rules();
    let written = words::unquoted(text.text());
    if let Some(thing) = declared(&rules, None, written) {
        return Ok(thing);
    }
    if let Some((sort, name)) = phrase::first_word(text)
        && !rules.definitions_by_name.contains_key(&Key::new(written))
        && let Some(thing) =
            declared(&rules, Some(&sort.text().to_lowercase()), words::unquoted(name.text()))
    {
        return Ok(thing);
    }
    session.definition(text).map(Thing::Definition).map_err(|error| match error.code {
        Code::WrongType => Diagnostic::error(
            Code::WrongType,
            "`show` needs the name of something in the rules.",
            format!("For its value, type `{}` alone.", words::one_line(text)),
        )
        .at(text),
        _ => error,
    })
}

/// Whatever has this name and is no definition. `sort` is the word before it, as in `rule check`.
fn declared(rules: &Ruleset, sort: Option<&str>, written: &str) -> Option<Thing> {
    let key = Key::new(written);
    let is = |words: &[&str]| sort.is_none_or(|sort| words.contains(&sort));
    let is_stat = is(&["stat", "input", "pool", "rolled"]);
    let is_routine = is(&["rule", "action"]);
    match rules.meaning(&key, Ruleset::EVERY_PACK) {
        Meaning::Stat(id) if is_stat => return Some(Thing::Stat(id)),
        Meaning::Routine(id) if is_routine => return Some(Thing::Routine(id)),
        Meaning::Table(id) if is(&["table"]) => return Some(Thing::Table(id)),
        Meaning::Definition(_) | Meaning::Ambiguous(_) if sort.is_none() => return None,
        _ => {}
    }
    let kind = rules.kinds_by_name.get(&key).filter(|_| is(&["kind"]));
    let unit = rules.units.get(&key).filter(|_| is(&["unit"]));
    // Failing all else, a stat or a rule of some kind or definition.
    let fits = |name: &Key, origin: &Origin| *name == key && origin.removed.is_none();
    let stat = rules.stats.iter().position(|stat| is_stat && fits(&stat.name.key, &stat.origin));
    let routine = rules.routines.iter().position(|it| is_routine && fits(&it.name.key, &it.origin));
    (kind.map(|kind| Thing::Kind(*kind)))
        .or(unit.map(|(_, unit)| Thing::Unit(unit.clone())))
        .or(stat.map(|index| Thing::Stat(StatId(index as u32))))
        .or(routine.map(|index| Thing::Routine(RoutineId(index as u32))))
}

fn source(rules: &Ruleset, thing: &Thing, name: &Span) -> Result<Page> {
    let origin = match thing {
        Thing::Definition(def) => &rules[def.id()].origin,
        Thing::Stat(id) => &rules[*id].origin,
        Thing::Routine(id) => &rules[*id].origin,
        Thing::Table(id) => &rules[*id].origin,
        Thing::Kind(id) => &rules[*id].origin,
        Thing::Unit(unit) => {
            let help = format!("Try `show unit {}`.", unit.singular);
            return Err(words::misuse("A unit has no source to show.", help).at(name));
        }
    };
    let spans = std::iter::once(&origin.span).chain(origin.changes.iter().map(|(_, span)| span));
    let parts: Vec<String> =
        spans.map(|span| format!("// {span}\n{}", words::as_written(span))).collect();
    let mut page = Page::default();
    page.push(Block::Source(parts.join("\n\n")));
    page.set("text", words::as_written(&origin.span));
    page.set("file", origin.span.file());
    page.set("line", origin.span.line());
    let changes = origin.changes.iter().map(|(_, span)| place_data(span));
    page.set("changes", changes.collect::<Vec<_>>());
    Ok(page)
}

/// A page with the heading and the data that every declaration has.
fn headed(rules: &Ruleset, title: String, sort: &str, origin: &Origin) -> Page {
    let mut page = Page::titled(&title);
    page.subtitle = Some(format!("{sort}, {}", origin.span));
    page.set("kind", sort);
    page.set("name", title);
    page.set("pack", rules[origin.pack].name.as_str());
    page.set("file", origin.span.file());
    page.set("line", origin.span.line());
    page
}

/// Leads through each `change`. `replaced` gives what the change at a place did away with.
fn add_changes(
    page: &mut Page,
    rules: &Ruleset,
    origin: &Origin,
    replaced: impl Fn(&Span) -> Vec<(String, Span)>,
) {
    let mut data = Vec::new();
    for (pack, span) in &origin.changes {
        let replaced = replaced(span);
        let was = |(text, place): &(String, Span)| {
            Line::from("replaces ").and(Tone::Code, text).and(Tone::Faint, format!("  {place}"))
        };
        page.push(Block::Heading(format!("{CHANGED_BY} {}, at {span}", rules[*pack].name)));
        page.push(Block::Source(words::as_written(span)));
        page.push(Block::Items(replaced.iter().map(was).collect()));
        let replaced = replaced
            .iter()
            .map(|(text, place)| json!({"text": text, "file": place.file(), "line": place.line()}));
        let mut change = place_data(span);
        change["pack"] = rules[*pack].name.as_str().into();
        change["replaced"] = replaced.collect();
        data.push(change);
    }
    page.set("changes", data);
}

fn place_data(span: &Span) -> serde_json::Value {
    json!({"text": words::as_written(span), "file": span.file(), "line": span.line()})
}

fn contains(outer: &Span, inner: &Span) -> bool {
    Arc::ptr_eq(&outer.source, &inner.source)
        && outer.start <= inner.start
        && inner.end <= outer.end
}

/// Whether a value says no more than leaving it out would.
pub fn is_blank(value: &Value) -> bool {
    value.equals(&value.zero_like()) || *value == Value::from("")
}
