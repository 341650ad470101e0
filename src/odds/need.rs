//! How much of an open-ended roll must be listed for the sake of whatever it is part of.

use crate::dice::Bounds;
use crate::number::Number;

/// A request, not a promise: a table always says truly what it leaves out.
#[derive(Clone, Debug)]
pub struct Need {
    /// What is left out at the top should lie above this.
    pub above: Option<Number>,
    /// What is left out at the bottom should lie below this.
    pub below: Option<Number>,
    /// Whether what is left out must also be unlikely.
    pub precise: bool,
    /// Unlikely is less than 2 to the minus this.
    pub bits: usize,
}

/// No table could list more values than this.
const FURTHEST: u64 = 1 << 44;
const MOST_BITS: usize = 1000;

impl Need {
    /// Each open-ended term omits so little that a dozen of them omit less than 1e-12.
    pub const FIRST: Need = Need { above: None, below: None, precise: true, bits: 44 };

    /// Asks only that little be left out.
    pub fn precision(&self) -> Need {
        Need { above: None, below: None, precise: true, bits: self.bits }
    }

    /// What to ask for next when too much was left out, unless that is hopeless.
    pub fn stricter(self) -> Option<Need> {
        (self.bits < MOST_BITS).then(|| Need { bits: 2 * self.bits, ..self })
    }

    pub fn negated(&self) -> Need {
        Need {
            above: self.below.as_ref().map(|n| -n),
            below: self.above.as_ref().map(|n| -n),
            ..*self
        }
    }

    /// What is needed of an operand in `range`. `results` gives the ranges that the whole could
    /// fall in, were the operand in a given range.
    pub fn of_operand(&self, range: &Bounds, results: impl Fn(&Bounds) -> Vec<Bounds>) -> Need {
        // After a first try has failed, no operand is trusted to put its tail out of sight.
        let mut need = Need { precise: self.bits > Need::FIRST.bits, ..self.precision() };
        if range.high.is_none() {
            need.above = self.horizon(range.low.as_ref(), &mut need.precise, &results);
        }
        if range.low.is_none() {
            let start = range.high.as_ref().map(|high| -high);
            let horizon =
                self.horizon(start.as_ref(), &mut need.precise, |tail| results(&tail.negate()));
            need.below = horizon.map(|horizon| -&horizon);
        }
        // A bounded operand may still leave something out, as `1 / 1d6!` does.
        need.precise |= range.is_finite();
        need
    }

    /// A value past which the operand either decides the result or puts it out of sight.
    fn horizon(
        &self,
        start: Option<&Number>,
        precise: &mut bool,
        results: impl Fn(&Bounds) -> Vec<Bounds>,
    ) -> Option<Number> {
        let from =
            |steps: u64| &start.map_or(Number::ZERO, Number::floor) + &Number::from(steps as i64);
        let tail = |steps: u64| results(&Bounds { low: Some(from(steps)), high: None });
        let decided = |result: &Bounds| result.as_point().is_some();
        let hidden = |result: &Bounds| {
            result.low.as_ref().zip(self.above.as_ref()).is_some_and(|(low, above)| low > above)
                || result
                    .high
                    .as_ref()
                    .zip(self.below.as_ref())
                    .is_some_and(|(high, below)| high < below)
        };
        let hopeless =
            self.above.is_none() && self.below.is_none() && !tail(FURTHEST).iter().all(decided);
        let steps = if hopeless {
            None
        } else {
            least(FURTHEST, |steps| {
                tail(steps).iter().all(|result| decided(result) || hidden(result))
            })
        };
        *precise |= steps.is_none_or(|steps| self.precise && !tail(steps).iter().all(decided));
        steps.map(from)
    }
}

/// The least number up to about `most` that is `enough`, given that larger ones are too.
pub fn least(most: u64, enough: impl Fn(u64) -> bool) -> Option<u64> {
    let (mut low, mut high) = (0, 1);
    while !enough(high) {
        if high >= most {
            return None;
        }
        (low, high) = (high + 1, high * 2);
    }
    while low < high {
        let middle = low.midpoint(high);
        if enough(middle) { high = middle } else { low = middle + 1 }
    }
    Some(high)
}
