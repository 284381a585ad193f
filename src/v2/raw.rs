//! Reading records that may be broken, and adding to them.

use alloc::vec::Vec;

use crate::container::{self, Fault};
use crate::format::v2::{Blob, Extension, Leaf, Node, Plane, RawLevel, Span, Triangle};
use crate::format::{Bounds, Child, ContentFlags, LeafId, NodeId};

impl<'a> RawLevel<'a> {
    /// Reads as much of a broken file of version 2 as there is: each whole record that the
    /// directory points to and the file holds. Nothing else is checked.
    ///
    /// # Errors
    /// When the magic or the version is wrong, or the header is cut short.
    pub fn salvage(bytes: &'a [u8]) -> Result<Self, Fault> {
        container::salvage(bytes)
    }

    /// The bytes of a blob; none if it is out of range.
    pub fn blob(&self, blob: Blob) -> &[u8] {
        self.bytes.get(blob.range()).unwrap_or_default()
    }

    /// Appends to the lump of bytes. Blobs must be added in the order of the records that hold
    /// them: materials, pairs, clusters, then extensions.
    pub fn push_blob(&mut self, data: impl AsRef<[u8]>) -> Blob {
        Blob::push(self.bytes.to_mut(), data.as_ref())
    }

    /// Appends an extension lump. No other blob may follow.
    pub(crate) fn push_extension(&mut self, name: &[u8], data: &[u8]) {
        let extension = Extension { name: self.push_blob(name), data: self.push_blob(data) };
        self.extensions.to_mut().push(extension);
    }

    /// Where the data of the first extension lump with this name is.
    pub(crate) fn find_extension(&self, name: &[u8]) -> Option<Blob> {
        self.extensions.iter().find(|lump| self.blob(lump.name) == name).map(|lump| lump.data)
    }

    /// The child for a leaf of these contents that is in no cluster. It is added if there is none.
    pub fn leaf_of(&mut self, contents: ContentFlags) -> Child {
        let leaf = Leaf::of(contents);
        let index = self.leaves.iter().position(|known| *known == leaf).unwrap_or_else(|| {
            self.leaves.to_mut().push(leaf);
            self.leaves.len() - 1
        });
        Child::Leaf(LeafId(index as u32))
    }

    /// Sets the contents of every node from those of its children. A child that does not exist
    /// counts as having none.
    pub fn update_node_contents(&mut self) {
        for index in (0..self.nodes.len()).rev() {
            let [front, back] =
                self.nodes[index].children.map(|child| self.contents_of(child.into()));
            self.nodes.to_mut()[index].contents =
                front.unwrap_or_default() | back.unwrap_or_default();
        }
    }

    #[inline]
    pub(crate) fn contents_of(&self, child: Child) -> Option<ContentFlags> {
        match child {
            Child::Node(node) => self.nodes.get(node.index()).map(|node| node.contents),
            Child::Leaf(leaf) => self.leaves.get(leaf.index()).map(|leaf| leaf.contents),
        }
    }

    /// Appends a node whose children are yet to be set. `plane_index` is asked only if the plane
    /// cannot be kept in the node itself.
    pub(crate) fn push_node(
        &mut self,
        plane: Plane,
        plane_index: impl FnOnce(&mut Vec<Plane>) -> usize,
    ) -> NodeId {
        let Plane { normal, distance } = plane;
        let axis = Plane::AXES.iter().position(|axis| *axis == normal);
        let node = match axis.filter(|_| f64::from(distance as f32) == distance) {
            Some(way) => {
                Node { plane: -1 - way as i32, distance: distance as f32 + 0.0, ..Node::default() }
            }
            None => Node { plane: plane_index(self.planes.to_mut()) as i32, ..Node::default() },
        };
        self.nodes.to_mut().push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// The corners must be in range.
    #[inline]
    pub(crate) fn positions(&self, triangle: &Triangle) -> [[f32; 3]; 3] {
        triangle.corners.map(|corner| self.vertices[corner as usize].position)
    }

    /// The box round some triangles, which must be in range.
    pub(crate) fn bounds_of(&self, triangles: Span) -> Option<Bounds> {
        let corners =
            self.triangles[triangles.range()].iter().flat_map(|triangle| self.positions(triangle));
        corners.map(Bounds::at).reduce(Bounds::union)
    }
}
