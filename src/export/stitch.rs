//! Removes the T-junctions that a tree leaves in a surface.
//!
//! A tree cuts a face without cutting its neighbour, so corners end up in the middle of edges.
//! Those flicker on a GPU, and make a closed mesh look open. Each such edge is split at the corner.

use glam::{DVec3, IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::format::{MaterialId, Vertex, colours::Colour};

/// Corners this close are one, and a corner this close to an edge is on it, as fractions of the
/// level's tolerance.
const WELD: f64 = 0.04;
const ON_EDGE: f64 = 0.2;
/// At a point with more open edges than this, the rest are left. It keeps the time linear.
const MAX_OPEN_EDGES: usize = 64;

#[derive(Clone, Copy)]
pub struct Triangle {
    pub corners: [Vertex; 3],
    /// White where there are T-junctions, as version 1 has no colours.
    pub colours: [Colour; 3],
    pub material: Option<MaterialId>,
    /// Its page of lightmaps, and its corners there. Version 1 has none either.
    pub lightmap: Option<(usize, [[f32; 2]; 3])>,
}

struct Stitcher {
    triangles: Vec<Triangle>,
    /// The welded points of each triangle.
    corners: Vec<[usize; 3]>,
    points: Vec<DVec3>,
    /// The edges that no other runs back along, each with the triangles that have it.
    open: FxHashMap<(usize, usize), Vec<usize>>,
    /// For each point, the other ends of its open edges, and of some that have since closed.
    links: Vec<Vec<usize>>,
    reach: f64,
}

pub fn stitch(mut triangles: Vec<Triangle>, tolerance: f64) -> Vec<Triangle> {
    let (points, corners) = weld(&mut triangles, WELD * tolerance);
    let links = vec![Vec::new(); points.len()];
    let mut stitcher = Stitcher {
        triangles,
        corners,
        points,
        open: FxHashMap::default(),
        links,
        reach: ON_EDGE * tolerance,
    };
    for triangle in 0..stitcher.corners.len() {
        let [a, b, c] = stitcher.corners[triangle];
        [(a, b), (b, c), (c, a)].into_iter().for_each(|edge| stitcher.add_edge(edge, triangle));
    }
    let mut pending: Vec<_> = (0..stitcher.points.len()).rev().collect();
    while let Some(tip) = pending.pop() {
        while let Some((edge, point)) = stitcher.crack_at(tip) {
            stitcher.split(edge, point);
            pending.extend([edge.0, edge.1, point]);
        }
    }
    let whole = stitcher.triangles.into_iter().zip(stitcher.corners);
    whole
        .filter(|(_, [a, b, c])| a != b && b != c && c != a)
        .map(|(triangle, _)| triangle)
        .collect()
}

/// Moves each corner to the first point within `radius` of it.
fn weld(triangles: &mut [Triangle], radius: f64) -> (Vec<DVec3>, Vec<[usize; 3]>) {
    let mut points: Vec<DVec3> = Vec::new();
    let mut grid = FxHashMap::<IVec3, usize>::default();
    let mut snap = |vertex: &mut Vertex| {
        let point = Vec3::from(vertex.position).as_dvec3();
        let cell = IVec3::from((point / radius).floor().to_array().map(|value| value as i32));
        let neighbours = (0..27).filter_map(|n| {
            grid.get(&cell.saturating_add(IVec3::new(n % 3, n / 3 % 3, n / 9) - 1))
        });
        let near = grid
            .get(&cell)
            .or_else(|| { neighbours }.find(|&&other| points[other].abs_diff_eq(point, radius)));
        let number = near.copied().unwrap_or_else(|| {
            grid.insert(cell, points.len());
            points.push(point);
            points.len() - 1
        });
        vertex.position = points[number].as_vec3().into();
        number
    };
    let corners =
        triangles.iter_mut().map(|triangle| triangle.corners.each_mut().map(&mut snap)).collect();
    (points, corners)
}

impl Stitcher {
    fn take_edge(&mut self, edge: (usize, usize)) -> Option<usize> {
        self.open.get_mut(&edge)?.pop()
    }

    fn is_open(&self, edge: (usize, usize)) -> bool {
        self.open.get(&edge).is_some_and(|owners| !owners.is_empty())
    }

    fn add_edge(&mut self, (from, to): (usize, usize), triangle: usize) {
        if from != to && self.take_edge((to, from)).is_none() {
            self.open.entry((from, to)).or_default().push(triangle);
            self.links[from].push(to);
            self.links[to].push(from);
        }
    }

    /// Finds an open edge into `tip` and one out of it that run along each other. Returns the
    /// longer, and the far end of the shorter.
    fn crack_at(&mut self, tip: usize) -> Option<((usize, usize), usize)> {
        let mut links = std::mem::take(&mut self.links[tip]);
        links.retain(|&other| self.is_open((tip, other)) || self.is_open((other, tip)));
        links.truncate(MAX_OPEN_EDGES);
        let span = |other: usize| self.points[other] - self.points[tip];
        let gap = |long: usize, short: usize| {
            span(short).distance(span(long) * self.fraction((tip, long), short))
        };
        let arriving = links.iter().filter(|&&from| self.is_open((from, tip)));
        let pairs = arriving.flat_map(|&from| {
            links.iter().filter(|&&to| self.is_open((tip, to))).map(move |&to| (from, to))
        });
        let cracks =
            pairs.map(|(from, to)| match span(from).length_squared() > span(to).length_squared() {
                true => (gap(from, to), (from, tip), to),
                false => (gap(to, from), (tip, to), from),
            });
        let narrowest =
            cracks.filter(|crack| crack.0 <= self.reach).min_by(|a, b| a.0.total_cmp(&b.0));
        self.links[tip] = links;
        narrowest.map(|(_, edge, point)| (edge, point))
    }

    /// How far along an edge it comes nearest to a point, from 0 to 1.
    fn fraction(&self, (from, to): (usize, usize), point: usize) -> f64 {
        let along = self.points[to] - self.points[from];
        ((self.points[point] - self.points[from]).dot(along) / along.length_squared())
            .clamp(0.0, 1.0)
    }

    fn split(&mut self, (from, to): (usize, usize), point: usize) {
        let Some(first) = self.take_edge((from, to)) else { return };
        let corners = self.corners[first];
        let Some(start) =
            (0..3).find(|&slot| (corners[slot], corners[(slot + 1) % 3]) == (from, to))
        else {
            return;
        };
        let (end, apex) = ((start + 1) % 3, corners[(start + 2) % 3]);
        let fraction = self.fraction((from, to), point);
        let [a, b] = [start, end].map(|slot| self.triangles[first].corners[slot]);
        let normal = Vec3::from(a.normal)
            .lerp(b.normal.into(), fraction as f32)
            .normalize_or(a.normal.into());
        let uv = Vec2::from(a.uv).as_dvec2().lerp(Vec2::from(b.uv).as_dvec2(), fraction).as_vec2();
        let middle = Vertex::new(self.points[point].as_vec3().into(), normal.into(), uv.into());

        let second = self.triangles.len();
        self.triangles.push(self.triangles[first]);
        self.corners.push(corners);
        (self.triangles[first].corners[end], self.corners[first][end]) = (middle, point);
        (self.triangles[second].corners[start], self.corners[second][start]) = (middle, point);
        if let Some(owner) = self
            .open
            .get_mut(&(to, apex))
            .and_then(|owners| owners.iter_mut().rfind(|owner| **owner == first))
        {
            *owner = second;
        }
        self.add_edge((from, point), first);
        self.add_edge((point, to), second);
    }
}
