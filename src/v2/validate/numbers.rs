//! Floats.

use super::report::{At, Flow, Report, at};
use crate::container::{Allowed, Found, Placement, Rule, field};
use crate::format::v2::{BvhNode, Cluster, Model, Node, Plane, RawLevel};
use crate::format::{Bounds, Lump, Vertex};

/// With planes in these ranges, no product of a query overflows or vanishes in binary64. They
/// hold every plane that version 1 can derive from `f32` corners.
const NORMAL_SIZES: core::ops::RangeInclusive<f64> = 1e-100..=1e100;
const MAX_DISTANCE: f64 = 1e150;

pub(super) fn check(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    for (number, node) in raw.nodes.iter().enumerate() {
        if !node.distance.is_finite() {
            not_finite(
                Rule::NumberFinite,
                at!(Nodes[number], Node.distance),
                node.distance,
                report,
            )?;
        }
    }
    for (number, &Plane { normal, distance }) in raw.planes.iter().enumerate() {
        let fits = |size: &f64| size.abs() <= *NORMAL_SIZES.end();
        if !normal.iter().all(fits) || !normal.iter().any(|size| NORMAL_SIZES.contains(&size.abs()))
        {
            let location = at!(Planes[number], Plane.normal)(report.placement);
            let allowed = Allowed::Condition("a normal whose largest component is 1e-100 to 1e100");
            let largest = normal.into_iter().max_by(|a, b| a.abs().total_cmp(&b.abs()));
            report.fault(
                Rule::PlaneRange,
                location,
                Found::Double(largest.unwrap_or(0.0)),
                allowed,
            )?;
        }
        if !(-MAX_DISTANCE..=MAX_DISTANCE).contains(&distance) {
            let location = at!(Planes[number], Plane.distance)(report.placement);
            report.fault(
                Rule::PlaneRange,
                location,
                Found::Double(distance),
                Allowed::Condition("-1e150 to 1e150"),
            )?;
        }
    }
    for (number, vertex) in raw.vertices.iter().enumerate() {
        if !all_finite::<8>(zerocopy::transmute_ref!(vertex)) {
            finite(
                Rule::VertexFinite,
                at!(Vertices[number], Vertex.position),
                &vertex.position,
                report,
            )?;
            finite(
                Rule::VertexFinite,
                at!(Vertices[number], Vertex.normal),
                &vertex.normal,
                report,
            )?;
            finite(Rule::VertexFinite, at!(Vertices[number], Vertex.uv), &vertex.uv, report)?;
        }
    }
    for (number, node) in raw.bvh.iter().enumerate() {
        finite(Rule::NumberFinite, at!(Bvh[number], BvhNode.min_x), &node.min_x, report)?;
        finite(Rule::NumberFinite, at!(Bvh[number], BvhNode.min_y), &node.min_y, report)?;
        finite(Rule::NumberFinite, at!(Bvh[number], BvhNode.min_z), &node.min_z, report)?;
        finite(Rule::NumberFinite, at!(Bvh[number], BvhNode.max_x), &node.max_x, report)?;
        finite(Rule::NumberFinite, at!(Bvh[number], BvhNode.max_y), &node.max_y, report)?;
        finite(Rule::NumberFinite, at!(Bvh[number], BvhNode.max_z), &node.max_z, report)?;
    }
    for (number, model) in raw.models.iter().enumerate() {
        bounds(at!(Models[number], Model.bounds), &model.bounds, report)?;
        finite(Rule::NumberFinite, at!(Models[number], Model.origin), &model.origin, report)?;
    }
    for (number, cluster) in raw.clusters.iter().enumerate() {
        bounds(at!(Clusters[number], Cluster.bounds), &cluster.bounds, report)?;
    }
    Flow::Continue(())
}

/// Has no early exit, so that it compiles to a few vector instructions.
#[inline]
fn all_finite<const N: usize>(floats: &[f32; N]) -> bool {
    floats.iter().fold(true, |finite, float| finite & float.is_finite())
}

#[inline]
fn finite<const N: usize>(
    rule: Rule,
    at: impl At,
    floats: &[f32; N],
    report: &mut Report<'_>,
) -> Flow {
    if !all_finite(floats) {
        for (index, &float) in floats.iter().enumerate().filter(|(_, float)| !float.is_finite()) {
            not_finite(
                rule,
                |placement: &Placement| at(placement).element::<f32>(index),
                float,
                report,
            )?;
        }
    }
    Flow::Continue(())
}

#[cold]
fn not_finite(rule: Rule, at: impl At, float: f32, report: &mut Report<'_>) -> Flow {
    report.fault(
        rule,
        at(report.placement),
        Found::Float(float),
        Allowed::Condition("a finite number"),
    )
}

fn bounds(at: impl At, Bounds { min, max }: &Bounds, report: &mut Report<'_>) -> Flow {
    let at_max = |placement: &Placement| field!(at(placement), Bounds, max);
    finite(
        Rule::NumberFinite,
        |placement: &Placement| field!(at(placement), Bounds, min),
        min,
        report,
    )?;
    finite(Rule::NumberFinite, at_max, max, report)?;
    for axis in (0..3).filter(|&axis| all_finite(&[min[axis], max[axis]]) && max[axis] < min[axis])
    {
        let location = at_max(report.placement).element::<f32>(axis);
        report.fault(
            Rule::BoundsOrder,
            location,
            Found::Float(max[axis]),
            Allowed::Condition("no less than the minimum"),
        )?;
    }
    Flow::Continue(())
}
