//! Removes the parts of faces that are buried in closed meshes.

use glam::DVec3;
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::fragment::Fragment;
use super::shells::{Kind, Shell, ShellId, Shells};
use crate::compile::geometry::{Aabb, Plane, Position, Scale, Winding};

/// What is left of one face: usually all of it.
pub type Pieces = SmallVec<[Fragment; 1]>;

pub struct Burial<'a> {
    shells: &'a Shells,
    scale: Scale,
}

impl<'a> Burial<'a> {
    pub fn new(shells: &'a Shells, scale: Scale) -> Self {
        Self { shells, scale }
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
        let Some(plane) = Plane::through(face.winding[0], face.winding.area_normal()) else {
            return smallvec![face];
        };
        let slack = self.scale.on_plane;
        let cutters = self.cutters(&face, &plane, own);
        let (mut exposed, mut any_buried) = (Pieces::new(), false);
        let mut pending = vec![(face.clone(), 0)];
        while let Some((piece, tried)) = pending.pop() {
            let cuts = |&index: &usize| {
                let (cutter, reach) = &cutters[index];
                reach.overlaps(&piece.bounds)
                    && piece.winding.position(cutter, slack) == Position::Across
            };
            if let Some(index) = (tried..cutters.len()).find(cuts) {
                let halves = piece.winding.split(&cutters[index].0, slack);
                pending.extend(halves.map(|half| (face.piece(half), index + 1)));
            } else if self.is_buried(piece.winding.centre(), plane.normal, own) {
                any_buried = true;
            } else {
                exposed.push(piece);
            }
        }
        if any_buried { exposed } else { smallvec![face] }
    }

    /// Whether a face of a shell has no solid behind it, as in a fin of two faces back to back.
    pub fn is_fin(&self, face: &Fragment) -> bool {
        let behind = face.winding.centre()
            - face.winding.area_normal().normalize_or_zero() * 4.0 * self.scale.on_plane;
        !self.shells.is_solid(self.shells.enclosure(behind, |_, _| true))
    }

    /// The planes of other shells' triangles that meet the face's plane, each with where it does.
    fn cutters(&self, face: &Fragment, plane: &Plane, own: Option<ShellId>) -> Vec<(Plane, Aabb)> {
        let slack = self.scale.on_plane;
        let slab = [plane.shifted(2.0 * slack), plane.flipped().shifted(2.0 * slack)];
        let mut cutters = Vec::new();
        self.shells.triangles_near(&face.bounds.grown(2.0 * slack), |&triangle, shell| {
            let winding = Winding::from_iter(triangle);
            if Some(shell) != own
                && let Some(cutter) = Plane::through(winding[0], winding.area_normal())
                && let Some(meeting) = winding.behind(slab, 0.0)
            {
                cutters.push((cutter, meeting.bounds().grown(2.0 * slack)));
            }
        });
        // Cutting in a scattered order halves the pieces, where going along would peel them.
        let mut scattered: Vec<_> = cutters.into_iter().zip(0_u32..).collect();
        scattered.sort_by_key(|(_, index)| index.reverse_bits());
        scattered.into_iter().map(|(cutter, _)| cutter).collect()
    }

    fn is_buried(&self, point: DVec3, normal: DVec3, own: Option<ShellId>) -> bool {
        let step = normal * self.scale.on_plane;
        let hides =
            |id, shell: &Shell| Some(id) != own && (shell.is_opaque || shell.kind != Kind::Object);
        let mut in_front = self.shells.enclosure(point + step, hides);
        let kind = own.map(|own| self.shells.get(own).kind);
        in_front.rooms -= i32::from(kind == Some(Kind::Room));
        in_front.others -= i32::from(kind == Some(Kind::Cavity));
        if self.shells.is_solid(in_front) {
            return true;
        }
        // Where two rooms overlap, the wall between them goes.
        if kind == Some(Kind::Room) && self.shells.enclosure(point - step, hides).rooms < 0 {
            return true;
        }
        // Where two shells have the same surface, the earlier one's stays.
        let total = |point| {
            let enclosure =
                self.shells.enclosure(point, |id, shell| shell.is_opaque && Some(id) < own);
            enclosure.rooms + enclosure.others
        };
        own.is_some() && total(point - step) > total(point + step)
    }
}
