//! Pictures of a level. A canvas records which polygon is at each sample, and is then shaded.

mod camera;
mod cutaway;
mod overlay;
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
pub(super) use overlay::Overlay;
use overlay::dimmed;
use paint::{frame, paint};
use plan::Plan;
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
        overlay: &Overlay,
        up: UpAxis,
        size: [u32; 2],
    ) -> Result<Self, RenderError> {
        if size.iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
            return Err(RenderError::Size);
        }
        let samples = size.map(|side| side as usize * OVERSAMPLING);
        let level = subject.drawing();
        let (camera, shown) = match view {
            View::Slice { height } if height.is_finite() => {
                let plan = Plan::new(subject, height, up, samples);
                let ink = overlay.ink(samples, &|ends| Some(ends.map(|end| plan.project(end))));
                let rgb = develop(size, |x, y| ink(x, y, plan.sample(subject, x, y)));
                return Ok(Self { size, rgb, canvas: None });
            }
            View::Slice { .. } => return Err(RenderError::View),
            View::Camera { eye, look } => {
                (Camera::at(widen(eye), widen(look), up, samples).ok_or(RenderError::View)?, None)
            }
            View::Overview => {
                let shown = cutaway::shown(subject, up);
                (frame(level, &shown, &overlay.path, up, samples), Some(shown))
            }
        };
        let is_shown = |id: PolygonId| shown.as_ref().is_none_or(|shown| shown[id.index()]);
        let is_seen =
            |id: PolygonId| overlay.sight.as_ref().is_none_or(|sight| sight.1[id.index()]);
        let canvas = paint(subject, &camera, samples, |id| is_shown(id) && is_seen(id));
        // What cannot be seen is only a backdrop, so that an upper floor does not cover the rest.
        let backdrop = overlay.sight.as_ref().map(|_| paint(subject, &camera, samples, is_shown));
        let shade_backdrop = backdrop
            .as_ref()
            .map(|backdrop| (backdrop, shade::sampler(level, backdrop, &camera, up)));
        let (shade, ink) = (
            shade::sampler(level, &canvas, &camera, up),
            overlay.ink(samples, &|ends| camera.project_segment(ends)),
        );
        let rgb = develop(size, |x, y| {
            ink(
                x,
                y,
                match &shade_backdrop {
                    Some((backdrop, shade))
                        if canvas.get(x, y).is_none() && backdrop.get(x, y).is_some() =>
                    {
                        dimmed(shade(x, y))
                    }
                    _ => shade(x, y),
                },
            )
        });
        drop(shade);
        Ok(Self { size, rgb, canvas: Some(canvas) })
    }

    /// The same picture, with other numbers for its polygons.
    pub(super) fn renamed(mut self, rename: impl Fn(PolygonId) -> PolygonId) -> Self {
        self.canvas.iter_mut().for_each(|canvas| canvas.rename(&rename));
        self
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
