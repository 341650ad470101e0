//! Exact means, without listing the results where the shape of a roll allows.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::die::{self, Depth};
use super::effort::Effort;
use super::linear::{Linear, Scoring};
use super::need::Need;
use super::pool::Dice;
use super::{Distribution, Tail, term, tree};
use crate::diagnostic::{Code, Result};
use crate::dice::plan::{Plan, Shape, Step};
use crate::dice::reach::Reach;
use crate::dice::{Arithmetic, Explosion, Node, Roll};
use crate::number::Number;

/// The exact mean, or `None` if it cannot be had within the effort.
pub fn mean(roll: &Roll, effort: &mut Effort) -> Result<Option<Number>> {
    match roll.with_stack(|| exact(roll, effort)) {
        Err(error) if error.code == Code::TooMuchWork => Ok(None),
        result => result,
    }
}

impl Distribution {
    /// The exact mean, if nothing is omitted.
    pub fn mean(&self) -> Option<Number> {
        if self.tail != Tail::None {
            return None;
        }
        let (mut whole, mut fractions) = (IBig::ZERO, RBig::ZERO);
        for (value, weight) in &self.outcomes {
            match value.to_i64() {
                Some(value) => whole += weight.as_ibig() * value,
                None => fractions += value.to_ratio() * weight,
            }
        }
        Some(((fractions + whole) / &self.denominator).into())
    }
}

fn exact(roll: &Roll, effort: &mut Effort) -> Result<Option<Number>> {
    let product = |a: Option<Number>, b: Option<Number>| (&a? * &b?).bounded().ok();
    let known = match roll.node() {
        Node::Constant(n) => Some(n.clone()),
        Node::Negate(inner) => return Ok(exact(inner, effort)?.map(|mean| -&mean)),
        Node::Sum(items) => {
            let mut sum = Number::ZERO;
            for (sign, item) in items {
                let Some(mean) = exact(item, effort)? else { return Ok(None) };
                let Ok(more) = sign.operator().apply(&sum, &mean) else { return Ok(None) };
                sum = more;
            }
            Some(sum)
        }
        // The two sides are independent.
        Node::Arithmetic(Arithmetic::Multiply, a, b) => {
            return Ok(product(exact(a, effort)?, exact(b, effort)?));
        }
        Node::Arithmetic(Arithmetic::Divide, a, b) if a.as_constant() != Some(&Number::ONE) => {
            let inverse =
                Roll::arithmetic(Arithmetic::Divide, Roll::constant(Number::ONE), b.clone())?;
            return Ok(product(exact(a, effort)?, exact(&inverse, effort)?));
        }
        Node::Term(_, Some(plan)) => product(one_die(plan, effort)?, Some(plan.count.into())),
        Node::Term(written, None) => match written.count_and_plan() {
            Some((count, plan)) if let Some(each) = one_die(&plan, effort)? => {
                term::check_counts(written, &tree::weigh(count, &Need::FIRST, effort)?.weights)?;
                product(exact(count, effort)?, Some(each))
            }
            _ => None,
        },
        _ => None,
    };
    if known.is_some() || (roll.explodes() && !roll.range().is_finite()) {
        return Ok(known);
    }
    let listed = super::distribution(roll, effort)?;
    let fractions = listed.outcomes.iter().filter(|(value, _)| !value.is_whole()).count();
    effort.spend(&[fractions, fractions.min(2000) + 300])?;
    Ok(listed.mean())
}

/// The mean score of one die, when the dice do not affect one another.
fn one_die(plan: &Plan, effort: &mut Effort) -> Result<Option<Number>> {
    if let (Shape::Range { first, last }, [], None) = (&plan.shape, &plan.steps[..], &plan.tally) {
        return Ok(Some(RBig::from_parts((first + last).into(), 2u8.into()).into()));
    }
    let reach = Reach::of(&Plan { count: 1, ..plan.clone() });
    let range = reach.total(plan.tally.as_ref());
    // A compounded die that later steps look at is listed only so far, which would skew its sum.
    let inspected = plan
        .steps
        .iter()
        .rev()
        .skip(1)
        .any(|step| matches!(step, Step::Explode(Explosion::Compound, _)));
    if plan.steps.iter().any(|step| matches!(step, Step::Select(_)))
        || (inspected && plan.tally.is_none() && !range.is_finite())
    {
        return Ok(None);
    }
    let sign = if range.low.is_some() { 1 } else { -1 };
    let mut depth = Depth {
        window: Some(Dice::alone(plan).window(&reach, sign, None)),
        explosions: 0,
        lost: false,
    };
    let faces = die::faces(&plan.shape, effort)?;
    let scoring = Scoring { tally: plan.tally.as_ref(), sign };
    let score = Linear { faces: &faces, scoring, depth: &mut depth, effort }
        .score(faces.clone(), &plan.steps)?;
    Ok((!depth.lost).then(|| (score.mean() * RBig::from(sign)).into()))
}
