//! Version 2: closed meshes of any contents, and meshes far from the origin or too many.

use absp::compile::{CompileError, Entity, Mesh, Options, Scene, compile, compile_level};
use absp::format::v2::{MaterialFlags, Opacity};
use absp::format::{Material, ModelId};
use absp::{ContentFlags, Level, Version};
use proptest::prelude::*;

use crate::scenes::audit::Questions;
use crate::scenes::level_audit::{compile_and_audit_level, drawn_area};
use crate::scenes::plain_reader::PlainReader;
use crate::scenes::random::Random;
use crate::scenes::random_scene::MASKS;
use crate::scenes::shapes::{cuboid, flipped, mesh_of, quad, sphere, terrain};
use crate::scenes::vector::{V, add, cross, dot, lerp, mul, narrow, sub, unit};
use crate::{build_level, mesh_scene};
use absp_test_support::seeded::seeded;

fn of(contents: ContentFlags, triangles: Vec<[V; 3]>) -> Mesh {
    let mut mesh = mesh_of(triangles);
    mesh.contents = Some(contents);
    mesh
}

fn level_of(meshes: impl IntoIterator<Item = Mesh>) -> Level<'static> {
    let mut scene = Scene::default();
    scene.meshes.extend(meshes);
    build_level(&scene)
}

#[test]
fn a_point_has_the_contents_of_every_mesh_round_it_even_where_they_share_corners() {
    let slab = |contents, x: f64| of(contents, cuboid([x, 0.0, 0.0], [x + 2.0, 1.0, 1.0]));
    let level = level_of([
        slab(ContentFlags::SOLID, 0.0),
        slab(ContentFlags::WATER, 1.0),
        slab(ContentFlags::CLIP, 3.0),
    ]);
    let row = [0.5, 1.5, 2.5, 3.5, 5.5].map(|x| level.world().contents([x, 0.5, 0.5]).to_string());
    assert_eq!(row, ["solid", "solid,water", "water", "clip", "none"]);
}

#[test]
fn bodies_of_one_liquid_are_united_and_solid_hides_them() {
    let water = |low, high| of(ContentFlags::WATER, cuboid(low, high));
    assert_eq!(
        drawn_area(&level_of([water([0.0; 3], [2.0; 3]), water([1.0; 3], [3.0; 3])]), 0),
        42.0
    );
    let rock = mesh_of(cuboid([1.0; 3], [3.0; 3]));
    assert_eq!(drawn_area(&level_of([water([0.0; 3], [2.0; 3]), rock]), 0), 45.0);
}

#[test]
fn facing_inward_water_is_still_a_pool_and_sky_is_a_boundary() {
    let inward = |contents| level_of([of(contents, flipped(cuboid([0.0; 3], [2.0; 3])))]);
    let [pool, dome] = [ContentFlags::WATER, ContentFlags::SKY].map(inward);
    assert_eq!(
        [1.0, 3.0].map(|at| pool.world().contents([at; 3])),
        [ContentFlags::WATER, ContentFlags::NONE]
    );
    assert!([1.0, 3.0].iter().all(|&at| dome.world().contents([at; 3]).is_empty()));
    assert_eq!(
        dome.world().cast_ray([1.0; 3], [1.0, 1.0, 3.0]).unwrap().contents,
        ContentFlags::SKY
    );
}

#[test]
fn a_hollow_part_of_any_contents_has_its_cavity() {
    for contents in [ContentFlags::WINDOW, ContentFlags::WATER] {
        let level = level_of([of(
            contents,
            [cuboid([0.0; 3], [4.0; 3]), flipped(cuboid([1.0; 3], [3.0; 3]))].concat(),
        )]);
        assert_eq!(
            [0.5, 2.0].map(|at| level.world().contents([at; 3])),
            [contents, ContentFlags::NONE]
        );
        assert_eq!(drawn_area(&level, 0), 120.0);
    }
}

#[test]
fn a_flipped_door_is_no_room_and_an_open_trigger_is_pointed_out() {
    let mut scene = mesh_scene(sphere(0));
    for mesh in [
        mesh_of(flipped(cuboid([0.0; 3], [1.0; 3]))),
        of(ContentFlags::TRIGGER, cuboid([0.0; 3], [1.0; 3]).split_off(2)),
    ] {
        scene.entities.push(Entity::new("func_any"));
        scene.entities.last_mut().unwrap().model.get_or_insert_default().meshes.push(mesh);
    }
    let compiled = compile_level(&scene, &Options::default()).unwrap();
    let [door, trigger] = &compiled.warnings[..] else { panic!("{:?}", compiled.warnings) };
    assert!(
        door.message.contains("faces inward") && trigger.message.contains("trigger is not closed")
    );
    assert!(!compiled.level.collider(ModelId(1)).unwrap().blocks([8.0; 3]));
}

#[test]
fn what_is_cut_out_or_blended_by_its_image_buries_nothing() {
    for (opacity, area) in
        [(Opacity::Opaque, 96.0), (Opacity::CutOut, 102.0), (Opacity::Blended, 102.0)]
    {
        let mut scene = mesh_scene(cuboid([0.0; 3], [4.0; 3]));
        let case = scene.add_material(Material::new("case").unwrap());
        scene.materials[0].flags = MaterialFlags::of(opacity);
        scene.meshes[0].triangles.iter_mut().for_each(|triangle| triangle.material = Some(case));
        scene.meshes.push(mesh_of(cuboid([1.0; 3], [2.0; 3])));
        assert_eq!(
            [drawn_area(&build_level(&scene), 0), crate::drawn_area(&crate::build(&scene))],
            [area; 2]
        );
    }
}

#[test]
fn cards_that_overlap_along_one_line_stay_as_they_are_with_a_warning() {
    let card = |k: u32| {
        quad(
            [[0.0, 0.0], [50.0, 0.0], [50.0, 1.0], [0.0, 1.0]]
                .map(|[x, up]| [x + f64::from(k) / 8.0, up * f64::from(k), up * 8.0]),
        )
    };
    let hedge = |cards| {
        let scene = mesh_scene((0..cards).flat_map(card));
        let compiled = compile_level(&scene, &Options::default()).unwrap();
        let warnings = compiled.warnings.iter();
        let about_cracks = warnings.filter(|warning| warning.message.contains("T-junctions"));
        (compiled.level.triangles().len(), about_cracks.count())
    };
    assert_eq!(hedge(500), (1000, 1));
    assert!(matches!(hedge(5), (11.., 0)), "a few are mended, in silence");
}

#[test]
fn the_option_makes_sheets_of_all_that_blocks() {
    let mut scene = mesh_scene(sphere(2));
    scene.meshes.push(of(ContentFlags::WATER, cuboid([200.0; 3], [300.0; 3])));
    let mut options = Options::default();
    options.all_sheets = true;
    let level = compile_level(&scene, &options).unwrap().level;
    assert!(
        !level.world().blocks([0.0; 3])
            && level.world().contents([250.0; 3]) == ContentFlags::WATER
    );
    for [from, to] in [[0.0, 199.0], [199.0, 0.0]] {
        assert!(
            level.world().cast_ray([from, 0.1, 0.2], [to, 0.1, 0.2]).unwrap().polygon.is_some()
        );
    }
    assert_eq!(level.as_raw().nodes.len(), 6);
}

#[test]
fn a_sheet_keeps_the_vertices_of_its_source() {
    let mut scene = mesh_scene(terrain(8, |x, y| (x * 0.1).sin() * y * 0.1));
    for vertex in &mut scene.meshes[0].vertices {
        (vertex.normal, vertex.uv) =
            ([0.0, 0.0, 1.0], [vertex.position[0] / 7.0, vertex.position[1] / 3.0]);
    }
    let level = build_level(&scene);
    assert_eq!((level.vertices().len(), level.triangles().len()), (81, 128));
    assert!(level.vertices().iter().all(|vertex| {
        scene.meshes[0]
            .vertices
            .iter()
            .any(|own| own.position == vertex.position && own.uv == vertex.uv)
    }));
}

#[test]
fn a_room_on_wide_ground_or_far_from_the_origin_is_the_same_room() {
    let room = |offset: V| {
        let walls = flipped(cuboid([0.0; 3], [4.0, 4.0, 3.0])).into_iter().skip(2);
        let all = walls.chain(cuboid([1.0, 1.0, 0.25], [2.0, 1.5, 1.0]));
        all.map(|triangle| triangle.map(|corner| add(corner, offset))).collect::<Vec<_>>()
    };
    let ground = quad(
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|[x, y]| [2500.0 * x, 2500.0 * y, -0.25]),
    );
    let home = build_level(&mesh_scene(room([0.0; 3])));
    let far = [5000.0, 0.0, 0.0];
    for (triangles, offset) in
        [([room([0.0; 3]), ground.into()].concat(), [0.0; 3]), (room(far), far)]
    {
        let (count, level) = (triangles.len(), build_level(&mesh_scene(triangles)));
        assert_eq!(
            (level.triangles().len(), level.as_raw().nodes.len()),
            (count, home.as_raw().nodes.len())
        );
        let mut random = Random(1);
        for _ in 0..2000 {
            let [from, to] = [(); 2].map(|()| {
                random
                    .within([[-1.0, -1.0, -0.2], [5.0; 3]])
                    .map(|x| (x * 512.0).round() / 512.0 + 1.0 / 1024.0)
            });
            let there = level.world().cast_ray(narrow(add(from, offset)), narrow(add(to, offset)));
            let fractions = [there, home.world().cast_ray(narrow(from), narrow(to))]
                .map(|hit| hit.map_or(2.0, |hit| hit.fraction));
            assert!((fractions[0] - fractions[1]).abs() < 1e-6, "{from:?} {to:?} {fractions:?}");
        }
    }
}

#[test]
fn version_1_refuses_an_open_mesh_that_it_has_no_room_for() {
    let refusal = compile(&mesh_scene(terrain(475, |_, _| 0.0)), &Options::default()).unwrap_err();
    let CompileError::TooComplex { version, open, closed, .. } = refusal else {
        panic!("{refusal}")
    };
    assert_eq!((version, open, closed), (Version::V1, 451_250, 0));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn overlapping_meshes_of_any_contents_agree_with_brute_force(seed: u64) {
        let (mut random, mut scene) = (Random(seed), Scene::default());
        for _ in 0..2 + random.below(5) {
            let (low, scale) = (random.within([[0.0; 3], [4.0; 3]]).map(f64::floor), random.between(0.5, 1.5));
            let triangles = match random.below(2) {
                0 => cuboid(mul(low, 32.0), mul(add(low, [(); 3].map(|()| 1.5 + random.below(3) as f64)), 32.0)),
                _ => sphere(1).into_iter().map(|triangle| triangle.map(|corner| add(mul(corner, scale), mul(low, 32.0)))).collect(),
            };
            let kinds = [ContentFlags::SOLID, ContentFlags::SOLID, ContentFlags::WATER, ContentFlags::WATER, ContentFlags::CLIP, ContentFlags::LAVA, ContentFlags::WINDOW];
            scene.meshes.push(of(random.pick(&kinds), triangles));
        }
        let questions = Questions { points: 200, rays: 100, boxes: 30 };
        compile_and_audit_level(&scene, &MASKS, |reference| reference, questions, seed);
    }
}

#[test]
fn a_two_sided_part_that_faces_inward_is_a_room_only_if_something_is_in_it() {
    use crate::scenes::shapes::{cuboid, flipped, mesh_of};
    use absp::compile::Entity;
    use absp::format::{Material, v2::MaterialFlags};

    let is_room = |furnish: &dyn Fn(&mut absp::compile::Scene)| {
        let mut scene = crate::mesh_scene(flipped(cuboid([0.0; 3], [9.0; 3])));
        let id = scene.add_material(Material::new("wood").unwrap());
        scene.materials[0].flags = MaterialFlags::default().and_two_sided(true);
        scene.meshes[0].triangles.iter_mut().for_each(|triangle| triangle.material = Some(id));
        furnish(&mut scene);
        let level = crate::build_level(&scene);
        assert_ne!(level.world().blocks([7.0; 3]), level.world().blocks([-5.0; 3]));
        level.world().blocks([-5.0; 3])
    };
    assert!(!is_room(&|_| {}));
    assert!(!is_room(&|scene| scene
        .meshes
        .push(mesh_of(cuboid([1.0, 1.0, 9.0], [8.0, 8.0, 18.0])))));
    assert!(is_room(&|scene| scene.meshes.push(mesh_of(cuboid([1.0, 1.0, 0.0], [2.0; 3])))));
    assert!(is_room(&|scene| scene
        .entities
        .push(Entity::new("info_player_start").with("origin", "4 4 0"))));
}

#[test]
fn boxes_that_share_corners_bury_each_other_in_any_order_of_their_faces() {
    use crate::scenes::shapes::cuboid;

    let places = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0, 1.0, 1.0]];
    let boxes = places.map(|low: [f64; 3]| cuboid(low, low.map(|value| value + 1.0)));
    let interleaved = (0..12).flat_map(|face| boxes.iter().map(move |faces| faces[face])).collect();
    for faces in [boxes.concat(), interleaved] {
        let scene = crate::mesh_scene(faces);
        assert_eq!(crate::drawn_area(&crate::build(&scene)), 18.0);
        assert_eq!(crate::scenes::level_audit::drawn_area(&crate::build_level(&scene), 0), 18.0);
    }
}

/// Without caps over the surface, each ray meets 36 nodes.
#[test]
fn a_ray_that_passes_near_a_fine_mesh_meets_few_planes() {
    let ball = sphere(4).into_iter().map(|corners| corners.map(|corner| mul(corner, 64.0)));
    let file = build_level(&mesh_scene(ball)).to_bytes();
    let tree = PlainReader::of_version_2(&file, 0, ContentFlags::SOLID.bits());
    let (mut random, mut nodes) = (Random(1), 0);
    for _ in 0..500 {
        let nearest = mul(random.direction(), 68.0);
        let along = mul(unit(cross(nearest, random.direction())), 100.0);
        let mut pending = vec![(tree.root(), [sub(nearest, along), add(nearest, along)])];
        while let Some((child, [from, to])) = pending.pop() {
            if child >= 0 {
                let ((normal, point), children) = tree.node(child);
                let [here, there] = [from, to].map(|end| dot(normal, sub(end, point)));
                let [near, far] = [here, there].map(|height| children[usize::from(height < 0.0)]);
                let cut = lerp(from, to, here / (here - there));
                match (here < 0.0) == (there < 0.0) {
                    true => pending.push((near, [from, to])),
                    false => pending.extend([(near, [from, cut]), (far, [cut, to])]),
                }
                nodes += 1;
            }
        }
    }
    assert!(nodes / 500 < 20, "{nodes}");
}
