//! Version 2: the potentially visible set.

use absp::compile::{Options, Progress, Scene, Vis, compile_level};
use absp::export::{self, Picture, View};
use absp::format::v2::MaterialFlags;
use absp::format::{Material, PolygonId};
use absp::query::{Frustum, VisibleSet};
use absp::{Bounds, ContentFlags, Level};
use proptest::prelude::*;
use std::num::NonZeroUsize;
use std::sync::mpsc;

use crate::build_level;
use crate::contents::volume;
use crate::scenes::brute_triangle::BruteTriangle;
use crate::scenes::random::Random;
use crate::scenes::rooms::{block, detail, hint, pierced, pillar, random_rooms, room};
use crate::scenes::sight_audit::{Plan, compile_and_audit_sight};
use crate::scenes::vector::{V, add, cross, mul, narrow, sub, unit, wide};
use absp_test_support::seeded::seeded;

const WEST: [f32; 3] = [32.0, 32.0, 32.0];
const EAST: [f32; 3] = [608.0, 32.0, 32.0];

fn audited(scene: &Scene) -> Level<'static> {
    compile_and_audit_sight(scene, Vis::Full, 2000, 1)
}

fn clusters(level: &Level<'_>) -> usize {
    level.as_raw().clusters.len()
}

/// Five rooms along x, each 128 long, with doorways at alternate sides. No line goes through three.
fn zigzag() -> Scene {
    let mut scene = room([0.0; 3], [640.0, 256.0, 128.0]);
    for (x, door) in [(128.0, 0.0), (256.0, 224.0), (384.0, 0.0), (512.0, 224.0)] {
        let wall = [[x, 0.0, 0.0], [x + 16.0, 256.0, 128.0]];
        scene.brushes.extend(pierced(wall, 0, [[0.0, door, 0.0], [0.0, door + 32.0, 96.0]]));
    }
    scene
}

fn visible_from<'l>(
    level: &'l Level<'_>,
    eye: [f32; 3],
    frustum: Option<&Frustum>,
) -> VisibleSet<'l> {
    let mut visible = VisibleSet::new(level);
    visible.update(eye, frustum);
    visible
}

/// Where a ray meets a polygon.
fn point_on(level: &Level<'_>, polygon: PolygonId, eye: V, way: V) -> V {
    let far = add(eye, mul(way, 1e5));
    let triangles = level.triangles()[level.polygons()[polygon.index()].triangles.range()].iter();
    let corners = triangles.map(|triangle| {
        triangle.corners.map(|corner| wide(level.vertices()[corner as usize].position))
    });
    let crossings = corners.filter_map(BruteTriangle::new).filter_map(|triangle| {
        let point = triangle.crossing(eye, far, 0.0)?;
        Some((triangle.distance(point), point))
    });
    crossings.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

/// From random eyes, a picture of only the visible polygons is that of them all.
#[track_caller]
pub fn assert_pictures_are_whole(level: &Level<'_>, plan: &Plan, count: usize) {
    let world = level.models()[0].polygons.range();
    for [eye, look] in plan.sight_lines(7).step_by(5).take(count).map(|ends| ends.map(narrow)) {
        let mut raw = level.clone().into_raw();
        let visible = visible_from(level, eye, None);
        let mut is_hidden = vec![true; world.len()];
        visible.polygons().iter().for_each(|id| is_hidden[id.index()] = false);
        for (polygon, _) in raw.polygons.to_mut().iter_mut().zip(is_hidden).filter(|pair| pair.1) {
            polygon.material = absp::format::v2::Polygon::UNDRAWN;
        }
        let [all, few] = [level, &raw.try_into().unwrap()].map(|level| {
            Picture::render(
                level,
                &export::Options::default(),
                View::Camera { eye, look },
                [96, 72],
            )
            .unwrap()
        });
        let forward = unit(sub(wide(look), wide(eye)));
        let right = unit(cross(forward, [0.0, 0.0, 1.0]));
        for [x, y] in (0..96 * 72).map(|pixel| [pixel % 96, pixel / 96]) {
            if all.polygon_at(x, y) != few.polygon_at(x, y) {
                // A wall that is not drawn, such as caulk, blocks sight and not the picture.
                let [across, down] = [(x, 48.0), (y, 36.0)].map(|(at, middle)| {
                    (f64::from(at) + 0.25 - middle) / 36.0 * 35_f64.to_radians().tan()
                });
                let ray = add(forward, add(mul(right, across), mul(cross(forward, right), down)));
                let shown = point_on(level, all.polygon_at(x, y).unwrap(), wide(eye), ray);
                assert!(
                    plan.is_behind_structure(wide(eye), shown),
                    "pixel {x} {y} from {eye:?} towards {look:?}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn nothing_in_sight_is_hidden_in_random_rooms(seed: u64) {
        let mut random = Random(seed);
        let scene = random_rooms(&mut |count| random.below(count));
        let level = compile_and_audit_sight(&scene, random.pick(&[Vis::Full, Vis::Full, Vis::Fast]), 600, seed);
        assert_pictures_are_whole(&level, &Plan::of(&scene), 2);
    }
}

#[test]
fn walls_hide_and_the_audit_notices_the_wrong_cluster() {
    let (scene, level) = (zigzag(), audited(&zigzag()));
    assert!(
        level.may_see(WEST, [200.0, 16.0, 32.0])
            && !level.may_see(WEST, EAST)
            && !level.may_see(EAST, WEST)
    );

    let mut raw = level.into_raw();
    let count = raw.clusters.len() as i32;
    for leaf in raw.leaves.to_mut().iter_mut().filter(|leaf| leaf.cluster >= 0) {
        leaf.cluster = (leaf.cluster + count / 2) % count;
    }
    assert!(!Plan::of(&scene).hidden_in_sight(&raw.try_into().unwrap(), 2000, 1).is_empty());
}

#[test]
fn fast_hides_less_and_none_hides_nothing() {
    let with = |vis| {
        let mut options = Options::default();
        options.vis = vis;
        compile_level(&zigzag(), &options).unwrap().level
    };
    let levels = [Vis::Full, Vis::Fast, Vis::None].map(with);
    let seen = levels.each_ref().map(|level| visible_from(level, WEST, None).triangle_count());
    assert!(
        seen[0] < seen[1] && seen[1] <= seen[2] && seen[2] == levels[2].triangles().len(),
        "{seen:?}"
    );
    assert!(levels[2].is_sealed() && clusters(&levels[2]) == 0 && levels[2].may_see(WEST, EAST));
}

#[test]
fn one_sees_through_detail_glass_water_and_doors() {
    let mut scene = room([0.0; 3], [640.0, 64.0, 64.0]);
    let across = |x: f64| [[x, 0.0, 0.0], [x + 16.0, 64.0, 64.0]];
    let [low, high] = across(100.0);
    scene.brushes.push(detail(block(low, high)));
    for (x, contents) in
        [(200.0, ContentFlags::WINDOW), (300.0, ContentFlags::WATER), (400.0, ContentFlags::CLIP)]
    {
        scene.brushes.push(volume(contents, across(x)[0], across(x)[1]));
    }
    let mut door = absp::compile::Entity::new("func_door");
    door.model = Some(absp::compile::Model::new(vec![block(across(500.0)[0], across(500.0)[1])]));
    scene.entities.push(door);
    let level = audited(&scene);
    assert!(clusters(&level) == 1 && level.may_see(WEST, EAST));
}

#[test]
fn a_cluster_a_hundredth_thick_hides_nothing() {
    let mut scene = room([0.0; 3], [640.0, 64.0, 64.0]);
    scene.brushes.extend([300.0, 300.01].map(|x| hint([0.0; 3], [x, 64.0, 64.0], 0)));
    let (level, thin) = (audited(&scene), [300.005, 32.0, 32.0]);
    assert_eq!(clusters(&level), 3);
    assert!(level.may_see(WEST, EAST) && level.may_see(thin, WEST) && level.may_see(EAST, thin));
}

#[test]
fn the_last_cluster_has_its_bit() {
    for count in [7, 8, 9, 64, 65] {
        let mut scene = room([0.0; 3], [f64::from(count) * 8.0, 64.0, 64.0]);
        scene
            .brushes
            .extend((1..count).map(|k| hint([0.0; 3], [f64::from(k) * 8.0, 64.0, 64.0], 0)));
        let level = audited(&scene);
        assert_eq!(clusters(&level), count as usize);
        for k in 0..count {
            assert_eq!(
                visible_from(&level, [k as f32 * 8.0 + 4.0, 8.0, 8.0], None).clusters().len(),
                count as usize
            );
        }
    }
}

#[test]
fn a_row_with_more_zeros_than_one_run_holds() {
    let mut scene = room([0.0; 3], [2200.0 * 4.0, 16.0, 16.0]);
    scene.brushes.extend(
        (1..2200).map(|k| f64::from(k) * 4.0).map(|x| block([x, 0.0, 0.0], [x + 1.0, 16.0, 16.0])),
    );
    scene.entities[0] = crate::scenes::rooms::entity_at("light", [2.0; 3]);
    let level = build_level(&scene);
    assert_eq!(clusters(&level), 2200);
    for eye in [2.0, 4402.0, 8798.0].map(|x| [x, 8.0, 8.0]) {
        assert_eq!(visible_from(&level, eye, None).clusters(), [level.cluster_at(eye).unwrap()]);
    }
}

#[test]
fn a_level_hint_parts_air_and_water_alike_and_a_pool_is_seen_from_both_sides() {
    let mut scene = room([0.0; 3], [128.0; 3]);
    let surface = scene.add_material(Material::new("water").unwrap());
    scene.materials[0].flags = MaterialFlags::default().and_two_sided(true);
    let mut water = volume(ContentFlags::WATER, [0.0; 3], [128.0, 128.0, 48.0]);
    water
        .sides
        .iter_mut()
        .flat_map(|side| &mut side.texturing)
        .for_each(|texturing| texturing.material = Some(surface));
    scene.brushes.push(water);
    scene.brushes.extend([24.0, 48.0, 96.0].map(|z| hint([-999.0; 3], [999.0, 999.0, z], 2)));
    let level = audited(&scene);
    assert_eq!((clusters(&level), level.bounds().unwrap().max), (4, [144.0; 3]));
    let surface = PolygonId(
        level.polygons().iter().position(|polygon| polygon.material == 0).unwrap() as u32,
    );
    assert_eq!(level.as_raw().cluster_polygons.iter().filter(|&&id| id == surface.0).count(), 2);
    for eye in [8.0, 40.0, 56.0, 120.0].map(|z| [64.0, 64.0, z]) {
        assert_eq!(visible_from(&level, eye, None).polygons().len(), 7);
    }
}

#[test]
fn a_hall_of_fifty_pillars_as_detail_and_as_structure() {
    for is_detail in [true, false] {
        let mut scene = room([0.0; 3], [1408.0, 768.0, 256.0]);
        for number in 0..50 {
            let foot = [number % 10, number / 10].map(|place| f64::from(place + 1) * 128.0);
            scene.brushes.push(pillar([foot[0], foot[1], 0.0], 24.0, 256.0, 12));
            scene.brushes.last_mut().unwrap().is_detail = is_detail;
        }
        assert_eq!(clusters(&audited(&scene)) == 1, is_detail);
    }
}

#[test]
fn a_floor_edge_that_forty_blocks_touch() {
    let mut scene = room([0.0; 3], [656.0, 128.0, 128.0]);
    scene.entities[0] = crate::scenes::rooms::entity_at("light", [64.0; 3]);
    scene.brushes.extend(
        (0..40)
            .map(|k| f64::from(k) * 16.0 + 8.0)
            .map(|x| block([x, 0.0, 0.0], [x + 8.0, 8.0, 8.0])),
    );
    assert_pictures_are_whole(&audited(&scene), &Plan::of(&scene), 20);
}

#[test]
fn a_face_behind_a_brush_that_is_not_drawn_is_kept_and_seen() {
    let mut scene = room([0.0; 3], [128.0; 3]);
    scene.brushes.push(block([100.0, 0.0, 0.0], [128.0; 3]));
    scene.brushes[6].sides.iter_mut().for_each(|side| side.texturing = None);
    assert_eq!(visible_from(&audited(&scene), WEST, None).polygons().len(), 6);
}

#[test]
fn a_box_is_seen_if_any_of_it_is() {
    let level = build_level(&zigzag());
    let sees = |min, max| level.may_see_box(WEST, Bounds { min, max });
    assert!(!sees([600.0, 8.0, 0.0], [632.0, 40.0, 56.0]));
    assert!(!sees([600.0, -8.0, -8.0], [999.0, 40.0, 56.0]), "the part in the wall does not count");
    assert!(
        sees([200.0, 8.0, 0.0], [632.0, 40.0, 56.0])
            && sees([632.0, 40.0, 56.0], [200.0, 8.0, 0.0])
    );
    assert!(sees([900.0; 3], [901.0; 3]) && sees([f32::NAN; 3], EAST));
    assert!(level.may_see_box([-8.0; 3], Bounds { min: EAST, max: EAST }));
}

#[test]
fn the_set_is_near_to_far_and_its_calls_draw_it_by_material() {
    let mut scene = zigzag();
    let materials = ["a", "b", "c"].map(|name| scene.add_material(Material::new(name).unwrap()));
    for (number, side) in scene.brushes.iter_mut().flat_map(|brush| &mut brush.sides).enumerate() {
        side.texturing.as_mut().unwrap().material = Some(materials[number / 2 % 3]);
    }
    let level = build_level(&scene);
    for eye in [WEST, EAST, [300.0, 100.0, 64.0], [-8.0; 3], [f32::NAN; 3]] {
        let visible = visible_from(&level, eye, None);
        let polygons = visible.polygons().iter().map(|id| level.polygons()[id.index()]);
        let mut expected: Vec<_> = polygons
            .flat_map(|polygon| {
                polygon.triangles.range().map(move |index| (polygon.material_id(), index))
            })
            .collect();
        expected.sort();
        let drawn = visible.draw_calls().flat_map(|call| {
            call.indices.step_by(3).map(move |index| (call.material, index as usize / 3))
        });
        assert!(drawn.eq(expected.iter().copied()) && visible.triangle_count() == expected.len());
        match level.cluster_at(eye) {
            Some(own) => assert_eq!(visible.clusters()[0], own),
            None => assert_eq!(
                (visible.clusters().len(), expected.len()),
                (clusters(&level), level.triangles().len())
            ),
        }
    }
}

#[test]
fn a_frustum_culls_with_clusters_and_without() {
    let level = build_level(&zigzag());
    let mut planes = [[0.0; 4]; 6];
    planes[0] = [-1.0, 0.0, 0.0, 100.0];
    for eye in [WEST, [-8.0; 3]] {
        let [all, culled] = [None, Some(&Frustum::from_planes(planes))]
            .map(|frustum| visible_from(&level, eye, frustum));
        let reaches_in = |id: &&PolygonId| {
            let corners = level.triangles()[level.polygons()[id.index()].triangles.range()]
                .iter()
                .flat_map(|triangle| triangle.corners);
            corners.into_iter().any(|corner| level.vertices()[corner as usize].position[0] <= 100.0)
        };
        assert!(all.polygons().iter().filter(reaches_in).all(|id| culled.polygons().contains(id)));
        assert!(
            culled.polygons().len() < all.polygons().len() / 2
                && culled.clusters().len() < all.clusters().len()
        );
    }
}

#[test]
fn threads_change_no_byte_and_progress_ends_at_one() {
    let mut random = Random(5);
    for _ in 0..6 {
        let scene = random_rooms(&mut |count| random.below(count));
        let [one, many] = [1, 5].map(|threads| {
            let (mut options, (sender, told)) = (Options::default(), mpsc::channel());
            options.threads = NonZeroUsize::new(threads);
            options.progress = Some(Progress::new(move |done| sender.send(done).unwrap()));
            let level = compile_level(&scene, &options).unwrap().level;
            let told: Vec<_> = told.try_iter().collect();
            assert!(told.is_sorted() && told.last() == Some(&1.0), "{told:?}");
            level.to_bytes()
        });
        assert!(one == many);
    }
}

#[test]
fn the_sample_level() {
    let scene = crate::sample_for_version_2();
    assert_pictures_are_whole(&audited(&scene), &Plan::of(&scene), 20);
}

/// Towers of many heights, on open ground.
fn town(side: usize) -> Scene {
    let length = 128.0 * side as f64;
    let (mut scene, mut random) = (room([0.0; 3], [length, length, 512.0]), Random(1));
    for plot in 0..side * side {
        let [x, y] =
            [plot % side, plot / side].map(|at| (128 * at + 24 + 8 * random.below(4)) as f64);
        scene
            .brushes
            .push(block([x, y, 0.0], [x + 64.0, y + 64.0, 32.0 * (1 + random.below(8)) as f64]));
    }
    scene
}

#[test]
#[ignore = "takes ten seconds"]
fn a_flow_that_runs_out_of_steps_hides_nothing_and_is_announced() {
    let advice_for = |scene: &Scene| {
        let ((sender, receiver), mut options) = (mpsc::channel(), Options::default());
        let advise = move |advice: &str| sender.send(advice.to_owned()).unwrap();
        options.progress = Some(Progress::new(|_| {}).with_advice(advise));
        (compile_level(scene, &options).unwrap().level, receiver.try_iter().collect::<Vec<_>>())
    };
    assert!(advice_for(&town(4)).1.is_empty());
    let (level, advice) = advice_for(&town(16));
    assert!(advice.len() == 1 && advice[0].contains("detail, first round"), "{advice:?}");
    assert_eq!(Plan::of(&town(16)).hidden_in_sight(&level, 20_000, 1), [""; 0]);
}
