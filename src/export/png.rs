//! Writes pixels as a PNG.

use std::io;

use super::signature::GENERATOR;

/// `pixels` have the channels of `colour`, row by row.
pub fn write_png(
    pixels: &[u8],
    [width, height]: [u32; 2],
    colour: png::ColorType,
    out: impl io::Write,
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(colour);
    encoder.add_text_chunk("Software".into(), GENERATOR.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}
