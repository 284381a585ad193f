use absp::compile::Scene;
use absp::import::{Format, Options, from_path};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::{Level, assert_close, read, refusal, triangles};

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// Four positions, each followed by a normal; then the indices of a tetrahedron.
fn buffer() -> Vec<u8> {
    let floats = CORNERS
        .iter()
        .flat_map(|&corner| [corner, [0.6, 0.8, 0.0]])
        .flatten()
        .flat_map(f32::to_le_bytes);
    floats.chain([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]).collect()
}

/// A tetrahedron from interleaved data, after an edit.
pub fn document(edit: impl FnOnce(&mut Value)) -> Value {
    let vectors = |offset| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": "VEC3"});
    let mut root = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1]}, {"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 2}]}],
        "accessors": [vectors(0), vectors(12), {"bufferView": 1, "componentType": 5121, "count": 12, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 96, "byteStride": 24}, {"buffer": 0, "byteOffset": 96, "byteLength": 12}],
        "buffers": [{"byteLength": 108, "uri": format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer()))}],
    });
    edit(&mut root);
    root
}

fn scene(edit: impl FnOnce(&mut Value)) -> Scene {
    read(document(edit).to_string(), Format::Gltf).scene
}

fn primitive(root: &mut Value) -> &mut Value {
    &mut root["meshes"][0]["primitives"][0]
}

#[test]
fn nodes_nest_and_a_mirrored_one_still_faces_out() {
    let source = document(|root| {
        root["nodes"][0]["matrix"] = json!([-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1]);
        root["nodes"][1] = json!({"mesh": 0, "translation": [1, 0, 0], "rotation": [0, 0, 1, 0], "scale": [1, 1, 3]});
        primitive(root)["attributes"]["NORMAL"] = 1.into();
    });
    let imported = read(source.to_string(), Format::Gltf);
    let vertex = imported.scene.meshes[0].vertices[1];
    assert_close(vertex.position, [10.0, 0.0, 0.0]);
    assert_close(vertex.normal, [0.3, -0.8, 0.0].map(|value| value / 0.73_f32.sqrt()));
    let level = Level::of(&imported);
    assert!(level.is_solid([8.2, -0.1, 1.0]) && !level.is_solid([0.0; 3]));
}

#[test]
fn strips_fans_and_lists_need_no_indices_and_lines_are_ignored() {
    for (mode, expected) in [
        (4, &[[0, 1, 2]][..]),
        (5, &[[0, 1, 2], [1, 3, 2]]),
        (6, &[[0, 1, 2], [0, 2, 3]]),
        (1, &[]),
    ] {
        let found = triangles(&scene(|root| {
            *primitive(root) = json!({"attributes": {"POSITION": 0}, "mode": mode})
        }));
        assert_eq!(
            found,
            expected
                .iter()
                .map(|corners| corners.map(|index: usize| CORNERS[index].map(f64::from)))
                .collect::<Vec<_>>()
        );
    }
}

#[test]
fn missing_normals_are_flat() {
    let level = Level::of(&read(document(|_| {}).to_string(), Format::Gltf));
    for polygon in level.tree.map().polygons() {
        assert_close(
            polygon.vertices[0].normal,
            crate::scenes::vector::unit(polygon.plane_normal()).map(|value| value as f32),
        );
    }
}

#[test]
fn sparse_and_quantised_data_are_read() {
    let sparse = json!({"count": 1, "indices": {"bufferView": 1, "byteOffset": 1, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 12}});
    let changed = scene(|root| root["accessors"][0]["sparse"] = sparse.clone());
    assert_eq!(
        [1, 2].map(|index| changed.meshes[0].vertices[index].position),
        [CORNERS[1], [0.6, 0.8, 0.0]]
    );
    let unbacked = scene(|root| {
        root["accessors"][0] =
            json!({"componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse})
    });
    assert_eq!(
        [1, 2].map(|index| unbacked.meshes[0].vertices[index].position),
        [[0.0; 3], [0.6, 0.8, 0.0]]
    );
    let bytes = scene(
        |root| root["accessors"][0] = json!({"bufferView": 1, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3"}),
    );
    assert_close(bytes.meshes[0].vertices[3].position, [1.0, 2.0, 3.0].map(|value| value / 255.0));
}

#[test]
fn extensions_that_leave_geometry_alone_are_no_obstacle() {
    let scene = scene(|root| {
        root["extensionsRequired"] =
            json!(["KHR_texture_basisu", "KHR_materials_unlit", "VENDOR_unheard_of"]);
        root["animations"] = json!([{"channels": "anything"}]);
        root["materials"] = json!([{"name": "plain"}, {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 0.2, 0, 0.4], "baseColorTexture": {"index": 0}}}]);
        root["textures"] = json!([{"extensions": {"KHR_texture_basisu": {"source": 0}}}]);
        root["images"] = json!([{"uri": "my%20wall.ktx2"}]);
        root["nodes"][1]["extensions"] =
            json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    });
    let materials: Vec<_> =
        scene.materials.iter().map(|material| (&material.image[..], material.diffuse)).collect();
    assert_eq!(materials, [(&b""[..], [255; 4]), (b"my wall.ktx2", [255, 124, 0, 102])]);
    assert_eq!(
        scene.meshes.iter().map(|mesh| mesh.vertices[0].position).collect::<Vec<_>>(),
        CORNERS
    );
}

#[test]
fn loose_json_and_older_materials_are_read() {
    let loose = scene(|root| {
        (root["accessors"][0]["count"], root["nodes"][0]["extensions"]) = (4.0.into(), Value::Null);
        root["materials"] = json!([{"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [1, 0, 0, 1]}}}]);
    });
    assert_eq!(
        (loose.meshes, loose.materials[0].diffuse),
        (scene(|_| {}).meshes, [255, 0, 0, 255])
    );
}

#[test]
fn a_buffer_may_be_a_file_beside_the_source() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my data.bin"), buffer()).unwrap();
    std::fs::write(
        folder.path().join("a.gltf"),
        document(|root| root["buffers"][0]["uri"] = "my%20data.bin".into()).to_string(),
    )
    .unwrap();
    assert_eq!(
        from_path(folder.path().join("a.gltf"), &Options::default()).unwrap().scene,
        scene(|_| {})
    );
}

#[test]
fn a_chain_of_nodes_may_be_any_length() {
    let chain = (1..100_000)
        .map(|next| json!({"children": [next], "translation": [1, 0, 0]}))
        .chain([json!({"mesh": 0})]);
    assert_eq!(
        scene(|root| root["nodes"] = chain.collect()).meshes[0].vertices[0].position,
        [99_999.0, 0.0, 0.0]
    );
}

#[test]
fn a_broken_file_is_refused_with_its_place() {
    let edits: [fn(&mut Value); 11] = [
        |root| root["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]),
        |root| root["asset"]["version"] = "1.0".into(),
        |root| primitive(root)["attributes"]["POSITION"] = 9.into(),
        |root| primitive(root)["attributes"]["POSITION"] = 2.into(),
        |root| primitive(root)["material"] = 0.into(),
        |root| root["nodes"][1]["children"] = json!([0]),
        |root| root["accessors"][0]["count"] = 5.into(),
        |root| root["accessors"][2]["count"] = u64::MAX.into(),
        |root| root["bufferViews"][0]["byteOffset"] = u64::MAX.into(),
        |root| root["buffers"][0]["uri"] = "https://localhost/a.bin".into(),
        |root| root["nodes"][0]["scale"] = "big".into(),
    ];
    let mut lines = edits
        .map(|edit| refusal(serde_json::to_string_pretty(&document(edit)).unwrap(), Format::Gltf))
        .to_vec();
    let binaries = [
        &b"glTF"[..],
        b"glTF\x01\0\0\0\x0c\0\0\0",
        b"glTF\x02\0\0\0\xff\0\0\0",
        b"glTF\x02\0\0\0\x14\0\0\0\xff\xff\xff\xffJSON",
    ];
    lines.extend(binaries.map(|bytes| refusal(bytes, Format::Gltf)));
    insta::assert_snapshot!(lines.join("\n"));
}
