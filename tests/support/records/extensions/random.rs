//! Turns any bytes into extensions that are valid by construction.

use absp::RawLevel;

use super::light::{Chart, Lit, Texels};
use super::{Contents, Image, Look};
use crate::records::v2::random::Choices;

impl Choices<'_> {
    /// One of each kind, for `level`.
    pub fn extensions(&mut self, level: &RawLevel<'_>) -> [Contents; 4] {
        let materials = 0..level.materials.len();
        let images: Vec<_> = (0..self.below(4)).map(|_| self.image()).collect();
        let looks = materials.clone().map(|_| self.look(images.len())).collect();
        let mut pairs = |_| (0..self.below(3)).map(|_| (self.blob(), self.blob())).collect();
        let keys = materials.map(&mut pairs).collect();
        let colour = |_| [(); 4].map(|()| u16::from_le_bytes(self.bytes()));
        let colours = (0..level.vertices.len()).map(colour).collect();
        [
            Contents::Images(images, looks),
            Contents::Colours(colours),
            Contents::MaterialKeys(keys),
            Contents::Light(self.light(level)),
        ]
    }

    /// A corner and a size, inside those that are given.
    fn rectangle(&mut self, corner: [u16; 2], size: [u16; 2]) -> [[u16; 2]; 2] {
        let inset = size.map(|side| self.below(side.into()) as u16);
        [
            [0, 1].map(|axis| corner[axis] + inset[axis]),
            [0, 1].map(|axis| 1 + self.below((size[axis] - inset[axis]).into()) as u16),
        ]
    }

    fn texels(&mut self, style: u32, [corner, size]: [[u16; 2]; 2]) -> Texels {
        let (first, step) = (self.word(), self.word() >> 6);
        Texels {
            style,
            corner,
            size,
            texels: (0..u32::from(size[0] * size[1]))
                .map(|n| first.wrapping_add(n * step))
                .collect(),
        }
    }

    fn light(&mut self, level: &RawLevel<'_>) -> Lit {
        const STYLES: [u32; 4] = [1, 2, 32, 255];
        let mut lit = Lit::default();
        for page in 0..self.below(3) as u32 {
            let size = [(); 2].map(|()| 1 + self.below(5) as u16);
            lit.pages.push(self.texels(0, [[0; 2], size]));
            let [corner, size] = self.rectangle([0; 2], size);
            let layer = |_| {
                let (style, rectangle) = (STYLES[self.below(4)], self.rectangle(corner, size));
                self.texels(style, rectangle)
            };
            lit.charts.push(Chart {
                page,
                corner,
                size,
                layers: (0..page + 1).map(layer).collect(),
            });
        }
        let (charts, first) = (lit.charts.len() + 1, self.below(3));
        lit.cover(level, |triangle, _| {
            (
                ((first + triangle) % charts) as i32 - 1,
                self.bytes().map(|byte| f32::from(byte) / 255.0),
            )
        });
        (first..level.triangles.len())
            .step_by(3)
            .for_each(|triangle| lit.add_back(triangle, charts as i32 - 2));
        for style in &STYLES[self.below(5)..] {
            lit.styles.push((
                *style,
                self.blob().iter().map(|byte| b'a' + byte % 26).chain([b'm']).collect(),
            ));
        }
        if self.below(4) > 0 {
            let counts = [(); 3].map(|()| 1 + self.below(3) as u32);
            lit.grids.push((
                self.place(),
                [(); 3].map(|()| [1.0, 0.375, f32::MAX, f32::from_bits(1)][self.below(4)]),
                counts,
            ));
            for point in (0..counts.iter().product()).step_by(1 + self.below(3)) {
                let (styles, sides) =
                    (&[0, 2, 255][..1 + self.below(3)], self.texels(0, [[0; 2], [6, 1]]).texels);
                lit.probes.extend(
                    styles.iter().map(|&style| {
                        (point, style, std::array::from_fn(|side| sides[side] ^ style))
                    }),
                );
            }
        }
        lit
    }

    fn blob(&mut self) -> Vec<u8> {
        self.bytes::<6>()[..self.below(7)].into()
    }

    fn word(&mut self) -> u32 {
        u32::from_le_bytes(self.bytes())
    }

    fn image(&mut self) -> Image {
        let format = [*b"png\0", *b"ktx2", [0; 4], self.bytes()][self.below(4)];
        Image { name: self.blob(), data: self.blob(), format, size: [self.word(), self.word()] }
    }

    fn look(&mut self, images: usize) -> Look {
        let mut finite = || Some(self.float()).filter(|float| float.is_finite()).unwrap_or(0.0);
        let [red, green, blue, normal, metallic, roughness, cutoff] = [(); 7].map(|()| finite());
        Look {
            textures: [(); 4].map(|()| (self.below(images + 1) as i32 - 1, self.word())),
            emission: [red, green, blue].map(f32::abs),
            normal,
            metallic: (metallic / 4.0).abs().min(1.0),
            roughness: (roughness / 4.0).abs().min(1.0),
            cutoff: cutoff.abs(),
            flags: self.word(),
        }
    }
}
