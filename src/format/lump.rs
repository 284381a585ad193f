use core::fmt;

/// A version of the format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Version {
    /// The format of the article: a tree of solid and empty, with a polygon on each node.
    #[default]
    V1 = 1,
    /// A whole level: contents, models, entities, shared vertices, visibility and extensions.
    V2 = 2,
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

/// An extension lump whose layout this crate declares. It has a header and lumps of its own, as a
/// file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ExtensionKind {
    /// [`absp.images`](super::images)
    Images,
    /// [`absp.colours`](super::colours)
    Colours,
    /// [`absp.material_keys`](super::material_keys)
    MaterialKeys,
    /// [`absp.light`](super::light)
    Light,
}

/// An array of records, in a file or in a declared extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Lump {
    /// The nodes of BSP trees.
    Nodes,
    /// Their leaves.
    Leaves,
    /// The polygons.
    Polygons,
    /// The materials. Version 1 has no lump after this.
    Materials,
    /// The planes that are not along an axis.
    Planes,
    /// The vertex buffer.
    Vertices,
    /// The index buffer.
    Triangles,
    /// The nodes of bounding volume hierarchies.
    Bvh,
    /// The models.
    Models,
    /// The entities.
    Entities,
    /// Their keys and values.
    Pairs,
    /// The clusters.
    Clusters,
    /// The lists of their polygons.
    ClusterPolygons,
    /// The names and places of extension lumps.
    Extensions,
    /// What holds for the whole level.
    Settings,
    /// The bytes of every blob. A table has it last, as JSON needs it after the records that hold blobs.
    Bytes,
    /// The images of `absp.images`.
    Images,
    /// Which of them each material has, and its factors.
    Looks,
    /// The colour of each vertex, in `absp.colours`.
    Colours,
    /// Which pairs each material has, in `absp.material_keys`.
    Keys,
    /// The vertices of `absp.light`, with their second texture coordinates.
    LightVertices,
    /// The rectangles that they are in.
    Charts,
    /// The lightmaps.
    Pages,
    /// What light styles add to them.
    Layers,
    /// How those styles change.
    Styles,
    /// The grid of light for things that move, if there is one.
    Grids,
    /// The light at its points.
    Probes,
    /// The backs of two-sided triangles.
    Backs,
}
