//! Rays and boxes against sheets.

use absp::query::Hit;
use absp::{ContentFlags, Level};

use super::level_of;
use crate::records::v2::builder::{Builder, Point};
use crate::records::v2::fixtures::{AIR, SOLID, flat, sheets};

const UP: Point = [0.0, 0.0, 1.0];
const DOWN: Point = [0.0, 0.0, -1.0];

fn of_sheets<const N: usize>(polygons: impl IntoIterator<Item = [Point; N]>) -> Level<'static> {
    let mut level = Builder::default();
    polygons.into_iter().for_each(|corners| level.polygon(&corners, Some(-1), SOLID));
    level.model(AIR);
    level_of(level.0)
}

/// Squares from (0, 0) to (8, 8), on the plane `z = x * slope`.
fn tiles(slope: f32) -> Level<'static> {
    let tile = |n: u8| {
        let [x, y] = [n % 8, n / 8].map(f32::from);
        flat([x, x + 1.0], [y, y + 1.0], 0.0).map(|[x, y, _]| [x, y, x * slope])
    };
    of_sheets((0..64).map(tile))
}

/// Every half unit from 1 to 7 on two axes: corners, edges and diagonals of the tiles.
fn lattice() -> impl Iterator<Item = [f32; 2]> {
    (0..169_u8).map(|n| [n % 13, n / 13].map(|step| 1.0 + f32::from(step) / 2.0))
}

#[track_caller]
fn assert_near(found: Point, wanted: Point) {
    // A few steps of an `f32` at the size of these levels.
    assert!(
        (0..3).all(|axis| (found[axis] - wanted[axis]).abs() <= 2e-6),
        "{found:?} for {wanted:?}"
    );
}

#[track_caller]
fn assert_stops(hit: Option<Hit>, point: Point, normal: Point) {
    let hit = hit.unwrap_or_else(|| panic!("nothing at {point:?}"));
    assert!(!hit.start_solid, "{hit:?}");
    assert_near(hit.point, point);
    assert_near(hit.normal, normal);
}

#[test]
fn a_sheet_stops_rays_and_boxes_from_both_sides() {
    let level = level_of(sheets());
    let (world, at) = (level.world(), |z| [1.0, 3.0, z]);
    for (half, reach) in [([0.0; 3], 0.0), ([0.5, 0.5, 0.25], 0.25), ([0.5, 0.5, 0.0], 0.0)] {
        assert_stops(world.sweep_box(at(3.0), at(1.0), half), at(2.0 + reach), UP);
        assert_stops(world.sweep_box(at(1.0), at(3.0), half), at(2.0 - reach), DOWN);
    }
    assert!(!world.line_of_sight(at(1.0), at(3.0)) && world.line_of_sight(at(2.5), at(3.0)));
    assert!(!world.blocks(at(2.0)) && world.contents(at(2.0)).is_empty());
}

#[test]
fn sight_and_rays_agree_where_a_sheet_sticks_out_of_its_box() {
    let mut raw = of_sheets([flat([0.0, 2.0], [0.0, 2.0], 0.0)]).as_raw().clone();
    raw.bvh.to_mut().iter_mut().for_each(|node| node.max_x = node.max_x.map(|x| x.min(1.0)));
    let level = level_of(raw);
    // Whether the sheet is found there is open, as the file breaks `bvh-cover`.
    let places = std::iter::successors(Some(1.0_f32), |x| Some(x.next_up())).take(200);
    let clear = places.filter(|&x| {
        let [above, below] = [1000.0, -1000.0].map(|z| [x, 0.5, z]);
        let is_clear = level.world().line_of_sight(above, below);
        assert_eq!(is_clear, level.world().cast_ray(above, below).is_none(), "{x}");
        is_clear
    });
    assert!((1..200).contains(&clear.count()));
}

#[test]
fn a_mask_chooses_among_sheets_and_only_a_drawn_one_is_named() {
    let level = level_of(sheets());
    for half in [[0.0; 3], [0.25; 3]] {
        let met = |mask| {
            let hit =
                level.world().with_mask(mask).sweep_box([1.0, 3.0, 6.0], [1.0, 3.0, -2.0], half);
            hit.map(|hit| {
                (
                    hit.point[2] - half[2],
                    hit.contents,
                    hit.polygon.map(|id| id.0),
                    hit.material.map(|id| id.0),
                )
            })
        };
        assert_eq!(met(ContentFlags::PLAYER), Some((4.0, ContentFlags::CLIP, None, None)));
        assert_eq!(met(ContentFlags::SHOT), Some((2.0, SOLID, Some(0), Some(0))));
        assert_eq!(met(ContentFlags::WINDOW), Some((0.0, ContentFlags::WINDOW, None, None)));
        assert_eq!(met(ContentFlags::LIQUID), None);
    }
}

#[test]
fn no_ray_slips_between_triangles() {
    // A fan round a vertex, with coordinates that round.
    let hub = [0.1, 0.7, 0.3];
    let rim = |k: u8| {
        let (sin, cos) = (f32::from(k % 11) * std::f32::consts::TAU / 11.0).sin_cos();
        [3.3 * cos, 2.9 * sin, 0.1 * f32::from(k % 11 % 3)]
    };
    let fan = of_sheets((0..11).map(|k| [hub, rim(k), rim(k + 1)]));
    for (k, [x, y]) in (0..).zip(lattice()) {
        let spoke = [0, 1, 2].map(|axis| hub[axis] + (rim(k)[axis] - hub[axis]) / 3.0);
        for target in [hub, spoke] {
            let way = [(x - 4.0) / 4.0, (y - 4.0) / 4.0, 2.0];
            let [a, b] =
                [1.0, -1.0].map(|side| [0, 1, 2].map(|axis| target[axis] + side * way[axis]));
            assert!(!fan.world().line_of_sight(a, b) && !fan.world().line_of_sight(b, a), "{a:?}");
        }
    }
    let floor = tiles(0.0);
    for [x, y] in lattice() {
        assert_stops(
            floor.world().cast_ray([x - 3.0, y + 1.0, 1.0], [x + 3.0, y - 1.0, -1.0]),
            [x, y, 0.0],
            UP,
        );
        assert_stops(floor.world().cast_ray([x, y, -1.0], [x, y, 1.0]), [x, y, 0.0], DOWN);
    }
}

#[test]
fn a_box_gets_the_floors_normal_over_inner_edges() {
    for (slope, normal) in [(0.0, UP), (0.75, [-0.6, 0.0, 0.8])] {
        let floor = tiles(slope);
        for ([x, y], side) in lattice().flat_map(|at| [(at, 1.0), (at, -1.0)]) {
            let rest = [x, y, x * slope + side * (0.5 + 0.5 * slope)];
            for way in [[0.0, 0.0, 2.0], [-1.0, 0.0, 1.0], [-1.0, 3.0, 0.5]] {
                let [start, end] =
                    [side, -side].map(|by| [0, 1, 2].map(|axis| rest[axis] + by * way[axis]));
                assert_stops(
                    floor.world().sweep_box(start, end, [0.5; 3]),
                    rest,
                    normal.map(|value| value * side),
                );
            }
        }
    }
}

#[test]
fn a_box_that_rests_on_a_floor_slides_over_its_seams() {
    let floor = tiles(0.0);
    for (z, half) in [(0.5, [0.5; 3]), (-0.5, [0.5; 3]), (0.0, [0.5, 0.5, 0.0])] {
        assert_eq!(floor.world().sweep_box([-2.0, 1.0, z], [9.0, 7.0, z], half), None);
        assert!(!floor.world().overlaps_box([4.0, 4.0, z], half));
    }
    let slide = floor.world().move_and_slide([1.0, 1.0, 1.5], [7.0, 5.0, -2.5], [0.5; 3]);
    assert_eq!((slide.normals(), &slide.position[..2]), (&[UP][..], &[7.0, 5.0][..]));
}

#[test]
fn a_box_stops_at_the_rim_and_passes_a_corner() {
    let level = of_sheets([[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]]]);
    let (world, half, slant) = (level.world(), [0.5; 3], std::f32::consts::FRAC_1_SQRT_2);
    assert_stops(
        world.sweep_box([-2.0, 1.0, 0.0], [2.0, 1.0, 0.0], half),
        [-0.5, 1.0, 0.0],
        [-1.0, 0.0, 0.0],
    );
    assert_stops(
        world.sweep_box([4.0, 4.0, 0.0], [0.0; 3], half),
        [2.5, 2.5, 0.0],
        [slant, slant, 0.0],
    );
    assert_stops(
        world.sweep_box([6.0, 0.0, 0.0], [0.0; 3], half),
        [4.5, 0.0, 0.0],
        [1.0, 0.0, 0.0],
    );
    assert_eq!(world.sweep_box([2.5, 2.5, 2.0], [2.5, 2.5, -2.0], half), None, "it only touches");
    assert_stops(world.sweep_box([2.4, 2.5, 2.0], [2.4, 2.5, -2.0], half), [2.4, 2.5, 0.5], UP);
}

#[test]
fn a_box_that_a_sheet_passes_through_is_stuck() {
    let level = level_of(sheets());
    let (world, inside, half) = (level.world(), [1.0, 3.0, 2.25], [0.5; 3]);
    assert!(
        world.overlaps_box(inside, half) && world.overlaps_box([2.0, 2.0, 5.0], [9.0, 9.0, 2.0])
    );
    assert!(
        !world.overlaps_box([4.5, 3.0, 2.0], half)
            && !world.with_mask(ContentFlags::CLIP).overlaps_box(inside, half)
    );
    for end in [inside, [1.0, 3.0, 3.0], [1.0, 3.0, 1.0], [9.0, 3.0, 2.25]] {
        let hit = world.sweep_box(inside, end, half).unwrap();
        assert_eq!((hit.start_solid, hit.point, hit.contents), (true, inside, SOLID));
        assert!(world.move_and_slide(inside, end, half).start_solid);
    }
}

#[test]
fn the_length_of_a_sweep_does_not_change_what_it_meets() {
    let (floor, half) = (tiles(0.0), [0.5; 3]);
    for far in [100.0, 1e15, f32::MAX] {
        assert_stops(
            floor.world().sweep_box([4.0, 4.0, -3.0], [4.0, 4.0, far], half),
            [4.0, 4.0, -0.5],
            DOWN,
        );
        assert_eq!(floor.world().sweep_box([4.0, 4.0, -3.0], [far, 4.0, -3.0], half), None);
        assert_eq!(floor.world().sweep_box([9.0, 4.0, 3.0], [9.0, 4.0, -far], half), None);
        assert_stops(
            floor.world().cast_ray([4.0, 4.0, -3.0], [4.0, 4.0, far]),
            [4.0, 4.0, 0.0],
            DOWN,
        );
    }
}

#[test]
fn a_triangle_with_no_area_stops_nothing() {
    let level = of_sheets([[[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]], [[1.0, 0.0, 0.0]; 3]]);
    for half in [[0.0; 3], [0.5; 3]] {
        assert_eq!(level.world().sweep_box([1.0, 0.0, 2.0], [1.0, 0.0, -2.0], half), None);
    }
}

#[test]
fn a_ray_in_the_plane_of_a_sheet_stops_only_on_it() {
    for seed in 1..500_u32 {
        // Every bit of these counts, and so the sheet's normal is rounded.
        let corner = |k: u32| {
            [0, 1, 2].map(|axis| {
                1.0 + ((seed * 9 + k * 3 + axis).pow(2).wrapping_mul(0x9E37_79B9) >> 10) as f32
                    / (1 << 22) as f32
            })
        };
        let [a, b, c] = [0, 1, 2].map(corner);
        // The ray is in the triangle from a half to two thirds of its way.
        let start = [0, 1, 2].map(|axis| 2.0 * b[axis] - c[axis]);
        let end = [0, 1, 2].map(|axis| a[axis] - b[axis] + c[axis]);
        let hit = of_sheets([[a, b, c]]).world().cast_ray(start, end);
        assert!(hit.is_none_or(|hit| (0.499..0.667).contains(&hit.fraction)), "{hit:?}");
    }
}
