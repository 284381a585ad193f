//! The triangles of all meshes, with equal positions welded.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::attributes::{AttributeTable, Attributes, SourceTriangle};
use super::fragment::Fragment;
use super::planes::Planes;
use crate::compile::geometry::{Aabb, Plane, Winding};
use crate::compile::{report::CompileError, tolerance::DEGENERATE_SINE};
use crate::format::{ContentFlags, Vertex, colours::Colour};
use crate::scene::{
    Body, Brush, MAX_COORDINATE, MAX_TRIANGLES, Mesh, MeshRole, Place, Scene, Triangle, Warning,
};

pub struct Soup<'a> {
    meshes: &'a [Mesh],
    scene: &'a Scene,
    mesh_use: MeshUse,
    points: Vec<DVec3>,
    pub facets: Vec<Facet>,
}

/// The geometry of one model.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub brushes: &'a [Brush],
    pub meshes: &'a [Mesh],
    /// For its materials.
    pub scene: &'a Scene,
    pub contents_of: fn(&Brush) -> ContentFlags,
    pub mesh_use: MeshUse,
}

/// What is made of meshes.
#[derive(Clone, Copy, PartialEq)]
pub enum MeshUse {
    /// All that stops a player is solid, and the rest is only drawn.
    Solid,
    /// Each has its own contents.
    Contents,
    /// The same, and no part that blocks has an inside.
    AllSheets,
}

impl MeshUse {
    fn contents(self, mesh: &Mesh) -> ContentFlags {
        mesh.contents.filter(|_| self != Self::Solid).unwrap_or(ContentFlags::SOLID)
    }

    fn body(self, mesh: &Mesh) -> Body {
        let blocks = mesh.contents.is_none_or(|contents| contents.intersects(ContentFlags::PLAYER));
        match (self, mesh.body) {
            (Self::Solid, _) if !blocks => Body::Passable,
            (Self::AllSheets, Body::Enclosed) if blocks => Body::Sheet,
            (_, body) => body,
        }
    }
}

/// An index into the soup's facets.
#[derive(Clone, Copy)]
pub struct FacetId(pub u32);

/// A triangle with three different corners.
pub struct Facet {
    pub id: FacetId,
    /// Indices of welded points.
    pub corners: [u32; 3],
    /// None when the corners are in line. It has no face then, but may still close a part.
    pub plane: Option<Plane>,
    mesh: u32,
    triangle: u32,
    /// Whether it faces the other way than in the source.
    is_turned: bool,
}

impl Facet {
    /// Each corner with the next.
    pub fn edges(&self) -> [(u32, u32); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }
}

impl<'a> Soup<'a> {
    pub fn gather(
        Input { meshes, scene, mesh_use, .. }: Input<'a>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, CompileError> {
        let count = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
        if count > MAX_TRIANGLES {
            return Err(CompileError::TooManyTriangles(count));
        }
        let mut soup =
            Self { meshes, scene, mesh_use, points: Vec::new(), facets: Vec::with_capacity(count) };
        let mut welded = FxHashMap::default();
        let is_of_use = |mesh: &Mesh| mesh.drawn || mesh_use.body(mesh) != Body::Passable;
        for (mesh, mesh_number) in meshes.iter().zip(0..).filter(|mesh| is_of_use(mesh.0)) {
            let place = || mesh.place.or_numbered("mesh", mesh_number as usize);
            // Corners of different contents are kept apart, and so their triangles are too.
            let contents = mesh_use.contents(mesh);
            let mut weld = |position: [f32; 3]| {
                // Adding zero makes -0 and 0 one position.
                let point = Vec3::from(position) + 0.0;
                point.as_dvec3().abs().cmple(DVec3::splat(MAX_COORDINATE)).all().then(|| {
                    *welded.entry((point.to_array().map(f32::to_bits), contents)).or_insert_with(
                        || {
                            soup.points.push(point.as_dvec3());
                            soup.points.len() as u32 - 1
                        },
                    )
                })
            };
            let points: Vec<_> = mesh.vertices.iter().map(|vertex| weld(vertex.position)).collect();
            let mut unusable = Vec::new();
            for (triangle, triangle_number) in mesh.triangles.iter().zip(0..) {
                if triangle
                    .material
                    .is_some_and(|material| material.index() >= scene.materials.len())
                {
                    return Err(CompileError::UnknownMaterial(place()));
                }
                match triangle.corners.map(|corner| points.get(corner as usize).copied().flatten())
                {
                    [Some(a), Some(b), Some(c)] if a == b || b == c || c == a => {}
                    [Some(a), Some(b), Some(c)] => {
                        soup.add([a, b, c], mesh_number, triangle_number)
                    }
                    _ => unusable.push(triangle_number),
                }
            }
            if let Some(first) = unusable.first() {
                let message = format!(
                    "triangle {first} has a corner that is missing, not finite or past 1e18; {} such left out",
                    unusable.len()
                );
                warnings.push(Warning::new(place(), message));
            }
        }
        Ok(soup)
    }

    fn add(&mut self, corners: [u32; 3], mesh: u32, triangle: u32) {
        let [a, b, c] = corners.map(|corner| self.point(corner));
        let normal = (b - a).cross(c - a);
        let has_area = normal.length() > DEGENERATE_SINE * a.distance(b) * a.distance(c);
        let plane = Plane::through(a, normal).filter(|_| has_area);
        self.facets.push(Facet {
            id: FacetId(self.facets.len() as u32),
            corners,
            plane,
            mesh,
            triangle,
            is_turned: false,
        });
    }

    pub fn turn(&mut self, id: FacetId) {
        let facet = &mut self.facets[id.0 as usize];
        facet.corners.swap(1, 2);
        (facet.plane, facet.is_turned) =
            (facet.plane.map(|plane| plane.flipped()), !facet.is_turned);
    }

    pub fn facet(&self, id: FacetId) -> &Facet {
        &self.facets[id.0 as usize]
    }

    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    pub fn point(&self, corner: u32) -> DVec3 {
        self.points[corner as usize]
    }

    pub fn triangle(&self, facet: &Facet) -> [DVec3; 3] {
        facet.corners.map(|corner| self.point(corner))
    }

    pub fn bounds(&self, facet: &Facet) -> Aabb {
        Aabb::of_points(self.triangle(facet))
    }

    pub fn body(&self, facet: &Facet) -> Body {
        self.mesh_use.body(self.source(facet).0)
    }

    pub fn contents(&self, facet: &Facet) -> ContentFlags {
        match self.body(facet) {
            Body::Passable => ContentFlags::NONE,
            _ => self.mesh_use.contents(self.source(facet).0),
        }
    }

    pub fn role(&self, facet: &Facet) -> MeshRole {
        self.source(facet).0.role
    }

    pub fn place(&self, facet: &Facet) -> Place {
        self.source(facet).0.place.or_numbered("mesh", facet.mesh as usize)
    }

    /// Whether nothing can be seen through it.
    pub fn is_opaque(&self, facet: &Facet) -> bool {
        let (mesh, triangle) = self.source(facet);
        mesh.drawn
            && triangle.material.is_none_or(|id| self.scene.materials[id.index()].is_opaque())
    }

    pub fn is_see_through(&self, facet: &Facet) -> bool {
        let mesh = self.source(facet).0;
        mesh.drawn && (!self.is_opaque(facet) || mesh.contents == Some(ContentFlags::WINDOW))
    }

    pub fn is_two_sided(&self, facet: &Facet) -> bool {
        let material = self.source(facet).1.material;
        material.is_some_and(|id| self.scene.materials[id.index()].flags.is_two_sided())
    }

    /// None if it is not drawn.
    pub fn drawn(&self, facet: &Facet) -> Option<SourceTriangle> {
        let (mesh, &Triangle { corners: [a, b, c], material }) = self.source(facet);
        let order = mesh.drawn.then_some(if facet.is_turned { [a, c, b] } else { [a, b, c] })?;
        let vertex = |corner: u32| match mesh.vertices[corner as usize] {
            vertex if facet.is_turned => {
                Vertex { normal: vertex.normal.map(|value| 0.0 - value), ..vertex }
            }
            vertex => vertex,
        };
        // Version 1 has no colours, so they must not keep its faces from merging.
        let colours = Some(order.map(|corner| mesh.colour(corner)))
            .filter(|colours| self.mesh_use != MeshUse::Solid && *colours != [Colour::WHITE; 3]);
        Some(SourceTriangle { corners: order.map(vertex), colours, material })
    }

    /// None when the facet has no plane.
    pub fn fragment(
        &self,
        facet: &Facet,
        planes: &mut Planes,
        table: &mut AttributeTable,
    ) -> Option<Fragment> {
        let winding = Winding::from_iter(self.triangle(facet));
        let plane = planes.intern(facet.plane?, &winding);
        let attributes = self
            .drawn(facet)
            .map(|triangle| table.intern(Attributes::of_triangle(&triangle), plane, &winding));
        Some(Fragment::new(winding, plane, attributes))
    }

    fn source(&self, facet: &Facet) -> (&'a Mesh, &'a Triangle) {
        let mesh = &self.meshes[facet.mesh as usize];
        (mesh, &mesh.triangles[facet.triangle as usize])
    }
}
