use std::fmt;

use crate::format::colours::Colour;
use crate::format::images::{Factors, Role};
use crate::scene::{Material, Scene};

/// Something that a source has, and a file does not store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Omission {
    /// All but the first pose.
    Animation,
    /// Joints and morph targets. The mesh is stored in its default pose.
    Rigs,
    /// Cameras, apart from their nodes.
    Cameras,
    /// The lamps of a 3DS or of Doom 3, which are not read.
    Lamps,
    /// In version 1, the light that version 2 bakes.
    Light,
    /// Images that are inside the source, in version 1 or when none is to be stored.
    EmbeddedImages,
    /// In version 1, images other than the base colour's, such as normal maps.
    OtherMaps,
    /// The frames of an animated texture of Quake that no face has, when its images are stored.
    TextureFrames,
    /// Images that have no role, such as occlusion, or that could not be read to be given one.
    UnusedMaps,
    /// Images that a material lays on by other coordinates than its first, with their factors.
    OtherMappings,
    /// How far an image of a 3DS is moved or turned.
    MapOffsets,
    /// In version 1, the light that a material gives off.
    Emission,
    /// In version 1, metalness and roughness.
    Shading,
    /// What glTF's extensions add to a material, such as a clear coat.
    OtherShading,
    /// In version 1, the custom properties of a material, or a face's flags.
    SurfaceProperties,
    /// The custom properties of a mesh.
    MeshProperties,
    /// In version 1, colours of vertices.
    VertexColours,
    /// Any set of texture coordinates but the base colour's.
    SecondUvs,
    /// Tangents, and attributes that a program has defined.
    OtherAttributes,
    /// Geometry with no area.
    PointsAndLines,
    /// All but the default scene.
    OtherScenes,
    /// The models that entities such as `misc_gamemodel` name, which are for the game to load.
    Props,
    /// The lamps in the file of a `misc_model`.
    PropLamps,
    /// The point entities in the file of a `misc_external_map`.
    PrefabEntities,
    /// In version 1, `_phong`.
    SmoothShading,
    /// The keys of groups and detail, whose brushes are merged into the world.
    GroupKeys,
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Animation => "animation",
            Self::Rigs => "skins and morph targets",
            Self::Cameras => "cameras",
            Self::Lamps => "the colour and power of lamps",
            Self::Light => "light",
            Self::EmbeddedImages => "embedded images",
            Self::OtherMaps => "images other than the base colour",
            Self::TextureFrames => "the other frames of animated textures",
            Self::UnusedMaps => "further images, such as occlusion",
            Self::OtherMappings => "emission, normal and roughness images that are laid on differently from the base colour",
            Self::MapOffsets => "the offset and angle of images",
            Self::Emission => "emission",
            Self::Shading => "metalness and roughness",
            Self::OtherShading => "further shading, such as unlit or a clear coat",
            Self::MeshProperties => "custom properties of meshes",
            Self::SurfaceProperties => "custom properties and flags of surfaces",
            Self::VertexColours => "vertex colours",
            Self::SecondUvs => "second texture coordinates",
            Self::OtherAttributes => "tangents and custom attributes",
            Self::PointsAndLines => "points and lines",
            Self::OtherScenes => "other scenes",
            Self::Props => "the models that the game is to load",
            Self::PropLamps => "the lamps of props",
            Self::PrefabEntities => "the point entities of external maps",
            Self::SmoothShading => "smooth shading (_phong)",
            Self::GroupKeys => "the keys of groups and detail",
        })
    }
}

impl Omission {
    /// The looks of a scene, which only version 2 stores.
    pub(super) fn of_version_1(scene: &Scene) -> impl Iterator<Item = Self> + use<> {
        let any = |test: &dyn Fn(&Material) -> bool| scene.materials.iter().any(test);
        let usual = Factors::default();
        let is_shaded = |Factors { metallic, roughness, .. }| {
            (metallic, roughness) != (usual.metallic, usual.roughness)
        };
        let mut colours = scene.all_meshes().flat_map(|mesh| &mesh.colours);
        Self::among([
            (
                Self::EmbeddedImages,
                any(&|it| it.look.textures.values().any(|it| !it.image.bytes.is_empty())),
            ),
            (Self::OtherMaps, any(&|it| it.look.textures.keys().any(|&role| role != Role::Base))),
            (Self::Emission, any(&|it| it.look.factors.emission != usual.emission)),
            (Self::Shading, any(&|it| is_shaded(it.look.factors))),
            (
                Self::SurfaceProperties,
                any(&|it| it.keys.iter().any(|pair| !pair.0.eq_ignore_ascii_case(b"treat"))),
            ),
            (Self::Light, scene.lighting.has_lamps()),
            (Self::VertexColours, colours.any(|&colour| colour != Colour::WHITE)),
        ])
    }

    /// Whether version 2 stores it, by default.
    #[doc(hidden)]
    pub fn is_in_version_2(self) -> bool {
        use Omission::{
            EmbeddedImages, Emission, Light, OtherMaps, Shading, SmoothShading, SurfaceProperties,
            VertexColours,
        };
        matches!(
            self,
            EmbeddedImages
                | OtherMaps
                | Emission
                | Light
                | Shading
                | SmoothShading
                | SurfaceProperties
                | VertexColours
        )
    }

    /// Those whose condition holds.
    pub(super) fn among<const N: usize>(all: [(Self, bool); N]) -> impl Iterator<Item = Self> {
        all.into_iter().filter_map(|(omission, holds)| holds.then_some(omission))
    }
}
