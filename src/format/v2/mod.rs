//! The records of version 2, and its table of lumps. The
//! [specification](crate::manual::version_2) says how they work together.
//!
//! [`Vertex`], [`Bounds`](super::Bounds), [`ContentFlags`](super::ContentFlags) and
//! [`DirEntry`] are in the module above. The range in a field's documentation is guaranteed only
//! for records reached through a [`Level`](crate::Level).

mod bvh;
mod entity;
mod extension;
mod header;
mod material;
mod model;
mod polygon;
mod range;
mod settings;
mod tree;
mod visibility;

pub use bvh::{BvhChild, BvhNode};
pub use entity::{Entity, Pair};
pub use extension::Extension;
pub use header::Header;
pub use material::{Material, MaterialFlags, Opacity};
pub use model::Model;
pub use polygon::{Polygon, Triangle};
pub use range::{Blob, Span};
pub use settings::{Settings, SettingsFlags};
pub use tree::{Leaf, Node, Plane};
pub use visibility::Cluster;

use super::vertex::Vertex;

// Once a version is released, a new line here would change its header and break every stored file.
// Further data then goes in an extension lump.
super::table::lumps! {
    version V2;

    /// The records of a level, unchecked: for building one by hand, and for tools that inspect or
    /// repair a broken file. [`Level::try_from`](crate::Level::try_from) validates them.
    pub struct RawLevel {
        Nodes => nodes: [Node],
        Leaves => leaves: [Leaf],
        Polygons => polygons: [Polygon],
        Materials => materials: [Material],
        Planes => planes: [Plane],
        Vertices => vertices: [Vertex],
        Triangles => triangles: [Triangle],
        Bvh => bvh: [BvhNode],
        Models => models: [Model],
        Entities => entities: [Entity],
        Pairs => pairs: [Pair],
        Clusters => clusters: [Cluster],
        ClusterPolygons => cluster_polygons: [u32],
        Extensions => extensions: [Extension],
        Settings => settings: [Settings],
        Bytes => bytes: [u8],
    }
}
