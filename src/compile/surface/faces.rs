use super::fragment::Fragment;
use super::soup::FacetId;
use super::structure::Structure;
use crate::format::ContentFlags;

/// Whether one face can both shape the tree and be drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum FaceUse {
    /// Version 1. A wall may be drawn, and visuals are the drawn faces that are not walls.
    Shared,
    /// An entity of version 2. No wall is drawn, every drawn face is a visual or a sheet, and sheets are no walls.
    Separate,
    /// The world of version 2: the same, and the [`Structure`] is found as well.
    SeparateWithStructure,
}

#[derive(Default)]
pub struct Faces {
    /// Those that may have other contents on one side than on the other. They shape the tree.
    pub walls: Vec<Fragment>,
    /// With [`FaceUse::Separate`]: the walls of what is not plain solid, which `walls` then lacks.
    pub other_walls: Vec<Fragment>,
    /// Those that are only drawn.
    pub visuals: Vec<Fragment>,
    /// With [`FaceUse::Shared`]: the triangles that block, and are in no closed part.
    pub open: Vec<FacetId>,
    /// And those of closed parts that have no solid behind some of them.
    pub fins: Vec<FacetId>,
    /// With [`FaceUse::Separate`]: both kinds, and those that block nothing.
    pub sheets: Vec<Sheet>,
    pub structure: Structure,
}

/// A triangle that is stored as the source has it.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub facet: FacetId,
    pub contents: ContentFlags,
    pub is_drawn: bool,
}

impl Faces {
    pub fn take_walls(&mut self) -> Vec<Fragment> {
        let mut walls = std::mem::take(&mut self.walls);
        walls.extend(std::mem::take(&mut self.other_walls));
        walls
    }
}
