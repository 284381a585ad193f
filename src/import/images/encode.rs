//! What kind of image some bytes are, and the images that an importer makes itself.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageDecoder, ImageEncoder};
use imagesize::ImageType;
use rustc_hash::FxHashSet;
use std::io::{self, Cursor};

use crate::files;
use crate::format::images::ImageFormat;
use crate::textures::catalog::ImageFile;
use crate::textures::palette::Palette;
use crate::textures::pixels::{self, Pixels};
use crate::textures::wal::Wal;

/// In Quake's palette, the colours from this one on ignore the light.
const FIRST_FULL_BRIGHT: u8 = 224;

/// From the header alone.
pub fn size_of(file: &ImageFile) -> Option<[u32; 2]> {
    let size = match file.lump {
        Some(lump) => lump.mipmaps.size,
        None if file.is_wal() => Wal::parse(&files::read(&file.path).ok()?)?.size,
        None => {
            imagesize::size(&file.path).ok().map(|size| [size.width as u32, size.height as u32])?
        }
    };
    (!size.contains(&0)).then_some(size)
}

/// From the header alone. What is no image must not get into a level, which others will be given.
pub fn identify(bytes: &[u8], ending: &str) -> io::Result<(ImageFormat, [u32; 2])> {
    // A game may decode these, though we do not.
    let other = match imagesize::image_type(bytes) {
        Ok(ImageType::Gif) => Some(ImageFormat::Gif),
        Ok(ImageType::Dds(_)) => Some(ImageFormat::Dds),
        Ok(ImageType::Ktx2) => Some(ImageFormat::Ktx2),
        _ => None,
    };
    let (format, size) = if other.is_some() {
        let size = imagesize::blob_size(bytes).map_err(io::Error::other)?;
        (other, [size.width as u32, size.height as u32])
    } else {
        let (decoder, format) = pixels::decoder(Cursor::new(bytes), ending)?;
        (format, decoder.dimensions().into())
    };
    pixels::check_size(size)?;
    Ok((format.ok_or_else(|| io::Error::other("its format is not known"))?, size))
}

/// With no alpha, if it is all opaque.
pub fn png(Pixels { size: [width, height], rgba }: &Pixels) -> io::Result<Vec<u8>> {
    let (mut bytes, pixels) = (Vec::new(), rgba.as_chunks::<4>().0);
    // Few colours compress best as they are.
    let is_paletted = pixels.iter().take(1 << 12).collect::<FxHashSet<_>>().len() <= 256;
    let filter = if is_paletted { FilterType::NoFilter } else { FilterType::Adaptive };
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Default, filter);
    let written = if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
        let rgb: Vec<_> =
            pixels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        encoder.write_image(&rgb, *width, *height, ExtendedColorType::Rgb8)
    } else {
        encoder.write_image(rgba, *width, *height, ExtendedColorType::Rgba8)
    };
    written.map(|()| bytes).map_err(io::Error::other)
}

/// The full-bright pixels of a texture of Quake, on black. None if it has none.
pub fn glow_of_indices(pixels: Pixels, indices: &[u8]) -> Option<Pixels> {
    glow(pixels, |number, _| indices[number] >= FIRST_FULL_BRIGHT)
}

/// The same for one that has lost its indices. A colour that the palette has twice does not count.
pub fn glow_of_colours(pixels: Pixels, palette: &Palette) -> Option<Pixels> {
    let (lit, bright) = palette.split_at(FIRST_FULL_BRIGHT.into());
    let bright: FxHashSet<_> = bright.iter().filter(|colour| !lit.contains(colour)).collect();
    glow(pixels, |_, colour| bright.contains(&colour))
}

fn glow(mut pixels: Pixels, is_bright: impl Fn(usize, [u8; 3]) -> bool) -> Option<Pixels> {
    let mut has_any = false;
    for (number, pixel) in pixels.rgba.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let [red, green, blue, alpha] = *pixel;
        let glows = alpha > 0 && is_bright(number, [red, green, blue]);
        *pixel = if glows { [red, green, blue, u8::MAX] } else { [0, 0, 0, u8::MAX] };
        has_any |= pixel[..3] != [0; 3];
    }
    has_any.then_some(pixels)
}

/// Mixes two images, each stretched to the size of the one with more pixels. One that is absent is white.
pub fn combine(
    images: [Option<&Pixels>; 2],
    mix: impl Fn([[u8; 4]; 2]) -> [u8; 4],
) -> Option<Pixels> {
    let size @ [width, height] =
        images.into_iter().flatten().max_by_key(|image| image.rgba.len())?.size;
    let at = |x: u32, y: u32| {
        images.map(|image| {
            let Some(Pixels { size: [own_width, own_height], rgba }) = image else {
                return [u8::MAX; 4];
            };
            let scaled =
                |at: u32, own: u32, whole: u32| u64::from(at) * u64::from(own) / u64::from(whole);
            let number = scaled(y, *own_height, height) * u64::from(*own_width)
                + scaled(x, *own_width, width);
            rgba.as_chunks().0[number as usize]
        })
    };
    let rgba =
        (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).flat_map(|(x, y)| mix(at(x, y)));
    Some(Pixels { size, rgba: rgba.collect() })
}
