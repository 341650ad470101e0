//! Reduces each step of a sweep to figures that can be tabled and joined into curves.

use super::chance::Chance;
use super::contest::Contest;
use super::panel::panels;
use super::rows::Layout;
use super::scale::Scale;
use super::summary::{Summary, chance_of_true};
use crate::eval::Odds;
use crate::value::Value;

/// Columns given to the results of a roll that has no mean, such as a table of texts.
const NAMED_RESULTS: usize = 8;

/// One column of the table, and one curve.
pub struct Series {
    pub label: String,
    /// Series with the same caption share a plot.
    pub caption: String,
    /// One for each step.
    pub points: Vec<Measure>,
}

pub enum Measure {
    Chance(Chance),
    Mean(Box<Summary>),
}

pub fn series(rolls: &[String], steps: &[(Value, Vec<Odds>)]) -> Vec<Series> {
    let all: Vec<&Odds> = steps.iter().flat_map(|(_, sides)| sides).collect();
    let mut found = Vec::new();
    for panel in panels(&all) {
        let odds = panel.odds();
        let about = |what: &str| match &panel.field {
            Some(field) => format!("{field} {what}"),
            None => what.to_string(),
        };
        let shared = Scale::of(odds.iter().flat_map(|odds| &odds.outcomes).map(|(value, _)| value));
        for (side, roll) in rolls.iter().enumerate() {
            let own: Vec<&Odds> = odds.iter().skip(side).step_by(rolls.len()).copied().collect();
            for (what, caption, points) in measures(&own, shared.as_ref()) {
                let label = match rolls.len() {
                    1 => about(&what),
                    _ => format!("{roll}: {}", about(&what)),
                };
                found.push(Series { label, caption: about(&caption), points });
            }
        }
        let contests: Option<Vec<Contest>> =
            odds.chunks(rolls.len()).map(Contest::between).collect();
        if let Some(contests) = contests {
            let mut add = |label: String, pick: &dyn Fn(&Contest) -> &Chance| {
                let points = contests.iter().map(|c| Measure::Chance(pick(c).clone())).collect();
                found.push(Series { label, caption: about("chance to win"), points });
            };
            for (side, roll) in rolls.iter().enumerate() {
                add(format!("{roll}: {}", about("wins")), &|contest| &contest.wins[side]);
            }
            add(about("tie"), &|contest| &contest.tie);
        }
    }
    found
}

/// What can be said of one roll at every step: a label, a caption and the points.
fn measures(steps: &[&Odds], shared: Option<&Scale>) -> Vec<(String, String, Vec<Measure>)> {
    let chances = steps.iter().map(|odds| chance_of_true(odds).map(Measure::Chance));
    if let Some(points) = chances.collect() {
        return vec![("chance".into(), "chance".into(), points)];
    }
    let values = steps.iter().flat_map(|odds| &odds.outcomes).map(|(value, _)| value);
    if let Some(scale) = shared.cloned().or_else(|| Scale::of(values)) {
        let mean = |odds: &&Odds| Some(Measure::Mean(Summary::on(odds, scale.clone())?.into()));
        let unit = scale.unit.as_ref().map(|unit| format!(" ({})", unit.plural));
        let caption = format!("mean{}", unit.unwrap_or_default());
        return vec![("mean".into(), caption, steps.iter().filter_map(mean).collect())];
    }
    (Layout::of(steps, NAMED_RESULTS).rows.into_iter())
        .map(|row| {
            let points = row.cells.into_iter().map(|cell| Measure::Chance(cell.exactly));
            (row.label, "chance of each result".into(), points.collect())
        })
        .collect()
}

/// The series that belong on each plot.
pub fn plots(series: &[Series]) -> Vec<Vec<&Series>> {
    let mut plots: indexmap::IndexMap<&str, Vec<&Series>> = indexmap::IndexMap::new();
    series.iter().for_each(|one| plots.entry(&one.caption).or_default().push(one));
    plots.into_values().collect()
}

impl Measure {
    pub fn text(&self) -> String {
        match self {
            Measure::Chance(chance) => chance.percent(),
            Measure::Mean(summary) => summary.mean.text(),
        }
    }

    pub fn interval_text(&self) -> Option<String> {
        match self {
            Measure::Chance(chance) => chance.interval_text(),
            Measure::Mean(summary) => summary.mean.interval_text(),
        }
    }

    pub fn summary(&self) -> Option<&Summary> {
        match self {
            Measure::Chance(_) => None,
            Measure::Mean(summary) => Some(summary),
        }
    }

    /// Where it stands on a plot. A chance stands at its percentage.
    pub fn height(&self) -> f64 {
        match self {
            Measure::Chance(chance) => chance.to_f64() * 100.0,
            Measure::Mean(summary) => summary.mean.position.to_f64().clamp(-1e300, 1e300),
        }
    }
}

impl Series {
    pub fn is_chance(&self) -> bool {
        matches!(self.points.first(), Some(Measure::Chance(_)))
    }

    /// Round marks for the upright axis of a plot, from the bottom, each with its label.
    pub fn axis(plot: &[&Series]) -> Vec<(f64, String)> {
        let heights = || plot.iter().flat_map(|series| &series.points).map(Measure::height);
        let suffix = if plot.iter().all(|series| series.is_chance()) { "%" } else { "" };
        marks(heights().fold(0.0, f64::min), heights().fold(0.0, f64::max), suffix)
    }
}

/// Two to seven evenly spaced round numbers that take in `low` and `high`.
pub(super) fn marks(low: f64, high: f64, suffix: &str) -> Vec<(f64, String)> {
    let span = if high - low > 1e-300 { high - low } else { 1.0 };
    let power = 10f64.powf((span / 5.0).log10().floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|times| times * power);
    let step = steps.find(|step| step * 5.0 >= span * 0.999_999).unwrap_or(10.0 * power);
    let first = (low / step + 1e-9).floor() as i64;
    let last = ((high / step - 1e-9).ceil() as i64).max(first + 1);
    let label = |at: f64| super::summary::from_float(at).map(|at| super::rounded(&at));
    (first..=last)
        .map(|index| index as f64 * step)
        .map(|at| (at, format!("{}{suffix}", label(at).unwrap_or_default())))
        .collect()
}

/// Where each step stands across a plot, from 0 to 1: to scale if they are rising numbers.
pub fn across(steps: &[(Value, Vec<Odds>)]) -> Vec<f64> {
    let values = || steps.iter().map(|(value, _)| value);
    let scaled = Scale::of(values())
        .map(|scale| values().map(|value| scale.position(value).to_f64()).collect::<Vec<_>>())
        .filter(|at| at.is_sorted_by(|a, b| a < b) && at.iter().all(|at| at.abs() < 1e300));
    let at = scaled.unwrap_or_else(|| (0..steps.len()).map(|index| index as f64).collect());
    match at[..] {
        [first, .., last] => at.iter().map(|at| (at - first) / (last - first)).collect(),
        _ => vec![0.5; at.len()],
    }
}
