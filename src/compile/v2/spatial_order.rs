use glam::{DVec3, Vec3};

use crate::compile::geometry::Aabb;
use crate::format::{Bounds, PolygonId};

const PARALLEL_SIZE: usize = 4096;

/// Sorts polygons as a k-d tree would, so that each aligned run of 4, 16, 64 and so on is compact.
/// Each call at least halves its largest power of two, so the depth is at most 32.
pub fn sort_spatially(polygons: &mut [(PolygonId, Bounds)]) {
    if polygons.len() <= 4 {
        return;
    }
    let centre = |(_, bounds): &(_, Bounds)| -> DVec3 {
        Vec3::from(bounds.min).midpoint(bounds.max.into()).into()
    };
    let axis = Aabb::of_points(polygons.iter().map(centre)).size().max_position();
    let (count, middle) = (polygons.len(), polygons.len().next_power_of_two() / 2);
    polygons.select_nth_unstable_by(middle, |a, b| centre(a)[axis].total_cmp(&centre(b)[axis]));
    let (low, high) = polygons.split_at_mut(middle);
    if count > PARALLEL_SIZE {
        rayon::join(|| sort_spatially(low), || sort_spatially(high));
    } else {
        sort_spatially(low);
        sort_spatially(high);
    }
}
