//! From a file, or a lump of a WAD, to pixels.

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use super::catalog::ImageFile;
use super::{ImageError, wad::Lump, wal::Wal};
use crate::files;

/// The most pixels that an image may have: 8192 x 8192, or as many in another shape.
pub const MAX_PIXELS: u64 = 1 << 26;

pub(super) type Palette = [u8; 768];

/// In a texture whose name starts with `{`, this entry of the palette is a hole.
const HOLE: u8 = 255;

/// An image that was found, and was whole then. It holds no pixels.
#[derive(Debug, PartialEq, Eq)]
pub struct Image {
    source: ImageFile,
    palette: Option<Arc<Palette>>,
    has_holes: bool,
    size: [u32; 2],
    /// None in a WAD or a WAL.
    format: Option<ImageFormat>,
}

struct Decoded {
    size: [u32; 2],
    format: Option<ImageFormat>,
    rgba: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
#[error("it needs a palette")]
pub(super) struct NeedsPalette;

impl Image {
    /// Decodes it once, so that a broken file is known before any job starts. `name` is the texture's.
    pub(super) fn open(
        source: &ImageFile,
        name: &str,
        palette: Option<Arc<Palette>>,
    ) -> Result<Self, ImageError> {
        let has_holes = name.rsplit('/').next().is_some_and(|base| base.starts_with('{'));
        let image = Self { source: source.clone(), palette, has_holes, size: [0; 2], format: None };
        let Decoded { size, format, .. } = image.read().map_err(ImageError::at(&source.path))?;
        Ok(Self { size, format, ..image })
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its file, which may be a WAD.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// Reads its pixels, row by row from the top left: red, green and blue in sRGB, then alpha.
    ///
    /// # Errors
    /// When the file has changed since it was found.
    pub fn decode(&self) -> Result<Vec<u8>, ImageError> {
        let same_size = |Decoded { size, rgba, .. }| {
            (size == self.size)
                .then_some(rgba)
                .ok_or_else(|| io::Error::other("its size has changed"))
        };
        self.read().and_then(same_size).map_err(ImageError::at(self.path()))
    }

    #[cfg(feature = "export")]
    pub(crate) fn format(&self) -> Option<ImageFormat> {
        self.format
    }

    fn read(&self) -> io::Result<Decoded> {
        let mut file = File::open(self.path())?;
        files::check_size(file.metadata()?.len())?;
        let given = || self.palette.as_deref().ok_or_else(|| io::Error::other(NeedsPalette));
        if let Some(Lump { offset, length, mipmaps, has_palette }) = self.source.lump {
            check_size(mipmaps.size)?;
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(offset.into()))?;
            file.take(length.into()).read_to_end(&mut bytes)?;
            let [width, height] = mipmaps.size.map(u64::from);
            // Past the smallest mipmap, and the count of colours.
            let own = usize::try_from(u64::from(mipmaps.offsets[3]) + width / 8 * (height / 8) + 2);
            let own = own.ok().and_then(|start| bytes.get(start..)?.first_chunk());
            let palette = if has_palette { own.ok_or_else(cut_short)? } else { given()? };
            return self.indexed(&bytes, mipmaps.offsets[0], mipmaps.size, palette);
        }
        if self.source.is_wal() {
            let bytes = files::read(self.path())?;
            let wal = Wal::parse(&bytes).ok_or_else(cut_short)?;
            check_size(wal.size)?;
            let palette = wal.palette.as_ref().map_or_else(given, Ok)?;
            return self.indexed(&bytes, wal.offset, wal.size, palette);
        }
        // A TGA has no magic bytes, and a file may be misnamed.
        let mut reader = ImageReader::new(BufReader::new(file));
        ImageFormat::from_path(self.path()).into_iter().for_each(|named| reader.set_format(named));
        let reader = reader.with_guessed_format()?;
        let (format, decoder) = (reader.format(), reader.into_decoder().map_err(io::Error::other)?);
        let size = decoder.dimensions().into();
        check_size(size)?;
        let pixels = DynamicImage::from_decoder(decoder).map_err(io::Error::other)?;
        Ok(Decoded { size, format, rgba: pixels.into_rgba8().into_raw() })
    }

    fn indexed(
        &self,
        bytes: &[u8],
        offset: u32,
        size: [u32; 2],
        palette: &Palette,
    ) -> io::Result<Decoded> {
        let count = size[0] as usize * size[1] as usize;
        let indices = bytes.get(offset as usize..).and_then(|rest| rest.get(..count));
        let colour = |&index: &u8| match palette.as_chunks().0[usize::from(index)] {
            _ if self.has_holes && index == HOLE => [0; 4],
            [red, green, blue] => [red, green, blue, u8::MAX],
        };
        let rgba = indices.ok_or_else(cut_short)?.iter().flat_map(colour).collect();
        Ok(Decoded { size, format: None, rgba })
    }
}

/// Quake's `palette.lmp` is the colours alone, and Quake 2's `colormap.pcx` ends with them.
pub(super) fn palette(path: &Path) -> io::Result<Palette> {
    match &files::read(path)?[..] {
        bytes if bytes.len() == size_of::<Palette>() || bytes.starts_with(&[0x0A, 5, 1, 8]) => {
            bytes.last_chunk().copied()
        }
        _ => None,
    }
    .ok_or_else(|| io::Error::other("a palette is 768 bytes, or a PCX image of 256 colours"))
}

fn check_size([width, height]: [u32; 2]) -> io::Result<()> {
    match u64::from(width) * u64::from(height) {
        0 => Err(cut_short()),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(io::Error::other(format!(
            "it is {width} x {height}, and the limit is {MAX_PIXELS} pixels (8192 x 8192)"
        ))),
    }
}

fn cut_short() -> io::Error {
    io::Error::other("it has no pixels, or is cut short")
}
