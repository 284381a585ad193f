//! Writes records without validating them, and in any placement, which the crate never does.

use absp::RawLevel;

use super::super::encode::bytes_of;

pub const HEADER_SIZE: usize = 136;

/// Puts the lumps in `order`, each after a gap of so many bytes.
pub fn placed(raw: &RawLevel<'_>, order: [usize; 16], gaps: [usize; 16]) -> Vec<u8> {
    let lumps = [
        bytes_of(&raw.nodes.to_vec()),
        bytes_of(&raw.leaves.to_vec()),
        bytes_of(&raw.polygons.to_vec()),
        bytes_of(&raw.materials.to_vec()),
        bytes_of(&raw.planes.to_vec()),
        bytes_of(&raw.vertices.to_vec()),
        bytes_of(&raw.triangles.to_vec()),
        bytes_of(&raw.bvh.to_vec()),
        bytes_of(&raw.models.to_vec()),
        bytes_of(&raw.entities.to_vec()),
        bytes_of(&raw.pairs.to_vec()),
        bytes_of(&raw.clusters.to_vec()),
        bytes_of(&raw.cluster_polygons.to_vec()),
        bytes_of(&raw.extensions.to_vec()),
        bytes_of(&raw.settings.to_vec()),
        raw.bytes.to_vec(),
    ];
    let mut file = [raw.magic, 2_i32.to_le_bytes()].concat();
    file.resize(HEADER_SIZE, 0);
    for (lump, gap) in order.into_iter().zip(gaps) {
        file.resize(file.len() + gap, 0xEE);
        let entry = [file.len(), lumps[lump].len()].map(|number| (number as i32).to_le_bytes());
        file[8 + 8 * lump..][..8].copy_from_slice(entry.as_flattened());
        file.extend(&lumps[lump]);
    }
    file
}

pub fn packed(raw: &RawLevel<'_>) -> Vec<u8> {
    placed(raw, std::array::from_fn(|lump| lump), [0; 16])
}

pub fn reversed(raw: &RawLevel<'_>, gap: usize) -> Vec<u8> {
    placed(raw, std::array::from_fn(|place| 15 - place), [gap; 16])
}
