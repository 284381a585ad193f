//! A level that its own compiler seals is sealed.

use absp::ContentFlags;
use absp::query::VisibleSet;

use crate::case::{Case, both, brush, edited, of_text, second, with_entity};

#[track_caller]
fn assert_sealed(case: &Case) {
    assert_eq!((case.summary["enclosure"].as_str(), &*case.warnings()), (Some("sealed"), "[]"));
    assert!(case.summary["clusters"].as_u64() > Some(0));
}

#[test]
fn each_case_is_sealed_and_its_outside_is_filled() {
    for arguments in [
        "sealing/light_in_recess.map",
        "sealing/detail_sky.map",
        "sealing/fence_seal.map",
        "sealing/hint.map",
        "sealing/region.map",
        "textures/q3/leak.map --textures textures/q3/base",
    ] {
        let case = second(arguments);
        assert_sealed(&case);
        assert!(case.level.world().blocks([128.0, 128.0, 400.0]), "{arguments}");
        assert!(!case.level.world().blocks([128.0, 128.0, 64.0]), "{arguments}");
    }
}

#[test]
fn sky_seals_in_any_kind_of_detail_and_a_wall_in_none() {
    for class in ["func_detail", "func_detail_wall", "func_detail_fence", "func_detail_illusionary"]
    {
        let class = ("func_detail_wall", class);
        assert_sealed(&edited("sealing/detail_sky.map", &[class]));
        let case = edited("sealing/detail_sky.map", &[class, ("sky1", "slate")]);
        let cover = format!("through a brush of {} with the texture \\\"slate\\\" (line ", class.1);
        assert!(case.warnings().contains(&cover), "{}", case.warnings());
    }
}

#[test]
fn an_entity_outside_leaks_unless_qbsp_passes_it_over() {
    let outside = |keys: &[(&str, &str)]| {
        let keys = [&[("classname", "light")], keys].concat();
        let text = with_entity("sealing/detail_sky.map", &keys, "");
        of_text("a.map", &text, "").summary["enclosure"] == "leaks"
    };
    assert!(outside(&[("origin", "999 0 0")]));
    assert!(outside(&[("origin", "999 0 0"), ("_lightgrid_hint", "0")]));
    assert!(!outside(&[("origin", "999 0 0"), ("_lightgrid_hint", "1")]));
    assert!(!outside(&[("origin", "272 272 144")]));

    let shifted = |class| {
        let walls = [0, 1, 2].map(|axis| {
            [100, 300].map(|at| {
                let [mut low, mut high] = [[100; 3], [316; 3]];
                (low[axis], high[axis]) = (at, at + 16);
                brush(low, high, "wall")
            })
        });
        let point =
            |class, origin| format!("{{ \"classname\" \"{class}\" \"origin\" \"{origin}\" }}\n");
        let world = format!("{{ \"classname\" \"worldspawn\"\n{}}}\n", walls.concat().concat());
        of_text("a.map", &(world + &point("light", "200 200 200") + &point(class, "0 0 0")), "")
    };
    assert_sealed(&shifted("info_null"));
    assert_eq!(shifted("info_player_start").summary["enclosure"], "leaks");
}

#[test]
fn a_grate_that_seals_is_still_a_window_and_hides_nothing() {
    let case = second("sealing/fence_seal.map");
    assert_eq!(case.level.world().contents([128.0, 128.0, 136.0]), ContentFlags::WINDOW);
    assert_eq!(case.area(|corner| corner[2] == 128.0), 256.0 * 256.0);

    let case = edited("entities/visblocker.map", &[("func_illusionary_visblocker", "func_group")]);
    assert!(!case.level.may_see([64.0; 3], [960.0, 64.0, 64.0]));
    let grate = brush([480, 0, 0], [544, 128, 128], "{grate");
    let text = with_entity("entities/visblocker.map", &[("classname", "func_group")], &grate);
    let case = of_text("a.map", &text.replace("func_illusionary_visblocker", "trigger_once"), "");
    assert_sealed(&case);
    assert!(case.level.may_see([64.0; 3], [960.0, 64.0, 64.0]));
    // The floor under the grate shows through it, like everything else.
    assert_eq!(case.area(|corner| corner[2] == 0.0), 1024.0 * 128.0);
    let mut visible = VisibleSet::new(&case.level);
    visible.update([64.0; 3], None);
    assert_eq!(visible.triangle_count(), case.triangles().len());
}

#[test]
fn a_grate_in_the_void_is_filled_and_a_lamp_in_it_is_no_leak() {
    let grate = brush([400, 0, 0], [464, 64, 64], "{grate");
    let text = with_entity("sealing/detail_sky.map", &[("classname", "func_group")], &grate)
        + "{ \"classname\" \"light\" \"origin\" \"432 32 32\" }";
    let case = of_text("a.map", &text, "");
    assert_sealed(&case);
    assert!(case.material("{grate").is_none());
    assert!(case.level.world().contents([432.0, 32.0, 32.0]).contains(ContentFlags::SOLID));
}

#[test]
fn only_what_its_compiler_takes_as_solid_seals() {
    for (texture, options, seals) in [
        ("{grate", "--game half-life", true),
        ("@glass", "--game half-life", false),
        ("glass", "--treat glass=window", true),
        ("glass", "--treat glass=passable", false),
        ("trigger", "", true),
        ("*water", "", false),
        ("clip", "", false),
        ("a/grate", "--game quake3 --textures textures/q3/base", false),
    ] {
        let case = edited(&format!("sealing/fence_seal.map {options}"), &[("{grate", texture)]);
        assert_eq!(case.summary["sealed"], seals, "{texture} {options}");
    }
}

#[test]
fn a_region_is_walled_in_and_what_is_outside_it_is_left_out() {
    let far = brush([600, 0, 0], [664, 64, 64], "far");
    let text = with_entity("sealing/region.map", &[("classname", "func_detail")], &far);
    let case = of_text("a.map", &text, "--no-fill");
    assert_eq!(case.summary["source"]["outside_region"], 2);
    assert!(case.material("far").is_none() && case.level.entities_of_class("light").count() == 0);
    for case in both("sealing/region.map") {
        let hit = case.level.world().cast_ray([0.0, 64.0, 64.0], [512.0, 64.0, 64.0]).unwrap();
        assert_eq!(hit.point[0], 256.0);
    }
    assert_eq!(second("sealing/region.map --treat region=nothing").summary["enclosure"], "leaks");
}

#[test]
fn an_antiregion_is_solid_and_takes_out_the_entities_in_it() {
    let block = brush([128, 128, 0], [192, 192, 64], "antiregion");
    let text = with_entity("sealing/detail_sky.map", &[("classname", "func_group")], &block)
        + "{ \"classname\" \"light\" \"origin\" \"160 160 32\" }";
    let case = of_text("a.map", &text, "");
    assert!(case.level.world().blocks([160.0, 160.0, 32.0]));
    assert_eq!(case.level.entities().len(), 2);
}

#[test]
fn a_leak_is_placed_at_its_opening_and_names_what_covers_that() {
    let case = second("sealing/exit.map");
    assert_eq!(case.summary["leak"]["exit"][2], 128.0);
    assert!(!case.warnings().contains("through"), "{}", case.warnings());

    for (class, texture, named) in [
        ("func_door", "lid", "a brush of func_door with the texture \\\"lid\\\" (line"),
        ("func_group", "*water", "a brush with the texture \\\"*water\\\" (line"),
        ("func_group", "clip", "a brush that is clip (line"),
    ] {
        let lid = brush([0, 0, 128], [256, 256, 144], texture);
        let case =
            of_text("a.map", &with_entity("sealing/exit.map", &[("classname", class)], &lid), "");
        assert!(case.warnings().contains(named), "{}", case.warnings());
    }
}

#[test]
fn a_pinhole_is_no_leak() {
    for (gap, is_sealed) in [(0.1, true), (0.5, false)] {
        let edge = 128.0 + gap;
        let lids = [
            ([0, 0], [128, 256]),
            ([777, 0], [256, 256]),
            ([128, 0], [777, 128]),
            ([128, 777], [777, 256]),
        ];
        let lids =
            lids.map(|([x, y], [far_x, far_y])| brush([x, y, 128], [far_x, far_y, 144], "lid"));
        let lids = lids.concat().replace("777", &format!("{edge}"));
        let text = with_entity("sealing/exit.map", &[("classname", "func_group")], &lids);
        assert_eq!(of_text("a.map", &text, "").summary["sealed"], is_sealed, "{gap}");
    }
}

#[test]
fn a_spare_start_that_qbsp_passes_over_is_a_warning_and_no_leak() {
    let keys = [("classname", "info_player_coop"), ("origin", "128 128 144")];
    let case = of_text("a.map", &with_entity("sealing/detail_sky.map", &keys, ""), "");
    assert_eq!(case.summary["enclosure"], "sealed");
    assert!(case.warnings().contains("is in solid"), "{}", case.warnings());
}

#[test]
fn one_stray_origin_face_leaves_a_wall_standing() {
    let lid = brush([0, 0, 128], [256, 256, 144], "lid");
    let (before, after) = lid.rsplit_once("lid").unwrap();
    let lid = format!("{before}origin{after}");
    let text = with_entity("sealing/exit.map", &[("classname", "func_group")], &lid);
    assert_sealed(&of_text("a.map", &text, ""));
}

#[test]
fn a_plug_is_named_though_the_way_out_is_walled_in_far_past_it() {
    let ring = |[low, high]: [i32; 2], [near, far]: [i32; 2]| {
        let sides = [
            ([near, near], [112, far]),
            ([144, near], [far, far]),
            ([112, near], [144, 112]),
            ([112, 144], [144, far]),
        ];
        sides.map(|([x, y], [to_x, to_y])| brush([x, y, low], [to_x, to_y, high], "wall")).concat()
    };
    let chimney = ring([128, 144], [0, 256]) + &ring([144, 512], [96, 160]);
    let plug = brush([112, 112, 128], [144, 144, 144], "plug");
    let text = with_entity("sealing/exit.map", &[("classname", "func_group")], &chimney)
        + &format!("{{ \"classname\" \"func_detail\"\n{plug}}}\n");
    let warnings = of_text("a.map", &text, "").warnings();
    assert!(
        warnings.contains("after passing a brush of func_detail with the texture \\\"plug"),
        "{warnings}"
    );
}
