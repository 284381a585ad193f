//! What `absp.light` says, word by word from its specification, and the light that follows from it.

use absp::RawLevel;

use super::{Data, blob, words};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lit {
    /// Each is a vertex, a chart and the second texture coordinates.
    pub vertices: Vec<(u32, i32, [f32; 2])>,
    pub triangles: Vec<[u32; 3]>,
    /// Each is a triangle and the corners.
    pub backs: Vec<(u32, [u32; 3])>,
    pub charts: Vec<Chart>,
    /// Their styles and corners are 0.
    pub pages: Vec<Texels>,
    pub styles: Vec<(u32, Vec<u8>)>,
    /// Each is an origin, a spacing and the counts.
    pub grids: Vec<([f32; 3], [f32; 3], [u32; 3])>,
    /// Each is a point, a style and the sides.
    pub probes: Vec<(u32, u32, [u32; 6])>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Chart {
    pub page: u32,
    pub corner: [u16; 2],
    pub size: [u16; 2],
    pub layers: Vec<Texels>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texels {
    pub style: u32,
    pub corner: [u16; 2],
    pub size: [u16; 2],
    pub texels: Vec<u32>,
}

/// Each channel is in 256ths.
pub const fn colour(red: u32, green: u32, blue: u32) -> u32 {
    red | green << 9 | blue << 18 | 16 << 27
}

pub fn linear(word: u32) -> [f64; 3] {
    [0, 9, 18].map(|shift| f64::from(word >> shift & 511) * 2_f64.powi((word >> 27) as i32 - 24))
}

fn pair([low, high]: [u16; 2]) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

fn add(sum: [f64; 3], weight: f64, colour: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|channel| sum[channel] + weight * colour[channel])
}

impl Lit {
    /// Gives each triangle of a level light vertices of its own. `place` is told its number and a corner's.
    pub fn cover(
        &mut self,
        level: &RawLevel<'_>,
        mut place: impl FnMut(usize, usize) -> (i32, [f32; 2]),
    ) {
        for (number, triangle) in level.triangles.iter().enumerate() {
            self.triangles.push([0, 1, 2].map(|corner| {
                let (chart, uv) = place(number, corner);
                self.vertices.push((triangle.corners[corner], chart, uv));
                self.vertices.len() as u32 - 1
            }));
        }
    }

    /// Gives a triangle a back, in a chart.
    pub fn add_back(&mut self, triangle: usize, chart: i32) {
        let corners = self.triangles[triangle].map(|corner| {
            let (vertex, _, [u, v]) = self.vertices[corner as usize];
            self.vertices.push((vertex, chart, [v, u]));
            self.vertices.len() as u32 - 1
        });
        self.backs.push((triangle as u32, corners));
    }

    pub fn data(&self) -> Data {
        let mut lumps = vec![Vec::new(); 10];
        for &(vertex, chart, [u, v]) in &self.vertices {
            lumps[0].extend(words(&[vertex, chart as u32, u.to_bits(), v.to_bits()]));
        }
        lumps[1] = words(self.triangles.as_flattened());
        lumps[8] = self
            .backs
            .iter()
            .flat_map(|&(triangle, [a, b, c])| words(&[triangle, a, b, c]))
            .collect();
        for Texels { size, texels, .. } in &self.pages {
            let texels = blob(&mut lumps[9], &words(texels));
            lumps[3].extend([words(&[pair(*size)]), texels].concat());
        }
        for Chart { page, corner, size, layers } in &self.charts {
            let first = lumps[4].len() as u32 / 20;
            lumps[2].extend(words(&[
                *page,
                pair(*corner),
                pair(*size),
                first,
                layers.len() as u32,
            ]));
            for Texels { style, corner, size, texels } in layers {
                let texels = blob(&mut lumps[9], &words(texels));
                lumps[4].extend([words(&[*style, pair(*corner), pair(*size)]), texels].concat());
            }
        }
        for (number, pattern) in &self.styles {
            let pattern = blob(&mut lumps[9], pattern);
            lumps[5].extend([words(&[*number]), pattern].concat());
        }
        for &([x, y, z], [a, b, c], counts) in &self.grids {
            lumps[6]
                .extend([words(&[x, y, z, a, b, c].map(f32::to_bits)), words(&counts)].concat());
        }
        for &(point, style, sides) in &self.probes {
            lumps[7].extend([words(&[point, style]), words(&sides)].concat());
        }
        Data { magic: *b"ALIT", lumps }
    }

    /// One style's light at a point of a triangle: the sum of all its texels, each under a tent.
    pub fn on_triangle(
        &self,
        triangle: usize,
        is_back: bool,
        weights: [f32; 3],
        style: u32,
    ) -> Option<[f64; 3]> {
        let back = self.backs.iter().find(|back| is_back && back.0 as usize == triangle);
        let corners = back
            .map_or(self.triangles[triangle], |back| back.1)
            .map(|corner| self.vertices[corner as usize]);
        let chart = &self.charts[usize::try_from(corners[0].1).ok()?];
        let page = &self.pages[chart.page as usize];
        let at = [0, 1].map(|axis| {
            let uv: f64 = (0..3)
                .map(|corner| f64::from(weights[corner]) * f64::from(corners[corner].2[axis]))
                .sum();
            let first = f64::from(chart.corner[axis]);
            (uv * f64::from(page.size[axis]) - 0.5)
                .clamp(first, first + f64::from(chart.size[axis]) - 1.0)
        });
        let mut sum = [0.0; 3];
        for Texels { corner, size, texels, .. } in
            chart.layers.iter().chain([page]).filter(|it| it.style == style)
        {
            for (number, &texel) in (0_u32..).zip(texels) {
                let own = [number % u32::from(size[0]), number / u32::from(size[0])];
                let tent = |axis: usize| {
                    (1.0 - (f64::from(own[axis] + u32::from(corner[axis])) - at[axis]).abs())
                        .max(0.0)
                };
                sum = add(sum, tent(0) * tent(1), linear(texel));
            }
        }
        Some(sum)
    }

    /// One style's light on a surface with a unit normal, at a point that is in no plane of the grid.
    pub fn in_grid(&self, point: [f32; 3], normal: [f32; 3], style: u32) -> Option<[f64; 3]> {
        let &(origin, spacing, counts) = self.grids.first()?;
        let (mut sum, mut total) = ([0.0; 3], 0.0);
        for &(number, own, sides) in &self.probes {
            let steps = [
                number % counts[0],
                number / counts[0] % counts[1],
                number / counts[0] / counts[1],
            ];
            let tent = |axis: usize| {
                let at =
                    (f64::from(point[axis]) - f64::from(origin[axis])) / f64::from(spacing[axis]);
                (1.0 - (at.clamp(0.0, f64::from(counts[axis] - 1)) - f64::from(steps[axis])).abs())
                    .max(0.0)
            };
            let weight = tent(0) * tent(1) * tent(2);
            total += if own == 0 { weight } else { 0.0 };
            for axis in (0..3).filter(|_| own == style) {
                let side = sides[if normal[axis] < 0.0 { axis + 3 } else { axis }];
                sum = add(sum, weight * f64::from(normal[axis]).powi(2), linear(side));
            }
        }
        (total > 0.0).then(|| sum.map(|channel| channel / total))
    }
}

/// For [`tiny`](crate::records::v2::fixtures::tiny): a floor that is red at one end, with a corner that flickers.
pub fn tiny(level: &RawLevel<'_>) -> Lit {
    let (red, white, grey) = (colour(256, 64, 0), colour(256, 256, 256), colour(64, 64, 64));
    let layer = Texels { style: 5, corner: [1, 1], size: [1, 1], texels: vec![colour(0, 0, 128)] };
    let place = |vertex: &absp::format::Vertex| {
        [0.25 + vertex.position[0] / 8.0, 0.25 + vertex.position[1] / 4.0]
    };
    Lit {
        vertices: (0..)
            .zip(&*level.vertices)
            .map(|(number, vertex)| (number, 0, place(vertex)))
            .collect(),
        triangles: level.triangles.iter().map(|triangle| triangle.corners).collect(),
        backs: Vec::new(),
        charts: vec![Chart { page: 0, corner: [0, 0], size: [2, 2], layers: vec![layer] }],
        pages: vec![Texels {
            size: [2, 2],
            texels: vec![red, white, red, grey],
            ..Texels::default()
        }],
        styles: vec![(5, b"maz".into())],
        grids: vec![([1.0, 1.0, 0.5], [2.0; 3], [2, 1, 1])],
        probes: vec![
            (0, 0, [white, red, white, red, red, grey]),
            (1, 0, [white; 6]),
            (1, 5, [colour(0, 0, 64); 6]),
        ],
    }
}

/// With all that is odd and allowed: two pages, backs, a triangle with no chart, coordinates outside their
/// chart, two layers of one style, a style with no record, the extreme texels, and gaps in the grid.
pub fn complete(level: &RawLevel<'_>) -> Lit {
    let texels = |style, corner, size @ [width, height]: [u16; 2]| {
        let texels = (0..u32::from(width * height))
            .map(|n| colour((37 * n + 11 * style) % 512, 511 - 19 * n, 3 * n));
        Texels { style, corner, size, texels: texels.collect() }
    };
    let layers =
        vec![texels(255, [1, 0], [3, 2]), texels(1, [2, 1], [1, 2]), texels(1, [1, 1], [2, 1])];
    let probes = [(0, 0), (1, 0), (1, 1), (1, 255), (4, 0), (7, 0), (7, 40), (10, 0)];
    let mut lit = Lit {
        charts: vec![
            Chart { page: 0, corner: [1, 0], size: [4, 3], layers },
            Chart { page: 1, corner: [0, 0], size: [2, 1], layers: Vec::new() },
            Chart {
                page: 0,
                corner: [0, 2],
                size: [1, 1],
                layers: vec![texels(40, [0, 2], [1, 1])],
            },
        ],
        pages: vec![
            texels(0, [0, 0], [5, 3]),
            Texels { size: [2, 1], texels: vec![u32::MAX, 1], ..Texels::default() },
        ],
        styles: vec![(1, b"a".into()), (255, b"abcdefghijklmnopqrstuvwxyz".into())],
        grids: vec![([-0.0, 0.0, 0.25], [1.5, 1.75, 2.0], [3, 2, 2])],
        probes: probes
            .map(|(point, style)| {
                (point, style, [1, 2, 3, 4, 5, 6].map(|side| colour(80 * side, 40 * point, style)))
            })
            .into(),
        ..Lit::default()
    };
    lit.cover(level, |triangle, corner| {
        (
            triangle as i32 % 4 - 1,
            [[0.0, 0.0], [1.0, 0.25], [0.5, 1.0]][(corner + triangle / 4) % 3],
        )
    });
    [(0, 0), (1, -1), (3, 1)]
        .into_iter()
        .for_each(|(triangle, chart)| lit.add_back(triangle, chart));
    lit
}
