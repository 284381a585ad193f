//! What the classes and the keys of a `.map` do.

use absp::ContentFlags;
use absp::format::ModelId;
use glam::{Quat, Vec3};

use crate::case::{area, both, brush, edited, of_text, second, with_entity};

const ROOM: &str = "sealing/detail_sky.map";

#[track_caller]
fn assert_near(found: Vec3, right: Vec3) {
    assert!(found.distance(right) < 1e-5, "{found} is not {right}");
}

#[test]
fn an_entity_faces_as_in_the_editor_and_so_does_its_node() {
    let (sin, cos) = 20_f32.to_radians().sin_cos();
    for (class, key, value, forward, up) in [
        ("info_intermission", "mangle", "20 90 0", [0.0, cos, -sin], [0.0, sin, cos]),
        ("light", "mangle", "0 -90 0", [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]),
        ("light_spot", "mangle", "90 20 0", [0.0, cos, sin], [0.0, -sin, cos]),
        ("trap_spikeshooter", "angle", "-2", [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]),
        ("trap_spikeshooter", "angle", "-1", [0.0, 0.0, 1.0], [-1.0, 0.0, 0.0]),
        ("monster_dog", "angle", "200", [-cos, -sin, 0.0], [0.0, 0.0, 1.0]),
        ("misc_model", "angles", "0 0 90", [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]),
        ("func_static", "rotation", "0 1 0 -1 0 0 0 0 1", [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]),
    ] {
        let keys = [("classname", class), ("origin", "64 64 64"), (key, value)];
        let case = of_text("a.map", &with_entity(ROOM, &keys, ""), "");
        let facing = case.level.entity(2).unwrap().facing().unwrap();
        let [forward, up] = [forward, up].map(Vec3::from);
        assert_near(facing.forward.into(), forward);
        assert_near(facing.up.into(), up);
        assert_near(facing.right.into(), forward.cross(up));

        let rotation = serde_json::from_value(case.exported()["nodes"][2]["rotation"].clone());
        let turned = |axis| Quat::from_array(*rotation.as_ref().unwrap()) * axis;
        assert_near(turned(Vec3::NEG_Z), Vec3::new(forward.x, forward.z, -forward.y));
        assert_near(turned(Vec3::Y), Vec3::new(up.x, up.z, -up.y));
    }
}

#[test]
fn the_angle_of_a_spotlight_is_no_facing() {
    let keys = [("classname", "light"), ("origin", "9 9 9"), ("target", "t"), ("angle", "40")];
    let case = of_text("a.map", &with_entity(ROOM, &keys, ""), "");
    assert_eq!(case.level.entity(2).unwrap().facing(), None);
}

#[test]
fn a_picture_from_an_entity_that_faces_down_shows_the_floor() {
    let case = second("entities/facing.map");
    let [at, eye] = ["--at trap_spikeshooter", "--eye 64 64 64 --look 64 64 0"].map(|view| {
        case.desk.succeed(&format!("render a.absp -o a.png --size 48x32 {view}"));
        case.desk.get("a.png")
    });
    assert!(at == eye);
}

#[test]
fn a_start_in_solid_is_a_warning() {
    for case in both("entities/start_in_wall.map") {
        let warning = "the info_player_start at -128 0 24 is in solid";
        assert!(case.warnings().contains(warning), "{}", case.warnings());
    }
    for (class, origin, is_stuck) in [
        ("info_player_deathmatch", "64 64 -8", true),
        ("info_player_coop", "64 64 0", false),
        ("team_CTF_redspawn", "-8 64 64", true),
        ("light", "-8 64 64", false),
    ] {
        let text = with_entity(ROOM, &[("classname", class), ("origin", origin)], "");
        assert_eq!(
            of_text("a.map", &text, "").warnings().contains("is in solid"),
            is_stuck,
            "{class}"
        );
    }
    for (class, is_stuck) in [("func_wall", true), ("func_plat", false)] {
        let text = with_entity(
            ROOM,
            &[("classname", class)],
            &brush([32; 3].map(|n| n - 16), [96; 3], "a"),
        );
        assert_eq!(
            of_text("a.map", &text, "").warnings().contains("is in solid"),
            is_stuck,
            "{class}"
        );
    }
}

#[test]
fn mirrorinside_says_whether_a_face_is_two_sided() {
    assert!(second("entities/mirror.map").material("{vine").unwrap().flags.is_two_sided());
    for (class, texture, value, is_two_sided) in [
        ("func_detail_fence", "a", "1", true),
        ("func_detail_illusionary", "a", "0", false),
        ("func_door", "a", "1", true),
        ("func_group", "a", "1", false),
        ("func_group", "*a", "0", false),
    ] {
        let keys = [("classname", class), ("_mirrorinside", value)];
        let case =
            of_text("a.map", &with_entity(ROOM, &keys, &brush([96; 3], [112; 3], texture)), "");
        assert_eq!(case.material(texture).unwrap().flags.is_two_sided(), is_two_sided, "{class}");
    }
}

#[test]
fn a_liquid_in_illusionary_detail_is_still_that_liquid() {
    for (texture, contents) in [
        ("*water1", ContentFlags::WATER),
        ("*lava1", ContentFlags::LAVA),
        ("clip", ContentFlags::NONE),
        ("moss", ContentFlags::NONE),
    ] {
        let case = edited("entities/water.map", &[("*water1", texture)]);
        assert_eq!(case.level.world().contents([64.0, 64.0, 8.0]), contents);
    }
}

#[test]
fn a_visblocker_blocks_sight_can_be_walked_through_and_is_drawn_from_inside() {
    let case = second("entities/visblocker.map --strict");
    let [near, inside, far] = [64.0, 512.0, 960.0].map(|x| [x, 64.0, 64.0]);
    assert!(!case.level.may_see(near, far));
    assert!(case.level.may_see(near, [470.0, 9.0, 9.0]) && case.level.may_see(inside, inside));
    assert!(case.level.world().sweep_box(near, far, [16.0; 3]).is_none());

    let mut visible = absp::query::VisibleSet::new(&case.level);
    visible.update(inside, None);
    for x in [480.0, 544.0] {
        let is_the_face = |id: &&absp::format::PolygonId| {
            let polygon = &case.level.polygons()[id.index()];
            let corners = case.level.triangles()[polygon.triangles.range()][0].corners;
            corners.iter().all(|&corner| case.level.vertices()[corner as usize].position[0] == x)
        };
        let face = visible.polygons().iter().find(is_the_face).unwrap();
        let material = case.level.polygons()[face.index()].material_id().unwrap();
        assert!(case.level.material(material).unwrap().flags.is_two_sided());
    }
    let lid = brush([0, 0, 128], [256, 256, 144], "a");
    let text =
        with_entity("sealing/exit.map", &[("classname", "func_illusionary_visblocker")], &lid);
    assert_eq!(of_text("a.map", &text, "").summary["enclosure"], "leaks");
}

#[test]
fn a_body_of_water_has_no_face_against_the_world() {
    let drawn =
        |case: crate::case::Case| case.triangles_of(ModelId(1)).into_iter().map(area).sum::<f64>();
    assert_eq!(drawn(second("entities/func-water-flush.map --game half-life --strict")), 16_384.0);

    let pool = |low, high| {
        let text = with_entity(ROOM, &[("classname", "func_water")], &brush(low, high, "*water"));
        drawn(of_text("a.map", &text, ""))
    };
    // In a corner, two sides and the top show. Under the floor, the top waits to rise.
    assert_eq!(pool([0; 3], [32; 3]), 3.0 * 1024.0);
    assert_eq!(pool([0, 0, -12], [32, 32, -4]), 1024.0);
}

#[test]
fn flags_that_are_all_zero_count_as_none() {
    let case = second("entities/q2-origin-zero-flags.map --strict");
    assert_eq!(case.level.entity(2).unwrap().vector("origin"), Some([88.0, 104.0, 48.0]));
    assert!(!case.level.collider(ModelId(1)).unwrap().blocks([88.0, 104.0, 48.0]));
}

#[test]
fn chop_order_says_which_of_two_faces_in_one_place_is_drawn() {
    for (order, is_drawn) in [("0", true), ("-1", false)] {
        let keys = [("classname", "func_group"), ("_chop_order", order)];
        let case = of_text(
            "a.map",
            &with_entity(ROOM, &keys, &brush([0, 0, -8], [32, 32, 0], "inlay")),
            "",
        );
        assert_eq!(case.material("inlay").is_some(), is_drawn);
    }
}
