//! Who is at the table: `party`, `as` and `leave`; and the clock, `wait`.

use serde_json::json;

use super::sheet::{self, Reading};
use super::{Block, Body, Line, Page, Session, Tone, create, phrase, words};
use crate::character::CharRef;
use crate::diagnostic::Result;
use crate::eval::Machine;
use crate::ids::StatId;
use crate::ruleset::{Role, Ruleset};
use crate::source::Span;

/// The pools that fit across the screen; `sheet` has the rest.
const MOST_POOLS: usize = 4;

pub fn party(session: &mut Session, _: &Span) -> Result<Body> {
    let everyone = session.state.game.world.everyone.clone();
    let mut page = page(session, &everyone)?;
    if everyone.is_empty() {
        page.paragraph(format!("Nobody is here yet. {}", create::advice(session)));
    }
    Ok(Body::Page(page))
}

pub fn page(session: &mut Session, characters: &[CharRef]) -> Result<Page> {
    let subject = session.state.subject.clone();
    glance(session, characters, subject.as_ref(), None)
}

/// A row for each character, with a mark on one, and perhaps a column before the names.
pub fn glance(
    session: &mut Session,
    characters: &[CharRef],
    marked: Option<&CharRef>,
    leading: Option<(&str, Vec<String>)>,
) -> Result<Page> {
    let rules = session.rules();
    let mut stats = sheet::visible_stats(&rules, None);
    stats.retain(|&it| matches!(rules[it].role, Role::Pool { .. }) || rules[it].name.is("level"));
    let rows: Vec<Row> = session.look(|machine| {
        characters.iter().map(|who| Row::of(machine, &rules, who, &stats)).collect()
    })?;

    let telling =
        (0..stats.len()).filter(|&at| rows.iter().any(|row| !row.readings[at].is_blank()));
    let shown: Vec<usize> = telling.take(MOST_POOLS + 1).collect();
    let has_calling = rows.iter().any(|row| !row.calling.is_empty());
    let has_effects = rows.iter().any(|row| !row.effects.is_empty());

    let mut columns = vec![String::new()];
    columns.extend(leading.as_ref().map(|(heading, _)| (*heading).to_owned()));
    columns.push("name".to_owned());
    columns.extend(has_calling.then(String::new));
    columns.extend(shown.iter().map(|&at| words::label(&rules, stats[at])));
    columns.extend(has_effects.then(|| "effects".to_owned()));

    let (mut lines, mut data) = (Vec::new(), Vec::new());
    for (place, (who, row)) in characters.iter().zip(&rows).enumerate() {
        let mut line = vec![Line::new(Tone::Good, if marked == Some(who) { ">" } else { "" })];
        line.extend(leading.as_ref().map(|(_, cells)| cells[place].as_str().into()));
        line.push(Line::new(Tone::Strong, who.to_string()));
        line.extend(has_calling.then(|| row.calling.as_str().into()));
        line.extend(shown.iter().map(|&at| row.readings[at].text().into()));
        line.extend(has_effects.then(|| row.effects.join(", ").into()));
        lines.push(line);

        let (stats, pools) = sheet::readings_data(&rules, stats.iter().zip(&row.readings));
        let mut entry = json!({
            "name": who.to_string(),
            "is": row.calling,
            "stats": stats,
            "pools": pools,
            "active_effects": row.effects_data,
        });
        if let Some((heading, cells)) = &leading {
            entry[heading] = cells[place].as_str().into();
        }
        data.push(entry);
    }
    let mut page = Page::default();
    page.push(Block::Table { columns, rows: lines });
    page.set("characters", data);
    Ok(page)
}

struct Row {
    calling: String,
    readings: Vec<Reading>,
    effects: Vec<String>,
    effects_data: Vec<serde_json::Value>,
}

impl Row {
    fn of(machine: &mut Machine, rules: &Ruleset, who: &CharRef, stats: &[StatId]) -> Result<Row> {
        machine.renew_budget();
        let calling = sheet::calling(rules, &machine.holdings(who)?);
        let readings = stats.iter().map(|&stat| sheet::read(machine, rules, who, None, stat));
        let readings = readings.collect::<Result<_>>()?;
        let (mut effects, mut effects_data) = (Vec::new(), Vec::new());
        for effect in machine.effects(who) {
            let left = sheet::time_left(machine, who, &effect)?;
            effects_data.push(sheet::effect_data(&effect, left.as_ref()));
            let left =
                left.map(|left| format!(" ({})", words::time(rules, &left))).unwrap_or_default();
            effects.push(format!("{}{left}", words::definition(&effect)));
        }
        Ok(Row { calling, readings, effects, effects_data })
    }
}

pub fn play_as(session: &mut Session, rest: &Span) -> Result<Body> {
    let is_nobody = ["nobody", "none"].iter().any(|word| rest.text().eq_ignore_ascii_case(word));
    session.state.subject = if is_nobody { None } else { Some(session.character(rest)?) };
    Ok(Body::Nothing)
}

pub fn leave(session: &mut Session, rest: &Span) -> Result<Body> {
    for name in phrase::split(rest) {
        let who = session.character(&name)?;
        session.play(|machine| machine.leave(&who)).map_err(|error| error.at(&name))?;
    }
    Ok(Body::Nothing)
}

pub fn wait(session: &mut Session, rest: &Span) -> Result<Body> {
    let time = session.rolled(rest)?;
    let seconds = time.seconds().map_err(|error| error.at(rest))?;
    session.play(|machine| machine.wait(&seconds)).map_err(|error| error.at(rest))?;
    Ok(Body::Nothing)
}
