//! Arithmetic on numbers and closed dice, with or without a unit.

use std::sync::Arc;

use super::{Dice, Face, Unit, Value};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::dice::{self, Arithmetic, Comparison, Roll};
use crate::number::Number;

/// A value that arithmetic applies to.
#[derive(Clone)]
pub(super) struct Amount {
    pub size: Size,
    pub unit: Option<Arc<Unit>>,
}

/// How many of the unit. A fixed size is kept out of a [`Roll`], which costs an allocation.
#[derive(Clone)]
pub(super) enum Size {
    Fixed(Number),
    Rolled(Roll),
}

impl Amount {
    pub fn of(value: &Value) -> Option<Amount> {
        let (size, unit) = match value {
            Value::Number(number) => (Size::Fixed(number.clone()), None),
            Value::Quantity(number, unit) => (Size::Fixed(number.clone()), Some(unit)),
            Value::Dice(dice) => match &**dice {
                Dice::Closed(roll, face) if *face != Face::Truth => {
                    (Size::Rolled(roll.clone()), face.unit())
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Amount { size, unit: unit.cloned() })
    }

    pub fn value(self) -> Value {
        let face = self.unit.map_or(Face::Number, Face::Quantity);
        match self.size {
            Size::Fixed(number) => face.value(number),
            Size::Rolled(roll) => Value::closed(roll, face),
        }
    }

    pub fn is_percent(&self) -> bool {
        self.unit.as_ref().is_some_and(|unit| unit.is_percent())
    }

    /// A plain 0 goes with any unit.
    pub fn is_plain_zero(&self) -> bool {
        self.unit.is_none() && matches!(&self.size, Size::Fixed(number) if number.is_zero())
    }

    /// A percent as the plain number it stands for; anything else as it is.
    pub fn share(&self) -> Result<Amount> {
        let Some(unit) = self.unit.as_ref().filter(|unit| unit.is_percent()) else {
            return Ok(self.clone());
        };
        let factor = Arithmetic::Divide.apply(&unit.size, &100i64.into())?;
        Ok(Amount { size: self.size.scaled(factor)?, unit: None })
    }

    /// Its size in another unit of its dimension.
    pub fn size_in(&self, unit: Option<&Arc<Unit>>) -> Result<Size> {
        match (&self.unit, unit) {
            (Some(from), Some(to)) if from.size != to.size => {
                self.size.scaled(Arithmetic::Divide.apply(&from.size, &to.size)?)
            }
            _ => Ok(self.size.clone()),
        }
    }

    pub fn arithmetic(&self, operation: Arithmetic, other: &Amount) -> Result<Amount> {
        use Arithmetic::{Add, Divide, Multiply, Power, Subtract};
        let giving = |unit: &Option<Arc<Unit>>| -> Result<Amount> {
            Ok(Amount { size: self.size.apply(operation, &other.size)?, unit: unit.clone() })
        };
        match (operation, &self.unit, &other.unit) {
            (_, None, None) => giving(&None),
            (Add | Subtract, ..) => self.sum(operation, other),
            (Multiply | Divide, Some(_), None) => giving(&self.unit),
            (Multiply, None, Some(_)) => giving(&other.unit),
            (Divide, Some(a), Some(b)) if a.dimension == b.dimension => {
                let size = self.size_in(Some(b))?.apply(Divide, &other.size)?;
                Ok(Amount { size, unit: None })
            }
            (Multiply | Divide, Some(_), Some(b)) if b.is_percent() => {
                self.arithmetic(operation, &other.share()?)
            }
            (Multiply, Some(a), Some(_)) if a.is_percent() => {
                self.share()?.arithmetic(Multiply, other)
            }
            (Divide, None, Some(_)) if self.is_plain_zero() => giving(&None),
            (Multiply | Divide | Power, ..) => Err(self.no_such_unit(operation, other)),
        }
    }

    /// In the left unit if the result is whole in it, or else in the smaller.
    fn sum(&self, operation: Arithmetic, other: &Amount) -> Result<Amount> {
        let smaller = common_unit([self, other], "combined with")?;
        let within = |unit: Option<Arc<Unit>>| -> Result<Amount> {
            let (a, b) = (self.size_in(unit.as_ref())?, other.size_in(unit.as_ref())?);
            Ok(Amount { size: a.apply(operation, &b)?, unit })
        };
        if self.unit.is_some() && self.unit != smaller {
            let left = within(self.unit.clone())?;
            let whole = match (&left.size, other.size_in(self.unit.as_ref())?) {
                (Size::Fixed(total), _) => total.is_whole(),
                (_, Size::Fixed(added)) => added.is_whole(),
                _ => false,
            };
            if whole {
                return Ok(left);
            }
        }
        within(smaller)
    }

    pub fn compare(&self, comparison: Comparison, other: &Amount) -> Result<Value> {
        let unit = common_unit([self, other], "compared with")?;
        Ok(match (self.size_in(unit.as_ref())?, other.size_in(unit.as_ref())?) {
            (Size::Fixed(a), Size::Fixed(b)) => Value::Truth(comparison.holds(a.cmp(&b))),
            (a, b) => Value::closed(Roll::compare(comparison, a.roll(), b.roll())?, Face::Truth),
        })
    }

    #[cold]
    fn no_such_unit(&self, operation: Arithmetic, other: &Amount) -> Box<Diagnostic> {
        let (a, b) = (self.clone().value(), other.clone().value());
        let verb = match operation {
            Arithmetic::Multiply => "multiplied by",
            Arithmetic::Divide => "divided by",
            _ => "raised to the power of",
        };
        let message = format!("{} cannot be {verb} {}.", a.subject(), b.described());
        let unit = other.unit.clone().or_else(|| self.unit.clone());
        let one = Amount { size: Size::Fixed(Number::ONE), unit }.value();
        let which = if other.unit.is_some() { b } else { a };
        let help = format!("Make it a plain number first: `({} / {one})`.", which.brief());
        Diagnostic::error(Code::WrongUnit, message, help)
    }
}

impl Size {
    pub fn roll(self) -> Roll {
        match self {
            Size::Fixed(number) => Roll::constant(number),
            Size::Rolled(roll) => roll,
        }
    }

    pub fn function(function: dice::Function, sizes: Vec<Size>) -> Result<Size> {
        let fixed = sizes.iter().map(|size| match size {
            Size::Fixed(number) => Some(number.clone()),
            Size::Rolled(_) => None,
        });
        Ok(match fixed.collect::<Option<Vec<Number>>>() {
            Some(numbers) => Size::Fixed(function.apply(&numbers)?),
            None => {
                Size::Rolled(Roll::function(function, sizes.into_iter().map(Size::roll).collect())?)
            }
        })
    }

    fn apply(&self, operation: Arithmetic, other: &Size) -> Result<Size> {
        Ok(match (self, other) {
            (Size::Fixed(a), Size::Fixed(b)) => Size::Fixed(operation.apply(a, b)?),
            (a, b) => {
                Size::Rolled(Roll::arithmetic(operation, a.clone().roll(), b.clone().roll())?)
            }
        })
    }

    pub fn scaled(&self, factor: Number) -> Result<Size> {
        if factor == Number::ONE {
            return Ok(self.clone());
        }
        self.apply(Arithmetic::Multiply, &Size::Fixed(factor))
    }
}

/// The smallest unit among amounts of one dimension. `verb` is for the error if they are not.
pub(super) fn common_unit<'a>(
    amounts: impl IntoIterator<Item = &'a Amount>,
    verb: &str,
) -> Result<Option<Arc<Unit>>> {
    let mut smallest: Option<&Amount> = None;
    for next in amounts.into_iter().filter(|amount| !amount.is_plain_zero()) {
        let so_far = smallest.get_or_insert(next);
        match (&so_far.unit, &next.unit) {
            (None, None) => {}
            (Some(a), Some(b)) if a.dimension == b.dimension => {
                if b.size < a.size {
                    *so_far = next;
                }
            }
            _ => return Err(mismatch(so_far, verb, next)),
        }
    }
    Ok(smallest.and_then(|amount| amount.unit.clone()))
}

#[cold]
fn mismatch(a: &Amount, verb: &str, b: &Amount) -> Box<Diagnostic> {
    let shown = |amount: &Amount| amount.clone().value();
    let message = format!("{} cannot be {verb} {}.", shown(a).subject(), shown(b).described());
    let help = if a.unit.is_some() && b.unit.is_some() {
        if a.is_percent() || b.is_percent() {
            let (percent, whole) = if a.is_percent() { (a, b) } else { (b, a) };
            let (percent, whole) = (shown(percent).brief(), shown(whole).brief());
            format!("For a share of it, write `{percent} of {whole}`.")
        } else {
            "They measure different things. Check the unit of each.".into()
        }
    } else {
        let (plain, measured) = if a.unit.is_none() { (a, b) } else { (b, a) };
        let united = shown(&Amount { size: plain.size.clone(), unit: measured.unit.clone() });
        let (united, other) = (united.brief(), shown(measured).brief());
        let rolled = matches!(plain.size, Size::Rolled(_));
        if measured.is_percent() && rolled && verb == "compared with" {
            format!("To roll against a percent, write `chance({other})`.")
        } else if measured.is_percent() {
            let plain = shown(plain).brief();
            format!("Write `{united}` for a percent, or `{other} of {plain}` for a share.")
        } else {
            format!("Give the number a unit: `{united}`.")
        }
    };
    Diagnostic::error(Code::WrongUnit, message, help)
}
