//! Notes on dice notation that other dice rollers read differently. None changes a result.

use std::ops::RangeInclusive;

use super::ast::{Expr, ExprKind};
use super::dice::Spelling;
use super::reader::Reader;
use super::words::excerpt;
use crate::diagnostic::Code;
use crate::dice::{Comparison, Condition, Die, Modifier, Pool, Term};

impl Reader<'_> {
    /// Notes how a term's modifiers are read. False if one of them is surely a mistake.
    pub fn explain_dialect(&mut self, term: &Term<Expr>, spellings: &[Spelling]) -> bool {
        let mut selected = false;
        for (modifier, spelling) in term.modifiers.iter().zip(spellings) {
            let (span, name) = (&spelling.span, spelling.name.as_str());
            let written = excerpt(span.text());
            let after_name = format!("{}{}", spelling.sign, spelling.amount());
            match modifier {
                Modifier::Keep(..) | Modifier::Drop(..) => selected = true,
                Modifier::RerollOnce(_) if name == "r" => self.note(
                    Code::RerollOnce,
                    &span.part(0, 1),
                    "`r` rerolls once here; in Roll20 it rerolls again and again.".to_owned(),
                    format!(
                        "Write `{}` to reroll once, or `{}` to keep rerolling.",
                        spelling.with(&format!("ro{after_name}")),
                        spelling.with(&format!("rr{after_name}"))
                    ),
                ),
                Modifier::Explode(_, on) => {
                    if let Some(on) = on && !self.explain_explosion(term, on, spelling) {
                        return false;
                    }
                    if selected {
                        self.note(
                            Code::ExplodeAfterKeep,
                            span,
                            "Only the dice that were kept explode; Roll20 explodes them all first.".to_owned(),
                            format!("Modifiers apply from left to right. To explode first, put `{written}` before keeping or dropping."),
                        );
                    }
                    continue;
                }
                Modifier::CountSuccesses(_) | Modifier::CountFailures(_) if is_one_die(term) => self.note(
                    Code::CountsOneDie,
                    span,
                    format!("`{written}` counts matches, so this gives 1 or 0; in Roll20 it only highlights the roll."),
                    format!("Write `{}` for the number rolled.", spelling.head()),
                ),
                _ => {}
            }
            if let Some(on) = condition(modifier)
                && let Some(inclusive) = inclusive(on.comparison)
            {
                let amount = spelling.amount();
                self.note(
                    Code::StrictComparison,
                    &span.part(name.len(), span.text().len()),
                    format!(
                        "`{after_name}` matches {}; Roll20 would match {amount} too.",
                        matching(term, on, &amount)
                    ),
                    format!(
                        "Write `{}` to include {amount}.",
                        spelling.with(&format!("{name}{inclusive}{amount}"))
                    ),
                );
            }
        }
        true
    }

    fn explain_explosion(
        &mut self,
        term: &Term<Expr>,
        on: &Condition<Expr>,
        spelling: &Spelling,
    ) -> bool {
        let Spelling { span, name, sign, .. } = spelling;
        let (head, amount) = (spelling.head(), spelling.amount());
        if name == "x" && sign.is_empty() && !amount.starts_with('(') {
            let has_face =
                faces(term).zip(literal(&on.value)).is_none_or(|(faces, n)| faces.contains(&n));
            if !has_face {
                let message =
                    format!("`x{amount}` explodes dice that show {amount}, and these never do.");
                self.slip(
                    Code::AmbiguousDice,
                    span,
                    message,
                    format!("To multiply, write `{head} * {amount}`."),
                );
                return false;
            }
            self.note(
                Code::ExplodesNotMultiplies,
                span,
                format!("`x{amount}` explodes dice that show {amount}; it does not multiply."),
                format!(
                    "Write `{head} * {amount}` to multiply, or `{}` to explode.",
                    spelling.with(&format!("!{amount}"))
                ),
            );
        } else if on.comparison != Comparison::Equal {
            let mut help =
                format!("To compare the total, add spaces: `{head}{name} {sign} {amount}`.");
            if let Some(inclusive) = inclusive(on.comparison) {
                help.push_str(&format!(" To explode on {amount} too, as Roll20 does, write `{name}{inclusive}{amount}`."));
            }
            let message = format!("These dice explode on {}.", matching(term, on, &amount));
            self.note(Code::ExplodeCondition, span, message, help);
        }
        true
    }

    /// Notes how dice compared without spaces are read. False if that is surely a mistake.
    pub fn explain_comparison(
        &mut self,
        comparison: Comparison,
        left: &Expr,
        right: &Expr,
    ) -> bool {
        let ExprKind::Dice(term) = &left.kind else { return true };
        let span = left.span.to(&right.span);
        let sign = &span.text()[left.span.text().len()..(right.span.start - span.start) as usize];
        let bracketed = left.span.text().starts_with('(') && left.span.text().ends_with(')');
        if sign.contains(char::is_whitespace) || bracketed || comparison == Comparison::NotEqual {
            return true;
        }
        let dice = excerpt(left.span.text());
        if let ExprKind::WithUnit(target, unit) = &right.kind
            && let Some(face) = unit.name.key.as_str().strip_prefix('f')
            && face.bytes().all(|byte| byte.is_ascii_digit())
        {
            let (sign, target) =
                (inclusive(comparison).unwrap_or(comparison), excerpt(target.span.text()));
            self.fail(
                Code::AmbiguousDice,
                &span,
                "Failures can only be taken from successes that `cs` has counted.",
                format!("Write `{dice}cs{sign}{target}df{}`.", excerpt(face)),
            );
            return false;
        }
        let counted = term
            .modifiers
            .iter()
            .any(|m| matches!(m, Modifier::CountSuccesses(_) | Modifier::CountFailures(_)));
        let Some(target) = literal(right).filter(|_| !counted && comparison != Comparison::Equal)
        else {
            return true;
        };
        let spaced = format!("{dice} {comparison} {target}");
        if kept(term) != Some(1) {
            let certain = match certainty(term, comparison, target) {
                Some(result) => format!(" It is always {result}."),
                None => String::new(),
            };
            self.note(
                Code::ComparesTotal,
                &span,
                format!("This compares the total of the dice; Roll20 would count successes.{certain}"),
                format!("Write `{dice}cs{comparison}{target}` to count the dice that match, or `{spaced}` for the total."),
            );
        } else if let Some(inclusive) = inclusive(comparison) {
            self.note(
                Code::StrictComparison,
                &span,
                format!("A roll of exactly {target} does not count here; in Roll20 it does."),
                format!("Write `{dice}{inclusive}{target}` to include {target}, or `{spaced}` to leave it out."),
            );
        }
        true
    }
}

pub fn literal(expr: &Expr) -> Option<i64> {
    match &expr.kind {
        ExprKind::Number(number) => number.to_i64(),
        _ => None,
    }
}

/// The comparison that Roll20 means by a strict one.
fn inclusive(comparison: Comparison) -> Option<Comparison> {
    match comparison {
        Comparison::Less => Some(Comparison::AtMost),
        Comparison::Greater => Some(Comparison::AtLeast),
        _ => None,
    }
}

fn condition(modifier: &Modifier<Expr>) -> Option<&Condition<Expr>> {
    match modifier {
        Modifier::RerollOnce(on)
        | Modifier::Reroll(on)
        | Modifier::Explode(_, on)
        | Modifier::CountSuccesses(on)
        | Modifier::CountFailures(on)
        | Modifier::DeductFailures(on) => on.as_ref(),
        Modifier::Keep(..) | Modifier::Drop(..) | Modifier::Min(_) | Modifier::Max(_) => None,
    }
}

fn faces(term: &Term<Expr>) -> Option<RangeInclusive<i64>> {
    match &term.pool {
        Pool::Dice { die: Die::Sides(sides), .. } => Some(1..=literal(sides)?),
        Pool::Dice { die: Die::Fudge, .. } => Some(-1..=1),
        _ => None,
    }
}

/// The faces that meet a condition, in words.
fn matching(term: &Term<Expr>, on: &Condition<Expr>, amount: &str) -> String {
    let Some((faces, n)) = faces(term).zip(literal(&on.value)) else {
        return match on.comparison {
            Comparison::Less => format!("anything below {amount}"),
            Comparison::AtMost => format!("{amount} or less"),
            Comparison::Greater => format!("anything above {amount}"),
            _ => format!("{amount} or more"),
        };
    };
    let (low, high) = faces.into_inner();
    let (low, high) = match on.comparison {
        Comparison::Less => (low, high.min(n.saturating_sub(1))),
        Comparison::AtMost => (low, high.min(n)),
        Comparison::Greater => (low.max(n.saturating_add(1)), high),
        _ => (low.max(n), high),
    };
    match high.saturating_sub(low) {
        ..0 => "no face".to_owned(),
        0 => format!("only {low}"),
        1 => format!("{low} and {high}"),
        _ => format!("{low} to {high}"),
    }
}

fn is_one_die(term: &Term<Expr>) -> bool {
    matches!(&term.pool, Pool::Dice { count, .. } if literal(count) == Some(1))
        && !term.modifiers.iter().any(|modifier| matches!(modifier, Modifier::Explode(..)))
}

/// How many dice are kept, not counting those that explosions add.
fn kept(term: &Term<Expr>) -> Option<i64> {
    let count = match &term.pool {
        Pool::Dice { count, .. } => literal(count),
        Pool::Totals(members) => i64::try_from(members.len()).ok(),
        Pool::Merged(_) => None,
    };
    term.modifiers.iter().fold(count, |count, modifier| match modifier {
        Modifier::Keep(_, n) if literal(n) == Some(1) => Some(count.unwrap_or(1).min(1)),
        Modifier::Keep(_, n) => Some(count?.min(literal(n)?)),
        Modifier::Drop(_, n) => Some(count?.saturating_sub(literal(n)?).max(0)),
        _ => count,
    })
}

/// The result of comparing the total, if every roll gives the same one.
fn certainty(term: &Term<Expr>, comparison: Comparison, target: i64) -> Option<bool> {
    let bounded = |modifier: &Modifier<Expr>| {
        !matches!(modifier, Modifier::Explode(..) | Modifier::Min(_) | Modifier::Max(_))
    };
    let (faces, count) = (faces(term)?, kept(term).filter(|_| term.modifiers.iter().all(bounded))?);
    let holds = |face: &i64| comparison.holds(face.saturating_mul(count).cmp(&target));
    (holds(faces.start()) == holds(faces.end())).then(|| holds(faces.start()))
}
