//! From compiled models, and the scene's entities and materials, to the records of a level.

use rustc_hash::FxHashMap;

use super::polygons::IndexedMesh;
use super::spatial_order::sort_spatially;
use crate::compile::geometry::Plane;
use crate::compile::partition::{Branch, Draft};
use crate::compile::report::CompileError;
use crate::format::v2::{self, RawLevel, Settings, Span, Triangle};
use crate::format::{Bounds, Child, ContentFlags, LeafId, MaterialId, PolygonId};
use crate::level::Level;
use crate::scene::{Appearance, Pair, Scene};

pub struct CompiledModel {
    pub tree: Draft<Plane>,
    pub mesh: IndexedMesh,
    pub bounds: Bounds,
    pub origin: [f32; 3],
}

#[derive(Default)]
struct Writer {
    raw: RawLevel<'static>,
    planes: FxHashMap<v2::Plane, usize>,
    /// The stored number of each of the scene's materials that is used.
    materials: Vec<i32>,
}

/// `models` are the world, then those of the scene's entities.
pub fn write(scene: &Scene, models: Vec<CompiledModel>) -> Result<Level<'static>, CompileError> {
    let mut writer = Writer::default();
    writer.raw.leaf_of(ContentFlags::NONE);
    writer.raw.settings.to_mut().push(Settings::new(scene.up));
    writer.push_materials(scene, &models);
    writer.push_entities(scene);
    models.into_iter().for_each(|model| writer.push_model(model));
    writer.raw.update_node_contents();
    Level::try_from(writer.raw).map_err(CompileError::of_fault)
}

impl Writer {
    fn push_materials(&mut self, scene: &Scene, models: &[CompiledModel]) {
        let mut is_used = vec![false; scene.materials.len()];
        let polygons = models.iter().flat_map(|model| &model.mesh.polygons);
        polygons.filter_map(v2::Polygon::material_id).for_each(|id| is_used[id.index()] = true);
        for ((material, is_used), id) in scene.materials.iter().zip(is_used).zip(0..) {
            self.materials.push(self.raw.materials.len() as i32);
            if is_used {
                let given = scene.appearances.get(&MaterialId(id)).cloned();
                let Appearance { name, image, flags } =
                    given.unwrap_or_else(|| Appearance::of(material));
                let ([name, image], [diffuse, ambient, specular]) =
                    ([name, image].map(|text| self.raw.push_blob(text)), material.colours());
                self.raw.materials.to_mut().push(v2::Material {
                    name,
                    image,
                    diffuse,
                    ambient,
                    specular,
                    flags,
                });
            }
        }
    }

    fn push_entities(&mut self, scene: &Scene) {
        let has_class =
            scene.world_pairs.iter().any(|pair| pair.0.eq_ignore_ascii_case(b"classname"));
        let class = (!has_class).then(|| ("classname".into(), "worldspawn".into()));
        self.push_entity(class.iter().chain(&scene.world_pairs), 0);
        let mut models = 1..;
        for entity in &scene.entities {
            self.push_entity(
                &entity.pairs,
                entity.model.as_ref().and_then(|_| models.next()).unwrap_or(-1),
            );
        }
    }

    fn push_entity<'p>(&mut self, pairs: impl IntoIterator<Item = &'p Pair>, model: i32) {
        let first = self.raw.pairs.len();
        for (key, value) in pairs {
            let pair = v2::Pair { key: self.raw.push_blob(key), value: self.raw.push_blob(value) };
            self.raw.pairs.to_mut().push(pair);
        }
        let pairs = Span::of(first..self.raw.pairs.len());
        self.raw.entities.to_mut().push(v2::Entity { pairs, model });
    }

    fn push_model(&mut self, CompiledModel { tree, mesh, bounds, origin }: CompiledModel) {
        let raw = &mut self.raw;
        let (first_vertex, first_triangle, first_polygon) =
            (raw.vertices.len() as u32, raw.triangles.len() as u32, raw.polygons.len());
        raw.vertices.to_mut().extend(mesh.vertices);
        let moved = |Triangle { corners }| Triangle {
            corners: corners.map(|corner| first_vertex + corner),
        };
        raw.triangles.to_mut().extend(mesh.triangles.into_iter().map(moved));
        let (mut faces, mut sheets) = (Vec::new(), Vec::new());
        for mut polygon in mesh.polygons {
            polygon.triangles.start += first_triangle;
            polygon.material = polygon.material_id().map_or(-1, |id| self.materials[id.index()]);
            let listed = raw
                .bounds_of(polygon.triangles)
                .map(|bounds| (PolygonId(raw.polygons.len() as u32), bounds));
            if polygon.sheet.is_empty() { &mut faces } else { &mut sheets }.extend(listed);
            raw.polygons.to_mut().push(polygon);
        }
        let polygons = Span::of(first_polygon..raw.polygons.len());
        let [faces, sheets] = [faces, sheets].map(|mut polygons| {
            sort_spatially(&mut polygons);
            raw.push_bvh(&polygons)
        });
        let root = self.push_tree(&tree).into();
        self.raw.models.to_mut().push(v2::Model { root, polygons, faces, sheets, bounds, origin });
    }

    /// Depth first, so that a reader on its way down moves forward through the file.
    fn push_tree(&mut self, tree: &Draft<Plane>) -> Child {
        let mut root = Child::Leaf(LeafId(0));
        let mut pending = vec![(tree.root, None::<(usize, usize)>)];
        while let Some((branch, parent)) = pending.pop() {
            let child = match branch {
                Branch::Leaf(label) => self.raw.leaf_of(label.preferred()),
                Branch::Node(number) => {
                    let node = &tree.nodes[number as usize];
                    let plane = v2::Plane {
                        normal: (node.splitter.normal + 0.0).into(),
                        distance: node.splitter.distance + 0.0,
                    };
                    let id = self.raw.push_node(plane, |stored| {
                        *self.planes.entry(plane).or_insert_with(|| {
                            stored.push(plane);
                            stored.len() - 1
                        })
                    });
                    pending
                        .extend([1, 0].map(|side| (node.children[side], Some((id.index(), side)))));
                    Child::Node(id)
                }
            };
            match parent {
                Some((node, side)) => self.raw.nodes.to_mut()[node].children[side] = child.into(),
                None => root = child,
            }
        }
        root
    }
}
