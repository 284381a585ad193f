//! Monsters and other players, beside the level.

use absp::ContentFlags;
use absp::query::{Actor, BodyId, Character, Shape};

use crate::build_level;
use crate::character::{HALF, floor_with, standing};
use crate::scenes::random::Random;
use crate::scenes::rooms::block;
use crate::scenes::sweeps::RAY;
use crate::scenes::vector::{V, add, lerp, mul, narrow, norm, sub, wide};

/// A shape as a box and a radius round it.
fn core_of(shape: Shape) -> (V, f64) {
    match shape {
        Shape::Box { half_extents } => (wide(half_extents), 0.0),
        Shape::Sphere { radius } => ([0.0; 3], radius.into()),
        Shape::Capsule { radius, half_height } => ([0.0, 0.0, half_height.into()], radius.into()),
        _ => unreachable!(),
    }
}

/// How far apart two shapes are, or less than 0 if they overlap. Z is up.
pub fn gap((centre, shape): (V, Shape), actor: &Actor) -> f64 {
    let [(half, radius), (other_half, other_radius)] = [shape, actor.shape].map(core_of);
    let apart = sub(sub(centre, wide(actor.centre)).map(f64::abs), add(half, other_half));
    let depth = apart.into_iter().fold(f64::MIN, f64::max).min(0.0);
    norm(apart.map(|part| part.max(0.0))) + depth - radius - other_radius
}

pub fn random_shape(random: &mut Random) -> Shape {
    let half_extents @ [radius, half_height, _] = narrow(random.within([[4.0; 3], [30.0; 3]]));
    random.pick(&[
        Shape::Box { half_extents },
        Shape::Sphere { radius },
        Shape::Capsule { radius, half_height },
    ])
}

#[test]
fn every_shape_stops_where_it_first_touches_any_other() {
    let (level, random, mut hits) = (build_level(&floor_with([])), &mut Random(1), [0; 3]);
    let region = [[-80.0, -80.0, 100.0], [80.0, 80.0, 260.0]];
    for _ in 0..10_000 {
        let actors =
            [(); 3].map(|()| Actor::new(narrow(random.within(region)), random_shape(random)));
        let shape = if random.below(4) == 0 { RAY } else { random_shape(random) };
        let [start, end] = [(); 2].map(|()| narrow(random.within(region)));
        let all = level.world().with_actors(&actors);
        let (hit, case) =
            (all.sweep(start, end, shape), format!("{start:?} {end:?} {shape:?} {actors:?}"));
        let overlapped = (0..3).filter(|&index| gap((wide(start), shape), &actors[index]) < -1e-3);
        assert!(
            { overlapped }.all(|index| all
                .overlapping(start, shape)
                .any(|body| body == BodyId::Actor(index)))
        );
        if let Some(hit) = hit {
            let BodyId::Actor(index) = hit.body else { panic!("{hit:?}") };
            let gap_at = |centre| gap((centre, shape), &actors[index]);
            assert!(gap_at(wide(hit.point)) < 1e-3 && hit.polygon.is_none(), "{case}: {hit:?}");
            if hit.start_solid {
                continue;
            }
            hits[index] += 1;
            assert!(!all.overlaps(hit.point, shape), "{case}: {hit:?}");
            // Only along the true normal does the gap grow as fast as the shape moves.
            assert!(
                gap_at(add(wide(hit.point), mul(wide(hit.normal), 10.0))) > 9.99,
                "{case}: {hit:?}"
            );
            let contact = (wide(hit.contact), RAY);
            let own = Actor::new(hit.point, shape);
            assert!(
                gap(contact, &actors[index]).abs().max(gap(contact, &own)) < 0.01,
                "{case}: {hit:?}"
            );
        }
        let stop = hit.map_or(end, |hit| hit.point);
        for centre in (0..=50).map(|step| lerp(wide(start), wide(stop), f64::from(step) / 50.0)) {
            assert!(
                actors.iter().all(|actor| gap((centre, shape), actor) > -1e-3),
                "{case}: {hit:?}"
            );
        }
    }
    assert!(hits.iter().all(|&count| count > 300), "{hits:?}");
}

#[test]
fn one_blocks_only_under_its_mask_and_not_itself() {
    let level = build_level(&floor_with([]));
    let mut actors =
        [0.0, 100.0, 200.0].map(|x| Actor::new([x, 0.0, 28.0], Shape::Box { half_extents: HALF }));
    actors[1].contents = ContentFlags::CLIP;
    let shot = |mask, ignored| {
        let all = level.world().with_actors(&actors).with_mask(mask).ignoring(ignored);
        all.cast_ray([0.0, 0.0, 40.0], [400.0, 0.0, -10.0])
            .map(|hit| (hit.body, hit.point[0].round()))
    };
    assert_eq!(shot(ContentFlags::SHOT, BodyId::Actor(0)), Some((BodyId::Actor(2), 184.0)));
    assert_eq!(shot(ContentFlags::PLAYER, BodyId::Actor(0)), Some((BodyId::Actor(1), 84.0)));
    assert_eq!(shot(ContentFlags::PLAYER, BodyId::Actor(1)), Some((BodyId::Actor(0), 0.0)));
    assert_eq!(level.world().with_actors(&actors).contents([100.0, 0.0, 9.0]), ContentFlags::CLIP);
}

#[test]
fn a_character_is_stopped_by_a_monster_and_can_stand_on_a_crate() {
    let level = build_level(&floor_with([]));
    let actors = [
        Actor::new([0.0, 0.0, 8.0], Shape::Box { half_extents: [40.0, 40.0, 8.0] }),
        Actor::new([200.0, 0.0, 28.0], Character::capsule([0.0; 3], HALF).shape(level.up_axis())),
    ];
    let all = level.world().with_actors(&actors);
    let (mut player, mut stood_on, mut met) =
        (standing(all, [-100.0, 0.0, 0.0]), Vec::new(), Vec::new());
    for _ in 0..100 {
        met.extend(player.walk(all, [5.0, 0.0, -1.0]).bodies());
        stood_on.extend(player.ground().map(|ground| ground.body));
    }
    stood_on.dedup();
    assert_eq!(stood_on, [BodyId::Fixed, BodyId::Actor(0), BodyId::Fixed]);
    assert!(met.contains(&BodyId::Actor(1)));
    assert_eq!(player.position().map(f32::round), [168.0, 0.0, 28.0]);
}

#[test]
fn one_that_is_moved_into_a_character_does_not_put_it_through_a_wall() {
    let level = build_level(&floor_with([block([100.0, -500.0, 0.0], [102.0, 500.0, 256.0])]));
    let mut player = standing(level.world(), [83.9, 0.0, 0.0]);
    for tick in 0..60_u8 {
        let shape = Shape::Box { half_extents: [32.0, 48.0, 40.0] };
        let monster = [Actor::new([30.0 + f32::from(tick), 0.0, 40.0], shape)];
        player.walk(level.world().with_actors(&monster), [0.0, 0.0, -1.0]);
        assert!(player.position()[0] < 84.1, "{tick}: {player:?}");
    }
}
