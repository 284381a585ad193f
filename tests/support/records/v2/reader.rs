//! A reader of valid files that knows only the specification: offsets by hand, and recursion.

pub type V = [f64; 3];

pub struct SpecReader<'a>(pub &'a [u8]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpecHit {
    pub fraction: f64,
    /// None if the ray started in solid.
    pub normal: Option<V>,
    pub contents: u32,
}

/// Bytes in a record of each lump.
pub const SIZES: [usize; 16] = [20, 8, 16, 32, 32, 32, 12, 112, 56, 12, 16, 40, 4, 16, 8, 1];

const SOLID_OR_SKY: u32 = 1 | 1 << 3;

fn dot(a: V, b: V) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn sub(a: V, b: V) -> V {
    [0, 1, 2].map(|i| a[i] - b[i])
}

fn cross(a: V, b: V) -> V {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

/// A unit long, and towards the side that a ray starts on.
fn facing(normal: V, starts_in_front: bool) -> Option<V> {
    let length = dot(normal, normal).sqrt() * if starts_in_front { 1.0 } else { -1.0 };
    Some(normal.map(|value| value / length))
}

impl<'a> SpecReader<'a> {
    pub fn int(&self, at: usize) -> i32 {
        i32::from_le_bytes(self.0[at..at + 4].try_into().unwrap())
    }

    fn float(&self, at: usize) -> f64 {
        f32::from_bits(self.int(at) as u32).into()
    }

    pub fn count(&self, lump: usize) -> i32 {
        self.int(12 + 8 * lump) / SIZES[lump] as i32
    }

    /// Where a record starts.
    pub fn record(&self, lump: usize, index: i32) -> usize {
        self.int(8 + 8 * lump) as usize + SIZES[lump] * index as usize
    }

    fn span(&self, at: usize) -> std::ops::Range<i32> {
        self.int(at)..self.int(at) + self.int(at + 4)
    }

    fn blob(&self, at: usize) -> &'a [u8] {
        match self.int(at + 4) as usize {
            0 => &[],
            length => &self.0[self.record(15, self.int(at))..][..length],
        }
    }

    /// A node's normal, the signed distance of a point, and its children.
    fn node(&self, node: i32, point: V) -> (V, f64, [i32; 2]) {
        let at = self.record(0, node);
        let [x, y, z, distance] = match self.int(at) {
            index @ 0.. => [0, 8, 16, 24].map(|field| {
                f64::from_le_bytes(self.0[self.record(4, index) + field..][..8].try_into().unwrap())
            }),
            way => {
                let mut plane = [0.0, 0.0, 0.0, self.float(at + 4)];
                plane[(-1 - way) as usize % 3] = if way >= -3 { 1.0 } else { -1.0 };
                plane
            }
        };
        ([x, y, z], dot([x, y, z], point) - distance, [self.int(at + 8), self.int(at + 12)])
    }

    fn leaf(&self, mut child: i32, point: V) -> usize {
        while child >= 0 {
            let (_, height, [front, back]) = self.node(child, point);
            child = if height >= 0.0 { front } else { back };
        }
        self.record(1, -(child + 1))
    }

    pub fn contents(&self, model: i32, point: V) -> u32 {
        self.int(self.leaf(self.int(self.record(8, model)), point)) as u32
    }

    pub fn cast(&self, model: i32, mask: u32, ray: [V; 2]) -> Option<SpecHit> {
        let at = self.record(8, model);
        let on_tree = self.follow(self.int(at), mask, ray, [0.0, 1.0], None, true);
        let on_sheets = self.listed(self.int(at + 16)).into_iter().flat_map(|polygon| {
            let contents = self.int(self.record(2, polygon) + 12) as u32 & mask;
            let triangles = self.triangles(polygon).filter(move |_| contents != 0);
            triangles.filter_map(move |corners| pierce(corners, ray, contents))
        });
        on_tree
            .into_iter()
            .chain(on_sheets)
            .reduce(|best, hit| if hit.fraction < best.fraction { hit } else { best })
    }

    fn follow(
        &self,
        child: i32,
        mask: u32,
        ray: [V; 2],
        [since, until]: [f64; 2],
        normal: Option<V>,
        is_last: bool,
    ) -> Option<SpecHit> {
        if child < 0 {
            let contents = self.int(self.record(1, -(child + 1))) as u32 & mask;
            // Two cuts by one plane, stored at different lengths, may round differently.
            let counts = until - since > 1e-12 || normal.is_none() || is_last;
            return (contents != 0 && counts).then_some(SpecHit {
                fraction: since,
                normal,
                contents,
            });
        }
        let [(plane, from, children), (_, to, _)] = ray.map(|end| self.node(child, end));
        let [first, last] = [since, until].map(|t| (1.0 - t) * from + t * to >= 0.0);
        let [near, far] = [first, last].map(|in_front| children[usize::from(!in_front)]);
        if first == last {
            return self.follow(near, mask, ray, [since, until], normal, is_last);
        }
        let cut = (from / (from - to)).clamp(since, until);
        self.follow(near, mask, ray, [since, cut], normal, false)
            .or_else(|| self.follow(far, mask, ray, [cut, until], facing(plane, first), is_last))
    }

    /// Every polygon in a hierarchy, whatever the boxes.
    fn listed(&self, node: i32) -> Vec<i32> {
        let slots = (0..4).filter(|_| node >= 0);
        let children = slots.map(|slot| self.int(self.record(7, node) + 96 + 4 * slot));
        let below = |child: i32| match child {
            0 => Vec::new(),
            1.. => self.listed(child),
            _ => vec![-(child + 1)],
        };
        children.flat_map(below).collect()
    }

    fn triangles(&self, polygon: i32) -> impl Iterator<Item = [V; 3]> {
        let position = |vertex| [0, 4, 8].map(|axis| self.float(self.record(5, vertex) + axis));
        self.span(self.record(2, polygon)).map(move |triangle| {
            [0, 4, 8].map(|corner| position(self.int(self.record(6, triangle) + corner)))
        })
    }

    /// The material and the number of each triangle that a model draws.
    pub fn drawn(&self, model: i32) -> Vec<(i32, i32)> {
        let polygons = self.span(self.record(8, model) + 4).map(|polygon| self.record(2, polygon));
        let drawn = polygons.filter(|at| self.int(at + 8) != -2);
        drawn
            .flat_map(|at| self.span(at).map(move |triangle| (self.int(at + 8), triangle)))
            .collect()
    }

    pub fn model_of(&self, entity: i32) -> i32 {
        self.int(self.record(9, entity) + 8)
    }

    pub fn pairs(&self, entity: i32) -> Vec<(&'a [u8], &'a [u8])> {
        let pairs = self.span(self.record(9, entity)).map(|pair| self.record(10, pair));
        pairs.map(|at| (self.blob(at), self.blob(at + 8))).collect()
    }

    pub fn extensions(&self) -> Vec<(&'a [u8], &'a [u8])> {
        let records = (0..self.count(13)).map(|extension| self.record(13, extension));
        records.map(|at| (self.blob(at), self.blob(at + 8))).collect()
    }

    pub fn cluster(&self, point: V) -> i32 {
        if self.contents(0, point) & SOLID_OR_SKY != 0 {
            return -1;
        }
        self.int(self.leaf(self.int(self.record(14, 0) + 4), point) + 4)
    }

    pub fn may_see(&self, from: V, to: V) -> bool {
        let (from @ 0.., to @ 0..) = (self.cluster(from), self.cluster(to)) else { return true };
        let (mut stored, mut row) = (self.blob(self.record(11, from) + 32).iter(), Vec::new());
        while let Some(&byte) = stored.next() {
            let times = if byte == 0 { *stored.next().unwrap() } else { 1 };
            row.extend(vec![byte; times.into()]);
        }
        row[to as usize / 8] >> (to % 8) & 1 == 1
    }
}

fn pierce([a, b, c]: [V; 3], [start, end]: [V; 2], contents: u32) -> Option<SpecHit> {
    let normal = cross(sub(b, a), sub(c, a));
    let [from, to] = [start, end].map(|point| dot(normal, sub(point, a)));
    let turns = [(a, b), (b, c), (c, a)]
        .map(|(p, q)| dot(sub(end, start), cross(sub(p, start), sub(q, start))));
    let is_inside = turns.iter().all(|&turn| turn >= 0.0) || turns.iter().all(|&turn| turn <= 0.0);
    ((from >= 0.0) != (to >= 0.0) && is_inside).then(|| SpecHit {
        fraction: from / (from - to),
        normal: facing(normal, from >= 0.0),
        contents,
    })
}
