//! Pictures of a level. A canvas records which polygon is at each sample, and is then shaded.

mod camera;
mod cutaway;
mod paint;
mod plan;
mod raster;
mod shade;

use glam::Vec3;
use std::io;

use super::drawing::{Subject, widen};
use crate::UpAxis;
use crate::format::PolygonId;
use camera::Camera;
use paint::{frame, paint};
use raster::Canvas;

const MAX_SIDE: u32 = 8192;
/// Each pixel is the mean of this many samples each way.
const OVERSAMPLING: usize = 2;

/// What a picture shows. Faces that are turned away from the eye are left out, unless they are
/// two-sided.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum View {
    /// The whole level from above, at an angle. If much of it is sealed in, the faces on its
    /// outside are left out, so that the rooms show.
    Overview,
    /// The view from a point, 70 degrees from top to bottom.
    Camera {
        /// Where the camera is.
        eye: [f32; 3],
        /// The point in the middle of the picture.
        look: [f32; 3],
    },
    /// A floor plan: solid is dark and empty is light.
    Slice {
        /// The coordinate on the up axis.
        height: f32,
    },
}

/// A rendered image.
#[derive(Clone, Debug)]
pub struct Picture {
    size: [u32; 2],
    rgb: Vec<u8>,
    canvas: Option<Canvas>,
}

/// Why a picture cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// The width or the height is 0, or over 8192.
    #[error("the width and the height must be 1 to {MAX_SIDE}")]
    Size,
    /// A number in the view is not finite, or the camera looks at itself.
    #[error("the view must be finite, and the eye must differ from the point it looks at")]
    View,
}

impl Picture {
    pub(super) fn of(
        subject: &impl Subject,
        view: View,
        up: UpAxis,
        size: [u32; 2],
    ) -> Result<Self, RenderError> {
        if size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            return Err(RenderError::Size);
        }
        let samples = size.map(|side| side as usize * OVERSAMPLING);
        let (camera, canvas) = match view {
            View::Slice { height } if height.is_finite() => {
                return Ok(Self {
                    size,
                    rgb: develop(size, plan::sampler(subject, height, up, samples)),
                    canvas: None,
                });
            }
            View::Slice { .. } => return Err(RenderError::View),
            View::Camera { eye, look } => {
                let camera =
                    Camera::at(widen(eye), widen(look), up, samples).ok_or(RenderError::View)?;
                let canvas = paint(subject, &camera, samples, |_| true);
                (camera, canvas)
            }
            View::Overview => {
                let shown = cutaway::shown(subject, up);
                let camera = frame(subject.drawing(), &shown, up, samples);
                let canvas = paint(subject, &camera, samples, |id| shown[id.index()]);
                (camera, canvas)
            }
        };
        let rgb = develop(size, shade::sampler(subject.drawing(), &canvas, &camera, up));
        Ok(Self { size, rgb, canvas: Some(canvas) })
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green and blue for each pixel, row by row from the top left.
    pub fn rgb(&self) -> &[u8] {
        &self.rgb
    }

    /// The polygon that a pixel shows, if any. A floor plan shows none.
    pub fn polygon_at(&self, x: u32, y: u32) -> Option<PolygonId> {
        let canvas = self.canvas.as_ref().filter(|_| x < self.size[0] && y < self.size[1])?;
        canvas.get(x as usize * OVERSAMPLING, y as usize * OVERSAMPLING)
    }

    /// Writes the picture as a PNG.
    ///
    /// # Errors
    /// The writer's error.
    pub fn write_png(&self, out: impl io::Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgb)?;
        Ok(writer.finish()?)
    }
}

fn develop([width, height]: [u32; 2], sample: impl Fn(usize, usize) -> Vec3) -> Vec<u8> {
    const COUNT: usize = OVERSAMPLING * OVERSAMPLING;
    let pixel = |x: usize, y: usize| {
        let sum: Vec3 = (0..COUNT)
            .map(|n| {
                sample(x * OVERSAMPLING + n % OVERSAMPLING, y * OVERSAMPLING + n / OVERSAMPLING)
            })
            .sum();
        (sum * 255.0 / COUNT as f32 + 0.5).to_array().map(|channel| channel as u8)
    };
    (0..height as usize)
        .flat_map(|y| (0..width as usize).map(move |x| (x, y)))
        .flat_map(|(x, y)| pixel(x, y))
        .collect()
}
