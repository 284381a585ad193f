//! Looking up an image.

use glam::{DVec2, UVec2, Vec4};

use crate::export::images::Image;

/// An image at its full size, and then halved until it is one pixel.
pub struct Mipmaps(Vec<(UVec2, Vec<[u8; 4]>)>);

impl Mipmaps {
    pub fn of(image: &Image) -> Self {
        let full = (UVec2::from(image.size), image.rgba.as_chunks().0.to_vec());
        Self(std::iter::successors(Some(full), |(size, pixels)| halved(*size, pixels)).collect())
    }

    /// The colour at a place, in an image that repeats. A sample spans `footprint` repeats.
    pub fn sample(&self, uv: DVec2, footprint: DVec2) -> Vec4 {
        let pixels_spanned = (footprint * self.0[0].0.as_dvec2()).max_element();
        let (size, pixels) = &self.0[(pixels_spanned.log2() as usize).min(self.0.len() - 1)];
        let at = ((uv - uv.floor()) * size.as_dvec2()).as_uvec2().min(size - 1);
        colour(pixels[at.y as usize * size.x as usize + at.x as usize])
    }

    /// Quake's sky is two square layers side by side. The left one is in front, and clear where it is
    /// black. Any other image is one layer.
    pub fn sample_sky(&self, uv: DVec2) -> Vec4 {
        let size = self.0[0].0;
        if size.x != 2 * size.y {
            return self.sample(uv, DVec2::ZERO).with_w(1.0);
        }
        let layer = |left: f64| {
            self.sample(DVec2::new(left + uv.x.rem_euclid(1.0) / 2.0, uv.y), DVec2::ZERO)
        };
        let front = layer(0.0);
        if front.w < 0.5 || front.truncate().max_element() == 0.0 { layer(0.5) } else { front }
            .with_w(1.0)
    }
}

fn colour(pixel: [u8; 4]) -> Vec4 {
    Vec4::from(pixel.map(f32::from)) / 255.0
}

/// Each pixel counts by its alpha, so that the colour of a hole does not bleed.
fn halved(size: UVec2, pixels: &[[u8; 4]]) -> Option<(UVec2, Vec<[u8; 4]>)> {
    let half = Some((size / 2).max(UVec2::ONE)).filter(|&half| half != size)?;
    let mean = |at: UVec2| {
        let four =
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| (2 * at + step).min(size - 1));
        let four = four.map(|at| colour(pixels[at.y as usize * size.x as usize + at.x as usize]));
        let sum: Vec4 = four.iter().map(|pixel| (pixel * pixel.w).with_w(pixel.w)).sum();
        let mean = (sum / sum.w.max(f32::MIN_POSITIVE)).with_w(sum.w / 4.0);
        (mean * 255.0).round().to_array().map(|channel| channel as u8)
    };
    let places = (0..half.y).flat_map(|y| (0..half.x).map(move |x| UVec2::new(x, y)));
    Some((half, places.map(mean).collect()))
}
