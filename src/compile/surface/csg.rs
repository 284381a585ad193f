//! Removes the parts of faces that are buried in brushes.

use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::bury::Pieces;
use super::fragment::{Fragment, Fragments};
use super::hull::Hull;
use super::paint::{Paint, Paints};
use super::planes::Planes;
use crate::compile::Substance;
use crate::compile::geometry::{Aabb, Bvh, Plane, Position, Scale, Winding};

pub struct Csg {
    brushes: Vec<Block>,
    index: Bvh,
    scale: Scale,
}

/// A brush, with its planes interned.
struct Block {
    faces: Vec<Fragment>,
    planes: Vec<Plane>,
    bounds: Aabb,
    is_solid: bool,
    hides: bool,
}

/// Of two faces in the same place that face the same way, the greater stays.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Claim {
    is_drawn: bool,
    hides: bool,
    brush: usize,
}

impl Csg {
    pub fn new(
        hulls: Vec<Hull<'_>>,
        planes: &mut Planes,
        paints: &mut Paints,
        scale: Scale,
    ) -> Self {
        let block = |hull: Hull<'_>| {
            let is_drawn = hull.faces.iter().any(|face| face.texturing.is_some());
            let faces = hull.faces.into_iter().map(|face| {
                let id = planes.intern(face.plane, &face.winding);
                let plane = planes.exact(id);
                // Faces are compared exactly, so each must lie in the plane that stands for it.
                let winding = match face.winding.position(plane, scale.noise / 4.0) {
                    Position::On => face.winding,
                    _ => face.winding.points().map(|point| plane.lift(point)).collect(),
                };
                let paint = face.texturing.map(|texturing| Paint::of_side(texturing, plane.normal));
                let paint = paint.map(|paint| paints.intern(paint, id, &winding));
                Fragment::new(winding, id, paint)
            });
            let faces: Vec<_> = faces.collect();
            Block {
                planes: faces.iter().map(|face| *planes.exact(face.plane)).collect(),
                faces,
                bounds: hull.bounds,
                is_solid: hull.substance != Substance::Passable,
                hides: hull.substance == Substance::Opaque && is_drawn,
            }
        };
        let brushes: Vec<_> = hulls.into_iter().map(block).collect();
        Self { index: Bvh::new(brushes.iter().map(|brush| brush.bounds)), brushes, scale }
    }

    /// What is left of the brushes' own faces.
    pub fn exposed_faces(&self) -> Fragments {
        let exposed = |(number, brush): (usize, &Block)| {
            let neighbours = self.neighbours(&brush.bounds, Some(number));
            let mut pieces = Vec::new();
            for (face, plane) in brush.faces.iter().zip(&brush.planes) {
                let claim =
                    Claim { is_drawn: face.paint.is_some(), hides: brush.hides, brush: number };
                if claim.is_drawn || brush.is_solid {
                    pieces.extend(self.subtract(face.clone(), plane.normal, claim, &neighbours));
                }
            }
            pieces
        };
        let by_brush: Vec<_> = self.brushes.par_iter().enumerate().map(exposed).collect();
        let mut fragments = Fragments::default();
        fragments.walls.reserve(by_brush.iter().map(Vec::len).sum());
        for (brush, pieces) in self.brushes.iter().zip(by_brush) {
            if brush.is_solid { &mut fragments.walls } else { &mut fragments.decor }.extend(pieces);
        }
        fragments
    }

    /// What is left of the face of a mesh. It stays where it coincides with a brush's.
    pub fn outside_brushes(&self, face: Fragment) -> Pieces {
        if self.brushes.is_empty() {
            return smallvec![face];
        }
        let claim = Claim { is_drawn: face.paint.is_some(), hides: true, brush: usize::MAX };
        let (normal, neighbours) =
            (face.winding.area_normal().normalize_or_zero(), self.neighbours(&face.bounds, None));
        self.subtract(face, normal, claim, &neighbours)
    }

    /// The solid brushes near a box, largest first, as those are likeliest to bury a face whole.
    fn neighbours(&self, bounds: &Aabb, except: Option<usize>) -> Vec<usize> {
        let mut found = Vec::new();
        self.index.overlapping(&bounds.grown(self.scale.on_plane), |number| {
            if Some(number) != except && self.brushes[number].is_solid {
                found.push(number);
            }
        });
        let volume = |number: usize| self.brushes[number].bounds.size().element_product();
        found.sort_by(|&a, &b| volume(b).total_cmp(&volume(a)).then(a.cmp(&b)));
        found
    }

    fn subtract(
        &self,
        face: Fragment,
        normal: glam::DVec3,
        claim: Claim,
        neighbours: &[usize],
    ) -> Pieces {
        let reach = face.bounds.grown(self.scale.on_plane);
        let mut pieces: Pieces = smallvec![face];
        for &number in neighbours {
            let brush = &self.brushes[number];
            if (claim.is_drawn && !brush.hides) || !brush.bounds.overlaps(&reach) {
                continue;
            }
            let near = brush.bounds.grown(self.scale.on_plane);
            for index in (0..pieces.len()).rev() {
                if pieces[index].bounds.overlaps(&near)
                    && let Some(outside) =
                        self.outside(&pieces[index].winding, normal, claim, number)
                {
                    let buried = pieces.swap_remove(index);
                    let wide =
                        outside.into_iter().filter(|part| part.width() > self.scale.on_plane / 2.0);
                    pieces.extend(wide.map(|part| buried.piece(part)));
                }
            }
            if pieces.is_empty() {
                break;
            }
        }
        pieces
    }

    /// The parts of a polygon outside a brush, or none if the brush buries nothing of it.
    fn outside(
        &self,
        winding: &Winding,
        normal: glam::DVec3,
        claim: Claim,
        number: usize,
    ) -> Option<Vec<Winding>> {
        let brush = &self.brushes[number];
        let mut cutters = SmallVec::<[(&Plane, f64); 8]>::new();
        for (plane, face) in brush.planes.iter().zip(&brush.faces) {
            let facing = plane.normal.dot(normal);
            // With any slack here, two faces that nearly coincide could each bury the other.
            let slack = if facing > 0.5 { self.scale.noise } else { self.scale.on_plane };
            let rival = Claim { is_drawn: face.paint.is_some(), hides: brush.hides, brush: number };
            match winding.position(plane, slack) {
                Position::Front => return None,
                Position::On if facing > -0.5 && (facing <= 0.5 || claim > rival) => return None,
                Position::Across => cutters.push((plane, slack)),
                Position::On | Position::Back => {}
            }
        }
        let mut outside = Vec::new();
        let mut inside = winding.clone();
        for (plane, slack) in cutters {
            match inside.position(plane, slack) {
                Position::Front => return None,
                Position::Across => {
                    let [front, back] = inside.split(plane, slack);
                    outside.push(front);
                    inside = back;
                }
                Position::On | Position::Back => {}
            }
        }
        Some(outside)
    }
}
