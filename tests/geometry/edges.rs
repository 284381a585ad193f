//! A hit on an edge or a corner names a face that is there, and has no splitter's normal.

use absp::compile::{Options, Scene, compile, compile_level};
use absp::format::PolygonId;
use absp::query::{Hit, Tree};
use absp::{ContentFlags, Level, UpAxis};

use crate::contents::volume;
use crate::hit_points::ray_at;
use crate::scenes::brute_triangle::BruteTriangle;
use crate::scenes::level_audit::triangles_of;
use crate::scenes::random::Random;
use crate::scenes::rooms::{block, pillar, room};
use crate::scenes::shapes::sphere;
use crate::scenes::vector::{AXES, V, add, cross, dot, mul, narrow, sub, unit, wide};
use crate::{build_level, case, mesh_scene};

/// The cosine of a fifth of a degree.
const PARALLEL: f64 = 0.999_994;

type Sweep<'a> = &'a dyn Fn([f32; 3], [f32; 3], [f32; 3]) -> Option<Hit>;

/// Calls `check` for each version, with a level that holds the polygons that its hits name.
fn in_both_versions(scene: &Scene, mut check: impl FnMut(Sweep<'_>, &Level<'_>)) {
    let tree = Tree::new(compile(scene, &Options::default()).unwrap().map);
    check(
        &|a, b, half| tree.sweep_box(a, b, half),
        &Level::upgrade(tree.map(), UpAxis::Z).unwrap(),
    );
    let level = compile_level(scene, &Options::default()).unwrap().level;
    check(&|a, b, half| level.world().sweep_box(a, b, half), &level);
}

fn triangles(level: &Level<'_>, polygon: PolygonId) -> Vec<BruteTriangle> {
    let position = |corner: u32| wide(level.vertices()[corner as usize].position);
    let triangles = &level.triangles()[level.polygons()[polygon.index()].triangles.range()];
    triangles.iter().filter_map(|one| BruteTriangle::new(one.corners.map(position))).collect()
}

#[track_caller]
fn assert_on_its_face(level: &Level<'_>, hit: &Hit, [start, end]: [[f32; 3]; 2]) {
    let reach = 1.5 * level.bounds().unwrap().tolerance();
    let is_it = |face: &BruteTriangle| {
        face.distance(wide(hit.point)) <= reach && dot(face.normal, wide(hit.normal)) > PARALLEL
    };
    let is_named = hit.polygon.is_some_and(|id| triangles(level, id).iter().any(is_it));
    let is_facing = dot(wide(hit.normal), unit(sub(wide(end), wide(start)))) < 1e-6;
    let describe =
        |face: BruteTriangle| (face.corners, face.normal, face.distance(wide(hit.point)) / reach);
    let faces =
        || Vec::from_iter(hit.polygon.iter().flat_map(|&id| triangles(level, id)).map(describe));
    assert!(is_named && is_facing, "{start:?} {end:?} {hit:?} {:?}", faces());
}

/// A closed mesh with ridges and valleys.
fn rock(random: &mut Random) -> Vec<[V; 3]> {
    let (ripple, scale) = (mul(random.direction(), 7.0), random.pick(&[1.0, 64.0]));
    let bumpy = |point: V| mul(point, scale * (1.0 + 0.25 * dot(point, ripple).sin()));
    let faces = sphere(1 + random.below(2)).into_iter();
    faces.map(|face| face.map(|corner| wide(narrow(bumpy(corner))))).collect()
}

fn scenes(random: &mut Random) -> Vec<Scene> {
    let mut hall = room([-128.0, -128.0, 0.0], [128.0; 3]);
    hall.brushes.extend((3..8).map(|sides| {
        pillar([40.0 * sides as f64 - 200.0, 0.0, 0.0], 24.0, 16.0 * sides as f64, sides)
    }));
    let rocks = (0..6).map(|_| mesh_scene(rock(random)));
    rocks.chain([hall, case("rock.obj"), case("ramp.map")]).collect()
}

#[test]
fn a_ray_at_the_edge_of_a_rock_names_a_face() {
    let ray @ [start, end] = [
        [0.890_137_8, -0.481_824_82, -0.000_625_454_3],
        [0.841_862_2, -0.518_175_2, 0.000_625_454_3],
    ];
    in_both_versions(&case("rock.obj"), |sweep, level| {
        assert_on_its_face(level, &sweep(start, end, [0.0; 3]).unwrap(), ray);
    });
}

#[test]
fn rays_at_random_edges_and_corners_name_a_face_and_have_its_normal() {
    let (random, mut hits) = (&mut Random(1), 0);
    for scene in scenes(random) {
        in_both_versions(&scene, |sweep, level| {
            let (faces, size) = (triangles_of(level, 0, true), level.bounds().unwrap().max[0]);
            for _ in 0..3000 {
                let length = f64::from(size) * random.pick(&[0.003, 0.03]);
                let ray @ [start, end] = ray_at(&faces, length, random);
                if let Some(hit) = sweep(start, end, [0.0; 3]).filter(|hit| !hit.start_solid) {
                    assert_on_its_face(level, &hit, ray);
                    hits += 1;
                }
            }
        });
    }
    assert!(hits > 15_000, "{hits}");
}

/// A box and a triangle touch along the normal of one of them, or across an edge of each.
#[test]
fn boxes_whose_corners_meet_edges_name_a_face_and_have_a_normal_of_the_contact() {
    let (random, mut hits) = (&mut Random(2), 0);
    for scene in scenes(random) {
        in_both_versions(&scene, |sweep, level| {
            let (faces, bounds) = (triangles_of(level, 0, true), level.bounds().unwrap());
            let brute: Vec<_> = faces.iter().copied().filter_map(BruteTriangle::new).collect();
            let size = f64::from(bounds.max[0]).log2().round().exp2();
            for _ in 0..1500 {
                let [start, end] = ray_at(&faces, size / 32.0, random).map(wide);
                let half = size / random.pick(&[16.0, 512.0]);
                let back = sub(start, end).map(|way| half.copysign(way));
                let [start, end] = [start, end].map(|corner| narrow(add(corner, back)));
                let Some(hit) = sweep(start, end, [half as f32; 3]).filter(|hit| !hit.start_solid)
                else {
                    continue;
                };
                let (centre, normal) = (wide(hit.point), wide(hit.normal));
                let reach = [half + 1.5 * bounds.tolerance(); 3];
                let is_touched = |face: &BruteTriangle| face.point_in_box(centre, reach).is_some();
                let is_named =
                    hit.polygon.is_some_and(|id| triangles(level, id).iter().any(is_touched));
                let axes = brute.iter().filter(|face| is_touched(face)).flat_map(|face| {
                    let edges = face.edges().into_iter();
                    let across =
                        edges.flat_map(|(a, b)| AXES.map(|axis| unit(cross(sub(b, a), axis))));
                    across.chain([face.normal])
                });
                let is_real = axes.chain(AXES).any(|axis| dot(axis, normal).abs() > PARALLEL);
                assert!(is_named && is_real, "{start:?} {end:?} {half} {hit:?}");
                hits += 1;
            }
        });
    }
    assert!(hits > 8000, "{hits}");
}

#[test]
fn a_shot_at_the_waterline_names_the_wall_and_not_the_water() {
    let (mut scene, random) = (room([-128.0, -128.0, 0.0], [128.0; 3]), &mut Random(3));
    scene.brushes.push(volume(ContentFlags::WATER, [-128.0, -128.0, 0.0], [128.0, 128.0, 32.0]));
    scene.brushes.push(block([0.0, -16.0, 0.0], [16.0, 16.0, 64.0]));
    let level = build_level(&scene);
    for _ in 0..500 {
        let way = random.within([[-30.0, -9.0, -9.0], [-1.0, 9.0, 9.0]]).map(f64::round);
        let target = random.pick(&[[0.0, 0.0, 32.0], [128.0, 64.0, 32.0]]);
        let ray @ [start, end] = [add(target, way), sub(target, way)].map(narrow);
        let hit = level.world().cast_ray(start, end).unwrap();
        assert_eq!(hit.normal, [-1.0, 0.0, 0.0]);
        assert_on_its_face(&level, &hit, ray);
    }
}

#[test]
fn an_invisible_wall_keeps_its_normal_down_to_the_floor() {
    let mut scene = room([-128.0, -128.0, 0.0], [128.0; 3]);
    let mut clip = volume(ContentFlags::CLIP, [0.0, -64.0, 0.0], [16.0, 64.0, 64.0]);
    clip.sides.iter_mut().for_each(|side| side.texturing = None);
    scene.brushes.push(clip);
    let level = build_level(&scene);
    for height in [1e-4, 1e-3, 1e-2, 1.0] {
        let hit = level.world().cast_ray([-8.0, 0.0, height], [8.0, 0.0, height]).unwrap();
        assert_eq!((hit.normal, hit.polygon), ([-1.0, 0.0, 0.0], None));
    }
}
