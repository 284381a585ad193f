//! Lamps in awkward places, and in awkward numbers.

use absp::level::StyleValues;

use crate::{UP, assert_byte, byte, entity, floor_byte, hall, on, quake, seen};

#[test]
fn one_exactly_on_a_face() {
    for origin in ["0 0 256", "256 0 100", "256 256 256", "0 0 257"] {
        let level = quake(&[
            hall("", "wall", ""),
            entity("light", &format!("origin={origin};light=200;delay=3;_anglescale=0"), ""),
        ]);
        assert_byte(floor_byte(&level, 0.0, 0.0), 100.0);
    }
}

#[test]
fn a_very_bright_green_one_keeps_its_hue() {
    let level = quake(&[
        hall("", "wall", ""),
        entity("light", "origin=0 0 32;light=9000;delay=3;_color=102 255 153", ""),
    ]);
    on(&level, [0.0; 3], UP)
        .map(byte)
        .into_iter()
        .zip([102.0, 255.0, 153.0])
        .for_each(|(found, right)| assert_byte(found, right));
}

#[test]
fn six_switchable_ones_on_a_face_all_work() {
    let lamp = |number: i32| {
        entity(
            "light",
            &format!(
                "origin={} 0 64;targetname=t{number};spawnflags={}",
                32 * number - 64,
                number % 2
            ),
            "",
        )
    };
    let level = quake(&[
        hall("", "wall", ""),
        (0..6).map(lamp).collect(),
        lamp(2).replace(" 0 64", " 250 250"),
    ]);
    let styles: Vec<_> = level
        .entities_of_class("light")
        .map(|light| light.number("style").unwrap() as u8)
        .collect();
    assert_eq!(styles, [32, 33, 34, 35, 36, 37, 34]);
    assert_eq!(floor_byte(&level, 0.0, 0.0), 0.0);
    let at_first = level.light().unwrap().unwrap().styles_at(0.0);
    for number in 0..6 {
        let x = 32.0 * f64::from(number) - 64.0;
        assert_byte(
            byte(seen(&level, [[x, 0.0, 1.0], [x, 0.0, -1.0]], 32 + number).unwrap()[0]),
            (300.0 - 63.0) / 2.0,
        );
        assert_eq!(at_first[32 + number], f32::from(1 - number % 2));
    }
}

#[test]
fn a_flickering_one_adds_to_the_steady_light_in_gamma_space() {
    let lamp =
        |keys: &str| entity("light", &format!("origin=0 0 64;delay=3;_anglescale=0;{keys}"), "");
    let level = quake(&[hall("", "wall", ""), lamp("light=100"), lamp("light=60;style=4")]);
    let (light, floor) = (
        level.light().unwrap().unwrap(),
        level.world().cast_ray([0.0, 0.0, 9.0], [0.0, 0.0, -9.0]).unwrap(),
    );
    let at =
        |values: &StyleValues| byte(light.at_hit(level.world(), &floor, values).unwrap()[0].into());
    assert_byte(at(&light.styles_at(0.05)), 80.0);
    assert_byte(at(&light.styles_at(0.15)), 50.0);
}
