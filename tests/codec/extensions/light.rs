//! Sampling and mixing the light.

use absp::Level;
use absp::format::light::Rgb9e5;
use absp::format::{ExtensionKind, TriangleId};
use absp::level::{AmbientCube, Rectangle, StyleValues, TriangleSide};
use absp_test_support::seeded::seeded;
use proptest::prelude::*;

use super::level_and_extensions;
use crate::records::extensions::light::linear;
use crate::records::extensions::{Contents, fixtures};
use crate::records::v2::fixtures::{pool, tiny};

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_colour_is_stored_to_half_a_step(channels in [0.0..1.0_f32, 0.0..1.0_f32, 0.0..1.0_f32], exponent in -30..16) {
        let colour = channels.map(|channel| channel * 2_f32.powi(exponent));
        let stored = Rgb9e5::from_linear(colour);
        assert_eq!(stored.to_linear().map(f64::from), linear(stored.0));
        let half_step = (colour.into_iter().fold(0.0, f32::max) / 511.0).max(2_f32.powi(-25));
        assert!((0..3).all(|channel| (stored.to_linear()[channel] - colour[channel]).abs() <= half_step), "{colour:?}");
    }

    #[test]
    fn a_triangle_is_filtered_as_the_specification_says((level, extensions) in level_and_extensions(), a in 0..=16_u8, b in 0..=16_u8) {
        let [.., contents @ Contents::Light(lit)] = &extensions else { panic!() };
        let level = Level::try_from(contents.added_to(level)).unwrap();
        let (light, weights) = (level.light().unwrap().unwrap(), [a.min(b), a.abs_diff(b), 16 - a.max(b)].map(|part| f32::from(part) / 16.0));
        let side = if a % 2 == 0 { TriangleSide::Front } else { TriangleSide::Back };
        let texels = lit.pages.iter().chain(lit.charts.iter().flat_map(|chart| &chart.layers)).flat_map(|it| &it.texels);
        let brightest = texels.flat_map(|&texel| linear(texel)).fold(0.0, f64::max);
        for (triangle, style) in (0..lit.triangles.len()).flat_map(|triangle| [0, 1, 2, 32, 255].map(|style| (triangle, style))) {
            let found = light.on_triangle(TriangleId(triangle as u32), side, weights, &StyleValues::only(style));
            let right = lit.on_triangle(triangle, side == TriangleSide::Back, weights, style.into());
            assert_eq!(found.is_some(), right.is_some());
            for (found, right) in found.into_iter().flatten().zip(right.into_iter().flatten()) {
                assert!((f64::from(found) - right).abs() <= 1e-5 * brightest, "{found} for {right}");
            }
        }
    }
}

#[test]
fn the_grid_is_blended_as_the_specification_says() {
    let Contents::Light(mut lit) = fixtures::complete(ExtensionKind::Light) else { panic!() };
    lit.grids = vec![([-3.0, 1.0, 2.0], [0.5, 0.25, 0.75], [3, 2, 4])];
    let sides = |seed: u32| {
        [1, 2, 3, 4, 5, 6].map(|side| (15 << 27) | ((seed * side * 2_654_435) % (1 << 27)))
    };
    let points = (0..24).filter(|point| point % 5 != 0);
    lit.probes =
        points.flat_map(|point| [0, 7].map(|style| (point, style, sides(point + style)))).collect();
    let level = Level::try_from(Contents::Light(lit.clone()).added_to(pool())).unwrap();
    let (light, mut values) = (level.light().unwrap().unwrap(), StyleValues::default());
    values[7] = 0.25;
    let normals = [[0.6, -0.8, 0.0], [-0.48, 0.64, 0.6], [0.0, 0.6, -0.8]];
    let mut lit_points = 0;
    for step in 0..216_u8 {
        let [x, y, z] = [step % 6, step / 6 % 6, step / 36].map(f32::from);
        let point = [0.3 * x - 3.23, 0.1 * y + 0.91, 0.6 * z + 1.81];
        let (cube, normal) =
            (light.in_grid(point, &values, |_| true), normals[usize::from(step) % 5 % 3]);
        let right = lit.in_grid(point, normal, 0).zip(lit.in_grid(point, normal, 7));
        assert_eq!(cube.is_some(), right.is_some(), "{point:?}");
        let Some((cube, (steady, styled))) = cube.zip(right) else { continue };
        let found = cube.facing(normal.map(|part| 3.0 * part));
        let error =
            |channel: usize| f64::from(found[channel]) - steady[channel] - 0.25 * styled[channel];
        assert!((0..3).all(|channel| error(channel).abs() < 1e-5), "{point:?}");
        lit_points += 1;
    }
    assert!(lit_points > 200);

    let only = [-2.5, 1.25, 3.5];
    let at_probe = light.in_grid(only, &values, |_| true).unwrap();
    let beside = light.in_grid([-2.25, 1.125, 3.125], &values, |probe| probe == only).unwrap();
    assert_eq!(beside, at_probe);
    assert_eq!(light.in_grid([f32::NAN; 3], &values, |_| true), None);
}

#[test]
fn with_no_normal_a_cube_gives_its_mean() {
    let cube = AmbientCube([0.0, 6.0, 0.0, 0.0, 12.0, 0.0].map(|side| [side; 3]));
    assert_eq!(cube.facing([0.0; 3]), [3.0; 3]);
}

#[test]
fn a_style_follows_its_pattern_in_tenths_of_a_second() {
    let level = Level::try_from(fixtures::tiny(ExtensionKind::Light).added_to(tiny())).unwrap();
    let light = level.light().unwrap().unwrap();
    assert_eq!(Vec::from_iter(light.styles()), [(5, &b"maz"[..])]);
    let values = [-1.0, 0.05, 0.15, 0.25, 0.45].map(|seconds| light.styles_at(seconds)[5]);
    assert_eq!(values, [1.0, 1.0, 0.0, 25.0 / 12.0, 0.0]);
    assert_eq!(light.styles_at(0.15)[6], 1.0);
}

#[test]
fn a_colour_that_is_out_of_range_keeps_its_hue() {
    assert_eq!(Rgb9e5::from_linear([4e9, 1e9, f32::NAN]).to_linear(), [65408.0, 16384.0, 0.0]);
    assert_eq!(Rgb9e5::from_linear([-1.0, f32::INFINITY, 1.0]).to_linear(), [0.0, 65408.0, 0.0]);
}

#[test]
fn a_colour_rounds_up_to_a_power_of_two_and_a_negative_zero_is_black() {
    let stored = |steps: f32| Rgb9e5::from_linear([steps / 256.0, 0.0, 0.0]).to_linear()[0] * 256.0;
    assert_eq!([511.4, 511.6, 512.0].map(stored), [511.0, 512.0, 512.0]);
    assert_eq!(Rgb9e5::from_linear([-0.0; 3]), Rgb9e5(0));
}

#[test]
fn mixing_allocates_nothing_and_does_not_depend_on_what_came_before() {
    let Contents::Light(lit) = fixtures::complete(ExtensionKind::Light) else { panic!() };
    let level = Level::try_from(Contents::Light(lit.clone()).added_to(pool())).unwrap();
    let light = level.light().unwrap().unwrap();
    let (mut texels, mut before) =
        (light.pages().next().unwrap().texels.to_vec(), StyleValues::only(0));
    for [first, fortieth, last] in [[1.0, 0.0, 0.5], [1.0, 2.0, 0.5], [0.0, 2.0, 0.25], [0.0; 3]] {
        let (mut now, old, mut uploads) =
            (StyleValues::only(0), texels.clone(), Vec::with_capacity(2));
        (now[1], now[40], now[255]) = (first, fortieth, last);
        let used = allocation_counter::measure(|| {
            light.mix(0, &before, &now, &mut texels, |one| uploads.push(one))
        });
        assert_eq!(used.count_total, 0);
        for (index, (new, old)) in
            (0..).zip(texels.as_chunks().0.iter().zip(old.as_chunks::<4>().0))
        {
            let at = [index % 5, index / 5];
            let holds = |corner: [u32; 2], size: [u32; 2]| {
                (0..2).all(|axis| (corner[axis]..corner[axis] + size[axis]).contains(&at[axis]))
            };
            assert!(
                new == old || uploads.iter().any(|&Rectangle { corner, size }| holds(corner, size))
            );
            let mut right = linear(lit.pages[0].texels[index as usize]);
            for layer in lit.charts.iter().flat_map(|chart| &chart.layers) {
                let [corner, size] = [layer.corner, layer.size].map(|pair| pair.map(u32::from));
                if holds(corner, size) {
                    let own = linear(
                        layer.texels[((at[1] - corner[1]) * size[0] + at[0] - corner[0]) as usize],
                    );
                    (0..3).for_each(|channel| {
                        right[channel] += f64::from(now[layer.style as u8]) * own[channel]
                    });
                }
            }
            let found = linear(u32::from_le_bytes(*new));
            assert!(
                (0..3).all(|channel| (found[channel] - right[channel]).abs() < 0.03),
                "{found:?} for {right:?}"
            );
        }
        before = now;
    }
    assert_eq!(texels, light.pages().next().unwrap().texels);
}

#[test]
fn a_draw_call_is_split_where_its_page_changes() {
    let level = Level::try_from(fixtures::complete(ExtensionKind::Light).added_to(pool())).unwrap();
    let runs: Vec<_> = level.light().unwrap().unwrap().by_page(3..18).collect();
    assert_eq!(
        runs,
        [(Some(0), 3..6), (Some(1), 6..9), (Some(0), 9..12), (None, 12..15), (Some(0), 15..18)]
    );
    assert_eq!(Level::try_from(tiny()).unwrap().light(), Ok(None));
}
