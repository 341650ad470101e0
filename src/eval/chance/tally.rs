//! Adds up the weights of outcomes, as whole numbers over one denominator.

use dashu_base::Gcd;
use dashu_int::UBig;

use crate::character::Map;
use crate::eval::Odds;
use crate::value::Value;

/// A probability, not reduced.
#[derive(Clone)]
pub struct Weight {
    pub top: UBig,
    pub bottom: UBig,
}

pub struct Tally {
    pub weights: Map<Value, UBig>,
    pub denominator: UBig,
}

impl Weight {
    pub fn times(&self, top: UBig, bottom: &UBig) -> Weight {
        Weight { top: &self.top * top, bottom: &self.bottom * bottom }
    }

    pub fn words(&self) -> usize {
        self.bottom.as_words().len()
    }
}

impl Default for Weight {
    fn default() -> Weight {
        Weight { top: UBig::ONE, bottom: UBig::ONE }
    }
}

impl Default for Tally {
    fn default() -> Tally {
        Tally { weights: Map::default(), denominator: UBig::ONE }
    }
}

impl Tally {
    /// Adds outcomes, each with its weight times `each`. Gives back a measure of the work done.
    pub fn add(
        &mut self,
        each: &Weight,
        outcomes: impl IntoIterator<Item = (Value, UBig)>,
    ) -> usize {
        let common = (&each.top).gcd(&each.bottom);
        let (top, bottom) = (&each.top / &common, &each.bottom / &common);
        let mut touched = 1;
        if !(&self.denominator % &bottom).is_zero() {
            let wider = &bottom / (&bottom).gcd(&self.denominator);
            self.weights.values_mut().for_each(|weight| *weight *= &wider);
            self.denominator *= wider;
            touched += self.weights.len();
        }
        let scale = top * (&self.denominator / bottom);
        for (outcome, weight) in outcomes {
            *self.weights.entry(outcome).or_default() += weight * &scale;
            touched += 1;
        }
        let words = self.denominator.as_words().len();
        touched * (2 + words / 2) + words * words / 16
    }

    pub fn omitted(&self) -> UBig {
        &self.denominator - self.weights.values().sum::<UBig>()
    }

    pub fn into_outcomes(self) -> Vec<(Value, UBig)> {
        Odds::listing(self.weights)
    }
}
