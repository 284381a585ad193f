//! Removes the parts of faces that are buried in closed meshes. A face is cut wherever a shell passes
//! through it, and the winding number in front of each piece says whether that piece is inside.

use glam::DVec3;
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::budget::MAX_PIECES;
use super::fragment::{Fragment, Pieces};
use super::shells::{Kind, Shell, ShellId, Shells};
use crate::compile::geometry::{Aabb, Plane, Position, Winding};
use crate::compile::tolerance::{NEARLY_PARALLEL, Tolerances};

pub struct Burial<'a> {
    shells: &'a Shells,
    tolerances: Tolerances,
    /// The pieces that cutting has added. Past the limit, faces are left unfinished.
    cuts: &'a AtomicUsize,
}

/// A triangle of a shell that meets the plane of a face.
struct Cutter {
    plane: Plane,
    /// How far a piece may overstep the plane uncut.
    slack: f64,
    /// The box round where the triangle meets the face's plane.
    meeting: Aabb,
    shell: ShellId,
    order: usize,
}

impl<'a> Burial<'a> {
    pub fn new(shells: &'a Shells, tolerances: Tolerances, cuts: &'a AtomicUsize) -> Self {
        Self { shells, tolerances, cuts }
    }

    /// The same for other shells.
    pub fn among(&self, shells: &'a Shells) -> Self {
        Self { shells, ..*self }
    }

    /// For faces that belong to no shell.
    pub fn expose_all(&self, faces: Vec<Fragment>) -> Vec<Fragment> {
        if self.shells.len() == 0 {
            return faces;
        }
        faces.into_par_iter().flat_map_iter(|face| self.expose(face, None)).collect()
    }

    /// A shell buries none of its own faces, so one alone is drawn whole.
    pub fn expose(&self, face: Fragment, own: Option<ShellId>) -> Pieces {
        if self.shells.len() == usize::from(own.is_some()) {
            return smallvec![face];
        }
        let normal = face.winding.area_normal().normalize_or_zero();
        let mut any_buried = false;
        // A piece that is wholly in an object need not be cut further, unless that may be hollow.
        let is_wholly_buried = |piece: &Fragment, cutters: &[&Cutter]| {
            let is_whole = |id: ShellId| {
                cutters
                    .binary_search_by_key(&id.scattered(), |cutter| cutter.shell.scattered())
                    .is_err()
            };
            let buries = |id, shell: &Shell| {
                Some(id) != own && shell.kind == Kind::Object && shell.is_opaque && is_whole(id)
            };
            let point = piece.winding.centre() + normal * self.tolerances.epsilon;
            let is_buried =
                !self.shells.has_cavities && self.shells.winding_numbers(point, buries).others > 0;
            any_buried |= is_buried;
            is_buried
        };
        if self.cuts.load(Relaxed) > MAX_PIECES {
            return Pieces::new();
        }
        let cutters = self.cutters(&face, own, &[], |shell, _| Some(shell) != own);
        let mut pieces = cut_up(&face, &cutters, is_wholly_buried);
        let count = pieces.len();
        self.cuts.fetch_add(count.saturating_sub(1), Relaxed);
        pieces.retain(|piece| !self.is_buried(piece.winding.centre(), normal, own));
        let mut is_changed = any_buried || pieces.len() < count;
        // A repeat stays as a wall, as walls that lie together must leave no gap.
        for piece in &mut pieces {
            if own.is_some_and(|own| {
                self.is_repeat(piece.winding.centre(), normal, own)
                    && self.has_stand_in(piece, normal, own)
            }) {
                (piece.attributes, is_changed) = (None, true);
            }
        }
        if is_changed { pieces } else { smallvec![face] }
    }

    /// Whether any of a shell's face has no solid behind it: in a fin of two faces back to back,
    /// or where the shell passes through itself.
    pub fn is_fin(&self, face: &Fragment) -> bool {
        let normal = face.winding.area_normal().normalize_or_zero();
        let step = normal * self.tolerances.probe;
        // What passes through the face reaches in front of it.
        let in_front = Plane::through(face.winding[0] + normal * self.tolerances.epsilon, -normal);
        let cutters = self
            .cutters(face, None, in_front.as_slice(), |_, position| position == Position::Across);
        let pieces = cut_up(face, &cutters, |_, _| false);
        pieces.iter().any(|piece| {
            !self
                .shells
                .is_solid(self.shells.winding_numbers(piece.winding.centre() - step, |_, _| true))
        })
    }

    /// Shell by shell, the triangles that cut a face. `counts` picks them, by their shell and their
    /// position in relation to the face's plane.
    fn cutters(
        &self,
        face: &Fragment,
        own: Option<ShellId>,
        within: &[Plane],
        counts: impl Fn(ShellId, Position) -> bool,
    ) -> Vec<Cutter> {
        let Some(plane) = Plane::through(face.winding[0], face.winding.area_normal()) else {
            return Vec::new();
        };
        let reach = self.tolerances.fringe;
        let slab = [plane.shifted(reach), plane.flipped().shifted(reach)];
        let mut cutters = Vec::new();
        self.shells.triangles_within(
            &face.bounds.grown(reach),
            within,
            |&triangle @ [a, b, c], shell| {
                let Some(theirs) = counts(shell, Position::of(plane.range_over(triangle), reach))
                    .then(|| Plane::through(a, (b - a).cross(c - a)))
                    .flatten()
                else {
                    return;
                };
                // Faces that nearly coincide are cut just where one takes over from the other, or where
                // a crack between them opens.
                let facing = theirs.normal.dot(plane.normal);
                let step = if Some(shell) < own && facing > 0.0 {
                    self.tolerances.same_surface
                } else {
                    self.tolerances.epsilon
                };
                let (shifts, slack): (&[f64], _) = match facing.abs() > NEARLY_PARALLEL {
                    true => (&[step, -step], self.tolerances.coincident_cut),
                    false => (&[0.0], self.tolerances.epsilon),
                };
                for plane in shifts.iter().map(|&shift| theirs.shifted(shift)) {
                    if face.winding.position(&plane, slack) == Position::Across
                        && let Some(meeting) = Winding::from_iter(triangle).behind(slab, 0.0)
                    {
                        let (meeting, order) =
                            (meeting.bounds().grown(reach), cutters.len().reverse_bits());
                        cutters.push(Cutter { plane, slack, meeting, shell, order });
                    }
                }
            },
        );
        // Neighbouring cutters would each take a thin strip off one large piece, which is quadratic.
        // In a scattered order, each cut tends to halve a piece.
        cutters.sort_by_key(|cutter| (cutter.shell.scattered(), cutter.order));
        cutters
    }

    fn is_buried(&self, point: DVec3, normal: DVec3, own: Option<ShellId>) -> bool {
        let step = normal * self.tolerances.epsilon;
        let hides =
            |id, shell: &Shell| Some(id) != own && (shell.is_opaque || shell.kind != Kind::Object);
        let mut in_front = self.shells.winding_numbers(point + step, hides);
        let kind = own.map(|own| self.shells.get(own).kind);
        in_front.rooms -= i32::from(kind == Some(Kind::Room));
        in_front.others -= i32::from(kind == Some(Kind::Cavity));
        if self.shells.is_solid(in_front) {
            return true;
        }
        // Where two rooms overlap, the wall between them goes.
        kind == Some(Kind::Room) && self.shells.winding_numbers(point - step, hides).rooms < 0
    }

    /// Whether an earlier shell has the same surface, and so is the one to draw it.
    fn is_repeat(&self, point: DVec3, normal: DVec3, own: ShellId) -> bool {
        let step = normal * self.tolerances.same_surface;
        let total = |point| {
            let numbers =
                self.shells.winding_numbers(point, |id, shell| shell.is_opaque && id < own);
            numbers.rooms + numbers.others
        };
        total(point - step) > total(point + step)
    }

    /// Whether an earlier face that a piece repeats is not itself buried in a third. Lying together
    /// is not transitive, so of three faces each could otherwise give way to the next.
    fn has_stand_in(&self, piece: &Fragment, normal: DVec3, own: ShellId) -> bool {
        let Tolerances { same_surface, epsilon, fringe, sliver, .. } = self.tolerances;
        let mut rivals = Vec::new();
        self.shells.triangles_near(&piece.bounds.grown(fringe), |&[a, b, c], shell| {
            let plane = Plane::through(a, (b - a).cross(c - a));
            let Some(plane) =
                plane.filter(|plane| shell != own && plane.normal.dot(normal) > NEARLY_PARALLEL)
            else {
                return;
            };
            let triangle = Winding::from_iter([a, b, c]);
            let slab = [plane.shifted(fringe), plane.flipped().shifted(fringe)];
            let covered = piece
                .winding
                .behind(triangle.sides(plane.normal).chain(slab), 0.0)
                .filter(|part| part.width() > sliver.min(piece.winding.width() / 4.0));
            rivals.extend(covered.map(|part| (shell, plane, part)));
        });
        let is_buried = |(shell, plane, part): &(ShellId, Plane, Winding)| {
            let thirds = rivals
                .iter()
                .filter(|third| third.0 != *shell && self.shells.get(third.0).is_opaque);
            let depth =
                |third: &Plane, point| plane.signed_distance(point) - third.signed_distance(point);
            thirds.into_iter().any(|third| {
                part.points().any(|point| depth(&third.1, point) > same_surface.midpoint(epsilon))
            })
        };
        let of = |shell: ShellId| rivals.iter().filter(move |rival| rival.0 == shell);
        // A neighbour that only laps over the rim stands in for nothing.
        let covers = |shell| {
            let areas = of(shell).map(|rival| rival.2.area_normal().length());
            areas.sum::<f64>() > piece.winding.area_normal().length() / 2.0
        };
        let mut earlier =
            rivals.iter().filter(|rival| rival.0 < own && self.shells.get(rival.0).is_opaque);
        rivals.is_empty()
            || earlier.any(|rival| {
                rival.1.signed_distance(rival.2.centre()).abs() < epsilon
                    && covers(rival.0)
                    && !of(rival.0).any(is_buried)
            })
    }
}

/// Cuts a face wherever it meets a cutter. `drops` may throw out a piece early.
fn cut_up(
    face: &Fragment,
    cutters: &[Cutter],
    mut drops: impl FnMut(&Fragment, &[&Cutter]) -> bool,
) -> Pieces {
    let mut pieces = Pieces::new();
    let mut pending: SmallVec<[(_, Vec<_>); 1]> =
        smallvec![(face.clone(), cutters.iter().collect())];
    while let Some((piece, cutters)) = pending.pop().filter(|_| pieces.len() <= MAX_PIECES + 1) {
        let Some((first, rest)) = cutters.split_first() else {
            pieces.push(piece);
            continue;
        };
        if drops(&piece, &cutters) {
            continue;
        }
        for half in piece.winding.split(&first.plane, first.slack).map(|half| face.piece(half)) {
            let cuts = |cutter: &&Cutter| {
                cutter.meeting.overlaps(&half.bounds)
                    && half.position(&cutter.plane, cutter.slack) == Position::Across
            };
            let rest = rest.iter().copied().filter(cuts).collect();
            pending.push((half, rest));
        }
    }
    pieces
}
