//! What stops light, and the rays that are cast at it.

use glam::Vec3;

use super::charts::NO_CHART;
use super::stage::{Face, FaceKind, Stage};
use crate::bvh::{Bvh, Facet, InstructionSet, Onward, Packet, Probe, Quad, Reach};
use crate::compile::lighting::Shadow;
use crate::format::{ContentFlags, ModelId};
use crate::query::visit_quads_of;

/// The masks of the BVH: what a quad casts shadows on, or that it is the sky.
const ON_WORLD: u32 = 1;
const ON_MODELS: u32 = 2;
const ON_ITSELF: u32 = 4;
const SKY: u32 = 8;

pub struct Tracer<'a> {
    stage: &'a Stage<'a>,
    /// Its items are indices of `blockers`.
    bvh: Bvh<u32>,
    blockers: Vec<Blocker>,
}

pub struct Blocker {
    facet: Facet,
    /// Those of its front and its back.
    charts: [u32; 2],
    /// The triangle that it is, if it has holes.
    cut_out: Option<u32>,
    /// The only model but the world that it casts shadows on, if there is just one.
    own: Option<ModelId>,
    pub is_sky: bool,
    is_prop: bool,
}

pub struct RayHit<'t> {
    pub distance: f32,
    pub blocker: &'t Blocker,
    /// That of the side that was hit.
    pub chart: u32,
    /// Whether that side is the back of a prop's face.
    pub is_in_prop: bool,
    /// Whether that side is not drawn, and the other is.
    pub is_from_behind: bool,
}

fn mask_of(face: &Face<'_>) -> u32 {
    match (face.kind, face.lighting.shadow) {
        (FaceKind::Undrawn, _) | (_, Shadow::None) => 0,
        (FaceKind::Sky, _) => SKY,
        (_, Shadow::All) => ON_WORLD | ON_MODELS,
        _ if face.model == ModelId::WORLD => ON_WORLD | ON_MODELS,
        (_, Shadow::Usual) => ON_ITSELF,
        (_, Shadow::OnWorld) => ON_WORLD,
        (_, Shadow::OnWorldAndItself) => ON_WORLD | ON_ITSELF,
    }
}

/// Whether the world's rays end anywhere on a triangle, and so gather the light that it reflects.
pub fn stops_rays(stage: &Stage<'_>, triangle: u32) -> bool {
    let paint = stage.paint_of(triangle);
    mask_of(&stage.faces[triangle as usize]) & ON_WORLD != 0
        && !paint.is_clear
        && !paint.has_holes()
}

fn mask_for(model: ModelId) -> u32 {
    if model == ModelId::WORLD { ON_WORLD } else { ON_MODELS | ON_ITSELF }
}

impl<'a> Tracer<'a> {
    pub fn new(stage: &'a Stage<'a>, chart_of: &[u32], instructions: InstructionSet) -> Self {
        let mut sides = vec![[NO_CHART; 2]; stage.level.triangles().len()];
        for (number, (face, &chart)) in stage.faces.iter().zip(chart_of).enumerate() {
            sides[face.front.map_or(number, |front| front as usize)]
                [usize::from(face.front.is_some())] = chart;
        }
        let (mut quads, mut blockers) = (Vec::new(), Vec::new());
        let mut push = |quad: Quad,
                        mask: u32,
                        charts: [u32; 2],
                        cut_out: Option<u32>,
                        face: Option<&Face<'_>>| {
            if let Some(facet) = Facet::new(quad, stage.margin) {
                quads.push((quad, mask, blockers.len() as u32));
                let own = face.filter(|_| mask & ON_ITSELF != 0).map(|face| face.model);
                let is_prop = face.is_some_and(|face| face.lighting.is_prop);
                blockers.push(Blocker {
                    facet,
                    charts,
                    cut_out,
                    own,
                    is_sky: mask == SKY,
                    is_prop,
                });
            }
        };
        for polygon in stage.level.polygons().iter().filter(|polygon| polygon.triangles.count > 0) {
            let (triangles, first) = (polygon.triangles.range(), polygon.triangles.start);
            let (face, paint) = (&stage.faces[first as usize], stage.paint_of(first));
            let (mask, chart) = (mask_of(face), sides[first as usize]);
            if mask == 0 || paint.is_clear && mask != SKY {
                continue;
            }
            if !paint.has_holes() && sides[triangles.clone()].iter().all(|&other| other == chart) {
                visit_quads_of(stage.level.as_raw(), polygon, stage.bounds, |quad| {
                    push(quad, mask, chart, None, Some(face))
                });
                continue;
            }
            for triangle in triangles.map(|index| index as u32) {
                let [a, b, c] = stage.corners(triangle).map(Into::into);
                push(
                    [a, b, c, c],
                    mask,
                    sides[triangle as usize],
                    paint.has_holes().then_some(triangle),
                    Some(face),
                );
            }
        }
        for [a, b, c] in undrawn_solid(stage) {
            push([a, b, c, c], ON_WORLD | ON_MODELS, [NO_CHART; 2], None, None);
        }
        Self { stage, bvh: Bvh::build(&quads, instructions), blockers }
    }

    #[inline(always)]
    fn blocker_for(&self, index: u32, model: ModelId) -> Option<&Blocker> {
        let blocker = &self.blockers[index as usize];
        (model == ModelId::WORLD || blocker.own.is_none_or(|own| own == model)).then_some(blocker)
    }

    fn is_hole(&self, blocker: &Blocker, point: Vec3) -> bool {
        blocker.cut_out.is_some_and(|triangle| {
            self.stage.paint_of(triangle).is_hole(self.stage.uv_at(triangle, point))
        })
    }

    /// Takes out the segments that are in shadow. They start at a model.
    pub fn shade(&self, packet: &mut Packet, model: ModelId) {
        let facet_of = |&index: &u32| {
            self.blocker_for(index, model).map(|one| (&one.facet, one.cut_out.is_some()))
        };
        let is_hole = |&index: &u32, point: [f32; 3]| {
            self.is_hole(&self.blockers[index as usize], point.into())
        };
        self.bvh.trace_packet(
            packet,
            (mask_for(model), self.stage.margin, Reach::Blocked),
            facet_of,
            is_hole,
        );
    }

    /// Takes out those that meet a wall: what casts a whole shadow, and is not the chart that they are on.
    pub fn keep_unwalled(&self, packet: &mut Packet, model: ModelId, chart: u32) {
        let facet_of = |&index: &u32| {
            let wall = self
                .blocker_for(index, model)
                .filter(|one| one.cut_out.is_none() && !one.charts.contains(&chart));
            wall.map(|one| (&one.facet, false))
        };
        self.bvh.trace_packet(
            packet,
            (mask_for(model), self.stage.margin, Reach::Blocked),
            facet_of,
            |_, _| false,
        );
    }

    /// Ends each segment at the first face of sky. If a sun needs one, those with none are taken out.
    pub fn end_at_sky(&self, packet: &mut Packet) {
        let (before, facet_of) =
            (packet.active, |&index: &u32| Some((&self.blockers[index as usize].facet, false)));
        self.bvh.trace_packet(
            packet,
            (SKY, self.stage.margin, Reach::Nearest),
            facet_of,
            |_, _| false,
        );
        if !self.stage.lighting.suns_need_sky {
            packet.active = before;
        }
    }

    /// The first thing within `reach` along a unit direction, which may be the sky.
    #[inline]
    pub fn cast(
        &self,
        start: Vec3,
        direction: Vec3,
        reach: f32,
        model: ModelId,
    ) -> Option<RayHit<'_>> {
        let (origin, motion, margin) = (start.into(), direction.into(), 2.0 * self.stage.margin);
        let probe = Probe {
            origin,
            motion,
            until: reach,
            margin,
            mask: mask_for(model) | SKY,
            ..Probe::default()
        };
        let (mut nearest, mut until) = (None, reach);
        self.bvh.along_ray(
            &probe,
            #[inline(always)]
            |found, is_through| {
                if let Some(blocker) = self.blocker_for(*found.item(), model) {
                    let closing = -direction.dot(blocker.facet.normal().into());
                    let distance = blocker.facet.height(origin) / closing;
                    let point = start + direction * distance;
                    if distance > 0.0
                        && distance < until
                        && (is_through || blocker.facet.holds(point.into()))
                        && !self.is_hole(blocker, point)
                    {
                        (nearest, until) = (
                            Some(RayHit {
                                distance,
                                blocker,
                                chart: blocker.charts[usize::from(closing < 0.0)],
                                is_in_prop: closing < 0.0 && blocker.is_prop,
                                is_from_behind: closing < 0.0 && blocker.charts[1] == NO_CHART,
                            }),
                            distance,
                        );
                    }
                }
                Onward::Continue(until)
            },
        );
        nearest
    }
}

/// The surface of the world's solid where nothing is drawn on it, if that casts shadows.
fn undrawn_solid(stage: &Stage<'_>) -> Vec<[[f32; 3]; 3]> {
    let solid = stage.level.world().with_mask(ContentFlags::SOLID);
    let mut triangles = stage
        .lighting
        .solid_casts_shadows
        .then(|| solid.blocking_triangles().ok())
        .flatten()
        .unwrap_or_default();
    triangles.retain(|corners| {
        let [a, b, c] = corners.map(Vec3::from);
        let (centre, outward) =
            ((a + b + c) / 3.0, (b - a).cross(c - a).normalize_or_zero() * stage.lift);
        let hit = stage.opaque().cast_ray((centre + outward).into(), (centre - outward).into());
        hit.is_some_and(|hit| !hit.start_solid && hit.polygon.is_none())
    });
    triangles
}
