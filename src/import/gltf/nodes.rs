//! Where the scene puts each node.

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::accessor::Data;
use super::schema::{Instancing, Node, Root, Scene, fault, follow};
use crate::import::ImportError;

pub struct Placement<'a> {
    /// None in a file that has only meshes.
    pub node: Option<&'a Node>,
    /// An earlier placement.
    pub parent: Option<usize>,
    pub mesh: Option<usize>,
    pub path: String,
    pub world: DAffine3,
    /// The product of its own rotation and those above it, which a scale of 0 leaves whole.
    rotation: DQuat,
    /// Its number among the nodes.
    pub index: Option<usize>,
    /// By `KHR_node_visibility`, on itself or above it.
    pub is_hidden: bool,
}

/// None if the file has no scenes.
pub fn default_scene(root: &Root) -> Result<Option<&Scene>, ImportError> {
    (!root.scenes.is_empty())
        .then(|| follow(&root.scenes, "scenes", root.scene.unwrap_or(0), "scene"))
        .transpose()
}

/// The nodes of the default scene, depth first. With no scene, all nodes; with no node, all meshes.
pub fn placements(root: &Root) -> Result<Vec<Placement<'_>>, ImportError> {
    if root.nodes.is_empty() {
        let bare = |mesh| Placement {
            node: None,
            parent: None,
            mesh: Some(mesh),
            path: format!("meshes[{mesh}]"),
            world: DAffine3::IDENTITY,
            rotation: DQuat::IDENTITY,
            index: None,
            is_hidden: false,
        };
        return Ok((0..root.meshes.len()).map(bare).collect());
    }
    let tops = default_scene(root)?.map_or_else(
        || {
            let children: std::collections::HashSet<_> =
                root.nodes.iter().flat_map(|node| &node.children).collect();
            (0..root.nodes.len()).filter(|index| !children.contains(index)).collect()
        },
        |scene| scene.nodes.clone(),
    );
    let mut placements = Vec::<Placement<'_>>::new();
    let mut is_placed = vec![false; root.nodes.len()];
    let mut pending: Vec<_> = tops.into_iter().rev().map(|index| (index, None::<usize>)).collect();
    while let Some((index, parent)) = pending.pop() {
        let above = parent.map(|parent| &placements[parent]);
        let node = follow(&root.nodes, "nodes", index, above.map_or("scene", |above| &above.path))?;
        let path = format!("nodes[{index}]");
        if std::mem::replace(&mut is_placed[index], true) {
            return Err(fault(&path, "it has two parents, or is its own ancestor"));
        }
        let world = above.map_or(DAffine3::IDENTITY, |above| above.world) * local(node);
        let rotation = above.map_or(DQuat::IDENTITY, |above| above.rotation) * local_rotation(node);
        let is_hidden = above.is_some_and(|above| above.is_hidden)
            || node.extensions.visibility["visible"] == false;
        pending.extend(node.children.iter().rev().map(|&child| (child, Some(placements.len()))));
        node.mesh.map(|mesh| follow(&root.meshes, "meshes", mesh, &path)).transpose()?;
        placements.push(Placement {
            node: Some(node),
            parent,
            mesh: node.mesh,
            path,
            world,
            rotation,
            index: Some(index),
            is_hidden,
        });
    }
    Ok(placements)
}

pub fn local(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => compose(Some(node.translation), node.rotation, node.scale),
    }
}

fn local_rotation(node: &Node) -> DQuat {
    if node.matrix.is_none() {
        return quaternion(node.rotation);
    }
    // An axis that is scaled to nothing follows from the other two.
    let axes = [0, 1, 2].map(|axis| local(node).matrix3.col(axis).try_normalize());
    let axis = |n: usize| axes[n].or_else(|| Some(axes[(n + 1) % 3]?.cross(axes[(n + 2) % 3]?)));
    let matrix = || Some(DAffine3::from_cols(axis(0)?, axis(1)?, axis(2)?, DVec3::ZERO));
    quaternion(matrix().map(|matrix| matrix.to_scale_rotation_translation().1.to_array()))
}

fn quaternion(parts: Option<[f64; 4]>) -> DQuat {
    parts
        .and_then(|parts| DVec4::from(parts).try_normalize())
        .map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.unwrap_or([1.0; 3]).into(),
        quaternion(rotation),
        translation.unwrap_or_default().into(),
    )
}

impl Placement<'_> {
    /// In the level. A sheared node has only a rough rotation.
    pub fn scale_and_rotation(&self) -> (DVec3, DQuat) {
        let (scale, rotation, _) = self.world.to_scale_rotation_translation();
        match scale.abs().min_element() > 0.0 && rotation.is_finite() {
            true => (scale, quaternion(Some(rotation.to_array()))),
            false => (scale.abs(), self.rotation),
        }
    }

    /// How many copies of the mesh it makes.
    pub fn copies(&self, data: &Data<'_>) -> Result<usize, ImportError> {
        let accessors =
            self.instancing().into_iter().flat_map(|instancing| instancing.attributes.values());
        accessors
            .into_iter()
            .try_fold(1, |most, &accessor| Ok(data.count(accessor, &self.path)?.max(most)))
    }

    pub fn transforms(&self, data: &Data<'_>) -> Result<Vec<DAffine3>, ImportError> {
        let (translations, rotations, scales) = (
            self.list("TRANSLATION", data)?,
            self.list("ROTATION", data)?,
            self.list("SCALE", data)?,
        );
        let copy = |index| {
            compose(
                translations.get(index).copied(),
                rotations.get(index).copied(),
                scales.get(index).copied(),
            )
        };
        // Joints place a skinned mesh, and its node does not.
        let world = if self.node.is_some_and(|node| node.skin.is_some()) {
            DAffine3::IDENTITY
        } else {
            self.world
        };
        Ok((0..self.copies(data)?).map(|index| world * copy(index)).collect())
    }

    fn instancing(&self) -> Option<&Instancing> {
        self.node?.extensions.instancing.as_ref()
    }

    fn list<const N: usize>(
        &self,
        name: &str,
        data: &Data<'_>,
    ) -> Result<Vec<[f64; N]>, ImportError> {
        let accessor = self.instancing().and_then(|instancing| instancing.attributes.get(name));
        accessor.map_or(Ok(Vec::new()), |&accessor| data.read(accessor, &self.path))
    }
}
