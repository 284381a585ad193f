//! A mesh's default pose: its morph targets at their stated weights, and then its skin on its joints.

use glam::{DMat3, DMat4, DVec3};

use super::accessor::Data;
use super::nodes::{Placement, local};
use super::schema::{Primitive, Root, fault, follow};
use crate::format::Vertex;
use crate::import::ImportError;
use crate::vector::dvec3;

/// Each is a pass over the vertices, and a small file can name one accessor any number of times.
const MAX_TARGETS: usize = 64;
const MAX_SETS_OF_JOINTS: usize = 4;

pub struct Pose<'a> {
    weights: &'a [f64],
    /// What each joint does to a vertex. Empty with no skin.
    joints: Vec<DMat4>,
}

/// Where each node is. One outside the scene has only its own transform.
pub fn node_matrices(root: &Root, placements: &[Placement<'_>]) -> Vec<DMat4> {
    let mut matrices: Vec<_> = root.nodes.iter().map(|node| local(node).into()).collect();
    for (index, placement) in placements.iter().filter_map(|one| Some((one.index?, one))) {
        matrices[index] = placement.world.into();
    }
    matrices
}

impl<'a> Pose<'a> {
    pub fn of(
        placement: &Placement<'a>,
        mesh: usize,
        root: &'a Root,
        nodes: &[DMat4],
        data: &Data<'_>,
    ) -> Result<Self, ImportError> {
        let own = placement.node.and_then(|node| node.weights.as_deref());
        let mut pose =
            Self { weights: own.unwrap_or(&root.meshes[mesh].weights), joints: Vec::new() };
        if let Some((index, skin)) =
            placement.node.and_then(|node| Some((node.skin?, root.skins.get(node.skin?)?)))
        {
            let path = &format!("skins[{index}]");
            let inverses = skin
                .inverse_bind_matrices
                .map_or(Ok(Vec::new()), |accessor| data.read(accessor, path))?;
            for (number, &joint) in skin.joints.iter().enumerate() {
                let inverse = inverses.get(number).map_or(DMat4::IDENTITY, DMat4::from_cols_array);
                pose.joints.push(*follow(nodes, "nodes", joint, path)? * inverse);
            }
        }
        Ok(pose)
    }

    /// Returns whether it mirrors them, so that their faces must be turned.
    pub fn apply(
        &self,
        vertices: &mut [Vertex],
        primitive: &Primitive,
        data: &Data<'_>,
        path: &str,
    ) -> Result<bool, ImportError> {
        let targets = primitive.targets.iter().zip(self.weights).filter(|target| *target.1 != 0.0);
        if targets.clone().count() > MAX_TARGETS {
            return Err(fault(
                path,
                format!("it passes the limit of {MAX_TARGETS} morph targets with a weight"),
            ));
        }
        for (target, &weight) in targets {
            let changes = |name| {
                target.get(name).map_or(Ok(Vec::new()), |&accessor| data.read(accessor, path))
            };
            let moved = |value: [f32; 3], change: [f64; 3]| {
                (dvec3(value) + weight * DVec3::from(change)).as_vec3().into()
            };
            for (vertex, change) in vertices.iter_mut().zip(changes("POSITION")?) {
                vertex.position = moved(vertex.position, change);
            }
            for (vertex, change) in vertices.iter_mut().zip(changes("NORMAL")?) {
                vertex.normal = moved(vertex.normal, change);
            }
        }

        let mut blends = Vec::new();
        for set in (0..MAX_SETS_OF_JOINTS).filter(|_| !self.joints.is_empty()) {
            let accessors = ["JOINTS", "WEIGHTS"]
                .map(|name| primitive.attributes.get(&format!("{name}_{set}")));
            let [Some(&joints), Some(&weights)] = accessors else { break };
            blends.resize(vertices.len(), DMat4::ZERO);
            let influences =
                data.read::<4>(joints, path)?.into_iter().zip(data.read::<4>(weights, path)?);
            for (blend, (joints, weights)) in blends.iter_mut().zip(influences) {
                for (joint, weight) in joints.into_iter().zip(weights).filter(|pair| pair.1 != 0.0)
                {
                    *blend +=
                        *follow(&self.joints, "its skin's joints", joint as usize, path)? * weight;
                }
            }
        }
        let mut handedness = 0.0;
        // The last element is the sum of the weights, which rounding may have left short of 1.
        for (vertex, blend) in vertices.iter_mut().zip(blends).filter(|pair| pair.1.w_axis.w > 0.0)
        {
            let (blend, linear) = (blend / blend.w_axis.w, DMat3::from_mat4(blend));
            vertex.position =
                (blend * dvec3(vertex.position).extend(1.0)).truncate().as_vec3().into();
            let normal = linear.transpose().try_inverse().unwrap_or(linear) * dvec3(vertex.normal);
            vertex.normal = normal.normalize_or_zero().as_vec3().into();
            handedness += linear.determinant().signum();
        }
        Ok(handedness < 0.0)
    }
}
