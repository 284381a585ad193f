//! Scenes as text, with every number exact, so that a regression does not depend on a generator.
//!
//! ```text
//! brush opaque|see-through|passable
//! side NX NY NZ DISTANCE [x|y|z [MATERIAL]]   drawn if it has an axis to project its texture along
//! mesh enclosed|sheet|passable drawn|invisible
//! contents NAME,..                            of the brush or the mesh that it follows
//! v X Y Z
//! f A B C                                     corners of this mesh, from 0
//! material NAME
//! ```

use absp::compile::{Body, Brush, Mesh, Scene, Side, Substance, Texturing, Triangle};
use absp::format::{Material, MaterialId, Vertex};

const SUBSTANCES: [(&str, Substance); 3] = [
    ("opaque", Substance::Opaque),
    ("see-through", Substance::SeeThrough),
    ("passable", Substance::Passable),
];
const BODIES: [(&str, Body); 3] =
    [("enclosed", Body::Enclosed), ("sheet", Body::Sheet), ("passable", Body::Passable)];
const DRAWN: [(&str, bool); 2] = [("drawn", true), ("invisible", false)];
const STEP: f64 = 1.0 / 64.0;
const PROJECTIONS: [(&str, [[f64; 4]; 2]); 3] = [
    ("x", [[0.0, STEP, 0.0, 0.0], [0.0, 0.0, -STEP, 0.0]]),
    ("y", [[STEP, 0.0, 0.0, 0.0], [0.0, 0.0, -STEP, 0.0]]),
    ("z", [[STEP, 0.0, 0.0, 0.0], [0.0, -STEP, 0.0, 0.0]]),
];

fn value<T: Copy>(table: &[(&str, T)], word: &str) -> T {
    table.iter().find(|entry| entry.0 == word).unwrap_or_else(|| panic!("unknown: {word}")).1
}

fn word<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|entry| entry.1 == value).expect("the text form has a word for it").0
}

pub fn read(text: &str) -> Scene {
    let (mut scene, mut positions) = (Scene::default(), Vec::new());
    let mut is_in_mesh = false;
    for line in text.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] | ["#", ..] => {}
            ["material", name] => drop(scene.add_material(Material::new(name).unwrap())),
            ["brush", substance] => {
                let mut brush = Brush::new(Vec::new());
                brush.substance = value(&SUBSTANCES, substance);
                scene.brushes.push(brush);
                is_in_mesh = false;
            }
            ["contents", names] => match is_in_mesh {
                true => {
                    scene.meshes.last_mut().unwrap().contents = names.parse().map(Some).unwrap()
                }
                false => {
                    scene.brushes.last_mut().unwrap().contents = names.parse().map(Some).unwrap()
                }
            },
            ["side", x, y, z, distance, ref rest @ ..] => {
                let material = rest.get(1).map(|id| MaterialId(id.parse().unwrap()));
                let texturing =
                    rest.first().map(|axis| Texturing::new(material, value(&PROJECTIONS, axis)));
                let normal = [x, y, z].map(|number| number.parse().unwrap());
                let side = Side::new(normal, distance.parse().unwrap(), texturing);
                scene.brushes.last_mut().unwrap().sides.push(side);
            }
            ["mesh", body, drawn] => {
                let mut mesh = Mesh::new(Vec::new(), Vec::new());
                (mesh.body, mesh.drawn) = (value(&BODIES, body), value(&DRAWN, drawn));
                scene.meshes.push(mesh);
                positions.clear();
                is_in_mesh = true;
            }
            ["v", x, y, z] => positions.push([x, y, z].map(|number| number.parse().unwrap())),
            ["f", a, b, c] => {
                let mesh = scene.meshes.last_mut().unwrap();
                let first = mesh.vertices.len() as u32;
                let corner = |index: &str| Vertex::at(positions[index.parse::<usize>().unwrap()]);
                mesh.vertices.extend([a, b, c].map(corner));
                mesh.triangles.push(Triangle::new([first, first + 1, first + 2], None));
            }
            _ => panic!("unknown: {line}"),
        }
    }
    scene
}

/// Keeps all that a random scene has. A mesh's normals, coordinates and materials are left out.
pub fn write(scene: &Scene) -> String {
    let names = scene.materials.iter().map(|material| material.name.escape_ascii());
    let mut lines: Vec<_> = names.map(|name| format!("material {name}")).collect();
    for brush in &scene.brushes {
        lines.push(format!("brush {}", word(&SUBSTANCES, brush.substance)));
        lines.extend(brush.contents.map(|contents| format!("  contents {contents}")));
        for &Side { normal: [x, y, z], distance, texturing, .. } in &brush.sides {
            let paint = texturing.map_or(String::new(), |texturing| {
                let material = texturing.material.map_or(String::new(), |id| format!(" {}", id.0));
                format!(" {}{material}", word(&PROJECTIONS, texturing.projection))
            });
            lines.push(format!("  side {x:?} {y:?} {z:?} {distance:?}{paint}"));
        }
    }
    for mesh in &scene.meshes {
        lines.push(format!("mesh {} {}", word(&BODIES, mesh.body), word(&DRAWN, mesh.drawn)));
        lines.extend(mesh.contents.map(|contents| format!("  contents {contents}")));
        let (mut vertices, mut faces) = (Vec::new(), Vec::new());
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.corners.map(|corner| {
                let [x, y, z] = mesh.vertices[corner as usize].position;
                let line = format!("  v {x:?} {y:?} {z:?}");
                vertices.iter().position(|known| *known == line).unwrap_or_else(|| {
                    vertices.push(line);
                    vertices.len() - 1
                })
            });
            faces.push(format!("  f {a} {b} {c}"));
        }
        lines.extend(vertices.into_iter().chain(faces));
    }
    lines.join("\n") + "\n"
}
