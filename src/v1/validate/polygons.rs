//! Errors within one polygon.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use crate::container::{Allowed, Fault, Found, Location, Placement, Rule, Sink, field};
use crate::format::v1::RawMap;
use crate::format::{Lump, Polygon, PolygonId, Vertex};

/// Returns the polygons that have no plane, in order. That is an error only for a splitter, but
/// finding it here reads each polygon once.
pub(super) fn check(
    raw: &RawMap<'_>,
    placement: &Placement,
    sink: Sink<'_>,
) -> ControlFlow<Fault, Vec<PolygonId>> {
    let mut planeless = Vec::new();
    for (number, polygon) in raw.polygons.iter().enumerate() {
        let here = || placement.record(Lump::Polygons, number);
        if has_valid_vertex_count(polygon) {
            if !has_finite_vertices(polygon) {
                report_floats(polygon, &here(), sink)?;
            } else if polygon.plane_normal() == [0.0; 3] {
                planeless.push(PolygonId(number as u32));
            }
        } else {
            let allowed =
                Allowed::range(Polygon::MIN_VERTICES as i64, Polygon::MAX_VERTICES as i64);
            let location = field!(here(), Polygon, vertex_count);
            sink(Fault::new(Rule::VertexCount, location, polygon.vertex_count.into(), allowed))?;
        }
        check_indices(polygon, here, sink)?;
        if !(-1..raw.materials.len() as i64).contains(&polygon.material.into()) {
            let allowed = Allowed::index(-1, raw.materials.len());
            let location = field!(here(), Polygon, material);
            sink(Fault::new(Rule::MaterialIndex, location, polygon.material.into(), allowed))?;
        }
    }
    ControlFlow::Continue(planeless)
}

pub(super) fn has_valid_vertex_count(polygon: &Polygon) -> bool {
    polygon.used_vertices().len() >= Polygon::MIN_VERTICES
}

/// Has no early exit, so that it compiles to a few vector instructions.
pub(super) fn has_finite_vertices(polygon: &Polygon) -> bool {
    let vertices = polygon.used_vertices().iter();
    vertices.fold(true, |finite, vertex| {
        let floats: &[f32; 8] = zerocopy::transmute_ref!(vertex);
        floats.iter().fold(finite, |finite, float| finite & float.is_finite())
    })
}

#[cold]
fn report_floats(polygon: &Polygon, here: &Location, sink: Sink<'_>) -> ControlFlow<Fault> {
    for (slot, vertex) in polygon.used_vertices().iter().enumerate() {
        let corner = || field!(here.clone(), Polygon, vertices).element::<Vertex>(slot);
        let arrays = [
            (&vertex.position[..], field!(corner(), Vertex, position)),
            (&vertex.normal[..], field!(corner(), Vertex, normal)),
            (&vertex.uv[..], field!(corner(), Vertex, uv)),
        ];
        for (floats, array) in arrays {
            for (index, &float) in floats.iter().enumerate().filter(|(_, float)| !float.is_finite())
            {
                let location = array.clone().element::<f32>(index);
                let allowed = Allowed::Condition("a finite number");
                sink(Fault::new(Rule::VertexFinite, location, Found::Float(float), allowed))?;
            }
        }
    }
    ControlFlow::Continue(())
}

#[inline]
fn check_indices(
    polygon: &Polygon,
    here: impl Fn() -> Location,
    sink: Sink<'_>,
) -> ControlFlow<Fault> {
    let count = polygon.index_count;
    if !(0..=Polygon::MAX_INDICES as i32).contains(&count) || count % 3 != 0 {
        let allowed = Allowed::Range { min: 0, max: Polygon::MAX_INDICES as i64, step: 3 };
        let location = field!(here(), Polygon, index_count);
        return sink(Fault::new(Rule::IndexCount, location, count.into(), allowed));
    }
    // A wrong vertex count is one fault, not one for each index as well.
    let vertices = match has_valid_vertex_count(polygon) {
        true => polygon.used_vertices().len(),
        false => Polygon::MAX_VERTICES,
    };
    let out_of_range = |index: i16| index.cast_unsigned() >= vertices as u16;
    // Nearly always every slot is in range, used or not, and that needs no loop to see.
    if !polygon.indices.iter().fold(false, |any, &index| any | out_of_range(index)) {
        return ControlFlow::Continue(());
    }
    for (slot, &index) in polygon.used_indices().iter().enumerate() {
        if out_of_range(index) {
            let location = field!(here(), Polygon, indices).element::<i16>(slot);
            let found = Found::Integer(index.into());
            sink(Fault::new(Rule::IndexRange, location, found, Allowed::index(0, vertices)))?;
        }
    }
    ControlFlow::Continue(())
}
