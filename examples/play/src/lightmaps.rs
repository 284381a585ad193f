//! Keeps the lightmaps on the GPU as the light styles change.

use absp::format::light::Rgb9e5;
use absp::level::{Light, Rectangle, StyleValues};
use macroquad::prelude::*;

/// The light of a byte of 255. `level.frag` has it too.
const BRIGHTEST: f32 = 8.0;

pub struct Lightmaps<'l> {
    pub light: Light<'l>,
    /// For each page, its texels with the styles added, and its texture.
    pub pages: Vec<(Vec<u8>, Texture2D)>,
    values: StyleValues,
}

/// macroquad has only textures of bytes. Another API takes the texels as they are.
fn as_bytes(texels: &[u8]) -> impl Iterator<Item = u8> {
    texels.as_chunks().0.iter().flat_map(|&texel| {
        let [r, g, b] = Rgb9e5(u32::from_le_bytes(texel))
            .to_linear()
            .map(|channel| ((channel / BRIGHTEST).sqrt() * 255.0).round() as u8);
        [r, g, b, u8::MAX]
    })
}

impl<'l> Lightmaps<'l> {
    pub fn new(light: Light<'l>) -> Self {
        let pages = light.pages().map(|page| {
            let [width, height] = page.size.map(|side| side as u16);
            (
                page.texels.to_vec(),
                Texture2D::from_rgba8(width, height, &Vec::from_iter(as_bytes(page.texels))),
            )
        });
        Self { pages: pages.collect(), light, values: StyleValues::only(0) }
    }

    /// `switched` has the styles that the game has turned on or off.
    pub fn update(&mut self, seconds: f32, switched: &[(u8, bool)]) {
        let mut now = self.light.styles_at(seconds.into());
        switched.iter().for_each(|&(style, is_on)| now[style] = is_on.into());
        for (number, (texels, texture)) in self.pages.iter_mut().enumerate() {
            let mut changed = Vec::new();
            self.light.mix(number, &self.values, &now, texels, |rectangle| changed.push(rectangle));
            for Rectangle { corner: [x, y], size: [width, height] } in changed {
                let row = |y: u32| {
                    &texels[4 * (y * texture.width() as u32 + x) as usize..][..4 * width as usize]
                };
                let bytes = (y..y + height).flat_map(|y| as_bytes(row(y))).collect();
                let part = Image { bytes, width: width as u16, height: height as u16 };
                texture.update_part(&part, x as i32, y as i32, width as i32, height as i32);
            }
        }
        self.values = now;
    }
}
