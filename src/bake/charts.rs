//! Unwrapping: the lit triangles in groups, each of which is projected flat onto a rectangle of texels.
//!
//! A *piece* is the triangles of one polygon that lie in one plane. A chart starts as the largest piece
//! that is left, and takes in neighbours that are small or that curve smoothly on from it.

use glam::{IVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::raster::{HAIR, blend, nearest_on, visit_texels};
use super::stage::{FaceKind, Joint, Stage};

/// A piece that is longer gets coarser texels.
const MAX_SIDE: f32 = 2040.0;
/// A chart takes in no piece that would make it longer than this.
const MAX_GROWN_SIDE: i32 = 256;
/// A piece with more texels keeps a chart of its own, so that no wall can stand between two of them.
const SMALL_PIECE: i32 = 36;
/// The cosines between normals that are in one plane, that shade alike, and that one projection serves.
const FLAT: f32 = 1.0 - 1e-5;
const SMOOTH: f32 = 0.98;
const ONE_VIEW: f32 = 0.75;

/// In real light, a surface whose normal would turn by more radians in a texel gets finer ones.
const MAX_TURN: f32 = 0.2;

pub const NO_CHART: u32 = u32::MAX;

pub struct Chart {
    pub triangles: Vec<u32>,
    /// From a point to its column and its row, less `low`. Each is one over a texel long.
    axes: [Vec3; 2],
    low: IVec2,
    pub size: IVec2,
    pub is_flat: bool,
}

pub struct Unwrapped {
    /// In the order of their first triangles.
    pub charts: Vec<Chart>,
    /// For each triangle.
    pub chart_of: Vec<u32>,
}

struct Piece {
    triangles: SmallVec<[u32; 4]>,
    area: f32,
    /// Each with whether the joint is smooth.
    neighbours: SmallVec<[(u32, bool); 4]>,
}

impl Chart {
    pub fn area(&self) -> usize {
        self.size.element_product() as usize
    }

    /// Where a point is among its texels.
    #[inline]
    pub fn place(&self, point: Vec3) -> Vec2 {
        project(self.axes, point) - self.low.as_vec2()
    }

    /// From one point of a flat chart to another, that is so many texels on.
    #[inline]
    pub fn step(&self, texels: Vec2) -> Vec3 {
        (self.axes[0] * texels.x + self.axes[1] * texels.y) / self.axes[0].length_squared()
    }

    pub fn texel_size(&self) -> f32 {
        self.axes[0].length_recip()
    }

    #[inline]
    pub fn index(&self, texel: IVec2) -> usize {
        (texel.y * self.size.x + texel.x) as usize
    }

    #[inline]
    pub fn texel(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    pub fn has(&self, texel: IVec2) -> bool {
        texel.cmpge(IVec2::ZERO).all() && texel.cmplt(self.size).all()
    }
}

#[inline]
fn project([u, v]: [Vec3; 2], point: Vec3) -> Vec2 {
    Vec2::new(u.dot(point), v.dot(point))
}

pub fn joints(stage: &Stage<'_>) -> Vec<Joint> {
    let mut numbers = FxHashMap::default();
    let mut number = |position: [f32; 3]| {
        let next = numbers.len() as u32;
        *numbers.entry(position.map(|at| (at + 0.0).to_bits())).or_insert(next)
    };
    let points: Vec<_> =
        stage.level.vertices().iter().map(|vertex| number(vertex.position)).collect();
    let mut edges = Vec::new();
    for (triangle, face) in (0..).zip(&stage.faces).filter(|(_, face)| face.kind == FaceKind::Lit) {
        let corners = stage.vertex_numbers(triangle).map(|corner| points[corner as usize]);
        edges.extend((0..3_u8).map(|edge| {
            let (from, to) = (corners[usize::from(edge)], corners[usize::from(edge + 1) % 3]);
            (
                (face.model.0, face.front.is_some(), from.min(to), from.max(to)),
                from < to,
                triangle,
                edge,
            )
        }));
    }
    edges.sort_unstable();
    let joint = |run: &[(_, bool, u32, u8)]| {
        let &[(_, false, first, edge), (_, true, second, other)] = run else { return None };
        let normal = |triangle, corner: u8| stage.normals(triangle)[usize::from(corner) % 3];
        let is_smooth = [(edge, other + 1), (edge + 1, other)]
            .iter()
            .all(|&(a, b)| normal(first, a).dot(normal(second, b)) > SMOOTH);
        Some(Joint { triangles: [first, second], edges: [edge, other], is_smooth })
    };
    edges.chunk_by(|a, b| a.0 == b.0).filter_map(joint).collect()
}

fn pieces(stage: &Stage<'_>) -> Vec<Piece> {
    let joints = &stage.joints;
    let mut across = vec![SmallVec::<[(u32, bool); 3]>::new(); stage.faces.len()];
    for &Joint { triangles: [a, b], is_smooth, .. } in joints {
        across[a as usize].push((b, is_smooth));
        across[b as usize].push((a, is_smooth));
    }
    let (mut pieces, mut piece_of) = (Vec::new(), vec![u32::MAX; stage.faces.len()]);
    let mut order: Vec<_> = (0..stage.faces.len() as u32)
        .filter(|&one| stage.faces[one as usize].kind == FaceKind::Lit)
        .collect();
    // A sliver's own normal is mostly rounding, so the largest triangle of a polygon gives the plane.
    order.sort_by_key(|&one| {
        (stage.faces[one as usize].polygon, !stage.faces[one as usize].area.to_bits())
    });
    for seed in order {
        if piece_of[seed as usize] != u32::MAX {
            continue;
        }
        let (first, origin) = (&stage.faces[seed as usize], stage.corners(seed)[0]);
        let is_in_plane = |triangle: u32| {
            let face = &stage.faces[triangle as usize];
            let is_level =
                |corner: &Vec3| first.normal.dot(*corner - origin).abs() <= 4.0 * stage.margin;
            face.polygon == first.polygon
                && face.normal.dot(first.normal) > 0.0
                && stage.corners(triangle).iter().all(is_level)
        };
        let (mut triangles, mut next) = (SmallVec::<[u32; 4]>::from_slice(&[seed]), 0);
        piece_of[seed as usize] = pieces.len() as u32;
        while let Some(&triangle) = triangles.get(next) {
            for &(other, _) in &across[triangle as usize] {
                if piece_of[other as usize] == u32::MAX && is_in_plane(other) {
                    piece_of[other as usize] = pieces.len() as u32;
                    triangles.push(other);
                }
            }
            next += 1;
        }
        let area = triangles.iter().map(|&one| stage.faces[one as usize].area).sum();
        pieces.push(Piece { triangles, area, neighbours: SmallVec::new() });
    }
    for &Joint { triangles, is_smooth, .. } in joints {
        let [a, b] = triangles.map(|triangle| piece_of[triangle as usize]);
        if a != b {
            pieces[a as usize].neighbours.push((b, is_smooth));
            pieces[b as usize].neighbours.push((a, is_smooth));
        }
    }
    pieces
}

pub fn unwrap(stage: &Stage<'_>, texel_size: f32) -> Unwrapped {
    let pieces = pieces(stage);
    let mut order: Vec<_> = (0..pieces.len()).collect();
    order.sort_by_key(|&piece| !pieces[piece].area.to_bits());
    let (mut is_taken, mut charts) = (vec![false; pieces.len()], Vec::new());
    for seed in order {
        if !is_taken[seed] {
            charts.push(Growth::new(stage, &pieces[seed], texel_size).grow(
                &pieces,
                seed,
                &mut is_taken,
            ));
        }
    }
    charts.sort_by_cached_key(|chart: &Chart| chart.triangles.iter().min().copied());
    let mut chart_of = vec![NO_CHART; stage.faces.len()];
    for (number, chart) in (0..).zip(&charts) {
        chart.triangles.iter().for_each(|&triangle| chart_of[triangle as usize] = number);
    }
    Unwrapped { charts, chart_of }
}

/// The first texel and the last that some triangles need.
fn rectangle(stage: &Stage<'_>, triangles: &[u32], axes: [Vec3; 2]) -> [IVec2; 2] {
    let points = triangles
        .iter()
        .flat_map(|&triangle| stage.corners(triangle))
        .map(|corner| project(axes, corner));
    let [low, high] =
        points.fold([Vec2::MAX, Vec2::MIN], |[low, high], point| [low.min(point), high.max(point)]);
    let low = (low + HAIR).floor().as_ivec2();
    [low, (high - HAIR).ceil().as_ivec2().max(low)]
}

fn texels_in([low, high]: [IVec2; 2]) -> i64 {
    i64::from(high.x - low.x + 1) * i64::from(high.y - low.y + 1)
}

struct Growth<'a> {
    stage: &'a Stage<'a>,
    normal: Vec3,
    axes: [Vec3; 2],
    /// For each texel so far, how far along the normal its surface is, and how steep. It is kept only
    /// once the chart curves.
    depths: FxHashMap<IVec2, [f32; 2]>,
}

impl<'a> Growth<'a> {
    fn new(stage: &'a Stage<'a>, seed: &Piece, texel_size: f32) -> Self {
        let face = &stage.faces[seed.triangles[0] as usize];
        let (normal, mut size) =
            (face.normal, stage.texel_size_of(face, texel_size).max(64.0 * stage.margin));
        if stage.is_physical {
            let (corners, normals) =
                (stage.corners(seed.triangles[0]), stage.normals(seed.triangles[0]));
            let bend = |(a, b): (usize, usize)| {
                normals[a].distance(normals[b]) / corners[a].distance(corners[b])
            };
            let turn = size * [(0, 1), (1, 2), (2, 0)].map(bend).into_iter().fold(0.0, f32::max);
            size /= (turn / MAX_TURN).clamp(1.0, 2.0);
        }
        let axes_along = |way: Vec3, size: f32| {
            let across = normal.cross(way).normalize_or(normal.any_orthonormal_vector());
            [across / size, normal.cross(across) / size]
        };
        let texels =
            |way: &Vec3| texels_in(rectangle(stage, &seed.triangles, axes_along(*way, size)));
        // Faces in one plane have the same texels, and so no seam, unless that wastes much room.
        let usual = if normal.z.abs() > 0.9 { Vec3::X } else { Vec3::Z };
        let [a, b, c] = stage.corners(seed.triangles[0]);
        let snug = [b - a, c - b, a - c]
            .into_iter()
            .min_by_key(texels)
            .filter(|way| 4 * texels(way) < 3 * texels(&usual));
        let way = snug.unwrap_or(usual);
        let [low, high] = rectangle(stage, &seed.triangles, axes_along(way, size));
        size *= ((high - low).max_element() as f32 / MAX_SIDE).max(1.0);
        Self { stage, normal, axes: axes_along(way, size), depths: FxHashMap::default() }
    }

    fn grow(mut self, pieces: &[Piece], seed: usize, is_taken: &mut [bool]) -> Chart {
        let (stage, first) = (self.stage, &self.stage.faces[pieces[seed].triangles[0] as usize]);
        let (mut triangles, mut members) = (pieces[seed].triangles.to_vec(), vec![seed]);
        let mut whole = rectangle(stage, &triangles, self.axes);
        let (mut apart, mut is_flat, mut next) = (texels_in(whole), true, 0);
        is_taken[seed] = true;
        while let Some(&member) = members.get(next) {
            next += 1;
            for &(other, is_smooth) in &pieces[member].neighbours {
                let piece = &pieces[other as usize];
                let face = &stage.faces[piece.triangles[0] as usize];
                let facing = face.normal.dot(self.normal);
                let is_alike = face.lighting == first.lighting;
                if is_taken[other as usize] || facing < ONE_VIEW || !is_alike {
                    continue;
                }
                let own = rectangle(stage, &piece.triangles, self.axes);
                let both = [whole[0].min(own[0]), whole[1].max(own[1])];
                let is_level = is_flat && facing > FLAT;
                let is_tiny = piece.area * self.axes[0].length_squared() < 1.0;
                let is_wanted = if is_level {
                    texels_in(own) <= SMALL_PIECE.into()
                } else {
                    is_smooth || is_tiny
                };
                let fits = texels_in(both) <= apart + texels_in(own)
                    && (both[1] - both[0]).max_element() < MAX_GROWN_SIDE;
                // The two halves of a quad.
                let is_twin = is_level && own == whole;
                if !(is_twin || is_wanted && fits) {
                    continue;
                }
                if !is_level && self.depths.is_empty() {
                    self.mark(&triangles, whole);
                }
                if !self.depths.is_empty() {
                    if self.overlaps(&piece.triangles, own) {
                        continue;
                    }
                    self.mark(&piece.triangles, own);
                }
                (whole, apart, is_flat) =
                    (both, apart + if is_twin { 0 } else { texels_in(own) }, is_level);
                is_taken[other as usize] = true;
                members.push(other as usize);
                triangles.extend(&piece.triangles);
            }
        }
        let (mut axes, mut low, mut size) = (self.axes, whole[0], whole[1] - whole[0] + 1);
        // Charts that lie on their sides fill a page's rows better.
        if size.y > size.x {
            (axes, low, size) =
                ([axes[1], axes[0]], IVec2::new(low.y, low.x), IVec2::new(size.y, size.x));
        }
        Chart { triangles, axes, low, size, is_flat }
    }

    /// Visits each texel of some triangles, with their depth and their slope there, in texels.
    fn visit_depths(
        &self,
        triangles: &[u32],
        within: [IVec2; 2],
        mut visit: impl FnMut(IVec2, [f32; 2]),
    ) {
        for &triangle in triangles {
            let (corners, facing) = (
                self.stage.corners(triangle),
                self.stage.faces[triangle as usize].normal.dot(self.normal),
            );
            let (flat, slope) = (
                corners.map(|corner| project(self.axes, corner)),
                (1.0 - facing * facing).max(0.0).sqrt() / facing.max(ONE_VIEW),
            );
            visit_texels(flat, within, |texel| {
                let point = blend(corners, nearest_on(flat, texel.as_vec2()).0);
                visit(texel, [point.dot(self.normal) * self.axes[0].length(), slope]);
            });
        }
    }

    fn mark(&mut self, triangles: &[u32], within: [IVec2; 2]) {
        let mut depths = std::mem::take(&mut self.depths);
        self.visit_depths(triangles, within, |texel, [depth, slope]| {
            let known = depths.entry(texel).or_insert([depth, slope]);
            known[1] = known[1].max(slope);
        });
        self.depths = depths;
    }

    /// Whether the chart has another layer of surface there, as a spiral ramp does.
    fn overlaps(&self, triangles: &[u32], within: [IVec2; 2]) -> bool {
        let mut overlaps = false;
        self.visit_depths(triangles, within, |texel, [depth, slope]| {
            // Two points that one texel lights are at most its square's diagonal apart.
            let is_apart =
                |known: &[f32; 2]| (known[0] - depth).abs() > 2.9 * known[1].max(slope) + 0.05;
            overlaps |= self.depths.get(&texel).is_some_and(is_apart);
        });
        overlaps
    }
}
