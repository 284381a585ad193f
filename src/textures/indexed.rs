//! The pixels of a texture in a WAD, or of a WAL.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use super::catalog::ImageFile;
use super::palette::{self, Palette};
use super::pixels::{Pixels, check_size, cut_short};
use super::wad::{Lump, OwnPalette};
use super::wal::Wal;
use crate::files;

/// In a WAL, and in a texture whose name starts with `{`, this entry of the palette is a hole.
const HOLE: u8 = 255;

#[derive(Debug, thiserror::Error)]
#[error("it needs a palette")]
struct NeedsPalette;

pub fn needs_palette(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<NeedsPalette>())
}

/// `name` is a texture's.
pub fn has_holes(file: &ImageFile, name: &str) -> bool {
    file.is_wal() || name.rsplit('/').next().is_some_and(|base| base.starts_with('{'))
}

pub struct Indexed {
    size: [u32; 2],
    pub indices: Vec<u8>,
    palette: Palette,
}

impl Indexed {
    /// `given` serves a file that has no palette of its own.
    pub fn read(source: &ImageFile, given: Option<&Palette>) -> io::Result<Self> {
        let needed = || given.copied().ok_or_else(|| io::Error::other(NeedsPalette));
        let Some(Lump { offset, length, mipmaps, own_palette }) = source.lump else {
            let bytes = files::read(&source.path)?;
            let wal = Wal::parse(&bytes).ok_or_else(cut_short)?;
            check_size(wal.size)?;
            return Self::new(&bytes, wal.offset, wal.size, wal.palette.map_or_else(needed, Ok)?);
        };
        check_size(mipmaps.size)?;
        let mut file = File::open(&source.path)?;
        files::check_size(file.metadata()?.len())?;
        let mut read = |offset: u32, length: u32| {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(offset.into()))?;
            (&file).take(length.into()).read_to_end(&mut bytes).map(|_| bytes)
        };
        let bytes = read(offset, length)?;
        let palette = match own_palette {
            Some(OwnPalette::AfterPixels) => {
                let [width, height] = mipmaps.size.map(u64::from);
                // Past the smallest mipmap, and the count of colours.
                let start =
                    usize::try_from(u64::from(mipmaps.offsets[3]) + width / 8 * (height / 8) + 2);
                start
                    .ok()
                    .and_then(|start| palette::from_bytes(bytes.get(start..)?))
                    .ok_or_else(cut_short)?
            }
            Some(OwnPalette::At(offset)) if given.is_none() => {
                palette::from_bytes(&read(offset, size_of::<Palette>() as u32)?)
                    .ok_or_else(cut_short)?
            }
            _ => needed()?,
        };
        Self::new(&bytes, mipmaps.offsets[0], mipmaps.size, palette)
    }

    fn new(bytes: &[u8], offset: u32, size: [u32; 2], palette: Palette) -> io::Result<Self> {
        let count = size[0] as usize * size[1] as usize;
        let indices = bytes.get(offset as usize..).and_then(|rest| rest.get(..count));
        Ok(Self { size, indices: indices.ok_or_else(cut_short)?.into(), palette })
    }

    pub fn pixels(&self, has_holes: bool) -> Pixels {
        let colour = |&index: &u8| match self.palette[usize::from(index)] {
            _ if has_holes && index == HOLE => [0; 4],
            [red, green, blue] => [red, green, blue, u8::MAX],
        };
        Pixels { size: self.size, rgba: self.indices.iter().flat_map(colour).collect() }
    }
}
