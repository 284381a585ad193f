//! From OBJ and MTL.

use absp::format::images::Wrap;
use std::fs;

use super::{across, level, look, pixels, png};
use crate::Desk;

#[test]
fn the_maps_of_an_obj_find_their_roles() {
    let desk = Desk::new();
    let triangles = ["leaf", "tin", "rough"].map(|name| {
        format!("usemtl {name}\nv 0 0 {0}\nv 1 0 {0}\nv 0 1 {0}\nf -3 -2 -1\n", name.len())
    });
    desk.put("a.obj", format!("mtllib a.mtl\n{}", triangles.concat()));
    desk.put("a.mtl", "newmtl leaf\nKe 17 12 4\nmap_Kd -clamp on green.png\nmap_d grey.png\nmap_Bump grey.png\n\
        newmtl tin\nmap_Pr grey.png\nmap_Pm green.png\nmap_Bump -bm 0.5 green.png\nKe 0 0 0\nmap_Ke grey.png\n\
        newmtl rough\nPr 0.25\nPm 1\n");
    desk.put("green.png", png(&[[0, 200, 9, 255]]));
    desk.put("grey.png", png(&[[0, 0, 0, 255], [77, 77, 77, 255]]));
    assert!(
        desk.succeed("compile a.obj --format 2 --strict").contains("not stored: further images")
    );
    let level = level(&desk);
    let [leaf, tin, rough] = ["leaf", "tin", "rough"].map(|name| look(&level, name));
    assert_eq!(pixels(leaf.base.unwrap().image).into_raw(), [0, 200, 9, 0, 0, 200, 9, 77]);
    assert_eq!(
        (leaf.base.unwrap().sampler.wrap(), leaf.normal, leaf.factors.emission),
        ([Wrap::Clamp; 2], None, [17.0, 12.0, 4.0])
    );
    assert_eq!(
        pixels(tin.metallic_roughness.unwrap().image).into_raw(),
        [0, 0, 9, 255, 0, 77, 9, 255]
    );
    assert_eq!(
        [tin.normal, tin.emission].map(|it| it.unwrap().image.name),
        [&b"green.png"[..], b"grey.png"]
    );
    assert_eq!(
        (tin.factors.emission, tin.factors.normal, tin.factors.metallic),
        ([1.0; 3], 0.5, 1.0)
    );
    assert_eq!((rough.factors.roughness, rough.factors.metallic), (0.25, 1.0));
}

#[test]
fn vertex_colours_of_an_obj_are_srgb_in_either_scale_and_are_exported() {
    for (full, half) in [("1", "0.50196"), ("255", "128")] {
        let desk = Desk::new();
        desk.put("b.obj", format!("v 0 0 0 {full} 0 0\nv 1 0 0 0 {half} 0\nv 1 1 0 0 {half} 0\nv 0 1 0 {full} 0 0\nf 1 2 3 4\n"));
        for _ in 0..2 {
            desk.succeed("compile b.obj --format 2 -o a.absp --force");
            let level = level(&desk);
            let colours = level.vertex_colours().unwrap();
            for (vertex, colour) in level.vertices().iter().zip(colours.as_slice()) {
                assert_eq!(
                    colour.rgba,
                    if vertex.position[0] == 0.0 {
                        [65535, 0, 0, 65535]
                    } else {
                        [0, 14146, 0, 65535]
                    }
                );
            }
            let seen = across(&desk);
            assert!(
                seen.is_sorted_by(|left, right| left[0] > right[0] && left[1] < right[1]),
                "{seen:?}"
            );
            desk.succeed("export a.absp -o b.obj --force");
        }
    }
}

fn with_library(library: &str) -> Desk {
    let desk = Desk::new();
    desk.put("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    desk.put("a.mtl", format!("newmtl m\n{library}\n"));
    desk.put("green.png", png(&[[0, 200, 9, 255]]));
    desk.put("grey.png", png(&[[77, 77, 77, 255]]));
    desk
}

#[test]
fn any_map_that_is_missing_or_broken_is_a_warning_when_all_are_wanted() {
    for statement in ["map_d", "map_Pr", "map_Pm", "bump", "map_Ke"] {
        for (file, message) in [("gone.png", "not found"), ("a.obj", "passed over")] {
            let desk = with_library(&format!("map_Kd green.png\nPm 0.5\n{statement} {file}"));
            desk.succeed("compile a.obj --format 2 --strict");
            let run = desk.run("compile a.obj --format 2 --strict --images all");
            assert!(run.code == 1 && run.err.matches(message).count() == 1, "{statement}: {run}");
        }
    }
}

#[test]
fn a_bump_map_counts_only_when_it_is_seen_to_hold_normals() {
    for (library, options, normal) in [
        ("bump grey.png", "--images none", None),
        ("bump gone.png", "", None),
        ("norm green.png\nbump -bm 0.02 grey.png", "", Some(1.0)),
    ] {
        let desk = with_library(library);
        desk.succeed(&format!("compile a.obj --format 2 {options}"));
        let level = level(&desk);
        assert_eq!(
            look(&level, "m").normal.map(|_| look(&level, "m").factors.normal),
            normal,
            "{library}"
        );
    }
}

#[test]
fn an_image_beside_a_mesh_is_found_in_any_case_and_before_a_namesake() {
    let desk = with_library("map_Kd tex\\Red Wall.png");
    for (folder, colour) in [("Tex", [200, 0, 0, 255]), ("other", [0, 0, 200, 255])] {
        fs::create_dir(desk.path(folder)).unwrap();
        desk.put(&format!("{folder}/red wall.png"), png(&[colour]));
    }
    desk.succeed("compile a.obj --format 2");
    desk.succeed("export a.absp -o a.glb --textures other");
    let red = desk.get("Tex/red wall.png");
    assert!(desk.get("a.glb").windows(red.len()).any(|bytes| bytes == red));

    desk.succeed("compile a.obj --format 2 -o other/a.absp");
    let run = desk.run("render other/a.absp -o a.png --size 8x8");
    assert!(run.err.contains("its images are loose files"), "{run}");
}

#[test]
fn an_obj_is_exported_again_over_its_own_images_and_over_no_others() {
    let desk = with_library("map_Kd green.png");
    for colour in [[1, 2, 3, 255], [4, 5, 6, 255]] {
        desk.put("green.png", png(&[colour]));
        desk.succeed("compile a.obj --format 2 --images all");
        desk.succeed("export a.absp -o b.obj");
        assert!(desk.get("b_images/green.png") == png(&[colour]));
    }
    fs::create_dir(desk.path("c_images")).unwrap();
    desk.put("c_images/green.png", "mine");
    assert_eq!(
        (desk.run("export a.absp -o c.obj").code, desk.get("c_images/green.png")),
        (2, "mine".into())
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("c_images", desk.path("d_images")).unwrap();
        assert_eq!(
            (desk.run("export a.absp -o d.obj --force").code, desk.get("c_images/green.png")),
            (1, "mine".into())
        );
    }
}

#[test]
fn an_absolute_path_into_the_sources_folder_is_stored_from_that_folder() {
    let desk = with_library("");
    fs::create_dir(desk.path("tex")).unwrap();
    fs::rename(desk.path("green.png"), desk.path("tex/my wall.png")).unwrap();
    desk.put("a.mtl", format!("newmtl m\nmap_Kd {}\n", desk.path("tex/my wall.png").display()));
    for source in ["a.obj".into(), "tex/../a.obj".into(), desk.path("a.obj")] {
        desk.succeed(&format!("compile {} --format 2", source.display()));
        assert_eq!(look(&level(&desk), "m").base.unwrap().image.name, b"tex/my wall.png");
    }
    desk.succeed("export a.absp -o b.obj");
    assert!(String::from_utf8(desk.get("b.mtl")).unwrap().contains("\nmap_Kd tex/my wall.png\n"));
}

#[test]
fn an_image_that_the_compiler_found_is_never_left_out_of_a_picture_in_silence() {
    for (library, said) in [
        ("map_Kd ../green.png", "its images are loose files"),
        ("map_Kd grey.png\nmap_Ke ../green.png", r#"1 image not found: "../green.png""#),
    ] {
        let desk = with_library(library);
        fs::create_dir(desk.path("in")).unwrap();
        for name in ["a.obj", "a.mtl", "grey.png"] {
            fs::rename(desk.path(name), desk.path("in").join(name)).unwrap();
        }
        desk.succeed("compile in/a.obj --format 2");
        let run = desk.run("render in/a.absp -o a.png --size 8x8");
        assert!(run.err.contains(said), "{run}");
    }
}

#[test]
fn a_bake_uses_an_image_that_is_outside_the_sources_folder() {
    let desk = with_library("Ke 9 9 9\nmap_Ke ../green.png");
    fs::create_dir(desk.path("in")).unwrap();
    fs::rename(desk.path("a.mtl"), desk.path("in/a.mtl")).unwrap();
    let floor = "v 0 0 1\nv 0 1 1\nv 1 0 1\nf 4 5 6\n";
    desk.put("in/a.obj", [desk.get("a.obj"), floor.into()].concat());
    let [named, held] = ["auto", "all"].map(|images| {
        desk.succeed(&format!("compile in/a.obj --format 2 --images {images} --set _world_units_per_luxel=0.25 -o a.absp"));
        level(&desk).extension("absp.light").map(<[u8]>::to_vec)
    });
    assert!(held.is_some() && named == held);
}
