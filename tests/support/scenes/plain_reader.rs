//! A reader that knows only the specifications: offsets by hand, and the textbook recursion.

use super::vector::{V, add, cross, dot, lerp, mul, sub};

/// Version 1 measures from a point of the plane, and version 2 from the origin.
#[derive(Clone, Copy)]
struct Plane {
    normal: V,
    from: V,
    distance: f64,
}

pub struct PlainReader {
    root: i32,
    /// Each plane, with what is in front of it and behind it.
    nodes: Vec<(Plane, [i32; 2])>,
    solid: Vec<bool>,
    sheets: Vec<[V; 3]>,
    pub polygons: Vec<Vec<V>>,
}

struct Bytes<'a>(&'a [u8]);

impl Bytes<'_> {
    fn int(&self, at: usize) -> i32 {
        i32::from_le_bytes(self.0[at..at + 4].try_into().unwrap())
    }

    fn float(&self, at: usize) -> f64 {
        f32::from_le_bytes(self.0[at..at + 4].try_into().unwrap()).into()
    }

    fn double(&self, at: usize) -> f64 {
        f64::from_le_bytes(self.0[at..at + 8].try_into().unwrap())
    }

    fn position(&self, at: usize) -> V {
        [0, 4, 8].map(|offset| self.float(at + offset))
    }

    /// Where each record of a lump starts.
    fn lump(&self, index: usize, size: usize) -> Vec<usize> {
        let (offset, length) = (self.int(8 + 8 * index), self.int(12 + 8 * index));
        (offset as usize..(offset + length) as usize).step_by(size).collect()
    }

    /// The records that the span at `at` names.
    fn span<'r>(&self, at: usize, records: &'r [usize]) -> &'r [usize] {
        &records[self.int(at) as usize..][..self.int(at + 4) as usize]
    }
}

impl PlainReader {
    pub fn of_version_1(file: &[u8]) -> Self {
        let file = Bytes(file);
        let corners = |&at: &usize| {
            (0..file.int(at + 368) as usize).map(|index| file.position(at + 32 * index)).collect()
        };
        let polygons: Vec<Vec<V>> = file.lump(2, 380).iter().map(corners).collect();
        let node = |&at: &usize| {
            let v = &polygons[file.int(at) as usize];
            let normal = (1..v.len() - 1)
                .fold([0.0; 3], |n, i| add(n, cross(sub(v[i], v[0]), sub(v[i + 1], v[0]))));
            (Plane { normal, from: v[0], distance: 0.0 }, [file.int(at + 4), file.int(at + 8)])
        };
        let nodes: Vec<_> = file.lump(0, 12).iter().map(node).collect();
        Self {
            root: if nodes.is_empty() { -1 } else { 0 },
            nodes,
            solid: file.lump(1, 4).iter().map(|&at| file.int(at) & 1 == 1).collect(),
            sheets: Vec::new(),
            polygons,
        }
    }

    /// One model, in which what matches `mask` is solid.
    pub fn of_version_2(file: &[u8], model: usize, mask: u32) -> Self {
        let file = Bytes(file);
        let matches = |at: usize| file.int(at) as u32 & mask != 0;
        let planes = file.lump(4, 32);
        let node = |&at: &usize| {
            let (normal, distance) = match file.int(at) {
                code @ ..0 => {
                    let mut normal = [0.0; 3];
                    normal[(-1 - code) as usize % 3] = if code >= -3 { 1.0 } else { -1.0 };
                    (normal, file.float(at + 4))
                }
                index => {
                    let at = planes[index as usize];
                    ([0, 8, 16].map(|offset| file.double(at + offset)), file.double(at + 24))
                }
            };
            (Plane { normal, from: [0.0; 3], distance }, [file.int(at + 8), file.int(at + 12)])
        };
        let (model, vertices, triangles) =
            (file.lump(8, 56)[model], file.lump(5, 32), file.lump(6, 12));
        let corners = |&at: &usize| {
            [0, 4, 8].map(|offset| file.position(vertices[file.int(at + offset) as usize]))
        };
        let (mut polygons, mut sheets) = (Vec::new(), Vec::new());
        for &polygon in file.span(model + 4, &file.lump(2, 16)) {
            let own = file.span(polygon, &triangles).iter().map(corners);
            polygons.push(own.clone().flatten().collect());
            sheets.extend(own.filter(|_| matches(polygon + 12)));
        }
        Self {
            root: file.int(model),
            nodes: file.lump(0, 20).iter().map(node).collect(),
            solid: file.lump(1, 8).into_iter().map(matches).collect(),
            sheets,
            polygons,
        }
    }

    pub fn root(&self) -> i32 {
        self.root
    }

    /// Its normal and a point in its plane, then its children.
    pub fn node(&self, node: i32) -> ((V, V), [i32; 2]) {
        let (Plane { normal, from, distance }, children) = self.nodes[node as usize];
        ((normal, add(from, mul(normal, distance / dot(normal, normal)))), children)
    }

    pub fn is_solid(&self, point: V) -> bool {
        let mut child = self.root;
        while child >= 0 {
            let (plane, [front, back]) = self.nodes[child as usize];
            child = if height(plane, point) >= 0.0 { front } else { back };
        }
        self.solid[(-(child + 1)) as usize]
    }

    /// The fraction at which a ray first is in a solid leaf, or crosses a sheet.
    pub fn cast(&self, start: V, end: V) -> Option<f64> {
        let crossings = self.sheets.iter().filter_map(|&sheet| crossing(sheet, start, end));
        crossings.chain(self.cast_below(self.root, (start, 0.0), (end, 1.0))).reduce(f64::min)
    }

    fn cast_below(&self, child: i32, from: (V, f64), to: (V, f64)) -> Option<f64> {
        if child < 0 {
            return self.solid[(-(child + 1)) as usize].then_some(from.1);
        }
        let (plane, [front, back]) = self.nodes[child as usize];
        let (here, there) = (height(plane, from.0), height(plane, to.0));
        let (near, far) = if here >= 0.0 { (front, back) } else { (back, front) };
        if (here >= 0.0) == (there >= 0.0) {
            return self.cast_below(near, from, to);
        }
        let share = here / (here - there);
        let middle = (lerp(from.0, to.0, share), from.1 + (to.1 - from.1) * share);
        self.cast_below(near, from, middle).or_else(|| self.cast_below(far, middle, to))
    }
}

fn height(Plane { normal, from, distance }: Plane, point: V) -> f64 {
    dot(normal, sub(point, from)) - distance
}

fn crossing([a, b, c]: [V; 3], start: V, end: V) -> Option<f64> {
    let normal = cross(sub(b, a), sub(c, a));
    let (here, there) = (dot(normal, sub(start, a)), dot(normal, sub(end, a)));
    if (here >= 0.0) == (there >= 0.0) {
        return None;
    }
    let fraction = here / (here - there);
    let point = lerp(start, end, fraction);
    let is_within = |(from, to): (V, V)| dot(normal, cross(sub(to, from), sub(point, from))) >= 0.0;
    [(a, b), (b, c), (c, a)].into_iter().all(is_within).then_some(fraction)
}
