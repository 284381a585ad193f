//! Exporting, and compiling the export again.

use absp::compile::{Options, Scene, compile};
use absp::export::{write_glb, write_mtl, write_obj};
use absp::format::Material;
use absp::import::{self, Format};
use absp::{Map, UpAxis};

use crate::records::fixtures::{room, tiny};
use crate::scenes::audit::{Questions, wrong_answers};
use crate::scenes::reference::Reference;
use crate::scenes::shapes::{cone, sphere};
use crate::scenes::subject::Subject;
use crate::scenes::vector::mul;
use crate::{assert_none_wrong, build, mesh_scene};

fn reimported(map: &Map<'_>, up: UpAxis) -> [Scene; 2] {
    let (mut glb, mut obj) = (Vec::new(), Vec::new());
    let mut options = absp::export::Options::default();
    options.up = Some(up);
    write_glb(map, &options, &mut glb).unwrap();
    write_obj(map, &options, "a.mtl", &mut obj).unwrap();
    [(glb, Format::Gltf), (obj, Format::Obj)].map(|(bytes, format)| {
        import::from_bytes(&bytes, format, &import::Options::default()).unwrap().scene
    })
}

pub fn assert_same_solid_after_export(map: &Map<'_>, reference: &Reference) {
    for scene in reimported(map, UpAxis::Y) {
        let again = compile(&scene, &Options::default()).unwrap();
        assert_eq!(again.summary.open_edges, 0);
        assert_none_wrong(&wrong_answers(
            &Subject::version_1(&again.map.to_bytes()),
            reference,
            Questions { points: 600, rays: 300, boxes: 100 },
            1,
        ));
    }
}

#[test]
fn a_closed_mesh_comes_back_as_the_same_solid() {
    let lumpy = sphere(3)
        .into_iter()
        .map(|triangle| triangle.map(|p| mul(p, 1.0 + 0.3 * (5.0 * p[0] + 3.0 * p[2]).sin())));
    for scene in [mesh_scene(lumpy), mesh_scene(cone(40, 1.0))] {
        assert_same_solid_after_export(&build(&scene), &Reference::of_scene(&scene));
    }
}

#[test]
fn corners_keep_their_values_and_z_up_is_turned_to_y_up() {
    let map = Map::try_from(tiny()).unwrap();
    for scene in reimported(&map, UpAxis::Z) {
        let corner = scene.meshes[0]
            .vertices
            .iter()
            .find(|vertex| vertex.position == [4.0, 0.0, -2.0])
            .unwrap();
        assert_eq!(
            (corner.normal, corner.uv, &scene.materials[0].name[..]),
            ([0.0, 1.0, 0.0], [1.0, 0.0], &b"tile.png"[..])
        );
    }
    assert_eq!(reimported(&map, UpAxis::Z)[0].materials[0].diffuse, [200, 120, 40, 255]);
}

#[test]
fn a_name_from_the_file_stays_a_name() {
    let mut raw = room();
    let names: [&[u8]; 6] = [
        b"x\nf 1 2 3\r\x1b[2J #\\",
        b"../../secret.png",
        b"http://host/a.png",
        b"",
        b"ok/a.png",
        b"ok/a.png",
    ];
    raw.materials = names.map(|name| Material::new(name).unwrap()).to_vec().into();
    let map = Map::try_from(raw).unwrap();
    let (mut mtl, mut glb) = (Vec::new(), Vec::new());
    write_mtl(&map, &Default::default(), &mut mtl).unwrap();
    let mtl = String::from_utf8(mtl).unwrap();
    let named: Vec<_> =
        mtl.lines().filter(|line| !line.is_empty() && !line.starts_with(['K', 'd', '#'])).collect();
    let expected = "newmtl x%0Af%201%202%203%0D%1B[2J%20%23%5C|newmtl ../../secret.png|newmtl http://host/a.png|newmtl _3|\
        newmtl ok/a.png|map_Kd ok/a.png|newmtl ok/a.png_5|map_Kd ok/a.png";
    assert_eq!(named.join("|"), expected);

    write_glb(&map, &Default::default(), &mut glb).unwrap();
    assert!(!glb.windows(5).any(|window| window == b"\"uri\""));
    let [from_glb, from_obj] = reimported(&map, UpAxis::Y);
    assert_eq!(
        (&from_glb.materials[0].name[..], from_obj.meshes[0].triangles.len()),
        (names[0], 12)
    );
}
