use alloc::{borrow::Cow, vec::Vec};

use crate::container::{self, Fault};
use crate::format::v1::RawMap;
use crate::format::{Header, Leaf, Material, Node, Polygon};

impl<'a> RawMap<'a> {
    /// Gathers records, owned or borrowed.
    pub fn new(
        nodes: impl Into<Cow<'a, [Node]>>,
        leaves: impl Into<Cow<'a, [Leaf]>>,
        polygons: impl Into<Cow<'a, [Polygon]>>,
        materials: impl Into<Cow<'a, [Material]>>,
    ) -> Self {
        Self {
            magic: Header::MAGIC,
            nodes: nodes.into(),
            leaves: leaves.into(),
            polygons: polygons.into(),
            materials: materials.into(),
        }
    }

    /// Reads as much of a broken file as there is: each whole record that the directory points to
    /// and the file holds. Nothing else is checked.
    ///
    /// # Errors
    /// When the magic or the version is wrong, or the header is cut short.
    pub fn salvage(bytes: &'a [u8]) -> Result<Self, Fault> {
        container::salvage(bytes)
    }

    /// Lists every error and warning that a file of these records would have.
    pub fn check(&self) -> Vec<Fault> {
        container::check_records(self)
    }
}

/// Lists every error and warning in a file of version 1, in the order of its bytes.
///
/// The file loads exactly when none of them is an [error](crate::Severity::Error). Records are
/// looked at only when the header and the directory are sound, as nothing else says where they are.
///
/// ```
/// let mut bytes = absp::Map::default().to_bytes();
/// bytes.push(0);
/// let faults = absp::check(&bytes);
/// assert_eq!(faults[0].rule().id(), "stray-bytes");
/// assert_eq!(faults[0].severity(), absp::Severity::Warning);
/// ```
pub fn check(bytes: &[u8]) -> Vec<Fault> {
    container::check_file::<RawMap<'_>>(bytes)
}
