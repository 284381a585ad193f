//! Points in every leaf of a file, however thin. Random questions would seldom land in a sliver.

use super::plain_reader::PlainReader;
use super::random::Random;
use super::vector::{V, add, cross, dot, lerp, mul, norm, sub, unit};

/// The space behind a plane, as its unit normal and a point on it.
type HalfSpace = (V, V);

/// Points near the corners and along the edges of each leaf, as far as it is inside `bounds`.
pub fn leaf_probes(file: &PlainReader, [low, high]: [V; 2], random: &mut Random) -> Vec<V> {
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let sides = axes.into_iter().flat_map(|axis| [(axis, high), (mul(axis, -1.0), low)]);
    let mut pending = vec![(file.root(), sides.collect::<Vec<_>>())];
    let mut probes = Vec::new();
    while let Some((child, mut limits)) = pending.pop() {
        if child >= 0 {
            let ((normal, through), [front, back]) = file.node(child);
            pending.push((back, [&limits[..], &[(unit(normal), through)]].concat()));
            limits.push((mul(unit(normal), -1.0), through));
            pending.push((front, limits));
            continue;
        }
        let edges = edges(&limits, lerp(low, high, 0.5), norm(sub(high, low)));
        let ends = edges.iter().flatten();
        let centre = mul(ends.fold([0.0; 3], |sum, &end| add(sum, end)), 0.5 / edges.len() as f64);
        for [from, to] in edges {
            let along = random.pick(&[0.0, 1e-4, 1e-3, 0.03, 0.5, 0.97, 0.999, 0.9999, 1.0]);
            let inward = random.pick(&[1e-6, 1e-4, 1e-3, 0.03, 0.5]);
            probes.push(lerp(lerp(from, to, along), centre, inward));
        }
    }
    probes
}

/// The edges of a convex region that lies within `reach` of `middle`.
fn edges(limits: &[HalfSpace], middle: V, reach: f64) -> Vec<[V; 2]> {
    let edge = |first: usize, second: usize| {
        let [(a, on_a), (b, on_b)] = [limits[first], limits[second]];
        let along = Some(cross(a, b)).filter(|&along| norm(along) > 1e-12).map(unit)?;
        let start = add(middle, mul(a, dot(a, sub(on_a, middle))));
        let across = cross(along, a);
        let through = add(start, mul(across, dot(b, sub(on_b, start)) / dot(b, across)));
        let mut ends = [-reach, reach].map(|distance| add(through, mul(along, distance)));
        for &(normal, on) in limits.iter().rev() {
            let [here, there] = ends.map(|end| dot(normal, sub(end, on)) - 1e-13 * reach);
            match (here > 0.0, there > 0.0) {
                (true, true) => return None,
                (false, false) => {}
                (_, cuts_end) => {
                    ends[usize::from(cuts_end)] = lerp(ends[0], ends[1], here / (here - there));
                }
            }
        }
        Some(ends)
    };
    let pairs = (0..limits.len()).flat_map(|first| (0..first).map(move |second| (first, second)));
    pairs.filter_map(|(first, second)| edge(first, second)).collect()
}
