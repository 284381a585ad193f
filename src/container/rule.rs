use core::fmt;

use crate::format::{ExtensionKind, Version};

/// Whether breaking a rule makes a file unreadable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// The file loads, but is probably not what its author meant.
    Warning,
    /// The file is refused; or, for a rule of an extension, that extension is.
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
            const IN_ORDER: &[Self] = &[$(Self::$name),+];

            /// The name of the rule in messages, the specification and the conformance files.
            pub const fn id(self) -> &'static str {
                match self { $(Self::$name => $id,)+ }
            }

            /// Whether breaking the rule is an error or a warning.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$name => Severity::$severity,)+ }
            }

            /// The rule as the first version that has it words it.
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

    /// There is at least one model.
    World = "world", Error;
    /// There is exactly one record of settings.
    OneSettings = "one-settings", Error;
    /// Every `f32` of a node, a BVH node, a model or a cluster is finite.
    NumberFinite = "number-finite", Error;
    /// A plane's normal and distance are in the ranges that its record gives.
    PlaneRange = "plane-range", Error;
    /// In the bounds of a model or a cluster, no finite `max` is below its finite `min`.
    BoundsOrder = "bounds-order", Error;
    /// A span or a blob, even an empty one, ends inside its lump or at its end.
    RangeBounds = "range-bounds", Error;
    /// A span or a blob, even an empty one, does not start before the previous one ends.
    RangeOrder = "range-order", Error;
    /// A blob starts at a multiple of 4.
    BlobAlignment = "blob-alignment", Error;
    /// A cluster's row expands to one bit for each cluster, padded to a byte with zeros.
    VisibleRow = "visible-row", Error;
    /// A node's plane is the index of a plane, or -1 to -6.
    PlaneIndex = "plane-index", Error;
    /// A leaf's cluster is the index of a cluster, or -1.
    ClusterIndex = "cluster-index", Error;
    /// An entity's model is the index of a model, or -1.
    ModelIndex = "model-index", Error;
    /// No model belongs to two entities.
    SingleOwner = "single-owner", Error;
    /// Each cluster polygon is the index of a polygon of model 0.
    PolygonIndex = "polygon-index", Error;
    /// A node or a BVH node that is a child comes after its parent.
    ChildOrder = "child-order", Error;
    /// A node's contents are the union of its children's.
    NodeContents = "node-contents", Error;
    /// A model's polygon is listed in a hierarchy if it has triangles and is drawn or a sheet, and
    /// may be otherwise. If listed, it is under that model's `sheets` if it is a sheet and `faces`
    /// if not, and its corners lie in the model's bounds and in every box on the way to it.
    BvhCover = "bvh-cover", Warning;

    /// The extension has one record for each of the level's that it describes.
    RecordCount = "record-count", Error;
    /// A texture's image is the index of an image, or -1.
    ImageIndex = "image-index", Error;
    /// Each factor of a look, and its cutoff, is in the range that its record gives.
    FactorRange = "factor-range", Error;
    /// A light vertex's chart is the index of a chart or -1, and a chart's page is the index of a page.
    LightIndex = "light-index", Error;
    /// Each float of a light vertex or a grid, and a grid's counts, are in the ranges that their records give.
    LightRange = "light-range", Error;
    /// Each corner of a triangle or a back is a light vertex of the vertex that the level's own triangle has
    /// there, and all three have one chart.
    CornerMatch = "corner-match", Error;
    /// A page, a chart or a layer has a size in its range, and lies inside what holds it.
    Rectangle = "rectangle", Error;
    /// A page or a layer has 4 bytes for each texel.
    TexelCount = "texel-count", Error;
    /// A layer's or a style's number is 1 to 255, and the styles rise.
    StyleNumber = "style-number", Error;
    /// A pattern is one or more of the letters `a` to `z`.
    StylePattern = "style-pattern", Error;
    /// Each probe's point and style are in the ranges that its record gives. With no grid there is no probe.
    ProbeOrder = "probe-order", Error;
    /// Each back has the index of a triangle, and those rise.
    BackOrder = "back-order", Error;
}

/// The rules of version 1 that version 2 has too, each with its wording there if that differs.
const CARRIED_OVER: &[(Rule, Option<&str>)] = &[
    (Rule::Magic, None),
    (Rule::Version, Some("The version is 2. This is checked before the directory is read.")),
    (Rule::HeaderSize, Some("The file holds a whole header.")),
    (
        Rule::LumpLength,
        Some("A lump's length is not negative, and is a multiple of its record size and of 4."),
    ),
    (Rule::LumpBounds, None),
    (Rule::LumpOverlap, None),
    (
        Rule::ChildIndex,
        Some(
            "Each root and each child is a record that exists, or the value that stands for none.",
        ),
    ),
    (Rule::SingleParent, Some("No node, BVH node or polygon is a root or a child twice.")),
    (Rule::Reachable, Some("Every node and every BVH node is a root or a child.")),
    (Rule::VertexFinite, Some("Every float of a vertex is finite.")),
    (Rule::IndexRange, Some("Each corner of a triangle is the index of a vertex.")),
    (Rule::MaterialIndex, Some("A polygon's material is the index of a material, or -1 or -2.")),
    (
        Rule::UnusedRecord,
        Some(
            "Some record refers to each leaf, polygon, material, plane, vertex, triangle, pair and cluster polygon. For a polygon, only a model counts.",
        ),
    ),
    (Rule::StrayBytes, None),
];

/// The rules for the header and the directory of every declared extension.
const OF_EXTENSIONS: &[(Rule, Option<&str>)] = &[
    (Rule::Magic, Some("The data starts with the extension's magic.")),
    (Rule::Version, Some("The version is 1. This is checked before the directory is read.")),
    (Rule::HeaderSize, Some("The data holds a whole header.")),
    (
        Rule::LumpLength,
        Some("A lump's length is not negative, and is a multiple of its record size and of 4."),
    ),
    (Rule::LumpBounds, Some("A lump that is not empty lies inside the data.")),
    (Rule::LumpOverlap, None),
    (Rule::StrayBytes, Some("Every byte of the data belongs to the header or to a lump.")),
];

const OF_IMAGES: &[(Rule, Option<&str>)] = &[
    (Rule::RecordCount, Some("There are as many looks as the level has materials.")),
    (Rule::RangeBounds, Some("A blob, even an empty one, ends inside `bytes` or at its end.")),
    (
        Rule::RangeOrder,
        Some("A blob, even an empty one, does not start before the previous one ends."),
    ),
    (Rule::BlobAlignment, None),
    (Rule::ImageIndex, None),
    (Rule::FactorRange, None),
    (Rule::UnusedRecord, Some("Some look refers to each image.")),
];

const OF_COLOURS: &[(Rule, Option<&str>)] =
    &[(Rule::RecordCount, Some("There are as many colours as the level has vertices."))];

const OF_MATERIAL_KEYS: &[(Rule, Option<&str>)] = &[
    (Rule::RecordCount, Some("`keys` has as many records as the level has materials.")),
    (Rule::RangeBounds, None),
    (Rule::RangeOrder, None),
    (Rule::BlobAlignment, None),
    (Rule::UnusedRecord, Some("Each pair is in some span.")),
];

const OF_LIGHT: &[(Rule, Option<&str>)] = &[
    (
        Rule::RecordCount,
        Some("There are as many triangles as the level has, and at most one grid."),
    ),
    (Rule::RangeBounds, None),
    (Rule::RangeOrder, None),
    (Rule::BlobAlignment, None),
    (
        Rule::IndexRange,
        Some(
            "Each corner of a triangle or a back is the index of a light vertex, and each light vertex has that of a vertex of the level.",
        ),
    ),
    (Rule::LightIndex, None),
    (Rule::LightRange, None),
    (Rule::CornerMatch, None),
    (Rule::Rectangle, None),
    (Rule::TexelCount, None),
    (Rule::StyleNumber, None),
    (Rule::StylePattern, None),
    (Rule::ProbeOrder, None),
    (Rule::BackOrder, None),
    (Rule::UnusedRecord, Some("Some record refers to each light vertex, chart, page and layer.")),
];

impl Rule {
    /// Every rule of version 1.
    pub const ALL: &[Self] = Self::IN_ORDER.split_at(Self::World as usize).0;

    /// Every rule of a version, with the words that its specification has for it.
    pub fn of(version: Version) -> impl Iterator<Item = (Self, &'static str)> {
        let (carried, own) = match version {
            Version::V1 => (&[][..], Self::ALL),
            Version::V2 => {
                (CARRIED_OVER, &Self::IN_ORDER[Self::ALL.len()..Self::RecordCount as usize])
            }
        };
        let rules = carried.iter().copied().chain(own.iter().map(|&rule| (rule, None)));
        rules.map(worded)
    }

    /// The same for a declared extension.
    pub fn of_extension(kind: ExtensionKind) -> impl Iterator<Item = (Self, &'static str)> {
        let own = match kind {
            ExtensionKind::Images => OF_IMAGES,
            ExtensionKind::Colours => OF_COLOURS,
            ExtensionKind::MaterialKeys => OF_MATERIAL_KEYS,
            ExtensionKind::Light => OF_LIGHT,
        };
        OF_EXTENSIONS.iter().chain(own).copied().map(worded)
    }
}

fn worded((rule, text): (Rule, Option<&'static str>)) -> (Rule, &'static str) {
    (rule, text.unwrap_or(rule.text()))
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
