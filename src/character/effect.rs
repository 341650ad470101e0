//! One application of a definition to a character.

use super::{CharId, CharRef, Holding, Map};
use crate::ids::StatId;
use crate::number::Number;
use crate::value::Value;

/// From [`unique`](crate::ids::unique); not saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub id: EffectId,
    pub what: Holding,
    /// Its inputs and rolls, and each stat that depended on the one who applied it.
    pub values: Map<StatId, Value>,
    /// How much of each of its pools is used up.
    pub spent: Map<StatId, Value>,
    /// Kept only if the definition reads it.
    pub applier: Option<CharRef>,
    /// On the clock, in seconds.
    pub began: Number,
    pub ends: Option<Number>,
    /// Whose turn it was, if it began in the present fight.
    pub place: Option<CharId>,
}
