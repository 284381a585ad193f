//! Where the scene puts each mesh.

use glam::{DAffine3, DMat4, DQuat, DVec4};

use super::accessor::Data;
use super::schema::{Instancing, Node, Root, fault, follow};
use crate::import::ImportError;

pub struct Placement<'a> {
    pub mesh: usize,
    pub path: String,
    world: DAffine3,
    instancing: Option<&'a Instancing>,
}

/// The meshes of the default scene. With no scene, those of all nodes; with no node, all meshes.
pub fn placements(root: &Root) -> Result<Vec<Placement<'_>>, ImportError> {
    if root.nodes.is_empty() {
        let bare = |mesh| Placement {
            mesh,
            path: format!("meshes[{mesh}]"),
            world: DAffine3::IDENTITY,
            instancing: None,
        };
        return Ok((0..root.meshes.len()).map(bare).collect());
    }
    let tops = if root.scenes.is_empty() {
        let children: std::collections::HashSet<_> =
            root.nodes.iter().flat_map(|node| &node.children).collect();
        (0..root.nodes.len()).filter(|index| !children.contains(index)).collect()
    } else {
        follow(&root.scenes, "scenes", root.scene.unwrap_or(0), "scene")?.nodes.clone()
    };
    let mut placements = Vec::new();
    let mut is_placed = vec![false; root.nodes.len()];
    let mut pending: Vec<_> =
        tops.into_iter().rev().map(|index| (index, None, DAffine3::IDENTITY)).collect();
    while let Some((index, parent, above)) = pending.pop() {
        let from = parent.map_or_else(|| "scene".into(), |parent| format!("nodes[{parent}]"));
        let node = follow(&root.nodes, "nodes", index, &from)?;
        let path = format!("nodes[{index}]");
        if std::mem::replace(&mut is_placed[index], true) {
            return Err(fault(&path, "it has two parents, or is its own ancestor"));
        }
        let world = above * local(node);
        pending.extend(node.children.iter().rev().map(|&child| (child, Some(index), world)));
        if let Some(mesh) = node.mesh {
            follow(&root.meshes, "meshes", mesh, &path)?;
            // Joints place a skinned mesh, and its node does not.
            let world = if node.skin.is_some() { DAffine3::IDENTITY } else { world };
            placements.push(Placement {
                mesh,
                path,
                world,
                instancing: node.extensions.instancing.as_ref(),
            });
        }
    }
    Ok(placements)
}

fn local(node: &Node) -> DAffine3 {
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
            self.instancing.iter().flat_map(|instancing| instancing.attributes.values());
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
        Ok((0..self.copies(data)?).map(|index| self.world * copy(index)).collect())
    }

    fn list<const N: usize>(
        &self,
        name: &str,
        data: &Data<'_>,
    ) -> Result<Vec<[f64; N]>, ImportError> {
        let accessor = self.instancing.and_then(|instancing| instancing.attributes.get(name));
        accessor.map_or(Ok(Vec::new()), |&accessor| data.read(accessor, &self.path))
    }
}
