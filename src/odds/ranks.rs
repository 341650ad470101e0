//! The total of the dice that hold certain places when a pool is sorted.

use std::ops::Range;

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;

use super::effort::{Effort, power_bits, product_cost, too_much, words};
use super::series::{Factor, Series};
use super::weights::Weights;
use crate::diagnostic::Result;

/// The total score of the dice in places `kept`, counted from the lowest. `dice` says how many
/// there are of each kind. Totals above `limit` may be left out.
pub fn total(
    dice: &[(Weights, usize)],
    kept: Range<usize>,
    score: &dyn Fn(i64) -> i64,
    limit: Option<i64>,
    effort: &mut Effort,
) -> Result<Weights> {
    let bits = dice
        .iter()
        .map(|(die, count)| power_bits(&die.denominator, *count))
        .fold(0, usize::saturating_add);
    effort.hold(1, bits)?;
    effort.spend(&[dice.len(), 200 + product_cost(words(bits), words(bits))])?;
    let denominator: UBig = dice.iter().map(|(die, count)| die.denominator.pow(*count)).product();
    if kept.is_empty() || dice.iter().any(|(die, _)| die.terms.is_empty()) {
        let weight = dice.iter().map(|(die, count)| die.total().pow(*count)).product();
        return Ok(Weights::new(vec![(0, weight)], denominator));
    }
    // Start from whichever end reaches the last kept die sooner.
    let above = dice.iter().map(|(_, count)| count).sum::<usize>() - kept.end;
    let from_top = above <= kept.start;
    let mut faces: Vec<_> = dice
        .iter()
        .enumerate()
        .flat_map(|(kind, (die, _))| {
            die.terms.iter().map(move |(value, weight)| Face {
                score: *value,
                kind,
                weight: weight.clone(),
            })
        })
        .collect();
    effort.spend(&[faces.len(), 100])?;
    faces.sort_by_key(|face| face.score);
    if from_top {
        faces.reverse();
    }
    faces.iter_mut().for_each(|face| face.score = score(face.score));
    faces.dedup_by(|next, last| {
        let same = (next.score, next.kind) == (last.score, last.kind);
        if same {
            last.weight += &next.weight;
        }
        same
    });
    let skip = if from_top { above } else { kept.start };
    let sorted = Sorted { faces, skip, take: kept.len(), denominator };
    match dice {
        [(_, count)] if skip == 0 && sorted.faces.is_sorted_by(|a, b| a.score > b.score) => {
            sorted.by_threshold(*count, 1, limit, effort)
        }
        [(_, count)] if skip == 0 && sorted.faces.is_sorted_by(|a, b| a.score < b.score) => {
            sorted.by_threshold(*count, -1, None, effort)
        }
        _ => sorted.by_face(dice, effort),
    }
}

struct Face {
    score: i64,
    kind: usize,
    weight: UBig,
}

/// Faces in the order that they fill the places, of which `skip` are dropped and `take` then kept.
struct Sorted {
    faces: Vec<Face>,
    skip: usize,
    take: usize,
    denominator: UBig,
}

/// Turns scores into small powers: `score = origin + step * power`.
struct Scale {
    origin: i64,
    step: i64,
    /// The greatest power of one die.
    span: usize,
}

impl Scale {
    fn power(&self, score: i64) -> usize {
        ((score - self.origin) / self.step) as usize
    }
}

impl Sorted {
    /// Powers rise with the score if `sign` is 1, and fall with it if -1.
    fn scale(&self, sign: i64) -> Result<Scale> {
        let scores = || self.faces.iter().map(|face| face.score);
        let (low, high) = (scores().min().unwrap_or(0), scores().max().unwrap_or(0));
        low.abs().max(high.abs()).checked_mul(2 * self.take as i64).ok_or_else(too_much)?;
        let gaps = scores().map(|score| score.abs_diff(low)).filter(|gap| *gap != 0);
        let step = gaps.reduce(|a, b| if a == 1 { 1 } else { a.gcd(b) }).unwrap_or(1) as i64;
        Ok(Scale {
            origin: if sign > 0 { low } else { high },
            step: sign * step,
            span: ((high - low) / step) as usize,
        })
    }

    fn finish(self, scale: &Scale, total: &Series) -> Weights {
        let mut terms =
            total.terms(|power| self.take as i64 * scale.origin + power as i64 * scale.step);
        if scale.step < 0 {
            terms.reverse();
        }
        Weights { terms, denominator: self.denominator }
    }

    /// The best of `count` like dice. Given the face of the last die kept, and how many beat it,
    /// those are a plain sum of dice with only the better faces; Horner's rule adds up the cases.
    fn by_threshold(
        self,
        count: usize,
        sign: i64,
        limit: Option<i64>,
        effort: &mut Effort,
    ) -> Result<Weights> {
        let (scale, take, dropped) = (self.scale(sign)?, self.take, count - self.take);
        let mut len = scale.span.saturating_mul(take).saturating_add(1);
        if let Some(limit) = limit {
            let room = limit.saturating_sub(take as i64 * scale.origin).div_euclid(scale.step);
            len = len.min(usize::try_from(room.saturating_add(1)).unwrap_or(0));
        }
        let (bits, width) = (self.denominator.bit_len(), words(self.denominator.bit_len()));
        effort.hold(len, bits)?;
        let faces: Vec<_> = self
            .faces
            .iter()
            .rev()
            .map(|face| (scale.power(face.score) as i64, face.weight.clone()))
            .collect();
        let reached = faces.partition_point(|(power, _)| *power as usize * take < len);
        effort.afford(&[reached, take - 1, len / 4, width, 4])?;
        effort.spend(&[
            reached,
            take + 2,
            2 * product_cost(width, words(bits / count + 1)) + 60,
        ])?;
        effort.spend(&[reached, 2, product_cost(width, width)])?;
        // The ways to choose the dice that beat the threshold, for each number of them.
        effort.hold(take, count.min(bits))?;
        let mut choices = vec![UBig::ONE];
        for better in 1..take {
            choices.push(&choices[better - 1] * (count + 1 - better) / better);
        }
        let mut total = Series::zeros(len, &self.denominator);
        let mut worse = UBig::ZERO;
        for (index, (power, equal)) in faces[..reached].iter().enumerate() {
            let shift = *power as usize * take;
            let factor = (take > 1).then(|| Factor::new(&faces[index + 1..], *power));
            let no_better = &worse + equal;
            // `ways` that `rest` dice are no better than the threshold, with at most `dropped`
            // worse; `full` of those have exactly `dropped` worse.
            let (mut ways, mut full) = (no_better.pow(dropped), worse.pow(dropped));
            let mut sum = Series::zeros(0, &self.denominator);
            for rest in dropped + 1..=count {
                ways = ways * &no_better - &full * &worse;
                full = full * (equal * rest) / (rest - dropped);
                if rest == count || index + 1 < faces.len() {
                    if let Some(factor) = &factor {
                        sum = sum.times(factor, len - shift, effort)?;
                    }
                    sum.add_at(0, &(&ways * &choices[count - rest]));
                }
            }
            total.add_scaled(&sum, shift, &UBig::ONE, effort)?;
            worse = no_better;
        }
        Ok(self.finish(&scale, &total))
    }

    /// Any pool. Deals out the faces in order, tracking how many dice of each kind have had one,
    /// and stops as soon as the kept places are full.
    fn by_face(self, dice: &[(Weights, usize)], effort: &mut Effort) -> Result<Weights> {
        let rising =
            self.faces.first().map(|face| face.score) <= self.faces.last().map(|face| face.score);
        let scale = self.scale(if rising { 1 } else { -1 })?;
        let (kinds, places) = (dice.len(), self.skip + self.take);
        let (len, bits) =
            (scale.span.saturating_mul(self.take).saturating_add(1), self.denominator.bit_len());
        let states = States::new(dice, places, effort)?;
        effort.hold(len, bits)?;
        effort.hold(states.placed.len().saturating_mul(len / 2) / 5, 5 * bits)?;
        if kinds == 1 {
            effort.afford(&[
                self.faces.len().saturating_sub(2),
                places,
                places / 2,
                len / 8,
                words(bits),
            ])?;
        }
        let mut sums = vec![Series::zeros(0, &self.denominator); states.placed.len()];
        sums[0].add_at(0, &UBig::ONE);
        let mut total = Series::zeros(len, &self.denominator);
        // For each kind, the weight of the faces not yet dealt, and its powers by dice placed.
        let mut left: Vec<_> = dice.iter().map(|(die, _)| die.total()).collect();
        let mut free: Vec<_> =
            dice.iter().zip(&left).map(|((_, count), left)| powers(left, *count, places)).collect();
        let multiply = product_cost(words(bits) / 2, words(bits) / 2);
        for Face { score, kind, weight } in &self.faces {
            let (kind, count, power) = (*kind, dice[*kind].1, scale.power(*score));
            effort.spend(&[sums.len() + places, multiply])?;
            left[kind] -= weight;
            let before = std::mem::replace(&mut free[kind], powers(&left[kind], count, places));
            let exhausted = left[kind].is_zero();
            for state in (0..sums.len()).rev() {
                let (earlier, later) = sums.split_at_mut(state + 1);
                let sum = &mut earlier[state];
                if sum.is_empty() {
                    continue;
                }
                let (placed, used) = (states.placed[state], &states.used[state * kinds..][..kinds]);
                let waiting = count - used[kind];
                let shift =
                    |more: usize| power * ((placed + more).max(self.skip) - placed.max(self.skip));
                let short = waiting.min(places - placed - 1);
                effort.spend(&[short + kinds, 2 * multiply])?;
                // Whatever does not stop short of the last kept place fills it.
                let mut filling = &before[used[kind]] - &free[kind][used[kind]];
                let (mut ways, mut next) = (UBig::ONE, state);
                for more in 1..=short {
                    ways = ways * (weight * (waiting + 1 - more)) / more;
                    next = states.next[next * kinds + kind];
                    filling -= &ways * &free[kind][used[kind] + more];
                    if !exhausted || more == waiting {
                        later[next - state - 1].add_scaled(sum, shift(more), &ways, effort)?;
                    }
                }
                for other in (0..kinds).filter(|other| *other != kind) {
                    filling *= &free[other][used[other]];
                }
                if !filling.is_zero() {
                    total.add_scaled(sum, shift(places - placed), &filling, effort)?;
                }
                if exhausted && waiting > 0 {
                    sum.clear();
                }
            }
        }
        Ok(self.finish(&scale, &total))
    }
}

/// `base^count`, `base^(count - 1)` and so on, for fewer than `places` dice placed.
fn powers(base: &UBig, count: usize, places: usize) -> Vec<UBig> {
    let most = count.min(places - 1);
    let mut powers = vec![UBig::ZERO; most + 1];
    powers[most] = base.pow(count - most);
    for placed in (0..most).rev() {
        powers[placed] = &powers[placed + 1] * base;
    }
    powers
}

/// Every way to have placed fewer than some number of dice, in dictionary order.
struct States {
    /// Dice placed of each kind, a row for each state.
    used: Vec<usize>,
    placed: Vec<usize>,
    /// In the same rows, the state with one more die of that kind, where there is one.
    next: Vec<usize>,
}

impl States {
    fn new(dice: &[(Weights, usize)], places: usize, effort: &mut Effort) -> Result<States> {
        let kinds = dice.len();
        let (mut used, mut placed) = (Vec::new(), Vec::new());
        let (mut row, mut sum) = (vec![0; kinds], 0);
        'rows: loop {
            effort.hold(used.len() + kinds, 0)?;
            effort.spend(&[kinds, kinds + 60])?;
            used.extend_from_slice(&row);
            placed.push(sum);
            for kind in (0..kinds).rev() {
                if row[kind] < dice[kind].1 && sum + 1 < places {
                    row[kind] += 1;
                    sum += 1;
                    continue 'rows;
                }
                sum -= std::mem::take(&mut row[kind]);
            }
            break;
        }
        let rows: Vec<_> = used.chunks(kinds).collect();
        let mut next = Vec::with_capacity(used.len());
        for from in &rows {
            row.copy_from_slice(from);
            for kind in 0..kinds {
                row[kind] += 1;
                next.push(rows.binary_search(&row.as_slice()).unwrap_or(0));
                row[kind] -= 1;
            }
        }
        Ok(States { used, placed, next })
    }
}
