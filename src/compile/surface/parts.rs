//! Sorts facets into connected parts, closed or open, by union-find over their shared edges.

use rayon::prelude::*;
use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::sets::Sets;
use super::solids;
use super::soup::{Facet, Soup};
use crate::format::ContentFlags;
use crate::scene::Body;

pub struct Part<'a> {
    pub facets: Vec<&'a Facet>,
    /// The edges that faces do not run along equally often in both directions.
    pub open_edges: usize,
    /// Whether it was found among solids that share edges. It may still be several.
    pub is_compound: bool,
}

/// One side of an edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    ends: (u32, u32),
    facet: u32,
    is_forward: bool,
}

/// The parts of each kind of contents. Solid comes first, even if it has none.
pub fn by_contents<'a>(soup: &'a Soup<'_>) -> Vec<(ContentFlags, Vec<Part<'a>>)> {
    let mut kinds = BTreeMap::from([((false, ContentFlags::SOLID.bits()), Vec::new())]);
    for part in find(soup) {
        let contents = soup.contents(part.facets[0]);
        kinds.entry((contents != ContentFlags::SOLID, contents.bits())).or_default().push(part);
    }
    kinds.into_iter().map(|((_, bits), parts)| (ContentFlags::from_bits(bits), parts)).collect()
}

/// The parts of all meshes that have a body, in the order of their first facets.
fn find<'a>(soup: &'a Soup<'_>) -> Vec<Part<'a>> {
    let facets = || soup.facets.iter().filter(|facet| soup.body(facet) != Body::Passable);
    let half_edges = facets().flat_map(|facet| {
        facet.edges().map(|(a, b)| HalfEdge {
            ends: (a.min(b), a.max(b)),
            facet: facet.id.0,
            is_forward: a < b,
        })
    });
    let mut half_edges: Vec<_> = half_edges.collect();
    half_edges.par_sort_unstable();

    // Edges with just two facets first, so that a closed part stays closed when something else
    // shares one of its edges.
    let mut sets = Sets::new(soup.facets.len());
    edges(&half_edges)
        .filter(|edge| edge.len() == 2)
        .for_each(|edge| sets.join(edge[0].facet, edge[1].facet));
    let mut joined = sets.clone();
    join_open(&half_edges, &mut joined);
    // A whole that is open may still hold closed parts: a crate, say, on a floor of tiles.
    let is_open = open_facets(&half_edges, &mut joined);
    let has_rim = facets_with_rim(&half_edges, &mut sets);
    for edge in edges(&half_edges).filter(|edge| edge.len() > 2) {
        let open = edge
            .iter()
            .filter(|half| is_open[half.facet as usize] && !has_rim[half.facet as usize]);
        pairs_round_solid(open, soup).into_iter().for_each(|(a, b)| sets.join(a, b));
    }
    (0..soup.facets.len() as u32)
        .filter(|&facet| !is_open[facet as usize])
        .for_each(|facet| sets.join(facet, joined.root(facet) as u32));
    join_open(&half_edges, &mut sets);
    let open_edges = count_open_edges(&half_edges, &mut sets);

    let mut parts = Vec::new();
    let mut part_of_root = vec![None; soup.facets.len()];
    for facet in facets() {
        let root = sets.root(facet.id.0);
        let part = *part_of_root[root].get_or_insert_with(|| {
            parts.push(Part {
                facets: Vec::new(),
                open_edges: open_edges[root],
                is_compound: false,
            });
            parts.len() - 1
        });
        parts[part].facets.push(facet);
    }

    // Solids that share edges are parted again, so that each can bury the faces of the others.
    let (mut is_compound, mut wedges) = (vec![false; parts.len()], Sets::new(soup.facets.len()));
    for edge in edges(&half_edges) {
        match edge {
            [one, other] => wedges.join(one.facet, other.facet),
            _ => {
                let of_part = edge.iter().map(|half| part_of_root[sets.root(half.facet)]);
                of_part.flatten().for_each(|part| is_compound[part] = true);
                pairs_round_solid(edge.iter(), soup)
                    .into_iter()
                    .for_each(|(a, b)| wedges.join(a, b));
            }
        }
    }
    let mut parted = Vec::with_capacity(parts.len());
    for (part, is_compound) in parts.into_iter().zip(is_compound) {
        if part.open_edges > 0 || !is_compound {
            parted.push(part);
            continue;
        }
        let solids = solids::separate(part.facets, &mut wedges, soup);
        parted.extend(solids.into_iter().map(|facets| Part { facets, open_edges: 0, is_compound }));
    }
    parted.sort_by_key(|part| part.facets[0].id.0);
    parted
}

/// The half-edges of each edge. They are sorted.
fn edges(half_edges: &[HalfEdge]) -> impl Iterator<Item = &[HalfEdge]> {
    half_edges.chunk_by(|a, b| a.ends == b.ends)
}

/// Whether each facet is in a set that has open edges.
fn open_facets(half_edges: &[HalfEdge], sets: &mut Sets) -> Vec<bool> {
    let counts = count_open_edges(half_edges, sets);
    (0..counts.len() as u32).map(|facet| counts[sets.root(facet)] > 0).collect()
}

/// Whether each facet is in a set with an edge that nothing runs back along. Such a set can close
/// no solid, and would only take the place of a face that does.
fn facets_with_rim(half_edges: &[HalfEdge], sets: &mut Sets) -> Vec<bool> {
    let is_rim = |edge: &&[HalfEdge]| edge.iter().all(|half| half.is_forward == edge[0].is_forward);
    let mut has_rim = vec![false; sets.len()];
    for half in edges(half_edges).filter(is_rim).flatten() {
        has_rim[sets.root(half.facet)] = true;
    }
    (0..sets.len() as u32).map(|facet| has_rim[sets.root(facet)]).collect()
}

/// Joins the open sets that share an edge.
fn join_open(half_edges: &[HalfEdge], sets: &mut Sets) {
    let is_open = open_facets(half_edges, sets);
    for edge in edges(half_edges) {
        let mut open = edge.iter().map(|half| half.facet).filter(|&facet| is_open[facet as usize]);
        if let Some(first) = open.next() {
            open.for_each(|other| sets.join(first, other));
        }
    }
}

/// Sorts the facets of an edge by their angle round it, and pairs those that have their backs to the
/// wedge between them, which is the inside of their part. Wedges nest as brackets do, so each copy
/// of a solid gets a pair of its own.
fn pairs_round_solid<'a>(
    halves: impl Iterator<Item = &'a HalfEdge>,
    soup: &Soup<'_>,
) -> Vec<(u32, u32)> {
    let sort_key = |half: &'a HalfEdge| {
        let (along, normal) = (
            soup.point(half.ends.1) - soup.point(half.ends.0),
            soup.facets[half.facet as usize].plane?.normal,
        );
        let (x, y) = along.normalize().any_orthonormal_pair();
        let turned = if half.is_forward { normal } else { -normal };
        // Angles are rounded to steps, so that coincident faces tie. The odd offset keeps common
        // angles, such as 0 and 90 degrees, away from the edge of a step and from where 2π wraps.
        let angle = ((turned.dot(y).atan2(turned.dot(x)) + 7.123_456).rem_euclid(TAU) * 1e5) as u32;
        // Of coincident faces that run opposite ways, the forward one sorts first, so that the two
        // are taken as touching solids and not as a solid with no volume. Of those that run the same
        // way, the earliest sorts next to the wedge.
        Some((
            angle,
            !half.is_forward,
            if half.is_forward { half.facet } else { !half.facet },
            half,
        ))
    };
    let mut round: Vec<_> = halves.filter_map(sort_key).collect();
    round.sort_unstable();
    let (mut pairs, mut opened, mut closed_early) = (Vec::new(), Vec::new(), Vec::new());
    for (.., half) in round {
        if !half.is_forward {
            opened.push(half.facet);
        } else if let Some(first) = opened.pop() {
            pairs.push((first, half.facet));
        } else {
            closed_early.push(half.facet);
        }
    }
    // These wedges lie across the angle where the order starts.
    pairs.extend(opened.into_iter().rev().zip(closed_early));
    pairs
}

/// Counts for each set, at the index of its root.
fn count_open_edges(half_edges: &[HalfEdge], sets: &mut Sets) -> Vec<usize> {
    let mut counts = vec![0; sets.len()];
    let mut sides = Vec::new();
    for edge in edges(half_edges) {
        sides.clear();
        sides.extend(
            edge.iter().map(|half| (sets.root(half.facet), if half.is_forward { 1 } else { -1 })),
        );
        sides.sort_unstable();
        for of_one_set in sides.chunk_by(|a, b| a.0 == b.0) {
            counts[of_one_set[0].0] +=
                usize::from(of_one_set.iter().map(|side| side.1).sum::<i32>() != 0);
        }
    }
    counts
}
