//! Names the brush that looks as if it closes a leak, and does not.

use glam::DVec3;

use crate::compile::Leak;
use crate::compile::surface::polyhedron_of;
use crate::format::ContentFlags;
use crate::scene::{Brush, Scene, quote};
use crate::vector::dvec3;

/// Such as `through a brush of func_door with the texture "wood" (line 40)`, for the one that the path
/// crosses nearest to its exit. None if the hole is bare.
pub fn describe_cover(scene: &Scene, leak: &Leak) -> Option<String> {
    let (exit, path): (_, Vec<_>) =
        (dvec3(leak.exit), leak.path.iter().copied().map(dvec3).collect());
    let of_models =
        scene.entities.iter().filter_map(|entity| Some((entity, entity.model.as_ref()?)));
    let of_models = of_models
        .flat_map(|(entity, model)| model.brushes.iter().map(move |brush| (brush, Some(entity))));
    let candidates = scene.brushes.iter().map(|brush| (brush, None)).chain(of_models);
    let crossed = candidates.filter(|(brush, _)| could_be_taken_for_a_wall(brush)).filter_map(
        |(brush, owner)| {
            let crossings =
                path.windows(2).filter_map(|ends| part_inside(brush, [ends[0], ends[1]]));
            let gap = crossings.map(|part| distance_to(part, exit)).min_by(f64::total_cmp)?;
            let is_far =
                gap > polyhedron_of(brush, ContentFlags::NONE)?.bounds.size().max_element();
            // The path avoids the world's brushes where it can, so even a far one may be the cause. It
            // goes through any door on its way.
            (!is_far || owner.is_none()).then_some((is_far, gap, brush, owner))
        },
    );
    let (is_far, _, brush, owner) =
        crossed.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))?;

    let class = owner.map(|entity| entity.class()).or(brush.class.as_deref().map(Into::into));
    let class = class.map(|class| format!(" of {}", class.escape_debug()));
    let material =
        brush.sides.iter().find_map(|side| scene.materials.get(side.texturing?.material?.index()));
    let look = match (material, brush.contents) {
        (Some(material), _) => format!(" with the texture {}", quote(&material.name)),
        (None, Some(contents)) => format!(" that is {contents}"),
        (None, None) => String::new(),
    };
    let place = brush.place.prefix();
    let place = place.strip_suffix(": ").map(|place| format!(" ({place})"));
    let how = if is_far { "after passing" } else { "through" };
    Some(format!("{how} a brush{}{look}{}", class.unwrap_or_default(), place.unwrap_or_default()))
}

fn could_be_taken_for_a_wall(brush: &Brush) -> bool {
    brush.sides.iter().any(|side| side.texturing.is_some())
        || brush
            .contents
            .is_none_or(|contents| contents.intersects(ContentFlags::PLAYER | ContentFlags::LIQUID))
}

/// The part of a segment that is in a brush.
fn part_inside(brush: &Brush, [start, end]: [DVec3; 2]) -> Option<[DVec3; 2]> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for side in &brush.sides {
        let [from, to] =
            [start, end].map(|point| DVec3::from(side.normal).dot(point) - side.distance);
        match (from > 0.0, to > 0.0) {
            (true, true) => return None,
            (true, false) => enter = enter.max(from / (from - to)),
            (false, true) => leave = leave.min(from / (from - to)),
            (false, false) => {}
        }
    }
    (enter < leave).then(|| [enter, leave].map(|share| start.lerp(end, share)))
}

fn distance_to([start, end]: [DVec3; 2], point: DVec3) -> f64 {
    let way = end - start;
    let along = (point - start).dot(way.normalize_or_zero());
    point.distance(start.move_towards(end, along.max(0.0)))
}
