//! Smooth surfaces have smooth light, and charts keep to themselves.

use absp::compile::lighting::Lamp;
use absp::compile::{Brush, Side};
use absp::format::TriangleId;
use absp::format::light::Rgb9e5;
use absp::level::{StyleValues, TriangleSide};
use absp::{Level, import};
use absp_test_support::scenes::rooms::{block, pillar};
use absp_test_support::scenes::shapes::{mesh_of, sphere};
use absp_test_support::scenes::vector::{V, add, dot, mul, narrow, unit, wide};
use std::collections::HashMap;

use crate::{UP, baked, brush, entity, hall, on, physical, quake};

/// The greatest difference between the two sides of an edge that has the same normals on both, as a
/// share of the brighter, and how many such edges there are.
fn worst_seam(level: &Level<'_>, counts: impl Fn(V) -> bool) -> (f64, usize) {
    let (light, mut edges) = (level.light().unwrap().unwrap(), HashMap::new());
    let (mut worst, mut count) = (0.0_f64, 0);
    for (id, triangle) in (0..).map(TriangleId).zip(level.triangles()) {
        for from in 0..3 {
            let [a, b] = [from, (from + 1) % 3]
                .map(|corner| level.vertices()[triangle.corners[corner] as usize]);
            let key = |vertex: absp::format::Vertex| {
                [vertex.position, vertex.normal]
                    .map(|part| part.map(|at| (at * 100.0).round() as i32))
            };
            let along = [0.15, 0.5, 0.85].map(|share| {
                let mut weights = [0.0; 3];
                (weights[from], weights[(from + 1) % 3]) = (1.0 - share, share);
                f64::from(
                    light
                        .on_triangle(id, TriangleSide::Front, weights, &StyleValues::default())
                        .unwrap()[0],
                )
            });
            if let Some(other) =
                edges.remove(&[key(b), key(a)]).filter(|_| counts(wide(a.position)))
            {
                let differences = along
                    .into_iter()
                    .zip(Iterator::rev(<[f64; 3]>::into_iter(other)))
                    .map(|(a, b)| (a - b).abs() / a.max(b).max(0.05));
                (worst, count) = (differences.fold(worst, f64::max), count + 1);
            }
            edges.insert([key(a), key(b)], along);
        }
    }
    (worst, count)
}

#[test]
fn an_arch_of_slanted_faces_beside_a_lamp() {
    let (mut scene, grey) = physical(8.0);
    scene.materials[0].lighting.smooth_degrees = 30.0;
    let texturing = Brush::cuboid([0.0; 3], [1.0; 3], grey).sides[0].texturing;
    for step in 0..9 {
        let [first, middle, last] =
            [0.0, 0.5, 1.0].map(|part| ((f64::from(step) + part) * 20.0).to_radians().sin_cos());
        let planes = [
            ([middle.1, 0.0, middle.0], 120.0),
            ([-middle.1, 0.0, -middle.0], -100.0),
            ([first.0, 0.0, -first.1], 0.0),
            ([-last.0, 0.0, last.1], 0.0),
            ([0.0, 1.0, 0.0], 40.0),
            ([0.0, -1.0, 0.0], 40.0),
        ];
        scene.brushes.push(Brush::new(
            planes.map(|(normal, distance)| Side::new(normal, distance, texturing)).into(),
        ));
    }
    scene.lighting.lamps.push(Lamp::point([50.0, -10.0, 40.0], [2000.0; 3]));
    let (worst, count) = worst_seam(&baked(&scene), |_| true);
    assert!(worst < 0.03 && count > 40, "{worst} at one of {count}");
}

#[test]
fn a_smooth_cylinder_and_sphere_lit_by_bounce() {
    let (mut scene, grey) = physical(4.0);
    scene.materials[0].lighting.smooth_degrees = 40.0;
    let mut column = pillar([60.0, 0.0, 20.0], 20.0, 60.0, 16);
    column.sides.iter_mut().flat_map(|side| &mut side.texturing).for_each(|it| it.material = grey);
    let mut ball = mesh_of(
        sphere(2)
            .into_iter()
            .map(|corners| corners.map(|at| add(mul(at, 25.0), [-20.0, 0.0, 50.0]))),
    );
    ball.vertices.iter_mut().for_each(|vertex| {
        vertex.normal = narrow(unit(add(wide(vertex.position), [20.0, 0.0, -50.0])))
    });
    (scene.brushes, scene.meshes) =
        (vec![block([-150.0, -100.0, -8.0], [150.0, 100.0, 0.0]), column], vec![ball]);
    // Only the floor lights the lower half of each.
    scene.lighting.lamps.push(Lamp::sun([0.0, 0.0, -1.0], [2.0; 3]));
    scene.lighting.bounce.count = 1;
    let (worst, count) = worst_seam(&baked(&scene), |at| (15.0..50.0).contains(&at[2]));
    assert!(worst < 0.05 && count > 100, "{worst} at one of {count}");
}

fn samples() -> [Level<'static>; 2] {
    ["courtyard.map", "garden.gltf"].map(|name| {
        let mut scene = import::from_path(
            format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR")),
            &Default::default(),
        )
        .unwrap()
        .scene;
        scene.lighting.texel_size = scene.lighting.texel_size.map(|size| 2.0 * size);
        scene.lighting.minimum = [0.1; 3];
        baked(&scene)
    })
}

/// So a bright chart cannot show in a dark one beside it.
#[test]
fn a_filter_reads_only_filled_texels_of_its_own_chart_and_no_triangles_overlap() {
    for level in samples() {
        let light = level.light().unwrap().unwrap();
        let (raw, page) = (light.as_raw(), light.pages().next().unwrap());
        let mut owners = HashMap::new();
        for (number, chart) in raw.charts.iter().enumerate() {
            for at in (0..chart.size[1]).flat_map(|y| {
                (0..chart.size[0])
                    .map(move |x| [x + chart.corner[0], y + chart.corner[1]].map(u32::from))
            }) {
                assert_eq!(owners.insert(at, number as i32), None);
                let texel = page.texels.as_chunks().0[(at[1] * page.size[0] + at[0]) as usize];
                assert!(Rgb9e5(u32::from_le_bytes(texel)).to_linear()[0] > 0.0);
            }
        }
        let mut covered = HashMap::new();
        for (number, triangle) in light.triangles().iter().enumerate() {
            let corners = triangle.corners.map(|corner| light.vertices()[corner as usize]);
            let Ok(chart) = usize::try_from(corners[0].chart).map(|chart| raw.charts[chart]) else {
                continue;
            };
            let places = corners.map(|corner| {
                [0, 1].map(|axis| f64::from(corner.uv[axis]) * f64::from(page.size[axis]) - 0.5)
            });
            for [x, y] in places {
                let read = [-0.999, 0.999].map(|reach| [x, y].map(|at| if reach < 0.0 { (at + reach).ceil() } else { (at + reach).floor() } as u32));
                assert!(
                    read.iter().all(|at| owners.get(at) == Some(&corners[0].chart)),
                    "{places:?} in {chart:?}"
                );
            }
            // A chart of one texel is the same all over.
            for at in (0..chart.size[1] - 1).flat_map(|y| {
                (0..chart.size[0] - 1).map(move |x| [x + chart.corner[0], y + chart.corner[1]])
            }) {
                let [x, y] = [f64::from(at[0]) + 0.371, f64::from(at[1]) + 0.713];
                let sides = [0, 1, 2].map(|from| {
                    let (a, b) = (places[from], places[(from + 1) % 3]);
                    (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])
                });
                if sides.iter().all(|&side| side > 1e-3) || sides.iter().all(|&side| side < -1e-3) {
                    assert_eq!(covered.insert(at, number), None);
                }
            }
        }
        assert!(covered.len() > 1000);
    }
}

#[test]
fn no_light_wraps_round_a_right_angle_or_comes_from_behind() {
    let smooth = entity("func_detail", "_phong=1", &brush([-32, -32, 0], [32, 32, 64], "crate"));
    let level = quake(&[hall("", "wall", ""), smooth, entity("light", "origin=120 0 32", "")]);
    assert!(on(&level, [32.0, 0.0, 32.0], [1.0, 0.0, 0.0])[0] > 0.5);
    for (point, normal) in [
        ([31.9, 32.0, 32.0], [0.0, 1.0, 0.0]),
        ([31.9, 0.0, 64.0], UP),
        ([-32.0, 0.0, 32.0], [-1.0, 0.0, 0.0]),
    ] {
        assert_eq!(on(&level, point, normal), [0.0; 3]);
    }
}

#[test]
fn normals_are_smooth_across_brushes_and_hidden_faces_do_not_count() {
    let (mut scene, grey) = physical(16.0);
    scene.materials[0].lighting.smooth_degrees = 100.0;
    // A roof of two brushes, whose faces in the middle are hidden. Only its top is drawn.
    for sign in [-1.0, 1.0] {
        let mut half = Brush::cuboid(
            [f64::min(0.0, 64.0 * sign), -64.0, -64.0],
            [f64::max(0.0, 64.0 * sign), 64.0, 99.0],
            grey,
        );
        let top = Side::new([0.6 * sign, 0.0, 0.8], 0.0, half.sides[0].texturing);
        half.sides
            .iter_mut()
            .filter(|side| side.normal[0] * sign >= 0.0)
            .for_each(|side| side.texturing = None);
        half.sides.push(top);
        scene.brushes.push(half);
    }
    let level = absp::compile::compile_level(&scene, &Default::default()).unwrap().level;
    assert_eq!(level.triangles().len(), 4);
    for vertex in level.vertices() {
        let right = if vertex.position[0] == 0.0 {
            UP
        } else {
            [0.6 * f64::from(vertex.position[0].signum()), 0.0, 0.8]
        };
        assert!(dot(wide(vertex.normal), right) > 0.9999, "{vertex:?}");
    }
}
