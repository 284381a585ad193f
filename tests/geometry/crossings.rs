//! Rays that go on past what they hit.

use absp::ContentFlags;
use absp::compile::{Options, Scene, compile_level};
use absp::format::ModelId;
use absp::query::CrossingKind::{self, Entry, Exit, Sheet};
use absp::query::{Actor, BodyId, Hit, Shape};
use absp_test_support::seeded::seeded;
use proptest::prelude::*;

use crate::build_level;
use crate::contents::volume;
use crate::placed::entity_of;
use crate::prepared::prepared;
use crate::scenes::random::Random;
use crate::scenes::random_scene::{MASKS, random_mixed_scene, with_random_contents};
use crate::scenes::reference::Reference;
use crate::scenes::rooms::block;
use crate::scenes::shapes::{mesh_of, quad};
use crate::scenes::vector::{lerp, narrow, wide};

const WAY: [[f32; 3]; 2] = [[0.0, 8.0, 8.0], [200.0, 8.0, 8.0]];

/// Along x: a wall, a pane, a fence with no thickness, and a door.
fn barriers() -> Scene {
    let mut scene = Scene::default();
    scene.brushes.push(block([10.0, 0.0, 0.0], [20.0, 16.0, 16.0]));
    scene.brushes.push(volume(ContentFlags::WINDOW, [40.0, 0.0, 0.0], [42.0, 16.0, 16.0]));
    scene.meshes.push(mesh_of(quad([
        [60.0, 0.0, 0.0],
        [60.0, 16.0, 0.0],
        [60.0, 16.0, 16.0],
        [60.0, 0.0, 16.0],
    ])));
    scene.entities.push(entity_of("func_door", vec![block([80.0, 0.0, 0.0], [88.0, 16.0, 16.0])]));
    scene
}

#[test]
fn every_crossing_is_listed_in_order_with_its_body() {
    let level = build_level(&barriers());
    let door = [level.place(ModelId(1)).unwrap().moved_by([20.0, 0.0, 0.0])];
    let monster = [Actor::new([150.0, 8.0, 8.0], Shape::Sphere { radius: 5.0 })];
    let all = level.world().with_models(&door).with_actors(&monster);
    let list = |start, end| -> Vec<(CrossingKind, f32, BodyId)> {
        all.crossings(start, end)
            .iter()
            .map(|one| (one.kind, one.hit.point[0].round(), one.hit.body))
            .collect()
    };
    let (world, door, monster) = (BodyId::Fixed, BodyId::Placed(0), BodyId::Actor(0));
    // The ray goes through the edge that the fence's two triangles share.
    let right = [
        (Entry, 10.0, world),
        (Exit, 20.0, world),
        (Entry, 40.0, world),
        (Exit, 42.0, world),
        (Sheet, 60.0, world),
        (Entry, 100.0, door),
        (Exit, 108.0, door),
        (Entry, 145.0, monster),
        (Exit, 155.0, monster),
    ];
    assert_eq!(list(WAY[0], WAY[1]), right);
    assert_eq!(
        list([15.0, 8.0, 8.0], [41.0, 8.0, 8.0]),
        [(Entry, 15.0, world), right[1], right[2]]
    );
    assert!(all.crossings(WAY[0], WAY[1])[..7].iter().all(|one| one.hit.polygon.is_some()));
}

#[test]
fn a_ray_goes_on_past_each_hit_that_is_rejected() {
    let level = build_level(&barriers());
    for level in [&level, &prepared(&level)] {
        let door = [level.place(ModelId(1)).unwrap()];
        let all = level.world().with_models(&door);
        for wanted in 0..5 {
            let mut offered = Vec::new();
            let accepts = |hit: &Hit| {
                offered.push(hit.point[0].round());
                offered.len() > wanted
            };
            let hit = all.cast_ray_where(WAY[0], WAY[1], accepts);
            let fronts = [10.0, 40.0, 60.0, 80.0];
            assert_eq!(hit.map(|hit| hit.point[0].round()).as_ref(), fronts.get(wanted));
            assert_eq!(offered, fronts[..4.min(wanted + 1)]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn between_its_crossings_a_ray_is_where_brute_force_says(seed: u64) {
        let mut random = Random(seed);
        let choose = &mut |count| random.below(count);
        let scene = with_random_contents(random_mixed_scene(choose), choose);
        let level = compile_level(&scene, &Options::default()).unwrap().level;
        for mask in MASKS {
            let reference = Reference::of_model(&scene.brushes, &scene.meshes, mask).excusing_knife_edges();
            let world = level.world().with_mask(mask);
            for _ in 0..40 {
                let [start, end] = [(); 2].map(|()| narrow(random.within(reference.bounds)));
                let crossings = world.crossings(start, end);
                let fraction = |hit: Hit| hit.fraction;
                prop_assert_eq!(crossings.first().map(|one| fraction(one.hit)), world.cast_ray(start, end).map(fraction));
                let (mut since, mut inside) = (0.0_f64, ContentFlags::NONE);
                let stops = crossings.iter().map(|one| (f64::from(one.hit.fraction), one.kind, one.hit.contents));
                for (until, kind, contents) in stops.chain([(1.0, Sheet, mask)]) {
                    let [from, middle, to] = [since, since.midpoint(until), until].map(|share| lerp(wide(start), wide(end), share));
                    if !inside.is_empty() {
                        prop_assert_ne!(reference.contents(middle), Some(false));
                    } else if until > since {
                        prop_assert_eq!(reference.judge_trace(from, to, [0.0; 3], None), Ok(()));
                    }
                    since = until;
                    inside = match kind {
                        Entry => inside | contents,
                        Exit => inside - contents,
                        Sheet => inside,
                    };
                }
            }
        }
    }
}
