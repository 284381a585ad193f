use glam::{DVec3, Vec3};

use crate::compile::surface::{
    Attributes, AttributesId, FacetId, Fragment, PlaneId, Sheet, Surface,
};
use crate::format::{ContentFlags, MaterialId, Vertex, colours::Colour};

/// All of a face but its shape. There may be millions, so the rest is looked up.
pub struct Face {
    pub sheet: ContentFlags,
    pub is_drawn: bool,
    origin: FaceOrigin,
}

/// A plane, with the material and the mapping that cover it. Faces with the same one look like one face.
pub type PlaneMapping = (PlaneId, Option<AttributesId>);

enum FaceOrigin {
    Fragment(PlaneMapping),
    Facet(FacetId),
}

impl Face {
    pub fn of_fragment(fragment: &Fragment) -> Self {
        Self {
            sheet: ContentFlags::NONE,
            is_drawn: fragment.is_drawn(),
            origin: FaceOrigin::Fragment((fragment.plane, fragment.attributes)),
        }
    }

    pub fn of_sheet(Sheet { facet, contents, is_drawn }: Sheet) -> Self {
        Self { sheet: contents, is_drawn, origin: FaceOrigin::Facet(facet) }
    }

    /// None for a triangle that is kept as the source has it.
    pub fn mapping(&self) -> Option<PlaneMapping> {
        if let FaceOrigin::Fragment(mapping) = self.origin { Some(mapping) } else { None }
    }

    pub fn normal(&self, surface: &Surface<'_>) -> DVec3 {
        match self.origin {
            FaceOrigin::Fragment((plane, _)) => surface.planes.get(plane).normal,
            FaceOrigin::Facet(id) => {
                surface.soup.facet(id).plane.map_or(DVec3::ZERO, |plane| plane.normal)
            }
        }
    }

    pub fn material(&self, surface: &Surface<'_>) -> Option<MaterialId> {
        match self.origin {
            FaceOrigin::Fragment((_, attributes)) => surface.attributes.get(attributes?).material,
            FaceOrigin::Facet(id) => {
                surface.soup.drawn(surface.soup.facet(id)).filter(|_| self.is_drawn)?.material
            }
        }
    }

    pub fn vertex(&self, point: DVec3, surface: &Surface<'_>) -> (Vertex, Colour) {
        let (position, normal) = (point.as_vec3(), self.normal(surface));
        let at_point = |attributes: &Attributes| {
            (attributes.vertex(point, position, normal), attributes.colour(point))
        };
        let drawn = match self.origin {
            FaceOrigin::Fragment((_, attributes)) => {
                attributes.map(|id| at_point(surface.attributes.get(id)))
            }
            FaceOrigin::Facet(id) => {
                surface.soup.drawn(surface.soup.facet(id)).filter(|_| self.is_drawn).map(
                    |triangle| {
                        // A corner keeps its own values exactly, so that the triangles round it can share it.
                        let is_here = |corner: &Vertex| Vec3::from(corner.position) == position;
                        at_point(&match triangle.corners.iter().position(is_here) {
                            Some(corner) => Attributes::of_corner(&triangle, corner, normal),
                            None => Attributes::of_triangle(&triangle),
                        })
                    },
                )
            }
        };
        drawn.unwrap_or((Vertex::at(position.into()), Colour::WHITE))
    }
}
