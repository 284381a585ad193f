//! The names and sizes of the textures in a Quake or Half-Life WAD.

use binrw::{BinRead, io::Cursor};

#[binrw::binread]
#[br(little, magic = b"WAD")]
struct Header {
    #[br(temp, assert(matches!(version, b'2' | b'3')))]
    version: u8,
    count: u32,
    directory: u32,
}

#[derive(BinRead)]
#[br(little)]
struct Entry {
    offset: u32,
    #[br(pad_before = 8)]
    kind: u8,
    #[br(pad_before = 3)]
    name: [u8; 16],
}

/// The start of a texture with mipmaps.
#[derive(BinRead)]
#[br(little)]
struct Texture {
    #[br(pad_before = 16)]
    size: [u32; 2],
}

/// The kinds of entry that are textures, in Half-Life and in Quake.
const TEXTURE_KINDS: [u8; 2] = [0x43, 0x44];

/// # Errors
/// The offset of what could not be read.
pub fn textures(bytes: &[u8]) -> Result<Vec<(String, [u32; 2])>, u64> {
    fn read<T: for<'a> BinRead<Args<'a> = ()>>(bytes: &[u8], offset: u64) -> Result<T, u64> {
        let rest =
            usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)).ok_or(offset)?;
        T::read_le(&mut Cursor::new(rest)).map_err(|_| offset)
    }
    const ENTRY_SIZE: u64 = 32;
    let Header { count, directory } = read(bytes, 0)?;
    let mut textures = Vec::new();
    for index in 0..u64::from(count) {
        let entry: Entry = read(bytes, u64::from(directory) + index * ENTRY_SIZE)?;
        if TEXTURE_KINDS.contains(&entry.kind) {
            let name = entry.name.split(|&byte| byte == 0).next().unwrap_or_default();
            textures.push((
                crate::import::names::lower_case(name),
                read::<Texture>(bytes, entry.offset.into())?.size,
            ));
        }
    }
    Ok(textures)
}
