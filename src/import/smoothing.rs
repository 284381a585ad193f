//! Vertex normals from smoothing groups, for formats that store no normals.

use glam::{DVec3, Vec3};

/// Where more groups than this meet at a point, each is smoothed with itself alone.
const MOST_BLENDED: usize = 64;

/// The normal at each corner of each triangle; zero for a triangle in group 0, which is flat.
///
/// Triangles blend, weighted by their angles, where they share an index and `blends` holds for
/// their groups. All indices must be in range.
pub fn corner_normals(
    positions: &[[f32; 3]],
    triangles: &[([u32; 3], u32)],
    blends: fn(u32, u32) -> bool,
) -> Vec<[[f32; 3]; 3]> {
    struct Corner {
        point: u32,
        group: u32,
        triangle: usize,
        slot: usize,
        weighted: DVec3,
    }
    let mut corners = Vec::new();
    for (triangle, &(points, group)) in
        triangles.iter().enumerate().filter(|(_, triangle)| triangle.1 != 0)
    {
        let at = |slot: usize| Vec3::from(positions[points[slot % 3] as usize]).as_dvec3();
        corners.extend((0..3).map(|slot| {
            let (ahead, behind) = (at(slot + 1) - at(slot), at(slot + 2) - at(slot));
            let across = ahead.cross(behind);
            let weighted = across
                .try_normalize()
                .map_or(DVec3::ZERO, |normal| normal * across.length().atan2(ahead.dot(behind)));
            Corner { point: points[slot], group, triangle, slot, weighted }
        }));
    }
    corners.sort_by_key(|corner| (corner.point, corner.group));

    let mut normals = vec![[[0.0; 3]; 3]; triangles.len()];
    for at_point in corners.chunk_by(|a, b| a.point == b.point) {
        let groups = || at_point.chunk_by(|a, b| a.group == b.group);
        let sums: Vec<(u32, DVec3)> = groups()
            .map(|group| (group[0].group, group.iter().map(|c| c.weighted).sum()))
            .collect();
        for (members, &(group, own)) in groups().zip(&sums) {
            let sum = match sums.len() > MOST_BLENDED {
                true => own,
                false => {
                    sums.iter().filter(|other| blends(group, other.0)).map(|other| other.1).sum()
                }
            };
            for corner in members {
                normals[corner.triangle][corner.slot] = sum.normalize_or_zero().as_vec3().into();
            }
        }
    }
    normals
}
