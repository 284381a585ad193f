use super::Lamp;

/// How the faces of one material take light, and give it. The default is an ordinary wall.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SurfaceLighting {
    /// What it casts shadows on. Nothing that is blended casts any, and a cut-out's has its holes.
    pub shadow: Shadow,
    /// The least light on it, if that is more than the scene's.
    pub minimum: [f32; 3],
    /// Whether light from behind counts as light from in front, as for water.
    pub is_lit_from_behind: bool,
    /// Whether it gets only the least light.
    pub ignores_lamps: bool,
    /// Whether it has no [dirt](super::Dirt).
    pub ignores_dirt: bool,
    /// Whether no light bounces off it.
    pub absorbs: bool,
    /// Whether it is part of a prop. A small space that its backs shut in is then taken as never seen, and
    /// does not darken the floor round it.
    pub is_prop: bool,
    /// The side of its texels, in place of the scene's.
    pub texel_size: Option<f32>,
    /// Its stored normals are smoothed with those of faces that meet it at up to this many degrees, and
    /// that allow as much. That is Quake's Phong shading, and needs no baking.
    pub smooth_degrees: f32,
    /// The light that it gives, beside its look's emission.
    pub glows: Vec<Glow>,
}

impl SurfaceLighting {
    /// The same for the surface of a liquid, which light goes through.
    #[must_use]
    pub fn of_liquid(self) -> Self {
        Self {
            shadow: Shadow::None,
            is_lit_from_behind: true,
            ignores_dirt: true,
            smooth_degrees: 0.0,
            ..self
        }
    }
}

/// What a face casts shadows on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shadow {
    /// One of the world, on everything. One of a model that may move, on that model alone.
    #[default]
    Usual,
    /// On nothing.
    None,
    /// On everything.
    All,
    /// On the world alone.
    OnWorld,
    /// On the world, and on its own model.
    OnWorldAndItself,
}

/// Light that a surface gives.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Glow {
    /// Evenly, as a matt panel does.
    Area {
        /// The light on something that sees only this surface.
        colour: [f32; 3],
        /// Whether the mean colour of its image multiplies that, made as bright as it can be.
        is_tinted: bool,
    },
    /// From copies of a lamp that are laid over it.
    Lamps {
        /// The lamp, whose own position does not count.
        lamp: Lamp,
        /// How far apart they are.
        spacing: f32,
        /// How far in front of the surface.
        offset: f32,
        /// Whether the lamp's cone is turned along the surface's normal.
        follows_normal: bool,
    },
}
