//! Sets of whole numbers, held as ranges: the faces of a die, or those that a condition matches.

use super::Comparison;

/// Ascending, separate, inclusive ranges. `i64::MIN` and `i64::MAX` stand for "without end".
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(Vec<(i64, i64)>);

impl Set {
    pub fn range(low: i64, high: i64) -> Set {
        Set::of([(low, high)])
    }

    /// The union of any ranges; empty ones are ignored.
    pub fn of(ranges: impl IntoIterator<Item = (i64, i64)>) -> Set {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, last| {
            let touches = next.0 <= last.1.saturating_add(1);
            if touches {
                last.1 = last.1.max(next.1);
            }
            touches
        });
        Set(ranges)
    }

    /// The numbers that compare so with `value`.
    pub fn matching(comparison: Comparison, value: i64) -> Set {
        let below = (i64::MIN, value.saturating_sub(1));
        let above = (value.saturating_add(1), i64::MAX);
        match comparison {
            Comparison::Equal => Set::range(value, value),
            Comparison::NotEqual => Set::of([below, above]),
            Comparison::Less => Set::of([below]),
            Comparison::AtMost => Set::range(i64::MIN, value),
            Comparison::Greater => Set::of([above]),
            Comparison::AtLeast => Set::range(value, i64::MAX),
        }
    }

    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        self.0.iter().any(|&(low, high)| low <= value && value <= high)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn ranges(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        self.0.iter().copied()
    }

    /// The least and the greatest member.
    pub fn ends(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub fn union(&self, other: &Set) -> Set {
        Set::of(self.ranges().chain(other.ranges()))
    }

    pub fn within(&self, other: &Set) -> Set {
        Set::of(
            self.ranges().flat_map(|a| other.ranges().map(move |b| (a.0.max(b.0), a.1.min(b.1)))),
        )
    }

    pub fn without(&self, other: &Set) -> Set {
        let mut gaps = Vec::new();
        let mut start = Some(i64::MIN);
        for (low, high) in other.ranges() {
            gaps.extend(start.zip(low.checked_sub(1)));
            start = high.checked_add(1);
        }
        gaps.extend(start.map(|start| (start, i64::MAX)));
        self.within(&Set(gaps))
    }

    /// The image under a function that never decreases and skips no number.
    pub fn map(&self, f: impl Fn(i64) -> i64) -> Set {
        Set::of(self.ranges().map(|(low, high)| (f(low), f(high))))
    }
}
