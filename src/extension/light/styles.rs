use core::ops::{Index, IndexMut};

use super::Light;

/// How bright each light style is now, by its number: 0 is off, and 1 is as it was baked. Style 0 is
/// the steady light. A game leaves that at 1, as [`Light::mix`] does; the queries take 0 to give other styles alone.
#[derive(Clone, Debug, PartialEq)]
pub struct StyleValues([f32; 256]);

/// All are on.
impl Default for StyleValues {
    fn default() -> Self {
        Self([1.0; 256])
    }
}

impl StyleValues {
    /// One style is on, and all the others are off.
    pub fn only(style: u8) -> Self {
        let mut values = Self([0.0; 256]);
        values[style] = 1.0;
        values
    }
}

impl Index<u8> for StyleValues {
    type Output = f32;

    fn index(&self, style: u8) -> &f32 {
        &self.0[usize::from(style)]
    }
}

impl IndexMut<u8> for StyleValues {
    fn index_mut(&mut self, style: u8) -> &mut f32 {
        &mut self.0[usize::from(style)]
    }
}

impl<'l> Light<'l> {
    /// The number and the [pattern](crate::format::light::Style::pattern) of each style that has one.
    pub fn styles(&self) -> impl ExactSizeIterator<Item = (u8, &'l [u8])> {
        self.raw.styles.iter().map(|style| (style.number as u8, &self.bytes[style.pattern.range()]))
    }

    /// Each style as its pattern has it at a time. A game then sets those that it has switched.
    pub fn styles_at(&self, seconds: f64) -> StyleValues {
        let (mut values, step) = (StyleValues::default(), (seconds * 10.0) as u64);
        for (style, pattern) in self.styles() {
            let letter = pattern[(step % pattern.len() as u64) as usize];
            values[style] = f32::from(letter - b'a') / 12.0;
        }
        values
    }
}
