//! A reader that knows only the specification: offsets by hand, and the textbook recursion.

use super::vector::{V, add, cross, dot, lerp, sub};

pub struct PlainReader {
    /// Splitter, front and back.
    nodes: Vec<[i32; 3]>,
    solid: Vec<bool>,
    normals: Vec<V>,
    pub polygons: Vec<Vec<V>>,
}

impl PlainReader {
    pub fn new(file: &[u8]) -> Self {
        let word = |at: usize| <[u8; 4]>::try_from(&file[at..at + 4]).unwrap();
        let int = |at| i32::from_le_bytes(word(at));
        let lump = |index: usize, size| {
            let (offset, length) = (int(8 + 8 * index) as usize, int(12 + 8 * index) as usize);
            (0..length / size).map(move |record| offset + record * size)
        };
        let position =
            |at: usize| [0, 4, 8].map(|offset| f64::from(f32::from_le_bytes(word(at + offset))));
        let corners = |at: usize| {
            (0..int(at + 368) as usize).map(|index| position(at + 32 * index)).collect()
        };
        let polygons: Vec<Vec<V>> = lump(2, 380).map(corners).collect();
        let normal = |v: &Vec<V>| {
            (1..v.len() - 1)
                .fold([0.0; 3], |n, i| add(n, cross(sub(v[i], v[0]), sub(v[i + 1], v[0]))))
        };
        Self {
            nodes: lump(0, 12).map(|at| [int(at), int(at + 4), int(at + 8)]).collect(),
            solid: lump(1, 4).map(|at| int(at) & 1 == 1).collect(),
            normals: polygons.iter().map(normal).collect(),
            polygons,
        }
    }

    pub fn root(&self) -> i32 {
        if self.nodes.is_empty() { -1 } else { 0 }
    }

    /// A node's normal and a point in its plane, then its children.
    pub fn node(&self, node: i32) -> ((V, V), [i32; 2]) {
        let [splitter, front, back] = self.nodes[node as usize];
        ((self.normals[splitter as usize], self.polygons[splitter as usize][0]), [front, back])
    }

    fn height(&self, splitter: i32, point: V) -> f64 {
        dot(self.normals[splitter as usize], sub(point, self.polygons[splitter as usize][0]))
    }

    pub fn is_solid(&self, point: V) -> bool {
        let mut child = self.root();
        while child >= 0 {
            let [splitter, front, back] = self.nodes[child as usize];
            child = if self.height(splitter, point) >= 0.0 { front } else { back };
        }
        self.solid[(-(child + 1)) as usize]
    }

    /// The fraction at which a ray first is in a solid leaf.
    pub fn cast(&self, start: V, end: V) -> Option<f64> {
        self.cast_below(self.root(), (start, 0.0), (end, 1.0))
    }

    fn cast_below(&self, child: i32, from: (V, f64), to: (V, f64)) -> Option<f64> {
        if child < 0 {
            return self.solid[(-(child + 1)) as usize].then_some(from.1);
        }
        let [splitter, front, back] = self.nodes[child as usize];
        let (here, there) = (self.height(splitter, from.0), self.height(splitter, to.0));
        let (near, far) = if here >= 0.0 { (front, back) } else { (back, front) };
        if (here >= 0.0) == (there >= 0.0) {
            return self.cast_below(near, from, to);
        }
        let share = here / (here - there);
        let middle = (lerp(from.0, to.0, share), from.1 + (to.1 - from.1) * share);
        self.cast_below(near, from, middle).or_else(|| self.cast_below(far, middle, to))
    }
}
