//! The examples of `README.md` and `docs/engine.md` in release 0.1.1, word for word.
//!
//! A program that follows them must keep working, so later changes leave this file alone.

#[test]
fn a_ray_and_a_slide_in_a_tree() -> Result<(), absp::ReadError> {
    use absp::{Map, query::Tree};

    // A room from (0, 0, 0) to (256, 128, 64).
    let tree = Tree::new(Map::open("spec/conformance/valid/room.absp")?);

    let hit = tree.cast_ray([128.0, 64.0, 32.0], [128.0, 64.0, -32.0]).unwrap();
    let floor = &tree.map().materials()[hit.material.unwrap().index()];
    assert_eq!((hit.fraction, floor.name()), (0.5, &b"planks.png"[..]));

    let player = tree.move_and_slide([32.0, 64.0, 30.0], [96.0, 64.0, 0.0], [16.0, 16.0, 28.0]);
    assert_eq!(player.position.map(f32::round), [96.0, 64.0, 28.0]);
    Ok::<(), absp::ReadError>(())
}

#[test]
fn a_start_and_a_splash_in_a_level() -> Result<(), absp::ReadError> {
    use absp::{ContentFlags, Level};

    // The same room, with water up to z = 16, a start and a door.
    let level = Level::open("spec/conformance/v2/valid/pool.absp")?;
    let start = level.entities_of_class("info_player_start").next().unwrap();
    let [x, y, z] = start.vector("origin").unwrap();

    let splash = level.world().with_mask(ContentFlags::LIQUID).cast_ray([x, y, z], [x, y, 0.0]).unwrap();
    assert_eq!((splash.point[2], splash.contents), (16.0, ContentFlags::WATER));
    Ok::<(), absp::ReadError>(())
}

#[test]
fn collision() -> Result<(), absp::ReadError> {
    use absp::{ContentFlags, Level};

    // A room from (0, 0, 0) to (256, 128, 64), with water up to z = 16.
    let level = Level::open("spec/conformance/v2/valid/pool.absp")?;
    let world = level.world();
    let (here, half) = ([128.0, 64.0, 32.0], [16.0, 16.0, 28.0]);

    assert!(!world.blocks(here) && !world.overlaps_box(here, half));
    assert!(world.with_mask(ContentFlags::SHOT).line_of_sight(here, [250.0, 10.0, 10.0]));

    let hit = world.sweep_box(here, [352.0, 64.0, 32.0], half).unwrap();
    assert_eq!((hit.fraction, hit.point[0], hit.normal), (0.5, 240.0, [-1.0, 0.0, 0.0]));

    let slide = world.move_and_slide(here, [160.0, 64.0, 0.0], half);
    let is_on_ground = slide.normals().iter().any(|normal| normal[2] > 0.7);
    assert!(is_on_ground);

    let feet = [128.0, 64.0, 4.0];
    assert_eq!(world.contents(feet), ContentFlags::WATER);
    let surface = world.with_mask(ContentFlags::LIQUID).find_exit(feet, [128.0, 64.0, 52.0]).unwrap();
    assert_eq!(surface.point[2], 16.0);
    Ok::<(), absp::ReadError>(())
}

#[test]
fn entities_and_models() -> Result<(), absp::ReadError> {
    use absp::{Level, format::ModelId};

    let level = Level::open("spec/conformance/v2/valid/pool.absp")?;
    let start = level.entities_of_class("info_player_start").next().unwrap();
    assert_eq!((start.vector("origin"), start.number("angle")), (Some([32.0, 64.0, 24.0]), Some(90.0)));

    let gate = level.entities_with("targetname", "gate").next().unwrap().model().unwrap();
    let shut = level.place(gate).unwrap();
    let shoot = |door| {
        let hit = level.world().with_models(&[door]).cast_ray([32.0, 64.0, 24.0], [288.0, 64.0, 24.0]);
        hit.map(|hit| (hit.fraction, hit.model))
    };
    assert_eq!(shoot(shut), Some((0.5, gate)));
    assert_eq!(shoot(shut.moved_by([0.0, 0.0, 48.0])), Some((0.875, ModelId::WORLD)));

    // A quarter turn about z, as a quaternion. The model turns about its origin.
    let swung = shut.turned_by([0.0, 0.0, 1.0, 1.0]);
    assert_eq!((swung.origin(), swung.matrix()[0].map(f32::round)), (shut.origin(), [0.0, 1.0, 0.0, 0.0]));

    for trigger in level.triggers_touching([32.0, 64.0, 28.0], [16.0, 16.0, 28.0]) {
        println!("fire {:?}", trigger.text("target"));
    }
    Ok::<(), absp::ReadError>(())
}

#[test]
fn a_character() -> Result<(), absp::ReadError> {
    use absp::{ContentFlags, Level, query::Character};

    let level = Level::open("spec/conformance/v2/valid/pool.absp")?;
    let gate = level.entities_with("targetname", "gate").next().unwrap().model().unwrap();
    let mut models = [level.place(gate).unwrap()];
    let mut player = Character::new([32.0, 64.0, 30.0], [16.0, 16.0, 20.0]);
    player.step_height = 18.0;

    let (mut rise, mut is_opening) = (0.0, false);
    for _ in 0..100 {
        let next = models[0].moved_by([0.0, 0.0, 2.0]);
        if is_opening && player.make_way(level.world().with_models(&models), &models[0], &next) {
            models[0] = next;
        }
        // A jump would set `rise` here.
        rise = if player.ground().is_some() { 0.0 } else { rise } - 0.25;
        let slide = player.walk(level.world().with_models(&models), [4.0, 0.0, rise]);
        is_opening |= slide.models().contains(&gate);
    }
    assert_eq!(player.position().map(f32::round), [240.0, 64.0, 20.0]);
    assert_eq!(level.world().contents([240.0, 64.0, 1.0]), ContentFlags::WATER);
    Ok::<(), absp::ReadError>(())
}

#[test]
fn drawing() -> Result<(), absp::ReadError> {
    use absp::format::{ModelId, v2::Opacity};

    let level = absp::Level::open("spec/conformance/v2/valid/pool.absp")?;

    // Upload once: vertices of 32 bytes, and indices of 4.
    assert_eq!((level.vertex_bytes().len(), level.index_bytes().len()), (52 * 32, 78 * 4));

    // Then make one call for each material of a model, the blended ones last.
    let (blended, opaque): (Vec<_>, Vec<_>) = level.draw_calls(ModelId::WORLD).partition(|call| {
        let material = call.material.and_then(|id| level.material(id));
        material.is_some_and(|material| material.flags.opacity() == Opacity::Blended)
    });
    assert_eq!((&opaque[0].indices, &blended[0].indices), (&(0..36), &(36..42)));
    Ok::<(), absp::ReadError>(())
}

#[test]
fn visibility() -> Result<(), absp::ReadError> {
    use absp::query::{Frustum, VisibleSet};
    use absp::{Bounds, Level};

    // A corridor of nine clusters along x, each of which sees its neighbours.
    let level = Level::open("spec/conformance/v2/valid/clusters.absp")?;
    let (mut visible, eye) = (VisibleSet::new(&level), [3.5, 0.5, 0.5]);

    visible.update(eye, None);
    assert_eq!(visible.clusters()[0], level.cluster_at(eye).unwrap());
    assert_eq!(visible.draw_calls().map(|call| call.indices).collect::<Vec<_>>(), [12..30]);

    // `Frustum::from_view_projection` takes a camera's matrix. This one keeps x >= 3.5.
    visible.update(eye, Some(&Frustum::from_planes([[1.0, 0.0, 0.0, -3.5]; 6])));
    assert_eq!(visible.polygons().len(), 2);

    let monster = Bounds { min: [7.2, 0.2, 0.0], max: [7.8, 0.8, 0.9] };
    assert!(!level.may_see_box(eye, monster) && level.may_see(eye, [4.5, 0.5, 0.5]));
    Ok::<(), absp::ReadError>(())
}

#[test]
fn a_games_own_data() -> Result<(), absp::ReadError> {
    let mut level = absp::Level::open("spec/conformance/v2/valid/pool.absp")?;
    level.set_extension("mygame.waypoints", [1, 2, 3])?;
    let bytes = level.to_bytes();
    assert_eq!(absp::Level::from_bytes(&bytes)?.extension("mygame.waypoints"), Some(&[1, 2, 3][..]));
    Ok::<(), absp::ReadError>(())
}

#[test]
fn version_1_as_it_is_stored() -> Result<(), absp::ReadError> {
    use absp::Map;
    use absp::query::{Buffers, Frustum, Tree};

    let tree = Tree::new(Map::open("spec/conformance/valid/room.absp")?);
    let here = [128.0, 64.0, 32.0];
    assert!(!tree.contents(here).is_solid());
    assert_eq!(tree.sweep_box(here, [352.0, 64.0, 32.0], [16.0; 3]).unwrap().point[0], 240.0);

    // For a GPU: upload once, then make one draw call for each batch.
    let buffers = Buffers::new(tree.map());
    assert_eq!((buffers.vertex_bytes().len(), buffers.batches.len()), (24 * 32, 2));

    // For blending, or with no depth buffer: polygons in order, here only those reaching x = 200.
    let mut planes = [[0.0; 4]; 6];
    planes[0] = [1.0, 0.0, 0.0, -200.0];
    assert_eq!(tree.back_to_front(here).within(Frustum::from_planes(planes)).count(), 5);
    Ok::<(), absp::ReadError>(())
}

#[test]
fn levels_made_by_a_program() -> Result<(), absp::compile::CompileError> {
    use absp::compile::{Brush, Entity, Model, Options, Scene, compile_level};

    let mut scene = Scene::default();
    for step in 0..8 {
        let low = [32.0 * f64::from(step), 0.0, 0.0];
        scene.brushes.push(Brush::cuboid(low, [256.0, 128.0, 16.0 + low[0] / 2.0], None));
    }
    let mut lift = Entity::new("func_plat").with("height", "112");
    lift.model = Some(Model::new(vec![Brush::cuboid([256.0, 0.0, 0.0], [384.0, 128.0, 16.0], None)]));
    scene.entities.push(lift);

    let level = compile_level(&scene, &Options::default())?.level;
    assert_eq!(level.world().cast_ray([40.0, 64.0, 99.0], [40.0, 64.0, 0.0]).unwrap().point[2], 32.0);
    assert_eq!(level.models()[1].bounds.max, [384.0, 128.0, 16.0]);
    Ok::<(), absp::compile::CompileError>(())
}
