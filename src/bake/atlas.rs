//! Packs lightmaps into pages, and writes the extension's records.

use glam::{IVec2, Vec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

use super::charts::{Chart, NO_CHART};
use super::finish::Lightmap;
use super::raster::HAIR;
use super::stage::Stage;
use crate::format::light::{
    self, Back, Grid, Layer, LightVertex, Page, Probe, RawLight, Rgb9e5, Style,
};
use crate::format::v2::{Blob, Span, Triangle};

/// Every GPU takes a texture of this size.
const PAGE_SIDE: i32 = 2048;
/// A row is then a multiple of 256 bytes, as a copy from a buffer to a texture must be.
const ROW_STEP: u32 = 64;

/// A chart's steady light, as it is stored.
struct Tile {
    size: IVec2,
    texels: Vec<Rgb9e5>,
    page: usize,
    corner: IVec2,
}

impl Tile {
    /// One that is the same all over needs a single texel.
    fn new((chart, map): (&Chart, &Lightmap)) -> Self {
        let mut texels: Vec<_> =
            map.steady.iter().map(|&texel| Rgb9e5::from_linear(texel.into())).collect();
        let is_even = map.layers.is_empty() && texels.iter().all(|&texel| texel == texels[0]);
        texels.truncate(if is_even { 1 } else { usize::MAX });
        Self {
            size: if is_even { IVec2::ONE } else { chart.size },
            texels,
            page: 0,
            corner: IVec2::ZERO,
        }
    }
}

/// In shelves, from the tallest down. Returns the size of each page.
fn pack(tiles: &mut [Tile]) -> Vec<IVec2> {
    let (mut pages, mut rest) = (Vec::new(), tiles);
    while !rest.is_empty() {
        // A page takes charts that follow each other, so that few draw calls are split.
        let mut area = 0;
        let fitting = rest.iter().take_while(|tile| {
            area += tile.texels.len();
            area as i32 <= PAGE_SIDE * PAGE_SIDE / 8 * 7
        });
        let (own, later) = rest.split_at_mut(fitting.count().max(1));
        let area: usize = own.iter().map(|tile| tile.texels.len()).sum();
        let widest = own
            .iter()
            .map(|tile| tile.size.x as u32)
            .fold((area + area / 4).isqrt() as u32, u32::max);
        let width = (widest.next_multiple_of(ROW_STEP) as i32).min(PAGE_SIDE);
        let mut order: Vec<_> = own.iter_mut().collect();
        order.sort_by_key(|tile| (-tile.size.y, -tile.size.x));
        // Each shelf is its page, the corner of its free part, and its height.
        let mut shelves = Vec::<(usize, IVec2, i32)>::new();
        pages.push(IVec2::new(width, 0));
        for tile in order {
            let has_room = |shelf: &(usize, IVec2, i32)| {
                shelf.1.x + tile.size.x <= width && shelf.2 >= tile.size.y
            };
            let shelf = shelves.iter().position(has_room).unwrap_or_else(|| {
                if pages[pages.len() - 1].y + tile.size.y > PAGE_SIDE {
                    pages.push(IVec2::new(width, 0));
                }
                let page = pages.len() - 1;
                shelves.push((page, IVec2::new(0, pages[page].y), tile.size.y));
                pages[page].y += tile.size.y;
                shelves.len() - 1
            });
            (tile.page, tile.corner, _) = shelves[shelf];
            shelves[shelf].1.x += tile.size.x;
            // What is left above a low chart is a shelf too.
            let (page, _, height) = shelves[shelf];
            if 2 * tile.size.y <= height {
                shelves[shelf].2 = tile.size.y;
                shelves.insert(
                    shelf + 1,
                    (page, tile.corner + IVec2::new(0, tile.size.y), height - tile.size.y),
                );
            }
            if shelves[shelf].1.x + 2 > width {
                shelves.remove(shelf);
            }
        }
        rest = later;
    }
    pages
}

pub fn write(
    stage: &Stage<'_>,
    charts: &[Chart],
    chart_of: &[u32],
    maps: &[Lightmap],
    (grid, probes): (Grid, Vec<Probe>),
) -> RawLight<'static> {
    let mut tiles: Vec<_> = charts.par_iter().zip(maps).map(Tile::new).collect();
    let (sizes, mut raw) = (pack(&mut tiles), RawLight::default());
    let short = |pair: IVec2| [pair.x as u16, pair.y as u16];
    let bytes_of = |texels: &[Rgb9e5]| {
        texels.iter().flat_map(|texel| texel.0.to_le_bytes()).collect::<Vec<_>>()
    };
    let mut pages: Vec<_> =
        sizes.iter().map(|size| vec![Rgb9e5(0); size.element_product() as usize]).collect();
    for tile in &tiles {
        for (y, row) in (tile.corner.y..).zip(tile.texels.chunks(tile.size.x as usize)) {
            pages[tile.page][(y * sizes[tile.page].x + tile.corner.x) as usize..][..row.len()]
                .copy_from_slice(row);
        }
    }
    for (size, texels) in sizes.iter().zip(pages) {
        raw.pages.to_mut().push(Page {
            size: short(*size),
            texels: Blob::push(raw.bytes.to_mut(), &bytes_of(&texels)),
        });
    }
    for (tile, map) in tiles.iter().zip(maps) {
        let first = raw.layers.len();
        for layer in &map.layers {
            let (corner, texels) = (
                short(tile.corner + layer.corner),
                Blob::push(raw.bytes.to_mut(), &bytes_of(&layer.texels)),
            );
            raw.layers.to_mut().push(Layer {
                style: layer.style.into(),
                corner,
                size: short(layer.size),
                texels,
            });
        }
        let (page, layers) = (tile.page as u32, Span::of(first..raw.layers.len()));
        raw.charts.to_mut().push(light::Chart {
            page,
            corner: short(tile.corner),
            size: short(tile.size),
            layers,
        });
    }
    let used =
        raw.layers.iter().map(|layer| layer.style).chain(probes.iter().map(|probe| probe.style));
    for number in used.filter(|&number| number != 0).collect::<BTreeSet<_>>() {
        let pattern = stage.lighting.patterns.get(&(number as u8)).map_or("", String::as_str);
        let is_sound =
            !pattern.is_empty() && pattern.bytes().all(|letter| letter.is_ascii_lowercase());
        let pattern =
            Blob::push(raw.bytes.to_mut(), if is_sound { pattern } else { "m" }.as_bytes());
        raw.styles.to_mut().push(Style { number, pattern });
    }
    let mut numbers = FxHashMap::default();
    for ((triangle, face), &chart) in (0..).zip(&stage.faces).zip(chart_of) {
        let corners = stage.level.triangles()[face.front.unwrap_or(triangle) as usize].corners.map(
            |vertex| {
                *numbers.entry((vertex, chart)).or_insert_with(|| {
                    let uv = (chart != NO_CHART).then(|| {
                        let (tile, position) = (
                            &tiles[chart as usize],
                            stage.level.vertices()[vertex as usize].position,
                        );
                        // A hair inside the outermost texels, no rounding reads the chart next door.
                        let (last, place) = (
                            (tile.size - 1).as_vec2(),
                            charts[chart as usize].place(position.into()),
                        );
                        let inset = (last / 2.0).min(Vec2::splat(HAIR));
                        (tile.corner.as_vec2() + place.clamp(inset, last - inset) + 0.5)
                            / sizes[tile.page].as_vec2()
                    });
                    raw.light_vertices.to_mut().push(LightVertex {
                        vertex,
                        chart: chart.cast_signed(),
                        uv: uv.unwrap_or_default().into(),
                    });
                    raw.light_vertices.len() as u32 - 1
                })
            },
        );
        match face.front {
            Some(triangle) => raw.backs.to_mut().push(Back { triangle, corners }),
            None => raw.triangles.to_mut().push(Triangle { corners }),
        }
    }
    raw.backs.to_mut().sort_unstable_by_key(|back| back.triangle);
    RawLight { grids: vec![grid].into(), probes: probes.into(), ..raw }
}
