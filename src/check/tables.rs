//! Checks that a random table has a row for the lowest and highest that its dice can show.

use super::constant::constant;
use super::{Packs, within};
use crate::diagnostic::{Code, Diagnostic};
use crate::number::Number;
use crate::ruleset::{RowKey, Ruleset, Table};
use crate::value::{Face, Value};

pub fn check(rules: &Ruleset, packs: &Packs, reported: &[Box<Diagnostic>]) -> Vec<Box<Diagnostic>> {
    // A row with a mistake in it may have been left out.
    let is_sound = |table: &Table| {
        let errors = reported.iter().filter(|found| found.is_error());
        !errors.filter_map(|error| error.span.as_ref()).any(|at| within(at, &table.origin.span))
    };
    let touched = rules.tables.iter().filter(|table| packs.touched(&table.origin));
    touched.filter_map(|table| uncovered(table).filter(|_| is_sound(table))).collect()
}

/// Gaps between rows are the ruleset's to find.
fn uncovered(table: &Table) -> Option<Box<Diagnostic>> {
    let on = table.on.as_ref()?;
    let dice = constant(on)?;
    let (roll, Face::Number) = dice.as_roll()? else { return None };
    let mut ranges: Vec<(Option<&Number>, Option<&Number>)> = Vec::new();
    for row in table.layers.iter().flat_map(|layer| layer.iter()) {
        let RowKey::Range(low, high) = &row.key else { return None };
        ranges.push((end(low)?, end(high)?));
    }
    // `None` is an open end, which sorts first.
    let first = ranges.iter().map(|(low, _)| *low).min()?;
    let last =
        ranges.iter().map(|(_, high)| *high).min_by_key(|high| high.map(std::cmp::Reverse))?;
    let explodes = dice.to_string().contains('!');
    let (shows, row) = match (roll.bounds(), first, last) {
        ((Some(low), _), Some(first), _) if low < *first => {
            (format!("as little as {low}"), range(&low, &(first - &Number::ONE)))
        }
        ((_, Some(high)), _, Some(last)) if high > *last => {
            (format!("as much as {high}"), range(&(last + &Number::ONE), &high))
        }
        ((Some(_), None), _, Some(last)) if explodes => {
            (format!("more than {last}"), format!("{}..", last + &Number::ONE))
        }
        _ => return None,
    };
    let error = Diagnostic::error(
        Code::TableGap,
        format!("`{dice}` can roll {shows}, but the table `{}` has no row for that.", table.name),
        format!("Add a row `{row}: …`, or change the dice."),
    );
    Some(error.at(&on.span))
}

/// One end of a row, if it is open or a plain number.
fn end(value: &Option<Value>) -> Option<Option<&Number>> {
    match value {
        None => Some(None),
        Some(Value::Number(number)) => Some(Some(number)),
        Some(_) => None,
    }
}

fn range(low: &Number, high: &Number) -> String {
    if low < high { format!("{low}..{high}") } else { low.to_string() }
}
