//! Version 2: fill and visibility in levels of meshes.

use absp::compile::{
    CompiledLevel, Enclosure, Mesh, MeshRole, Options, Scene, Substance, compile_level,
};
use absp::format::Material;
use absp::format::v2::{MaterialFlags, Opacity};
use absp::{ContentFlags, import};
use proptest::prelude::*;

use crate::scenes::level_audit::{surface_faults, triangles_of};
use crate::scenes::random::Random;
use crate::scenes::rooms::{block, entity_at, hull, pierced, random_rooms, room};
use crate::scenes::shapes::{cuboid, flipped, mesh_of, sphere};
use crate::scenes::sight_audit::{Plan, brute};
use crate::scenes::vector::{V, add, cross, dot, mul, narrow, sub};
use crate::{assert_none_wrong, for_version_2, mesh_scene};
use absp_test_support::seeded::seeded;

fn compiled(scene: &Scene) -> CompiledLevel {
    compile_level(scene, &Options::default()).unwrap()
}

fn clusters(scene: &Scene) -> usize {
    compiled(scene).level.as_raw().clusters.len()
}

/// Each brush becomes a closed mesh. It must be a box, with its sides in the order of `Brush::cuboid`.
fn as_meshes(scene: &Scene) -> Scene {
    let mut meshes = scene.clone();
    for brush in std::mem::take(&mut meshes.brushes) {
        let corner = |at: V| {
            let [a, b, c] = [0, 1, 2].map(|axis| brush.sides[2 * axis + at[axis] as usize]);
            let part = |own: f64, p: V, q: V| mul(cross(p, q), own);
            let parts = [
                part(a.distance, b.normal, c.normal),
                part(b.distance, c.normal, a.normal),
                part(c.distance, a.normal, b.normal),
            ];
            mul(
                parts.into_iter().fold([0.0; 3], add),
                1.0 / dot(a.normal, cross(b.normal, c.normal)),
            )
        };
        let mut mesh =
            mesh_of(cuboid([0.0; 3], [1.0; 3]).into_iter().map(|triangle| triangle.map(corner)));
        mesh.role = if brush.is_detail { MeshRole::Detail } else { MeshRole::Auto };
        meshes.meshes.push(mesh);
    }
    meshes
}

/// Four rooms along x, with doorways at alternate sides, so that the first cannot see the last.
fn zigzag() -> Scene {
    let mut scene = room([0.0; 3], [512.0, 256.0, 128.0]);
    for (x, door) in [(128.0, 0.0), (256.0, 224.0), (384.0, 0.0)] {
        let wall = [[x, 0.0, 0.0], [x + 16.0, 256.0, 128.0]];
        scene.brushes.extend(pierced(wall, 0, [[0.0, door, 0.0], [0.0, door + 32.0, 80.0]]));
    }
    as_meshes(&scene)
}

fn ends_see_each_other(scene: &Scene) -> bool {
    compiled(scene).level.may_see([32.0; 3], [480.0, 32.0, 32.0])
}

fn with(mut scene: Scene, meshes: impl IntoIterator<Item = Mesh>) -> Scene {
    scene.meshes.extend(meshes);
    scene
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn random_rooms_of_meshes_hide_nothing_in_sight(seed: u64) {
        let mut random = Random(seed);
        let mut brushes = random_rooms(&mut |count| random.below(count));
        brushes.brushes.retain(|brush| {
            let is_box = brush.sides.len() == 6 && brush.sides.chunks(2).all(|pair| dot(pair[0].normal, pair[1].normal) < -0.99);
            is_box && brush.substance == Substance::Opaque
        });
        brushes.brushes.iter_mut().for_each(|brush| brush.contents = None);
        let (compiled, plan) = (compiled(&as_meshes(&brushes)), Plan::of(&brushes));
        assert_eq!(compiled.enclosure, Enclosure::Sealed);
        assert_none_wrong(&surface_faults(&compiled.level));
        assert_none_wrong(&plan.hidden_in_sight(&compiled.level, 1000, seed));
        assert_none_wrong(&plan.wrongly_filled(&compiled.level, 250, seed));
    }
}

#[test]
fn walls_seal_and_block_sight_and_props_add_no_cluster() {
    let level = compiled(&zigzag()).level;
    assert!(level.is_sealed() && level.world().contents([-40.0, 9.0, 9.0]) == ContentFlags::SOLID);
    assert!(!ends_see_each_other(&zigzag()));
    let ball =
        sphere(3).into_iter().map(|face| face.map(|at| add(mul(at, 40.0), [64.0, 128.0, 60.0])));
    let props = [mesh_of(cuboid([40.0, 40.0, 0.0], [64.0, 64.0, 24.0])), mesh_of(ball)];
    assert_eq!(clusters(&with(zigzag(), props)), clusters(&zigzag()));
}

#[test]
fn a_mark_says_either_and_glass_hides_nothing() {
    let mut crate_ = mesh_of(cuboid([40.0, 40.0, 0.0], [64.0, 64.0, 24.0]));
    crate_.role = MeshRole::Structure;
    assert!(clusters(&with(zigzag(), [crate_.clone()])) > clusters(&zigzag()));

    let (mut marked, mut glazed) = (zigzag(), zigzag());
    marked.meshes[6..].iter_mut().for_each(|mesh| mesh.role = MeshRole::Detail);
    let glass = glazed.add_material(Material::new(b"glass").unwrap());
    glazed.materials[0].flags = MaterialFlags::of(Opacity::Blended);
    let panes = glazed.meshes[6..].iter_mut().flat_map(|mesh| &mut mesh.triangles);
    panes.for_each(|triangle| triangle.material = Some(glass));
    assert!(ends_see_each_other(&marked) && ends_see_each_other(&glazed));

    crate_.triangles.pop();
    assert!(
        compiled(&with(zigzag(), [crate_])).warnings[0].message.contains("not closed and opaque")
    );
}

#[test]
fn a_building_with_a_way_out_is_no_leak_and_hides_nothing_indoors_or_out() {
    let mut brushes = room([0.0; 3], [512.0, 256.0, 128.0]);
    let wall = |x: f64| [[x, 0.0, 0.0], [x + 16.0, 256.0, 128.0]];
    brushes.brushes.extend([128.0, 256.0].map(|x| block(wall(x)[0], wall(x)[1])));
    brushes.brushes.splice(0..1, pierced(wall(-16.0), 0, [[0.0, 64.0, 32.0], [0.0, 128.0, 96.0]]));
    let CompiledLevel { level, enclosure, warnings, .. } = compiled(&as_meshes(&brushes));
    assert_eq!((enclosure, warnings, level.is_sealed()), (Enclosure::Open, Vec::new(), false));
    assert!(
        !level.may_see([32.0; 3], [200.0, 32.0, 32.0])
            && !level.may_see([32.0; 3], [560.0, 128.0, 64.0])
    );

    let (walls, mut random): (Vec<_>, _) =
        (brushes.brushes.iter().filter_map(brute).collect(), Random(1));
    let mut visible = absp::query::VisibleSet::new(&level);
    for _ in 0..20_000 {
        let [from, to] = [(); 2].map(|()| random.within([[-200.0; 3], [700.0, 450.0, 330.0]]));
        let first = walls
            .iter()
            .filter_map(|wall| Some(wall.span(from, to, [0.0; 3], 0.01)?.0))
            .reduce(f64::min);
        assert!(first.is_some() || level.may_see(narrow(from), narrow(to)), "{from:?} {to:?}");
        visible.update(narrow(from), None);
        let hit = level
            .world()
            .cast_ray(narrow(from), narrow(to))
            .filter(|hit| f64::from(hit.fraction) < first.unwrap_or(1.0) + 1e-3);
        assert!(
            hit.and_then(|hit| hit.polygon)
                .is_none_or(|polygon| visible.polygons().contains(&polygon))
        );
    }
}

#[test]
fn small_tiles_seal_together() {
    let mut scene = room([0.0; 3], [512.0, 512.0, 128.0]);
    scene.brushes.remove(4);
    let corners = (0..32 * 32).map(|tile| [tile % 32, tile / 32].map(|at| 16.0 * f64::from(at)));
    scene.brushes.extend(corners.map(|[x, y]| block([x, y, -4.0], [x + 16.0, y + 16.0, 0.0])));
    assert_eq!(compiled(&as_meshes(&scene)).enclosure, Enclosure::Sealed);
}

#[test]
fn rooms_with_no_entity_get_a_pvs_and_keep_their_outside() {
    let mut scene = zigzag();
    scene.entities.clear();
    let level = compiled(&scene).level;
    assert!(!level.is_sealed() && level.world().contents([-40.0, 9.0, 9.0]).is_empty());
    assert!(!ends_see_each_other(&scene) && level.may_see([-40.0, 9.0, 9.0], [32.0; 3]));

    let boxes = [[0.0; 3], [200.0, 0.0, 0.0]].map(|low| flipped(cuboid(low, add(low, [100.0; 3]))));
    let level = compiled(&mesh_scene(boxes.concat())).level;
    assert!(level.is_sealed() && !level.may_see([50.0; 3], [250.0, 50.0, 50.0]));
}

#[test]
fn a_closed_hut_with_the_start_in_it_does_not_bury_its_garden() {
    let mut scene = Scene::default();
    scene.brushes = hull([0.0; 3], [128.0; 3]);
    scene.brushes.push(block([-512.0, -512.0, -32.0], [512.0, 512.0, -16.0]));
    scene.entities.push(entity_at("info_player_start", [64.0; 3]));
    let level = compiled(&as_meshes(&scene)).level;
    assert!(level.world().cast_ray([300.0; 3], [300.0, 300.0, -20.0]).unwrap().polygon.is_some());
    assert!(!level.is_sealed());
    let lantern = mesh_of(cuboid([-24.0, 9.0, 9.0], [-16.0, 17.0, 17.0]));
    assert!(!compiled(&with(zigzag(), [lantern])).level.is_sealed());
}

#[test]
fn a_hollow_that_is_too_fine_to_be_structure_is_not_taken_as_solid() {
    let cave = flipped(sphere(4))
        .into_iter()
        .map(|face| face.map(|at| add(mul(at, 40.0), [64.0, 128.0, 64.0])));
    let rock = cuboid([16.0, 80.0, 16.0], [112.0, 176.0, 112.0]);
    let scene = with(zigzag(), [mesh_of(rock.into_iter().chain(cave))]);
    assert!(compiled(&scene).level.cluster_at([64.0, 128.0, 64.0]).is_some());
}

#[test]
fn the_two_rooms_of_blender_get_a_pvs_and_keep_about_their_triangles() {
    let source = include_bytes!("../cli/cases/gltf/two_rooms.glb");
    let scene = import::from_bytes(source, import::Format::Gltf, &for_version_2()).unwrap().scene;
    let CompiledLevel { level, summary, enclosure, .. } = compiled(&scene);
    assert_eq!(enclosure, Enclosure::Sealed);
    assert!(level.as_raw().clusters.len() > 1);
    assert!(level.triangles().len() * 10 <= summary.triangles * 11);

    // No line that meets no triangle may join two points that the PVS keeps apart.
    let world = triangles_of(&level, 0, true);
    let world: Vec<_> =
        world.into_iter().filter_map(crate::scenes::brute_triangle::BruteTriangle::new).collect();
    let (mut random, mut eye, mut hidden) = (Random(1), [-2.0, 1.5, 0.5], 0);
    let bounds = brute(&block([-5.0, -2.0, -5.0], [17.0, 4.0, 5.0])).unwrap().bounds;
    for _ in 0..20_000 {
        let to = random.within(bounds);
        let may_see = level.may_see(eye.map(|at| at as f32), to.map(|at| at as f32));
        hidden += usize::from(!may_see);
        if world.iter().all(|triangle| triangle.piercing(eye, to, 1e-3).is_none()) {
            assert!(may_see, "{eye:?} {:?}", sub(to, eye));
            eye = to;
        }
    }
    assert!(hidden > 0);
}
