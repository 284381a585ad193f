//! The textures in a WAD of Quake (WAD2) or of Half-Life (WAD3).

use binrw::{BinRead, BinResult};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

#[derive(BinRead)]
#[br(little, magic = b"WAD")]
struct Header {
    #[br(assert(matches!(version, b'2' | b'3')))]
    version: u8,
    count: u32,
    directory: u32,
}

#[derive(BinRead)]
#[br(little)]
struct DirectoryEntry {
    offset: u32,
    length: u32,
    #[br(pad_before = 4)]
    kind: u8,
    #[br(pad_before = 3)]
    name: [u8; 16],
}

/// The start of a texture.
#[derive(BinRead, Clone, Copy, Debug, PartialEq, Eq)]
#[br(little)]
pub struct Mipmaps {
    #[br(pad_before = 16)]
    pub size: [u32; 2],
    /// Of the pixels, at full size and then halved three times.
    pub offsets: [u32; 4],
}

/// Where a texture is in its WAD.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lump {
    pub offset: u32,
    pub length: u32,
    pub mipmaps: Mipmaps,
    pub own_palette: Option<OwnPalette>,
}

/// Where a WAD has a texture's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnPalette {
    /// In Half-Life, each texture has its own.
    AfterPixels,
    /// In Quake, some WADs have a lump with the game's, at this offset.
    At(u32),
}

/// The kinds of entry that are textures, in Half-Life and in Quake.
const TEXTURE_KINDS: [u8; 2] = [0x43, 0x44];
const PALETTE_KIND: u8 = 0x40;
const ENTRY_SIZE: u64 = 32;

/// Whether a file starts as such a WAD does. Those of Doom and of other games do not.
pub fn is_wad(path: &Path) -> bool {
    path.is_file() && File::open(path).is_ok_and(|mut file| read_at::<Header>(&mut file, 0).is_ok())
}

/// Each texture, with its name in lower case.
pub fn textures(path: &Path) -> io::Result<Vec<(String, Lump)>> {
    let file = &mut BufReader::new(File::open(path)?);
    let Header { version, count, directory } = read_at(file, 0)?;
    let (mut textures, mut own_palette) =
        (Vec::new(), (version == b'3').then_some(OwnPalette::AfterPixels));
    for index in 0..u64::from(count) {
        let DirectoryEntry { offset, length, kind, name } =
            read_at(file, u64::from(directory) + index * ENTRY_SIZE)?;
        if TEXTURE_KINDS.contains(&kind) {
            let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
            let mipmaps = read_at(file, offset.into())?;
            let lump = Lump { offset, length, mipmaps, own_palette: None };
            textures.push((crate::encoding::lower_case(name), lump));
        } else if kind == PALETTE_KIND && name[..8].eq_ignore_ascii_case(b"palette\0") {
            own_palette.get_or_insert(OwnPalette::At(offset));
        }
    }
    textures.iter_mut().for_each(|texture| texture.1.own_palette = own_palette);
    Ok(textures)
}

fn read_at<T: for<'a> BinRead<Args<'a> = ()>>(
    file: &mut (impl Read + Seek),
    offset: u64,
) -> io::Result<T> {
    let read: BinResult<T> =
        file.seek(SeekFrom::Start(offset)).map_err(Into::into).and_then(|_| T::read_le(file));
    read.map_err(|_| io::Error::other(format!("byte {offset}: not a whole WAD2 or WAD3 file")))
}
