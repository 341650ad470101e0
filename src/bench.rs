//! What `benches/dice.rs` needs of the roller. It is no part of the API and may change.

use crate::dice::{Arithmetic, Die, End, Luck, Modifier, Pool, Roll, Term};

/// Rolls `(count)d(sides)kh(keep) + bonus` at each call; `None` if that is not a valid roll.
pub fn roller(
    count: i64,
    sides: i64,
    keep: i64,
    bonus: i64,
) -> Option<impl FnMut() -> Option<i64>> {
    let number = |n: i64| Roll::constant(n.into());
    let dice = Roll::term(Term {
        pool: Pool::Dice { count: number(count), die: Die::Sides(number(sides)) },
        modifiers: vec![Modifier::Keep(End::Highest, number(keep))],
    });
    let roll = Roll::arithmetic(Arithmetic::Add, dice.ok()?, number(bonus)).ok()?;
    let mut luck = Luck::new(1);
    Some(move || std::hint::black_box(&roll).roll(&mut luck).ok()?.to_i64())
}
