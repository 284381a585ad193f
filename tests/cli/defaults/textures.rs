//! Which file a texture's name stands for, and which gives its size.

use absp::ContentFlags;
use absp::format::{MaterialId, ModelId, images::Role, v2::Opacity};
use absp::textures::{ImageSearch, Images};
use std::fs;

use crate::Desk;
use crate::case::{CASES, Case, both, edited, second};

/// How many repeats cover the top of the cube of 256 units.
fn span(case: &Case) -> f32 {
    let top = case.level.vertices().iter().filter(|vertex| vertex.normal[2] == 1.0);
    let along = || top.clone().map(|vertex| vertex.uv[0]);
    along().fold(f32::MIN, f32::max) - along().fold(f32::MAX, f32::min)
}

fn file_of(case: &Case, textures: &str) -> String {
    let mut search = ImageSearch::default();
    search.paths.push(format!("{CASES}/{textures}").into());
    let images = Images::find(&case.level, &search).unwrap();
    let image = images.get(MaterialId(0), Role::Base).unwrap();
    image
        .path()
        .unwrap()
        .strip_prefix(&search.paths[0])
        .unwrap()
        .display()
        .to_string()
        .replace('\\', "/")
}

/// A map with this `wad` key. `small` and `large` are where WADs with spans of 8 and 2 are put, or
/// images if they end in `.png`.
fn with_wads(key: &str, [small, large]: [&str; 2], options: &str) -> Case {
    let desk = Desk::new();
    let text = fs::read_to_string(format!("{CASES}/textures/order/m.map")).unwrap();
    let files = [("game/id1/maps/m.map", text.replace("a.wad;b.wad", key).into_bytes())];
    let wads = [(small, "a", 32), (large, "b", 128)].map(|(path, name, side)| {
        if path.ends_with(".png") {
            let mut png = std::io::Cursor::new(Vec::new());
            image::GrayImage::new(side, side).write_to(&mut png, image::ImageFormat::Png).unwrap();
            return (path, png.into_inner());
        }
        (path, fs::read(format!("{CASES}/textures/order/{name}.wad")).unwrap())
    });
    for (path, bytes) in files.into_iter().chain(wads) {
        fs::create_dir_all(desk.path(path).parent().unwrap()).unwrap();
        desk.put(path, bytes);
    }
    let folder = desk.path("");
    Case::new(desk, &folder, &format!("game/id1/maps/m.map {options}"), 2)
}

#[test]
fn a_texture_has_the_size_that_the_editor_showed() {
    for arguments in [
        "order/m.map",
        "rel/id1/maps/m.map",
        "rel/u.map",
        "hires/q1.map --textures textures/hires/tex",
        "hires/q2.map --textures textures/hires/q2",
        "q3/size.map --textures textures/q3/base",
    ] {
        for case in both(&format!("textures/{arguments} --strict")) {
            assert_eq!(span(&case), 2.0, "{arguments}");
        }
    }
}

#[test]
fn the_last_wad_of_the_key_counts_wherever_it_is_found() {
    for (key, files, options) in [
        ("z.wad;gfx/a.wad", ["game/id1/maps/z.wad", "game/id1/gfx/a.wad"], ""),
        ("id1/gfx/z.wad; ID1/GFX/A.WAD;", ["game/id1/gfx/z.wad", "game/id1/gfx/a.wad"], ""),
        ("C:\\q\\id1\\gfx\\z.wad;C:\\q\\id1\\a.wad", ["game/id1/gfx/z.wad", "game/id1/a.wad"], ""),
        ("gfx/a.wad", ["game/id1/maps/a.wad", "game/id1/gfx/a.wad"], ""),
        ("/q/a.wad;/q/z.wad", ["all/a.wad", "all/z.wad"], "--textures all"),
        ("z.wad", ["all/a.wad", "game/id1/maps/z.wad"], "--textures all"),
        ("a.wad", ["game/id1/maps/a.wad", "mine.wad"], "--textures mine.wad"),
        ("a.wad;b.wad", ["a.wad", "b.wad"], "--textures a.wad --textures b.wad"),
        ("a.wad;b.wad", ["a.wad", "game/id1/maps/b.wad"], "--textures a.wad"),
        ("a.wad;b.wad", ["all/a.wad", "all/b/wall.png"], "--textures all"),
        ("a.wad;b.wad", ["all/a/wall.png", "all/b.wad"], "--textures all"),
        ("a.wad;b.wad", ["a/wall.png", "b/wall.png"], "--textures a --textures b"),
        ("b.wad", ["all/a/wall.png", "all/b/wall.png"], "--textures all"),
        ("b.wad", ["all/stray.wad", "all/b/wall.png"], "--textures all"),
        ("b.wad", ["all/b/wall.png", "all/b.wad"], "--textures all"),
        ("", ["all/stray.wad", "all/wall.png"], "--textures all"),
        ("", ["unused.wad", "game/id1/maps/m.wad"], ""),
    ] {
        let case = with_wads(key, files, options);
        assert_eq!((span(&case), &*case.warnings()), (2.0, "[]"), "{key}");
    }
}

#[test]
fn a_wad_that_is_named_and_not_found_is_a_warning() {
    let case = with_wads("b.wad;gfx/lost.wad", ["a.wad", "game/id1/maps/b.wad"], "");
    assert_eq!(case.summary["warnings"][0], "line 1: 1 WAD not found: \"gfx/lost.wad\"");
    assert_eq!(span(&case), 2.0);
}

#[test]
fn a_replacement_gives_the_pixels_and_a_tga_comes_before_a_jpeg() {
    for (source, textures, file) in [
        ("hires/q1.map", "textures/hires/tex", "wall.png"),
        ("hires/q2.map", "textures/hires/q2", "e1u1/wall.png"),
        ("q3/size.map", "textures/q3/base", "textures/a/wall.tga"),
        ("q3/grate.map", "textures/q3/base", "textures/a/grate.tga"),
    ] {
        let case = second(&format!("textures/{source} --textures {textures}"));
        assert_eq!(file_of(&case, textures), file);
    }
}

#[test]
fn the_material_of_a_shader_names_the_image_that_was_found() {
    let [first, second] = both("textures/shader/shader.map --textures textures/shader/q3 --strict");
    assert_eq!(second.material("x/lamp").unwrap().image_text(), "x/lamp_d");
    assert!(first.material("x/lamp_d").is_some());
    assert_eq!(file_of(&second, "textures/shader/q3/textures"), "x/lamp_d.png");
}

#[test]
fn a_shader_is_drawn_with_a_stage_and_not_with_the_editor_s_picture() {
    let shine = "{ map shine.tga \n tcGen environment }";
    for (body, expected) in [
        ("qer_editorimage sign.tga { map $lightmap } { map wall.tga }", "wall"),
        ("qer_editorimage sign.tga { map wall.tga \n alphaFunc GE128 } { map sign.tga }", "wall"),
        ("qer_editorimage wall.tga { map sign.tga } { map wall.tga }", "wall"),
        (&format!("{shine} {{ map wall.tga }}"), "wall"),
        (&format!("qer_editorimage sign.tga {shine}"), "sign"),
    ] {
        let desk = Desk::new();
        desk.put("a.shader", format!("textures/x/lamp {{ {body} }}"));
        for name in ["wall", "sign", "shine"] {
            image::GrayImage::new(4, 4).save(desk.path(&format!("{name}.png"))).unwrap();
        }
        let case =
            second(&format!("textures/shader/shader.map --textures {}", desk.path("").display()));
        assert_eq!(case.material("x/lamp").unwrap().image_text(), expected, "{body}");
    }
}

#[test]
fn a_wad_of_another_game_is_passed_over() {
    let case = second("textures/badwad/m.map --textures textures/badwad/tex --strict");
    assert_eq!(file_of(&case, "textures/badwad/tex"), "wall.png");
}

#[test]
#[cfg(unix)]
fn a_folder_that_is_a_link_is_followed_and_a_circle_of_links_ends() {
    use std::os::unix::fs::symlink;

    let desk = Desk::new();
    fs::create_dir(desk.path("t")).unwrap();
    symlink(format!("{CASES}/textures/hires/q2/e1u1"), desk.path("t/e1u1")).unwrap();
    symlink(".", desk.path("t/again")).unwrap();
    symlink("nowhere", desk.path("t/dangling")).unwrap();
    let (folder, source) = (desk.path(""), format!("{CASES}/textures/hires/q2.map"));
    assert_eq!(span(&Case::new(desk, &folder, &format!("{source} --textures t --strict"), 2)), 2.0);
}

#[test]
fn an_area_portal_has_no_contents() {
    let case = second("textures/q2/portal.map --textures textures/q2/tex --strict");
    let portal = case.level.entities_of_class("func_areaportal").next().unwrap().model().unwrap();
    assert_eq!(
        case.level.collider(portal).unwrap().contents([128.0, 64.0, 64.0]),
        ContentFlags::NONE
    );
    assert_eq!(case.level.models()[portal.index()].bounds.max, [130.0, 256.0, 128.0]);
    assert_eq!(case.triangles_of(ModelId(1)).len(), 0);
}

#[test]
fn the_sky_of_quake_2_is_drawn_whatever_its_flags() {
    for case in both("textures/q2/sky.map") {
        assert_eq!(case.material("e1u1/sky1").unwrap().flags.is_sky(), case.version == 2);
    }
    assert_eq!(second("textures/q2/sky.map").area(|corner| corner[2] == 128.0), 65_536.0);
}

#[test]
fn an_alpha_test_makes_a_cut_out() {
    for (flags, contents) in
        [("0 33554432", ContentFlags::WINDOW), ("64 33554432", ContentFlags::NONE)]
    {
        let case = edited("textures/q2/alphatest.map", &[("0 33554432", flags)]);
        assert_eq!(case.material("e1u1/grate").unwrap().flags.opacity(), Opacity::CutOut);
        assert_eq!(case.level.world().contents([128.0, 64.0, 64.0]), contents);
    }
}

#[test]
fn a_material_of_obj_tiles_its_image() {
    let desk = Desk::new();
    desk.put("a.mtl", "newmtl m\nmap_Kd -s 4 2 1 -o 0.5 0.25 wall.png\n");
    desk.put("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nf 1/1 2/2 3/3\n");
    let folder = desk.path("");
    let case = Case::new(desk, &folder, "a.obj --strict", 2);
    let corner = case.level.vertices().iter().find(|vertex| vertex.position == [1.0, 1.0, 0.0]);
    assert_eq!(corner.unwrap().uv, [4.5, 1.0 - 2.25]);
}
