use core::ops::Range;
use zerocopy::IntoBytes;

use super::StyleValues;
use crate::container::Fault;
use crate::extension::open;
use crate::format::TriangleId;
use crate::format::light::{Chart, Layer, LightVertex, RawLight, Rgb9e5};
use crate::format::v2::{RawLevel, Triangle};

/// A level's baked light, from [`Level::light`](crate::Level::light).
///
/// Light is linear, and multiplies the linear colour of a surface: 1 shows a texture as it is.
#[derive(Clone, PartialEq, Eq)]
pub struct Light<'l> {
    pub(super) raw: RawLight<'l>,
    pub(super) bytes: &'l [u8],
}

/// One side of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TriangleSide {
    /// That from which its corners run anticlockwise.
    #[default]
    Front,
    /// The other, which is drawn only if its material is two-sided.
    Back,
}

/// A lightmap, with no style added.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PageRef<'l> {
    /// Its width and its height.
    pub size: [u32; 2],
    /// An [`Rgb9e5`] for each texel, little-endian, in rows from the top. A GPU can sample it unchanged.
    pub texels: &'l [u8],
}

impl<'l> Light<'l> {
    pub(crate) fn open(level: &'l RawLevel<'_>) -> Result<Option<Self>, Fault> {
        Ok(open(level)?.map(|opened| Self { raw: opened.raw, bytes: opened.bytes }))
    }

    /// Its records.
    pub fn as_raw(&self) -> &RawLight<'l> {
        &self.raw
    }

    /// The vertices to draw with, in place of the level's. Each names one of those.
    pub fn vertices(&self) -> &[LightVertex] {
        &self.raw.light_vertices
    }

    /// One for each of the level's, over those vertices. So each draw call has the same range here.
    pub fn triangles(&self) -> &[Triangle] {
        &self.raw.triangles
    }

    /// The same in the host's byte order, to upload as an index buffer.
    pub fn index_bytes(&self) -> &[u8] {
        self.raw.triangles.as_bytes()
    }

    /// The lightmaps. Most levels have one.
    pub fn pages(&self) -> impl ExactSizeIterator<Item = PageRef<'l>> + Clone {
        (0..self.raw.pages.len()).map(|page| self.page(page))
    }

    pub(super) fn page(&self, page: usize) -> PageRef<'l> {
        let page = &self.raw.pages[page];
        PageRef { size: page.size.map(u32::from), texels: &self.bytes[page.texels.range()] }
    }

    /// The light vertices of one side of a triangle, in the order of the level's corners. A back that
    /// has no light of its own has the front's.
    pub fn corners(&self, triangle: TriangleId, side: TriangleSide) -> Option<[u32; 3]> {
        let backs = if side == TriangleSide::Back { &self.raw.backs[..] } else { &[] };
        match backs.binary_search_by_key(&triangle.0, |back| back.triangle) {
            Ok(index) => Some(backs[index].corners),
            Err(_) => Some(self.raw.triangles.get(triangle.index())?.corners),
        }
    }

    /// The number of the page that lights it. One with none, such as the sky's, is drawn unlit.
    pub fn page_of(&self, triangle: TriangleId, side: TriangleSide) -> Option<usize> {
        Some(self.chart_of(self.corners(triangle, side)?)?.page as usize)
    }

    /// Splits the range of a [`DrawCall`](crate::level::DrawCall) where the page of the fronts changes.
    pub fn by_page(
        &self,
        indices: Range<u32>,
    ) -> impl Iterator<Item = (Option<usize>, Range<u32>)> {
        let mut rest = indices.start / 3..(indices.end / 3).min(self.raw.triangles.len() as u32);
        core::iter::from_fn(move || {
            let (first, page) =
                (rest.start, self.page_of(TriangleId(rest.clone().next()?), TriangleSide::Front));
            rest.start = rest
                .clone()
                .find(|&next| self.page_of(TriangleId(next), TriangleSide::Front) != page)
                .unwrap_or(rest.end);
            Some((page, 3 * first..3 * rest.start))
        })
    }

    /// The light at the point of a triangle that has these barycentric `weights`, filtered as a GPU
    /// would. None if it has no lightmap.
    pub fn on_triangle(
        &self,
        triangle: TriangleId,
        side: TriangleSide,
        weights: [f32; 3],
        values: &StyleValues,
    ) -> Option<[f32; 3]> {
        let corners = self.corners(triangle, side)?;
        let chart = self.chart_of(corners)?;
        let page = self.page(chart.page as usize);
        let [columns, rows] = [0, 1].map(|axis| {
            let along = |corner: usize| self.raw.light_vertices[corners[corner] as usize].uv[axis];
            let uv: f32 = (0..3).map(|corner| weights[corner] * along(corner)).sum();
            let [first, count] = [chart.corner[axis], chart.size[axis]];
            let at = (uv * page.size[axis] as f32 - 0.5)
                .max(first.into())
                .min((first + count - 1).into());
            let past = at - f32::from(at as u16);
            [(at as u16, 1.0 - past), ((at as u16 + 1).min(first + count - 1), past)]
        });
        let mut light = [0.0; 3];
        let mut add = |texels: &[u8], corner: [u16; 2], [width, height]: [u32; 2], value: f32| {
            for ((x, across), (y, down)) in
                rows.into_iter().flat_map(|row| columns.map(|column| (column, row)))
            {
                let [x, y] = [x.wrapping_sub(corner[0]), y.wrapping_sub(corner[1])].map(u32::from);
                if x < width && y < height {
                    let texel = texel_at(texels, (y * width + x) as usize);
                    (0..3).for_each(|channel| {
                        light[channel] += value * across * down * texel[channel]
                    });
                }
            }
        };
        add(page.texels, [0; 2], page.size, values[0]);
        for layer in self.layers_of(chart) {
            add(
                &self.bytes[layer.texels.range()],
                layer.corner,
                layer.size.map(u32::from),
                values[layer.style as u8],
            );
        }
        Some(light)
    }

    fn chart_of(&self, [corner, ..]: [u32; 3]) -> Option<&Chart> {
        self.raw.charts.get(usize::try_from(self.raw.light_vertices[corner as usize].chart).ok()?)
    }

    pub(super) fn layers_of(&self, chart: &Chart) -> &[Layer] {
        &self.raw.layers[chart.layers.range()]
    }
}

#[inline]
fn texel_at(texels: &[u8], index: usize) -> [f32; 3] {
    Rgb9e5(u32::from_le_bytes(texels.as_chunks().0[index])).to_linear()
}

impl core::fmt::Debug for Light<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Light")
            .field("pages", &self.raw.pages)
            .field("charts", &self.raw.charts.len())
            .field("styles", &self.raw.styles.len())
            .field("probes", &self.raw.probes.len())
            .finish()
    }
}

impl core::fmt::Debug for PageRef<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("PageRef").field("size", &self.size).finish_non_exhaustive()
    }
}
