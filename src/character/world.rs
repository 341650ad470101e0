//! The whole table: every character, the clock and the turn order.

use std::sync::Arc;

use rpds::RedBlackTreeMapSync;

use super::{CharId, CharRef, Character, Nature, Stamp};
use crate::name::Key;
use crate::number::Number;

/// A clone shares everything with its original, so it serves as a savepoint or an undo step.
#[derive(Clone, Debug, Default)]
pub struct World {
    states: RedBlackTreeMapSync<CharId, (CharRef, Character)>,
    /// The named characters, in the order they came.
    pub everyone: Arc<Vec<CharRef>>,
    /// Those of them who leave at a set time: the clock, and whose turn it was when they came.
    pub visitors: Arc<Vec<(CharId, Number, Option<CharId>)>>,
    /// Copies of those whom a loaded character refers to by name, until their own saves are loaded.
    pub awaited: Arc<Vec<CharRef>>,
    /// Seconds since the game began.
    pub clock: Number,
    pub fight: Option<Arc<Fight>>,
    /// Renewed by every write. Whoever changes a field directly sets it to `Stamp::fresh()`.
    pub stamp: Stamp,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fight {
    /// Highest initiative first.
    pub order: Vec<(CharRef, Number)>,
    /// Whose turn it is, as an index into `order`.
    pub turn: usize,
    /// From 1.
    pub round: u64,
}

impl World {
    #[inline]
    pub fn get<'a>(&'a self, who: &'a CharRef) -> &'a Character {
        self.states.get(&who.id()).map_or_else(|| who.born(), |(_, state)| state)
    }

    /// Writes a character's state. The caller renews the stamps.
    pub fn put(&mut self, who: &CharRef, state: Character) {
        self.states.insert_mut(who.id(), (who.clone(), state));
    }

    pub fn forget(&mut self, who: CharId) {
        self.states.remove_mut(&who);
    }

    /// Every character that has been written, what-ifs included.
    pub fn written(&self) -> impl Iterator<Item = &CharRef> {
        self.states.values().map(|(who, _)| who)
    }

    /// Those who follow the clock: the named in their order, then the rest as they were made.
    pub fn living(&self) -> Vec<CharRef> {
        let unnamed = self.written().filter(|c| c.nature() == Nature::Real && c.name().is_none());
        self.everyone.iter().chain(unnamed).cloned().collect()
    }

    pub fn named(&self, key: &Key) -> Option<&CharRef> {
        self.everyone.iter().find(|who| who.name().is_some_and(|name| name.key == *key))
    }

    /// Whose turn it is.
    pub fn turn(&self) -> Option<&CharRef> {
        let fight = self.fight.as_ref()?;
        fight.order.get(fight.turn).map(|(who, _)| who)
    }
}
