//! `absp.colours`.

use zerocopy::IntoBytes;

use super::{Declared, check_count, open};
use crate::container::{Fault, Placement, Rules, Sink};
use crate::format::colours::{Colour, RawColours};
use crate::format::{ExtensionKind, Lump, v2::RawLevel};
use crate::v2::{Flow, Report};

/// Any bits are a colour.
impl<'a> Rules<'a> for RawColours<'a> {
    fn errors(&self, _: &Placement, _: Sink<'_>) -> Flow {
        Flow::Continue(())
    }

    fn warnings(&self, _: &Placement, _: Sink<'_>) -> Flow {
        Flow::Continue(())
    }
}

impl<'a> Declared<'a> for RawColours<'a> {
    const KIND: ExtensionKind = ExtensionKind::Colours;

    fn fit(&self, level: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
        check_count(Lump::Colours, self.colours.len(), level.vertices.len(), report)
    }
}

/// The colours of a level's vertices, from [`Level::vertex_colours`](crate::Level::vertex_colours).
/// By default there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VertexColours<'l>(RawColours<'l>);

impl<'l> VertexColours<'l> {
    pub(crate) fn open(level: &'l RawLevel<'_>) -> Result<Self, Fault> {
        Ok(open(level)?.map(|opened| Self(opened.raw)).unwrap_or_default())
    }

    /// One for each of the level's vertices, or none at all.
    pub fn as_slice(&self) -> &[Colour] {
        &self.0.colours
    }

    /// The same in the host's byte order, to upload as a second vertex buffer. Each is four
    /// normalised integers of 16 bits.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.colours.as_bytes()
    }

    /// The colour of the vertex that a triangle's corner names. It is white if there is none.
    pub fn get(&self, vertex: u32) -> Colour {
        self.0.colours.get(vertex as usize).copied().unwrap_or(Colour::WHITE)
    }
}
