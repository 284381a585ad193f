//! The hierarchy of nodes that places the meshes, at the first key of each track.

use glam::{DAffine3, DQuat, DVec3};
use rustc_hash::FxHashMap;

use super::chunks::{Chunk, NodeHeader, Record, Track, id};
use crate::import::ImportError;
use crate::import::transform::inherit;
use crate::scene::Place;
use crate::vector::dvec3;

pub struct Node {
    /// The mesh that it is an instance of, if it is an object's node.
    pub object: Option<Vec<u8>>,
    pub place: Place,
    pub is_animated: bool,
    id: u16,
    parent: u16,
    local: DAffine3,
    pivot: DVec3,
}

const NO_PARENT: u16 = 0xFFFF;

pub fn read(mut keyframer: Chunk<'_>, nodes: &mut Vec<Node>) -> Result<(), ImportError> {
    while let Some(chunk) = keyframer.child()? {
        if (id::FIRST_NODE..=id::LAST_NODE).contains(&chunk.id) {
            // Old files have no ids, and number their nodes in order.
            nodes.push(read_node(chunk, nodes.len() as u16)?);
        }
    }
    Ok(())
}

fn read_node(mut chunk: Chunk<'_>, id: u16) -> Result<Node, ImportError> {
    fn first_key<T: Record>(
        track: &mut Chunk<'_>,
        node: &mut Node,
    ) -> Result<Option<T>, ImportError> {
        let Track { keys, first } = track.read::<Track<T>>()?;
        node.is_animated |= keys > 1;
        Ok(first.map(|key| key.value))
    }
    let mut node = Node {
        object: None,
        place: chunk.place(),
        is_animated: false,
        id,
        parent: NO_PARENT,
        local: DAffine3::IDENTITY,
        pivot: DVec3::ZERO,
    };
    let (mut position, mut rotation, mut scale) = (DVec3::ZERO, DQuat::IDENTITY, DVec3::ONE);
    while let Some(mut part) = chunk.child()? {
        match part.id {
            id::NODE_ID => node.id = part.read()?,
            id::NODE_HEADER => {
                let NodeHeader { name, parent } = part.read()?;
                (node.object, node.parent) =
                    ((chunk.id == id::OBJECT_NODE).then_some(name.0), parent);
            }
            id::PIVOT => node.pivot = dvec3(part.read()?),
            id::POSITION => position = first_key(&mut part, &mut node)?.map_or(position, dvec3),
            id::SCALE => scale = first_key(&mut part, &mut node)?.map_or(scale, dvec3),
            id::ROTATION => {
                if let Some((angle, axis)) = first_key::<(f32, _)>(&mut part, &mut node)?
                    && let Some(axis) = dvec3(axis).try_normalize()
                {
                    rotation = DQuat::from_axis_angle(axis, -f64::from(angle));
                }
            }
            _ => {}
        }
    }
    node.local = DAffine3::from_scale_rotation_translation(scale, rotation, position);
    Ok(node)
}

/// For each node, from its object's own coordinates to the world's.
pub fn placements(nodes: &[Node]) -> Result<Vec<DAffine3>, ImportError> {
    let by_id: FxHashMap<_, _> =
        nodes.iter().enumerate().rev().map(|(index, node)| (node.id, index)).collect();
    let parent = |(index, node): (usize, &Node)| {
        by_id
            .get(&node.parent)
            .copied()
            .filter(|&parent| node.parent != NO_PARENT && parent != index)
    };
    let parents: Vec<_> = nodes.iter().enumerate().map(parent).collect();
    let worlds = inherit(&parents, DAffine3::IDENTITY, |above, index| above * nodes[index].local)
        .map_err(|index| {
        ImportError::new(nodes[index].place.clone(), "a node is its own ancestor")
    })?;
    Ok(worlds
        .into_iter()
        .zip(nodes)
        .map(|(world, node)| world * DAffine3::from_translation(-node.pivot))
        .collect())
}
