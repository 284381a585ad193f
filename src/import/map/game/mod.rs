//! What each game's compiler makes of a face, and of a brush whose faces differ.

mod by_flags;
mod by_name;
mod by_shader;
mod guess;

use std::fmt;

use super::syntax::Flags;
use crate::format::ContentFlags;
use crate::import::surface::{Surface, TextureKind};
pub(super) use by_flags::surface_of_flags;
pub(super) use by_shader::surface_of_shader;

/// Whose rules say what is solid and what is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Game {
    /// Quake and Hexen 2: names decide.
    Quake,
    /// Half-Life: names decide.
    HalfLife,
    /// Quake 2 and Daikatana: a face's flags decide, or those of its WAL, or else its name.
    Quake2,
    /// Quake 3 and its kin: shader scripts decide, or else the names of the common shaders.
    Quake3,
    /// Doom 3 and its kin: the names of the common materials decide.
    Doom3,
}

impl Game {
    /// Whether a face's flags mark its brush as detail.
    pub(super) fn marks_detail(self, flags: Flags) -> bool {
        self != Self::Doom3 && flags.contents & by_flags::bit::DETAIL != 0
    }

    /// Whether its maps are for ericw-tools, which has `region` brushes.
    pub(super) fn has_regions(self) -> bool {
        matches!(self, Self::Quake | Self::Quake2)
    }

    /// Whether its textures come in WADs. In other games, the key is left over from a conversion.
    pub(super) fn has_wads(self) -> bool {
        matches!(self, Self::Quake | Self::HalfLife)
    }

    /// The face whose contents its brush takes.
    pub(super) fn deciding_face(self, faces: &[Surface]) -> Option<&Surface> {
        let rank = |face: &&Surface| match self {
            Self::Quake2 => 0,
            Self::Quake3 => match face.contents {
                contents if contents.intersects(ContentFlags::LIQUID) => 0,
                contents if contents.intersects(ContentFlags::CLIP) => 1,
                contents if !contents.intersects(ContentFlags::SHOT) => 2,
                _ => 3,
            },
            _ if face.overrides => 0,
            _ => 1 + u8::from(face.kind == TextureKind::Nothing),
        };
        // Of equals, this takes the first.
        faces.iter().min_by_key(rank)
    }

    /// Whether the sky is a kind of face, whose brush is otherwise caulk, and not a kind of brush.
    pub(super) fn sky_is_a_face(self) -> bool {
        !matches!(self, Self::Quake | Self::HalfLife)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Quake => "Quake",
            Self::HalfLife => "Half-Life",
            Self::Quake2 => "Quake 2",
            Self::Quake3 => "Quake 3",
            Self::Doom3 => "Doom 3",
        })
    }
}
