//! Each character's numbers before and after.

use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use super::figure::{Figure, Shift};
use crate::character::CharRef;
use crate::command::{Block, Line, Page, Session, Tone};
use crate::diagnostic::{Code, Result};
use crate::eval::Machine;
use crate::ids::StatId;
use crate::ruleset::{Expr, ExprKind, Facet, Role, Ruleset};
use crate::source::Span;
use crate::value::{DefRef, Value};

/// Everything about a character that a change of rules can alter.
struct Portrait {
    figures: IndexMap<String, Figure>,
    holdings: Vec<String>,
    warnings: Vec<String>,
}

/// `cast` has each character as loaded under the old rules and under the new.
pub fn add(
    page: &mut Page,
    before: &mut Session,
    after: &mut Session,
    cast: &[(CharRef, CharRef)],
) -> Result<()> {
    let mut data = Vec::new();
    for (was, is) in cast {
        let (old, new) = (portrait(before, was)?, portrait(after, is)?);
        let only = |these: &[String], not: &[String]| -> Vec<String> {
            these.iter().filter(|one| !not.contains(one)).cloned().collect()
        };
        let (gains, loses) =
            (only(&new.holdings, &old.holdings), only(&old.holdings, &new.holdings));
        let warnings = only(&new.warnings, &old.warnings);
        let gone = old.figures.keys().filter(|label| !new.figures.contains_key(*label));
        let shifts: Vec<Shift> = (new.figures.keys().chain(gone))
            .map(|label| Shift {
                label: label.clone(),
                before: old.figures.get(label).cloned(),
                after: new.figures.get(label).cloned(),
            })
            .filter(Shift::is_change)
            // The stats of what is gained or lost go without saying.
            .filter(|shift| {
                !gains.iter().chain(&loses).any(|held| shift.label.starts_with(&format!("{held}.")))
            })
            .collect();

        let mut fields: Vec<(String, Line)> =
            shifts.iter().map(|shift| (shift.label.clone(), shift.line())).collect();
        for (label, names) in [("gains", &gains), ("loses", &loses)] {
            fields.extend((!names.is_empty()).then(|| (label.into(), names.join(", ").into())));
        }
        fields
            .extend(warnings.iter().map(|text| ("warning".into(), Line::new(Tone::Warning, text))));
        match fields.is_empty() {
            true => page.section(is.to_string(), Block::Paragraph("No number changes.".into())),
            false => page.section(is.to_string(), Block::Fields(fields)),
        }
        data.push(json!({
            "name": is.to_string(),
            "results": shifts.iter().map(Shift::data).collect::<Json>(),
            "gains": gains,
            "loses": loses,
            "warnings": warnings,
        }));
    }
    page.set("characters", data);
    Ok(())
}

fn portrait(session: &mut Session, who: &CharRef) -> Result<Portrait> {
    let rules = session.rules();
    session.look(|machine| {
        let held: Vec<DefRef> = machine.holdings(who)?.into_iter().map(|held| held.def).collect();
        let name = |def: &DefRef| Value::Definition(def.clone()).plain();
        let mut figures = IndexMap::new();
        for def in [None].into_iter().chain(held.iter().map(Some)) {
            for stat in rules.stats_of(def.map(DefRef::id)) {
                let own = match rules[stat].role {
                    Role::Pool { .. } | Role::Choice => format!("{}.max", rules[stat].name),
                    _ => rules[stat].name.to_string(),
                };
                let label = def.map_or(own.clone(), |def| format!("{}.{own}", name(def)));
                match figure(machine, &rules, who, def, stat) {
                    Err(error) if error.code == Code::Interrupted => return Err(error),
                    found => figures.insert(label, found.unwrap_or_else(|e| Figure::error(&e))),
                };
            }
        }
        let warnings = machine.warnings(who).unwrap_or_else(|error| vec![error]);
        let warnings = warnings.into_iter().map(|warning| warning.message).collect();
        Ok(Portrait { figures, holdings: held.iter().map(name).collect(), warnings })
    })
}

fn figure(
    machine: &mut Machine,
    rules: &Ruleset,
    who: &CharRef,
    def: Option<&DefRef>,
    stat: StatId,
) -> Result<Figure> {
    machine.renew_budget();
    let facet = matches!(rules[stat].role, Role::Pool { .. } | Role::Choice).then_some(Facet::Max);
    let value = machine.stat(Some(who), def, stat, facet)?;
    let mut figure = Figure { text: value.plain(), data: json!({ "value": value.data() }) };
    if value.is_dice() {
        let span: Span = rules[stat].origin.name_span.clone();
        let odds = machine.odds(&Expr { kind: ExprKind::Constant(value), span }, Some(who), &[])?;
        if let Some(Figure { text, data: Json::Object(more) }) = Figure::of_odds(&odds) {
            figure.text += &format!(", {text}");
            more.into_iter().for_each(|(key, value)| figure.data[key] = value);
        }
    }
    Ok(figure)
}
