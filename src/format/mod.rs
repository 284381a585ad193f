//! The ABSP format, field for field.
//!
//! Each record is declared once. Its parser and writer are derived from the declaration, and so
//! are the tables in `spec/absp-v1.md`, the Kaitai and C descriptions, and `absp dump`.
//!
//! A record holds whatever its bytes say. The range in a field's documentation is guaranteed only
//! for records reached through a [`Map`](crate::Map). Records compare equal when their bytes do.

mod header;
mod index;
mod leaf;
mod material;
mod node;
mod polygon;

pub use header::{DirEntry, Header, Lump};
pub use index::{LeafId, MaterialId, NodeId, PolygonId};
pub use leaf::Leaf;
pub use material::{BadName, Material};
pub use node::{Child, Node};
pub use polygon::{BadVertexCount, Polygon, Vertex};

const _: () = {
    assert!(size_of::<Header>() == 40);
    assert!(size_of::<DirEntry>() == 8);
    assert!(size_of::<Node>() == 12);
    assert!(size_of::<Leaf>() == 4);
    assert!(size_of::<Vertex>() == 32);
    assert!(size_of::<Polygon>() == 380);
    assert!(size_of::<Material>() == 112);
};
