//! Vertex normals from smoothing groups, for formats that store no normals.

use glam::{DVec3, Vec3};

/// Where more groups than this meet at a point, each is smoothed with itself alone.
const MAX_BLENDED: usize = 64;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Corner {
    point: u32,
    group: u32,
    /// Among the corners of all triangles.
    index: u32,
}

/// The normal at each corner of each triangle; zero for a triangle in group 0, which is flat.
///
/// Triangles blend, weighted by their angles, where they share an index and `blends` holds for
/// their groups. All indices must be in range.
pub fn corner_normals(
    positions: &[[f32; 3]],
    triangles: &[([u32; 3], u32)],
    blends: fn(u32, u32) -> bool,
) -> Vec<[[f32; 3]; 3]> {
    let weighted = |&Corner { index, .. }: &Corner| {
        let points = triangles[index as usize / 3].0;
        let at = |step: usize| {
            Vec3::from(positions[points[(index as usize + step) % 3] as usize]).as_dvec3()
        };
        let (ahead, behind) = (at(1) - at(0), at(2) - at(0));
        let across = ahead.cross(behind);
        across
            .try_normalize()
            .map_or(DVec3::ZERO, |normal| normal * across.length().atan2(ahead.dot(behind)))
    };
    let all =
        triangles.iter().flat_map(|&(points, group)| points.map(|point| (point, group))).zip(0..);
    let mut corners: Vec<_> = all
        .map(|((point, group), index)| Corner { point, group, index })
        .filter(|corner| corner.group != 0)
        .collect();
    corners.sort_unstable();

    let mut normals = vec![[[0.0; 3]; 3]; triangles.len()];
    for at_point in corners.chunk_by(|a, b| a.point == b.point) {
        let groups = || at_point.chunk_by(|a, b| a.group == b.group);
        let sums: Vec<(u32, DVec3)> =
            groups().map(|group| (group[0].group, group.iter().map(weighted).sum())).collect();
        for (members, &(group, own)) in groups().zip(&sums) {
            let sum = match sums.len() > MAX_BLENDED {
                true => own,
                false => {
                    sums.iter().filter(|other| blends(group, other.0)).map(|other| other.1).sum()
                }
            };
            for corner in members {
                normals.as_flattened_mut()[corner.index as usize] =
                    sum.normalize_or_zero().as_vec3().into();
            }
        }
    }
    normals
}
