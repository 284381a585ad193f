//! Record numbers, one type for each lump so that they cannot be confused.

macro_rules! record_number {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            /// The number as an index into the lump's slice.
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// Saturates, so that a number too large to store is refused by validation and never
            /// wraps round to another record.
            pub(super) fn stored(self) -> i32 {
                i32::try_from(self.0).unwrap_or(i32::MAX)
            }
        }
    };
}

record_number! {
    /// The number of a [`Node`](super::Node).
    NodeId
}
record_number! {
    /// The number of a [`Leaf`](super::Leaf).
    LeafId
}
record_number! {
    /// The number of a [`Polygon`](super::Polygon).
    PolygonId
}
record_number! {
    /// The number of a [`Material`](super::Material).
    MaterialId
}
