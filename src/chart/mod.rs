//! Turns raw odds into the figures that people read, and into files of them.

mod chance;
mod contest;
mod csv;
mod fraction;
mod panel;
mod rows;
mod scale;
mod series;
mod summary;
mod svg;

pub use chance::Chance;
pub use contest::Contest;
pub use fraction::{Fractions, decimal, rounded};
pub use panel::{Panel, panels};
pub use rows::{Layout, label};
pub use series::{Measure, Series, across, plots, series};
pub use summary::{Summary, chance_of_true};

use crate::eval::Odds;
use crate::value::Value;

/// The answer to `odds`. It holds raw weights, so that all arithmetic for display is drawing.
#[derive(Clone, Debug)]
pub struct Report {
    /// Each roll as it was typed; more than one with `vs`.
    pub rolls: Vec<String>,
    pub form: Form,
}

/// Each `Vec<Odds>` has one entry for each roll.
#[derive(Clone, Debug)]
pub enum Form {
    Once(Vec<Odds>),
    /// `whose` names the character, if the variable is a stat.
    Sweep {
        variable: String,
        whose: Option<String>,
        steps: Vec<(Value, Vec<Odds>)>,
    },
}

/// The sorts of file that a report can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Svg,
    Csv,
}

impl Report {
    pub fn all_odds(&self) -> Vec<&Odds> {
        match &self.form {
            Form::Once(sides) => sides.iter().collect(),
            Form::Sweep { steps, .. } => steps.iter().flat_map(|(_, sides)| sides).collect(),
        }
    }

    pub fn title(&self) -> String {
        let rolls = self.rolls.join(" vs ");
        match &self.form {
            Form::Once(_) => rolls,
            Form::Sweep { variable, whose: Some(who), .. } => {
                format!("{rolls}, by {who}'s {variable}")
            }
            Form::Sweep { variable, .. } => format!("{rolls}, by {variable}"),
        }
    }

    pub fn notes(&self) -> Vec<String> {
        notes(&self.all_odds())
    }
}

/// What a reader must know before trusting these odds: sampling, what is left out, and assumptions.
pub fn notes(all: &[&Odds]) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(samples) = all.iter().filter_map(|odds| odds.samples).min() {
        notes.push(format!(
            "Figures marked ~ are estimates from {samples} samples, since there are too many ways \
             for this to go to work it out exactly."
        ));
    }
    let tails = all.iter().filter(|odds| !odds.omitted.is_zero()).map(|odds| Chance::omitted(odds));
    if let Some(tail) = tails.max_by(|a, b| a.to_f64().total_cmp(&b.to_f64())) {
        notes.push(format!(
            "Open-ended: the rarest results, with a chance of {} in all, are left out.",
            tail.percent()
        ));
    }
    notes.extend(assumptions(all).iter().map(|assumption| format!("Assumed: {assumption}")));
    notes
}

/// Each assumption once, in the order met.
pub fn assumptions<'a>(all: &[&'a Odds]) -> Vec<&'a str> {
    let each = all.iter().flat_map(|odds| &odds.assumptions).map(String::as_str);
    each.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

impl Format {
    pub fn draw(self, report: &Report) -> String {
        match self {
            Format::Svg => svg::draw(report),
            Format::Csv => csv::draw(report),
        }
    }

    /// Whether a file that begins with this line came from [`Format::draw`].
    pub fn began(self, first_line: &str) -> bool {
        match self {
            Format::Svg => first_line.starts_with(svg::OPENING),
            Format::Csv => first_line.trim_end().ends_with(&format!(",{}", csv::LAST_HEADING)),
        }
    }
}
