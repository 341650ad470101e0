//! Units, dice, lists and limits, against figures worked by hand.

use super::*;
use crate::diagnostic::{Code, Result};
use crate::dice::{Arithmetic, Comparison, Die, Pool, Term};
use crate::limits;

const ADD: Operator = Operator::Arithmetic(Arithmetic::Add);
const SUBTRACT: Operator = Operator::Arithmetic(Arithmetic::Subtract);
const TIMES: Operator = Operator::Arithmetic(Arithmetic::Multiply);
const OVER: Operator = Operator::Arithmetic(Arithmetic::Divide);
const EQUAL: Operator = Operator::Compare(Comparison::Equal);
const AT_MOST: Operator = Operator::Compare(Comparison::AtMost);

/// A number, a die, a quoted text or a quantity.
fn v(text: &str) -> Value {
    if let Some((amount, unit)) = text.split_once(' ') {
        let (plural, dimension, size): (_, _, i64) = match unit {
            "ft" => ("ft", "distance", 1),
            "second" => ("seconds", "time", 1),
            "minute" => ("minutes", "time", 60),
            _ => ("%", "percent", 1),
        };
        let [singular, plural, dimension] = [unit, plural, dimension].map(Name::new);
        let unit = Arc::new(Unit { singular, plural, dimension, size: size.into() });
        return with_unit(&v(amount), &unit).unwrap();
    }
    if let Some(number) = Number::from_decimal(text) {
        return number.into();
    }
    match text.strip_prefix("1d") {
        Some(sides) => {
            let pool = Pool::Dice { count: v("1"), die: Die::Sides(v(sides)) };
            dice_term(Term { pool, modifiers: Vec::new() }).unwrap()
        }
        None => text.into(),
    }
}

fn list(items: &[&str]) -> Value {
    Value::List(items.iter().map(|item| v(item)).collect())
}

fn table() -> Value {
    let table = Dice::Table { table: TableId(0), name: Name::new("Fumble"), subject: None };
    Value::Dice(Arc::new(table))
}

/// The value, or else the help that the error gives.
fn shown(result: Result<Value>) -> String {
    result.map_or_else(|error| error.help, |value| value.to_string())
}

#[test]
fn operators_keep_track_of_units() {
    for (a, operator, b, expected) in [
        ("1 minute", ADD, "120 second", "3 minutes"),
        ("1 minute", ADD, "30 second", "90 seconds"),
        ("30 second", ADD, "1 minute", "90 seconds"),
        ("0", SUBTRACT, "5 ft", "-5 ft"),
        ("1 minute", OVER, "40 second", "3/2"),
        ("1 minute", OVER, "2", "1/2 minute"),
        ("3", TIMES, "5 %", "15%"),
        ("7 %", OVER, "2", "(7/2)%"),
        ("30 ft", TIMES, "50 %", "15 ft"),
        ("50 %", TIMES, "30 ft", "15 ft"),
        ("50 %", TIMES, "40 %", "20%"),
        ("50 %", Operator::Of, "7", "7/2"),
        ("0.5", Operator::Of, "30 ft", "15 ft"),
        ("2 minute", EQUAL, "120 second", "true"),
        ("0 ft", EQUAL, "0", "true"),
        ("touch", EQUAL, "5 ft", "false"),
        ("Épée", EQUAL, "E\u{301}PE\u{301}E", "true"),
        ("1d6 minute", ADD, "60 second", "(1d6 + 1) minutes"),
        ("1d6 minute", ADD, "1 second", "(1d6 * 60 + 1) seconds"),
        ("2", Operator::Range, "4", "[2, 3, 4]"),
        ("5 ft", EQUAL, "5", "Give the number a unit: `5 ft`."),
        ("1d100", AT_MOST, "35 %", "To roll against a percent, write `chance(35%)`."),
        ("5 ft", ADD, "1 second", "They measure different things. Check the unit of each."),
        ("5 ft", TIMES, "2 ft", "Make it a plain number first: `(2 ft / 1 ft)`."),
    ] {
        assert_eq!(shown(binary(operator, &v(a), &v(b))), expected, "{a} {operator:?} {b}");
    }
}

#[test]
fn modifiers_take_shares_and_bounds() {
    for (current, operation, by, expected) in [
        ("30", Operation::Multiply, "50 %", "15"),
        ("30 %", Operation::Subtract, "10 %", "20%"),
        ("30 ft", Operation::Subtract, "20 %", "To change it by that share, write `*= 80%`."),
        ("-5 ft", Operation::AtLeast, "0", "0 ft"),
        ("2 minute", Operation::AtMost, "90 second", "90 seconds"),
        ("1d6", Operation::AtLeast, "2", "max(1d6, 2)"),
    ] {
        assert_eq!(shown(modify(operation, &v(current), &v(by))), expected);
    }
    assert_eq!(shown(modify(Operation::Subtract, &list(&["a", "b"]), &v("A"))), "[\"b\"]");
}

#[test]
fn functions_work_in_the_values_own_unit() {
    assert_eq!(shown(Function::Floor.call(&[v("1.5 minute")])), "1 minute");
    assert_eq!(shown(Function::Sum.call(&[list(&["1 ft", "2 ft"])])), "3 ft");
    let times = list(&["1 minute", "0", "-5 second"]);
    assert_eq!(shown(Function::Sorted.call(&[times])), "[-5 seconds, 0, 1 minute]");
    assert_eq!(shown(Function::Chance.call(&[v("35 %")])), "chance(35%)");
    assert_eq!(shown(Function::Chance.call(&[v("35")])), "Write `chance(35%)`.");
    assert_eq!(v("17.5 %").plain(), "17.5%");
}

#[test]
fn truths_compare_but_do_not_add() {
    let chance = Function::Chance.call(&[v("35 %")]).unwrap();
    assert_eq!(shown(binary(EQUAL, &chance, &Value::Truth(false))), "(chance(35%)) == false");
    assert_eq!(binary(ADD, &chance, &v("1")).unwrap_err().code, Code::WrongType);
}

#[test]
fn a_roll_on_a_table_waits() {
    let halved = modify(Operation::Multiply, &table(), &v("50 %")).unwrap();
    let Value::Dice(dice) = halved else { panic!("rolled too soon") };
    let Dice::Pending { operation, operands, .. } = &*dice else { panic!("not pending") };
    assert_eq!(shown(operation.apply(&[v("8"), operands[1].clone()])), "4");
}

#[test]
fn growth_without_end_is_refused() {
    let fails = |start: Value, grow: fn(&Value) -> Result<Value>| {
        (0..1000).try_fold(start, |value, _| grow(&value)).unwrap_err().code
    };
    assert_eq!(fails(v("1"), |xs| Value::list([xs.clone(), xs.clone()])), Code::TooLarge);
    assert_eq!(fails(v("1"), |xs| Value::list([xs.clone()])), Code::TooDeep);
    assert_eq!(fails(v("ab"), |text| binary(ADD, text, text)), Code::TooLarge);
    assert_eq!(fails(table(), |dice| binary(ADD, dice, dice)), Code::TooLarge);

    let mut xs = list(&[]);
    let added = (0..).take_while(|_| xs.push_in_place(&1.into()));
    assert_eq!(added.count(), limits::LIST_ITEMS);
}
