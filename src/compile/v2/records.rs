//! From compiled models, and the scene's entities and materials, to the records of a level.

use rustc_hash::FxHashMap;

use super::extensions;
use super::hierarchy::push_hierarchy;
use super::polygons::IndexedMesh;
use super::space::Link;
use super::world::Clusters;
use crate::compile::geometry::{Aabb, Plane};
use crate::compile::partition::{Branch, Draft};
use crate::compile::report::CompileError;
use crate::format::v2::{self, Cluster, RawLevel, Settings, Span, Triangle};
use crate::format::{Bounds, Child, ClusterId, ContentFlags, LeafId, PolygonId, colours::Colour};
use crate::level::Level;
use crate::scene::{Material, Pair, Scene};

#[derive(Default)]
pub struct CompiledModel {
    pub tree: Draft<Plane>,
    pub mesh: IndexedMesh,
    pub bounds: Bounds,
    pub origin: [f32; 3],
}

/// What a branch `B` of some tree leads to.
enum Unfolded<B> {
    Leaf(Child),
    Node(Plane, [B; 2]),
}

#[derive(Default)]
struct Writer {
    raw: RawLevel<'static>,
    planes: FxHashMap<v2::Plane, usize>,
    /// The stored number of each of the scene's materials that is used.
    materials: Vec<i32>,
    /// Those past the end of this are white.
    colours: Vec<Colour>,
}

/// `models` are the world, then those of the scene's entities.
pub fn write(
    scene: &Scene,
    mut models: Vec<CompiledModel>,
    is_filled: bool,
    clusters: Option<Clusters>,
) -> Result<Level<'static>, CompileError> {
    let mut writer = Writer::default();
    writer.raw.leaf_of(ContentFlags::NONE);
    let materials = writer.push_materials(scene, &models);
    writer.push_entities(scene);
    let listings = std::mem::take(&mut models[0].mesh.listings);
    models.into_iter().for_each(|model| writer.push_model(model));
    let mut settings = Settings::new(scene.up).and_sealed(is_filled);
    if let Some(clusters) = clusters {
        settings.cluster_root = writer.push_clusters(&clusters, &listings).into();
    }
    writer.raw.settings.to_mut().push(settings);
    writer.raw.update_node_contents();
    extensions::push_all(&mut writer.raw, &materials, writer.colours);
    Level::try_from(writer.raw).map_err(CompileError::of_fault)
}

impl Writer {
    /// Returns those that are used, in the order of their stored numbers.
    fn push_materials<'s>(
        &mut self,
        scene: &'s Scene,
        models: &[CompiledModel],
    ) -> Vec<&'s Material> {
        let (mut is_used, mut used) = (vec![false; scene.materials.len()], Vec::<&Material>::new());
        let polygons = models.iter().flat_map(|model| &model.mesh.polygons);
        polygons.filter_map(v2::Polygon::material_id).for_each(|id| is_used[id.index()] = true);
        for (material, is_used) in scene.materials.iter().zip(is_used) {
            let is_repeat = used.last().is_some_and(|last| material.differs_only_in_lighting(last));
            self.materials.push(used.len() as i32 - i32::from(is_repeat));
            used.extend((is_used && !is_repeat).then_some(material));
        }
        for material in &used {
            let &&Material { diffuse, ambient, specular, flags, .. } = material;
            let [name, image] =
                [&material.name, &material.image].map(|text| self.raw.push_blob(text));
            let record = v2::Material { name, image, diffuse, ambient, specular, flags };
            self.raw.materials.to_mut().push(record);
        }
        used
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
        if !mesh.colours.is_empty() {
            self.colours.resize(raw.vertices.len(), Colour::WHITE);
            self.colours.extend(mesh.colours);
        }
        // The world's vertices can be most of the memory in use, so they are not copied.
        match raw.vertices.is_empty() {
            true => raw.vertices = mesh.vertices.into(),
            false => raw.vertices.to_mut().extend(mesh.vertices),
        }
        let moved = |Triangle { corners }| Triangle {
            corners: corners.map(|corner| first_vertex + corner),
        };
        raw.triangles.to_mut().extend(mesh.triangles.into_iter().map(moved));
        let (mut faces, mut sheets) = (Vec::new(), Vec::new());
        for mut polygon in mesh.polygons {
            polygon.triangles.start += first_triangle;
            polygon.material =
                polygon.material_id().map_or(polygon.material, |id| self.materials[id.index()]);
            let listed = raw
                .bounds_of(polygon.triangles)
                .map(|bounds| (PolygonId(raw.polygons.len() as u32), bounds));
            if polygon.sheet.is_empty() { &mut faces } else { &mut sheets }.extend(listed);
            raw.polygons.to_mut().push(polygon);
        }
        let polygons = Span::of(first_polygon..raw.polygons.len());
        let [faces, sheets] = [faces, sheets].map(|items| push_hierarchy(raw.bvh.to_mut(), items));
        let root = self.push_tree(tree.root, |branch, raw| match branch {
            Branch::Leaf(label) => Unfolded::Leaf(raw.leaf_of(label.preferred())),
            Branch::Node(node) => Unfolded::Node(
                tree.nodes[node as usize].splitter,
                tree.nodes[node as usize].children,
            ),
        });
        let root = root.into();
        self.raw.models.to_mut().push(v2::Model { root, polygons, faces, sheets, bounds, origin });
    }

    /// `listings` are those of the world's polygons. Returns the root of their tree.
    fn push_clusters(
        &mut self,
        Clusters { space, rows }: &Clusters,
        listings: &[(ClusterId, PolygonId)],
    ) -> Child {
        let mut members = vec![Vec::new(); rows.len()];
        listings.iter().for_each(|(cluster, polygon)| members[cluster.index()].push(polygon.0));
        let (first_leaf, raw) = (self.raw.leaves.len(), &mut self.raw);
        for (((leaf, row), members), cluster) in space.leaves.iter().zip(rows).zip(members).zip(0..)
        {
            let first = raw.cluster_polygons.len();
            raw.cluster_polygons.to_mut().extend(members);
            let Aabb { min, max } = leaf.bounds.grown(space.tolerances.lift);
            let record = Cluster {
                bounds: Bounds { min: min.as_vec3().into(), max: max.as_vec3().into() },
                polygons: Span::of(first..raw.cluster_polygons.len()),
                visible: raw.push_blob(row.compressed(rows.len())),
            };
            raw.clusters.to_mut().push(record);
            raw.leaves.to_mut().push(v2::Leaf { contents: ContentFlags::NONE, cluster });
        }
        self.push_tree(space.root, |link, raw| match link {
            Link::Closed => Unfolded::Leaf(raw.leaf_of(ContentFlags::NONE)),
            Link::Open(leaf) => Unfolded::Leaf(Child::Leaf(LeafId((first_leaf + leaf) as u32))),
            Link::Node(node) => Unfolded::Node(space.nodes[node].plane, space.nodes[node].children),
        })
    }

    /// Depth first, so that a reader on its way down moves forward through the file.
    fn push_tree<B: Copy>(
        &mut self,
        top: B,
        unfold: impl Fn(B, &mut RawLevel<'_>) -> Unfolded<B>,
    ) -> Child {
        let mut root = Child::Leaf(LeafId(0));
        let mut pending = vec![(top, None::<(usize, usize)>)];
        while let Some((branch, parent)) = pending.pop() {
            let child = match unfold(branch, &mut self.raw) {
                Unfolded::Leaf(leaf) => leaf,
                Unfolded::Node(plane, children) => {
                    let plane = v2::Plane {
                        normal: (plane.normal + 0.0).into(),
                        distance: plane.distance + 0.0,
                    };
                    let id = self.raw.push_node(plane, |stored| {
                        *self.planes.entry(plane).or_insert_with(|| {
                            stored.push(plane);
                            stored.len() - 1
                        })
                    });
                    pending.extend([1, 0].map(|side| (children[side], Some((id.index(), side)))));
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
