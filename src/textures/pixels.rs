//! Decoding the usual kinds of image file.

use image::{DynamicImage, ImageDecoder, ImageReader};
use std::io::{self, BufRead, Seek};

use crate::format::images::ImageFormat;

/// The most pixels that an image may have: 8192 x 8192, or as many in another shape.
pub const MAX_PIXELS: u64 = 1 << 26;

/// A decoded image.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixels {
    /// Its width and height.
    pub size: [u32; 2],
    /// Red, green, blue and alpha as the file has them, row by row from the top left.
    pub rgba: Vec<u8>,
}

impl Pixels {
    /// Decodes a PNG, JPEG, TGA, BMP or WebP that is in memory. Only a TGA needs the `ending` of its name.
    ///
    /// # Errors
    /// When it is broken, of another kind, or [too large](MAX_PIXELS).
    pub fn decode(file: &[u8], ending: &str) -> io::Result<Self> {
        decode(io::Cursor::new(file), ending).map(|(pixels, _)| pixels)
    }
}

/// A TGA has no magic bytes, and a file may be misnamed. So the `ending` of its name is only a hint.
pub fn decoder<'a>(
    file: impl BufRead + Seek + 'a,
    ending: &'a str,
) -> io::Result<(impl ImageDecoder, Option<ImageFormat>)> {
    let mut reader = ImageReader::new(file);
    image::ImageFormat::from_extension(ending)
        .into_iter()
        .for_each(|named| reader.set_format(named));
    let reader = reader.with_guessed_format()?;
    let format = reader.format().and_then(|format| match format {
        image::ImageFormat::Png => Some(ImageFormat::Png),
        image::ImageFormat::Jpeg => Some(ImageFormat::Jpeg),
        image::ImageFormat::Tga => Some(ImageFormat::Tga),
        image::ImageFormat::Bmp => Some(ImageFormat::Bmp),
        image::ImageFormat::WebP => Some(ImageFormat::WebP),
        _ => None,
    });
    Ok((reader.into_decoder().map_err(io::Error::other)?, format))
}

pub fn decode(
    file: impl BufRead + Seek,
    ending: &str,
) -> io::Result<(Pixels, Option<ImageFormat>)> {
    let (decoder, format) = decoder(file, ending)?;
    let size = decoder.dimensions().into();
    check_size(size)?;
    let rgba =
        DynamicImage::from_decoder(decoder).map_err(io::Error::other)?.into_rgba8().into_raw();
    Ok((Pixels { size, rgba }, format))
}

pub fn check_size([width, height]: [u32; 2]) -> io::Result<()> {
    match u64::from(width) * u64::from(height) {
        0 => Err(cut_short()),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(io::Error::other(format!(
            "it is {width} x {height}, and the limit is {MAX_PIXELS} pixels (8192 x 8192)"
        ))),
    }
}

pub fn cut_short() -> io::Error {
    io::Error::other("it has no pixels, or is cut short")
}
