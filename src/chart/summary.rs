//! The mean and spread of a roll, and the chance that it is true.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::chance::{Chance, SHORT_FRACTION, Z};
use super::fraction::{decimal, ratio, rounded};
use super::rows::between;
use super::scale::Scale;
use crate::eval::Odds;
use crate::limits;
use crate::number::Number;
use crate::value::Value;

/// `None` unless every outcome is true or false.
pub fn chance_of_true(odds: &Odds) -> Option<Chance> {
    let mut weight = UBig::ZERO;
    for (value, of_value) in &odds.outcomes {
        match value {
            Value::Truth(true) => weight += of_value,
            Value::Truth(false) => {}
            _ => return None,
        }
    }
    Some(Chance::of_listed(odds, weight))
}

#[derive(Clone, Debug)]
pub struct Summary {
    pub mean: Mean,
    /// The standard deviation, unless it is too large or too small for a float.
    pub spread: Option<Number>,
    /// The least and greatest of the outcomes that are listed.
    pub lowest: Value,
    pub highest: Value,
    /// Whether there may be outcomes beyond those.
    pub partial: bool,
}

#[derive(Clone, Debug)]
pub struct Mean {
    pub scale: Scale,
    pub position: Number,
    pub exact: bool,
    /// The 95% interval, if it was sampled.
    pub interval: Option<(Number, Number)>,
}

impl Summary {
    /// `None` unless the outcomes are numbers or quantities.
    pub fn of(odds: &Odds) -> Option<Summary> {
        Summary::on(odds, Scale::of(odds.outcomes.iter().map(|(value, _)| value))?)
    }

    pub(super) fn on(odds: &Odds, scale: Scale) -> Option<Summary> {
        let points: Vec<(Number, &UBig)> =
            odds.outcomes.iter().map(|(value, weight)| (scale.position(value), weight)).collect();
        let lowest = points.iter().map(|(at, _)| at).min()?;
        let highest = points.iter().map(|(at, _)| at).max()?;
        let listed: UBig = points.iter().map(|(_, weight)| *weight).sum();
        let partial = odds.samples.is_some() || !odds.omitted.is_zero();

        // Measuring from the lowest outcome keeps a small spread of huge numbers from being lost.
        let shares: Vec<(f64, f64)> =
            points.iter().map(|(at, w)| ((at - lowest).to_f64(), ratio(w, &listed))).collect();
        let centre: f64 = shares.iter().map(|(at, share)| at * share).sum();
        let spread =
            shares.iter().map(|(at, share)| (at - centre).powi(2) * share).sum::<f64>().sqrt();

        let (position, exact) = match &odds.mean {
            Some(known) => (scale.position(known), true),
            None => match exact_mean(&points, &listed) {
                Some(mean) => (mean, !partial),
                None => (lowest + &from_float(centre)?, false),
            },
        };
        let interval = odds.samples.filter(|_| !exact).map(|samples| {
            let reach = from_float(Z * spread / (samples.max(2) as f64 - 1.0).sqrt());
            let reach = reach.unwrap_or_else(|| highest - lowest);
            (&position - &reach, &position + &reach)
        });
        let end = |at: &Number| {
            let index = points.iter().position(|(other, _)| other == at)?;
            Some(odds.outcomes[index].0.clone())
        };
        Some(Summary {
            spread: from_float(spread).filter(|_| spread > 0.0 || lowest == highest),
            lowest: end(lowest)?,
            highest: end(highest)?,
            partial,
            mean: Mean { scale, position, exact, interval },
        })
    }

    /// `3 to 18`. An open-ended or sampled roll has no known range.
    pub fn range_text(&self) -> Option<String> {
        (!self.partial).then(|| match self.lowest == self.highest {
            true => format!("always {}", self.lowest.plain()),
            false => between(&self.lowest, &self.highest),
        })
    }

    pub fn spread_text(&self) -> Option<String> {
        let mark = if self.mean.interval.is_some() { "~" } else { "" };
        Some(format!("{mark}{}", self.mean.scale.with_unit(&rounded(self.spread.as_ref()?))))
    }

    /// `mean 10.5, spread 2.96, range 3 to 18`.
    pub fn sentence(&self) -> String {
        if !self.partial && self.lowest == self.highest {
            return format!("always {}", self.lowest.plain());
        }
        let spread = self.spread_text().map(|spread| format!(", spread {spread}"));
        let range = self.range_text().map(|range| format!(", range {range}"));
        let mean = self.mean.sentence();
        format!("mean {mean}{}{}", spread.unwrap_or_default(), range.unwrap_or_default())
    }
}

impl Mean {
    /// `10.5`, or `~10.49` for an estimate.
    pub fn text(&self) -> String {
        let mark = if self.interval.is_some() { "~" } else { "" };
        format!("{mark}{}", self.scale.with_unit(&rounded(&self.position)))
    }

    pub fn interval_text(&self) -> Option<String> {
        let (low, high) = self.interval.as_ref()?;
        if low == high {
            return Some("unknown, as every sample was the same".into());
        }
        // As many places as it takes to tell the ends apart, rounded outward.
        let places = (1.0 - (high - low).to_f64().log10().floor()).clamp(0.0, 6.0);
        let scale = 10f64.powf(places);
        let (low, high) = ((low.to_f64() * scale).floor(), (high.to_f64() * scale).ceil());
        Some(format!("{} to {}", low / scale, self.scale.with_unit(&(high / scale).to_string())))
    }

    /// With its interval, or with the fraction if rounding changed it and that is short.
    pub fn sentence(&self) -> String {
        let fraction = self.position.to_string();
        let changed =
            Number::from_decimal(&rounded(&self.position)).as_ref() != Some(&self.position);
        match self.interval_text() {
            Some(interval) => format!("{} (95% interval {interval})", self.text()),
            None if self.exact && changed && fraction.len() <= SHORT_FRACTION => {
                format!("{} ({fraction})", self.text())
            }
            None => self.text(),
        }
    }

    /// For programs: as the language writes it if it is exact, and otherwise as a decimal.
    pub fn data(&self) -> String {
        if self.exact {
            self.scale.value(self.position.clone()).to_string()
        } else {
            self.scale.with_unit(&decimal(&self.position))
        }
    }
}

/// `None` if the fraction would be too long to hold.
fn exact_mean(points: &[(Number, &UBig)], listed: &UBig) -> Option<Number> {
    // Whole numbers are summed for each denominator, so there is no gcd for each outcome.
    let mut sums: BTreeMap<UBig, IBig> = BTreeMap::new();
    for (at, weight) in points {
        let (top, bottom) = at.to_ratio().into_parts();
        *sums.entry(bottom).or_default() += top * *weight;
    }
    let mut total = RBig::ZERO;
    for (bottom, top) in sums {
        total += RBig::from_parts(top, bottom);
        if dashu_base::BitTest::bit_len(total.denominator()) > limits::NUMBER_BITS {
            return None;
        }
    }
    (!listed.is_zero()).then(|| (total / RBig::from(listed.clone())).into())
}

pub(super) fn from_float(float: f64) -> Option<Number> {
    RBig::try_from(float).ok().map(Number::from)
}
