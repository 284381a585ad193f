//! Compiling brushes.

use absp::compile::{Brush, CompileError, Options, Progress, Side, Substance, compile};
use absp::format::{Material, MaterialId};
use absp::query::Tree;
use std::{num::NonZeroUsize, sync::mpsc};

use crate::scenes::audit::{Questions, wrong_answers};
use crate::scenes::random::Random;
use crate::scenes::reference::Reference;
use crate::scenes::subject::Subject;
use crate::scenes::vector::{V, dot};
use crate::{assert_none_wrong, brush_scene, build, drawn_area, sample_level};

fn cube(low: V, side: f64) -> Brush {
    Brush::cuboid(low, low.map(|value| value + side), None)
}

fn made_of(substance: Substance, mut brush: Brush) -> Brush {
    brush.substance = substance;
    brush
}

fn invisible(mut brush: Brush) -> Brush {
    brush.sides.iter_mut().for_each(|side| side.texturing = None);
    brush
}

#[test]
fn the_sample_level_agrees_with_brute_force() {
    let reference = crate::quake_brushes::reference(include_str!("../../examples/courtyard.map"));
    let questions = Questions { points: 10_000, rays: 3000, boxes: 3000 };
    assert_none_wrong(&wrong_answers(
        &Subject::version_1(&build(&sample_level()).to_bytes()),
        &reference,
        questions,
        1,
    ));
}

#[test]
fn the_audit_notices_each_kind_of_wrong_answer() {
    let reference =
        Reference::of_scene(&brush_scene([cube([0.0; 3], 64.0), cube([80.0; 3], 64.0)]));
    let file = build(&brush_scene([cube([1.0; 3], 64.0), cube([80.0; 3], 64.0)])).to_bytes();
    let wrong = wrong_answers(
        &Subject::version_1(&file),
        &reference,
        Questions { points: 3000, rays: 3000, boxes: 3000 },
        1,
    );
    for (kind, fault) in [
        ("point", "really Some(true)"),
        ("point", "really Some(false)"),
        ("ray", "no surface"),
        ("ray", "passes"),
        ("box", "no surface"),
        ("box", "passes"),
    ] {
        assert!(
            wrong.iter().any(|line| line.starts_with(kind) && line.contains(fault)),
            "{kind}: {fault}"
        );
    }
}

#[test]
fn only_drawn_opaque_solid_hides_faces() {
    let area = |outer: Brush| drawn_area(&build(&brush_scene([cube([1.0; 3], 1.0), outer])));
    let outer = || cube([0.0; 3], 3.0);
    assert_eq!(area(outer()), 54.0);
    assert_eq!(area(made_of(Substance::SeeThrough, outer())), 60.0);
    assert_eq!(area(made_of(Substance::Passable, outer())), 60.0);
    assert_eq!(area(invisible(outer())), 6.0);
}

#[test]
fn touching_and_coinciding_faces_are_drawn_once_and_merged() {
    let map = build(&brush_scene([
        cube([0.0; 3], 2.0),
        cube([2.0, 0.0, 0.0], 2.0),
        cube([1.0, 0.0, 0.0], 2.0),
    ]));
    assert_eq!((drawn_area(&map), map.polygons().len(), map.leaves().len()), (40.0, 6, 2));
}

#[test]
fn of_coinciding_faces_the_later_is_drawn_and_unused_materials_go() {
    let mut scene =
        brush_scene([0, 1].map(|id| Brush::cuboid([0.0; 3], [1.0; 3], Some(MaterialId(id)))));
    let materials = ["earlier", "later"].map(|name| Material::new(name).unwrap());
    scene.materials = materials.map(Into::into).into();
    assert_eq!(build(&scene).materials(), &materials[1..]);
}

#[test]
fn passable_brushes_are_not_solid_and_the_outside_is_not_filled() {
    let tree = Tree::new(build(&brush_scene([
        made_of(Substance::Passable, cube([0.0; 3], 2.0)),
        invisible(cube([4.0; 3], 2.0)),
    ])));
    let solid =
        [[1.0; 3], [5.0; 3], [3.0; 3], [1e30; 3]].map(|point| tree.contents(point).is_solid());
    assert_eq!(solid, [false, true, false, false]);
}

#[test]
fn a_many_sided_cone_far_from_the_origin_stays_closed() {
    let (sides, apex) = (200, [40_000.0, -33_000.0, 512.0]);
    let mut brush = Brush::cuboid([39_000.0, -34_000.0, 0.0], [41_000.0, -32_000.0, 512.0], None);
    let texturing = brush.sides[0].texturing;
    brush.sides.extend((0..sides).map(|index| {
        let (sin, cos) = (f64::from(index) * std::f64::consts::TAU / f64::from(sides)).sin_cos();
        Side::new([cos, sin, 0.5], dot([cos, sin, 0.5], apex), texturing)
    }));
    let scene = brush_scene([brush]);
    let map = build(&scene);
    let base = f64::from(sides) * 256.0 * 256.0 * (std::f64::consts::PI / f64::from(sides)).tan();
    assert!((drawn_area(&map) / (base * (1.0 + 5.0_f64.sqrt())) - 1.0).abs() < 1e-3);
    assert!(map.depth() < 64, "{}", map.depth());
    let questions = Questions { points: 150, rays: 60, boxes: 30 };
    assert_none_wrong(&wrong_answers(
        &Subject::version_1(&map.to_bytes()),
        &Reference::of_scene(&scene),
        questions,
        1,
    ));
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let mut random = Random(7);
    let scene = brush_scene((0..400).map(|_| cube(random.within([[0.0; 3], [64.0; 3]]), 9.0)));
    let [one, three] = [1, 3].map(|threads| {
        let mut options = Options::default();
        options.threads = NonZeroUsize::new(threads);
        let (sender, told) = mpsc::channel();
        options.progress = Some(Progress::new(move |done| sender.send(done).unwrap()));
        // Options may cross an unwind boundary, though they hold a function.
        let compiled = std::panic::catch_unwind(|| compile(&scene, &options)).unwrap();
        let bytes = compiled.unwrap().map.to_bytes();
        assert_eq!(told.try_iter().reduce(f32::max), Some(1.0));
        bytes
    });
    assert!(one == three);
}

#[test]
fn bad_brushes_are_warnings_and_bad_scenes_are_errors() {
    let mut open = cube([0.0; 3], 1.0);
    open.sides.pop();
    let flat = Brush::cuboid([0.0; 3], [1.0, 1.0, 0.0], None);
    let compiled = compile(
        &brush_scene([open.clone(), flat, cube([2.0; 3], 1.0), cube([0.0; 3], 1e19)]),
        &Options::default(),
    )
    .unwrap();
    let warnings: Vec<_> = compiled.warnings.iter().map(ToString::to_string).collect();
    let expected = [
        "brush 0: the brush is open, as its sides do not enclose it; it is left out",
        "brush 1: the brush is flat or has no inside; it is left out",
        "brush 3: the brush reaches past 1e18; it is left out",
    ];
    assert_eq!((warnings, drawn_area(&compiled.map)), (expected.map(String::from).into(), 6.0));

    let error = |brush, options: &Options| compile(&brush_scene([brush]), options).unwrap_err();
    let mut options = Options::default();
    assert!(
        matches!(error(open, &options), CompileError::NoGeometry(warnings) if warnings.len() == 1)
    );
    assert!(matches!(
        error(Brush::cuboid([0.0; 3], [1.0; 3], Some(MaterialId(0))), &options),
        CompileError::UnknownMaterial(_)
    ));
    options.thickness = Some(-1.0);
    assert_eq!(error(cube([0.0; 3], 1.0), &options), CompileError::Thickness(-1.0));
}

#[test]
fn where_two_walls_overlap_at_a_corner_one_of_two_nearly_coplanar_faces_stays() {
    // The long face tilts about the corner. Over the narrow one, the two are too close to tell apart.
    for tilt in (0..60).map(|step| 1e-12 * 1.25_f64.powi(step)).flat_map(|tilt| [tilt, -tilt]) {
        let [narrow, mut long] = [[4.0, 1000.0, 64.0], [1000.0, 4.0, 64.0]]
            .map(|size| Brush::cuboid([0.0; 3], size, None));
        long.sides[2].normal[0] = tilt;
        for mut brushes in [[narrow.clone(), long.clone()], [long, narrow]] {
            let (sin, cos) = 0.6_f64.sin_cos();
            for side in brushes.iter_mut().flat_map(|brush| &mut brush.sides) {
                let [x, y, z] = side.normal;
                side.normal = [x * cos - y * sin, x * sin + y * cos, z];
                side.distance += side.normal[0] * 16_000.0;
            }
            let area = drawn_area(&build(&brush_scene(brushes)));
            assert!((area - 271_968.0).abs() < 32.0, "{area} at a tilt of {tilt}");
        }
    }
}
