//! One model that is placed several times.

use absp::compile::Brush;
use absp::format::ModelId;
use absp::query::{BodyId, Character, Placement};
use absp::{ContentFlags, Level};

use crate::character::{HALF, feet, floor_with, standing, with_mover};
use crate::contents::volume;
use crate::placed::entity_of;
use crate::scenes::random::Random;
use crate::scenes::rooms::block;
use crate::scenes::vector::{mul, narrow};
use crate::{build_level, case};

fn copies<const N: usize>(level: &Level<'_>, offsets: [[f32; 3]; N]) -> [Placement; N] {
    offsets.map(|offset| level.place(ModelId(1)).unwrap().moved_by(offset))
}

fn platform() -> Brush {
    block([-32.0, -32.0, 100.0], [32.0, 32.0, 108.0])
}

#[test]
fn one_copy_crushes_a_character_against_another() {
    let (level, half) = (build_level(&case("pool.map")), [16.0, 16.0, 20.0]);
    let gate = level.entities_with("targetname", "gate").next().unwrap().model().unwrap();
    let shut = level.place(gate).unwrap();
    let mut models = [shut, shut.moved_by([64.0, 0.0, 0.0])];
    let mut player = Character::new([130.0, 130.0, 20.1], half);
    let moves = (0..30).take_while(|_| {
        let next = models[0].moved_by([2.5, 0.0, 0.0]);
        let is_free = player.make_way(level.world().with_models(&models), &models[0], &next);
        models[0] = if is_free { next } else { models[0] };
        assert!(!level.world().with_models(&models).overlaps_box(player.position(), half));
        is_free
    });
    // The gap is 56, and the box takes 32 of it.
    assert_eq!(moves.count(), 9);
}

#[test]
fn every_answer_says_which_copy_it_met() {
    let mut scene = floor_with([]);
    let water = volume(ContentFlags::WATER, [-32.0, -32.0, 0.0], [32.0, 32.0, 50.0]);
    scene.entities.push(entity_of("func_plat", vec![platform(), water]));
    let level = build_level(&scene);
    let placed = copies(&level, [[0.0; 3], [100.0, 0.0, 0.0], [200.0, 0.0, 0.0]]);
    let all = level.world().with_models(&placed);
    for (index, x) in [0.0, 100.0, 200.0].into_iter().enumerate() {
        let (body, above, below) = (BodyId::Placed(index), [x, 0.0, 200.0], [x, 0.0, 10.0]);
        let exit = all.with_mask(ContentFlags::WATER).find_exit(below, above);
        let ground = standing(all, [x, 0.0, 108.0]).ground();
        for hit in [all.cast_ray(above, below), all.sweep_box(above, below, HALF), exit, ground] {
            assert_eq!(hit.map(|hit| (hit.model, hit.body)), Some((ModelId(1), body)));
        }
        assert_eq!(all.move_and_slide(above, below, HALF).bodies(), [body]);
        let touched = all.overlapping(
            [x, 0.0, 50.0],
            absp::query::Shape::Box { half_extents: [1.0, 1.0, 55.0] },
        );
        assert_eq!(Vec::from_iter(touched), [BodyId::Fixed, body]);
    }
    assert_eq!(all.cast_ray([50.0, 0.0, 200.0], [50.0, 0.0, -9.0]).unwrap().body, BodyId::Fixed);
}

#[test]
fn it_rides_only_the_copy_that_it_stands_on_however_the_collider_is_made() {
    let level = with_mover([], platform());
    let [under, other] = copies(&level, [[0.0; 3], [0.0, 200.0, 0.0]]);
    let player = standing(level.world().with_models(&[under, other]), [0.0, 0.0, 108.0]);
    for (from, still, x) in [(under, other, 5.0), (other, under, 0.0)] {
        let to = from.moved_by([5.0, 0.0, 0.0]);
        for placed in [&[from, still][..], &[still, from], &[to, still], &[still, to], &[still]] {
            let mut player = player;
            assert!(player.make_way(level.world().with_models(placed), &from, &to));
            assert_eq!(feet(&player), [x, 0.0, 108.0]);
        }
    }
}

#[test]
fn on_two_copies_at_once_it_is_carried_once() {
    let level = with_mover([], platform());
    for gap in [0.0, 64.0] {
        let mut placed = copies(&level, [[0.0; 3], [0.0, gap, 0.0]]);
        let mut player = standing(level.world().with_models(&placed), [0.0, 32.0, 108.0]);
        for index in [0, 1] {
            let next = placed[index].moved_by([5.0, 0.0, 0.0]);
            assert!(player.make_way(level.world().with_models(&placed), &placed[index], &next));
            placed[index] = next;
        }
        assert_eq!(feet(&player), [5.0, 32.0, 108.0]);
    }
}

#[test]
fn at_random_copies_do_just_what_separate_models_do() {
    let crate_ = || entity_of("func_train", vec![block([-40.0, -40.0, 0.0], [40.0, 40.0, 16.0])]);
    let mut scene = floor_with([]);
    scene.entities.extend((0..4).map(|_| crate_()));
    let (level, random) = (build_level(&scene), &mut Random(1));
    let (mut crushed, mut moved) = (0, 0);
    for _ in 0..150 {
        let offsets = [(); 4].map(|()| narrow(random.within([[-70.0, -70.0, 0.0], [70.0; 3]])));
        let place =
            |model: usize, offset| level.place(ModelId(model as u32)).unwrap().moved_by(offset);
        let separate = [0, 1, 2, 3].map(|index| place(index + 1, offsets[index]));
        let start = Character::new(
            narrow(random.within([[-50.0, -50.0, 29.0], [50.0, 50.0, 130.0]])),
            HALF,
        );
        let mut games = [(copies(&level, offsets), start), (separate, start)];
        let speeds = [(); 4].map(|()| narrow(mul(random.direction(), 2.0)));
        for _ in 0..40 {
            for index in 0..4 {
                let before = games[0].1.position();
                let [copy, model] = games.each_mut().map(|(placed, player)| {
                    let next = placed[index].moved_by(speeds[index]);
                    let is_free =
                        player.make_way(level.world().with_models(placed), &placed[index], &next);
                    placed[index] = if is_free { next } else { placed[index] };
                    (is_free, player.position())
                });
                assert_eq!(copy, model);
                crushed += usize::from(!copy.0);
                moved += usize::from(copy.1 != before);
            }
            let motion = narrow(random.within([[-2.0, -2.0, -4.0], [2.0, 2.0, -3.0]]));
            for (placed, player) in &mut games {
                player.walk(level.world().with_models(placed), motion);
            }
        }
    }
    assert!(crushed > 100 && moved > 1000, "{crushed} {moved}");
}
