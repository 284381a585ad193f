//! Reading sources as editors and exporters really save them.

mod gltf;
mod image_limits;
mod map_games;
mod map_syntax;
mod map_text;
mod map_textures;
mod obj;
mod tds;
mod text_forms;
mod v2;

use absp::compile::{self, Scene};
use absp::import::{self, Format, Imported, Options};
use absp::query::Tree;
use absp_test_support::{records, scenes};
use scenes::vector::{V, norm, wide};

#[track_caller]
fn read(source: impl AsRef<[u8]>, format: Format) -> Imported {
    import::from_bytes(source.as_ref(), format, &Options::default()).unwrap()
}

#[track_caller]
fn refusal(source: impl AsRef<[u8]>, format: Format) -> String {
    import::from_bytes(source.as_ref(), format, &Options::default()).unwrap_err().to_string()
}

/// A compiled source, with the warnings of both stages.
struct Level {
    tree: Tree<'static>,
    warnings: Vec<String>,
}

impl Level {
    #[track_caller]
    fn of(imported: &Imported) -> Self {
        let compiled = compile::compile(&imported.scene, &compile::Options::default()).unwrap();
        assert_eq!(compiled.map.as_raw().check(), []);
        let warnings =
            imported.warnings.iter().chain(&compiled.warnings).map(ToString::to_string).collect();
        Self { tree: Tree::new(compiled.map), warnings }
    }

    fn is_solid(&self, point: [f32; 3]) -> bool {
        self.tree.contents(point).is_solid()
    }

    fn area(&self) -> f64 {
        let drawn = self.tree.map().polygons().iter().filter(|polygon| polygon.is_drawn());
        drawn.map(|polygon| norm(polygon.plane_normal()) / 2.0).sum()
    }

    fn names(&self) -> Vec<&[u8]> {
        self.tree.map().materials().iter().map(|material| material.name()).collect()
    }
}

fn triangles(scene: &Scene) -> Vec<[V; 3]> {
    let of_mesh = |mesh: &compile::Mesh| -> Vec<_> {
        mesh.triangles
            .iter()
            .map(|triangle| {
                triangle.corners.map(|corner| wide(mesh.vertices[corner as usize].position))
            })
            .collect()
    };
    scene.meshes.iter().flat_map(of_mesh).collect()
}

#[track_caller]
fn assert_close<const N: usize>(found: [f32; N], expected: [f32; N]) {
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5),
        "{found:?} is not {expected:?}"
    );
}
