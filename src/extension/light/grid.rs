//! The light for things that move.

use super::{Light, StyleValues};
use crate::format::light::Rgb9e5;

/// The light at a point, for a surface that faces each of +x, +y, +z, -x, -y and -z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AmbientCube(pub [[f32; 3]; 6]);

impl AmbientCube {
    /// For a surface with this normal, which may have any length. With none, it is the mean of all six.
    pub fn facing(&self, normal: [f32; 3]) -> [f32; 3] {
        let ways = [0, 1, 2, 3, 4, 5]
            .map(|way| f64::from(normal[way % 3]) * if way < 3 { 1.0 } else { -1.0 });
        let squares = ways.map(|along| along.max(0.0) * along.max(0.0));
        let total: f64 = squares.iter().sum();
        let weights =
            if total.is_normal() { squares.map(|square| square / total) } else { [1.0 / 6.0; 6] };
        [0, 1, 2].map(|channel| (0..6).map(|way| weights[way] as f32 * self.0[way][channel]).sum())
    }
}

impl Light<'_> {
    /// The blend of the probes round a point. `is_wanted` is given the position of each, and may leave it
    /// out. None if no probe is left, or the point is not finite.
    ///
    /// `at_point`, of the feature `query`, leaves out those that are behind walls.
    pub fn in_grid(
        &self,
        point: [f32; 3],
        values: &StyleValues,
        mut is_wanted: impl FnMut([f32; 3]) -> bool,
    ) -> Option<AmbientCube> {
        let grid = self.raw.grids.first().filter(|_| point.iter().all(|at| at.is_finite()))?;
        let along = [0, 1, 2].map(|axis| {
            let last = grid.counts[axis] - 1;
            let at = (f64::from(point[axis]) - f64::from(grid.origin[axis]))
                / f64::from(grid.spacing[axis]);
            let at = at.clamp(0.0, last.into());
            let past = (at - f64::from(at as u32)) as f32;
            [(at as u32, 1.0 - past), ((at as u32 + 1).min(last), past)]
        });
        let (mut cube, mut total) = (AmbientCube::default(), 0.0);
        for corner in 0..8 {
            let steps @ [x, y, z] = [0, 1, 2].map(|axis| along[axis][corner >> axis & 1]);
            let number = x.0 + grid.counts[0] * (y.0 + grid.counts[1] * z.0);
            let first = self.raw.probes.partition_point(|probe| probe.point < number);
            let probes = self.raw.probes[first..].iter().take_while(|probe| probe.point == number);
            let position =
                [0, 1, 2].map(|axis| grid.origin[axis] + steps[axis].0 as f32 * grid.spacing[axis]);
            if probes.clone().next().is_some() && is_wanted(position) {
                let weight = x.1 * y.1 * z.1;
                total += weight;
                for probe in probes {
                    for (sum, light) in cube.0.iter_mut().zip(probe.light) {
                        let (light, share) =
                            (Rgb9e5(light).to_linear(), weight * values[probe.style as u8]);
                        (0..3).for_each(|channel| sum[channel] += share * light[channel]);
                    }
                }
            }
        }
        (total > 0.0).then(|| AmbientCube(cube.0.map(|sum| sum.map(|channel| channel / total))))
    }
}
