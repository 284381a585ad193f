/// A source of light. One with a number that is not finite is left out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lamp {
    /// Where its light comes from.
    pub emitter: Emitter,
    /// Its light on a surface that faces it, before any falloff. If that is negative, it takes light away.
    pub colour: [f32; 3],
    /// Its light style. 0 is steady.
    pub style: u8,
    /// How much the angle at which its light lands counts: 1 for Lambert's law, and 0 for not at all.
    pub angle_scale: f32,
    /// Whether [dirt](super::Dirt) darkens its light.
    pub has_dirt: bool,
    /// Whether it only raises what it sees to its own colour, and adds nothing.
    pub is_minimum: bool,
}

/// Where light comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Emitter {
    /// A bulb, or with a cone a spotlight.
    Point {
        /// Where it is. If that is on a face, it is moved a little in front.
        position: [f32; 3],
        /// How it fades with distance.
        falloff: Falloff,
        /// Which way it shines.
        cone: Option<Cone>,
    },
    /// Light from far away.
    Sun {
        /// The way that it travels, of any length.
        direction: [f32; 3],
    },
}

/// What multiplies a lamp's colour at the distance `d`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Falloff {
    /// 1.
    None,
    /// `1 - d / reach`, as far as that.
    Linear {
        /// Where it ends.
        reach: f32,
    },
    /// `1 / d`.
    Inverse,
    /// `1 / ((d + offset)² + radius²)`, times `1 - (d / reach)⁴`.
    InverseSquare {
        /// Dims it near the lamp.
        offset: f32,
        /// That of a disc that gives the light.
        radius: f32,
        /// Where it ends. It may be infinite.
        reach: f32,
    },
}

/// The beam of a spotlight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cone {
    /// Its axis, of any length.
    pub direction: [f32; 3],
    /// The angle from that up to which it is at full strength, in radians.
    pub inner: f32,
    /// The angle at which it ends.
    pub outer: f32,
    /// How it fades between the two.
    pub edge: ConeEdge,
}

/// How a spotlight fades, as the cosine from its axis goes from the inner angle's to the outer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConeEdge {
    /// Evenly, as in Quake.
    Linear,
    /// By the square of that, as in glTF.
    Squared,
    /// Evenly, and the whole beam is multiplied by the cosine too, as in Half-Life.
    Cosine,
}

impl Falloff {
    /// That of a real bulb.
    pub const PHYSICAL: Self =
        Self::InverseSquare { offset: 0.0, radius: 0.0, reach: f32::INFINITY };
}

impl Cone {
    /// With an edge that fades evenly.
    pub fn new(direction: [f32; 3], inner: f32, outer: f32) -> Self {
        Self { direction, inner, outer, edge: ConeEdge::Linear }
    }
}

impl Lamp {
    /// A steady one that follows Lambert's law.
    pub fn new(emitter: Emitter, colour: [f32; 3]) -> Self {
        Self { emitter, colour, style: 0, angle_scale: 1.0, has_dirt: false, is_minimum: false }
    }

    /// A real bulb, with this light at a distance of 1.
    pub fn point(position: [f32; 3], colour: [f32; 3]) -> Self {
        Self::new(Emitter::Point { position, falloff: Falloff::PHYSICAL, cone: None }, colour)
    }

    /// A sun whose light travels this way.
    pub fn sun(direction: [f32; 3], colour: [f32; 3]) -> Self {
        Self::new(Emitter::Sun { direction }, colour)
    }
}
