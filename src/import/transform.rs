//! Placing instances of meshes through a hierarchy of nodes.

use glam::{DAffine3, DMat3, Vec3};

use crate::scene::Mesh;

/// A copy of `mesh`, moved. A mirrored one has its faces turned, so that they still face out.
pub fn placed(mesh: &Mesh, transform: &DAffine3) -> Mesh {
    let mut mesh = mesh.clone();
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = transform.matrix3;
    let handedness = transform.matrix3.determinant().signum();
    // The cofactors carry normals as the inverse transpose does, and exist for a flattened mesh.
    let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
    for vertex in &mut mesh.vertices {
        vertex.position =
            transform.transform_point3(Vec3::from(vertex.position).as_dvec3()).as_vec3().into();
        vertex.normal = (for_normals * Vec3::from(vertex.normal).as_dvec3())
            .normalize_or_zero()
            .as_vec3()
            .into();
    }
    if handedness < 0.0 {
        mesh.triangles.iter_mut().for_each(|triangle| triangle.corners.swap(1, 2));
    }
    mesh
}

/// Folds each node's value into its parent's result, from the roots down, without recursion.
///
/// # Errors
/// The index of a node that is its own ancestor.
pub fn inherit<T: Copy>(
    parents: &[Option<usize>],
    root: T,
    combine: impl Fn(T, usize) -> T,
) -> Result<Vec<T>, usize> {
    let mut results = vec![None; parents.len()];
    let mut path = Vec::new();
    for start in 0..parents.len() {
        let mut above = Some(start);
        while let Some(node) = above.filter(|&node| results[node].is_none()) {
            if path.len() == parents.len() {
                return Err(node);
            }
            path.push(node);
            above = parents[node];
        }
        let mut result = above.and_then(|node| results[node]).unwrap_or(root);
        while let Some(node) = path.pop() {
            result = combine(result, node);
            results[node] = Some(result);
        }
    }
    Ok(results.into_iter().flatten().collect())
}
