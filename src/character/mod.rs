//! What is saved: characters, their effects, and the table they share. Everything else is derived.

mod effect;
mod stamp;
mod world;

use std::sync::Arc;

use indexmap::IndexMap;

pub use effect::{Effect, EffectId};
pub use stamp::Stamp;
pub use world::{Fight, World};

use crate::ids::{DefId, StatId, unique};
use crate::name::Name;
use crate::number::Number;
use crate::value::Value;

pub type Map<K, V> = IndexMap<K, V, rustc_hash::FxBuildHasher>;

/// Never reissued.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CharId(pub u64);

/// A reference to a character. It carries the state that the character was born with, and a
/// [`World`] holds whatever has been written since. So a what-if needs no place in the world, and
/// no reference can dangle after a rollback. Read it through [`World::get`].
#[derive(Clone)]
pub struct CharRef(Arc<Birth>);

struct Birth {
    id: CharId,
    name: Option<Name>,
    nature: Nature,
    state: Character,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nature {
    Real,
    /// `hero(level = 9)`: can be written to, but is never saved and does not follow the clock.
    WhatIf,
    /// An effect's `applier`: cannot be written to.
    Snapshot,
}

/// Cheap to clone. Spending from a pool copies only `spent`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Character {
    pub build: Arc<Build>,
    /// How much of each pool is used up. Absent means none.
    pub spent: Arc<Map<Slot, Value>>,
    /// Renewed whenever `build` changes, so that what is derived from it can be cached.
    pub stamp: Stamp,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Build {
    /// Gives the rolls that a what-if or an old save lacks.
    pub seed: u64,
    /// Inputs and other bases that the player set. For a roll made each level, a list from level 1.
    pub set: Map<Slot, Value>,
    /// The rolls of `rolled` stats. For a roll made each level, a list from level 1.
    pub rolls: Map<Slot, Value>,
    /// What was taken, with the level at which it was.
    pub taken: Map<Holding, Number>,
    pub equipped: Vec<Holding>,
    /// What fills each choice, in the order picked. Definitions here have a key and no other view.
    pub picks: Map<Slot, Vec<Value>>,
    pub effects: Vec<Arc<Effect>>,
    /// Set under odds: missing rolls are drawn only when read, and are this character's.
    pub unrolled: Option<CharId>,
    pub kept: Option<Arc<Kept>>,
}

/// The entries of a save that the loaded rules lack. Only `save` can read them.
#[derive(Debug, PartialEq)]
pub struct Kept {
    pub text: String,
    /// The characters to whom they refer.
    pub mentions: Vec<CharRef>,
}

/// A definition, with its key if its kind has one. Keys that are text match in any letter case.
#[derive(Clone, Debug)]
pub struct Holding {
    pub def: DefId,
    pub key: Option<Value>,
}

/// One stat of a character, or of one of its holdings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub of: Option<Holding>,
    pub stat: StatId,
}

impl CharRef {
    pub fn new(name: Option<Name>, nature: Nature, mut state: Character) -> CharRef {
        state.stamp = Stamp::fresh();
        CharRef(Arc::new(Birth { id: CharId(unique()), name, nature, state }))
    }

    /// The same character, with another name and another state to fall back on.
    pub fn reborn(&self, name: Option<Name>, state: Character) -> CharRef {
        CharRef(Arc::new(Birth { id: self.id(), name, nature: self.nature(), state }))
    }

    pub fn id(&self) -> CharId {
        self.0.id
    }

    pub fn name(&self) -> Option<&Name> {
        self.0.name.as_ref()
    }

    pub fn nature(&self) -> Nature {
        self.0.nature
    }

    pub fn born(&self) -> &Character {
        &self.0.state
    }
}

/// Characters can refer to one another in a chain of any length, and so are dropped in one.
impl Drop for Birth {
    fn drop(&mut self) {
        if let Some(build) = Arc::get_mut(&mut self.state.build) {
            stacker::maybe_grow(64 << 10, 1 << 20, || drop(std::mem::take(build)));
        }
    }
}

impl PartialEq for CharRef {
    fn eq(&self, other: &CharRef) -> bool {
        self.id() == other.id()
    }
}

impl Eq for CharRef {}

impl std::hash::Hash for CharRef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl std::fmt::Display for CharRef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name().map_or("a character", |name| &name.text))
    }
}

impl std::fmt::Debug for CharRef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self}#{}", self.id().0)
    }
}

impl PartialEq for Holding {
    fn eq(&self, other: &Holding) -> bool {
        self.def == other.def
            && match (&self.key, &other.key) {
                (Some(a), Some(b)) => a.equals(b),
                (a, b) => a.is_none() && b.is_none(),
            }
    }
}

impl Eq for Holding {}

impl std::hash::Hash for Holding {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.def.hash(state);
    }
}
