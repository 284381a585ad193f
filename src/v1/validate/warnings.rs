//! What is safe to load, but probably a mistake. The records may have errors too.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::polygons::{has_finite_vertices, has_valid_vertex_count};
use crate::container::{Allowed, Fault, Found, Placement, Rule, Sink, field, report_unused};
use crate::format::v1::RawMap;
use crate::format::{Bounds, Child, LeafId, Lump, Material, Polygon, Vertex};
use crate::vector::{Vector, cross, dot, sub, widen};

pub(super) fn check(raw: &RawMap<'_>, placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault> {
    check_shapes(&raw.polygons, placement, sink)?;
    check_colours(&raw.materials, placement, sink)?;
    check_use(raw, placement, sink)
}

fn check_shapes(polygons: &[Polygon], placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault> {
    let is_sound =
        |polygon: &&Polygon| has_valid_vertex_count(polygon) && has_finite_vertices(polygon);
    let bounds = polygons.iter().filter(is_sound).map(Polygon::bounds).reduce(Bounds::union);
    let tolerance = bounds.map_or(0.0, |all| all.tolerance());
    for (number, polygon) in polygons.iter().enumerate().filter(|(_, polygon)| is_sound(polygon)) {
        let corners: Vec<_> = polygon.used_vertices().iter().map(|v| widen(v.position)).collect();
        let normal = polygon.plane_normal();
        // Lengths are compared as squares, since `core` has no square root.
        let limit = tolerance * tolerance * dot(normal, normal);
        let off_plane =
            corners.iter().position(|&corner| square(dot(normal, sub(corner, corners[0]))) > limit);
        let faults = [
            (off_plane, Rule::PolygonFlat, Found::OffPlane, "a flat polygon"),
            (dent(&corners, normal, limit), Rule::PolygonConvex, Found::Dent, "a convex polygon"),
        ];
        for (corner, rule, found, allowed) in faults {
            if let Some(corner) = corner {
                let record = placement.record(Lump::Polygons, number);
                let location = field!(record, Polygon, vertices).element::<Vertex>(corner);
                sink(Fault::new(rule, location, found, Allowed::Condition(allowed)))?;
            }
        }
    }
    ControlFlow::Continue(())
}

/// In a convex polygon any three corners, taken in order, turn the polygon's way. Trying all of
/// them catches stars as well as notches, and measuring from the longest side forgives rounding.
fn dent(corners: &[Vector], normal: Vector, limit: f64) -> Option<usize> {
    let turns_back = |[a, b, c]: [Vector; 3]| {
        let sides = [sub(b, a), sub(c, b), sub(a, c)];
        let longest = sides.iter().map(|&side| dot(side, side)).fold(0.0, f64::max);
        let turn = dot(normal, cross(sides[0], sides[1]));
        square(turn.min(0.0)) > limit * longest
    };
    let count = corners.len();
    // Nearest neighbours first, so that a notch is blamed on its own corner.
    let spans = (2..count).flat_map(|span| (0..count).map(move |first| (first, first + span)));
    let mut triples = spans.flat_map(|(first, last)| {
        (first + 1..last).map(move |middle| [first, middle, last].map(|index| index % count))
    });
    triples
        .find(|triple| turns_back(triple.map(|index| corners[index])))
        .map(|[_, middle, _]| middle)
}

fn square(value: f64) -> f64 {
    value * value
}

fn check_colours(
    materials: &[Material],
    placement: &Placement,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    for (number, material) in materials.iter().enumerate() {
        let here = || placement.record(Lump::Materials, number);
        let colours = [
            (material.diffuse, field!(here(), Material, diffuse)),
            (material.ambient, field!(here(), Material, ambient)),
            (material.specular, field!(here(), Material, specular)),
        ];
        for (channels, colour) in colours {
            for (index, channel) in channels.into_iter().enumerate() {
                if u8::try_from(channel).is_err() {
                    let location = colour.clone().element::<i32>(index);
                    sink(Fault::new(
                        Rule::ColourRange,
                        location,
                        channel.into(),
                        Allowed::range(0, 255),
                    ))?;
                }
            }
        }
    }
    ControlFlow::Continue(())
}

fn check_use(raw: &RawMap<'_>, placement: &Placement, sink: Sink<'_>) -> ControlFlow<Fault> {
    let mut report = |lump, count, references: &mut dyn Iterator<Item = usize>| {
        report_unused(lump, count, references, placement, sink)
    };
    let root = raw.nodes.is_empty().then_some(Child::Leaf(LeafId(0)));
    let children = raw.nodes.iter().flat_map(|node| [node.front(), node.back()]).chain(root);
    let mut leaves = children.filter_map(|child| match child {
        Child::Leaf(leaf) => Some(leaf.index()),
        Child::Node(_) => None,
    });
    let mut splitters = raw.nodes.iter().map(|node| node.polygon().index());
    let mut materials =
        raw.polygons.iter().filter_map(|polygon| Some(polygon.material_id()?.index()));
    report(Lump::Leaves, raw.leaves.len(), &mut leaves)?;
    report(Lump::Polygons, raw.polygons.len(), &mut splitters)?;
    report(Lump::Materials, raw.materials.len(), &mut materials)
}
