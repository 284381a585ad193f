//! Removes the parts of faces that are buried in brushes, as Quake's CSG does: each face is clipped
//! by the planes of each brush that it touches, and what ends up inside is dropped.

use glam::DVec3;
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

use super::attributes::{AttributeTable, Attributes};
use super::fragment::{Fragment, Pieces};
use super::planes::Planes;
use super::polyhedron::Polyhedron;
use super::structure::Structural;
use crate::compile::geometry::{Aabb, Bvh, Plane, Position, Winding};
use crate::compile::tolerance::{SAME_FACING, TWIN_SIDES, Tolerances};
use crate::format::ContentFlags;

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
    /// 0 for what is no liquid, and then more for water, slime and lava.
    murk: u32,
    /// Whether a drawn face inside it cannot be seen.
    hides: bool,
    /// Whether it blocks sight, even if it is not drawn itself.
    is_opaque: bool,
    structural: Option<Structural>,
}

/// What a face is wanted for. That decides which brushes bury it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// To shape the tree. It is not drawn, and goes where a brush has all of its contents.
    Wall,
    /// To be drawn. It goes where it cannot be seen.
    Drawn,
    /// As a drawn face if it is one, and otherwise as a wall.
    Both,
    /// To shape the clusters. Only structural brushes have such faces, or bury them.
    Structure,
}

/// A face that is being clipped.
#[derive(Clone, Copy)]
struct Subject {
    role: Role,
    normal: DVec3,
    /// Those of its own brush.
    contents: ContentFlags,
    structural: Option<Structural>,
    priority: Priority,
}

impl Role {
    /// The face in this role; none if it has no use in it.
    fn cast(self, face: &Fragment, contents: ContentFlags) -> Option<Fragment> {
        match self {
            Self::Wall => (!contents.is_empty()).then(|| face.clone().undrawn()),
            Self::Structure => Some(face.clone().undrawn()),
            Self::Drawn => face.is_drawn().then(|| face.clone()),
            Self::Both => (face.is_drawn() || !contents.is_empty()).then(|| face.clone()),
        }
    }
}

impl CsgBrush {
    fn buries(&self, subject: &Subject) -> bool {
        if subject.role == Role::Structure {
            return self
                .structural
                .zip(subject.structural)
                .is_some_and(|(own, its)| own.includes(its));
        }
        if !subject.priority.is_drawn {
            return self.contents.contains(subject.contents);
        }
        // A liquid is drawn only against what can be seen through, and not inside its own kind.
        // Its faces are two-sided, so where two kinds meet only the murkier has one.
        let murk = subject.priority.murk;
        self.hides || (murk > 0 && (self.is_opaque || self.murk >= murk))
    }
}

/// Of two faces in the same place that face the same way, the greater stays.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Priority {
    is_drawn: bool,
    hides: bool,
    murk: u32,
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
            let (is_drawn, is_opaque) = (polyhedron.is_drawn(), polyhedron.is_opaque());
            let structural = polyhedron.structural();
            let faces = polyhedron.faces.into_iter().map(|face| {
                let id = planes.intern(face.plane, &face.winding);
                let plane = planes.get(id);
                // Faces are compared exactly, so each must lie in the plane that stands for it.
                let winding = match face.winding.position(plane, tolerances.coplanar) {
                    Position::On => face.winding,
                    _ => face.winding.points().map(|point| plane.lift(point)).collect(),
                };
                let attributes = face
                    .side
                    .texturing
                    .as_ref()
                    .map(|texturing| Attributes::of_side(texturing, plane.normal));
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
                murk: polyhedron.liquid.bits(),
                hides: is_opaque && is_drawn,
                is_opaque,
                structural,
            }
        };
        let brushes: Vec<_> = polyhedra.into_iter().map(interned).collect();
        Self { index: Bvh::new(brushes.iter().map(|brush| brush.bounds)), brushes, tolerances }
    }

    /// What is left of each brush's faces, with its contents.
    pub fn exposed_faces(&self, role: Role) -> Vec<(ContentFlags, Vec<Fragment>)> {
        let exposed = |(number, brush): (usize, &CsgBrush)| {
            if role == Role::Structure && brush.structural.is_none() {
                return (brush.contents, Vec::new());
            }
            let (contents, neighbours) =
                (brush.contents, self.neighbours(&brush.bounds, Some(number)));
            let mut pieces = Vec::new();
            for (face, plane) in brush.faces.iter().zip(&brush.planes) {
                if let Some(face) = role.cast(face, contents) {
                    let priority = Priority {
                        is_drawn: face.is_drawn(),
                        hides: brush.hides,
                        murk: brush.murk,
                        brush: number,
                    };
                    pieces.extend(self.subtract(
                        face,
                        Subject {
                            role,
                            normal: plane.normal,
                            contents,
                            structural: brush.structural,
                            priority,
                        },
                        &neighbours,
                    ));
                }
            }
            (contents, pieces)
        };
        self.brushes.par_iter().enumerate().map(exposed).collect()
    }

    /// What is left of the structure's faces.
    pub fn structural_faces(&self) -> Vec<(Structural, Fragment)> {
        let of_brushes = self.brushes.iter().zip(self.exposed_faces(Role::Structure));
        let labelled =
            of_brushes.filter_map(|(brush, (_, pieces))| Some((brush.structural?, pieces)));
        labelled
            .flat_map(|(kind, pieces)| pieces.into_iter().map(move |piece| (kind, piece)))
            .collect()
    }

    /// What is left of the face of a solid mesh. It stays where it coincides with a brush's.
    pub fn outside_brushes(&self, face: &Fragment, role: Role) -> Pieces {
        let contents = ContentFlags::SOLID;
        let Some(face) = role.cast(face, contents) else { return Pieces::new() };
        if self.brushes.is_empty() {
            return smallvec![face];
        }
        let priority =
            Priority { is_drawn: face.is_drawn(), hides: true, murk: 0, brush: usize::MAX };
        let (normal, neighbours) =
            (face.winding.area_normal().normalize_or_zero(), self.neighbours(&face.bounds, None));
        self.subtract(
            face,
            Subject { role, normal, contents, structural: None, priority },
            &neighbours,
        )
    }

    /// The brushes near a box that can bury anything, largest first, as those are likeliest to bury a face whole.
    fn neighbours(&self, bounds: &Aabb, except: Option<usize>) -> Vec<usize> {
        let mut found = Vec::new();
        self.index.overlapping(&bounds.grown(self.tolerances.epsilon), |number| {
            let brush = &self.brushes[number];
            let may_bury =
                !brush.contents.is_empty() || brush.murk > 0 || brush.structural.is_some();
            if Some(number) != except && may_bury {
                found.push(number);
            }
        });
        let volume = |number: usize| self.brushes[number].bounds.size().element_product();
        found.sort_by(|&a, &b| volume(b).total_cmp(&volume(a)).then(a.cmp(&b)));
        found
    }

    fn subtract(&self, face: Fragment, subject: Subject, neighbours: &[usize]) -> Pieces {
        let reach = face.bounds.grown(self.tolerances.epsilon);
        let mut pieces: Pieces = smallvec![face];
        for &number in neighbours {
            let brush = &self.brushes[number];
            if !brush.buries(&subject) || !brush.bounds.overlaps(&reach) {
                continue;
            }
            let near = brush.bounds.grown(self.tolerances.epsilon);
            for index in (0..pieces.len()).rev() {
                if pieces[index].bounds.overlaps(&near)
                    && let Some(outside) = self.outside(&pieces[index].winding, subject, number)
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

    /// Whether the part of a polygon that is over one side of a brush lies in that side. The brush's
    /// own face is judged by the same part, so the two agree on which of them stays, even if the rest
    /// of a long polygon tilts away.
    fn lies_on(&self, winding: &Winding, side: &Plane, brush: &CsgBrush) -> bool {
        let noise = self.tolerances.noise;
        let others =
            brush.planes.iter().filter(|other| other.normal.dot(side.normal) <= TWIN_SIDES);
        let is_on = |part: &[DVec3]| {
            Position::of(side.range_over(part.iter().copied()), noise) == Position::On
        };
        let (low, high) = side.range_over(winding.points());
        low <= noise
            && high >= -noise
            && winding.with_part_behind(others.copied(), self.tolerances.epsilon, is_on)
                == Some(true)
    }

    /// The parts of a polygon outside a brush, or none if the brush buries nothing of it.
    fn outside(
        &self,
        winding: &Winding,
        Subject { role, normal, priority, .. }: Subject,
        number: usize,
    ) -> Option<Vec<Winding>> {
        let brush = &self.brushes[number];
        let mut cutters = SmallVec::<[(&Plane, f64); 8]>::new();
        for (plane, face) in brush.planes.iter().zip(&brush.faces) {
            let facing = plane.normal.dot(normal);
            // With any slack here, two faces that nearly coincide could each bury the other.
            let slack =
                if facing > SAME_FACING { self.tolerances.noise } else { self.tolerances.epsilon };
            let rival = Priority {
                is_drawn: matches!(role, Role::Drawn | Role::Both) && face.is_drawn(),
                hides: brush.hides,
                murk: brush.murk,
                brush: number,
            };
            let is_twin = facing > TWIN_SIDES && self.lies_on(winding, plane, brush);
            let position = if is_twin { Position::On } else { winding.position(plane, slack) };
            match position {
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
