//! Arithmetic on results, with its failures put in plain English.

use super::Arithmetic;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;
use crate::number::{Number, NumberError};

/// The built-in maths that keeps dice unrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Function {
    Floor,
    Ceil,
    Round,
    Abs,
    Min,
    Max,
}

impl Arithmetic {
    #[inline]
    pub fn apply(self, a: &Number, b: &Number) -> Result<Number> {
        match self {
            Arithmetic::Add => (a + b).bounded(),
            Arithmetic::Subtract => (a - b).bounded(),
            Arithmetic::Multiply => (a * b).bounded(),
            Arithmetic::Divide => a.divide(b),
            Arithmetic::Power => a.power(b),
        }
        .map_err(explain)
    }
}

impl Function {
    pub fn apply(self, arguments: &[Number]) -> Result<Number> {
        match (self, arguments) {
            (Function::Floor, [n]) => Some(n.floor()),
            (Function::Ceil, [n]) => Some(n.ceil()),
            (Function::Round, [n]) => Some(n.round()),
            (Function::Abs, [n]) => Some(n.abs()),
            (Function::Min, all) => all.iter().min().cloned(),
            (Function::Max, all) => all.iter().max().cloned(),
            _ => None,
        }
        .ok_or_else(|| self.misused())
    }

    fn misused(self) -> Box<Diagnostic> {
        let (needs, example) = match self {
            Function::Min | Function::Max => ("at least one number", "1, 1d4 - 2"),
            _ => ("exactly one number", "1d6 / 2"),
        };
        Diagnostic::error(
            Code::WrongArguments,
            format!("`{self}` needs {needs}."),
            format!("Write it as in `{self}({example})`."),
        )
    }
}

#[cold]
fn explain(error: NumberError) -> Box<Diagnostic> {
    match error {
        NumberError::DivisionByZero => Diagnostic::error(
            Code::Arithmetic,
            "This divides by zero.",
            "Make sure that the number you divide by cannot be 0, perhaps with `max(1, …)`.",
        ),
        NumberError::FractionalPower => Diagnostic::error(
            Code::Arithmetic,
            "The number after `^` must be whole.",
            "Round it with `floor`, `ceil` or `round`.",
        ),
        NumberError::TooLarge => Diagnostic::error(
            Code::TooLarge,
            format!("This number would have more than {} digits.", limits::NUMBER_DIGITS),
            "Use smaller numbers.",
        ),
    }
}
