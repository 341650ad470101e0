//! Reads the canonical notation for tests, so that they need no layer above this one.

use std::convert::Infallible;

use super::*;
use crate::diagnostic::Result;

pub fn parse(text: &str) -> Roll {
    try_parse(text).unwrap_or_else(|error| panic!("{text}: {}", error.message))
}

pub fn try_parse(text: &str) -> Result<Roll> {
    let mut reader = Reader(text);
    let roll = reader.comparison()?;
    assert_eq!(reader.0, "", "unread in {text}");
    Ok(roll)
}

struct Reader<'a>(&'a str);

const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<=", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("<", Comparison::Less),
    (">", Comparison::Greater),
];

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.0.strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }

    fn one_of<T: Copy>(&mut self, tokens: &[(&str, T)]) -> Option<T> {
        tokens.iter().find(|(token, _)| self.eat(token)).map(|(_, meaning)| *meaning)
    }

    fn spaced<T: Copy>(&mut self, tokens: &[(&str, T)]) -> Option<T> {
        self.0 = self.0.trim_start();
        self.one_of(tokens)
    }

    fn comparison(&mut self) -> Result<Roll> {
        let left = self.sum()?;
        match self.spaced(&COMPARISONS) {
            Some(op) => Roll::compare(op, left, self.sum()?),
            None => Ok(left),
        }
    }

    fn sum(&mut self) -> Result<Roll> {
        let mut left = self.product()?;
        while let Some(op) = self.spaced(&[("+", Arithmetic::Add), ("-", Arithmetic::Subtract)]) {
            left = Roll::arithmetic(op, left, self.product()?)?;
        }
        Ok(left)
    }

    fn product(&mut self) -> Result<Roll> {
        let mut left = self.unary()?;
        while let Some(op) = self.spaced(&[("*", Arithmetic::Multiply), ("/", Arithmetic::Divide)])
        {
            left = Roll::arithmetic(op, left, self.unary()?)?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Roll> {
        if self.spaced(&[("-", ())]).is_some() {
            return self.unary()?.negate();
        }
        let base = self.atom()?;
        if self.eat("^") {
            Roll::arithmetic(Arithmetic::Power, base, self.unary()?)
        } else {
            Ok(base)
        }
    }

    fn list(&mut self, close: &str) -> Result<Vec<Roll>> {
        let mut items = vec![self.comparison()?];
        while self.eat(",") {
            items.push(self.comparison()?);
        }
        assert!(self.eat(close), "no {close} at {}", self.0);
        Ok(items)
    }

    fn number(&mut self) -> Result<Option<Roll>> {
        if self.eat("(") {
            return Ok(self.list(")")?.pop());
        }
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        self.0 = rest;
        Ok((!digits.is_empty())
            .then(|| Roll::constant(crate::number::Number::from_decimal(digits).unwrap())))
    }

    fn atom(&mut self) -> Result<Roll> {
        use Function::*;
        let functions = [
            ("floor(", Floor),
            ("ceil(", Ceil),
            ("round(", Round),
            ("abs(", Abs),
            ("min(", Min),
            ("max(", Max),
        ];
        if let Some(function) = self.one_of(&functions) {
            return Roll::function(function, self.list(")")?);
        }
        let pool = if self.eat("{") {
            let mut members = self.list("}")?;
            if members.len() == 1 { Pool::Merged(members.remove(0)) } else { Pool::Totals(members) }
        } else {
            let count = self.number()?.unwrap();
            if !self.eat("d") {
                return Ok(count);
            }
            let die = if self.eat("F") {
                Die::Fudge
            } else if self.eat("{") {
                Die::Listed(self.list("}")?)
            } else {
                Die::Sides(self.number()?.unwrap())
            };
            Pool::Dice { count, die }
        };
        let mut modifiers = Vec::new();
        while let Some(modifier) = self.modifier()? {
            modifiers.push(modifier);
        }
        let term = Term { pool, modifiers };
        let Ok(written) = term.try_map(&mut |n| Ok::<_, Infallible>(n.as_constant().cloned()));
        written.check_written()?;
        Roll::term(term)
    }

    fn modifier(&mut self) -> Result<Option<Modifier<Roll>>> {
        type Counted = fn(Roll) -> Modifier<Roll>;
        type Conditional = fn(Option<Condition<Roll>>) -> Modifier<Roll>;
        let counted: [(&str, Counted); 6] = [
            ("kh", |n| Modifier::Keep(End::Highest, n)),
            ("kl", |n| Modifier::Keep(End::Lowest, n)),
            ("dh", |n| Modifier::Drop(End::Highest, n)),
            ("dl", |n| Modifier::Drop(End::Lowest, n)),
            ("min", Modifier::Min),
            ("max", Modifier::Max),
        ];
        let conditional: [(&str, Conditional); 10] = [
            ("ro", Modifier::RerollOnce),
            ("rr", Modifier::Reroll),
            ("!!", |on| Modifier::Explode(Explosion::Compound, on)),
            ("!o", |on| Modifier::Explode(Explosion::Once, on)),
            ("!p", |on| Modifier::Explode(Explosion::Penetrating, on)),
            ("!", |on| Modifier::Explode(Explosion::Separate, on)),
            ("e", |on| Modifier::Explode(Explosion::Separate, on)),
            ("cs", Modifier::CountSuccesses),
            ("cf", Modifier::CountFailures),
            ("df", Modifier::DeductFailures),
        ];
        if let Some(make) = self.one_of(&counted) {
            return Ok(self.number()?.map(make));
        }
        let Some(make) = self.one_of(&conditional) else { return Ok(None) };
        let comparison = self.one_of(&COMPARISONS[2..]).unwrap_or(Comparison::Equal);
        Ok(Some(make(self.number()?.map(|value| Condition { comparison, value }))))
    }
}
