//! Names for states, which are never reissued.

use crate::ids::unique;

/// Names one state. Two equal stamps always mean the same state, even across a rollback.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stamp {
    run: u64,
    write: u64,
}

impl Stamp {
    pub fn fresh() -> Stamp {
        Stamp { run: unique(), write: 0 }
    }

    /// The stamp for the next write. A replay that starts from the same stamp and makes the same
    /// writes gets the same stamps, and so finds what earlier replays cached.
    pub fn advance(&mut self) -> Stamp {
        self.write += 1;
        *self
    }

    /// A number that is this stamp's alone, and that [`unique`] never gives.
    pub fn number(self) -> u64 {
        1 << 63 | self.run << 24 | self.write
    }
}
