//! The world and placed models at once.

use absp::compile::{Brush, Entity, Model, Scene};
use absp::format::ModelId;
use absp::{ContentFlags, Level};

use crate::build_level;
use crate::contents::volume;
use crate::scenes::brute_triangle::BruteTriangle;
use crate::scenes::pose::Pose;
use crate::scenes::random::Random;
use crate::scenes::reference::Reference;
use crate::scenes::rooms::{block, pillar, room};
use crate::scenes::shapes::{mesh_of, sphere, terrain};
use crate::scenes::vector::{V, add, dot, mul, narrow, wide};

pub fn entity_of(class: &str, brushes: Vec<Brush>) -> Entity {
    let mut entity = Entity::new(class);
    entity.model = Some(Model::new(brushes));
    entity
}

/// A room with a door, a pillar, a ball and a crumpled sheet, each with an origin of its own.
pub fn furnished() -> Scene {
    let mut scene = room([-200.0; 3], [200.0; 3]);
    let scaled = |triangles: Vec<[V; 3]>, by: f64| {
        mesh_of(
            triangles
                .into_iter()
                .map(|corners| corners.map(|corner| add(mul(corner, by), [90.0; 3]))),
        )
    };
    let mut models = [
        Model::new(vec![
            block([100.0, 0.0, 0.0], [108.0, 96.0, 128.0]),
            block([92.0, 8.0, 8.0], [116.0, 24.0, 24.0]),
        ]),
        Model::new(vec![pillar([-90.0, 40.0, -60.0], 40.0, 150.0, 7)]),
        Model::default(),
        Model::default(),
    ];
    models[2].meshes.push(scaled(sphere(1), 60.0));
    models[3].meshes.push(scaled(terrain(4, |x, y| (3.0 * x + 5.0 * y).sin() / 4.0), 30.0));
    for (mut model, origin) in
        models.into_iter().zip([[100.0, 0.0, 0.0], [0.0; 3], [90.0; 3], [80.0; 3]])
    {
        model.origin = origin;
        scene.entities.push(Entity::new("func_rotating"));
        scene.entities.last_mut().unwrap().model = Some(model);
    }
    scene
}

pub fn random_pose(random: &mut Random) -> Pose {
    let (axis, angle) = (random.direction(), random.between(-4.0, 4.0));
    let (axis, angle) =
        random.pick(&[(axis, angle), (axis, 0.0), ([0.0, 0.0, 1.0], 90_f64.to_radians())]);
    Pose { axis, angle, offset: random.within([[-80.0; 3], [80.0; 3]]) }
}

#[test]
fn traces_and_slides_among_turned_models_agree_with_brute_force() {
    let (scene, random) = (furnished(), &mut Random(5));
    let level = build_level(&scene);
    let mut hits = [0; 5];
    for _ in 0..60 {
        let poses = [(); 4].map(|()| random_pose(random));
        let placed: Vec<_> =
            (1..).zip(&poses).map(|(id, pose)| pose.placement(&level, ModelId(id))).collect();
        let models = scene.entities.iter().flat_map(|entity| &entity.model);
        let mut references = vec![Reference::of_model(&scene.brushes, &[], ContentFlags::PLAYER)];
        references.extend(
            models.zip(&poses).map(|(model, pose)| pose.reference(model, ContentFlags::PLAYER)),
        );
        let all = level.world().with_models(&placed);
        for _ in 0..200 {
            let [start, end] =
                [190.0, 260.0].map(|reach| narrow(random.within([[-reach; 3], [reach; 3]])));
            let half = narrow(mul(random.within([[1.0; 3], [24.0; 3]]), random.pick(&[0.0, 1.0])));
            let hit = all.sweep_box(start, end, half);
            assert_eq!(hit.is_some_and(|hit| hit.start_solid), all.overlaps_box(start, half));
            let [from, to, size] = [start, end, half].map(wide);
            if let Some(hit) = hit {
                hits[hit.model.index()] += 1;
                let verdict = references[hit.model.index()].judge_trace(
                    from,
                    to,
                    size,
                    Some(hit.fraction.into()),
                );
                assert_eq!(verdict, Ok(()), "{hit:?}");
                if hit.start_solid {
                    continue;
                }
            }
            let slid = all.move_and_slide(start, end, half);
            assert_eq!(slid.models().first(), hit.map(|hit| hit.model).as_ref());
            for reference in &references {
                let (stop, rest) = (hit.map_or(to, |hit| wide(hit.point)), wide(slid.position));
                assert_eq!(reference.judge_trace(from, stop, size, None), Ok(()), "{hit:?}");
                assert_eq!(reference.judge_trace(rest, rest, size, None), Ok(()), "{slid:?}");
            }
            if half == [0.0; 3] {
                assert_eq!(
                    (all.cast_ray(start, end), all.line_of_sight(start, end)),
                    (hit, hit.is_none())
                );
                hit.filter(|hit| hit.model != ModelId::WORLD).into_iter().for_each(|hit| {
                    assert_names_its_polygon(&level, &hit, &poses[hit.model.index() - 1]);
                });
            }
        }
    }
    assert!(hits.iter().all(|&count| count > 100), "{hits:?}");
}

fn assert_names_its_polygon(level: &Level<'_>, hit: &absp::query::Hit, pose: &Pose) {
    let (model, polygon) = (&level.models()[hit.model.index()], hit.polygon.unwrap().index());
    assert!(model.polygons.range().contains(&polygon));
    let place = |corner: u32| {
        pose.carry(wide(level.vertices()[corner as usize].position), wide(model.origin))
    };
    let triangles = level.triangles()[level.polygons()[polygon].triangles.range()].iter();
    let mut triangles =
        triangles.filter_map(|triangle| BruteTriangle::new(triangle.corners.map(place)));
    assert!(triangles.any(|triangle| {
        triangle.distance(wide(hit.point)) < 0.005
            && dot(triangle.normal, wide(hit.normal)).abs() > 0.999
    }));
}

#[test]
fn the_matrix_and_the_bounds_put_the_vertices_where_they_collide() {
    let (level, random) = (build_level(&furnished()), &mut Random(6));
    for _ in 0..50 {
        let (first, second) = (random_pose(random), random_pose(random));
        let (sin, cos) = (second.angle / 2.0).sin_cos();
        let [x, y, z] = narrow(mul(second.axis, 3.0 * sin));
        let door = first.placement(&level, ModelId(1)).turned_by([x, y, z, 3.0 * cos as f32]);
        let (origin, matrix, bounds) =
            (add([100.0, 0.0, 0.0], first.offset), door.matrix(), door.bounds());
        assert!((0..3).all(|i| (wide(door.origin())[i] - origin[i]).abs() < 1e-4));
        for corner in [[100.0, 0.0, 0.0], [108.0, 96.0, 128.0], [92.0, 8.0, 24.0]] {
            let right = Pose { offset: [0.0; 3], ..second }
                .carry(first.carry(corner, [100.0, 0.0, 0.0]), origin);
            for i in 0..3 {
                let drawn = (0..3).map(|j| f64::from(matrix[j][i]) * corner[j]).sum::<f64>()
                    + f64::from(matrix[3][i]);
                assert!((drawn - right[i]).abs() < 1e-3);
                assert!(
                    f64::from(bounds.min[i]) - 1e-3 < drawn
                        && drawn < f64::from(bounds.max[i]) + 1e-3
                );
            }
        }
    }
    let door = level.place(ModelId(1)).unwrap();
    assert_eq!(
        door.moved_by([f32::NAN; 3]).turned_by([0.0; 4]).turned_by([f32::INFINITY; 4]),
        door
    );
    assert_eq!(level.place(ModelId(5)), None);
}

#[test]
fn a_box_finds_the_triggers_that_it_touches_where_they_are() {
    let mut scene = room([-200.0; 3], [200.0; 3]);
    for (class, x) in [("trigger_once", 0.0), ("trigger_hurt", 8.0), ("trigger_push", 100.0)] {
        scene.entities.push(entity_of(
            class,
            vec![volume(ContentFlags::TRIGGER, [x, 0.0, 0.0], [x + 16.0; 3])],
        ));
    }
    scene.entities.push(entity_of("func_wall", vec![block([0.0; 3], [16.0; 3])]));
    let level = build_level(&scene);
    let touched = |x| -> Vec<_> {
        level.triggers_touching([x, 8.0, 8.0], [2.0; 3]).map(|entity| entity.class()).collect()
    };
    assert_eq!(touched(12.0), ["trigger_once", "trigger_hurt"]);
    assert_eq!(touched(18.0), ["trigger_hurt"]);
    assert!(touched(26.0).is_empty() && touched(f32::NAN).is_empty());

    let moved = [3, 4].map(|id| level.place(ModelId(id)).unwrap().moved_by([-100.0, 0.0, 0.0]));
    let triggers = level.world().with_mask(ContentFlags::TRIGGER).with_models(&moved);
    assert_eq!(Vec::from_iter(triggers.models_touching([8.0; 3], [200.0, 2.0, 2.0])), [ModelId(3)]);
    assert_eq!(triggers.contents([-92.0, 8.0, 8.0]), ContentFlags::SOLID);
}

#[test]
fn a_ray_leaves_the_water_of_the_world_and_of_a_model_as_one() {
    let mut scene = room([-200.0; 3], [200.0; 3]);
    let water = |top| volume(ContentFlags::WATER, [-50.0, -50.0, 0.0], [50.0, 50.0, top]);
    scene.brushes.push(water(40.0));
    scene.entities.push(entity_of("func_water", vec![water(20.0)]));
    let level = build_level(&scene);
    let surface = |raised| {
        let tide = [level.place(ModelId(1)).unwrap().moved_by([0.0, 0.0, raised])];
        let water = level.world().with_mask(ContentFlags::LIQUID).with_models(&tide);
        let exit = water.find_exit([0.0, 0.0, 10.0], [0.0, 0.0, 110.0]).unwrap();
        (exit.point[2], (exit.fraction * 100.0).round(), exit.model.0)
    };
    assert_eq!(
        [0.0, 30.0, 40.0, 60.0].map(surface),
        [(40.0, 30.0, 0), (50.0, 40.0, 1), (60.0, 50.0, 1), (40.0, 30.0, 0)]
    );
}

#[test]
fn a_ray_leaves_a_chain_of_waters_only_at_its_end() {
    let mut scene = room([-200.0; 3], [200.0; 3]);
    let water = |low| volume(ContentFlags::WATER, [-50.0, -50.0, low], [50.0, 50.0, low + 25.0]);
    scene.brushes.extend([0.0, 40.0, 80.0].map(water));
    scene.entities.push(entity_of("func_water", [20.0, 60.0].map(water).into()));
    scene.entities.push(entity_of("func_water", vec![water(20.0)]));
    let level = build_level(&scene);
    let surface = |model, raised: &[f32]| {
        let stored = level.place(ModelId(model)).unwrap();
        let placed: Vec<_> = raised.iter().map(|&up| stored.moved_by([0.0, 0.0, up])).collect();
        let water = level.world().with_mask(ContentFlags::LIQUID).with_models(&placed);
        water.find_exit([0.0, 0.0, 10.0], [0.0, 0.0, 150.0]).unwrap().point[2]
    };
    assert_eq!(surface(1, &[0.0]), 105.0);
    assert_eq!(surface(2, &[0.0, 40.0, 80.0, 100.0]), 145.0, "copies of one model");
}
