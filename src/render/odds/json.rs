//! Odds for programs. What is exact is a fraction, and what is not is a decimal.

use serde_json::{Map, Value as Json, json};

use crate::chart::{
    Chance, Contest, Form, Fractions, Report, Summary, chance_of_true, decimal, panels,
};
use crate::eval::Odds;
use crate::value::Value;

type Object = Map<String, Json>;

pub fn json(report: &Report) -> Object {
    match &report.form {
        Form::Once(sides) => together(&report.rolls, sides),
        Form::Sweep { variable, steps, .. } => {
            let step = |(at, sides): &(Value, Vec<Odds>)| {
                let mut step = Object::from_iter([("value".into(), at.data().into())]);
                step.extend(together(&report.rolls, sides));
                Json::Object(step)
            };
            let exact = report.all_odds().iter().all(|odds| odds.exact);
            Object::from_iter([
                ("exact".into(), exact.into()),
                ("variable".into(), json!(variable)),
                ("steps".into(), steps.iter().map(step).collect()),
            ])
        }
    }
}

/// One roll, or several and their contest.
fn together(rolls: &[String], sides: &[Odds]) -> Object {
    if let [only] = sides {
        return one(only);
    }
    let contest = Contest::between(&sides.iter().collect::<Vec<_>>());
    let side = |(index, (roll, odds)): (usize, (&String, &Odds))| {
        let mut side = Object::from_iter([("roll".into(), json!(roll))]);
        if let Some(contest) = &contest {
            insert_chance(&mut side, "wins", &contest.wins[index]);
        }
        side.extend(one(odds));
        Json::Object(side)
    };
    let mut object = Object::from_iter([
        ("exact".into(), sides.iter().all(|odds| odds.exact).into()),
        ("rolls".into(), rolls.iter().zip(sides).enumerate().map(side).collect()),
    ]);
    if let Some(contest) = &contest {
        insert_chance(&mut object, "tie", &contest.tie);
    }
    object
}

fn one(odds: &Odds) -> Object {
    let mut object = Object::new();
    let mut fractions = Fractions::over(&odds.denominator);
    object.insert("exact".into(), odds.exact.into());
    let omitted = match odds.exact || odds.omitted.is_zero() {
        true => fractions.write(&odds.omitted),
        false => Chance::omitted(odds).decimal(),
    };
    object.insert("omitted".into(), omitted.into());
    if let Some(chance) = chance_of_true(odds) {
        insert_chance(&mut object, "mean", &chance);
    } else if let Some(summary) = Summary::of(odds) {
        object.insert("mean".into(), summary.mean.data().into());
        if let Some((low, high)) = summary.mean.interval.as_ref().filter(|(low, high)| low < high) {
            object.insert("mean_interval".into(), json!([decimal(low), decimal(high)]));
        }
        object.extend(summary.spread.iter().map(|s| ("spread".into(), decimal(s).into())));
    }
    object.extend(odds.samples.map(|samples| ("samples".into(), samples.into())));
    if !odds.assumptions.is_empty() {
        object.insert("assumptions".into(), json!(odds.assumptions));
    }
    let outcomes = odds.outcomes.iter().map(|(value, weight)| {
        let mut outcome = Object::from_iter([("value".into(), value.data().into())]);
        if odds.exact {
            outcome.insert("probability".into(), fractions.write(weight).into());
        } else {
            let chance = Chance::of_some(odds, weight.clone());
            outcome.insert("probability".into(), chance.decimal().into());
            outcome.extend(interval(&chance).map(|ends| ("interval".into(), ends)));
        }
        Json::Object(outcome)
    });
    object.insert("outcomes".into(), outcomes.collect());
    let fields: Object = (panels(&[odds]).into_iter())
        .filter_map(|panel| Some((panel.field?, Json::Object(one(&panel.sides[0])))))
        .collect();
    if !fields.is_empty() {
        object.insert("fields".into(), fields.into());
    }
    object
}

fn insert_chance(object: &mut Object, key: &str, chance: &Chance) {
    object.insert(key.into(), chance.data().into());
    object.extend(interval(chance).map(|ends| (format!("{key}_interval"), ends)));
}

fn interval(chance: &Chance) -> Option<Json> {
    chance.interval().map(|(low, high)| json!([format!("{low:?}"), format!("{high:?}")]))
}
