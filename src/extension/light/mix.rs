//! Adding light styles to a copy of a page.

use core::ops::Range;

use super::{Light, StyleValues};
use crate::format::light::{Layer, Rgb9e5};

/// Some texels of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    /// The column and the row of the first.
    pub corner: [u32; 2],
    /// Its width and its height.
    pub size: [u32; 2],
}

impl Light<'_> {
    /// Changes `texels`, a copy of a page that has the styles at the values `before`, to have them at
    /// the values `now`. It allocates nothing, and rewrites only the charts in which a style has
    /// changed. `changed` is told each rectangle that it has rewritten, to upload.
    ///
    /// A fresh copy of a page has the values `StyleValues::only(0)`. Style 0 is always taken as 1.
    /// Nothing is done if there is no such page, or `texels` is not as long as it is.
    ///
    /// ```
    /// use absp::level::StyleValues;
    ///
    /// # let bytes = include_bytes!("../../../spec/conformance/light/valid/tiny.absp");
    /// # let level = absp::Level::from_bytes(bytes)?;
    /// let light = level.light()?.unwrap();
    /// let (mut texels, mut before) = (light.pages().next().unwrap().texels.to_vec(), StyleValues::only(0));
    /// let mut uploads = 0;
    /// for frame in 0..4 {
    ///     let now = light.styles_at(f64::from(frame) / 60.0);
    ///     light.mix(0, &before, &now, &mut texels, |_rectangle| uploads += 1);
    ///     before = now;
    /// }
    /// assert_eq!(uploads, 1);
    /// # Ok::<(), absp::Fault>(())
    /// ```
    pub fn mix(
        &self,
        page: usize,
        before: &StyleValues,
        now: &StyleValues,
        texels: &mut [u8],
        mut changed: impl FnMut(Rectangle),
    ) {
        let Some(steady) = self.pages().nth(page).filter(|page| page.texels.len() == texels.len())
        else {
            return;
        };
        for chart in self.raw.charts.iter().filter(|chart| chart.page as usize == page) {
            let layers = self.layers_of(chart);
            if layers.iter().all(|layer| before[layer.style as u8] == now[layer.style as u8]) {
                continue;
            }
            for row in layers.iter().flat_map(|layer| rows(layer, steady.size[0])) {
                texels[row.clone()].copy_from_slice(&steady.texels[row]);
            }
            for layer in layers.iter().filter(|layer| now[layer.style as u8] != 0.0) {
                let own = self.bytes[layer.texels.range()].chunks(4 * usize::from(layer.size[0]));
                for (row, own) in rows(layer, steady.size[0]).zip(own) {
                    add(&mut texels[row], own, now[layer.style as u8]);
                }
            }
            let corner = [0, 1]
                .map(|axis| layers.iter().fold(u16::MAX, |least, one| least.min(one.corner[axis])));
            let size = [0, 1].map(|axis| {
                layers
                    .iter()
                    .fold(0, |most, one| most.max(one.corner[axis] + one.size[axis] - corner[axis]))
            });
            changed(Rectangle { corner: corner.map(u32::from), size: size.map(u32::from) });
        }
    }
}

/// The bytes that each row of a layer covers, in a page of this width.
fn rows(layer: &Layer, width: u32) -> impl Iterator<Item = Range<usize>> {
    let ([x, y], [across, down]) = (layer.corner.map(usize::from), layer.size.map(usize::from));
    (y..y + down)
        .map(move |row| 4 * (row * width as usize + x))
        .map(move |start| start..start + 4 * across)
}

fn add(row: &mut [u8], layer: &[u8], value: f32) {
    let colour = |texel: &[u8; 4]| Rgb9e5(u32::from_le_bytes(*texel)).to_linear();
    for (texel, added) in row.as_chunks_mut().0.iter_mut().zip(layer.as_chunks().0) {
        let ([r, g, b], [x, y, z]) = (colour(texel), colour(added));
        *texel = Rgb9e5::from_linear([r + value * x, g + value * y, b + value * z]).0.to_le_bytes();
    }
}
