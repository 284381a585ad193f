//! Looking up an image.

use glam::{DVec2, UVec2, Vec4};

use crate::format::images::Wrap;
use crate::textures::Image;

/// An image at the largest size that is needed, and then halved until it is one pixel.
pub struct Mipmaps(Vec<(UVec2, Vec<u8>)>);

impl Mipmaps {
    /// Leaves out the `skipped` largest levels. None if the file can no longer be read.
    pub fn of(image: &Image, skipped: u32) -> Option<Self> {
        let mut first = (UVec2::from(image.size()), image.decode().ok()?);
        for _ in 0..skipped {
            first = halved(first.0, &first.1).unwrap_or(first);
        }
        Some(Self(std::iter::successors(Some(first), |(size, rgba)| halved(*size, rgba)).collect()))
    }

    /// The colour at a place. A sample spans `footprint` repeats.
    pub fn sample(&self, uv: DVec2, footprint: DVec2, wrap: [Wrap; 2]) -> Vec4 {
        let wrapped = [0, 1].map(|axis| match wrap[axis] {
            Wrap::Repeat => uv[axis] - uv[axis].floor(),
            Wrap::Clamp => uv[axis].clamp(0.0, 1.0),
            Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
        });
        let pixels_spanned = (footprint * self.0[0].0.as_dvec2()).max_element();
        let (size, rgba) = &self.0[(pixels_spanned.log2() as usize).min(self.0.len() - 1)];
        let at = (DVec2::from(wrapped) * size.as_dvec2()).as_uvec2().min(size - 1);
        Vec4::from(pixel(rgba, *size, at).map(f32::from)) / 255.0
    }

    /// Quake's sky is two square layers side by side. The left one is in front, and clear where it is
    /// black. Any other image is one layer.
    pub fn sample_sky(&self, uv: DVec2) -> Vec4 {
        let size = self.0[0].0;
        if size.x != 2 * size.y {
            return self.sample(uv, DVec2::ZERO, [Wrap::Repeat; 2]).with_w(1.0);
        }
        let layer = |left: f64| {
            self.sample(
                DVec2::new(left + uv.x.rem_euclid(1.0) / 2.0, uv.y),
                DVec2::ZERO,
                [Wrap::Repeat; 2],
            )
        };
        let front = layer(0.0);
        if front.w < 0.5 || front.truncate().max_element() == 0.0 { layer(0.5) } else { front }
            .with_w(1.0)
    }
}

fn pixel(rgba: &[u8], size: UVec2, at: UVec2) -> [u8; 4] {
    rgba.as_chunks().0[at.y as usize * size.x as usize + at.x as usize]
}

/// Each pixel counts by its alpha, so that the colour of a hole does not bleed.
fn halved(size: UVec2, rgba: &[u8]) -> Option<(UVec2, Vec<u8>)> {
    let half = Some((size / 2).max(UVec2::ONE)).filter(|&half| half != size)?;
    let mean = |at: UVec2| {
        let mut sum = Vec4::ZERO;
        for step in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let pixel = Vec4::from(pixel(rgba, size, (2 * at + step).min(size - 1)).map(f32::from));
            sum += pixel.with_w(1.0) * pixel.w;
        }
        let mean = (sum / sum.w.max(1.0)).with_w(sum.w / 4.0);
        (mean + 0.5).to_array().map(|channel| channel as u8)
    };
    let mut pixels = Vec::with_capacity(half.element_product() as usize);
    for y in 0..half.y {
        pixels.extend((0..half.x).map(|x| mean(UVec2::new(x, y))));
    }
    Some((half, pixels.into_flattened()))
}
