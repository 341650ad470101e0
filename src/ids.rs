//! Indexes into a ruleset. Loading another pack never changes an existing one.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    PackId,
    /// In order of declaration, which is also the order in which bases win.
    KindId,
    DefId,
    StatId,
    RoutineId,
    TableId
}
