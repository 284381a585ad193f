//! How bright a bake has come out, with every style on.

use glam::{IVec2, Vec3};

use super::charts::Chart;
use super::finish::Lightmap;

/// One texel in so many is brighter than the bright light.
const RARE: usize = 2048;

/// The mean light and the bright light, each in a texel's brightest channel.
pub fn measure(charts: &[Chart], maps: &[Lightmap]) -> [f32; 2] {
    let mut levels = Vec::new();
    for (chart, map) in charts.iter().zip(maps) {
        let first = levels.len();
        levels.extend(map.steady.iter().map(|texel| texel.max_element()));
        for layer in &map.layers {
            for (step, texel) in (0..).zip(&layer.texels) {
                let at = layer.corner + IVec2::new(step % layer.size.x, step / layer.size.x);
                levels[first + chart.index(at)] += Vec3::from(texel.to_linear()).max_element();
            }
        }
    }
    if levels.is_empty() {
        return [0.0; 2];
    }
    let mean = levels.iter().map(|&level| f64::from(level)).sum::<f64>() / levels.len() as f64;
    let rank = levels.len() / RARE;
    [mean as f32, *levels.select_nth_unstable_by(rank, |a, b| b.total_cmp(a)).1]
}
