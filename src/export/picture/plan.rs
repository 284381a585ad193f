//! A floor plan.

use glam::{DVec2, DVec3, Vec3};

use super::raster::Canvas;
use super::{OVERSAMPLING, camera::compass, paint::extent, scale_bar};
use crate::format::{ModelId, TOLERANCE};
use crate::query::Collider;
use crate::vector::dvec3;
use crate::{ContentFlags, Level, UpAxis};

const FILL: f64 = 0.9;
/// Half the width of a sheet, and of an entity's mark, as fractions of the picture's height.
const LINE: f64 = 1.0 / 1000.0;
const MARK: f64 = 1.0 / 200.0;
/// Half the thinnest solid that a compiler keeps, in tolerances.
const JUST_BEHIND: f64 = 0.2;

#[derive(Clone, Copy, PartialEq)]
enum Tone {
    /// Empty, and one of the next three.
    Air,
    Room,
    /// It has a floor, and no ceiling.
    Outdoors,
    /// It has no floor.
    Void,
    Solid,
    Liquid,
    Model,
    Trigger,
    Start,
    Light,
    Entity,
}

impl Tone {
    fn colour(self) -> Vec3 {
        Vec3::from(match self {
            Self::Air | Self::Room => [0.98, 0.96, 0.90],
            Self::Outdoors => [0.87, 0.92, 0.80],
            Self::Void => [0.62, 0.66, 0.74],
            Self::Solid => [0.16, 0.19, 0.26],
            Self::Liquid => [0.60, 0.80, 0.98],
            Self::Model => [0.85, 0.50, 0.12],
            Self::Trigger => [0.92, 0.78, 0.95],
            Self::Start => [0.05, 0.65, 0.20],
            Self::Light => [0.95, 0.78, 0.10],
            Self::Entity => [0.65, 0.15, 0.60],
        })
    }
}

/// North is at the top, and the level is centred.
pub struct Plan {
    /// East, north and up.
    axes: [DVec3; 3],
    /// The point in the middle of the canvas.
    middle: DVec3,
    size: DVec2,
    /// The length that one sample spans.
    step: f64,
    /// How far behind a face its solid is looked for.
    depth: f64,
    canvas: Canvas<Tone>,
    /// Whether each pixel has a floor below the plan, and a ceiling above it. None if the level is
    /// sealed, as all of its air is then rooms.
    cover: Option<[Canvas<bool>; 2]>,
}

impl Plan {
    pub fn draw(level: &Level<'_>, height: f32, up: UpAxis, samples: [usize; 2]) -> Self {
        let (axes @ [east, north, up], [low, high]) = (compass(up), extent(level));
        let size = DVec2::from(samples.map(|side| side as f64));
        let step = (DVec2::new((high - low).dot(east), (high - low).dot(north)).abs() / size)
            .max_element()
            / FILL;
        let depth = JUST_BEHIND * TOLERANCE * (high - low).max(high).max(-low).max_element();
        // A plan at the height of a floor shows what stands on it.
        let middle =
            low.midpoint(high).reject_from_normalized(up) + up * (f64::from(height) + depth);
        let mut plan = Self {
            axes,
            middle,
            size,
            step,
            depth,
            canvas: Canvas::filled(samples, Tone::Air),
            cover: None,
        };

        plan.cover = (!level.is_sealed()).then(|| plan.find_cover(level, samples));
        let models = || (1..level.models().len() as u32).map(ModelId);
        let kinds = [
            (ContentFlags::LIQUID, Tone::Liquid, Some(Tone::Liquid)),
            (ContentFlags::TRIGGER, Tone::Trigger, None),
            (ContentFlags::PLAYER, Tone::Model, Some(Tone::Solid)),
        ];
        for (mask, of_models, of_world) in kinds {
            models().for_each(|model| plan.section(level, model, mask, of_models));
            of_world.into_iter().for_each(|tone| plan.section(level, ModelId::WORLD, mask, tone));
        }
        plan.mark_entities(level);
        scale_bar::draw(&mut plan.canvas, size, step, [Tone::Solid, Tone::Room]);
        plan
    }

    pub fn colour(&self, x: usize, y: usize) -> Vec3 {
        let cover = self
            .cover
            .as_ref()
            .map(|cover| cover.each_ref().map(|of| of.at(x / OVERSAMPLING, y / OVERSAMPLING)));
        match (self.canvas.at(x, y), cover) {
            (Tone::Air, Some([false, _])) => Tone::Void,
            (Tone::Air, Some([true, false])) => Tone::Outdoors,
            (tone, _) => tone,
        }
        .colour()
    }

    /// Where a point is on the canvas, whatever its height.
    pub fn project(&self, point: DVec3) -> DVec2 {
        let offset = point - self.middle;
        self.size / 2.0
            + DVec2::new(offset.dot(self.axes[0]), -offset.dot(self.axes[1])) / self.step
    }

    fn point(&self, x: usize, y: usize) -> [f32; 3] {
        let offset = (DVec2::new(x as f64, y as f64) + 0.5 - self.size / 2.0) * self.step;
        (self.middle + self.axes[0] * offset.x - self.axes[1] * offset.y).as_vec3().into()
    }

    fn above(&self, point: DVec3) -> f64 {
        (point - self.middle).dot(self.axes[2])
    }

    fn find_cover(&self, level: &Level<'_>, samples: [usize; 2]) -> [Canvas<bool>; 2] {
        let [mut floors, mut ceilings] =
            [(); 2].map(|()| Canvas::filled(samples.map(|side| side / OVERSAMPLING), false));
        for (sheet, corners @ [a, b, c]) in triangles(level, ModelId::WORLD) {
            let (rise, heights) =
                ((b - a).cross(c - a).dot(self.axes[2]), corners.map(|corner| self.above(corner)));
            let outline = corners.map(|corner| self.project(corner) / OVERSAMPLING as f64);
            if (rise > 0.0 || !sheet.is_empty()) && heights.iter().any(|&height| height <= 0.0) {
                floors.fill(&outline, true);
            }
            if heights.iter().all(|&height| height > 0.0) {
                ceilings.fill(&outline, true);
            }
        }
        [floors, ceilings]
    }

    /// Paints what one model has of `mask` at the plan's height. A ray along each row finds whole
    /// runs of samples at a time.
    fn section(&mut self, level: &Level<'_>, model: ModelId, mask: ContentFlags, tone: Tone) {
        let Some(collider) = level.collider(model).map(|model| model.with_mask(mask)) else {
            return;
        };
        let bounds = level.models()[model.index()].bounds;
        let [a, b] = [bounds.min, bounds.max].map(|corner| self.project(dvec3(corner)));
        let [from, to] = match model {
            ModelId::WORLD => [DVec2::ZERO, self.size],
            _ => [a.min(b), a.max(b) + 1.0].map(|corner| corner.min(self.size)),
        };
        for y in from.y as usize..to.y as usize {
            let mut x = from.x as usize;
            while x < to.x as usize {
                let (is_inside, end) = self.run(collider, [x, to.x as usize - 1], y);
                self.canvas.row(y)[x..end]
                    .iter_mut()
                    .filter(|_| is_inside)
                    .for_each(|sample| *sample = tone);
                x = end;
            }
        }
        // Sheets, and walls that are thin enough to fall between two samples, are drawn as lines.
        for (sheet, corners @ [a, b, c]) in triangles(level, model) {
            let Some(ends) = self.crossing(corners) else { continue };
            let is_blocked_at = |depth: f64| {
                let inward = (c - a).cross(b - a).normalize_or_zero();
                collider.blocks((ends[0].midpoint(ends[1]) + inward * depth).as_vec3().into())
            };
            let thin = self.step * (LINE * self.size.y).min(1.0);
            if sheet.intersects(mask) || (is_blocked_at(self.depth) && !is_blocked_at(thin)) {
                self.canvas.stroke(ends.map(|end| self.project(end)), LINE * self.size.y, tone);
            }
        }
    }

    /// Where a triangle passes through the plan.
    fn crossing(&self, corners: [DVec3; 3]) -> Option<[DVec3; 2]> {
        let mut crossings = [0, 1, 2].into_iter().filter_map(|edge| {
            let ends = [corners[edge], corners[(edge + 1) % 3]];
            let [from, to] = ends.map(|end| self.above(end));
            ((from > 0.0) != (to > 0.0)).then(|| ends[0].lerp(ends[1], from / (from - to)))
        });
        Some([crossings.next()?, crossings.next()?])
    }

    /// Whether the `first` sample is blocked, and the column past the last that is like it.
    fn run(&self, collider: Collider<'_>, [first, last]: [usize; 2], y: usize) -> (bool, usize) {
        let (start, end) = (self.point(first, y), self.point(last, y));
        let is_inside = collider.blocks(start);
        let change =
            if is_inside { collider.find_exit(start, end) } else { collider.cast_ray(start, end) };
        let length = change
            .map_or(last - first, |hit| (f64::from(hit.fraction) * (last - first) as f64) as usize);
        (is_inside, first + length + 1)
    }

    /// Those on other storeys are left out.
    fn mark_entities(&mut self, level: &Level<'_>) {
        let points = level.entities().filter(|entity| entity.model().is_none());
        for (class, origin) in
            points.filter_map(|entity| Some((entity.text("classname")?, entity.vector("origin")?)))
        {
            let on_plan = dvec3(origin) - self.axes[2] * self.above(dvec3(origin));
            let between = level
                .world()
                .with_mask(ContentFlags::SHOT)
                .cast_ray(on_plan.as_vec3().into(), origin);
            if between.is_none_or(|hit| hit.fraction > 0.99) {
                let (tone, radius) = match class.to_lowercase() {
                    class if class.starts_with("info_player") => (Tone::Start, 1.5 * MARK),
                    class if class.starts_with("light") => (Tone::Light, 0.6 * MARK),
                    _ => (Tone::Entity, MARK),
                };
                let at = self.project(on_plan);
                self.canvas.stroke([at; 2], radius * self.size.y, tone);
            }
        }
    }
}

/// Each triangle of a model, drawn or not, with the contents that it is a sheet of.
fn triangles(
    level: &Level<'_>,
    model: ModelId,
) -> impl Iterator<Item = (ContentFlags, [DVec3; 3])> {
    level.polygons()[level.models()[model.index()].polygons.range()].iter().flat_map(|polygon| {
        let triangles = level.triangles()[polygon.triangles.range()].iter();
        triangles.map(|triangle| (polygon.sheet, level.as_raw().positions(triangle).map(dvec3)))
    })
}
