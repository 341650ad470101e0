//! Exact numbers: machine integers while they fit, fractions of any size otherwise.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::limits;

/// An exact number. Each value has one representation, so the derived equality is right.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(Repr);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Small(i64),
    Big(Arc<RBig>),
}

/// Why arithmetic has no exact answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberError {
    DivisionByZero,
    FractionalPower,
    TooLarge,
}

impl Number {
    pub const ZERO: Number = Number(Repr::Small(0));
    pub const ONE: Number = Number(Repr::Small(1));

    /// Reads digits with an optional sign and decimal point: `12`, `-1.5`.
    pub fn from_decimal(text: &str) -> Option<Number> {
        if let Ok(small) = text.parse::<i64>() {
            return Some(small.into());
        }
        if text.len() > limits::NUMBER_DIGITS {
            return None;
        }
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits: IBig = format!("{whole}{fraction}").parse().ok()?;
        let scale = dashu_int::UBig::from(10u8).pow(fraction.len());
        Some(RBig::from_parts(digits, scale).into())
    }

    /// The value, if it is whole and fits a machine integer.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(n) => Some(n),
            Repr::Big(_) => None,
        }
    }

    pub fn to_ratio(&self) -> RBig {
        match &self.0 {
            Repr::Small(n) => RBig::from(*n),
            Repr::Big(ratio) => RBig::clone(ratio),
        }
    }

    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Repr::Small(n) => *n as f64,
            Repr::Big(ratio) => ratio.to_f64().value(),
        }
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Small(0))
    }

    pub fn is_negative(&self) -> bool {
        *self < Number::ZERO
    }

    pub fn is_whole(&self) -> bool {
        match &self.0 {
            Repr::Small(_) => true,
            Repr::Big(ratio) => ratio.denominator().is_one(),
        }
    }

    pub fn floor(&self) -> Number {
        match &self.0 {
            Repr::Small(_) => self.clone(),
            Repr::Big(ratio) => RBig::from(ratio.floor()).into(),
        }
    }

    pub fn ceil(&self) -> Number {
        -&(-self).floor()
    }

    /// The nearest whole number; halves go upward.
    pub fn round(&self) -> Number {
        match &self.0 {
            Repr::Small(_) => self.clone(),
            Repr::Big(ratio) => {
                Number::from(&**ratio + RBig::from_parts(1.into(), 2u8.into())).floor()
            }
        }
    }

    pub fn abs(&self) -> Number {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn divide(&self, divisor: &Number) -> Result<Number, NumberError> {
        if divisor.is_zero() {
            return Err(NumberError::DivisionByZero);
        }
        if let (Repr::Small(a), Repr::Small(b)) = (&self.0, &divisor.0)
            && a.checked_rem(*b) == Some(0)
        {
            return Ok((a / b).into());
        }
        Number::from(self.to_ratio() / divisor.to_ratio()).bounded()
    }

    pub fn power(&self, exponent: &Number) -> Result<Number, NumberError> {
        if !exponent.is_whole() {
            return Err(NumberError::FractionalPower);
        }
        let size = exponent.to_i64().ok_or(NumberError::TooLarge)?.unsigned_abs();
        if size.saturating_mul(self.bits().saturating_sub(1) as u64) > limits::NUMBER_BITS as u64 {
            return Err(NumberError::TooLarge);
        }
        // Only 0, 1 and -1 get here with a huge exponent, and for them parity is all that matters.
        let size = if size > limits::NUMBER_BITS as u64 { 2 + size % 2 } else { size };
        let (top, bottom) = self.to_ratio().into_parts();
        let raised = RBig::from_parts(top.pow(size as usize), bottom.pow(size as usize));
        let raised = Number::from(raised).bounded()?;
        if exponent.is_negative() { Number::ONE.divide(&raised) } else { Ok(raised) }
    }

    /// Refuses a number past [`limits::NUMBER_BITS`].
    #[inline]
    pub fn bounded(self) -> Result<Number, NumberError> {
        match self.0 {
            Repr::Big(_) if self.bits() > limits::NUMBER_BITS => Err(NumberError::TooLarge),
            _ => Ok(self),
        }
    }

    /// The length in bits of the longer of the numerator and the denominator.
    pub fn bits(&self) -> usize {
        match &self.0 {
            Repr::Small(n) => (64 - n.unsigned_abs().leading_zeros()) as usize,
            Repr::Big(ratio) => {
                ratio.numerator().unsigned_abs().bit_len().max(ratio.denominator().bit_len())
            }
        }
    }
}

impl From<i64> for Number {
    #[inline]
    fn from(n: i64) -> Number {
        Number(Repr::Small(n))
    }
}

impl From<usize> for Number {
    fn from(n: usize) -> Number {
        i64::try_from(n).map_or_else(|_| RBig::from(n).into(), Number::from)
    }
}

impl From<RBig> for Number {
    fn from(ratio: RBig) -> Number {
        if ratio.denominator().is_one()
            && let Ok(small) = i64::try_from(ratio.numerator())
        {
            return small.into();
        }
        Number(Repr::Big(Arc::new(ratio)))
    }
}

impl Default for Number {
    fn default() -> Number {
        Number::ZERO
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $checked:ident) => {
        impl $trait for &Number {
            type Output = Number;

            #[inline]
            fn $method(self, other: &Number) -> Number {
                if let (Repr::Small(a), Repr::Small(b)) = (&self.0, &other.0)
                    && let Some(small) = a.$checked(*b)
                {
                    return small.into();
                }
                self.to_ratio().$method(other.to_ratio()).into()
            }
        }
    };
}
operator!(Add, add, checked_add);
operator!(Sub, sub, checked_sub);
operator!(Mul, mul, checked_mul);

impl Neg for &Number {
    type Output = Number;

    fn neg(self) -> Number {
        &Number::ZERO - self
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Number) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(a), Repr::Small(b)) => a.cmp(b),
            _ => self.to_ratio().cmp(&other.to_ratio()),
        }
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// As the language writes it: `3`, `-7/2`.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(n) => write!(f, "{n}"),
            Repr::Big(ratio) => write!(f, "{ratio}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn n(text: &str) -> Number {
        Number::from_decimal(text).unwrap()
    }

    #[test]
    fn halves_round_upward() {
        assert_eq!(n("-2.5").round(), n("-2"));
        assert_eq!(n("2.5").round(), n("3"));
        assert_eq!(n("-0.5").floor(), n("-1"));
        assert_eq!(n("-0.5").ceil(), n("0"));
    }

    #[test]
    fn overflow_becomes_a_big_number_and_comes_back() {
        let past = &Number::from(i64::MAX) + &Number::ONE;
        assert_eq!(past.to_string(), "9223372036854775808");
        assert_eq!((&past - &Number::ONE).to_i64(), Some(i64::MAX));
        assert_eq!(Number::from(i64::MIN).divide(&n("-1")), Ok(past));
    }

    #[test]
    fn powers_are_exact_or_refused() {
        assert_eq!(n("2").power(&n("-2")), Ok(n("0.25")));
        assert_eq!(n("-1").power(&n("99999999999")), Ok(n("-1")));
        assert_eq!(n("9").power(&n("387420489")), Err(NumberError::TooLarge));
        assert_eq!(n("4").power(&n("0.5")), Err(NumberError::FractionalPower));
        assert_eq!(n("0").power(&n("-1")), Err(NumberError::DivisionByZero));
    }
}
