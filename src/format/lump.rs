use core::fmt;

/// A version of the format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Version {
    /// The format of the article: a tree of solid and empty, with a polygon on each node.
    #[default]
    V1 = 1,
}

impl Version {
    /// The number in a file's header.
    pub const fn number(self) -> i32 {
        self as i32
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// One of the file's arrays of records. Its number is its place in the directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Lump {
    /// The [`Node`](super::Node)s.
    Nodes,
    /// The [`Leaf`](super::Leaf) records.
    Leaves,
    /// The [`Polygon`](super::Polygon)s.
    Polygons,
    /// The [`Material`](super::Material)s.
    Materials,
}
