//! Where each texel of a chart takes its light.
//!
//! A texel that a filter reads may be off its surface, or in a wall. It is then moved to the nearest
//! place on the surface that is in the open, so that it is neither black nor lit from the next room.

use glam::{IVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::charts::Chart;
use super::raster::{blend, nearest_on, visit_texels};
use super::stage::Stage;
use super::tracer::Tracer;
use crate::bvh::{Packet, RAYS};
use crate::format::ModelId;

/// The neighbours that a texel keeps a flag for. The other four keep theirs for it.
pub const ONWARD: [IVec2; 4] =
    [IVec2::new(1, 0), IVec2::new(0, 1), IVec2::new(1, 1), IVec2::new(-1, 1)];

/// In texels. A larger space that is shut in may be a room.
const PROP_SIZE: f32 = 8.0;

const ASIDE: Vec3 = Vec3::new(0.47, 0.29, 0.37);

#[derive(Clone, Copy, Default)]
pub struct Texel {
    /// A little in front of the surface.
    pub point: Vec3,
    /// The unit normal that shades it.
    pub normal: Vec3,
    pub triangle: u32,
    pub state: State,
    /// A bit for each of `ONWARD` that a wall parts it from.
    pub walls: u8,
    /// Whether it is behind such a wall, where that cannot be seen: inside a prop that is not solid, say.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum State {
    /// No filter reads it. It gets its neighbours' light.
    #[default]
    Void,
    /// So does this, which has no place in the open.
    Buried,
    Beside,
    OnSurface,
}

impl Texel {
    #[inline]
    pub fn is_lit(&self) -> bool {
        matches!(self.state, State::Beside | State::OnSurface)
    }

    /// Two numbers from 0 to 1 that look random, and depend only on its place.
    #[inline]
    pub fn noise(&self) -> Vec2 {
        let mix = |hash: u32, at: f32| {
            (hash.rotate_left(13) ^ at.to_bits() ^ at.to_bits() >> 16).wrapping_mul(0x9E37_79B1)
        };
        let bits = mix(self.point.to_array().into_iter().fold(0, mix), 1.0);
        Vec2::new((bits >> 20) as f32, (bits >> 8 & 0xFFF) as f32) / 4096.0
    }

    /// Some point of its square. Texels are often in step with an image, and would all land on its mortar.
    pub fn scattered(&self, chart: &Chart) -> Vec3 {
        self.point + chart.step(self.noise() - 0.5)
    }
}

/// Rectangles of up to 64 texels that cover a chart, each as the indices of its texels.
pub fn tiles(
    chart: &Chart,
) -> impl IndexedParallelIterator<Item = impl Iterator<Item = usize> + Clone> {
    let rows = chart.size.y.min(8);
    let side = IVec2::new(RAYS as i32 / rows, rows);
    let counts = (chart.size + side - 1) / side;
    (0..counts.element_product()).into_par_iter().with_min_len(4).map(move |tile| {
        let low = IVec2::new(tile % counts.x, tile / counts.x) * side;
        let high = (low + side).min(chart.size);
        (low.y..high.y)
            .flat_map(move |y| (low.x..high.x).map(move |x| chart.index(IVec2::new(x, y))))
    })
}

pub fn place(stage: &Stage<'_>, tracer: &Tracer<'_>, chart: &Chart, number: u32) -> Vec<Texel> {
    // The triangle that is nearest each texel, its weights, and the square of its distance.
    let mut nearest = vec![(0, Vec3::ZERO, f32::INFINITY); chart.area()];
    for &triangle in &chart.triangles {
        let flat = stage.corners(triangle).map(|corner| chart.place(corner));
        visit_texels(flat, [IVec2::ZERO, chart.size - 1], |texel| {
            let best = &mut nearest[chart.index(texel)];
            if best.2 > 0.0 {
                let (weights, distance) = nearest_on(flat, texel.as_vec2());
                *best = if distance < best.2 { (triangle, weights, distance) } else { *best };
            }
        });
    }
    let settle =
        |(index, &(triangle, weights, distance)): (usize, &(u32, Vec3, f32))| match distance
            .is_finite()
        {
            true => {
                settle(stage, tracer, chart, chart.texel(index), triangle, weights, distance == 0.0)
            }
            false => Texel::default(),
        };
    let mut texels: Vec<_> = nearest.par_iter().with_min_len(256).enumerate().map(settle).collect();
    let walled: Vec<_> = tiles(chart)
        .flat_map_iter(|tile| walls_in(stage, tracer, (chart, number), &texels, tile))
        .collect();
    let model = stage.faces[chart.triangles[0] as usize].model;
    for (index, way) in walled {
        texels[index].walls |= 1 << way;
        let other = chart.index(chart.texel(index) + ONWARD[way]);
        for (from, to) in [(index, other), (other, index)] {
            let (way, length) = (texels[to].point - texels[from].point).normalize_and_length();
            let (texel, reach) = (texels[from], PROP_SIZE * chart.texel_size());
            let is_inside = || is_shut_in(tracer, (&texel, model), reach);
            texels[from].is_hidden = texel.is_hidden
                || tracer
                    .cast(texel.point, way, length, model)
                    .is_some_and(|hit| hit.is_from_behind || hit.is_in_prop && is_inside());
        }
    }
    texels
}

/// Whether the backs of a two-sided prop are all round a texel, and over it.
fn is_shut_in(tracer: &Tracer<'_>, (texel, model): (&Texel, ModelId), reach: f32) -> bool {
    let (across, along) = texel.normal.any_orthonormal_pair();
    // A ray from just over a floor would graze it, and could pass under the prop.
    let ways = [Vec3::ZERO, across, -across, along, -along]
        .map(|way| (way + 0.5 * texel.normal).normalize());
    ways.into_iter()
        .all(|way| tracer.cast(texel.point, way, reach, model).is_some_and(|hit| hit.is_in_prop))
}

fn settle(
    stage: &Stage<'_>,
    tracer: &Tracer<'_>,
    chart: &Chart,
    texel: IVec2,
    triangle: u32,
    weights: Vec3,
    is_inside: bool,
) -> Texel {
    let (face, corners) = (&stage.faces[triangle as usize], stage.corners(triangle));
    let smooth = blend(stage.normals(triangle), weights).normalize_or_zero();
    let normal = if smooth.dot(face.normal) > 0.1 { smooth } else { face.normal };
    // Levels are built on round numbers, and a point in the plane of a wall is on neither side of it.
    let (on_surface, lift) = (blend(corners, weights), face.normal * stage.lift);
    let usual = on_surface + lift + ASIDE.reject_from_normalized(face.normal) * stage.lift;
    let lit =
        |point: Vec3, state| Texel { point, normal, triangle, state, walls: 0, is_hidden: false };
    let is_open = |point: Vec3| !stage.is_buried(point, face.model);
    // On an edge it would be in the plane of the wall that stands there, so it goes in a little.
    let to_middle = (corners[0] + corners[1] + corners[2]) / 3.0 - on_surface;
    let inward =
        |distance: f32| on_surface + to_middle * (distance / to_middle.length()).min(1.0) + lift;
    let lengths = Vec3::new(
        corners[1].distance(corners[2]),
        corners[2].distance(corners[0]),
        corners[0].distance(corners[1]),
    );
    let clearances = weights * 2.0 * face.area / lengths;
    let clearance = Vec3::select(
        (face.goes_on.map(|goes_on| goes_on && is_inside)).into(),
        Vec3::MAX,
        clearances,
    )
    .min_element();
    if clearance > stage.lift && is_open(usual) {
        return lit(usual, State::OnSurface);
    }
    let state = if is_inside { State::OnSurface } else { State::Beside };
    let tries =
        [2.0 * stage.lift, 0.25 * chart.texel_size(), 0.5 * chart.texel_size(), chart.texel_size()];
    let Some(inset) = tries.into_iter().map(inward).find(|&point| is_open(point)) else {
        return Texel { state: State::Buried, ..Texel::default() };
    };
    // Where the surface goes on in its plane, the texel stays put, and so has the light of its twin there.
    let own = usual + chart.step(texel.as_vec2() - chart.place(on_surface));
    let (way, length) = (own - inset).normalize_and_length();
    let is_reached = || {
        length > 0.0
            && is_open(own)
            && tracer.cast(inset, way, length + stage.lift, face.model).is_none()
    };
    lit(if (chart.is_flat || is_inside) && is_reached() { own } else { inset }, state)
}

/// Each texel of a tile that a wall parts from a neighbour, with which of `ONWARD` that is.
fn walls_in(
    stage: &Stage<'_>,
    tracer: &Tracer<'_>,
    (chart, number): (&Chart, u32),
    texels: &[Texel],
    tile: impl Iterator<Item = usize> + Clone,
) -> Vec<(usize, usize)> {
    let (model, mut walled, mut packet) =
        (stage.faces[chart.triangles[0] as usize].model, Vec::new(), Packet::default());
    for (way, step) in ONWARD.into_iter().enumerate() {
        packet.active = 0;
        for (ray, index) in tile.clone().enumerate().filter(|&(_, index)| texels[index].is_lit()) {
            let next = Some(chart.texel(index) + step)
                .filter(|&next| chart.has(next))
                .map(|next| &texels[chart.index(next)]);
            if let Some(next) = next.filter(|next| next.is_lit()) {
                packet.set(
                    ray,
                    texels[index].point.into(),
                    (next.point - texels[index].point).into(),
                );
            }
        }
        let before = packet.active;
        tracer.keep_unwalled(&mut packet, model, number);
        let blocked = before & !packet.active;
        if blocked != 0 {
            walled.extend(
                tile.clone()
                    .enumerate()
                    .filter(|(ray, _)| blocked >> ray & 1 == 1)
                    .map(|(_, index)| (index, way)),
            );
        }
    }
    walled
}

/// The lit texels round one, each with which of `ONWARD` joins them and which of the two has its flag.
fn lit_ways(chart: &Chart, texels: &[Texel], index: usize) -> impl Iterator<Item = [usize; 3]> {
    let here = chart.texel(index);
    (0..8).filter_map(move |way| {
        let other = here + ONWARD[way % 4] * if way < 4 { 1 } else { -1 };
        let other =
            chart.has(other).then(|| chart.index(other)).filter(|&other| texels[other].is_lit())?;
        Some([other, way % 4, if way < 4 { index } else { other }])
    })
}

pub fn lit_round(chart: &Chart, texels: &[Texel], index: usize) -> impl Iterator<Item = usize> {
    lit_ways(chart, texels, index).map(|[other, ..]| other)
}

/// The lit texels round one that no wall parts it from.
pub fn neighbours(chart: &Chart, texels: &[Texel], index: usize) -> impl Iterator<Item = usize> {
    let open = lit_ways(chart, texels, index)
        .filter(|&[_, way, flagged]| texels[flagged].walls >> way & 1 == 0);
    open.map(|[other, ..]| other)
}

/// Four points round a texel of a flat chart, each on its own side of any wall.
pub fn corners_of(chart: &Chart, texels: &[Texel], index: usize) -> [Vec3; 4] {
    let (here, own) = (chart.texel(index), &texels[index]);
    [(2, 1), (3, 1), (2, -1), (3, -1)].map(|(way, sign)| {
        let other = Some(here + ONWARD[way] * sign)
            .filter(|&at| chart.has(at))
            .map(|at| &texels[chart.index(at)]);
        let is_open = |other: &&Texel| {
            let walls = if sign > 0 { own.walls } else { other.walls };
            [own.state, other.state] == [State::OnSurface; 2] && walls >> way & 1 == 0
        };
        other.filter(is_open).map_or(own.point, |other| own.point.lerp(other.point, 0.4))
    })
}
