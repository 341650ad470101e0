//! Dense polynomials with big coefficients, laid end to end in one run of machine words.
//!
//! Every coefficient is given enough words for the largest it could become, so the run is also one
//! long number, and adding or scaling a polynomial is a single pass with a carry.

use dashu_base::{BitTest, Signed, UnsignedAbs};
use dashu_int::{DoubleWord, IBig, UBig, Word};

use super::effort::Effort;
use super::weights::Weights;
use crate::diagnostic::Result;

#[derive(Clone, Debug)]
pub struct Series {
    words: Vec<Word>,
    /// Words in each coefficient.
    width: usize,
}

/// A polynomial to multiply by, in whichever of two forms has fewer terms.
pub struct Factor {
    /// The power, whether the term is subtracted, and its size.
    terms: Vec<(usize, bool, UBig)>,
    /// The terms are the changes between coefficients: just two for any run of equal faces.
    changes: bool,
    degree: usize,
}

impl Factor {
    /// Each value less `low` is a power. The values ascend.
    pub fn new(terms: &[(i64, UBig)], low: i64) -> Factor {
        let power = |value: i64| value.abs_diff(low) as usize;
        let degree = terms.last().map_or(0, |(value, _)| power(*value));
        let runs = || terms.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == b.1);
        if 2 * runs().count() + 1 >= terms.len() {
            let terms = terms.iter().map(|(value, weight)| (power(*value), false, weight.clone()));
            return Factor { terms: terms.collect(), changes: false, degree };
        }
        let mut changes: Vec<(usize, IBig)> = Vec::new();
        for run in runs() {
            let (start, weight) = (power(run[0].0), IBig::from(run[0].1.clone()));
            match changes.last_mut() {
                Some((end, change)) if *end == start => *change += &weight,
                _ => changes.push((start, weight.clone())),
            }
            changes.push((start + run.len(), -weight));
        }
        let terms = changes
            .into_iter()
            .map(|(at, change)| (at, change.is_negative(), change.unsigned_abs()));
        Factor { terms: terms.collect(), changes: true, degree }
    }

    /// Passes over a series that multiplying takes.
    pub fn cost(&self) -> usize {
        1 + self.terms.iter().map(|(_, _, size)| size.as_words().len()).sum::<usize>()
    }
}

impl Series {
    /// `len` coefficients, none of which will ever exceed `largest`.
    pub fn zeros(len: usize, largest: &UBig) -> Series {
        let width = largest.bit_len().div_ceil(Word::BITS as usize).max(1);
        Series { words: vec![0; len * width], width }
    }

    /// The weights, with the least value as power 0.
    pub fn of(weights: &Weights, largest: &UBig) -> Series {
        let mut series = Series::zeros(weights.span() + 1, largest);
        let low = weights.ends().map_or(0, |(low, _)| *low);
        for (value, weight) in &weights.terms {
            series.add_at(value.abs_diff(low) as usize, weight);
        }
        series
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    fn len(&self) -> usize {
        self.words.len() / self.width
    }

    fn grow(&mut self, words: usize) {
        if self.words.len() < words {
            self.words.resize(words, 0);
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> UBig {
        UBig::from_words(&self.words[index * self.width..][..self.width])
    }

    /// The coefficients that are not zero, each with the value that its power stands for.
    pub fn terms(&self, value: impl Fn(usize) -> i64) -> Vec<(i64, UBig)> {
        let mut terms = Vec::with_capacity(self.len());
        let all = (0..self.len()).map(|index| (value(index), self.get(index)));
        terms.extend(all.filter(|(_, weight)| !weight.is_zero()));
        terms
    }

    pub fn add_at(&mut self, index: usize, weight: &UBig) {
        self.grow((index + 1) * self.width);
        add_multiple(&mut self.words[index * self.width..], weight.as_words(), 1);
    }

    #[inline]
    pub fn add_product(&mut self, index: usize, a: &UBig, b: &UBig) {
        let sum = &mut self.words[index * self.width..][..self.width];
        // Weights of two words are common, and quicker with no loop.
        if let (&[a0, a1], &[b0, b1], [s0, s1, s2, above @ ..]) =
            (a.as_words(), b.as_words(), &mut *sum)
        {
            let (low, high, top);
            (*s0, low) = a0.carrying_mul_add(b0, *s0, 0);
            let (middle, upper) = a0.carrying_mul_add(b1, *s1, low);
            (*s1, high) = a1.carrying_mul_add(b0, middle, 0);
            let (third, fourth) = a1.carrying_mul_add(b1, upper, high);
            (*s2, top) = s2.overflowing_add(third);
            return add_multiple(above, &[fourth + Word::from(top)], 1);
        }
        for (place, &word) in a.as_words().iter().enumerate() {
            add_multiple(&mut sum[place..], b.as_words(), word);
        }
    }

    /// Adds `other`, times `scale`, raised by `shift` powers.
    #[inline]
    pub fn add_scaled(
        &mut self,
        other: &Series,
        shift: usize,
        scale: &UBig,
        effort: &mut Effort,
    ) -> Result<()> {
        effort.spend(&[other.words.len() + 20, scale.as_words().len()])?;
        let start = shift * self.width;
        self.grow(start + other.words.len());
        for (place, &word) in scale.as_words().iter().enumerate() {
            add_multiple(&mut self.words[start + place..], &other.words, word);
        }
        Ok(())
    }

    /// The first `limit` coefficients of the product.
    pub fn times(&self, factor: &Factor, limit: usize, effort: &mut Effort) -> Result<Series> {
        let width = self.width;
        let len = if self.is_empty() { 0 } else { (self.len() + factor.degree).min(limit) };
        effort.spend(&[self.words.len() + 20, factor.cost()])?;
        effort.spend(&[len, width])?;
        let mut words = vec![0; len * width];
        for (power, subtract, size) in &factor.terms {
            for (place, &word) in size.as_words().iter().enumerate() {
                match words.get_mut(power * width + place..) {
                    Some(target) if *subtract => subtract_multiple(target, &self.words, word),
                    Some(target) => add_multiple(target, &self.words, word),
                    None => {}
                }
            }
        }
        if factor.changes {
            // Running totals undo the changes. Any borrow above cancels against a carry here.
            let mut carry = false;
            for at in width..words.len() {
                (words[at], carry) = words[at].carrying_add(words[at - width], carry);
            }
        }
        Ok(Series { words, width })
    }

    /// The product, as one multiplication of two long numbers. The widths must agree.
    pub fn times_series(&self, other: &Series) -> Series {
        let mut words =
            (UBig::from_words(&self.words) * UBig::from_words(&other.words)).as_words().to_vec();
        words.resize(self.words.len() + other.words.len() - self.width, 0);
        Series { words, width: self.width }
    }
}

/// `target += source * scale`, losing whatever passes the end of `target`.
#[inline]
fn add_multiple(target: &mut [Word], source: &[Word], scale: Word) {
    let (overlap, above) = target.split_at_mut(source.len().min(target.len()));
    let mut carry = 0;
    for (word, &from) in overlap.iter_mut().zip(source) {
        (*word, carry) = from.carrying_mul_add(scale, *word, carry);
    }
    for word in above {
        if carry == 0 {
            break;
        }
        let (sum, over) = word.overflowing_add(carry);
        (*word, carry) = (sum, Word::from(over));
    }
}

/// `target -= source * scale`, wrapping around at the end of `target`.
#[inline]
fn subtract_multiple(target: &mut [Word], source: &[Word], scale: Word) {
    let (overlap, above) = target.split_at_mut(source.len().min(target.len()));
    let mut borrow = 0;
    for (word, &from) in overlap.iter_mut().zip(source) {
        let product = DoubleWord::from(from) * DoubleWord::from(scale) + DoubleWord::from(borrow);
        let (difference, under) = word.overflowing_sub(product as Word);
        (*word, borrow) = (difference, (product >> Word::BITS) as Word + Word::from(under));
    }
    for word in above {
        if borrow == 0 {
            break;
        }
        let (difference, under) = word.overflowing_sub(borrow);
        (*word, borrow) = (difference, Word::from(under));
    }
}
