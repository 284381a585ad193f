//! Turns any bytes into extensions that are valid by construction.

use absp::RawLevel;

use super::{Contents, Image, Look};
use crate::records::v2::random::Choices;

impl Choices<'_> {
    /// One of each kind, for `level`.
    pub fn extensions(&mut self, level: &RawLevel<'_>) -> [Contents; 3] {
        let materials = 0..level.materials.len();
        let images: Vec<_> = (0..self.below(4)).map(|_| self.image()).collect();
        let looks = materials.clone().map(|_| self.look(images.len())).collect();
        let mut pairs = |_| (0..self.below(3)).map(|_| (self.blob(), self.blob())).collect();
        let keys = materials.map(&mut pairs).collect();
        let colour = |_| [(); 4].map(|()| u16::from_le_bytes(self.bytes()));
        let colours = (0..level.vertices.len()).map(colour).collect();
        [Contents::Images(images, looks), Contents::Colours(colours), Contents::MaterialKeys(keys)]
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
