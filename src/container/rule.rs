use core::fmt;

/// Whether breaking a rule makes a file unreadable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// The file loads, but is probably not what its author meant.
    Warning,
    /// The file is refused.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

macro_rules! rules {
    ($($(#[doc = $text:literal])+ $name:ident = $id:literal, $severity:ident;)+) => {
        /// A rule of validity. Its [id](Rule::id) never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[doc = $text])+ $name,)+
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$name),+];

            /// The name of the rule in messages, the specification and the conformance files.
            pub const fn id(self) -> &'static str {
                match self { $(Self::$name => $id,)+ }
            }

            /// Whether breaking the rule is an error or a warning.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$name => Severity::$severity,)+ }
            }

            /// The rule as the specification words it.
            pub const fn text(self) -> &'static str {
                match self { $(Self::$name => concat!($($text),+).trim_ascii(),)+ }
            }
        }
    };
}

rules! {
    /// The file starts with `ABSP` or `PSBA`.
    Magic = "magic", Error;
    /// The version is 1. This is checked before the directory is read.
    Version = "version", Error;
    /// The file holds a whole header of 40 bytes.
    HeaderSize = "header-size", Error;
    /// A lump's length is not negative, and is a multiple of its record size.
    LumpLength = "lump-length", Error;
    /// A lump that is not empty lies inside the file, and its offset plus its length is at most
    /// 2147483647.
    LumpBounds = "lump-bounds", Error;
    /// No byte of a lump belongs to the header or to another lump.
    LumpOverlap = "lump-overlap", Error;
    /// The tree has a root: node 0, or leaf 0 when there are no nodes.
    Root = "root", Error;
    /// A node's splitter is the index of a polygon.
    SplitterIndex = "splitter-index", Error;
    /// A polygon that is a splitter has a plane: its `n` is not zero.
    SplitterPlane = "splitter-plane", Error;
    /// Each child is a node or a leaf that exists.
    ChildIndex = "child-index", Error;
    /// The root is no node's child, and no node is a child twice.
    SingleParent = "single-parent", Error;
    /// Every node can be reached from the root.
    Reachable = "reachable", Error;
    /// A polygon has 3 to 10 vertices.
    VertexCount = "vertex-count", Error;
    /// Every float of a used vertex is finite.
    VertexFinite = "vertex-finite", Error;
    /// A polygon has 0 to 24 indices, a multiple of 3.
    IndexCount = "index-count", Error;
    /// Every used index is that of a used vertex.
    IndexRange = "index-range", Error;
    /// A polygon's material is the index of a material, or -1.
    MaterialIndex = "material-index", Error;
    /// A polygon's vertices lie in its plane, within the tolerance.
    PolygonFlat = "polygon-flat", Warning;
    /// A polygon's vertices run in order round a convex shape, within the tolerance.
    PolygonConvex = "polygon-convex", Warning;
    /// Each channel of a colour is 0 to 255.
    ColourRange = "colour-range", Warning;
    /// Every leaf and polygon is used by a node or is the root, and every material is used by a
    /// polygon.
    UnusedRecord = "unused-record", Warning;
    /// Every byte belongs to the header or to a lump.
    StrayBytes = "stray-bytes", Warning;
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
