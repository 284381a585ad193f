//! Every tolerance of the compiler, and the order that they depend on.
//!
//! Lengths follow the level's size, since that sets how far an `f32` rounds. Most are multiples of
//! `epsilon`, the thickness of a plane.

use glam::{DVec3, Vec3};

use crate::format::TOLERANCE;

/// The lengths that matter in one level.
#[derive(Clone, Copy)]
pub struct Tolerances {
    /// The level's longest side or largest coordinate, whichever is greater.
    pub size: f64,
    /// What rounding in binary64 can add up to.
    pub noise: f64,
    /// Two faces that lie together, and are compared exactly, may be this far out of their plane.
    pub coplanar: f64,
    /// A cell forgets a plane that none of its corners is this near.
    pub spent_plane: f64,
    /// How far a corner may be from a straight line and be dropped when two faces are merged.
    pub collinear: f64,
    /// How far a piece may cross a cut that parts two nearly coincident mesh faces, and stay whole.
    pub coincident_cut: f64,
    /// A closed part has no volume if it is thinner than twice this.
    pub flat_shell: f64,
    /// A piece of a face this narrow is dropped, and a plane that cuts this little off a cell does
    /// not divide it.
    pub sliver: f64,
    /// A mesh face gives way to an earlier one this near.
    pub same_surface: f64,
    /// A point this near a plane counts as on it. It is a few roundings of an `f32`.
    pub epsilon: f64,
    /// The source is trusted about a point this far from every wall.
    pub clearance: f64,
    /// A wall that crosses a splitter by `epsilon` is not cut, so a cell may hold pieces of walls
    /// this deep under its boundary. The rest of the cell is its core.
    pub fringe: f64,
    /// How far from a wall a hairline crack is filled.
    pub crack_filling: f64,
    /// A step this long crosses any hairline crack, and leaves any fringe.
    pub probe: f64,
    /// How far a face that is only drawn may cross a plane uncut. Only drawing order depends on it.
    pub visual_slack: f64,
    /// Corners this near are made one, and a corner this near an edge is put on it.
    pub weld: f64,
    /// A free plane keeps this far from the sides of its cell, so that it makes no sliver.
    pub free_plane_margin: f64,
    /// The thinnest solid that the tree is sure to keep.
    pub thinnest_solid: f64,
    /// A wall this short only grazes a cell whose cross-section is wider than `wide_section`.
    pub grazing_wall: f64,
    /// How far from a corner of a cell the point may be that vouches for its label.
    pub corner_reach: f64,
    /// What the compiler promises: nothing farther than this from a surface is misjudged.
    pub accuracy: f64,
    pub wide_section: f64,
    /// An opening no wider than this is no leak. Brushes off the grid leave such cracks.
    pub crack: f64,
    /// This far in front of a face, a tree no longer mistakes the air for what is behind the face.
    pub lift: f64,
}

impl Tolerances {
    pub const fn for_size(size: f64) -> Self {
        let (noise, epsilon, accuracy) = (1e-11 * size, 4e-7 * size, TOLERANCE * size);
        Self {
            size,
            noise,
            coplanar: noise / 4.0,
            spent_plane: 16.0 * noise,
            collinear: epsilon / 8.0,
            coincident_cut: epsilon * (1.0 - 0.9) / 4.0,
            flat_shell: epsilon / 4.0,
            sliver: epsilon / 2.0,
            same_surface: 0.9 * epsilon,
            epsilon,
            clearance: 1.5 * epsilon,
            fringe: 2.0 * epsilon,
            crack_filling: 3.0 * epsilon,
            probe: 4.0 * epsilon,
            visual_slack: 4.0 * epsilon,
            weld: 5.0 * epsilon,
            free_plane_margin: 8.0 * epsilon,
            thinnest_solid: 0.4 * accuracy,
            grazing_wall: accuracy / 2.0,
            corner_reach: 0.8 * accuracy,
            accuracy,
            wide_section: 4.0 * accuracy,
            crack: 2.0 * accuracy,
            lift: 1.5 * accuracy,
        }
    }

    /// A point as it is stored. Near zero an `f32` is fine enough to keep the noise of cutting.
    pub fn rounded(&self, point: DVec3) -> Vec3 {
        DVec3::select(point.abs().cmplt(DVec3::splat(self.noise)), DVec3::ZERO, point).as_vec3()
    }
}

/// Planes are one when their normals, and their distances as fractions of the level's size, round
/// alike at this many steps. They are then closer than an `f32` can show.
pub const PLANE_STEPS: f64 = (1 << 25) as f64;
/// A normal with a component above this is meant to lie along an axis, but for an editor's noise.
pub const NEARLY_AXIAL: f64 = 1.0 - 1e-9;
/// Two sides of one brush are the same if they differ by this fraction, which is only rounding.
pub const REPEATED_SIDE: f64 = 1e-12;
/// Two sides may be too close to tell apart if their cosine is above this.
pub const TWIN_SIDES: f64 = 0.999_999;
/// A brush's face starts as a square this many times as large as the distance to its farthest
/// plane. A brush that reaches half as far is open.
pub const START_SQUARE: f64 = 1e5;
/// The rounding of cutting that square down, as a fraction of the same distance.
pub const BRUSH_NOISE: f64 = 1e-10;
/// A triangle whose corner has a sine below this has a normal that is all rounding.
pub const DEGENERATE_SINE: f64 = 1e-12;
/// Mesh faces whose normals have a greater cosine can lie together over more than the accuracy.
pub const NEARLY_PARALLEL: f64 = 0.997;
/// A face in the plane of a brush's side faces with it above this cosine, and against it below
/// its negative. In between, it is a sliver that only seems to lie there.
pub const SAME_FACING: f64 = 0.5;
/// How closely two faces' normals and texture coordinates must agree for the faces to be merged.
/// It is about the rounding of an `f32`.
pub const SAME_ATTRIBUTES: f64 = 2e-7;
/// An interpolated attribute below this is rounding, and is stored as 0.
pub const ZERO_ATTRIBUTE: f64 = 1e-12;
/// What the `f32` arithmetic of the visibility flow can be off by, as a fraction of the level's size.
pub const WINDOW_ROUNDING: f32 = 1e-6;
/// Moves a point, in units of `noise`, off the coordinates that editors favour.
pub const JITTER: [f64; 3] = [31.7, 53.3, 71.9];

const _: () = {
    let t = Tolerances::for_size(1.0);
    // The noise of binary64 is far below anything that decides a side.
    assert!(t.spent_plane < t.coincident_cut && JITTER[2] * t.noise < t.coincident_cut);
    // Merging planes, merging faces and rounding to `f32` together keep a face on its plane.
    assert!(3.0 / PLANE_STEPS + t.collinear + (f32::EPSILON as f64) < t.epsilon);
    // A face gives way before it is deep enough to bury the other, so the two never both go.
    assert!(t.same_surface + 2.0 * t.coincident_cut < t.epsilon);
    // A dropped sliver is too narrow to hold a point that the source is trusted about.
    assert!(t.sliver < t.epsilon && t.epsilon < t.clearance && t.clearance < t.fringe);
    // A filled crack covers the fringe, and all of it is still found beside its wall.
    assert!(t.fringe < t.crack_filling && t.crack_filling + t.sliver < t.probe);
    // A solid that must be kept has a core, even when it is probed from either side.
    assert!(2.0 * t.probe < t.thinnest_solid);
    // Welding closes the gaps that dropped slivers leave, and keeps the faces of a solid that is kept.
    assert!(t.fringe < t.weld && t.weld < t.thinnest_solid);
    // Whatever is misjudged on the way stays within the promise.
    assert!(t.corner_reach + t.probe < t.accuracy && t.grazing_wall < t.corner_reach);
    // A face is lifted clear of what a tree may misjudge, and not across an opening that counts.
    assert!(t.accuracy < t.lift && t.lift < t.crack);
};
