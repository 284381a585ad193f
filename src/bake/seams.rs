//! Where a smooth surface goes on from one chart into another, nudges the texels of each until a filter
//! gives the same light on both sides.

use glam::{IVec2, Vec2, Vec3};

use super::charts::Chart;
use super::finish::Lightmap;
use super::stage::{Joint, Stage};

const ROUNDS: usize = 4;
/// Sides that differ by more than this factor have a shadow's edge or a wall between them.
const MAX_RATIO: f32 = 3.0;

/// The texels that a filter reads at a point, with their weights.
fn filter(chart: &Chart, point: Vec3) -> [(usize, f32); 4] {
    let at = chart.place(point).clamp(Vec2::ZERO, (chart.size - 1).as_vec2());
    let (low, past) = (at.as_ivec2(), at.fract_gl());
    [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| {
        let weights = Vec2::select(step.cmpeq(IVec2::ONE), past, 1.0 - past);
        (chart.index((low + step).min(chart.size - 1)), weights.element_product())
    })
}

pub fn stitch(stage: &Stage<'_>, charts: &[Chart], chart_of: &[u32], maps: &mut [Lightmap]) {
    let mut stitches = Vec::new();
    for &Joint { triangles, edges: [edge, _], .. } in
        stage.joints.iter().filter(|joint| joint.is_smooth)
    {
        let sides @ [a, b] = triangles.map(|triangle| chart_of[triangle as usize] as usize);
        let [first, second] = triangles.map(|triangle| stage.faces[triangle as usize].lighting);
        if a != b && (first.minimum, first.ignores_lamps) == (second.minimum, second.ignores_lamps)
        {
            let corners = stage.corners(triangles[0]);
            let (from, to) = (corners[usize::from(edge)], corners[usize::from(edge + 1) % 3]);
            let count = (1.5 * from.distance(to)
                / charts[a].texel_size().max(charts[b].texel_size()))
            .ceil()
            .max(1.0);
            let points =
                (0..count as u32).map(|number| from.lerp(to, (number as f32 + 0.5) / count));
            stitches
                .extend(points.map(|point| sides.map(|side| (side, filter(&charts[side], point)))));
        }
    }
    for sides in (0..ROUNDS).flat_map(|_| &stitches) {
        let read = |(side, taps): &(usize, [(usize, f32); 4])| {
            taps.iter().map(|&(index, weight)| maps[*side].steady[index] * weight).sum::<Vec3>()
        };
        let lights = [read(&sides[0]), read(&sides[1])];
        let [a, b] = lights.map(Vec3::max_element);
        if a.max(b) >= MAX_RATIO * a.min(b) {
            continue;
        }
        for ((side, taps), light) in sides.iter().zip(lights) {
            // A factor, unlike a step, keeps a dark texel beside a bright one dark.
            let wanted =
                ((lights[0] + lights[1]) / 2.0 / light.max(Vec3::splat(f32::MIN_POSITIVE)))
                    .min(Vec3::splat(MAX_RATIO));
            let heaviest = taps.iter().fold(0.0, |most, tap| tap.1.max(most));
            for &(index, weight) in taps {
                maps[*side].steady[index] *= Vec3::ONE.lerp(wanted, weight / heaviest);
            }
        }
    }
}
