use std::fmt;

/// Something that a source has, and no version of the format stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Omission {
    /// All but the first pose.
    Animation,
    /// Joints and morph targets. The mesh is stored in its default pose.
    Rigs,
    /// Cameras, apart from their nodes.
    Cameras,
    /// The colour and the power of lamps.
    Lamps,
    /// Images that are inside the source.
    EmbeddedImages,
    /// Images other than the base colour's, such as normal maps.
    OtherMaps,
    /// How far an image of a 3DS is moved or turned.
    MapOffsets,
    /// The light that a material gives off.
    Emission,
    /// Metalness, roughness, and what glTF's extensions add, such as a clear coat.
    Shading,
    /// The custom properties of a material or a mesh, or a face's flags.
    SurfaceProperties,
    /// Colours of vertices.
    VertexColours,
    /// Any set of texture coordinates but the base colour's.
    SecondUvs,
    /// Tangents, and attributes that a program has defined.
    OtherAttributes,
    /// Geometry with no area.
    PointsAndLines,
    /// All but the default scene.
    OtherScenes,
    /// The files that entities such as `misc_model` and `misc_external_map` name.
    Props,
    /// `_phong`.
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
            Self::EmbeddedImages => "embedded images",
            Self::OtherMaps => "images other than the base colour",
            Self::MapOffsets => "the offset and angle of images",
            Self::Emission => "emission",
            Self::Shading => "metalness, roughness and other shading",
            Self::SurfaceProperties => "custom properties and flags of surfaces",
            Self::VertexColours => "vertex colours",
            Self::SecondUvs => "second texture coordinates",
            Self::OtherAttributes => "tangents and custom attributes",
            Self::PointsAndLines => "points and lines",
            Self::OtherScenes => "other scenes",
            Self::Props => "the models and maps that entities name",
            Self::SmoothShading => "smooth shading (_phong)",
            Self::GroupKeys => "the keys of groups and detail",
        })
    }
}

impl Omission {
    /// Those whose condition holds.
    pub(super) fn among<const N: usize>(all: [(Self, bool); N]) -> impl Iterator<Item = Self> {
        all.into_iter().filter_map(|(omission, holds)| holds.then_some(omission))
    }
}
