//! One number before and after, and how a roll is boiled down to such numbers.

use serde_json::{Value as Json, json};

use crate::chart::{self, Layout, Summary, chance_of_true, panels};
use crate::command::{Line, Tone};
use crate::diagnostic::Diagnostic;
use crate::eval::Odds;

/// Results named for a roll that has no mean.
const NAMED_RESULTS: usize = 24;

/// What something comes to under one set of rules.
#[derive(Clone, PartialEq)]
pub struct Figure {
    pub text: String,
    pub data: Json,
}

#[derive(Clone, PartialEq)]
pub struct Shift {
    pub label: String,
    /// `None` where it does not exist.
    pub before: Option<Figure>,
    pub after: Option<Figure>,
}

impl Figure {
    pub fn error(error: &Diagnostic) -> Figure {
        let message = error.message.trim_end_matches('.');
        Figure {
            text: format!("an error ({message})"),
            data: json!({ "error": { "message": error.message } }),
        }
    }

    /// The chance of true, or the mean and range. `None` for other sorts of result.
    pub fn of_odds(odds: &Odds) -> Option<Figure> {
        if let Some(chance) = chance_of_true(odds) {
            return Some(Figure::of_chance(&chance));
        }
        let summary = Summary::of(odds)?;
        let mut data = json!({ "mean": summary.mean.data(), "exact": summary.mean.exact });
        if !summary.partial {
            data["lowest"] = json!(summary.lowest.to_string());
            data["highest"] = json!(summary.highest.to_string());
        }
        let aside = match (summary.mean.interval_text(), summary.range_text()) {
            (Some(interval), _) => format!("95% interval {interval}"),
            (None, range) => range.unwrap_or_else(|| "open-ended".into()),
        };
        let text = match summary.lowest == summary.highest && !summary.partial {
            true => aside,
            false => format!("mean {} ({aside})", summary.mean.text()),
        };
        Some(Figure { text, data })
    }

    fn of_chance(chance: &chart::Chance) -> Figure {
        let text = if chance.samples.is_some() { chance.sentence() } else { chance.percent() };
        Figure { text, data: json!({ "probability": chance.data(), "exact": chance.is_exact() }) }
    }
}

impl Shift {
    /// One for each field of a record, and for each result of a roll that has no mean.
    pub fn of_odds(before: Option<&Odds>, after: Option<&Odds>) -> Vec<Shift> {
        let sides: Vec<&Odds> = before.into_iter().chain(after).collect();
        let shift = |label: String, figures: Vec<Figure>| Shift {
            label,
            before: before.and(figures.first().cloned()),
            after: after.and(figures.last().cloned()),
        };
        let mut shifts = Vec::new();
        for panel in panels(&sides) {
            let odds = panel.odds();
            match odds.iter().map(|odds| Figure::of_odds(odds)).collect() {
                Some(figures) => {
                    shifts.push(shift(panel.field.clone().unwrap_or_default(), figures))
                }
                None => shifts.extend(Layout::of(&odds, NAMED_RESULTS).rows.iter().map(|row| {
                    let field = panel.field.as_ref().map(|field| format!("{field} is "));
                    let figures = row.cells.iter().map(|cell| Figure::of_chance(&cell.exactly));
                    shift(field.unwrap_or_default() + row.label.as_str(), figures.collect())
                })),
            }
        }
        shifts
    }

    pub fn is_change(&self) -> bool {
        self.before != self.after
    }

    /// `55% → 60%`.
    pub fn line(&self) -> Line {
        let text = |figure: &Option<Figure>| figure.as_ref().map_or("-".into(), |f| f.text.clone());
        let (before, after) = (text(&self.before), text(&self.after));
        match (self.is_change(), before == after) {
            (false, _) => Line::from(before).and(Tone::Faint, ", as before"),
            (true, true) => Line::from(before).and(Tone::Faint, ", changed by too little to show"),
            (true, false) => Line::from(format!("{before} → ")).and(Tone::Strong, after),
        }
    }

    pub fn data(&self) -> Json {
        let data = |figure: &Option<Figure>| figure.as_ref().map(|figure| figure.data.clone());
        json!({ "name": self.label, "before": data(&self.before), "after": data(&self.after) })
    }
}
