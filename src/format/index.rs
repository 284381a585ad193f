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
            #[allow(dead_code, reason = "not every kind of record is referred to so")]
            pub(crate) fn stored(self) -> i32 {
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
    /// The number of a [`Triangle`](super::v2::Triangle).
    TriangleId
}
record_number! {
    /// The number of a [`Material`](super::Material).
    MaterialId
}
record_number! {
    /// The number of a [`Model`](super::v2::Model).
    ModelId
}
record_number! {
    /// The number of a [`Cluster`](super::v2::Cluster).
    ClusterId
}

record_number! {
    /// The number of an [`Image`](super::images::Image).
    ImageId
}

impl ModelId {
    /// The model that every level has.
    pub const WORLD: Self = Self(0);
}

/// What one side of a node leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Child {
    /// Another split.
    Node(NodeId),
    /// A region that is all solid or all empty.
    Leaf(LeafId),
}

impl From<i32> for Child {
    #[inline]
    fn from(stored: i32) -> Self {
        match u32::try_from(stored) {
            Ok(node) => Self::Node(NodeId(node)),
            Err(_) => Self::Leaf(LeafId((-(stored + 1)).cast_unsigned())),
        }
    }
}

impl From<Child> for i32 {
    fn from(child: Child) -> Self {
        match child {
            Child::Node(node) => node.stored(),
            Child::Leaf(leaf) => -leaf.stored() - 1,
        }
    }
}
