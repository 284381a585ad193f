//! From a file, or a lump of a WAD, to pixels.

use image::{ImageFormat, ImageReader};
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::Path;

use super::Image;
use crate::files;
use crate::textures::{Source, wad::Lump, wal::Wal};

pub type Palette = [u8; 768];

/// In a texture whose name starts with `{`, this entry of the palette is a hole.
const HOLE: u8 = 255;

pub enum Failure {
    NeedsPalette,
    Unreadable(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// Quake's `palette.lmp` is the colours alone, and Quake 2's `colormap.pcx` ends with them.
pub fn palette(path: &Path) -> io::Result<Palette> {
    match &files::read(path)?[..] {
        bytes if bytes.len() == size_of::<Palette>() || bytes.starts_with(&[0x0A, 5, 1, 8]) => {
            bytes.last_chunk().copied()
        }
        _ => None,
    }
    .ok_or_else(|| io::Error::other("a palette is 768 bytes, or a PCX image of 256 colours"))
}

pub fn image(source: &Source, name: &str, palette: Option<&Palette>) -> Result<Image, Failure> {
    if let Some(Lump { offset, length, mipmaps, has_palette }) = source.lump {
        let (mut file, mut bytes) = (File::open(&source.path)?, Vec::new());
        file.seek(SeekFrom::Start(offset.into()))?;
        file.take(length.into()).read_to_end(&mut bytes)?;
        let [width, height] = mipmaps.size.map(u64::from);
        // Past the smallest mipmap, and the count of colours.
        let own =
            usize::try_from(u64::from(mipmaps.offsets[3]) + width / 8 * (height / 8) + 2).ok();
        let own = own.and_then(|start| bytes.get(start..)?.first_chunk());
        let palette = if has_palette {
            own.ok_or_else(cut_short)?
        } else {
            palette.ok_or(Failure::NeedsPalette)?
        };
        return indexed(&bytes, mipmaps.offsets[0], mipmaps.size, palette, name);
    }
    let bytes = files::read(&source.path)?;
    if source.is_wal() {
        let wal = Wal::parse(&bytes).ok_or_else(cut_short)?;
        let palette = wal.palette.as_ref().or(palette).ok_or(Failure::NeedsPalette)?;
        return indexed(&bytes, wal.offset, wal.size, palette, name);
    }
    // A TGA has no magic bytes, and a file may be misnamed.
    let format = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(&source.path))?;
    let pixels = ImageReader::with_format(Cursor::new(&bytes), format).decode()?.into_rgba8();
    let jpeg = (format == ImageFormat::Jpeg).then_some(bytes);
    let size = [pixels.width(), pixels.height()];
    (!size.contains(&0))
        .then(|| Image { size, rgba: pixels.into_raw(), jpeg })
        .ok_or_else(cut_short)
}

fn indexed(
    bytes: &[u8],
    offset: u32,
    size: [u32; 2],
    palette: &Palette,
    name: &str,
) -> Result<Image, Failure> {
    let count =
        usize::try_from(u64::from(size[0]) * u64::from(size[1])).ok().filter(|&count| count > 0);
    let indices =
        count.and_then(|count| bytes.get(offset as usize..)?.get(..count)).ok_or_else(cut_short)?;
    let has_holes = name.rsplit('/').next().is_some_and(|base| base.starts_with('{'));
    let colour = |&index: &u8| match palette.as_chunks().0[usize::from(index)] {
        _ if has_holes && index == HOLE => [0; 4],
        [red, green, blue] => [red, green, blue, u8::MAX],
    };
    Ok(Image { size, rgba: indices.iter().flat_map(colour).collect(), jpeg: None })
}

fn cut_short() -> Failure {
    Failure::Unreadable("it has no pixels, or is cut short".into())
}
