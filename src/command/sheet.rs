//! `sheet`: all of one character, on the screen or in a file.

use std::cmp::Reverse;
use std::path::Path;

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::{Block, Body, Format, Line, Page, Session, Tone};
use super::{choose, history, list, phrase, show, words};
use crate::character::CharRef;
use crate::diagnostic::{Code, Result};
use crate::eval::{Held, How, Machine};
use crate::ids::{KindId, StatId};
use crate::name::{Key, Name};
use crate::ruleset::{Facet, Owner, Role, Ruleset};
use crate::source::Span;
use crate::value::{DefRef, Value};

/// The most columns beside the names of holdings, their notes included.
const MOST_COLUMNS: usize = 6;
/// A longer text is prose, which `show` prints and the sheet does not.
const LONGEST_TEXT: usize = 40;

/// A holding's name, and its stats.
type Entry = (Line, IndexMap<StatId, Reading>);

/// What a stat comes to. One that cannot be worked out does not hide the rest of a sheet.
#[derive(Clone, PartialEq)]
pub enum Reading {
    Value(Value),
    Pool { left: Value, max: Value },
    Unknown(String),
}

pub fn run(session: &mut Session, rest: &Span) -> Result<Body> {
    let (name, file) = match phrase::around_word(rest, "to") {
        Some((name, file)) => (name, Some(file)),
        None if Format::of(Path::new(words::unquoted(rest.text()))).is_some() => {
            (rest.part(0, 0), Some(rest.clone()))
        }
        None => (rest.clone(), None),
    };
    let who = if name.text().is_empty() { session.subject()? } else { session.character(&name)? };
    let page = page(session, &who)?;
    let Some(file) = file else { return Ok(Body::Page(page)) };
    let path = Path::new(words::unquoted(file.text()));
    let format = Format::of(path).ok_or_else(|| {
        let message = "A sheet's file name ends in `.md`, `.html` or `.json`.";
        words::misuse(message, "Try `sheet to sheet.html`. `save` keeps a character to play again.")
            .at(&file)
    })?;
    let text = (session.export)(&for_paper(page), format);
    history::overwrite(session, path, &text)?;
    Ok(Body::Nothing)
}

pub fn page(session: &mut Session, who: &CharRef) -> Result<Page> {
    let rules = session.rules();
    session.look(|machine| {
        let holdings = machine.holdings(who)?;
        let mut page = Page::titled(who.to_string());
        page.subtitle = Some(calling(&rules, &holdings)).filter(|calling| !calling.is_empty());
        page.set("name", who.to_string());
        add_stats(&mut page, machine, &rules, who)?;
        add_holdings(&mut page, machine, &rules, who, &holdings)?;
        add_effects(&mut page, machine, &rules, who)?;
        machine.renew_budget();
        choose::add_choices(&mut page, &rules, &machine.choices(who)?);
        machine.renew_budget();
        let warnings: Vec<String> =
            machine.warnings(who)?.iter().map(|warning| words::shortfall(warning)).collect();
        let lines = warnings.iter().map(|warning| Line::new(Tone::Warning, warning));
        page.section("Warnings", Block::Items(lines.collect()));
        page.set("warnings", warnings);
        Ok(page)
    })
}

/// What a character is, in a few words: `Troll Knight`.
pub fn calling(rules: &Ruleset, holdings: &[Held]) -> String {
    let mut defining: Vec<&DefRef> = holdings.iter().map(|held| &held.def).collect();
    defining.retain(|def| is_defining(rules, def.head.kind));
    defining.sort_by_key(|def| def.head.kind);
    defining.into_iter().map(words::definition).collect::<Vec<_>>().join(" ")
}

pub fn is_defining(rules: &Ruleset, kind: KindId) -> bool {
    let is_named = |name: &Name| name.is("race") || name.is("class") || name.is("creature");
    rules.kind_lineage(kind).any(|kind| is_named(&rules[kind].name))
}

/// The stats of a character, or of a definition, that belong on a sheet.
pub fn visible_stats(rules: &Ruleset, def: Option<&DefRef>) -> Vec<StatId> {
    let mut stats = rules.stats_of(def.map(DefRef::id));
    stats.retain(|&id| {
        let stat = &rules[id];
        let describes = def.is_some() && list::is_descriptive(&stat.name);
        !stat.hidden && !describes && !matches!(stat.role, Role::Key | Role::Choice)
    });
    stats
}

pub fn read(
    machine: &mut Machine,
    rules: &Ruleset,
    who: &CharRef,
    def: Option<&DefRef>,
    stat: StatId,
) -> Result<Reading> {
    machine.renew_budget();
    let reading = machine.stat(Some(who), def, stat, None).and_then(|value| {
        Ok(match rules[stat].role {
            Role::Pool { .. } => {
                let max = machine.stat(Some(who), def, stat, Some(Facet::Max))?;
                Reading::Pool { left: value, max }
            }
            _ => Reading::Value(value),
        })
    });
    reading.or_else(|error| match error.code {
        Code::Interrupted => Err(error),
        // Such a stat has a value only while the definition is applied to someone.
        Code::NotApplied => Ok(Reading::Value(Value::None)),
        _ => Ok(Reading::Unknown(error.message)),
    })
}

/// The character's stats under the game's own headings, then the rest.
pub fn add_stats(
    page: &mut Page,
    machine: &mut Machine,
    rules: &Ruleset,
    who: &CharRef,
) -> Result<()> {
    let mut groups: IndexMap<String, Vec<StatId>> = IndexMap::new();
    let mut rest = visible_stats(rules, None);
    let present = rules.stats_of(None);
    for section in &rules.sections {
        let stats = section.stats.iter().map(|(stat, _)| *stat).filter(|it| present.contains(it));
        let group = groups.entry(section.title.to_string()).or_default();
        group.extend(stats);
        rest.retain(|stat| !group.contains(stat));
    }
    for is_pool in [false, true] {
        let stats =
            rest.iter().filter(|&&it| matches!(rules[it].role, Role::Pool { .. }) == is_pool);
        groups.entry(if is_pool { "Pools" } else { "Stats" }.to_owned()).or_default().extend(stats);
    }

    let mut readings = IndexMap::new();
    for (heading, group) in groups {
        let mut fields = Vec::new();
        for stat in group {
            let reading = read(machine, rules, who, None, stat)?;
            fields.push((words::label(rules, stat), reading.line()));
            readings.insert(stat, reading);
        }
        page.section(heading, Block::Fields(fields));
    }
    let (stats, pools) = readings_data(rules, &readings);
    page.set("stats", stats);
    page.set("pools", pools);
    Ok(())
}

fn add_holdings(
    page: &mut Page,
    machine: &mut Machine,
    rules: &Ruleset,
    who: &CharRef,
    holdings: &[Held],
) -> Result<()> {
    let equipped = machine.world().get(who).build.equipped.clone();
    let mut by_kind: IndexMap<KindId, Vec<Entry>> = IndexMap::new();
    let mut data = Vec::new();
    for Held { def, how } in holdings {
        let mut readings = IndexMap::new();
        for stat in visible_stats(rules, Some(def)) {
            readings.insert(stat, read(machine, rules, who, Some(def), stat)?);
        }
        let is_equipped = equipped.contains(&def.holding());
        let (stats, pools) = readings_data(rules, &readings);
        data.push(json!({
            "kind": def.head.kind_name.text.as_str(),
            "name": def.head.name.text.as_str(),
            "key": def.key().map(Value::data),
            "how": match how {
                How::Taken => "taken",
                How::Granted(_) => "granted",
                How::Chosen(_) => "chosen",
                How::Applied => "applied",
            },
            "equipped": is_equipped,
            "stats": stats,
            "pools": pools,
        }));
        readings.retain(|_, reading| !reading.is_prose());
        let says_nothing = readings.values().all(Reading::is_blank);
        if matches!(how, How::Applied) || (says_nothing && is_defining(rules, def.head.kind)) {
            continue;
        }
        let name = Line::new(Tone::Strong, words::definition(def));
        let name = if is_equipped { name.and(Tone::Good, " (equipped)") } else { name };
        by_kind.entry(def.head.kind).or_default().push((name, readings));
    }
    by_kind.sort_keys();
    for (kind, mut held) in by_kind {
        held.sort_by_cached_key(|(name, _)| Key::new(&name.plain()));
        page.section(
            words::plural(&words::heading(&rules[kind].name)),
            holdings_block(rules, held),
        );
    }
    page.set("holdings", data);
    Ok(())
}

/// A column for each stat that many of them have, and a last one for the rest.
fn holdings_block(rules: &Ruleset, held: Vec<Entry>) -> Block {
    let mut counts: IndexMap<StatId, usize> = IndexMap::new();
    for (stat, _) in held.iter().flat_map(|(_, readings)| readings).filter(|it| !it.1.is_blank()) {
        *counts.entry(*stat).or_default() += 1;
    }
    if counts.is_empty() {
        return Block::Items(held.into_iter().map(|(name, _)| name).collect());
    }
    let is_common = |stat: &StatId| match rules[*stat].owner {
        Owner::Kind(_) => counts[stat] * 3 >= held.len(),
        _ => counts[stat] == held.len(),
    };
    let mut stats: Vec<StatId> = counts.keys().copied().filter(is_common).collect();
    let has_notes = stats.len() < counts.len() || stats.len() > MOST_COLUMNS;
    stats.sort_by_key(|stat| (Reverse(counts[stat]), *stat));
    stats.truncate(MOST_COLUMNS - usize::from(has_notes));
    stats.sort_unstable();

    let row = |(name, readings): Entry| {
        let cell =
            |stat: &StatId| readings.get(stat).filter(|it| !it.is_nothing()).map(Reading::line);
        let mut notes = Line::default();
        for (stat, reading) in
            readings.iter().filter(|(id, it)| !stats.contains(id) && !it.is_blank())
        {
            let gap = if notes.0.is_empty() { "" } else { "; " };
            notes = notes.and(Tone::Faint, format!("{gap}{} ", words::label(rules, *stat)));
            notes = notes.and(Tone::Plain, reading.text());
        }
        let cells = stats.iter().map(|stat| cell(stat).unwrap_or_default());
        std::iter::once(name).chain(cells).chain(has_notes.then_some(notes)).collect()
    };
    let labels = stats.iter().map(|id| words::label(rules, *id));
    let notes = has_notes.then(|| "notes".to_owned());
    let columns = std::iter::once("name".to_owned()).chain(labels).chain(notes).collect();
    Block::Table { columns, rows: held.into_iter().map(row).collect() }
}

/// On paper nobody types a stat's name, so it can have its spaces.
fn for_paper(mut page: Page) -> Page {
    let space = |label: &mut String| *label = label.replace('_', " ");
    for block in &mut page.blocks {
        match block {
            Block::Fields(fields) => fields.iter_mut().for_each(|(label, _)| space(label)),
            Block::Table { columns, rows } => {
                columns.iter_mut().for_each(space);
                let stretches = rows.iter_mut().flatten().flat_map(|cell| &mut cell.0);
                stretches.filter(|it| it.0 == Tone::Faint).for_each(|(_, label)| space(label));
            }
            _ => {}
        }
    }
    page
}

fn add_effects(
    page: &mut Page,
    machine: &mut Machine,
    rules: &Ruleset,
    who: &CharRef,
) -> Result<()> {
    let (mut fields, mut data) = (Vec::new(), Vec::new());
    for effect in machine.effects(who) {
        let left = time_left(machine, who, &effect)?;
        let mut parts =
            vec![left.as_ref().map_or("until removed".into(), |left| {
                format!("{} left", words::time(rules, left))
            })];
        let mut readings = IndexMap::new();
        for stat in visible_stats(rules, Some(&effect)) {
            if matches!(rules[stat].role, Role::Pool { .. } | Role::Input) {
                let reading = read(machine, rules, who, Some(&effect), stat)?;
                let default = rules[stat].formulas.last().map(|formula| formula.span.text());
                if !reading.is_blank() && default != Some(&reading.text()) {
                    parts.push(format!("{} {}", words::label(rules, stat), reading.text()));
                }
                readings.insert(stat, reading);
            }
        }
        let mut entry = effect_data(&effect, left.as_ref());
        (entry["stats"], entry["pools"]) = readings_data(rules, &readings);
        data.push(entry);
        fields.push((words::definition(&effect), parts.join("; ").into()));
    }
    page.section("Effects", Block::Fields(fields));
    page.set("active_effects", data);
    Ok(())
}

pub fn effect_data(effect: &DefRef, time_left: Option<&Value>) -> Json {
    json!({
        "kind": effect.head.kind_name.text.as_str(),
        "name": effect.head.name.text.as_str(),
        "key": effect.key().map(Value::data),
        "time_left": time_left.map(Value::data),
    })
}

/// What goes under the keys `stats` and `pools`.
pub fn readings_data<'a>(
    rules: &Ruleset,
    readings: impl IntoIterator<Item = (&'a StatId, &'a Reading)>,
) -> (Json, Json) {
    let (mut stats, mut pools) = (json!({}), json!({}));
    for (&stat, reading) in readings {
        let is_pool = matches!(rules[stat].role, Role::Pool { .. });
        let data = if is_pool { &mut pools } else { &mut stats };
        data[rules[stat].name.text.as_str()] = reading.data();
    }
    (stats, pools)
}

/// `None` for an effect that lasts until it is removed.
pub fn time_left(machine: &mut Machine, who: &CharRef, effect: &DefRef) -> Result<Option<Value>> {
    let effect = Value::Definition(effect.clone());
    let left = machine.member(&effect, &Name::new("time_left"), Some(who))?;
    Ok(Some(left).filter(|left| *left != Value::None))
}

impl Reading {
    pub fn text(&self) -> String {
        match self {
            Reading::Value(value) => words::value(value),
            Reading::Pool { left, max } => format!("{} / {}", left.plain(), max.plain()),
            Reading::Unknown(_) => "?".to_owned(),
        }
    }

    pub fn line(&self) -> Line {
        match self {
            Reading::Unknown(why) => Line::new(Tone::Warning, format!("? {why}")),
            known => known.text().into(),
        }
    }

    pub fn data(&self) -> Json {
        match self {
            Reading::Value(value) => value.data().into(),
            Reading::Pool { left, max } => {
                json!({"left": left.data(), "max": max.data()})
            }
            Reading::Unknown(why) => json!({"error": {"message": why}}),
        }
    }

    pub fn is_blank(&self) -> bool {
        match self {
            Reading::Value(value) => show::is_blank(value),
            Reading::Pool { left, max } => show::is_blank(left) && show::is_blank(max),
            Reading::Unknown(_) => false,
        }
    }

    /// `none` or an empty list. A zero is something.
    fn is_nothing(&self) -> bool {
        matches!(self, Reading::Value(it) if *it == Value::None || it.items().is_ok_and(<[_]>::is_empty))
    }

    pub fn is_prose(&self) -> bool {
        matches!(self, Reading::Value(Value::Text(text)) if text.chars().count() > LONGEST_TEXT)
    }
}
