//! Writes records without validating them, and in any placement, which the crate never does.

use absp::RawMap;
use absp::format::{DirEntry, Header};
use binrw::{BinWrite, io::Cursor};

pub fn bytes_of<T: for<'a> BinWrite<Args<'a> = ()>>(value: &T) -> Vec<u8> {
    let mut cursor = Cursor::new(Vec::new());
    value.write_le(&mut cursor).unwrap();
    cursor.into_inner()
}

/// Puts the lumps in `order`, each after a gap of so many bytes.
pub fn placed(raw: &RawMap<'_>, order: [usize; 4], gaps: [usize; 4]) -> Vec<u8> {
    let lumps = [
        bytes_of(&raw.nodes.to_vec()),
        bytes_of(&raw.leaves.to_vec()),
        bytes_of(&raw.polygons.to_vec()),
        bytes_of(&raw.materials.to_vec()),
    ];
    let mut header = Header { magic: raw.magic, version: 1, directory: [DirEntry::default(); 4] };
    let mut file = vec![0; size_of::<Header>()];
    for (lump, gap) in order.into_iter().zip(gaps) {
        file.resize(file.len() + gap, 0xEE);
        header.directory[lump] =
            DirEntry { offset: file.len() as i32, length: lumps[lump].len() as i32 };
        file.extend(&lumps[lump]);
    }
    file[..size_of::<Header>()].copy_from_slice(&bytes_of(&header));
    file
}

pub fn packed(raw: &RawMap<'_>) -> Vec<u8> {
    placed(raw, [0, 1, 2, 3], [0; 4])
}

/// A copy of a file with one 32-bit word changed.
pub fn with_word(file: &[u8], offset: usize, word: i32) -> Vec<u8> {
    let mut file = file.to_vec();
    file[offset..offset + 4].copy_from_slice(&word.to_le_bytes());
    file
}
