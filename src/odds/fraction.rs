//! The generating function of one die, as a ratio of polynomials, and the odds of many such dice.
//!
//! The coefficient of `x^v` is the chance of scoring `v`. An explosion is a geometric series, so
//! even an open-ended die is a short, exact ratio: `1d4!` is `(x + x^2 + x^3) / (4 - x^4)`.

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::effort::{Effort, power_bits, product_cost, too_much, words};
use super::weights::Weights;
use crate::diagnostic::Result;

/// Ascending powers with their coefficients, none of them zero.
type Polynomial = Vec<(i64, IBig)>;

/// The bottom starts with a positive constant.
#[derive(Clone, Debug)]
pub struct Fraction {
    top: Polynomial,
    bottom: Polynomial,
}

impl Fraction {
    pub fn of(weights: Weights) -> Fraction {
        Fraction {
            top: weights.terms.into_iter().map(|(value, weight)| (value, weight.into())).collect(),
            bottom: vec![(0, weights.denominator.into())],
        }
    }

    /// The least score.
    pub fn low(&self) -> Option<i64> {
        self.top.first().map(|(power, _)| *power)
    }

    pub fn is_finite(&self) -> bool {
        self.bottom.len() == 1
    }

    /// One or the other.
    pub fn plus(&self, other: &Fraction, effort: &mut Effort) -> Result<Fraction> {
        let mut top = multiply(&self.top, &other.bottom, effort)?;
        top.extend(multiply(&other.top, &self.bottom, effort)?);
        Ok(Fraction { top: tidy(top), bottom: multiply(&self.bottom, &other.bottom, effort)? }
            .reduced())
    }

    /// One and then the other, with their scores added.
    pub fn times(&self, other: &Fraction, effort: &mut Effort) -> Result<Fraction> {
        let top = multiply(&self.top, &other.top, effort)?;
        Ok(Fraction { top, bottom: multiply(&self.bottom, &other.bottom, effort)? }.reduced())
    }

    /// This any number of times, `1 / (1 - self)`. No score may be negative.
    pub fn repeated(&self) -> Fraction {
        let less = self.top.iter().map(|(power, weight)| (*power, -weight));
        Fraction {
            top: self.bottom.clone(),
            bottom: tidy(self.bottom.iter().cloned().chain(less).collect()),
        }
    }

    /// This up to `depth` times.
    pub fn repeated_at_most(&self, depth: usize, effort: &mut Effort) -> Result<Fraction> {
        let none = Fraction::of(Weights::certain(0));
        (0..depth).try_fold(none.clone(), |fewer, _| fewer.times(self, effort)?.plus(&none, effort))
    }

    fn reduced(mut self) -> Fraction {
        let common = IBig::from(content(self.bottom.iter().chain(&self.top)));
        if common > IBig::ONE {
            self.top.iter_mut().chain(&mut self.bottom).for_each(|(_, weight)| *weight /= &common);
        }
        self
    }

    /// The mean score: the slope at `x = 1`, where the value must be 1.
    pub fn mean(&self) -> RBig {
        let centre = |terms: &Polynomial| {
            let moment: IBig = terms.iter().map(|(power, weight)| weight * *power).sum();
            RBig::from_parts_signed(moment, terms.iter().map(|(_, weight)| weight).sum())
        };
        centre(&self.top) - centre(&self.bottom)
    }

    /// The total of `count` such dice, no further than `limit`, which an endless one must have.
    pub fn total(&self, count: usize, limit: Option<i64>, effort: &mut Effort) -> Result<Weights> {
        let nothing = Weights { terms: Vec::new(), denominator: UBig::ONE };
        let (Some((low, first)), Some((high, _))) = (self.top.first(), self.top.last()) else {
            return Ok(if count == 0 { Weights::certain(0) } else { nothing });
        };
        if count == 0 {
            return Ok(Weights::certain(0));
        }
        let all = |power: i64| power.checked_mul(count as i64).ok_or_else(too_much);
        let (start, most) = (all(*low)?, self.is_finite().then(|| all(*high)).transpose()?);
        let end = most.into_iter().chain(limit).min().ok_or_else(too_much)?;
        if end < start {
            return Ok(nothing);
        }
        let constant = (&self.bottom[0].1).unsigned_abs();
        if self.is_finite() && (count == 1 || high.abs_diff(*low) / 64 > self.top.len() as u64) {
            let terms =
                self.top.iter().map(|(power, weight)| (*power, weight.unsigned_abs())).collect();
            let mut total = by_doubling(Weights { terms, denominator: constant }, count, effort)?;
            total.terms.retain(|(value, _)| *value <= end);
            return Ok(total);
        }
        let len = usize::try_from(end.abs_diff(start)).map_err(|_| too_much())?.saturating_add(1);
        // Each explosion that fits in `len` puts one more factor in the denominator.
        let explosions = self.bottom.get(1).map_or(0, |(step, _)| (len - 1) / *step as usize);
        let each = &constant / content(&self.bottom);
        let bits = power_bits(&constant, count).saturating_add(power_bits(&each, explosions));
        effort.hold(len, bits)?;
        let scale = each.pow(explosions);
        let denominator = constant.pow(count) * &scale;
        let mirrored = most == Some(end)
            && self
                .top
                .iter()
                .zip(self.top.iter().rev())
                .all(|(a, b)| a.0 - low == high - b.0 && a.1 == b.1);
        let known = if mirrored { len.div_ceil(2) } else { len };
        let mut weights =
            self.coefficients(count, first.pow(count) * scale, known, words(bits), effort)?;
        weights.extend_from_within(..len - known);
        weights[known..].reverse();
        let terms = (start..=end).zip(weights).filter(|(_, weight)| !weight.is_zero());
        Ok(Weights {
            terms: terms.map(|(value, weight)| (value, weight.unsigned_abs())).collect(),
            denominator,
        })
    }

    /// The first `len` coefficients of `f = (N / D)^n`, each from a few earlier ones.
    ///
    /// Differentiating gives `N D f' = n (N' D - N D') f`; equating coefficients is the recurrence.
    fn coefficients(
        &self,
        n: usize,
        first: IBig,
        len: usize,
        width: usize,
        effort: &mut Effort,
    ) -> Result<Vec<IBig>> {
        let low = self.low().unwrap_or(0);
        let mut top: Polynomial =
            self.top.iter().map(|(power, weight)| (power - low, weight.clone())).collect();
        let mut bottom = self.bottom.clone();
        // Times `1 - x`, a run of equal faces becomes two terms.
        let changes = [(0, IBig::ONE), (1, IBig::NEG_ONE)];
        let shorter = (multiply(&top, &changes, effort)?, multiply(&bottom, &changes, effort)?);
        if shorter.0.len() * shorter.1.len() < top.len() * bottom.len() {
            (top, bottom) = shorter;
        }
        effort.hold(2 * top.len().saturating_mul(bottom.len()), 0)?;
        effort.spend(&[top.len(), bottom.len(), 200])?;
        // `lead * k * f[k]` is the sum of `(fixed - slope * k) * f[k - back]`.
        let mut steps = Vec::new();
        for (i, a) in &top {
            for (j, b) in bottom.iter().take_while(|(j, _)| ((i + j) as usize) < len) {
                let slope = a * b;
                steps.push(((i + j) as usize, (IBig::from(i - j) * n + (i + j)) * &slope, slope));
            }
        }
        steps.sort_by_key(|(back, ..)| *back);
        steps.dedup_by(|next, last| {
            let same = next.0 == last.0;
            if same {
                last.1 += &next.1;
                last.2 += &next.2;
            }
            same
        });
        let lead = steps.remove(0).2;
        let size = steps.iter().map(|(.., slope)| slope.bit_len()).fold(lead.bit_len(), usize::max);
        effort.spend(&[len, steps.len() + 3, 20 + width + product_cost(width, words(size))])?;
        let mut weights = Vec::with_capacity(len);
        weights.push(first);
        for k in 1..len {
            effort.afford(&[0])?;
            let mut sum = IBig::ZERO;
            for (back, fixed, slope) in steps.iter().take_while(|(back, ..)| *back <= k) {
                sum += (fixed - slope * k) * &weights[k - back];
            }
            weights.push(sum / (&lead * k));
        }
        Ok(weights)
    }
}

/// The total of `count` dice whose faces lie far apart.
fn by_doubling(die: Weights, count: usize, effort: &mut Effort) -> Result<Weights> {
    if count == 1 {
        return Ok(die);
    }
    effort.hold(count, power_bits(&die.denominator, count))?;
    let half = by_doubling(die.clone(), count / 2, effort)?;
    let even = half.add(&half, effort)?;
    if count.is_multiple_of(2) { Ok(even) } else { even.add(&die, effort) }
}

fn multiply(a: &[(i64, IBig)], b: &[(i64, IBig)], effort: &mut Effort) -> Result<Polynomial> {
    let size =
        |terms: &[(i64, IBig)]| terms.iter().map(|(_, weight)| weight.bit_len()).max().unwrap_or(0);
    effort.hold(a.len().saturating_mul(b.len()), size(a) + size(b))?;
    effort.spend(&[a.len(), b.len(), 40 + product_cost(words(size(a)), words(size(b)))])?;
    let mut terms = Vec::with_capacity(a.len() * b.len());
    for (j, y) in b {
        for (i, x) in a {
            terms.push((i.checked_add(*j).ok_or_else(too_much)?, x * y));
        }
    }
    Ok(tidy(terms))
}

fn tidy(mut terms: Polynomial) -> Polynomial {
    terms.sort_by_key(|(power, _)| *power);
    terms.dedup_by(|next, last| {
        let same = next.0 == last.0;
        if same {
            last.1 += &next.1;
        }
        same
    });
    terms.retain(|(_, weight)| !weight.is_zero());
    terms
}

/// The greatest number that divides every coefficient.
fn content<'a>(terms: impl IntoIterator<Item = &'a (i64, IBig)>) -> UBig {
    let mut common = UBig::ZERO;
    for (_, weight) in terms {
        common = common.gcd(weight.unsigned_abs());
        if common.is_one() {
            break;
        }
    }
    common
}
