//! The same questions, put to parry3d and obvhs.

use absp::compile::{self, Mesh, Scene};
use absp::{UpAxis, query::Shape};
use obvhs::ray::{Ray, RayHit};
use obvhs::{BvhBuildParams, bvh2, cwbvh, rt_triangle::RtTriangle, triangle::Triangle};
use parry3d::math::{Pose, Vector};
use parry3d::query::{self, PointQuery, RayCast, ShapeCastOptions};
use parry3d::shape::{Ball, Capsule, Cuboid, TriMesh, TriMeshFlags};
use std::{collections::HashMap, time::Duration};

pub type Segment = [[f32; 3]; 2];

/// Triangles with their equal corners shared, as parry3d wants them.
#[derive(Clone)]
pub struct Indexed(Vec<Vector>, Vec<[u32; 3]>);

impl Indexed {
    pub fn new(triangles: &[[[f32; 3]; 3]]) -> Self {
        let (mut points, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |point: [f32; 3]| {
            *numbers.entry(point.map(f32::to_bits)).or_insert_with(|| {
                points.push(point.into());
                points.len() as u32 - 1
            })
        };
        let indices = triangles.iter().map(|triangle| triangle.map(&mut number)).collect();
        Self(points, indices)
    }
}

pub fn triangles_of_meshes(scene: &Scene) -> Vec<[[f32; 3]; 3]> {
    let corners = |mesh: &Mesh, triangle: &compile::Triangle| {
        triangle.corners.map(|corner| mesh.vertices[corner as usize].position)
    };
    scene
        .meshes
        .iter()
        .flat_map(|mesh| mesh.triangles.iter().map(move |triangle| corners(mesh, triangle)))
        .collect()
}

pub struct Parry(TriMesh);

impl Parry {
    pub fn new(mesh: Indexed) -> Self {
        Self(TriMesh::new(mesh.0, mesh.1).unwrap())
    }

    /// With the normals that containment needs.
    pub fn oriented(mesh: Indexed) -> Self {
        Self(TriMesh::with_flags(mesh.0, mesh.1, TriMeshFlags::ORIENTED).unwrap())
    }

    pub fn cast_ray(&self, [start, end]: Segment) -> Option<f32> {
        let ray = query::Ray::new(start.into(), Vector::from(end) - Vector::from(start));
        self.0.cast_local_ray_and_get_normal(&ray, 1.0, true).map(|hit| hit.time_of_impact)
    }

    pub fn contains(&self, point: [f32; 3]) -> bool {
        self.0.contains_local_point(point.into())
    }

    pub fn sweep(&self, [start, end]: Segment, shape: Shape, up: UpAxis) -> Option<f32> {
        let (pose, motion) =
            (Pose::from_translation(start.into()), Vector::from(end) - Vector::from(start));
        let cast = |shape: &dyn parry3d::shape::Shape| {
            let (still, options) = (Vector::ZERO, ShapeCastOptions::with_max_time_of_impact(1.0));
            query::cast_shapes(&pose, motion, shape, &Pose::IDENTITY, still, &self.0, options)
        };
        let hit = match shape {
            Shape::Box { half_extents } => cast(&Cuboid::new(half_extents.into())),
            Shape::Sphere { radius } => cast(&Ball::new(radius)),
            Shape::Capsule { radius, half_height } if up == UpAxis::Y => {
                cast(&Capsule::new_y(half_height, radius))
            }
            Shape::Capsule { radius, half_height } => cast(&Capsule::new_z(half_height, radius)),
            _ => unimplemented!("{shape:?}"),
        };
        hit.unwrap().map(|hit| hit.time_of_impact)
    }
}

/// Both of its layouts, at its `medium_build` setting. The table takes the faster.
pub struct Obvhs {
    binary: (bvh2::Bvh2, Vec<RtTriangle>),
    wide: (cwbvh::CwBvh, Vec<RtTriangle>),
}

impl Obvhs {
    pub fn new(triangles: &[[[f32; 3]; 3]]) -> Self {
        let triangles: Vec<_> = triangles
            .iter()
            .map(|&[a, b, c]| Triangle { v0: a.into(), v1: b.into(), v2: c.into() })
            .collect();
        let in_order = |order: &[u32]| {
            order.iter().map(|&index| RtTriangle::from(&triangles[index as usize])).collect()
        };
        let binary = bvh2::builder::build_bvh2_from_tris(
            &triangles,
            BvhBuildParams::medium_build(),
            &mut Duration::default(),
        );
        let wide = cwbvh::builder::build_cwbvh_from_tris(
            &triangles,
            BvhBuildParams::medium_build(),
            &mut Duration::default(),
        );
        let (for_binary, for_wide) =
            (in_order(&binary.primitive_indices), in_order(&wide.primitive_indices));
        Self { binary: (binary, for_binary), wide: (wide, for_wide) }
    }

    fn ray([start, end]: Segment) -> Ray {
        Ray::new(start.into(), [0, 1, 2].map(|axis| end[axis] - start[axis]).into(), 0.0, 1.0)
    }

    pub fn cast_binary(&self, segment: Segment) -> Option<f32> {
        let ((tree, triangles), mut hit) = (&self.binary, RayHit::none());
        tree.ray_traverse(Self::ray(segment), &mut hit, |ray, id| triangles[id].intersect(ray))
            .then_some(hit.t)
    }

    pub fn cast_wide(&self, segment: Segment) -> Option<f32> {
        let ((tree, triangles), mut hit) = (&self.wide, RayHit::none());
        tree.ray_traverse(Self::ray(segment), &mut hit, |ray, id| triangles[id].intersect(ray))
            .then_some(hit.t)
    }
}
