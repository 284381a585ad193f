//! Sorts triangles into parts, and says what each is, by the rules in `docs/sources.md`.

use std::collections::BTreeMap;

use super::brute_triangle::BruteTriangle;
use super::vector::{V, add, bounds, boxes_meet, cross, dot, mul, norm, sub, unit};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    /// Closed, facing out.
    Object,
    /// Closed, facing in, inside an object.
    Cavity,
    /// Closed, facing in, otherwise.
    Room,
    /// Open, a sheet, or flipped by mistake. Only its backing is solid.
    Open,
    /// Closed, but on average too thin to store. It may get a backing or be lost.
    Flat,
}

pub struct Part {
    pub kind: Kind,
    pub triangles: Vec<BruteTriangle>,
    pub bounds: [V; 2],
    volume: f64,
    /// Of its backing: the depth that it must have, and the most that it may.
    pub depths: [f64; 2],
}

/// A wedge of a smaller angle is under a fifth of the tolerance thick for more than the tolerance.
pub const KNIFE_ANGLE: f64 = 0.2;

/// `sheets` are open whatever their shape. `brush_faces` have an area and a point just in front.
pub fn find(
    enclosing: &[[V; 3]],
    sheets: &[[V; 3]],
    brush_faces: &[(f64, V)],
    tolerance: f64,
) -> Vec<Part> {
    let (closed, open) = closed_and_open(enclosing);
    let mut parts = Vec::new();
    for triangles in closed {
        let mut part = Part::new(Kind::Object, &triangles);
        if 2.0 * part.volume.abs() <= part.area() * tolerance / 5.0 {
            part.kind = Kind::Flat;
        } else if part.volume < 0.0 {
            part.kind = Kind::Room;
        }
        parts.push(part);
    }
    parts.push(Part::new(Kind::Open, &[&open, sheets].concat()));
    parts.retain(|part| !part.triangles.is_empty());

    let in_front =
        |triangle: &BruteTriangle| add(triangle.centre(), mul(triangle.normal, tolerance / 10.0));
    let is_inside = |inner: &Part, kind: Kind| {
        let outer = || {
            parts
                .iter()
                .filter(|outer| outer.kind == kind && outer.volume.abs() > inner.volume.abs())
        };
        outer().any(|outer| inner.triangles.iter().all(|face| outer.winding(in_front(face)) != 0))
    };
    let kind_of = |part: &Part| match part.kind {
        Kind::Room if is_inside(part, Kind::Object) => Kind::Cavity,
        Kind::Room if is_inside(part, Kind::Room) => Kind::Open,
        kind => kind,
    };
    let kinds: Vec<_> = parts.iter().map(kind_of).collect();
    parts.iter_mut().zip(kinds).for_each(|(part, kind)| part.kind = kind);

    let faces =
        parts.iter().flat_map(|part| &part.triangles).map(|face| (face.area(), in_front(face)));
    let (mut buried, mut all) = (0.0, 0.0);
    for (area, point) in faces.chain(brush_faces.iter().copied()) {
        let is_in_room =
            parts.iter().any(|part| part.kind == Kind::Room && part.winding(point) < 0);
        buried += if is_in_room { 0.0 } else { area };
        all += area;
    }
    if buried > all * 2.0 / 3.0 {
        let rooms = parts.iter_mut().filter(|part| part.kind == Kind::Room);
        rooms.for_each(|room| room.kind = Kind::Open);
    }
    with_backings(parts, tolerance)
}

/// Regroups the open triangles by their shared edges, and gives each group a backing of a thousandth
/// of its size. A flat part may or may not count as open, and so as joining its neighbours.
fn with_backings(mut parts: Vec<Part>, tolerance: f64) -> Vec<Part> {
    let corners = |parts: &[Part], kind: Kind| -> Vec<_> {
        let of_kind = parts.iter().filter(|part| part.kind == kind);
        of_kind.flat_map(|part| &part.triangles).map(|triangle| triangle.corners).collect()
    };
    let (open, flat) = (corners(&parts, Kind::Open), corners(&parts, Kind::Flat));
    parts.retain(|part| part.kind != Kind::Open);
    parts.extend(components(&open, usize::MAX).iter().map(|group| Part::new(Kind::Open, group)));
    let depth = |[low, high]: [V; 2]| {
        (sub(high, low).into_iter().fold(0.0, f64::max) / 1000.0).max(0.4 * tolerance)
    };
    let wholes =
        if flat.is_empty() { Vec::new() } else { components(&[open, flat].concat(), usize::MAX) };
    for part in parts.iter_mut().filter(|part| matches!(part.kind, Kind::Open | Kind::Flat)) {
        let whole = wholes.iter().find(|whole| whole.contains(&part.triangles[0].corners));
        part.depths =
            [part.bounds, whole.map_or(part.bounds, |whole| bounds(whole.concat()))].map(depth);
    }
    parts
}

impl Part {
    fn new(kind: Kind, corners: &[[V; 3]]) -> Self {
        let triangles = corners.iter().copied().filter_map(BruteTriangle::new).collect();
        let bounds = bounds(corners.iter().flatten().copied());
        Self { kind, triangles, bounds, volume: volume(corners), depths: [0.0; 2] }
    }

    pub fn area(&self) -> f64 {
        self.triangles.iter().map(BruteTriangle::area).sum()
    }

    /// How often a closed part goes round a point: 1 in an object, and -1 in a room or a cavity.
    pub fn winding(&self, point: V) -> i32 {
        if !boxes_meet(&self.bounds, &[point; 2], 0.0) {
            return 0;
        }
        self.triangles.iter().map(|triangle| triangle.winding(point)).sum::<f64>().round() as i32
    }

    /// Whether a point is between two faces that are back to back and less than `thickness` apart.
    /// That is so on the narrow side of a blade too, which has the blade's whole width behind it.
    pub fn is_blade_at(&self, point: V, thickness: f64) -> bool {
        let near = || {
            self.triangles
                .iter()
                .map(|face| (face, face.distance(point)))
                .filter(|near| near.1 < thickness)
        };
        near().any(|a| near().any(|b| are_back_to_back(a.0, b.0) && a.1 + b.1 < thickness))
    }

    /// Whether it is closed, and two faces meet in a knife's edge or all at a corner in a needle.
    pub fn has_knife_edge(&self) -> bool {
        let at =
            |corner: V| self.triangles.iter().filter(move |face| face.corners.contains(&corner));
        let is_sharp = |face: &BruteTriangle, corner: V, next: V| {
            let is_folded = |other: &BruteTriangle| {
                other.corners.contains(&next) && are_back_to_back(face, other)
            };
            let is_alongside = |end: V| {
                end == corner
                    || dot(unit(sub(end, corner)), unit(sub(next, corner))) > KNIFE_ANGLE.cos()
            };
            at(corner).any(is_folded)
                || at(corner).flat_map(|other| other.corners).all(is_alongside)
        };
        self.kind != Kind::Open
            && self
                .triangles
                .iter()
                .any(|face| face.edges().iter().any(|&(from, to)| is_sharp(face, from, to)))
    }
}

fn are_back_to_back(a: &BruteTriangle, b: &BruteTriangle) -> bool {
    -dot(a.normal, b.normal) > KNIFE_ANGLE.cos()
}

fn volume(triangles: &[[V; 3]]) -> f64 {
    let cone = |triangle: &[V; 3]| {
        let [a, b, c] = triangle.map(|corner| sub(corner, triangles[0][0]));
        dot(a, cross(b, c)) / 6.0
    };
    triangles.iter().map(cone).sum()
}

/// The triangles along each edge, each with 1 or -1 for the way that it runs. Equal positions are
/// one, and adding zero makes -0 equal to 0.
fn edges(triangles: &[[V; 3]]) -> Vec<Vec<(usize, i32)>> {
    let mut edges = BTreeMap::<_, Vec<_>>::new();
    for (index, triangle) in triangles.iter().enumerate() {
        let [a, b, c] = triangle.map(|corner| corner.map(|value| (value + 0.0).to_bits()));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            edges
                .entry((from.min(to), from.max(to)))
                .or_default()
                .push((index, if from < to { 1 } else { -1 }));
        }
    }
    edges.into_values().collect()
}

fn is_closed(triangles: &[[V; 3]]) -> bool {
    edges(triangles).iter().all(|edge| edge.iter().map(|side| side.1).sum::<i32>() == 0)
}

/// Flood fills across the edges that have at most so many triangles.
fn components(triangles: &[[V; 3]], most: usize) -> Vec<Vec<[V; 3]>> {
    let mut neighbours = vec![Vec::new(); triangles.len()];
    for edge in edges(triangles).iter().filter(|edge| edge.len() <= most) {
        for pair in edge.windows(2) {
            neighbours[pair[0].0].push(pair[1].0);
            neighbours[pair[1].0].push(pair[0].0);
        }
    }
    let mut is_seen = vec![false; triangles.len()];
    let fill = |first: usize| {
        let (mut component, mut pending) = (Vec::new(), vec![first]);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_seen[index], true) {
                component.push(triangles[index]);
                pending.extend(&neighbours[index]);
            }
        }
        component
    };
    (0..triangles.len()).map(fill).filter(|component| !component.is_empty()).collect()
}

/// The closed parts, and all other triangles.
fn closed_and_open(triangles: &[[V; 3]]) -> (Vec<Vec<[V; 3]>>, Vec<[V; 3]>) {
    let has_three_corners = |[a, b, c]: &[V; 3]| a != b && b != c && c != a;
    let triangles: Vec<_> = triangles.iter().copied().filter(has_three_corners).collect();
    // A patch ends at each edge where surfaces branch, so it is all in one part.
    let (mut closed, patches): (Vec<_>, Vec<_>) =
        components(&triangles, 2).into_iter().partition(|patch| is_closed(patch));
    let (mut patches, mut open) = (patches, Vec::new());

    // A patch with an edge that nothing runs back along cannot be in a closed part.
    loop {
        let owners = owners(&patches);
        let mut is_loose = vec![false; patches.len()];
        for edge in edges(&patches.concat()) {
            if edge.iter().all(|side| side.1 == edge[0].1) {
                edge.iter().for_each(|side| is_loose[owners[side.0]] = true);
            }
        }
        if !is_loose.contains(&true) {
            break;
        }
        let mut is_loose = is_loose.into_iter();
        open.extend(patches.extract_if(.., |_| is_loose.next().unwrap()).flatten());
    }

    for whole in components(&patches.concat(), usize::MAX) {
        if is_closed(&whole) {
            closed.push(whole);
        } else if let Some([part, rest]) = smallest_closed_subset(&components(&whole, 2)) {
            let (more, rest) = closed_and_open(&rest);
            closed.extend([part].into_iter().chain(more));
            open.extend(rest);
        } else {
            open.extend(whole);
        }
    }
    (closed, open)
}

/// Tries every choice of patches, for a crate whose base lies on a tile of the floor, say. Returns
/// the closed choice of least volume, if any has a volume, and the rest. So a box with two lids
/// ends at the inner one.
fn smallest_closed_subset(patches: &[Vec<[V; 3]>]) -> Option<[Vec<[V; 3]>; 2]> {
    let chosen = |choice: &[bool], side: bool| -> Vec<_> {
        (0..patches.len()).filter(|&i| choice[i] == side).flat_map(|i| patches[i].clone()).collect()
    };
    let [low, high] = bounds(patches.iter().flatten().flatten().copied());
    let rounding = 1e-12 * norm(sub(high, low)).powi(3);
    let sizes =
        closed_choices(patches).into_iter().map(|it| (volume(&chosen(&it, true)).abs(), it));
    let (_, least) = sizes.filter(|size| size.0 > rounding).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some([chosen(&least, true), chosen(&least, false)])
}

/// Takes and leaves each patch in turn. A choice ends at the first edge that it has left open for good.
fn closed_choices(patches: &[Vec<[V; 3]>]) -> Vec<Vec<bool>> {
    let (owners, edges) = (owners(patches), edges(&patches.concat()));
    let mut choices = vec![Vec::new()];
    for patch in 0..patches.len() {
        let and = |side| choices.iter().map(move |choice| [choice, &[side][..]].concat());
        choices = and(false).chain(and(true)).collect();
        for edge in &edges {
            if edge.iter().map(|side| owners[side.0]).max() == Some(patch) {
                choices.retain(|choice| {
                    let taken = edge.iter().filter(|side| choice[owners[side.0]]);
                    taken.map(|side| side.1).sum::<i32>() == 0
                });
            }
        }
    }
    choices
}

/// The patch of each triangle.
fn owners(patches: &[Vec<[V; 3]>]) -> Vec<usize> {
    (0..patches.len()).flat_map(|i| vec![i; patches[i].len()]).collect()
}
