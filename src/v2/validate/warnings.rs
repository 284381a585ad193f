//! What is safe to load, but probably a mistake. The records have no error.

use alloc::vec;

use super::report::{Flow, Report};
use crate::container::{Allowed, Found, Rule, report_unused};
use crate::format::v2::{BvhChild, RawLevel};
use crate::format::{Bounds, Lump};

pub(super) fn check(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    check_cover(raw, report)?;
    check_use(raw, report)
}

/// A hierarchy, by its model and whether it is that of the sheets, and the part of space in which
/// a walk of it gets to some child.
type Reach = (usize, bool, Bounds);

/// A polygon that a walk of its model's hierarchy can miss may be passed through, or go unnamed.
fn check_cover(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    let mut of_node = vec![None::<Reach>; raw.bvh.len()];
    let mut of_polygon = vec![None::<Reach>; raw.polygons.len()];
    for (number, model) in raw.models.iter().enumerate() {
        for (root, is_sheets) in [(model.faces, false), (model.sheets, true)] {
            if let Ok(root) = usize::try_from(root) {
                of_node[root] = Some((number, is_sheets, model.bounds));
            }
        }
    }
    for (number, node) in raw.bvh.iter().enumerate() {
        for (child, bounds) in (0..4).filter_map(|slot| node.child(slot)) {
            let reach = of_node[number]
                .map(|(model, is_sheets, above)| (model, is_sheets, above.intersection(bounds)));
            match child {
                BvhChild::Node(node) => of_node[node as usize] = reach,
                BvhChild::Polygon(polygon) => of_polygon[polygon.index()] = reach,
            }
        }
    }
    for (number, model) in raw.models.iter().enumerate() {
        for index in model.polygons.range() {
            let polygon = &raw.polygons[index];
            let (bounds, is_sheet) = (raw.bounds_of(polygon.triangles), !polygon.sheet.is_empty());
            let is_covered = match of_polygon[index] {
                Some((model, is_sheets, reach)) => {
                    (model, is_sheets) == (number, is_sheet)
                        && bounds.is_none_or(|own| reach.intersection(own) == own)
                }
                None => bounds.is_none() || !(is_sheet || polygon.is_drawn()),
            };
            if !is_covered {
                let allowed = Allowed::Condition(
                    "one in its model's own hierarchy, inside each box above it",
                );
                report.fault(
                    Rule::BvhCover,
                    report.record(Lump::Polygons, index),
                    Found::Uncovered,
                    allowed,
                )?;
            }
        }
    }
    Flow::Continue(())
}

fn check_use(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    let mut unused = |lump, references: &mut dyn Iterator<Item = usize>| {
        report_unused(lump, raw.count(lump), references, report.placement, report.sink)
    };
    let roots = raw.models.iter().map(|model| model.root).chain([raw.settings[0].cluster_root]);
    let children = raw.nodes.iter().flat_map(|node| node.children).chain(roots);
    unused(Lump::Leaves, &mut children.filter_map(|child| usize::try_from(!child).ok()))?;
    unused(Lump::Polygons, &mut raw.models.iter().flat_map(|model| model.polygons.range()))?;
    unused(
        Lump::Materials,
        &mut raw.polygons.iter().filter_map(|polygon| polygon.material.try_into().ok()),
    )?;
    unused(Lump::Planes, &mut raw.nodes.iter().filter_map(|node| node.plane.try_into().ok()))?;
    let corners = raw.triangles.iter().flat_map(|triangle| triangle.corners);
    unused(Lump::Vertices, &mut corners.map(|corner| corner as usize))?;
    unused(
        Lump::Triangles,
        &mut raw.polygons.iter().flat_map(|polygon| polygon.triangles.range()),
    )?;
    unused(Lump::Pairs, &mut raw.entities.iter().flat_map(|entity| entity.pairs.range()))?;
    unused(
        Lump::ClusterPolygons,
        &mut raw.clusters.iter().flat_map(|cluster| cluster.polygons.range()),
    )
}
