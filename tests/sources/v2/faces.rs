//! Which faces are drawn where brushes of different contents meet.

use absp::{ContentFlags, Level};

use super::{CENTRE, contents, drawn_faces, drawn_triangles, faces_in, level};
use crate::map_text::{cube, world};

fn of_cubes(cubes: &[(i32, &str)]) -> Level<'static> {
    level(world(&cubes.iter().map(|&(x, texture)| cube(x, texture)).collect::<String>()))
}

/// How many faces' worth is drawn in a plane along an axis.
fn drawn_in_plane(level: &Level<'_>, axis: usize, coordinate: f64) -> f64 {
    let triangles = drawn_triangles(level, 0).into_iter();
    faces_in(triangles.filter(|corners| corners.iter().all(|corner| corner[axis] == coordinate)))
}

#[test]
fn water_beside_water_has_no_wall_between() {
    for other in ["*water", "*river"] {
        let level = of_cubes(&[(0, "*water"), (64, other)]);
        assert_eq!((drawn_in_plane(&level, 0, 64.0), drawn_faces(&level, 0)), (0.0, 10.0));
        let water = level.world().with_mask(ContentFlags::WATER);
        assert_eq!(water.find_exit(CENTRE, [160.0, 32.0, 32.0]).unwrap().point[0], 128.0);
    }
}

#[test]
fn two_kinds_of_liquid_meet_in_one_face() {
    let level = of_cubes(&[(0, "*water"), (64, "*lava")]);
    assert_eq!((drawn_in_plane(&level, 0, 64.0), drawn_faces(&level, 0)), (1.0, 11.0));
}

#[test]
fn water_in_water_has_one_surface() {
    for (x, top, all) in [(0, 1.0, 6.0), (32, 1.5, 8.0)] {
        let level = of_cubes(&[(0, "*water"), (x, "*water")]);
        assert_eq!((drawn_in_plane(&level, 2, 64.0), drawn_faces(&level, 0)), (top, all));
    }
}

#[test]
fn a_liquid_is_drawn_only_against_what_can_be_seen_through() {
    // Between the two are the neighbour's own face, if it has one, and the water's, if it shows.
    for (neighbour, faces) in
        [("wall", 1.0), ("sky1", 1.0), ("skip", 0.0), ("clip", 1.0), ("{grate", 2.0)]
    {
        let level = of_cubes(&[(0, "*water"), (64, neighbour)]);
        assert_eq!(drawn_in_plane(&level, 0, 64.0), faces, "{neighbour}");
    }
}

#[test]
fn brushes_that_overlap_give_all_their_contents() {
    let level = of_cubes(&[(0, "*water"), (32, "clip"), (80, "{grate")]);
    assert_eq!(
        [16.0, 48.0, 72.0, 88.0, 128.0, 160.0]
            .map(|x| contents(&level, 0, [x, 32.0, 32.0]).to_string()),
        ["water", "clip,water", "clip", "window,clip", "window", "none"]
    );
    let stop = |mask| {
        let hit = level.world().with_mask(mask).cast_ray([-64.0, 32.0, 32.0], [192.0, 32.0, 32.0]);
        hit.unwrap().point[0]
    };
    assert_eq!(
        [ContentFlags::LIQUID, ContentFlags::PLAYER, ContentFlags::SHOT].map(stop),
        [0.0, 32.0, 80.0]
    );
}
