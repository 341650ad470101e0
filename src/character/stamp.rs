//! Identifiers that are never reissued.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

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

/// A number that no other call gives. Threads take blocks, so that sampling does not contend.
pub fn unique() -> u64 {
    const BLOCK: u64 = 1 << 16;
    static NEXT_BLOCK: AtomicU64 = AtomicU64::new(BLOCK);
    thread_local!(static NEXT: Cell<u64> = const { Cell::new(0) });

    let mut next = NEXT.get();
    if next.is_multiple_of(BLOCK) {
        next = NEXT_BLOCK.fetch_add(BLOCK, Ordering::Relaxed);
    }
    NEXT.set(next + 1);
    next
}
