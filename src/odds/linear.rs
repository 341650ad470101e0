//! Dice that each score on their own, because none of the steps left keeps or drops any.

use dashu_int::UBig;

use super::die::{self, Depth};
use super::effort::{Effort, power_bits, too_much, words};
use super::fraction::Fraction;
use super::hand::Hand;
use super::series::{Factor, Series};
use super::weights::Weights;
use crate::diagnostic::Result;
use crate::dice::Explosion;
use crate::dice::plan::{Step, Tally};

/// What a kept die is worth.
#[derive(Clone, Copy)]
pub struct Scoring<'a> {
    pub tally: Option<&'a Tally>,
    /// -1 turns a total that falls without end into one that rises.
    pub sign: i64,
}

impl Scoring<'_> {
    pub fn score(&self, value: i64) -> i64 {
        self.sign * self.tally.map_or(value, |tally| tally.score(&value.into()))
    }
}

pub struct Linear<'a, 'e> {
    pub faces: &'a Weights,
    pub scoring: Scoring<'a>,
    pub depth: &'a mut Depth,
    pub effort: &'a mut Effort<'e>,
}

impl Linear<'_, '_> {
    /// The total of a hand after `steps`, no further than `limit`.
    pub fn total(&mut self, hand: Hand, steps: &[Step], limit: Option<i64>) -> Result<Weights> {
        let mut factors = Vec::new();
        for (die, count) in hand.dice {
            factors.push((self.score(die, steps)?, count));
        }
        for (die, count) in hand.chains {
            let each = self.score(die, steps)?;
            factors.push((self.repeated(&each)?, count));
        }
        let least = |(each, count): &(Fraction, usize)| {
            i128::from(each.low().unwrap_or(0)) * *count as i128
        };
        let spare = limit.map(|limit| i128::from(limit) - factors.iter().map(least).sum::<i128>());
        let (mut total, mut floor) = (None::<Weights>, 0);
        for factor in &factors {
            let reach = |from: i128| {
                spare.map(|spare| i64::try_from(from + spare)).transpose().map_err(|_| too_much())
            };
            let part = factor.0.total(factor.1, reach(least(factor))?, self.effort)?;
            floor += least(factor);
            let mut sum = match total {
                Some(total) => total.add(&part, self.effort)?,
                None => part,
            };
            if let Some(limit) = reach(floor)? {
                sum.terms.retain(|(value, _)| *value <= limit);
            }
            total = Some(sum);
        }
        Ok(total.unwrap_or_else(|| Weights::certain(0)))
    }

    /// What `die`, and all the dice that it adds, score after `steps`.
    pub fn score(&mut self, mut die: Weights, mut steps: &[Step]) -> Result<Fraction> {
        while let Some((step, rest)) = steps.split_first().filter(|_| !die.terms.is_empty()) {
            // When only the sum is left to read, a compounded chain is as good as separate dice.
            if let Step::Explode(how, on) = step
                && (*how != Explosion::Compound
                    || (rest.is_empty() && self.scoring.tally.is_none()))
            {
                let (matching, others) = die::split(&die, on);
                let others = self.score(others, rest)?;
                if matching.terms.is_empty() {
                    return Ok(others);
                }
                let (again, last) = die::added(self.faces, *how, on);
                let again = self.score(again, rest)?;
                let chain = self.repeated(&again)?.times(&self.score(last, rest)?, self.effort)?;
                return self
                    .score(matching, rest)?
                    .times(&chain, self.effort)?
                    .plus(&others, self.effort);
            }
            die = die::after(die, step, self.faces, self.depth, self.effort)?;
            steps = rest;
        }
        self.effort.spend(&[die.terms.len() + 4, 40])?;
        Ok(Fraction::of(die.map(|value| self.scoring.score(value))))
    }

    fn repeated(&mut self, each: &Fraction) -> Result<Fraction> {
        if each.low().is_none_or(|low| low >= 0 && self.depth.window.is_some()) {
            return Ok(each.repeated());
        }
        self.depth.lost = true;
        each.repeated_at_most(self.depth.explosions, self.effort)
    }
}

/// The total of a rolled number of like dice, by Horner's rule. No score may be negative.
pub fn rolled_count(counts: &Weights, die: &Weights, effort: &mut Effort) -> Result<Weights> {
    let most = counts.ends().map_or(0, |(_, most)| *most as usize);
    let len =
        die.ends().map_or(0, |(_, high)| *high as usize).saturating_mul(most).saturating_add(1);
    let bits = counts.bits().saturating_add(power_bits(&die.denominator, most));
    effort.hold(len, bits)?;
    let factor = Factor::new(&die.terms, 0);
    effort.afford(&[most, len / 2, words(bits), factor.cost() + 1])?;
    let denominator = &counts.denominator * die.denominator.pow(most);
    let (mut sum, mut scale) = (Series::zeros(0, &denominator), UBig::ONE);
    let mut counts = counts.terms.iter().rev().peekable();
    for count in (0..=most).rev() {
        sum = sum.times(&factor, usize::MAX, effort)?;
        if let Some((_, weight)) = counts.next_if(|(value, _)| *value as usize == count) {
            sum.add_at(0, &(weight * &scale));
        }
        scale *= &die.denominator;
    }
    Ok(Weights { terms: sum.terms(|index| index as i64), denominator })
}
