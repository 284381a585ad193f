//! Every tolerance of the queries. Lengths are fractions of the coordinates in play, as those set
//! how far a float rounds.

use crate::format::TOLERANCE;
use crate::vector::Vector;

/// A ray only touches a cell when its stretch in it is this short, as a fraction of the way so
/// far. That is the rounding of binary64, with room for a few hundred operations.
pub(super) const RAY_TOUCH: f64 = 1e-13;
/// Below this sine, a ray lies in a sheet's plane and rounding decides where it crosses. It then
/// hits only if that very point is on the sheet.
pub(super) const EDGE_ON: f64 = 1e-8;
/// Cells are shrunk by this much for a box, so that those with no volume are never touched.
pub(super) const CELL_SHRINK: f64 = 1e-12;
/// The contact solver takes a constraint as kept when it is broken by this fraction of
/// [`CELL_SHRINK`].
pub(super) const SOLVER_SLACK: f64 = 0.25;
/// A box is flat along a normal when it is thinner than this many [`CELL_SHRINK`]s. It then follows
/// the rule for points, where on the plane is in front.
pub(super) const FLAT_BOX: f64 = 2.0;
/// A box skips a plane only when it clears it by this many [`CELL_SHRINK`]s.
pub(super) const CLEARANCE: f64 = 4.0;
/// Boxes and sheets are grown by this much when they are tested, so that nothing slips between two.
pub(super) const BOX_MARGIN: f64 = 1e-14;
/// The boxes of a hierarchy are tested in `f32`, with a path that is this much wider and longer.
pub(super) const SLAB_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;
/// Below this rate, a constraint is parallel to an edge of the simplex as far as binary64 can tell.
pub(super) const PARALLEL: f64 = 1e-11;
/// Slight and unequal costs on the box's axes break the ties that could make the simplex cycle.
pub(super) const TIE_BREAK: Vector = [1.0e-9, 1.3e-9, 1.7e-9];
/// Contact after less than this fraction of the box's size is at once, and may be an overlap.
pub(super) const AT_START: f64 = 1e-8;
/// A box that meets a sheet's face no more than this fraction of the way before it meets an edge
/// gets the face's normal.
pub(super) const FACE_PREFERENCE: f64 = 1e-9;
/// A normal whose part along an axis is less than this fraction of its largest has none along it.
pub(super) const ALONG_AXIS: f64 = 1e-9;
/// Two triangles of sheets that a ray pierces within this fraction of the way are one crossing.
pub(super) const SAME_CROSSING: f64 = 1e-9;

/// A shape is shrunk by this much, which is about ten steps of an `f32`. So one that was placed at
/// a contact, and rounded, is not inside what it touches.
pub(super) const SLOP: f64 = 1.0 / (1 << 20) as f64;
/// A contact grazes when closing the slop takes more travel than this many slops.
pub(super) const GRAZING: f64 = 8.0;
/// A box is beside a surface when growing it by this many slops makes it overlap.
pub(super) const BESIDE: f64 = 3.0;
/// The gap that a sliding box keeps from a surface, as a fraction of its size or of its
/// coordinates. It carries the box over the steps that rounding leaves between faces of one slope.
pub(super) const SKIN_OF_SIZE: f64 = 1.0 / 4096.0;
pub(super) const SKIN_OF_POSITION: f64 = 1.0 / (1 << 18) as f64;
/// A box rests against a surface that is within this many skins. Backing off one side of a wide
/// corner leaves it two from the other.
pub(super) const RESTING: f64 = 3.0;
/// How much of a skin the rounding of a position and the slop may take or add.
pub(super) const SKIN_ROUNDING: f64 = 0.25;
/// How many skins ahead a box that is getting nowhere looks for the other side of a corner. That
/// finds it in corners up to a seventieth of a degree from flat.
pub(super) const LOOK_AHEAD: f64 = 4096.0;
/// Motion into a surface by less than this fraction of its length is the rounding of an `f32` normal.
pub(super) const ALONG_SURFACE: f64 = 1e-6;

/// When a tree's boundary is cut into polygons, a corner is on a plane if it is within this fraction
/// of the model's extent. That is far below an `f32`'s rounding, and far above that of the cuts.
pub(super) const ON_PLANE: f64 = 1e-10;

/// A trace is made in two parts when it starts this many times the level's extent away.
pub(super) const FAR: f64 = 256.0;
/// A slope whose cosine is this little below a character's limit is at the limit.
pub(super) const AT_SLOPE_LIMIT: f64 = 1e-5;
/// A box in a turned model's own axes is grown by this much, for the rounding of the turn.
pub(super) const TURN_MARGIN: f64 = 1e-12;

/// How far rounding to `f32` moves the two ends of an edge, as a fraction of the level's tolerance.
pub(super) const CORNER_ROUNDING: f64 = f32::EPSILON as f64 / TOLERANCE;
/// The least cosine between the normal of a hit and that of the polygon that it names. A ray stops
/// on a face. A box may stop on an edge, so any polygon will do that is not edge-on.
pub(super) const RAY_ALIGNMENT: f64 = 0.9;
pub(super) const BOX_ALIGNMENT: f64 = 1e-3;
/// A polygon is in the plane of a hit when the cosine between their normals is above this, which
/// is a thousandth of a radian.
pub(super) const FLUSH: f64 = 1.0 - 5e-7;
/// How far to the side of a hit on an edge the rays pass that look for its faces, in tolerances.
/// They clear the rounding of binary64, that of the corners, and any bevel that a splitter has left.
pub(super) const BESIDE_EDGE: [f64; 3] = [1e-6, 1.0 / 32.0, 1.0];
/// Those rays reach this many times as far before and after the hit, for faces that they graze.
pub(super) const PROBE_LENGTH: f64 = 64.0;

/// The least step by which the point of a hit is moved, as a fraction of the way to it. It is well
/// above the rounding of binary64.
pub(super) const FINEST_STEP: f64 = 1e-12;
/// Rounding may take a point across a plane that is within this many steps of an `f32`.
pub(super) const NEAR_PLANE: f64 = 4.0;
/// From the point of a hit, the way back to the start is clear for this many steps of an `f32`.
pub(super) const WAY_BACK: f64 = 64.0;

#[cfg(feature = "prepare")]
pub(super) use prepared::*;

/// Those of the fast path. A model's *size* is its largest coordinate, and its extent is twice that.
#[cfg(feature = "prepare")]
mod prepared {
    const STEP: f64 = f32::EPSILON as f64;

    /// The BVH finds each face that a trace comes this near. It covers the rounding of the corners,
    /// of the trace and of the tests, which is under 8 steps of an `f32`, and a hit's step outward.
    pub(in crate::query) const BVH_MARGIN: f64 = 16.0 * STEP;
    /// A face may lose corners that bend its rim by this much in all.
    pub(in crate::query) const STRAIGHT: f64 = STEP;
    /// An end of a ray is on a face's plane when it is within this fraction of the margin.
    pub(in crate::query) const ON_FACE: f64 = 1e-3;
    /// The point of a hit is, when within this fraction. That is the rounding of binary64, with room.
    pub(in crate::query) const ON_SEAM: f64 = 1e-6;
    /// A ray at a lower angle than this stays near a face for long, and is left to the tree.
    pub(in crate::query) const LEAST_SINE: f64 = 1.0 / 1024.0;
    /// A sweep may stop this much before it would in the tree.
    pub(in crate::query) const SWEEP_DOUBT: f64 = 16.0 * STEP;
    /// An edge or a radius gives a true normal when it is this many times the error of the corners.
    pub(in crate::query) const LEAST_LEVER: f64 = 4096.0;
    /// Faces are looked for up to this many extents from the origin.
    pub(in crate::query) const PREPARED_REACH: f64 = 4096.0;
    /// Outside these, a product of coordinates could leave the range of an `f32`.
    pub(in crate::query) const PREPARED_EXTENTS: core::ops::RangeInclusive<f64> = 2e-6..=2e9;

    const _: () = assert!(SWEEP_DOUBT < super::TOLERANCE && super::ON_PLANE < ON_FACE * BVH_MARGIN);
}

const _: () = {
    // Or the solver would give back what shrinking a cell took away.
    assert!(SOLVER_SLACK < 1.0);
    // A skipped plane must be one that the exact test would find on one side too.
    assert!(1.0 < FLAT_BOX && FLAT_BOX < CLEARANCE);
    // Breaking ties must outweigh rounding, and must not be taken for travel.
    assert!(
        PARALLEL < TIE_BREAK[0] && 2.0 * (TIE_BREAK[0] + TIE_BREAK[1] + TIE_BREAK[2]) <= AT_START
    );
    // Growing a sheet must outweigh rounding, and must not tip a tie towards an edge.
    assert!(
        16.0 * f64::EPSILON < BOX_MARGIN && BOX_MARGIN < FACE_PREFERENCE && FACE_PREFERENCE < SLOP
    );
    // The slop covers the rounding of a position, and stays within the promise of accuracy.
    assert!(
        CELL_SHRINK < f32::EPSILON as f64
            && (f32::EPSILON as f64) < SLOP
            && BESIDE * SLOP < TOLERANCE
    );
    // A box that has slid must be clear of the surface by more than the slop.
    assert!(SLOP < SKIN_OF_POSITION && SLOP < SKIN_OF_SIZE);
};
