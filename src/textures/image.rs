//! An image that can be decoded: a file, a lump of a WAD, or bytes from a level.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Cursor};
use std::path::Path;

use super::ImageError;
use super::catalog::ImageFile;
use super::indexed::{self, Indexed};
use super::palette::Palette;
use super::pixels::{self, Pixels};
use crate::files;
use crate::format::images::ImageFormat;
use crate::level::ImageRef;

/// An image that was found, and was whole then. It holds no pixels.
#[derive(PartialEq, Eq)]
pub struct Image {
    source: Source,
    size: [u32; 2],
    /// None in a WAD or a WAL.
    format: Option<ImageFormat>,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Source {
    File { file: ImageFile, palette: Option<Box<Palette>>, has_holes: bool },
    Stored { name: String, bytes: Vec<u8>, claimed: Option<ImageFormat> },
}

impl Source {
    /// `name` is the texture's.
    pub fn file(file: &ImageFile, name: &str, palette: Option<Palette>) -> Self {
        let palette = palette.filter(|_| file.is_indexed()).map(Box::new);
        Self::File { file: file.clone(), palette, has_holes: indexed::has_holes(file, name) }
    }

    pub(super) fn stored(image: &ImageRef<'_>, bytes: &[u8]) -> Self {
        let name = match image.id.filter(|_| image.name.is_empty()) {
            Some(id) => format!("stored image {}", id.0),
            None => format!("stored image {}", image.name_text()),
        };
        Self::Stored { name, bytes: bytes.into(), claimed: image.format }
    }

    pub fn decode(&self) -> Result<(Pixels, Option<ImageFormat>), ImageError> {
        let decode = || match self {
            Self::Stored {
                claimed: Some(format @ (ImageFormat::Gif | ImageFormat::Dds | ImageFormat::Ktx2)),
                ..
            } => Err(io::Error::other(format!("absp does not decode a .{}", format.ending()))),
            Self::Stored { bytes, claimed, .. } => {
                pixels::decode(Cursor::new(bytes), claimed.map_or("", ImageFormat::ending))
            }
            Self::File { file, palette, has_holes } if file.is_indexed() => {
                Ok((Indexed::read(file, palette.as_deref())?.pixels(*has_holes), None))
            }
            Self::File { file, .. } => {
                let opened = File::open(&file.path)?;
                files::check_size(opened.metadata()?.len())?;
                pixels::decode(BufReader::new(opened), file.extension)
            }
        };
        decode().map_err(ImageError::at(self.label()))
    }

    fn label(&self) -> &Path {
        match self {
            Self::File { file, .. } => &file.path,
            Self::Stored { name, .. } => name.as_ref(),
        }
    }
}

impl Image {
    /// Decodes it once, so that a broken file is known before any job starts.
    pub(super) fn open(source: Source) -> Result<Self, ImageError> {
        let (Pixels { size, .. }, format) = source.decode()?;
        Ok(Self { source, size, format })
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Its file, which may be a WAD. None if the level holds it.
    pub fn path(&self) -> Option<&Path> {
        matches!(self.source, Source::File { .. }).then(|| self.source.label())
    }

    /// Reads its pixels, row by row from the top left: red, green, blue and alpha as the file has them.
    ///
    /// # Errors
    /// When the file has changed since it was found.
    pub fn decode(&self) -> Result<Vec<u8>, ImageError> {
        match self.source.decode()?.0 {
            Pixels { size, rgba } if size == self.size => Ok(rgba),
            _ => Err(ImageError::at(self.source.label())(io::Error::other("its size has changed"))),
        }
    }

    #[cfg(feature = "export")]
    pub(crate) fn format(&self) -> Option<ImageFormat> {
        self.format
    }

    /// Writes its whole file.
    #[cfg(feature = "export")]
    pub(crate) fn copy_to(&self, out: &mut impl io::Write) -> io::Result<()> {
        match &self.source {
            Source::File { file, .. } => io::copy(&mut File::open(&file.path)?, out).map(drop),
            Source::Stored { bytes, .. } => out.write_all(bytes),
        }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Image")
            .field(&self.source.label())
            .field(&self.size)
            .field(&self.format)
            .finish()
    }
}
