//! Where the scene puts each node.

use glam::{DAffine3, DMat4, DQuat, DVec4};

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

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    let rotation = rotation
        .and_then(|rotation| DVec4::from(rotation).try_normalize())
        .map_or(DQuat::IDENTITY, DQuat::from_vec4);
    DAffine3::from_scale_rotation_translation(
        scale.unwrap_or([1.0; 3]).into(),
        rotation,
        translation.unwrap_or_default().into(),
    )
}

impl Placement<'_> {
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
