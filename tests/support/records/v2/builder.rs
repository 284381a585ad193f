//! Puts a level's records together by hand.

use absp::format::Vertex;
use absp::format::v2::{
    Blob, BvhNode, Cluster, Entity, Extension, Leaf, Material, MaterialFlags, Model, Node, Pair,
    Plane, Polygon, Settings, Span, Triangle,
};
use absp::{Bounds, ContentFlags, RawLevel, UpAxis};

pub type Point = [f32; 3];

#[derive(Clone, Copy)]
pub enum Cut {
    /// A node's `plane` of -1 to -6, and its `distance`.
    Axial(i32, f32),
    Oblique(Plane),
}

impl Cut {
    /// In front is where a coordinate is `at` or more.
    pub fn above(axis: usize, at: f32) -> Self {
        Self::Axial(-1 - axis as i32, at)
    }

    /// In front is where a coordinate is `at` or less.
    pub fn below(axis: usize, at: f32) -> Self {
        Self::Axial(-4 - axis as i32, 0.0 - at)
    }

    pub fn split(self, front: impl Into<Shape>, back: impl Into<Shape>) -> Shape {
        Shape::Split(self, Box::new([front.into(), back.into()]))
    }
}

/// A BSP tree.
pub enum Shape {
    Leaf(Leaf),
    Split(Cut, Box<[Shape; 2]>),
}

impl From<ContentFlags> for Shape {
    fn from(contents: ContentFlags) -> Self {
        Self::Leaf(Leaf { contents, cluster: -1 })
    }
}

impl Shape {
    pub fn cluster(cluster: i32) -> Self {
        Self::Leaf(Leaf { contents: ContentFlags::NONE, cluster })
    }

    /// A box, whose surface belongs to its inside.
    pub fn boxed(Bounds { min, max }: Bounds, inside: Shape, outside: ContentFlags) -> Self {
        let cuts =
            (0..3).flat_map(|axis| [Cut::above(axis, min[axis]), Cut::below(axis, max[axis])]);
        cuts.rev().fold(inside, |inner, cut| cut.split(inner, outside))
    }
}

/// Add materials, then entities, then clusters, then extensions, as their blobs go in that order.
pub struct Builder(pub RawLevel<'static>);

impl Default for Builder {
    fn default() -> Self {
        let mut raw = RawLevel::default();
        raw.settings.to_mut().push(Settings::new(UpAxis::Z));
        Self(raw)
    }
}

fn span(start: usize, end: usize) -> Span {
    Span { start: start as u32, count: (end - start) as u32 }
}

impl Builder {
    pub fn blob(&mut self, data: impl AsRef<[u8]>) -> Blob {
        let (bytes, data) = (self.0.bytes.to_mut(), data.as_ref());
        let blob = Blob { start: bytes.len() as u32, length: data.len() as u32 };
        bytes.extend(data);
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        blob
    }

    pub fn material(&mut self, name: &str, diffuse: [u8; 4], flags: MaterialFlags) {
        let (name, image) = (self.blob(name), self.blob(format!("{name}.png")));
        let [ambient, specular] = [[10, 20, 30, 255], [0, 0, 0, 255]];
        self.0.materials.to_mut().push(Material { name, image, diffuse, ambient, specular, flags });
    }

    /// A fan of triangles. It is drawn if it has a material.
    pub fn polygon(&mut self, corners: &[Point], material: Option<i32>, sheet: ContentFlags) {
        let (first, start) = (self.0.vertices.len() as u32, self.0.triangles.len());
        let [u, v] =
            [1, 2].map(|other| [0, 1, 2].map(|axis| corners[other][axis] - corners[0][axis]));
        let normal = [(1, 2), (2, 0), (0, 1)].map(|(a, b)| u[a] * v[b] - u[b] * v[a]);
        let length = normal.iter().map(|value| value * value).sum::<f32>().sqrt();
        let normal = normal
            .map(|value| value / length + 0.0)
            .map(|value| if value.is_finite() { value } else { 0.0 });
        let vertex =
            |&corner: &Point| Vertex::new(corner, normal, [corner[0] / 4.0, corner[1] / 4.0]);
        self.0.vertices.to_mut().extend(corners.iter().map(vertex));
        let fan =
            (2..corners.len() as u32).map(|last| [0, last - 1, last].map(|index| first + index));
        self.0.triangles.to_mut().extend(fan.map(|corners| Triangle { corners }));
        let triangles = span(start, self.0.triangles.len());
        let material = material.unwrap_or(Polygon::UNDRAWN);
        self.0.polygons.to_mut().push(Polygon { triangles, material, sheet });
    }

    pub fn face(&mut self, corners: &[Point], material: i32) {
        self.polygon(corners, Some(material), ContentFlags::NONE);
    }

    /// The six sides of a box: -x, +x, -y, +y, -z, +z.
    pub fn sides(&mut self, Bounds { min, max }: Bounds, faces_inward: bool, material: i32) {
        let corner = |bits: usize| [0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]);
        for mut side in
            [[0, 2, 6, 4], [1, 5, 7, 3], [0, 4, 5, 1], [2, 3, 7, 6], [0, 1, 3, 2], [4, 6, 7, 5]]
        {
            if !faces_inward {
                side.reverse();
            }
            self.face(&side.map(corner), material);
        }
    }

    /// Returns its root, and all the contents in it.
    pub fn tree(&mut self, shape: Shape) -> (i32, ContentFlags) {
        let (cut, sides) = match shape {
            Shape::Split(cut, sides) => (cut, *sides),
            Shape::Leaf(leaf) => {
                if !self.0.leaves.contains(&leaf) {
                    self.0.leaves.to_mut().push(leaf);
                }
                let index = self.0.leaves.iter().position(|known| *known == leaf).unwrap();
                return (-1 - index as i32, leaf.contents);
            }
        };
        let (plane, distance) = match cut {
            Cut::Axial(plane, distance) => (plane, distance),
            Cut::Oblique(plane) => {
                self.0.planes.to_mut().push(plane);
                (self.0.planes.len() as i32 - 1, 0.0)
            }
        };
        let number = self.0.nodes.len();
        self.0.nodes.to_mut().push(Node::default());
        let [front, back] = sides.map(|side| self.tree(side));
        let (children, contents) = ([front.0, back.0], front.1 | back.1);
        self.0.nodes.to_mut()[number] = Node { plane, distance, children, contents };
        (number as i32, contents)
    }

    fn bounds(&self, polygons: &[usize]) -> Bounds {
        let triangles = polygons
            .iter()
            .flat_map(|&index| &self.0.triangles[self.0.polygons[index].triangles.range()]);
        let corners = triangles.flat_map(|triangle| triangle.corners);
        let points = corners.map(|corner| self.0.vertices[corner as usize].position);
        let [min, max] = [f32::min, f32::max].map(|pick| {
            points
                .clone()
                .reduce(|a, b| [0, 1, 2].map(|axis| pick(a[axis], b[axis])))
                .unwrap_or_default()
        });
        Bounds { min, max }
    }

    /// Each node shares its polygons among its four slots.
    fn hierarchy(&mut self, polygons: &[usize]) -> i32 {
        if polygons.is_empty() {
            return -1;
        }
        let (number, mut node) = (self.0.bvh.len(), BvhNode::default());
        self.0.bvh.to_mut().push(node);
        for (slot, share) in polygons.chunks(polygons.len().div_ceil(4)).enumerate() {
            let Bounds { min, max } = self.bounds(share);
            [node.min_x[slot], node.min_y[slot], node.min_z[slot]] = min;
            [node.max_x[slot], node.max_y[slot], node.max_z[slot]] = max;
            node.children[slot] = match share {
                &[polygon] => -1 - polygon as i32,
                _ => self.hierarchy(share),
            };
        }
        self.0.bvh.to_mut()[number] = node;
        number as i32
    }

    /// It gets the polygons added since the last model, and their bounds.
    pub fn model(&mut self, shape: impl Into<Shape>) -> &mut Model {
        let start = self.0.models.last().map_or(0, |last| last.polygons.range().end);
        let own: Vec<_> = (start..self.0.polygons.len()).collect();
        let (mut faces, sheets): (Vec<_>, Vec<_>) =
            own.iter().partition(|&&index| self.0.polygons[index].sheet.is_empty());
        faces.retain(|&index: &usize| self.0.polygons[index].is_drawn());
        let model = Model {
            root: self.tree(shape.into()).0,
            polygons: span(start, start + own.len()),
            faces: self.hierarchy(&faces),
            sheets: self.hierarchy(&sheets),
            bounds: self.bounds(&own),
            origin: [0.0; 3],
        };
        self.0.models.to_mut().push(model);
        self.0.models.to_mut().last_mut().unwrap()
    }

    pub fn entity<T: AsRef<[u8]>>(&mut self, model: i32, pairs: &[(T, T)]) {
        let start = self.0.pairs.len();
        for (key, value) in pairs {
            let pair = Pair { key: self.blob(key), value: self.blob(value) };
            self.0.pairs.to_mut().push(pair);
        }
        self.0.entities.to_mut().push(Entity { pairs: span(start, start + pairs.len()), model });
    }

    /// `row` is compressed already.
    pub fn cluster(&mut self, bounds: Bounds, listed: &[u32], row: &[u8]) {
        let start = self.0.cluster_polygons.len();
        self.0.cluster_polygons.to_mut().extend(listed);
        let (polygons, visible) = (span(start, start + listed.len()), self.blob(row));
        self.0.clusters.to_mut().push(Cluster { bounds, polygons, visible });
    }

    pub fn cluster_tree(&mut self, shape: Shape) {
        let root = self.tree(shape).0;
        self.0.settings.to_mut()[0].cluster_root = root;
    }

    pub fn extension(&mut self, name: impl AsRef<[u8]>, data: impl AsRef<[u8]>) {
        let extension = Extension { name: self.blob(name), data: self.blob(data) };
        self.0.extensions.to_mut().push(extension);
    }
}
