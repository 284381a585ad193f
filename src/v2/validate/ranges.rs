//! Spans and blobs. None shares a record or a byte with another, so whatever follows them all does
//! work in proportion to the file.

use super::report::{At, Flow, Report, at};
use crate::container::{Allowed, Found, Placement, Rule, field};
use crate::format::Lump;
use crate::format::v2::{
    Blob, Cluster, Entity, Extension, Material, Model, Pair, Polygon, RawLevel, Span,
};

pub(super) fn check(raw: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
    let mut triangles = Cursor::over(&raw.triangles);
    for (number, polygon) in raw.polygons.iter().enumerate() {
        triangles.span(at!(Polygons[number], Polygon.triangles), polygon.triangles, report)?;
    }
    let mut polygons = Cursor::over(&raw.polygons);
    for (number, model) in raw.models.iter().enumerate() {
        polygons.span(at!(Models[number], Model.polygons), model.polygons, report)?;
    }
    let mut pairs = Cursor::over(&raw.pairs);
    for (number, entity) in raw.entities.iter().enumerate() {
        pairs.span(at!(Entities[number], Entity.pairs), entity.pairs, report)?;
    }

    let mut bytes = Cursor::over(&raw.bytes);
    for (number, material) in raw.materials.iter().enumerate() {
        bytes.blob(at!(Materials[number], Material.name), material.name, report)?;
        bytes.blob(at!(Materials[number], Material.image), material.image, report)?;
    }
    bytes.pairs(&raw.pairs, report)?;
    let mut listed = Cursor::over(&raw.cluster_polygons);
    for (number, cluster) in raw.clusters.iter().enumerate() {
        listed.span(at!(Clusters[number], Cluster.polygons), cluster.polygons, report)?;
        let at = at!(Clusters[number], Cluster.visible);
        if bytes.blob(at, cluster.visible, report)?
            && !is_whole_row(raw.blob(cluster.visible), raw.clusters.len())
        {
            let allowed = Allowed::Condition("a row that expands to one bit for each cluster");
            report.fault(
                Rule::VisibleRow,
                at(report.placement),
                Found::Bytes(cluster.visible.length.into()),
                allowed,
            )?;
        }
    }
    for (number, extension) in raw.extensions.iter().enumerate() {
        bytes.blob(at!(Extensions[number], Extension.name), extension.name, report)?;
        bytes.blob(at!(Extensions[number], Extension.data), extension.data, report)?;
    }
    Flow::Continue(())
}

/// How far the ranges so far have got through a lump.
pub(crate) struct Cursor {
    end: i64,
    limit: i64,
}

/// Says whether a range is sound. One that is not leaves the cursor where it was.
type Soundness = core::ops::ControlFlow<crate::Fault, bool>;

impl Cursor {
    pub(crate) fn over<T>(lump: &[T]) -> Self {
        Self { end: 0, limit: lump.len() as i64 }
    }

    #[inline]
    pub(crate) fn span(
        &mut self,
        at: impl At,
        Span { start, count }: Span,
        report: &mut Report<'_>,
    ) -> Soundness {
        let at_start = |placement: &Placement| field!(at(placement), Span, start);
        let at_count = |placement: &Placement| field!(at(placement), Span, count);
        self.advance((start.into(), at_start), (count.into(), at_count), 1, report)
    }

    #[inline]
    pub(crate) fn blob(
        &mut self,
        at: impl At,
        Blob { start, length }: Blob,
        report: &mut Report<'_>,
    ) -> Soundness {
        let at_start = |placement: &Placement| field!(at(placement), Blob, start);
        let at_length = |placement: &Placement| field!(at(placement), Blob, length);
        self.advance((start.into(), at_start), (length.into(), at_length), 4, report)
    }

    /// Each key, and then its value.
    pub(crate) fn pairs(&mut self, pairs: &[Pair], report: &mut Report<'_>) -> Flow {
        for (number, pair) in pairs.iter().enumerate() {
            self.blob(at!(Pairs[number], Pair.key), pair.key, report)?;
            self.blob(at!(Pairs[number], Pair.value), pair.value, report)?;
        }
        Flow::Continue(())
    }

    #[inline]
    fn advance(
        &mut self,
        (start, at_start): (i64, impl At),
        (count, at_count): (i64, impl At),
        step: i64,
        report: &mut Report<'_>,
    ) -> Soundness {
        let starts =
            Allowed::Range { min: (self.end + step - 1) / step * step, max: self.limit, step };
        if start > self.limit {
            report.integer(Rule::RangeBounds, at_start, start, starts)?;
        } else if start + count > self.limit {
            report.integer(
                Rule::RangeBounds,
                at_count,
                count,
                Allowed::range(0, self.limit - start),
            )?;
        } else if start < self.end {
            report.integer(Rule::RangeOrder, at_start, start, starts)?;
        } else if start % step != 0 {
            report.integer(Rule::BlobAlignment, at_start, start, starts)?;
        } else {
            self.end = start + count;
            return Soundness::Continue(true);
        }
        Soundness::Continue(false)
    }
}

/// A zero byte is followed by how many zero bytes it stands for, and any other is itself.
fn is_whole_row(row: &[u8], clusters: usize) -> bool {
    let (mut bytes, mut expanded, mut last) = (row.iter(), 0_u64, 0);
    while let Some(&byte) = bytes.next() {
        last = byte;
        expanded += match (byte, (byte == 0).then(|| bytes.next()).flatten()) {
            (1.., _) => 1,
            (0, Some(&run @ 1..)) => u64::from(run),
            (0, _) => return false,
        };
    }
    let spare_bits = clusters.next_multiple_of(8) - clusters;
    expanded == clusters.div_ceil(8) as u64 && last.leading_zeros() as usize >= spare_bits
}
