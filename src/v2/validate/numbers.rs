//! Floats.

use core::array;
use zerocopy::transmute_ref;

use super::report::{At, Flow, Report, at, failing};
use crate::container::{Allowed, Found, Placement, Rule, field};
use crate::format::v2::{BvhNode, Cluster, Model, Node, Plane, RawLevel};
use crate::format::{Bounds, Lump, Vertex};

/// With planes in these ranges, no product of a query overflows or vanishes in binary64. They
/// hold every plane that version 1 can derive from `f32` corners.
const NORMAL_SIZES: [f64; 2] = [1e-100, 1e100];
const MAX_DISTANCE: f64 = 1e150;

pub(super) fn check(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    for (number, node) in failing(&raw.nodes, |node| node.distance.is_finite()) {
        not_finite(Rule::NumberFinite, at!(Nodes[number], Node.distance), node.distance, report)?;
    }
    let is_in_range = |plane: &Plane| is_normal(plane.normal) & is_distance(plane.distance);
    for (number, &Plane { normal, distance }) in failing(&raw.planes, is_in_range) {
        if !is_normal(normal) {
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
        if !is_distance(distance) {
            let location = at!(Planes[number], Plane.distance)(report.placement);
            report.fault(
                Rule::PlaneRange,
                location,
                Found::Double(distance),
                Allowed::Condition("-1e150 to 1e150"),
            )?;
        }
    }
    for (number, vertex) in
        failing(&raw.vertices, |vertex| all_finite::<4>(transmute_ref!(vertex) as &[_; 2]))
    {
        let rule = Rule::VertexFinite;
        finite(rule, at!(Vertices[number], Vertex.position), &vertex.position, report)?;
        finite(rule, at!(Vertices[number], Vertex.normal), &vertex.normal, report)?;
        finite(rule, at!(Vertices[number], Vertex.uv), &vertex.uv, report)?;
    }
    let has_finite_boxes = |node: &BvhNode| {
        all_finite(&[node.min_x, node.min_y, node.min_z, node.max_x, node.max_y, node.max_z])
    };
    for (number, node) in failing(&raw.bvh, has_finite_boxes) {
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

#[inline]
fn is_normal(normal: [f64; 3]) -> bool {
    let ([x, y, z], [least, most]) = (normal.map(f64::abs), NORMAL_SIZES);
    (x <= most) & (y <= most) & (z <= most) & ((x >= least) | (y >= least) | (z >= least))
}

#[inline]
fn is_distance(distance: f64) -> bool {
    distance.abs() <= MAX_DISTANCE
}

/// Zero times anything but a finite number is NaN, and that stays in a sum.
#[inline]
fn all_finite<const N: usize>(rows: &[[f32; N]]) -> bool {
    let add = |sums: [f32; N], row: &[f32; N]| array::from_fn(|at| sums[at] + 0.0 * row[at]);
    rows.iter().fold([-0.0; N], add).iter().fold(true, |finite, sum| finite & !sum.is_nan())
}

#[inline]
fn finite(rule: Rule, at: impl At, floats: &[f32], report: &mut Report<'_>) -> Flow {
    for (index, &float) in floats.iter().enumerate().filter(|(_, float)| !float.is_finite()) {
        not_finite(
            rule,
            |placement: &Placement| at(placement).element::<f32>(index),
            float,
            report,
        )?;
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
    for axis in
        (0..3).filter(|&axis| max[axis] < min[axis] && all_finite(&[[min[axis], max[axis]]]))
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
