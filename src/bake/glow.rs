//! Lamps for the surfaces that give light.

use glam::{IVec3, Vec2, Vec3};
use std::collections::BTreeMap;
use std::f32::consts::PI;

use super::lamps::{Shining, Source, disc};
use super::paint::Paint;
use super::panel::{Panel, Polygon, cut, measure};
use super::stage::{FaceKind, Stage};
use crate::compile::lighting::{Cone, Emitter, Glow, Lamp};

/// Glowing surfaces are cut into about this many lamps at most, for each way in which they glow.
const MAX_LAMPS: f32 = 2048.0;
/// A lamp stands for a square of at least this many texels along a side.
const LEAST_SIDE: f32 = 2.0;
/// One that is made of more polygons than this is taken as a disc even from close by.
const MAX_PIECES: usize = 24;
/// Emission that covers more texels than this is hit by enough of the rays that gather bounces.
const GATHERED: f32 = 4096.0;

/// The part of a surface that is in one cell of a grid.
#[derive(Default)]
struct Patch {
    area: f32,
    /// Each of these is a sum over its area.
    centre: Vec3,
    normal: Vec3,
    colour: Vec3,
    pieces: Vec<(Vec3, Polygon)>,
}

/// Also returns, for each material, whether its emission is left to the gathering.
pub fn lamps_of(stage: &Stage<'_>, texel_size: f32) -> (Vec<Shining>, Vec<bool>) {
    let drawn = || (0..).zip(&stage.faces).filter(|(_, face)| face.kind != FaceKind::Undrawn);
    let mut areas = vec![0.0; stage.paints.len()];
    drawn().for_each(|(_, face)| {
        face.material.into_iter().for_each(|id| areas[id.index()] += face.area)
    });
    let is_gathered = |(paint, &area): (&Paint, &f32)| {
        paint.glows()
            && !paint.is_clear
            && area * glowing_share(paint) > GATHERED * texel_size * texel_size
    };
    let gathered: Vec<_> = stage.paints.iter().zip(&areas).map(is_gathered).collect();

    let (mut panels, mut laid) = (Vec::new(), Vec::<(&Glow, Vec<u32>)>::new());
    let hues: Vec<_> = stage.paints.iter().map(Paint::hue).collect();
    for (triangle, face) in drawn() {
        let mut colour = Vec3::ZERO;
        for glow in &face.lighting.glows {
            match *glow {
                Glow::Area { colour: own, is_tinted } => {
                    let tint = face
                        .material
                        .filter(|_| is_tinted)
                        .map_or(Vec3::ONE, |id| hues[id.index()]);
                    colour += Vec3::from(own) * tint;
                }
                Glow::Lamps { .. } if face.front.is_some() => {}
                Glow::Lamps { .. } => match laid.iter_mut().rfind(|(known, _)| *known == glow) {
                    Some((_, triangles)) => triangles.push(triangle),
                    None => laid.push((glow, vec![triangle])),
                },
            }
        }
        let emits = face
            .material
            .is_some_and(|id| stage.paints[id.index()].glows() && !gathered[id.index()]);
        if colour != Vec3::ZERO || emits {
            panels.push((triangle, colour, emits));
        }
    }
    let mut lamps = of_panels(stage, &panels, texel_size);
    lamps.extend(laid.into_iter().flat_map(|(glow, triangles)| laid_over(stage, glow, &triangles)));
    (lamps, gathered)
}

/// The share of its image that would give a paint's emission if all that glows were as bright.
fn glowing_share(paint: &Paint) -> f32 {
    const COUNT: u16 = 4096;
    let levels = (0..COUNT).map(f32::from).map(|number| {
        let uv = Vec2::new((number + 0.5) / f32::from(COUNT), (number * 0.618_034).fract());
        paint.emission_at(|| uv).max_element()
    });
    let (sum, squares) =
        levels.fold((0.0, 0.0), |(sum, squares), level| (sum + level, squares + level * level));
    sum * sum / (f32::from(COUNT) * squares)
}

/// The mean of a triangle's emission over a piece of it.
fn emission_of(stage: &Stage<'_>, triangle: u32, piece: &[Vec3]) -> Vec3 {
    const COUNT: u8 = 16;
    let (paint, mut sum, mut total) = (stage.paint_of(triangle), Vec3::ZERO, f32::MIN_POSITIVE);
    for (edge, number) in piece
        .windows(2)
        .skip(1)
        .flat_map(|edge| (0..COUNT).map(move |number| (edge, f32::from(number))))
    {
        let (along, across) =
            (((number + 0.5) / f32::from(COUNT)).sqrt(), (0.5 + number * 0.618_034).fract());
        let (point, area) = (
            piece[0].lerp(edge[0].lerp(edge[1], across), along),
            (edge[0] - piece[0]).cross(edge[1] - piece[0]).length(),
        );
        (sum, total) =
            (sum + paint.emission_at(|| stage.uv_at(triangle, point)) * area, total + area);
    }
    sum / total
}

/// The side of cells that cuts some triangles into about `most` lamps, and not many more pieces.
fn side_for(stage: &Stage<'_>, triangles: impl Iterator<Item = u32>, most: f32) -> f32 {
    let (area, length) = triangles.fold((0.0, 0.0), |(area, length), triangle| {
        let [a, b, c] = stage.corners(triangle);
        (area + stage.faces[triangle as usize].area, length + a.distance(b).max(a.distance(c)))
    });
    (area / most).sqrt().max(length / (64.0 * most))
}

impl Patch {
    fn add(&mut self, piece: Polygon, normal: Vec3, colour: Vec3) {
        let (centre, area) = measure(&piece);
        self.area += area;
        self.centre += centre * area;
        self.normal += normal * area;
        self.colour += colour * area;
        self.pieces.extend((self.pieces.len() <= MAX_PIECES).then_some((normal, piece)));
    }
}

/// A face in a plane of the grid is in one cell, whatever its rounding.
fn cell_of(point: Vec3, normal: Vec3, side: f32) -> [[i32; 3]; 2] {
    let cell: IVec3 = (point / side + normal * 0.01).floor().as_ivec3();
    [cell.into(), (normal * 1.5).round().as_ivec3().into()]
}

/// Each of the `panels` is a triangle, its even glow, and whether its emission counts too.
fn of_panels(stage: &Stage<'_>, panels: &[(u32, Vec3, bool)], texel_size: f32) -> Vec<Shining> {
    let side =
        side_for(stage, panels.iter().map(|panel| panel.0), MAX_LAMPS).max(LEAST_SIDE * texel_size);
    let mut patches = BTreeMap::<_, Patch>::new();
    for &(triangle, even, emits) in panels {
        let normal = stage.faces[triangle as usize].normal;
        for piece in cut(stage.corners(triangle), side) {
            let emission = if emits { emission_of(stage, triangle, &piece) } else { Vec3::ZERO };
            patches.entry(cell_of(measure(&piece).0, normal, side)).or_default().add(
                piece,
                normal,
                even + emission,
            );
        }
    }
    patches.retain(|_, patch| patch.colour != Vec3::ZERO);
    let many = (patches.len() as f32).sqrt();
    let lamp = |Patch { area, centre, normal, colour, pieces }: Patch| {
        let position = centre / area + normal.normalize_or_zero() * stage.lift;
        let has_dirt = stage.lighting.dirt.is_on_bounce;
        let from_afar = Lamp { has_dirt, ..disc(position, normal, area, colour / PI) };
        let mut lamp = Shining::new(stage, &from_afar, many)?;
        if let Source::Point(bulb) = &mut lamp.source {
            bulb.panel = (pieces.len() <= MAX_PIECES)
                .then(|| Box::new(Panel::new(pieces, centre / area, area)));
        }
        Some(lamp)
    };
    patches.into_values().filter_map(lamp).collect()
}

/// A lamp for each polygon in each cell of a grid, as Quake's tools lay them.
fn laid_over(stage: &Stage<'_>, glow: &Glow, triangles: &[u32]) -> Vec<Shining> {
    let Glow::Lamps { lamp, spacing, offset, follows_normal } = *glow else { return Vec::new() };
    let Emitter::Point { falloff, cone, .. } = lamp.emitter else { return Vec::new() };
    let side = side_for(stage, triangles.iter().copied(), 16.0 * MAX_LAMPS).max(spacing);
    let mut patches = BTreeMap::<_, Patch>::new();
    for &triangle in triangles {
        let face = &stage.faces[triangle as usize];
        for piece in cut(stage.corners(triangle), side) {
            let key = (face.polygon, cell_of(measure(&piece).0, face.normal, side));
            patches.entry(key).or_default().add(piece, face.normal, Vec3::ZERO);
        }
    }
    let patches: Vec<_> = patches.into_iter().collect();
    let of_polygon = |patches: &[(_, Patch)]| {
        // A sliver that reaches into the next cell gets no lamp of its own.
        let least = patches.iter().map(|(_, patch)| patch.area).fold(0.0, f32::max) / 16.0;
        let copy = |(_, patch): &(_, Patch)| {
            let normal = patch.normal.normalize_or_zero();
            let cone = cone.map(|cone| {
                if follows_normal { Cone { direction: normal.into(), ..cone } } else { cone }
            });
            let emitter = Emitter::Point {
                position: (patch.centre / patch.area + normal * offset).into(),
                falloff,
                cone,
            };
            Shining::new(stage, &Lamp { emitter, ..lamp }, 1.0).filter(|_| patch.area >= least)
        };
        patches.iter().filter_map(copy).collect::<Vec<_>>()
    };
    patches.chunk_by(|a, b| a.0.0 == b.0.0).flat_map(of_polygon).collect()
}
