//! The records of version 1, and its table of lumps.

mod header;
mod leaf;
mod material;
mod node;
mod polygon;

pub use header::Header;
pub use leaf::Leaf;
pub use material::{BadName, Material};
pub use node::Node;
pub use polygon::{BadVertexCount, Polygon};

super::table::lumps! {
    version V1;

    /// The records of a map, unchecked: for building one by hand, and for tools that inspect or
    /// repair a broken file. [`Map::try_from`](crate::Map::try_from) validates them.
    ///
    /// ```
    /// use absp::{Map, RawMap, format::Leaf};
    ///
    /// let mut raw = RawMap::default();
    /// assert!(Map::try_from(raw.clone()).is_err(), "there is no root");
    /// raw.leaves.to_mut().push(Leaf::EMPTY);
    /// assert_eq!(Map::try_from(raw)?.to_bytes().len(), 44);
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub struct RawMap {
        Nodes => nodes: [Node],
        Leaves => leaves: [Leaf],
        Polygons => polygons: [Polygon],
        Materials => materials: [Material],
    }
}

// The sizes that the article's structs have.
const _: () = {
    assert!(size_of::<Header>() == 40);
    assert!(size_of::<Node>() == 12);
    assert!(size_of::<Leaf>() == 4);
    assert!(size_of::<Polygon>() == 380);
    assert!(size_of::<Material>() == 112);
};
