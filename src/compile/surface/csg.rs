//! Removes the parts of faces that are buried in brushes, as Quake's CSG does: each face is clipped
//! by the planes of each brush that it touches, and what ends up inside is dropped.

use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::attributes::{AttributeTable, Attributes};
use super::fragment::{Fragment, Pieces};
use super::planes::Planes;
use super::polyhedron::Polyhedron;
use crate::compile::geometry::{Aabb, Bvh, Plane, Position, Winding};
use crate::compile::tolerance::{SAME_FACING, Tolerances};
use crate::format::ContentFlags;
use crate::scene::Substance;

pub struct Csg {
    brushes: Vec<CsgBrush>,
    index: Bvh,
    tolerances: Tolerances,
}

/// A brush, with its planes interned.
struct CsgBrush {
    faces: Vec<Fragment>,
    planes: Vec<Plane>,
    bounds: Aabb,
    contents: ContentFlags,
    /// Whether a drawn face inside it cannot be seen.
    hides: bool,
}

/// Of two faces in the same place that face the same way, the greater stays.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Priority {
    is_drawn: bool,
    hides: bool,
    brush: usize,
}

impl Csg {
    pub fn new(
        polyhedra: Vec<Polyhedron<'_>>,
        planes: &mut Planes,
        table: &mut AttributeTable,
        tolerances: Tolerances,
    ) -> Self {
        let interned = |polyhedron: Polyhedron<'_>| {
            let is_drawn = polyhedron.faces.iter().any(|face| face.texturing.is_some());
            let faces = polyhedron.faces.into_iter().map(|face| {
                let id = planes.intern(face.plane, &face.winding);
                let plane = planes.get(id);
                // Faces are compared exactly, so each must lie in the plane that stands for it.
                let winding = match face.winding.position(plane, tolerances.coplanar) {
                    Position::On => face.winding,
                    _ => face.winding.points().map(|point| plane.lift(point)).collect(),
                };
                let attributes =
                    face.texturing.map(|texturing| Attributes::of_side(texturing, plane.normal));
                let attributes =
                    attributes.map(|attributes| table.intern(attributes, id, &winding));
                Fragment::new(winding, id, attributes)
            });
            let faces: Vec<_> = faces.collect();
            CsgBrush {
                planes: faces.iter().map(|face| *planes.get(face.plane)).collect(),
                faces,
                bounds: polyhedron.bounds,
                contents: polyhedron.contents,
                hides: polyhedron.substance == Substance::Opaque && is_drawn,
            }
        };
        let brushes: Vec<_> = polyhedra.into_iter().map(interned).collect();
        Self { index: Bvh::new(brushes.iter().map(|brush| brush.bounds)), brushes, tolerances }
    }

    /// What is left of the brushes' own faces: the walls, then those that are only drawn.
    pub fn exposed_faces(&self) -> [Vec<Fragment>; 2] {
        let exposed = |(number, brush): (usize, &CsgBrush)| {
            let neighbours = self.neighbours(&brush.bounds, Some(number));
            let mut pieces = Vec::new();
            for (face, plane) in brush.faces.iter().zip(&brush.planes) {
                let priority =
                    Priority { is_drawn: face.is_drawn(), hides: brush.hides, brush: number };
                if priority.is_drawn || !brush.contents.is_empty() {
                    pieces.extend(self.subtract(face.clone(), plane.normal, priority, &neighbours));
                }
            }
            pieces
        };
        let by_brush: Vec<_> = self.brushes.par_iter().enumerate().map(exposed).collect();
        let (mut walls, mut visuals) =
            (Vec::with_capacity(by_brush.iter().map(Vec::len).sum()), Vec::new());
        for (brush, pieces) in self.brushes.iter().zip(by_brush) {
            if brush.contents.is_empty() { &mut visuals } else { &mut walls }.extend(pieces);
        }
        [walls, visuals]
    }

    /// What is left of the face of a mesh. It stays where it coincides with a brush's.
    pub fn outside_brushes(&self, face: Fragment) -> Pieces {
        if self.brushes.is_empty() {
            return smallvec![face];
        }
        let priority = Priority { is_drawn: face.is_drawn(), hides: true, brush: usize::MAX };
        let (normal, neighbours) =
            (face.winding.area_normal().normalize_or_zero(), self.neighbours(&face.bounds, None));
        self.subtract(face, normal, priority, &neighbours)
    }

    /// The brushes with contents near a box, largest first, as those are likeliest to bury a face whole.
    fn neighbours(&self, bounds: &Aabb, except: Option<usize>) -> Vec<usize> {
        let mut found = Vec::new();
        self.index.overlapping(&bounds.grown(self.tolerances.epsilon), |number| {
            if Some(number) != except && !self.brushes[number].contents.is_empty() {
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
        priority: Priority,
        neighbours: &[usize],
    ) -> Pieces {
        let reach = face.bounds.grown(self.tolerances.epsilon);
        let mut pieces: Pieces = smallvec![face];
        for &number in neighbours {
            let brush = &self.brushes[number];
            if (priority.is_drawn && !brush.hides) || !brush.bounds.overlaps(&reach) {
                continue;
            }
            let near = brush.bounds.grown(self.tolerances.epsilon);
            for index in (0..pieces.len()).rev() {
                if pieces[index].bounds.overlaps(&near)
                    && let Some(outside) =
                        self.outside(&pieces[index].winding, normal, priority, number)
                {
                    let buried = pieces.swap_remove(index);
                    let wide =
                        outside.into_iter().filter(|part| part.width() > self.tolerances.sliver);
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
        priority: Priority,
        number: usize,
    ) -> Option<Vec<Winding>> {
        let brush = &self.brushes[number];
        let mut cutters = SmallVec::<[(&Plane, f64); 8]>::new();
        for (plane, face) in brush.planes.iter().zip(&brush.faces) {
            let facing = plane.normal.dot(normal);
            // With any slack here, two faces that nearly coincide could each bury the other.
            let slack =
                if facing > SAME_FACING { self.tolerances.noise } else { self.tolerances.epsilon };
            let rival = Priority { is_drawn: face.is_drawn(), hides: brush.hides, brush: number };
            match winding.position(plane, slack) {
                Position::Front => return None,
                Position::On
                    if facing > -SAME_FACING && (facing <= SAME_FACING || priority > rival) =>
                {
                    return None;
                }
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
