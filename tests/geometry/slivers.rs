//! Solids that nearly coincide or have sharp edges, where rounding leaves slivers in the tree.

use absp::compile::{Options, Scene, compile};
use absp::query::Tree;
use proptest::prelude::*;

use crate::records::seeded::seeded;
use crate::scenes::audit::{Questions, wrong_answers, wrong_leaves};
use crate::scenes::random::Random;
use crate::scenes::random_scene::{random_mixed_scene, random_scene};
use crate::scenes::reference::{Inside, Reference};
use crate::scenes::shapes::cuboid;
use crate::scenes::vector::V;
use crate::{assert_none_wrong, assert_sound, brush_scene, build, mesh_scene};

#[track_caller]
fn audit(scene: &Scene, reference: &Reference, questions: Questions, seeds: std::ops::Range<u64>) {
    let map = compile(scene, &Options::default()).unwrap().map;
    assert_sound(&map);
    let file = map.to_bytes();
    for seed in seeds {
        assert_none_wrong(&wrong_leaves(&file, reference, seed));
        assert_none_wrong(&wrong_answers(&file, reference, questions, seed));
    }
}

fn of_brushes(scene: &Scene) -> Reference {
    Reference::of_scene(scene, Inside::Nothing)
}

const WITH_BOXES: Questions = Questions { points: 600, rays: 300, boxes: 150 };
/// A box would feel the last of a knife's edge, which is too thin to store.
const NO_BOXES: Questions = Questions { boxes: 0, ..WITH_BOXES };
const LEAVES_ONLY: Questions = Questions { points: 0, rays: 0, boxes: 0 };

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn random_brushes_agree_with_brute_force(seed in 0..u64::MAX) {
        let mut random = Random(seed);
        let scene = random_scene(&mut |count| random.below(count));
        audit(&scene, &of_brushes(&scene), WITH_BOXES, seed..seed + 1);
    }

    #[test]
    fn random_meshes_and_knives_agree_with_brute_force(seed in 0..u64::MAX) {
        let mut random = Random(seed);
        let (scene, reference) = random_mixed_scene(&mut |count| random.below(count));
        audit(&scene, &reference, NO_BOXES, seed..seed + 1);
    }
}

/// The choices that a fuzzer made, one digit each.
fn replay(choices: &str) -> impl FnMut(usize) -> usize {
    let mut choices = choices.bytes().map(|digit| usize::from(digit - b'0'));
    move |_| choices.next().unwrap_or(0)
}

#[track_caller]
fn audit_brushes(choices: &str) {
    let scene = random_scene(&mut replay(choices));
    audit(&scene, &of_brushes(&scene), LEAVES_ONLY, 0..40);
}

#[track_caller]
fn audit_mixed(choices: &str) {
    let (scene, reference) = random_mixed_scene(&mut replay(choices));
    audit(&scene, &reference, LEAVES_ONLY, 0..40);
}

#[test]
fn the_probes_find_a_sliver_that_random_points_miss() {
    let block = |low, high| absp::compile::Brush::cuboid([low, 0.0, 0.0], [high, 64.0, 64.0], None);
    let reference = of_brushes(&brush_scene([block(0.0, 64.0)]));
    let cracked = build(&brush_scene([block(0.0, 21.3), block(21.3002, 64.0)])).to_bytes();
    assert!(wrong_leaves(&cracked, &reference, 1).iter().any(|wrong| wrong.contains("[21.300")));
}

/// Thin cells that hug a face buried in glass, and boxes that graze or start far away.
#[test]
fn scenes_that_are_known_to_be_hard() {
    for seed in [1011, 1136, 1660, 1932, 10857] {
        let mut random = Random(seed);
        let scene = random_scene(&mut |count| random.below(count));
        for (points, rays, boxes) in [(3000, 2000, 600), (300, 200, 60)] {
            audit(&scene, &of_brushes(&scene), Questions { points, rays, boxes }, seed..seed + 1);
        }
    }
}

#[test]
fn copies_of_a_face_are_not_merged_into_one_outline() {
    audit_brushes(
        "32082331121235300310322213311112555220322213333311112515251503003333311112555255522213333\
        311112555255522213333311112555255",
    );
}

#[test]
fn the_tip_of_a_thin_wedge_does_not_stick_out_of_its_brush() {
    let choices = "071222222202222222225222222222022222222000222222222022222432110000";
    let scene = random_scene(&mut replay(choices));
    let ray = [[47.856_552, -35.753_53, -1.300_168_9], [-14.928_365, -35.753_22, -1.300_366]];
    assert_eq!(judge_ray(&scene, ray), Ok(()));
}

#[test]
fn a_narrowing_crack_does_not_run_on_into_solid() {
    let scene = random_scene(&mut replay("030572331100502452313001"));
    assert_eq!(judge_ray(&scene, [[48.0, 31.800_48, -16.0], [48.0, -510.503_6, 0.0]]), Ok(()));
    // In glass, where the faces go on past the end of the crack.
    audit_brushes(
        "1126464201005101664310107047227511311211112022743034106241363322412325220212022125511011\
        004050202477414125421003110023",
    );
    audit_brushes(
        "2718122122104230327442022131114182242022121106213351433301455262151207213011010311121412\
        220241012002720527421410022353171140024120525202412332331123010002232333",
    );
}

#[test]
fn a_crack_is_filled_only_where_it_is_narrow() {
    audit_brushes(
        "1118237420106034475204004021014231311422031043343332004227343213112035230506012232642412\
        552201316003264533200614614230031133025002026734411545200240",
    );
}

#[test]
fn a_knife_edge_does_not_run_on_into_the_air() {
    audit_mixed("0000015704362302");
    // Its flat side is at a level that an `f32` cannot hold.
    audit_mixed("0100000000002402");
    // Two copies of it, which have no crack between them to fill.
    audit_mixed("001240004441240200044412402000444124020004111210200011111101");
}

#[test]
fn a_hairline_crack_between_meshes_does_not_hollow_them_out() {
    audit_mixed("027047262227205642542161133036032624367363120232045531261334");
}

#[test]
fn meshes_that_nearly_coincide_do_not_both_lose_a_face() {
    audit_mixed("0042470410002351111333500511113335235517041000351111333523117");
    // Three, of which each gives way to the next.
    audit_mixed("0261104244432250273121122113203414040150452");
    audit_mixed("2311421501100037717104021000260348041006074142215371411320132236346343712733");
    // Two copies of a cube, one tilted so that they part by about what counts as one surface.
    for step in 1..60 {
        let tilt = f64::from(step) * 4e-8;
        let tilted = |[x, y, z]: V| [x, y, z + tilt * (x + 0.3 * y - 20.0)];
        let cubes = [
            cuboid([0.0, 0.0, -9.0], [100.0, 100.0, 0.0]),
            cuboid([1.0, 1.0, -8.0], [99.0, 99.0, 0.0])
                .into_iter()
                .map(|f| f.map(tilted))
                .collect(),
        ];
        let map = build(&mesh_scene(cubes.concat()));
        let tops = map.polygons().iter().filter(|polygon| polygon.is_drawn());
        let area: f64 = tops.map(|polygon| polygon.plane_normal()[2].max(0.0) / 2.0).sum();
        assert!(area > 9999.9, "{area} at {tilt}");
    }
}

#[test]
fn backings_that_run_through_each_other_are_not_carved_where_they_are_sunk() {
    let choices = "3331355140182327502001303024140207205555500082055228888882188888";
    let (scene, reference) = random_mixed_scene(&mut replay(choices));
    assert!(build(&scene).nodes().len() < 5000);
    audit(&scene, &reference, NO_BOXES, 0..1);
}

fn judge_ray(scene: &Scene, [start, end]: [[f32; 3]; 2]) -> Result<(), &'static str> {
    let tree = Tree::new(compile(scene, &Options::default()).unwrap().map);
    let fraction = tree.cast_ray(start, end).map(|hit| hit.fraction.into());
    of_brushes(scene).judge_trace(start.map(f64::from), end.map(f64::from), [0.0; 3], fraction)
}
