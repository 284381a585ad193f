//! Lamps, made ready to shine.

use glam::Vec3;
use std::f32::consts::{FRAC_PI_2, PI};

use super::panel::Panel;
use super::stage::Stage;
use super::sums::{Pass, Sum};
use crate::Bounds;
use crate::compile::lighting::{Cone, ConeEdge, Emitter, Falloff, Glow, Lamp};
use crate::format::ClusterId;

/// Light that is fainter than this is not traced. In Quake it is a fortieth of a lightmap's step.
const GATE: f32 = 2e-4;

pub struct Shining {
    pub source: Source,
    /// No channel is negative.
    pub colour: Vec3,
    pub sum: Sum,
    pub angle_scale: f32,
    pub has_dirt: bool,
}

pub enum Source {
    Point(Bulb),
    /// With the unit direction to it.
    Sun(Vec3),
}

pub struct Bulb {
    pub position: Vec3,
    falloff: Falloff,
    /// Its unit axis, the cosine at which it ends, and 1 over that in which it fades.
    cone: Option<(Vec3, f32, f32, ConeEdge)>,
    /// Beyond this it gives nothing that counts.
    pub reach: f32,
    pub cluster: Option<ClusterId>,
    /// The surface that it stands for.
    pub panel: Option<Box<Panel>>,
}

pub fn of_scene(stage: &Stage<'_>) -> Vec<Shining> {
    let lamps = &stage.lighting.lamps;
    let bulbs = || lamps.iter().filter(|lamp| matches!(lamp.emitter, Emitter::Point { .. }));
    let power: f32 = bulbs().map(|lamp| 4.0 * PI * Vec3::from(lamp.colour).max_element()).sum();
    let many =
        if stage.is_physical { many(power / stage.area as f32, bulbs().count()) } else { 1.0 };
    lamps.iter().filter_map(|lamp| Shining::new(stage, lamp, many)).collect()
}

/// How far the gate is lowered for so many lamps, which together give this mean light. Real light may
/// be at any exposure, and the faint light of many lamps adds up.
pub fn many(mean_light: f32, count: usize) -> f32 {
    f32::max(100.0 * GATE / mean_light.max(1e-20), 1.0) * (count.max(1) as f32).sqrt()
}

/// A matt disc, whose light falls off with the cosine from its normal.
pub fn disc(centre: Vec3, normal: Vec3, area: f32, colour: Vec3) -> Lamp {
    let falloff =
        Falloff::InverseSquare { offset: 0.0, radius: (area / PI).sqrt(), reach: f32::INFINITY };
    let cone = Some(Cone::new(normal.into(), 0.0, FRAC_PI_2));
    Lamp::new(Emitter::Point { position: centre.into(), falloff, cone }, colour.into())
}

/// The sum, over the styles, of about how much surface each may reach.
pub fn styled_area(stage: &Stage<'_>, lamps: &[Shining]) -> f64 {
    let mut areas = [0.0; 256];
    for lamp in lamps {
        let reach = if let Source::Point(bulb) = &lamp.source { bulb.reach } else { f32::INFINITY };
        areas[usize::from(lamp.sum.style)] += 12.0 * f64::from(reach).powi(2);
    }
    for glow in stage.faces.iter().flat_map(|face| &face.lighting.glows) {
        if let Glow::Lamps { lamp, .. } = glow {
            areas[usize::from(lamp.style)] = f64::INFINITY;
        }
    }
    areas[1..].iter().map(|area| area.min(stage.area)).sum()
}

impl Shining {
    /// None if it gives no light, or is not finite. It is one of `many` that together make one light,
    /// and so counts down to a fainter gate.
    pub fn new(stage: &Stage<'_>, lamp: &Lamp, many: f32) -> Option<Self> {
        let signed = Vec3::from(lamp.colour);
        let pass = match signed.element_sum() {
            sum if sum < 0.0 => Pass::Negative,
            _ if lamp.is_minimum => Pass::Floor,
            _ if lamp.has_dirt => Pass::Dirty,
            _ => Pass::Clean,
        };
        let colour = if pass == Pass::Negative { -signed } else { signed }.max(Vec3::ZERO);
        let gates = Some(colour.max_element() / GATE * many)
            .filter(|&gates| gates > 0.0 && signed.is_finite())?;
        let source = match lamp.emitter {
            Emitter::Sun { direction } => Source::Sun(-Vec3::from(direction).try_normalize()?),
            Emitter::Point { position, falloff, cone } => {
                let position =
                    in_the_open(stage, Some(Vec3::from(position)).filter(|at| at.is_finite())?);
                let reach = match falloff {
                    Falloff::None => f32::INFINITY,
                    Falloff::Linear { reach } => reach,
                    Falloff::Inverse => gates,
                    Falloff::InverseSquare { offset, radius, reach } => {
                        (offset >= 0.0 && radius.is_finite() && reach > 0.0)
                            .then(|| reach.min(gates.sqrt()))?
                    }
                };
                let cone = match cone {
                    None => None,
                    Some(cone) => {
                        let [inner, outer] =
                            [cone.inner, cone.outer].map(|angle| angle.clamp(0.0, PI).cos());
                        let axis = Vec3::from(cone.direction)
                            .try_normalize()
                            .filter(|_| outer.is_finite())?;
                        Some((axis, outer, 1.0 / (inner - outer).max(1e-6), cone.edge))
                    }
                };
                let cluster = stage.level.cluster_at(position.into());
                Source::Point((reach > 0.0).then_some(Bulb {
                    position,
                    falloff,
                    cone,
                    reach,
                    cluster,
                    panel: None,
                })?)
            }
        };
        let angle_scale =
            if lamp.angle_scale.is_nan() { 1.0 } else { lamp.angle_scale.clamp(0.0, 1.0) };
        Some(Self {
            source,
            colour,
            sum: Sum { style: lamp.style, pass },
            angle_scale,
            has_dirt: lamp.has_dirt,
        })
    }

    /// Whether it may light anything in a box.
    pub fn reaches(&self, [low, high]: [Vec3; 2]) -> bool {
        let Source::Point(Bulb { position, reach, .. }) = self.source else { return true };
        position.distance_squared(position.max(low).min(high)) < reach * reach
    }

    /// What multiplies its light, by the cosine between a surface's normal and the way to it.
    #[inline(always)]
    pub fn landing(&self, cosine: f32) -> f32 {
        match self.sum.pass {
            Pass::Floor => 1.0,
            // A surface that it shines exactly along must not flicker with the rounding.
            _ if cosine < -1e-3 => 0.0,
            _ => 1.0 - self.angle_scale + self.angle_scale * cosine.max(0.0),
        }
    }
}

impl Bulb {
    /// What multiplies its light at the middle of a square, in place of the cosine, to give the mean over
    /// that square. None unless it is real light, from so near that the two differ.
    #[inline(always)]
    pub fn landing_on_square(&self, middle: Vec3, normal: Vec3, sides: [Vec3; 2]) -> Option<f32> {
        let (spoke, area) = (self.position - middle, sides[0].length_squared());
        let is_bare =
            matches!(self.falloff, Falloff::InverseSquare { offset: 0.0, radius: 0.0, .. });
        (is_bare && spoke.length_squared() < 25.0 * area).then(|| {
            let ([x, y], height) =
                (sides.map(|side| spoke.dot(side) / area), spoke.dot(normal) / area.sqrt());
            let to_corner =
                |x: f32, y: f32| (x * y).atan2(height.max(0.0) * Vec3::new(x, y, height).length());
            let solid_angle = to_corner(x + 0.5, y + 0.5)
                - to_corner(x - 0.5, y + 0.5)
                - to_corner(x + 0.5, y - 0.5)
                + to_corner(x - 0.5, y - 0.5);
            if height > 0.0 { solid_angle * spoke.length_squared() / area } else { 0.0 }
        })
    }

    /// The unit direction to it from a point, and what multiplies its colour there. It is taken as no
    /// nearer than `least`.
    #[inline(always)]
    pub fn seen_from(&self, point: Vec3, least: f32) -> (Vec3, f32) {
        let distance = point.distance(self.position).max(least);
        if let Some(panel) = self.panel.as_ref().filter(|panel| distance < panel.near) {
            return panel.seen_from(point);
        }
        let way = (self.position - point) / distance;
        let fading = match self.falloff {
            Falloff::None => 1.0,
            Falloff::Linear { reach } => 1.0 - distance / reach,
            Falloff::Inverse => 1.0 / distance,
            Falloff::InverseSquare { offset, radius, reach } => {
                let (far, share) = (distance + offset, (distance / reach) * (distance / reach));
                (1.0 - share * share) / (far * far + radius * radius)
            }
        };
        let beam = self.cone.map_or(1.0, |(axis, outer, per_fade, edge)| {
            let cosine = -way.dot(axis);
            let even = ((cosine - outer) * per_fade).clamp(0.0, 1.0);
            match edge {
                ConeEdge::Linear => even,
                ConeEdge::Squared => even * even,
                ConeEdge::Cosine => even * cosine.max(0.0),
            }
        });
        (way, fading.max(0.0) * beam)
    }
}

/// A lamp on a face, or just inside a wall, is moved out in front of it.
fn in_the_open(stage: &Stage<'_>, position: Vec3) -> Vec3 {
    let step = 2.0 * stage.lift;
    let [min, max] = [-1.0, 1.0].map(|side| (position + side * 4.0 * stage.margin).into());
    let touched = stage.level.world().drawn_triangles_in(Bounds { min, max });
    let outward: Vec3 = touched.iter().map(|one| stage.faces[one.triangle.index()].normal).sum();
    let ways = [outward.normalize_or_zero()]
        .into_iter()
        .chain(Vec3::AXES.into_iter().flat_map(|axis| [-axis, axis]));
    ways.map(|way| position + way * step)
        .find(|&point| !stage.opaque().blocks(point.into()))
        .unwrap_or(position)
}
