//! Compiling meshes: what is solid, and what survives cutting.

use absp::compile::{Brush, Options, Scene, compile};
use absp::query::Tree;
use absp::{Map, format::Vertex};
use proptest::prelude::*;

use crate::scenes::audit::{Questions, wrong_answers};
use crate::scenes::random::Random;
use crate::scenes::reference::Reference;
use crate::scenes::shapes::{cone, cuboid, flipped, quad, sphere, terrain};
use crate::scenes::subject::Subject;
use crate::scenes::vector::{V, add, dot, mul, narrow, norm, sub, unit, wide};
use crate::{assert_none_wrong, build, drawn_area, mesh_scene};
use absp_test_support::seeded::seeded;

#[track_caller]
fn audited(scene: &Scene) -> Map<'static> {
    let map = build(scene);
    let questions = Questions { points: 600, rays: 600, boxes: 200 };
    assert_none_wrong(&wrong_answers(
        &Subject::version_1(&map.to_bytes()),
        &Reference::of_scene(scene),
        questions,
        1,
    ));
    map
}

#[track_caller]
fn assert_drawn_whole(map: &Map<'_>, scene: &Scene) {
    let source: f64 = Reference::of_scene(scene).triangles().map(|triangle| triangle.area()).sum();
    assert!((drawn_area(map) / source - 1.0).abs() < 1e-5, "{} of {source}", drawn_area(map));
}

fn moved(triangles: Vec<[V; 3]>, by: impl Fn(V) -> V) -> Vec<[V; 3]> {
    triangles.into_iter().map(|triangle| triangle.map(&by)).collect()
}

fn solid_at<const N: usize>(map: Map<'_>, points: [[f32; 3]; N]) -> [bool; N] {
    let tree = Tree::new(map);
    points.map(|point| tree.contents(point).is_solid())
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn overlapping_lumpy_spheres_are_united(seed: u64) {
        let mut random = Random(seed);
        let lump = |_| {
            let (centre, wave) = (random.within([[0.0; 3], [2.0; 3]]), mul(random.direction(), 5.0));
            moved(sphere(random.below(3)), |point| add(centre, mul(point, 1.0 + 0.3 * dot(point, wave).sin())))
        };
        audited(&mesh_scene((0..3).flat_map(lump)));
    }

    #[test]
    fn loose_triangles_stop_rays_and_nothing_else_does(seed: u64) {
        let mut random = Random(seed);
        let scene = mesh_scene((0..24).map(|_| [(); 3].map(|()| random.within([[0.0; 3], [4.0; 3]]).map(f64::round))));
        audited(&scene);
    }
}

#[test]
fn finely_divided_convex_shapes_stay_shallow() {
    for triangles in [sphere(4), cone(600, 2.0), cone(300, 0.01)] {
        let (count, scene) = (triangles.len(), mesh_scene(triangles));
        let map = audited(&scene);
        assert_drawn_whole(&map, &scene);
        assert!(
            map.depth() < 64 && map.polygons().len() < 4 * count,
            "{} deep, {} polygons",
            map.depth(),
            map.polygons().len()
        );
    }
}

#[test]
fn thin_slabs_at_slight_angles_are_solid() {
    let slab = |index: i32| {
        let (level, tilt) = (f64::from(index) * 0.01, f64::from(index) * 1e-4);
        moved(cuboid([0.0, 0.0, level], [10.0, 10.0, level + 0.002]), move |[x, y, z]| {
            [x, y, z + tilt * (x - 0.3 * y)]
        })
    };
    let scene = mesh_scene((0..12).flat_map(slab));
    assert_drawn_whole(&audited(&scene), &scene);
}

#[test]
fn triangles_with_no_area_do_not_open_a_part() {
    let mut triangles = cuboid([0.0; 3], [2.0; 3]);
    let [a, b, c] = triangles.pop().unwrap();
    let middle = mul(add(a, b), 0.5);
    triangles.extend([[a, middle, c], [middle, b, c], [a, b, middle], [a, a, c]]);
    let map = audited(&mesh_scene(triangles));
    assert_eq!((drawn_area(&map), solid_at(map, [[1.0; 3]])), (24.0, [true]));
}

#[test]
fn an_inward_shell_is_a_room_with_solid_furniture() {
    let scene = mesh_scene(
        [flipped(cuboid([0.0; 3], [10.0; 3])), cuboid([2.0, 2.0, 0.0], [4.0, 4.0, 2.0])].concat(),
    );
    let map = audited(&scene);
    assert_eq!(drawn_area(&map), 600.0 + 16.0, "the underside and the floor below it are buried");
    assert_eq!(solid_at(map, [[-99.0; 3], [8.0; 3], [3.0, 3.0, 1.0]]), [true, false, true]);
}

#[test]
fn overlapping_rooms_are_one_room() {
    let rooms = [
        flipped(cuboid([0.0; 3], [4.0; 3])),
        flipped(cuboid([2.0, 1.0, 1.0], [8.0, 3.0, 3.0])),
        cuboid([2.5, 1.5, 1.5], [3.5, 2.5, 2.5]),
    ];
    let map = build(&mesh_scene(rooms.concat()));
    assert_eq!(drawn_area(&map), 96.0 + 32.0 + 6.0);
    assert_eq!(
        solid_at(map, [[4.0, 2.0, 2.0], [3.0, 2.0, 2.0], [6.0, 0.5, 0.5]]),
        [false, true, true]
    );
}

#[test]
fn a_cavity_does_not_make_the_outside_solid() {
    let map = audited(&mesh_scene(
        [cuboid([0.0; 3], [6.0; 3]), flipped(cuboid([1.0; 3], [5.0; 3]))].concat(),
    ));
    assert_eq!(solid_at(map, [[-1.0; 3], [0.5; 3], [3.0; 3]]), [false, true, false]);
}

#[test]
fn a_small_flipped_part_does_not_make_the_level_solid() {
    let crates = [
        flipped(cuboid([0.5; 3], [1.5; 3])),
        flipped(cuboid([18.0, 18.0, 0.5], [19.0, 19.0, 6.0])),
    ];
    let compiled = compile(
        &mesh_scene([terrain(20, |_, _| 0.0), crates.concat()].concat()),
        &Options::default(),
    )
    .unwrap();
    assert!(compiled.warnings.len() == 2 && compiled.warnings[0].message.contains("faces inward"));
    assert_eq!(solid_at(compiled.map, [[9.0; 3]]), [false]);
}

#[test]
fn a_closed_part_stays_solid_when_open_faces_share_its_edges() {
    let crates =
        [cuboid([1.0, 1.0, 0.0], [2.0, 2.0, 1.0]), cuboid([2.0, 1.0, 0.0], [3.0, 2.0, 1.0])]
            .concat();
    for open in [
        terrain(4, |_, _| 0.0),
        flipped(terrain(4, |_, _| 1.0)),
        vec![crates[3]],
        crates[8..10].to_vec(),
    ] {
        let map = build(&mesh_scene([crates.clone(), open].concat()));
        assert_eq!(
            solid_at(map, [[1.5, 1.5, 0.5], [2.5, 1.5, 0.5], [0.5; 3]]),
            [true, true, false]
        );
    }
}

#[test]
fn every_copy_of_a_closed_part_stays_closed_on_open_faces() {
    let one = cuboid([1.0, 1.0, 0.0], [2.0, 2.0, 1.0]);
    for copies in 1..=4 {
        for open in [terrain(4, |_, _| 0.0), flipped(terrain(4, |_, _| 1.0))] {
            let scene = mesh_scene([one.repeat(copies), open].concat());
            let summary = compile(&scene, &Options::default()).unwrap().summary;
            assert_eq!((summary.closed_parts, summary.open_parts), (copies, 1));
        }
    }
}

#[test]
fn a_heap_of_overlapping_parts_keeps_only_its_outside() {
    let mut random = Random(4);
    let mut rock = || {
        let (centre, lean) = (random.within([[0.0; 3], [1.0; 3]]), mul(random.direction(), 0.6));
        moved(cuboid([-1.0; 3], [1.0; 3]), |[x, y, z]| {
            add(centre, [x + lean[0] * y, y + lean[1] * z, z + lean[2] * x])
        })
    };
    let map = audited(&mesh_scene((0..60).flat_map(|_| rock())));
    assert!(drawn_area(&map) < 150.0, "{}", drawn_area(&map));
}

#[test]
fn a_part_that_passes_through_itself_still_stops_rays() {
    // The top is pushed down through the bottom on one side, and turns that side inside out.
    let twisted = moved(cuboid([0.0; 3], [8.0, 1.0, 1.0]), |[x, y, z]| [x, y, z * (1.0 - x / 7.0)]);
    let hit =
        Tree::new(build(&mesh_scene(twisted))).cast_ray([7.7, 0.5, 1.0], [7.7, 0.5, -1.0]).unwrap();
    assert!((hit.fraction - 0.5).abs() < 1e-3);
}

#[test]
fn overlapping_parts_and_brushes_draw_only_their_union() {
    let mut scene =
        mesh_scene([cuboid([0.0; 3], [2.0; 3]), cuboid([1.0, 0.0, 0.0], [3.0, 2.0, 2.0])].concat());
    assert_eq!(drawn_area(&audited(&scene)), 32.0);
    scene.brushes.push(Brush::cuboid([2.5, 0.5, 0.5], [4.0, 1.5, 1.5], None));
    assert_eq!(drawn_area(&audited(&scene)), 36.0);
}

#[test]
fn open_faces_get_the_backing_that_is_asked_for() {
    let wall = quad([[0.0; 3], [10.0, 0.0, 0.0], [10.0, 10.0, 0.0], [0.0, 10.0, 0.0]]);
    for (asked, thickness) in [(None, 0.01), (Some(2.0), 2.0)] {
        let mut options = Options::default();
        options.thickness = asked;
        let compiled = compile(&mesh_scene(wall), &options).unwrap();
        assert_eq!((compiled.summary.open_edges, compiled.summary.thickness), (4, thickness));
        let depths = [-0.01, 0.99, 1.01].map(|share| [5.0, 5.0, -share * thickness as f32]);
        assert_eq!(solid_at(compiled.map, depths), [false, true, false]);
    }
}

#[test]
fn faces_back_to_back_still_stop_rays() {
    let sheet = quad([[2.0, 0.0, 2.0], [4.0, 0.0, 2.0], [4.0, 2.0, 2.0], [2.0, 2.0, 2.0]]).to_vec();
    let fin = [sheet.clone(), flipped(sheet)].concat();
    for triangles in [fin.clone(), [fin, cuboid([0.0; 3], [2.0; 3])].concat()] {
        let hit = Tree::new(build(&mesh_scene(triangles)))
            .cast_ray([3.0, 1.0, 3.0], [3.0, 1.0, 1.0])
            .unwrap();
        assert!((hit.fraction - 0.5).abs() < 0.003);
    }
}

#[test]
fn no_ray_slips_through_an_edge_or_a_corner_of_an_open_mesh() {
    let scene = mesh_scene(terrain(12, |x, y| 2.0 * (1.7 * x).sin() * (1.3 * y).cos()));
    let map = audited(&scene);
    assert_drawn_whole(&map, &scene);
    let tree = Tree::new(map);
    for [x, y] in
        (1..24_u8).flat_map(|x| (1..24).map(move |y| [x, y].map(|half| f32::from(half) / 2.0)))
    {
        assert!(tree.cast_ray([x, y, 9.0], [x, y, -9.0]).is_some(), "{x}, {y}");
    }

    let mut open_room = flipped(cuboid([0.0; 3], [2.0; 3]));
    open_room.truncate(10);
    let tree = Tree::new(build(&mesh_scene(open_room)));
    for target in [[-1.0; 3], [3.0, -1.0, -1.0], [1.0, -1.0, -1.0], [3.0, 3.0, 1.0]] {
        assert_eq!(
            tree.cast_ray([1.0; 3], target).map(|hit| hit.fraction),
            Some(0.5),
            "{target:?}"
        );
    }
}

#[test]
fn normals_and_texture_coordinates_survive_cutting() {
    let uv = |position: V| [position[0] + 2.0 * position[1], 3.0 - position[2]];
    let mut scene = mesh_scene(sphere(3));
    for vertex in &mut scene.meshes[0].vertices {
        *vertex = Vertex::new(
            vertex.position,
            vertex.position,
            uv(wide(vertex.position)).map(|value| value as f32),
        );
    }
    let map = build(&scene);
    let drawn: Vec<_> = map.polygons().iter().filter(|polygon| polygon.is_drawn()).collect();
    assert!(drawn.len() > 1280, "some faces were cut");
    for vertex in drawn.iter().flat_map(|polygon| polygon.used_vertices()) {
        let expected = uv(wide(vertex.position));
        assert!(norm(sub(wide(vertex.normal), wide(narrow(unit(wide(vertex.position)))))) < 1e-5);
        assert!((0..2).all(|index| (f64::from(vertex.uv[index]) - expected[index]).abs() < 1e-5));
    }
}

#[test]
fn the_default_backing_follows_the_size_of_its_part_and_not_its_place() {
    for x in [0.0, 5000.0] {
        let floor = |size: f64, z| {
            crate::scenes::shapes::quad([
                [x, 0.0, z],
                [x + size, 0.0, z],
                [x + size, size, z],
                [x, size, z],
            ])
        };
        let tree = Tree::new(build(&mesh_scene([floor(100.0, 10.0), floor(1000.0, 0.0)].concat())));
        let underside = |from: f32| {
            tree.cast_ray([x as f32 + 30.0, 50.0, from], [x as f32 + 30.0, 50.0, 99.0])
                .unwrap()
                .point[2]
        };
        assert_eq!([5.0, -5.0].map(underside), [9.9, -1.0]);
    }
}
