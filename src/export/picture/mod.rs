//! Pictures of a level. A canvas records which polygon is at each sample, and is then shaded.

mod camera;
mod cutaway;
mod detail;
mod look;
mod mipmaps;
mod overlay;
mod paint;
mod plan;
mod raster;
mod scale_bar;
mod shade;

use glam::Vec3;
use std::io;

use super::drawing::{Drawing, Subject};
use super::{Options, png::write_png};
use crate::format::PolygonId;
use crate::textures::Images;
use crate::vector::dvec3;
use crate::{Level, UpAxis};
use camera::Camera;
use overlay::dimmed;
use paint::{frame, paint_layers};
use plan::Plan;
use raster::Canvas;
pub(super) use shade::is_textured;
use shade::{BACKGROUND, Shader};

const MAX_SIDE: u32 = 8192;
/// Each pixel is the mean of this many samples each way.
const OVERSAMPLING: usize = 2;

/// What a picture shows. Faces that are turned away from the eye are left out, unless they are
/// two-sided.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum View {
    /// The whole level from above, at an angle. If much of it is sealed in, the faces on its
    /// outside are only a dim backdrop, so that the rooms show.
    Overview,
    /// The view from a point, 70 degrees from top to bottom.
    Camera {
        /// Where the camera is.
        eye: [f32; 3],
        /// The point in the middle of the picture.
        look: [f32; 3],
    },
    /// A floor plan with a scale and the entities: solid is dark and empty is light.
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
    /// A map would pass 2 GiB as a [`Level`], which all but the plainest pictures are drawn from.
    #[error("the map is too large for such a picture")]
    TooLarge,
}

impl Picture {
    /// `is_seen` says of each polygon whether it is in the PVS that is to be shown.
    pub(super) fn in_perspective(
        subject: &impl Subject,
        view: View,
        options: &Options,
        images: &Images,
        is_seen: Option<&[bool]>,
        up: UpAxis,
        size: [u32; 2],
    ) -> Result<Self, RenderError> {
        let (samples, level) = (samples(size)?, subject.drawing());
        let (camera, inside) = match view {
            View::Camera { eye, look } => {
                (Camera::at(dvec3(eye), dvec3(look), up, samples).ok_or(RenderError::View)?, None)
            }
            _ => {
                let inside = (!options.no_cutaway).then(|| cutaway::inside(subject, up)).flatten();
                let path: Vec<_> = options.path.iter().copied().map(dvec3).collect();
                let is_framed = |id: PolygonId| {
                    inside.as_ref().map_or(level.is_drawn(id), |inside| inside[id.index()])
                };
                (frame(level, is_framed, &path, up, samples), inside)
            }
        };
        let shader = Shader::new(level, &camera, (images, options), up);
        let paint = |sets: &[Option<&[bool]>]| {
            paint_layers(subject, &shader, samples, |id| {
                sets.iter().flatten().all(|set| set[id.index()])
            })
        };
        // What is hidden or outside shows only where nothing else does, so that it covers nothing.
        let mut front = paint(&[inside.as_deref(), is_seen]);
        let hidden = is_seen.map(|_| paint(&[inside.as_deref()]));
        let outside = inside.as_ref().map(|_| paint(&[]));
        let ink = overlay::ink(options, samples, &|ends| camera.project_segment(ends));
        let rgb = develop(size, |x, y| {
            let behind = || {
                [&hidden, &outside]
                    .into_iter()
                    .flatten()
                    .find_map(|layers| shader.colour(layers, x, y))
            };
            ink(
                x,
                y,
                shader.colour(&front, x, y).or_else(|| behind().map(dimmed)).unwrap_or(BACKGROUND),
            )
        });
        Ok(Self { size, rgb, canvas: Some(front.swap_remove(0)) })
    }

    pub(super) fn floor_plan(
        level: &Level<'_>,
        height: f32,
        options: &Options,
        up: UpAxis,
        size: [u32; 2],
    ) -> Result<Self, RenderError> {
        let samples = samples(size)?;
        let plan = height
            .is_finite()
            .then(|| Plan::draw(level, height, up, samples))
            .ok_or(RenderError::View)?;
        let ink = overlay::ink(options, samples, &|ends| Some(ends.map(|end| plan.project(end))));
        Ok(Self { size, rgb: develop(size, |x, y| ink(x, y, plan.colour(x, y))), canvas: None })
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
        write_png(&self.rgb, self.size, png::ColorType::Rgb, out)
    }
}

fn samples(size: [u32; 2]) -> Result<[usize; 2], RenderError> {
    let is_usable = size.iter().all(|side| (1..=MAX_SIDE).contains(side));
    is_usable.then(|| size.map(|side| side as usize * OVERSAMPLING)).ok_or(RenderError::Size)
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
